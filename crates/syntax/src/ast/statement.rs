//! Statements. Each branch and loop body is a range of statements, with any braces removed, to be
//! read in a scope of its own.

use warpcc_source::Span;

use super::{Decl, Declarator, Expr, Identifier, Specifiers};
use crate::TokenRange;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Expr(Expr),
    Declaration(Box<Decl>),
    Block(TokenRange),
    If(Box<If>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    /// A label is a statement of its own, and the labelled one comes next.
    Label(Identifier),
    /// `case first:`, or GNU's `case first ... last:`.
    Case {
        first: Box<Expr>,
        last: Option<Box<Expr>>,
    },
    Default,
    Break,
    Continue,
    Goto(Identifier),
    Return(Option<Expr>),
    Asm(Box<Asm>),
    Try(TryBlock),
}

#[derive(Clone, Debug)]
pub struct If {
    pub is_constexpr: bool,
    pub init: Option<Stmt>,
    pub condition: Condition,
    pub then: TokenRange,
    pub otherwise: Option<TokenRange>,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub init: Option<Stmt>,
    pub condition: Condition,
    pub body: TokenRange,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Expr(Expr),
    /// A [`DeclKind::Simple`](super::DeclKind::Simple) of one initialised variable.
    Declaration(Box<Decl>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub body: TokenRange,
    pub unroll: Option<Unroll>,
}

#[derive(Clone, Debug)]
pub enum LoopKind {
    While(Condition),
    DoWhile(Expr),
    For {
        init: Option<Stmt>,
        condition: Option<Condition>,
        step: Option<Expr>,
    },
    /// `for (init; variable : range)`.
    RangeFor {
        init: Option<Stmt>,
        variable: Box<RangeVariable>,
        range: Expr,
    },
}

#[derive(Clone, Debug)]
pub struct RangeVariable {
    pub specifiers: Specifiers,
    /// With `bindings`, this has no name and at most a reference.
    pub declarator: Declarator,
    /// The names of `auto [a, b]`.
    pub bindings: Option<Vec<Identifier>>,
}

#[derive(Clone, Debug)]
pub enum Unroll {
    /// `#pragma unroll`.
    Full,
    /// `#pragma unroll n`; `#pragma nounroll` is a count of 1.
    Count(Expr),
}

/// `asm volatile("text" : outputs : inputs : clobbers)`.
#[derive(Clone, Debug)]
pub struct Asm {
    pub is_volatile: bool,
    pub text: String,
    /// Whether there is no colon at all, so that `%` is an ordinary character.
    pub is_basic: bool,
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
}

/// `[name] "constraint"(value)`.
#[derive(Clone, Debug)]
pub struct AsmOperand {
    pub name: Option<Identifier>,
    pub constraint: String,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct TryBlock {
    pub body: TokenRange,
    /// The body of each `catch`.
    pub handlers: Vec<TokenRange>,
}
