//! Declares functions in the module, and later gives them their bodies and attributes.

use std::rc::Rc;

use warpcc_ir::{self as ir, Declaration, FuncId, Intrinsic, LaunchBounds};
use warpcc_sema::constant::Target;
use warpcc_sema::layout::Placement;
use warpcc_sema::program::{
    ExecutionSpace, Function, FunctionId, Inlining, Linkage, Storage, VariableId,
};
use warpcc_sema::{Sema, mangle};

use super::{Input, ModuleBuilder, Task};
use crate::Options;
use crate::abi::{Convention, FunctionAbi};
use crate::function::{Usage, lower_function};

/// One IR function to make from a C++ function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionKey {
    pub function: FunctionId,
    /// The constructors and destructor of a class with virtual bases are made anew for each place
    /// that it has as a base, so that each copy knows where those bases are.
    pub placement: Option<Placement>,
}

impl From<FunctionId> for FunctionKey {
    fn from(function: FunctionId) -> Self {
        FunctionKey {
            function,
            placement: None,
        }
    }
}

pub struct DeclaredFunction {
    pub id: FuncId,
    pub abi: FunctionAbi,
}

/// The intrinsic that a function's `asm` label names.
pub fn intrinsic_of(function: &Function) -> Option<Intrinsic> {
    Intrinsic::from_name(function.asm_label.as_deref()?)
}

impl ModuleBuilder {
    pub fn function(&mut self, input: Input, key: FunctionKey) -> Rc<DeclaredFunction> {
        if let Some(known) = self.functions.get(&key) {
            return Rc::clone(known);
        }
        let function = &input.program[key.function];
        let is_kernel = function.space == ExecutionSpace::Kernel;
        let convention = if is_kernel {
            Convention::Kernel
        } else {
            input.device_convention()
        };
        let abi = FunctionAbi::new(
            input.program,
            input.program.signature(key.function),
            function.has_this,
            convention,
        );
        let id = match intrinsic_of(function) {
            Some(intrinsic) => self.intrinsic_wrapper(intrinsic, abi.signature()),
            None => self.declare_function(input, key, abi.signature()),
        };
        let declared = Rc::new(DeclaredFunction { id, abi });
        self.functions.insert(key, Rc::clone(&declared));
        self.queue
            .push_back(Task::Function(key, Rc::clone(&declared)));
        declared
    }

    /// A function that the driver or another file supplies under `name`.
    pub fn external_function(&mut self, name: &str, signature: ir::Signature) -> FuncId {
        if let Some(&known) = self
            .plain_functions
            .get(name)
            .filter(|&&id| self.module.symbols[id].signature == signature)
        {
            return known;
        }
        let unique_name = self.unique_name(name.to_owned());
        let id = self
            .module
            .declare(Declaration::new(unique_name, signature));
        self.plain_functions.insert(name.to_owned(), id);
        id
    }

    fn declare_function(
        &mut self,
        input: Input,
        key: FunctionKey,
        signature: ir::Signature,
    ) -> FuncId {
        let function = &input.program[key.function];
        let name = mangle::function_name(input.program, &input.session.names, key.function);
        if function.body.is_none()
            && (function.linkage == Linkage::C || function.asm_label.is_some())
        {
            return self.external_function(&name.text, signature);
        }
        let is_private =
            name.is_private_to_file || function.linkage == Linkage::Internal || function.is_library;
        let is_duplicated = function.is_inline || function.instance.is_some();
        let mut declaration = Declaration::new(self.unique_name(name.text), signature);
        declaration.linkage = match function.space {
            _ if is_private || key.placement.is_some() => ir::Linkage::Internal,
            ExecutionSpace::Kernel if is_duplicated && input.options.relocatable => {
                ir::Linkage::Weak
            }
            ExecutionSpace::Kernel => ir::Linkage::External,
            _ if !input.options.exports_device_functions() || function.is_inline => {
                ir::Linkage::Internal
            }
            _ if is_duplicated => ir::Linkage::Weak,
            _ => ir::Linkage::External,
        };
        self.module.declare(declaration)
    }

    pub(super) fn define_function(
        &mut self,
        sema: &mut Sema,
        options: &Options,
        key: FunctionKey,
        declared: &DeclaredFunction,
    ) {
        if self.module.body(declared.id).is_some() {
            return;
        }
        let body = sema.function_body(key.function);
        let function = &sema.program[key.function];
        let declaration = &mut self.module.symbols[declared.id];
        declaration.is_kernel = function.space == ExecutionSpace::Kernel;
        let Some(body) = body else {
            declaration.linkage = ir::Linkage::External;
            return;
        };
        declaration.inlining = match function.inlining {
            Inlining::Default => ir::Inlining::Default,
            Inlining::Always if function.is_library => ir::Inlining::Library,
            Inlining::Always => ir::Inlining::Always,
            Inlining::Never => ir::Inlining::Never,
        };
        declaration.launch_bounds = LaunchBounds {
            max_threads: function.launch.max_threads,
            min_blocks: function.launch.min_blocks,
            max_registers: function.launch.max_registers,
            cluster_size: function.launch.cluster_dimensions,
        };
        let mut usage = Usage::of(&sema.program, key.function, &body);
        usage
            .constant_tables
            .retain(|&table| has_constant_value(sema, table));
        let lowered = lower_function(self, Input::new(sema, options), key, declared, &body, usage);
        self.module.define(lowered);
    }
}

/// The address of a `__shared__` variable is constant to C++, but differs from block to block.
fn has_constant_value(sema: &mut Sema, table: VariableId) -> bool {
    let Ok(value) = sema.initial_value(table) else {
        return false;
    };
    let is_shared = |target: &Target| matches!(*target, Target::Variable(id) if sema.program[id].storage == Storage::Shared);
    !value
        .pointers
        .values()
        .any(|pointer| is_shared(&pointer.target))
}
