//! Every operation, on every type, on old and new targets: what the PTX computes in the simulator
//! has to be what the IR's constant folder says. The two share no code.

use crate::simulate;
use libtest_mimic::{Failed, Trial};
use warpcc_ir::{
    Access, Align, Atomic, AtomicOp, BinaryOp, Builder, CastOp, Constant, Declaration, Flags,
    FloatPredicate, Function, IntPredicate, Intrinsic, Module, Op, Ordering, Scope, Signature,
    SpecialRegister, Type, Value, fold,
};

const INTEGERS: [Type; 6] = [
    Type::I1,
    Type::I8,
    Type::I16,
    Type::I32,
    Type::I64,
    Type::I128,
];
const FLOATS: [Type; 4] = [Type::F16, Type::BF16, Type::F32, Type::F64];
/// Each thread has a record of three operands and a result, each in a slot of this many bytes.
const SLOT: usize = 16;
const RECORD: usize = 4 * SLOT;

#[derive(Clone, Debug)]
struct Case {
    op: Op,
    result: Type,
    operands: Vec<Type>,
}

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut add = |name: &str, arches: &[&'static str], cases: Vec<Case>| {
        for &arch in arches {
            let cases = cases.clone();
            let run = move || cases.iter().try_for_each(|case| case.check(arch));
            trials.push(Trial::test(format!("operations/{name}/{arch}"), run));
        }
    };
    add(
        "integers",
        &["sm_75"],
        INTEGERS.into_iter().flat_map(integer_cases).collect(),
    );
    add(
        "floats",
        &["sm_50", "sm_75", "sm_80", "sm_90"],
        FLOATS.into_iter().flat_map(float_cases).collect(),
    );
    add(
        "conversions",
        &["sm_50", "sm_80", "sm_90"],
        conversion_cases(),
    );
    add("vectors", &["sm_50", "sm_80", "sm_90"], vector_cases());
    add("atomics", &["sm_50", "sm_90"], atomic_cases());
    trials
}

fn case(op: Op, result: Type, operands: &[Type]) -> Case {
    Case {
        op,
        result,
        operands: operands.to_vec(),
    }
}

fn uniform(op: Op, ty: Type) -> Case {
    let arity = match op {
        Op::Intrinsic(intrinsic) => intrinsic.arity(),
        Op::FNeg => 1,
        _ => 2,
    };
    case(op, ty, &vec![ty; arity])
}

fn integer_cases(ty: Type) -> Vec<Case> {
    use Intrinsic::*;
    let arithmetic = BinaryOp::ALL
        .iter()
        .filter(|op| !op.is_float())
        .map(|&op| Op::Binary(op));
    let intrinsics = [
        SMin,
        SMax,
        UMin,
        UMax,
        CountOnes,
        BitReverse,
        FunnelShiftLeft,
        FunnelShiftRight,
    ];
    let intrinsics = intrinsics
        .into_iter()
        .chain((ty.bits() >= 16).then_some(ByteSwap))
        .map(Op::Intrinsic);
    let mut cases: Vec<Case> = arithmetic
        .chain(intrinsics)
        .map(|op| uniform(op, ty))
        .collect();
    cases.extend(
        [Abs, LeadingZeros, TrailingZeros].map(|op| case(Op::Intrinsic(op), ty, &[ty, Type::I1])),
    );
    cases.extend(
        IntPredicate::ALL
            .iter()
            .map(|&predicate| case(Op::ICmp(predicate), Type::I1, &[ty, ty])),
    );
    cases.push(case(Op::Select, ty, &[Type::I1, ty, ty]));
    cases
}

fn float_operations() -> impl Iterator<Item = Op> {
    use Intrinsic::*;
    let arithmetic = BinaryOp::ALL
        .iter()
        .filter(|op| op.is_float())
        .map(|&op| Op::Binary(op));
    let intrinsics = [
        Fma, Sqrt, FAbs, CopySign, MinNum, MaxNum, Floor, Ceil, Trunc, Rint, Round,
    ];
    arithmetic
        .chain(intrinsics.map(Op::Intrinsic))
        .chain([Op::FNeg])
}

