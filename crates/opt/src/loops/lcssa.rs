//! Loop-closed SSA form: a value that is computed in a loop is used outside it only by a phi in
//! one of the loop's exits.
//!
//! A pass that copies a loop's body then has only those phis to mend. On a GPU the phis also mean
//! something: threads leave a loop at different times, so a value that was the same for all of
//! them inside may differ outside. LLVM does this in LCSSA.
//!
//! Where the paths from two exits meet, their phis need a further one. Those places are the same for
//! all of a loop's values, so they are found once, and no value costs a walk over the blocks after it.
//! A loop that would need a phi for each of many values at each of many exits is left open, and the
//! loop passes leave it alone.

use crate::{Changed, Context};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::iter::successors;
use warpcc_analysis::{DominatorTree, Loop, Loops};
use warpcc_ir::{Block, Builder, Function, Type, Use, Value};

/// A use is far from an exit that is not among this many dominators above it.
const NEAR: usize = 8;
/// A loop with so few blocks, or so few exits, is always closed.
const FEW: usize = 64;
/// The most that a loop's exits, times its values that are used far from them, may come to.
const MOST_PHIS: usize = 1 << 16;

type Blocks = IndexSet<Block, FxBuildHasher>;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let loops = context.analyses.loops(func);
    let dominators = context.analyses.dominators(func);
    let (frontiers, mut search) = (OnceCell::new(), None);
    let mut joins_after = |func: &Function, header, exits: &Blocks| {
        let start = || {
            frontiers
                .get_or_init(|| context.analyses.frontiers(func))
                .search()
        };
        let is_below = |join| join != header && dominators.dominates(header, join);
        search
            .get_or_insert_with(start)
            .iterated(exits.iter().copied(), is_below)
    };
    let mut changed = Changed::Nothing;
    for id in loops.innermost_first() {
        if is_too_costly(func, &loops, &dominators, id) {
            continue;
        }
        let mut work = vec![(id, leaving_values(func, &loops, id).collect::<Vec<_>>())];
        while let Some((open, values)) = work.pop_if(|(_, values)| !values.is_empty()) {
            let mut closer = Closer::new(func, &loops, open, &dominators, &mut joins_after);
            for value in values {
                for part in scalar_parts(func, value) {
                    closer.close(func, part);
                }
            }
            let strays = closer.phis_at_joins.into_iter();
            work.extend(
                strays.filter_map(|phi| Some((stray_in(func, &loops, id, phi)?, vec![phi]))),
            );
            changed = Changed::Instructions;
        }
    }
    changed
}

/// Whether this pass has left a loop open, or one inside it whose values also leave this one.
pub fn is_left_open(func: &Function, loops: &Loops, id: Loop) -> bool {
    let mut values = loops.blocks(id).iter().flat_map(|&block| func.insts(block));
    holds_many_exits(func, loops, id) && values.any(|value| leaves(func, loops, id, value))
}

fn holds_many_exits(func: &Function, loops: &Loops, id: Loop) -> bool {
    let mut inner = loops.children(id).iter();
    loops.blocks(id).len() > FEW
        && (loops.exit_edges(func, id).nth(FEW).is_some()
            || inner.any(|&inner| holds_many_exits(func, loops, inner)))
}

fn is_too_costly(func: &Function, loops: &Loops, dominators: &DominatorTree, id: Loop) -> bool {
    if loops.blocks(id).len() <= FEW {
        return false;
    }
    let exits = loops.exit_blocks(func, id);
    let is_own = |&exit: &Block| {
        func.predecessors(exit)
            .iter()
            .all(|&from| loops.contains(id, from))
    };
    let own_exits: Blocks = exits.iter().copied().filter(is_own).collect();
    let is_far = |&usage: &Use| {
        let mut near = upwards(dominators, func.block_of_use(usage)).take(NEAR);
        is_outside(func, loops, id, usage) && !near.any(|block| own_exits.contains(&block))
    };
    let far = leaving_values(func, loops, id).filter(|&value| func.uses(value).iter().any(is_far));
    exits.len() > FEW && exits.len() * far.count() > MOST_PHIS
}

/// The values of inner loops are closed already, by phis in this loop's own blocks or beyond it.
fn leaving_values(func: &Function, loops: &Loops, id: Loop) -> impl Iterator<Item = Value> {
    let blocks = loops.blocks(id).iter().copied();
    blocks
        .filter(move |&block| loops.innermost(block) == Some(id))
        .flat_map(|block| func.insts(block))
        .filter(move |&value| leaves(func, loops, id, value))
}

/// The loop, apart from those around `origin`, that a new phi is in and leaves. It may have had its turn.
fn stray_in(func: &Function, loops: &Loops, origin: Loop, phi: Value) -> Option<Loop> {
    let id = loops.innermost(func.parent(phi))?;
    (!loops.encloses(id, origin) && leaves(func, loops, id, phi)).then_some(id)
}

fn leaves(func: &Function, loops: &Loops, id: Loop, value: Value) -> bool {
    let mut uses = func.uses(value).iter();
    uses.any(|&usage| is_outside(func, loops, id, usage))
}

