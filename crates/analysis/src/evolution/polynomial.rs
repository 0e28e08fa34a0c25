//! Integers and addresses as polynomials in the values that they are computed from.
//!
//! `&a[(i + 1) * n + j]` is `a + 4·i·n + 4·n + 4·j`. In this form, subtracting two addresses shows
//! how far apart they are, and the terms that hold a loop's counter show how fast one moves.
//!
//! The arithmetic is modulo 2⁶⁴, like the hardware's. The trap is the 32-bit index: the extension
//! of a sum is the sum of the extensions only if the sum does not wrap. `nsw` and `nuw` promise that.

use crate::{Listing, Widening};
use smallvec::{SmallVec, smallvec};
use warpcc_ir::{Flags, Function, Int, Op, Value};

/// How many instructions are looked through for one value. What is left stays an atom.
const EXPANSION_BUDGET: u32 = 48;
/// A product that would be larger than this stays an atom.
const MAX_TERMS: usize = 12;
const MAX_DEGREE: usize = 3;

/// A value that is not taken apart, and how it becomes 64 bits wide. With `Widening::None`, either
/// it is that wide, or only its own bits of the result matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom {
    pub value: Value,
    pub widening: Widening,
}

/// A product of atoms, sorted.
pub type Monomial = SmallVec<[Atom; 2]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial {
    /// Sorted, and with no zero coefficient, so that equal polynomials are equal lists.
    pub terms: Vec<(Monomial, i64)>,
    pub constant: i64,
}

impl Polynomial {
    pub fn of_constant(constant: i64) -> Polynomial {
        Polynomial {
            terms: Vec::new(),
            constant,
        }
    }

    pub fn of_atom(atom: Atom) -> Polynomial {
        Polynomial {
            terms: vec![(smallvec![atom], 1)],
            constant: 0,
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> + '_ {
        self.terms.iter().flat_map(|term| term.0.iter().copied())
    }

    /// `self + factor·other`
    #[must_use]
    pub fn plus(mut self, factor: i64, other: &Polynomial) -> Polynomial {
        self.constant = self
            .constant
            .wrapping_add(other.constant.wrapping_mul(factor));
        for (monomial, coefficient) in &other.terms {
            self.add_term(monomial.clone(), coefficient.wrapping_mul(factor));
        }
        self
    }

    #[must_use]
    pub fn minus(&self, other: &Polynomial) -> Polynomial {
        self.clone().plus(-1, other)
    }

    pub fn add_term(&mut self, monomial: Monomial, coefficient: i64) {
        if monomial.is_empty() {
            self.constant = self.constant.wrapping_add(coefficient);
            return;
        }
        match self.terms.binary_search_by(|term| term.0.cmp(&monomial)) {
            Ok(index) if self.terms[index].1.wrapping_add(coefficient) == 0 => {
                _ = self.terms.remove(index)
            }
            Ok(index) => self.terms[index].1 = self.terms[index].1.wrapping_add(coefficient),
            Err(_) if coefficient == 0 => {}
            Err(index) => self.terms.insert(index, (monomial, coefficient)),
        }
    }

    /// `None` if the product is too large to be of use.
    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default().plus(self.constant, other);
        for (monomial, coefficient) in &self.terms {
            product.add_term(monomial.clone(), coefficient.wrapping_mul(other.constant));
            for (other_monomial, other_coefficient) in &other.terms {
                let mut atoms: Monomial = monomial.iter().chain(other_monomial).copied().collect();
                atoms.sort_unstable();
                product.add_term(atoms, coefficient.wrapping_mul(*other_coefficient));
            }
        }
        let is_small = product.terms.len() <= MAX_TERMS
            && product.terms.iter().all(|term| term.0.len() <= MAX_DEGREE);
        is_small.then_some(product)
    }

    /// The pointer that an address is an offset from.
    pub fn base(&self, func: &Function) -> Option<Value> {
        self.terms
            .iter()
            .find_map(|(monomial, coefficient)| match monomial[..] {
                [atom] if *coefficient == 1 && func.ty(atom.value).is_pointer() => Some(atom.value),
                _ => None,
            })
    }

    pub fn describe(&self, listing: &Listing) -> String {
        let term = |(monomial, coefficient): &(Monomial, i64)| {
            let atoms = monomial.iter().map(|atom| listing.value(atom.value));
            (*coefficient != 1)
                .then(|| coefficient.to_string())
                .into_iter()
                .chain(atoms)
                .collect::<Vec<_>>()
                .join("*")
        };
        let constant =
            (self.constant != 0 || self.terms.is_empty()).then(|| self.constant.to_string());
        self.terms
            .iter()
            .map(term)
            .chain(constant)
            .collect::<Vec<_>>()
            .join(" + ")
    }
}

