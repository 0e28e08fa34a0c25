//! Reads PTX text, from any compiler, into the tree of [`warpcc_ptx`].
//!
//! The grammar knows only PTX's shape, so an instruction that is newer than we are still parses.
//! Names are resolved on the way: each use of a register or a label refers to its declaration.

mod builder;
mod expression;
mod integer;
mod lexer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, reason = "the code is generated")]
    grammar
);

use lalrpop_util::ParseError as Failure;
use warpcc_ptx::Module;

use builder::Builder;

/// Why a text is not PTX.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    pub line: u32,
    pub message: String,
}

impl ParseError {
    fn new(line: u32, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }
}

/// Parses a whole PTX file.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    let mut builder = Builder::new();
    match grammar::ModuleParser::new().parse(&mut builder, lexer::Lexer::new(text)) {
        Ok(()) => Ok(builder.module),
        Err(Failure::User { error }) => Err(error),
        Err(Failure::UnrecognizedEof { location, .. } | Failure::InvalidToken { location }) => {
            Err(ParseError::new(location.max(1), "the file ends too early"))
        }
        Err(
            Failure::UnrecognizedToken {
                token: (line, ..), ..
            }
            | Failure::ExtraToken { token: (line, ..) },
        ) => {
            let source = text
                .lines()
                .nth(line as usize - 1)
                .unwrap_or_default()
                .trim();
            Err(ParseError::new(line, format!("cannot read `{source}`")))
        }
    }
}

#[cfg(test)]
mod tests;
