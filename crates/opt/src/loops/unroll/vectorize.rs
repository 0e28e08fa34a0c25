//! Loop vectorisation, as a GPU can use it: four iterations share each load and each store.
//!
//! A GPU has no vector arithmetic to speak of, but it moves 16 bytes in one instruction, provided
//! that they are aligned. So a loop over consecutive elements is unrolled, the copies of each
//! access are joined, and a test before the loop sends unaligned arrays to the original.
//!
//! Joining moves later loads up and earlier stores down, so no iteration may touch what another
//! does. The pass is off by default: the threads of a warp usually take neighbouring elements, which
//! leaves it few loops, and each of those pays for the test and the second loop. LLVM's is LoopVectorize.

use super::partial::{Plan, remainder_test, unroll};
use super::plain_accesses;
use crate::addresses::materialize;
use crate::loops::body::{Iteration, loop_at};
use crate::{Changed, Context};
use warpcc_analysis::{Dependence, Evolution, Polynomial, Widening};
use warpcc_ir::{
    Access, BinaryOp, Block, Builder, CastOp, Flags, Function, IntPredicate, Op, Space, Type, Value,
};

const LANES: u8 = 4;

/// A load or a store that moves on by its own size in each iteration.
struct Stream {
    access: Value,
    vector: Type,
    start: Polynomial,
}

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let is_simple =
        |the_loop: &Evolution| the_loop.blocks().len() == 1 && func.unroll_hint(header).is_none();
    let Some(the_loop) = loop_at(func, header, context).filter(is_simple) else {
        return Changed::Nothing;
    };
    let Some(accesses) = independent_accesses(func, &the_loop, context) else {
        return Changed::Nothing;
    };
    let streams: Vec<Stream> = accesses
        .into_iter()
        .filter_map(|access| stream_of(func, &the_loop, access))
        .collect();
    let test = remainder_test(func, &the_loop, LANES.into(), false, context);
    let Some(test) = test.filter(|_| !streams.is_empty()) else {
        return Changed::Nothing;
    };
    context.log.done(func, func.terminator(header), |_| {
        format!("{LANES} iterations of the loop share each access")
    });
    context.log.count("loops vectorised");
    let iterations = unroll(func, &the_loop, Plan::WithRemainder(test), LANES.into());
    for stream in &streams {
        require_alignment(func, the_loop.preheader, stream);
        join_copies(func, stream, &iterations);
    }
    Changed::ControlFlow
}

/// The loop's loads and stores, if it does nothing else to memory and they may be reordered.
fn independent_accesses(
    func: &Function,
    the_loop: &Evolution,
    context: &mut Context,
) -> Option<Vec<Value>> {
    let accesses = plain_accesses(func, the_loop, context.symbols)?;
    let rules = context.analyses.memory_rules(func, context.symbols);
    let may_reorder = |first, second| match the_loop.dependence(func, &rules, first, second) {
        Dependence::Never => true,
        // A load that comes before the store of its own iteration only gets further ahead of it.
        Dependence::Distance(0) => first == second || matches!(func.op(first), Op::Load(_)),
        Dependence::Distance(_) | Dependence::Unknown => false,
    };
    let is_free = accesses.iter().enumerate().all(|(index, &first)| {
        accesses[index..]
            .iter()
            .all(|&second| may_reorder(first, second))
    });
    is_free.then_some(accesses)
}

fn stream_of(func: &Function, the_loop: &Evolution, access: Value) -> Option<Stream> {
    let address = func.operand(access, 0);
    let element = func
        .operands(access)
        .get(1)
        .map_or(func.ty(access), |&stored| func.ty(stored));
    let recurrence = the_loop.recurrence(func, address, Widening::None, false)?;
    let is_consecutive = recurrence.step.as_constant() == Some(4)
        && element.bytes() == 4
        && recurrence.start.base(func).is_some();
    let vector = element.vector_of(LANES).filter(|_| {
        is_consecutive
            && matches!(
                func.ty(address).space(),
                Some(Space::Global | Space::Shared)
            )
    })?;
    Some(Stream {
        access,
        vector,
        start: recurrence.start,
    })
}

/// Adds to the test that enters the main loop.
fn require_alignment(func: &mut Function, preheader: Block, stream: &Stream) {
    let (guard, pointer_type) = (
        func.terminator(preheader),
        func.ty(func.operand(stream.access, 0)),
    );
    let mut builder = Builder::before(func, guard);
    let start = materialize(&mut builder, &stream.start, pointer_type);
    let bits = builder.cast(CastOp::PtrToInt, start, Type::I32);
    let misalignment = builder.binary_int(
        BinaryOp::And,
        bits,
        i128::from(stream.vector.bytes()) - 1,
        Flags::NONE,
    );
    let zero = builder.func.int(Type::I32, 0);
    let is_aligned = builder.icmp(IntPredicate::Eq, misalignment, zero);
    let enters = builder.binary(
        BinaryOp::And,
        builder.func.operand(guard, 0),
        is_aligned,
        Flags::NONE,
    );
    func.set_operand(guard, 0, enters);
}

/// One load in place of the first copy, or one store in place of the last.
fn join_copies(func: &mut Function, stream: &Stream, iterations: &[Iteration]) {
    let copies: Vec<Value> = iterations
        .iter()
        .map(|iteration| iteration.copies.value(stream.access))
        .collect();
    let (address, access) = (func.operand(copies[0], 0), Access::natural(stream.vector));
    if matches!(func.op(stream.access), Op::Load(_)) {
        let mut builder = Builder::before(func, copies[0]);
        let vector = builder.load(stream.vector, address, access);
        let lanes: Vec<Value> = (0..LANES)
            .map(|lane| builder.extract_lane(vector, lane))
            .collect();
        copies
            .iter()
            .zip(lanes)
            .for_each(|(&copy, lane)| func.replace(copy, lane));
    } else {
        let values: Vec<Value> = copies.iter().map(|&copy| func.operand(copy, 1)).collect();
        let mut builder = Builder::before(func, copies[copies.len() - 1]);
        let vector = builder.vector(stream.vector, &values);
        builder.store(address, vector, access);
        copies.iter().for_each(|&copy| func.erase(copy));
    }
}
