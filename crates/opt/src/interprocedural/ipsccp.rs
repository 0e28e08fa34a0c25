//! Interprocedural constant propagation: `sccp` across the calls that are not inlined.
//!
//! A parameter is constant if every call that is reached passes that constant, and a call is constant
//! if every `ret` that is reached returns it. Both start unseen, as values do in `sccp`, and a function
//! is solved again whenever something that it relies on moves. Only a function whose callers are all
//! known takes part; a kernel's parameters are the host's to choose.

use super::callers::Callers;
use crate::{
    Changed, Knob, ModuleContext,
    scalar::sccp::{Lattice, Solution},
};
use cranelift_entity::SecondaryMap;
use std::collections::{BTreeMap, BTreeSet};
use warpcc_ir::{FuncId, Function, Inlining, Module, Op};

pub(super) const MAX_ITERATIONS: Knob = Knob {
    name: "ipsccp-max-iterations",
    default: 32,
    description: "The most rounds, each carrying facts across one more call; past them nothing is changed",
};

/// What crosses the boundary of a closed function.
#[derive(Clone, Default)]
struct Boundary {
    parameters: Vec<Lattice>,
    result: Lattice,
}

struct Propagation<'pass> {
    callers: &'pass Callers,
    boundaries: SecondaryMap<FuncId, Option<Boundary>>,
    /// The functions to solve in the next round.
    pending: BTreeSet<FuncId>,
}

pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let callers = Callers::new(module);
    let mut propagation = Propagation {
        callers: &callers,
        boundaries: SecondaryMap::new(),
        pending: BTreeSet::new(),
    };
    for id in callers.closed_functions() {
        // Many calls share such a function, and solving their callers twice would find nothing.
        if module.symbols[id].inlining != Inlining::Library {
            propagation.open(module, id);
        }
    }
    if propagation.pending.is_empty() {
        return Changed::Nothing;
    }
    let mut solutions = BTreeMap::new();
    for _ in 0..context.options.knob(&MAX_ITERATIONS) {
        for func in std::mem::take(&mut propagation.pending)
            .into_iter()
            .filter_map(|id| module.body(id))
        {
            solutions.insert(func.id(), propagation.solve(func));
        }
    }
    if !propagation.pending.is_empty() {
        context.log.count("times given up");
        return Changed::Nothing;
    }
    let mut changed = Changed::Nothing;
    for (id, solution) in solutions {
        if let Some(func) = &mut module.bodies[id] {
            changed |= solution.apply(func, &module.symbols, &mut context.log);
        }
    }
    changed
}

impl Propagation<'_> {
    /// A struct that is passed by value arrives at a new address, and a tuple is not tracked.
    fn open(&mut self, module: &Module, id: FuncId) {
        let signature = &module.symbols[id].signature;
        let start = |is_tracked| {
            if is_tracked {
                Lattice::Unseen
            } else {
                Lattice::Varying
            }
        };
        let parameters = signature
            .params
            .iter()
            .map(|param| start(param.by_value.is_none()))
            .collect();
        self.boundaries[id] = Some(Boundary {
            parameters,
            result: start(signature.results.len() == 1),
        });
        self.pending.insert(id);
        self.revisit_callers(id);
    }

    fn revisit_callers(&mut self, id: FuncId) {
        self.pending.extend(
            self.callers
                .all_calls_of(id)
                .unwrap_or_default()
                .iter()
                .map(|site| site.caller),
        );
    }

    fn solve(&mut self, func: &Function) -> Solution {
        let boundaries = &self.boundaries;
        let parameter = |index: usize| {
            boundaries[func.id()]
                .as_ref()
                .map_or(Lattice::Varying, |own| own.parameters[index])
        };
        let result_of = |callee: FuncId| {
            boundaries[callee]
                .as_ref()
                .map_or(Lattice::Varying, |boundary| boundary.result)
        };
        let solution = Solution::find(func, &parameter, &result_of);
        for inst in func
            .blocks()
            .filter(|&block| solution.is_reached(block))
            .flat_map(|block| func.insts(block))
        {
            match func.view(inst) {
                (Op::Call(callee), arguments) => {
                    let parameters = self.boundaries[callee]
                        .iter_mut()
                        .flat_map(|boundary| &mut boundary.parameters);
                    for (parameter, &argument) in parameters.zip(arguments) {
                        if parameter.include(solution.of(func, argument)) {
                            self.pending.insert(callee);
                        }
                    }
                }
                (Op::Return, &[result]) => {
                    let own = self.boundaries[func.id()].as_mut();
                    let has_moved =
                        own.is_some_and(|own| own.result.include(solution.of(func, result)));
                    if has_moved {
                        self.revisit_callers(func.id());
                    }
                }
                _ => {}
            }
        }
        solution
    }
}
