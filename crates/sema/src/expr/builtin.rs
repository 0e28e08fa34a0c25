//! The functions that the compiler supplies itself, under the names that clang gives them.

use super::Overloads;
use crate::prelude::*;

impl Sema<'_> {
    /// Calls the builtin called `name`, if there is one.
    pub(super) fn call_builtin(
        &mut self,
        name: Name,
        operands: &[Operand],
        span: Span,
    ) -> Option<Checked<Expr>> {
        let Name::Identifier(symbol) = name else {
            return None;
        };
        let spelling = self.session.names[symbol].to_owned();
        if let Some(operation) = spelling.strip_prefix("__scoped_atomic_") {
            return Some(self.call_atomic(operation, operands, span));
        }
        let short = spelling.strip_prefix("__builtin_")?;
        if let Some((bits, ty)) = float_constant(short) {
            return Some(Ok(Expr::prvalue(ExprKind::Float(bits), ty, span)));
        }
        if let Some((builtin, signature)) = self.fixed_builtin(short) {
            return Some(self.call_with_signature(builtin, &signature, operands, span));
        }
        Some(match (short, operands) {
            ("printf", _) => self.call_printf(operands, span),
            ("expect", [value, expected]) => self.expect(value, expected),
            ("addressof", [Operand::Value(object)]) => {
                self.builtin_unary(ast::UnaryOp::AddressOf, object.clone(), span)
            }
            ("launder", [Operand::Value(pointer)]) => self.rvalue(pointer.clone()),
            ("constant_p", [Operand::Value(value)]) => {
                let is_constant = self
                    .rvalue(value.clone())
                    .and_then(|value| self.evaluate(value))
                    .is_ok();
                Ok(Expr::integer(is_constant.into(), Type::INT, span))
            }
            ("assume_aligned", [pointer, Operand::Value(alignment)]) => {
                self.assume_aligned(pointer, alignment.clone(), span)
            }
            ("nvvm_ldg", [Operand::Value(pointer)]) => self
                .pointer_operand(pointer)
                .map(|(pointer, ty)| builtin(Builtin::LoadReadOnly, vec![pointer], ty, span)),
            ("nvvm_shared_address", [Operand::Value(pointer)]) => {
                self.pointer_operand(pointer).map(|(pointer, _)| {
                    builtin(
                        Builtin::SharedAddress,
                        vec![pointer],
                        self.size_type(),
                        span,
                    )
                })
            }
            // `__builtin_sqrtf` is `sqrtf`.
            _ => {
                let name = Name::Identifier(self.session.names.intern(short));
                let library = Place {
                    is_library: true,
                    ..Place::default()
                };
                let functions = self
                    .at(library, |sema| sema.lookup(name, Want::Anything))
                    .entities;
                if !functions.first().is_some_and(|it| self.is_callable(it)) {
                    return None;
                }
                self.call_overloads(
                    &Overloads {
                        functions,
                        ..Overloads::named(name, span)
                    },
                    operands,
                    span,
                )
            }
        })
    }

    /// The builtins that have one signature.
    fn fixed_builtin(&mut self, name: &str) -> Option<(Builtin, Signature)> {
        let (to, from, size) = (
            self.types_mut().pointer_to(Type::VOID),
            self.types_mut()
                .pointer_to(Type::VOID.with(Qualifiers::CONST)),
            self.size_type(),
        );
        let (builtin, result, parameters) = match name {
            "memcpy" => (Builtin::Memcpy, to, vec![to, from, size]),
            "memmove" => (Builtin::Memmove, to, vec![to, from, size]),
            "memset" => (Builtin::Memset, to, vec![to, Type::INT, size]),
            "alloca" => (Builtin::Alloca, to, vec![size]),
            "assume" => (Builtin::Assume, Type::VOID, vec![Type::BOOL]),
            "unreachable" => (Builtin::Unreachable, Type::VOID, Vec::new()),
            "variable_arguments" => (Builtin::VariableArguments, to, Vec::new()),
            "trap" => (Builtin::Trap, Type::VOID, Vec::new()),
            "is_constant_evaluated" => (Builtin::IsConstantEvaluated, Type::BOOL, Vec::new()),
            _ => return None,
        };
        Some((builtin, Signature::new(result, parameters)))
    }

    fn call_with_signature(
        &mut self,
        which: Builtin,
        signature: &Signature,
        operands: &[Operand],
        span: Span,
    ) -> Checked<Expr> {
        if operands.len() != signature.parameters.len() {
            fail!(
                span,
                "this builtin takes {} arguments",
                signature.parameters.len()
            );
        }
        let arguments = signature
            .parameters
            .iter()
            .zip(operands)
            .map(|(&ty, operand)| self.copy_initialize(ty, operand))
            .collect::<Checked<_>>()?;
        Ok(builtin(which, arguments, signature.result, span))
    }

    pub(super) fn is_printf(&self, function: FunctionId) -> bool {
        let Function {
            name: Name::Identifier(name),
            is_library: true,
            ..
        } = self.program[function]
        else {
            return false;
        };
        self.program.signature(function).is_variadic && &self.session.names[name] == "printf"
    }

    pub(super) fn call_printf(&mut self, operands: &[Operand], span: Span) -> Checked<Expr> {
        let Some((format, values)) = operands.split_first() else {
            fail!(span, "`printf` needs a format");
        };
        let format_type = self
            .types_mut()
            .pointer_to(Type::CHAR.with(Qualifiers::CONST));
        let mut arguments = vec![self.copy_initialize(format_type, format)?];
        for operand in values {
            let value = self.value_of(operand)?;
            arguments.push(self.promote_variadic(value)?);
        }
        Ok(builtin(Builtin::Printf, arguments, Type::INT, span))
    }

    /// The hint is not used, but it is evaluated like any argument.
    fn expect(&mut self, value: &Operand, expected: &Operand) -> Checked<Expr> {
        let value = self.copy_initialize(Type::LONG, value)?;
        let expected = self.copy_initialize(Type::LONG, expected)?;
        if self.evaluate(expected.clone()).is_ok() {
            return Ok(value);
        }
        self.comma(expected, value)
    }

    fn assume_aligned(&mut self, pointer: &Operand, alignment: Expr, span: Span) -> Checked<Expr> {
        let (from, to) = (
            self.types_mut()
                .pointer_to(Type::VOID.with(Qualifiers::CONST)),
            self.types_mut().pointer_to(Type::VOID),
        );
        let pointer = self.copy_initialize(from, pointer)?;
        let alignment = u32::try_from(self.integer_value(alignment)?)
            .ok()
            .filter(|it| it.is_power_of_two());
        let alignment =
            alignment.ok_or_else(|| error!(span, "an alignment must be a power of two"))?;
        Ok(builtin(
            Builtin::AssumeAligned,
            vec![pointer, self.size_constant(alignment.into(), span)],
            to,
            span,
        ))
    }

    /// The value of a pointer, and the type that loading through it gives.
    fn pointer_operand(&mut self, pointer: &Expr) -> Checked<(Expr, Type)> {
        let pointer = self.rvalue(pointer.clone())?;
        let ty = self
            .dereference(pointer.clone(), pointer.span)?
            .ty
            .unqualified();
        self.require_complete(ty, pointer.span)?;
        Ok((pointer, ty))
    }

    fn call_atomic(&mut self, operation: &str, operands: &[Operand], span: Span) -> Checked<Expr> {
        let [
            Operand::Value(address),
            rest @ ..,
            Operand::Value(order),
            Operand::Value(scope),
        ] = operands
        else {
            fail!(
                span,
                "an atomic builtin takes an address, operands, an order and a scope"
            );
        };
        let (address, ty) = self.pointer_operand(address)?;
        if self.integer_value(order.clone())? != 0 {
            return unsupported(order.span, "an atomic builtin that is not relaxed");
        }
        let scope = match self.integer_value(scope.clone())? {
            0 => AtomicScope::System,
            1 => AtomicScope::Device,
            _ => AtomicScope::Block,
        };
        match (operation, atomic_op(operation), rest) {
            (_, Some(op), _) if !suits(op, ty) && !self.types().is_pointer(ty) => {
                let shown = self.show(ty);
                unsupported(span, &format!("this atomic operation on `{shown}`"))
            }
            (_, Some(op), [value]) => Ok(builtin(
                Builtin::Atomic(op, scope),
                vec![address, self.copy_initialize(ty, value)?],
                ty,
                span,
            )),
            ("compare_exchange_n", _, [expected, desired, _, _]) => {
                let pointer = self.types_mut().pointer_to(ty);
                let arguments = vec![
                    address,
                    self.copy_initialize(pointer, expected)?,
                    self.copy_initialize(ty, desired)?,
                ];
                Ok(builtin(
                    Builtin::CompareExchange(scope),
                    arguments,
                    Type::BOOL,
                    span,
                ))
            }
            _ => unsupported(span, "this atomic builtin"),
        }
    }
}

