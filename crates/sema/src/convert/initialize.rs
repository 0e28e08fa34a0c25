//! Initialisation: of variables, and equally of parameters, results, members and temporaries.

use super::Request;
use super::sequence::{Form, Reference};
use super::user::Goal;
use crate::class::SpecialMember;
use crate::expr::List;
use crate::prelude::*;

/// A checked initialiser, in one of the forms that C++ tells apart.
pub(crate) enum Initializer {
    /// None was written.
    Default,
    /// `= value` or `= {list}`, and the way arguments and results are passed.
    Copy(Operand),
    /// `(arguments)`.
    Direct(Vec<Operand>),
    /// `{list}`.
    DirectList(Rc<List>),
}

impl Initializer {
    /// The operands, without any braces around them all.
    pub fn operands(&self) -> &[Operand] {
        match self {
            Initializer::Default => &[],
            Initializer::Copy(Operand::List(list)) | Initializer::DirectList(list) => {
                &list.elements
            }
            Initializer::Copy(operand) => std::slice::from_ref(operand),
            Initializer::Direct(operands) => operands,
        }
    }

    pub fn only_value(&self) -> Option<&Expr> {
        match self.operands() {
            [only] => only.as_value(),
            _ => None,
        }
    }
}

impl Sema<'_> {
    pub(crate) fn check_initializer(
        &mut self,
        written: Option<&ast::Initializer>,
    ) -> Checked<Initializer> {
        Ok(match written {
            None => Initializer::Default,
            Some(ast::Initializer::Equals(value)) => Initializer::Copy(self.check_operand(value)?),
            Some(ast::Initializer::Parens(arguments, _)) => {
                Initializer::Direct(self.check_operands(arguments)?)
            }
            Some(ast::Initializer::Braces(list)) => match self.check_operand(list)? {
                Operand::List(list) => Initializer::DirectList(list),
                unknown => Initializer::Copy(unknown),
            },
        })
    }

    /// The prvalue that initialises a `ty`, or the glvalue that it binds to if it is a reference.
    pub(crate) fn initialize(
        &mut self,
        ty: Type,
        initializer: Initializer,
        span: Span,
    ) -> Checked<Expr> {
        if !self.cx.is_host {
            return self.initialize_known(ty, initializer, span);
        }
        // Host code needs only the type of what is initialised.
        let operands = initializer.operands().to_vec();
        if ty.unqualified() == Type::UNKNOWN
            && !operands.iter().any(Operand::is_unknown)
            && !operands.is_empty()
        {
            self.note_construction(&operands, span);
        }
        let known = (ty.unqualified() != Type::UNKNOWN)
            .then(|| self.initialize_known(ty, initializer, span));
        Ok(known
            .and_then(Result::ok)
            .unwrap_or_else(|| self.absorb(&operands, span)))
    }

    fn initialize_known(
        &mut self,
        ty: Type,
        initializer: Initializer,
        span: Span,
    ) -> Checked<Expr> {
        if let Some(class) = self.types().class(ty) {
            self.require_complete(ty, span)?;
            self.require_concrete(class, span)?;
            return self.initialize_base(class, initializer, span);
        }
        match (&initializer, initializer.operands()) {
            (Initializer::Default, _) => self.default_initialize(ty, false, span),
            (Initializer::Copy(Operand::List(list)), _) => self.list_initialize(ty, list, false),
            (Initializer::DirectList(list), _) => self.list_initialize(ty, list, true),
            (Initializer::Copy(operand), _) => self.convert_operand(ty, operand, Goal::Implicit),
            (Initializer::Direct(_), []) => self.default_initialize(ty, true, span),
            (Initializer::Direct(_), [only]) => self.convert_operand(ty, only, Goal::Explicit),
            (Initializer::Direct(_), _) => fail!(
                span,
                "`{}` is initialised from one value, not several",
                self.show(ty)
            ),
        }
    }

    pub(crate) fn copy_initialize(&mut self, ty: Type, operand: &Operand) -> Checked<Expr> {
        match operand {
            // By far the commonest case.
            Operand::Value(value) if value.ty.is_arithmetic() && ty.is_arithmetic() => {
                self.convert_scalar(value.clone(), ty)
            }
            _ => self.initialize(ty, Initializer::Copy(operand.clone()), operand.span()),
        }
    }

    /// Initialises a scalar, a reference or an array from one operand.
    pub(super) fn convert_operand(
        &mut self,
        ty: Type,
        operand: &Operand,
        goal: Goal,
    ) -> Checked<Expr> {
        let value = match operand {
            Operand::Value(value) => value.clone(),
            Operand::Overloads(overloads) => self.resolve_for_type(overloads, ty)?,
            Operand::List(list) => return self.list_initialize(ty, list, false),
            Operand::Designated(..) => fail!(
                operand.span(),
                "a designator can only initialise part of an aggregate"
            ),
        };
        if value.ty == Type::UNKNOWN || (self.cx.is_host && self.types().is_unknown(ty)) {
            let span = value.span;
            return Ok(self.absorb(&[value.into()], span));
        }
        if let Some(reference) = self.as_reference(ty) {
            return self.bind_reference(reference, value);
        }
        if self.is_string_for(ty, operand) {
            return self.initialize_from_string(ty, &value);
        }
        let is_null_to_bool =
            goal == Goal::Explicit && ty.is_bool() && value.ty.unqualified() == Type::NULLPTR;
        if is_null_to_bool || self.standard_conversion(&value, ty).is_some() {
            return self.convert_scalar(value, ty);
        }
        let converted = self
            .apply_user_conversion(&value, ty, goal)
            .ok_or_else(|| self.no_conversion(&value, ty))??;
        self.convert_scalar(converted, ty)
    }

    pub(crate) fn no_conversion(&self, value: &Expr, target: Type) -> Box<Diagnostic> {
        error!(
            value.span,
            "cannot convert `{}` to `{}`",
            self.show(value.ty),
            self.show(target)
        )
    }

    fn bind_reference(&mut self, reference: Reference, value: Expr) -> Checked<Expr> {
        let (referent, span) = (reference.referent, value.span);
        let is_related = self.is_reference_related(value.ty, referent);
        if is_related && self.bit_field_width(&value).is_none() {
            if !referent.qualifiers().contains(value.ty.qualifiers().cv()) {
                fail!(
                    span,
                    "a reference to `{}` cannot refer to a `{}`",
                    self.show(referent),
                    self.show(value.ty)
                );
            }
            if value.is_lvalue() && !reference.is_lvalue && !self.types().is_function(referent) {
                fail!(span, "an rvalue reference cannot refer to an lvalue");
            }
            if value.is_lvalue() || reference.accepts_temporaries() {
                let object = self.materialize(value)?;
                let object = self
                    .types()
                    .class(referent)
                    .map_or(Ok(object.clone()), |base| {
                        self.refuse_hidden_base(object.ty, base, span)?;
                        self.convert_to_base(object, base)
                    })?;
                return Ok(self.retyped(object, referent));
            }
        }
        if !is_related
            && reference.is_lvalue
            && let Some(converted) = self.apply_user_conversion(&value, referent, Goal::Lvalue)
        {
            return self.bind_reference(reference, converted?);
        }
        if !reference.accepts_temporaries() {
            fail!(
                span,
                "a reference to non-const `{}` needs an lvalue of that type, not this `{}`",
                self.show(referent),
                self.show(value.ty)
            );
        }
        let temporary = if self.types().is_class(referent) {
            self.apply_user_conversion(&value, referent, Goal::Implicit)
                .ok_or_else(|| self.no_conversion(&value, referent))??
        } else {
            self.convert_operand(referent, &value.into(), Goal::Implicit)?
        };
        self.bind_reference(reference, temporary)
    }

    /// Default initialisation, or if `zeroes`, value initialisation.
    pub(super) fn default_initialize(
        &mut self,
        ty: Type,
        zeroes: bool,
        span: Span,
    ) -> Checked<Expr> {
        if self.types().is_reference(ty) {
            fail!(span, "a reference must be initialised");
        }
        self.require_complete(ty, span)?;
        let plain = Expr::prvalue(
            if zeroes {
                ExprKind::Zero
            } else {
                ExprKind::Uninitialized
            },
            ty.unqualified(),
            span,
        );
        match *self.types().kind(ty) {
            TypeKind::Class(class)
                if !self.program[class]
                    .properties
                    .has_trivial_default_constructor =>
            {
                let constructor = self.choose_constructor(class, &[], true, span)?;
                let is_provided = self.functions[constructor].synthesized.is_none();
                self.construct_with(class, constructor, &[], zeroes && !is_provided, span)
            }
            TypeKind::Array { element, .. } => {
                let filler = self.default_initialize(element, zeroes, span)?;
                let is_plain = matches!(*filler.kind, ExprKind::Zero | ExprKind::Uninitialized);
                Ok(if is_plain {
                    plain
                } else {
                    Expr::prvalue(
                        ExprKind::Array {
                            elements: Vec::new(),
                            filler: Some(filler),
                        },
                        plain.ty,
                        span,
                    )
                })
            }
            _ => Ok(plain),
        }
    }

    /// Initialises an object of `class`, which may be abstract since this may be a base.
    pub(crate) fn initialize_base(
        &mut self,
        class: ClassId,
        initializer: Initializer,
        span: Span,
    ) -> Checked<Expr> {
        let ty = self.program[class].ty;
        let (arguments, is_direct) = match &initializer {
            Initializer::Default => return self.default_initialize(ty, false, span),
            Initializer::Copy(Operand::List(list)) => return self.list_initialize(ty, list, false),
            Initializer::DirectList(list) => return self.list_initialize(ty, list, true),
            Initializer::Direct(arguments) if arguments.is_empty() => {
                return self.default_initialize(ty, true, span);
            }
            Initializer::Direct(arguments) => (&arguments[..], true),
            Initializer::Copy(operand) => (std::slice::from_ref(operand), false),
        };
        match arguments {
            [unknown] if unknown.is_unknown() && !self.cx.is_host => {
                return Ok(Expr::unknown(span));
            }
            // A prvalue initialises its destination directly.
            [Operand::Value(value)] if value.ty.unqualified() == ty && !value.is_glvalue() => {
                return Ok(Expr {
                    ty,
                    ..value.clone()
                });
            }
            [Operand::Value(value)]
                if value.ty.unqualified() == ty
                    && !value.ty.is_volatile()
                    && self.is_copied_plainly(class, false) =>
            {
                return Ok(Expr::prvalue(ExprKind::Load(value.clone()), ty, value.span));
            }
            [unknown] if unknown.is_unknown() => {}
            [Operand::Value(value)] if !is_direct && !self.is_reference_related(value.ty, ty) => {
                let converted = self
                    .apply_user_conversion(value, ty, Goal::Implicit)
                    .ok_or_else(|| self.no_conversion(value, ty))??;
                return self.initialize_base(
                    class,
                    Initializer::Direct(vec![converted.into()]),
                    span,
                );
            }
            _ => {}
        }
        match (
            self.choose_constructor(class, arguments, is_direct, span),
            arguments,
        ) {
            (Ok(constructor), _) => self.construct_or_convert(class, constructor, arguments, span),
            (Err(_), _)
                if is_direct && self.is_cpp20() && self.program[class].properties.is_aggregate =>
            {
                self.list_initialize(
                    ty,
                    &List {
                        elements: arguments.to_vec(),
                        span,
                    },
                    true,
                )
            }
            (Err(error), [Operand::Value(value)])
                if is_direct && !self.is_reference_related(value.ty, ty) =>
            {
                let converted = self
                    .apply_user_conversion(value, ty, Goal::Explicit)
                    .and_then(Result::ok)
                    .ok_or(error)?;
                self.initialize_base(class, Initializer::Direct(vec![converted.into()]), span)
            }
            (Err(error), _) => Err(error),
        }
    }

    /// Calls `constructor`, unless it would only copy or move what a conversion function has just made.
    pub(super) fn construct_or_convert(
        &mut self,
        class: ClassId,
        constructor: FunctionId,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<Expr> {
        if let [Operand::Value(value)] = arguments
            && let Some(function) =
                self.conversion_in_place_of(constructor, value, self.program[class].ty)
        {
            return self.call_function(function, Some(value.clone()), &[], true, span);
        }
        self.construct_with(class, constructor, arguments, false, span)
    }

    /// The conversion function whose prvalue `constructor` would only copy or move into a `ty`.
    fn conversion_in_place_of(
        &mut self,
        constructor: FunctionId,
        value: &Expr,
        ty: Type,
    ) -> Option<FunctionId> {
        if self.special_member(constructor).is_none() || self.is_reference_related(value.ty, ty) {
            return None;
        }
        let parameter = *self.program.signature(constructor).parameters.first()?;
        match self
            .implicit_conversion(&value.clone().into(), parameter, true)?
            .form
        {
            Form::User(Some(function)) if self.program.signature(function).result == ty => {
                Some(function)
            }
            _ => None,
        }
    }

    fn choose_constructor(
        &mut self,
        class: ClassId,
        arguments: &[Operand],
        allows_explicit: bool,
        span: Span,
    ) -> Checked<FunctionId> {
        let constructors = self.constructors(class, span)?;
        self.resolve_overloads(
            &constructors,
            &Request {
                allows_explicit,
                ..Request::new(Name::Constructor, arguments, span)
            },
        )
    }

    /// The prvalue that `constructor` makes of `arguments`.
    pub(crate) fn construct_with(
        &mut self,
        class: ClassId,
        constructor: FunctionId,
        arguments: &[Operand],
        zero_first: bool,
        span: Span,
    ) -> Checked<Expr> {
        self.require_complete(self.program[class].ty, span)?;
        let constructor = self.inheriting_constructor(class, constructor);
        self.check_access(
            class,
            self.program[constructor].access,
            Name::Constructor,
            span,
        )?;
        self.use_function(constructor, span)?;
        let mut call = self.prepare_call(
            Callee::Direct(constructor),
            self.program[constructor].ty,
            arguments,
            span,
        )?;
        let kind = match self.trivial_member(constructor) {
            Some(SpecialMember::DefaultConstructor) => {
                if zero_first {
                    ExprKind::Zero
                } else {
                    ExprKind::Uninitialized
                }
            }
            Some(_) => ExprKind::Load(call.arguments.swap_remove(0)),
            None => ExprKind::Construct {
                call: Box::new(call),
                zero_first,
            },
        };
        Ok(self.fold_if_immediate(Expr::prvalue(kind, self.program[class].ty, span)))
    }
}
