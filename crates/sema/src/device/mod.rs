//! What ends up on the device, and CUDA's rules about it.
//!
//! Starting from the kernels and the device variables, a walk checks each function that it
//! reaches, reports that function's errors, and refuses anything that exists only on the host.
//! Whatever the walk does not reach cannot fail the build.

mod instances;
mod uses;

use rustc_hash::FxHashSet;
use warpcc_source::FileOrigin;

pub(crate) use instances::HostUses;
pub(crate) use uses::{Use, uses_in_body, uses_in_expr};

use crate::prelude::*;

#[derive(Default)]
struct Walk {
    functions: FxHashSet<FunctionId>,
    variables: FxHashSet<VariableId>,
    /// Functions still to visit, each with the call in the user's code that leads to it.
    pending: Vec<(FunctionId, Entry)>,
}

/// Where the user's code calls into the library, which is where a problem inside it is shown.
#[derive(Clone, Copy)]
struct Entry {
    callee: FunctionId,
    span: Span,
}

impl Sema<'_> {
    /// Checks all the code that the device needs, and records the roots in the program.
    pub(crate) fn check_device_code(&mut self) {
        let mut walk = Walk::default();
        let defined = self.defined_functions.clone();
        let is_kernel =
            |&&function: &&FunctionId| self.program[function].space == ExecutionSpace::Kernel;
        let kernels: Vec<FunctionId> = defined
            .iter()
            .filter(is_kernel)
            .chain(&self.used_by_host.kernels)
            .copied()
            .collect();
        for kernel in kernels {
            self.walk_from(kernel, &mut walk);
        }
        // Visiting one variable may instantiate another.
        let mut next = 0;
        while let Some(&variable) = self.program.device_variables.get(next) {
            self.visit_variable(variable, self.program[variable].span, &mut walk);
            self.drain(&mut walk);
            next += 1;
        }
        for function in [defined, self.explicit_instances.clone()].concat() {
            let Function {
                space,
                linkage,
                is_inline,
                span,
                ..
            } = self.program[function];
            let is_on_device = matches!(space, ExecutionSpace::Device | ExecutionSpace::HostDevice);
            if self.options.relocatable
                && is_on_device
                && linkage != Linkage::Internal
                && !is_inline
            {
                self.program.device_functions.push(function);
                self.walk_from(function, &mut walk);
            } else if space == ExecutionSpace::Device
                && !walk.functions.contains(&function)
                && self.session.sources.origin_of(span) == FileOrigin::Main
            {
                self.check_uncalled(function);
            }
        }
    }

    fn walk_from(&mut self, root: FunctionId, walk: &mut Walk) {
        walk.pending.push((
            root,
            Entry {
                callee: root,
                span: self.program[root].span,
            },
        ));
        self.drain(walk);
    }

    fn drain(&mut self, walk: &mut Walk) {
        while let Some((function, entry)) = walk.pending.pop() {
            if walk.functions.insert(function) && self.exceeded_limit.is_none() {
                self.visit_function(function, entry, walk);
            }
        }
    }

    /// A mistake in one of the main file's device functions is reported even if nothing calls it.
    fn check_uncalled(&mut self, function: FunctionId) {
        let uses = self
            .function_body(function)
            .map_or(Vec::new(), |body| uses_in_body(&self.program, &body));
        self.report_errors_of(function, None);
        for (used, span) in uses {
            if let Use::Function(callee) = used
                && self.is_host_only(callee)
            {
                self.report(&self.host_call(Some(function), callee, span));
            }
        }
    }

    fn report_errors_of(&mut self, function: FunctionId, entry: Option<Entry>) {
        for mut error in self.functions[function].errors.clone() {
            if let Some(Entry { callee, span }) = entry.filter(|_| self.is_library_span(error.span))
            {
                error = error.with_note(span, format!("in this use of `{}`", self.show(callee)));
            }
            self.report(&error);
        }
    }

    fn visit_function(&mut self, function: FunctionId, entry: Entry, walk: &mut Walk) {
        let needed = self.functions[function].min_arch;
        if needed > self.options.cuda_arch {
            self.report(&error!(
                entry.span,
                "`{}` needs -arch=sm_{} or newer",
                self.show(self.program[entry.callee].name),
                needed / 10
            ));
            return;
        }
        let Some(body) = self.function_body(function) else {
            self.report_errors_of(function, Some(entry));
            return self.require_definition(function, entry.span);
        };
        if self.program[function].space == ExecutionSpace::Kernel {
            self.program.kernels.push(function);
        }
        let mut uses = uses_in_body(&self.program, &body);
        if let Function {
            name: Name::Constructor | Name::Destructor,
            parent: Parent::Class(class),
            span,
            ..
        } = self.program[function]
        {
            let in_tables = self.fill_tables(class, span);
            uses.extend(in_tables.into_iter().map(|it| (Use::Function(it), span)));
        }
        self.follow(Some((function, entry)), uses, walk);
    }

    /// Settles the deallocator of `class`, and lists the device functions that its tables point to.
    fn fill_tables(&mut self, class: ClassId, span: Span) -> Vec<FunctionId> {
        let mut functions = self.virtual_functions(class);
        if functions
            .iter()
            .any(|&it| self.program[it].name == Name::Destructor)
        {
            self.program[class].deallocator = self.own_deallocator(class, span);
            functions.extend(self.program[class].deallocator);
        }
        functions.retain(|&it| !self.program[it].is_pure && !self.is_host_only(it));
        functions
    }

    /// The virtual functions of `class` and of all its bases.
    pub(crate) fn virtual_functions(&self, class: ClassId) -> Vec<FunctionId> {
        let inherited = self.program[class]
            .bases
            .iter()
            .flat_map(|base| self.virtual_functions(base.class));
        inherited
            .chain(self.program[class].virtual_functions.iter().copied())
            .collect()
    }

    /// A function without a body must be one that another file could define.
    fn require_definition(&mut self, id: FunctionId, used_at: Span) {
        let (function, info) = (&self.program[id], &self.functions[id]);
        let is_external = function.is_library
            || function.asm_label.is_some()
            || function.space == ExecutionSpace::Kernel;
        let is_private = function.linkage == Linkage::Internal
            || function.is_inline
            || !self.options.relocatable && info.chain.is_some();
        if info.errors.is_empty() && is_private && !is_external {
            let error = error!(
                used_at,
                "`{}` is used but never defined",
                self.show_signature(id)
            );
            self.report(&noted(error, function.span, "it is declared here"));
        }
    }

    fn follow(
        &mut self,
        user: Option<(FunctionId, Entry)>,
        uses: Vec<(Use, Span)>,
        walk: &mut Walk,
    ) {
        let first_new = walk.pending.len();
        for (used, span) in uses {
            let inherited = user
                .filter(|_| self.is_library_span(span))
                .map(|(_, entry)| entry);
            let shown_at = inherited.map_or(span, |entry| entry.span);
            match used {
                Use::Function(callee) | Use::Virtual(callee) if self.is_host_only(callee) => {
                    self.report(&self.host_call(user.map(|(function, _)| function), callee, shown_at));
                }
                Use::Function(callee) => walk.pending.push((callee, inherited.unwrap_or(Entry { callee, span }))),
                Use::Virtual(_) => {}
                Use::Variable(variable) => self.visit_variable(variable, shown_at, walk),
                Use::Unknown => self.report(&error!(shown_at, "device code cannot use this: it depends on something that only host code declares")),
            }
        }
        // The list is a stack, and callees are to be visited in the order of the source.
        walk.pending[first_new..].reverse();
    }

    fn host_call(
        &self,
        caller: Option<FunctionId>,
        callee: FunctionId,
        span: Span,
    ) -> Box<Diagnostic> {
        let caller = match caller {
            Some(kernel) if self.program[kernel].space == ExecutionSpace::Kernel => {
                format!("kernel `{}` calls", self.show(kernel))
            }
            Some(function) => format!("device function `{}` calls", self.show(function)),
            None => "a device variable refers to".to_owned(),
        };
        let name = self.show(callee);
        let error = error!(span, "{caller} host function `{name}`");
        match self.users_span(self.program[callee].span) {
            Span::NONE => error,
            declared => noted(
                error,
                declared,
                format!("`{name}` is declared here; mark it `__device__` to call it from a kernel"),
            ),
        }
    }

    fn visit_variable(&mut self, variable: VariableId, used_at: Span, walk: &mut Walk) {
        if !walk.variables.insert(variable) {
            return;
        }
        match self
            .finish_variable(variable)
            .and_then(|()| self.require_on_device(variable, used_at))
        {
            Ok(()) => {
                let uses = self.program[variable]
                    .initializer
                    .as_ref()
                    .map_or(Vec::new(), |value| uses_in_expr(&self.program, value));
                _ = self.nested(used_at, |sema| {
                    sema.follow(None, uses, walk);
                    Ok(())
                });
            }
            Err(error) => self.report(&error),
        }
    }

    /// Device code can have a copy of a host variable only if it is a constant.
    fn require_on_device(&mut self, variable: VariableId, used_at: Span) -> Checked<()> {
        let Variable {
            storage,
            ty,
            span,
            is_constexpr,
            ..
        } = self.program[variable];
        self.require_complete(ty, span)?;
        let is_empty = self
            .types()
            .class(ty)
            .is_some_and(|class| self.program[class].properties.is_empty);
        if storage != Storage::Host
            || ((ty.is_const() || is_constexpr || is_empty)
                && self.check_constant_initializer(variable).is_ok())
        {
            return Ok(());
        }
        let name = self.show(variable);
        let error = error!(used_at, "device code cannot use host variable `{name}`");
        Err(noted(
            error,
            span,
            format!(
                "`{name}` is declared here; mark it `__device__` or `__constant__`, or pass it as an argument"
            ),
        ))
    }
}
