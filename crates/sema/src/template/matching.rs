//! Matching a pattern against a type or an argument list, to learn the pattern's parameters.
//!
//! Matching is allowed to be generous. Whoever uses the result checks the template again with
//! those arguments, and that catches whatever a part that teaches nothing would have.

use super::flattened;
use crate::prelude::*;

/// What has been learnt so far about each parameter.
#[derive(Clone)]
pub(super) struct Deduction {
    pub parameters: Rc<[TemplateParameter]>,
    pub values: Vec<Option<TemplateArgument>>,
    /// Something came from a header that we never read, so a parameter may stay unknown.
    pub met_unknown: bool,
    /// How many unknown types stood for a plain parameter, and whether any stood for more than that.
    pub unknowns_met: usize,
    pub looks_into_unknown: bool,
    /// `auto` stands for the first parameter.
    pub is_for_auto: bool,
    /// How many of the parameters are a class's, so that `T&&` is no forwarding reference.
    pub class_parameters: usize,
}

/// How closely a type must fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    /// As a call's argument fits: it may gain qualifiers, or convert to a base.
    Convertible,
}

impl Deduction {
    pub fn new(parameters: Rc<[TemplateParameter]>) -> Self {
        Self {
            values: vec![None; parameters.len()],
            parameters,
            met_unknown: false,
            unknowns_met: 0,
            looks_into_unknown: false,
            is_for_auto: false,
            class_parameters: 0,
        }
    }

    /// Records a value for parameter `index`, and tells whether it agrees with any earlier one.
    fn learn(&mut self, index: usize, value: TemplateArgument) -> bool {
        match (self.values.get_mut(index), value) {
            (
                Some(Some(TemplateArgument::Integer { value: old, .. })),
                TemplateArgument::Integer { value, .. },
            ) => *old == value,
            (Some(slot), value) => *slot.get_or_insert_with(|| value.clone()) == value,
            (None, _) => true,
        }
    }
}

