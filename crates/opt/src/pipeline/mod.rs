//! Pipelines: which passes run, and in what order.
//!
//! A pipeline is written as names with commas or spaces between them; `#` starts a comment. Beside
//! passes it can hold:
//! - `NAME?`, which runs a function pass only where it is likely to find something. That is not so in
//!   a small function without allocas whose blocks and edges are as the pass last saw them, nor
//!   where its [quick look](crate::Pass::quick_look) finds nothing;
//! - `bottom-up(...)`, which takes each function through all of its passes before any caller;
//! - `if-changed(...)`, which runs only on the functions that the step before it changed;
//! - `print<NAME>`, which prints an analysis;
//! - `default<O2>`, the standard pipeline of a level.

mod parse;
mod standard;

use crate::{ControlError, Options, Pass, Registry, Run};
use parse::Parser;
use std::fmt;
use warpcc_analysis::Printable;

#[derive(Clone)]
pub struct Pipeline {
    pub(crate) steps: Vec<Step>,
    /// The passes that bring loops into the form that loop passes expect.
    pub(crate) loop_form: Vec<Pass>,
}

#[derive(Clone)]
pub(crate) enum Step {
    Pass(Pass),
    /// `NAME?`
    IfPromising(Pass),
    Print(Printable),
    BottomUp(Vec<Step>),
    IfChanged(Vec<Step>),
}

impl Pipeline {
    /// The pipeline that the options ask for: `-passes`, or else the standard one of their level.
    pub fn new(registry: &Registry, options: &Options) -> Result<Pipeline, ControlError> {
        let parser = Parser {
            registry,
            options,
            level: None,
        };
        let steps = match &options.passes {
            Some(text) => parser.parse(text)?,
            None => parser.standard(options.level)?,
        };
        let loop_form = ["loop-simplify", "lcssa"]
            .iter()
            .filter_map(|name| registry.find(name));
        Ok(Pipeline {
            steps,
            loop_form: loop_form.copied().collect(),
        })
    }

    pub fn append(&mut self, pass: Pass) {
        self.steps.push(Step::Pass(pass));
    }

    /// Runs `pass` just before the last run of the pass called `anchor`.
    pub fn insert_before(&mut self, anchor: &str, pass: Pass) -> Result<(), ControlError> {
        self.insert(anchor, pass, Side::Before)
    }

    /// Runs `pass` after the last run of the pass called `anchor`, and after its clean-up.
    pub fn insert_after(&mut self, anchor: &str, pass: Pass) -> Result<(), ControlError> {
        self.insert(anchor, pass, Side::After)
    }

    fn insert(&mut self, anchor: &str, pass: Pass, side: Side) -> Result<(), ControlError> {
        if insert_beside(&mut self.steps, anchor, pass, side) {
            Ok(())
        } else {
            Err(ControlError::BadPipeline(format!(
                "`{anchor}` does not run"
            )))
        }
    }

    /// Every pass that it may run, in order and with repeats.
    pub fn passes(&self) -> Vec<&Pass> {
        self.steps.iter().flat_map(Step::passes).collect()
    }
}

#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

/// A conditional run of the anchor does not count, and a module pass goes beside a whole
/// `bottom-up` group, since it cannot run inside one.
fn insert_beside(steps: &mut Vec<Step>, anchor: &str, pass: Pass, side: Side) -> bool {
    for index in (0..steps.len()).rev() {
        let is_anchor = match &mut steps[index] {
            Step::IfChanged(_) => false,
            Step::BottomUp(inner) if !matches!(pass.run, Run::Module(_)) => {
                if insert_beside(inner, anchor, pass, side) {
                    return true;
                }
                false
            }
            step => step.passes().iter().any(|pass| pass.is_called(anchor)),
        };
        if is_anchor {
            let is_clean_up = |step: &&Step| matches!(step, Step::IfChanged(_));
            let place = match side {
                Side::Before => index,
                Side::After => {
                    index + 1 + steps[index + 1..].iter().take_while(is_clean_up).count()
                }
            };
            steps.insert(place, Step::Pass(pass));
            return true;
        }
    }
    false
}

impl Step {
    fn passes(&self) -> Vec<&Pass> {
        match self {
            Step::Pass(pass) | Step::IfPromising(pass) => vec![pass],
            Step::Print(_) => Vec::new(),
            Step::BottomUp(steps) | Step::IfChanged(steps) => {
                steps.iter().flat_map(Step::passes).collect()
            }
        }
    }

    /// Whether it looks at one function at a time.
    pub(crate) fn is_local(&self) -> bool {
        match self {
            Step::Pass(pass) => matches!(pass.run, Run::Function(_) | Run::Loop(_)),
            Step::IfPromising(_) | Step::Print(_) => true,
            Step::BottomUp(_) => false,
            Step::IfChanged(steps) => steps.iter().all(Step::is_local),
        }
    }

    fn write(&self, out: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(out, "{:indent$}", "")?;
        let (group, steps) = match self {
            Step::Pass(pass) | Step::IfPromising(pass) => {
                let mark = if let Step::Pass(_) = self { "" } else { "?" };
                let width = 44usize.saturating_sub(indent + pass.name.len());
                return writeln!(out, "{}{mark:width$} # {}", pass.name, pass.run.unit());
            }
            Step::Print(analysis) => return writeln!(out, "print<{}>", analysis.name),
            Step::BottomUp(steps) => ("bottom-up", steps),
            Step::IfChanged(steps) => ("if-changed", steps),
        };
        writeln!(out, "{group}(")?;
        steps
            .iter()
            .try_for_each(|step| step.write(out, indent + 2))?;
        writeln!(out, "{:indent$})", "")
    }
}

/// One step to a line, in a form that `-passes` reads back.
impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| step.write(out, 0))
    }
}
