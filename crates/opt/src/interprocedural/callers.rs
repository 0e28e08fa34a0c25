//! Finds every call of the functions whose callers are all known.
//!
//! Only such a *closed* function can have its parameters or its result changed: it is internal, it
//! is no kernel, and its address is not taken.

use cranelift_entity::SecondaryMap;
use warpcc_ir::{Contents, FuncId, Function, Linkage, Module, Op, Symbol, Value};

#[derive(Clone, Copy)]
pub struct CallSite {
    pub caller: FuncId,
    pub call: Value,
}

pub struct Callers {
    /// `None` for a function that is not closed.
    sites: SecondaryMap<FuncId, Option<Vec<CallSite>>>,
}

impl Callers {
    pub fn new(module: &Module) -> Callers {
        let mut callers = Callers {
            sites: SecondaryMap::new(),
        };
        for func in module.definitions() {
            let declaration = &module.symbols[func.id()];
            if declaration.linkage == Linkage::Internal && !declaration.is_kernel {
                callers.sites[func.id()] = Some(Vec::new());
            }
        }
        if callers.closed_functions().next().is_some() {
            callers.scan(module);
        }
        callers
    }

    fn scan(&mut self, module: &Module) {
        for (_, global) in module.symbols.globals() {
            if let Contents::Data(data) = &global.contents {
                data.relocations
                    .iter()
                    .for_each(|relocation| self.open(relocation.target));
            }
        }
        for func in module.definitions() {
            func.used_addresses()
                .for_each(|(symbol, _)| self.open(symbol));
            for call in func.all_insts() {
                if let Op::Call(callee) = func.op(call)
                    && let Some(sites) = &mut self.sites[callee]
                {
                    sites.push(CallSite {
                        caller: func.id(),
                        call,
                    });
                }
            }
        }
    }

    fn open(&mut self, symbol: Symbol) {
        if let Symbol::Function(id) = symbol {
            self.sites[id] = None;
        }
    }

    pub fn closed_functions(&self) -> impl Iterator<Item = FuncId> + '_ {
        self.sites
            .iter()
            .filter(|(_, sites)| sites.is_some())
            .map(|(id, _)| id)
    }

    pub fn all_calls_of(&self, id: FuncId) -> Option<&[CallSite]> {
        self.sites[id].as_deref()
    }

    /// Calls `edit` with each call of a closed function, and the body that it stands in.
    pub fn edit_calls(
        &self,
        module: &mut Module,
        id: FuncId,
        mut edit: impl FnMut(&mut Function, Value),
    ) {
        for site in self.all_calls_of(id).unwrap_or_default() {
            if let Some(caller) = &mut module.bodies[site.caller] {
                edit(caller, site.call);
            }
        }
    }
}