impl Sema<'_> {
    pub(super) fn match_type(
        &mut self,
        pattern: Type,
        actual: Type,
        fit: Fit,
        deduction: &mut Deduction,
    ) -> bool {
        use DependentType as Dependent;
        if actual.unqualified() == Type::UNKNOWN || pattern.unqualified() == Type::UNKNOWN {
            let is_plain = pattern == pattern.unqualified()
                && self
                    .as_parameter(&TemplateArgument::Type(pattern))
                    .is_some();
            deduction.met_unknown = true;
            deduction.unknowns_met += usize::from(is_plain);
            deduction.looks_into_unknown |= !is_plain;
            return true;
        }
        if !self.types().is_dependent(pattern) {
            let is_open = pattern != actual && self.types().is_unknown(actual);
            deduction.looks_into_unknown |= is_open;
            return fit == Fit::Convertible || pattern == actual || is_open;
        }
        let (wanted, given) = (pattern.qualifiers(), actual.qualifiers());
        let parameter = match *self.types().kind(pattern) {
            TypeKind::Dependent(Dependent::Parameter(index)) => Some(index as usize),
            TypeKind::Dependent(Dependent::Auto) if deduction.is_for_auto => Some(0),
            TypeKind::Dependent(
                Dependent::Auto
                | Dependent::DecltypeAuto
                | Dependent::Member { .. }
                | Dependent::Decltype(_),
            ) => return true,
            _ => None,
        };
        if let Some(index) = parameter {
            return (fit == Fit::Convertible || given.contains(wanted))
                && deduction.learn(index, TemplateArgument::Type(actual.without(wanted)));
        }
        if let (Some((element, length)), Some((actual_element, actual_length))) =
            (self.array_parts(pattern), self.array_parts(actual))
        {
            let lengths_match = match (length, actual_length) {
                (Some(length), Some(actual_length)) => {
                    self.match_argument(&length, &actual_length, deduction)
                }
                (length, actual_length) => {
                    length.is_none() && (actual_length.is_none() || fit == Fit::Convertible)
                }
            };
            return lengths_match && self.match_type(element, actual_element, fit, deduction);
        }
        if fit == Fit::Exact && wanted.cv() != given.cv() {
            return false;
        }
        match (
            self.types().kind(pattern).clone(),
            self.types().kind(actual).clone(),
        ) {
            (TypeKind::Pointer(pattern), TypeKind::Pointer(actual))
                if self.types().is_function(actual) =>
            {
                self.match_type(pattern, actual, Fit::Exact, deduction)
            }
            (TypeKind::Pointer(pattern), TypeKind::Pointer(actual))
            | (TypeKind::LvalueReference(pattern), TypeKind::LvalueReference(actual))
            | (TypeKind::RvalueReference(pattern), TypeKind::RvalueReference(actual)) => {
                self.match_type(pattern, actual, fit, deduction)
            }
            (
                TypeKind::MemberPointer { class, member },
                TypeKind::MemberPointer {
                    class: actual_class,
                    member: actual_member,
                },
            ) => {
                self.match_type(class, actual_class, fit, deduction)
                    && self.match_type(member, actual_member, fit, deduction)
            }
            (TypeKind::Function(pattern), TypeKind::Function(actual)) => {
                let shape = |it: &Signature| (it.is_variadic, it.this_qualifiers, it.ref_qualifier);
                shape(&pattern) == shape(&actual)
                    && self.match_type(pattern.result, actual.result, Fit::Exact, deduction)
                    && self.match_parameters(&pattern.parameters, &actual.parameters, deduction)
            }
            (
                TypeKind::Dependent(Dependent::Specialization {
                    template,
                    arguments,
                }),
                _,
            ) => self.match_specialization(template, &arguments, actual, fit, deduction),
            _ => false,
        }
    }

    /// Whether a template parameter stands in `pattern` where matching can learn it.
    pub(super) fn can_teach(&self, pattern: Type) -> bool {
        use DependentType as Dependent;
        if !self.types().is_dependent(pattern) {
            return false;
        }
        if let Some((element, length)) = self.array_parts(pattern) {
            return self.can_teach(element)
                || length.is_some_and(|it| self.argument_can_teach(&it));
        }
        match self.types().kind(pattern) {
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Dependent(Dependent::Expansion(inner)) => self.can_teach(*inner),
            TypeKind::MemberPointer { class, member } => {
                self.can_teach(*class) || self.can_teach(*member)
            }
            TypeKind::Function(signature) => {
                let mut parts = signature.parameters.iter().chain([&signature.result]);
                parts.any(|&part| self.can_teach(part))
            }
            TypeKind::Dependent(Dependent::Specialization {
                template,
                arguments,
            }) => {
                !self.hides_arguments(*template)
                    && (matches!(template, TemplateName::Parameter(_))
                        || arguments.iter().any(|it| self.argument_can_teach(it)))
            }
            TypeKind::Dependent(Dependent::Member { .. } | Dependent::Decltype(_)) => false,
            _ => true,
        }
    }

    fn argument_can_teach(&self, pattern: &TemplateArgument) -> bool {
        match pattern {
            TemplateArgument::Type(ty) => self.can_teach(*ty),
            TemplateArgument::Pack(elements) => {
                elements.iter().any(|it| self.argument_can_teach(it))
            }
            TemplateArgument::Expansion(repeated) => self.argument_can_teach(repeated),
            _ => self.as_parameter(pattern).is_some(),
        }
    }

    /// Whether the type that a template yields says nothing of the arguments that it was given.
    fn hides_arguments(&self, template: TemplateName) -> bool {
        match template {
            TemplateName::Member { .. } => true,
            TemplateName::Known(id) => self.program[id].kind == TemplateKind::Alias,
            TemplateName::Parameter(_) => false,
        }
    }

    /// The element type and the length of an array, dependent or not.
    pub(super) fn array_parts(&self, ty: Type) -> Option<(Type, Option<TemplateArgument>)> {
        let (element, length) = match self.types().kind(ty) {
            TypeKind::Array { element, length } => (
                element,
                length.map(|length| TemplateArgument::Integer {
                    ty: self.size_type(),
                    value: length.into(),
                }),
            ),
            TypeKind::Dependent(DependentType::Array { element, length }) => {
                (element, Some(TemplateArgument::Dependent(length.clone())))
            }
            _ => return None,
        };
        Some((element.with(ty.qualifiers()), length))
    }

    fn match_specialization(
        &mut self,
        template: TemplateName,
        arguments: &Arguments,
        actual: Type,
        fit: Fit,
        deduction: &mut Deduction,
    ) -> bool {
        if self.hides_arguments(template) {
            return true;
        }
        let own = match self.types().kind(actual) {
            TypeKind::Dependent(DependentType::Specialization {
                template,
                arguments,
            }) => Some((*template, arguments.clone())),
            _ => self.instance_of(actual).map(|instance| {
                (
                    TemplateName::Known(instance.template),
                    instance.arguments.clone(),
                )
            }),
        };
        if let Some((actual_template, actual_arguments)) = own {
            let mut trial = deduction.clone();
            let (template, actual_template) = (
                TemplateArgument::Template(template),
                TemplateArgument::Template(actual_template),
            );
            if self.match_argument(&template, &actual_template, &mut trial)
                && self.match_arguments(arguments, &actual_arguments, &mut trial)
            {
                *deduction = trial;
                return true;
            }
        }
        let Some(class) = self
            .types()
            .class(actual)
            .filter(|_| fit == Fit::Convertible)
        else {
            return false;
        };
        self.complete_class(class, Span::NONE);
        let mut fits = Vec::new();
        for base in self.program[class].bases.clone() {
            let (base, mut trial) = (self.program[base.class].ty, deduction.clone());
            if self.match_specialization(template, arguments, base, fit, &mut trial) {
                fits.push(trial);
            }
        }
        // Bases that would teach different things teach nothing.
        fits.dedup_by(|later, earlier| later.values == earlier.values);
        let Ok([only]) = <[Deduction; 1]>::try_from(fits) else {
            return false;
        };
        *deduction = only;
        true
    }

    /// Matches two lists of function parameter types exactly.
    pub(super) fn match_parameters(
        &mut self,
        patterns: &[Type],
        actuals: &[Type],
        deduction: &mut Deduction,
    ) -> bool {
        let as_argument = |&ty: &Type| match *self.types().kind(ty) {
            TypeKind::Dependent(DependentType::Expansion(pattern)) => {
                TemplateArgument::Expansion(Rc::new(TemplateArgument::Type(pattern)))
            }
            _ => TemplateArgument::Type(ty),
        };
        let (patterns, actuals): (Vec<_>, Vec<_>) = (
            patterns.iter().map(as_argument).collect(),
            actuals.iter().map(as_argument).collect(),
        );
        self.match_arguments(&patterns, &actuals, deduction)
    }

    pub(super) fn match_arguments(
        &mut self,
        patterns: &[TemplateArgument],
        actuals: &[TemplateArgument],
        deduction: &mut Deduction,
    ) -> bool {
        let mut actuals = flattened(actuals);
        let mut patterns = flattened(patterns).peekable();
        while let Some(pattern) = patterns.next() {
            if let TemplateArgument::Expansion(pattern) = pattern {
                // A pack that is not last teaches nothing, nor does what follows it.
                return patterns.peek().is_some()
                    || self.match_pack(
                        actuals,
                        deduction,
                        |sema, actual, deduction| match actual {
                            TemplateArgument::Expansion(actual) => {
                                sema.match_argument(pattern, actual, deduction)
                            }
                            _ => sema.match_argument(pattern, actual, deduction),
                        },
                    );
            }
            if !actuals
                .next()
                .is_some_and(|actual| self.match_argument(pattern, actual, deduction))
            {
                return false;
            }
        }
        actuals.all(|extra| matches!(extra, TemplateArgument::Expansion(_)))
    }

    /// Matches one pattern against each of `actuals`, and gathers what each teaches into packs.
    pub(super) fn match_pack<T>(
        &mut self,
        actuals: impl Iterator<Item = T>,
        deduction: &mut Deduction,
        mut match_one: impl FnMut(&mut Self, T, &mut Deduction) -> bool,
    ) -> bool {
        let packs =
            (0..deduction.values.len()).filter(|&index| deduction.parameters[index].is_pack);
        let packs: Vec<usize> = packs.collect();
        let earlier: Vec<_> = packs
            .iter()
            .map(|&index| deduction.values[index].take())
            .collect();
        let mut gathered = vec![Vec::new(); packs.len()];
        for actual in actuals {
            let had_met_unknown = std::mem::take(&mut deduction.met_unknown);
            if !match_one(self, actual, deduction) {
                return false;
            }
            for (&index, elements) in packs.iter().zip(&mut gathered) {
                elements.extend(
                    deduction.values[index].take().or(deduction
                        .met_unknown
                        .then_some(TemplateArgument::Type(Type::UNKNOWN))),
                );
            }
            deduction.met_unknown |= had_met_unknown;
        }
        packs
            .into_iter()
            .zip(earlier)
            .zip(gathered)
            .all(|((index, earlier), elements)| {
                deduction.values[index] = earlier;
                elements.is_empty()
                    || deduction.learn(index, TemplateArgument::Pack(elements.into()))
            })
    }

    pub(super) fn match_argument(
        &mut self,
        pattern: &TemplateArgument,
        actual: &TemplateArgument,
        deduction: &mut Deduction,
    ) -> bool {
        use TemplateArgument::{
            Address, Dependent, Expansion, Integer, Template, Type as TypeArgument,
        };
        match (pattern, actual) {
            (_, Expansion(_)) => false,
            (TypeArgument(pattern), TypeArgument(actual)) => {
                self.match_type(*pattern, *actual, Fit::Exact, deduction)
            }
            (Template(TemplateName::Parameter(index)), Template(_)) => {
                deduction.learn(*index as usize, actual.clone())
            }
            (Dependent(_), _) => {
                let Some(index) = self.as_parameter(pattern).map(|index| index as usize) else {
                    return true;
                };
                // `template <class T, T Value>` learns the type from the value.
                let type_matches = match (deduction.parameters.get(index).map(|it| it.kind), actual)
                {
                    (
                        Some(ParameterKind::Value(declared)),
                        Integer { ty, .. } | Address { ty, .. },
                    ) => self.match_type(declared, *ty, Fit::Convertible, deduction),
                    _ => true,
                };
                deduction.unknowns_met += usize::from(*actual == TypeArgument(Type::UNKNOWN));
                type_matches && deduction.learn(index, actual.clone())
            }
            (Integer { value, .. }, Integer { value: actual, .. }) => value == actual,
            (_, TypeArgument(Type::UNKNOWN)) => {
                deduction.looks_into_unknown = true;
                true
            }
            _ => pattern == actual,
        }
    }
}
