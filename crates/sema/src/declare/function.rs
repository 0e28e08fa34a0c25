//! Declaring functions. A body is only stored here; see [`crate::stmt`] for checking one.

use ast::AttributeKind;
use smallvec::SmallVec;

use super::attributes::attributes_of;
use super::{Attributes, name_of};
use crate::class::Synthesized;
use crate::context::Instantiation;
use crate::names::ScopeId;
use crate::prelude::*;

/// One declaration of a function, as written.
pub(crate) struct FunctionSyntax {
    pub specifiers: ast::Specifiers,
    pub init: ast::InitDeclarator,
}

impl FunctionSyntax {
    pub fn new(specifiers: &ast::Specifiers, init: &ast::InitDeclarator) -> Self {
        Self {
            specifiers: specifiers.clone(),
            init: init.clone(),
        }
    }

    pub fn parameters(&self) -> &[ast::Parameter] {
        self.init
            .declarator
            .function()
            .map_or(&[], |signature| &signature.parameters)
    }

    pub fn attributes(&self) -> Attributes {
        Attributes::of(&self.specifiers, &self.init.declarator)
    }

    pub fn has_body(&self) -> bool {
        matches!(self.init.body, Some(ast::FunctionBody::Block { .. }))
    }
}

/// A declaration of a function and where it stands.
#[derive(Clone)]
pub(crate) struct FunctionSource {
    pub syntax: Rc<FunctionSyntax>,
    pub place: Place,
}

/// How far the checking of something that is checked on demand has got.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Progress {
    #[default]
    NotStarted,
    Underway,
    Finished,
}

/// What the checker knows of a function beyond its [`Function`].
#[derive(Clone, Default)]
pub(crate) struct FunctionInfo {
    pub declarations: SmallVec<[FunctionSource; 1]>,
    pub definition: Option<FunctionSource>,
    /// Set if the compiler writes the body.
    pub synthesized: Option<Synthesized>,
    pub progress: Progress,
    /// The errors in the body. They are reported only if device code reaches the function.
    pub errors: Vec<Diagnostic>,
    pub was_checked_as_host: bool,
    /// An explicit specialisation, which no template's definition may replace.
    pub is_specialized: bool,
    /// Named by `extern template`, and by no explicit instantiation since.
    pub is_made_elsewhere: bool,
    /// Declared `noexcept` with no condition.
    pub is_noexcept: bool,
    pub is_consteval: bool,
    pub is_constrained: bool,
    /// Why the library refuses this function.
    pub unavailable: Option<Rc<str>>,
    /// The oldest `__CUDA_ARCH__` that has this function.
    pub min_arch: u32,
    /// The instances that led to this one's first use.
    pub chain: Option<Rc<Instantiation>>,
}

