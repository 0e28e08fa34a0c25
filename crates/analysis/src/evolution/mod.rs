//! Scalar evolution: how a value changes from one iteration of a loop to the next.
//!
//! A header phi that grows by the same amount on every back edge is an *induction variable*. Any
//! polynomial that is linear in those is a *recurrence* `{start, +, step}`: in iteration k it is
//! `start + k·step`. That is enough to count a loop's iterations, to know a value after the loop,
//! and to replace `&a[i * n]` by a pointer that moves. LLVM's ScalarEvolution, after Bachmann, Wang
//! and Zima's chains of recurrences, also has higher orders, which GPU code has little use for.
//!
//! Questions are answered on demand from the IR itself, so there is nothing to keep up to date.

mod dependence;
mod exit;
mod polynomial;

pub use dependence::{Dependence, DependenceReport};
pub use exit::{ExitTest, TripCount};
pub use polynomial::{Atom, Expander, Monomial, Polynomial};

use crate::{Analyses, Analysis, Changed, Listing, Loop, Loops, Widening};
use std::sync::Arc;
use warpcc_ir::{Block, DominatorTree, Function, Op, Symbols, Value};

/// A value that is `start + k·step` in iteration k. Both are made of values from outside the loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recurrence {
    pub start: Polynomial,
    pub step: Polynomial,
}

/// A loop that has one way in and one back edge, and the questions that can be asked of it.
#[derive(Clone)]
pub struct Evolution {
    pub loops: Arc<Loops>,
    pub id: Loop,
    pub header: Block,
    pub preheader: Block,
    pub latch: Block,
}

impl Evolution {
    /// `None` unless `header` starts a loop in simplified form.
    pub fn of(func: &Function, loops: Arc<Loops>, header: Block) -> Option<Evolution> {
        let id = loops.headed_by(header)?;
        let (preheader, latch) = (loops.preheader(func, id)?, loops.latch(func, id)?);
        Some(Evolution {
            loops,
            id,
            header,
            preheader,
            latch,
        })
    }

    /// In reverse post-order.
    pub fn blocks(&self) -> &[Block] {
        self.loops.blocks(self.id)
    }

    pub fn insts<'a>(&'a self, func: &'a Function) -> impl Iterator<Item = Value> + 'a {
        self.blocks().iter().flat_map(|&block| func.insts(block))
    }

    pub fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.id, block)
    }

    pub fn is_innermost(&self) -> bool {
        self.loops.children(self.id).is_empty()
    }

    pub fn is_invariant(&self, func: &Function, value: Value) -> bool {
        self.loops.is_invariant(func, self.id, value)
    }

    pub fn is_header_phi(&self, func: &Function, value: Value) -> bool {
        matches!(func.op(value), Op::Phi) && func.block_of(value) == Some(self.header)
    }

    /// What a header phi holds in the first iteration.
    pub fn initial(&self, func: &Function, phi: Value) -> Value {
        func.phi_input(phi, self.preheader)
            .expect("a header phi has an input from the preheader")
    }

    /// What a header phi will hold in the next iteration.
    pub fn next(&self, func: &Function, phi: Value) -> Value {
        func.phi_input(phi, self.latch)
            .expect("a header phi has an input from the latch")
    }

    /// How an integer or a pointer evolves, after `widening`. With `is_short`, modulo 2³².
    pub fn recurrence(
        &self,
        func: &Function,
        value: Value,
        widening: Widening,
        is_short: bool,
    ) -> Option<Recurrence> {
        let ty = func.ty(value);
        if !(ty.is_pointer() || ty.is_int() && ty.bits() <= 64) {
            return None;
        }
        let mut expander =
            Expander::new(func, |value| self.is_whole(func, value)).modulo_32_bits(is_short);
        let polynomial = expander.expand(value, widening);
        let mut recurrence = Recurrence {
            start: Polynomial::of_constant(polynomial.constant),
            step: Polynomial::default(),
        };
        for (monomial, coefficient) in polynomial.terms {
            let (varying, fixed): (Monomial, Monomial) = monomial
                .into_iter()
                .partition(|atom| !self.is_invariant(func, atom.value));
            let mut factor = Polynomial::default();
            factor.add_term(fixed, coefficient);
            match varying[..] {
                [] => recurrence.start = recurrence.start.plus(1, &factor),
                [variable] => {
                    let own = self.induction(func, variable, &mut expander)?;
                    recurrence.start = recurrence.start.plus(1, &factor.times(&own.start)?);
                    recurrence.step = recurrence.step.plus(1, &factor.times(&own.step)?);
                }
                _ => return None,
            }
        }
        Some(recurrence)
    }

    /// What the loop was given is best used as it is, but for a constant that was added to it.
    fn is_whole(&self, func: &Function, value: Value) -> bool {
        let adds_constant = matches!(func.op(value), Op::ADD | Op::PtrAdd | Op::OR)
            && func.is_constant(func.operand(value, 1));
        self.is_invariant(func, value)
            && !adds_constant
            && !matches!(func.op(value), Op::SEXT | Op::ZEXT)
    }

    /// The recurrence of a header phi, if its next value is itself plus something invariant.
    fn induction(
        &self,
        func: &Function,
        phi: Atom,
        expander: &mut Expander<impl Fn(Value) -> bool>,
    ) -> Option<Recurrence> {
        if !self.is_header_phi(func, phi.value) {
            return None;
        }
        let step = expander
            .expand(self.next(func, phi.value), phi.widening)
            .minus(&Polynomial::of_atom(phi));
        let is_steady = step.atoms().all(|atom| self.is_invariant(func, atom.value));
        is_steady.then(|| Recurrence {
            start: expander.expand(self.initial(func, phi.value), phi.widening),
            step,
        })
    }
}

/// Every recurrence and trip count of a function, for `print<scalar-evolution>`.
pub struct EvolutionReport {
    loops: Arc<Loops>,
    dominators: Arc<DominatorTree>,
}

impl Analysis for EvolutionReport {
    const NAME: &'static str = "scalar-evolution";
    const SPOILT_BY: Changed = Changed::ControlFlow;

    fn compute(func: &Function, _: &Symbols, analyses: &mut Analyses) -> Self {
        EvolutionReport {
            loops: analyses.loops(func),
            dominators: analyses.dominators(func),
        }
    }

    fn print(&self, listing: &mut Listing) {
        listing.annotate(|listing, inst| {
            let func = listing.func;
            let header = self.loops.header(self.loops.innermost(func.parent(inst))?);
            let evolution = Evolution::of(func, self.loops.clone(), header)?;
            if func.op(inst).is_terminator() {
                let count = evolution
                    .trip_count(func, &self.dominators)
                    .filter(|count| count.exiting == func.parent(inst))?;
                return Some(format!("leaves in iteration {}", count.iterations));
            }
            let Recurrence { start, step } =
                evolution.recurrence(func, inst, Widening::None, false)?;
            Some(format!(
                "{{{}, +, {}}}",
                start.describe(listing),
                step.describe(listing)
            ))
        });
    }
}
