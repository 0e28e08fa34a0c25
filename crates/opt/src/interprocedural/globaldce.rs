//! Global dead code elimination: removes the functions and variables that nothing can reach.
//!
//! The roots are what the world outside can name: kernels, `__device__` and `__constant__`
//! variables, and external definitions. A weak definition is no root, because each module that needs
//! it has its own. After inlining, this leaves the rest of the pipeline little but the kernels.

use crate::{Changed, ModuleContext};
use rustc_hash::FxHashSet;
use warpcc_ir::{Contents, Linkage, Module, Op, Symbol};

pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let functions = module
        .symbols
        .functions()
        .map(|(id, _)| Symbol::Function(id));
    let all: Vec<Symbol> = functions
        .chain(module.symbols.globals().map(|(id, _)| Symbol::Global(id)))
        .collect();
    let mut worklist: Vec<Symbol> = all
        .iter()
        .copied()
        .filter(|&symbol| is_root(module, symbol))
        .collect();
    if worklist.len() == all.len() {
        return Changed::Nothing;
    }
    let mut live = FxHashSet::default();
    while let Some(symbol) = worklist.pop() {
        if live.insert(symbol) {
            push_references(module, symbol, &mut worklist);
        }
    }
    for &symbol in all.iter().filter(|symbol| !live.contains(symbol)) {
        module.remove(symbol);
        context.log.count(if matches!(symbol, Symbol::Function(_)) {
            "functions removed"
        } else {
            "variables removed"
        });
    }
    context.changed_only(Vec::new());
    Changed::instructions_if(live.len() < all.len())
}

fn is_root(module: &Module, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Function(id) => {
            let declaration = &module.symbols[id];
            module.body(id).is_some()
                && (declaration.is_kernel || declaration.linkage == Linkage::External)
        }
        Symbol::Global(id) => {
            let global = &module.symbols[id];
            global.host_visible
                || global.linkage == Linkage::External && global.contents != Contents::Imported
        }
    }
}

fn push_references(module: &Module, symbol: Symbol, worklist: &mut Vec<Symbol>) {
    match symbol {
        Symbol::Function(id) => {
            let Some(func) = module.body(id) else { return };
            worklist.extend(func.used_addresses().map(|(symbol, _)| symbol));
            for inst in func.all_insts() {
                if let Op::Call(callee) = func.op(inst) {
                    worklist.push(Symbol::Function(callee));
                }
            }
        }
        Symbol::Global(id) => {
            if let Contents::Data(data) = &module.symbols[id].contents {
                worklist.extend(data.relocations.iter().map(|relocation| relocation.target));
            }
        }
    }
}
