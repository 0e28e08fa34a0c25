//! Checks that an instruction's operands, result and flags suit its operation.

use super::{Check, require};
use crate::{
    Access, AtomicOp, BarrierReduction, BinaryOp, CastOp, Flags, Function, Intrinsic, Op,
    Signature, Space, Symbols, Type, Value, VoteMode,
};
use smallvec::SmallVec;

pub(super) fn check(func: &Function, symbols: &Symbols, inst: Value) -> Check {
    let (op, ty) = (func.op(inst), func.ty(inst));
    let types: SmallVec<[Type; 4]> = func
        .operands(inst)
        .iter()
        .map(|&operand| func.ty(operand))
        .collect();
    let is_value = |ty: &Type| ty.bits() > 0;
    require(
        matches!(op, Op::Extract(_)) || types.iter().all(is_value),
        "an operand is void or a tuple",
    )?;
    require(
        op.allowed_flags(ty).contains(func.flags(inst)),
        "a flag does not suit the operation",
    )?;
    let well_typed = match op {
        Op::Call(callee) => call_matches(&symbols[callee].signature, ty, &types),
        Op::CallIndirect(id) => match &types[..] {
            [Type::Ptr(_), arguments @ ..] => call_matches(func.signature(id), ty, arguments),
            _ => false,
        },
        Op::Asm(id) => {
            let asm = func.asm(id);
            ty == Type::of_results(&asm.results)
                && asm.constraints.len() == asm.results.len() + types.len()
        }
        Op::Extract(index) => {
            types[..] == [Type::Tuple]
                && func
                    .tuple_fields(func.operand(inst, 0), symbols)
                    .get(index as usize)
                    == Some(&ty)
        }
        Op::Return => types[..] == symbols[func.id()].signature.results[..],
        Op::Jump => types.is_empty() && func.targets(inst).len() == 1,
        Op::Branch => types[..] == [Type::I1] && func.targets(inst).len() == 2,
        Op::Switch => switch_is_well_formed(func, inst, &types),
        Op::Unreachable => types.is_empty(),
        Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
            let is_alloca =
                |value| matches!(func.op(value), Op::Alloca { .. }) || func.is_poison(value);
            ty == Type::Void && matches!(*func.operands(inst), [object] if is_alloca(object))
        }
        Op::Intrinsic(intrinsic) => {
            types.len() == intrinsic.arity() && intrinsic_matches(intrinsic, ty, &types)
        }
        _ => arithmetic_matches(op, ty, &types) || memory_matches(op, ty, &types),
    };
    require(well_typed, "the types do not suit the operation")
}

impl Op {
    /// The flags that mean something on this operation when it yields `ty`.
    pub fn allowed_flags(self, ty: Type) -> Flags {
        use BinaryOp::{AShr, LShr, SDiv, UDiv};
        match self {
            Op::ADD | Op::SUB | Op::MUL | Op::SHL | Op::TRUNC => Flags::NO_WRAP,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::OR => Flags::DISJOINT,
            Op::ZEXT | Op::Cast(CastOp::UiToFp) => Flags::NNEG,
            Op::PtrAdd => Flags::INBOUNDS | Flags::NUW,
            Op::Load(_) => Flags::INVARIANT,
            Op::Branch | Op::Switch => Flags::UNIFORM,
            Op::Binary(_) | Op::FNeg | Op::Intrinsic(_) if ty.scalar().is_float() => Flags::FLOAT,
            _ => Flags::NONE,
        }
    }
}

fn call_matches(signature: &Signature, ty: Type, arguments: &[Type]) -> bool {
    ty == Type::of_results(&signature.results)
        && signature.params.iter().map(|param| &param.ty).eq(arguments)
}

fn switch_is_well_formed(func: &Function, switch: Value, types: &[Type]) -> bool {
    let [Type::Int(_), ..] = types else {
        return false;
    };
    let cases = func.operands(switch)[1..]
        .iter()
        .filter(|&&case| func.as_int(case).is_some());
    cases.collect::<rustc_hash::FxHashSet<_>>().len() + 1 == types.len()
        && func.targets(switch).len() == types.len()
        && types.iter().all(|ty| *ty == types[0])
}

fn arithmetic_matches(op: Op, ty: Type, types: &[Type]) -> bool {
    match (op, types) {
        (Op::Binary(op), &[left, right]) => {
            left == ty
                && right == ty
                && if op.is_float() {
                    ty.scalar().is_float()
                } else {
                    ty.scalar().is_int()
                }
        }
        (Op::FNeg, &[operand]) => operand == ty && ty.scalar().is_float(),
        (Op::ICmp(_), &[left @ (Type::Int(_) | Type::Ptr(_)), right]) => {
            left == right && ty == Type::I1
        }
        (Op::FCmp(_), &[left @ Type::Float(_), right]) => left == right && ty == Type::I1,
        (Op::Cast(op), &[from]) => cast_matches(op, from, ty),
        (Op::Select, &[Type::I1, if_true, if_false]) => if_true == ty && if_false == ty,
        (Op::Freeze, &[operand]) => operand == ty,
        (Op::Phi, _) => ty.bits() > 0 && types.iter().all(|&input| input == ty),
        (Op::PtrAdd, &[base @ Type::Ptr(_), Type::I64]) => base == ty,
        (Op::ExtractLane(index), &[Type::Vector(lane, count)]) => {
            index < count && ty == lane.into()
        }
        (Op::InsertLane(index), &[vector @ Type::Vector(lane, count), value]) => {
            index < count && vector == ty && value == lane.into()
        }
        _ => false,
    }
}

