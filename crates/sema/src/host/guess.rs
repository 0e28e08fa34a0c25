//! Works out what unread code may do with the classes that [escape](super::escape) to it.
//!
//! A guess is checked like any other use, so a wrong one can add a kernel that nvcc would not emit,
//! and a right one cannot lose any. Each rests on some evidence in the file, to keep wrong ones rare.

use ast::BinaryOp::{Add, Equal, Less, Multiply, ShiftLeft, ShiftRight, Subtract};
use rustc_hash::FxHashMap;

use super::escape::{Attempt, Operation, Reach};
use crate::convert::{Initializer, Request};
use crate::prelude::*;

/// The operators that the standard library applies to elements, after the names that do so.
const OPERATORS: &[(&str, ast::BinaryOp)] = &[
    ("map multimap set multiset priority_queue", Less),
    ("sort stable_sort partial_sort nth_element", Less),
    ("unordered_map unordered_set count equal unique", Equal),
    ("accumulate partial_sum reduce inclusive_scan", Add),
    ("inner_product transform_reduce", Add),
    ("inner_product transform_reduce", Multiply),
    ("adjacent_difference", Subtract),
];

/// The same for the members that it calls by name.
const MEMBERS: &[(&str, &str)] = &[
    ("lock_guard scoped_lock unique_lock", "lock"),
    ("lock_guard scoped_lock unique_lock", "unlock"),
    ("back_inserter", "push_back"),
];

/// The names in the standard library that assign elements.
const ASSIGNING: &str = "accumulate erase reverse rotate sort stable_sort";

/// What a container uses of an allocator.
const ALLOCATOR_MEMBERS: &[&str] = &["allocate", "deallocate", "construct", "destroy"];

/// For each class: how far it had escaped at the last look, and how many attempts were tried on it.
pub(super) type Guessed = FxHashMap<ClassId, (Reach, usize)>;

