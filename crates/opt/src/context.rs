//! What a pass is given beside the code that it works on.

use crate::{Message, Options, Remark, RemarkKind, Report};
use warpcc_analysis::{Analyses, CallGraph, gpu_rules::Rule};
use warpcc_ir::{FuncId, Function, Symbols, Value};

/// The surroundings of a function pass or a loop pass.
pub struct Context<'run> {
    pub symbols: &'run Symbols,
    pub options: &'run Options,
    /// The manager drops what a pass's [`Changed`](crate::Changed) says is stale. A pass that asks
    /// again after its own edits has to invalidate first.
    pub analyses: &'run mut Analyses,
    pub log: Log<'run>,
}

/// The surroundings of a module pass or a component pass.
pub struct ModuleContext<'run> {
    pub options: &'run Options,
    pub log: Log<'run>,
    /// For a component pass: the graph that its components were taken from.
    pub(crate) call_graph: &'run CallGraph,
    pub(crate) changed_bodies: &'run mut Option<Vec<FuncId>>,
    /// How many instructions of large callees have been inlined so far, in the whole module.
    pub(crate) large_copies: &'run mut u64,
}

impl ModuleContext<'_> {
    /// Says that no other body has changed, so that the passes which follow may skip the others.
    pub fn changed_only(&mut self, functions: Vec<FuncId>) {
        *self.changed_bodies = Some(functions);
    }
}

/// Where a pass tells what it did. What the user did not ask for costs one test.
pub struct Log<'run> {
    pub(crate) pass: &'static str,
    pub(crate) options: &'run Options,
    pub(crate) report: &'run mut Report,
}

impl Log<'_> {
    /// Counts an event for `-stats`. Name it in the plural: "loads removed".
    pub fn count(&mut self, event: &'static str) {
        self.add(event, 1);
    }

    pub fn add(&mut self, event: &'static str, amount: usize) {
        if self.options.statistics && amount > 0 {
            *self
                .report
                .statistics
                .entry((self.pass, event))
                .or_default() += amount as u64;
        }
    }

    /// Whether remarks of this kind are wanted, and so whether it pays to work out a reason.
    pub fn wants(&self, kind: RemarkKind) -> bool {
        self.options.wants_remark(kind, self.pass)
    }

    /// Remarks on something done to `inst`.
    pub fn done(&mut self, func: &Function, inst: Value, text: impl FnOnce(&Self) -> String) {
        self.remark(RemarkKind::Done, func, inst, text);
    }

    /// Remarks on something that could not be done to `inst`.
    pub fn missed(&mut self, func: &Function, inst: Value, text: impl FnOnce(&Self) -> String) {
        self.remark(RemarkKind::Missed, func, inst, text);
    }

    /// Remarks on something that a GPU rule kept from being done to `inst`, with a note at the obstacle.
    pub fn blocked(
        &mut self,
        func: &Function,
        inst: Value,
        (obstacle, rule): (Value, Rule),
        text: impl FnOnce(&Self) -> String,
    ) {
        if let Some(remark) = self.remark(RemarkKind::Missed, func, inst, text) {
            remark
                .notes
                .push(Message::at(func, obstacle, rule.to_string()));
        }
    }

    /// Remarks on something that was found out about `inst`.
    pub fn found(&mut self, func: &Function, inst: Value, text: impl FnOnce(&Self) -> String) {
        self.remark(RemarkKind::Analysis, func, inst, text);
    }

    /// Records a remark if it is wanted, and returns it so that notes can be added.
    pub fn remark(
        &mut self,
        kind: RemarkKind,
        func: &Function,
        inst: Value,
        text: impl FnOnce(&Self) -> String,
    ) -> Option<&mut Remark> {
        if !self.wants(kind) {
            return None;
        }
        let message = Message::at(func, inst, text(self));
        let (pass, function) = (self.pass, func.id());
        self.report.remarks.push(Remark {
            kind,
            pass,
            function,
            message,
            notes: Vec::new(),
        });
        self.report.remarks.last_mut()
    }

    pub fn warn(&mut self, func: &Function, inst: Value, text: String, notes: Vec<Message>) {
        if let Some(warning) = self.remark(RemarkKind::Warning, func, inst, |_| text) {
            warning.notes = notes;
        }
    }

    /// Adds a line to the report's text.
    pub fn print(&mut self, line: impl std::fmt::Display) {
        self.report.print(line);
    }

    /// How a remark names a value: by its source text, as in "`tile[i]`", or else by its variable.
    pub fn quote(&self, func: &Function, value: Value) -> String {
        let source_text = || {
            let position = func
                .source_position(value)
                .filter(|position| position.length > 0)?;
            let file = self.options.sources.get(position.file as usize)?;
            let line = file.get((position.line as usize).checked_sub(1)?)?;
            line.get((position.column as usize).checked_sub(1)?..)?
                .get(..position.length as usize)
        };
        match source_text().or_else(|| func.name(value).map(|name| &**name)) {
            Some(text) => format!("`{text}`"),
            None => "a value".to_owned(),
        }
    }

    /// " at line 14", or nothing if the instruction has no location.
    pub fn at_line(&self, func: &Function, inst: Value) -> String {
        let position = func.source_position(inst);
        position.map_or_else(String::new, |position| {
            format!(" at line {}", position.line)
        })
    }
}
