//! What instructions carry beside their meaning: where they came from, pragmas, no-alias scopes,
//! and the text of inline assembly.

use crate::{Effects, Type};
use cranelift_entity::entity_impl;
use smallvec::SmallVec;

/// A [`SourcePosition`] in a function's table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location(u32);
entity_impl!(Location, "location");

/// The source text that an instruction came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    /// An index into `Symbols::files`.
    pub file: u32,
    /// Counted from 1.
    pub line: u32,
    /// In bytes, counted from 1.
    pub column: u32,
    /// The bytes that the expression covers, so that a remark can quote it; 0 if unknown.
    pub length: u32,
    /// The call that was inlined to bring the instruction here.
    pub inlined_at: Option<Location>,
}

/// A `#pragma unroll`. It is attached to the loop's header block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unroll {
    /// `#pragma unroll`
    Full,
    /// `#pragma unroll N`, for N of 2 or more.
    Count(u32),
    /// `#pragma unroll 1`, which ptxas is told too.
    Never,
    /// Not to be unrolled here, as when it has been already. ptxas is told nothing.
    Done,
    /// The few iterations that unrolling has left over. ptxas is told not to unroll them.
    Remainder,
}

impl Unroll {
    /// Whether the loop is not to be unrolled here.
    pub fn forbids(self) -> bool {
        matches!(self, Unroll::Never | Unroll::Done | Unroll::Remainder)
    }
}

/// What an inlined `__restrict__` parameter says about one memory access.
///
/// Each such parameter of each inlined call is a scope. The promise holds only between accesses
/// made by the *same execution* of that call, so it says nothing across the iterations of a loop
/// that surrounds the call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AliasScopes {
    /// The parameters that the address may be based on.
    pub based_on: SmallVec<[u32; 2]>,
    /// The parameters that it is certainly not based on.
    pub apart_from: SmallVec<[u32; 4]>,
}

impl AliasScopes {
    /// Whether the two accesses are promised not to overlap.
    pub fn is_disjoint_from(&self, other: &AliasScopes) -> bool {
        let excludes = |one: &AliasScopes, two: &AliasScopes| {
            !two.based_on.is_empty()
                && two
                    .based_on
                    .iter()
                    .all(|scope| one.apart_from.contains(scope))
        };
        excludes(self, other) || excludes(other, self)
    }
}

/// An inline assembly statement, in LLVM's form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// PTX in which `$N` or `${N}` is an operand, the results first, and `$$` is a dollar sign.
    pub text: String,
    /// A constraint for each result, then for each input: `=r`, `=&f`, `l`, `n`, or the number of
    /// the result that an input is tied to, as `"+r"` makes one.
    pub constraints: Vec<String>,
    pub results: Vec<Type>,
    pub volatile: bool,
    pub clobbers_memory: bool,
    pub(crate) effects: Effects,
}

impl InlineAsm {
    pub fn new(
        text: String,
        constraints: Vec<String>,
        results: Vec<Type>,
        volatile: bool,
        clobbers_memory: bool,
    ) -> InlineAsm {
        let effects = Effects::NONE;
        let asm = InlineAsm {
            text,
            constraints,
            results,
            volatile,
            clobbers_memory,
            effects,
        };
        InlineAsm {
            effects: asm.infer_effects(),
            ..asm
        }
    }

    /// Whether a word of the text, such as a mnemonic or one of its suffixes, is in `words`.
    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        let is_separator = |character: char| !character.is_ascii_alphanumeric();
        self.text
            .split(is_separator)
            .any(|word| words.contains(&word))
    }
}
