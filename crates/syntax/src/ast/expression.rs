//! Expressions, with their literals already decoded.

use warpcc_source::{Span, Symbol};

use super::{
    Attribute, BuiltinType, Identifier, Initializer, Name, Operator, Parameter, Signature,
    TemplateArgument, TemplateParameter, TypeName, TypeOrExpr,
};
use crate::TokenRange;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    /// A literal with a user's suffix: `90_deg`.
    UserLiteral(Box<UserLiteral>),
    Name(Box<Name>),
    This,
    Paren(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    /// `then` is absent in GNU's `a ?: b`.
    Conditional {
        condition: Box<Expr>,
        then: Option<Box<Expr>>,
        otherwise: Box<Expr>,
    },
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    /// `kernel<<<configuration>>>(arguments)`.
    Launch {
        kernel: Box<Expr>,
        configuration: Vec<Expr>,
        arguments: Vec<Expr>,
    },
    Index(Box<Expr>, Box<Expr>),
    /// `object.name` or `object->name`.
    Member {
        object: Box<Expr>,
        is_arrow: bool,
        name: Box<Name>,
    },
    Cast(CastKind, Box<TypeName>, Box<Expr>),
    /// `T(a, b)`, `T{a, b}`, or the compound literal `(T){a, b}`.
    Construct {
        ty: Box<TypeName>,
        arguments: Vec<Expr>,
        is_braced: bool,
    },
    /// `{a, b}`.
    InitList(Vec<Expr>),
    /// `.field = value` or `[index] = value`, as an element of a braced list.
    Designated(Vec<Designator>, Box<Expr>),
    /// `pattern...`, as an element of a list.
    PackExpansion(Box<Expr>),
    /// `(left op ... op right)`; one side may be absent.
    Fold {
        op: Operator,
        left: Option<Box<Expr>>,
        right: Option<Box<Expr>>,
    },
    Sizeof(TypeOrExpr),
    Alignof(TypeOrExpr),
    /// `sizeof...(pack)`.
    SizeofPack(Identifier),
    Noexcept(Box<Expr>),
    /// `__builtin_offsetof(T, a.b[1])`.
    Offsetof(Box<TypeName>, Vec<Designator>),
    /// `__is_same(T, U)` and its like. Each argument is a type.
    TypeTrait(TypeTrait, Vec<TemplateArgument>),
    Lambda(Box<Lambda>),
    New(Box<New>),
    Delete {
        is_global: bool,
        is_array: bool,
        operand: Box<Expr>,
    },
    /// GNU's `({ statements })`.
    Statements(TokenRange),
    Requires(Box<Requires>),
    Throw(Option<Box<Expr>>),
    Typeid(TypeOrExpr),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Integer(IntegerLiteral),
    Float(FloatLiteral),
    /// The value of one code unit; of several characters (`'ab'`), their bytes, high first.
    Char {
        value: u32,
        encoding: Encoding,
        is_multicharacter: bool,
    },
    /// Adjacent literals joined, as code units, without the final zero.
    String {
        units: Vec<u32>,
        encoding: Encoding,
    },
    Bool(bool),
    Nullptr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerLiteral {
    pub value: u64,
    /// A decimal literal without `u` never takes an unsigned type.
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// How many `l` its suffix has: 0, 1 or 2.
    pub longs: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FloatLiteral {
    /// Decimal or hexadecimal, without suffix or separators: ready to be rounded once to `ty`.
    pub digits: String,
    pub ty: BuiltinType,
}

/// The prefix of a character or string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8,
    Utf16,
    Utf32,
    Wide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    Dereference,
    AddressOf,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    /// The operator function that overloads this.
    pub fn operator(self) -> Operator {
        match self {
            UnaryOp::Plus => Operator::Binary(BinaryOp::Add),
            UnaryOp::Minus => Operator::Binary(BinaryOp::Subtract),
            UnaryOp::Not => Operator::Not,
            UnaryOp::Complement => Operator::Complement,
            UnaryOp::Dereference => Operator::Binary(BinaryOp::Multiply),
            UnaryOp::AddressOf => Operator::Binary(BinaryOp::BitAnd),
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => Operator::Increment,
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => Operator::Decrement,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    ThreeWay,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    LogicalAnd,
    LogicalOr,
    Comma,
    /// `.*`
    DotStar,
    /// `->*`
    ArrowStar,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            BinaryOp::ThreeWay => "<=>",
            BinaryOp::Less => "<",
            BinaryOp::Greater => ">",
            BinaryOp::LessEqual => "<=",
            BinaryOp::GreaterEqual => ">=",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::LogicalAnd => "&&",
            BinaryOp::LogicalOr => "||",
            BinaryOp::Comma => ",",
            BinaryOp::DotStar => ".*",
            BinaryOp::ArrowStar => "->*",
            _ => self.assignment_spelling().trim_end_matches('='),
        }
    }

    /// The spelling of the compound assignment; `=` for an operator that has none.
    pub fn assignment_spelling(self) -> &'static str {
        match self {
            BinaryOp::Multiply => "*=",
            BinaryOp::Divide => "/=",
            BinaryOp::Remainder => "%=",
            BinaryOp::Add => "+=",
            BinaryOp::Subtract => "-=",
            BinaryOp::ShiftLeft => "<<=",
            BinaryOp::ShiftRight => ">>=",
            BinaryOp::BitAnd => "&=",
            BinaryOp::BitXor => "^=",
            BinaryOp::BitOr => "|=",
            _ => "=",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastKind {
    /// `(T)e`.
    CStyle,
    Static,
    Reinterpret,
    Const,
    Dynamic,
    /// `__builtin_bit_cast(T, e)`.
    Bit,
}

#[derive(Clone, Debug)]
pub enum Designator {
    Field(Identifier),
    Index(Expr),
}

/// A question about types that only the compiler can answer, named as clang's builtin is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeTrait {
    IsSame,
    IsBaseOf,
    IsConvertible,
    IsClass,
    IsUnion,
    IsEnum,
    IsEmpty,
    IsFinal,
    IsAbstract,
    IsAggregate,
    IsPolymorphic,
    IsPod,
    IsTrivial,
    IsLiteralType,
    IsStandardLayout,
    IsTriviallyCopyable,
    IsConstructible,
    IsTriviallyConstructible,
    IsNothrowConstructible,
    IsAssignable,
    IsTriviallyAssignable,
    IsNothrowAssignable,
    IsDestructible,
    IsTriviallyDestructible,
    HasVirtualDestructor,
}

#[derive(Clone, Debug)]
pub struct Lambda {
    /// `[=]` or `[&]`.
    pub default_capture: Option<CaptureMode>,
    pub captures: Vec<Capture>,
    pub template_parameters: Vec<TemplateParameter>,
    pub signature: Signature,
    pub is_mutable: bool,
    pub is_consteval: bool,
    pub attributes: Vec<Attribute>,
    pub body: TokenRange,
}

/// A literal with a suffix of the user's, as in `12_km`.
#[derive(Clone, Debug)]
pub struct UserLiteral {
    pub value: Literal,
    /// For a number, the text before the suffix.
    pub digits: Option<String>,
    pub suffix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureMode {
    Copy,
    Reference,
}

#[derive(Clone, Debug)]
pub struct Capture {
    /// `None` for `this` (by reference) and `*this` (by copy).
    pub name: Option<Symbol>,
    pub mode: CaptureMode,
    pub initializer: Option<Initializer>,
    pub is_pack: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct New {
    pub is_global: bool,
    pub placement: Vec<Expr>,
    /// For `new T[n]`, just `T`.
    pub ty: TypeName,
    /// The `n` of `new T[n]`.
    pub count: Option<Expr>,
    pub initializer: Option<Initializer>,
}

/// `requires (parameters) { requirements }`.
#[derive(Clone, Debug)]
pub struct Requires {
    pub parameters: Vec<Parameter>,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug)]
pub enum Requirement {
    /// `expr;` or `{ expr } noexcept -> concept;`
    Valid {
        expr: Expr,
        is_noexcept: bool,
        concept: Option<Name>,
    },
    /// `typename T::x;`
    Type(Name),
    /// `requires e;`
    Holds(Expr),
}
