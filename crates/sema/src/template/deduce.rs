//! Deducing the arguments of a function template, and the type that `auto` stands for.

use warpcc_source::sym;

use super::matching::{Deduction, Fit};
use super::{Header, WrittenArgument};
use crate::context::Instantiated;
use crate::convert::Initializer;
use crate::expr::Overloads;
use crate::prelude::*;

/// A function template with the arguments that were written for it.
struct Started {
    template: TemplateId,
    explicit: Vec<TemplateArgument>,
    /// The signature with those arguments in place.
    signature: Rc<Signature>,
    deduction: Deduction,
}

impl Sema<'_> {
    /// The instance of `template` that a call with `arguments` would use.
    pub(crate) fn deduce_from_call(
        &mut self,
        template: TemplateId,
        explicit: Option<&[WrittenArgument]>,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<FunctionId> {
        let mut started = self.start_deduction(template, explicit, span)?;
        let signature = started.signature.clone();
        let mut remaining = arguments.iter().enumerate();
        for (position, &parameter) in signature.parameters.iter().enumerate() {
            if let TypeKind::Dependent(DependentType::Expansion(pattern)) =
                *self.types().kind(parameter)
            {
                let is_last = position + 1 == signature.parameters.len();
                let deduce = |sema: &mut Self, (_, argument), deduction: &mut Deduction| {
                    sema.deduce_from_argument(pattern, argument, deduction)
                };
                if is_last && !self.match_pack(&mut remaining, &mut started.deduction, deduce) {
                    fail!(span, "the arguments do not fit its parameter pack");
                }
            } else if let Some((index, argument)) = remaining.next()
                && !self.deduce_from_argument(parameter, argument, &mut started.deduction)
            {
                fail!(
                    argument.span(),
                    "no template arguments make parameter {} fit",
                    index + 1
                );
            }
        }
        if remaining.next().is_some() && !signature.is_variadic {
            fail!(span, "it takes fewer arguments");
        }
        self.finish_deduction(started, span)
    }

    /// The instance of `template` that has the function type `target`, or without one, the
    /// instance that the written arguments alone select.
    pub(crate) fn deduce_from_type(
        &mut self,
        template: TemplateId,
        explicit: Option<&[WrittenArgument]>,
        target: Option<Type>,
        span: Span,
    ) -> Checked<FunctionId> {
        let mut started = self.start_deduction(template, explicit, span)?;
        if let Some(target) = target.and_then(|target| self.types().signature(target).cloned()) {
            let pattern = started.signature.clone();
            let fits = self.match_parameters(
                &pattern.parameters,
                &target.parameters,
                &mut started.deduction,
            ) && (target.result == Type::AUTO
                || self.match_type(
                    pattern.result,
                    target.result,
                    Fit::Exact,
                    &mut started.deduction,
                ));
            if !fits {
                fail!(span, "no template arguments give it this type");
            }
        }
        self.finish_deduction(started, span)
    }

    /// The instance of a conversion function template that yields a `target`.
    pub(crate) fn deduce_conversion(
        &mut self,
        template: TemplateId,
        target: Type,
        span: Span,
    ) -> Checked<FunctionId> {
        let mut started = self.start_deduction(template, None, span)?;
        let result = self.types().without_reference(started.signature.result);
        if !self.match_type(
            result,
            target.unqualified(),
            Fit::Convertible,
            &mut started.deduction,
        ) {
            fail!(span, "no template arguments make it yield this type");
        }
        self.finish_deduction(started, span)
    }

    fn start_deduction(
        &mut self,
        template: TemplateId,
        explicit: Option<&[WrittenArgument]>,
        span: Span,
    ) -> Checked<Started> {
        let explicit =
            self.convert_leading_arguments(template, explicit.unwrap_or_default().to_vec(), span)?;
        let mut signature = self.pattern_of(template);
        let is_affected = signature
            .parameters
            .iter()
            .chain([&signature.result])
            .any(|&ty| self.types().is_dependent(ty));
        if !explicit.is_empty() && is_affected {
            let mut arguments = self.parameters_as_arguments(template);
            for (argument, given) in arguments.iter_mut().zip(&explicit) {
                // Deduction may add to a pack that was begun in writing.
                *argument = joined(given, Some(argument));
            }
            let ty = if arguments
                .iter()
                .any(|argument| self.is_dependent_argument(argument))
            {
                self.signature_with(template, &arguments, span)?
            } else {
                let function = self.instantiate_function(template, arguments.into(), span)?;
                self.program[function].declared_type
            };
            signature = self.types().signature(ty).cloned().unwrap_or(signature);
        }
        Ok(Started {
            template,
            explicit,
            signature,
            deduction: Deduction {
                class_parameters: self.templates[template].declarations[0]
                    .header
                    .class_parameters,
                ..Deduction::new(self.program[template].parameters.clone())
            },
        })
    }

    fn signature_with(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Checked<Type> {
        let syntax = self
            .function_template_syntax(template)
            .expect("only function templates are deduced")
            .clone();
        let place = self.bind(
            &self.templates[template].declarations[0].header.clone(),
            arguments,
        );
        self.instantiating(Instantiated::Part(template), span, place, |sema| {
            sema.templated_function_type(&syntax)
        })
    }

    fn finish_deduction(
        &mut self,
        Started {
            template,
            explicit,
            deduction,
            ..
        }: Started,
        span: Span,
    ) -> Checked<FunctionId> {
        let header = self.templates[template].declarations[0].header.clone();
        let mut done = Vec::with_capacity(deduction.values.len());
        for (index, &parameter) in deduction.parameters.iter().enumerate() {
            let deduced = self.deduced_argument(&header, &deduction, &done, span)?;
            let argument = match (explicit.get(index), deduced) {
                (Some(given), deduced) => joined(given, deduced.as_ref()),
                (None, Some(deduced)) => deduced,
                (None, None) => match self.default_template_argument(template, &done, span) {
                    Ok(Some(default)) => default,
                    _ if deduction.met_unknown => self.unknown_argument(),
                    Ok(None) => fail!(
                        span,
                        "nothing determines its template parameter `{}`",
                        self.show(parameter.name)
                    ),
                    Err(error) => return Err(error),
                },
            };
            done.push(argument);
        }
        self.instantiate_function(template, done.into(), span)
    }

    /// What was deduced for the parameter after those that `done` is for, converted to its type.
    pub(super) fn deduced_argument(
        &mut self,
        header: &Header,
        deduction: &Deduction,
        done: &[TemplateArgument],
        span: Span,
    ) -> Checked<Option<TemplateArgument>> {
        let parameter = deduction.parameters[done.len()];
        let mut convert = |value: &TemplateArgument| {
            self.convert_argument(
                header,
                parameter,
                done,
                WrittenArgument::Ready(value.clone()),
                span,
            )
        };
        Ok(match &deduction.values[done.len()] {
            None => None,
            Some(TemplateArgument::Pack(elements)) => Some(TemplateArgument::Pack(
                elements.iter().map(convert).collect::<Checked<_>>()?,
            )),
            Some(value) => Some(convert(value)?),
        })
    }

    fn deduce_from_argument(
        &mut self,
        parameter: Type,
        argument: &Operand,
        deduction: &mut Deduction,
    ) -> bool {
        deduction.met_unknown |= self.types().is_unknown(parameter);
        // Such a parameter takes whatever converts to it, once its type is known.
        if !self.can_teach(parameter) {
            return true;
        }
        let pattern = self.types().without_reference(parameter);
        let value = match argument {
            Operand::Value(value) => value.clone(),
            Operand::List(list) => {
                return self.deduce_from_list(pattern, &list.elements, deduction);
            }
            Operand::Overloads(overloads) => {
                match self.unevaluated(|sema| sema.resolve_alone(overloads)) {
                    Ok(value) => value,
                    Err(_) => {
                        self.deduce_from_overloads(parameter, overloads, deduction);
                        return true;
                    }
                }
            }
            Operand::Designated(..) => return true,
        };
        if pattern == parameter {
            let actual = self.types_mut().decayed(value.ty);
            return self.match_type(pattern.unqualified(), actual, Fit::Convertible, deduction);
        }
        let is_forwarding = matches!(self.types().kind(parameter), TypeKind::RvalueReference(_))
            && pattern == pattern.unqualified()
            && match *self.types().kind(pattern) {
                TypeKind::Dependent(DependentType::Parameter(index)) => {
                    index as usize >= deduction.class_parameters
                }
                _ => pattern == Type::AUTO,
            };
        let actual = if is_forwarding && value.is_lvalue() && value.ty != Type::UNKNOWN {
            self.types_mut().lvalue_reference_to(value.ty)
        } else {
            value.ty
        };
        self.match_type(pattern, actual, Fit::Convertible, deduction)
    }

    /// Several functions teach something only if none is a template, and just one fits.
    fn deduce_from_overloads(
        &mut self,
        parameter: Type,
        overloads: &Overloads,
        deduction: &mut Deduction,
    ) {
        let mut fits = Vec::new();
        for entity in &overloads.functions {
            let Entity::Function(_) = entity else { return };
            let functions = [entity.clone()].into_iter().collect();
            let one = Overloads {
                functions,
                ..overloads.clone()
            };
            let mut trial = deduction.clone();
            if let Ok(value) = self.unevaluated(|sema| sema.resolve_alone(&one))
                && self.deduce_from_argument(parameter, &value.into(), &mut trial)
            {
                fits.push(trial);
            }
        }
        if fits.len() == 1 {
            *deduction = fits.remove(0);
        }
    }

    /// A braced list teaches only an array or a `std::initializer_list`.
    fn deduce_from_list(
        &mut self,
        pattern: Type,
        elements: &[Operand],
        deduction: &mut Deduction,
    ) -> bool {
        let (element, length) = match (
            self.array_parts(pattern),
            self.initializer_list_element(pattern),
        ) {
            (Some(parts), _) => parts,
            (None, Some(element)) => (element, None),
            (None, None) => return true,
        };
        let count = TemplateArgument::Integer {
            ty: self.size_type(),
            value: elements.len() as i128,
        };
        let length_fits = length.is_none_or(|length| {
            !self.is_dependent_argument(&length) || self.match_argument(&length, &count, deduction)
        });
        length_fits
            && elements
                .iter()
                .all(|operand| self.deduce_from_argument(element, operand, deduction))
    }

    /// The `T` of `std::initializer_list<T>`.
    pub(crate) fn initializer_list_element(&self, ty: Type) -> Option<Type> {
        let (template, arguments) = match self.types().kind(ty) {
            TypeKind::Dependent(DependentType::Specialization {
                template: TemplateName::Known(template),
                arguments,
            }) => (*template, arguments),
            _ => self
                .instance_of(ty)
                .map(|instance| (instance.template, &instance.arguments))?,
        };
        let template = &self.program[template];
        match arguments[..] {
            [TemplateArgument::Type(element)]
                if template.name == Name::Identifier(sym::INITIALIZER_LIST)
                    && self.is_library_span(template.span) =>
            {
                Some(element)
            }
            _ => None,
        }
    }

    /// Whether `ty` has an `auto`, or a class template without arguments, still to be deduced.
    pub(crate) fn has_placeholder(&self, ty: Type) -> bool {
        match self.types().kind(ty) {
            TypeKind::Dependent(dependent) => matches!(
                dependent,
                DependentType::Auto | DependentType::DecltypeAuto | DependentType::Deduced(_)
            ),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner) => self.has_placeholder(*inner),
            TypeKind::Array { element, .. } => self.has_placeholder(*element),
            TypeKind::Function(signature) => self.has_placeholder(signature.result),
            _ => false,
        }
    }

    /// `declared` with its placeholder, if it has one, deduced from `initializer`.
    pub(crate) fn deduce_placeholder(
        &mut self,
        declared: Type,
        initializer: &Initializer,
        span: Span,
    ) -> Checked<Type> {
        if !self.types().is_dependent(declared) {
            return Ok(declared);
        }
        if let TypeKind::Dependent(DependentType::Deduced(template)) = *self.types().kind(declared)
        {
            return Ok(self
                .deduce_class_arguments(template, initializer, span)?
                .with(declared.qualifiers()));
        }
        if let Initializer::Copy(Operand::List(list)) = initializer {
            let first = Initializer::Direct(list.elements.iter().take(1).cloned().collect());
            let element = self.deduce_placeholder(Type::AUTO, &first, span)?;
            let Some(template) = self.standard_template(sym::INITIALIZER_LIST) else {
                fail!(
                    span,
                    "a braced list has a type only after `#include <initializer_list>`"
                );
            };
            let list =
                self.instantiate_type(template, vec![WrittenArgument::Type(element)], span)?;
            return Ok(self.replace_auto(declared, list));
        }
        let [operand] = initializer.operands() else {
            fail!(
                span,
                "`{}` needs exactly one initialiser to deduce its type from",
                self.show(declared)
            );
        };
        let parameter = TemplateParameter {
            name: None,
            kind: ParameterKind::Type,
            is_pack: false,
        };
        let mut deduction = Deduction {
            is_for_auto: true,
            ..Deduction::new(Rc::new([parameter]))
        };
        let pattern = if declared == Type::DECLTYPE_AUTO {
            Type::AUTO
        } else {
            declared
        };
        let fits = self.deduce_from_argument(pattern, operand, &mut deduction);
        match deduction.values[0] {
            Some(TemplateArgument::Type(ty)) if fits => Ok(self.replace_auto(pattern, ty)),
            _ if deduction.met_unknown => Ok(Type::UNKNOWN),
            _ => fail!(
                operand.span(),
                "`{}` cannot be deduced from this initialiser",
                self.show(declared)
            ),
        }
    }

    fn replace_auto(&mut self, pattern: Type, deduced: Type) -> Type {
        let replaced = match self.types().kind(pattern).clone() {
            TypeKind::Pointer(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types_mut().pointer_to(inner)
            }
            TypeKind::LvalueReference(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types_mut().lvalue_reference_to(inner)
            }
            TypeKind::RvalueReference(inner) => {
                let inner = self.replace_auto(inner, deduced);
                self.types_mut().rvalue_reference_to(inner)
            }
            TypeKind::Array { element, length } => {
                let element = self.replace_auto(element, deduced);
                self.types_mut().array_of(element, length)
            }
            TypeKind::Function(signature) => {
                let result = self.replace_auto(signature.result, deduced);
                self.types_mut().function(Signature {
                    result,
                    ..(*signature).clone()
                })
            }
            _ => deduced,
        };
        self.types().qualified(replaced, pattern.qualifiers())
    }
}

/// A written argument; if it is a pack, with the elements of `more` after its own.
fn joined(written: &TemplateArgument, more: Option<&TemplateArgument>) -> TemplateArgument {
    match (written, more) {
        (TemplateArgument::Pack(first), Some(TemplateArgument::Pack(rest))) => {
            TemplateArgument::Pack(first.iter().chain(rest.iter()).cloned().collect())
        }
        _ => written.clone(),
    }
}
