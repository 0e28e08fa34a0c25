//! Expressions: from syntax to typed trees, bottom up.

mod allocation;
mod assign;
mod builtin;
mod call;
mod capture;
mod cast;
mod conditional;
mod function;
mod lambda;
mod literal;
mod member;
mod mentions;
mod name;
mod noexcept;
mod operator;
mod overloaded;
mod query;

use ast::ExprKind as Written;
use smallvec::SmallVec;

pub(crate) use capture::Closure;

use crate::prelude::*;
use crate::template::WrittenArgument;

/// A checked piece of an expression. Some pieces have no type until they are used.
#[derive(Clone)]
pub(crate) enum Operand {
    Value(Expr),
    List(Rc<List>),
    Overloads(Rc<Overloads>),
    /// `.field = value` or `[index] = value`, inside a list.
    Designated(Designator, Rc<Operand>),
}

/// `{a, b}`.
pub(crate) struct List {
    pub elements: Vec<Operand>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Designator {
    Field(ast::Identifier),
    Index(u64, Span),
}

/// The name of one or more functions, before it is known which.
#[derive(Clone)]
pub(crate) struct Overloads {
    pub name: Name,
    pub span: Span,
    pub functions: SmallVec<[Entity; 2]>,
    pub template_arguments: Option<Vec<WrittenArgument>>,
    /// The `x` of `x.f`.
    pub object: Option<Expr>,
    /// A qualified name is not called virtually.
    pub is_qualified: bool,
    /// Whether the arguments of a call may bring more functions.
    pub is_open: bool,
    /// Whether `&` was applied.
    pub is_address: bool,
}

impl Overloads {
    pub fn named(name: Name, span: Span) -> Self {
        Overloads {
            name,
            span,
            functions: SmallVec::new(),
            template_arguments: None,
            object: None,
            is_qualified: false,
            is_open: false,
            is_address: false,
        }
    }
}

impl Operand {
    pub fn span(&self) -> Span {
        match self {
            Operand::Value(value) => value.span,
            Operand::List(list) => list.span,
            Operand::Overloads(overloads) => overloads.span,
            Operand::Designated(Designator::Field(name), _) => name.span,
            Operand::Designated(Designator::Index(_, span), _) => *span,
        }
    }

    pub fn as_value(&self) -> Option<&Expr> {
        match self {
            Operand::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.as_value()
            .is_some_and(|value| value.ty.unqualified() == Type::UNKNOWN)
    }
}

impl From<Expr> for Operand {
    fn from(value: Expr) -> Self {
        Operand::Value(value)
    }
}

impl From<Overloads> for Operand {
    fn from(overloads: Overloads) -> Self {
        Operand::Overloads(Rc::new(overloads))
    }
}

impl Sema<'_> {
    /// Checks an expression that must have a type of its own.
    pub(crate) fn check_expr(&mut self, written: &ast::Expr) -> Checked<Expr> {
        match self.check_operand(written)? {
            Operand::Value(value) => Ok(value),
            other => {
                let value = self.value_of(&other);
                self.recover(value, written.span, Expr::unknown)
            }
        }
    }

    pub(crate) fn check_operand(&mut self, written: &ast::Expr) -> Checked<Operand> {
        let operand = self.nested(written.span, |sema| sema.check_any(written));
        self.recover(operand, written.span, |span| Expr::unknown(span).into())
    }

    /// In host code an error only makes its expression unknown, so the rest is still read.
    fn recover<T>(
        &mut self,
        result: Checked<T>,
        span: Span,
        unknown: impl FnOnce(Span) -> T,
    ) -> Checked<T> {
        match result {
            Err(error) if self.cx.is_host => {
                self.host_log.note_skipped(span, error);
                Ok(unknown(span))
            }
            result => result,
        }
    }

    /// Checks the elements of an argument list or braced list, and expands their packs.
    pub(crate) fn check_operands(&mut self, written: &[ast::Expr]) -> Checked<Vec<Operand>> {
        let mut operands = Vec::with_capacity(written.len());
        for element in written {
            match &element.kind {
                Written::PackExpansion(pattern) => {
                    match self.expand(element.span, |sema| sema.check_operand(pattern)) {
                        Ok(elements) => {
                            operands.extend(elements.into_iter().map(|(operand, _)| operand))
                        }
                        Err(error) => operands.push(
                            self.recover(Err(error), element.span, Expr::unknown)?
                                .into(),
                        ),
                    }
                }
                _ => operands.push(self.check_operand(element)?),
            }
        }
        Ok(operands)
    }

    pub(crate) fn value_of(&mut self, operand: &Operand) -> Checked<Expr> {
        match operand {
            Operand::Value(value) => Ok(value.clone()),
            Operand::Overloads(overloads) => self.resolve_alone(overloads),
            _ => fail!(
                operand.span(),
                "a braced list has no type, so it cannot be used here"
            ),
        }
    }

    /// The result of an unknown operation in host code. The functions that its operands name
    /// count as used, since that is how a kernel is passed to `cudaFuncSetAttribute`.
    pub(crate) fn absorb(&mut self, operands: &[Operand], span: Span) -> Expr {
        for (index, operand) in operands.iter().enumerate() {
            match operand {
                Operand::Value(value) => self.hand_to_unread_code(value, &operands[index + 1..]),
                Operand::List(list) => _ = self.absorb(&list.elements, span),
                Operand::Overloads(overloads) => _ = self.resolve_alone(overloads),
                Operand::Designated(_, value) => _ = self.absorb(std::slice::from_ref(value), span),
            }
        }
        Expr::unknown(span)
    }

