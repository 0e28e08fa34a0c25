//! Builds the IR module on demand: it starts from the kernels and the device variables, and each
//! function or variable that they mention is queued to be lowered in its turn.

mod functions;
mod globals;
mod thunks;

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use warpcc_ir::{FuncId, GlobalId, Module};
use warpcc_sema::Sema;
use warpcc_sema::constant::Data;
use warpcc_sema::layout::Placement;
use warpcc_sema::program::{ClassId, Program, VariableId};
use warpcc_source::{Diagnostic, Session, Span};

use crate::Options;
use crate::abi::Convention;
pub use functions::{DeclaredFunction, FunctionKey, intrinsic_of};
use globals::VtableAddress;
pub use globals::has_mutable_part;
use thunks::Thunk;
pub use thunks::{
    deallocate, deallocation_signature, load_virtual_function, load_vtable_entry, unpack_results,
};

/// What lowering reads and never changes.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub program: &'a Program,
    pub session: &'a Session,
    pub options: &'a Options,
}

impl<'a> Input<'a> {
    fn new(sema: &'a Sema, options: &'a Options) -> Self {
        Input {
            program: &sema.program,
            session: sema.session,
            options,
        }
    }

    pub fn device_convention(self) -> Convention {
        if self.options.exports_device_functions() {
            Convention::Exported
        } else {
            Convention::Private
        }
    }
}

/// The module so far, and what has been promised for it.
#[derive(Default)]
pub struct ModuleBuilder {
    pub module: Module,
    pub diagnostics: Vec<Diagnostic>,
    pub files: IndexSet<String, FxBuildHasher>,
    queue: VecDeque<Task>,
    functions: FxHashMap<FunctionKey, Rc<DeclaredFunction>>,
    /// The functions that are known by a plain name, which several declarations may share.
    plain_functions: FxHashMap<String, FuncId>,
    thunks: FxHashMap<Thunk, FuncId>,
    variables: FxHashMap<VariableId, GlobalId>,
    imported_variables: FxHashMap<String, GlobalId>,
    /// Read-only data with no name in the source, by its contents.
    literals: FxHashMap<Rc<[u8]>, GlobalId>,
    temporaries: FxHashMap<*const Data, GlobalId>,
    vtables: FxHashMap<(ClassId, Placement), Rc<[VtableAddress]>>,
    used_names: FxHashSet<String>,
}

enum Task {
    Function(FunctionKey, Rc<DeclaredFunction>),
    /// A variable that needs its initial value, and where it was first used.
    Variable(VariableId, GlobalId, Span),
}

/// Lowers all that the checked program's kernels need. Errors go to the session.
pub fn lower_program(sema: &mut Sema, options: &Options) -> Module {
    let mut builder = ModuleBuilder::default();
    let input = Input::new(sema, options);
    for &variable in &input.program.device_variables {
        let global = builder.variable(input, variable, Span::NONE);
        builder.module.symbols[global].host_visible = true;
    }
    let exported = input
        .program
        .device_functions
        .iter()
        .filter(|_| options.exports_device_functions());
    for &function in input.program.kernels.iter().chain(exported) {
        builder.function(input, function.into());
    }
    while let Some(task) = builder.queue.pop_front() {
        match task {
            Task::Function(key, declared) => builder.define_function(sema, options, key, &declared),
            Task::Variable(variable, global, used_at) => {
                builder.define_variable(sema, options, variable, global, used_at)
            }
        }
    }
    for diagnostic in builder.diagnostics {
        sema.session.diagnostics.report(diagnostic);
    }
    builder.module.symbols.files = builder.files.into_iter().collect();
    builder.module
}

impl ModuleBuilder {
    /// `name`, or if that is taken, a variation of it.
    fn unique_name(&mut self, mut name: String) -> String {
        while !self.used_names.insert(name.clone()) {
            name = format!("{name}${}", self.used_names.len());
        }
        name
    }
}
