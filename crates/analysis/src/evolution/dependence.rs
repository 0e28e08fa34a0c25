//! Loop dependence: whether two accesses can touch the same bytes in different iterations.
//!
//! When both addresses are recurrences with one constant step, and their starts lie a constant
//! apart, the iterations that meet follow by division. This is the "strong single index variable"
//! test of Goff, Kennedy and Tseng, "Practical Dependence Testing". Anything else is left to alias
//! analysis, and is unknown if that cannot tell the objects apart.

use super::Evolution;
use crate::gpu_rules::MemoryRules;
use crate::{Aliases, Analyses, Analysis, Changed, Listing, Loops, Widening};
use std::sync::Arc;
use warpcc_ir::{Function, Op, Symbols, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    Never,
    /// The second access touches the first one's bytes exactly this many iterations later.
    Distance(i64),
    Unknown,
}

impl Evolution {
    /// Between two loads or stores of this loop. Two loads never depend on each other.
    pub fn dependence(
        &self,
        func: &Function,
        rules: &MemoryRules,
        first: Value,
        second: Value,
    ) -> Dependence {
        let is_load = |access| matches!(func.op(access), Op::Load(_));
        let anywhere = |access| {
            rules
                .footprint(func, access)
                .in_other_iterations(|value| !self.is_invariant(func, value))
        };
        let (first_bytes, second_bytes) = (anywhere(first), anywhere(second));
        if is_load(first) && is_load(second) || !first_bytes.may_overlap(&second_bytes) {
            return Dependence::Never;
        }
        let solve = || {
            let [one, two] = [first, second].map(|access| {
                self.recurrence(func, func.operand(access, 0), Widening::None, false)
            });
            let (one, two) = (one?, two?);
            let step = one.step.as_constant().filter(|_| one.step == two.step)?;
            let gap = one.start.minus(&two.start).as_constant()?;
            let size = first_bytes
                .size
                .filter(|&size| Some(size) == second_bytes.size && size <= step.unsigned_abs())?;
            match gap.checked_rem_euclid(step)? as u64 {
                0 => gap.checked_div(step).map(Dependence::Distance),
                rest => (rest >= size && step.unsigned_abs() - rest >= size)
                    .then_some(Dependence::Never),
            }
        };
        solve().unwrap_or(Dependence::Unknown)
    }
}

/// The dependences of each innermost loop, for `print<loop-dependence>`.
pub struct DependenceReport {
    loops: Arc<Loops>,
    aliases: Arc<Aliases>,
}

impl Analysis for DependenceReport {
    const NAME: &'static str = "loop-dependence";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, symbols: &Symbols, analyses: &mut Analyses) -> Self {
        DependenceReport {
            loops: analyses.loops(func),
            aliases: analyses.aliases(func, symbols),
        }
    }

    fn print(&self, listing: &mut Listing) {
        listing.annotate(|listing, inst| {
            let (func, rules) = (
                listing.func,
                MemoryRules {
                    symbols: listing.symbols,
                    aliases: self.aliases.clone(),
                },
            );
            let is_access = |&inst: &Value| matches!(func.op(inst), Op::Load(_) | Op::Store(_));
            let header = self.loops.header(
                self.loops
                    .innermost(func.parent(inst))
                    .filter(|_| is_access(&inst))?,
            );
            let evolution = Evolution::of(func, self.loops.clone(), header)?;
            let earlier = evolution
                .insts(func)
                .take_while(|&other| other != inst)
                .filter(is_access);
            let notes = earlier.filter_map(|other| {
                let name = listing.value(func.operand(other, 0));
                match evolution.dependence(func, &rules, other, inst) {
                    Dependence::Never => None,
                    Dependence::Distance(distance) => {
                        Some(format!("meets {name} at distance {distance}"))
                    }
                    Dependence::Unknown => Some(format!("may meet {name}")),
                }
            });
            Some(notes.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
        });
    }
}
