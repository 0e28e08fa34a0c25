//! Expressions in patterns, which cannot be checked and so are only recorded.

use ast::ExprKind as Written;

use crate::prelude::*;

impl Sema<'_> {
    /// The record of `written`, if it depends on a template parameter that stands for itself.
    pub(crate) fn as_dependent(
        &mut self,
        written: &ast::Expr,
    ) -> Checked<Option<Rc<DependentExpr>>> {
        if !self.cx.place.in_pattern {
            return Ok(None);
        }
        let before = self.uses.dependent;
        let recorded = self.record(written)?;
        Ok((self.uses.dependent != before).then(|| Rc::new(recorded)))
    }

    pub(super) fn record(&mut self, written: &ast::Expr) -> Checked<DependentExpr> {
        self.nested(written.span, |sema| sema.record_kind(written))
    }

    fn record_kind(&mut self, written: &ast::Expr) -> Checked<DependentExpr> {
        match &written.kind {
            Written::Literal(literal) => {
                let value = self.check_literal(literal, written.span)?;
                Ok(record_constant(&value))
            }
            Written::Name(name) => self.record_name(name),
            Written::Paren(inner) => self.record(inner),
            Written::Unary(op, operand) => {
                let spelling = match op {
                    ast::UnaryOp::PreIncrement => "++_",
                    ast::UnaryOp::PreDecrement => "--_",
                    _ => op.operator().spelling(),
                };
                self.record_operator(spelling, [&**operand])
            }
            Written::Noexcept(operand) => self.record_operator("noexcept", [&**operand]),
            Written::Fold { op, left, right } => self.record_fold(*op, left, right, written.span),
            Written::Binary(op, left, right) => {
                self.record_operator(op.spelling(), [&**left, right])
            }
            Written::Assign(op, left, right) => self.record_operator(
                op.map_or("=", ast::BinaryOp::assignment_spelling),
                [&**left, right],
            ),
            Written::Conditional {
                condition,
                then: Some(then),
                otherwise,
            } => self.record_operator("?", [&**condition, then, otherwise]),
            Written::Index(array, index) => self.record_operator("[]", [&**array, index]),
            Written::Sizeof(ast::TypeOrExpr::Expr(operand)) => {
                self.record_operator("sizeof", [&**operand])
            }
            Written::Sizeof(ast::TypeOrExpr::Type(ty)) => {
                let ty = self.resolve_type(ty)?;
                Ok(match ty.is_arithmetic() {
                    true => {
                        record_constant(&self.size_constant(self.program.size_of(ty), written.span))
                    }
                    false => DependentExpr::SizeofType(ty),
                })
            }
            Written::Alignof(ast::TypeOrExpr::Type(ty)) => {
                self.resolve_type(ty).map(DependentExpr::AlignofType)
            }
            Written::Call { callee, arguments } => Ok(DependentExpr::Call {
                callee: Rc::new(self.record(callee)?),
                arguments: self.record_all(arguments)?,
            }),
            Written::Member {
                object,
                is_arrow,
                name,
            } => Ok(DependentExpr::Member {
                object: Rc::new(self.record(object)?),
                is_arrow: *is_arrow,
                name: self.lookup_name(&name.last)?,
                arguments: self.record_arguments(name)?,
            }),
            Written::Cast(kind, ty, operand) => Ok(DependentExpr::Cast {
                form: match kind {
                    ast::CastKind::Static => CastForm::Static,
                    ast::CastKind::Reinterpret => CastForm::Reinterpret,
                    ast::CastKind::Const => CastForm::Const,
                    _ => CastForm::Plain,
                },
                ty: self.resolve_type(ty)?,
                operands: vec![self.record(operand)?],
            }),
            Written::Construct {
                ty,
                arguments,
                is_braced,
            } => {
                let (ty, operands) = (self.resolve_type(ty)?, self.record_all(arguments)?);
                let is_list = *is_braced && !ty.is_arithmetic();
                let form = if is_list {
                    CastForm::Braced
                } else {
                    CastForm::Plain
                };
                Ok(DependentExpr::Cast { form, ty, operands })
            }
            Written::SizeofPack(name) => Ok(self.record_pack_length(*name)),
            Written::TypeTrait(_, arguments) => {
                self.written_arguments(arguments)?;
                Ok(self.opaque(written.span))
            }
            Written::This => Ok(self.opaque(written.span)),
            _ => {
                // It is safe to take anything as dependent: each instance checks it afresh.
                self.uses.dependent += 1;
                Ok(self.opaque(written.span))
            }
        }
    }

    /// An expression that is known only by its text, so that two declarations can still agree on it.
    pub(crate) fn opaque(&mut self, span: Span) -> DependentExpr {
        let text = self
            .session
            .sources
            .text_of(span)
            .split_whitespace()
            .collect();
        DependentExpr::Opaque(*self.opaque_expressions.entry(text).or_insert(span))
    }

    fn record_operator<const N: usize>(
        &mut self,
        spelling: &'static str,
        operands: [&ast::Expr; N],
    ) -> Checked<DependentExpr> {
        let operands = operands
            .into_iter()
            .map(|operand| self.record(operand))
            .collect::<Checked<_>>()?;
        Ok(DependentExpr::Operator { spelling, operands })
    }

    fn record_fold(
        &mut self,
        op: ast::Operator,
        left: &Option<Box<ast::Expr>>,
        right: &Option<Box<ast::Expr>>,
        span: Span,
    ) -> Checked<DependentExpr> {
        let (mut operands, mut starts_left) = (Vec::new(), true);
        for (side, is_left) in [(left, true), (right, false)] {
            let Some(side) = side else { continue };
            match self.expand(span, |sema| sema.record(side)) {
                Ok(elements) => {
                    starts_left = !is_left;
                    operands.extend(elements.into_iter().map(|(element, _)| element));
                }
                Err(_) => operands.push(self.record(side)?),
            }
        }
        let spelling = op.spelling();
        Ok(DependentExpr::Fold {
            spelling,
            starts_left,
            operands,
        })
    }

    fn record_all(&mut self, list: &[ast::Expr]) -> Checked<Vec<DependentExpr>> {
        let mut all = Vec::new();
        for written in list {
            let Written::PackExpansion(pattern) = &written.kind else {
                all.push(self.record(written)?);
                continue;
            };
            for (element, is_still_pack) in
                self.expand(written.span, |sema| sema.record(pattern))?
            {
                all.push(if is_still_pack {
                    DependentExpr::Expansion(Rc::new(element))
                } else {
                    element
                });
            }
        }
        Ok(all)
    }

    fn record_pack_length(&mut self, name: ast::Identifier) -> DependentExpr {
        let found = self.lookup(Name::Identifier(name.symbol), Want::Anything);
        let Some(Entity::Argument(pack @ TemplateArgument::Pack(elements))) = found.first() else {
            return DependentExpr::Opaque(name.span);
        };
        self.uses.dependent += u32::from(self.is_dependent_argument(pack));
        let index = match &elements[..] {
            [TemplateArgument::Expansion(pattern)] => self.as_parameter(pattern),
            _ => None,
        };
        index.map_or(DependentExpr::Opaque(name.span), DependentExpr::SizeofPack)
    }

    /// The index of the parameter that `argument` is, if it is nothing more.
    pub(super) fn as_parameter(&self, argument: &TemplateArgument) -> Option<u32> {
        match argument {
            TemplateArgument::Type(ty) => match *self.types().kind(*ty) {
                TypeKind::Dependent(DependentType::Parameter(index)) => Some(index),
                _ => None,
            },
            TemplateArgument::Dependent(expr) => match **expr {
                DependentExpr::Parameter(index) => Some(index),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn record_name(&mut self, written: &ast::Name) -> Checked<DependentExpr> {
        let (qualifier, name) = (
            self.qualifier_of(written)?,
            self.lookup_name(&written.last)?,
        );
        if self.dependent_qualifier(qualifier).is_none() {
            let found = self.lookup_after(qualifier, name, Want::Anything, written.span)?;
            // A name that is not found may be a function that the arguments will bring.
            match found
                .first()
                .map(|_| self.select(&found, qualifier, name, written.span))
                .transpose()?
            {
                Some(Entity::Argument(TemplateArgument::Dependent(expr))) => {
                    return Ok((*expr).clone());
                }
                Some(Entity::Argument(TemplateArgument::Integer { ty, value })) => {
                    return Ok(DependentExpr::Integer { ty, value });
                }
                Some(Entity::Enumerator(Enumerator {
                    enumeration, value, ..
                })) => {
                    return Ok(DependentExpr::Integer {
                        ty: self.program[enumeration].ty,
                        value,
                    });
                }
                Some(Entity::Variable(variable))
                    if let Some(value) = self.literal_value(variable) =>
                {
                    return Ok(record_constant(&value));
                }
                _ => {}
            }
        }
        Ok(DependentExpr::Name {
            qualifier,
            name,
            arguments: self.record_arguments(written)?,
        })
    }

    /// The template arguments at the end of `written`, if it has any.
    fn record_arguments(&mut self, written: &ast::Name) -> Checked<Option<Arguments>> {
        let Some(arguments) = &written.last.arguments else {
            return Ok(None);
        };
        let arguments = self.written_arguments(arguments)?.into_iter();
        arguments
            .map(|it| self.unconverted(it))
            .collect::<Checked<_>>()
            .map(Some)
    }
}

fn record_constant(value: &Expr) -> DependentExpr {
    match *value.kind {
        ExprKind::Integer(integer) => DependentExpr::Integer {
            ty: value.ty,
            value: integer,
        },
        ExprKind::Zero => DependentExpr::Integer {
            ty: value.ty,
            value: 0,
        },
        ExprKind::Float(bits) => DependentExpr::Float { ty: value.ty, bits },
        _ => DependentExpr::Opaque(value.span),
    }
}