fn is_outside(func: &Function, loops: &Loops, id: Loop, usage: Use) -> bool {
    !loops.contains(id, func.block_of_use(usage))
}

/// A tuple cannot pass through a phi, so its parts are taken out beside it and pass instead.
pub(super) fn scalar_parts(func: &mut Function, value: Value) -> SmallVec<[Value; 2]> {
    if func.ty(value) != Type::Tuple {
        return [value].into_iter().collect();
    }
    let parts: SmallVec<[Value; 2]> = func.users(value).collect();
    for &part in &parts {
        let position = Builder::after(func, value).position;
        func.place(part, position);
    }
    parts
}

/// `block` and its dominators.
fn upwards(dominators: &DominatorTree, block: Block) -> impl Iterator<Item = Block> + Clone {
    successors(Some(block), |&block| dominators.immediate_dominator(block))
}

/// Finds where the paths from the exits of the loop with some header meet.
type JoinsAfter<'search> = dyn FnMut(&Function, Block, &Blocks) -> Vec<Block> + 'search;

/// Closes the values of one loop.
struct Closer<'pass, 'search> {
    loops: &'pass Loops,
    id: Loop,
    dominators: &'pass DominatorTree,
    joins_after: &'pass mut JoinsAfter<'search>,
    /// The blocks that may get phis: the exits, and then their joins, once any is needed.
    sites: Blocks,
    exit_count: usize,
    has_joins: bool,
    site_of: FxHashMap<Block, Block>,
    phis_at_joins: Vec<Value>,
}

/// The phis that one value has got, of which some have no inputs yet.
#[derive(Default)]
struct Phis {
    in_block: FxHashMap<Block, Value>,
    unfilled: Vec<Value>,
}

impl<'pass, 'search> Closer<'pass, 'search> {
    fn new(
        func: &Function,
        loops: &'pass Loops,
        id: Loop,
        dominators: &'pass DominatorTree,
        joins_after: &'pass mut JoinsAfter<'search>,
    ) -> Self {
        let exits = loops.exit_edges(func, id).map(|(_, exit)| exit);
        let sites: Blocks = exits
            .filter(|&exit| dominators.dominates(loops.header(id), exit))
            .collect();
        Closer {
            loops,
            id,
            dominators,
            joins_after,
            exit_count: sites.len(),
            sites,
            has_joins: false,
            site_of: FxHashMap::default(),
            phis_at_joins: Vec::new(),
        }
    }

    fn close(&mut self, func: &mut Function, value: Value) {
        let mut outside = func.uses(value).to_vec();
        outside.retain(|&usage| is_outside(func, self.loops, self.id, usage));
        let mut phis = Phis::default();
        for usage in outside {
            let closed = self.value_in(func, value, func.block_of_use(usage), &mut phis);
            func.set_use(usage, closed);
        }
        while let Some(phi) = phis.unfilled.pop() {
            for from in func.predecessors(func.parent(phi)).to_vec() {
                let input = self.value_in(func, value, from, &mut phis);
                func.add_phi_input(phi, from, input);
            }
        }
    }

    /// What stands for `value` in `block`. That is poison only where nothing leads.
    fn value_in(
        &mut self,
        func: &mut Function,
        value: Value,
        block: Block,
        phis: &mut Phis,
    ) -> Value {
        if self.loops.contains(self.id, block) {
            return value;
        }
        let Some(site) = self.site(func, block) else {
            return func.poison(func.ty(value));
        };
        *phis.in_block.entry(site).or_insert_with(|| {
            let (location, ty) = (func.location(value), func.ty(value));
            let phi = Builder {
                location,
                ..Builder::at_end(func, site)
            }
            .phi(site, ty, &[]);
            func.inherit_name(phi, value);
            phis.unfilled.push(phi);
            if self.sites.get_index_of(&site) >= Some(self.exit_count) {
                self.phis_at_joins.push(phi);
            }
            phi
        })
    }

    /// The block whose phis `block` sees. An exit that dominates it will do, whatever joins lie between.
    fn site(&mut self, func: &Function, block: Block) -> Option<Block> {
        let site = self.nearest_site(block);
        if site.is_some() || std::mem::replace(&mut self.has_joins, true) {
            return site;
        }
        let joins = (self.joins_after)(func, self.loops.header(self.id), &self.sites);
        self.sites.extend(joins);
        self.nearest_site(block)
    }

    /// Climbs the dominator tree until that has cost as much as trying every site will.
    fn nearest_site(&mut self, block: Block) -> Option<Block> {
        let (dominators, sites) = (self.dominators, &self.sites);
        let path = upwards(dominators, block).take(sites.len());
        let known = |above| sites.get(&above).or(self.site_of.get(&above)).copied();
        let site = path.clone().find_map(known).or_else(|| {
            let above = sites
                .iter()
                .copied()
                .filter(|&site| dominators.dominates(site, block));
            above.max_by_key(|&site| dominators.rank(site))
        })?;
        for passed in path.take_while(|&above| above != site) {
            if self.site_of.insert(passed, site).is_some() {
                break;
            }
        }
        Some(site)
    }
}
