//! Watches the optimiser, and keeps each function's history.

use crate::Place;
use crate::line_keys::LineKeys;
use crate::snapshot::Snapshot;
use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};
use warpcc_ir::{FuncId, Function, Module, Symbols, print};
use warpcc_opt::{Event, RemarkKind};

/// The history of each function that the user wrote.
pub struct Timeline {
    demangle: fn(&str) -> String,
    functions: IndexMap<FuncId, History>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct History {
    symbol: String,
    name: String,
    is_kernel: bool,
    /// The input, then each pass that changed something.
    steps: Vec<Step>,
    /// What any pass could not do, whether or not it changed anything else.
    blocked: IndexSet<Remark>,
    #[serde(skip)]
    latest_text: String,
    #[serde(skip)]
    keys: LineKeys,
}

#[derive(Serialize)]
struct Step {
    pass: &'static str,
    description: &'static str,
    microseconds: u64,
    instructions: usize,
    pressure: u32,
    remarks: IndexSet<Remark>,
    snapshot: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Remark {
    pass: &'static str,
    text: String,
    place: Option<Place>,
    notes: Vec<String>,
    is_obstacle: bool,
}

impl Timeline {
    /// Starts from the module as the front end left it.
    pub fn new(module: &Module, demangle: fn(&str) -> String) -> Timeline {
        // The library's functions carry no locations. Nor does anything in IR that came as text.
        let is_located =
            |func: &Function| func.all_insts().any(|inst| func.location(inst).is_some());
        let has_locations = module.definitions().any(is_located);
        let mut functions = IndexMap::new();
        for func in module.definitions().filter(|func| {
            !has_locations || is_located(func) || module.symbols[func.id()].is_kernel
        }) {
            let declaration = &module.symbols[func.id()];
            let (symbol, name) = (declaration.name.clone(), demangle(&declaration.name));
            let mut history = History {
                symbol,
                name,
                is_kernel: declaration.is_kernel,
                steps: Vec::new(),
                blocked: IndexSet::new(),
                latest_text: String::new(),
                keys: LineKeys::default(),
            };
            history.add_if_changed(func, &module.symbols, None, demangle);
            functions.insert(func.id(), history);
        }
        functions.sort_by_cached_key(|_, history| !history.is_kernel);
        Timeline {
            demangle,
            functions,
        }
    }

    /// Pass this to `warpcc_opt::optimize_observed`.
    pub fn observe(&mut self, event: Event) {
        for func in event.unit.functions() {
            let Some(history) = self.functions.get_mut(&func.id()) else {
                continue;
            };
            history.blocked.extend(
                remarks(event, func.id(), self.demangle).filter(|remark| remark.is_obstacle),
            );
            if event.changed.is_something() {
                history.add_if_changed(func, event.unit.symbols(), Some(event), self.demangle);
            }
            if event.precedes_renumbering() {
                history.keys.carry_over(func, event.unit.symbols());
            }
        }
    }
}

impl History {
    /// A pass on the whole module may have changed only other functions.
    fn add_if_changed(
        &mut self,
        func: &Function,
        symbols: &Symbols,
        event: Option<Event>,
        demangle: fn(&str) -> String,
    ) {
        let text = print::function(func, symbols);
        if text == self.latest_text {
            return;
        }
        self.latest_text = text;
        let snapshot = Snapshot::take(func, symbols, &self.keys);
        self.steps.push(Step {
            pass: event.map_or("input", |event| event.pass.name),
            description: event.map_or(
                "The IR as the front end wrote it: each variable is a piece of memory",
                |event| event.pass.description,
            ),
            microseconds: event.map_or(0, |event| event.time.as_micros() as u64),
            instructions: func.instruction_count(),
            pressure: snapshot.pressure,
            remarks: event
                .into_iter()
                .flat_map(|event| remarks(event, func.id(), demangle))
                .collect(),
            snapshot: snapshot.pack(),
        });
    }
}

fn remarks(
    event: Event<'_>,
    function: FuncId,
    demangle: fn(&str) -> String,
) -> impl Iterator<Item = Remark> {
    event
        .remarks
        .iter()
        .filter(move |remark| remark.function == function)
        .map(move |remark| Remark {
            pass: remark.pass,
            text: remark.message.readable(demangle),
            place: remark
                .message
                .positions
                .first()
                .map(|position| (position.file, position.line)),
            notes: remark.notes.iter().map(|note| note.text.clone()).collect(),
            is_obstacle: matches!(remark.kind, RemarkKind::Missed | RemarkKind::Warning),
        })
}

impl Serialize for Timeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.functions.values())
    }
}
