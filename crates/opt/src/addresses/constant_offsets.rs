//! Splits constants out of addresses, so that `a[i]`, `a[i + 1]` and `a[i + 2]` become `[p]`,
//! `[p+4]` and `[p+8]`: a load or a store adds a constant for nothing.
//!
//! Each address is written as a polynomial. If an earlier access has the same polynomial but for
//! the constant, its address is reused. Otherwise a constant that the index adds last is moved
//! outside the scaling. Both steps are sound only where the 32-bit index cannot wrap, which the
//! polynomials see to. LLVM does this in SeparateConstOffsetFromGEP.

use super::{has_short_addresses, is_access};
use crate::scalar::dce::erase_if_dead;
use crate::util::pointers::base_and_offset;
use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use warpcc_analysis::{Expander, Monomial, Widening};
use warpcc_ir::{Block, Builder, Flags, Function, Op, Type, Value};

/// The largest offset that a machine instruction holds.
const MAX_OFFSET: u64 = (1 << 23) - 1;

/// An address that later ones are measured from.
#[derive(Clone, Copy)]
struct Anchor {
    pointer: Value,
    /// The constant of its polynomial.
    constant: i64,
    /// The block of its access.
    block: Block,
}

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut anchors: FxHashMap<Vec<(Monomial, i64)>, Anchor> = FxHashMap::default();
    let mut replaced = Vec::new();
    for &block in dominators.preorder() {
        for access in func
            .insts(block)
            .filter(|&inst| is_access(func, inst))
            .collect::<Vec<_>>()
        {
            let address = func.operand(access, 0);
            if !matches!(func.op(address), Op::PtrAdd) {
                continue;
            }
            let is_short = has_short_addresses(func.ty(address));
            let polynomial = Expander::new(func, |_| false)
                .modulo_32_bits(is_short)
                .expand(address, Widening::None);
            let distance_from = |anchor: &Anchor| {
                signed_offset(polynomial.constant.wrapping_sub(anchor.constant), is_short)
            };
            // In preorder, an anchor that does not dominate this block dominates no later one.
            let usable = anchors.get(&polynomial.terms).filter(|anchor| {
                dominators.dominates(anchor.block, block)
                    && distance_from(anchor).unsigned_abs() <= MAX_OFFSET
            });
            let (pointer, offset) = match usable {
                Some(anchor) => (anchor.pointer, distance_from(anchor)),
                None => {
                    let (pointer, offset) = split(func, address, is_short);
                    anchors.insert(
                        polynomial.terms,
                        Anchor {
                            pointer,
                            constant: polynomial.constant.wrapping_sub(offset),
                            block,
                        },
                    );
                    (pointer, offset)
                }
            };
            if base_and_offset(func, address) != (pointer, offset) {
                let offset = func.int(Type::I64, offset.into());
                let new = Builder::before(func, access).ptr_add(pointer, offset, Flags::NONE);
                func.set_operand(access, 0, new);
                replaced.push(address);
            }
        }
    }
    context.log.add("addresses split", replaced.len());
    let changed = Changed::instructions_if(!replaced.is_empty());
    erase_if_dead(func, context.symbols, replaced);
    changed
}

fn signed_offset(offset: i64, is_short: bool) -> i64 {
    if is_short {
        (offset as i32).into()
    } else {
        offset
    }
}

/// An address as a pointer and a constant, rebuilding its last index if that holds the constant.
fn split(func: &mut Function, address: Value, is_short: bool) -> (Value, i64) {
    let (pointer, outer) = base_and_offset(func, address);
    let (Op::PtrAdd, &[base, index]) = func.view(pointer) else {
        return (pointer, outer);
    };
    let Some((chain, core)) = find_constant(func, index) else {
        return (pointer, outer);
    };
    // The polynomials say whether the addition may be moved out, and what it comes to.
    let mut expander = Expander::new(func, |value| value == core).modulo_32_bits(is_short);
    let polynomial = expander.expand(index, Widening::None);
    let offset = outer.wrapping_add(signed_offset(polynomial.constant, is_short));
    let ([(monomial, scale)], true) = (&polynomial.terms[..], offset.unsigned_abs() <= MAX_OFFSET)
    else {
        return (pointer, outer);
    };
    if monomial.len() != 1
        || monomial[0].value != core
        || !chain.iter().all(|&link| func.has_one_use(link))
    {
        return (pointer, outer);
    }
    let mut builder = Builder::before(func, pointer);
    let wide = builder.resize(core, Type::I64, monomial[0].widening != Widening::Zero);
    let scaled = builder.binary_int(warpcc_ir::BinaryOp::Mul, wide, (*scale).into(), Flags::NONE);
    (builder.ptr_add(base, scaled, Flags::NONE), offset)
}

/// Looks through scalings and extensions for `core + constant`. Returns what it passed, and the core.
fn find_constant(func: &Function, mut index: Value) -> Option<(Vec<Value>, Value)> {
    let mut chain = Vec::new();
    loop {
        chain.push(index);
        index = match func.view(index) {
            (Op::ADD | Op::OR, &[core, constant]) if func.is_constant(constant) => {
                return Some((chain[..chain.len() - 1].to_vec(), core));
            }
            (Op::MUL | Op::SHL, &[inner, factor]) if func.is_constant(factor) => inner,
            (Op::SEXT | Op::ZEXT, &[inner]) => inner,
            _ => return None,
        };
    }
}
