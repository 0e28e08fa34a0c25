//! The parser's entry points. Each takes one construct from the front of a [`TokenRange`].

use warpcc_source::{Diagnostic, Symbol};

use crate::ast::{Decl, Expr, Identifier, MemberInitializer, Stmt};
use crate::{Names, TokenRange};

/// A construct that could not be parsed. The range it came from has moved past it.
#[derive(Clone, Debug)]
pub struct Malformed {
    /// Not yet reported: in host code it matters only if device code uses `names`.
    pub diagnostic: Diagnostic,
    /// The tokens that were passed over.
    pub tokens: TokenRange,
    /// A guess at the names that they would have declared.
    pub names: Vec<Identifier>,
}

impl TokenRange {
    /// The next declaration of a file, a namespace or an `extern "C"` block.
    pub fn next_declaration(
        &mut self,
        _names: &mut dyn Names,
    ) -> Option<Result<Decl, Box<Malformed>>> {
        None
    }

    /// The next member of a class. Its name tells constructors from other members.
    pub fn next_member(
        &mut self,
        _class: Option<Symbol>,
        _names: &mut dyn Names,
    ) -> Option<Result<Decl, Box<Malformed>>> {
        None
    }

    /// The next statement of a body.
    pub fn next_statement(
        &mut self,
        _names: &mut dyn Names,
    ) -> Option<Result<Stmt, Box<Malformed>>> {
        None
    }

    /// The whole range as a constructor's initialiser list.
    pub fn member_initializers(
        &self,
        _names: &mut dyn Names,
    ) -> Result<Vec<MemberInitializer>, Diagnostic> {
        Ok(Vec::new())
    }

    /// The whole range as one expression.
    pub fn expression(&self, _names: &mut dyn Names) -> Result<Expr, Diagnostic> {
        Err(Diagnostic::error(self.span(), "expected an expression"))
    }
}
