//! Rematerialisation: a cheap value is computed again where it is used, in place of holding a
//! register all the way there.
//!
//! - The launch's sizes are operands for free, so each block reads its own. On request, so it does
//!   the thread's and the block's index, which cost an instruction.
//! - One instruction of arithmetic is repeated where registers are short, if its operands are at
//!   hand there anyway, so that nothing else lives longer.
//! - On request, an index that several arrays share is scaled once for each. The back end then folds
//!   each scaling into its addition, which reads the array's address in place from the parameters.
//!
//! Only the launch's sizes are copied into a loop.

use super::sink::{MOST_LIVE, first_among, outside_loops};
use crate::{Changed, Context, Knob};
use smallvec::SmallVec;
use warpcc_analysis::{Liveness, registers_of};
use warpcc_ir::{
    Block, Builder, Function, Intrinsic, Op, SpecialRegister, Symbols, Type, Use, Value,
};

const PRESSURE_LIMIT: Knob = Knob {
    name: "remat-pressure-limit",
    default: 64,
    description: "Past this many live registers, cheap arithmetic is repeated near its uses",
};
const INDICES: Knob = Knob {
    name: "remat-indices",
    default: 0,
    description: "Scale an index again for each array, which trades instructions for registers",
};
const POSITION: Knob = Knob {
    name: "remat-position",
    default: 0,
    description: "Read `threadIdx` and `blockIdx` again in each block that uses them",
};
pub(super) const KNOBS: &[Knob] = &[PRESSURE_LIMIT, INDICES, POSITION];

/// A function with fewer instructions than this for each register of the limit is taken to stay below it.
const INSTRUCTIONS_PER_REGISTER: u64 = 8;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut copies = 0;
    if context.options.is_on(&INDICES) {
        copies += unshare_indices(func, context);
    }
    if func.next_block(func.entry()).is_some() {
        copies += relieve_pressure(func, context);
        copies += reread_launch(func, context);
    }
    context.log.add("values recomputed", copies);
    Changed::instructions_if(copies > 0)
}

fn reread_launch(func: &mut Function, context: &mut Context) -> usize {
    let rereads_position = context.options.is_on(&POSITION);
    let is_used_elsewhere = |&inst: &Value| {
        is_launch_register(func, inst)
            && (rereads_position || registers_of(func, context.symbols, inst) == 0)
            && func
                .uses(inst)
                .iter()
                .any(|&usage| func.block_of_use(usage) != func.parent(inst))
    };
    let mut copies = 0;
    for read in func
        .all_insts()
        .filter(is_used_elsewhere)
        .collect::<Vec<_>>()
    {
        copies += if registers_of(func, context.symbols, read) == 0 {
            repeat(func, read, |_, block| Some(block))
        } else {
            let (dominators, loops) = (
                context.analyses.dominators(func),
                context.analyses.loops(func),
            );
            let home = func.parent(read);
            repeat(func, read, |_, block| {
                outside_loops(&dominators, &loops, block, home)
            })
        };
    }
    copies
}

fn is_launch_register(func: &Function, value: Value) -> bool {
    use SpecialRegister::{BlockIndex, BlockSize, GridSize, ThreadIndex};
    matches!(
        func.op(value),
        Op::Intrinsic(Intrinsic::ReadRegister(
            ThreadIndex(_) | BlockIndex(_) | BlockSize(_) | GridSize(_)
        ))
    )
}

