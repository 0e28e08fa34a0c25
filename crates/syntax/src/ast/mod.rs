//! The syntax tree: what was written, before any name is resolved or any type is known.
//!
//! The tree of one declaration or statement is shallow. Every *body* (of a function, class,
//! namespace, lambda, loop or branch) stays a [`TokenRange`](crate::TokenRange), which the checker
//! reads when, and as often as, it needs to.

mod declaration;
mod expression;
mod name;
mod statement;
mod types;

pub use declaration::*;
pub use expression::*;
pub use name::*;
pub use statement::*;
pub use types::*;
