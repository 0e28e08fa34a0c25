//! What a constructor initialises before its statements run.

use crate::convert::Initializer;
use crate::prelude::*;

type Initializers = Vec<(InitializerTarget, Expr)>;

impl Sema<'_> {
    /// Checks the list after a constructor's colon, and fills in what it leaves out.
    pub(crate) fn check_member_initializers(
        &mut self,
        class: ClassId,
        written: Option<&TokenRange>,
        span: Span,
    ) -> Checked<Initializers> {
        let written = written
            .map_or(Ok(Vec::new()), |tokens| tokens.member_initializers(self))
            .map_err(Box::new)?;
        let mut given = Vec::new();
        for initializer in &written {
            if initializer.is_expansion {
                let expanded = self.expand(initializer.name.span, |sema| {
                    sema.check_member_initializer(class, initializer)
                })?;
                given.extend(expanded.into_iter().map(|(part, _)| part));
            } else {
                given.push(self.check_member_initializer(class, initializer)?);
            }
        }
        if self.cx.is_host {
            // What was not understood has been read for its uses, and is no part of the class.
            given.retain(|(part, value)| {
                *part != Subobject::Base(class) || value.ty != Type::UNKNOWN
            });
        }
        match &given[..] {
            [(Subobject::Base(target), value)] if *target == class => {
                Ok(vec![(InitializerTarget::Whole, value.clone())])
            }
            _ => self.constructor_initializers(class, given, span),
        }
    }

    /// One written initialiser. That of a delegating constructor has the class itself as its base.
    fn check_member_initializer(
        &mut self,
        class: ClassId,
        written: &ast::MemberInitializer,
    ) -> Checked<(Subobject, Expr)> {
        let span = written.name.span;
        let initializer = self.check_initializer(Some(&written.initializer))?;
        // The name is looked up from the class, where no parameter hides it.
        let member = written.name.as_identifier().map(|name| {
            self.lookup_in_scope(
                self.classes[class].scope,
                Name::Identifier(name),
                Want::Anything,
                u32::MAX,
            )
        });
        if let Some(&Entity::Field(field)) = member.as_ref().and_then(|found| found.first()) {
            return Ok((
                Subobject::Field(field),
                self.initialize(self.program[field].ty, initializer, span)?,
            ));
        }
        let mut ty = match self.resolve_named_type(&written.name, Want::TypeOrNamespace) {
            Err(_) if self.cx.is_host => {
                return Ok((
                    Subobject::Base(class),
                    self.absorb(initializer.operands(), span),
                ));
            }
            ty => ty?,
        };
        let bases = || {
            self.program[class]
                .bases
                .iter()
                .map(|base| self.program[base.class].ty)
        };
        if let TypeKind::Dependent(DependentType::Deduced(template)) = *self.types().kind(ty) {
            ty = bases()
                .find(|&base| {
                    self.instance_of(base)
                        .is_some_and(|it| it.template == template)
                })
                .unwrap_or(ty);
        }
        match self.types().class(ty) {
            Some(target)
                if target == class
                    || self.virtual_bases(class).contains(&target)
                    || bases().any(|base| base == ty.unqualified()) =>
            {
                let value = self.initialize_base(target, initializer, span)?;
                Ok((
                    Subobject::Base(target),
                    self.sparing_virtual_bases(target, value)?,
                ))
            }
            _ => fail!(
                span,
                "`{}` is neither a member nor a direct base of `{}`",
                self.show(ty),
                self.show(class)
            ),
        }
    }

    /// Only a constructor can be told to leave the virtual bases of `class` alone. Any other
    /// prvalue, such as a call's, makes a whole object, which is then moved from.
    fn sparing_virtual_bases(&mut self, class: ClassId, value: Expr) -> Checked<Expr> {
        let is_constructed = matches!(*value.kind, ExprKind::Construct { .. });
        if is_constructed || self.cx.is_host || self.virtual_bases(class).is_empty() {
            return Ok(value);
        }
        let span = value.span;
        let whole = self.materialize(value)?;
        self.initialize_base(class, Initializer::Direct(vec![whole.into()]), span)
    }

    /// Initialisers for all the parts of `class` in order, given those for some.
    pub(super) fn constructor_initializers(
        &mut self,
        class: ClassId,
        mut given: Vec<(Subobject, Expr)>,
        span: Span,
    ) -> Checked<Initializers> {
        let mut all = Initializers::new();
        // They are most often written in order, and then each is the last when it is taken.
        given.reverse();
        self.initialize_parts(class, &[], &mut given, &mut all, span)?;
        if let Some((_, extra)) = given.last() {
            fail!(extra.span, "this member is initialised twice");
        }
        all.retain(|(_, value)| !matches!(*value.kind, ExprKind::Uninitialized));
        Ok(all)
    }

    /// `path` leads from the constructor's class to `class`, through anonymous members.
    fn initialize_parts(
        &mut self,
        class: ClassId,
        path: &[FieldId],
        given: &mut Vec<(Subobject, Expr)>,
        all: &mut Initializers,
        span: Span,
    ) -> Checked<()> {
        let is_union = self.program[class].is_union;
        let holder = path.first().map_or(class, |&it| self.program[it].class);
        let has_given_member = is_union && self.mentions_field_of(class, given);
        for part in self.constructed_parts(class) {
            let position = given.iter().rposition(|(target, _)| *target == part);
            let value = match (part, position) {
                (_, Some(position)) => given.remove(position).1,
                // An abstract class is never the one that makes a virtual base.
                (Subobject::Base(base), None)
                    if self.program[class].properties.is_abstract
                        && self.virtual_bases(class).contains(&base) =>
                {
                    continue;
                }
                (Subobject::Base(base), None) => {
                    self.initialize_base(base, Initializer::Default, span)?
                }
                (Subobject::Field(field), None) => match self.anonymous_class(field) {
                    Some(inner) if !has_given_member || self.mentions_field_of(inner, given) => {
                        self.initialize_parts(inner, &[path, &[field]].concat(), given, all, span)?;
                        continue;
                    }
                    _ if has_given_member
                        || (is_union && !self.field_initializers.contains_key(&field)) =>
                    {
                        continue;
                    }
                    _ => self.default_field(field, holder, span)?,
                },
            };
            let target = match part {
                Subobject::Field(field) if !path.is_empty() => {
                    InitializerTarget::Nested([path, &[field]].concat())
                }
                _ => InitializerTarget::Subobject(part),
            };
            all.push((target, value));
        }
        Ok(())
    }

    fn mentions_field_of(&self, class: ClassId, given: &[(Subobject, Expr)]) -> bool {
        let fields = self.visible_fields(class);
        given
            .iter()
            .any(|(part, _)| matches!(part, Subobject::Field(field) if fields.contains(field)))
    }

    fn default_field(&mut self, field: FieldId, holder: ClassId, span: Span) -> Checked<Expr> {
        let Field { ty, name, .. } = self.program[field];
        match self.default_member_initializer(field, holder) {
            Some(value) => value,
            None if self.needs_initializer(ty) && !self.cx.is_host => fail!(
                span,
                "member `{}` of type `{}` must be initialised",
                self.show(name),
                self.show(ty)
            ),
            None => self.initialize(ty, Initializer::Default, span),
        }
    }

    /// Whether an object of type `ty` could never get a value, unless it starts with one.
    pub(crate) fn needs_initializer(&self, ty: Type) -> bool {
        let types = self.types();
        types.is_reference(ty) || (ty.is_const() && types.is_scalar(types.innermost_element(ty)))
    }

    /// The initialiser written on the declaration of `field`, if there is one. In it, `this` points
    /// to a `holder`: the class of the field, or one that has it as an anonymous member.
    pub(crate) fn default_member_initializer(
        &mut self,
        field: FieldId,
        holder: ClassId,
    ) -> Option<Checked<Expr>> {
        let (written, place) = self.field_initializers.get(&field)?.clone();
        let Field { ty, span, .. } = self.program[field];
        let is_host = self.cx.is_host;
        Some(self.at(place, |sema| {
            (sema.cx.is_host, sema.cx.allows_unknown_types) = (is_host, is_host);
            sema.cx.this_type = Some(sema.program[holder].ty);
            sema.rechecking(span, |sema| {
                let initializer = sema.check_initializer(Some(&written))?;
                sema.initialize(ty, initializer, span)
            })
        }))
    }
}
