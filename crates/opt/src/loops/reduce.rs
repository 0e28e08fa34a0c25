//! Loop strength reduction: an address that is multiplied out in every iteration becomes a
//! pointer that moves.
//!
//! `a[i * n + j]` takes a multiplication, an addition, a widening and another addition. Its
//! recurrence is `{a + 4·j, +, 4·n}`, so a pointer that starts at the first and grows by the second
//! takes one addition. Addresses that stay a constant apart share a pointer, and those that stay
//! a fixed stride apart, as the copies in an unrolled loop do, form a chain from one.
//!
//! A pointer costs two registers, and a plain `a[i]` is one wide multiply-add on a GPU, so that is
//! left alone. Last, a counter that now only counts is made to count down to zero, which frees the
//! register of its limit. LLVM does this in LoopStrengthReduce, with a search over all choices.

use super::body::{loop_at, size_of};
use crate::addresses::{has_short_addresses, materialize, materialize_offset};
use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context, Knob};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use warpcc_analysis::{Evolution, Polynomial, Widening};
use warpcc_ir::{BinaryOp, Block, Builder, Flags, Function, IntPredicate, Op, Type, Unroll, Value};

const MIN_SAVING: Knob = Knob {
    name: "loop-reduce-min-saving",
    default: 2,
    description: "How many instructions an iteration must save for each new pointer",
};
const MAX_POINTERS: Knob = Knob {
    name: "loop-reduce-max-pointers",
    default: 8,
    description: "The most pointers that one loop is given",
};
pub(super) const KNOBS: &[Knob] = &[MIN_SAVING, MAX_POINTERS];

/// How many chains may alternate in one array.
const MOST_INTERLEAVED: usize = 8;

/// The accesses whose addresses start at the same place but for a constant, each with its constant.
type Stream = (Polynomial, Vec<(Value, i64)>);

/// Streams that move by one step, each `stride` past the one before.
struct Chain {
    step: Polynomial,
    stride: Polynomial,
    streams: Vec<Stream>,
}

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    let chains = find_chains(func, &the_loop);
    let saving = |chain: &Chain| {
        // A step that is not a constant takes two more registers.
        let price = chain.streams.len() as u64
            + if chain.step.as_constant().is_some() {
                0
            } else {
                2
            };
        address_work(func, &the_loop, chain).saturating_sub(price)
    };
    // ptxas may unroll an unrolled loop further, and would compute every index again in each copy.
    let is_unrolled = func.unroll_hint(header) == Some(Unroll::Done);
    let needed = if is_unrolled {
        0
    } else {
        context.options.knob(&MIN_SAVING)
    };
    let chains: Vec<Chain> = chains
        .into_iter()
        .filter(|chain| saving(chain) >= needed)
        .collect();
    let chains = if chains.len() as u64 > context.options.knob(&MAX_POINTERS) {
        &[]
    } else {
        &chains[..]
    };
    for chain in chains {
        let old_addresses = give_pointer(func, &the_loop, chain);
        erase_if_dead(func, context.symbols, old_addresses);
        context.log.count("pointers introduced");
    }
    let counts_down = count_down(func, &the_loop).is_some();
    context.log.add("exit tests replaced", counts_down.into());
    Changed::instructions_if(counts_down || !chains.is_empty())
}

fn find_chains(func: &Function, the_loop: &Evolution) -> Vec<Chain> {
    type Key = (Option<Value>, Polynomial);
    type Streams = IndexMap<Polynomial, Vec<(Value, i64)>, FxBuildHasher>;
    let mut groups: IndexMap<Key, Streams, FxBuildHasher> = IndexMap::default();
    let own_blocks = the_loop
        .blocks()
        .iter()
        .filter(|&&block| the_loop.loops.innermost(block) == Some(the_loop.id));
    for access in own_blocks
        .flat_map(|&block| func.insts(block))
        .filter(|&inst| matches!(func.op(inst), Op::Load(_) | Op::Store(_)))
    {
        let address = func.operand(access, 0);
        let recurrence = the_loop.recurrence(
            func,
            address,
            Widening::None,
            has_short_addresses(func.ty(address)),
        );
        if let Some(mut recurrence) =
            recurrence.filter(|recurrence| recurrence.step != Polynomial::default())
        {
            let constant = std::mem::take(&mut recurrence.start.constant);
            let group = groups
                .entry((recurrence.start.base(func), recurrence.step))
                .or_default();
            group
                .entry(recurrence.start)
                .or_default()
                .push((access, constant));
        }
    }
    let mut chains: Vec<Chain> = Vec::new();
    for ((base, step), streams) in groups {
        let streams: Vec<Stream> = streams.into_iter().collect();
        if base.is_some() {
            chains.extend(link_streams(&step, streams));
        }
    }
    chains
}

