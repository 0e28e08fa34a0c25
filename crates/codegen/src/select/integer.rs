//! Integer arithmetic, logic, comparisons and `select`.
//!
//! The hardware's integer unit multiplies and adds in one step, and can make a 64-bit result from
//! 32-bit factors. So `base + 4 * (i64) index`, three operations in the IR, is one `mad.wide`.

use super::{Selector, typed};
use crate::types;
use warpcc_ir::{BinaryOp, Flags, IntPredicate, Op, Type, Value};
use warpcc_ptx::{self as ptx, Comparison, Instruction, Modifier, Opcode, Operand};

/// A product of two integers of half its width.
#[derive(Clone, Copy)]
struct WideProduct {
    left: Value,
    right: Factor,
    signed: bool,
}

#[derive(Clone, Copy)]
enum Factor {
    Value(Value),
    Constant(i64),
}

/// The ways in which a 64-bit value is the extension of a 32-bit one.
#[derive(Clone, Copy)]
struct Extension {
    narrow: Factor,
    as_signed: bool,
    as_unsigned: bool,
}

impl Selector<'_> {
    pub fn integer_binary(&mut self, inst: Value, op: BinaryOp) {
        let (left, right) = (self.func.operand(inst, 0), self.func.operand(inst, 1));
        if let Some(product) = self.wide_product(inst) {
            let instruction = self.multiply_wide(Opcode::Mul, product);
            return self.define(inst, instruction);
        }
        let (signed, unsigned) = (
            self.integer_type(inst, true),
            self.integer_type(inst, false),
        );
        let instruction = match op {
            BinaryOp::Add => return self.add(inst, left, right),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => return self.logic(inst, op),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => return self.shift(inst, op),
            BinaryOp::Sub if self.func.as_int(left).is_some_and(|int| int.is_zero()) => {
                return self.define_from(inst, typed(Opcode::Neg, signed), &[right]);
            }
            BinaryOp::Sub => typed(Opcode::Sub, signed),
            BinaryOp::Mul => Instruction::new(Opcode::Mul)
                .with(Modifier::Lo)
                .with(signed),
            BinaryOp::SDiv => typed(Opcode::Div, signed),
            BinaryOp::UDiv => typed(Opcode::Div, unsigned),
            BinaryOp::SRem => typed(Opcode::Rem, signed),
            BinaryOp::URem => typed(Opcode::Rem, unsigned),
            _ => unreachable!("{op} is not an integer operation"),
        };
        self.define_from(inst, instruction, &[left, right]);
    }

    /// The type for arithmetic on the whole register of `value`.
    pub fn integer_type(&self, value: Value, signed: bool) -> ptx::Type {
        types::integer(types::register_bits(self.func.ty(value)), signed)
    }

    /// A sum of integers, or of a pointer and an offset.
    ///
    /// ptxas turns a `mad.wide` by a power of two into a shift-and-add of each half, which can read
    /// a kernel's parameter in place and so saves the base's two registers. Of any other `mad.wide`,
    /// and of two that share a product, it makes longer code than of `mul.wide` and `add`.
    pub fn add(&mut self, inst: Value, left: Value, right: Value) {
        let ty = self.integer_type(inst, true);
        for (product, addend) in [(right, left), (left, right)] {
            if !self.can_absorb(inst, product) {
                continue;
            }
            let instruction = match (self.wide_product(product), self.func.view(product)) {
                (Some(wide), (Op::SHL, _)) => self.multiply_wide(Opcode::Mad, wide),
                (None, (Op::MUL, &[first, second])) => {
                    let factors = [self.read(first), self.read(second)];
                    Instruction::new(Opcode::Mad)
                        .with(Modifier::Lo)
                        .with(ty)
                        .args(factors)
                }
                _ => continue,
            };
            return self.define_from(inst, instruction, &[addend]);
        }
        self.define_from(inst, typed(Opcode::Add, ty), &[left, right]);
    }

    fn wide_product(&self, value: Value) -> Option<WideProduct> {
        if self.func.ty(value) != Type::I64 {
            return None;
        }
        let (left, right) = match self.func.view(value) {
            (Op::MUL, &[left, right]) => (self.extension(left)?, self.extension(right)?),
            (Op::SHL, &[left, amount]) => {
                let amount = self.func.as_int(amount)?.unsigned();
                (
                    self.extension(left)?,
                    constant_extension(1 << amount.min(64)),
                )
            }
            _ => return None,
        };
        let Factor::Value(narrow) = left.narrow else {
            return None;
        };
        let signed = !(left.as_unsigned && right.as_unsigned);
        (!signed || left.as_signed && right.as_signed).then_some(WideProduct {
            left: narrow,
            right: right.narrow,
            signed,
        })
    }

    fn extension(&self, value: Value) -> Option<Extension> {
        match self.func.view(value) {
            (op @ (Op::SEXT | Op::ZEXT), &[narrow]) if self.func.ty(narrow) == Type::I32 => {
                Some(Extension {
                    narrow: Factor::Value(narrow),
                    as_signed: op == Op::SEXT || self.func.flags(value).contains(Flags::NNEG),
                    as_unsigned: op == Op::ZEXT,
                })
            }
            _ => Some(constant_extension(self.func.as_int(value)?.signed())),
        }
    }

    fn multiply_wide(&mut self, opcode: Opcode, product: WideProduct) -> Instruction {
        let left = self.read(product.left);
        let right = match product.right {
            Factor::Value(value) => self.read(value),
            Factor::Constant(number) => number.into(),
        };
        Instruction::new(opcode)
            .with(Modifier::Wide)
            .with(types::integer(32, product.signed))
            .args([left, right])
    }

    fn logic(&mut self, inst: Value, op: BinaryOp) {
        let ty = types::register_type(self.func.ty(inst));
        let (left, right) = (self.func.operand(inst, 0), self.func.operand(inst, 1));
        if let Some(operand) = self.complement_of(inst) {
            return self.define_from(inst, typed(Opcode::Not, ty), &[operand]);
        }
        if let Some(halves) = self.joined_halves(inst) {
            let halves = halves.map(|half| self.read_register(half));
            return self.define(inst, typed(Opcode::Mov, ty).arg(Operand::vector(halves)));
        }
        if let Some((whole, start, length)) = self.bit_field(inst) {
            let whole = self.read(whole);
            return self.define(
                inst,
                typed(Opcode::Bfe, ptx::Type::U32)
                    .arg(whole)
                    .args([start, length]),
            );
        }
        let opcode = match op {
            BinaryOp::And => Opcode::And,
            BinaryOp::Or => Opcode::Or,
            _ => Opcode::Xor,
        };
        self.define_from(inst, typed(opcode, ty), &[left, right]);
    }

    /// The halves of `zext low | zext high << half the width`.
    fn joined_halves(&self, value: Value) -> Option<[Value; 2]> {
        let func = self.func;
        let half = func.ty(value).bits() / 2;
        let narrow = |wide: Value| match func.view(wide) {
            (Op::ZEXT, &[narrow]) if half >= 16 && func.ty(narrow).bits() == half => Some(narrow),
            _ => None,
        };
        let (Op::OR, &[left, right]) = func.view(value) else {
            return None;
        };
        [(left, right), (right, left)]
            .into_iter()
            .find_map(|(low, raised)| match func.view(raised) {
                (Op::SHL, &[high, amount]) if func.as_int(amount)?.unsigned() == half.into() => {
                    Some([narrow(low)?, narrow(high)?])
                }
                _ => None,
            })
    }

    /// The word, first bit and length of `word >> start & mask`.
    fn bit_field(&self, value: Value) -> Option<(Value, i64, i64)> {
        let func = self.func;
        let (Op::AND, &[shifted, mask]) = func.view(value) else {
            return None;
        };
        let (Op::LSHR | Op::ASHR, &[word, start]) = func.view(shifted) else {
            return None;
        };
        let (mask, start) = (func.as_int(mask)?, func.as_int(start)?.signed() as i64);
        let length = i64::from(mask.wrapping_add(mask.with_value(1)).exact_log2()?);
        let is_field =
            func.ty(value) == Type::I32 && length > 0 && (0..=32 - length).contains(&start);
        (is_field && self.can_absorb(value, shifted)).then_some((word, start, length))
    }

    fn shift(&mut self, inst: Value, op: BinaryOp) {
        let instruction = match op {
            BinaryOp::Shl => typed(Opcode::Shl, types::register_type(self.func.ty(inst))),
            _ => typed(Opcode::Shr, self.integer_type(inst, op == BinaryOp::AShr)),
        };
        let operands = [
            self.read(self.func.operand(inst, 0)),
            self.low_word(self.func.operand(inst, 1)),
        ];
        self.define(inst, instruction.args(operands));
    }

    /// An integer truncated, or extended with zeros, to 32 bits.
    pub fn low_word(&mut self, value: Value) -> Operand {
        if let Some(int) = self.func.as_int(value) {
            return Operand::Int(int.resize_unsigned(32).signed() as i64);
        }
        match self.func.view(value) {
            _ if self.func.ty(value) == Type::I32 => self.read(value),
            (Op::SEXT | Op::ZEXT, &[narrow]) if self.func.ty(narrow) == Type::I32 => {
                self.read(narrow)
            }
            _ => {
                let from = types::integer(self.func.ty(value).bits(), false);
                let convert = typed(Opcode::Cvt, ptx::Type::U32)
                    .with(from)
                    .arg(self.read_register(value));
                self.temporary(ptx::Type::U32, convert).into()
            }
        }
    }

    pub fn compare_integers(&mut self, inst: Value, predicate: IntPredicate) {
        let comparison = match predicate.unsigned() {
            IntPredicate::Eq => Comparison::Eq,
            IntPredicate::Ne => Comparison::Ne,
            IntPredicate::Ult => Comparison::Lt,
            IntPredicate::Ule => Comparison::Le,
            IntPredicate::Ugt => Comparison::Gt,
            _ => Comparison::Ge,
        };
        let operands = self.func.operands(inst);
        let ty = self.integer_type(
            operands[0],
            predicate.is_signed() || predicate.is_equality(),
        );
        self.define_from(
            inst,
            Instruction::new(Opcode::Setp).with(comparison).with(ty),
            operands,
        );
    }

    pub fn choose(&mut self, inst: Value) {
        let &[condition, if_true, if_false] = self.func.operands(inst) else {
            unreachable!("a select has three operands")
        };
        if self.func.ty(inst) == Type::I1 {
            return self.choose_predicate(inst, condition, if_true, if_false);
        }
        let choices = [self.read_bits(if_true), self.read_bits(if_false)];
        self.define_choice(inst, condition, choices);
    }

    pub fn define_choice(&mut self, inst: Value, condition: Value, mut choices: [Operand; 2]) {
        let guard = self.guard(condition);
        if guard.negated {
            choices.reverse();
        }
        let ty = types::register_type(self.func.ty(inst));
        self.define(
            inst,
            typed(Opcode::Selp, ty).args(choices).arg(guard.predicate),
        );
    }

    /// There is no `selp` of predicates. Most are `&&` or `||`, with one side a constant.
    fn choose_predicate(&mut self, inst: Value, condition: Value, if_true: Value, if_false: Value) {
        let logic = |opcode| typed(opcode, ptx::Type::Pred);
        let [when_true, when_false] =
            [if_true, if_false].map(|side| self.func.as_int(side).map(|int| int.is_one()));
        let (opcode, wants_opposite, other) = match (when_true, when_false) {
            (Some(true), _) => (Opcode::Or, false, if_false),
            (_, Some(false)) => (Opcode::And, false, if_true),
            (Some(false), _) => (Opcode::And, true, if_false),
            (_, Some(true)) => (Opcode::Or, true, if_true),
            (None, None) => {
                let [condition, if_true, if_false] =
                    [condition, if_true, if_false].map(|value| self.read_register(value));
                let differ = self.temporary(
                    ptx::Type::Pred,
                    logic(Opcode::Xor).args([if_true, if_false]),
                );
                let flips = self.temporary(
                    ptx::Type::Pred,
                    logic(Opcode::And).args([differ, condition]),
                );
                return self.define(inst, logic(Opcode::Xor).args([flips, if_false]));
            }
        };
        let guard = self.guard(condition);
        let mut condition = guard.predicate;
        if guard.negated != wants_opposite {
            condition = self.temporary(ptx::Type::Pred, logic(Opcode::Not).arg(condition));
        }
        self.define_from(inst, logic(opcode).arg(condition), &[other]);
    }
}

fn constant_extension(number: i128) -> Extension {
    Extension {
        narrow: Factor::Constant(number as i64),
        as_signed: i32::try_from(number).is_ok(),
        as_unsigned: u32::try_from(number).is_ok(),
    }
}
