//! Does two 16-bit float operations as one, on a pair.
//!
//! `add.f16x2` adds two pairs of halves in the time that `add.f16` adds one, and a pair fits one
//! register. It is the only vector arithmetic that a GPU thread has. The pass starts where two
//! halves are packed, as for a wide store, and walks up both lanes together while they do the same
//! operation. It pays if that saves more operations than it adds packing. See Larsen and
//! Amarasinghe, "Exploiting superword level parallelism" (2000).

use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context};
use smallvec::SmallVec;
use warpcc_ir::{BinaryOp, Builder, Function, Intrinsic, Op, Type, Value};

/// How many operations deep the two lanes are compared.
const DEEPEST_TREE: u32 = 12;
/// The first architecture with arithmetic on pairs.
const FIRST_ARCH: u32 = 53;

type Lanes = [Value; 2];

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    if context.options.arch.number() < FIRST_ARCH {
        return Changed::Nothing;
    }
    let seeds: Vec<Value> = func
        .all_insts()
        .filter(|&inst| packed_lanes(func, inst).is_some())
        .collect();
    let mut changed = Changed::Nothing;
    for seed in seeds {
        let Some(lanes) = packed_lanes(func, seed) else {
            continue;
        };
        // The seed's own packing is saved too.
        if gain(func, seed, lanes, 0) + 1 > 0 {
            let pair = build(&mut Builder::before(func, seed), seed, lanes, 0);
            func.replace_uses(seed, pair);
            erase_if_dead(func, context.symbols, [seed]);
            context.log.count("pairs vectorised");
            changed = Changed::Instructions;
        }
    }
    changed
}

/// The two values that `inst` finishes packing into a pair of 16-bit floats.
fn packed_lanes(func: &Function, inst: Value) -> Option<Lanes> {
    let (Op::InsertLane(1), &[partial, high]) = func.view(inst) else {
        return None;
    };
    let (Op::InsertLane(0), &[_, low]) = func.view(partial) else {
        return None;
    };
    let is_pair = func.ty(inst).lanes() == 2 && matches!(func.ty(low), Type::F16 | Type::BF16);
    (is_pair && !func.is_constant(low)).then_some([low, high])
}

/// How a pair of lanes is best had as one value.
enum Node {
    /// They were taken out of this pair.
    Unpacked(Value),
    /// They do the same operation, on these operands.
    Operation(SmallVec<[Lanes; 3]>),
    Packed,
}

fn node(func: &Function, seed: Value, [low, high]: Lanes, depth: u32) -> Node {
    let is_private = |lane| func.has_one_use(lane) && func.block_of(lane) == func.block_of(seed);
    match (func.view(low), func.view(high)) {
        ((Op::ExtractLane(0), &[pair]), (Op::ExtractLane(1), &[same]))
            if pair == same && func.ty(pair) == func.ty(seed) =>
        {
            Node::Unpacked(pair)
        }
        ((op, lows), (same, highs))
            if op == same
                && works_on_pairs(op)
                && depth < DEEPEST_TREE
                && is_private(low)
                && is_private(high) =>
        {
            Node::Operation(
                lows.iter()
                    .zip(highs)
                    .map(|(&low, &high)| [low, high])
                    .collect(),
            )
        }
        _ => Node::Packed,
    }
}

fn works_on_pairs(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul)
            | Op::FNeg
            | Op::Intrinsic(
                Intrinsic::Fma | Intrinsic::FAbs | Intrinsic::MinNum | Intrinsic::MaxNum
            )
    )
}

/// The instructions saved, less those added.
fn gain(func: &Function, seed: Value, lanes: Lanes, depth: u32) -> i32 {
    match node(func, seed, lanes, depth) {
        Node::Unpacked(_) => 0,
        Node::Operation(operands) => operands
            .into_iter()
            .fold(1, |sum, lanes| sum + gain(func, seed, lanes, depth + 1)),
        // The hardware reads a constant pair, or one half twice, at no cost.
        Node::Packed
            if depth > 0
                && (lanes[0] == lanes[1] || lanes.iter().all(|&lane| func.is_constant(lane))) =>
        {
            0
        }
        Node::Packed => -1,
    }
}

fn build(b: &mut Builder, seed: Value, lanes: Lanes, depth: u32) -> Value {
    let ty = b.func.ty(seed);
    match node(b.func, seed, lanes, depth) {
        Node::Unpacked(pair) => pair,
        Node::Packed => b.vector(ty, &lanes),
        Node::Operation(operands) => {
            let operands: Vec<Value> = operands
                .into_iter()
                .map(|lanes| build(b, seed, lanes, depth + 1))
                .collect();
            b.location = b.func.location(lanes[0]);
            b.emit(
                b.func.op(lanes[0]),
                ty,
                &operands,
                b.func.flags(lanes[0]) & b.func.flags(lanes[1]),
            )
        }
    }
}