/// Splits streams into as few chains as one stride allows. The copies of an unrolled loop that
/// reads `a[i·n + j]` and `a[i·n + k]` alternate between two.
fn link_streams(step: &Polynomial, streams: Vec<Stream>) -> Vec<Chain> {
    let starts: Vec<&Polynomial> = streams.iter().map(|stream| &stream.0).collect();
    let stride_at = |width: usize| {
        let mut strides = starts
            .iter()
            .zip(&starts[width..])
            .map(|(earlier, later)| later.minus(earlier));
        let first = strides.next()?;
        // Two streams always differ by some stride, but two pointers are cheaper than one and a stride.
        let length = starts.len() / width;
        let is_chain = length > 2 || length == 2 && first.clone().plus(1, &first) == *step;
        (is_chain && strides.all(|stride| stride == first)).then_some((width, first))
    };
    let interleaving = (1..starts.len()).take(MOST_INTERLEAVED).find_map(stride_at);
    let (width, stride) = interleaving.unwrap_or((starts.len(), Polynomial::default()));
    let empty = |_| Chain {
        step: step.clone(),
        stride: stride.clone(),
        streams: Vec::new(),
    };
    let mut chains: Vec<Chain> = (0..width).map(empty).collect();
    for (index, stream) in streams.into_iter().enumerate() {
        chains[index % width].streams.push(stream);
    }
    chains
}

/// The work in one iteration that goes into a chain's addresses. A scaling folds into the addition
/// that follows it, and what the loop needs anyway does not count.
fn address_work(func: &Function, the_loop: &Evolution, chain: &Chain) -> u64 {
    let mut stack: Vec<Value> = chain
        .streams
        .iter()
        .flat_map(|stream| &stream.1)
        .map(|&(access, _)| func.operand(access, 0))
        .collect();
    let mut seen = FxHashSet::default();
    let mut work = 0;
    while let Some(value) = stack.pop() {
        let is_counter = |value| {
            let mut users = func.users(value);
            func.op(value) == Op::Phi || users.any(|user| the_loop.is_header_phi(func, user))
        };
        if !the_loop.is_invariant(func, value) && seen.insert(value) && !is_counter(value) {
            let is_scaling = matches!(func.view(value), (Op::SHL | Op::MUL, &[_, factor]) if func.is_constant(factor) && func.ty(value) == Type::I64);
            work += if is_scaling { 0 } else { size_of(func, value) };
            stack.extend(func.operands(value));
        }
    }
    work
}

/// Makes the chain's accesses use one new phi, and returns the addresses that they had.
fn give_pointer(func: &mut Function, the_loop: &Evolution, chain: &Chain) -> Vec<Value> {
    let (first_start, first_accesses) = &chain.streams[0];
    let ty = func.ty(func.operand(first_accesses[0].0, 0));
    let last_stride = chain
        .step
        .clone()
        .plus(1 - chain.streams.len() as i64, &chain.stride);
    let mut builder = Builder::before_terminator(func, the_loop.preheader);
    let start = materialize(&mut builder, first_start, ty);
    let stride = materialize_offset(&mut builder, &chain.stride, ty);
    let last_stride = if last_stride == chain.stride {
        stride
    } else {
        materialize_offset(&mut builder, &last_stride, ty)
    };
    let phi = builder.phi(the_loop.header, ty, &[(the_loop.preheader, start)]);

    let (mut pointer, mut old_addresses) = (phi, Vec::new());
    for (index, (_, accesses)) in chain.streams.iter().enumerate() {
        if index > 0 {
            // Streams come in the order of their first accesses. Made no earlier, a link is short-lived.
            let mut builder = match the_loop.blocks() {
                [_] => Builder::before(func, accesses[0].0),
                _ => Builder::after(func, pointer),
            };
            pointer = builder.ptr_add(pointer, stride, Flags::NONE);
        }
        for &(access, constant) in accesses {
            old_addresses.push(func.operand(access, 0));
            let offset = func.int(
                Type::I64,
                if has_short_addresses(ty) {
                    (constant as i32).into()
                } else {
                    constant.into()
                },
            );
            let address = Builder::before(func, access).ptr_add(pointer, offset, Flags::NONE);
            func.set_operand(access, 0, address);
        }
    }
    let next =
        Builder::before_terminator(func, the_loop.latch).ptr_add(pointer, last_stride, Flags::NONE);
    func.add_phi_input(phi, the_loop.latch, next);
    old_addresses
}

/// Exit-test replacement: `i += 1; i != n` becomes `left -= 1; left != 0`.
fn count_down(func: &mut Function, the_loop: &Evolution) -> Option<()> {
    let test = the_loop
        .exit_test(func, the_loop.latch)
        .filter(|test| test.predicate == IntPredicate::Ne)?;
    let (next, (condition, stays_when)) = (
        the_loop.next(func, test.counter),
        the_loop.exit_condition(func, the_loop.latch)?,
    );
    let only_counts =
        func.has_one_use(test.counter) && func.uses(next).len() == 2 && func.has_one_use(condition);
    let step = func
        .as_int(test.step)
        .filter(|_| only_counts && test.tests_next && func.op(test.limit).is_instruction())?;
    let start = the_loop.initial(func, test.counter);
    let left = Builder::before_terminator(func, the_loop.preheader).binary(
        BinaryOp::Sub,
        test.limit,
        start,
        Flags::NONE,
    );
    let index = func
        .phi_inputs(test.counter)
        .position(|input| input.0 == the_loop.preheader)?;
    func.set_operand(test.counter, index, left);
    let (minus_step, zero) = (func.make_int(step.wrapping_neg()), func.int(step.ty(), 0));
    func.rewrite(next, Op::ADD, &[test.counter, minus_step]);
    func.rewrite(
        condition,
        Op::ICmp(if stays_when {
            IntPredicate::Ne
        } else {
            IntPredicate::Eq
        }),
        &[next, zero],
    );
    Some(())
}
