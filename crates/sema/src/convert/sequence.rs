//! Implicit conversion sequences: whether an argument fits a parameter, and how well.

use std::cmp::Ordering;

use super::user::Goal;
use crate::expr::List;
use crate::prelude::*;

/// How far a standard conversion is from none at all, best first. C++ has three ranks; the
/// others here stand for the rules that break ties within a rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Identity,
    Qualification,
    /// The promotion of an enumeration to its fixed underlying type.
    ToUnderlying,
    Promotion,
    Conversion,
    PointerToBool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Standard,
    /// Through this function; `None` if it is ambiguous or starts from a braced list.
    User(Option<FunctionId>),
    Ellipsis,
    /// No better or worse than any other: something unknown, or the object of a static member.
    Indifferent,
}

#[derive(Clone, Copy)]
pub(crate) struct Sequence {
    pub form: Form,
    /// Of the standard conversion, which for [`Form::User`] is the one after the function.
    pub rank: Rank,
    from: Type,
    /// For a reference, the referent with its qualifiers.
    to: Type,
    binding: Option<RefQualifier>,
    makes_initializer_list: bool,
    /// For a braced list that becomes an array: how many elements that has.
    array_length: Option<u64>,
}

impl Sequence {
    pub fn standard(rank: Rank, from: Type, to: Type) -> Self {
        Sequence {
            form: Form::Standard,
            rank,
            from,
            to,
            binding: None,
            makes_initializer_list: false,
            array_length: None,
        }
    }

    pub fn of_form(form: Form) -> Self {
        Sequence {
            form,
            ..Sequence::standard(Rank::Identity, Type::VOID, Type::VOID)
        }
    }
}

/// A reference type, taken apart.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub referent: Type,
    pub is_lvalue: bool,
}

impl Reference {
    pub fn accepts_temporaries(self) -> bool {
        !self.is_lvalue || (self.referent.is_const() && !self.referent.is_volatile())
    }

    fn bound(self, sequence: Sequence) -> Sequence {
        Sequence {
            to: self.referent,
            binding: Some(if self.is_lvalue {
                RefQualifier::Lvalue
            } else {
                RefQualifier::Rvalue
            }),
            ..sequence
        }
    }
}

