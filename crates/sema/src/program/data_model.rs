//! The sizes and signs of the integer types, which differ between hosts.

use super::{IntKind, Type};

/// The choices that C++ leaves to the platform. Device code follows the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataModel {
    pub long_bits: u32,
    pub wchar_bits: u32,
    pub char_is_signed: bool,
    pub wchar_is_signed: bool,
}

impl DataModel {
    /// How many bits an integer takes in memory; 8 for `bool`.
    pub fn bits(self, kind: IntKind) -> u32 {
        use IntKind::*;
        match kind {
            Bool | Char | SignedChar | UnsignedChar | Char8 => 8,
            Char16 | Short | UnsignedShort => 16,
            Char32 | Int | Unsigned => 32,
            WChar => self.wchar_bits,
            Long | UnsignedLong => self.long_bits,
            LongLong | UnsignedLongLong => 64,
            Int128 | UnsignedInt128 => 128,
        }
    }

    pub fn is_signed(self, kind: IntKind) -> bool {
        use IntKind::*;
        match kind {
            Char => self.char_is_signed,
            WChar => self.wchar_is_signed,
            SignedChar | Short | Int | Long | LongLong | Int128 => true,
            _ => false,
        }
    }

    /// `value` as the integer type `kind` holds it: truncated, then extended by its sign.
    pub fn wrap(self, value: i128, kind: IntKind) -> i128 {
        let spare_bits = 128 - self.bits(kind);
        match kind {
            IntKind::Bool => i128::from(value != 0),
            _ if self.is_signed(kind) => value << spare_bits >> spare_bits,
            _ => ((value as u128) << spare_bits >> spare_bits) as i128,
        }
    }

    /// `size_t`.
    pub fn size_type(self) -> Type {
        if self.long_bits == 64 {
            Type::UNSIGNED_LONG
        } else {
            Type::UNSIGNED_LONG_LONG
        }
    }

    /// `ptrdiff_t`.
    pub fn difference_type(self) -> Type {
        if self.long_bits == 64 {
            Type::LONG
        } else {
            Type::LONG_LONG
        }
    }
}
