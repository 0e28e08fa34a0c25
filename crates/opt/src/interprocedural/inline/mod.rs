//! Inlining: replaces a call by a copy of the callee's body.
//!
//! On a CPU this saves a call. On a GPU it decides much more: an array whose address is passed stays
//! in local memory, a pointer that is passed loses its address space, and the calling convention
//! wastes registers. So `-O3` inlines every call that it can, until a function has grown by a budget;
//! the lower levels, and `-O3` past the budget, inline what `cost` finds below a threshold.
//! Only `sharing` keeps a function of the library from being inlined.
//!
//! Callees are finished before their callers, so a body that is copied needs no second look, and
//! recursive calls are left alone. The same threads run the copy as ran the call, so barriers and
//! shuffles are safe.

mod cost;
mod scopes;
mod sharing;
pub mod single_calls;
mod splice;

use crate::{Changed, Knob, Log, ModuleContext, OptLevel, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Restrictions;
use warpcc_analysis::CallGraph;
use warpcc_ir::{Constant, FuncId, Function, Inlining, Module, Op, Symbol, Symbols, Value};

const THRESHOLD: Knob = Knob {
    name: "inline-threshold",
    default: 450,
    description: "The greatest cost that is inlined (100 at -O1, 225 at -O2); if set, it holds at -O3 too",
};

const GROWTH_BUDGET: Knob = Knob {
    name: "inline-growth-budget",
    default: 50_000,
    description: "At -O3, how many instructions a function takes in before the threshold applies",
};

const MAX_ITERATIONS: Knob = Knob {
    name: "inline-max-iterations",
    default: 4,
    description: "The most rounds, each for the calls through pointers that the last one made direct",
};

const LARGE_CALLEE: Knob = Knob {
    name: "inline-large-callee",
    default: 10_000,
    description: "Copies of a function with more instructions than this are paid from the module's budget",
};

/// Thirty functions that each call the next twice would otherwise fill the memory. Small callees
/// are free, so that a module does not run out just by having many kernels.
const MODULE_BUDGET: Knob = Knob {
    name: "inline-module-budget",
    default: 250_000,
    description: "How many instructions of large callees a module takes in, `__forceinline__` or not",
};

pub(super) const KNOBS: &[Knob] = &[
    THRESHOLD,
    GROWTH_BUDGET,
    MAX_ITERATIONS,
    LARGE_CALLEE,
    MODULE_BUDGET,
    sharing::REPEAT_BUDGET,
];

/// Nothing is inlined that would make a function larger than this, not even `__forceinline__`.
const SIZE_LIMIT: usize = 1_000_000;

pub fn run(module: &mut Module, members: &[FuncId], context: &mut ModuleContext) -> Changed {
    let policy = Some(Policy::new(context.options));
    inline_in_component(module, context.call_graph, members, policy, context)
}

/// Inlines only what is `__forceinline__`, as `-O0` does. Higher levels leave that to `inline`,
/// which gets the callees after they have been simplified.
pub fn run_always(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let mut changed = Changed::Nothing;
    if !module
        .symbols
        .functions()
        .any(|(_, declaration)| is_forced(declaration.inlining))
    {
        return changed;
    }
    let graph = CallGraph::new(module);
    for members in graph.bottom_up() {
        changed |= inline_in_component(module, &graph, members, None, context);
    }
    changed
}

/// What is inlined beside `__forceinline__` functions.
#[derive(Clone, Copy)]
struct Policy {
    threshold: i64,
    growth_budget: usize,
}

impl Policy {
    fn new(options: &Options) -> Policy {
        let budget = options.knob(&GROWTH_BUDGET) as usize;
        let (threshold, growth_budget) = match (options.knob_if_set(&THRESHOLD), options.level) {
            (Some(threshold), _) => (threshold, 0),
            (None, OptLevel::O0 | OptLevel::O1) => (100, 0),
            (None, OptLevel::O2) => (225, 0),
            (None, OptLevel::O3) => (THRESHOLD.default, budget),
        };
        Policy {
            threshold: threshold.try_into().unwrap_or(i64::MAX),
            growth_budget,
        }
    }
}

/// Why a call stays a call.
enum Refusal {
    /// Nothing worth telling: there is no body, or inlining was not asked for.
    NotACandidate,
    NoInline,
    Recursive,
    Shared,
    Costly {
        threshold: i64,
    },
    CallerTooLarge,
    ModuleBudgetSpent {
        budget: u64,
    },
}

fn inline_in_component(
    module: &mut Module,
    graph: &CallGraph,
    members: &[FuncId],
    policy: Option<Policy>,
    context: &mut ModuleContext,
) -> Changed {
    let mut changed = false;
    for &id in members {
        let mut sites = module.body(id).map(calls_in).unwrap_or_default();
        let Some(mut func) = module.bodies[id].take_if(|_| !sites.is_empty()) else {
            continue;
        };
        let original_size = func.instruction_count();
        let mut inliner = Inliner {
            module,
            graph,
            members,
            policy,
            original_size,
            options: context.options,
            large_copies: context.large_copies,
            shared_calls: sharing::shared_calls(module, &func, &sites, context.options),
            restrictions: FxHashMap::default(),
        };
        func.reserve(inliner.likely_growth(&func, &sites));
        for _ in 0..context.options.knob(&MAX_ITERATIONS) {
            changed |= inliner.inline_all(&mut func, &mut sites, &mut context.log);
        }
        module.define(func);
    }
    Changed::control_flow_if(changed)
}

fn is_forced(inlining: Inlining) -> bool {
    matches!(inlining, Inlining::Always | Inlining::Library)
}

fn is_call(func: &Function, inst: Value) -> bool {
    matches!(func.op(inst), Op::Call(_) | Op::CallIndirect(_))
}

fn calls_in(func: &Function) -> Vec<Value> {
    let insts = func.all_insts();
    insts.filter(|&inst| is_call(func, inst)).collect()
}

struct Inliner<'module> {
    module: &'module Module,
    graph: &'module CallGraph,
    members: &'module [FuncId],
    policy: Option<Policy>,
    original_size: usize,
    options: &'module Options,
    large_copies: &'module mut u64,
    shared_calls: FxHashSet<Value>,
    /// Worked out once for a callee, however often it is called.
    restrictions: FxHashMap<FuncId, Restrictions>,
}

