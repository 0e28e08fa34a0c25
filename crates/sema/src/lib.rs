//! Names, types, overloads, templates and constants of CUDA C++.

pub mod constant;
pub mod layout;
pub mod mangle;
pub mod program;

use std::rc::Rc;

use warpcc_source::Session;

use program::{Body, Expr, FunctionId, Program, Type, VariableId};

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
