//! Default arguments. Each is kept as syntax, and checked afresh for each call that needs it.

use super::{FunctionSource, FunctionSyntax};
use crate::prelude::*;

impl Sema<'_> {
    pub(crate) fn has_default_argument(&self, function: FunctionId, index: usize) -> bool {
        let count = self.program.signature(function).parameters.len();
        self.functions[function]
            .declarations
            .iter()
            .any(|it| it.syntax.default_argument(index, count).is_some())
    }

    /// The default for parameter `index`, checked where it was written.
    pub(crate) fn default_argument(
        &mut self,
        function: FunctionId,
        index: usize,
        call: Span,
    ) -> Checked<Expr> {
        let parameters = &self.program.signature(function).parameters;
        let (count, ty) = (parameters.len(), parameters[index]);
        let is_host = self.cx.is_host;
        for FunctionSource { syntax, place } in self.functions[function].declarations.clone() {
            if let Some(written) = syntax.default_argument(index, count) {
                return self.at(place, |sema| {
                    sema.cx.is_host = is_host;
                    sema.rechecking(call, |sema| {
                        let operand = sema.check_operand(written)?;
                        sema.copy_initialize(ty, &operand)
                    })
                });
            }
        }
        let error = error!(
            call,
            "too few arguments: `{}` has no default for parameter {}",
            self.show_signature(function),
            index + 1
        );
        Err(noted(
            error,
            self.program[function].span,
            "it is declared here",
        ))
    }
}

impl FunctionSyntax {
    /// The written default of parameter `index` out of `count`, which a pack may have multiplied.
    fn default_argument(&self, index: usize, count: usize) -> Option<&ast::Expr> {
        let written = self.parameters();
        let position = match written
            .iter()
            .position(|parameter| parameter.declarator.is_pack)
        {
            Some(pack) if index >= pack => (written.len() + index)
                .checked_sub(count)
                .filter(|&position| position > pack)?,
            _ => index,
        };
        written.get(position)?.default.as_deref()
    }
}
