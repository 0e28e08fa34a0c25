//! Partial ordering: of two templates that both fit, which is the more specialised?
//!
//! One is at least as specialised as another if the other's pattern matches its own.

use std::cmp::Ordering;

use super::Partial;
use super::matching::Deduction;
use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn is_more_specialized_partial(
        &mut self,
        first: &Partial,
        second: &Partial,
    ) -> bool {
        let mut covers = |general: &Partial, special: &Partial| {
            self.match_arguments(
                &general.pattern,
                &special.pattern,
                &mut Deduction::new(general.parameters.clone()),
            )
        };
        match (covers(second, first), covers(first, second)) {
            (true, true) => {
                // `List<T>` is more specialised than `List<T, Rest...>`.
                let packs = |partial: &Partial| self.count_expansions(&partial.pattern);
                let by_packs = packs(second).cmp(&packs(first));
                by_packs.then_with(|| self.compare_constraints(&first.source, &second.source))
                    == Ordering::Greater
            }
            (first_is_special, _) => first_is_special,
        }
    }

    /// Of functions that all have the wanted type: one that is no instance, or else the instance
    /// of the most specialised template.
    pub(crate) fn most_specialized(&mut self, functions: &[FunctionId]) -> Option<FunctionId> {
        functions.iter().copied().find(|&function| {
            functions.iter().all(|&other| {
                other == function
                    || self.compare_origins(function, other, usize::MAX) == Ordering::Greater
            })
        })
    }

    /// Breaks a tie between two functions that fit equally well; `Greater` prefers the first.
    /// Only the first `argument_count` parameters of templates are compared.
    pub(crate) fn compare_origins(
        &mut self,
        first: FunctionId,
        second: FunctionId,
        argument_count: usize,
    ) -> Ordering {
        let template = |function: FunctionId| {
            self.program[function]
                .instance
                .as_ref()
                .map(|instance| instance.template)
        };
        let by_template = match (template(first), template(second)) {
            (Some(first), Some(second)) => self.compare_templates(first, second, argument_count),
            (first, second) => second.is_some().cmp(&first.is_some()),
        };
        by_template.then_with(|| self.compare_declarations(first, second))
    }

    fn compare_templates(
        &mut self,
        first: TemplateId,
        second: TemplateId,
        argument_count: usize,
    ) -> Ordering {
        let is_member =
            |template: TemplateId| matches!(self.program[template].parent, Parent::Class(_));
        let is_mixed = is_member(first) != is_member(second)
            && matches!(self.program[first].name, Name::Operator(_));
        let compared = |template: TemplateId| -> Vec<Type> {
            let signature = self.pattern_of(template);
            if self.program[template].name == Name::Conversion {
                return vec![signature.result];
            }
            // A member operator has no parameter for its left operand.
            let skipped = usize::from(is_mixed && !is_member(template));
            signature
                .parameters
                .iter()
                .copied()
                .take(argument_count)
                .skip(skipped)
                .collect()
        };
        let (left, right) = (compared(first), compared(second));
        let has_pack = |template: TemplateId| {
            self.pattern_of(template)
                .parameters
                .iter()
                .any(|&ty| self.expansion_pattern(ty).is_some())
        };
        let inner_packs = |types: &[Type]| -> usize {
            types.iter().map(|&ty| self.count_expansions_in(ty)).sum()
        };
        let by_packs = has_pack(second)
            .cmp(&has_pack(first))
            .then(inner_packs(&right).cmp(&inner_packs(&left)));
        let [first_source, second_source] =
            [first, second].map(|template| self.templates[template].declarations[0].clone());
        let by_constraints = self.compare_constraints(&first_source, &second_source);
        match (
            self.covers(second, &right, &left),
            self.covers(first, &left, &right),
        ) {
            (true, true) => self
                .compare_references(&left, &right)
                .then(by_packs)
                .then(by_constraints),
            (first_is_special, second_is_special) => first_is_special.cmp(&second_is_special),
        }
    }

    /// How many pack expansions are among `arguments`, and among their own arguments.
    fn count_expansions(&self, arguments: &[TemplateArgument]) -> usize {
        let count = |argument: &TemplateArgument| match argument {
            TemplateArgument::Expansion(_) => 1,
            TemplateArgument::Type(ty) => self.count_expansions_in(*ty),
            _ => 0,
        };
        super::flattened(arguments).map(count).sum()
    }

    fn count_expansions_in(&self, ty: Type) -> usize {
        match self.types().kind(ty) {
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner) => self.count_expansions_in(*inner),
            TypeKind::Function(signature) => {
                let is_pack = |&&parameter: &&Type| self.expansion_pattern(parameter).is_some();
                signature.parameters.iter().filter(is_pack).count()
            }
            TypeKind::Dependent(DependentType::Specialization { arguments, .. }) => {
                self.count_expansions(arguments)
            }
            _ => 0,
        }
    }

    fn expansion_pattern(&self, ty: Type) -> Option<Type> {
        match *self.types().kind(ty) {
            TypeKind::Dependent(DependentType::Expansion(pattern)) => Some(pattern),
            _ => None,
        }
    }

    /// Whether the parameters `general` of `template` would accept arguments of types `special`.
    fn covers(&mut self, template: TemplateId, general: &[Type], special: &[Type]) -> bool {
        let (mut general, mut special) = (self.stripped(general), self.stripped(special));
        // A parameter that is concrete on both sides has no say: conversions have ranked it.
        for (general, special) in general.iter_mut().zip(&mut special) {
            if !self.types().is_dependent(*general) && !self.types().is_dependent(*special) {
                *general = *special;
            }
        }
        self.match_parameters(
            &general,
            &special,
            &mut Deduction::new(self.program[template].parameters.clone()),
        )
    }

    /// The types without their references and outermost qualifiers.
    fn stripped(&mut self, types: &[Type]) -> Vec<Type> {
        let strip = |&ty: &Type| match self.expansion_pattern(ty) {
            Some(pattern) => self.dependent_type(DependentType::Expansion(
                self.types().without_reference(pattern).unqualified(),
            )),
            None => self.types().without_reference(ty).unqualified(),
        };
        types.iter().map(strip).collect()
    }

    /// Among otherwise equal references, `T&` beats `T&&`, and `const T&` beats `T&`.
    fn compare_references(&self, left: &[Type], right: &[Type]) -> Ordering {
        let key = |ty: Type| {
            let ty = self.expansion_pattern(ty).unwrap_or(ty);
            let is_lvalue = matches!(self.types().kind(ty), TypeKind::LvalueReference(_));
            self.types()
                .referent(ty)
                .map(|referent| (is_lvalue, referent.is_const(), referent.is_volatile()))
        };
        let verdicts = left
            .iter()
            .zip(right)
            .filter_map(|(&left, &right)| Some(key(left)?.cmp(&key(right)?)));
        let (worst, best) = (verdicts.clone().min(), verdicts.max());
        match (worst, best) {
            (Some(Ordering::Less), Some(Ordering::Greater)) => Ordering::Equal,
            (Some(Ordering::Less), _) => Ordering::Less,
            _ => best.unwrap_or(Ordering::Equal),
        }
    }
}
