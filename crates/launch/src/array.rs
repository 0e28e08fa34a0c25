//! Typed arrays on the host: how they print, and how two compare.

use std::fmt;

use warpcc_sim::Format;

/// How many elements print at each end of a long array.
const SHOWN_AT_EACH_END: usize = 4;

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Integer { size: usize, signed: bool },
    F16,
    Bf16,
    F32,
    F64,
}

/// One value, held without loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub fn as_float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

impl Element {
    /// Reads `f32`, `bf16`, `i8`, `u64` and their kin.
    pub fn from_name(name: &str) -> Option<Self> {
        let integers = [1, 2, 4, 8]
            .into_iter()
            .flat_map(|size| [true, false].map(|signed| Self::Integer { size, signed }));
        integers
            .chain([Self::F16, Self::Bf16, Self::F32, Self::F64])
            .find(|element| element.to_string() == name)
    }

    pub fn size(self) -> usize {
        match self {
            Self::Integer { size, .. } => size,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    fn format(self) -> Option<Format> {
        match self {
            Self::Integer { .. } => None,
            Self::F16 => Some(Format::F16),
            Self::Bf16 => Some(Format::BF16),
            Self::F32 => Some(Format::F32),
            Self::F64 => Some(Format::F64),
        }
    }

    /// Appends the nearest value of this type. Integers wrap, and floats become them by rounding down.
    pub(crate) fn push(self, number: Number, bytes: &mut Vec<u8>) {
        let bits = match (self.format(), number) {
            (Some(format), _) => format.encode(number.as_float()),
            (None, Number::Integer(value)) => value as u64,
            (None, Number::Float(value)) => value.floor() as i128 as u64,
        };
        bytes.extend_from_slice(&bits.to_le_bytes()[..self.size()]);
    }

    /// The value that is `step` 2^24ths of the way from `low` to `high`, and does not round to `high`.
    pub(crate) fn between(self, low: f64, high: f64, step: u32) -> Number {
        let value = low + (high - low) * f64::from(step) / f64::from(1 << 24);
        let stored = self
            .format()
            .map_or(value, |format| format.decode(format.encode(value)));
        Number::Float(if low < high && stored >= high {
            low
        } else {
            value
        })
    }

    /// Whether an integer of this type can be written so, as a signed or as an unsigned number.
    pub(crate) fn holds(self, number: Number) -> bool {
        match (self, number) {
            (Self::Integer { size, .. }, Number::Integer(value)) => {
                (-1 << (8 * size - 1)..1 << (8 * size)).contains(&value)
            }
            _ => true,
        }
    }

    fn decode(self, bytes: &[u8]) -> Number {
        let bits = bytes
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let spare_bits = 64 - 8 * self.size();
        match (self.format(), self) {
            (Some(format), _) => Number::Float(format.decode(bits)),
            (None, Self::Integer { signed: true, .. }) => {
                Number::Integer(((bits << spare_bits).cast_signed() >> spare_bits).into())
            }
            (None, _) => Number::Integer(bits.into()),
        }
    }

    /// The shortest text that tells a value of this type from its neighbours.
    pub(crate) fn show(self, number: Number) -> String {
        let text = match number {
            Number::Integer(value) => value.to_string(),
            Number::Float(value) if self == Self::F64 => format!("{value:?}"),
            Number::Float(value) => format!("{:?}", value as f32),
        };
        text.trim_end_matches(".0").to_owned()
    }
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = match self {
            Self::Integer { signed: true, .. } => "i",
            Self::Integer { signed: false, .. } => "u",
            Self::Bf16 => "bf",
            _ => "f",
        };
        write!(formatter, "{family}{}", self.size() * 8)
    }
}

/// An array in C order, as little-endian bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub element: Element,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

/// A float agrees if it is within `absolute + relative * |expected|`. Integers must be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self {
            relative: 1e-5,
            absolute: 1e-6,
        }
    }
}

/// How an array differs from the one expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("it has {found} elements, not {expected}")]
    Length { found: usize, expected: usize },
    #[error(
        "{count} of {total} elements differ; the first is [{index}], which is {found}, not {expected}"
    )]
    Values {
        count: usize,
        total: usize,
        index: usize,
        found: String,
        expected: String,
    },
}

impl Array {
    pub fn values(&self) -> impl ExactSizeIterator<Item = Number> + DoubleEndedIterator {
        self.bytes
            .chunks_exact(self.element.size())
            .map(|bytes| self.element.decode(bytes))
    }

    /// Compares by value, so the types and shapes may differ. A NaN agrees with a NaN.
    pub fn difference(&self, expected: &Self, tolerance: Tolerance) -> Option<Mismatch> {
        let total = self.values().len();
        if total != expected.values().len() {
            return Some(Mismatch::Length {
                found: total,
                expected: expected.values().len(),
            });
        }
        if self.element == expected.element && self.bytes == expected.bytes {
            return None;
        }
        // A 16-bit result that is nearly right can round either way.
        let relative = tolerance.relative.max(match self.element {
            Element::F16 => 2f64.powi(-10),
            Element::Bf16 => 2f64.powi(-7),
            _ => 0.0,
        });
        let agree = |found: Number, expected: Number| match (found, expected.as_float()) {
            (Number::Integer(_), _) if matches!(expected, Number::Integer(_)) => found == expected,
            (Number::Integer(_), expected) => found.as_float() == expected,
            (Number::Float(found), expected) if !expected.is_finite() => {
                found == expected || found.is_nan() && expected.is_nan()
            }
            (Number::Float(found), expected) => {
                (found - expected).abs() <= tolerance.absolute + relative * expected.abs()
            }
        };
        let mut differing = self
            .values()
            .zip(expected.values())
            .enumerate()
            .filter(|&(_, (found, expected))| !agree(found, expected));
        let (index, (found, wanted)) = differing.next()?;
        let (found, expected) = (self.element.show(found), expected.element.show(wanted));
        Some(Mismatch::Values {
            count: 1 + differing.count(),
            total,
            index,
            found,
            expected,
        })
    }
}

/// `f32[1000] = 1, 3, 5, 7, ..., 1993, 1995, 1997, 1999`. The alternate form, `{:#}`, leaves
/// nothing out, and gives each row a line.
impl fmt::Display for Array {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.element)?;
        self.shape
            .iter()
            .try_for_each(|length| write!(formatter, "[{length}]"))?;
        let (count, show) = (self.values().len(), |number| self.element.show(number));
        if formatter.alternate() {
            let values: Vec<_> = self.values().map(show).collect();
            let mut rows = values.chunks(self.shape.last().map_or(1, |&length| length.max(1)));
            write!(formatter, " =")?;
            return rows.try_for_each(|row| write!(formatter, "\n  {}", row.join(", ")));
        }
        let shown: Vec<_> = if count <= 4 * SHOWN_AT_EACH_END {
            self.values().map(show).collect()
        } else {
            let last = self.bytes[(count - SHOWN_AT_EACH_END) * self.element.size()..]
                .chunks_exact(self.element.size());
            let first = self.values().take(SHOWN_AT_EACH_END).map(show);
            first
                .chain(["...".into()])
                .chain(last.map(|bytes| show(self.element.decode(bytes))))
                .collect()
        };
        write!(formatter, " = {}", shown.join(", "))
    }
}
