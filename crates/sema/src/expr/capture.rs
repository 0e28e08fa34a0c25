//! What a lambda captures, and how its body reaches the variables around it.
//!
//! A plain lambda's body is checked at once, and captures each outer variable as it first names
//! it. A generic lambda's body cannot be checked until it is called, by when its class must be
//! complete, so its captures are found among its [tokens](super::mentions).

use ast::CaptureMode;
use warpcc_source::Keyword;

use super::mentions::outer_mentions;
use crate::convert::Initializer;
use crate::declare::Discriminated;
use crate::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// What the class of a lambda knows of its surroundings.
pub(crate) struct Closure {
    pub(super) default_capture: Option<CaptureMode>,
    /// The function in which the lambda is written, and the type of `*this` there.
    pub(super) enclosing: Option<FunctionId>,
    pub(super) this_type: Option<Type>,
    /// The key is `None` for `this`.
    pub(super) captures: IndexMap<Option<VariableId>, Capture, FxBuildHasher>,
}

pub(super) struct Capture {
    pub(super) field: FieldId,
    pub(super) initializer: CaptureSource,
}

#[derive(Clone)]
pub(super) enum CaptureSource {
    /// An lvalue in the enclosing function, to be copied or referred to.
    Object(Expr),
    /// The finished initialiser of `[name = value]`.
    Given(Expr),
}

