//! What the declaration of a function may not say.

use super::{Attributes, FunctionSyntax};
use crate::prelude::*;

impl Sema<'_> {
    /// Checks the first declaration of `id`.
    pub(super) fn check_function_declaration(
        &self,
        id: FunctionId,
        syntax: &FunctionSyntax,
    ) -> Checked<()> {
        let function = &self.program[id];
        let fault = match function.space {
            _ if function.is_library => None,
            ExecutionSpace::Kernel => self.kernel_fault(id, syntax.attributes()),
            _ => self
                .member_fault(id, syntax)
                .or_else(|| self.operator_fault(id)),
        };
        let kind = if function.space == ExecutionSpace::Kernel {
            "kernel "
        } else {
            ""
        };
        match fault {
            Some(fault) => fail!(function.span, "{kind}`{}` {fault}", self.show(id)),
            None => Ok(()),
        }
    }

    fn kernel_fault(&self, id: FunctionId, attributes: Attributes) -> Option<String> {
        let signature = self.program.signature(id);
        let is_rvalue = |&ty: &Type| matches!(self.types().kind(ty), TypeKind::RvalueReference(_));
        Some(match signature.result {
            _ if attributes.is_device || attributes.is_host => {
                "cannot also be `__device__` or `__host__`".to_owned()
            }
            _ if signature.is_variadic => "cannot take `...`".to_owned(),
            _ if signature.parameters.iter().any(is_rvalue) => {
                "cannot take an rvalue reference".to_owned()
            }
            result if !result.is_void() && result != Type::AUTO => {
                format!("must return `void`, not `{}`", self.show(result))
            }
            _ if self.program[id].has_this => {
                "is a member of a class, so it must be `static`".to_owned()
            }
            _ => return None,
        })
    }

    fn member_fault(&self, id: FunctionId, syntax: &FunctionSyntax) -> Option<String> {
        let (function, signature) = (&self.program[id], self.program.signature(id));
        let class = match function.parent {
            Parent::Class(class) => Some(&self.program[class]),
            _ => None,
        };
        let takes_own_class = matches!((&signature.parameters[..], class), (&[only], Some(class)) if only == class.ty);
        let fault = match function.name {
            _ if !function.has_this && signature.this_qualifiers != Qualifiers::NONE => {
                "has no `this`, so it cannot be `const` or `volatile`"
            }
            _ if !function.has_this && syntax.specifiers.modifiers.is_virtual => {
                "has no `this`, so it cannot be `virtual`"
            }
            Name::Identifier(name) if class.is_some_and(|it| it.name == Some(name)) => {
                "has the name of its class, so it is a constructor and has no result type"
            }
            Name::Constructor if takes_own_class => "must take its own class by reference",
            _ => return None,
        };
        Some(fault.to_owned())
    }

    fn operator_fault(&self, id: FunctionId) -> Option<String> {
        let Function {
            name: Name::Operator(spelling),
            has_this,
            ..
        } = self.program[id]
        else {
            return None;
        };
        let parameters = &self.program.signature(id).parameters;
        let operands = match spelling {
            "()" => return None,
            "new" | "new[]" | "delete" | "delete[]" => return self.allocation_fault(id, spelling),
            "!" | "~" | "->" => 1..=1,
            "+" | "-" | "*" | "&" | "++" | "--" => 1..=2,
            _ => 2..=2,
        };
        let count = parameters.len() + usize::from(has_this);
        let is_plain = |&ty: &Type| {
            let ty = self.types().without_reference(ty);
            self.types().is_scalar(ty) && self.types().enumeration(ty).is_none()
        };
        if !operands.contains(&count) {
            let counting = if has_this { ", counting `*this`" } else { "" };
            Some(format!("cannot have {count} operands{counting}"))
        } else if !has_this && parameters.iter().all(is_plain) {
            Some("needs an operand that is a class or an enumeration".to_owned())
        } else {
            None
        }
    }

    /// The calls that `new` and `delete` make rely on these types.
    fn allocation_fault(&self, id: FunctionId, spelling: &str) -> Option<String> {
        let (types, signature) = (self.types(), self.program.signature(id));
        let is_memory = |ty: Type| types.pointee(ty) == Some(Type::VOID);
        let (result, first) = (signature.result, signature.parameters.first().copied());
        let fault = match spelling.starts_with("new") {
            _ if types.is_unknown(self.program[id].ty) => return None,
            true if !is_memory(result) => "must return `void*`",
            true if first != Some(self.size_type()) => "must take a `size_t` first",
            false if !result.is_void() => "must return `void`",
            false if !first.is_some_and(is_memory) => "must take a `void*` first",
            _ => return None,
        };
        Some(fault.to_owned())
    }

    /// Checks a declaration of `id` against the earlier ones, if there are any.
    pub(super) fn check_redeclaration(
        &self,
        id: FunctionId,
        syntax: &FunctionSyntax,
    ) -> Checked<()> {
        let (function, earlier) = (&self.program[id], &self.functions[id].declarations);
        let span = syntax.init.declarator.span;
        let is_kernel = function.space == ExecutionSpace::Kernel;
        let (attributes, parameters) = (syntax.attributes(), syntax.parameters());
        let had_default = |index: usize| self.has_default_argument(id, index);
        let has_default = |index: usize| parameters[index].default.is_some();
        let first_default = (0..parameters.len()).find(|&index| has_default(index));
        let mut from_first_default = first_default
            .into_iter()
            .flat_map(|it| it..parameters.len());
        // Two functions may differ in what we do not compare.
        let may_differ = self.types().is_unknown(function.ty)
            || syntax.init.constraint.is_some()
            || self.is_constrained(id);
        let is_plain = !self.cx.place.is_instance && !self.is_in_block() && !may_differ;
        let fault = if earlier.is_empty() {
            None
        } else if attributes.space().is_some() && attributes.is_global != is_kernel {
            Some("is `__global__` in only one of its declarations")
        } else if self.cx.access.is_some() && self.current_parent() == function.parent && is_plain {
            Some("is declared twice in its class")
        } else if is_plain
            && from_first_default
                .clone()
                .any(|it| has_default(it) && had_default(it))
        {
            Some("already has this default argument; give it in the first declaration only")
        } else {
            None
        };
        let lacks_default =
            is_plain && from_first_default.any(|it| !has_default(it) && !had_default(it));
        match fault
            .or(lacks_default.then_some("has a parameter with no default after one with a default"))
        {
            Some(fault) => fail!(span, "`{}` {fault}", self.show(function.name)),
            None => Ok(()),
        }
    }

    /// Checks a member function against those that it overrides.
    pub(crate) fn check_overrider(
        &mut self,
        id: FunctionId,
        syntax: &FunctionSyntax,
    ) -> Checked<()> {
        let Function {
            name,
            span,
            is_pure,
            is_virtual,
            ..
        } = self.program[id];
        if !is_virtual && !is_pure {
            return Ok(());
        }
        let name = self.show(name);
        if syntax.init.is_override && self.program[id].overrides.is_empty() {
            fail!(
                span,
                "`{name}` is marked `override`, but no base has a virtual function like it"
            );
        }
        if !is_virtual {
            fail!(span, "`{name}` is not `virtual`, so it cannot be `= 0`");
        }
        for old in self.program[id].overrides.clone() {
            let is_final = |it: &super::FunctionSource| it.syntax.init.is_final;
            let (is_host, was_host) = (self.is_host_only(id), self.is_host_only(old));
            let is_defaulted = self.functions[old].synthesized.is_some();
            let fault = if self.functions[old].declarations.iter().any(is_final) {
                "is `final`"
            } else if !self.has_covariant_result(id, old) {
                "has another result type"
            } else if is_host && !was_host && !is_defaulted {
                "runs on the device, so it must be `__device__` too"
            } else {
                continue;
            };
            let error = error!(span, "`{name}` overrides a function that {fault}");
            return Err(noted(
                error,
                self.program[old].span,
                "that is declared here",
            ));
        }
        Ok(())
    }

    fn has_covariant_result(&self, new: FunctionId, old: FunctionId) -> bool {
        let [new, old] = [new, old].map(|it| self.program.signature(it).result);
        let types = self.types();
        let leads_to_class = |ty| {
            types
                .pointee(ty)
                .or(types.referent(ty))
                .is_some_and(|it| types.is_class(it))
        };
        new == old || (leads_to_class(new) && leads_to_class(old))
    }
}
