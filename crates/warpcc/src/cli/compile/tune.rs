//! `--tune`: optimises each kernel in several ways, asks ptxas about each, and keeps the best.
//!
//! ptxas allocates the registers, by heuristics that small changes in its input can swing. We
//! compile far faster than it assembles, so asking is cheaper than predicting. Nothing here
//! depends on a clock, and a tie goes to the earlier variant, so the choice is repeatable.

use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use warpcc::ir::{FuncId, Function, Module, Op, Symbol, print};
use warpcc::{Arch, Unit, demangle};
use warpcc_analysis::{Analyses, BlockFrequencies};
use warpcc_toolkit::{KernelResources, Tool};

/// The controls of each variant. The first is the pipeline as it is.
const VARIANTS: &[&str] = &[
    "",
    "-disable-loop-reduce",
    "-loop-reduce-min-saving=1",
    "-unroll-runtime-count=2 -unroll-max-count=4",
    "-disable-loop-unroll",
    "-disable-licm -gvn-pre=false -disable-gvn-hoist",
    "-disable-slsr -disable-separate-const-offset-from-gep",
];

/// Registers are not bought with speed: a variant may run, or have, only this many times the instructions.
const WORK_ALLOWANCE: f64 = 1.05;

pub struct Tuner<'run> {
    pub ptxas: &'run Tool,
    pub machine: Arch,
    pub ptxas_options: Vec<String>,
}

/// One kernel under one variant.
struct Candidate {
    variant: usize,
    resources: KernelResources,
    /// The instructions that a thread is likely to run.
    work: f64,
}

impl Tuner<'_> {
    /// Optimises `unit`, and says in its log what each kernel got.
    pub fn optimize(&self, unit: &mut Unit) -> anyhow::Result<()> {
        let mut variants = VARIANTS
            .par_iter()
            .map(|controls| optimized_with(unit, controls))
            .collect::<Result<Vec<Unit>, _>>()?;
        *unit = variants[0].clone();
        keep_only_new_kernels(&mut variants, &unit.module);
        let measured = variants
            .par_iter()
            .enumerate()
            .map(|(index, variant)| self.measure(index, variant));
        let measured: Vec<HashMap<FuncId, Candidate>> = measured.collect::<anyhow::Result<_>>()?;
        for id in kernels(&unit.module) {
            let Some(standard) = measured[0].get(&id) else {
                continue;
            };
            let candidates = measured
                .iter()
                .filter_map(|variant| variant.get(&id))
                .filter(|candidate| candidate.is_as_fast_as(standard));
            let best = candidates
                .min_by_key(|candidate| candidate.rank())
                .unwrap_or(standard);
            let chosen = &variants[best.variant].module;
            unit.module.bodies[id].clone_from(&chosen.bodies[id]);
            unit.module.symbols[id].clone_from(&chosen.symbols[id]);
            unit.pass_log += &best.describe(standard);
        }
        Ok(())
    }

    fn measure(&self, index: usize, variant: &Unit) -> anyhow::Result<HashMap<FuncId, Candidate>> {
        let module = &variant.module;
        let ids: HashMap<&str, FuncId> = kernels(module)
            .into_iter()
            .map(|id| (module.symbols[id].name.as_str(), id))
            .collect();
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let ptx = warpcc::on_large_stack(|| variant.emit())?.ptx;
        let candidate = |resources: KernelResources| {
            let func = module.body(*ids.get(resources.name.as_str())?)?;
            let work = Analyses::default()
                .get::<BlockFrequencies>(func, &module.symbols)
                .expected_instructions(func);
            Some((
                func.id(),
                Candidate {
                    variant: index,
                    resources,
                    work,
                },
            ))
        };
        Ok(self
            .ptxas
            .measure(&ptx, "a variant", self.machine, &self.ptxas_options)?
            .into_iter()
            .filter_map(candidate)
            .collect())
    }
}

impl Candidate {
    fn is_as_fast_as(&self, standard: &Candidate) -> bool {
        let (ours, theirs) = (&self.resources, &standard.resources);
        self.work <= standard.work * WORK_ALLOWANCE
            && f64::from(ours.instructions) <= f64::from(theirs.instructions) * WORK_ALLOWANCE
            && ours.load_burst_bytes >= theirs.load_burst_bytes
            && ours.stack_bytes <= theirs.stack_bytes
    }

    /// Lower is better.
    fn rank(&self) -> (u32, u32, u64) {
        (
            self.resources.spill_bytes,
            self.resources.registers,
            self.work as u64,
        )
    }

    fn describe(&self, standard: &Candidate) -> String {
        let (name, registers) = (demangle(&self.resources.name), self.resources.registers);
        match self.variant {
            0 => format!("tune: `{name}`: {registers} registers, with the standard pipeline\n"),
            index => format!(
                "tune: `{name}`: {registers} registers in place of {}, with {}\n",
                standard.resources.registers, VARIANTS[index]
            ),
        }
    }
}

fn optimized_with(input: &Unit, controls: &str) -> Result<Unit, warpcc::CompileError> {
    let mut unit = input.clone();
    // The user's own controls come last, and so win.
    unit.options
        .pass_controls
        .splice(0..0, controls.split_whitespace().map(str::to_owned));
    warpcc::on_large_stack(|| unit.optimize())?;
    Ok(unit)
}

fn kernels(module: &Module) -> Vec<FuncId> {
    module
        .definitions()
        .map(Function::id)
        .filter(|&id| module.symbols[id].is_kernel)
        .collect()
}

/// Spares ptxas the kernels that an earlier variant left the same, and those that could not be adopted.
fn keep_only_new_kernels(variants: &mut [Unit], standard: &Module) {
    let mut seen = HashSet::new();
    for (index, Unit { module, .. }) in variants.iter_mut().enumerate() {
        for id in kernels(module) {
            let Some(func) = module.body(id) else {
                continue;
            };
            let is_new = seen.insert(print::function(func, &module.symbols));
            if index > 0 && !(is_new && can_move_to(func, module, standard)) {
                module.bodies[id] = None;
            }
        }
    }
}

/// A variant may have changed the other functions that a kernel refers to, or kept other variables.
fn can_move_to(func: &Function, home: &Module, standard: &Module) -> bool {
    let callees = func.all_insts().filter_map(|inst| {
        if let Op::Call(callee) = func.op(inst) {
            Some(Symbol::Function(callee))
        } else {
            None
        }
    });
    callees
        .chain(func.used_addresses().map(|address| address.0))
        .all(|symbol| {
            !standard.symbols.is_removed(symbol)
                && match symbol {
                    Symbol::Function(id) => {
                        home.body(id).is_none()
                            || home.symbols[id].signature == standard.symbols[id].signature
                    }
                    Symbol::Global(id) => {
                        (home.symbols[id].shape, &home.symbols[id].contents)
                            == (standard.symbols[id].shape, &standard.symbols[id].contents)
                    }
                }
        })
}
