//! The intermediate representation: typed SSA whose text form is LLVM IR in the NVVM dialect.
//!
//! A [`Module`] is a table of [`Symbols`] and a body, a [`Function`], for each function that it
//! defines. Inside a body everything that has a type is a [`Value`]: parameters, constants and
//! instructions alike. A value is an [`Op`] and a slice of operands, so patterns read like this:
//!
//! ```
//! # use warpcc_ir::{BinaryOp, Function, Op, Value};
//! fn subtracts_itself(func: &Function, value: Value) -> bool {
//!     matches!(func.view(value), (Op::Binary(BinaryOp::Sub), &[a, b]) if a == b)
//! }
//! ```
//!
//! The invariants, which [`verify`] checks:
//! - A block is its phis, then other instructions, then one terminator.
//! - A phi has one input for each *distinct* predecessor.
//! - A definition dominates its uses in reachable code. Irreducible graphs are legal.
//! - An address is a base plus a byte offset; memory has no types.
//! - There is poison, and no undef. Unset memory reads as some fixed value: `freeze poison`.
//!
//! Constants, use lists and locations belong to their function, and a body refers to the module
//! only by id, so bodies can be optimised on separate threads. This crate knows nothing of C++
//! or of PTX text.

mod builder;
mod constant;
mod copy;
mod dominators;
mod effects;
mod flags;
pub mod fold;
mod function;
mod intrinsic;
mod metadata;
mod module;
mod op;
pub mod print;
mod types;
mod verify;

pub use builder::{Builder, Position};
pub use constant::{Constant, Int};
pub use copy::Copier;
pub use dominators::{DominatorTree, Graph};
pub use effects::{Convergence, Effects, Spaces, Uniformity};
pub use flags::Flags;
pub use function::{Block, Function, Use, Value};
pub use intrinsic::{
    ApproximateOp, Axis, BarrierReduction, Intrinsic, RoundedOp, Rounding, ShuffleMode,
    SpecialRegister, VoteMode,
};
pub use metadata::{AliasScopes, InlineAsm, Location, SourcePosition, Unroll};
pub use module::{
    Contents, Declaration, Extension, FuncId, Global, GlobalId, Initializer, Inlining,
    LaunchBounds, Linkage, Module, Param, Relocation, Shape, Signature, Symbol, Symbols,
};
pub use op::{
    Access, AsmId, Atomic, AtomicOp, BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, Ordering,
    Scope, SignatureId,
};
pub use types::{Align, FloatKind, Lane, Space, Type};
pub use verify::{VerifyError, verify, verify_function};

/// Defines an enum whose variants each have one keyword in the text form.
macro_rules! keyword_enum {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$doc:meta])* $variant:ident = $keyword:literal),* $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $keyword),* }
            }

            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword { $($keyword => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(self.keyword())
            }
        }
    };
}
pub(crate) use keyword_enum;
