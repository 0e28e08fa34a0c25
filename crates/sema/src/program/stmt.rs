//! Typed statements and function bodies.
//!
//! Every expression that a statement holds directly is a *full expression*: its temporaries are
//! destroyed when it ends. A variable is destroyed when control leaves its `Block`.
//!
//! The checker has already rewritten a range-based `for` as a plain one, moved the declarations
//! in `if` and `switch` headers into an enclosing block, and dropped the dead arm of `if constexpr`.

use std::rc::Rc;

use warpcc_source::{Span, Symbol};

use super::{Expr, FieldId, FunctionId, Subobject, VariableId};

/// The checked definition of a function.
#[derive(Debug, Default)]
pub struct Body {
    pub parameters: Vec<VariableId>,
    /// For a constructor: what to initialise before the statements, in order. The virtual table
    /// pointers are set after the last base.
    pub initializers: Vec<(InitializerTarget, Expr)>,
    pub statements: Vec<Stmt>,
    /// For a destructor: the parts to destroy after the statements, in order. For a field that is
    /// an array, the function runs on each element, last first.
    pub destructors: Vec<(Subobject, FunctionId)>,
}

/// What a constructor's initialiser initialises.
#[derive(Clone, Debug)]
pub enum InitializerTarget {
    Subobject(Subobject),
    /// A member of an anonymous union or struct, by the path of fields that leads to it.
    Nested(Vec<FieldId>),
    /// The whole object, in a delegating constructor.
    Whole,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    /// An expression of type `void`.
    Expr(Expr),
    /// Starts the life of an automatic variable and runs its initialiser.
    Declare(VariableId),
    Block(Vec<Stmt>),
    /// The condition is a `bool`.
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    Loop(Box<Loop>),
    /// `value` is a promoted integer. `cases` lists the values of the `Case` labels in `body`.
    Switch {
        value: Expr,
        cases: Vec<i128>,
        has_default: bool,
        body: Box<Stmt>,
    },
    /// A label of the innermost `Switch`, by its position in `cases`. Labels hold no statement.
    Case(usize),
    Default,
    Label(Symbol),
    Goto(Symbol),
    Break,
    Continue,
    Return {
        /// A prvalue of the result type, which may be `void`, or a glvalue if it is a reference.
        value: Option<Expr>,
        /// The `x` of `return x;`, if that is a local object. Only this copy may be left out.
        local: Option<VariableId>,
    },
    Asm(Box<Asm>),
}

/// A `for`, `while` or `do` loop. The first clause of a `for` is in an enclosing block.
#[derive(Debug)]
pub struct Loop {
    /// For a condition that declares a variable: the declaration, and an `if` that breaks. They
    /// start each iteration, and the variable lives until after the step.
    pub prologue: Vec<Stmt>,
    /// A `bool`; absent means always true.
    pub condition: Option<Expr>,
    /// False for `do`, which runs the body before the first test.
    pub tests_first: bool,
    pub body: Stmt,
    /// Of type `void`. `continue` goes here.
    pub step: Option<Expr>,
    pub unroll: Option<Unroll>,
}

/// What `#pragma unroll` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    Full,
    /// By this factor; 1 forbids unrolling.
    Count(u32),
}

/// Inline PTX. In `template`, `%0` is the first output and the inputs are numbered after the outputs.
#[derive(Debug)]
pub struct Asm {
    pub template: Rc<str>,
    /// False for `asm("...")` with no colon, in which `%` is an ordinary character.
    pub has_operands: bool,
    pub is_volatile: bool,
    pub clobbers_memory: bool,
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
}

#[derive(Debug)]
pub struct AsmOperand {
    /// One of `h r l q f d n`, or a digit that ties an input to that output. The operand is a
    /// scalar whose size suits it.
    pub constraint: char,
    /// An output written with `+`, which is read as well.
    pub is_read_write: bool,
    /// An lvalue for an output and a prvalue for an input; an `Integer` for `n`.
    pub value: Expr,
}
