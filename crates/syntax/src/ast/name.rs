//! Names, which may be qualified (`a::b`), carry template arguments (`f<int>`) or be special
//! (`operator+`, `~T`).

use std::rc::Rc;

use warpcc_source::{Span, Symbol};

use super::{BinaryOp, Expr, TypeName};

/// An identifier and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub symbol: Symbol,
    pub span: Span,
}

/// A name such as `x`, `::std::array<int, 3>::size_type` or `Vector::operator+`.
#[derive(Clone, Debug)]
pub struct Name {
    /// Whether it starts with `::`.
    pub is_global: bool,
    /// The parts that are followed by `::`, outermost first.
    pub qualifiers: Vec<NamePart>,
    pub last: NamePart,
    pub span: Span,
}

impl Name {
    /// The name that consists of one identifier.
    pub fn simple(Identifier { symbol, span }: Identifier) -> Name {
        let last = NamePart {
            kind: NamePartKind::Identifier(symbol),
            arguments: None,
            span,
        };
        Name {
            is_global: false,
            qualifiers: Vec::new(),
            last,
            span,
        }
    }

    pub fn is_qualified(&self) -> bool {
        self.is_global || !self.qualifiers.is_empty()
    }

    /// The identifier, if the whole name is just that: no qualifier and no template arguments.
    pub fn as_identifier(&self) -> Option<Symbol> {
        self.last
            .identifier()
            .filter(|_| !self.is_qualified() && self.last.arguments.is_none())
    }
}

/// What stands between two `::`.
#[derive(Clone, Debug)]
pub struct NamePart {
    pub kind: NamePartKind,
    /// `Some` when followed by `<...>`, even an empty one. Shared, since names are copied at each level of nesting.
    pub arguments: Option<Rc<[TemplateArgument]>>,
    pub span: Span,
}

impl NamePart {
    pub fn identifier(&self) -> Option<Symbol> {
        match self.kind {
            NamePartKind::Identifier(symbol) => Some(symbol),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum NamePartKind {
    /// Also the name of a constructor, whose declaration has no type specifier.
    Identifier(Symbol),
    /// `~T`.
    Destructor(Symbol),
    /// `operator+`.
    Operator(Operator),
    /// `operator int`.
    Conversion(Box<TypeName>),
    /// `operator""_suffix`.
    LiteralOperator(Symbol),
    /// `decltype(e)`, as the first qualifier.
    Decltype(Box<Expr>),
}

/// An operator that can be overloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// Also unary `+`, `-`, `*` and `&`, which have the names of their binary twins.
    Binary(BinaryOp),
    Assign,
    CompoundAssign(BinaryOp),
    Not,
    Complement,
    Increment,
    Decrement,
    Arrow,
    Call,
    Index,
    New,
    NewArray,
    Delete,
    DeleteArray,
}

impl Operator {
    /// What follows `operator` in its name.
    pub fn spelling(self) -> &'static str {
        match self {
            Operator::Binary(op) => op.spelling(),
            Operator::Assign => "=",
            Operator::CompoundAssign(op) => op.assignment_spelling(),
            Operator::Not => "!",
            Operator::Complement => "~",
            Operator::Increment => "++",
            Operator::Decrement => "--",
            Operator::Arrow => "->",
            Operator::Call => "()",
            Operator::Index => "[]",
            Operator::New => "new",
            Operator::NewArray => "new[]",
            Operator::Delete => "delete",
            Operator::DeleteArray => "delete[]",
        }
    }
}

#[derive(Clone, Debug)]
pub struct TemplateArgument {
    pub value: TypeOrExpr,
    /// Whether `...` follows.
    pub is_expansion: bool,
}

/// Something that is a type if it can be read as one.
///
/// The bare name of a class template is a `Type`. A bare name that the checker called
/// [unknown](crate::NameKind::Unknown) is an `Expr`, though it may turn out to name a type.
#[derive(Clone, Debug)]
pub enum TypeOrExpr {
    Type(Box<TypeName>),
    Expr(Box<Expr>),
}

impl TypeOrExpr {
    pub fn span(&self) -> Span {
        match self {
            TypeOrExpr::Type(ty) => ty.span,
            TypeOrExpr::Expr(expr) => expr.span,
        }
    }
}