fn builtin(which: Builtin, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr::prvalue(ExprKind::Builtin(which, arguments), ty, span)
}

/// Whether the GPU can apply `op` to a value of this type, if it is no pointer.
fn suits(op: AtomicOp, ty: Type) -> bool {
    ty.is_integer() || op == AtomicOp::Exchange || (op == AtomicOp::Add && ty.is_float())
}

fn atomic_op(name: &str) -> Option<AtomicOp> {
    Some(match name {
        "fetch_add" => AtomicOp::Add,
        "fetch_sub" => AtomicOp::Subtract,
        "fetch_and" => AtomicOp::And,
        "fetch_or" => AtomicOp::Or,
        "fetch_xor" => AtomicOp::Xor,
        "fetch_min" => AtomicOp::Min,
        "fetch_max" => AtomicOp::Max,
        "exchange_n" => AtomicOp::Exchange,
        "uinc_wrap" => AtomicOp::WrappingIncrement,
        "udec_wrap" => AtomicOp::WrappingDecrement,
        _ => return None,
    })
}

/// The bits and type of the infinities and NaNs.
fn float_constant(name: &str) -> Option<(u64, Type)> {
    Some(match name {
        "inff" | "huge_valf" => (0x7f80_0000, Type::FLOAT),
        "nanf" => (0x7fc0_0000, Type::FLOAT),
        "nansf" => (0x7fa0_0000, Type::FLOAT),
        "inf" | "huge_val" => (0x7ff0_0000_0000_0000, Type::DOUBLE),
        "nan" => (0x7ff8_0000_0000_0000, Type::DOUBLE),
        "nans" => (0x7ff4_0000_0000_0000, Type::DOUBLE),
        _ => return None,
    })
}
