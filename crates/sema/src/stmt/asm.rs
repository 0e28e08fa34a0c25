//! Inline PTX. Its text is opaque; what is checked is that each operand suits its constraint.

use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_asm(&mut self, written: &ast::Asm, span: Span) -> Checked<Asm> {
        let outputs: Vec<AsmOperand> = written
            .outputs
            .iter()
            .map(|operand| self.check_asm_output(operand))
            .collect::<Checked<_>>()?;
        let mut inputs = written
            .inputs
            .iter()
            .map(|operand| self.check_asm_input(operand, &outputs))
            .collect::<Checked<Vec<_>>>()?;
        let mut template = written.text.clone();
        for (index, operand) in written.outputs.iter().chain(&written.inputs).enumerate() {
            if let Some(name) = operand.name {
                template = template.replace(
                    &format!("%[{}]", self.show(name.symbol)),
                    &format!("%{index}"),
                );
            }
        }
        for (index, input) in inputs.iter_mut().enumerate() {
            if input.constraint == 'C' {
                let text = self.constant_text(&input.value)?;
                template = paste(&template, outputs.len() + index, &text);
                *input = immediate(0, input.value.span);
            }
        }
        let count = outputs.len() + inputs.len();
        if let Some(number) =
            operand_numbers(&template).find(|&number| number >= count && !written.is_basic)
        {
            fail!(
                span,
                "this `asm` refers to `%{number}`, but has only {count} operands"
            );
        }
        let clobbers_memory = written.clobbers.iter().any(|clobber| clobber == "memory");
        Ok(Asm {
            template: template.into(),
            has_operands: !written.is_basic,
            is_volatile: written.is_volatile,
            clobbers_memory,
            outputs,
            inputs,
        })
    }

    fn check_asm_output(&mut self, written: &ast::AsmOperand) -> Checked<AsmOperand> {
        let value = self.check_expr(&written.value)?;
        if !written.constraint.starts_with(['=', '+']) {
            fail!(
                value.span,
                "the constraint of an output must start with `=` or `+`"
            );
        }
        self.require_modifiable(&value)?;
        let constraint = constraint_letter(written)?;
        self.require_register_size(constraint, &value)?;
        Ok(AsmOperand {
            constraint,
            is_read_write: written.constraint.starts_with('+'),
            value,
        })
    }

    fn check_asm_input(
        &mut self,
        written: &ast::AsmOperand,
        outputs: &[AsmOperand],
    ) -> Checked<AsmOperand> {
        let (constraint, span) = (constraint_letter(written)?, written.value.span);
        if constraint == 'n' {
            return Ok(immediate(self.constant_integer(&written.value)?, span));
        }
        let register = match constraint.to_digit(10) {
            Some(tied) => {
                outputs
                    .get(tied as usize)
                    .ok_or_else(|| error!(span, "there is no output {tied} to tie this input to"))?
                    .constraint
            }
            None => constraint,
        };
        let value = self.check_expr(&written.value)?;
        let mut value = self.rvalue(value)?;
        // An integer that is narrower than its register is widened.
        if let Some(ty) = register_type(register)
            .filter(|ty| ty.is_integer() && self.program.integer_kind(value.ty).is_some())
            && self.program.size_of(value.ty) < self.program.size_of(ty)
        {
            value = self.convert_scalar(value, ty)?;
        }
        if register != 'C' {
            self.require_register_size(register, &value)?;
        } else if !self.is_character_pointer(value.ty) {
            fail!(
                span,
                "constraint `C` needs a constant string, not `{}`",
                self.show(value.ty)
            );
        }
        Ok(AsmOperand {
            constraint,
            is_read_write: false,
            value,
        })
    }

    fn is_character_pointer(&self, ty: Type) -> bool {
        matches!(*self.types().kind(ty), TypeKind::Pointer(pointee) if pointee.unqualified() == Type::CHAR)
    }

    fn require_register_size(&self, constraint: char, value: &Expr) -> Checked<()> {
        let Some(size) = register_type(constraint).map(|ty| self.program.size_of(ty)) else {
            fail!(
                value.span,
                "`{constraint}` is not a constraint for this operand; the registers are `h`, `r`, `l`, `q`, `f` and `d`"
            );
        };
        if !self.types().is_scalar(value.ty) || self.program.size_of(value.ty) != size {
            fail!(
                value.span,
                "constraint `{constraint}` needs a scalar of {size} bytes, not `{}`",
                self.show(value.ty)
            );
        }
        Ok(())
    }
}

fn immediate(value: i128, span: Span) -> AsmOperand {
    AsmOperand {
        constraint: 'n',
        is_read_write: false,
        value: Expr::integer(value, Type::LONG_LONG, span),
    }
}

/// `template` with `text` in place of each reference to operand `number`.
fn paste(template: &str, number: usize, text: &str) -> String {
    let (mut pasted, mut rest) = (String::new(), template);
    while let Some((plain, after)) = rest.split_once('%') {
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (reference, tail) = after.split_at(if after.starts_with('%') { 1 } else { digits });
        if reference.parse() == Ok(number) {
            pasted.extend([plain, &text.replace('%', "%%")]);
        } else {
            pasted.extend([plain, "%", reference]);
        }
        rest = tail;
    }
    pasted + rest
}

fn constraint_letter(written: &ast::AsmOperand) -> Checked<char> {
    let letters = written.constraint.trim_matches(['=', '+', '&', ' ']);
    letters.parse().map_err(|_| {
        error!(
            written.value.span,
            "an `asm` constraint must have one letter, not `{letters}`"
        )
    })
}

/// A type as wide as the register that `constraint` asks for.
fn register_type(constraint: char) -> Option<Type> {
    Some(match constraint {
        'h' => Type::UNSIGNED_SHORT,
        'r' => Type::UNSIGNED,
        'l' => Type::UNSIGNED_LONG_LONG,
        'q' => Type::UNSIGNED_INT128,
        'f' => Type::FLOAT,
        'd' => Type::DOUBLE,
        _ => return None,
    })
}

/// The `n` of each `%n` in `template`.
fn operand_numbers(template: &str) -> impl Iterator<Item = usize> {
    let after_percent = template
        .split("%%")
        .flat_map(|piece| piece.split('%').skip(1));
    after_percent.filter_map(|text| {
        text.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}
