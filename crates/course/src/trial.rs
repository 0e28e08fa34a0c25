//! One kernel, compiled and run with the student's pass and without it.

use crate::{Lab, Saving, Verdict};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, PanicHookInfo, catch_unwind};
use warpcc::opt::{Pass, Pipeline, Registry, optimize};
use warpcc::{Options, Source, Unit};
use warpcc_sim::{Device, Launch};

const THREADS: usize = 64;
const WORDS: u32 = 2048;
/// Far more than any of the kernels takes, so that a pass that makes an endless loop is soon caught.
const STEP_LIMIT: u64 = 200_000;

pub struct Trial<'lab> {
    pub lab: &'lab Lab,
    pub pass: Pass,
}

pub enum Failure {
    /// It does not compile, or it faults, with no student's pass.
    OfTheKernel(String),
    OfThePass(String),
}

/// What one version of a kernel did.
struct Outcome {
    words: Vec<u32>,
    measured: usize,
    executed: u64,
}

thread_local! {
    /// While a student's pass runs, the first panic so far, or an empty string.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Keeps a panic of the student's pass for the verdict, and says whether it was one.
pub fn note_panic(panic: &PanicHookInfo) -> bool {
    PANIC.with_borrow_mut(|kept| {
        if let Some(text) = kept.as_mut().filter(|text| text.is_empty()) {
            *text = panic.to_string();
        }
        kept.is_some()
    })
}

impl Trial<'_> {
    pub fn run(&self, name: &str, source: &str) -> Result<Saving, Failure> {
        warpcc::on_large_stack(|| {
            let options = Options {
                line_info: true,
                threads: std::num::NonZeroUsize::new(1),
                ..Options::default()
            };
            let mut prepared = Unit::read(&Source::new(name, source), &options)
                .map_err(|error| Failure::OfTheKernel(error.to_string()))?;
            self.apply(&mut prepared, self.lab.before);
            let mut changed = prepared.clone();
            let before = self.finish(prepared).map_err(Failure::OfTheKernel)?;
            let after = self
                .apply_students(&mut changed)
                .and_then(|()| self.finish(changed))
                .map_err(Failure::OfThePass)?;
            if let Some(index) = before
                .words
                .iter()
                .zip(&after.words)
                .position(|(right, found)| right != found)
            {
                let (thread, right, found) =
                    (index % THREADS, before.words[index], after.words[index]);
                return Err(Failure::OfThePass(format!(
                    "thread {thread} leaves {found} in out[{index}], where the right value is {right}"
                )));
            }
            Ok(Saving {
                kernel: name.to_owned(),
                measured: [before.measured, after.measured],
                executed: [before.executed, after.executed],
            })
        })
    }

    fn apply(&self, unit: &mut Unit, passes: &str) {
        let mut registry = Registry::default();
        registry.register(self.pass);
        let mut options = unit
            .optimizer_options(&registry)
            .expect("there are no controls");
        options.passes = Some(passes.to_owned());
        optimize(
            &mut unit.module,
            &Pipeline::new(&registry, &options).expect("a lab names known passes"),
            &options,
        );
    }

    fn apply_students(&self, unit: &mut Unit) -> Result<(), String> {
        PANIC.set(Some(String::new()));
        let finished = catch_unwind(AssertUnwindSafe(|| self.apply(unit, self.pass.name)));
        let panic = PANIC.take().unwrap_or_default();
        finished.map_err(|_| {
            format!(
                "the pass {}",
                if panic.is_empty() { "panicked" } else { &panic }
            )
        })?;
        warpcc::ir::verify(&unit.module)
            .map_err(|error| format!("the IR is no longer valid: {error}"))
    }

    fn finish(&self, mut unit: Unit) -> Result<Outcome, String> {
        self.apply(&mut unit, self.lab.after);
        let measured = unit
            .module
            .definitions()
            .map(|func| (self.lab.measure.1)(func, &unit.module.symbols))
            .sum();
        let (words, executed) = simulate(&unit).map_err(|error| error.to_string())?;
        Ok(Outcome {
            words,
            measured,
            executed,
        })
    }

    /// Deletes each line of a failing kernel that the failure does not need.
    pub fn shrink(&self, name: &str, source: &str) -> Verdict {
        let problem_of = |lines: &[&str]| match self.run(name, &lines.join("\n")) {
            Err(Failure::OfThePass(problem)) => Some(problem),
            _ => None,
        };
        let mut lines: Vec<&str> = source.lines().collect();
        for index in (0..lines.len()).rev() {
            let removed = lines.remove(index);
            if problem_of(&lines).is_none() {
                lines.insert(index, removed);
            }
        }
        let problem = problem_of(&lines)
            .unwrap_or_else(|| "the pass does not do the same in every run".to_owned());
        Verdict::Wrong {
            kernel: name.to_owned(),
            source: lines.join("\n"),
            problem,
        }
    }
}

/// The words of `out`, and how many instructions the threads ran.
fn simulate(unit: &Unit) -> Result<(Vec<u32>, u64), Box<dyn std::error::Error>> {
    let mut device = Device::new(warpcc_ptx_parser::parse(&unit.emit()?.ptx)?)?;
    let input = device.allocate(
        "in",
        (0..WORDS)
            .flat_map(|index| (index * 37 % 101).to_le_bytes())
            .collect(),
    );
    let output = device.allocate("out", vec![0; 4 * WORDS as usize]);
    let launch = Launch::new("test", [1; 3], [THREADS as u32, 1, 1])
        .argument(input.to_le_bytes())
        .argument(output.to_le_bytes());
    let report = device.launch(
        &launch,
        &warpcc_sim::Options {
            step_limit: STEP_LIMIT,
            ..Default::default()
        },
    )?;
    let words = device
        .bytes(output)
        .unwrap_or_default()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u32::from_le_bytes(bytes));
    Ok((words.collect(), report.thread_instructions))
}