fn cast_matches(op: CastOp, from: Type, to: Type) -> bool {
    let (narrows, widens) = (to.bits() < from.bits(), to.bits() > from.bits());
    match (op, from, to) {
        (CastOp::Trunc, Type::Int(_), Type::Int(_))
        | (CastOp::FpTrunc, Type::Float(_), Type::Float(_)) => narrows,
        (CastOp::ZExt | CastOp::SExt, Type::Int(_), Type::Int(_))
        | (CastOp::FpExt, Type::Float(_), Type::Float(_)) => widens,
        (CastOp::FpToUi | CastOp::FpToSi, Type::Float(_), Type::Int(_)) => true,
        (CastOp::UiToFp | CastOp::SiToFp, Type::Int(_), Type::Float(_)) => true,
        (CastOp::PtrToInt, Type::Ptr(_), Type::Int(_))
        | (CastOp::IntToPtr, Type::Int(_), Type::Ptr(_)) => true,
        (CastOp::Bitcast, ..) => from.bits() == to.bits() && !from.is_pointer() && !to.is_pointer(),
        (CastOp::AddrSpace, Type::Ptr(from), Type::Ptr(to)) => from != to,
        _ => false,
    }
}

fn memory_matches(op: Op, ty: Type, types: &[Type]) -> bool {
    let can_access =
        |access: Access, ty: Type| ty.bits() > 0 && (access.atomic.is_none() || !ty.is_vector());
    match (op, types) {
        (Op::Alloca { .. }, []) => matches!(ty, Type::Ptr(Space::Generic | Space::Local)),
        (Op::Load(access), [Type::Ptr(_)]) => can_access(access, ty),
        (Op::Store(access), &[Type::Ptr(_), value]) => {
            ty == Type::Void && can_access(access, value)
        }
        (Op::MemCopy { .. }, [Type::Ptr(_), Type::Ptr(_), Type::Int(_)]) => ty == Type::Void,
        (Op::MemSet { .. }, [Type::Ptr(_), Type::I8, Type::Int(_)]) => ty == Type::Void,
        (Op::AtomicRmw(AtomicOp::Exchange, _), &[Type::Ptr(_), value]) => value == ty,
        (Op::AtomicRmw(AtomicOp::FAdd, _), &[Type::Ptr(_), value]) => {
            value == ty && ty.scalar().is_float()
        }
        (Op::AtomicRmw(..), &[Type::Ptr(_), value @ Type::Int(_)]) => value == ty,
        (Op::CmpXchg(_), &[Type::Ptr(_), expected @ (Type::Int(_) | Type::Ptr(_)), new]) => {
            expected == new && ty == Type::Tuple
        }
        (Op::Fence(_), []) => ty == Type::Void,
        _ => false,
    }
}

fn intrinsic_matches(intrinsic: Intrinsic, ty: Type, types: &[Type]) -> bool {
    use Intrinsic::*;
    let all_alike = types.iter().all(|&operand| operand == ty);
    let is = |result: Type, operands: &[Type]| ty == result && types == operands;
    match intrinsic {
        Fma | Sqrt | FAbs | CopySign | MinNum | MaxNum | Floor | Ceil | Trunc | Rint | Round => {
            all_alike && ty.scalar().is_float()
        }
        Rounded(..) => all_alike && matches!(ty, Type::F32 | Type::F64),
        Approximate { .. } => all_alike && ty == Type::F32,
        SMin | SMax | UMin | UMax | CountOnes | BitReverse | ByteSwap | FunnelShiftLeft
        | FunnelShiftRight => all_alike && ty.is_int(),
        Abs | LeadingZeros | TrailingZeros => ty.is_int() && is(ty, &[ty, Type::I1]),
        MulHigh { .. } => all_alike && matches!(ty, Type::I32 | Type::I64),
        Permute | ActiveMask => all_alike && ty == Type::I32,
        ReadRegister(register) => ty == register.ty(),
        IsInSpace(_) => is(Type::I1, &[Type::PTR]),
        Reflect => is(Type::I32, &[Type::PTR]),
        Barrier | WarpBarrier => is(Type::Void, &[Type::I32]),
        BarrierReduce(BarrierReduction::Count) | Vote(VoteMode::Ballot) => {
            is(Type::I32, &[Type::I32, Type::I1])
        }
        BarrierReduce(_) | Vote(_) => is(Type::I1, &[Type::I32, Type::I1]),
        Shuffle(_) => {
            matches!(ty, Type::I32 | Type::F32) && is(ty, &[Type::I32, ty, Type::I32, Type::I32])
        }
        Assume => is(Type::Void, &[Type::I1]),
        MemoryBarrier(_) | Trap | LifetimeStart | LifetimeEnd => ty == Type::Void,
    }
}