impl Sema<'_> {
    /// Declares or redeclares a function that is not a template. `base` is its specifiers' type.
    pub(crate) fn declare_function(&mut self, syntax: FunctionSyntax, base: Type) -> Checked<()> {
        if syntax
            .parameters()
            .iter()
            .any(crate::template::is_auto_parameter)
        {
            return self.declare_abbreviated_template(syntax);
        }
        let written = name_of(&syntax.init.declarator)?.clone();
        let is_friend = syntax.specifiers.modifiers.is_friend;
        let name = self.declared_name(&syntax.specifiers, &written)?;
        if is_friend {
            if self.declaring_class().is_none() {
                fail!(written.span, "only a class can declare a `friend`");
            }
            self.befriend(name);
            if written.is_qualified() || written.last.arguments.is_some() {
                return Ok(());
            }
        }
        if name == Name::Constructor && self.declaring_class().is_none() && !written.is_qualified()
        {
            return self.declare_deduction_guide(None, Rc::new(syntax));
        }
        if self.is_in_block() && syntax.has_body() {
            fail!(
                written.span,
                "a function cannot be defined inside another; use a lambda"
            );
        }
        let scope = self.scope_for_declarator(&written)?;
        self.in_scope(scope, |sema| {
            let ty = sema.function_type(&syntax, base)?;
            let previous = sema.previous_function(name, ty, &syntax);
            let function = match previous {
                Some(previous) => sema.require_same_result(previous, ty, written.span)?,
                None if written.is_qualified() => fail!(
                    written.span,
                    "`{}` was not declared with these parameters",
                    sema.session.sources.text_of(written.span)
                ),
                None => sema.introduce_function(name, ty, &syntax)?,
            };
            sema.check_redeclaration(function, &syntax)?;
            sema.publish(name, Entity::Function(function), is_friend);
            let source = FunctionSource {
                syntax: Rc::new(syntax),
                place: sema.here(),
            };
            sema.add_declaration(function, source.clone())?;
            if let (None, Parent::Class(class)) = (previous, sema.program[function].parent) {
                sema.add_member_function(class, function, &source.syntax);
            }
            Ok(())
        })
    }

    /// The type that `syntax` declares.
    pub(crate) fn function_type(&mut self, syntax: &FunctionSyntax, base: Type) -> Checked<Type> {
        let declarator = &syntax.init.declarator;
        let base = match declarator.name.as_ref().map(|name| &name.last.kind) {
            Some(ast::NamePartKind::Conversion(target)) => self.resolve_type(target)?,
            _ => base,
        };
        let ty = self.apply_function_declarator(base, declarator)?;
        if !self.types().is_function(ty) {
            fail!(declarator.span, "expected the parameters of a function");
        }
        Ok(ty)
    }

    /// The scope that owns a function declared here. Friends and functions declared in a block
    /// belong to the nearest namespace.
    pub(crate) fn home_scope(&self, is_friend: bool) -> ScopeId {
        if is_friend || self.is_in_block() {
            self.namespace_scopes[self.namespace_of(self.current_parent())]
        } else {
            self.declaration_scope()
        }
    }

    pub(crate) fn home_parent(&self, is_friend: bool) -> Parent {
        match self.current_parent() {
            parent @ Parent::Class(_) if !is_friend => parent,
            parent => Parent::Namespace(self.namespace_of(parent)),
        }
    }

    /// The function that this declaration repeats. The user's never repeats one of the library:
    /// both stay, and overload resolution picks between them.
    fn previous_function(
        &mut self,
        name: Name,
        ty: Type,
        syntax: &FunctionSyntax,
    ) -> Option<FunctionId> {
        let is_friend = syntax.specifiers.modifiers.is_friend;
        let parent = self.home_parent(is_friend);
        let is_new_member = self.cx.access.is_some() && !is_friend;
        let alike: SmallVec<[FunctionId; 1]> = self
            .declared_in(self.home_scope(is_friend), name)
            .iter()
            .filter_map(|declared| {
                let Entity::Function(old) = declared.entity else {
                    return None;
                };
                let is_constrained = syntax.init.constraint.is_some() || self.is_constrained(old);
                // Unknown types cannot be compared, so a second body is taken as an overload.
                let is_second_body = syntax.has_body() && self.functions[old].definition.is_some();
                let is_overload = (is_constrained && (is_new_member || is_second_body))
                    || (is_second_body && self.types().is_unknown(ty));
                let is_ours = self.program[old].parent == parent
                    && self.program[old].is_library == self.cx.place.is_library;
                let is_same = match name {
                    Name::Conversion => self.program[old].declared_type == ty,
                    _ => self.have_same_parameters(self.program[old].ty, ty),
                };
                (is_ours && is_same && !is_overload).then_some(old)
            })
            .collect();
        let same = alike
            .iter()
            .find(|&&old| alike.len() > 1 && self.has_same_constraint(old, syntax));
        same.or(alike.first()).copied()
    }

    fn has_same_constraint(&mut self, old: FunctionId, syntax: &FunctionSyntax) -> bool {
        let Some(first) = self.functions[old].declarations.first().cloned() else {
            return false;
        };
        self.at(first.place, |sema| {
            sema.record_trailing_constraint(&first.syntax)
        }) == self.record_trailing_constraint(syntax)
    }

    /// Whether `function` has a `requires` clause after its parameters.
    pub(crate) fn is_constrained(&self, function: FunctionId) -> bool {
        self.functions[function].is_constrained
    }

    fn require_same_result(
        &self,
        previous: FunctionId,
        ty: Type,
        span: Span,
    ) -> Checked<FunctionId> {
        let Function {
            declared_type,
            span: declared_at,
            ..
        } = self.program[previous];
        if declared_type == ty
            || self.types().is_unknown(declared_type)
            || self.types().is_unknown(ty)
        {
            return Ok(previous);
        }
        let error = error!(
            span,
            "`{}` was declared with another result type",
            self.show_signature(previous)
        );
        Err(noted(error, declared_at, "the earlier declaration is here"))
    }

    /// Whether two function types differ at most in their results.
    pub(crate) fn have_same_parameters(&self, left: Type, right: Type) -> bool {
        let (Some(left), Some(right)) =
            (self.types().signature(left), self.types().signature(right))
        else {
            return false;
        };
        left.parameters == right.parameters
            && (left.is_variadic, left.this_qualifiers, left.ref_qualifier)
                == (
                    right.is_variadic,
                    right.this_qualifiers,
                    right.ref_qualifier,
                )
    }

    fn introduce_function(
        &mut self,
        name: Name,
        ty: Type,
        syntax: &FunctionSyntax,
    ) -> Checked<FunctionId> {
        let is_friend = syntax.specifiers.modifiers.is_friend;
        let function = self.new_function(name, self.home_parent(is_friend), ty, syntax)?;
        self.add_overload(name, Entity::Function(function), syntax);
        Ok(function)
    }

    /// Adds a new function or function template to the scope that owns it.
    pub(crate) fn add_overload(&mut self, name: Name, entity: Entity, syntax: &FunctionSyntax) {
        let is_friend = syntax.specifiers.modifiers.is_friend;
        // A friend that an instance defines is found through its class alone. Listing those of
        // all instances here would slow every lookup of the name.
        if is_friend && syntax.has_body() && self.cx.place.is_instance {
            return;
        }
        let is_hidden = is_friend || self.is_in_block();
        let scope = self.home_scope(is_friend);
        self.limit_overloads(scope, name, syntax.init.declarator.span);
        self.add_to_scope(scope, name, entity).is_hidden = is_hidden;
    }

    /// Makes a function visible from the place of one of its declarations.
    pub(crate) fn publish(&mut self, name: Name, entity: Entity, is_friend: bool) {
        let scope = self.declaration_scope();
        if let Some(class) = self.declaring_class().filter(|_| is_friend) {
            self.classes[class].friend_functions.push((name, entity));
        } else if self.is_in_block() {
            self.add_to_scope(scope, name, entity);
        } else if let Some(meanings) = self.scopes[scope].names.get_mut(&name) {
            meanings
                .iter_mut()
                .filter(|it| it.entity == entity)
                .for_each(|it| it.is_hidden = false);
        }
    }

    /// A function with nothing but a name and a type, declared in no scope.
    pub(crate) fn bare_function(
        &mut self,
        name: Name,
        parent: Parent,
        ty: Type,
        span: Span,
    ) -> FunctionId {
        let function = Function {
            name,
            parent,
            span,
            ty,
            declared_type: ty,
            instance: None,
            space: ExecutionSpace::HostDevice,
            linkage: self.linkage_in(parent, false),
            asm_label: None,
            has_this: matches!(parent, Parent::Class(_)),
            access: Access::Public,
            is_virtual: false,
            is_pure: false,
            overrides: Vec::new(),
            is_inline: true,
            is_constexpr: true,
            is_explicit: false,
            is_deleted: false,
            is_noreturn: false,
            is_library: self.cx.place.is_library,
            inlining: Inlining::Default,
            launch: LaunchAttributes::default(),
            body: None,
        };
        self.program.functions.push(function)
    }

    /// The function that `syntax` declares for the first time.
    pub(crate) fn new_function(
        &mut self,
        name: Name,
        parent: Parent,
        ty: Type,
        syntax: &FunctionSyntax,
    ) -> Checked<FunctionId> {
        let (modifiers, declarator) = (syntax.specifiers.modifiers, &syntax.init.declarator);
        let span = declarator
            .name
            .as_ref()
            .map_or(declarator.span, |name| name.last.span);
        let is_explicit = syntax
            .specifiers
            .explicit_if
            .as_ref()
            .map_or(Ok(modifiers.is_explicit), |it| self.constant_condition(it))?;
        let is_library = self.cx.place.is_library;
        let is_defaulted = matches!(syntax.init.body, Some(ast::FunctionBody::Default));
        let usual_space = if is_library || is_defaulted || self.options.default_device {
            ExecutionSpace::HostDevice
        } else {
            ExecutionSpace::Host
        };
        let space = syntax.attributes().space().unwrap_or(usual_space);
        let id = self.bare_function(name, parent, ty, span);
        let linkage = self.linkage_in(parent, modifiers.is_static);
        let function = &mut self.program[id];
        function.has_this &= !modifiers.is_static
            && !matches!(
                name,
                Name::Operator("new" | "new[]" | "delete" | "delete[]")
            );
        (function.space, function.linkage, function.is_explicit) = (space, linkage, is_explicit);
        function.access = self
            .cx
            .access
            .filter(|_| !modifiers.is_friend)
            .unwrap_or(Access::Public);
        function.is_constexpr = modifiers.is_constexpr || is_defaulted;
        function.is_inline = is_library || self.cx.access.is_some() && syntax.has_body();
        function.is_deleted = matches!(syntax.init.body, Some(ast::FunctionBody::Delete));
        function.inlining = if is_library {
            Inlining::Always
        } else {
            Inlining::Default
        };
        self.check_function_declaration(id, syntax)?;
        Ok(id)
    }

    /// Adds what one declaration says to what is known of `id`.
    pub(crate) fn add_declaration(
        &mut self,
        id: FunctionId,
        source: FunctionSource,
    ) -> Checked<()> {
        self.merge_attributes(id, &source.syntax);
        self.functions[id].is_constrained |= source.syntax.init.constraint.is_some();
        self.functions[id].declarations.push(source.clone());
        match source.syntax.init.body {
            Some(ast::FunctionBody::Default) => self.define_as_default(id),
            Some(ast::FunctionBody::Block { .. }) => self.add_definition(id, source),
            _ => Ok(()),
        }
    }

    pub(crate) fn merge_attributes(&mut self, id: FunctionId, syntax: &FunctionSyntax) {
        use ExecutionSpace::{Device, Host, HostDevice};
        let (attributes, modifiers) = (syntax.attributes(), syntax.specifiers.modifiers);
        let (function, info) = (&mut self.program[id], &mut self.functions[id]);
        function.space = match (function.space, attributes.space()) {
            (Host, Some(Device)) | (Device, Some(Host)) | (HostDevice, Some(Host | Device)) => {
                HostDevice
            }
            (old, new) => new.unwrap_or(old),
        };
        function.is_inline |= modifiers.is_inline
            || modifiers.is_constexpr
            || attributes.inlining == Inlining::Always;
        function.is_noreturn |= attributes.is_noreturn;
        if attributes.inlining != Inlining::Default {
            function.inlining = attributes.inlining;
        }
        if let Some(label) = &syntax.init.asm_label {
            function.asm_label = Some(label.as_str().into());
        }
        info.is_noexcept |= syntax
            .init
            .declarator
            .function()
            .is_some_and(|it| matches!(it.noexcept, ast::Noexcept::Yes));
        info.is_consteval |= modifiers.is_consteval;
        for attribute in attributes_of(&syntax.specifiers, &syntax.init.declarator) {
            match &attribute.kind {
                AttributeKind::Unavailable(reason) => {
                    info.unavailable = Some(reason.as_str().into())
                }
                AttributeKind::MinArch(arch) => info.min_arch = *arch,
                _ => {}
            }
        }
    }

    fn add_definition(&mut self, id: FunctionId, source: FunctionSource) -> Checked<()> {
        let span_of = |source: &FunctionSource| {
            source
                .syntax
                .init
                .declarator
                .name
                .as_ref()
                .map_or(Span::NONE, |name| name.span)
        };
        match &self.functions[id].definition {
            Some(_) if self.functions[id].is_specialized && source.place.is_instance => {
                return Ok(());
            }
            Some(old) => {
                return Err(self.redefinition(
                    self.program[id].name,
                    span_of(&source),
                    span_of(old),
                ));
            }
            None => {}
        }
        if !source.place.is_instance && !source.place.is_library {
            self.defined_functions.push(id);
        }
        self.functions[id].definition = Some(source);
        Ok(())
    }
}
