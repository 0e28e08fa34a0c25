//! The text of inline assembly: its operand references, and the PTX version that it needs.

mod version;

pub use version::versions;

use crate::ErrorKind;
use warpcc_ir::InlineAsm;
use warpcc_ptx::{Function, Operand};

/// What a `$` in the text stands for.
#[derive(Clone, Copy)]
enum Reference {
    Operand(usize),
    /// `${:uid}`: a number that differs in each copy of the statement, for use in labels.
    Copy,
}

/// Splits the text into literal runs, each with the reference that follows it.
fn pieces(mut text: &str) -> impl Iterator<Item = (&str, Option<Reference>)> {
    std::iter::from_fn(move || {
        let whole = Some(text).filter(|text| !text.is_empty())?;
        let Some((literal, after)) = whole.split_once('$') else {
            return Some((std::mem::take(&mut text), None));
        };
        if let Some(rest) = after.strip_prefix("{:uid}") {
            text = rest;
            return Some((literal, Some(Reference::Copy)));
        }
        let (number, rest) = match after
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'))
        {
            Some((inner, rest)) => (inner.split(':').next().unwrap_or(inner), rest),
            None => after.split_at(after.bytes().take_while(u8::is_ascii_digit).count()),
        };
        Some(match number.parse() {
            Ok(number) => {
                text = rest;
                (literal, Some(Reference::Operand(number)))
            }
            Err(_) => {
                text = after.strip_prefix('$').unwrap_or(after);
                (&whole[..=literal.len()], None)
            }
        })
    })
}

pub fn check_operand_numbers(asm: &InlineAsm) -> Result<(), ErrorKind> {
    pieces(&asm.text).try_for_each(|(_, reference)| match reference {
        Some(Reference::Operand(number)) if number >= asm.constraints.len() => Err(
            ErrorKind::InlineAsm(format!("there is no operand {number}")),
        ),
        _ => Ok(()),
    })
}

/// The text with each reference filled in, as the next statement of `function`.
pub fn fill_in(text: &str, operands: &[Operand], function: &Function) -> String {
    let mut filled = String::with_capacity(text.len() + 4 * operands.len());
    for (literal, reference) in pieces(text) {
        filled.push_str(literal);
        match reference {
            Some(Reference::Operand(number)) => {
                function.write_operand(&mut filled, &operands[number])
            }
            Some(Reference::Copy) => filled.push_str(&function.body.len().to_string()),
            None => {}
        }
    }
    filled
}
