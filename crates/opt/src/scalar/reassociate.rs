//! Reassociation: regroups the terms of an integer sum, product or bitwise operation.
//!
//! A tree such as `((a + i) + 4) + (b - 1)` is flattened into its terms. Constants fold into one and
//! opposite terms cancel. The rest are sorted by the depth of the loop that defines them, so that
//! `a + b` is a subexpression that `licm` can hoist. The constant goes last, where it may become an
//! address's offset: `((a + b) + i) + 3`. See Briggs and Cooper, "Effective Partial Redundancy
//! Elimination", 1994.
//!
//! Regrouping loses `nsw`, so a signed array index is left alone unless terms cancel. Floats are
//! never regrouped, since that changes their rounding.

use crate::{Changed, Context, scalar::dce};
use smallvec::SmallVec;
use warpcc_analysis::Loops;
use warpcc_ir::{BinaryOp, Builder, Flags, Function, Int, Op, Value, fold};

/// How many operations lie at most between an index and its extension to 64 bits.
const INDEX_SEARCH_DEPTH: u32 = 3;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let (dominators, loops) = (
        context.analyses.dominators(func),
        context.analyses.loops(func),
    );
    let insts = dominators
        .reverse_post_order()
        .iter()
        .flat_map(|&block| func.insts(block));
    let roots: Vec<Value> = insts.filter(|&inst| is_root(func, inst)).collect();
    let mut regrouped = 0;
    for root in roots {
        if let Some(tree) = func
            .is_placed(root)
            .then(|| Tree::flatten(func, &loops, root))
            .flatten()
            && let Some(result) = tree.regroup(func, root)
        {
            func.replace_uses(root, result);
            dce::erase_if_dead(func, context.symbols, [root]);
            regrouped += 1;
        }
    }
    context.log.add("expressions regrouped", regrouped);
    Changed::instructions_if(regrouped > 0)
}

/// The associative operation of the trees that an instruction can be part of.
fn family(func: &Function, inst: Value) -> Option<BinaryOp> {
    match func.op(inst) {
        _ if !func.ty(inst).is_int() || func.ty(inst).bits() == 1 => None,
        Op::SUB => Some(BinaryOp::Add),
        Op::Binary(op) if op.is_associative() => Some(op),
        _ => None,
    }
}

/// A node inside a tree serves only its parent, in the same block.
fn is_inner(func: &Function, inst: Value) -> bool {
    let &[usage] = func.uses(inst) else {
        return false;
    };
    family(func, inst).is_some()
        && family(func, inst) == family(func, usage.user)
        && func.parent(inst) == func.parent(usage.user)
}

fn is_root(func: &Function, inst: Value) -> bool {
    family(func, inst).is_some()
        && !is_inner(func, inst)
        && func
            .operands(inst)
            .iter()
            .any(|&operand| is_inner(func, operand))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    loop_depth: u32,
    value: Value,
    is_subtracted: bool,
}

struct Tree {
    op: BinaryOp,
    terms: SmallVec<[Term; 8]>,
    constant: Option<Int>,
    constant_count: usize,
}

impl Tree {
    fn flatten(func: &Function, loops: &Loops, root: Value) -> Option<Tree> {
        let mut tree = Tree {
            op: family(func, root)?,
            terms: SmallVec::new(),
            constant: None,
            constant_count: 0,
        };
        let mut pending: SmallVec<[(Value, bool); 8]> = smallvec::smallvec![(root, false)];
        while let Some((value, is_subtracted)) = pending.pop() {
            if let (op, &[left, right]) = func.view(value)
                && (value == root || is_inner(func, value))
            {
                pending.extend([
                    (left, is_subtracted),
                    (right, is_subtracted != (op == Op::SUB)),
                ]);
            } else if let Some(constant) = func.as_int(value) {
                let constant = if is_subtracted {
                    constant.wrapping_neg()
                } else {
                    constant
                };
                tree.constant = tree.constant.map_or(Some(constant), |known| {
                    fold::int_binary(tree.op, known, constant)
                });
                tree.constant_count += 1;
            } else {
                let loop_depth = func
                    .block_of(value)
                    .map_or(0, |block| loops.block_depth(block));
                tree.terms.push(Term {
                    loop_depth,
                    value,
                    is_subtracted,
                });
            }
        }
        tree.terms.sort_unstable();
        Some(tree)
    }

    /// Builds the tree anew, if that saves work.
    fn regroup(mut self, func: &mut Function, root: Value) -> Option<Value> {
        let cancels = self.cancel_terms();
        let inner_depth = self.terms.last().map_or(0, |term| term.loop_depth);
        let hoists = self
            .terms
            .iter()
            .filter(|term| term.loop_depth < inner_depth)
            .count()
            >= 2;
        let is_worthwhile = cancels
            || (hoists || self.constant_count >= 2)
                && !is_signed_index(func, root, INDEX_SEARCH_DEPTH);
        is_worthwhile.then(|| self.build(&mut Builder::before(func, root), root))
    }

    /// `x - x` and `x ^ x` vanish, and `x & x` is `x`. Equal terms are neighbours by now.
    fn cancel_terms(&mut self) -> bool {
        let count = self.terms.len();
        for term in std::mem::take(&mut self.terms) {
            match (
                self.op,
                self.terms.last().filter(|last| last.value == term.value),
            ) {
                (BinaryOp::Add, Some(last)) if last.is_subtracted != term.is_subtracted => {
                    self.terms.truncate(self.terms.len() - 1)
                }
                (BinaryOp::Xor, Some(_)) => self.terms.truncate(self.terms.len() - 1),
                (BinaryOp::And | BinaryOp::Or, Some(_)) => {}
                _ => self.terms.push(term),
            }
        }
        self.terms.len() < count
    }

    fn build(mut self, builder: &mut Builder, root: Value) -> Value {
        // Within one depth the added terms go first, so that the tree seldom starts with a negation.
        self.terms
            .sort_by_key(|term| (term.loop_depth, term.is_subtracted));
        let zero = builder.func.zero(builder.func.ty(root));
        let mut result = None;
        let constant = self
            .constant
            .map(|constant| (builder.func.make_int(constant), false));
        for (value, is_subtracted) in self
            .terms
            .iter()
            .map(|term| (term.value, term.is_subtracted))
            .chain(constant)
        {
            result = Some(match result {
                _ if is_subtracted => {
                    builder.binary(BinaryOp::Sub, result.unwrap_or(zero), value, Flags::NONE)
                }
                Some(so_far) => builder.binary(self.op, so_far, value, Flags::NONE),
                None => value,
            });
        }
        result.unwrap_or(zero)
    }
}

/// Whether the `nsw` of a value is what lets a sign extension further on be taken apart.
fn is_signed_index(func: &Function, value: Value, depth: u32) -> bool {
    let extends = |user| {
        matches!(func.op(user), Op::SEXT | Op::ZEXT)
            || depth > 0 && is_signed_index(func, user, depth - 1)
    };
    func.flags(value).contains(Flags::NSW) && func.users(value).any(extends)
}
