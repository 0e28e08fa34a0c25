//! Inline PTX. Its text is opaque; what is checked is that each operand suits its constraint.

use crate::prelude::*;

impl Sema<'_> {
    pub(super) fn check_asm(&mut self, written: &ast::Asm, span: Span) -> Checked<Asm> {
        let outputs: Vec<AsmOperand> = written
            .outputs
            .iter()
            .map(|operand| self.check_asm_output(operand))
            .collect::<Checked<_>>()?;
        let inputs = written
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
            let value = Expr::integer(
                self.constant_integer(&written.value)?,
                Type::LONG_LONG,
                span,
            );
            return Ok(AsmOperand {
                constraint,
                is_read_write: false,
                value,
            });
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
        self.require_register_size(register, &value)?;
        Ok(AsmOperand {
            constraint,
            is_read_write: false,
            value,
        })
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
