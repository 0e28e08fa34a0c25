//! Blocks and branches. Code that can never run is not lowered at all, where that is easy to see.

use warpcc_ir::{self as ir, Block, Flags, IntPredicate, Op, Position, Value};
use warpcc_sema::program::{Expr, ExprKind, UnaryOp};

use super::Lowering;

pub struct Control {
    /// The block being filled. It has no terminator yet, unless `is_closed`.
    block: Block,
    is_closed: bool,
    is_reachable: bool,
    has_dead_blocks: bool,
}

impl Control {
    pub fn new(entry: Block) -> Control {
        Control {
            block: entry,
            is_closed: false,
            is_reachable: true,
            has_dead_blocks: false,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn is_reachable(&self) -> bool {
        self.control.is_reachable
    }

    pub(super) fn current_block(&self) -> Block {
        self.control.block
    }

    pub(super) fn new_block(&mut self, name: &'static str) -> Block {
        self.builder.func.append_block(name)
    }

    /// Continues in `block`, which all forward jumps to it have been made for.
    pub(super) fn enter(&mut self, block: Block) {
        self.end_block(Op::Unreachable, &[], &[]);
        self.builder
            .func
            .move_block_after(block, self.control.block);
        self.builder.position = Position::End(block);
        let is_reachable = !self.builder.func.predecessors(block).is_empty();
        let has_dead_blocks = self.control.has_dead_blocks || !is_reachable;
        self.control = Control {
            block,
            is_closed: false,
            is_reachable,
            has_dead_blocks,
        };
    }

    /// Falls into `block`, which later jumps may reach even if nothing has so far.
    pub(super) fn enter_label(&mut self, block: Block) {
        self.jump(block);
        self.enter(block);
        self.control.is_reachable = true;
    }

    /// Goes on in a block that nothing jumps to, after a call that never returns.
    pub(super) fn enter_dead_code(&mut self) {
        let dead = self.new_block("unreachable");
        self.enter(dead);
    }

    /// Leaves the current block open, for `reopen` to finish once its targets are known.
    pub(super) fn suspend_block(&mut self) -> Block {
        (self.control.is_closed, self.control.is_reachable) = (true, false);
        self.control.block
    }

    /// Runs `finish`, which must end `block`, and then returns to the current block.
    pub(super) fn reopen(&mut self, block: Block, finish: impl FnOnce(&mut Self)) {
        let current = std::mem::replace(&mut self.control, Control::new(block));
        self.builder.position = Position::End(block);
        finish(self);
        self.control = Control {
            has_dead_blocks: current.has_dead_blocks || self.control.has_dead_blocks,
            ..current
        };
        self.builder.position = Position::End(self.control.block);
    }

    /// Ends the current block, if it is still open. A dead block leads nowhere.
    pub(super) fn end_block(&mut self, op: Op, operands: &[Value], targets: &[Block]) {
        match (self.control.is_closed, self.control.is_reachable) {
            (true, _) => {}
            (false, true) => _ = self.build().terminate(op, operands, targets),
            (false, false) => _ = self.builder.terminate(Op::Unreachable, &[], &[]),
        }
        (self.control.is_closed, self.control.is_reachable) = (true, false);
    }

    pub(super) fn jump(&mut self, target: Block) {
        self.end_block(Op::Jump, &[], &[target]);
    }

    pub(super) fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        match self.builder.func.as_int(condition) {
            Some(known) => self.jump(if known.is_zero() { if_false } else { if_true }),
            None => self.end_block(Op::Branch, &[condition], &[if_true, if_false]),
        }
    }

    /// Branches on a `bool` expression. `&&`, `||` and `!` become branches and yield no value.
    pub(super) fn branch_on(&mut self, condition: &Expr, if_true: Block, if_false: Block) {
        if !self.is_reachable() {
            return;
        }
        match &*condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch_on(operand, if_false, if_true),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let is_and = matches!(*condition.kind, ExprKind::And(..));
                let rest = self.new_block(if is_and { "and.right" } else { "or.right" });
                self.branch_on(
                    left,
                    if is_and { rest } else { if_true },
                    if is_and { if_false } else { rest },
                );
                self.enter(rest);
                self.conditionally(|this| this.branch_on(right, if_true, if_false));
            }
            _ => {
                let value = self.value(condition);
                self.at(condition.span, |this| this.branch(value, if_true, if_false));
            }
        }
    }

    /// Lowers `condition ? then : otherwise` with `lower_arm`, and joins the values it yields, if any.
    pub(super) fn choose(
        &mut self,
        condition: &Expr,
        arms: [&Expr; 2],
        mut lower_arm: impl FnMut(&mut Self, &Expr) -> Option<Value>,
    ) -> Option<Value> {
        let blocks = [
            self.new_block("select.true"),
            self.new_block("select.false"),
        ];
        let end = self.new_block("select.end");
        self.branch_on(condition, blocks[0], blocks[1]);
        let mut inputs = Vec::new();
        for (block, arm) in blocks.into_iter().zip(arms) {
            self.enter(block);
            if self.is_reachable() {
                let value = self.conditionally(|this| lower_arm(this, arm));
                inputs.extend(
                    value
                        .filter(|_| self.is_reachable())
                        .map(|value| (self.current_block(), value)),
                );
                self.jump(end);
            }
        }
        self.enter(end);
        self.join(&inputs)
    }

    /// The value that arrives in the current block from each of its predecessors.
    pub(super) fn join(&mut self, inputs: &[(Block, Value)]) -> Option<Value> {
        match *inputs {
            [] => None,
            [(_, only)] => Some(only),
            [(_, first), ..] => {
                let (block, ty) = (self.current_block(), self.type_of(first));
                Some(self.build().phi(block, ty, inputs))
            }
        }
    }

    /// Runs `then` only where `condition` holds.
    pub(super) fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let (body, end) = (self.new_block("when"), self.new_block("when.end"));
        self.branch(condition, body, end);
        self.enter(body);
        self.conditionally(then);
        self.jump(end);
        self.enter(end);
    }

    /// Runs `body` with each `i64` index below `count`, in rising order.
    pub(super) fn repeat(&mut self, count: Value, mut body: impl FnMut(&mut Self, Value)) {
        if !self.is_reachable() {
            return;
        }
        let (header, inside, end) = (
            self.new_block("each"),
            self.new_block("each.body"),
            self.new_block("each.end"),
        );
        let (before, zero) = (self.current_block(), self.int(ir::Type::I64, 0));
        self.enter_label(header);
        let index = self.build().phi(header, ir::Type::I64, &[(before, zero)]);
        let is_inside = self.build().icmp(IntPredicate::Ult, index, count);
        self.branch(is_inside, inside, end);
        self.enter(inside);
        body(self, index);
        if self.is_reachable() {
            let next = self
                .build()
                .binary_int(ir::BinaryOp::Add, index, 1, Flags::NO_WRAP);
            self.builder
                .func
                .add_phi_input(index, self.control.block, next);
        }
        self.jump(header);
        self.enter(end);
    }

    pub(super) fn finish_blocks(&mut self) {
        self.end_block(Op::Unreachable, &[], &[]);
        if self.control.has_dead_blocks {
            self.builder.func.remove_unreachable_blocks();
        }
    }

    /// Makes a place for instructions where there may be none, as after a `return`.
    pub(super) fn reopen_if_closed(&mut self) {
        if self.control.is_closed {
            self.enter_dead_code();
        }
    }

    /// Treats the code that follows as live, because a label inside it can be jumped to.
    pub(super) fn assume_reachable(&mut self) {
        self.reopen_if_closed();
        self.control.is_reachable = true;
    }
}
