//! Passes that show a function and change nothing: its text, its graphs and its analyses.

use crate::numbering::newgvn::CongruenceClasses;
use crate::{Changed, Context, ControlError, ModuleContext, Pass, Run, pipeline::Step};
use warpcc_analysis::{CallGraph, PRINTABLE, Printable};
use warpcc_ir::{Block, Function, Module, Op, Symbols, print};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "print",
        Run::Function(print_function),
        "Prints each function",
    )
    .off_by_default(),
    Pass::new(
        "verify",
        Run::Module(verify),
        "Checks the invariants of the IR",
    )
    .off_by_default(),
    Pass::new(
        "dot-cfg",
        Run::Function(draw_control_flow),
        "Prints the control-flow graph, for Graphviz",
    )
    .off_by_default(),
    Pass::new(
        "dot-dom",
        Run::Function(draw_dominators),
        "Prints the dominator tree, for Graphviz",
    )
    .off_by_default(),
];

/// The analyses that are a part of a pass.
const OWN_ANALYSES: &[Printable] = &[Printable::of::<CongruenceClasses>()];

/// The function analyses that `print<NAME>` can name.
pub fn printable_analyses() -> impl Iterator<Item = &'static Printable> + Clone {
    PRINTABLE.iter().chain(OWN_ANALYSES)
}

/// The step for `print<name>`.
pub(crate) fn print_step(name: &str) -> Result<Step, ControlError> {
    if name == CallGraph::NAME {
        let run = Run::Module(print_call_graph);
        return Ok(Step::Pass(Pass::new(
            "print<call-graph>",
            run,
            "Prints the call graph",
        )));
    }
    let printables = printable_analyses();
    let printable = printables.clone().find(|printable| printable.name == name);
    printable
        .map(|&printable| Step::Print(printable))
        .ok_or_else(|| {
            let known: Vec<_> = printables
                .map(|printable| printable.name)
                .chain([CallGraph::NAME])
                .collect();
            ControlError::UnknownAnalysis {
                name: name.to_owned(),
                known: known.join(", "),
            }
        })
}

fn print_call_graph(module: &mut Module, context: &mut ModuleContext) -> Changed {
    context
        .log
        .print(CallGraph::new(module).print(&module.symbols).trim_end());
    Changed::Nothing
}

fn print_function(func: &mut Function, context: &mut Context) -> Changed {
    context.log.print(print::function(func, context.symbols));
    Changed::Nothing
}

fn verify(module: &mut Module, _: &mut ModuleContext) -> Changed {
    if let Err(error) = warpcc_ir::verify(module) {
        panic!("the IR is broken {error}");
    }
    Changed::Nothing
}

fn draw_control_flow(func: &mut Function, context: &mut Context) -> Changed {
    let edges = func.blocks().flat_map(|block| {
        let is_branch =
            func.op(func.terminator(block)) == Op::Branch && func.successors(block).len() == 2;
        let labels = if is_branch {
            &["true", "false"][..]
        } else {
            &[]
        };
        let targets = func.successors(block).iter().enumerate();
        targets
            .map(move |(index, &target)| (block, target, labels.get(index).copied().unwrap_or("")))
    });
    context.log.print(graphviz(func, context.symbols, edges));
    Changed::Nothing
}

fn draw_dominators(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let edges = func
        .blocks()
        .filter_map(|block| Some((dominators.immediate_dominator(block)?, block, "")));
    context.log.print(graphviz(func, context.symbols, edges));
    Changed::Nothing
}

/// A graph with a box for each block, holding its instructions.
fn graphviz(
    func: &Function,
    symbols: &Symbols,
    edges: impl Iterator<Item = (Block, Block, &'static str)>,
) -> String {
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let mut boxes = vec![String::new(); func.block_capacity()];
    for line in print::function_lines(func, symbols) {
        if let Some(inst) = line.inst {
            boxes[func.parent(inst).as_u32() as usize] += &format!("{}\\l", escape(&line.text));
        }
    }
    let names = print::Names::new(func);
    let mut text = format!("digraph \"{}\" {{\n", escape(&symbols[func.id()].name));
    text += "  node [shape=box, fontname=monospace];\n";
    for block in func.blocks() {
        let (name, body) = (escape(names.block(block)), &boxes[block.as_u32() as usize]);
        text += &format!("  {block} [label=\"{name}:\\l{body}\"];\n");
    }
    for (from, to, label) in edges {
        text += &format!("  {from} -> {to} [label=\"{label}\"];\n");
    }
    text + "}"
}
