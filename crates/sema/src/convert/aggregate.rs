//! Initialisation from a braced list: of aggregates part by part, and of other classes by a constructor.

use rustc_hash::FxHashSet;

use super::user::Goal;
use super::{Initializer, Request};
use crate::expr::{Designator, List};
use crate::prelude::*;

/// An array designator may skip ahead at most to this index, since the gap is filled one by one.
const MAX_DESIGNATED_INDEX: u64 = 1 << 20;

/// How many parts one omitted member may have that must be initialised one by one.
const MAX_OMITTED_PARTS: u32 = 1 << 18;

/// What keeps `{}` cheap for a struct whose parts double at each level.
#[derive(Default)]
pub(crate) struct Omissions {
    /// The types that `{}` just fills with zeros.
    zero_types: FxHashSet<Type>,
    /// How many parts the outermost omitted member has had so far; 0 outside any.
    parts: u32,
}

/// The elements of a list that are still to be used. Nested aggregates written without their
/// own braces take from the same one.
struct Remaining<'a> {
    elements: &'a [Operand],
    span: Span,
}

impl Sema<'_> {
    pub(super) fn list_initialize(
        &mut self,
        ty: Type,
        list: &List,
        is_direct: bool,
    ) -> Checked<Expr> {
        let span = list.span;
        let goal = if is_direct {
            Goal::Explicit
        } else {
            Goal::Implicit
        };
        let referent = self.types().without_reference(ty);
        match &list.elements[..] {
            [only @ Operand::Value(value)]
                if self.is_string_for(ty, only)
                    || (referent != ty && self.is_reference_related(value.ty, referent)) =>
            {
                return self.convert_operand(ty, only, goal);
            }
            _ if referent != ty => {
                let temporary = self.list_initialize(referent, list, is_direct)?;
                return self.convert_operand(ty, &temporary.into(), goal);
            }
            _ => self.require_complete(ty, span)?,
        }
        if let Some(class) = self.types().class(ty) {
            return self.list_initialize_class(class, list, is_direct);
        }
        if self.types().is_array(ty) {
            return self.initialize_aggregate(ty, list);
        }
        match &list.elements[..] {
            [] => self.default_initialize(ty, true, span),
            [Operand::Value(value)]
                if is_direct
                    && value.ty.is_integer()
                    && self
                        .types()
                        .enumeration(ty)
                        .is_some_and(|id| self.program[id].has_fixed_type) =>
            {
                self.convert_scalar(value.clone(), ty)
            }
            [only] => {
                self.refuse_narrowing(ty, only)?;
                self.convert_operand(ty, only, goal)
            }
            [_, extra, ..] => fail!(
                extra.span(),
                "too many initialisers for `{}`",
                self.show(ty)
            ),
        }
    }

    fn list_initialize_class(
        &mut self,
        class: ClassId,
        list: &List,
        is_direct: bool,
    ) -> Checked<Expr> {
        let (ty, span) = (self.program[class].ty, list.span);
        let is_aggregate = self.program[class].properties.is_aggregate;
        match (&list.elements[..], self.initializer_list_element(ty)) {
            ([only @ Operand::Value(value)], element)
                if (is_aggregate || element.is_some())
                    && self.is_reference_related(value.ty, ty) =>
            {
                return self.initialize_base(class, Initializer::Copy(only.clone()), span);
            }
            _ if is_aggregate => return self.initialize_aggregate(ty, list),
            ([], _) => return self.default_initialize(ty, true, span),
            (_, Some(element)) => return self.make_initializer_list(class, element, list),
            _ => {}
        }
        // Constructors that take the whole list come first.
        let whole = [Operand::List(Rc::new(List {
            elements: list.elements.clone(),
            span,
        }))];
        let mut constructors = self.constructors(class, span)?;
        constructors.retain(|constructor| self.takes_initializer_list(constructor));
        if !constructors.is_empty()
            && let Ok(constructor) = self.resolve_overloads(
                &constructors,
                &Request::new(Name::Constructor, &whole, span),
            )
        {
            return self.construct_with(class, constructor, &whole, false, span);
        }
        if let [Operand::Value(value)] = &list.elements[..]
            && value.ty.unqualified() == ty
        {
            return self.initialize_base(class, Initializer::Direct(list.elements.clone()), span);
        }
        let request = Request {
            allows_explicit: is_direct,
            is_from_list: true,
            ..Request::new(Name::Constructor, &list.elements, span)
        };
        let constructors = self.constructors(class, span)?;
        let constructor = self.resolve_overloads(&constructors, &request)?;
        let signature = self.program.signature(constructor).clone();
        for (&parameter, element) in signature.parameters.iter().zip(&list.elements) {
            self.refuse_narrowing(parameter, element)?;
        }
        self.construct_or_convert(class, constructor, &list.elements, span)
    }

    pub(crate) fn takes_initializer_list(&self, constructor: &Entity) -> bool {
        let ty = match *constructor {
            Entity::Function(function) => self.program[function].ty,
            Entity::Template(template)
                if let TemplateKind::Function { pattern } = self.program[template].kind =>
            {
                pattern
            }
            _ => return false,
        };
        let first = self
            .types()
            .signature(ty)
            .and_then(|signature| signature.parameters.first());
        first.is_some_and(|&first| {
            self.initializer_list_element(self.types().without_reference(first))
                .is_some()
        })
    }

    /// A `std::initializer_list`: a pointer to a temporary array, and its length.
    fn make_initializer_list(
        &mut self,
        class: ClassId,
        element: Type,
        list: &List,
    ) -> Checked<Expr> {
        let (length, span) = (list.elements.len() as u64, list.span);
        let [first_field, length_field] = self.program[class].fields[..] else {
            fail!(
                span,
                "`std::initializer_list` must have a pointer and a length"
            );
        };
        let array_type = self
            .types_mut()
            .array_of(element.with(Qualifiers::CONST), Some(length));
        let array = Expr {
            ty: array_type,
            ..self.initialize_aggregate(array_type, list)?
        };
        let length = Expr::integer(length.into(), self.program[length_field].ty, span);
        let parts = vec![
            (Subobject::Field(first_field), self.rvalue(array)?),
            (Subobject::Field(length_field), length),
        ];
        Ok(Expr::prvalue(
            ExprKind::Aggregate(parts),
            self.program[class].ty,
            span,
        ))
    }

    fn initialize_aggregate(&mut self, ty: Type, list: &List) -> Checked<Expr> {
        let mut remaining = Remaining {
            elements: &list.elements,
            span: list.span,
        };
        let value = self.fill(ty, &mut remaining, true)?;
        match remaining.elements.first() {
            Some(
                designated @ Operand::Designated(Designator::Index(MAX_DESIGNATED_INDEX.., _), _),
            ) => fail!(
                designated.span(),
                "an index in a designator must be below the limit of {MAX_DESIGNATED_INDEX}"
            ),
            Some(designated @ Operand::Designated(..)) => fail!(
                designated.span(),
                "this names no later part of `{}`",
                self.show(ty)
            ),
            Some(extra) => fail!(
                extra.span(),
                "too many initialisers for `{}`",
                self.show(ty)
            ),
            None => Ok(value),
        }
    }

    /// Initialises the aggregate `ty` from as many elements as it needs. Designators refer to it
    /// only if it `has_braces` of its own.
    fn fill(&mut self, ty: Type, remaining: &mut Remaining<'_>, has_braces: bool) -> Checked<Expr> {
        let (is_empty, span) = (remaining.elements.is_empty(), remaining.span);
        let (kind, ty) = match self.types().class(ty) {
            Some(class) => (self.fill_class(class, remaining, has_braces)?, ty),
            None => self.fill_array(ty, remaining, has_braces)?,
        };
        let is_zero = |value: &Expr| matches!(*value.kind, ExprKind::Zero);
        let is_all_zero = is_empty
            && match &kind {
                ExprKind::Aggregate(parts) => parts.iter().all(|(_, value)| is_zero(value)),
                ExprKind::Array { filler, .. } => filler.iter().all(is_zero),
                _ => false,
            };
        Ok(Expr::prvalue(
            if is_all_zero { ExprKind::Zero } else { kind },
            ty.unqualified(),
            span,
        ))
    }

    fn fill_array(
        &mut self,
        ty: Type,
        remaining: &mut Remaining<'_>,
        has_braces: bool,
    ) -> Checked<(ExprKind, Type)> {
        let (element, length) = (
            self.types().element(ty).unwrap_or(ty),
            self.types().length(ty),
        );
        let mut elements = Vec::new();
        while let Some(next) = remaining
            .elements
            .first()
            .filter(|_| length != Some(elements.len() as u64))
        {
            match next {
                Operand::Designated(Designator::Index(index, _), value)
                    if has_braces
                        && (elements.len() as u64
                            ..length.unwrap_or(u64::MAX).min(MAX_DESIGNATED_INDEX))
                            .contains(index) =>
                {
                    let gap = self.omitted(element, remaining.span)?;
                    elements.resize(*index as usize, gap);
                    elements.push(self.copy_initialize(element, value)?);
                    remaining.elements = &remaining.elements[1..];
                }
                Operand::Designated(..) => break,
                _ => elements.push(self.next_part(element, remaining)?),
            }
        }
        let length = length.unwrap_or(elements.len() as u64);
        let filler = if length > elements.len() as u64 {
            Some(self.omitted(element, remaining.span)?)
        } else {
            None
        };
        Ok((
            ExprKind::Array { elements, filler },
            self.types_mut().array_of(element, Some(length)),
        ))
    }

    fn fill_class(
        &mut self,
        class: ClassId,
        remaining: &mut Remaining<'_>,
        has_braces: bool,
    ) -> Checked<ExprKind> {
        let mut parts = self.subobjects(class);
        if self.program[class].is_union {
            let is_chosen = |part: &&Subobject| match (remaining.elements.first(), **part) {
                (Some(next), part) => self.designates(next, part),
                (None, Subobject::Field(field)) => self.field_initializers.contains_key(&field),
                (None, Subobject::Base(_)) => false,
            };
            parts = parts
                .iter()
                .find(is_chosen)
                .or(parts.first())
                .copied()
                .into_iter()
                .collect();
        }
        let mut values = Vec::with_capacity(parts.len());
        for part in parts {
            let ty = self.program.subobject_type(part);
            let value = match (remaining.elements.first(), part) {
                (Some(next @ Operand::Designated(_, value)), Subobject::Field(field))
                    if has_braces && self.designates(next, part) =>
                {
                    if self.anonymous_class(field).is_some() {
                        self.fill(ty, remaining, true)?
                    } else {
                        remaining.elements = &remaining.elements[1..];
                        self.copy_initialize(ty, value)?
                    }
                }
                (None | Some(Operand::Designated(..)), _) => {
                    self.omitted_part(part, remaining.span)?
                }
                (Some(_), _) => self.next_part(ty, remaining)?,
            };
            values.push((part, value));
        }
        Ok(ExprKind::Aggregate(values))
    }

    /// Whether `operand` is `.name = value` for `part`, or for a member of it if it is anonymous.
    fn designates(&self, operand: &Operand, part: Subobject) -> bool {
        let (Operand::Designated(Designator::Field(name), _), Subobject::Field(field)) =
            (operand, part)
        else {
            return false;
        };
        let fields = self
            .anonymous_class(field)
            .map_or_else(|| vec![field], |class| self.visible_fields(class));
        fields
            .iter()
            .any(|&field| self.program[field].name == Some(name.symbol))
    }

    /// Initialises one part from the next element, or from several if its braces were left out.
    fn next_part(&mut self, ty: Type, remaining: &mut Remaining<'_>) -> Checked<Expr> {
        let (next, count) = (&remaining.elements[0], remaining.elements.len());
        let is_aggregate = self.types().is_array(ty)
            || self
                .types()
                .class(ty)
                .is_some_and(|class| self.program[class].properties.is_aggregate);
        let lacks_braces = is_aggregate
            && !matches!(next, Operand::List(_))
            && !self.is_string_for(ty, next)
            && self.implicit_conversion(next, ty, true).is_none();
        if !lacks_braces {
            remaining.elements = &remaining.elements[1..];
            self.refuse_narrowing(ty, next)?;
            return self.copy_initialize(ty, next);
        }
        let value = self.fill(ty, remaining, false)?;
        if remaining.elements.len() == count {
            fail!(
                next.span(),
                "`{}` has nothing for this to initialise",
                self.show(ty)
            );
        }
        Ok(value)
    }

    fn omitted_part(&mut self, part: Subobject, span: Span) -> Checked<Expr> {
        let default = match part {
            Subobject::Field(field) => self
                .default_member_initializer(field, self.program[field].class)
                .transpose()?,
            Subobject::Base(_) => None,
        };
        match default {
            Some(value)
                if matches!(
                    *value.kind,
                    ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::Zero
                ) =>
            {
                Ok(value)
            }
            Some(value) => Ok(Expr::new(
                ExprKind::DefaultMember(value.clone()),
                value.ty,
                value.category,
                value.span,
            )),
            None => self.omitted(self.program.subobject_type(part), span),
        }
    }

    /// The value of a part for which the list has no element.
    fn omitted(&mut self, ty: Type, span: Span) -> Checked<Expr> {
        if self.types().is_reference(ty) {
            fail!(span, "a member of reference type must be initialised");
        }
        if self.omissions.zero_types.contains(&ty) {
            return Ok(Expr::prvalue(ExprKind::Zero, ty.unqualified(), span));
        }
        if self.omissions.parts == MAX_OMITTED_PARTS {
            fail!(
                span,
                "this initialises more omitted members than the limit of {MAX_OMITTED_PARTS}"
            );
        }
        let is_outermost = self.omissions.parts == 0;
        self.omissions.parts += 1;
        let elements = Vec::new();
        let value = self.list_initialize(ty, &List { elements, span }, false);
        if is_outermost {
            self.omissions.parts = 0;
        }
        if value
            .as_ref()
            .is_ok_and(|it| matches!(*it.kind, ExprKind::Zero) && it.ty == ty.unqualified())
        {
            self.omissions.zero_types.insert(ty);
        }
        value
    }

    /// Whether `ty` is an array of characters and `operand` a string literal of their size.
    pub(super) fn is_string_for(&self, ty: Type, operand: &Operand) -> bool {
        let bits = |ty| {
            self.types()
                .element(ty)
                .filter(|it| it.is_integer())
                .and_then(|it| self.program.integer_kind(it))
                .map(|kind| self.types().model.bits(kind))
        };
        operand.as_value().is_some_and(|value| {
            matches!(*value.kind, ExprKind::String(_)) && bits(ty) == bits(value.ty)
        })
    }

    pub(super) fn initialize_from_string(&mut self, ty: Type, string: &Expr) -> Checked<Expr> {
        let (ExprKind::String(bytes), Some(element), Some(count)) = (
            &*string.kind,
            self.types().element(ty.unqualified()),
            self.types().length(string.ty),
        ) else {
            return Err(self.no_conversion(string, ty));
        };
        let (length, span) = (self.types().length(ty).unwrap_or(count), string.span);
        if count > length {
            fail!(
                span,
                "this string needs {count} elements, and the array has {length}"
            );
        }
        let unit = |bytes: &[u8]| {
            bytes
                .iter()
                .rev()
                .fold(0, |value, &byte| value << 8 | i128::from(byte))
        };
        let elements = bytes
            .chunks(bytes.len() / count as usize)
            .map(|bytes| Expr::integer(self.wrap(unit(bytes), element), element, span))
            .collect();
        let filler = (count < length).then(|| Expr::integer(0, element, span));
        Ok(Expr::prvalue(
            ExprKind::Array { elements, filler },
            self.types_mut().array_of(element, Some(length)),
            span,
        ))
    }
}
