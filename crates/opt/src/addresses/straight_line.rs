//! Straight-line strength reduction: what unrolling leaves is computed step by step.
//!
//! ```text
//! p = &a[i * n]          p = &a[i * n]
//! q = &a[(i + 1) * n]    q = p + 4·n
//! r = &a[(i + 2) * n]    r = q + 4·n
//! ```
//!
//! Subtracting the polynomials of two addresses shows when they differ by one term. The stride is
//! computed once, and each further address is one addition. Products such as `(i + 1) * n` get the
//! same treatment. LLVM does this in StraightLineStrengthReduce.

use super::{has_short_addresses, is_access, materialize_offset};
use crate::combine::patterns::with_constant;
use crate::scalar::dce::erase_if_dead;
use crate::util::pointers::base_and_offset;
use crate::{Changed, Context};
use rustc_hash::FxHashMap;
use warpcc_analysis::{Expander, Polynomial, Widening};
use warpcc_ir::{Block, Builder, Flags, Function, Op, Value};

/// How many earlier addresses into the same array are tried.
const LOOK_BACK: usize = 4;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut replaced = Vec::new();
    for block in func.blocks().collect::<Vec<_>>() {
        reduce_addresses(func, block, &mut replaced);
    }
    context.log.add("addresses reduced", replaced.len());
    let changed = Changed::instructions_if(!replaced.is_empty());
    erase_if_dead(func, context.symbols, replaced);
    let products = func
        .blocks()
        .collect::<Vec<_>>()
        .into_iter()
        .map(|block| reduce_products(func, block))
        .sum();
    context.log.add("products reduced", products);
    changed | Changed::instructions_if(products > 0)
}

/// The pointers that the block computes and accesses, less any constant offset, in order of definition.
fn accessed_pointers(func: &Function, block: Block) -> Vec<Value> {
    let pointers = func
        .insts(block)
        .filter(|&inst| is_access(func, inst))
        .map(|access| base_and_offset(func, func.operand(access, 0)).0);
    let mut pointers: Vec<Value> = pointers
        .filter(|&pointer| matches!(func.op(pointer), Op::PtrAdd) && func.parent(pointer) == block)
        .collect();
    pointers.sort_by(|&first, &second| {
        func.comes_before(second, first)
            .cmp(&func.comes_before(first, second))
    });
    pointers.dedup();
    pointers
}

fn reduce_addresses(func: &mut Function, block: Block, replaced: &mut Vec<Value>) {
    let pointers = accessed_pointers(func, block);
    if pointers.len() < 3 {
        return;
    }
    let mut earlier: FxHashMap<Option<Value>, Vec<(Value, Polynomial)>> = FxHashMap::default();
    let mut steps: Vec<(Value, Value, Polynomial)> = Vec::new();
    for pointer in pointers {
        let polynomial = Expander::new(func, |_| false)
            .modulo_32_bits(has_short_addresses(func.ty(pointer)))
            .expand(pointer, Widening::None);
        let same_array = earlier.entry(polynomial.base(func)).or_default();
        let strides = same_array
            .iter()
            .rev()
            .take(LOOK_BACK)
            .map(|(basis, known)| (pointer, *basis, polynomial.minus(known)));
        steps.extend(
            strides
                .into_iter()
                .find(|step| step.2.terms.len() == 1 && step.2.constant == 0),
        );
        same_array.push((pointer, polynomial));
    }
    // A stride pays for its own computation only when it is used again.
    let mut counts: FxHashMap<&Polynomial, usize> = FxHashMap::default();
    steps
        .iter()
        .for_each(|step| *counts.entry(&step.2).or_default() += 1);
    let mut offsets: FxHashMap<_, Value> = FxHashMap::default();
    for (pointer, basis, stride) in steps.iter().filter(|step| counts[&step.2] > 1) {
        let ty = func.ty(*pointer);
        if func.operand(*pointer, 0) != *basis {
            let offset = *offsets.entry((stride, ty)).or_insert_with(|| {
                materialize_offset(&mut Builder::before(func, *pointer), stride, ty)
            });
            replaced.extend_from_slice(func.operands(*pointer));
            func.rewrite(*pointer, Op::PtrAdd, &[*basis, offset]);
        }
    }
}

/// `(i + 1) * n` becomes `i * n + n` where the block has computed `i * n`.
fn reduce_products(func: &mut Function, block: Block) -> usize {
    let is_stepped = |&index: &Value| with_constant(func, index, Op::ADD).is_some();
    let multiplies_step =
        |inst| matches!(func.view(inst), (Op::MUL, operands) if operands.iter().any(is_stepped));
    if !func.insts(block).any(multiplies_step) {
        return 0;
    }
    let mut products: FxHashMap<(Value, i128, Value), (Value, Option<Value>)> =
        FxHashMap::default();
    let mut reduced = 0;
    for product in func
        .insts(block)
        .filter(|&inst| matches!(func.op(inst), Op::MUL))
        .collect::<Vec<_>>()
    {
        let (left, right) = (func.operand(product, 0), func.operand(product, 1));
        let mut basis = None;
        for (index, stride) in [(left, right), (right, left)]
            .into_iter()
            .filter(|pair| !func.is_constant(pair.1))
        {
            let (core, constant) = match func.view(index) {
                (Op::ADD, &[core, constant]) if let Some(constant) = func.as_int(constant) => {
                    (core, constant.signed())
                }
                _ => (index, 0),
            };
            let previous = products
                .get(&(core, constant.wrapping_sub(1), stride))
                .filter(|_| func.has_one_use(index));
            // If `i + 2` does not wrap, nor does `i + 1`.
            let implied = if constant > 0 {
                func.flags(index)
            } else {
                Flags::NONE
            };
            basis = basis.or(previous.map(|&previous| (previous, stride, implied)));
            let sum = (index != core).then_some(index);
            products.insert((core, constant, stride), (product, sum));
        }
        if let Some(((previous, sum), stride, implied)) = basis {
            // The earlier product may have been allowed to be poison where this one is not.
            func.remove_flags(previous, Flags::POISONING);
            if let Some(sum) = sum {
                func.remove_flags(sum, Flags::POISONING - implied);
            }
            func.rewrite(product, Op::ADD, &[previous, stride]);
            reduced += 1;
        }
    }
    reduced
}
