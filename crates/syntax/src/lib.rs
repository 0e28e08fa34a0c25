//! The parser of CUDA C++: tokens in, an untyped [syntax tree](ast) out.
//!
//! C++ cannot be parsed without knowing which names are types and templates, so the checker
//! drives the parser. It takes one declaration, member or statement at a time from a
//! [`TokenRange`], and answers the parser's questions through [`Names`]. Bodies come back as
//! further ranges, so host code that is never asked for is never parsed, and each instance of a
//! template is parsed afresh with its parameters bound.
//!
//! The parser keeps no state between calls. While it waits for an answer, the checker is free to
//! parse something else, such as a library declaration or a class template's members.

pub mod ast;
pub mod index;
mod names;
mod parser;
mod range;
mod read;

pub use names::{NameKind, NameQuery, Names};
pub use range::TokenRange;
pub use read::Malformed;
