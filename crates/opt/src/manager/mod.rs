//! The pass manager: takes a module through a pipeline.
//!
//! A run of consecutive function and loop passes is a *batch*. Each function goes through the
//! whole batch before the next starts, so its analyses stay cached, and since such passes touch
//! nothing but their own function, a large module spreads its functions over threads. What they
//! report is put back in the order of the functions, so the output is the same on any machine.

mod batch;
mod instrument;
mod parallel;

pub use instrument::{Event, Unit};

use crate::{
    Changed, ComponentPass, ModuleContext, ModulePass, Options, Pass, Pipeline, Report, Run, Trace,
    pipeline::Step,
};
use batch::{Batch, History, Job};
use cranelift_entity::SecondaryMap;
use instrument::{Instruments, Observer};
use warpcc_analysis::CallGraph;
use warpcc_ir::{FuncId, Function, Module};

/// Optimises a module in place.
///
/// # Panics
/// If a pass has a bug that it notices, or that `-verify-each` does. The message names the pass
/// and the function.
pub fn optimize(module: &mut Module, pipeline: &Pipeline, options: &Options) -> Report {
    run(module, pipeline, Instruments::new(options, None))
}

/// Like [`optimize`], on one thread, calling `observer` after each pass that runs.
pub fn optimize_observed(
    module: &mut Module,
    pipeline: &Pipeline,
    options: &Options,
    observer: &mut dyn FnMut(Event),
) -> Report {
    run(
        module,
        pipeline,
        Instruments::new(options, Some(observer as Observer)),
    )
}

fn run(module: &mut Module, pipeline: &Pipeline, mut instruments: Instruments) -> Report {
    if instruments.options.trace >= Trace::Structure {
        instruments.report.text += &pipeline.to_string();
    }
    let mut manager = Manager {
        module,
        pipeline,
        instruments,
        histories: SecondaryMap::new(),
        call_graph: CallGraph::default(),
        large_copies: 0,
    };
    manager.run_on_module(&pipeline.steps);
    let mut report = manager.instruments.report;
    report.print_tables();
    report
}

struct Manager<'run, 'observe> {
    module: &'run mut Module,
    pipeline: &'run Pipeline,
    instruments: Instruments<'observe>,
    histories: SecondaryMap<FuncId, History>,
    /// As it was when the latest bottom-up walk began.
    call_graph: CallGraph,
    large_copies: u64,
}

/// Splits steps into batches and single steps that see more than a function.
fn stages(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    steps.chunk_by(|one, next| one.is_local() && next.is_local())
}

impl Manager<'_, '_> {
    fn run_on_module(&mut self, steps: &[Step]) {
        for stage in stages(steps) {
            match stage {
                [Step::BottomUp(inner)] => self.run_bottom_up(inner),
                [
                    Step::Pass(Pass {
                        run: Run::Component(_),
                        ..
                    }),
                ] => self.run_bottom_up(stage),
                [
                    Step::Pass(
                        pass @ Pass {
                            run: Run::Module(run),
                            ..
                        },
                    ),
                ] => self.run_module_pass(pass, *run),
                batch => self.run_batch(batch, &self.defined_functions()),
            }
        }
    }

    fn run_bottom_up(&mut self, steps: &[Step]) {
        if steps.is_empty() {
            return;
        }
        self.call_graph = CallGraph::new(self.module);
        for layer in layers(&self.call_graph) {
            for stage in stages(steps) {
                match stage {
                    [
                        Step::Pass(
                            pass @ Pass {
                                run: Run::Component(run),
                                ..
                            },
                        ),
                    ] => {
                        for members in &layer {
                            self.run_component_pass(pass, *run, members);
                        }
                    }
                    batch => self.run_batch(batch, &layer.concat()),
                }
            }
        }
    }

    fn run_module_pass(&mut self, pass: &Pass, run: ModulePass) {
        let (options, changed_bodies) = (self.instruments.options, &mut None);
        let changed = self.instruments.run(
            pass,
            self.module,
            |module| Unit::Module(module),
            |module, log| {
                run(
                    module,
                    &mut ModuleContext {
                        options,
                        log,
                        call_graph: &self.call_graph,
                        changed_bodies,
                        large_copies: &mut self.large_copies,
                    },
                )
            },
        );
        self.record(
            &self.defined_functions(),
            changed,
            changed_bodies.as_deref(),
        );
    }

    fn run_component_pass(&mut self, pass: &Pass, run: ComponentPass, members: &[FuncId]) {
        let (options, changed_bodies) = (self.instruments.options, &mut None);
        let changed = self.instruments.run(
            pass,
            &mut (&mut *self.module, members),
            |(module, members)| Unit::Component(module, members),
            |(module, members), log| {
                run(
                    module,
                    members,
                    &mut ModuleContext {
                        options,
                        log,
                        call_graph: &self.call_graph,
                        changed_bodies,
                        large_copies: &mut self.large_copies,
                    },
                )
            },
        );
        self.record(members, changed, changed_bodies.as_deref());
    }

    /// Unless the pass has said which bodies it changed, all that it saw count as changed.
    fn record(&mut self, seen: &[FuncId], changed: Changed, changed_bodies: Option<&[FuncId]>) {
        for &id in seen {
            self.histories[id].record(Changed::Nothing);
        }
        for &id in changed_bodies.unwrap_or(seen) {
            self.histories[id].record(changed);
        }
    }

    fn defined_functions(&self) -> Vec<FuncId> {
        self.module.definitions().map(Function::id).collect()
    }

    /// The bodies leave the module for the while, so that each can be lent to a thread.
    fn run_batch(&mut self, steps: &[Step], functions: &[FuncId]) {
        let take = |&id: &FuncId| {
            let func = self.module.bodies[id].take()?;
            Some(Job {
                func,
                history: std::mem::take(&mut self.histories[id]),
            })
        };
        let mut jobs: Vec<Job> = functions.iter().filter_map(take).collect();
        let batch = Batch {
            steps,
            loop_form: &self.pipeline.loop_form,
            symbols: &self.module.symbols,
        };
        parallel::run_jobs(&batch, &mut jobs, &mut self.instruments);
        for job in jobs {
            self.histories[job.func.id()] = job.history;
            self.module.define(job.func);
        }
    }
}

/// The components of the call graph in layers. A component calls only into the layers before its
/// own, so those of one layer are independent.
fn layers(graph: &CallGraph) -> Vec<Vec<Vec<FuncId>>> {
    let mut layer_of: SecondaryMap<FuncId, Option<usize>> = SecondaryMap::new();
    let mut layers: Vec<Vec<Vec<FuncId>>> = Vec::new();
    for members in graph.bottom_up() {
        let callees = members.iter().flat_map(|&member| graph.callees(member));
        let layer = callees
            .filter_map(|&callee| layer_of[callee])
            .max()
            .map_or(0, |below| below + 1);
        for &member in members {
            layer_of[member] = Some(layer);
        }
        layers.resize_with(layers.len().max(layer + 1), Vec::new);
        layers[layer].push(members.clone());
    }
    layers
}
