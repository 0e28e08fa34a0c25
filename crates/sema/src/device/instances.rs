//! Records which functions host code uses. Each kernel instance among them is to be emitted.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::prelude::*;

#[derive(Default)]
pub(crate) struct HostUses {
    pub kernels: IndexSet<FunctionId, FxBuildHasher>,
    seen: FxHashSet<FunctionId>,
    /// The variables with static storage, whose initialisers may name kernels.
    pub variables: IndexSet<VariableId, FxBuildHasher>,
}

impl HostUses {
    pub fn has(&self, function: FunctionId) -> bool {
        self.seen.contains(&function)
    }
}

impl Sema<'_> {
    pub(crate) fn note_host_use(&mut self, function: FunctionId, span: Span) {
        let is_elsewhere =
            self.functions[function].is_made_elsewhere && !self.program[function].is_inline;
        if is_elsewhere || self.used_by_host.has(function) || self.doubt_use(function, span) {
            return;
        }
        self.used_by_host.seen.insert(function);
        match self.program[function] {
            Function {
                space: ExecutionSpace::Kernel,
                ..
            } if self.depends_on_unknown(function) => {
                let error = error!(
                    span,
                    "an argument of `{}` depends on a header that is not read, or on a value that is not constant",
                    self.show(function)
                );
                self.report_missed(
                    self.program[function].name,
                    span,
                    &self.with_chain(error),
                    true,
                );
                self.used_by_host.seen.remove(&function);
            }
            Function {
                space: ExecutionSpace::Kernel,
                ..
            } => _ = self.used_by_host.kernels.insert(function),
            Function { name, parent, .. } => {
                self.host_uses.push(function);
                if let (Name::Constructor, Parent::Class(class)) = (name, parent) {
                    for member in self.virtual_functions(class) {
                        _ = self.note_use(member, span);
                    }
                    self.use_possible_overriders(class, span);
                }
            }
        }
    }

    fn depends_on_unknown(&self, function: FunctionId) -> bool {
        let has_unknown = |instance: &Option<Instance>| {
            instance
                .as_ref()
                .is_some_and(|it| self.has_unknown_argument(&it.arguments))
        };
        self.ancestors(Parent::Function(function))
            .any(|ancestor| match ancestor {
                Parent::Function(function) => has_unknown(&self.program[function].instance),
                Parent::Class(class) => has_unknown(&self.program[class].instance),
                Parent::Namespace(_) => false,
            })
    }
}
