//! Dead store elimination: removes a write whose bytes nothing can read.
//!
//! ```text
//! store 0, %p                   store %x, %p
//! store %x, %p         =>
//! ```
//!
//! A write is dead if, on *every* path from it, its bytes are overwritten or their variable ends before
//! anything *may* read them. On a GPU there are more readers than the loads in sight:
//!
//! - the host reads global memory after the kernel, so a last store to it is never dead;
//! - other threads read shared and global memory at a barrier or a fence (rule 1);
//! - a volatile or atomic store is there to be seen, and always stays (rule 5).
//!
//! LLVM's pass is DeadStoreElimination.

use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use warpcc_analysis::gpu_rules::{self, MemoryRules};
use warpcc_analysis::{Address, Footprint};
use warpcc_ir::{Block, DominatorTree, Function, Op, Spaces, Value};

/// The most accesses and blocks that are looked at for one write.
const SEARCH_BUDGET: usize = 150;
/// The most later writes near the same address that are tried as overwriting one.
const OVERWRITERS_TRIED: usize = 64;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let accesses = Accesses::new(
        func,
        context.analyses.memory_rules(func, context.symbols),
        &dominators,
    );
    let mut released = Vec::new();
    for (write, footprint, overwriters) in accesses.candidates(func) {
        match accesses.search(func, write, &footprint, &overwriters) {
            Fate::Dead => {
                context.log.done(func, write, |log| {
                    format!(
                        "the store to {} is removed, because nothing reads it",
                        log.quote(func, write)
                    )
                });
                context.log.count("stores removed");
                released.extend_from_slice(func.operands(write));
                func.erase(write);
            }
            Fate::ReadBy(reader) if !overwriters.is_empty() => {
                let (noun, rule) = accesses.rules.describe(func, reader, &footprint);
                context.log.blocked(func, write, (reader, rule), |log| {
                    format!(
                        "the store to {} stays, because of the {noun}{}",
                        log.quote(func, write),
                        log.at_line(func, reader)
                    )
                });
            }
            _ => {}
        }
    }
    let changed = Changed::instructions_if(!released.is_empty());
    erase_if_dead(func, context.symbols, released);
    changed
}

/// Whether some write is to a local variable, or covers an earlier one.
pub fn is_promising(func: &Function, _: &mut Context) -> bool {
    let mut writes: Vec<Address> = Vec::new();
    for inst in func.all_insts() {
        let (address, size) = match func.view(inst) {
            (Op::Store(_), &[pointer, value]) => {
                (Address::of(func, pointer), func.ty(value).bytes())
            }
            (Op::MemCopy { .. } | Op::MemSet { .. }, _) => return true,
            _ => continue,
        };
        let is_covered = |earlier: &Address| {
            let distance = earlier.distance_from(&address);
            distance.is_some_and(|distance| (distance as u64) < size)
        };
        if matches!(func.op(address.base), Op::Alloca { .. })
            || writes.len() == OVERWRITERS_TRIED
            || writes.iter().any(is_covered)
        {
            return true;
        }
        writes.push(address);
    }
    false
}

enum Fate {
    Dead,
    ReadBy(Value),
    /// The bytes outlive the function, or the search gave up.
    Unknown,
}

type Overwriters = SmallVec<[Value; 2]>;

/// The instructions that touch memory or may not return, so that a search can skip the others.
struct Accesses<'pass> {
    rules: MemoryRules<'pass>,
    dominators: &'pass DominatorTree,
    in_block: SecondaryMap<Block, Vec<Value>>,
    /// Where each stands in the list of its block.
    positions: SecondaryMap<Value, usize>,
}

impl<'pass> Accesses<'pass> {
    fn new(func: &Function, rules: MemoryRules<'pass>, dominators: &'pass DominatorTree) -> Self {
        let mut in_block: SecondaryMap<Block, Vec<Value>> = func.block_table();
        let mut positions = func.value_table();
        let matters = |&inst: &Value| {
            let effects = func.effects(inst, rules.symbols);
            !(effects.reads | effects.writes).is_empty()
                || effects.may_not_return
                || matches!(func.op(inst), Op::Call(_))
        };
        for &block in dominators.reverse_post_order() {
            in_block[block] = func.insts(block).filter(matters).collect();
            for (position, &inst) in in_block[block].iter().enumerate() {
                positions[inst] = position;
            }
        }
        Accesses {
            rules,
            dominators,
            in_block,
            positions,
        }
    }

