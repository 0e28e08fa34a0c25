//! Makes copies and loads read from where the bytes came from.
//!
//! ```text
//! memcpy %temp, %in, 64                 memcpy %temp, %in, 64      (now dead)
//! memcpy %out, %temp, 64         =>     memcpy %out, %in, 64
//! ```
//!
//! C++ passes and assigns structs by copying them through temporaries. A temporary that `sroa` cannot
//! split, because it is large or is indexed by a variable, lives in local memory, which is as slow as
//! global memory. Once nothing reads it, `dse` removes the copy that filled it.
//!
//! For each copy, MemorySSA gives the last write of its source:
//! - another copy, whose own source is unchanged since: read that instead. A barrier in between counts
//!   as a change to shared and global memory (rule 1);
//! - a fill: fill the destination too;
//! - none at all, for a local variable: the bytes are unset, so the destination's will do as well.
//!
//! A load from a temporary is redirected like a copy. LLVM's pass is MemCpyOptimizer.

use crate::numbering::SCAN_LIMIT;
use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context};
use std::sync::Arc;
use warpcc_analysis::gpu_rules::{self, MemoryRules};
use warpcc_analysis::{Footprint, MemorySsa, MemoryState, Overlap};
use warpcc_ir::{Access, Builder, Function, Intrinsic, Op, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    if !func
        .all_insts()
        .any(|inst| matches!(func.op(inst), Op::MemCopy { .. }))
    {
        return Changed::Nothing;
    }
    let dominators = context.analyses.dominators(func);
    let pass = Copies {
        rules: context.analyses.memory_rules(func, context.symbols),
        memory: context.analyses.memory_ssa(func, context.symbols),
        scan_limit: context.options.knob(&SCAN_LIMIT) as usize,
    };
    let in_order = dominators
        .reverse_post_order()
        .iter()
        .flat_map(|&block| func.insts(block));
    let accesses: Vec<Value> = in_order
        .filter(|&inst| gpu_rules::is_plain_access(func, inst))
        .collect();
    let mut changed = Changed::Nothing;
    for inst in accesses {
        let event = match func.op(inst) {
            Op::MemCopy { .. } => pass.simplify_copy(func, inst),
            Op::Load(access) if func.is_placed(inst) => pass.redirect_load(func, inst, access),
            _ => None,
        };
        if let Some(event) = event {
            context.log.count(event);
            changed = Changed::Instructions;
        }
    }
    changed
}

struct Copies<'module> {
    rules: MemoryRules<'module>,
    memory: Arc<MemorySsa>,
    scan_limit: usize,
}

impl Copies<'_> {
    /// Returns what was done, if anything.
    fn simplify_copy(&self, func: &mut Function, copy: Value) -> Option<&'static str> {
        let (Op::MemCopy { align, .. }, &[destination, _, length]) = func.view(copy) else {
            return None;
        };
        let (read, written) = (
            self.rules.aliases.read_footprint(func, copy)?,
            self.rules.aliases.written_footprint(func, copy)?,
        );
        let last_write = self.last_write(func, copy, &read);
        if read.size == Some(0)
            || read.overlap(&written) == Overlap::At(0)
            || is_unset(func, &read, last_write)
        {
            func.erase(copy);
            return Some("copies removed");
        }
        let MemoryState::After(earlier) = last_write else {
            return None;
        };
        let start = self
            .rules
            .aliases
            .written_footprint(func, earlier)?
            .position_of(&read)? as i64;
        match func.view(earlier) {
            (Op::MemSet { .. }, &[_, byte, _]) => {
                func.rewrite(copy, Op::MemSet { align }, &[destination, byte, length]);
                Some("copies turned into fills")
            }
            (
                Op::MemCopy {
                    align: earlier_align,
                    ..
                },
                &[_, origin, _],
            ) => {
                let may_overlap = self
                    .unchanged_source(func, earlier, copy)?
                    .may_overlap(&written);
                // A copy that may overlap is the dearer kind, and needs a temporary of its own.
                (!may_overlap).then_some(())?;
                let source = Builder::before(func, copy).field(origin, start);
                let align = align.min(earlier_align.at_offset(start));
                func.rewrite(
                    copy,
                    Op::MemCopy { align, may_overlap },
                    &[destination, source, length],
                );
                func.set_alias_scopes(copy, None);
                Some("copies redirected")
            }
            _ => None,
        }
    }

    /// A load from a copy of a whole variable may have any index: it cannot stray outside.
    fn redirect_load(
        &self,
        func: &mut Function,
        load: Value,
        access: Access,
    ) -> Option<&'static str> {
        let temporary = warpcc_analysis::Address::of(func, func.operand(load, 0)).base;
        let Op::Alloca { size, .. } = func.op(temporary) else {
            return None;
        };
        let whole = self
            .rules
            .aliases
            .footprint_at(func, temporary, Some(size.into()));
        let MemoryState::After(copy) = self.last_write(func, load, &whole) else {
            return None;
        };
        let (Op::MemCopy { align, .. }, &[_, origin, _]) = func.view(copy) else {
            return None;
        };
        if align < access.align
            || self
                .rules
                .aliases
                .written_footprint(func, copy)?
                .position_of(&whole)
                != Some(0)
        {
            return None;
        }
        self.unchanged_source(func, copy, load)?;
        let mut steps = Vec::new();
        let mut pointer = func.operand(load, 0);
        while pointer != temporary {
            steps.extend(
                (func.op(pointer) == Op::PtrAdd)
                    .then(|| (func.operand(pointer, 1), func.flags(pointer))),
            );
            pointer = func.operand(pointer, 0);
        }
        let mut builder = Builder::before(func, load);
        let address = steps
            .into_iter()
            .rev()
            .fold(origin, |base, (offset, flags)| {
                builder.ptr_add(base, offset, flags)
            });
        let former = func.operand(load, 0);
        func.set_operand(load, 0, address);
        erase_if_dead(func, self.rules.symbols, [former]);
        func.set_alias_scopes(load, None);
        Some("loads redirected")
    }

    fn last_write(&self, func: &Function, reader: Value, footprint: &Footprint) -> MemoryState {
        self.memory.clobber(
            func,
            &self.rules,
            self.memory.state_before(reader),
            footprint,
            self.scan_limit,
        )
    }

    /// The source of `copy`, if it still holds at `reader` what it did before the copy.
    fn unchanged_source(&self, func: &Function, copy: Value, reader: Value) -> Option<Footprint> {
        let source = self.rules.aliases.read_footprint(func, copy)?;
        let states = [
            self.memory.state_before(copy),
            self.memory.state_before(reader),
        ];
        self.memory
            .check_unchanged(func, &self.rules, states, &source, self.scan_limit)
            .ok()?;
        Some(source)
    }
}

fn is_unset(func: &Function, footprint: &Footprint, last_write: MemoryState) -> bool {
    let variable = footprint.address.base;
    matches!(func.op(variable), Op::Alloca { .. })
        && match last_write {
            MemoryState::Entry => true,
            MemoryState::After(write) => {
                func.view(write) == (Op::Intrinsic(Intrinsic::LifetimeStart), &[variable][..])
            }
            MemoryState::Phi(_) => false,
        }
}