fn float_cases(ty: Type) -> Vec<Case> {
    let comparisons = FloatPredicate::ALL
        .iter()
        .map(|&predicate| case(Op::FCmp(predicate), Type::I1, &[ty, ty]));
    float_operations()
        .map(|op| uniform(op, ty))
        .chain(comparisons)
        .collect()
}

fn conversion_cases() -> Vec<Case> {
    let types = || INTEGERS.into_iter().chain(FLOATS);
    let mut cases = Vec::new();
    for (from, to) in types().flat_map(|from| types().map(move |to| (from, to))) {
        let casts: &[CastOp] = match (from.is_float(), to.is_float(), to.bits().cmp(&from.bits())) {
            (false, true, _) => &[CastOp::UiToFp, CastOp::SiToFp],
            (true, false, _) => &[CastOp::FpToUi, CastOp::FpToSi],
            (_, _, std::cmp::Ordering::Equal) => &[],
            (false, _, std::cmp::Ordering::Less) => &[CastOp::Trunc],
            (false, ..) => &[CastOp::ZExt, CastOp::SExt],
            (true, _, std::cmp::Ordering::Less) => &[CastOp::FpTrunc],
            (true, ..) => &[CastOp::FpExt],
        };
        cases.extend(casts.iter().map(|&op| case(Op::Cast(op), to, &[from])));
    }
    cases
}

fn vector_cases() -> Vec<Case> {
    let vector = |lane: Type, count| lane.vector_of(count).expect("a number can be a lane");
    let floats = [
        vector(Type::F16, 2),
        vector(Type::BF16, 2),
        vector(Type::F16, 8),
        vector(Type::F32, 3),
    ];
    let integers = [
        vector(Type::I8, 16),
        vector(Type::I8, 4),
        vector(Type::I16, 2),
        vector(Type::I64, 2),
    ];
    let mut cases: Vec<Case> = float_operations()
        .flat_map(|op| floats.map(|ty| uniform(op, ty)))
        .collect();
    cases.extend(
        [Op::SUB, Op::MUL, Op::XOR]
            .into_iter()
            .flat_map(|op| integers.map(|ty| uniform(op, ty))),
    );
    let types = || {
        floats
            .into_iter()
            .chain(integers)
            .chain([Type::I32, Type::F32, Type::I128])
    };
    for from in types() {
        cases.extend(
            types()
                .filter(|&to| to != from && to.bits() == from.bits())
                .map(|to| case(Op::BITCAST, to, &[from])),
        );
    }
    cases
}

fn atomic_cases() -> Vec<Case> {
    let atomic = Atomic {
        ordering: Ordering::Relaxed,
        scope: Scope::Device,
    };
    let updates = AtomicOp::ALL
        .iter()
        .filter(|&&op| op != AtomicOp::FAdd)
        .map(|&op| Op::AtomicRmw(op, atomic));
    let mut cases: Vec<Case> = updates
        .flat_map(|op| INTEGERS[1..5].iter().map(move |&ty| uniform(op, ty)))
        .collect();
    cases.extend(
        [Type::F16, Type::BF16, Type::F64]
            .map(|ty| uniform(Op::AtomicRmw(AtomicOp::FAdd, atomic), ty)),
    );
    cases.extend(
        INTEGERS[1..5]
            .iter()
            .map(|&ty| case(Op::CmpXchg(atomic), ty, &[ty; 3])),
    );
    cases
}

