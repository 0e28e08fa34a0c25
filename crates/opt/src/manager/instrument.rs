//! What happens around each run of a pass: bisection, traces, dumps, timing, verification and the
//! observer.

use crate::{Changed, Log, Options, Pass, Remark, Report, Timing, Trace};
use std::{
    any::Any,
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};
use warpcc_analysis::Analyses;
use warpcc_ir::{FuncId, Function, Module, Symbols, VerifyError, print, verify, verify_function};

/// The code that one run of a pass worked on. A loop pass is seen once for each function.
#[derive(Clone, Copy)]
pub enum Unit<'code> {
    Module(&'code Module),
    Component(&'code Module, &'code [FuncId]),
    Function(&'code Function, &'code Symbols),
}

/// What an observer is told after a pass.
#[derive(Clone, Copy)]
pub struct Event<'run> {
    pub pass: &'run Pass,
    /// The code as the pass left it.
    pub unit: Unit<'run>,
    pub changed: Changed,
    pub time: Duration,
    /// The remarks of this run, as far as the options ask for them.
    pub remarks: &'run [Remark],
}

impl Event<'_> {
    /// Whether the manager goes on to [compact](Function::compact) the function, so that the next
    /// event shows it with other ids.
    pub fn precedes_renumbering(&self) -> bool {
        matches!(self.unit, Unit::Function(func, _) if is_renumbered(func, self.changed))
    }
}

pub(super) fn is_renumbered(func: &Function, changed: Changed) -> bool {
    changed.is_something() && func.is_sparse()
}

pub(super) type Observer<'observe> = &'observe mut dyn FnMut(Event);

impl<'code> Unit<'code> {
    pub fn symbols(self) -> &'code Symbols {
        match self {
            Unit::Module(module) | Unit::Component(module, _) => &module.symbols,
            Unit::Function(_, symbols) => symbols,
        }
    }

    /// The bodies that the pass could change.
    pub fn functions(self) -> Vec<&'code Function> {
        match self {
            Unit::Module(module) => module.definitions().collect(),
            Unit::Component(module, members) => {
                members.iter().filter_map(|&id| module.body(id)).collect()
            }
            Unit::Function(func, _) => vec![func],
        }
    }

    fn text(self) -> String {
        match self {
            Unit::Module(module) => module.to_string(),
            _ => self
                .functions()
                .iter()
                .map(|func| print::function(func, self.symbols()))
                .collect(),
        }
    }

    fn verify(self) -> Result<(), VerifyError> {
        match self {
            Unit::Module(module) => verify(module),
            _ => self
                .functions()
                .iter()
                .try_for_each(|func| verify_function(func, self.symbols())),
        }
    }
}

impl fmt::Display for Unit<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Unit::Module(_) = self {
            return out.write_str("the module");
        }
        let name = |func: &&Function| format!("@{}", self.symbols()[func.id()].name);
        out.write_str(
            &self
                .functions()
                .iter()
                .map(name)
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}

pub(super) struct Instruments<'observe> {
    pub(super) options: &'observe Options,
    pub(super) report: Report,
    observer: Option<Observer<'observe>>,
    /// How many optional passes bisection has seen.
    bisect_count: u64,
}

impl<'observe> Instruments<'observe> {
    pub(super) fn new(options: &'observe Options, observer: Option<Observer<'observe>>) -> Self {
        Instruments {
            options,
            report: Report::default(),
            observer,
            bisect_count: 0,
        }
    }

    /// An observer and bisection both see the passes of all functions as one sequence.
    pub(super) fn needs_one_thread(&self) -> bool {
        self.observer.is_some() || self.options.bisect_limit.is_some()
    }

    /// Runs a pass, as `apply`, on some `code`, which `view` shows to the instruments.
    pub(super) fn run<Code>(
        &mut self,
        pass: &Pass,
        code: &mut Code,
        view: impl Fn(&Code) -> Unit,
        apply: impl FnOnce(&mut Code, Log) -> Changed,
    ) -> Changed {
        if !self.bisection_allows(pass, view(code)) {
            return Changed::Nothing;
        }
        self.before(pass, view(code));
        let first_remark = self.report.remarks.len();
        let start = (self.options.time_passes || self.observer.is_some()).then(Instant::now);
        let log = Log {
            pass: pass.name,
            options: self.options,
            report: &mut self.report,
        };
        let changed = catch_unwind(AssertUnwindSafe(|| apply(code, log))).unwrap_or_else(|panic| {
            panic!(
                "pass `{}` failed on {}: {}",
                pass.name,
                view(code),
                panic_message(&*panic)
            )
        });
        let time = start.map_or(Duration::ZERO, |start| start.elapsed());
        let unit = view(code);
        self.after(pass, unit, changed, time);
        if let Some(observer) = &mut self.observer {
            observer(Event {
                pass,
                unit,
                changed,
                time,
                remarks: &self.report.remarks[first_remark..],
            });
        }
        changed
    }

    pub(super) fn skip(&mut self, pass: &Pass, unit: Unit) {
        self.log("pass manager").count("passes skipped");
        if self.options.trace >= Trace::Details {
            self.report.print(format_args!(
                "; skipping {} on {unit}: it has nothing new to see",
                pass.name
            ));
        }
    }

    pub(super) fn count_analyses(&mut self, analyses: &Analyses) {
        let (counts, mut log) = (analyses.counts(), self.log("pass manager"));
        log.add("analyses found in the cache", counts.hits as usize);
        log.add("analyses computed", counts.misses as usize);
        log.add("analyses invalidated", counts.invalidations as usize);
    }

    fn log(&mut self, pass: &'static str) -> Log<'_> {
        Log {
            pass,
            options: self.options,
            report: &mut self.report,
        }
    }

    fn bisection_allows(&mut self, pass: &Pass, unit: Unit) -> bool {
        let Some(limit) = self.options.bisect_limit.filter(|_| !pass.is_required()) else {
            return true;
        };
        self.bisect_count += 1;
        let (number, allowed) = (self.bisect_count, self.bisect_count <= limit);
        let verdict = if allowed { "running" } else { "NOT running" };
        self.report.print(format_args!(
            "; bisect: {verdict} pass ({number}) {} on {unit}",
            pass.name
        ));
        allowed
    }

    fn before(&mut self, pass: &Pass, unit: Unit) {
        if self.options.trace >= Trace::Executions {
            self.report
                .print(format_args!("; running {} on {unit}", pass.name));
        }
        if self.options.print_before.contains(&pass.name) {
            self.dump("before", pass, unit);
        }
    }

    fn after(&mut self, pass: &Pass, unit: Unit, changed: Changed, time: Duration) {
        let options = self.options;
        if options.time_passes {
            self.report.add_timing(pass.name, Timing { runs: 1, time });
        }
        if options.trace >= Trace::Details {
            let size: usize = unit
                .functions()
                .iter()
                .map(|func| func.instruction_count())
                .sum();
            self.report.print(format_args!(
                ";   changed: {changed:?}; instructions: {size}"
            ));
        }
        let shows_change = options.print_changed && changed != Changed::Nothing;
        if shows_change || options.print_after_all || options.print_after.contains(&pass.name) {
            self.dump("after", pass, unit);
        }
        if options.verify_each
            && let Err(error) = unit.verify()
        {
            panic!("pass `{}` broke the IR {error}", pass.name);
        }
    }

    fn dump(&mut self, when: &str, pass: &Pass, unit: Unit) {
        self.report.print(format_args!(
            "; *** IR {when} {} on {unit} ***\n{}",
            pass.name,
            unit.text()
        ));
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
