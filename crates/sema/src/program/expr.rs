//! Typed expressions.
//!
//! The tree follows C++17's value categories exactly. A *glvalue* (lvalue or xvalue) stands for
//! an address. A *prvalue* of scalar type stands for a value, and one of class or array type is a
//! recipe that initialises whatever object its user supplies, so initialisers are expressions too.
//! [`ExprKind::Load`] goes from the first kind to the second and [`ExprKind::Temporary`] back.
//!
//! No expression has reference type: naming a reference, or calling a function that returns one,
//! gives a glvalue for the referent. Where a reference is initialised, the initialiser is a glvalue.
//! Trivial constructors, destructors and assignment operators never appear as calls.

use std::rc::Rc;

use warpcc_source::Span;

use super::{ClassId, FieldId, FunctionId, Stmt, Subobject, Type, VariableId};

/// A checked expression. Cloning is cheap, and default arguments are shared between their uses.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Rc<ExprKind>,
    pub ty: Type,
    pub category: Category,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Lvalue,
    Xvalue,
    Prvalue,
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, category: Category, span: Span) -> Self {
        Self {
            kind: Rc::new(kind),
            ty,
            category,
            span,
        }
    }

    pub fn prvalue(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self::new(kind, ty, Category::Prvalue, span)
    }

    pub fn lvalue(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self::new(kind, ty, Category::Lvalue, span)
    }

    pub fn integer(value: i128, ty: Type, span: Span) -> Self {
        Self::prvalue(ExprKind::Integer(value), ty, span)
    }

    pub fn unknown(span: Span) -> Self {
        Self::lvalue(ExprKind::Unknown, Type::UNKNOWN, span)
    }

    pub fn is_glvalue(&self) -> bool {
        self.category != Category::Prvalue
    }

    pub fn is_lvalue(&self) -> bool {
        self.category == Category::Lvalue
    }
}

#[derive(Debug)]
pub enum ExprKind {
    /// The result of an error, or of host code that we cannot follow. Never reaches lowering.
    Unknown,

    // Constants.
    /// Of integer, `bool` or enumeration type, wrapped as by `DataModel::wrap`.
    Integer(i128),
    /// The bits of a floating value in its type's own format; `long double` has `double`'s.
    Float(u64),
    /// An lvalue array of characters, as little-endian bytes with the terminator.
    String(Rc<[u8]>),
    /// A zero-initialised value of any type, so also every null pointer and null member pointer.
    Zero,
    /// A prvalue that leaves its object as it is: trivial default initialisation.
    Uninitialized,
    /// `&Class::field`.
    FieldPointer(FieldId),
    /// `&Class::function`.
    MethodPointer(FunctionId),

    // Things that have an address.
    Variable(VariableId),
    /// An lvalue of function type.
    Function(FunctionId),
    /// A field of a glvalue whose class declares it. It may be a bit-field.
    Field {
        object: Expr,
        field: FieldId,
    },
    /// `*pointer`. `a[i]` is the `Deref` of a `PointerAdd`.
    Deref(Expr),
    /// `object.*pointer` for a data member, with `object` a glvalue of the pointer's class.
    MemberAt {
        object: Expr,
        pointer: Expr,
    },
    /// A new object, initialised by the prvalue `value`. It is destroyed at the end of the full
    /// expression or, if `is_extended`, together with the variable being initialised.
    Temporary {
        value: Expr,
        destructor: Option<FunctionId>,
        is_extended: bool,
    },