impl Sema<'_> {
    pub(super) fn capture_explicitly(
        &mut self,
        class: ClassId,
        scope: crate::names::ScopeId,
        capture: &ast::Capture,
    ) -> Checked<()> {
        let (mode, span) = (capture.mode, capture.span);
        let Some(symbol) = capture.name else {
            return self.capture(class, None, Some(mode), span).map(drop);
        };
        if let Some(written) = &capture.initializer {
            if capture.is_pack {
                return unsupported(span, "a pack of captures with initialisers");
            }
            let initializer = self.check_initializer(Some(written))?;
            let variable = self.capture_with_initializer(class, symbol, mode, initializer, span)?;
            self.add_to_scope(scope, Name::Identifier(symbol), Entity::Variable(variable));
            return Ok(());
        }
        let found = self.lookup(Name::Identifier(symbol), Want::Anything);
        let variables = found
            .first()
            .map(|entity| self.automatic_variables(entity))
            .ok_or_else(|| self.undeclared(None, Name::Identifier(symbol), span))?;
        if variables.is_empty() && !capture.is_pack && !self.cx.is_host {
            fail!(
                span,
                "`{}` is not a local variable, so it cannot be captured",
                self.show(symbol)
            );
        }
        variables.into_iter().try_for_each(|variable| {
            self.capture(class, Some(variable), Some(mode), span)
                .map(drop)
        })
    }

    fn capture_with_initializer(
        &mut self,
        class: ClassId,
        name: Symbol,
        mode: CaptureMode,
        initializer: Initializer,
        span: Span,
    ) -> Checked<VariableId> {
        let declared = if mode == CaptureMode::Reference {
            self.types_mut().lvalue_reference_to(Type::AUTO)
        } else {
            Type::AUTO
        };
        let ty = self.deduce_placeholder(declared, &initializer, span)?;
        let value = self.initialize(ty, initializer, span)?;
        let variable = self.new_local(Some(name), ty, span);
        self.add_capture(class, Some(variable), ty, CaptureSource::Given(value), span);
        Ok(variable)
    }

    fn automatic_variables(&self, entity: &Entity) -> Vec<VariableId> {
        let variables = match entity {
            Entity::Variable(variable) | Entity::Part(variable, _) => {
                std::slice::from_ref(variable)
            }
            Entity::Variables(pack) => pack,
            _ => &[],
        };
        variables
            .iter()
            .copied()
            .filter(|&variable| self.program[variable].storage == Storage::Automatic)
            .collect()
    }

    /// Captures whatever the body of a generic lambda might turn out to need.
    pub(super) fn capture_named_variables(
        &mut self,
        class: ClassId,
        lambda: &ast::Lambda,
    ) -> Checked<()> {
        if lambda.default_capture.is_none() {
            return Ok(());
        }
        let parameters: Vec<Symbol> = lambda
            .signature
            .parameters
            .iter()
            .filter_map(|it| it.declarator.name.as_ref()?.as_identifier())
            .collect();
        for token in outer_mentions(lambda.body.tokens()) {
            let mut needs_this = token.is_keyword(Keyword::This);
            if !needs_this && !parameters.contains(&token.symbol) {
                let found = self.lookup(Name::Identifier(token.symbol), Want::Anything);
                needs_this = found.member_of.is_some()
                    && found
                        .first()
                        .is_some_and(|it| matches!(it, Entity::Field(_)) || self.is_callable(it));
                for variable in found
                    .first()
                    .map_or(Vec::new(), |entity| self.automatic_variables(entity))
                {
                    // The name may mean something else by then, so a failure here proves nothing.
                    if !self.is_local_constant(variable) {
                        _ = self.capture(class, Some(variable), None, token.span);
                    }
                }
            }
            if needs_this && self.cx.this_type.is_some() {
                self.capture(class, None, None, token.span)?;
            }
        }
        Ok(())
    }

    fn captured_field(&self, class: ClassId, variable: Option<VariableId>) -> Option<FieldId> {
        Some(self.closures[&class].captures.get(&variable)?.field)
    }

    /// The field of `class` that holds `variable`, or `*this`. It is added if it is new.
    fn capture(
        &mut self,
        class: ClassId,
        variable: Option<VariableId>,
        mode: Option<CaptureMode>,
        span: Span,
    ) -> Checked<FieldId> {
        if let Some(field) = self.captured_field(class, variable) {
            return Ok(field);
        }
        let Closure {
            default_capture,
            enclosing,
            this_type,
            ..
        } = self.closures[&class];
        let implied = if variable.is_some() {
            default_capture
        } else {
            default_capture.and(Some(CaptureMode::Reference))
        };
        let Some(mode) = mode
            .or(implied)
            .filter(|_| !self.program[class].is_complete)
        else {
            let error = error!(
                span,
                "`{}` is not captured",
                variable.map_or("this".to_owned(), |variable| self.show(variable))
            );
            return Err(noted(
                error,
                self.program[class].span,
                "add it to the brackets of this lambda",
            ));
        };
        let object = match (variable, this_type) {
            (Some(variable), _) => self.variable_seen_from(enclosing, variable, span)?,
            (None, Some(ty)) => self.this_seen_from(enclosing, ty, span)?,
            (None, None) => fail!(span, "there is no `this` to capture here"),
        };
        let is_reference = mode == CaptureMode::Reference || self.types().is_function(object.ty);
        if is_reference && self.bit_field_width(&object).is_some() {
            fail!(span, "a bit-field cannot be captured by reference");
        }
        let ty = if is_reference {
            self.types_mut().lvalue_reference_to(object.ty)
        } else {
            self.type_of_copy(variable, object.ty)
        };
        if !is_reference {
            self.require_complete(ty, span)?;
        }
        Ok(self.add_capture(class, variable, ty, CaptureSource::Object(object), span))
    }

    /// A copy is `const` if the variable is, and not because a lambda around this one sees it so.
    fn type_of_copy(&self, variable: Option<VariableId>, seen: Type) -> Type {
        let declared = variable.map(|it| self.types().without_reference(self.program[it].ty));
        match declared {
            Some(declared) if !declared.is_const() => seen.without(Qualifiers::CONST),
            _ => seen,
        }
    }

    fn add_capture(
        &mut self,
        class: ClassId,
        variable: Option<VariableId>,
        ty: Type,
        initializer: CaptureSource,
        span: Span,
    ) -> FieldId {
        let field = self.add_field(
            class,
            variable.and_then(|variable| self.program[variable].name),
            ty,
            span,
        );
        if let Err(error) = self.with(
            |cx| cx.is_host = false,
            |sema| sema.require_complete(ty, span),
        ) {
            self.spoil(class, error);
        }
        self.closures
            .get_mut(&class)
            .expect("only closures capture")
            .captures
            .insert(variable, Capture { field, initializer });
        field
    }

    /// The closure whose `operator()` `function` is.
    pub(crate) fn closure_of(&self, function: Option<FunctionId>) -> Option<ClassId> {
        match self.program[function?] {
            Function {
                name: Name::Operator("()"),
                parent: Parent::Class(class),
                ..
            } if self.closures.contains_key(&class) => Some(class),
            _ => None,
        }
    }

    /// The type of `*this` inside `operator`, a lambda's `operator()`. A copy is as constant as the lambda.
    pub(crate) fn this_type_in_lambda(&self, class: ClassId, operator: FunctionId) -> Option<Type> {
        let ty = self.closures[&class].this_type?;
        let is_copy = |field: FieldId| !self.types().is_reference(self.program[field].ty);
        Some(match self.captured_field(class, None) {
            Some(field) if is_copy(field) => {
                ty.with(self.program.signature(operator).this_qualifiers)
            }
            _ => ty,
        })
    }

    /// `this->field` inside `operator`, a lambda's `operator()`.
    fn capture_expr(&mut self, operator: FunctionId, field: FieldId, span: Span) -> Checked<Expr> {
        let closure = self.program[self.program[field].class]
            .ty
            .with(self.program.signature(operator).this_qualifiers);
        let object = self.own_object(closure, span);
        self.field_of(object, field, span)
    }

    /// `*this`, of type `ty`, as `function` reaches it.
    pub(super) fn this_seen_from(
        &mut self,
        function: Option<FunctionId>,
        ty: Type,
        span: Span,
    ) -> Checked<Expr> {
        match function.zip(self.closure_of(function)) {
            Some((operator, class))
                if !self.cx.is_unevaluated || self.captured_field(class, None).is_some() =>
            {
                let field = self.capture(class, None, None, span)?;
                self.capture_expr(operator, field, span)
            }
            _ => Ok(self.own_object(ty, span)),
        }
    }

    /// How `function` reaches a local variable of another function; `None` if it need not.
    pub(super) fn foreign_variable(
        &mut self,
        function: Option<FunctionId>,
        variable: VariableId,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let closure = function.zip(self.closure_of(function));
        if self.is_local_constant(variable)
            && closure.is_none_or(|(_, class)| self.captured_field(class, Some(variable)).is_none())
        {
            let copy = self.static_copy(variable);
            return self.variable_seen_from(function, copy, span).map(Some);
        }
        match closure {
            // It has the type that it would have if it were captured.
            Some((operator, class)) if self.cx.is_unevaluated => {
                let is_copied = match self.captured_field(class, Some(variable)) {
                    Some(field) => !self.types().is_reference(self.program[field].ty),
                    None => self.closures[&class].default_capture == Some(CaptureMode::Copy),
                };
                let ty = self.types().without_reference(self.program[variable].ty);
                let seen = self
                    .types()
                    .qualified(ty, self.program.signature(operator).this_qualifiers);
                let is_known = ty.unqualified() != Type::UNKNOWN;
                Ok((is_copied && is_known)
                    .then(|| Expr::lvalue(ExprKind::Variable(variable), seen, span)))
            }
            None if self.cx.is_unevaluated => Ok(None),
            Some((operator, class)) => {
                let field = self.capture(class, Some(variable), None, span)?;
                self.capture_expr(operator, field, span).map(Some)
            }
            None => fail!(
                span,
                "`{}` is a local variable of another function",
                self.show(variable)
            ),
        }
    }

    fn is_local_constant(&mut self, variable: VariableId) -> bool {
        let Variable {
            ty, is_constexpr, ..
        } = self.program[variable];
        (is_constexpr && !self.cx.is_host)
            || (self.program.integer_kind(ty).is_some() || is_constexpr)
                && self.literal_value(variable).is_some()
    }

    /// A constant needs no capture: inner functions use a copy with static storage.
    fn static_copy(&mut self, variable: VariableId) -> VariableId {
        if let Some(&copy) = self.static_copies.get(&variable) {
            return copy;
        }
        let Variable {
            name,
            ty,
            span,
            parent,
            ..
        } = self.program[variable];
        let (copy, initializer) = (
            self.new_local(name, ty, span),
            self.program[variable].initializer.clone(),
        );
        let discriminator = self.next_discriminator(
            parent,
            Discriminated::Variable(name.unwrap_or(Symbol::EMPTY)),
        );
        let new = &mut self.program[copy];
        (
            new.parent,
            new.storage,
            new.is_constexpr,
            new.initializer,
            new.discriminator,
        ) = (parent, Storage::Host, true, initializer, discriminator);
        self.static_copies.insert(variable, copy);
        copy
    }
}
