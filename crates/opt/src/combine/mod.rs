//! Instruction combining: rewrites an instruction, and those that feed it, as something simpler.
//!
//! `(x + 1) + 2` becomes `x + 3`, and `x % 32u` becomes `x & 31`. Many rules save nothing at once, but
//! pick one *canonical* spelling among equal ones: a constant stands on the right, `x - 4` is
//! `x + -4`, and `x * 8` is `x << 3`. Value numbering then finds more expressions equal, and every
//! other pass has one form to look for.
//!
//! A worklist drives the rules: when an instruction changes, its users and operands are looked at
//! again. Each rule makes the code smaller or more canonical, so this ends. The rules are in files by
//! topic, and `simplify` holds those that need no new instruction.
//!
//! A rule's comment gives it as algebra, and its code uses the same letters: `x`, `y` and `z` for
//! values, and `a` and `b` for the constants `A` and `B`, or for conditions.
//!
//! Where a CPU and a GPU want different forms, the GPU's wins. A 64-bit operation costs two, so
//! they are narrowed; 8 and 16 bits save nothing. And a rule seldom gives up an `nsw`, since without
//! it `a[i + 1]` cannot share its address with `a[i]`.

mod arithmetic;
mod bitwise;
mod casts;
mod choice;
mod compare;
mod float;
mod memory;
pub mod patterns;
mod shifts;
pub mod simplify;

use crate::{
    Changed, Context, Knob, Log, Pass, Run, interprocedural::inline::make_direct, scalar::dce,
};
use cranelift_entity::SecondaryMap;
use simplify::{simplify, simplify_op};
use warpcc_analysis::{KnownBits, known_bits};
use warpcc_ir::{BinaryOp, Builder, Flags, Function, Int, Op, Symbols, Type, Value};

const MAX_ITERATIONS: Knob = Knob {
    name: "instcombine-max-iterations",
    default: 1000,
    description: "The most rewrites, for each instruction that the function has",
};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "instsimplify",
        Run::Function(simplify::run),
        "Replaces instructions by values that already exist",
    )
    .idempotent(),
    Pass::new(
        "instcombine",
        Run::Function(run),
        "Rewrites short sequences of instructions as simpler, canonical ones",
    )
    .with_knobs(&[MAX_ITERATIONS])
    .idempotent(),
];

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    // Unreachable code can hold `%x = add %x, 1`, on which the rules would never finish.
    let has_unreachable =
        dominators.preorder().len() < func.blocks().count() && func.remove_unreachable_blocks();
    let budget = context
        .options
        .knob(&MAX_ITERATIONS)
        .saturating_mul(func.instruction_count() as u64);
    let mut worklist = Worklist {
        stack: Vec::with_capacity(func.instruction_count()),
        is_queued: func.value_table(),
    };
    for &block in dominators.reverse_post_order().iter().rev() {
        func.insts_reversed(block)
            .for_each(|inst| worklist.push(inst));
    }
    let mut rewrites = 0;
    while rewrites < budget
        && let Some(inst) = worklist.pop()
    {
        if func.is_placed(inst) {
            let mut combiner = Combiner {
                func,
                symbols: context.symbols,
                inst,
                worklist: &mut worklist,
            };
            rewrites += u64::from(combiner.visit(&mut context.log));
        }
    }
    Changed::control_flow_if(has_unreachable) | Changed::instructions_if(rewrites > 0)
}

/// A stack that holds each instruction at most once.
struct Worklist {
    stack: Vec<Value>,
    is_queued: SecondaryMap<Value, bool>,
}

impl Worklist {
    fn push(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_queued[value], true) {
            self.stack.push(value);
        }
    }

    fn pop(&mut self) -> Option<Value> {
        let value = self.stack.pop()?;
        self.is_queued[value] = false;
        Some(value)
    }
}

/// The instruction being visited. A rule returns the value that replaces it, or the instruction
/// itself after changing it in place. A rule that returns `None` has changed nothing.
struct Combiner<'pass> {
    func: &'pass mut Function,
    symbols: &'pass Symbols,
    inst: Value,
    worklist: &'pass mut Worklist,
}

