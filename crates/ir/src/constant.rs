//! Constants, and the fixed-width integers that passes compute with.

use crate::{Symbol, Type};

/// A value known at compile time. Its type is stored beside it.
///
/// The only constant vectors are `Zero` and `Poison`; others are built lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(Int),
    /// The bits of a floating-point number.
    Float(u64),
    /// A null pointer, or a vector of zeros.
    Zero,
    Poison,
    /// The address of a function, or of a variable in its own address space.
    Address(Symbol),
}

/// An integer of a given width, which can be read as signed or as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    bits: u128,
    width: u8,
}

impl Int {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: i128) -> Int {
        debug_assert!((1..=128).contains(&width));
        Int {
            bits: value as u128 & (u128::MAX >> (128 - width)),
            width: width as u8,
        }
    }

    #[inline]
    pub fn unsigned_max(width: u32) -> Int {
        Int::new(width, -1)
    }

    #[inline]
    pub fn signed_min(width: u32) -> Int {
        Int::new(width, 1 << (width - 1))
    }

    #[inline]
    pub fn signed_max(width: u32) -> Int {
        Int::new(width, !(1 << (width - 1)))
    }

    /// Another integer of this width.
    #[inline]
    pub fn with_value(self, value: i128) -> Int {
        Int::new(self.width(), value)
    }

    #[inline]
    pub fn width(self) -> u32 {
        self.width.into()
    }

    pub fn ty(self) -> Type {
        Type::Int(self.width)
    }

    pub fn unsigned(self) -> u128 {
        self.bits
    }

    #[inline]
    pub fn signed(self) -> i128 {
        let spare = 128 - self.width();
        ((self.bits << spare) as i128) >> spare
    }

    pub fn is_zero(self) -> bool {
        self.bits == 0
    }

    pub fn is_one(self) -> bool {
        self.bits == 1
    }

    #[inline]
    pub fn is_all_ones(self) -> bool {
        self.signed() == -1
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.signed() < 0
    }

    /// The `n` of an unsigned value 2^n.
    pub fn exact_log2(self) -> Option<u32> {
        self.bits
            .is_power_of_two()
            .then(|| self.bits.trailing_zeros())
    }

    #[inline]
    pub fn wrapping_add(self, other: Int) -> Int {
        self.with_value(self.signed().wrapping_add(other.signed()))
    }

    #[inline]
    pub fn wrapping_sub(self, other: Int) -> Int {
        self.with_value(self.signed().wrapping_sub(other.signed()))
    }

    #[inline]
    pub fn wrapping_mul(self, other: Int) -> Int {
        self.with_value(self.signed().wrapping_mul(other.signed()))
    }

    #[inline]
    pub fn wrapping_neg(self) -> Int {
        self.with_value(self.signed().wrapping_neg())
    }

    /// Truncates, or extends with zeros.
    #[inline]
    pub fn resize_unsigned(self, width: u32) -> Int {
        Int::new(width, self.bits as i128)
    }

    /// Truncates, or extends with the sign.
    #[inline]
    pub fn resize_signed(self, width: u32) -> Int {
        Int::new(width, self.signed())
    }
}

impl From<bool> for Int {
    fn from(value: bool) -> Int {
        Int::new(1, value.into())
    }
}
