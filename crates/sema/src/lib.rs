//! Names, types, overloads, templates and constants of CUDA C++.

pub mod constant;
pub mod layout;
pub mod mangle;
pub mod program;

use std::rc::Rc;

use warpcc_source::Session;

use program::{Body, Expr, FunctionId, Program, Type, VariableId};

/// What the command line tells the checker.
#[derive(Clone, Debug)]
pub struct Options {
    pub model: program::DataModel,
    pub standard: warpcc_preprocess::Standard,
    /// The value of `__CUDA_ARCH__`.
    pub cuda_arch: u32,
    /// Expressions such as `kernel<float, 256>` that name what else to instantiate.
    pub instantiate: Vec<String>,
    /// Functions with no qualifier are device functions.
    pub default_device: bool,
    /// Other files may define what this one only declares.
    pub relocatable: bool,
}

/// Checks a translation unit. Also returns what each of `options.instantiate` names.
pub fn check<'a>(
    session: &'a mut Session,
    _preprocessed: warpcc_preprocess::Preprocessed,
    _library: &'static warpcc_syntax::index::Index,
    options: &Options,
) -> (Sema<'a>, Vec<program::AddressTarget>) {
    let error = warpcc_source::Diagnostic::unsupported(warpcc_source::Span::NONE, "checking C++");
    session.diagnostics.report(error);
    let (program, constants) = (Program::new(options.model), Default::default());
    (
        Sema {
            session,
            program,
            constants,
        },
        Vec::new(),
    )
}

/// The checker, and the program that it has checked so far.
pub struct Sema<'a> {
    pub session: &'a mut Session,
    pub program: Program,
    constants: constant::Constants,
}

impl Sema<'_> {
    /// Instantiates `ty` if it is an instance of a class template. Tells whether it is complete.
    pub fn try_complete(&mut self, ty: Type) -> bool {
        let class = self
            .program
            .types
            .class(self.program.types.innermost_element(ty));
        class.is_none_or(|class| self.program[class].is_complete)
    }

    /// The checked body of `function`, if it has a definition without errors.
    pub fn function_body(&mut self, function: FunctionId) -> Option<Rc<Body>> {
        self.program[function].body.clone()
    }

    /// The checked initialiser of `variable`.
    pub fn variable_initializer(&mut self, variable: VariableId) -> Option<Expr> {
        self.program[variable].initializer.clone()
    }
}
