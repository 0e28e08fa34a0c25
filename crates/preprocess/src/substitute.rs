//! Builds a macro's replacement from its body and arguments: `#`, `##` and `__VA_OPT__`.

use smallvec::SmallVec;
use warpcc_source::{Diagnostic, Interner, sym};

use crate::expand::escape;
use crate::lexer::join;
use crate::macros::Definition;
use crate::preprocessor::Preprocessor;
use crate::token::flag;
use crate::{Token, TokenKind};

/// How long a token made by `#` or `##` may be.
const MAX_BUILT_TOKEN_BYTES: usize = 1 << 20;

/// The arguments of one macro use.
#[derive(Default)]
pub(crate) struct Arguments {
    /// All arguments as written, end to end.
    pub tokens: Vec<Token>,
    ends: SmallVec<[usize; 8]>,
    /// Each argument with its macros expanded, computed when first needed.
    expanded: SmallVec<[Option<Vec<Token>>; 4]>,
}

impl Arguments {
    pub fn end_argument(&mut self) {
        self.ends.push(self.tokens.len());
        self.expanded.push(None);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    fn written(&self, index: usize) -> &[Token] {
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        &self.tokens[start..self.ends[index]]
    }
}

/// One use of a macro.
struct Use<'a> {
    name: Token,
    definition: &'a Definition,
    arguments: &'a mut Arguments,
}

impl Preprocessor<'_> {
    pub fn substitute(
        &mut self,
        name: Token,
        definition: &Definition,
        arguments: &mut Arguments,
    ) -> Vec<Token> {
        let mut result = Vec::with_capacity(definition.body.len() + arguments.tokens.len());
        self.substitute_all(
            &mut Use {
                name,
                definition,
                arguments,
            },
            &definition.body,
            &mut result,
        );
        result
    }

    /// Substitutes a run of operands, some of them joined by `##`.
    fn substitute_all(&mut self, used: &mut Use, mut body: &[Token], result: &mut Vec<Token>) {
        while !body.is_empty() && !self.has_stopped {
            let chain_start = result.len();
            body = self.substitute_operand(used, body, false, result);
            while let [paste, right, ..] = *body
                && paste.kind == TokenKind::HashHash
            {
                let seam = result.len();
                let follows_comma = seam > chain_start && result[seam - 1].kind == TokenKind::Comma;
                body = self.substitute_operand(used, &body[1..], true, result);
                if follows_comma && used.is_variadic_parameter(right) {
                    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if it ends the list.
                    // The arguments keep the spacing that they were written with.
                    match used.arguments.written(used.arguments.count() - 1).first() {
                        Some(&first) => result[seam] = result[seam].spaced_like(first),
                        None => result.truncate(seam - 1),
                    }
                } else if seam > chain_start && seam < result.len() {
                    self.paste_at(seam, result);
                }
            }
        }
    }

    /// Appends what the operand at the start of `body` stands for, and returns the rest of `body`.
    fn substitute_operand<'b>(
        &mut self,
        used: &mut Use,
        body: &'b [Token],
        follows_paste: bool,
        result: &mut Vec<Token>,
    ) -> &'b [Token] {
        let (token, mut rest) = (
            Token {
                span: used.name.span,
                ..body[0]
            },
            &body[1..],
        );
        let start = result.len();
        if let Some(index) = used.definition.parameter_index(token) {
            let is_pasted = follows_paste
                || rest
                    .first()
                    .is_some_and(|next| next.kind == TokenKind::HashHash);
            let argument = if is_pasted {
                used.arguments.written(index)
            } else {
                self.expanded_argument(used.arguments, index)
            };
            result.extend_from_slice(argument);
            self.charge_expansion(used.name, result.len() - start);
        } else if let Some((contents, after)) = used.optional_part(body) {
            let last = used.arguments.count() - 1;
            if !self.expanded_argument(used.arguments, last).is_empty() {
                self.substitute_all(used, contents, result);
            }
            rest = after;
        } else if token.kind == TokenKind::Hash && used.can_stringify(rest) {
            rest = self.substitute_operand(used, rest, true, result);
            let text = stringify(&self.session.names, &result.split_off(start));
            self.check_built_token(used.name, text.len());
            result.push(self.make_token(TokenKind::String, &text, token));
        } else {
            result.push(token);
        }
        if let Some(first) = result.get_mut(start) {
            *first = first.spaced_like(token);
        }
        rest
    }

    fn expanded_argument<'b>(&mut self, arguments: &'b mut Arguments, index: usize) -> &'b [Token] {
        if !arguments
            .written(index)
            .iter()
            .any(|token| self.macros.is_defined(token.symbol))
        {
            return arguments.written(index);
        }
        if arguments.expanded[index].is_none() {
            arguments.expanded[index] = Some(self.expand_alone(arguments.written(index)));
        }
        arguments.expanded[index].as_deref().unwrap_or_default()
    }

    /// Joins the tokens on either side of `seam`. Two that spell no single token stay apart, as
    /// code written for Microsoft's preprocessor expects.
    fn paste_at(&mut self, seam: usize, tokens: &mut Vec<Token>) {
        let (left, right) = (tokens[seam - 1], tokens[seam]);
        if let Some(joined) = join(&mut self.session.names, left, right, self.options.standard) {
            self.check_built_token(left, joined.spelling(&self.session.names).len());
            tokens[seam - 1] = Token {
                span: left.span,
                ..joined
            };
            tokens.remove(seam);
        }
    }

    fn check_built_token(&mut self, place: Token, bytes: usize) {
        self.charge_expansion(place, bytes / size_of::<Token>());
        if bytes > MAX_BUILT_TOKEN_BYTES {
            let message = format!(
                "a macro builds a token longer than the limit of {MAX_BUILT_TOKEN_BYTES} bytes"
            );
            self.stop(Diagnostic::error(place.span, message));
        }
    }
}