impl Inliner<'_> {
    /// How many instructions the calls may bring in. Room for them all spares growing step by step.
    fn likely_growth(&self, func: &Function, sites: &[Value]) -> usize {
        let size = |&call: &Value| match func.op(call) {
            Op::Call(id) if !self.shared_calls.contains(&call) => {
                self.module.body(id).map(Function::instruction_count)
            }
            _ => None,
        };
        let budget = self.policy.map_or(0, |policy| policy.growth_budget);
        (sites.iter().filter_map(size).sum::<usize>()).min(budget.min(SIZE_LIMIT))
    }

    /// Leaves in `sites` the indirect calls, for which the next round may know the callee. The last
    /// call goes first, so that splitting a block moves each instruction only once.
    fn inline_all(&mut self, func: &mut Function, sites: &mut Vec<Value>, log: &mut Log) -> bool {
        let (mut changed, symbols) = (false, &self.module.symbols);
        for call in std::mem::take(sites).into_iter().rev() {
            changed |= make_direct(func, symbols, call);
            let Op::Call(id) = func.op(call) else {
                sites.push(call);
                continue;
            };
            let name = &symbols[id].name;
            match self.decide(func, call, id) {
                Ok(callee) => {
                    log.count("calls inlined");
                    log.done(func, call, |_| format!("`{name}` is inlined"));
                    let restrictions = (self.restrictions.entry(id))
                        .or_insert_with(|| Restrictions::of(callee, symbols));
                    let copies = splice::inline_call(func, symbols, call, callee, restrictions);
                    sites.extend(
                        copies
                            .into_iter()
                            .filter(|&copy| matches!(func.op(copy), Op::CallIndirect(_))),
                    );
                    changed = true;
                }
                Err(Refusal::NotACandidate) => {}
                Err(refusal) => log.missed(func, call, |_| {
                    format!("`{name}` is not inlined, because {refusal}")
                }),
            }
        }
        changed
    }
}