impl Sema<'_> {
    /// Makes the guesses that have not been made yet. Tells whether there were any.
    pub(super) fn guess_unread_uses(&mut self, guessed: &mut Guessed) -> bool {
        self.read_unread_names();
        let mut has_guessed = false;
        for (class, reach) in self.escapes.classes.clone() {
            let count = self.escapes.attempts.len();
            let first = match guessed.insert(class, (reach, count)) {
                Some((earlier, tried)) if earlier == reach => tried,
                _ => {
                    self.as_unread_code(|sema| sema.guess_implied_uses(class, reach));
                    has_guessed = true;
                    0
                }
            };
            for index in first..count {
                self.attempt(self.escapes.attempts[index].clone(), class, reach);
                has_guessed = true;
            }
        }
        has_guessed
    }

    /// Whether an unknown object may have a member called `name`, which has then been tried.
    pub(super) fn is_escaped_member(&mut self, name: Name) -> bool {
        self.read_unread_names();
        (self.escapes.classes.clone().into_keys())
            .any(|class| !self.members(class, name).is_empty())
    }

    fn as_unread_code(&mut self, guess: impl FnOnce(&mut Self)) {
        let place = Place {
            is_instance: true,
            horizon: u32::MAX,
            ..Place::default()
        };
        self.at(place, |sema| {
            (sema.cx.is_host, sema.cx.allows_unknown_types) = (true, true);
            guess(sema);
        });
    }

    /// What unread code does to `class` that the file does not spell out.
    fn guess_implied_uses(&mut self, class: ClassId, reach: Reach) {
        let Class { ty, span, .. } = self.program[class];
        if self.is_library_span(span) {
            return;
        }
        let object = Expr::lvalue(ExprKind::Unknown, ty, span);
        let constant = Expr::lvalue(ExprKind::Unknown, ty.with(Qualifiers::CONST), span);
        for &(users, op) in OPERATORS {
            if self.mentions_any(users) {
                _ = self.binary(op, object.clone(), object.clone(), span);
            }
        }
        for &(users, member) in MEMBERS {
            if self.mentions_any(users) {
                self.use_members_called(class, member, span);
            }
        }
        if self.mentions_any(ASSIGNING) {
            _ = self.assignment(None, object.clone(), self.moved(&object), span);
        }
        if reach == Reach::Owned {
            _ = self.destructor_of(ty, span);
            for source in [self.moved(&object), constant.into()] {
                _ = self.initialize_base(class, Initializer::Direct(vec![source]), span);
            }
            // It may be a comparison, a hash or a deleter.
            self.use_members(class, Name::Operator("()"), span);
            for member in ALLOCATOR_MEMBERS {
                self.use_members_called(class, member, span);
            }
        }
    }

    fn mentions_any(&self, words: &str) -> bool {
        (words.split(' ')).any(|word| self.session.names.lookup(word).is_some())
    }

    fn moved(&self, object: &Expr) -> Operand {
        self.as_xvalue(object.clone()).into()
    }

    /// Does to an object of `class` what host code did to something unknown.
    fn attempt(&mut self, attempt: Attempt, class: ClassId, reach: Reach) {
        let Attempt {
            operation,
            operands,
            context,
            span,
        } = attempt;
        let object = Expr::lvalue(ExprKind::Unknown, self.program[class].ty, span);
        let outer = std::mem::replace(&mut self.cx, context);
        let unresolved = self.host_log.unresolved.len();
        let result = match operation {
            Operation::Member(name) => self.attempt_member(object, &name, &operands),
            _ if reach == Reach::Given || self.is_library_span(self.program[class].span) => None,
            Operation::Construction if reach < Reach::Owned => None,
            Operation::Construction => self.attempt_construction(class, &operands, span),
            Operation::Call => self.call_value(object, &operands, span).ok(),
            _ => self.attempt_operator(&operation, object, &operands),
        };
        // That it does not fit only shows that the unknown object has another class.
        let later = self.host_log.unresolved.split_off(unresolved).into_iter();
        (self.host_log.unresolved).extend(later.filter(|(named, _)| named.span != span));
        self.cx = outer;
        if let Some(result) = result {
            self.escape(result.ty, Reach::Kept);
        }
    }

    /// A constructor template would take an unknown argument meant for any class, so it is left out.
    fn attempt_construction(
        &mut self,
        class: ClassId,
        arguments: &[Operand],
        span: Span,
    ) -> Option<Expr> {
        let mut constructors = self.constructors(class, span).ok()?;
        if arguments.iter().any(Operand::is_unknown) {
            constructors.retain(|it| matches!(it, Entity::Function(_)));
        }
        let request = Request::new(Name::Constructor, arguments, span);
        match self.resolve_overloads(&constructors, &request) {
            Ok(constructor) => self
                .construct_with(class, constructor, arguments, false, span)
                .ok(),
            Err(_) => None,
        }
    }

    fn attempt_member(
        &mut self,
        object: Expr,
        name: &ast::Name,
        arguments: &[Operand],
    ) -> Option<Expr> {
        let class = self.types().class(object.ty)?;
        if self
            .members(class, self.lookup_name(&name.last).ok()?)
            .is_empty()
        {
            return None;
        }
        let callee = self.member_of(object, name, name.span).ok()?;
        self.call_operand(&callee, arguments, name.span).ok()
    }

    /// Applies an operator with `object` for each unknown operand.
    fn attempt_operator(
        &mut self,
        operation: &Operation,
        object: Expr,
        operands: &[Operand],
    ) -> Option<Expr> {
        let span = object.span;
        let known = |operand: &Operand| match operand.is_unknown() {
            true => object.clone().into(),
            false => operand.clone(),
        };
        let (left, right) = (known(&operands[0]), known(operands.last()?));
        let left = left.as_value()?.clone();
        // The other one may as well be a stream, or a number.
        if let [first, second] = operands
            && first.is_unknown()
            && second.is_unknown()
        {
            match *operation {
                Operation::Binary(op @ (ShiftLeft | ShiftRight)) => {
                    _ = self.binary(op, Expr::unknown(span), object.clone(), span);
                }
                Operation::Assignment(None) => {}
                _ => {
                    let name = Name::Operator(operation.spelling()?);
                    self.use_members(self.types().class(object.ty)?, name, span);
                }
            }
        }
        match *operation {
            Operation::Unary(op) => self.unary(op, left, span).ok(),
            Operation::Binary(op) => self.binary(op, left, right.as_value()?.clone(), span).ok(),
            Operation::Assignment(op) => self.assignment(op, left, right, span).ok(),
            _ => self.subscript(left, right, span).ok(),
        }
    }

    /// Unread code is given `object`, and then the operands that `follow`. It may copy the object,
    /// and call it if it can be called.
    pub(crate) fn hand_to_unread_code(&mut self, object: &Expr, follow: &[Operand]) {
        if !self.is_in_running_host_code() {
            return;
        }
        self.escape(object.ty, Reach::Given);
        let (Some(class), span) = (self.types().class(object.ty), object.span) else {
            return;
        };
        _ = self.initialize_base(
            class,
            Initializer::Direct(vec![object.clone().into()]),
            span,
        );
        self.use_conversions(object);
        let name = Name::Operator("()");
        let operators = self.members(class, name);
        let unresolved = self.host_log.unresolved.len();
        // As with `std::thread` and `std::async`, what follows a function may be its arguments.
        if operators.is_empty()
            || (!follow.is_empty() && self.call_value(object.clone(), follow, span).is_ok())
        {
            return;
        }
        self.use_members(class, name, span);
        for operator in operators {
            if let Entity::Template(template) = operator {
                let count = self.pattern_of(template).parameters.len();
                _ = self.call_value(
                    object.clone(),
                    &vec![Expr::unknown(span).into(); count],
                    span,
                );
            }
        }
        self.host_log.unresolved.truncate(unresolved);
    }

    /// Unread code takes `object`, perhaps as another type.
    pub(crate) fn use_conversions(&mut self, object: &Expr) {
        if let Some(class) = self.types().class(object.ty) {
            self.use_functions(self.conversion_functions(class), object.span);
        }
    }

    /// Any member of a class with an unread base may be one that the base calls, unless the class
    /// shows which are, by saying `virtual` or `override`.
    pub(crate) fn use_possible_overriders(&mut self, class: ClassId, span: Span) {
        if !self.classes[class].has_unread_base || !self.program[class].virtual_functions.is_empty()
        {
            return;
        }
        for member in self.members_in_order(class) {
            if let Entity::Function(function) = member
                && matches!(self.program[function].name, Name::Identifier(_))
                && self.program[function].has_this
            {
                _ = self.note_use(function, span);
            }
        }
    }

    fn members(&mut self, class: ClassId, name: Name) -> Vec<Entity> {
        self.lookup_member(class, name, Want::Anything, Span::NONE)
            .map_or(Vec::new(), |found| found.entities.into_vec())
    }

    fn use_members_called(&mut self, class: ClassId, spelling: &str, span: Span) {
        if let Some(symbol) = self.session.names.lookup(spelling) {
            self.use_members(class, Name::Identifier(symbol), span);
        }
    }

    fn use_members(&mut self, class: ClassId, name: Name, span: Span) {
        let members = self.members(class, name);
        self.use_functions(members, span);
    }

    /// Uses those of `entities` that are functions, and not templates.
    fn use_functions(&mut self, entities: Vec<Entity>, span: Span) {
        for entity in entities {
            if let Entity::Function(function) = entity {
                _ = self.note_use(function, span);
            }
        }
    }
}
