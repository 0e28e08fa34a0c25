//! Template arguments that come from a header that is never read.
//!
//! An unknown type may be any type, so it must neither match a specialisation nor fail to.

use rustc_hash::FxHashSet;

use super::matching::Deduction;
use super::{Partial, WrittenArgument, flattened};
use crate::prelude::*;

/// Names in `std` and `thrust` that are surely classes, so that no type we know is the same.
const UNREAD_CLASSES: &[&str] = &[
    "basic_string",
    "complex",
    "deque",
    "list",
    "map",
    "monostate",
    "optional",
    "set",
    "string",
    "string_view",
    "unordered_map",
    "vector",
    "wstring",
];

impl Sema<'_> {
    /// Checks the arguments written for `template`. To `is_same`, a class such as `std::string` is
    /// not unknown: it is just another type.
    pub(crate) fn arguments_for(
        &mut self,
        template: TemplateId,
        written: &[ast::TemplateArgument],
    ) -> Checked<Vec<WrittenArgument>> {
        let Template { name, span, .. } = self.program[template];
        let compares =
            matches!(name, Name::Identifier(it) if self.session.names[it].starts_with("is_same"));
        if !compares {
            return self.written_arguments(written);
        }
        let mut arguments = Vec::new();
        for argument in written {
            if self.names_unread_class(&argument.value) {
                let class = self.new_class(None, Parent::Namespace(NamespaceId::GLOBAL), span);
                arguments.push(WrittenArgument::Type(self.program[class].ty));
            } else {
                arguments.extend(self.written_arguments(std::slice::from_ref(argument))?);
            }
        }
        Ok(arguments)
    }

    fn names_unread_class(&mut self, written: &ast::TypeOrExpr) -> bool {
        let name = match written {
            ast::TypeOrExpr::Type(ty)
                if let Some(ast::TypeSpecifier::Named(name)) = &ty.specifiers.ty =>
            {
                name
            }
            ast::TypeOrExpr::Expr(expr) if let ast::ExprKind::Name(name) = &expr.kind => name,
            _ => return false,
        };
        let spelling = name.last.identifier().map(|it| &self.session.names[it]);
        spelling.is_some_and(|it| UNREAD_CLASSES.contains(&it))
            && self
                .unevaluated(|sema| sema.resolve_entity(name, Want::Anything))
                .is_err()
    }

    pub(super) fn unknown_argument(&mut self) -> TemplateArgument {
        self.has_seen_unknown_argument = true;
        TemplateArgument::Type(Type::UNKNOWN)
    }

    /// Whether `ty` is built from the unknown type, be it through the arguments of a template.
    pub(crate) fn has_unknown_part(&self, ty: Type) -> bool {
        self.has_unknown_argument(&[TemplateArgument::Type(ty)])
    }

    pub(crate) fn has_unknown_argument(&self, arguments: &[TemplateArgument]) -> bool {
        self.has_seen_unknown_argument && self.finds_unknown(arguments, &mut FxHashSet::default())
    }

    fn finds_unknown(&self, arguments: &[TemplateArgument], visited: &mut FxHashSet<Type>) -> bool {
        let types = self.types();
        let inside = |&ty: &Type| {
            types
                .pointee(ty)
                .or(types.referent(ty))
                .or(types.element(ty))
        };
        flattened(arguments).any(|argument| {
            let TemplateArgument::Type(ty) = *argument else {
                return false;
            };
            let core = std::iter::successors(Some(ty), inside).last().unwrap_or(ty);
            types.is_unknown(ty)
                || self.instance_of(core).is_some_and(|inner| {
                    visited.insert(core) && self.finds_unknown(&inner.arguments, visited)
                })
        })
    }

    /// Whether `pattern` may be `arguments`, for all that we know of them.
    pub(super) fn may_match(&self, pattern: &Arguments, arguments: &Arguments) -> bool {
        let is_unknown = |it| self.has_unknown_argument(std::slice::from_ref(it));
        (flattened(pattern).zip(flattened(arguments)))
            .all(|(left, right)| left == right || is_unknown(left) || is_unknown(right))
    }

    /// Whether `partial` fits whatever the unknown parts of `arguments` are, as `<T*, U>` fits
    /// `<unknown*, unknown>`. `bound` is what `deduction` found for its parameters.
    pub(super) fn fits_any_unknown(
        &self,
        partial: &Partial,
        deduction: &Deduction,
        bound: &[TemplateArgument],
    ) -> bool {
        let is_unknown = |it: &&TemplateArgument| **it == TemplateArgument::Type(Type::UNKNOWN);
        let taken = flattened(bound).filter(is_unknown).count();
        partial.source.header.constraint.is_none()
            && !deduction.looks_into_unknown
            && taken == deduction.unknowns_met
    }
}