/// The bits of the values that break things: limits, ties and signs.
fn samples(ty: Type) -> Vec<u128> {
    let mask = u128::MAX >> (128 - ty.bits());
    let mut samples: Vec<u128> = match ty {
        Type::Vector(_, count) => {
            let lanes = samples(ty.scalar());
            let rotated = |first: usize| {
                (0..usize::from(count)).fold(0, |bits, lane| {
                    bits << ty.scalar().bits() | lanes[(first + lane) % lanes.len()]
                })
            };
            (0..lanes.len()).map(rotated).collect()
        }
        Type::Float(kind) => {
            let numbers = [
                0.0,
                1.0,
                -1.0,
                0.499_999_97,
                2.5,
                -3.5,
                1.003_906_250_1,
                100.75,
                -3e4,
                1e-6,
                3e19,
                -1e30,
                f64::INFINITY,
                f64::NAN,
            ];
            numbers
                .map(|number| fold::float_from_f64(kind, number).into())
                .into()
        }
        _ => {
            let top = 1 << (ty.bits() - 1);
            let near_tie = (top >> 1 | top >> 9 | 1) & mask;
            let pattern = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
            [
                0,
                1,
                3,
                7,
                31,
                64,
                100,
                top,
                top - 1,
                mask,
                mask ^ 4,
                near_tie,
                pattern,
                pattern >> 61,
            ]
            .map(|bits| bits & mask)
            .into()
        }
    };
    samples.sort_unstable();
    samples.dedup();
    samples
}

impl Case {
    fn check(&self, arch: &str) -> Result<(), Failed> {
        let inputs = self
            .inputs()
            .into_iter()
            .filter_map(|input| Some((self.expected(&input)?, input)));
        let rows: Vec<(u128, Vec<u128>)> = inputs.collect();
        if rows.is_empty() {
            return Ok(());
        }
        let slots = rows
            .iter()
            .flat_map(|(_, input)| (0..4).map(|index| input.get(index).copied().unwrap_or(0)));
        let memory: Vec<u8> = slots.flat_map(u128::to_le_bytes).collect();
        for align in [Align::of_bytes(16), Align::of_bytes(2)] {
            let memory = simulate::run(&self.module(align), arch, rows.len(), &memory)
                .map_err(|error| format!("{self:?}: {error:?}"))?;
            for ((expected, input), record) in rows.iter().zip(memory.chunks(RECORD)) {
                let found = u128::from_le_bytes(record[3 * SLOT..].try_into()?);
                if !self
                    .lanes(found)
                    .zip(self.lanes(*expected))
                    .all(|(found, expected)| self.agree(found, expected))
                {
                    return Err(
                        format!("{self:?} of {input:x?} is {found:#x}, not {expected:#x}").into(),
                    );
                }
            }
        }
        Ok(())
    }

    /// Every pair of samples; a third operand cycles through its own.
    fn inputs(&self) -> Vec<Vec<u128>> {
        let samples: Vec<Vec<u128>> = self.operands.iter().map(|&ty| samples(ty)).collect();
        let count: usize = samples.iter().take(2).map(Vec::len).product();
        let choices = |row: usize| [row, row / samples[0].len(), row / 3];
        (0..count)
            .map(|row| {
                samples
                    .iter()
                    .zip(choices(row))
                    .map(|(values, index)| values[index % values.len()])
                    .collect()
            })
            .collect()
    }

    fn lanes(&self, bits: u128) -> impl Iterator<Item = u128> {
        let width = self.result.scalar().bits();
        (0..u32::from(self.result.lanes()))
            .map(move |lane| bits >> (lane * width) & u128::MAX >> (128 - width))
    }

    /// Which NaN results is left to the hardware.
    fn agree(&self, found: u128, expected: u128) -> bool {
        let is_nan = |bits| matches!(self.result.scalar(), Type::Float(kind) if fold::float_to_f64(kind, bits as u64).is_nan());
        found == expected || is_nan(found) && is_nan(expected)
    }

