//! Declarations: each adds names to a scope, and puts off whatever can wait.
//!
//! A file is mostly host code, which may use headers that we never read. So a declaration that
//! fails is reported only if it is device code; otherwise its names remember the error, and raise
//! it if device code ever uses them.

mod attributes;
mod bindings;
mod default_argument;
mod enumeration;
mod function;
mod function_rules;
mod initializer;
mod namespace;
mod types;
mod variable;

use warpcc_preprocess::TokenKind;
use warpcc_source::{FileOrigin, Keyword};
use warpcc_syntax::Malformed;

pub(crate) use attributes::{Attributes, says_packed};
pub(crate) use function::{FunctionInfo, FunctionSource, FunctionSyntax, Progress};
pub(crate) use namespace::Discriminated;
pub(crate) use types::symbolic_parameter;
pub(crate) use variable::VariableInfo;

use crate::names::Failure;
use crate::prelude::*;

/// The automatic variables that a declaration starts, in order.
pub(crate) type Locals = Vec<VariableId>;

impl Sema<'_> {
    /// Declares everything in a file, a namespace or an `extern "C"` block.
    pub(crate) fn declare_all(&mut self, mut tokens: TokenRange) {
        let mut bookmark = self.begin_logging(&tokens);
        let is_file = !self.cx.place.is_library && !self.cx.place.is_instance;
        while self.exceeded_limit.is_none() || !is_file || self.cx.access.is_some() {
            if is_file {
                self.pass_includes(tokens.indices().start);
                if self.unneeded.pass_over(&mut tokens) {
                    continue;
                }
            }
            let Some(parsed) = tokens.next_declaration(self) else {
                return;
            };
            // An `#include` inside a class or a function counts from the start of that.
            let is_nest = |it: &ast::Decl| {
                matches!(
                    it.kind,
                    ast::DeclKind::Namespace { .. } | ast::DeclKind::Linkage { .. }
                )
            };
            if is_file && !parsed.as_ref().is_ok_and(is_nest) {
                self.pass_includes(tokens.indices().start - 1);
            }
            match parsed {
                Ok(declaration) => {
                    if let Err(error) = self.declare(&declaration) {
                        self.declaration_failed(&declaration, error);
                    }
                }
                Err(malformed) => self.declaration_is_malformed(&malformed),
            }
            self.end_logging(&mut bookmark, &tokens);
        }
    }

    /// Declares a piece of our own headers as members of `namespace`.
    pub(crate) fn declare_library_tokens(&mut self, namespace: NamespaceId, tokens: TokenRange) {
        let place = Place {
            scope: self.namespace_scopes[namespace],
            is_library: true,
            ..Place::default()
        };
        let uses = self.uses;
        self.at(place, |sema| {
            sema.cx.instantiation = None;
            sema.declare_all(tokens);
        });
        self.uses = uses;
    }

    pub(crate) fn declare(&mut self, declaration: &ast::Decl) -> Checked<Locals> {
        use ast::DeclKind;
        let span = declaration.span;
        match &declaration.kind {
            DeclKind::Simple {
                specifiers,
                declarators,
            } => return self.declare_simple(specifiers, declarators),
            DeclKind::StructuredBinding {
                specifiers,
                declarator,
                names,
                initializer,
            } => {
                let initializer = self.check_initializer(Some(initializer))?;
                return self.declare_bindings(specifiers, declarator, names, initializer);
            }
            DeclKind::Empty | DeclKind::Asm(_) => {}
            DeclKind::Access(access) => self.cx.access = Some((*access).into()),
            DeclKind::Alias { name, ty: written } => {
                let ty = self.resolve_type(written)?;
                self.declare_typedef(*name, ty, &written.specifiers, &written.declarator)?;
            }
            DeclKind::Using(names) => self.declare_using(names)?,
            DeclKind::UsingNamespace(name) => self.declare_using_namespace(name)?,
            DeclKind::UsingEnum(name) => self.declare_using_enum(name)?,
            DeclKind::Namespace {
                path,
                is_inline,
                body,
            } => {
                self.nested(span, |sema| sema.declare_namespace(path, *is_inline, body))?;
            }
            DeclKind::NamespaceAlias { name, target } => {
                let namespace = self.resolve_namespace(target)?;
                self.declare_unique(*name, Entity::Namespace(namespace))?;
            }
            DeclKind::Linkage {
                is_c,
                is_braced,
                body,
            } => self.nested(span, |sema| {
                let enter = |cx: &mut crate::context::Context| {
                    (cx.has_c_linkage, cx.implies_extern) = (*is_c, !is_braced)
                };
                sema.with(enter, |sema| sema.declare_all(body.clone()));
                Ok(())
            })?,
            DeclKind::Template(template) => {
                self.nested(span, |sema| sema.declare_template(template))?
            }
            DeclKind::ExplicitInstantiation {
                is_extern,
                declaration,
            } => self.instantiate_explicitly(declaration, *is_extern)?,
            DeclKind::Concept { name, .. } => fail!(name.span, "a concept must be a template"),
            DeclKind::StaticAssert { condition, message } => {
                self.check_static_assert(condition, message.as_deref())?
            }
        }
        Ok(Locals::new())
    }

    fn declare_simple(
        &mut self,
        specifiers: &ast::Specifiers,
        declarators: &[ast::InitDeclarator],
    ) -> Checked<Locals> {
        let Some(first) = declarators.first() else {
            return self.declare_type_alone(specifiers);
        };
        // A host function keeps its place in overload sets even if we cannot read all its types.
        let is_host_function = first.declarator.function().is_some()
            && !specifiers.modifiers.is_typedef
            && !self.cx.place.is_library
            && !Attributes::of(specifiers, &first.declarator).is_for_device();
        let allows_unknown = self.cx.allows_unknown_types || is_host_function;
        self.with(
            |cx| cx.allows_unknown_types = allows_unknown,
            |sema| {
                let base = sema.resolve_specifiers(specifiers)?;
                let mut locals = Locals::new();
                for init in declarators {
                    locals.extend(sema.declare_one(specifiers, base, init)?);
                }
                Ok(locals)
            },
        )
    }

    fn declare_one(
        &mut self,
        specifiers: &ast::Specifiers,
        base: Type,
        init: &ast::InitDeclarator,
    ) -> Checked<Option<VariableId>> {
        let declarator = &init.declarator;
        let is_function = declarator.function().is_some()
            || (declarator.derivations.is_empty() && self.types().is_function(base));
        if is_function && !specifiers.modifiers.is_typedef {
            self.declare_function(FunctionSyntax::new(specifiers, init), base)?;
        } else if specifiers.modifiers.is_typedef {
            let ty = self.apply_declarator(base, declarator)?;
            self.declare_typedef(identifier_of(declarator)?, ty, specifiers, declarator)?;
        } else if let Some(class) = self
            .declaring_class()
            .filter(|_| !specifiers.modifiers.is_static)
        {
            self.declare_field(class, specifiers, base, init)?;
        } else {
            return self.declare_variable(specifiers, base, init);
        }
        Ok(None)
    }

    fn declare_typedef(
        &mut self,
        name: ast::Identifier,
        ty: Type,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Checked<()> {
        self.align_typedef(name.symbol, ty, specifiers, declarator)?;
        // `typedef struct {} Name;` names the struct for the linker.
        match *self.types().kind(ty) {
            TypeKind::Class(class) if !self.closures.contains_key(&class) => {
                _ = self.program[class].name.get_or_insert(name.symbol)
            }
            TypeKind::Enum(id) => _ = self.program[id].name.get_or_insert(name.symbol),
            _ => {}
        }
        self.declare_unique(name, Entity::Typedef(ty))
    }

    fn check_static_assert(&mut self, condition: &ast::Expr, message: Option<&str>) -> Checked<()> {
        if self.constant_condition(condition)? {
            return Ok(());
        }
        let error = match message.filter(|message| !message.is_empty()) {
            Some(message) => error!(condition.span, "static assertion failed: {message}"),
            None => error!(condition.span, "static assertion failed"),
        };
        if self.cx.function.is_none() {
            self.report(&self.with_chain(error.clone()));
        }
        Err(error)
    }

    /// Reports or remembers the error of a declaration.
    pub(crate) fn declaration_failed(&mut self, declaration: &ast::Decl, error: Box<Diagnostic>) {
        let mut attributes = Attributes::default();
        let mut names = Vec::new();
        let is_redeclaration = self.summarize(declaration, &mut attributes, &mut names);
        // Nothing would remember the failure of a definition whose name was declared elsewhere.
        let is_needed = attributes.defines_root() || (is_redeclaration && attributes.is_device);
        if !attributes.is_for_device() {
            self.check_orphaned_initializers(declaration);
        }
        self.remember_failure(
            &names,
            error,
            declaration.span,
            attributes.is_for_device(),
            is_needed,
        );
    }

    pub(crate) fn declaration_is_malformed(&mut self, malformed: &Malformed) {
        let has = |keyword| {
            malformed
                .tokens
                .tokens()
                .iter()
                .any(|token| token.kind == TokenKind::Keyword(keyword))
        };
        let is_root = [Keyword::Global, Keyword::Constant, Keyword::Managed]
            .into_iter()
            .any(has);
        let names: Vec<Name> = malformed
            .names
            .iter()
            .map(|name| Name::Identifier(name.symbol))
            .collect();
        let error = Box::new(malformed.diagnostic.clone());
        self.remember_failure(
            &names,
            error,
            malformed.tokens.span(),
            is_root || has(Keyword::Device),
            is_root,
        );
    }

    fn remember_failure(
        &mut self,
        names: &[Name],
        error: Box<Diagnostic>,
        span: Span,
        is_device: bool,
        is_needed: bool,
    ) {
        let error = self.with_chain(error);
        let is_own_code =
            self.session.sources.origin_of(span) == FileOrigin::Main && !self.cx.place.is_instance;
        if self.cx.function.is_none() && (is_needed || (is_device && is_own_code)) {
            self.report(&error);
        } else if !is_device && !self.cx.place.is_library {
            self.host_log.note_skipped(span, error.clone());
        }
        let hides_others = is_device || self.is_in_block() || self.cx.place.is_library;
        let failure = Rc::new(Failure {
            error,
            hides_others,
        });
        for &name in names {
            self.add_to_scope(
                self.declaration_scope(),
                name,
                Entity::Failed(failure.clone()),
            );
        }
    }

    /// Collects the attributes of `declaration` and the names that it would have introduced.
    /// Tells whether it is about something declared elsewhere.
    fn summarize(
        &self,
        declaration: &ast::Decl,
        attributes: &mut Attributes,
        names: &mut Vec<Name>,
    ) -> bool {
        use ast::DeclKind;
        let mut identifiers = Vec::new();
        match &declaration.kind {
            DeclKind::Simple {
                specifiers,
                declarators,
            } => {
                let tag = match &specifiers.ty {
                    Some(ast::TypeSpecifier::Class(class)) if class.body.is_some() => {
                        class.name.as_ref()
                    }
                    Some(ast::TypeSpecifier::Enum(enumeration)) => {
                        identifiers
                            .extend(enumeration.enumerators.iter().flatten().map(|it| it.name));
                        enumeration.name.as_ref()
                    }
                    _ => None,
                };
                names.extend(tag.and_then(ast::Name::as_identifier).map(Name::Identifier));
                for declarator in declarators.iter().map(|init| &init.declarator) {
                    *attributes = Attributes::of(specifiers, declarator);
                    match &declarator.name {
                        Some(name) if name.is_qualified() || specifiers.modifiers.is_friend => {
                            return true;
                        }
                        Some(name) => names.extend(self.declared_name(specifiers, name).ok()),
                        None => {}
                    }
                }
            }
            DeclKind::Template(template) if !template.parameters.is_empty() => {
                return self.summarize(&template.declaration, attributes, names);
            }
            DeclKind::Template(template) => {
                self.summarize(&template.declaration, attributes, &mut Vec::new());
                return true;
            }
            DeclKind::ExplicitInstantiation { declaration, .. } => {
                self.summarize(declaration, attributes, &mut Vec::new());
                return true;
            }
            DeclKind::StructuredBinding { names, .. } => identifiers.extend(names),
            DeclKind::Alias { name, .. }
            | DeclKind::NamespaceAlias { name, .. }
            | DeclKind::Concept { name, .. } => identifiers.push(*name),
            DeclKind::Using(used) => names.extend(
                used.iter()
                    .filter_map(|it| self.lookup_name(&it.name.last).ok()),
            ),
            _ => {}
        }
        names.extend(identifiers.iter().map(|name| Name::Identifier(name.symbol)));
        false
    }

    /// The name that a declarator declares. One without a type before it is a constructor.
    pub(crate) fn declared_name(
        &self,
        specifiers: &ast::Specifiers,
        name: &ast::Name,
    ) -> Checked<Name> {
        match self.lookup_name(&name.last)? {
            Name::Identifier(_) if specifiers.ty.is_none() => Ok(Name::Constructor),
            name => Ok(name),
        }
    }
}

/// The name of a declarator that must have one.
pub(crate) fn name_of(declarator: &ast::Declarator) -> Checked<&ast::Name> {
    declarator
        .name
        .as_ref()
        .ok_or_else(|| error!(declarator.span, "expected a name to declare"))
}

/// The last identifier of a declarator that must end in one.
pub(crate) fn identifier_of(declarator: &ast::Declarator) -> Checked<ast::Identifier> {
    last_identifier(name_of(declarator)?)
}

pub(crate) fn last_identifier(name: &ast::Name) -> Checked<ast::Identifier> {
    let symbol = name
        .last
        .identifier()
        .ok_or_else(|| error!(name.span, "expected an identifier"))?;
    Ok(ast::Identifier {
        symbol,
        span: name.last.span,
    })
}

impl From<ast::Access> for Access {
    fn from(access: ast::Access) -> Self {
        match access {
            ast::Access::Public => Access::Public,
            ast::Access::Protected => Access::Protected,
            ast::Access::Private => Access::Private,
        }
    }
}
