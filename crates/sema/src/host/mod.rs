//! Host code, which is read for one purpose: it decides which kernel templates are instantiated.
//!
//! ```cuda
//! template <class T> __global__ void clear(T* data);
//! template <class T> void reset(T* data) { clear<<<1, 32>>>(data + 1); }
//! int main() { float* x = ...; reset(x); }      // makes clear<float>
//! ```
//!
//! Finding `clear<float>` takes deduction, so nothing short of the real checker will do. But most
//! host code has nothing to do with it, and uses headers that we never read. So:
//!
//! 1. [`marking`] finds, from tokens alone, the functions that can lead to a kernel template.
//! 2. The checker runs over those, and over each template instance that they use. In this mode
//!    whatever it cannot understand has the *unknown* type, and only a kernel's template argument
//!    minds that. Statements without [`relevance`] are passed over.
//! 3. Classes [`escape`] to unread headers, and we [`guess`] what those do with them.
//! 4. Where an unknown type leaves a choice in [`doubt`], or a statement had to be skipped,
//!    [`missed`] makes sure that no launch is lost in silence.
//!
//! A file without kernel templates, which is most files, has no host code read at all, and
//! its [`unneeded`] functions are not even declared.

mod doubt;
mod escape;
mod guess;
mod log;
mod marking;
mod missed;
mod relevance;
mod unneeded;

use warpcc_source::FileOrigin;

use crate::prelude::*;
pub(crate) use doubt::Doubts;
pub(crate) use escape::{Escapes, Operation};
pub(crate) use log::HostLog;
pub(crate) use marking::FOREIGN_NAMESPACES;
use marking::Marks;
pub(crate) use relevance::Relevance;
pub(crate) use unneeded::Unneeded;

impl Sema<'_> {
    /// Instantiates the kernel templates that the command line and the host code of `file` use,
    /// once it is declared. Returns what the command line named.
    pub(crate) fn find_kernel_instances(&mut self, file: &TokenRange) -> Vec<AddressTarget> {
        self.warn_of_library_kernels(file);
        self.warn_of_undeclared_kernels(file);
        let mut requested = Vec::new();
        for instance in self.options.instantiate.clone() {
            match self.instantiate_on_request(instance) {
                Ok(target) => requested.push(target),
                Err(error) => self.report(&error),
            }
        }
        self.check_host_code(file);
        requested
    }

    fn check_host_code(&mut self, file: &TokenRange) {
        let Some(marks) = Marks::find(self, file) else {
            return;
        };
        if marks.has_hidden_uses() {
            for variable in self.host_variables() {
                self.check_host_initializer(variable);
            }
        } else {
            self.relevance = Relevance(Some(marks.mentions.clone()));
        }
        self.settle_host_log(&marks);
        // Checking one thing may use another, or define one: the members of a local class.
        let (mut functions_done, mut variables_done) = (0, 0);
        let mut guessed = guess::Guessed::default();
        loop {
            if !self.host_uses.is_empty() {
                for function in std::mem::take(&mut self.host_uses) {
                    self.check_used_function(function, &marks);
                }
            } else if let Some(&variable) = self.used_by_host.variables.get_index(variables_done) {
                variables_done += 1;
                self.check_used_variable(variable, &marks);
            } else if let Some(&function) = self.defined_functions.get(functions_done) {
                functions_done += 1;
                let definition = self.functions[function].definition.as_ref();
                if definition.is_some_and(|it| marks.concern(&it.syntax)) {
                    self.check_host_function(function, &marks);
                }
            } else if marks.has_unnamed_or_member() && self.guess_unread_uses(&mut guessed) {
                self.settle_host_log(&marks);
            } else if !self.follow_doubt() {
                break;
            }
        }
        self.settle_doubts(&marks);
    }

    /// An instance exists because it is used. An ordinary function counts whether it is used or
    /// not, so its marks decide.
    fn check_used_function(&mut self, function: FunctionId, marks: &Marks) {
        if self
            .find_definition(function)
            .is_none_or(|it| it.place.is_instance)
        {
            self.check_host_function(function, marks);
        }
    }

    /// The same holds for a variable template, and for a static member of a class template.
    fn check_used_variable(&mut self, variable: VariableId, marks: &Marks) {
        if let Parent::Class(class) = self.program[variable].parent {
            self.declare_outer_members(class);
        }
        let place = self.variables[variable]
            .definition
            .as_ref()
            .map(|it| it.place);
        if place.is_some_and(|place| place.is_instance && !place.is_library) {
            self.check_host_initializer(variable);
            self.settle_host_log(marks);
        }
    }

    fn check_host_function(&mut self, function: FunctionId, marks: &Marks) {
        if matches!(
            self.program[function].space,
            ExecutionSpace::Host | ExecutionSpace::HostDevice
        ) {
            self.check_as_host(function);
            self.settle_host_log(marks);
        }
    }

    /// Reads the initialisers of globals and members whose type is unknown, such as a `std::map` of launchers.
    pub(crate) fn check_orphaned_initializers(&mut self, declaration: &ast::Decl) {
        let ast::DeclKind::Simple { declarators, .. } = &declaration.kind else {
            return;
        };
        let Place {
            is_library,
            is_instance,
            ..
        } = self.cx.place;
        if is_library || (is_instance && self.cx.access.is_none()) || self.cx.function.is_some() {
            return;
        }
        for written in declarators.iter().filter_map(|it| it.initializer.as_ref()) {
            if !self
                .program
                .templates
                .keys()
                .any(|id| self.is_emitted_template(id))
            {
                return;
            }
            self.at(self.here(), |sema| {
                (sema.cx.is_host, sema.cx.allows_unknown_types) = (true, true);
                if let Ok(initializer) = sema.check_initializer(Some(written)) {
                    _ = sema.initialize(Type::UNKNOWN, initializer, declaration.span);
                }
            });
        }
    }

    /// The user's variables in host memory, other than those of templates.
    fn host_variables(&self) -> Vec<VariableId> {
        let is_wanted = |&id: &VariableId| {
            let place = self.variables[id]
                .definition
                .as_ref()
                .map(|definition| definition.place);
            self.program[id].storage == Storage::Host
                && place.is_some_and(|place| !place.is_library && !place.is_instance)
        };
        self.program.variables.keys().filter(is_wanted).collect()
    }

    /// Handles `--instantiate 'kernel<float, 256>'`, or the address of a device variable.
    fn instantiate_on_request(&mut self, text: String) -> Checked<AddressTarget> {
        let length = text.len();
        let Ok(file) = self
            .session
            .sources
            .add("<--instantiate>", text, FileOrigin::BuiltIn)
        else {
            fail!(Span::NONE, "the source files exceed the limit of 4 GiB");
        };
        let tokens = self.library.expand(self.session, file, 0..length);
        let written = TokenRange::new(tokens).expression(self)?;
        let mut named = self.check_expr(&written)?;
        if let ExprKind::AddressOf(object) = &*named.kind {
            named = object.clone();
        }
        match *named.kind {
            ExprKind::Function(function)
                if self.program[function].space == ExecutionSpace::Kernel =>
            {
                self.note_host_use(function, written.span);
                Ok(AddressTarget::Function(function))
            }
            ExprKind::Variable(variable) if self.program[variable].storage != Storage::Host => {
                Ok(AddressTarget::Variable(variable))
            }
            _ => fail!(
                written.span,
                "`--instantiate` needs a kernel or a device variable"
            ),
        }
    }
}
