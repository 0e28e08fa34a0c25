//! The text of inline assembly: its operand references, and the PTX version that it needs.

mod version;

pub use version::lowest_version;

use crate::ErrorKind;
use warpcc_ir::InlineAsm;
use warpcc_ptx::{Function, Operand};

/// Splits the text into literal runs, each with the number of the operand that follows it.
fn pieces(mut text: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    std::iter::from_fn(move || {
        let whole = Some(text).filter(|text| !text.is_empty())?;
        let Some((literal, after)) = whole.split_once('$') else {
            return Some((std::mem::take(&mut text), None));
        };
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
                (literal, Some(number))
            }
            Err(_) => {
                text = after.strip_prefix('$').unwrap_or(after);
                (&whole[..=literal.len()], None)
            }
        })
    })
}

pub fn check_operand_numbers(asm: &InlineAsm) -> Result<(), ErrorKind> {
    match pieces(&asm.text)
        .filter_map(|piece| piece.1)
        .find(|&number| number >= asm.constraints.len())
    {
        Some(number) => Err(ErrorKind::InlineAsm(format!(
            "there is no operand {number}"
        ))),
        None => Ok(()),
    }
}

/// The text with each reference replaced by its operand.
pub fn fill_in(text: &str, operands: &[Operand], function: &Function) -> String {
    let mut filled = String::with_capacity(text.len() + 4 * operands.len());
    for (literal, number) in pieces(text) {
        filled.push_str(literal);
        if let Some(number) = number {
            function.write_operand(&mut filled, &operands[number]);
        }
    }
    filled
}
