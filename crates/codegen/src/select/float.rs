//! Floating-point arithmetic and comparisons.
//!
//! In PTX a `mul` or an `add` with no rounding mode is one that ptxas may fuse with its neighbour,
//! and one with `.rn` is not. So an operation that lacks the `contract` flag states its rounding.

use super::{Selector, typed};
use crate::{Division, types};
use warpcc_ir::{
    ApproximateOp, BinaryOp, Flags, FloatPredicate, Intrinsic, Op, RoundedOp, Rounding, Type, Use,
    Value,
};
use warpcc_ptx::{self as ptx, Comparison, Instruction, Modifier, Opcode, Operand};
use warpcc_target::PtxVersion;

/// A product with more users than this is kept, and its users are not examined.
const MOST_FUSED_USERS: usize = 4;

/// A sum or a difference as `fma`.
struct Fusion {
    product: Value,
    operands: [Value; 3],
    /// The operand, a constant, that changes sign.
    negated: Option<usize>,
}

impl Selector<'_> {
    pub fn float_binary(&mut self, inst: Value, op: BinaryOp) {
        let opcode = match op {
            BinaryOp::FDiv => return self.float_division(inst),
            BinaryOp::FAdd => Opcode::Add,
            BinaryOp::FSub => Opcode::Sub,
            _ => Opcode::Mul,
        };
        if let Some(fusion) = self.fused_product(inst) {
            return self.fuse(inst, fusion);
        }
        self.float_operation(
            inst,
            Instruction::new(opcode).with_if(!self.may_contract(inst), Modifier::Rn),
        );
    }

    fn may_contract(&self, inst: Value) -> bool {
        self.context.options.fmad && self.func.flags(inst).contains(Flags::CONTRACT)
    }

    /// The product of a sum that becomes an `fma`. The product must then vanish, or its factors
    /// would stay live beside it.
    fn fused_product(&self, sum: Value) -> Option<Fusion> {
        let func = self.func;
        let vanishes = |product: Value| {
            func.uses(product).len() <= MOST_FUSED_USERS
                && func
                    .uses(product)
                    .iter()
                    .all(|&usage| self.fusion(usage).is_some())
        };
        let fusions = [0, 1]
            .into_iter()
            .filter_map(|index| self.fusion(Use { user: sum, index }));
        fusions
            .filter(|fusion| vanishes(fusion.product))
            .min_by_key(|fusion| func.uses(fusion.product).len())
    }

    /// How a product could fuse into this use of it. An `fma` cannot subtract, so a difference
    /// fuses only if there is a constant to negate; ptxas sees to the others.
    fn fusion(&self, usage: Use) -> Option<Fusion> {
        let func = self.func;
        let (Op::Binary(op), &[left, right]) = func.view(usage.user) else {
            return None;
        };
        let (product, addend) = if usage.index == 0 {
            (left, right)
        } else {
            (right, left)
        };
        let (Op::Binary(BinaryOp::FMul), &[first, second]) = func.view(product) else {
            return None;
        };
        let operands = [first, second, addend];
        let is_literal = |&index: &usize| {
            func.ty(product).bits() >= 32 && func.as_float(operands[index]).is_some()
        };
        let negated = match (op, usage.index) {
            (BinaryOp::FAdd, _) => None,
            (BinaryOp::FSub, 0) => Some(Some(2).filter(is_literal)?),
            (BinaryOp::FSub, _) => Some([1, 0].into_iter().find(is_literal)?),
            _ => return None,
        };
        let is_allowed = self.may_contract(product) && self.may_contract(usage.user);
        (is_allowed && left != right && func.parent(product) == func.parent(usage.user)).then_some(
            Fusion {
                product,
                operands,
                negated,
            },
        )
    }

    fn fuse(&mut self, inst: Value, fusion: Fusion) {
        let mut operands = fusion.operands.map(|operand| self.read(operand));
        match fusion.negated.map(|index| &mut operands[index]) {
            Some(Operand::F32(bits)) => *bits ^= 1 << 31,
            Some(Operand::F64(bits)) => *bits ^= 1 << 63,
            _ => {}
        }
        let ty = self.func.ty(inst);
        let fma = Instruction::new(Opcode::Fma)
            .with(Modifier::Rn)
            .with_if(self.flushes(ty), Modifier::Ftz);
        self.define(inst, fma.with(types::float(ty)).args(operands));
    }

    fn float_division(&mut self, inst: Value) {
        let (dividend, divisor) = (self.func.operand(inst, 0), self.func.operand(inst, 1));
        let division = match self.func.ty(inst) {
            Type::F32 if self.func.flags(inst).contains(Flags::AFN) => Division::Approximate,
            Type::F32 => self.context.options.division,
            _ => Division::Precise,
        };
        let is_reciprocal = self.func.as_float(dividend) == Some(1.0);
        let accuracy = match division {
            Division::Precise => Modifier::Rn,
            Division::Full if !is_reciprocal => Modifier::Full,
            _ => Modifier::Approx,
        };
        if is_reciprocal {
            self.float_instruction(
                inst,
                Instruction::new(Opcode::Rcp).with(accuracy),
                &[divisor],
            );
        } else {
            self.float_operation(inst, Instruction::new(Opcode::Div).with(accuracy));
        }
    }

    /// Whether operations on this type treat denormal numbers as zero.
    pub fn flushes(&self, ty: Type) -> bool {
        ty == Type::F32 && (self.func.flushes_denormals || self.context.options.flush_denormals)
    }

    /// Completes an instruction that takes the operands of `inst` as they stand.
    pub fn float_operation(&mut self, inst: Value, instruction: Instruction) {
        self.float_instruction(inst, instruction, self.func.operands(inst));
    }

    fn float_instruction(&mut self, inst: Value, instruction: Instruction, operands: &[Value]) {
        let ty = self.func.ty(operands[0]);
        if ty.scalar() == Type::F16 && instruction.opcode == Opcode::Neg {
            self.require(PtxVersion(6, 0));
        }
        self.define_from(
            inst,
            instruction
                .with_if(self.flushes(ty), Modifier::Ftz)
                .with(types::float(ty)),
            operands,
        );
    }

    pub fn compare_floats(&mut self, inst: Value, predicate: FloatPredicate) {
        use Comparison::{Eq, Equ, Ge, Geu, Gt, Gtu, Le, Leu, Lt, Ltu, Nan, Ne, Neu, Num};
        /// In the order of `FloatPredicate`, between `false` and `true`.
        const COMPARISONS: [Comparison; 14] = [
            Eq, Gt, Ge, Lt, Le, Ne, Num, Nan, Equ, Gtu, Geu, Ltu, Leu, Neu,
        ];
        match predicate {
            FloatPredicate::False => {
                self.define(inst, typed(Opcode::Mov, ptx::Type::Pred).arg(0i64))
            }
            FloatPredicate::True => {
                self.define(inst, typed(Opcode::Mov, ptx::Type::Pred).arg(-1i64))
            }
            _ => self.float_operation(
                inst,
                Instruction::new(Opcode::Setp).with(COMPARISONS[predicate as usize - 1]),
            ),
        }
    }

    pub fn float_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) {
        let (ty, operands) = (self.func.ty(inst), self.func.operands(inst));
        let plain = Instruction::new;
        let instruction = match intrinsic {
            Intrinsic::Fma => plain(Opcode::Fma).with(Modifier::Rn),
            Intrinsic::FAbs => plain(Opcode::Abs),
            Intrinsic::MinNum => plain(Opcode::Min),
            Intrinsic::MaxNum => plain(Opcode::Max),
            Intrinsic::Sqrt => {
                let is_precise = self.context.options.precise_sqrt
                    && !self.func.flags(inst).contains(Flags::AFN);
                plain(Opcode::Sqrt).with(if is_precise || ty != Type::F32 {
                    Modifier::Rn
                } else {
                    Modifier::Approx
                })
            }
            Intrinsic::Rounded(op, rounding) => {
                plain(rounded_opcode(op)).with(rounding_modifier(rounding))
            }
            Intrinsic::CopySign => {
                return self.define_from(
                    inst,
                    typed(Opcode::Copysign, types::float(ty)),
                    &[operands[1], operands[0]],
                );
            }
            Intrinsic::Approximate {
                op,
                flush_denormals,
            } => {
                let flushes = flush_denormals || self.flushes(ty);
                let instruction = plain(approximate_opcode(op))
                    .with(Modifier::Approx)
                    .with_if(flushes, Modifier::Ftz);
                return self.define_from(inst, instruction.with(ptx::Type::F32), operands);
            }
            Intrinsic::Floor => return self.convert_number(inst, Some(Modifier::Rmi), false),
            Intrinsic::Ceil => return self.convert_number(inst, Some(Modifier::Rpi), false),
            Intrinsic::Trunc => return self.convert_number(inst, Some(Modifier::Rzi), false),
            Intrinsic::Rint => return self.convert_number(inst, Some(Modifier::Rni), false),
            other => unreachable!("{other:?} is not a legal floating-point intrinsic"),
        };
        self.float_operation(inst, instruction);
    }
}

fn rounded_opcode(op: RoundedOp) -> Opcode {
    match op {
        RoundedOp::Add => Opcode::Add,
        RoundedOp::Mul => Opcode::Mul,
        RoundedOp::Div => Opcode::Div,
        RoundedOp::Fma => Opcode::Fma,
        RoundedOp::Sqrt => Opcode::Sqrt,
        RoundedOp::Reciprocal => Opcode::Rcp,
    }
}

fn approximate_opcode(op: ApproximateOp) -> Opcode {
    match op {
        ApproximateOp::Exp2 => Opcode::Ex2,
        ApproximateOp::Log2 => Opcode::Lg2,
        ApproximateOp::Sin => Opcode::Sin,
        ApproximateOp::Cos => Opcode::Cos,
        ApproximateOp::Sqrt => Opcode::Sqrt,
        ApproximateOp::ReciprocalSqrt => Opcode::Rsqrt,
        ApproximateOp::Div => Opcode::Div,
    }
}

fn rounding_modifier(rounding: Rounding) -> Modifier {
    match rounding {
        Rounding::Nearest => Modifier::Rn,
        Rounding::Zero => Modifier::Rz,
        Rounding::Down => Modifier::Rm,
        Rounding::Up => Modifier::Rp,
    }
}
