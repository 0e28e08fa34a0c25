//! What the loop passes share: finding the loop, sizing its body, and copying it.

use crate::Context;
use crate::combine::simplify::simplify;
use smallvec::SmallVec;
use warpcc_analysis::{Evolution, gpu_rules};
use warpcc_ir::{Block, Copier, Function, Intrinsic, Op, Uniformity, Value};

/// The values of a header's phis in one iteration.
pub(super) type State = SmallVec<[Value; 8]>;

pub(super) fn loop_at(func: &Function, header: Block, context: &mut Context) -> Option<Evolution> {
    Evolution::of(func, context.analyses.loops(func), header)
}

/// Roughly how many machine instructions an instruction becomes.
pub(super) fn size_of(func: &Function, inst: Value) -> u64 {
    match func.view(inst) {
        (
            Op::Phi
            | Op::Jump
            | Op::Freeze
            | Op::Extract(_)
            | Op::ExtractLane(_)
            | Op::InsertLane(_),
            _,
        ) => 0,
        (Op::BITCAST | Op::SEXT | Op::ZEXT | Op::TRUNC, _) => 0,
        (
            Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd | Intrinsic::Assume),
            _,
        ) => 0,
        (Op::PtrAdd, &[_, offset]) if func.is_constant(offset) => 0,
        (Op::Binary(op), &[_, divisor]) if op.is_division() && !func.is_constant(divisor) => 16,
        (Op::Binary(warpcc_ir::BinaryOp::FDiv) | Op::Intrinsic(Intrinsic::Sqrt), _) => 10,
        (Op::Call(_) | Op::CallIndirect(_), arguments) => 10 + arguments.len() as u64,
        _ => 1,
    }
}

pub(super) fn size_of_loop(func: &Function, the_loop: &Evolution) -> u64 {
    the_loop.insts(func).map(|inst| size_of(func, inst)).sum()
}

/// GPU rule 3: whether the loop may be copied, when values such as `deciders` pick the copy.
pub(super) fn may_copy_under(
    func: &Function,
    the_loop: &Evolution,
    deciders: &[Value],
    context: &mut Context,
) -> bool {
    let needed = gpu_rules::uniformity_to_copy_blocks(func, context.symbols, the_loop.blocks());
    needed == Uniformity::Divergent || {
        let divergence = context.analyses.divergence(func, context.symbols);
        deciders
            .iter()
            .all(|&value| divergence.of_value_in(func, value, the_loop.preheader) <= needed)
    }
}

pub(super) fn initial_state(func: &Function, the_loop: &Evolution) -> State {
    func.phis(the_loop.header)
        .map(|phi| the_loop.initial(func, phi))
        .collect()
}

/// Makes copies of a loop. Each copy leaves to the loop's own exits, whose phis get inputs from it.
pub(super) struct LoopCopier<'a> {
    the_loop: &'a Evolution,
    /// For each phi of an exit: the phi, an exiting block, and the input from that block.
    exit_inputs: Vec<(Value, Block, Value)>,
    /// The next copy is laid out after this block.
    pub after: Block,
}

/// One iteration, with no phis in its header. Its latch still jumps to that header.
pub(super) struct Iteration {
    pub copies: Copier,
    pub header: Block,
    pub latch: Block,
    /// What the header's phis hold next.
    pub next: State,
}

impl Iteration {
    /// Sends the back edge on to `next`.
    pub fn continue_at(&self, func: &mut Function, next: Block) {
        func.retarget(self.latch, self.header, next);
    }
}

impl<'a> LoopCopier<'a> {
    pub fn new(func: &Function, the_loop: &'a Evolution) -> Self {
        let edges = the_loop.loops.exit_edges(func, the_loop.id);
        let inputs = edges.flat_map(|(from, exit)| {
            func.phis(exit)
                .filter_map(move |phi| Some((phi, from, func.phi_input(phi, from)?)))
        });
        LoopCopier {
            the_loop,
            exit_inputs: inputs.collect(),
            after: the_loop.preheader,
        }
    }

    /// A whole second loop. Its header's phis expect the original's preheader, which the caller mends.
    pub fn copy_loop(&mut self, func: &mut Function) -> Copier {
        self.copy(func, Copier::default(), false)
    }

    /// The iteration that starts from `state`, with whatever that makes constant folded away.
    pub fn copy_iteration(&mut self, func: &mut Function, state: &[Value]) -> Iteration {
        let the_loop = self.the_loop;
        let mut copies = Copier::default();
        func.phis(the_loop.header)
            .zip(state)
            .for_each(|(phi, &value)| copies.substitute(phi, value));
        let copies = self.copy(func, copies, true);
        let (header, latch) = (copies.block(the_loop.header), copies.block(the_loop.latch));
        func.set_unroll_hint(header, None);
        let next = func
            .phis(the_loop.header)
            .map(|phi| copies.value(the_loop.next(func, phi)))
            .collect();
        Iteration {
            copies,
            header,
            latch,
            next,
        }
    }

    fn copy(&mut self, func: &mut Function, mut copies: Copier, folds: bool) -> Copier {
        let blocks = self.the_loop.blocks();
        copies.folds = folds;
        copies.copy_blocks(func, blocks, self.after);
        self.after = copies.block(blocks[blocks.len() - 1]);
        if folds {
            let originals: Vec<Value> = self
                .the_loop
                .insts(func)
                .filter(|&inst| !matches!(func.op(inst), Op::Phi))
                .collect();
            fold_copies(func, &mut copies, &originals);
        }
        for &(phi, from, input) in &self.exit_inputs {
            func.add_phi_input(phi, copies.block(from), copies.value(input));
        }
        copies
    }
}

/// Simplifies the copies of `originals`, and keeps `copies` pointing at what is left.
pub(super) fn fold_copies(func: &mut Function, copies: &mut Copier, originals: &[Value]) {
    for &original in originals {
        let copy = copies.value(original);
        if func.is_placed(copy)
            && let Some(simpler) = simplify(func, copy)
        {
            func.replace(copy, simpler);
            copies.substitute(original, simpler);
        }
    }
}

/// Makes the branch that ends `block` go the way that it goes when its condition is `outcome`.
pub(super) fn decide_branch(func: &mut Function, block: Block, outcome: bool) {
    let target = func.targets(func.terminator(block))[usize::from(!outcome)];
    func.set_jump(block, target);
}

/// Deletes the original, once nothing enters it.
pub(super) fn remove_loop(func: &mut Function, the_loop: &Evolution) {
    for &block in the_loop.blocks().iter().rev() {
        func.remove_block(block);
    }
}
