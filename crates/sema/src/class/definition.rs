//! Reading the definition of a class: its attributes, its bases and each of its members.
//!
//! A class whose definition has a fault in its data (a field of an unknown type, say) is still
//! completed, so that host code can use its other members. It remembers the fault, and device
//! code that needs its layout gets the error.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::ClassState;
use crate::declare::{Attributes, says_packed};
use crate::host::FOREIGN_NAMESPACES;
use crate::prelude::*;

/// Lookups and layout walk every path to every base, and each diamond doubles the paths.
const MAX_BASE_PATHS: u32 = 1 << 16;
/// Each class has the virtual bases and the overriders of all the levels above it to go through.
const MAX_BASE_DEPTH: u32 = 1024;

impl Sema<'_> {
    /// Reads the bases and members of `class` in the current context.
    pub(crate) fn define_class(&mut self, class: ClassId, written: &ast::ClassSpecifier) {
        let Some(mut members) = written.body.clone() else {
            return;
        };
        let scope = self.classes[class].scope;
        self.classes[class].state = ClassState::Defined;
        self.scopes[scope].parent = Some(self.cx.place.scope);
        let usual_access = if written.key == ast::ClassKey::Class {
            Access::Private
        } else {
            Access::Public
        };
        self.program[class].is_union = written.key == ast::ClassKey::Union;
        self.program[class].is_final = written.is_final;
        self.program[class].packing = if says_packed(&written.attributes) {
            Some(1)
        } else {
            self.packing_at(&members)
        };
        match self.requested_alignment(written.attributes.iter()) {
            Ok(alignment) => self.program[class].requested_alignment = alignment,
            Err(error) => self.spoil(class, error),
        }
        for attribute in &written.attributes {
            if let ast::AttributeKind::Unavailable(reason) = &attribute.kind {
                let reason = format!("`{}` {reason}", self.show(class));
                self.spoil(
                    class,
                    Box::new(Diagnostic::unsupported(attribute.span, reason)),
                );
            }
        }
        let name = written
            .name
            .as_ref()
            .and_then(|name| name.last.identifier());
        if let Some(name) = name {
            self.add_to_scope(
                scope,
                Name::Identifier(name),
                Entity::Tag(self.program[class].ty),
            )
            .access = Access::Public;
        }
        for base in &written.bases {
            if let Err(error) = self.add_bases(class, base, usual_access) {
                self.classes[class].has_unread_base |= !self.is_foreign(&base.ty);
                self.spoil(class, error);
            }
        }
        (self.cx.place.scope, self.cx.access) = (scope, Some(usual_access));
        let mut bookmark = self.begin_logging(&members);
        while let Some(parsed) = members.next_member(name, self) {
            self.declare_member(class, parsed);
            self.end_logging(&mut bookmark, &members);
        }
        self.finish_class(class);
    }

    fn is_foreign(&self, written: &ast::TypeName) -> bool {
        let Some(ast::TypeSpecifier::Named(name)) = &written.specifiers.ty else {
            return false;
        };
        let first = name.qualifiers.first().and_then(ast::NamePart::identifier);
        first.is_some_and(|it| FOREIGN_NAMESPACES.contains(&&self.session.names[it]))
    }

    fn declare_member(
        &mut self,
        class: ClassId,
        parsed: Result<ast::Decl, Box<warpcc_syntax::Malformed>>,
    ) {
        match parsed {
            Ok(member) => {
                if let Err(error) = self.declare(&member) {
                    if self.shapes_class(&member) {
                        self.spoil(class, error.clone());
                        self.add_unknown_fields(class, &member);
                    }
                    self.declaration_failed(&member, error);
                }
            }
            Err(malformed) => {
                let tokens = malformed.tokens.tokens();
                let is_function = tokens
                    .last()
                    .is_some_and(|token| token.kind == TokenKind::RightBrace);
                if !is_function
                    || tokens
                        .iter()
                        .any(|token| token.is_keyword(Keyword::Virtual))
                {
                    self.spoil(class, Box::new(malformed.diagnostic.clone()));
                }
                self.declaration_is_malformed(&malformed);
            }
        }
    }

    /// Keeps the places of the fields that `member` failed to declare, for the braced lists of host code.
    fn add_unknown_fields(&mut self, class: ClassId, member: &ast::Decl) {
        if let ast::DeclKind::Simple { declarators, .. } = &member.kind {
            for _ in declarators
                .iter()
                .filter(|it| it.declarator.function().is_none())
            {
                self.add_field(class, None, Type::UNKNOWN, member.span);
            }
        }
    }

    /// Whether the class would be laid out or copied differently without `member`.
    fn shapes_class(&self, member: &ast::Decl) -> bool {
        let ast::DeclKind::Simple {
            specifiers,
            declarators,
        } = &member.kind
        else {
            return matches!(member.kind, ast::DeclKind::StaticAssert { .. });
        };
        let modifiers = specifiers.modifiers;
        let Some(declarator) = declarators.first().map(|init| &init.declarator) else {
            return !modifiers.is_friend;
        };
        if declarator.function().is_some() {
            let name = declarator
                .name
                .as_ref()
                .and_then(|name| self.declared_name(specifiers, name).ok());
            let is_special = matches!(
                name,
                Some(Name::Constructor | Name::Destructor | Name::Operator("="))
            );
            return modifiers.is_virtual
                || (is_special && Attributes::of(specifiers, declarator).is_device);
        }
        !modifiers.is_static && !modifiers.is_typedef
    }

    /// Records the first fault of `class`.
    pub(crate) fn spoil(&mut self, class: ClassId, error: Box<Diagnostic>) {
        let error = self.with_chain(error);
        self.classes[class].failure.get_or_insert(error);
    }

    fn add_bases(
        &mut self,
        class: ClassId,
        written: &ast::BaseSpecifier,
        usual_access: Access,
    ) -> Checked<()> {
        let span = written.ty.span;
        let parameters_before = self.uses.parameters;
        let types = if written.is_expansion {
            self.expand(span, |sema| sema.resolve_type(&written.ty))?
                .into_iter()
                .map(|(ty, _)| ty)
                .collect()
        } else {
            vec![self.resolve_type(&written.ty)?]
        };
        let is_dependent = self.uses.parameters != parameters_before;
        for ty in types {
            let Some(base) = self
                .types()
                .class(ty)
                .filter(|&base| !self.program[base].is_union)
            else {
                fail!(span, "`{}` cannot be a base class", self.show(ty));
            };
            self.require_part(class, ty, span)?;
            if self.program[base].is_final {
                fail!(
                    span,
                    "`{}` is final, so nothing can derive from it",
                    self.show(ty)
                );
            }
            self.count_base(class, base, span)?;
            let access = written.access.map_or(usual_access, Access::from);
            self.program[class].bases.push(Base {
                class: base,
                access,
                is_virtual: written.is_virtual,
                is_dependent,
            });
            for shared in self
                .virtual_bases(base)
                .to_vec()
                .into_iter()
                .chain(written.is_virtual.then_some(base))
            {
                if !self.virtual_bases(class).contains(&shared) {
                    self.classes[class].virtual_bases.push(shared);
                }
            }
        }
        Ok(())
    }

    fn count_base(&mut self, class: ClassId, base: ClassId, span: Span) -> Checked<()> {
        let (own, inherited) = (&self.classes[class], &self.classes[base]);
        let paths = own.base_paths + inherited.base_paths + 1;
        let depth = own.base_depth.max(inherited.base_depth + 1);
        if paths > MAX_BASE_PATHS {
            fail!(
                span,
                "this class has more bases than the limit of {MAX_BASE_PATHS}"
            );
        }
        if depth > MAX_BASE_DEPTH {
            return Err(self.give_up_here(error!(
                span,
                "this class has more levels of bases than the limit of {MAX_BASE_DEPTH}"
            )));
        }
        (
            self.classes[class].base_paths,
            self.classes[class].base_depth,
        ) = (paths, depth);
        Ok(())
    }

    /// Requires the type of a base or field to be complete. Its fault, if any, spreads to `class`.
    pub(super) fn require_part(&mut self, class: ClassId, ty: Type, span: Span) -> Checked<()> {
        self.with(
            |cx| cx.is_host = true,
            |sema| sema.require_complete(ty, span),
        )?;
        if let Err(error) = self.require_complete(ty, span) {
            self.spoil(class, error);
        }
        Ok(())
    }
}
