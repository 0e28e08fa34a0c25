//! An address taken apart into a base, a constant, and multiples of unknown integers.
//!
//! `&tile[i + 1]` is `tile + 4·sext(i) + 4`. Two addresses that differ only in the constant lie a
//! known distance apart, however they were computed. The arithmetic is modulo 2⁶⁴, like the
//! hardware's; an addition is moved out of an extension only if it is promised not to wrap.

use smallvec::SmallVec;
use warpcc_ir::{Flags, Function, Op, Value};

/// How many instructions are looked through for one address. What is left stays a term, or the base.
const DECOMPOSITION_BUDGET: u32 = 24;

/// How a term's integer becomes 64 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Widening {
    None,
    Zero,
    Sign,
}

/// `scale` times a widened integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub value: Value,
    pub widening: Widening,
    pub scale: i64,
}

/// `base` + the terms + `offset`. The base may be in another address space than the address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Value,
    /// Sorted, so that equal sums are equal lists.
    pub terms: SmallVec<[Term; 3]>,
    pub offset: i64,
}

impl Address {
    pub fn of(func: &Function, pointer: Value) -> Address {
        let mut address = Address {
            base: pointer,
            terms: SmallVec::new(),
            offset: 0,
        };
        let mut budget = DECOMPOSITION_BUDGET;
        while budget > 0 {
            budget -= 1;
            address.base = match func.view(address.base) {
                (Op::SPACE_CAST, &[source]) => source,
                (Op::PtrAdd, &[base, value]) => {
                    address.add(
                        func,
                        Term {
                            value,
                            widening: Widening::None,
                            scale: 1,
                        },
                        &mut budget,
                    );
                    base
                }
                _ => break,
            };
        }
        address.normalized()
    }

    /// The same sum, with `replace(variable)` for each of its variables.
    pub fn substitute(&self, func: &Function, replace: impl Fn(Value) -> Value) -> Address {
        let mut address = Address::of(func, replace(self.base));
        address.offset = address.offset.wrapping_add(self.offset);
        let mut budget = DECOMPOSITION_BUDGET;
        for &term in &self.terms {
            address.add(
                func,
                Term {
                    value: replace(term.value),
                    ..term
                },
                &mut budget,
            );
        }
        address.normalized()
    }

    fn normalized(mut self) -> Address {
        self.terms.retain(|term| term.scale != 0);
        self.terms.sort_unstable();
        self
    }

    /// Adds a term, split up as far as its instructions allow.
    fn add(&mut self, func: &Function, term: Term, budget: &mut u32) {
        let constant = |value| {
            func.as_int(value).map(|int| match term.widening {
                Widening::Zero => int.unsigned() as i64,
                _ => int.signed() as i64,
            })
        };
        if let Some(number) = constant(term.value) {
            self.offset = self.offset.wrapping_add(number.wrapping_mul(term.scale));
            return;
        }
        if *budget == 0 {
            return self.add_whole(term);
        }
        *budget -= 1;
        let flags = func.flags(term.value);
        let distributes = match term.widening {
            Widening::None => true,
            Widening::Zero => flags.contains(Flags::NUW),
            Widening::Sign => flags.contains(Flags::NSW),
        };
        let times = |value, factor: i64| Term {
            value,
            scale: term.scale.wrapping_mul(factor),
            ..term
        };
        match func.view(term.value) {
            (op @ (Op::ADD | Op::SUB), &[left, right]) if distributes => {
                self.add(func, times(left, 1), budget);
                self.add(
                    func,
                    times(right, if matches!(op, Op::ADD) { 1 } else { -1 }),
                    budget,
                );
            }
            (Op::OR, &[left, right]) if flags.contains(Flags::DISJOINT) => {
                self.add(func, times(left, 1), budget);
                self.add(func, times(right, 1), budget);
            }
            (Op::MUL, &[left, right]) if distributes && let Some(factor) = constant(right) => {
                self.add(func, times(left, factor), budget);
            }
            (Op::SHL, &[left, right])
                if distributes && let Some(amount @ 0..64) = constant(right) =>
            {
                self.add(func, times(left, 1 << amount), budget);
            }
            // Of a number that is not negative, both extensions are the same; the signed is the more usual.
            (Op::ZEXT, &[value])
                if !flags.contains(Flags::NNEG) || term.widening == Widening::Zero =>
            {
                self.add(
                    func,
                    Term {
                        value,
                        widening: Widening::Zero,
                        ..term
                    },
                    budget,
                );
            }
            (Op::SEXT | Op::ZEXT, &[value]) if term.widening != Widening::Zero => {
                self.add(
                    func,
                    Term {
                        value,
                        widening: Widening::Sign,
                        ..term
                    },
                    budget,
                );
            }
            _ => self.add_whole(term),
        }
    }

    fn add_whole(&mut self, term: Term) {
        match self.terms.iter_mut().find(|other| other.is_like(&term)) {
            Some(other) => other.scale = other.scale.wrapping_add(term.scale),
            None => self.terms.push(term),
        }
    }

    /// How many bytes this address lies past `origin`, if that is a constant.
    pub fn distance_from(&self, origin: &Address) -> Option<i64> {
        (self.base == origin.base && self.terms == origin.terms)
            .then(|| self.offset.wrapping_sub(origin.offset))
    }

    /// The base, and the integer of each term.
    pub fn variables(&self) -> impl Iterator<Item = Value> + '_ {
        std::iter::once(self.base).chain(self.terms.iter().map(|term| term.value))
    }
}

impl Term {
    fn is_like(&self, other: &Term) -> bool {
        self.value == other.value && self.widening == other.widening
    }
}
