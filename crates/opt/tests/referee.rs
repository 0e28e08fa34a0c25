//! A simple referee for the rules on integers: random expressions are evaluated before and after a
//! pass. Wherever the original has a defined result, the optimised one must have the same.
//!
//! `WARPCC_EXPRESSIONS=1000000` makes the search longer.

use fastrand::Rng;
use libtest_mimic::Failed;
use rustc_hash::FxHashMap;
use warpcc_ir::{
    BinaryOp, Builder, Constant, Declaration, Flags, Function, Int, IntPredicate, Intrinsic,
    Module, Op, Signature, Type, Value, fold,
};
use warpcc_opt::{Options, Pipeline, Registry, optimize};

const EXPRESSIONS: u64 = 1500;
const INPUTS: usize = 24;
const TYPES: [Type; 5] = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64];

pub fn check(passes: &str) -> Result<(), Failed> {
    let mut options = Options::default();
    (options.passes, options.verify_each, options.statistics) =
        (Some(passes.to_owned()), true, true);
    let pipeline = Pipeline::new(&Registry::default(), &options)?;
    let count =
        std::env::var("WARPCC_EXPRESSIONS").map_or(Ok(EXPRESSIONS), |count| count.parse())?;
    for seed in 0..count {
        let mut random = Rng::with_seed(seed);
        let before = generate(&mut random);
        let mut after = before.clone();
        let report = optimize(&mut after, &pipeline, &options);
        if report.statistics.values().any(|&events| events > 500) {
            return Err(format!("the rules go round in circles on:\n{before}").into());
        }
        for (original, optimised) in before.definitions().zip(after.definitions()) {
            for _ in 0..INPUTS {
                let inputs: Vec<Int> = original
                    .params()
                    .iter()
                    .map(|&param| interesting(&mut random, original.ty(param)))
                    .collect();
                let (expected, found) = (evaluate(original, &inputs), evaluate(optimised, &inputs));
                if matches!(expected, Some(Constant::Int(_))) && found != expected {
                    return Err(format!(
                        "for {inputs:?}\n{before}gives {expected:?}, but\n{after}gives {found:?}"
                    )
                    .into());
                }
            }
        }
    }
    Ok(())
}

/// Small numbers, and those next to a power of two.
fn interesting(random: &mut Rng, ty: Type) -> Int {
    let power = 1 << [random.u32(..ty.bits()), ty.bits() - 1, ty.bits() / 2][random.usize(..3)];
    let choices = [
        random.i128(-2..3),
        random.i128(0..9),
        power,
        power - 1,
        -power,
        random.i128(..),
    ];
    Int::new(ty.bits(), choices[random.usize(..choices.len())])
}

fn generate(random: &mut Rng) -> Module {
    let main = TYPES[random.usize(1..TYPES.len())];
    let result = if random.bool() {
        main
    } else {
        TYPES[random.usize(..TYPES.len())]
    };
    let signature = Signature::new(&[main, main, Type::I32, Type::I1], &[result]);
    let mut module = Module::default();
    let mut func = Function::new(
        module.declare(Declaration::new("expression", signature.clone())),
        &signature,
    );
    let (known, entry) = (func.params().to_vec(), func.entry());
    let depth = random.u32(2..6);
    let mut generator = Generator {
        builder: Builder::at_end(&mut func, entry),
        random,
        known,
        main,
    };
    let value = generator.expression(result, depth);
    generator.builder.ret(&[value]);
    module.define(func);
    module
}

