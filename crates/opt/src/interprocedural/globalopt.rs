//! Optimises the variables that only this module can see, by looking at all of their uses.
//!
//! One that is never written is a constant, and its loads fold. One that is never read need not be
//! written, which is how an unused `__shared__` array stops costing occupancy. A `__device__` or
//! `__constant__` variable is neither, whatever the kernels do with it: the host can read and write
//! it by name. And every `extern __shared__` array is the same memory under another name.

use crate::{Changed, ModuleContext, scalar::dce, util::pointers};
use cranelift_entity::SecondaryMap;
use warpcc_ir::{
    Contents, FuncId, Function, Global, GlobalId, Linkage, Module, Op, Symbol, Use, Value,
};

#[derive(Clone, Default)]
struct Usage {
    is_read: bool,
    /// Its address is handed on, or it is volatile or atomic: anything may happen to it.
    is_exposed: bool,
    writes: Vec<(FuncId, Value)>,
}

pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let mut changed = Changed::Nothing;
    for (id, usage) in find_usage(module).iter() {
        let global = &mut module.symbols[id];
        if usage.is_exposed || !is_private(global) {
            continue;
        }
        if usage.writes.is_empty()
            && !global.is_immutable
            && matches!(global.contents, Contents::Data(_))
        {
            global.is_immutable = true;
            context.log.count("variables found constant");
            changed = Changed::Instructions;
        }
        for &(writer, write) in usage.writes.iter().filter(|_| !usage.is_read) {
            if let Some(func) = &mut module.bodies[writer] {
                let operands = func.operands(write).to_vec();
                func.erase(write);
                dce::erase_if_dead(func, &module.symbols, operands);
                context.log.count("stores that nothing reads removed");
                changed = Changed::Instructions;
            }
        }
    }
    changed
}

fn is_private(global: &Global) -> bool {
    global.linkage == Linkage::Internal
        && !global.host_visible
        && global.contents != Contents::Imported
}

fn find_usage(module: &Module) -> SecondaryMap<GlobalId, Usage> {
    let mut usages: SecondaryMap<GlobalId, Usage> = SecondaryMap::new();
    for (_, global) in module.symbols.globals() {
        let Contents::Data(data) = &global.contents else {
            continue;
        };
        for relocation in &data.relocations {
            if let Symbol::Global(target) = relocation.target {
                usages[target].is_exposed = true;
            }
        }
    }
    for func in module.definitions() {
        for (symbol, address) in func.used_addresses() {
            if let Symbol::Global(id) = symbol {
                pointers::final_uses(func, address)
                    .for_each(|usage| usages[id].record(func, address, usage));
            }
        }
    }
    usages
}

impl Usage {
    fn record(&mut self, func: &Function, address: Value, usage: Use) {
        let is_write = match func.op(usage.user) {
            Op::Store(access) => access.is_plain() && usage.index == 0,
            Op::MemCopy { .. } | Op::MemSet { .. } => usage.index == 0,
            _ => false,
        };
        // A pointer that may also lead elsewhere has to keep its store.
        let is_only_here = || {
            pointers::origins(func, func.operand(usage.user, 0))
                .is_some_and(|origins| origins[..] == [address])
        };
        if pointers::is_plain_read(func, usage) {
            self.is_read = true;
        } else if is_write && is_only_here() {
            self.writes.push((func.id(), usage.user));
        } else {
            self.is_exposed = true;
        }
    }
}
