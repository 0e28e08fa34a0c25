//! Simplifies the control-flow graph: fewer blocks, and fewer branches.
//!
//! A branch that the threads of a warp take differently runs both of its sides, one after the other,
//! so a short `if` is better as a `select`. And longer blocks give every later pass more to see.
//! The pass applies local rules to each block until none applies:
//!
//! - `terminators`: branches and switches whose outcome is known, or that can be said more simply;
//! - `blocks`: blocks that need not be blocks;
//! - `flatten`: short conditional code that becomes straight-line code.
//!
//! No rule copies an instruction, and only speculatable ones move. So every barrier and shuffle
//! keeps its set of threads, and no load or store runs that did not run before.

mod blocks;
mod flatten;
mod terminators;

pub use terminators::known_target;

use crate::{Changed, Context, Knob, Pass, Run};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{Block, Function, Op, Symbols, Value};

const MAX_ITERATIONS: Knob = Knob {
    name: "simplifycfg-max-iterations",
    default: 100,
    description: "The most sweeps over a function",
};

/// The dead predecessors of a block with more than this are left until the sweep ends. Removing them
/// in their order would search the block's phis once for each.
const WIDE_JOIN: usize = 256;

pub(crate) const PASSES: &[Pass] = &[Pass::new(
    "simplifycfg",
    Run::Function(run),
    "Merges blocks, folds branches and switches, and turns short ifs into selects",
)
.with_knobs(&[MAX_ITERATIONS])
.idempotent()];

/// A rule looks at one block, and says whether it changed anything.
type Rule = fn(&mut Simplifier, Block) -> bool;

const ABSORB: (Rule, &str) = (blocks::absorb_successor, "blocks merged");

/// For a block that ends in a branch or a switch. To any other, only `ABSORB` applies.
const RULES: &[(Rule, &str)] = &[
    (terminators::fold_known_target, "branches folded"),
    (
        terminators::avoid_unreachable,
        "edges to unreachable code removed",
    ),
    (terminators::simplify_switch, "switches simplified"),
    ABSORB,
    (blocks::thread_constant_phi, "conditions threaded"),
    (flatten::to_selects, "branches turned into selects"),
    (flatten::join_conditions, "conditions joined"),
];

struct Simplifier<'pass> {
    func: &'pass mut Function,
    symbols: &'pass Symbols,
    /// The targets of back edges. Loops keep their shape, and so their pragmas.
    is_header: SecondaryMap<Block, bool>,
    is_going_backwards: bool,
}

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = false;
    for _ in 0..context.options.knob(&MAX_ITERATIONS) {
        let order = func.reverse_post_order();
        changed |= order.len() < func.blocks().count() && func.remove_unreachable_blocks();
        let mut simplifier = Simplifier {
            is_header: find_headers(func, &order),
            is_going_backwards: false,
            func,
            symbols: context.symbols,
        };
        if !simplifier.sweep(&order, context) {
            break;
        }
        changed = true;
    }
    Changed::control_flow_if(changed)
}

fn find_headers(func: &Function, order: &[Block]) -> SecondaryMap<Block, bool> {
    let (mut seen, mut is_header) = (func.block_table::<bool>(), func.block_table());
    for &block in order {
        seen[block] = true;
        for &successor in func.successors(block) {
            is_header[successor] |= seen[successor];
        }
    }
    is_header
}

impl Simplifier<'_> {
    /// Going forwards, a chain of blocks merges in linear time and known conditions flow onward.
    /// Going backwards, nested `if`s flatten from the inside out.
    fn sweep(&mut self, order: &[Block], context: &mut Context) -> bool {
        let mut changed = false;
        for &block in order {
            changed |= self.visit(block, context);
        }
        // That may leave new chains, which are for the next forward sweep.
        if changed && self.func.remove_unreachable_blocks() {
            return true;
        }
        self.is_going_backwards = true;
        for &block in order.iter().rev() {
            if self.func.has_block(block) && blocks::bypass_empty(self, block) {
                context.log.count("empty blocks removed");
                changed = true;
            } else if changed {
                self.visit(block, context);
            }
        }
        changed
    }

    fn visit(&mut self, block: Block, context: &mut Context) -> bool {
        if !self.func.has_block(block) {
            return false;
        }
        let mut changed = false;
        while !self.is_cut_off(block)
            && let Some((_, event)) = self
                .rules_for(block)
                .iter()
                .find(|(rule, _)| rule(self, block))
        {
            context.log.count(event);
            changed = true;
        }
        let is_wide = |&next: &Block| self.func.predecessors(next).len() > WIDE_JOIN;
        if self.is_cut_off(block) && !self.func.successors(block).iter().any(is_wide) {
            self.func.remove_block(block);
        }
        changed
    }

    fn rules_for(&self, block: Block) -> &'static [(Rule, &'static str)] {
        match self.func.op(self.func.terminator(block)) {
            Op::Branch | Op::Switch => RULES,
            _ => &[ABSORB],
        }
    }

    fn is_cut_off(&self, block: Block) -> bool {
        self.func.predecessors(block).is_empty() && block != self.func.entry()
    }
}

/// Gives the phis of `block` an input from `new` like the one from `model`.
fn copy_phi_inputs(func: &mut Function, block: Block, model: Block, new: Block) {
    for phi in func.phis(block).collect::<Vec<_>>() {
        let input = input_from(func, phi, model);
        func.add_phi_input(phi, new, input);
    }
}

fn input_from(func: &Function, phi: Value, predecessor: Block) -> Value {
    func.phi_input(phi, predecessor)
        .expect("a phi has an input for each predecessor")
}
