//! Operators whose operands may be classes or enumerations, and so may be calls.
//!
//! The user's operator functions compete with the built-in operator, which a class reaches
//! through its conversion functions.

use ast::{BinaryOp as Op, UnaryOp as Prefix};
use smallvec::{SmallVec, smallvec};

use super::operator::{arithmetic_op, comparison_op};
use crate::convert::{Candidate, Request};
use crate::prelude::*;

/// What overload resolution made of an operator.
enum Resolved {
    Call(Expr),
    /// The built-in operator, on these converted operands.
    Builtin(Vec<Expr>),
}

/// Which built-in operator a class operand could be converted for.
#[derive(Clone, Copy)]
enum Fallback {
    /// It takes its operands as they are, so it applies only if no function does.
    Unconverted,
    Unary(Prefix),
    Binary(Op),
    CompoundAssignment(Op),
    Subscript,
}

impl Sema<'_> {
    fn may_overload(&self, expr: &Expr) -> bool {
        !expr.ty.is_arithmetic()
            && matches!(
                self.types().kind(expr.ty),
                TypeKind::Class(_) | TypeKind::Enum(_)
            )
    }

    pub(crate) fn unary(&mut self, op: Prefix, operand: Expr, span: Span) -> Checked<Expr> {
        if !self.may_overload(&operand) {
            return self.builtin_unary(op, operand, span);
        }
        let mut operands = vec![operand.into()];
        if matches!(op, Prefix::PostIncrement | Prefix::PostDecrement) {
            operands.push(Expr::integer(0, Type::INT, span).into());
        }
        let converts = matches!(
            op,
            Prefix::Plus | Prefix::Minus | Prefix::Complement | Prefix::Dereference
        );
        match self.resolve_operator(
            op.operator().spelling(),
            &operands,
            if converts {
                Fallback::Unary(op)
            } else {
                Fallback::Unconverted
            },
            span,
        )? {
            Resolved::Call(call) => Ok(call),
            Resolved::Builtin(operands) => self.builtin_unary(op, operands[0].clone(), span),
        }
    }

    pub(crate) fn binary(&mut self, op: Op, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        if op == Op::DotStar || (!self.may_overload(&left) && !self.may_overload(&right)) {
            return self.builtin_binary(op, left, right, span);
        }
        if !self.is_cpp20() || !matches!(op, Op::Equal | Op::NotEqual) {
            return self.overloaded_binary(op, left, right, span);
        }
        // Since C++20, one `==` serves for both orders of its operands, and for `!=`.
        self.overloaded_binary(op, left.clone(), right.clone(), span)
            .or_else(|error| {
                let equal = self.overloaded_binary(Op::Equal, left.clone(), right.clone(), span);
                let equal = equal
                    .or_else(|_| self.overloaded_binary(Op::Equal, right, left, span))
                    .map_err(|_| error)?;
                if op == Op::Equal {
                    Ok(equal)
                } else {
                    self.unary(Prefix::Not, equal, span)
                }
            })
    }

    fn overloaded_binary(&mut self, op: Op, left: Expr, right: Expr, span: Span) -> Checked<Expr> {
        let converts = arithmetic_op(op).is_some() || comparison_op(op).is_some();
        match self.resolve_operator(
            op.spelling(),
            &[left.into(), right.into()],
            if converts {
                Fallback::Binary(op)
            } else {
                Fallback::Unconverted
            },
            span,
        )? {
            Resolved::Call(call) => Ok(call),
            Resolved::Builtin(operands) => {
                self.builtin_binary(op, operands[0].clone(), operands[1].clone(), span)
            }
        }
    }

    pub(crate) fn subscript(&mut self, array: Expr, index: Operand, span: Span) -> Checked<Expr> {
        match index {
            // Host code wants the type of `array[i]` even if it cannot tell that of `i`.
            _ if index.is_unknown() && self.decays_to_pointer(&array) => {
                self.builtin_subscript(array, Expr::integer(0, Type::INT, span), span)
            }
            Operand::Value(index)
                if !self.types().is_class(array.ty) && !self.types().is_class(index.ty) =>
            {
                self.builtin_subscript(array, index, span)
            }
            _ => match self.resolve_operator(
                "[]",
                &[array.into(), index],
                Fallback::Subscript,
                span,
            )? {
                Resolved::Call(call) => Ok(call),
                Resolved::Builtin(operands) => {
                    self.builtin_subscript(operands[0].clone(), operands[1].clone(), span)
                }
            },
        }
    }

    pub(crate) fn assignment(
        &mut self,
        op: Option<Op>,
        target: Expr,
        value: Operand,
        span: Span,
    ) -> Checked<Expr> {
        if target.ty.unqualified() == Type::UNKNOWN {
            return Ok(self.absorb(&[value], span));
        }
        let (spelling, fallback) = match (op, self.types().class(target.ty), &value) {
            (None, None, _) => return self.builtin_assignment(target, &value, span),
            (None, Some(class), _) => {
                self.require_complete(target.ty, span)?;
                match value {
                    Operand::Value(source)
                        if source.ty.without(Qualifiers::CONST) == target.ty
                            && self.is_copied_plainly(class, true) =>
                    {
                        return self.trivial_assignment(target, source, span);
                    }
                    _ => ("=", Fallback::Unconverted),
                }
            }
            (Some(op), _, Operand::Value(value))
                if !self.may_overload(&target) && !self.may_overload(value) =>
            {
                return self.builtin_compound_assignment(op, target, value.clone(), span);
            }
            (Some(op), ..) => (op.assignment_spelling(), Fallback::CompoundAssignment(op)),
        };
        match (
            self.resolve_operator(spelling, &[target.into(), value], fallback, span)?,
            op,
        ) {
            (Resolved::Call(mut call), _) => {
                if let Some(ExprKind::Call(call)) = Rc::get_mut(&mut call.kind) {
                    call.is_assignment = matches!(call.callee, Callee::Direct(_));
                }
                Ok(call)
            }
            (Resolved::Builtin(operands), Some(op)) => {
                self.builtin_compound_assignment(op, operands[0].clone(), operands[1].clone(), span)
            }
            (Resolved::Builtin(operands), None) => {
                Err(self.invalid_operands("=", operands[0].ty, operands[1].ty, span))
            }
        }
    }

    fn resolve_operator(
        &mut self,
        spelling: &'static str,
        operands: &[Operand],
        fallback: Fallback,
        span: Span,
    ) -> Checked<Resolved> {
        let request = Request {
            is_operator: true,
            ..Request::new(Name::Operator(spelling), operands, span)
        };
        let functions = self.operator_functions(&request)?;
        let mut candidates = self.viable_candidates(&functions, &request);
        let has_class = operands
            .iter()
            .filter_map(Operand::as_value)
            .any(|value| self.types().is_class(value.ty));
        if !has_class {
            // A function for two classes does not apply to enumerations that convert to them.
            let takes_enum = |function| {
                self.program
                    .signature(function)
                    .parameters
                    .iter()
                    .any(|&ty| {
                        self.types()
                            .enumeration(self.types().without_reference(ty))
                            .is_some()
                    })
            };
            candidates.retain(|candidate| candidate.function.is_some_and(takes_enum));
        }
        if self.cx.is_host {
            self.use_every_contender(&mut candidates, &request);
            if candidates.is_empty() && operands.iter().any(Operand::is_unknown) {
                let values = operands.iter().filter_map(Operand::as_value);
                values.for_each(|value| self.use_conversions(value));
            }
        }
        if has_class || !candidates.is_empty() {
            self.add_builtin_candidates(fallback, operands, &mut candidates);
        }
        let (best, is_ambiguous) = match self.best_candidate(&candidates) {
            Some(best) => best,
            None if let Some(target) = self.converted_target(spelling, &operands[0]) => {
                let rest = operands[1..]
                    .iter()
                    .map(|operand| self.value_of(operand))
                    .collect::<Checked<Vec<_>>>()?;
                return Ok(Resolved::Builtin([vec![target], rest].concat()));
            }
            None if !has_class
                || (matches!(fallback, Fallback::Unconverted) && spelling != "=") =>
            {
                return operands
                    .iter()
                    .map(|operand| self.value_of(operand))
                    .collect::<Checked<_>>()
                    .map(Resolved::Builtin);
            }
            None => {
                let types: Vec<String> = operands
                    .iter()
                    .map(|operand| self.show_operand(operand))
                    .collect();
                let error = error!(
                    span,
                    "`{spelling}` cannot be applied to `{}`",
                    types.join("` and `")
                );
                return Err(self.with_rejections(error, &functions, &request));
            }
        };
        match (best.function, &operands[0]) {
            _ if is_ambiguous => Err(self.ambiguity(&candidates, &request)),
            (Some(function), Operand::Value(object)) if self.program[function].has_this => self
                .call_function(function, Some(object.clone()), &operands[1..], true, span)
                .map(Resolved::Call),
            (Some(function), _) => self
                .call_function(function, None, operands, true, span)
                .map(Resolved::Call),
            (None, _) => {
                let convert = |(operand, &ty): (&Operand, &Type)| match operand {
                    Operand::Value(value) if !self.types().is_class(value.ty) => Ok(value.clone()),
                    _ => self.copy_initialize(ty, operand),
                };
                operands
                    .iter()
                    .zip(&best.operand_types)
                    .map(convert)
                    .collect::<Checked<_>>()
                    .map(Resolved::Builtin)
            }
        }
    }

    /// For an operator that modifies a class operand: the lvalue that the class converts to.
    fn converted_target(&mut self, spelling: &str, operand: &Operand) -> Option<Expr> {
        let modifies = matches!(
            spelling,
            "++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>="
        );
        let object = operand
            .as_value()
            .filter(|object| modifies && self.types().is_class(object.ty))?;
        let [target] = self.conversion_targets(object)[..] else {
            return None;
        };
        let reference = self.types_mut().lvalue_reference_to(target);
        self.copy_initialize(reference, operand).ok()
    }

    /// The members of the first operand, and the other functions in sight or brought by the operands.
    fn operator_functions(&mut self, request: &Request<'_>) -> Checked<SmallVec<[Entity; 2]>> {
        let Request {
            name,
            arguments,
            span,
            ..
        } = *request;
        let mut functions = SmallVec::new();
        if let Operand::Value(object) = &arguments[0]
            && let Some(class) = self.types().class(object.ty)
            && self.require_members(class, span).is_ok()
        {
            functions = self.members_of(object, name, span)?;
        }
        if !matches!(name, Name::Operator("=" | "[]")) {
            let found = self.lookup_operator(name);
            match found.first() {
                Some(Entity::Failed(failure)) if failure.hides_others => {
                    return Err(failure.error.clone());
                }
                Some(Entity::Failed(_)) | None => {}
                Some(_) => functions.extend(found.entities),
            }
            self.add_associated_functions(name, arguments, &mut functions);
        }
        Ok(functions)
    }

    /// Adds the built-in operator for each way of converting the operands to types that it takes.
    fn add_builtin_candidates(
        &mut self,
        fallback: Fallback,
        operands: &[Operand],
        candidates: &mut Vec<Candidate>,
    ) {
        let mut choices: Vec<Vec<Type>> = Vec::new();
        for operand in operands {
            let Operand::Value(value) = operand else {
                return;
            };
            choices.push(self.conversion_targets(value));
        }
        let mut combinations: Vec<SmallVec<[Type; 2]>> = Vec::new();
        for &left in &choices[0] {
            let rights = choices.get(1).map_or(vec![None], |rights| {
                rights.iter().copied().map(Some).collect()
            });
            for types in rights
                .into_iter()
                .filter_map(|right| self.builtin_operand_types(fallback, operands, left, right))
            {
                if !combinations.contains(&types) {
                    combinations.push(types);
                }
            }
        }
        let takes_own_type = |types: &SmallVec<[Type; 2]>| {
            matches!(fallback, Fallback::CompoundAssignment(_))
                && types[1] == self.promoted_type(types[0])
        };
        if let Some(obvious) = combinations.iter().find(|types| takes_own_type(types)) {
            combinations = vec![obvious.clone()];
        }
        for operand_types in combinations {
            // A function with the same parameters replaces the built-in operator. A template loses to it.
            let is_replaced = candidates
                .iter()
                .filter_map(|it| it.function)
                .filter(|&it| self.program[it].instance.is_none())
                .any(|it| self.program.signature(it).parameters[..] == operand_types[..]);
            let conversions = operands
                .iter()
                .zip(&operand_types)
                .map(|(operand, &ty)| self.implicit_conversion(operand, ty, true));
            if let Some(conversions) = conversions.collect::<Option<_>>().filter(|_| !is_replaced) {
                candidates.push(Candidate {
                    operand_types,
                    ..Candidate::new(None, conversions)
                });
            }
        }
    }

    /// The parameter types of the built-in operator that takes a `left` and perhaps a `right`.
    fn builtin_operand_types(
        &mut self,
        fallback: Fallback,
        operands: &[Operand],
        left: Type,
        right: Option<Type>,
    ) -> Option<SmallVec<[Type; 2]>> {
        let span = operands[0].span();
        let stand_in = |sema: &Self, index: usize, ty: Type| match &operands[index] {
            Operand::Value(value) if !sema.types().is_class(value.ty) => value.clone(),
            _ => sema.imaginary(ty, span),
        };
        let first = stand_in(self, 0, left);
        let Some(right) = right else {
            let Fallback::Unary(op) = fallback else {
                return None;
            };
            return self
                .builtin_unary(op, first, span)
                .ok()
                .map(|_| smallvec![self.promoted_type(left)]);
        };
        let second = stand_in(self, 1, right);
        match fallback {
            Fallback::Binary(op)
                if comparison_op(op).is_some()
                    && left == right
                    && self.types().enumeration(left).is_some() =>
            {
                return Some(smallvec![left, right]);
            }
            Fallback::Binary(op) => self.builtin_binary(op, first, second, span).ok()?,
            Fallback::Subscript => self.builtin_subscript(first, second, span).ok()?,
            Fallback::CompoundAssignment(op) => {
                self.builtin_compound_assignment(op, first, second, span)
                    .ok()?;
                return Some(smallvec![left, self.promoted_type(right)]);
            }
            Fallback::Unary(_) | Fallback::Unconverted => return None,
        };
        // An index is a `ptrdiff_t`, so that a class's own `operator[]` can win.
        let is_indexing = self.types().is_pointer(left)
            && self.promoted_type(right).is_integer()
            && !matches!(fallback, Fallback::Binary(op) if comparison_op(op).is_some());
        let right = if is_indexing && !self.types().is_class(operands[1].as_value()?.ty) {
            self.types().model.difference_type()
        } else {
            self.promoted_type(right)
        };
        Some(smallvec![self.promoted_type(left), right])
    }
}
