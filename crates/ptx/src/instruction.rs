//! One instruction: `@guard opcode.modifiers operands;`.

use smallvec::SmallVec;

use crate::{Label, Modifier, Name, Opcode, Register, SpecialRegister};

/// An instruction. Modifiers and operands print in the order in which they were added.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub guard: Option<Guard>,
    pub opcode: Opcode,
    pub modifiers: SmallVec<[Modifier; 4]>,
    /// Destinations first, as in the text.
    pub operands: SmallVec<[Operand; 4]>,
    /// The line of the PTX text that it was read from, or 0.
    pub line: u32,
}

/// The predicate that decides whether a thread runs an instruction: `@%p` or `@!%p`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub predicate: Register,
    pub negated: bool,
}

/// What an instruction reads or writes.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Register(Register),
    /// `!%p`
    Not(Register),
    /// `-%r`, in a video instruction.
    Minus(Register),
    /// `%r.b0` or `%v.x`: part of a register. The name is the selector, without its dot.
    Part(Register, Name),
    Special(SpecialRegister),
    Int(i64),
    /// The bits of a float, printed as `0f3F800000`.
    F32(u32),
    /// The bits of a double, printed as `0d3FF0000000000000`.
    F64(u64),
    /// A variable, parameter or function, and a byte offset: `table` or `table+8`.
    Symbol(Name, i64),
    Label(Label),
    /// `[base+offset]`
    Address(Base, i64),
    /// `{a, b}`
    Vector(Box<[Operand]>),
    /// `(a, b)`: the arguments or results of a call.
    List(Box<[Operand]>),
    /// `a|p`: two destinations.
    Pair(Box<[Operand; 2]>),
    /// `[handle, {x, y}]`: a place in a texture or a surface.
    Texel(Box<[Operand]>),
    /// `_`: a result that is thrown away.
    Sink,
}

/// What the offset of an address is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Register(Register),
    Symbol(Name),
    /// The offset is the whole address.
    Absolute,
}

impl Instruction {
    pub fn new(opcode: Opcode) -> Self {
        Self {
            guard: None,
            opcode,
            modifiers: SmallVec::new(),
            operands: SmallVec::new(),
            line: 0,
        }
    }

    /// Appends a modifier, a type, a state space or a comparison.
    #[must_use]
    pub fn with(mut self, modifier: impl Into<Modifier>) -> Self {
        self.modifiers.push(modifier.into());
        self
    }

    /// Appends the modifier if `condition` holds.
    #[must_use]
    pub fn with_if(self, condition: bool, modifier: impl Into<Modifier>) -> Self {
        if condition { self.with(modifier) } else { self }
    }

    /// Appends each modifier of an array or an `Option`.
    #[must_use]
    pub fn with_all(mut self, modifiers: impl IntoIterator<Item = impl Into<Modifier>>) -> Self {
        self.modifiers.extend(modifiers.into_iter().map(Into::into));
        self
    }

    /// Appends an operand.
    #[must_use]
    pub fn arg(mut self, operand: impl Into<Operand>) -> Self {
        self.operands.push(operand.into());
        self
    }

    /// Appends several operands.
    #[must_use]
    pub fn args(mut self, operands: impl IntoIterator<Item = impl Into<Operand>>) -> Self {
        self.operands.extend(operands.into_iter().map(Into::into));
        self
    }

    /// Runs only where `predicate` is true or, if `negated`, false.
    #[must_use]
    pub fn guarded(mut self, predicate: Register, negated: bool) -> Self {
        self.guard = Some(Guard { predicate, negated });
        self
    }
}

impl Operand {
    /// `[base+offset]`, from a register or a name.
    pub fn address(base: impl Into<Base>, offset: i64) -> Self {
        Self::Address(base.into(), offset)
    }

    /// `{a, b}`
    pub fn vector(elements: impl IntoIterator<Item = impl Into<Operand>>) -> Self {
        Self::Vector(elements.into_iter().map(Into::into).collect())
    }

    /// `(a, b)`
    pub fn list(elements: impl IntoIterator<Item = impl Into<Operand>>) -> Self {
        Self::List(elements.into_iter().map(Into::into).collect())
    }

    /// `value|predicate`
    pub fn pair(value: impl Into<Operand>, predicate: impl Into<Operand>) -> Self {
        Self::Pair(Box::new([value.into(), predicate.into()]))
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr,)*) => {
        $(impl From<$from> for $to {
            fn from(value: $from) -> Self {
                $convert(value)
            }
        })*
    };
}

conversions! {
    Register => Operand: Operand::Register,
    SpecialRegister => Operand: Operand::Special,
    Label => Operand: Operand::Label,
    Name => Operand: |name| Operand::Symbol(name, 0),
    i64 => Operand: Operand::Int,
    f32 => Operand: |value| Operand::F32(f32::to_bits(value)),
    f64 => Operand: |value| Operand::F64(f64::to_bits(value)),
    Register => Base: Base::Register,
    Name => Base: Base::Symbol,
}
