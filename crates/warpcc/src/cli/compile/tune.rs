//! `--tune`: optimises each kernel in several ways, asks ptxas about each, and keeps the best.
//!
//! ptxas allocates the registers, by heuristics that small changes in its input can swing. We
//! compile far faster than it assembles, so asking is cheaper than predicting. Nothing here
//! depends on a clock, and a tie goes to the earlier variant, so the choice is repeatable.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use warpcc::ir::{FuncId, Function, Module, Op, Symbol, print};
use warpcc::{Arch, Unit, demangle};
use warpcc_analysis::{Analyses, BlockFrequencies};
use warpcc_toolkit::{KernelResources, Tool};

/// The controls of each variant. The first is the pipeline as it is, and the rest are in order of
/// what they add to those before them, since a large file gets only the first few.
const VARIANTS: &[&str] = &[
    "",
    "-remat-indices -remat-position -remat-pressure-limit=0 -enable-speculative-execution",
    "-disable-licm -gvn-pre=false -disable-gvn-hoist",
    "-enable-postpone",
    "-disable-loop-unroll",
    "-remat-indices -licm-pressure-limit=999",
    "-loop-reduce-min-saving=0 -disable-sink -disable-remat",
    "-disable-narrow -disable-reassociate -remat-position -enable-postpone",
    "-disable-slsr -disable-separate-const-offset-from-gep",
    "-disable-loop-reduce",
];

/// The variants of one file have about this many IR instructions at most, all told. That bounds
/// ptxas's time, to half a minute or so, without asking a clock.
const INSTRUCTION_BUDGET: usize = 400_000;

/// Registers are not bought with speed: a variant may run, or have, only this many times the
/// instructions, and a few more.
const WORK_ALLOWANCE: f64 = 1.05;
const SPARE_INSTRUCTIONS: f64 = 4.0;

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
        let standard = optimized_with(unit.clone(), VARIANTS[0])?;
        let size = standard
            .module
            .definitions()
            .map(Function::instruction_count)
            .sum();
        let count = affordable_variants(size);
        let threads = warpcc_threads::count(count, unit.options.threads);
        // The variants run side by side, so each keeps to its thread.
        unit.options.threads = Some(NonZeroUsize::MIN);
        let optimize = |controls: &&str| optimized_with(unit.clone(), controls);
        let others = warpcc_threads::map(&VARIANTS[1..count], threads, optimize);
        let mut variants = others.into_iter().collect::<Result<Vec<Unit>, _>>()?;
        *unit = standard;
        if count < VARIANTS.len() {
            unit.pass_log += &format!(
                "tune: a file of {size} instructions gets {count} of the {} pipelines\n",
                VARIANTS.len()
            );
        }
        if variants.is_empty() {
            return Ok(());
        }
        variants.insert(0, unit.clone());
        keep_only_new_kernels(&mut variants, &unit.module);
        let measure = |(index, variant)| self.measure(index, variant);
        let measured = warpcc_threads::map(variants.iter().enumerate(), threads, measure);
        let measured = measured.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
        adopt_best(unit, &variants, &measured);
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
        let ptx = warpcc::try_on_large_stack(|| variant.emit())?.ptx;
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

/// `measured` has, for each of `variants`, the kernels that it changed.
fn adopt_best(unit: &mut Unit, variants: &[Unit], measured: &[HashMap<FuncId, Candidate>]) {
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
}

impl Candidate {
    fn is_as_fast_as(&self, standard: &Candidate) -> bool {
        let (ours, theirs) = (&self.resources, &standard.resources);
        let is_within =
            |ours: f64, theirs: f64| ours <= theirs * WORK_ALLOWANCE + SPARE_INSTRUCTIONS;
        is_within(self.work, standard.work)
            && is_within(ours.instructions.into(), theirs.instructions.into())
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

/// How many variants a module of `size` instructions gets, the standard one among them.
fn affordable_variants(size: usize) -> usize {
    (INSTRUCTION_BUDGET / size.max(1)).clamp(1, VARIANTS.len())
}

fn optimized_with(mut unit: Unit, controls: &str) -> Result<Unit, warpcc::CompileError> {
    // The user's own controls come last, and so win.
    unit.options
        .pass_controls
        .splice(0..0, controls.split_whitespace().map(str::to_owned));
    warpcc::try_on_large_stack(|| unit.optimize())?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_larger_file_gets_fewer_variants() {
        let counts = [0, 40_000, 100_000, 150_000, 5_000_000].map(affordable_variants);
        assert_eq!(counts, [VARIANTS.len(), VARIANTS.len(), 4, 2, 1]);
    }
}
