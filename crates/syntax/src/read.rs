//! The parser's entry points. Each takes one construct from the front of a [`TokenRange`].

use warpcc_source::{Diagnostic, Symbol};

use crate::ast::{Decl, Expr, Identifier, MemberInitializer, Stmt};
use crate::parser::{Parsed, Parser, Place};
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
        names: &mut dyn Names,
    ) -> Option<Result<Decl, Box<Malformed>>> {
        self.next(
            names,
            |parser| parser.declaration(Place::Namespace),
            |parser, start| parser.past_declaration(start),
        )
    }

    /// The next member of a class. Its name tells constructors from other members.
    pub fn next_member(
        &mut self,
        class: Option<Symbol>,
        names: &mut dyn Names,
    ) -> Option<Result<Decl, Box<Malformed>>> {
        let read = |parser: &mut Parser<'_>| {
            parser.class = class;
            parser.declaration(Place::Class)
        };
        self.next(names, read, |parser, start| parser.past_declaration(start))
    }

    /// The next statement of a body.
    pub fn next_statement(
        &mut self,
        names: &mut dyn Names,
    ) -> Option<Result<Stmt, Box<Malformed>>> {
        self.next(
            names,
            |parser| parser.statement(),
            |parser, start| parser.past_statement(start),
        )
    }

    /// The whole range as a constructor's initialiser list.
    pub fn member_initializers(
        &self,
        names: &mut dyn Names,
    ) -> Result<Vec<MemberInitializer>, Diagnostic> {
        self.whole(names, |parser| parser.member_initializers())
    }

    /// The whole range as one expression.
    pub fn expression(&self, names: &mut dyn Names) -> Result<Expr, Diagnostic> {
        self.whole(names, |parser| parser.expression())
    }

    /// Reads one construct. If that fails, `find_end` says where to go on.
    fn next<T>(
        &mut self,
        names: &mut dyn Names,
        read: impl FnOnce(&mut Parser<'_>) -> Parsed<T>,
        find_end: impl FnOnce(&Parser<'_>, usize) -> usize,
    ) -> Option<Result<T, Box<Malformed>>> {
        if self.is_empty() {
            return None;
        }
        let start = self.start as usize;
        let mut parser = Parser::new(self, names);
        let result = read(&mut parser).map_err(|error| {
            parser.position = find_end(&parser, start);
            Box::new(Malformed {
                diagnostic: parser.diagnostic(error),
                tokens: self.sibling(start..parser.position),
                names: parser.guess_declared_names(start, parser.position),
            })
        });
        self.start = parser.position as u32;
        Some(result)
    }

    fn whole<T>(
        &self,
        names: &mut dyn Names,
        read: impl FnOnce(&mut Parser<'_>) -> Parsed<T>,
    ) -> Result<T, Diagnostic> {
        let mut parser = Parser::new(self, names);
        let result =
            read(&mut parser).and_then(|construct| parser.expect_end().map(|()| construct));
        result.map_err(|error| parser.diagnostic(error))
    }
}
