//! `#pragma` and `_Pragma`. Only `unroll` reaches the parser; pragmas we do not know are ignored.

use warpcc_source::{Diagnostic, Symbol, sym};

use crate::lexer::tokenize;
use crate::preprocessor::Preprocessor;
use crate::print::spell;
use crate::{Token, TokenKind};

impl Preprocessor<'_> {
    /// Obeys a pragma whose words are `line`. `place` is where it stands.
    pub fn run_pragma(&mut self, place: Token, line: &[Token]) {
        let Some((name, operands)) = line.split_first() else {
            return;
        };
        match name.symbol {
            sym::ONCE => return self.read_current_file_once(),
            sym::PUSH_MACRO | sym::POP_MACRO => {
                return self.save_or_restore_macro(name.symbol, operands);
            }
            sym::UNROLL => return self.pass_on_unroll(place, operands),
            sym::NOUNROLL => {
                let once = self.make_token(TokenKind::Number, "1", *name);
                return self.pass_on_unroll(place, &[once]);
            }
            sym::PACK => self.set_packing(place, operands),
            _ => {}
        }
        if self.options.keep_directives {
            let text = format!("#pragma {}", spell(&self.session.names, line));
            let kept = self.make_token(TokenKind::KeptDirective, &text, place);
            self.pending.push(kept);
        }
    }

    /// `_Pragma("unroll 4")`, whose name has just been read.
    pub fn expand_pragma_operator(&mut self, name: Token) -> bool {
        if !self.take_left_parenthesis() {
            return false;
        }
        let mut operand = Vec::new();
        let mut depth = 1;
        while depth > 0 {
            let token = self.next_unexpanded();
            match token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                TokenKind::EndOfFile => {
                    self.stop(Diagnostic::error(
                        name.span,
                        "this pragma has no closing `)`",
                    ));
                    return true;
                }
                _ => {}
            }
            operand.push(token);
        }
        operand.pop();
        if name.symbol == sym::PRAGMA_OPERATOR {
            operand = self.unquote_pragma(name, &operand);
        }
        self.run_pragma(name, &operand);
        true
    }

    fn unquote_pragma(&mut self, place: Token, operand: &[Token]) -> Vec<Token> {
        let [
            literal @ Token {
                kind: TokenKind::String,
                ..
            },
        ] = self.expand_alone(operand)[..]
        else {
            self.error(place.span, "`_Pragma` needs one string literal");
            return Vec::new();
        };
        let text = self
            .unquoted(literal)
            .replace("\\\"", "\"")
            .replace("\\\\", "\\");
        let mut tokens = tokenize(&mut self.session.names, &text, 0, self.options.standard);
        tokens.pop();
        tokens
            .into_iter()
            .map(|token| Token {
                span: place.span,
                ..token
            })
            .collect()
    }

    fn unquoted(&self, literal: Token) -> &str {
        let spelling = &self.session.names[literal.symbol];
        spelling
            .split_once('"')
            .and_then(|(_, rest)| rest.strip_suffix('"'))
            .unwrap_or("")
    }

    /// The count goes back into the input, so that macros in it expand.
    fn pass_on_unroll(&mut self, place: Token, count: &[Token]) {
        self.pending
            .push(Token::new(TokenKind::PragmaEnd, Symbol::EMPTY, place.span));
        self.pending.extend(count.iter().rev());
        self.pending.push(Token::new(
            TokenKind::PragmaUnroll,
            Symbol::EMPTY,
            place.span,
        ));
    }

    fn save_or_restore_macro(&mut self, action: Symbol, operands: &[Token]) {
        let Some(&literal) = operands
            .iter()
            .find(|token| token.kind == TokenKind::String)
        else {
            return;
        };
        let spelling = self.unquoted(literal).to_owned();
        let name = self.session.names.intern(&spelling);
        let saved = self.pushed_macros.entry(name).or_default();
        if action == sym::PUSH_MACRO {
            return saved.push(self.macros.get(name).cloned());
        }
        match saved.pop() {
            Some(Some(definition)) => self.macros.define(name, definition),
            Some(None) => self.macros.undefine(name),
            None => {}
        }
    }

    /// `pack(4)`, `pack()`, `pack(push, 4)` and `pack(pop)`.
    fn set_packing(&mut self, place: Token, operands: &[Token]) {
        let position = self.output.tokens.len();
        let current = self.output.pack_at(position);
        let mut packing = None;
        for token in self.expand_alone(operands) {
            if token.symbol == sym::PUSH {
                self.pushed_packings.push(current);
                packing = current;
            } else if token.symbol == sym::POP {
                packing = self.pushed_packings.pop().flatten();
            } else if token.kind == TokenKind::Number {
                packing = self.session.names[token.symbol]
                    .parse()
                    .ok()
                    .filter(|&bytes| bytes != 0);
            }
        }
        if packing.is_some_and(|bytes: u32| !bytes.is_power_of_two()) {
            return self.error(place.span, "`#pragma pack` needs a power of two");
        }
        self.output.packing_changes.push((position, packing));
    }
}