    /// `None` where the result is poison, undefined, or not for the folder to say.
    fn expected(&self, input: &[u128]) -> Option<u128> {
        let ty = self.result.scalar();
        match self.op {
            Op::BITCAST => return Some(input[0]),
            Op::CmpXchg(_) => {
                return Some(if input[0] == input[1] {
                    input[2]
                } else {
                    input[0]
                });
            }
            Op::AtomicRmw(op, _) => return updated(op, ty, input),
            _ => {}
        }
        (0..u32::from(self.result.lanes())).try_fold(0, |bits, lane| {
            let operands = self.operands.iter().zip(input).map(|(operand, bits)| {
                let lane_type = operand.scalar();
                let bits =
                    bits >> (lane * lane_type.bits()) & u128::MAX >> (128 - lane_type.bits());
                Some((lane_type, fold::from_bits(lane_type, bits)?))
            });
            let operands: Vec<(Type, Constant)> = operands.collect::<Option<_>>()?;
            Some(
                bits | fold::to_bits(fold::fold(self.op, ty, &operands, false)?)?
                    << (lane * ty.bits()),
            )
        })
    }

    fn module(&self, align: Align) -> Module {
        let mut module = Module::default();
        let signature = Signature::new(&[Type::PTR], &[]);
        let id = module.declare(Declaration {
            is_kernel: true,
            ..Declaration::new("test", signature.clone())
        });
        let mut func = Function::new(id, &signature);
        let (memory, entry) = (func.params()[0], func.entry());
        let b = &mut Builder::at_end(&mut func, entry);
        let thread = b.intrinsic(
            Intrinsic::ReadRegister(SpecialRegister::ThreadIndex(warpcc_ir::Axis::X)),
            Type::I32,
            &[],
        );
        let thread = b.resize(thread, Type::I64, false);
        let offset = b.binary_int(BinaryOp::Mul, thread, RECORD as i128, Flags::NONE);
        let record = b.ptr_add(memory, offset, Flags::NONE);
        let slots = [0, 1, 2, 3].map(|index| b.field(record, index * SLOT as i64));
        let operands: Vec<Value> = self
            .operands
            .iter()
            .zip(slots)
            .map(|(&ty, slot)| b.load(ty, slot, Access::plain(align)))
            .collect();
        let result = match self.op {
            Op::AtomicRmw(..) | Op::CmpXchg(_) => self.update_in_memory(b, slots[2], operands),
            op => b.emit(op, self.result, &operands, Flags::NONE),
        };
        b.store(slots[3], result, Access::plain(align));
        b.ret(&[]);
        module.define(func);
        module
    }

    /// Updates the second element of a slot, so that a narrow one lies inside its word.
    fn update_in_memory(&self, b: &mut Builder, slot: Value, mut operands: Vec<Value>) -> Value {
        let (place, access) = (
            b.field(slot, self.result.bytes() as i64),
            Access::natural(self.result),
        );
        let old = std::mem::replace(&mut operands[0], place);
        b.store(place, old, access);
        let ty = if operands.len() == 3 {
            Type::Tuple
        } else {
            self.result
        };
        b.emit(self.op, ty, &operands, Flags::NONE);
        b.load(self.result, place, access)
    }
}

/// What an atomic update leaves in memory.
fn updated(op: AtomicOp, ty: Type, input: &[u128]) -> Option<u128> {
    let (old, value) = (input[0], input[1]);
    let op = match op {
        AtomicOp::Exchange => return Some(value),
        AtomicOp::Increment => return Some(if old >= value { 0 } else { old + 1 }),
        AtomicOp::Decrement => {
            return Some(if old == 0 || old > value {
                value
            } else {
                old - 1
            });
        }
        AtomicOp::SMax => Op::Intrinsic(Intrinsic::SMax),
        AtomicOp::SMin => Op::Intrinsic(Intrinsic::SMin),
        AtomicOp::UMax => Op::Intrinsic(Intrinsic::UMax),
        AtomicOp::UMin => Op::Intrinsic(Intrinsic::UMin),
        _ => Op::Binary(BinaryOp::from_keyword(op.keyword())?),
    };
    uniform(op, ty).expected(input)
}
