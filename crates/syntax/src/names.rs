//! The one thing that the parser needs from the checker: what kind of thing a name is.
//!
//! `a * b;` declares `b` if `a` is a type, and `f < 3 > (x)` is a call if `f` is a template.

use warpcc_source::Symbol;

use crate::ast::{Name, NamePart};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A class, enum, typedef or type parameter.
    Type,
    /// A class or alias template, a template template parameter, or a class template's own name
    /// inside it. Without arguments it may still stand for a type.
    TypeTemplate,
    /// A variable, enumerator, or set of functions none of which is a template.
    Value,
    /// A variable template, or a set of functions that holds a template.
    ValueTemplate,
    Concept,
    Namespace,
    /// Not declared, dependent, or from a header that was never read. The parser then guesses
    /// from the tokens around the name.
    Unknown,
}

/// A name to be classified: `qualifiers::identifier`.
#[derive(Clone, Copy, Debug)]
pub struct NameQuery<'a> {
    pub is_global: bool,
    pub qualifiers: &'a [NamePart],
    pub identifier: Symbol,
    /// The declarator that the name follows, if that is qualified: the parameters of
    /// `void List::add(Node)` are looked up in `List` first.
    pub member_of: Option<&'a Name>,
}

/// The scopes in which the parser is reading.
///
/// The parser itself keeps track of the names that the construct being read declares (template
/// and function parameters, loop variables, earlier declarators), and never asks about those.
pub trait Names {
    /// Looks a name up, reporting nothing: the parser may be trying a reading that it will drop.
    fn classify(&mut self, query: NameQuery<'_>) -> NameKind;

    /// The text of an identifier or literal.
    fn spelling(&self, symbol: Symbol) -> &str;
}
