//! Inline PTX: from GCC's notation, which CUDA uses, to LLVM's.

use warpcc_ir::{self as ir, Flags, InlineAsm, Op, Value};
use warpcc_sema::program::{Asm, AsmOperand};

use super::Lowering;
use crate::module::unpack_results;

impl Lowering<'_> {
    pub(super) fn asm(&mut self, asm: &Asm) {
        let places: Vec<_> = asm
            .outputs
            .iter()
            .map(|output| self.place(&output.value))
            .collect();
        let results: Vec<_> = asm
            .outputs
            .iter()
            .map(|output| self.register_type(output))
            .collect();
        let mut constraints: Vec<_> = asm
            .outputs
            .iter()
            .map(|output| format!("={}", output.constraint))
            .collect();
        let mut operands = Vec::new();
        for input in &asm.inputs {
            let tied_type = input
                .constraint
                .to_digit(10)
                .and_then(|output| results.get(output as usize).copied());
            let value = self.value(&input.value);
            operands.push(self.fit(value, tied_type.unwrap_or(self.register_type(input)), input));
            constraints.push(input.constraint.to_string());
        }
        for (index, output) in asm
            .outputs
            .iter()
            .enumerate()
            .filter(|(_, output)| output.is_read_write)
        {
            let value = self.read(places[index], output.value.ty);
            operands.push(self.fit(value, results[index], output));
            constraints.push(index.to_string());
        }
        let Some(text) = translate(asm) else {
            return self.error("this `asm` refers to an operand that it does not have");
        };
        let is_volatile = asm.is_volatile || asm.outputs.is_empty();
        let inline = InlineAsm::new(
            text,
            constraints,
            results.clone(),
            is_volatile,
            asm.clobbers_memory,
        );
        let op = Op::Asm(self.builder.func.add_asm(inline));
        let result = self
            .build()
            .emit(op, ir::Type::of_results(&results), &operands, Flags::NONE);
        let values = unpack_results(self.build(), result, &results);
        for ((output, place), value) in asm.outputs.iter().zip(places).zip(values) {
            let value = self.fit(value, self.ir_type(output.value.ty), output);
            self.write(place, value, output.value.ty);
        }
    }

    fn register_type(&self, operand: &AsmOperand) -> ir::Type {
        let own = self.ir_type(operand.value.ty);
        match operand.constraint {
            'h' => ir::Type::I16,
            'r' => ir::Type::I32,
            'l' if !own.is_pointer() => ir::Type::I64,
            'q' => ir::Type::I128,
            'f' => ir::Type::F32,
            'd' => ir::Type::F64,
            _ => own,
        }
    }

    /// Moves a value between its own type and that of a register.
    fn fit(&mut self, value: Value, ty: ir::Type, operand: &AsmOperand) -> Value {
        let (own, is_signed) = (
            self.type_of(value),
            self.program.is_signed(operand.value.ty),
        );
        if own == ty {
            return value;
        }
        let builder = self.build();
        let bits = builder.reinterpret(value, ir::Type::Int(own.bits() as u8));
        let resized = builder.resize(bits, ir::Type::Int(ty.bits() as u8), is_signed);
        builder.reinterpret(resized, ty)
    }
}

/// `%0` becomes `$0`, `%%` becomes `%`, `$` becomes `$$`, and `%=` becomes `${:uid}`.
fn translate(asm: &Asm) -> Option<String> {
    let escaped = asm.template.replace('$', "$$");
    if !asm.has_operands {
        return Some(escaped.replace("%%", "%"));
    }
    let (mut text, mut rest) = (String::with_capacity(escaped.len()), &*escaped);
    while let Some((plain, after)) = rest.split_once('%') {
        text.push_str(plain);
        let (digits, tail) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        if let Some(tail) = after.strip_prefix('=') {
            text.push_str("${:uid}");
            rest = tail;
        } else if digits.is_empty() {
            text.push('%');
            rest = after.strip_prefix('%').unwrap_or(after);
        } else {
            digits
                .parse::<usize>()
                .ok()
                .filter(|&index| index < asm.outputs.len() + asm.inputs.len())?;
            text.extend(["$", digits]);
            rest = tail;
        }
    }
    Some(text + rest)
}
