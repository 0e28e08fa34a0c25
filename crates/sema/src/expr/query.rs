//! Questions that the compiler answers about types: `sizeof`, `offsetof`, type traits.

use ast::TypeTrait;

use crate::convert::Initializer;
use crate::device::uses_in_expr;
use crate::prelude::*;
use crate::template::WrittenArgument;

impl Sema<'_> {
    pub(super) fn check_sizeof(&mut self, operand: &ast::TypeOrExpr, span: Span) -> Checked<Expr> {
        let (ty, _) = self.queried(operand)?;
        // As in GNU C; but a template must still be able to tell that `void` is incomplete.
        if ty.is_void() && self.cx.function.is_some() {
            return Ok(self.size_constant(1, span));
        }
        self.checked_size_of(ty, span)
            .map(|size| self.size_constant(size, span))
    }

    pub(super) fn check_alignof(&mut self, operand: &ast::TypeOrExpr, span: Span) -> Checked<Expr> {
        let (ty, value) = self.queried(operand)?;
        let of_typedef = match operand {
            ast::TypeOrExpr::Type(written) => {
                self.typedef_alignment(&written.specifiers, &written.declarator)
            }
            ast::TypeOrExpr::Expr(_) => None,
        };
        let requested = value.and_then(|value| match *value.kind {
            ExprKind::Variable(variable) => self.program[variable].requested_alignment,
            ExprKind::Field { field, .. } => self.program[field].requested_alignment,
            _ => None,
        });
        self.checked_align_of(ty, span).map(|alignment| {
            self.size_constant(alignment.max(requested.or(of_typedef).unwrap_or(1)), span)
        })
    }

    /// The type that a query is about, and the expression if one was written.
    fn queried(&mut self, operand: &ast::TypeOrExpr) -> Checked<(Type, Option<Expr>)> {
        let mut written = match operand {
            ast::TypeOrExpr::Type(ty) => return Ok((self.resolve_type(ty)?, None)),
            ast::TypeOrExpr::Expr(written) => &**written,
        };
        while let ast::ExprKind::Paren(inner) = &written.kind {
            written = inner;
        }
        match (
            self.unevaluated(|sema| sema.check_expr(written)),
            &written.kind,
        ) {
            (Err(error), ast::ExprKind::Name(name)) => Ok((
                self.resolve_named_type(name, Want::Anything)
                    .map_err(|_| error)?,
                None,
            )),
            (value, _) => value.map(|value| (value.ty, Some(value))),
        }
    }

    pub(super) fn check_offsetof(
        &mut self,
        ty: &ast::TypeName,
        path: &[ast::Designator],
        span: Span,
    ) -> Checked<Expr> {
        let mut ty = self.resolve_type(ty)?;
        self.checked_size_of(ty, span)?;
        let mut offset = 0_u64;
        for step in path {
            let (inner, distance) = match (step, self.types().element(ty)) {
                (ast::Designator::Index(index), Some(element)) => (
                    element,
                    (self.constant_integer(index)? as u64)
                        .wrapping_mul(self.program.size_of(element)),
                ),
                (ast::Designator::Index(index), None) => {
                    fail!(index.span, "`{}` is not an array", self.show(ty))
                }
                (ast::Designator::Field(name), _) => {
                    let member = self.member_of(
                        Expr::lvalue(ExprKind::Unknown, ty, span),
                        &ast::Name::simple(*name),
                        span,
                    )?;
                    let member = self.value_of(&member)?;
                    (
                        member.ty,
                        self.offset_within(&member)
                            .ok_or_else(|| error!(name.span, "this member has no offset"))?,
                    )
                }
            };
            (ty, offset) = (inner, offset.wrapping_add(distance));
        }
        Ok(self.size_constant(offset, span))
    }

    /// How far `member` lies inside the unknown object that it was named in.
    fn offset_within(&self, member: &Expr) -> Option<u64> {
        match &*member.kind {
            ExprKind::Unknown => Some(0),
            ExprKind::Field { object, field } if self.program[*field].bit_width.is_none() => {
                Some(self.offset_within(object)? + self.program.field_offset(*field))
            }
            ExprKind::Convert(Conversion::ToBase { derived, base }, object) => {
                Some(self.offset_within(object)? + self.program.base_offset(*derived, *base)?)
            }
            _ => None,
        }
    }

    pub(super) fn check_type_trait(
        &mut self,
        question: TypeTrait,
        arguments: &[ast::TemplateArgument],
        span: Span,
    ) -> Checked<Expr> {
        let arguments = self.written_arguments(arguments)?;
        let as_type = |argument| match argument {
            WrittenArgument::Type(ty) if !self.types().is_unknown(ty) => Some(ty),
            _ => None,
        };
        let types: Option<Vec<Type>> = arguments.into_iter().map(as_type).collect();
        let is_open = |it: &Vec<Type>| {
            question == TypeTrait::IsSame && it.iter().all(|&ty| self.has_unknown_part(ty))
        };
        let Some(types) = types.filter(|it| !is_open(it)) else {
            self.note_unknown_answer();
            fail!(
                span,
                "the answer depends on a type from a header that is not read"
            );
        };
        let Some((&subject, others)) = types.split_first() else {
            fail!(span, "a type trait needs a type");
        };
        // The answer must not depend on who asks.
        let answer = self.at(
            Place {
                is_instance: true,
                horizon: u32::MAX,
                ..Place::default()
            },
            |sema| {
                sema.cx.is_unevaluated = true;
                sema.answer(question, subject, others, span)
            },
        )?;
        Ok(Expr::integer(answer.into(), Type::BOOL, span))
    }

    fn answer(
        &mut self,
        question: TypeTrait,
        subject: Type,
        others: &[Type],
        span: Span,
    ) -> Checked<bool> {
        use TypeTrait::*;
        let class = self.types().class(subject);
        Ok(match (question, others) {
            (IsSame, &[other]) => subject == other,
            (IsBaseOf, &[derived]) => {
                class.is_some_and(
                    |class| match subject.unqualified() == derived.unqualified() {
                        true => !self.is_union(class),
                        false => self.is_derived_from(derived, subject),
                    },
                )
            }
            (IsConvertible, &[target]) if subject.is_void() || target.is_void() => {
                subject.is_void() && target.is_void()
            }
            (IsConvertible, &[target]) => {
                let source = self.declval(subject, span);
                !self.types().is_array(target) && self.copy_initialize(target, &source).is_ok()
            }
            (IsClass, []) => class.is_some_and(|class| !self.is_union(class)),
            (IsUnion, []) => class.is_some_and(|class| self.is_union(class)),
            (IsEnum, []) => self.types().enumeration(subject).is_some(),
            (IsConstructible | IsTriviallyConstructible | IsNothrowConstructible, _) => {
                let arguments = others.iter().map(|&ty| self.declval(ty, span)).collect();
                let made = self
                    .initialize(subject, Initializer::Direct(arguments), span)
                    .and_then(|value| self.materialize(value));
                made.map_or(Ok(false), |made| self.qualifies(question, &made))?
            }
            (IsAssignable | IsTriviallyAssignable | IsNothrowAssignable, &[source]) => {
                let (target, source) = (self.declval(subject, span), self.declval(source, span));
                self.value_of(&target)
                    .and_then(|target| self.assignment(None, target, source, span))
                    .map_or(Ok(false), |done| self.qualifies(question, &done))?
            }
            (IsDestructible | IsTriviallyDestructible, []) => {
                let destructor = self
                    .require_complete(subject, span)
                    .and_then(|()| self.destructor_of(subject, span));
                destructor
                    .is_ok_and(|destructor| question == IsDestructible || destructor.is_none())
            }
            (_, []) => self.has_property(question, subject, span)?,
            _ => fail!(span, "this type trait has the wrong number of arguments"),
        })
    }

    fn is_union(&mut self, class: ClassId) -> bool {
        if let (Some(instance), false) = (
            &self.program[class].instance,
            self.program[class].is_complete,
        ) && let crate::template::TemplateSyntax::Class(written) =
            &self.templates[instance.template].declarations[0].syntax
        {
            return written.key == ast::ClassKey::Union;
        }
        self.complete_class(class, Span::NONE);
        self.program[class].is_union
    }

    /// `std::declval<ty>()`.
    fn declval(&mut self, ty: Type, span: Span) -> Operand {
        let reference = if ty.is_void() {
            ty
        } else {
            self.types_mut().rvalue_reference_to(ty)
        };
        self.imaginary(reference, span).into()
    }

    /// Whether an operation that is possible is also as trivial or as safe as `question` asks.
    fn qualifies(&mut self, question: TypeTrait, operation: &Expr) -> Checked<bool> {
        match question {
            TypeTrait::IsTriviallyConstructible | TypeTrait::IsTriviallyAssignable => {
                Ok(uses_in_expr(&self.program, operation).is_empty())
            }
            TypeTrait::IsNothrowConstructible | TypeTrait::IsNothrowAssignable => {
                self.is_noexcept(operation)
            }
            _ => Ok(true),
        }
    }

    fn has_property(&mut self, question: TypeTrait, subject: Type, span: Span) -> Checked<bool> {
        use TypeTrait::*;
        let element = self.types().innermost_element(subject);
        let Some(id) = self.types().class(element) else {
            let is_of_scalars = matches!(
                question,
                IsPod | IsTrivial | IsLiteralType | IsStandardLayout | IsTriviallyCopyable
            );
            return Ok((is_of_scalars && self.types().is_scalar(element))
                || (question == IsAggregate && element != subject));
        };
        self.require_complete(element, span)?;
        let (class, is_array) = (&self.program[id], element != subject);
        let is_trivial =
            self.is_trivially_copyable(element) && class.properties.has_trivial_default_constructor;
        Ok(match question {
            IsTriviallyCopyable => self.is_trivially_copyable(element),
            IsTrivial => is_trivial,
            IsPod => is_trivial && self.is_standard_layout(id),
            IsStandardLayout => self.is_standard_layout(id),
            IsLiteralType => class.properties.has_trivial_destructor,
            IsAggregate => is_array || class.properties.is_aggregate,
            _ if is_array => false,
            IsEmpty => class.properties.is_empty && !class.is_union,
            IsFinal => class.is_final,
            IsAbstract => class.properties.is_abstract,
            IsPolymorphic => class.properties.is_polymorphic,
            HasVirtualDestructor => self.has_virtual_destructor(id),
            _ => fail!(span, "this type trait has the wrong number of arguments"),
        })
    }

    /// Nothing virtual, and all the data in one class with one access.
    fn is_standard_layout(&self, id: ClassId) -> bool {
        let class = &self.program[id];
        let fields = || class.fields.iter().map(|&field| &self.program[field]);
        let with_data = class
            .bases
            .iter()
            .filter(|base| !self.program[base.class].properties.is_empty)
            .count()
            + usize::from(!class.fields.is_empty());
        let parts = fields()
            .filter_map(|field| self.types().class(self.types().innermost_element(field.ty)));
        !class.properties.is_polymorphic
            && self.virtual_bases(id).is_empty()
            && with_data <= 1
            && fields().all(|field| {
                !self.types().is_reference(field.ty)
                    && fields()
                        .next()
                        .is_some_and(|first| first.access == field.access)
            })
            && parts
                .chain(class.bases.iter().map(|base| base.class))
                .all(|part| self.is_standard_layout(part))
    }
}