/// Takes values apart into polynomials.
pub struct Expander<'func, Opaque> {
    func: &'func Function,
    /// The values to leave whole.
    is_opaque: Opaque,
    /// Only the low 32 bits of the result matter, so an index may wrap as it likes.
    is_short: bool,
    budget: u32,
}

impl<'func, Opaque: Fn(Value) -> bool> Expander<'func, Opaque> {
    pub fn new(func: &'func Function, is_opaque: Opaque) -> Self {
        Expander {
            func,
            is_opaque,
            is_short: false,
            budget: EXPANSION_BUDGET,
        }
    }

    /// For results of which only the low 32 bits will be used, as of addresses in shared memory.
    #[must_use]
    pub fn modulo_32_bits(self, is_short: bool) -> Self {
        Expander { is_short, ..self }
    }

    /// An integer of at most 64 bits, or a pointer.
    pub fn expand(&mut self, value: Value, widening: Widening) -> Polynomial {
        self.budget = EXPANSION_BUDGET;
        self.visit(Atom { value, widening })
    }

    fn visit(&mut self, atom: Atom) -> Polynomial {
        let mut polynomial = Polynomial::default();
        self.add(&mut polynomial, 1, atom);
        polynomial
    }

    /// Adds `factor` times the polynomial of `atom` to `sum`.
    fn add(&mut self, sum: &mut Polynomial, factor: i64, atom: Atom) {
        if let Some(int) = self.func.as_int(atom.value) {
            let term = widen(int, atom.widening).wrapping_mul(factor);
            sum.constant = sum.constant.wrapping_add(term);
            return;
        }
        let may_open = self.budget > 0 && !(self.is_opaque)(atom.value);
        self.budget = self.budget.saturating_sub(1);
        if !may_open || self.open(sum, factor, atom).is_none() {
            sum.add_term(smallvec![atom], factor);
        }
    }

    /// The same, from the operands. With `None`, nothing has been added.
    fn open(&mut self, sum: &mut Polynomial, factor: i64, atom: Atom) -> Option<()> {
        let Atom { value, widening } = atom;
        let (func, flags) = (self.func, self.func.flags(value));
        let distributes = match widening {
            Widening::None => true,
            Widening::Zero => flags.contains(Flags::NUW),
            Widening::Sign => flags.contains(Flags::NSW),
        };
        let part = |value| Atom { value, widening };
        match func.view(value) {
            (Op::PtrAdd | Op::ADD, &[left, right]) if distributes => {
                self.add(sum, factor, part(left));
                self.add(sum, factor, part(right));
            }
            (Op::OR, &[left, right]) if flags.contains(Flags::DISJOINT) => {
                self.add(sum, factor, part(left));
                self.add(sum, factor, part(right));
            }
            (Op::SUB, &[left, right]) if distributes => {
                self.add(sum, factor, part(left));
                self.add(sum, factor.wrapping_neg(), part(right));
            }
            (Op::MUL, &[left, right]) if distributes => {
                let product = self.visit(part(left)).times(&self.visit(part(right)))?;
                *sum = std::mem::take(sum).plus(factor, &product);
            }
            (Op::SHL, &[left, right]) if distributes => {
                let amount = Some(func.as_int(right)?.unsigned()).filter(|&amount| amount < 63)?;
                self.add(sum, factor.wrapping_mul(1 << amount), part(left));
            }
            (op @ (Op::ZEXT | Op::SEXT), &[narrow]) => {
                let widening = self.widening_inside(op, flags, narrow, widening)?;
                let inside = Atom {
                    value: narrow,
                    widening,
                };
                self.add(sum, factor, inside);
            }
            _ => return None,
        }
        Some(())
    }

    /// How the operand of an extension reaches 64 bits, when the extension itself does by `outer`.
    fn widening_inside(
        &self,
        op: Op,
        flags: Flags,
        narrow: Value,
        outer: Widening,
    ) -> Option<Widening> {
        let can_be_signed = matches!(op, Op::SEXT) || flags.contains(Flags::NNEG);
        let prefers_unsigned =
            matches!(op, Op::ZEXT) && self.func.flags(narrow) & Flags::NO_WRAP == Flags::NUW;
        match outer {
            Widening::None if self.is_short && self.func.ty(narrow).bits() >= 32 => {
                Some(Widening::None)
            }
            Widening::Zero => matches!(op, Op::ZEXT).then_some(Widening::Zero),
            _ if can_be_signed && !prefers_unsigned => Some(Widening::Sign),
            _ => Some(Widening::Zero),
        }
    }
}

fn widen(int: Int, widening: Widening) -> i64 {
    if widening == Widening::Zero {
        int.unsigned() as i64
    } else {
        int.signed() as i64
    }
}