    // Values.
    This,
    /// One component of `threadIdx` and its kin; the axis is 0, 1 or 2.
    SpecialRegister(SpecialRegister, u8),
    /// The value of a glvalue. For a class or an array, a copy of its bytes.
    Load(Expr),
    AddressOf(Expr),
    Convert(Conversion, Expr),
    /// The operand has the type of the result.
    Unary(UnaryOp, Expr),
    /// Both operands have the arithmetic type of the result, but for the right one of a shift.
    Binary(BinaryOp, Expr, Expr),
    /// Both operands have the same scalar type, and the result is `bool`.
    Compare(Comparison, Expr, Expr),
    /// `pointer + index` or `pointer - index`, in elements. The index is of any promoted integer type.
    PointerAdd {
        pointer: Expr,
        index: Expr,
        subtract: bool,
    },
    /// `left - right`, in elements.
    PointerDifference(Expr, Expr),
    /// `&&` on two `bool`s.
    And(Expr, Expr),
    /// `||` on two `bool`s.
    Or(Expr, Expr),
    /// Both arms have the type and category of the result.
    Conditional {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    /// Evaluates the left operand, which has type `void`, and then yields the right one.
    Comma(Expr, Expr),

    // Assignment. The right operand is evaluated first.
    /// Stores the prvalue `value` and yields `target`. For a class, `value` is the `Load` of a
    /// glvalue, and `target` may be a base subobject whose tail padding must be left alone.
    Assign {
        target: Expr,
        value: Expr,
    },
    /// `target op= value`, and `++` and `--` with a value of 1. Loads the target, converts it to
    /// `computation`, applies `op`, converts back and stores. If `computation` is a pointer, this
    /// is a `PointerAdd`. Yields `target`, or the old value as a prvalue if `is_postfix`.
    Update {
        target: Expr,
        op: BinaryOp,
        value: Expr,
        computation: Type,
        is_postfix: bool,
    },

    // Calls. An argument is a glvalue for a reference parameter and a prvalue for any other.
    // The caller destroys by-value arguments: see `Call::argument_destructors`.
    Call(Box<Call>),
    Builtin(Builtin, Vec<Expr>),

    // Initialisers of classes and arrays.
    /// Calls a constructor on the object being initialised, after zeroing it if `zero_first`.
    /// The callee is `Callee::Direct` and `this` is absent.
    Construct {
        call: Box<Call>,
        zero_first: bool,
    },
    /// Initialises the listed parts in order: every base and named field of a struct or closure,
    /// or one field of a union.
    Aggregate(Vec<(Subobject, Expr)>),
    /// Initialises the first elements from `elements` and each remaining one from `filler`.
    Array {
        elements: Vec<Expr>,
        filler: Option<Expr>,
    },
    /// Initialises each element of an array from `element`, in which `SourceElement` is the
    /// matching element of the glvalue `source`. Used when a copy of the bytes will not do.
    ArrayCopy {
        source: Expr,
        element: Expr,
    },
    SourceElement,
    /// Inside a default member initialiser that an `Aggregate` uses: evaluates the operand with
    /// `This` pointing to the object that the nearest enclosing `Aggregate` initialises.
    DefaultMember(Expr),

    /// `new`. Evaluates `allocation`, a `void*`, and initialises an object there, or `count` of
    /// them, each from `initializer`. Yields the pointer.
    New {
        allocation: Expr,
        count: Option<Expr>,
        initializer: Expr,
    },
    /// `delete`. Unless `pointer` is null, calls `destructor`, which may be virtual, and then
    /// passes the complete object's address to `deallocator`.
    Delete {
        pointer: Expr,
        destructor: Option<FunctionId>,
        deallocator: FunctionId,
        /// Whether it is `::delete`. Otherwise, after a virtual destructor, the complete object's
        /// own `operator delete` takes the place of `deallocator`.
        is_global: bool,
    },
    /// GNU's `({ statements; result; })`. The result is a prvalue.
    Block {
        statements: Vec<Stmt>,
        result: Option<Expr>,
    },
}

const _: () = assert!(size_of::<ExprKind>() <= 80);

#[derive(Debug)]
pub struct Call {
    pub callee: Callee,
    /// The glvalue that a member function is called on, already of the function's own class.
    pub this: Option<Expr>,
    /// Default arguments are filled in, and those for `...` are promoted.
    pub arguments: Vec<Expr>,
    /// The by-value arguments to destroy at the end of the full expression, by position.
    pub argument_destructors: Vec<(usize, FunctionId)>,
    /// Written as `a = b` or `a += b`, so the last argument is evaluated before all else.
    pub is_assignment: bool,
}

#[derive(Debug)]
pub enum Callee {
    Direct(FunctionId),
    /// Through the virtual table of `this`.
    Virtual(FunctionId),
    /// Through a prvalue pointer to function.
    Pointer(Expr),
    /// Through a prvalue pointer to member function.
    MemberPointer(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Changes only the type or the category: qualifiers, lvalue to xvalue, one pointer type to
    /// another, or a glvalue viewed as another type.
    Identity,
    /// Between any two integer, enumeration or floating types. The result is never `bool`.
    Arithmetic,
    /// Compares any scalar with its zero or null.
    ToBool,
    /// Evaluates the operand for its effects alone; the result is `void`.
    /// A class prvalue has been made a `Temporary` first.
    Discard,
    /// From a glvalue array to a pointer to its first element.
    ArrayToPointer,
    PointerToInteger,
    IntegerToPointer,
    /// From `derived` to its direct base `base`. On glvalues; on pointers, where null stays null;
    /// and on member pointers.
    ToBase {
        derived: ClassId,
        base: ClassId,
    },
    /// The reverse of `ToBase`.
    ToDerived {
        derived: ClassId,
        base: ClassId,
    },
    /// `__builtin_bit_cast`: the bytes of a glvalue, as a prvalue of the same size.
    BitCast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `~`.
    Complement,
    /// `!`, on `bool`.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpecialRegister {
    ThreadIdx,
    BlockIdx,
    BlockDim,
    GridDim,
}

/// The functions that the compiler itself supplies. Every argument is a prvalue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `(const char* format, promoted arguments...) -> int`.
    Printf,
    /// `(void* to, const void* from, size_t) -> to`. The pointers keep their original types under
    /// an `Identity` conversion, which tells their alignment.
    Memcpy,
    Memmove,
    /// `(void* to, int byte, size_t) -> to`.
    Memset,
    /// `(size_t) -> void*`.
    Alloca,
    /// `() -> void*`: the buffer that holds what the function was given for `...`.
    VariableArguments,
    /// `(bool)`.
    Assume,
    /// `(const void* pointer, size_t alignment) -> pointer`; the alignment is an `Integer`.
    AssumeAligned,
    Unreachable,
    Trap,
    /// `() -> bool`.
    IsConstantEvaluated,
    /// `(const T*) -> T`, through the read-only cache.
    LoadReadOnly,
    /// `(const T*) -> size_t`: the address within shared memory of what the pointer points to.
    SharedAddress,
    /// `(T* address, T operand) -> T`, the old value. Relaxed.
    Atomic(AtomicOp, AtomicScope),
    /// `(T* address, T* expected, T desired) -> bool`, leaving the old value in `*expected`. Relaxed.
    CompareExchange(AtomicScope),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    WrappingIncrement,
    WrappingDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicScope {
    System,
    Device,
    Block,
}
