//! Where the variables that `mem2reg` promotes may need phis.
//!
//! That is the iterated dominance frontier of the blocks that set a variable, with two exceptions
//! that keep the number of phi inputs in step with the function:
//!
//! - Most variables have a *birth*: a definition that dominates all their accesses. Every path to a
//!   load passes it, so a phi is of use only in the blocks below it. The local variables of a
//!   thousand `case`s therefore plan none at the end of the `switch`.
//! - A thousand variables that do meet at a join of a thousand paths need a million inputs. Past a
//!   budget, such variables stay in memory.

use crate::{Context, Log};
use smallvec::SmallVec;
use std::cell::OnceCell;
use warpcc_analysis::DominatorTree;
use warpcc_ir::{Block, Function, Intrinsic, Op, Value};

/// Any variable may have this many phi inputs for each of its accesses.
const INPUTS_FOR_AN_ACCESS: usize = 32;
/// Those that need more are all promoted if the excess comes to less than this, and otherwise none is.
const SPARE_INPUTS: usize = 1 << 17;

pub(super) struct Placement {
    pub alloca: Value,
    pub joins: Vec<Block>,
    is_costly: bool,
}

/// Leaves out the variables that are to stay in memory.
pub(super) fn place_phis(
    func: &Function,
    context: &mut Context,
    allocas: &[Value],
) -> Vec<Placement> {
    let dominators = context.analyses.dominators(func);
    let (frontiers, mut search) = (OnceCell::new(), None);
    let mut spare = SPARE_INPUTS;
    let mut place = |&alloca: &Value| {
        let (top, defining) = defining_blocks(func, &dominators, alloca);
        let (own, mut inputs) = (INPUTS_FOR_AN_ACCESS * func.uses(alloca).len(), 0);
        let mut joins = Vec::new();
        if !defining.is_empty() {
            let start = || {
                frontiers
                    .get_or_init(|| context.analyses.frontiers(func))
                    .search()
            };
            joins = search.get_or_insert_with(start).iterated(defining, |join| {
                let is_below = join != top && dominators.dominates(top, join);
                inputs += usize::from(is_below) * func.predecessors(join).len();
                is_below && inputs <= own + spare
            });
        }
        spare = spare.saturating_sub(inputs.saturating_sub(own));
        Placement {
            alloca,
            joins,
            is_costly: inputs > own,
        }
    };
    let mut placements: Vec<Placement> = allocas.iter().map(&mut place).collect();
    for kept in placements.extract_if(.., |placement| spare == 0 && placement.is_costly) {
        explain_why_kept(func, kept.alloca, &mut context.log);
    }
    placements
}

fn explain_why_kept(func: &Function, alloca: Value, log: &mut Log) {
    let access = func.users(alloca).find(|&user| is_load(func, user));
    log.missed(func, access.unwrap_or(alloca), |_| {
        let name = func
            .name(alloca)
            .map_or("a temporary".to_owned(), |name| format!("`{name}`"));
        format!("{name} stays in local memory, because too many variables meet from too many paths")
    });
}

/// The block that all phis lie below, and the other blocks that set the variable, if anything reads it.
fn defining_blocks(
    func: &Function,
    dominators: &DominatorTree,
    alloca: Value,
) -> (Block, SmallVec<[Block; 8]>) {
    let top = birth(func, dominators, alloca).map_or(func.entry(), |birth| func.parent(birth));
    let is_read = func.users(alloca).any(|user| is_load(func, user));
    let mut blocks: SmallVec<[Block; 8]> = func
        .users(alloca)
        .filter(|&user| is_read && is_definition(func, user))
        .map(|definition| func.parent(definition))
        .filter(|&block| block != top)
        .collect();
    blocks.dedup();
    (top, blocks)
}

fn birth(func: &Function, dominators: &DominatorTree, alloca: Value) -> Option<Value> {
    let accesses = || {
        func.users(alloca)
            .filter(|&user| is_load(func, user) || is_definition(func, user))
    };
    let dominates = |above, below| dominators.is_available_at(func, above, below);
    let first =
        accesses().reduce(|first, next| if dominates(next, first) { next } else { first })?;
    let is_above_all = accesses().all(|access| access == first || dominates(first, access));
    (is_above_all && is_definition(func, first)).then_some(first)
}

fn is_load(func: &Function, inst: Value) -> bool {
    matches!(func.op(inst), Op::Load(_))
}

fn is_definition(func: &Function, inst: Value) -> bool {
    matches!(
        func.op(inst),
        Op::Store(_) | Op::Intrinsic(Intrinsic::LifetimeStart)
    )
}
