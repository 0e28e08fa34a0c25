//! When a loop ends: the test that counts it, and the number of iterations if that is a constant.

use super::{Evolution, Expander};
use crate::Widening;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpcc_ir::{Block, Constant, DominatorTree, Function, IntPredicate, Op, Type, Value, fold};

/// How many operations are evaluated in trying out a loop whose counter is no recurrence.
const TRIAL_BUDGET: u32 = 2048;

/// A test of the form "go on while `counter + step` is less than `limit`", or with another predicate.
#[derive(Clone, Copy, Debug)]
pub struct ExitTest {
    pub exiting: Block,
    /// The header phi.
    pub counter: Value,
    /// What is added to it in each iteration; invariant.
    pub step: Value,
    /// Whether the counter is compared after the step has been added.
    pub tests_next: bool,
    /// The loop goes on while this holds.
    pub predicate: IntPredicate,
    /// Invariant.
    pub limit: Value,
}

/// The loop leaves through `exiting` in iteration `iterations`, counted from 1, unless it has left before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TripCount {
    pub exiting: Block,
    pub iterations: u64,
}

impl Evolution {
    /// The condition of a branch that can leave the loop, and the value of it that stays.
    pub fn exit_condition(&self, func: &Function, block: Block) -> Option<(Value, bool)> {
        let branch = func.terminator(block);
        let (Op::Branch, &[if_true, if_false]) = (func.op(branch), func.targets(branch)) else {
            return None;
        };
        (self.contains(if_true) != self.contains(if_false))
            .then(|| (func.operand(branch, 0), self.contains(if_true)))
    }

    pub fn exit_test(&self, func: &Function, exiting: Block) -> Option<ExitTest> {
        let (condition, stays_when) = self.exit_condition(func, exiting)?;
        let (Op::ICmp(predicate), &[left, right]) = func.view(condition) else {
            return None;
        };
        let predicate = if stays_when {
            predicate
        } else {
            predicate.inverse()
        };
        let (tested, predicate, limit) = if self.is_invariant(func, right) {
            (left, predicate, right)
        } else {
            (right, predicate.swapped(), left)
        };
        let mut candidates = std::iter::once(&tested)
            .chain(func.operands(tested))
            .copied();
        let counter = candidates.find(|&value| {
            self.is_header_phi(func, value) && (value == tested || self.next(func, value) == tested)
        })?;
        let step = match func.view(self.next(func, counter)) {
            (Op::ADD, &[phi, step] | &[step, phi]) if phi == counter => step,
            _ => return None,
        };
        let is_counted = self.is_invariant(func, limit)
            && self.is_invariant(func, step)
            && func.ty(counter).bits() <= 64;
        is_counted.then_some(ExitTest {
            exiting,
            counter,
            step,
            tests_next: tested != counter,
            predicate,
            limit,
        })
    }

    /// The earliest certain exit, among those that every iteration passes.
    pub fn trip_count(&self, func: &Function, dominators: &DominatorTree) -> Option<TripCount> {
        let is_own = |&block: &Block| {
            self.loops.innermost(block) == Some(self.id) && dominators.dominates(block, self.latch)
        };
        let counts = self
            .blocks()
            .iter()
            .copied()
            .filter(is_own)
            .filter_map(|exiting| {
                let computed = self
                    .exit_test(func, exiting)
                    .and_then(|test| self.count_iterations(func, test));
                Some(TripCount {
                    exiting,
                    iterations: computed.or_else(|| self.try_out(func, exiting))?,
                })
            });
        counts.min_by_key(|count| count.iterations)
    }

