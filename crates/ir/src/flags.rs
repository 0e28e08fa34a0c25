//! The promises and permissions that an instruction can carry.

bitflags::bitflags! {
    /// Dropping a flag is always safe. When two instructions merge, the survivor keeps the flags
    /// that both had. An instruction that breaks a promise yields poison.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// The result does not wrap as an unsigned number.
        const NUW = 1;
        /// The result does not wrap as a signed number.
        const NSW = 1 << 1;
        /// A division or right shift loses no bits.
        const EXACT = 1 << 2;
        /// An address stays inside the object that its base points into.
        const INBOUNDS = 1 << 3;
        /// The operand of a `zext` or `uitofp` is not negative.
        const NNEG = 1 << 4;
        /// The operands of an `or` share no set bit, so it is also an `add`.
        const DISJOINT = 1 << 5;
        /// A multiplication and an addition may fuse into one rounding.
        const CONTRACT = 1 << 6;
        /// A division may use an approximate reciprocal.
        const ARCP = 1 << 7;
        /// A division or square root may be approximate.
        const AFN = 1 << 8;
        /// A load reads memory that nothing writes while the kernel runs: `ld.global.nc`.
        const INVARIANT = 1 << 9;
        /// Every active thread of a warp takes a branch the same way: `bra.uni`.
        const UNIFORM = 1 << 10;

        const NO_WRAP = Self::NUW.bits() | Self::NSW.bits();
        /// The promises whose breach makes poison.
        const POISONING = Self::NO_WRAP.bits() | Self::EXACT.bits() | Self::INBOUNDS.bits()
            | Self::NNEG.bits() | Self::DISJOINT.bits();
        const FLOAT = Self::CONTRACT.bits() | Self::ARCP.bits() | Self::AFN.bits();
    }
}

impl Flags {
    pub const NONE: Flags = Flags::empty();

    /// The flags that are written after the opcode, in LLVM's order.
    pub const KEYWORDS: [(Flags, &str); 9] = [
        (Flags::INBOUNDS, "inbounds"),
        (Flags::NUW, "nuw"),
        (Flags::NSW, "nsw"),
        (Flags::EXACT, "exact"),
        (Flags::NNEG, "nneg"),
        (Flags::DISJOINT, "disjoint"),
        (Flags::ARCP, "arcp"),
        (Flags::CONTRACT, "contract"),
        (Flags::AFN, "afn"),
    ];
}
