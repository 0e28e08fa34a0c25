//! What the user can ask of the optimiser, and how each control is spelt on a command line.

use crate::{Knob, Registry, RemarkKind};
use regex_lite::Regex;
use std::{fmt, num::NonZeroUsize, sync::Arc};
use warpcc_target::Arch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OptLevel {
    O0,
    O1,
    O2,
    #[default]
    O3,
}

impl OptLevel {
    pub const ALL: [OptLevel; 4] = [Self::O0, Self::O1, Self::O2, Self::O3];

    /// The level with a name such as `O2`.
    pub fn from_name(name: &str) -> Option<OptLevel> {
        Self::ALL
            .into_iter()
            .find(|level| level.to_string() == name)
    }
}

impl fmt::Display for OptLevel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "O{}", *self as u8)
    }
}

/// How much `-debug-pass` tells. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trace {
    #[default]
    Off,
    /// The pipeline, before it runs.
    Structure,
    /// Each pass as it runs.
    Executions,
    /// What each pass changed, and the passes that were skipped.
    Details,
}

/// A control or a pipeline that makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ControlError {
    #[error("unknown option `{0}`")]
    UnknownControl(String),
    #[error("unknown pass `{0}`; `warpcc passes` lists them")]
    UnknownPass(String),
    #[error("unknown analysis `{name}`; there are: {known}")]
    UnknownAnalysis { name: String, known: String },
    #[error("`{control}` needs {expected}")]
    BadValue {
        control: String,
        expected: &'static str,
    },
    #[error("in the pipeline: {0}")]
    BadPipeline(String),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: OptLevel,
    pub arch: Arch,
    /// The most threads to optimise on; by default, as many as the machine has.
    pub threads: Option<NonZeroUsize>,
    /// The lines of each file in `Symbols::files`, if remarks are to quote the source.
    pub sources: Vec<Arc<[String]>>,
    /// `-passes=a,b`, which runs in place of the standard pipeline.
    pub passes: Option<String>,
    /// `-disable-NAME` and `-enable-NAME`. The last word on a pass counts.
    pub switches: Vec<(&'static str, bool)>,
    /// The knobs that were set. The last word on a knob counts.
    pub knobs: Vec<(&'static str, u64)>,
    pub trace: Trace,
    pub time_passes: bool,
    pub statistics: bool,
    pub verify_each: bool,
    pub print_before: Vec<&'static str>,
    pub print_after: Vec<&'static str>,
    pub print_after_all: bool,
    pub print_changed: bool,
    /// Only this many optional passes run, to find the first that breaks a program.
    pub bisect_limit: Option<u64>,
    /// For each [`RemarkKind`] but warnings, the names of the passes whose remarks are wanted.
    remark_filters: [Option<Regex>; 3],
}

impl Options {
    /// Whether a command-line argument is meant for [`Options::set`]. It may still be mistaken.
    pub fn is_control(argument: &str, registry: &Registry) -> bool {
        let outcome = Options::default().set(argument, registry);
        argument.starts_with('-') && !matches!(outcome, Err(ControlError::UnknownControl(_)))
    }

    /// Applies one control, such as `-print-after=gvn`, written with one dash or with two.
    pub fn set(&mut self, control: &str, registry: &Registry) -> Result<(), ControlError> {
        let text = control.trim_start_matches('-');
        let (name, value) = text
            .split_once('=')
            .map_or((text, None), |(name, value)| (name, Some(value)));
        let needs = |expected| ControlError::BadValue {
            control: format!("-{name}"),
            expected,
        };
        let pass_named = |name: &str| {
            let pass = registry.find(name);
            pass.map(|pass| pass.name)
                .ok_or_else(|| ControlError::UnknownPass(name.to_owned()))
        };
        let passes = || -> Result<Vec<_>, _> {
            value
                .ok_or_else(|| needs("the name of a pass"))?
                .split(',')
                .map(pass_named)
                .collect()
        };
        let number = || parse_number(value).ok_or_else(|| needs("a number, `true` or `false`"));
        let regex = || {
            let regex = value.and_then(|pattern| Regex::new(pattern).ok());
            regex.map(Some).ok_or_else(|| needs("a regular expression"))
        };
        match name {
            "passes" => {
                self.passes = Some(value.ok_or_else(|| needs("a list of passes"))?.to_owned())
            }
            "debug-pass" => {
                self.trace =
                    parse_trace(value).ok_or_else(|| needs("Structure, Executions or Details"))?;
            }
            "time-passes" => self.time_passes = number()? != 0,
            "stats" => self.statistics = number()? != 0,
            "verify-each" => self.verify_each = number()? != 0,
            "print-before" => self.print_before.extend(passes()?),
            "print-after" => self.print_after.extend(passes()?),
            "print-after-all" => self.print_after_all = number()? != 0,
            "print-changed" => self.print_changed = number()? != 0,
            // As in LLVM, -1 numbers the passes and skips none.
            "opt-bisect-limit" if value == Some("-1") => self.bisect_limit = Some(u64::MAX),
            "opt-bisect-limit" => self.bisect_limit = Some(number()?),
            "opt-threads" => self.threads = NonZeroUsize::new(number()? as usize),
            "pass-remarks" => self.remark_filters[RemarkKind::Done as usize] = regex()?,
            "pass-remarks-missed" => self.remark_filters[RemarkKind::Missed as usize] = regex()?,
            "pass-remarks-analysis" => {
                self.remark_filters[RemarkKind::Analysis as usize] = regex()?
            }
            _ => match (registry.find_knob(name), name.split_once('-')) {
                (Some(knob), _) => self.knobs.push((knob.name, number()?)),
                (_, Some((verb @ ("enable" | "disable"), pass)))
                    if registry.find(pass).is_some() =>
                {
                    self.switches
                        .push((pass_named(pass)?, (verb == "enable") == (number()? != 0)));
                }
                _ => return Err(ControlError::UnknownControl(control.to_owned())),
            },
        }
        Ok(())
    }

    /// Asks for every remark of every pass.
    pub fn enable_all_remarks(&mut self) {
        self.remark_filters.fill(Regex::new("").ok());
    }

    /// Whether any remarks are wanted, and so whether `sources` is worth filling in.
    pub fn wants_remarks(&self) -> bool {
        self.remark_filters.iter().any(Option::is_some)
    }

    pub(crate) fn wants_remark(&self, kind: RemarkKind, pass: &str) -> bool {
        match self.remark_filters.get(kind as usize) {
            Some(filter) => filter.as_ref().is_some_and(|filter| filter.is_match(pass)),
            None => kind == RemarkKind::Warning,
        }
    }

    /// What `-enable-NAME` or `-disable-NAME` said of a pass, if anything.
    pub fn switch(&self, pass: &str) -> Option<bool> {
        last_word(&self.switches, pass)
    }

    pub fn knob(&self, knob: &Knob) -> u64 {
        self.knob_if_set(knob).unwrap_or(knob.default)
    }

    pub fn knob_if_set(&self, knob: &Knob) -> Option<u64> {
        last_word(&self.knobs, knob.name)
    }

    pub fn is_on(&self, knob: &Knob) -> bool {
        self.knob(knob) != 0
    }
}

fn last_word<T: Copy>(settings: &[(&str, T)], name: &str) -> Option<T> {
    settings
        .iter()
        .rev()
        .find(|setting| setting.0 == name)
        .map(|setting| setting.1)
}

fn parse_number(value: Option<&str>) -> Option<u64> {
    match value {
        None | Some("true") => Some(1),
        Some("false") => Some(0),
        Some(digits) => digits.parse().ok(),
    }
}

fn parse_trace(value: Option<&str>) -> Option<Trace> {
    match value? {
        "Structure" => Some(Trace::Structure),
        "Executions" => Some(Trace::Executions),
        "Details" => Some(Trace::Details),
        _ => None,
    }
}