impl Combiner<'_> {
    fn visit(&mut self, log: &mut Log) -> bool {
        let inst = self.inst;
        if dce::is_dead(self.func, self.symbols, inst) {
            self.erase(inst);
            log.count("dead instructions removed");
            return true;
        }
        let first_new = self.func.value_capacity();
        let Some(result) = simplify(self.func, inst).or_else(|| self.apply_rules()) else {
            return false;
        };
        self.func
            .users(inst)
            .for_each(|user| self.worklist.push(user));
        self.worklist.push(result);
        for index in (first_new..self.func.value_capacity()).rev() {
            self.worklist.push(Value::from_u32(index as u32));
        }
        if result != inst {
            self.func.replace_uses(inst, result);
            self.erase(inst);
        }
        log.count("instructions combined");
        true
    }

    fn apply_rules(&mut self) -> Option<Value> {
        use BinaryOp::*;
        let ty = self.ty();
        let (op, operands) = self.func.view(self.inst);
        match (op, operands) {
            (_, &[left, right, ..])
                if op.is_commutative()
                    && self.func.is_constant(left)
                    && !self.func.is_constant(right) =>
            {
                self.set_operand(0, right);
                self.set_operand(1, left)
            }
            (Op::Binary(op), &[left, right]) if ty.is_int() => {
                let result = match op {
                    Add => self.add(left, right),
                    Sub => self.subtract(left, right),
                    Mul => self.multiply(left, right),
                    UDiv | SDiv | URem | SRem => self.divide(op, left, right),
                    Shl | LShr | AShr => self.shift(op, left, right),
                    _ => self.bitwise(op, left, right),
                };
                result.or_else(|| self.fold_into_select())
            }
            (Op::Binary(op), &[left, right]) if ty.is_float() => self
                .float_binary(op, left, right)
                .or_else(|| self.fold_into_select()),
            (Op::ICmp(predicate), &[left, right]) => self
                .compare(predicate, left, right)
                .or_else(|| self.fold_into_select()),
            (Op::FCmp(predicate), &[left, right]) => self.float_compare(predicate, left, right),
            (Op::Cast(op), &[value]) => self.convert(op, value).or_else(|| self.fold_into_select()),
            (Op::Select, &[condition, if_true, if_false]) => {
                self.select(condition, if_true, if_false)
            }
            (Op::Phi, _) => self.phi(),
            (Op::Freeze, &[value]) => self.freeze(value),
            (Op::Branch, &[condition]) => self.branch(condition),
            (Op::PtrAdd, &[base, offset]) => self.offset(base, offset),
            (Op::Load(access), &[address]) if access.is_plain() => self.load(address),
            (Op::Store(access), &[_, value]) if access.is_plain() => self.store(value),
            (Op::MemCopy { align, .. } | Op::MemSet { align }, &[to, source, length]) => {
                self.block_operation(to, source, length, align)
            }
            (Op::ExtractLane(lane), &[vector]) => self.extract_lane(vector, lane),
            (Op::Intrinsic(intrinsic), &[first, ..]) => self.intrinsic(intrinsic, first),
            (Op::CallIndirect(_), _) => {
                make_direct(self.func, self.symbols, self.inst).then_some(self.inst)
            }
            _ => None,
        }
    }

    /// An operand that loses a use may now be dead, or have the single use that some rule needs.
    fn release(&mut self, operand: Value) {
        if self.func.is_placed(operand) {
            self.worklist.push(operand);
            if self.func.uses(operand).len() == 2 {
                self.func
                    .users(operand)
                    .for_each(|user| self.worklist.push(user));
            }
        }
    }

    fn release_operands(&mut self, inst: Value) {
        for index in 0..self.func.operands(inst).len() {
            self.release(self.func.operand(inst, index));
        }
    }

    fn erase(&mut self, inst: Value) {
        self.release_operands(inst);
        self.func.erase(inst);
    }

    /// Removes the instruction, which yields nothing.
    fn remove(&mut self) -> Option<Value> {
        self.erase(self.inst);
        Some(self.inst)
    }

    fn set_operand(&mut self, index: usize, operand: Value) -> Option<Value> {
        self.release(self.func.operand(self.inst, index));
        self.func.set_operand(self.inst, index, operand);
        Some(self.inst)
    }

    /// Turns the instruction into another, in place, so that it keeps its name.
    fn turn_into(&mut self, op: Op, operands: &[Value], flags: Flags) -> Option<Value> {
        self.release_operands(self.inst);
        self.func.rewrite(self.inst, op, operands);
        self.func
            .set_flags(self.inst, flags & op.allowed_flags(self.ty()));
        Some(self.inst)
    }

    /// Turns the instruction into `left op constant`.
    fn turn_into_with(
        &mut self,
        op: Op,
        left: Value,
        constant: Int,
        flags: Flags,
    ) -> Option<Value> {
        let right = self.func.make_int(constant);
        self.turn_into(op, &[left, right], flags)
    }

    /// Builds an instruction ahead of the visited one, unless it simplifies.
    fn emit(&mut self, op: Op, ty: Type, operands: &[Value], flags: Flags) -> Value {
        simplify_op(self.func, op, ty, operands)
            .unwrap_or_else(|| self.builder().emit(op, ty, operands, flags))
    }

    fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.emit(op, self.func.ty(left), &[left, right], Flags::NONE)
    }

    fn binary_with(&mut self, op: Op, left: Value, constant: i128) -> Value {
        let right = self.func.int(self.func.ty(left), constant);
        self.binary(op, left, right)
    }

    fn not(&mut self, value: Value) -> Value {
        self.binary_with(Op::XOR, value, -1)
    }

    fn builder(&mut self) -> Builder<'_> {
        Builder::before(self.func, self.inst)
    }

    fn ty(&self) -> Type {
        self.func.ty(self.inst)
    }

    /// A constant of the visited instruction's type.
    fn int(&self, value: i128) -> Int {
        Int::new(self.ty().bits(), value)
    }

    fn flags(&self) -> Flags {
        self.func.flags(self.inst)
    }

    /// The promises that both the visited instruction and `other` make.
    fn shared_flags(&self, other: Value) -> Flags {
        self.flags() & self.func.flags(other)
    }

    /// Whether a value goes away with its one user, so that rebuilding it adds nothing.
    fn is_private(&self, value: Value) -> bool {
        self.func.has_one_use(value)
    }

    fn known(&self, value: Value) -> KnownBits {
        known_bits(self.func, self.symbols, value)
    }
}