impl Sema<'_> {
    pub(super) fn as_reference(&self, ty: Type) -> Option<Reference> {
        let is_lvalue = matches!(self.types().kind(ty), TypeKind::LvalueReference(_));
        self.types().referent(ty).map(|referent| Reference {
            referent,
            is_lvalue,
        })
    }

    /// How `operand` would initialise a parameter of type `target`, if it can.
    pub(crate) fn implicit_conversion(
        &mut self,
        operand: &Operand,
        target: Type,
        allows_user: bool,
    ) -> Option<Sequence> {
        if operand.is_unknown()
            || self.types().without_reference(target).unqualified() == Type::UNKNOWN
        {
            return self
                .cx
                .is_host
                .then_some(Sequence::of_form(Form::Indifferent));
        }
        match (operand, self.as_reference(target)) {
            (Operand::Value(value), None) => self.value_conversion(value, target, allows_user),
            (Operand::Value(value), Some(reference)) => {
                self.reference_conversion(value, reference, allows_user)
            }
            (Operand::List(list), None) => self.list_conversion(list, target, allows_user),
            (Operand::List(list), Some(reference)) => {
                if let [Operand::Value(only)] = &list.elements[..]
                    && self.is_reference_related(only.ty, reference.referent)
                {
                    return self.reference_conversion(only, reference, allows_user);
                }
                let sequence = self
                    .list_conversion(list, reference.referent, allows_user)
                    .filter(|_| reference.accepts_temporaries());
                sequence.map(|sequence| reference.bound(sequence))
            }
            (Operand::Overloads(overloads), _) => {
                let value = self
                    .unevaluated(|sema| sema.resolve_for_type(overloads, target))
                    .ok()?;
                self.implicit_conversion(&value.into(), target, allows_user)
            }
            (Operand::Designated(..), _) => None,
        }
    }

    fn value_conversion(
        &mut self,
        value: &Expr,
        target: Type,
        allows_user: bool,
    ) -> Option<Sequence> {
        let standard = self.standard_conversion(value, target);
        if standard.is_some() || !allows_user {
            return standard;
        }
        self.find_user_conversion(value, target, Goal::Implicit)
    }

    /// Whether a reference to `referent` would refer to `value` itself, qualifiers aside.
    pub(super) fn is_reference_related(&mut self, value: Type, referent: Type) -> bool {
        let types = self.types();
        let loses_length = types.is_array(referent)
            && types.length(referent).is_none()
            && types.element(value.unqualified()) == types.element(referent.unqualified());
        value.unqualified() == referent.unqualified()
            || loses_length
            || types.drops_noexcept(value, referent)
            || self.is_derived_from(value, referent)
    }

    fn reference_conversion(
        &mut self,
        value: &Expr,
        reference: Reference,
        allows_user: bool,
    ) -> Option<Sequence> {
        let referent = reference.referent;
        if self.is_reference_related(value.ty, referent) {
            let category_fits = if value.is_lvalue() {
                reference.is_lvalue || self.types().is_function(referent)
            } else {
                reference.accepts_temporaries()
            };
            let rank = if self.types().is_class(referent)
                && value.ty.unqualified() != referent.unqualified()
            {
                Rank::Conversion
            } else {
                Rank::Identity
            };
            let fits = category_fits && referent.qualifiers().contains(value.ty.qualifiers().cv());
            return fits.then(|| {
                reference.bound(Sequence::standard(rank, value.ty.unqualified(), referent))
            });
        }
        let to_lvalue = if allows_user && reference.is_lvalue {
            self.find_user_conversion(value, referent, Goal::Lvalue)
        } else {
            None
        };
        let sequence = match to_lvalue {
            None if reference.accepts_temporaries() => self
                .value_conversion(value, referent, allows_user)
                .filter(|sequence| self.can_bind_result(sequence, reference, value.span)),
            _ => to_lvalue,
        };
        sequence.map(|sequence| reference.bound(sequence))
    }

    /// What a conversion function yields is not copied to suit a reference to its own type. As with
    /// nvcc and clang, an lvalue of another type does not suit an rvalue reference either.
    fn can_bind_result(&mut self, sequence: &Sequence, reference: Reference, span: Span) -> bool {
        let Form::User(Some(function)) = sequence.form else {
            return true;
        };
        let result = self.imaginary(self.program.signature(function).result, span);
        if self.is_reference_related(result.ty, reference.referent) {
            self.reference_conversion(&result, reference, false)
                .is_some()
        } else {
            reference.is_lvalue || !result.is_lvalue()
        }
    }

    /// How `object` becomes the `*this` of `function`.
    pub(crate) fn object_conversion(
        &self,
        object: &Expr,
        function: FunctionId,
    ) -> Option<Sequence> {
        if !self.program[function].has_this {
            return Some(Sequence::of_form(Form::Indifferent));
        }
        let signature = self.program.signature(function);
        // A member that `using` brings from a base counts as the derived class's own.
        let referent = object.ty.unqualified().with(signature.this_qualifiers);
        let category_fits = match signature.ref_qualifier {
            RefQualifier::None => true,
            RefQualifier::Lvalue => object.is_lvalue() || referent.is_const(),
            RefQualifier::Rvalue => !object.is_lvalue(),
        };
        let sequence = Sequence {
            binding: Some(signature.ref_qualifier),
            ..Sequence::standard(Rank::Identity, referent.unqualified(), referent)
        };
        (category_fits
            && signature
                .this_qualifiers
                .contains(object.ty.qualifiers().cv()))
        .then_some(sequence)
    }

    fn list_conversion(
        &mut self,
        list: &List,
        target: Type,
        allows_user: bool,
    ) -> Option<Sequence> {
        let list_element = self.initializer_list_element(target);
        if let Some(element) = list_element.or(self.types().element(target)) {
            let mut worst = Sequence::standard(Rank::Identity, target, target);
            for operand in &list.elements {
                let sequence = self.implicit_conversion(operand, element, true)?;
                if self.compare_sequences(&sequence, &worst) == Ordering::Less {
                    worst = sequence;
                }
            }
            let fits = self
                .types()
                .length(target)
                .is_none_or(|length| list.elements.len() as u64 <= length);
            return fits.then_some(Sequence {
                makes_initializer_list: list_element.is_some(),
                array_length: self.types().length(target),
                ..worst
            });
        }
        match &list.elements[..] {
            [only @ Operand::Value(value)]
                if !self.types().is_class(target)
                    || self.is_reference_related(value.ty, target) =>
            {
                self.implicit_conversion(only, target, allows_user)
            }
            _ if self.types().is_class(target) => {
                let attempt = |sema: &mut Self| {
                    sema.unevaluated(|sema| sema.list_initialize(target, list, false))
                };
                let works = allows_user && self.rechecking(list.span, attempt).is_ok();
                works.then_some(Sequence {
                    form: Form::User(None),
                    ..Sequence::standard(Rank::Identity, target.unqualified(), target)
                })
            }
            [] => Some(Sequence::standard(Rank::Identity, target, target)),
            _ => None,
        }
    }

    /// `Greater` if `first` is the better conversion of one argument.
    pub(crate) fn compare_sequences(&mut self, first: &Sequence, second: &Sequence) -> Ordering {
        let by_form = match (first.form, second.form) {
            (Form::Indifferent, _) | (_, Form::Indifferent) => return Ordering::Equal,
            _ if first.makes_initializer_list != second.makes_initializer_list => first
                .makes_initializer_list
                .cmp(&second.makes_initializer_list),
            (Form::User(left), Form::User(right))
                if left != right || (left.is_none() && first.from != second.from) =>
            {
                return Ordering::Equal;
            }
            (Form::Standard, Form::Standard)
            | (Form::User(_), Form::User(_))
            | (Form::Ellipsis, Form::Ellipsis) => Ordering::Equal,
            (Form::Standard, _) | (_, Form::Ellipsis) => Ordering::Greater,
            _ => Ordering::Less,
        };
        (by_form.then(second.rank.cmp(&first.rank)))
            .then(
                first
                    .array_length
                    .zip(second.array_length)
                    .map_or(Ordering::Equal, |(a, b)| b.cmp(&a)),
            )
            .then_with(|| self.compare_destinations(first, second))
            .then_with(|| self.compare_bindings(first, second))
    }

    /// A nearer base beats a farther one, which beats `void`; then fewer qualifiers win.
    fn compare_destinations(&mut self, first: &Sequence, second: &Sequence) -> Ordering {
        if let (
            &TypeKind::MemberPointer { class: left, .. },
            &TypeKind::MemberPointer { class: right, .. },
            TypeKind::MemberPointer { .. },
        ) = (
            self.types().kind(first.to),
            self.types().kind(second.to),
            self.types().kind(first.from),
        ) {
            // A pointer to a member converts the other way, from a base to a derived class.
            return self
                .is_derived_from(right, left)
                .cmp(&self.is_derived_from(left, right));
        }
        let pointees = self
            .types()
            .pointee(first.to)
            .zip(self.types().pointee(second.to));
        let (left, right) = pointees.unwrap_or((first.to.unqualified(), second.to.unqualified()));
        if left == right
            || first.from != second.from
            || (pointees.is_some() && !self.types().is_pointer(first.from))
        {
            return Ordering::Equal;
        }
        let mut is_nearer = |near: Type, far: Type| {
            self.is_derived_from(near, far)
                || (far.is_void() && !near.is_void())
                || (pointees.is_some() && self.adds_only_qualifiers(near, far))
        };
        is_nearer(left, right).cmp(&is_nearer(right, left))
    }

    /// An rvalue reference beats an lvalue one, unless it is to a function; then the less qualified referent wins.
    fn compare_bindings(&self, first: &Sequence, second: &Sequence) -> Ordering {
        let rvalue_to_lvalue = if self.types().is_function(first.to) {
            Ordering::Less
        } else {
            Ordering::Greater
        };
        match first.binding.zip(second.binding) {
            Some((RefQualifier::Rvalue, RefQualifier::Lvalue)) => rvalue_to_lvalue,
            Some((RefQualifier::Lvalue, RefQualifier::Rvalue)) => rvalue_to_lvalue.reverse(),
            Some(_) if first.to.unqualified() == second.to.unqualified() => {
                let (left, right) = (first.to.qualifiers().cv(), second.to.qualifiers().cv());
                right.contains(left).cmp(&left.contains(right))
            }
            _ => Ordering::Equal,
        }
    }
}
