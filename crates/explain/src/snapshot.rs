//! One function at one moment: its text, its graph, and what each analysis knows of it.

use crate::Place;
use crate::line_keys::LineKeys;
use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::Serialize;
use warpcc_analysis::{Analyses, registers_of};
use warpcc_ir::print::{self, Names};
use warpcc_ir::{Convergence, Function, Op, Symbols, Uniformity, Value};

/// The analyses that can be laid over the text.
const OVERLAYS: [&str; 7] = [
    "divergence",
    "ranges",
    "congruence",
    "memory-ssa",
    "aliases",
    "scalar-evolution",
    "pressure",
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    lines: Vec<String>,
    /// Equal for a line that a pass left as it was, even if its values were numbered anew.
    keys: Vec<u32>,
    /// Each line's place, then each call that it was inlined through.
    places: Vec<Vec<Place>>,
    /// For each analysis, its comment on each line that has one.
    overlays: IndexMap<&'static str, IndexMap<usize, String>>,
    blocks: Vec<Node>,
    /// The line after which the most registers are live.
    peak_line: usize,
    live_at_peak: Vec<LiveValue>,
    #[serde(skip)]
    pub pressure: u32,
}

/// A reachable block. Blocks are known by their index in reverse post-order.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    name: String,
    line: usize,
    successors: Vec<usize>,
    dominator: Option<usize>,
    loop_depth: u32,
    is_loop_header: bool,
    is_divergent: bool,
    has_barrier: bool,
}

#[derive(Serialize)]
struct LiveValue {
    /// The source variable, if it has one.
    variable: Option<String>,
    value: String,
    registers: u32,
    place: Option<Place>,
}

impl Snapshot {
    pub fn take(func: &Function, symbols: &Symbols, keys: &LineKeys) -> Snapshot {
        let (lines, names) = (print::function_lines(func, symbols), Names::new(func));
        let line_of: FxHashMap<Value, usize> = lines
            .iter()
            .enumerate()
            .filter_map(|(index, line)| Some((line.inst?, index)))
            .collect();
        let mut analyses = Analyses::default();
        let pressure = analyses.pressure(func, symbols);
        let live_value = |value| LiveValue {
            variable: func.name(value).map(|name| name.to_string()),
            value: names.local(value).to_owned(),
            registers: registers_of(func, symbols, value),
            place: places(func, value).first().copied(),
        };
        Snapshot {
            keys: keys.of(func, &lines),
            places: lines
                .iter()
                .map(|line| line.inst.map_or(Vec::new(), |inst| places(func, inst)))
                .collect(),
            overlays: overlays(func, symbols, &mut analyses, &line_of),
            blocks: graph(func, symbols, &mut analyses, &names, &line_of),
            peak_line: line_of.get(&pressure.peak_point()).copied().unwrap_or(0),
            live_at_peak: pressure
                .live_at_peak(func, symbols)
                .into_iter()
                .map(live_value)
                .collect(),
            pressure: pressure.peak(),
            lines: lines.into_iter().map(|line| line.text).collect(),
        }
    }

    /// Compressed, so that the page stays small and the browser reads only the snapshot on show.
    pub fn pack(&self) -> String {
        let json = serde_json::to_vec(self).expect("a snapshot is plain data");
        BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 4))
    }
}

fn places(func: &Function, value: Value) -> Vec<Place> {
    let chain = std::iter::successors(func.source_position(value), |position| {
        Some(func.position(position.inlined_at?))
    });
    chain
        .map(|position| (position.file, position.line))
        .collect::<IndexSet<Place>>()
        .into_iter()
        .collect()
}

fn overlays(
    func: &Function,
    symbols: &Symbols,
    analyses: &mut Analyses,
    line_of: &FxHashMap<Value, usize>,
) -> IndexMap<&'static str, IndexMap<usize, String>> {
    let chosen =
        warpcc_opt::printable_analyses().filter(|analysis| OVERLAYS.contains(&analysis.name));
    let overlay = chosen.map(|analysis| {
        let comments = analysis.comments(func, symbols, analyses);
        (
            analysis.name,
            comments
                .into_iter()
                .map(|(inst, comment)| (line_of[&inst], comment))
                .collect(),
        )
    });
    overlay.collect()
}

fn graph(
    func: &Function,
    symbols: &Symbols,
    analyses: &mut Analyses,
    names: &Names,
    line_of: &FxHashMap<Value, usize>,
) -> Vec<Node> {
    let (dominators, loops, divergence) = (
        analyses.dominators(func),
        analyses.loops(func),
        analyses.divergence(func, symbols),
    );
    let is_barrier = |inst| {
        !matches!(func.op(inst), Op::Call(_) | Op::CallIndirect(_))
            && func.effects(inst, symbols).convergence == Convergence::Block
    };
    let node = |&block| Node {
        name: names.block(block)[1..].to_owned(),
        line: func
            .first_inst(block)
            .map_or(0, |first| line_of[&first] - 1),
        successors: func
            .successors(block)
            .iter()
            .filter_map(|&next| dominators.rank(next))
            .collect(),
        dominator: dominators
            .immediate_dominator(block)
            .and_then(|above| dominators.rank(above)),
        loop_depth: loops.block_depth(block),
        is_loop_header: loops.headed_by(block).is_some(),
        is_divergent: func.successors(block).len() > 1
            && divergence.of_branch(func, block) == Uniformity::Divergent,
        has_barrier: func.insts(block).any(is_barrier),
    };
    dominators.reverse_post_order().iter().map(node).collect()
}