    pub(crate) fn show_operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Value(value) => self.show(value.ty),
            Operand::Overloads(overloads) => self.show(overloads.name),
            Operand::List(_) | Operand::Designated(..) => "{...}".to_owned(),
        }
    }

    /// The kinds of expression that may give something other than a value.
    fn check_any(&mut self, written: &ast::Expr) -> Checked<Operand> {
        let span = written.span;
        match &written.kind {
            Written::Name(name) => self
                .check_name(name, false)
                .inspect_err(|_| self.note_unread_name(name)),
            Written::Member {
                object,
                is_arrow,
                name,
            } => self.check_member(object, *is_arrow, name, span),
            Written::Unary(ast::UnaryOp::AddressOf, operand) => {
                self.check_address_of(operand, span)
            }
            Written::Paren(inner) => Ok(match self.check_operand(inner)? {
                Operand::Overloads(overloads) => Overloads {
                    is_open: false,
                    ..(*overloads).clone()
                }
                .into(),
                other => other,
            }),
            Written::InitList(elements) => Ok(Operand::List(Rc::new(List {
                elements: self.check_operands(elements)?,
                span,
            }))),
            Written::Designated(designators, value) => self.check_designated(designators, value),
            _ => self.check_value(written).map(Operand::Value),
        }
    }

    fn check_designated(
        &mut self,
        designators: &[ast::Designator],
        value: &ast::Expr,
    ) -> Checked<Operand> {
        let (designator, rest) = match designators {
            [] => return self.check_operand(value),
            [ast::Designator::Field(name), rest @ ..] => (Designator::Field(*name), rest),
            [ast::Designator::Index(index), rest @ ..] => (
                Designator::Index(self.constant_integer(index)? as u64, index.span),
                rest,
            ),
        };
        let inner = self.check_designated(rest, value)?;
        let inner = if rest.is_empty() {
            inner
        } else {
            Operand::List(Rc::new(List {
                elements: vec![inner],
                span: value.span,
            }))
        };
        Ok(Operand::Designated(designator, Rc::new(inner)))
    }

    fn check_value(&mut self, written: &ast::Expr) -> Checked<Expr> {
        let span = written.span;
        match &written.kind {
            Written::Literal(literal) => self.check_literal(literal, span),
            Written::UserLiteral(literal) => self.check_user_literal(literal, span),
            Written::This => self.this_pointer(span),
            Written::Unary(op, operand) => self.check_unary(*op, operand, span),
            Written::Binary(op, left, right) => self.check_binary(*op, left, right, span),
            Written::Assign(op, target, value) => self.check_assignment(*op, target, value, span),
            Written::Conditional {
                condition,
                then,
                otherwise,
            } => self.check_conditional(condition, then.as_deref(), otherwise, span),
            Written::Call { callee, arguments } => self.check_call(callee, arguments, span),
            Written::Launch {
                kernel,
                configuration,
                arguments,
            } => self.check_launch(kernel, configuration, arguments, span),
            Written::Index(array, index) => self.check_subscript(array, index, span),
            Written::Cast(kind, ty, operand) => self.check_cast(*kind, ty, operand, span),
            Written::Construct {
                ty,
                arguments,
                is_braced,
            } => self.check_construction(ty, arguments, *is_braced, span),
            Written::Fold { op, left, right } => {
                self.check_fold(*op, left.as_deref(), right.as_deref(), span)
            }
            Written::Sizeof(operand) => self.check_sizeof(operand, span),
            Written::Alignof(operand) => self.check_alignof(operand, span),
            Written::SizeofPack(name) => self
                .pack_length(*name)
                .map(|length| self.size_constant(length as u64, span)),
            Written::Noexcept(operand) => self.check_noexcept(operand, span),
            Written::Offsetof(ty, path) => self.check_offsetof(ty, path, span),
            Written::TypeTrait(question, arguments) => {
                self.check_type_trait(*question, arguments, span)
            }
            Written::Requires(requires) => self.check_requires(requires, span),
            Written::Lambda(lambda) => self.check_lambda(lambda, span),
            Written::New(new) => self.check_new(new, span),
            Written::Delete {
                is_global,
                is_array,
                operand,
            } => self.check_delete(*is_global, *is_array, operand, span),
            Written::Statements(statements) => self.check_statement_expression(statements, span),
            Written::Throw(Some(thrown)) if self.cx.is_host => {
                self.check_expr(thrown).map(|_| Expr::unknown(span))
            }
            Written::Throw(_) => fail!(span, "device code cannot throw exceptions"),
            Written::Typeid(_) => fail!(span, "device code cannot use `typeid`"),
            Written::PackExpansion(_) => fail!(span, "a pack can be expanded only in a list"),
            Written::Name(_)
            | Written::Member { .. }
            | Written::Paren(_)
            | Written::InitList(_)
            | Written::Designated(..) => self.check_expr(written),
        }
    }
}
