//! The C++ preprocessor: source text in, one flat vector of [`Token`]s out.

mod token;

pub use token::{Token, TokenKind};
