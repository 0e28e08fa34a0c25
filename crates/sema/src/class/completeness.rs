//! Requiring a type to be complete, which is what instantiates a class and brings its faults to light.

use crate::prelude::*;

impl Sema<'_> {
    /// Refuses a type whose objects cannot be made: `void`, or a class that is incomplete or faulty.
    pub(crate) fn require_complete(&mut self, ty: Type, span: Span) -> Checked<()> {
        let element = self.types().innermost_element(ty);
        let Some(class) = self.types().class(element) else {
            if self.types().is_unknown(element) && !self.cx.is_host {
                fail!(
                    span,
                    "the type of this comes from a header that is not read, so device code cannot use it"
                );
            }
            if element.is_void() || self.types().is_dependent(element) {
                fail!(span, "there can be no object of type `{}`", self.show(ty));
            }
            return Ok(());
        };
        self.require_members(class, span)?;
        if !self.program[class].is_complete {
            fail!(
                span,
                "`{}` is incomplete until its closing brace",
                self.show(class)
            );
        }
        match &self.classes[class].failure {
            // One of our own classes that device code cannot have: the use is at fault.
            Some(failure)
                if !self.cx.is_host
                    && self.is_library_span(failure.span)
                    && failure.message.starts_with("unsupported") =>
            {
                Err(error!(span, "{}", failure.message))
            }
            Some(failure) if !self.cx.is_host => Err(noted(
                failure.clone(),
                span,
                format!("`{}` is needed here", self.show(class)),
            )),
            _ => Ok(()),
        }
    }

    /// Even host code must not compute with a size that we had to guess.
    fn require_layout(&mut self, ty: Type, span: Span) -> Checked<Type> {
        let ty = self.types().without_reference(ty);
        self.with(
            |cx| cx.is_host = false,
            |sema| sema.require_complete(ty, span),
        )?;
        if self.types().is_function(ty) {
            fail!(span, "a function has no size");
        }
        Ok(ty)
    }

    pub(crate) fn checked_size_of(&mut self, ty: Type, span: Span) -> Checked<u64> {
        let ty = self.require_layout(ty, span)?;
        if self.is_unbounded(ty) {
            fail!(span, "the size of `{}` is not known", self.show(ty));
        }
        Ok(self.program.size_of(ty))
    }

    pub(crate) fn checked_align_of(&mut self, ty: Type, span: Span) -> Checked<u64> {
        let ty = self.require_layout(ty, span)?;
        Ok(self.program.align_of(ty))
    }
}
