//! The bodies that the compiler writes: each does to every part of a class what is asked of the whole.

use super::SpecialMember::*;
use super::Synthesized;
use crate::convert::Initializer;
use crate::prelude::*;

impl Sema<'_> {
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
                kind: StmtKind::Return {
                    value: Some(value),
                    local: None,
                },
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
                let given = self.inherited_initializers(class, target, &forwarded, span)?;
                body.initializers = self.constructor_initializers(class, given, span)?;
            }
            Synthesized::ClosureConversion(invoker) => {
                let invoker = self.function_expr(invoker, span);
                body.statements = returning(self.rvalue(invoker)?)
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

    /// The arguments go to `target`, in a direct base. That leaves virtual bases to `class`, so they
    /// also go to each virtual base that the constructor is inherited through.
    fn inherited_initializers(
        &mut self,
        class: ClassId,
        target: FunctionId,
        arguments: &[Operand],
        span: Span,
    ) -> Checked<Vec<(Subobject, Expr)>> {
        let (mut given, mut next) = (Vec::new(), Some(target));
        while let Some(constructor) = next
            && let Parent::Class(base) = self.program[constructor].parent
        {
            if constructor == target || self.virtual_bases(class).contains(&base) {
                let value = self.construct_with(base, constructor, arguments, false, span)?;
                given.push((Subobject::Base(base), value));
            }
            next = match self.functions[constructor].synthesized {
                Some(Synthesized::Inherited(further)) => Some(further),
                _ => None,
            };
        }
        Ok(given)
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

    fn subobject_of(&mut self, object: &Expr, part: Subobject) -> Checked<Expr> {
        match part {
            Subobject::Base(base)
                if self
                    .types()
                    .class(object.ty)
                    .is_some_and(|class| self.virtual_bases(class).contains(&base)) =>
            {
                self.convert_to_base(object.clone(), base)
            }
            Subobject::Base(base) => Ok(self.convert_to_direct_base(object.clone(), base)),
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
                _ if self.types().is_reference(self.program.subobject_type(part)) => from,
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
            if self.types().is_reference(self.program.subobject_type(part)) {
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
            kind: StmtKind::Return {
                value: Some(this),
                local: None,
            },
            span,
        });
        Ok(statements)
    }

    fn memberwise_equality(&mut self, class: ClassId, left: &Expr, right: &Expr) -> Checked<Expr> {
        let span = right.span;
        let mut all = Expr::integer(1, Type::BOOL, span);
        for part in self.subobjects(class) {
            if self.types().is_array(self.program.subobject_type(part)) {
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
            prologue: Vec::new(),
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
                    self.destructor_of(self.program.subobject_type(part), span)?
                        .map(|function| (part, function)),
                );
            }
        }
        Ok(destructors)
    }
}
