//! The member functions that the compiler declares and writes by itself.
//!
//! They are declared when first looked up, and written when first used. One that cannot be
//! written is thereby deleted. For plain structs neither ever happens.

use crate::convert::Initializer;
use crate::prelude::*;
use SpecialMember::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecialMember {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

/// A function whose body the compiler writes.
#[derive(Clone, Copy)]
pub(crate) enum Synthesized {
    Special(SpecialMember),
    /// A defaulted `operator==`, a member or a friend.
    Equality,
    /// A constructor that passes its arguments on to this one of a base.
    Inherited(FunctionId),
    /// A lambda's conversion to a pointer to this function.
    ClosureConversion(FunctionId),
    /// The static function that stands for this `operator()` of a lambda.
    ClosureInvoker(FunctionId),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Provision {
    #[default]
    Undeclared,
    Implicit,
    Defaulted,
    Deleted,
    Provided,
}

/// Which special members a class declares, and how.
#[derive(Clone, Default)]
pub(super) struct Provisions {
    members: [Provision; 6],
    pub has_constructor: bool,
    /// It has a constructor that is neither defaulted nor deleted.
    pub has_provided_constructor: bool,
    /// It, or a part of it, declares a move, which may delete its implicit copies.
    pub has_move: bool,
    /// It has a constructor or assignment template, which may be a better way to copy it.
    has_template: bool,
    /// The implicit ones have been declared too.
    is_complete: bool,
}

impl Provisions {
    pub fn is_declared(&self, member: SpecialMember) -> bool {
        !matches!(
            self.members[member as usize],
            Provision::Undeclared | Provision::Implicit
        )
    }

    pub fn is_provided(&self, member: SpecialMember) -> bool {
        self.members[member as usize] == Provision::Provided
    }

    /// Whether the user has provided or deleted it.
    pub fn is_by_user(&self, member: SpecialMember) -> bool {
        matches!(
            self.members[member as usize],
            Provision::Provided | Provision::Deleted
        )
    }
}

impl Sema<'_> {
    /// Which special member `function` is, if any.
    pub(crate) fn special_member(&self, function: FunctionId) -> Option<SpecialMember> {
        let Function {
            name,
            parent: Parent::Class(class),
            instance: None,
            ..
        } = self.program[function]
        else {
            return None;
        };
        let parameters = &self.program.signature(function).parameters;
        let first = parameters.first().copied();
        let takes_own_class = first.is_some_and(|ty| {
            self.types().class(self.types().without_reference(ty)) == Some(class)
        });
        let is_move =
            first.is_some_and(|ty| matches!(self.types().kind(ty), TypeKind::RvalueReference(_)));
        match name {
            Name::Destructor => Some(Destructor),
            Name::Constructor if first.is_none() => Some(DefaultConstructor),
            Name::Constructor
                if takes_own_class
                    && (parameters.len() == 1 || self.has_default_argument(function, 1)) =>
            {
                Some(if is_move {
                    MoveConstructor
                } else {
                    CopyConstructor
                })
            }
            Name::Operator("=") if takes_own_class => Some(if is_move {
                MoveAssignment
            } else {
                CopyAssignment
            }),
            _ => None,
        }
    }

    pub(super) fn note_provision(
        &mut self,
        class: ClassId,
        function: FunctionId,
        body: Option<&ast::FunctionBody>,
    ) {
        let provision = match body {
            Some(ast::FunctionBody::Default) => Provision::Defaulted,
            Some(ast::FunctionBody::Delete) => Provision::Deleted,
            _ => Provision::Provided,
        };
        if self.program[function].name == Name::Constructor {
            self.note_constructor(class, provision == Provision::Provided);
        }
        if let Some(member) = self.special_member(function) {
            let slot = &mut self.classes[class].provisions.members[member as usize];
            if *slot != Provision::Provided {
                *slot = provision;
            }
        }
    }

    pub(crate) fn note_member_template(&mut self, class: ClassId, name: Name) {
        self.classes[class].provisions.has_template |=
            matches!(name, Name::Constructor | Name::Operator("="));
        if name == Name::Constructor {
            self.note_constructor(class, true);
        }
    }

    fn note_constructor(&mut self, class: ClassId, is_provided: bool) {
        let provisions = &mut self.classes[class].provisions;
        provisions.has_constructor = true;
        provisions.has_provided_constructor |= is_provided;
    }

    /// Whether objects of `class` can be copied, or assigned, without asking which function does it.
    pub(crate) fn is_copied_plainly(&self, class: ClassId, is_assignment: bool) -> bool {
        let properties = self.program[class].properties;
        let provisions = &self.classes[class].provisions;
        !provisions.has_move
            && !provisions.has_template
            && if is_assignment {
                properties.has_trivial_assignment
            } else {
                properties.has_trivial_copy_constructor
            }
    }

    /// Declares the special members that `class` has without saying so.
    pub(crate) fn declare_special_members(&mut self, class: ClassId) {
        let provisions = self.classes[class].provisions.clone();
        if provisions.is_complete || !self.program[class].is_complete {
            return;
        }
        self.classes[class].provisions.is_complete = true;
        let any_declared = |members: &[SpecialMember]| {
            members.iter().any(|&member| provisions.is_declared(member))
        };
        let moves = any_declared(&[MoveConstructor, MoveAssignment]);
        let manages_itself = moves || any_declared(&[CopyConstructor, CopyAssignment, Destructor]);
        for member in [
            DefaultConstructor,
            CopyConstructor,
            MoveConstructor,
            CopyAssignment,
            MoveAssignment,
            Destructor,
        ] {
            let is_suppressed = match member {
                DefaultConstructor => provisions.has_constructor,
                MoveConstructor | MoveAssignment => manages_itself,
                CopyConstructor | CopyAssignment | Destructor => false,
            };
            if provisions.members[member as usize] == Provision::Undeclared && !is_suppressed {
                let function = self.declare_implicitly(class, member);
                self.program[function].is_deleted =
                    moves && matches!(member, CopyConstructor | CopyAssignment);
            }
        }
    }

    pub(super) fn declare_implicitly(
        &mut self,
        class: ClassId,
        member: SpecialMember,
    ) -> FunctionId {
        let Class { ty, span, .. } = self.program[class];
        let types = self.types_mut();
        let (name, result) = match member {
            Destructor => (Name::Destructor, Type::VOID),
            CopyAssignment | MoveAssignment => (Name::Operator("="), types.lvalue_reference_to(ty)),
            _ => (Name::Constructor, Type::VOID),
        };
        let parameters = match member {
            CopyConstructor | CopyAssignment => {
                vec![types.lvalue_reference_to(ty.with(Qualifiers::CONST))]
            }
            MoveConstructor | MoveAssignment => vec![types.rvalue_reference_to(ty)],
            DefaultConstructor | Destructor => Vec::new(),
        };
        let function_type = types.function(Signature::new(result, parameters));
        let function = self.synthesized_member(
            class,
            name,
            function_type,
            Synthesized::Special(member),
            span,
        );
        self.classes[class].provisions.members[member as usize] = Provision::Implicit;
        self.add_to_scope(self.classes[class].scope, name, Entity::Function(function))
            .access = Access::Public;
        self.find_overridden(class, function, false);
        function
    }

    pub(crate) fn synthesized_member(
        &mut self,
        class: ClassId,
        name: Name,
        ty: Type,
        kind: Synthesized,
        span: Span,
    ) -> FunctionId {
        let function = self.bare_function(name, Parent::Class(class), ty, span);
        self.program[function].is_library = self.is_library_span(span);
        (
            self.functions[function].synthesized,
            self.functions[function].is_noexcept,
        ) = (Some(kind), true);
        function
    }

    /// Handles `= default`.
    pub(crate) fn define_as_default(&mut self, function: FunctionId) -> Checked<()> {
        let kind = match (self.special_member(function), self.program[function].name) {
            (Some(member), _) => Synthesized::Special(member),
            (None, Name::Operator("==")) => Synthesized::Equality,
            _ => return unsupported(self.program[function].span, "defaulting this function"),
        };
        (
            self.functions[function].synthesized,
            self.functions[function].is_noexcept,
        ) = (Some(kind), true);
        Ok(())
    }

    /// The special member that `function` is, if calling it does nothing or only copies bytes.
    pub(crate) fn trivial_member(&self, function: FunctionId) -> Option<SpecialMember> {
        let (Some(Synthesized::Special(member)), Parent::Class(class)) = (
            self.functions[function].synthesized,
            self.program[function].parent,
        ) else {
            return None;
        };
        let properties = self.program[class].properties;
        let is_trivial = match member {
            DefaultConstructor => properties.has_trivial_default_constructor,
            CopyConstructor | MoveConstructor => properties.has_trivial_copy_constructor,
            CopyAssignment | MoveAssignment => properties.has_trivial_assignment,
            Destructor => properties.has_trivial_destructor,
        };
        is_trivial.then_some(member)
    }

    /// Whether only an attempt to write `function` can tell if it is deleted.
    pub(crate) fn may_be_deleted(&self, function: FunctionId) -> bool {
        let has_move = matches!(self.program[function].parent, Parent::Class(class) if self.classes[class].provisions.has_move);
        self.functions[function].synthesized.is_some()
            && (has_move || self.trivial_member(function).is_none())
    }

    /// The function that destroys an object of type `ty`, or each element of it, if one must run.
    pub(crate) fn destructor_of(&mut self, ty: Type, span: Span) -> Checked<Option<FunctionId>> {
        let class = self.types().class(self.types().innermost_element(ty));
        let Some(class) =
            class.filter(|&class| !self.program[class].properties.has_trivial_destructor)
        else {
            return Ok(None);
        };
        self.require_complete(ty, span)?;
        let found = self.lookup_member(class, Name::Destructor, Want::Anything, span)?;
        let Entity::Function(destructor) = self.select(&found, None, Name::Destructor, span)?
        else {
            return Ok(None);
        };
        self.use_function(destructor, span)?;
        Ok(self
            .trivial_member(destructor)
            .is_none()
            .then_some(destructor))
    }

    /// The constructor of `class` that forwards to `inherited`, a constructor of one of its bases.
    pub(crate) fn inheriting_constructor(
        &mut self,
        class: ClassId,
        inherited: FunctionId,
    ) -> FunctionId {
        let Function {
            parent: Parent::Class(owner),
            ty,
            span,
            ..
        } = self.program[inherited]
        else {
            return inherited;
        };
        let Some(base) = self
            .base_path(class, owner)
            .and_then(|path| path.first().copied())
        else {
            return inherited;
        };
        if let Some(&known) = self.inheriting_constructors.get(&(class, inherited)) {
            return known;
        }
        let target = self.inheriting_constructor(base, inherited);
        let function = self.synthesized_member(
            class,
            Name::Constructor,
            ty,
            Synthesized::Inherited(target),
            span,
        );
        self.program[function].instance = self.program[inherited].instance.clone();
        self.functions[function].declarations = self.functions[inherited].declarations.clone();
        self.inheriting_constructors
            .insert((class, inherited), function);
        function
    }

    /// Writes the body of `function`, a member of `class`.
    pub(crate) fn synthesize(
        &mut self,
        class: ClassId,
        function: FunctionId,
        kind: Synthesized,
    ) -> Checked<Body> {
        let span = self.program[function].span;
        let mut body = Body::default();
        let mut arguments = Vec::new();
        for ty in self.program.signature(function).parameters.clone() {
            let parameter = self.new_local(None, ty, span);
            self.program[parameter].is_parameter = true;
            body.parameters.push(parameter);
            let value = self.variable_expr(parameter, span)?;
            let is_lvalue = matches!(self.types().kind(ty), TypeKind::LvalueReference(_));
            arguments.push(if is_lvalue {
                value
            } else {
                self.as_xvalue(value)
            });
        }
        let returning = |value| {
            vec![Stmt {
                kind: StmtKind::Return(Some(value)),
                span,
            }]
        };
        let forwarded: Vec<Operand> = arguments.iter().cloned().map(Operand::Value).collect();
        match kind {
            Synthesized::Special(DefaultConstructor) => {
                body.initializers = self.constructor_initializers(class, Vec::new(), span)?
            }
            Synthesized::Special(CopyConstructor | MoveConstructor) => {
                body.initializers = self.memberwise_copy(class, &arguments[0])?
            }
            Synthesized::Special(CopyAssignment | MoveAssignment) => {
                body.statements = self.memberwise_assignment(class, &arguments[0])?
            }
            Synthesized::Special(Destructor) => {
                body.destructors = self.subobject_destructors(class, span)?
            }
            Synthesized::Equality => {
                let left = if self.program[function].has_this {
                    self.this_object(span)?
                } else {
                    arguments.remove(0)
                };
                let right = arguments
                    .pop()
                    .ok_or_else(|| error!(span, "`operator==` needs two operands"))?;
                body.statements = returning(self.memberwise_equality(class, &left, &right)?);
            }
            Synthesized::Inherited(target) => {
                let Parent::Class(base) = self.program[target].parent else {
                    return Ok(body);
                };
                let value = self.construct_with(base, target, &forwarded, false, span)?;
                body.initializers = self.constructor_initializers(
                    class,
                    vec![(Subobject::Base(base), value)],
                    span,
                )?;
            }
            Synthesized::ClosureConversion(invoker) => {
                body.statements = returning(self.rvalue(self.function_expr(invoker, span))?)
            }
            Synthesized::ClosureInvoker(operator) => {
                let closure = Expr::prvalue(
                    ExprKind::Aggregate(Vec::new()),
                    self.program[class].ty,
                    span,
                );
                body.statements = returning(self.call_function(
                    operator,
                    Some(closure),
                    &forwarded,
                    false,
                    span,
                )?);
            }
        }
        Ok(body)
    }

    /// The parts that a constructor of `class` makes, in order: virtual bases come first.
    pub(crate) fn constructed_parts(&self, class: ClassId) -> Vec<Subobject> {
        let shared: Vec<Subobject> = self
            .virtual_bases(class)
            .iter()
            .copied()
            .map(Subobject::Base)
            .collect();
        let own = self
            .subobjects(class)
            .into_iter()
            .filter(|part| !shared.contains(part));
        shared.iter().copied().chain(own).collect()
    }

    /// The direct bases and the fields of `class`.
    pub(crate) fn subobjects(&self, class: ClassId) -> Vec<Subobject> {
        let bases = self.program[class]
            .bases
            .iter()
            .map(|base| Subobject::Base(base.class));
        bases
            .chain(self.data_fields(class).into_iter().map(Subobject::Field))
            .collect()
    }

    pub(crate) fn subobject_type(&self, part: Subobject) -> Type {
        match part {
            Subobject::Base(base) => self.program[base].ty,
            Subobject::Field(field) => self.program[field].ty,
        }
    }

    fn subobject_of(&mut self, object: &Expr, part: Subobject) -> Checked<Expr> {
        match part {
            Subobject::Base(base)
                if self
                    .types()
                    .class(object.ty)
                    .is_some_and(|class| self.virtual_bases(class).contains(&base)) =>
            {
                self.to_base(object.clone(), base)
            }
            Subobject::Base(base) => Ok(self.to_direct_base(object.clone(), base)),
            Subobject::Field(field) => self.field_of(object.clone(), field, object.span),
        }
    }

    fn memberwise_copy(
        &mut self,
        class: ClassId,
        source: &Expr,
    ) -> Checked<Vec<(InitializerTarget, Expr)>> {
        if self.program[class].is_union {
            return Ok(vec![(
                InitializerTarget::Whole,
                Expr::prvalue(
                    ExprKind::Load(source.clone()),
                    self.program[class].ty,
                    source.span,
                ),
            )]);
        }
        let mut initializers = Vec::new();
        for part in self.constructed_parts(class) {
            let from = self.subobject_of(source, part)?;
            let value = match part {
                _ if self.types().is_reference(self.subobject_type(part)) => from,
                Subobject::Base(base) => {
                    self.initialize_base(base, Initializer::Direct(vec![from.into()]), source.span)?
                }
                Subobject::Field(_) => self.copy_object(from)?,
            };
            initializers.push((InitializerTarget::Subobject(part), value));
        }
        Ok(initializers)
    }

    /// A prvalue that is a copy of the glvalue `source`, which may be an array.
    pub(crate) fn copy_object(&mut self, source: Expr) -> Checked<Expr> {
        let (ty, span) = (source.ty.unqualified(), source.span);
        let Some(element) = self.types().element(source.ty) else {
            return self.initialize(ty, Initializer::Direct(vec![source.into()]), span);
        };
        let element = self.copy_object(Expr::new(
            ExprKind::SourceElement,
            element,
            source.category,
            span,
        ))?;
        let kind = if matches!(*element.kind, ExprKind::Load(_)) {
            ExprKind::Load(source)
        } else {
            ExprKind::ArrayCopy { source, element }
        };
        Ok(Expr::prvalue(kind, ty, span))
    }

    fn memberwise_assignment(&mut self, class: ClassId, source: &Expr) -> Checked<Vec<Stmt>> {
        let span = source.span;
        let this = self.this_object(span)?;
        let mut statements = Vec::new();
        for part in self.subobjects(class) {
            if self.types().is_reference(self.subobject_type(part)) {
                fail!(
                    span,
                    "a member of `{}` is a reference, which cannot be assigned",
                    self.show(class)
                );
            }
            let (to, from) = (
                self.subobject_of(&this, part)?,
                self.subobject_of(source, part)?,
            );
            statements.push(self.assign_object(to, from)?);
        }
        statements.push(Stmt {
            kind: StmtKind::Return(Some(this)),
            span,
        });
        Ok(statements)
    }

    fn memberwise_equality(&mut self, class: ClassId, left: &Expr, right: &Expr) -> Checked<Expr> {
        let span = right.span;
        let mut all = Expr::integer(1, Type::BOOL, span);
        for part in self.subobjects(class) {
            if self.types().is_array(self.subobject_type(part)) {
                return unsupported(
                    span,
                    "a defaulted `operator==` of a class that holds an array",
                );
            }
            let (left, right) = (
                self.subobject_of(left, part)?,
                self.subobject_of(right, part)?,
            );
            let equal = self.binary(ast::BinaryOp::Equal, left, right, span)?;
            all = self.binary(ast::BinaryOp::LogicalAnd, all, equal, span)?;
        }
        Ok(all)
    }

    /// Assigns one glvalue to another; arrays element by element.
    fn assign_object(&mut self, to: Expr, from: Expr) -> Checked<Stmt> {
        let (span, category) = (from.span, from.category);
        let Some(length) = self.types().length(to.ty) else {
            let assignment = self.assignment(None, to, from.into(), span)?;
            return Ok(Stmt {
                kind: StmtKind::Expr(self.discard(assignment)?),
                span,
            });
        };
        let counter = self.new_local(None, self.size_type(), span);
        self.program[counter].initializer = Some(Expr::integer(0, self.size_type(), span));
        let index = self.variable_expr(counter, span)?;
        let condition = self.binary(
            ast::BinaryOp::Less,
            index.clone(),
            Expr::integer(length.into(), index.ty, span),
            span,
        )?;
        let step = self.unary(ast::UnaryOp::PreIncrement, index.clone(), span)?;
        let (to, from) = (
            self.subscript(to, index.clone().into(), span)?,
            self.subscript(from, index.into(), span)?,
        );
        let body = self.assign_object(to, Expr { category, ..from })?;
        let repeat = Loop {
            condition: Some(condition),
            tests_first: true,
            body,
            step: Some(self.discard(step)?),
            unroll: None,
        };
        let statements = [StmtKind::Declare(counter), StmtKind::Loop(Box::new(repeat))]
            .map(|kind| Stmt { kind, span });
        Ok(Stmt {
            kind: StmtKind::Block(statements.into()),
            span,
        })
    }

    /// What the destructor of `class` destroys after its own statements.
    pub(crate) fn subobject_destructors(
        &mut self,
        class: ClassId,
        span: Span,
    ) -> Checked<Vec<(Subobject, FunctionId)>> {
        let mut destructors = Vec::new();
        if !self.program[class].is_union {
            for part in self.constructed_parts(class).into_iter().rev() {
                destructors.extend(
                    self.destructor_of(self.subobject_type(part), span)?
                        .map(|function| (part, function)),
                );
            }
        }
        Ok(destructors)
    }
}