impl<'module> Inliner<'module> {
    fn decide(
        &mut self,
        func: &Function,
        call: Value,
        id: FuncId,
    ) -> Result<&'module Function, Refusal> {
        let declaration = &self.module.symbols[id];
        let is_forced = is_forced(declaration.inlining);
        if declaration.is_kernel || !is_forced && self.policy.is_none() {
            return Err(Refusal::NotACandidate);
        }
        if self.members.contains(&id) {
            return Err(Refusal::Recursive);
        }
        let callee = self.module.body(id).ok_or(Refusal::NotACandidate)?;
        let size = func.instruction_count() + callee.instruction_count();
        match self.policy.filter(|_| !is_forced) {
            _ if self.shared_calls.contains(&call) => Err(Refusal::Shared),
            _ if size > SIZE_LIMIT => Err(Refusal::CallerTooLarge),
            Some(_) if declaration.inlining == Inlining::Never => Err(Refusal::NoInline),
            // A copy would bring in calls of the same cycle, and each run would multiply them.
            _ if self.graph.is_recursive(id) => Err(Refusal::Recursive),
            Some(Policy {
                threshold,
                growth_budget,
            }) if size > self.original_size.saturating_add(growth_budget)
                && cost::exceeds(func, call, callee, threshold) =>
            {
                Err(Refusal::Costly { threshold })
            }
            _ => self.pay_for(callee).map(|()| callee),
        }
    }

    fn pay_for(&mut self, callee: &Function) -> Result<(), Refusal> {
        let size = callee.instruction_count() as u64;
        if size > self.options.knob(&LARGE_CALLEE) {
            let budget = self.options.knob(&MODULE_BUDGET);
            if *self.large_copies + size > budget {
                return Err(Refusal::ModuleBudgetSpent { budget });
            }
            *self.large_copies += size;
        }
        Ok(())
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Refusal::NotACandidate => out.write_str("it is not defined here"),
            Refusal::NoInline => out.write_str("it is `__noinline__`"),
            Refusal::Recursive => out.write_str("it is recursive"),
            Refusal::Shared => out.write_str("it is large, and many calls here share one copy"),
            Refusal::Costly { threshold } => {
                write!(out, "it costs more than the threshold of {threshold}")
            }
            Refusal::ModuleBudgetSpent { budget } => write!(
                out,
                "the module's budget of {budget} instructions (`{}`) is spent",
                MODULE_BUDGET.name
            ),
            Refusal::CallerTooLarge => write!(
                out,
                "the caller would have more than {SIZE_LIMIT} instructions"
            ),
        }
    }
}

/// Turns a call through the address of a known function of the right signature into a direct one.
pub fn make_direct(func: &mut Function, symbols: &Symbols, call: Value) -> bool {
    let (Op::CallIndirect(id), [pointer, arguments @ ..]) = func.view(call) else {
        return false;
    };
    let Some(Constant::Address(Symbol::Function(callee))) = func.constant(*pointer) else {
        return false;
    };
    let (used, declared) = (func.signature(id), &symbols[callee].signature);
    let passing = |param: &warpcc_ir::Param| (param.ty, param.by_value);
    let is_compatible = used.results == declared.results
        && used
            .params
            .iter()
            .map(passing)
            .eq(declared.params.iter().map(passing));
    if is_compatible {
        let arguments = arguments.to_vec();
        func.rewrite(call, Op::Call(callee), &arguments);
    }
    is_compatible
}