    /// The writes that may be dead, each with the later ones that would overwrite all of it.
    fn candidates(&self, func: &Function) -> Vec<(Value, Footprint, Overwriters)> {
        let in_order = self
            .dominators
            .reverse_post_order()
            .iter()
            .flat_map(|&block| &self.in_block[block]);
        let is_unconditional = |&&inst: &&Value| {
            gpu_rules::is_plain_access(func, inst) || matches!(func.op(inst), Op::Intrinsic(_))
        };
        let writes = in_order
            .filter(is_unconditional)
            .filter_map(|&inst| Some((inst, self.rules.aliases.written_footprint(func, inst)?)));
        let writes: Vec<(Value, Footprint)> = writes.collect();
        // The writes after the current one, nearest last, by all of their address but the constant.
        let mut later: FxHashMap<Address, Vec<&(Value, Footprint)>> = FxHashMap::default();
        let mut candidates = Vec::new();
        for entry @ (write, footprint) in writes.iter().rev() {
            let near = later
                .entry(Address {
                    offset: 0,
                    ..footprint.address.clone()
                })
                .or_default();
            let covering = near
                .iter()
                .rev()
                .take(OVERWRITERS_TRIED)
                .filter(|other| other.1.covers(footprint));
            let overwriters: Overwriters = covering.map(|other| other.0).collect();
            if gpu_rules::is_plain_access(func, *write)
                && (!overwriters.is_empty() || ends_on_return(func, footprint))
            {
                candidates.push((*write, footprint.clone(), overwriters));
            }
            near.push(entry);
        }
        candidates.reverse();
        candidates
    }

    /// Follows every path from `write` until its bytes are read or are gone.
    fn search(
        &self,
        func: &Function,
        write: Value,
        footprint: &Footprint,
        overwriters: &[Value],
    ) -> Fate {
        let home = func.parent(write);
        let start = self.positions[write] + 1;
        let mut stack: SmallVec<[(Block, usize); 8]> = smallvec![(home, start)];
        let mut seen: SmallVec<[Block; 8]> = SmallVec::new();
        let mut budget = 0..SEARCH_BUDGET;
        'paths: while let Some((block, start)) = stack.pop() {
            for &inst in self.in_block[block][start..]
                .iter()
                .filter(|&&inst| func.is_placed(inst))
            {
                let ends_kernel = func.effects(inst, self.rules.symbols).may_not_return
                    && footprint.spaces() != Spaces::LOCAL;
                match budget.next() {
                    None => return Fate::Unknown,
                    _ if ends_kernel || self.rules.may_read(func, inst, footprint) => {
                        return Fate::ReadBy(inst);
                    }
                    _ if overwriters.contains(&inst) || ends_variable(func, inst, footprint) => {
                        continue 'paths;
                    }
                    _ => {}
                }
            }
            if func.successors(block).is_empty() && !ends_on_return(func, footprint) {
                return Fate::Unknown;
            }
            for &next in func.successors(block) {
                // In another iteration of a loop, the same address expression means other bytes.
                if self.dominators.rank(next) <= self.dominators.rank(block)
                    || budget.next().is_none()
                {
                    return Fate::Unknown;
                }
                if !seen.contains(&next) {
                    seen.push(next);
                    stack.push((next, 0));
                }
            }
        }
        Fate::Dead
    }
}

fn ends_on_return(func: &Function, footprint: &Footprint) -> bool {
    matches!(func.op(footprint.address.base), Op::Alloca { .. })
}

fn ends_variable(func: &Function, inst: Value, footprint: &Footprint) -> bool {
    func.view(inst)
        == (
            Op::Intrinsic(warpcc_ir::Intrinsic::LifetimeEnd),
            &[footprint.address.base][..],
        )
}