/// Repeats the cheap values that are carried out of a crowded block.
fn relieve_pressure(func: &mut Function, context: &mut Context) -> usize {
    let (symbols, limit) = (context.symbols, context.options.knob(&PRESSURE_LIMIT));
    if func.instruction_count() as u64 <= limit.saturating_mul(INSTRUCTIONS_PER_REGISTER) {
        return 0;
    }
    let pressure = context.analyses.pressure(func, symbols);
    if u64::from(pressure.peak()) <= limit {
        return 0;
    }
    let (dominators, loops) = (
        context.analyses.dominators(func),
        context.analyses.loops(func),
    );
    let liveness = Liveness::at_most(func, MOST_LIVE);
    let crowded = func
        .blocks()
        .filter(|&block| u64::from(pressure.in_block(block)) > limit);
    let mut carried = liveness.live_out_of_any(crowded);
    carried.retain(|&value| is_cheap(func, value));
    let mut copies = 0;
    for value in carried.into_iter().rev() {
        let home = func.parent(value);
        copies += repeat(func, value, |func, block| {
            outside_loops(&dominators, &loops, block, home).filter(|&block| {
                func.operands(value).iter().all(|&operand| {
                    registers_of(func, symbols, operand) == 0 || liveness.is_live_in(operand, block)
                })
            })
        });
    }
    copies
}

fn is_cheap(func: &Function, value: Value) -> bool {
    let op = func.op(value);
    matches!(
        op,
        Op::ADD | Op::SUB | Op::MUL | Op::PtrAdd | Op::SEXT | Op::ZEXT
    ) || matches!(
        op,
        Op::SHL | Op::LSHR | Op::ASHR | Op::AND | Op::OR | Op::XOR
    )
}

fn unshare_indices(func: &mut Function, context: &mut Context) -> usize {
    let loops = context.analyses.loops(func);
    let is_wanted = |&index: &Value| {
        let home = loops.innermost(func.parent(index));
        is_scaled_index(func, index)
            && func.uses(index).len() > 1
            && func.users(index).all(|user| {
                indexes_parameter(func, context.symbols, user)
                    && loops.innermost(func.parent(user)) == home
            })
    };
    let mut copies = 0;
    for index in func.all_insts().filter(is_wanted).collect::<Vec<_>>() {
        for usage in func.uses(index).to_vec() {
            let copy = copy_before(func, index, usage.user);
            func.set_use(usage, copy);
            copies += 1;
        }
        func.erase(index);
    }
    copies
}

fn is_scaled_index(func: &Function, value: Value) -> bool {
    let (Op::SHL, &[wide, amount]) = func.view(value) else {
        return false;
    };
    func.is_constant(amount)
        && matches!(func.view(wide), (Op::SEXT | Op::ZEXT, &[narrow]) if func.ty(narrow) == Type::I32)
}

fn indexes_parameter(func: &Function, symbols: &Symbols, inst: Value) -> bool {
    matches!(func.view(inst), (Op::PtrAdd, &[base, _]) if registers_of(func, symbols, base) == 0)
}

/// Serves the uses of `value` from copies. For the block of a use, `place` names the block of its
/// copy, which has to dominate it. Returns how many were made.
fn repeat(
    func: &mut Function,
    value: Value,
    place: impl Fn(&Function, Block) -> Option<Block>,
) -> usize {
    let home = func.parent(value);
    let mut uses: SmallVec<[(Block, Use); 8]> = func
        .uses(value)
        .iter()
        .filter_map(|&usage| Some((place(func, func.block_of_use(usage))?, usage)))
        .filter(|&(block, _)| block != home)
        .collect();
    uses.sort_by_key(|&(block, _)| block);
    let mut copies = 0;
    for group in uses.chunk_by(|one, other| one.0 == other.0) {
        let first = first_among(func, group.iter().map(|(_, usage)| usage.user), group[0].0);
        let copy = copy_before(func, value, first);
        group
            .iter()
            .for_each(|&(_, usage)| func.set_use(usage, copy));
        copies += 1;
    }
    if copies > 0 && !func.is_used(value) {
        func.erase(value);
    }
    copies
}

fn copy_before(func: &mut Function, value: Value, next: Value) -> Value {
    let operands: SmallVec<[Value; 2]> = func.operands(value).into();
    let (op, ty, flags) = (func.op(value), func.ty(value), func.flags(value));
    Builder::before(func, next).emit(op, ty, &operands, flags)
}