    /// The distance to the limit over the step, when both are constants and the counter does not wrap.
    fn count_iterations(&self, func: &Function, test: ExitTest) -> Option<u64> {
        use IntPredicate::{Ne, Uge, Ugt, Ule, Ult};
        let step = func.as_int(test.step)?.signed();
        let signed = test.predicate.is_signed() || test.predicate == Ne;
        let widening = if signed {
            Widening::Sign
        } else {
            Widening::Zero
        };
        let start = self.initial(func, test.counter);
        let number = |value| {
            func.as_int(value).map(|int| {
                if signed {
                    int.signed()
                } else {
                    int.unsigned() as i128
                }
            })
        };
        let distance = match (number(start), number(test.limit)) {
            (Some(start), Some(limit)) => limit - start,
            // At 64 bits a polynomial wraps, and so proves nothing about order.
            _ if func.ty(start).bits() > 32 => return None,
            _ => {
                let mut expander = Expander::new(func, |_| false);
                expander
                    .expand(test.limit, widening)
                    .minus(&expander.expand(start, widening))
                    .as_constant()?
                    .into()
            }
        };
        let remaining = (distance - if test.tests_next { step } else { 0 }) * step.signum();
        let passes = match (test.predicate.unsigned(), step.signum()) {
            (Ne, 1 | -1) if remaining >= 0 && remaining % step == 0 => remaining / step.abs(),
            (Ult, 1) | (Ugt, -1) => (remaining + step.abs() - 1).div_euclid(step.abs()).max(0),
            (Ule, 1) | (Uge, -1) => (remaining + step.abs()).div_euclid(step.abs()).max(0),
            _ => return None,
        };
        let travelled = (passes + i128::from(test.tests_next)) * step;
        let stays_in_range = match number(start) {
            Some(start) => fits(start + travelled, func.ty(test.counter), signed),
            None => {
                travelled == distance
                    || func
                        .flags(self.next(func, test.counter))
                        .contains(no_wrap_flag(signed))
            }
        };
        stays_in_range.then(|| u64::try_from(passes + 1).ok())?
    }

    /// Runs the part of the loop that decides a branch, for counters such as `s >>= 1`.
    fn try_out(&self, func: &Function, exiting: Block) -> Option<u64> {
        let (condition, stays_when) = self.exit_condition(func, exiting)?;
        let mut trial = Trial {
            func,
            evolution: self,
            known: None,
            budget: TRIAL_BUDGET,
        };
        let mut iterations = 1;
        while trial.evaluate(condition, 0)? == Constant::Int(stays_when.into()) {
            let phis: SmallVec<[Value; 8]> = func
                .phis(self.header)
                .filter(|&phi| trial.value_of_phi(phi).is_some())
                .collect();
            let next = |phi| Some((phi, trial.evaluate(self.next(func, phi), 0)?));
            trial.known = Some(phis.into_iter().filter_map(next).collect());
            iterations += 1;
        }
        Some(iterations)
    }
}

fn fits(number: i128, ty: Type, signed: bool) -> bool {
    let size = 1 << ty.bits();
    if signed {
        (-size / 2..size / 2).contains(&number)
    } else {
        (0..size).contains(&number)
    }
}

fn no_wrap_flag(signed: bool) -> warpcc_ir::Flags {
    if signed {
        warpcc_ir::Flags::NSW
    } else {
        warpcc_ir::Flags::NUW
    }
}

/// One iteration of a loop that is being tried out.
struct Trial<'a> {
    func: &'a Function,
    evolution: &'a Evolution,
    /// The header's phis that are constant. `None` in the first iteration, where most trials end.
    known: Option<FxHashMap<Value, Constant>>,
    budget: u32,
}

impl Trial<'_> {
    fn value_of_phi(&self, phi: Value) -> Option<Constant> {
        let Trial {
            func, evolution, ..
        } = *self;
        match &self.known {
            Some(known) => known.get(&phi).copied(),
            None if func.parent(phi) == evolution.header => {
                func.constant(evolution.initial(func, phi))
            }
            None => None,
        }
    }

    fn evaluate(&mut self, value: Value, depth: u32) -> Option<Constant> {
        const MAX_DEPTH: u32 = 8;
        let func = self.func;
        self.budget = self.budget.checked_sub(1)?;
        if func.op(value) == Op::Phi {
            return self.value_of_phi(value);
        }
        if let Some(constant) = func.constant(value) {
            return Some(constant);
        }
        if depth == MAX_DEPTH || self.evolution.is_invariant(func, value) {
            return None;
        }
        let operands = func
            .operands(value)
            .iter()
            .map(|&operand| Some((func.ty(operand), self.evaluate(operand, depth + 1)?)));
        let operands: SmallVec<[_; 3]> = operands.collect::<Option<_>>()?;
        fold::fold(
            func.op(value),
            func.ty(value),
            &operands,
            func.flushes_denormals,
        )
    }
}
