//! Lambdas. Each becomes a class with one field for each capture and an `operator()`.

use super::capture::{Capture, CaptureSource, Closure};
use crate::class::{ClassState, Synthesized};
use crate::declare::{Discriminated, FunctionSyntax};
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_lambda(&mut self, lambda: &ast::Lambda, span: Span) -> Checked<Expr> {
        let scope = self.new_scope(ScopeKind::Block, self.cx.place.scope);
        self.scopes[scope].kind = ScopeKind::Lambda(self.clock);
        let parent = self.current_parent();
        let class = self.in_scope(scope, |sema| sema.new_class(None, parent, span));
        self.classes[class].state = ClassState::Defined;
        let closure = Closure {
            default_capture: lambda.default_capture,
            enclosing: self.cx.function,
            this_type: self.cx.this_type,
            captures: Default::default(),
        };
        self.closures.insert(class, closure);
        for capture in &lambda.captures {
            self.capture_explicitly(class, scope, capture)?;
        }
        let class_scope = self.classes[class].scope;
        let enter = |cx: &mut crate::context::Context| {
            (cx.place.scope, cx.access, cx.is_unevaluated) =
                (class_scope, Some(Access::Public), false)
        };
        self.with(enter, |sema| sema.define_closure(class, lambda, span))?;
        let mut parts = Vec::new();
        for index in 0..self.closures[&class].captures.len() {
            let Capture { field, initializer } = &self.closures[&class].captures[index];
            let (field, is_reference) =
                (*field, self.types().is_reference(self.program[*field].ty));
            let value = match initializer.clone() {
                CaptureSource::Object(object) if !is_reference => self.copy_object(object)?,
                CaptureSource::Object(value) | CaptureSource::Given(value) => value,
            };
            parts.push((Subobject::Field(field), value));
        }
        Ok(Expr::prvalue(
            ExprKind::Aggregate(parts),
            self.program[class].ty,
            span,
        ))
    }

    fn define_closure(&mut self, class: ClassId, lambda: &ast::Lambda, span: Span) -> Checked<()> {
        let syntax = self.call_operator_syntax(lambda, span);
        let is_generic = !lambda.template_parameters.is_empty()
            || lambda
                .signature
                .parameters
                .iter()
                .any(crate::template::is_auto_parameter);
        if is_generic {
            self.note_generic_lambda(&lambda.body);
            self.declare_template_with(&lambda.template_parameters, syntax)?;
        } else {
            self.declare_function(syntax, Type::AUTO)?;
        }
        let operator = self.lookup(Name::Operator("()"), Want::Anything).entities[0].clone();
        let signature = match operator {
            Entity::Template(template)
                if let TemplateKind::Function { pattern } = self.program[template].kind =>
            {
                pattern
            }
            Entity::Function(function) => self.program[function].ty,
            _ => unreachable!("the call operator was just declared"),
        };
        let parameters = self
            .types()
            .signature(signature)
            .map_or(Vec::new(), |it| it.parameters.clone());
        let key = Discriminated::Closure(
            self.types_mut()
                .function(Signature::new(Type::VOID, parameters)),
        );
        self.program[class].closure_signature = Some(signature);
        self.program[class].discriminator =
            self.next_discriminator(self.program[class].parent, key);
        match operator {
            Entity::Function(function) => {
                self.check_lambda_body(function)?;
                if lambda.default_capture.is_none() && lambda.captures.is_empty() {
                    self.add_pointer_conversion(class, function, span);
                }
            }
            _ => self.capture_named_variables(class, lambda)?,
        }
        self.finish_class(class);
        Ok(())
    }

    /// The declaration of `operator()` that `lambda` stands for.
    fn call_operator_syntax(&self, lambda: &ast::Lambda, span: Span) -> FunctionSyntax {
        let mut attributes = lambda.attributes.clone();
        if !self.cx.is_host
            && !attributes
                .iter()
                .any(|it| matches!(it.kind, ast::AttributeKind::Device))
        {
            attributes.extend(
                [ast::AttributeKind::Host, ast::AttributeKind::Device]
                    .map(|kind| ast::Attribute { kind, span }),
            );
        }
        let modifiers = ast::Modifiers {
            is_constexpr: true,
            is_consteval: lambda.is_consteval,
            ..ast::Modifiers::default()
        };
        let specifiers = ast::Specifiers {
            ty: Some(ast::TypeSpecifier::Auto),
            qualifiers: ast::Qualifiers::default(),
            modifiers,
            explicit_if: None,
            attributes,
            span,
        };
        let mut signature = lambda.signature.clone();
        signature.qualifiers.is_const = !lambda.is_mutable;
        let last = ast::NamePart {
            kind: ast::NamePartKind::Operator(ast::Operator::Call),
            arguments: None,
            span,
        };
        let name = Some(ast::Name {
            is_global: false,
            qualifiers: Vec::new(),
            last,
            span,
        });
        let declarator = ast::Declarator {
            name,
            derivations: vec![ast::Derivation::Function(Box::new(signature))],
            is_pack: false,
            attributes: Vec::new(),
            span,
        };
        let body = Some(ast::FunctionBody::Block {
            initializers: None,
            statements: lambda.body.clone(),
        });
        FunctionSyntax {
            specifiers,
            init: ast::InitDeclarator {
                declarator,
                initializer: None,
                body,
                bit_width: None,
                asm_label: None,
                constraint: None,
                is_override: false,
                is_final: false,
            },
        }
    }

    /// Gives a generic lambda without captures its conversion to `target`, if that is a pointer
    /// to a function that it can stand for.
    pub(crate) fn add_generic_pointer_conversion(
        &mut self,
        class: ClassId,
        target: Type,
        span: Span,
    ) {
        let is_stateless = self
            .closures
            .get(&class)
            .is_some_and(|it| it.default_capture.is_none() && it.captures.is_empty());
        let Some(wanted) = self
            .types()
            .pointee(target)
            .filter(|&ty| is_stateless && self.types().is_function(ty))
        else {
            return;
        };
        let found = self.lookup_in_scope(
            self.classes[class].scope,
            Name::Operator("()"),
            Want::Anything,
            u32::MAX,
        );
        let is_known = |it: &Entity| {
            matches!(*it, Entity::Function(it)
                if self.types().pointee(self.program.signature(it).result)
                    .is_some_and(|it| it == wanted || self.types().drops_noexcept(it, wanted)))
        };
        if let Some(&Entity::Template(template)) = found.first()
            && !self.conversion_functions(class).iter().any(is_known)
            && let Ok(operator) = self.deduce_from_type(template, None, Some(wanted), span)
            && self.result_type(operator, span).is_ok_and(|result| {
                self.types()
                    .signature(wanted)
                    .is_some_and(|it| it.result == result)
            })
            && self.have_same_parameter_types(self.program[operator].ty, wanted)
        {
            self.add_pointer_conversion(class, operator, span);
        }
    }

    fn have_same_parameter_types(&self, left: Type, right: Type) -> bool {
        let parameters = |ty| self.types().signature(ty).map(|it| &it.parameters);
        parameters(left) == parameters(right)
    }

    /// A lambda without captures converts to a pointer to a function.
    fn add_pointer_conversion(&mut self, class: ClassId, operator: FunctionId, span: Span) {
        let plain = Signature {
            this_qualifiers: Qualifiers::NONE,
            ..self.program.signature(operator).clone()
        };
        let (plain, name) = (
            self.types_mut().function(plain),
            Name::Identifier(self.session.names.intern("__invoke")),
        );
        let invoker = self.synthesized_member(
            class,
            name,
            plain,
            Synthesized::ClosureInvoker(operator),
            span,
        );
        self.program[invoker].has_this = false;
        let pointee = self.type_as_value(invoker);
        let pointer = self.types_mut().pointer_to(pointee);
        let ty = self.types_mut().function(Signature {
            this_qualifiers: Qualifiers::CONST,
            ..Signature::new(pointer, Vec::new())
        });
        let conversion = self.synthesized_member(
            class,
            Name::Conversion,
            ty,
            Synthesized::ClosureConversion(invoker),
            span,
        );
        self.add_to_scope(
            self.classes[class].scope,
            Name::Conversion,
            Entity::Function(conversion),
        );
    }
}
