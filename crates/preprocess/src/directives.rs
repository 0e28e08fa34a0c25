//! Lines that start with `#`: definitions, conditionals, `#line` and `#error`.

use std::sync::Arc;

use warpcc_source::{Diagnostic, Keyword, Span, Symbol, sym};

use crate::literal::parse_string;
use crate::macros::{Definition, Macro, SpecialMacro};
use crate::preprocessor::Preprocessor;
use crate::print::spell;
use crate::{Token, TokenKind};

const IF: Symbol = Keyword::If.symbol();
const ELSE: Symbol = Keyword::Else.symbol();

/// An `#if` whose `#endif` is still to come.
pub(crate) struct Conditional {
    pub span: Span,
    has_taken_a_branch: bool,
    has_seen_else: bool,
    /// The `X` of an `#ifndef X` that opens its file and so far has no other branch.
    guard: Option<Symbol>,
}

impl Preprocessor<'_> {
    /// Obeys the directive at which the current file stands, and moves past its line.
    pub fn run_directive(&mut self) {
        let Some(file) = self.open_files.last_mut() else {
            return;
        };
        let opens_file = file.tokens_read() == 0;
        let line = file.take_directive();
        let [_, name, ref rest @ ..] = line[..] else {
            return;
        };
        let errors = self.session.diagnostics.error_count();
        match name.symbol {
            sym::DEFINE => self.define(name, rest),
            sym::UNDEF => self.undefine(name, rest),
            sym::INCLUDE | sym::INCLUDE_NEXT | sym::IMPORT => self.include(name, rest),
            IF | sym::IFDEF | sym::IFNDEF => self.open_conditional(name, rest, opens_file),
            sym::ELIF | sym::ELIFDEF | sym::ELIFNDEF | ELSE => self.next_branch(name, rest),
            sym::ENDIF => self.close_conditional(name),
            sym::PRAGMA => self.run_pragma(name, rest),
            sym::LINE => self.renumber_lines(name, rest),
            sym::ERROR | sym::WARNING => {
                let create = if name.symbol == sym::ERROR {
                    Diagnostic::error
                } else {
                    Diagnostic::warning
                };
                self.report(create(name.span, spell(&self.session.names, &line)));
            }
            sym::IDENT => {}
            _ if name.kind == TokenKind::Number => self.renumber_lines(name, &line[1..]),
            _ => {
                let spelling = name.spelling(&self.session.names);
                self.error(
                    name.span,
                    format!("`#{spelling}` is not a preprocessor directive"),
                );
            }
        }
        if self.session.diagnostics.error_count() > errors && name.symbol != sym::ERROR {
            self.report_look_alike(&line);
        }
    }

    /// A directive that was pasted from a slide looks right, so its error alone would be a riddle.
    fn report_look_alike(&mut self, line: &[Token]) {
        let names = &self.session.names;
        let is_foreign =
            |it: &&Token| it.kind == TokenKind::Stray && !it.spelling(names).is_ascii();
        if let Some(&stray) = line.iter().find(is_foreign) {
            self.report_stray(stray);
        }
    }

    /// The macro name that must follow `directive`.
    fn macro_name(&mut self, directive: Token, rest: &[Token]) -> Option<Token> {
        let name = rest.first().copied().filter(|token| token.is_word());
        if name.is_none() {
            let spelling = directive.spelling(&self.session.names);
            self.error(directive.span, format!("`#{spelling}` needs a macro name"));
        }
        name
    }

    fn define(&mut self, directive: Token, rest: &[Token]) {
        let Some(name) = self.macro_name(directive, rest) else {
            return;
        };
        let definition = match Definition::parse(name, &rest[1..]) {
            Ok(definition) => definition,
            Err(error) => return self.report(error),
        };
        if let Some(Macro::Parsed(old)) = self.macros.get(name.symbol)
            && !old.span.is_none()
            && !old.means_the_same_as(&definition)
        {
            let message = format!("macro `{}` is redefined", &self.session.names[name.symbol]);
            self.report(
                Diagnostic::warning(name.span, message).with_note(old.span, "it was defined here"),
            );
        }
        self.macros
            .define(name.symbol, Macro::Parsed(Arc::new(definition)));
    }

    fn undefine(&mut self, directive: Token, rest: &[Token]) {
        if let Some(name) = self.macro_name(directive, rest)
            && !matches!(
                self.macros.get(name.symbol),
                Some(Macro::Special(SpecialMacro::Pragma))
            )
        {
            self.macros.undefine(name.symbol);
        }
    }

    fn open_conditional(&mut self, directive: Token, rest: &[Token], opens_file: bool) {
        let holds = self.branch_is_taken(directive, rest);
        let is_guard = opens_file && directive.symbol == sym::IFNDEF;
        let guard = rest.first().filter(|_| is_guard).map(|name| name.symbol);
        self.conditionals.push(Conditional {
            span: directive.span,
            has_taken_a_branch: holds,
            has_seen_else: false,
            guard,
        });
        if !holds {
            self.skip_branch();
        }
    }

    fn next_branch(&mut self, directive: Token, rest: &[Token]) {
        let Some(mut conditional) = self.take_conditional(directive) else {
            return;
        };
        if conditional.has_seen_else {
            self.error(directive.span, "this branch comes after the `#else`");
        }
        let holds = !conditional.has_taken_a_branch && self.branch_is_taken(directive, rest);
        conditional.has_taken_a_branch |= holds;
        conditional.has_seen_else = directive.symbol == ELSE;
        conditional.guard = None;
        self.conditionals.push(conditional);
        if !holds {
            self.skip_branch();
        }
    }

    fn close_conditional(&mut self, directive: Token) {
        if let Some(Conditional {
            guard: Some(guard), ..
        }) = self.take_conditional(directive)
            && let Some(file) = self.open_files.last_mut()
            && file.ahead(self.session)[0].kind == TokenKind::EndOfFile
        {
            self.included.set_guard(file.id, guard);
        }
    }

    fn take_conditional(&mut self, directive: Token) -> Option<Conditional> {
        if self.conditionals.len() > self.open_files.last()?.outer_conditionals {
            return self.conditionals.pop();
        }
        let spelling = directive.spelling(&self.session.names);
        self.error(directive.span, format!("this `#{spelling}` has no `#if`"));
        None
    }

    fn branch_is_taken(&mut self, directive: Token, rest: &[Token]) -> bool {
        let wants_defined = match directive.symbol {
            ELSE => return true,
            sym::IFDEF | sym::ELIFDEF => true,
            sym::IFNDEF | sym::ELIFNDEF => false,
            _ => return self.evaluate_condition(directive, rest),
        };
        self.macro_name(directive, rest)
            .is_some_and(|name| self.macros.is_defined(name.symbol) == wants_defined)
    }

    /// Moves to the `#elif`, `#else` or `#endif` that ends the current branch.
    fn skip_branch(&mut self) {
        let Some(file) = self.open_files.last_mut() else {
            return;
        };
        let mut depth = 0_usize;
        while let Some(directive) = file.skip_to_directive(self.session) {
            match directive.first().map_or(Symbol::EMPTY, |name| name.symbol) {
                sym::ELIF | sym::ELIFDEF | sym::ELIFNDEF | ELSE | sym::ENDIF if depth == 0 => break,
                IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                sym::ENDIF => depth -= 1,
                _ => {}
            }
        }
    }

    /// `#line 12 "name"`, and the `# 12 "name"` that preprocessed files hold.
    fn renumber_lines(&mut self, directive: Token, rest: &[Token]) {
        let operands = self.expand_alone(rest);
        let spelling = |index: usize| {
            operands
                .get(index)
                .map(|token| token.spelling(&self.session.names))
        };
        let Some(line) = spelling(0).and_then(|digits| digits.parse().ok()) else {
            return self.error(directive.span, "`#line` needs a line number");
        };
        let file_name = spelling(1)
            .and_then(|literal| parse_string(literal).ok())
            .map(|text| {
                String::from_utf8_lossy(
                    &text
                        .units
                        .iter()
                        .map(|&unit| unit as u8)
                        .collect::<Vec<_>>(),
                )
                .into_owned()
            });
        let end = rest.last().unwrap_or(&directive).span;
        self.session
            .sources
            .renumber_lines_after(end, line, file_name);
    }
}
