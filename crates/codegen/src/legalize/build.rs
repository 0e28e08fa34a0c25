//! Shorthands that let an expansion read like the formula that it builds.

use smallvec::SmallVec;
use warpcc_ir::{
    BinaryOp, Block, Builder, Flags, IntPredicate, Intrinsic, Op, Position, Type, Value,
};

pub type Values = SmallVec<[Value; 4]>;

/// An integer operand: a value, or a number that takes the type of the other operand.
pub trait IntOperand {
    fn like(self, builder: &mut Builder, other: Value) -> Value;
}

impl IntOperand for Value {
    fn like(self, _: &mut Builder, _: Value) -> Value {
        self
    }
}

impl IntOperand for i128 {
    fn like(self, builder: &mut Builder, other: Value) -> Value {
        builder.func.int(builder.func.ty(other), self)
    }
}

/// The blocks around a loop that an expansion adds.
#[derive(Clone, Copy)]
pub struct NewLoop {
    /// What came before the instruction being expanded. It has no terminator yet.
    pub before: Block,
    pub body: Block,
    /// The instruction being expanded, and what follows it.
    pub after: Block,
}

pub trait Shorthand {
    /// An integer operation with no flags. One that changes nothing is no instruction.
    fn apply(&mut self, op: BinaryOp, left: Value, right: impl IntOperand) -> Value;
    fn compare(&mut self, predicate: IntPredicate, left: Value, right: impl IntOperand) -> Value;
    fn negate(&mut self, value: Value) -> Value;
    fn negate_if(&mut self, condition: Value, value: Value) -> Value;
    /// An intrinsic whose result has the type of its first operand.
    fn call(&mut self, intrinsic: Intrinsic, operands: &[Value]) -> Value;
    fn leading_zeros(&mut self, value: Value) -> Value;
    /// The bits of a value, as an integer of the same size.
    fn bits_of(&mut self, value: Value) -> Value;
    fn operands_of(&self, inst: Value) -> Values;
    /// The operation and flags of `inst`, on other operands.
    fn repeat(&mut self, inst: Value, ty: Type, operands: &[Value]) -> Value;
    /// Splits the block at `inst`, and leaves the builder at the end of the first part.
    fn open_loop(&mut self, inst: Value) -> NewLoop;
    /// Ends the body, which runs again if `again` holds, and returns to the expanded instruction.
    fn close_loop(&mut self, blocks: NewLoop, again: Value);
}

impl Shorthand for Builder<'_> {
    fn apply(&mut self, op: BinaryOp, left: Value, right: impl IntOperand) -> Value {
        let right = right.like(self, left);
        let ignores_zero = op.is_shift() || matches!(op, BinaryOp::Add | BinaryOp::Or);
        if ignores_zero && self.func.as_int(right).is_some_and(|int| int.is_zero()) {
            return left;
        }
        self.binary(op, left, right, Flags::NONE)
    }

    fn compare(&mut self, predicate: IntPredicate, left: Value, right: impl IntOperand) -> Value {
        let right = right.like(self, left);
        self.icmp(predicate, left, right)
    }

    fn negate(&mut self, value: Value) -> Value {
        let zero = 0.like(self, value);
        self.apply(BinaryOp::Sub, zero, value)
    }

    fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let negated = self.negate(value);
        self.select(condition, negated, value)
    }

    fn call(&mut self, intrinsic: Intrinsic, operands: &[Value]) -> Value {
        self.intrinsic(intrinsic, self.func.ty(operands[0]), operands)
    }

    fn leading_zeros(&mut self, value: Value) -> Value {
        let zero_is_poison = self.func.bool(false);
        self.call(Intrinsic::LeadingZeros, &[value, zero_is_poison])
    }

    fn bits_of(&mut self, value: Value) -> Value {
        self.reinterpret(value, Type::Int(self.func.ty(value).bits() as u8))
    }

    fn operands_of(&self, inst: Value) -> Values {
        self.func.operands(inst).into()
    }

    fn repeat(&mut self, inst: Value, ty: Type, operands: &[Value]) -> Value {
        let flags = self.func.flags(inst) - Flags::POISONING;
        self.emit(self.func.op(inst), ty, operands, flags)
    }

    fn open_loop(&mut self, inst: Value) -> NewLoop {
        let before = self.func.parent(inst);
        let after = self.func.split_block_before(inst, "expanded.end");
        let body = self.func.insert_block_after(before, "expanded.loop");
        self.func.erase(self.func.terminator(before));
        self.position = Position::End(before);
        NewLoop {
            before,
            body,
            after,
        }
    }

    fn close_loop(&mut self, blocks: NewLoop, again: Value) {
        self.terminate(Op::Branch, &[again], &[blocks.body, blocks.after]);
        self.position = Position::Before(self.func.first_non_phi(blocks.after));
    }
}
