//! Takes one function through a batch of function and loop passes.

use super::instrument::{Instruments, Unit};
use crate::{
    Changed, Context, LoopPass, Pass, QuickLook, Run, loops, pipeline::Step, util::pointers,
};
use cranelift_entity::SecondaryMap;
use warpcc_analysis::{Analyses, Loops};
use warpcc_ir::{Block, Function, Symbols};

/// In a function of more instructions than this, a second run of a pass often finds something.
const SMALL_FUNCTION: usize = 200;

pub(super) struct Batch<'run> {
    pub(super) steps: &'run [Step],
    pub(super) loop_form: &'run [Pass],
    pub(super) symbols: &'run Symbols,
}

pub(super) struct Job {
    pub(super) func: Function,
    pub(super) history: History,
}

/// What the manager remembers of a function, to spare it passes that would find nothing.
#[derive(Clone, Default)]
pub(super) struct History {
    /// The passes that have had nothing to do since the function last changed.
    idle: Vec<&'static str>,
    /// The passes that have run since blocks or edges last changed.
    have_seen_graph: Vec<&'static str>,
    /// Whether the latest step changed the function.
    just_changed: bool,
}

impl History {
    pub(super) fn record(&mut self, changed: Changed) {
        self.just_changed = changed != Changed::Nothing;
        if self.just_changed {
            self.idle.clear();
        }
        if changed == Changed::ControlFlow {
            self.have_seen_graph.clear();
        }
    }
}

impl Batch<'_> {
    pub(super) fn run(&self, job: &mut Job, instruments: &mut Instruments) {
        let mut runner = Runner {
            batch: self,
            job,
            instruments,
            analyses: Analyses::default(),
        };
        runner.run_steps(self.steps);
        runner.instruments.count_analyses(&runner.analyses);
        job.func.release_spare_room();
    }
}

struct Runner<'run, 'observe> {
    batch: &'run Batch<'run>,
    job: &'run mut Job,
    instruments: &'run mut Instruments<'observe>,
    analyses: Analyses,
}

impl Runner<'_, '_> {
    fn run_steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Pass(pass) => self.run_pass(pass, None),
                Step::IfPromising(pass) => self.run_if_promising(pass),
                Step::IfChanged(inner) if self.job.history.just_changed => self.run_steps(inner),
                Step::IfChanged(_) => {}
                Step::Print(analysis) => {
                    let text =
                        analysis.print(&self.job.func, self.batch.symbols, &mut self.analyses);
                    self.instruments.report.text += &text;
                }
                Step::BottomUp(_) => unreachable!("a batch holds only local steps"),
            }
        }
    }

    fn run_if_promising(&mut self, pass: &Pass) {
        let Job { func, history } = &self.job;
        // Objects in local memory come apart step by step, as passes take turns.
        let is_familiar = func.instruction_count() <= SMALL_FUNCTION
            && history.have_seen_graph.contains(&pass.name)
            && pointers::allocas(func).is_empty();
        if is_familiar {
            self.skip(pass);
        } else {
            self.run_pass(pass, pass.quick_look);
        }
    }

    fn skip(&mut self, pass: &Pass) {
        let unit = Unit::Function(&self.job.func, self.batch.symbols);
        self.instruments.skip(pass, unit);
        self.job.history.record(Changed::Nothing);
    }

    /// A `look` is part of the run, so that dumps and timings show the pass whatever it decides.
    fn run_pass(&mut self, pass: &Pass, look: Option<QuickLook>) {
        let (symbols, options) = (self.batch.symbols, self.instruments.options);
        let is_loop_pass = matches!(pass.run, Run::Loop(_));
        let has_no_loop = is_loop_pass && self.analyses.loops(&self.job.func).is_empty();
        if has_no_loop || self.job.history.idle.contains(&pass.name) {
            return self.skip(pass);
        }
        if is_loop_pass {
            self.batch
                .loop_form
                .iter()
                .for_each(|pass| self.run_pass(pass, None));
        }
        let (analyses, mut is_turned_down) = (&mut self.analyses, false);
        let changed = self.instruments.run(
            pass,
            &mut (&mut self.job.func, symbols),
            |(func, symbols)| Unit::Function(func, symbols),
            |(func, _), log| {
                let mut context = Context {
                    symbols,
                    options,
                    analyses,
                    log,
                };
                is_turned_down = look.is_some_and(|look| !look(func, &mut context));
                match pass.run {
                    _ if is_turned_down => Changed::Nothing,
                    Run::Function(run) => run(func, &mut context),
                    Run::Loop(run) => run_on_each_loop(run, func, &mut context),
                    Run::Module(_) | Run::Component(_) => {
                        unreachable!("a batch holds only local steps")
                    }
                }
            },
        );
        self.analyses.invalidate(changed);
        if super::instrument::is_renumbered(&self.job.func, changed) {
            self.job.func.compact();
            self.analyses.invalidate(Changed::ControlFlow);
        }
        self.job.history.record(changed);
        self.job.history.have_seen_graph.push(pass.name);
        if !is_turned_down && (changed == Changed::Nothing || pass.is_idempotent) {
            self.job.history.idle.push(pass.name);
        }
    }
}

/// Visits the loops that were there at the start, innermost first, in rounds. The loops of a round
/// lie apart, so what is known of one outlives a change to another, and a function with a thousand
/// loops is not analysed a thousand times.
fn run_on_each_loop(run: LoopPass, func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    let mut last_round = Changed::Nothing;
    for headers in rounds(&context.analyses.loops(func)) {
        if last_round == Changed::ControlFlow {
            for restore in [loops::simplify::run, loops::lcssa::run] {
                let step = restore(func, context);
                context.analyses.invalidate(step);
            }
        }
        last_round = Changed::Nothing;
        for header in headers {
            if func.has_block(header) && heads_closed_loop(func, header, context) {
                let step = run(func, header, context);
                context.analyses.invalidate_later(step);
                last_round |= step;
            }
        }
        context.analyses.invalidate(last_round);
        changed |= last_round;
    }
    changed
}

fn heads_closed_loop(func: &Function, header: Block, context: &mut Context) -> bool {
    let all = context.analyses.loops(func);
    all.headed_by(header)
        .is_some_and(|id| !loops::lcssa::is_left_open(func, &all, id))
}

/// Each level of a nest costs an analysis of all of it, so in a deeper one only innermost loops are visited.
const MAX_LOOP_NEST: usize = 64;

/// The loops' headers, grouped by how many levels of loops each holds.
fn rounds(loops: &Loops) -> Vec<Vec<Block>> {
    let mut heights = SecondaryMap::new();
    let mut rounds: Vec<Vec<Block>> = Vec::new();
    for id in loops.innermost_first() {
        let height = loops
            .children(id)
            .iter()
            .map(|&child| heights[child] + 1)
            .max()
            .unwrap_or(0);
        heights[id] = height;
        rounds.resize(rounds.len().max(height + 1), Vec::new());
        rounds[height].push(loops.header(id));
    }
    if rounds.len() > MAX_LOOP_NEST {
        rounds.truncate(1);
    }
    rounds
}