/// The string literal that `#` makes. Only the literals among the tokens are escaped, so `a\n`
/// becomes a string that ends in a newline.
fn stringify(names: &Interner, tokens: &[Token]) -> String {
    let mut text = String::from('"');
    for (index, token) in tokens.iter().enumerate() {
        if text.len() > MAX_BUILT_TOKEN_BYTES {
            // The caller refuses it, and the rest could be far longer.
            break;
        }
        if index > 0 && token.has(flag::AFTER_SPACE) {
            text.push(' ');
        }
        match token.spelling(names) {
            "\\" => text.push('\\'),
            spelling => text.push_str(&escape(spelling)),
        }
    }
    // An odd backslash at the very end would escape the closing quote.
    let backslashes = text.len() - text.trim_end_matches('\\').len();
    text.truncate(text.len() - backslashes % 2);
    text + "\""
}

impl Use<'_> {
    fn is_variadic_parameter(&self, token: Token) -> bool {
        self.definition.is_variadic
            && self.definition.parameter_index(token) == Some(self.arguments.count() - 1)
    }

    fn can_stringify(&self, operand: &[Token]) -> bool {
        let is_parameter = operand
            .first()
            .is_some_and(|&first| self.definition.parameter_index(first).is_some());
        is_parameter || self.optional_part(operand).is_some()
    }

    /// If `body` starts with `__VA_OPT__(contents)`, the contents and what follows them.
    fn optional_part<'b>(&self, body: &'b [Token]) -> Option<(&'b [Token], &'b [Token])> {
        let [name, open, rest @ ..] = body else {
            return None;
        };
        if name.symbol != sym::VA_OPT
            || open.kind != TokenKind::LeftParen
            || !self.definition.is_variadic
        {
            return None;
        }
        let mut depth = 1;
        let end = rest.iter().position(|token| {
            depth += i32::from(token.kind == TokenKind::LeftParen)
                - i32::from(token.kind == TokenKind::RightParen);
            depth == 0 || token.symbol == sym::VA_OPT
        })?;
        // They do not nest.
        (depth == 0).then(|| (&rest[..end], &rest[end + 1..]))
    }
}
