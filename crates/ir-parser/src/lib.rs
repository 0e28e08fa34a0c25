//! Reads LLVM IR text: what our printer writes, and what clang writes for CUDA.
//!
//! logos makes tokens, lalrpop makes a syntax tree, and `convert` makes the IR. Ours is the
//! smaller language, so on the way typed `getelementptr` becomes byte offsets, aggregate values
//! are split into their scalars, constant expressions become instructions, and `undef` becomes
//! `freeze poison`. This is a crate of its own so that editing the IR does not rerun lalrpop.

mod convert;
mod lexer;
mod syntax;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

use lalrpop_util::ParseError as GrammarError;
use warpcc_ir::Module;

/// Why a text is not IR that we take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub line: usize,
    pub message: String,
}

/// A message, and the offset of the text that it is about.
type Fault = (usize, String);

/// Parses a module and verifies it.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    let items = grammar::ModuleParser::new()
        .parse(lexer::tokens(text))
        .map_err(|error| describe(text, error));
    items
        .and_then(|items| convert::module(&items))
        .map_err(|(offset, message)| {
            let line = 1 + text[..offset].matches('\n').count();
            ParseError {
                offset,
                line,
                message,
            }
        })
}

fn describe(text: &str, error: GrammarError<usize, lexer::Token<'_>, Fault>) -> Fault {
    match error {
        GrammarError::User { error } => error,
        GrammarError::InvalidToken { location }
        | GrammarError::UnrecognizedEof { location, .. } => {
            (location, "the text ends too soon".to_owned())
        }
        GrammarError::UnrecognizedToken { token, .. } | GrammarError::ExtraToken { token } => {
            match token {
                (start, lexer::Token::Newline, _) => (start, "the line ends too soon".to_owned()),
                (start, _, end) => (start, format!("unexpected `{}`", &text[start..end])),
            }
        }
    }
}
