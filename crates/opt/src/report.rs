//! All that a run of the optimiser has to say. The crate prints nothing itself.

use std::{collections::BTreeMap, fmt::Write, time::Duration};
use warpcc_ir::{FuncId, Function, SourcePosition, Value};

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The warnings, and the remarks that the options asked for.
    pub remarks: Vec<Remark>,
    /// What the controls and the printing passes wrote, for standard error. It ends with the
    /// tables of `-stats` and `-time-passes`.
    pub text: String,
    /// With `-stats`: how often each pass did each thing.
    pub statistics: BTreeMap<(&'static str, &'static str), u64>,
    /// With `-time-passes`: the cost of each pass, summed over all threads.
    pub timings: BTreeMap<&'static str, Timing>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub runs: u64,
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RemarkKind {
    /// `-pass-remarks`: something was done.
    Done,
    /// `-pass-remarks-missed`: something was blocked.
    Missed,
    /// `-pass-remarks-analysis`: something was found out.
    Analysis,
    /// Always reported.
    Warning,
}

/// A message in the user's terms, about a place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub kind: RemarkKind,
    pub pass: &'static str,
    pub function: FuncId,
    pub message: Message,
    pub notes: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub text: String,
    /// The place, then each call that it was inlined through. Empty if the IR has no locations.
    pub positions: Vec<SourcePosition>,
}

impl Message {
    /// The text, with each name that it quotes passed through `demangle`.
    pub fn readable(&self, demangle: fn(&str) -> String) -> String {
        let pieces: Vec<String> = self.text.split('`').map(demangle).collect();
        pieces.join("`")
    }

    pub fn at(func: &Function, inst: Value, text: String) -> Message {
        let caller = |position: &SourcePosition| Some(func.position(position.inlined_at?));
        let positions = std::iter::successors(func.source_position(inst), caller).collect();
        Message { text, positions }
    }
}

impl Report {
    pub(crate) fn append(&mut self, later: Report) {
        self.remarks.extend(later.remarks);
        self.text.push_str(&later.text);
        for (key, count) in later.statistics {
            *self.statistics.entry(key).or_default() += count;
        }
        for (pass, timing) in later.timings {
            self.add_timing(pass, timing);
        }
    }

    pub(crate) fn add_timing(&mut self, pass: &'static str, timing: Timing) {
        let total = self.timings.entry(pass).or_default();
        total.runs += timing.runs;
        total.time += timing.time;
    }

    /// Adds a line to the text.
    pub fn print(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    pub(crate) fn print_tables(&mut self) {
        if !self.statistics.is_empty() {
            self.print("; statistics");
            for ((pass, event), count) in self.statistics.clone() {
                self.print(format_args!("{count:8}  {pass}: {event}"));
            }
        }
        if !self.timings.is_empty() {
            let mut timings: Vec<_> = self.timings.clone().into_iter().collect();
            timings.sort_by_key(|(_, timing)| std::cmp::Reverse(timing.time));
            let total: Duration = timings.iter().map(|(_, timing)| timing.time).sum();
            self.print(format_args!(
                "; time in passes: {:.3} ms",
                total.as_secs_f64() * 1e3
            ));
            for (pass, Timing { runs, time }) in timings {
                let (milliseconds, share) =
                    (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 1e2);
                self.print(format_args!(
                    "{milliseconds:10.3} ms {share:5.1}% {runs:6} runs  {pass}"
                ));
            }
        }
    }
}
