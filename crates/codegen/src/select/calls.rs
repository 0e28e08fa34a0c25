//! Calls, parameters and results.
//!
//! PTX passes everything through variables in the `.param` space, and leaves it to ptxas to put
//! them in registers. A call is a scope that declares such variables, fills them, and reads back
//! the result.

use super::address::Address;
use super::memory::with_shape;
use super::{Selected, Selector, parts, typed};
use crate::{ErrorKind, abi, types};
use warpcc_ir::{Extension, Op, Param, Shape, Signature, Space, Symbol, Type, Value};
use warpcc_ptx::{
    self as ptx, Base, Comparison, Instruction, Modifier, Name, Opcode, Operand, Prototype,
    Register, Statement,
};

/// Bytes on their way into a parameter or a result.
struct Piece {
    offset: u64,
    ty: ptx::Type,
    value: Operand,
}

impl Selector<'_> {
    pub fn is_struct_parameter(&self, index: usize) -> bool {
        self.context.symbols[self.func.id()].signature.params[index]
            .by_value
            .is_some()
    }

    pub fn parameter_name(&mut self, index: usize) -> Name {
        let name = self.output.params[index].name.clone();
        self.output.new_name(&name)
    }

    pub fn receive_parameter(&mut self, param: Value, index: usize) {
        if self.is_struct_parameter(index) {
            return self.materialize_address(param);
        }
        let name = self.parameter_name(index);
        self.receive(param, name, &[self.func.ty(param)]);
    }

    /// Loads the registers of `value` from the variable `name`, which holds `fields`.
    fn receive(&mut self, value: Value, name: Name, fields: &[Type]) {
        for (index, (offset, ty)) in (0..).zip(part_offsets(fields)) {
            let register = self.part_of(value, index);
            let load = with_shape(
                Instruction::new(Opcode::Ld).with(ptx::Space::Param),
                ty,
                true,
            )
            .arg(slot(name, offset));
            if ty == Type::I1 {
                let byte = self.temporary(ptx::Type::B16, load);
                let test = Instruction::new(Opcode::Setp)
                    .with(Comparison::Ne)
                    .with(ptx::Type::B16);
                self.write(register, test.arg(byte).arg(0i64));
            } else {
                self.write(register, load);
            }
        }
    }

    pub fn return_results(&mut self, inst: Value) {
        let extension = self.context.symbols[self.func.id()]
            .signature
            .result_extension;
        let pieces = self.pieces_of_values(self.func.operands(inst), extension);
        if !pieces.is_empty() {
            let name = self.output.new_name(abi::RESULT);
            self.send(name, pieces);
        }
        self.effect(Instruction::new(Opcode::Ret));
    }

    pub fn call(&mut self, inst: Value) -> Selected {
        let (func, symbols) = (self.func, self.context.symbols);
        let (signature, callee, arguments): (_, Operand, _) = match func.view(inst) {
            (Op::Call(id), _) if symbols[id].is_kernel => {
                return Err(ErrorKind::Unsupported(
                    "a call of a kernel from device code".to_owned(),
                ));
            }
            (Op::Call(id), arguments) => (
                &symbols[id].signature,
                self.symbol_name(Symbol::Function(id)).into(),
                arguments,
            ),
            (Op::CallIndirect(id), [callee, arguments @ ..]) => (
                func.signature(id),
                self.read_register(*callee).into(),
                arguments,
            ),
            (other, _) => unreachable!("{other:?} is not a call"),
        };
        let is_direct = matches!(callee, Operand::Symbol(..));
        let pieces: Vec<_> = signature
            .params
            .iter()
            .zip(arguments)
            .map(|(param, &value)| self.pieces_of_argument(param, value))
            .collect();

        self.directive(Statement::Open);
        let mut names = Vec::new();
        for (index, (param, pieces)) in signature.params.iter().zip(pieces).enumerate() {
            let name = self.declare(abi::parameter(param, false, format!("$param{index}")));
            self.send(name, pieces);
            names.push(name);
        }
        let result = abi::result(signature, "$result").map(|variable| self.declare(variable));
        let prototype = (!is_direct).then(|| self.declare_prototype(signature));
        let call = Instruction::new(Opcode::Call).with_if(is_direct, Modifier::Uni);
        self.effect(
            call.args(result.map(|name| Operand::list([name])))
                .arg(callee)
                .arg(Operand::list(names))
                .args(prototype),
        );
        if let Some(name) = result.filter(|_| self.is_read(inst)) {
            self.receive(inst, name, &signature.results);
        }
        self.directive(Statement::Close);
        Ok(())
    }

    fn declare(&mut self, variable: ptx::Variable) -> Name {
        let name = self.output.new_name(&variable.name);
        self.directive(variable);
        name
    }

    fn declare_prototype(&mut self, signature: &Signature) -> ptx::Label {
        let label = self
            .output
            .new_named_label(&format!("$prototype{}", self.output.label_count()));
        let prototype = Prototype {
            results: abi::result(signature, "_").into_iter().collect(),
            params: signature
                .params
                .iter()
                .map(|param| abi::parameter(param, false, "_"))
                .collect(),
            no_return: false,
        };
        self.directive(Statement::Prototype(label, Box::new(prototype)));
        label
    }

    fn send(&mut self, name: Name, pieces: Vec<Piece>) {
        for Piece { offset, ty, value } in pieces {
            self.effect(
                Instruction::new(Opcode::St)
                    .with(ptx::Space::Param)
                    .with(ty)
                    .arg(slot(name, offset))
                    .arg(value),
            );
        }
    }

    fn pieces_of_argument(&mut self, param: &Param, value: Value) -> Vec<Piece> {
        match param.by_value {
            Some(shape) => self.pieces_of_struct(value, shape),
            None => self.pieces_of_values(&[value], param.extension),
        }
    }

    fn pieces_of_struct(&mut self, pointer: Value, shape: Shape) -> Vec<Piece> {
        let address = self.address(pointer);
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < shape.size {
            let bytes = shape
                .align
                .bytes()
                .min(8)
                .min(1 << (shape.size - offset).ilog2());
            let ty = types::untyped(8 * bytes as u32);
            let load = Instruction::new(Opcode::Ld)
                .with_all(types::state_space(address.space))
                .with(ty);
            pieces.push(Piece {
                offset,
                ty,
                value: self.temporary(ty, load.arg(address.plus(offset))).into(),
            });
            offset += bytes;
        }
        pieces
    }

    /// A narrow integer that travels alone is widened; one among several keeps its size.
    fn pieces_of_values(&mut self, values: &[Value], extension: Extension) -> Vec<Piece> {
        if let &[value] = values
            && matches!(self.func.ty(value), Type::Int(..32))
        {
            let value = self.widen(value, extension == Extension::Sign).into();
            return vec![Piece {
                offset: 0,
                ty: ptx::Type::B32,
                value,
            }];
        }
        let fields: Vec<Type> = values.iter().map(|&value| self.func.ty(value)).collect();
        let sources = values
            .iter()
            .zip(&fields)
            .flat_map(|(&value, &ty)| (0..parts(ty).len() as u32).map(move |part| (value, part)));
        part_offsets(&fields)
            .zip(sources)
            .map(|((offset, ty), (value, part))| {
                let value = match ty {
                    Type::I1 => self.widen(value, false).into(),
                    Type::Ptr(Space::Shared) => self.read_widened(value),
                    _ => self.read_part(value, part),
                };
                Piece {
                    offset,
                    ty: types::memory_type(ty),
                    value,
                }
            })
            .collect()
    }

    /// A predicate, a byte or a short as 32 bits.
    pub fn widen(&mut self, value: Value, signed: bool) -> Register {
        let source = self.read_register(value);
        let instruction = match self.func.ty(value).bits() {
            1 => typed(Opcode::Selp, ptx::Type::B32).args([if signed { -1i64 } else { 1 }, 0]),
            bits => {
                typed(Opcode::Cvt, types::integer(32, signed)).with(types::integer(bits, signed))
            }
        };
        self.temporary(ptx::Type::B32, instruction.arg(source))
    }
}

/// The offset and type of each register's worth of a struct of `fields`.
fn part_offsets(fields: &[Type]) -> impl Iterator<Item = (u64, Type)> {
    abi::result_offsets(fields).flat_map(|(start, field)| {
        (0..)
            .zip(parts(field))
            .map(move |(index, ty)| (start + index * ty.bytes(), ty))
    })
}

fn slot(name: Name, offset: u64) -> Address {
    Address {
        space: Space::Param,
        base: Base::Symbol(name),
        offset: offset as i64,
    }
}