struct Generator<'run> {
    builder: Builder<'run>,
    random: &'run mut Rng,
    /// Reusing values and constants is what makes the rules' patterns appear.
    known: Vec<Value>,
    main: Type,
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn expression(&mut self, ty: Type, depth: u32) -> Value {
        let func = &*self.builder.func;
        let alike: Vec<Value> = self
            .known
            .iter()
            .copied()
            .filter(|&value| func.ty(value) == ty)
            .collect();
        if !alike.is_empty() && (depth == 0 || self.random.u8(..5) == 0) {
            return self.pick(&alike);
        }
        let (op, operands) = self.operation(ty, depth.saturating_sub(1));
        let promises = Flags::from_bits_truncate(
            self.random.u16(..) & self.random.u16(..) | u16::from(self.random.bool()) << 1,
        );
        let value = self.builder.emit(
            op,
            ty,
            &operands,
            promises & op.allowed_flags(ty) & Flags::POISONING,
        );
        self.known.push(value);
        value
    }

    fn operand(&mut self, ty: Type, depth: u32) -> Value {
        if self.random.bool() {
            return self.expression(ty, depth);
        }
        let constant = self.builder.func.make_int(interesting(self.random, ty));
        self.known.extend(self.random.bool().then_some(constant));
        constant
    }

    fn operation(&mut self, ty: Type, depth: u32) -> (Op, Vec<Value>) {
        use BinaryOp::*;
        let other = if depth == 0 || ty != self.main {
            self.main
        } else {
            self.pick(&TYPES)
        };
        match self.random.u8(..12) {
            0..6 if ty == Type::I1 => {
                let predicate = self.pick(IntPredicate::ALL);
                (
                    Op::ICmp(predicate),
                    vec![self.expression(other, depth), self.operand(other, depth)],
                )
            }
            choice if other != ty && (choice >= 9 || depth == 0) => {
                let op = if other.bits() > ty.bits() {
                    Op::TRUNC
                } else {
                    self.pick(&[Op::ZEXT, Op::SEXT])
                };
                (op, vec![self.expression(other, depth)])
            }
            8 => (
                Op::Select,
                vec![
                    self.expression(Type::I1, depth),
                    self.operand(ty, depth),
                    self.operand(ty, depth),
                ],
            ),
            0 | 1 => {
                let amount = self.pick(&[1, 2, 4, ty.bits() / 2, ty.bits() - 1]);
                (
                    Op::Binary(self.pick(&[Shl, LShr, AShr])),
                    vec![
                        self.expression(ty, depth),
                        self.builder.func.int(ty, amount.into()),
                    ],
                )
            }
            _ if ty == Type::I1 => (
                Op::Binary(self.pick(&[And, Or, Xor])),
                vec![self.expression(ty, depth), self.operand(ty, depth)],
            ),
            _ => {
                let op = match self.random.u8(..20) {
                    0 => Op::Intrinsic(self.pick(&[
                        Intrinsic::SMin,
                        Intrinsic::SMax,
                        Intrinsic::UMin,
                        Intrinsic::UMax,
                    ])),
                    _ => Op::Binary(self.pick(&[
                        Add, Add, Add, Sub, Sub, Mul, Mul, And, And, Or, Xor, Shl, UDiv, SDiv,
                        URem, SRem,
                    ])),
                };
                let left = if op == Op::SUB {
                    self.operand(ty, depth)
                } else {
                    self.expression(ty, depth)
                };
                (op, vec![left, self.operand(ty, depth)])
            }
        }
    }
}

/// The result of a straight-line function, which may be poison; `None` if its behaviour is undefined.
fn evaluate(func: &Function, inputs: &[Int]) -> Option<Constant> {
    let mut values: FxHashMap<Value, Constant> = func
        .params()
        .iter()
        .copied()
        .zip(inputs.iter().copied().map(Constant::Int))
        .collect();
    let mut result = None;
    for inst in func.all_insts() {
        let operands: Vec<(Type, Constant)> = func
            .operands(inst)
            .iter()
            .map(|operand| {
                (
                    func.ty(*operand),
                    func.constant(*operand).unwrap_or_else(|| values[operand]),
                )
            })
            .collect();
        let op = func.op(inst);
        let ints: Vec<Int> = operands
            .iter()
            .filter_map(|operand| {
                if let Constant::Int(int) = operand.1 {
                    Some(int)
                } else {
                    None
                }
            })
            .collect();
        let folded = fold::fold(op, func.ty(inst), &operands, false);
        let value = match (op, folded) {
            (Op::Return, _) => operands[0].1,
            (Op::Binary(op), None | Some(Constant::Poison)) if op.is_division() => return None,
            (Op::Select, Some(chosen)) => chosen,
            (_, Some(Constant::Int(result)))
                if keeps_promises(op, func.flags(inst), &ints, result) =>
            {
                Constant::Int(result)
            }
            _ => Constant::Poison,
        };
        values.insert(inst, value);
        result = Some(value);
    }
    result
}

fn keeps_promises(op: Op, flags: Flags, operands: &[Int], result: Int) -> bool {
    let (left, right) = (operands[0], operands[operands.len() - 1]);
    let is_exact_as = |read: fn(Int) -> i128| {
        let exact = match op {
            Op::ADD => read(left).checked_add(read(right)),
            Op::SUB => read(left).checked_sub(read(right)),
            Op::MUL => read(left).checked_mul(read(right)),
            Op::SHL => read(left).checked_mul(1 << right.unsigned()),
            _ => Some(read(left)),
        };
        exact == Some(read(result))
    };
    flags.iter().all(|flag| match (flag, op) {
        (Flags::NSW, _) => is_exact_as(Int::signed),
        (Flags::NUW, _) => is_exact_as(|int| int.unsigned() as i128),
        (Flags::EXACT, Op::LSHR | Op::ASHR) => {
            u128::from(left.unsigned().trailing_zeros()) >= right.unsigned()
        }
        (Flags::EXACT, _) => result.wrapping_mul(right) == left,
        (Flags::DISJOINT, _) => left.unsigned() & right.unsigned() == 0,
        _ => !left.is_negative(),
    })
}
