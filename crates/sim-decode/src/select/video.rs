//! The video instructions: `vadd`, `vabsdiff4`, `vset2` and their kin.

use warpcc_ptx::{Operand, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{Kind, Scalar, Selector, Video, VideoOp};

impl Decoder<'_, '_> {
    pub(super) fn video(&mut self, opcode: &str, form: &Form<'_>) -> Decoded {
        let name = opcode.trim_end_matches(['2', '4']);
        let fields = opcode[name.len()..].parse().unwrap_or(1).min(4);
        let op = match name {
            "vadd" => VideoOp::Add,
            "vsub" => VideoOp::Sub,
            "vavrg" => VideoOp::Average,
            "vabsdiff" => VideoOp::AbsoluteDifference,
            "vmin" => VideoOp::Min,
            "vmax" => VideoOp::Max,
            "vset" => VideoOp::Set(form.comparison()?),
            _ => return Err(UNKNOWN.into()),
        };
        let signed = match form.types[..] {
            [result, a, b] => [result, a, b],
            [a, b] => [Type::U32, a, b],
            _ => return Err(UNKNOWN.into()),
        };
        let (result, result_fields) = self.selected(form.operand(0)?, fields, 0)?;
        let (a, a_fields) = self.selected(form.operand(1)?, fields, 0)?;
        let (b, b_fields) = self.selected(
            form.operand(2)?,
            fields,
            if fields > 1 { fields } else { 0 },
        )?;
        let video = Video {
            op,
            fields,
            signed: signed.map(Type::is_signed),
            saturate: form.has("sat"),
            accumulate: form.choose(&[
                ("add", VideoOp::Add),
                ("min", VideoOp::Min),
                ("max", VideoOp::Max),
            ]),
            selectors: [result_fields, a_fields, b_fields],
        };
        let sources = [
            self.source(&a, Type::B32)?,
            self.source(&b, Type::B32)?,
            self.source_or(form.operands.get(3), 0)?,
        ];
        let result = self.result(&result)?;
        self.emit(Kind::Compute(Scalar::Video(video)), &[result], &sources);
        Ok(())
    }

    /// An operand apart from its selector. By default it selects the fields from `first` on.
    fn selected(&self, operand: &Operand, fields: u8, first: u8) -> Decoded<(Operand, Selector)> {
        let &Operand::Part(register, part) = operand else {
            let indices = [0, 1, 2, 3].map(|index| first + index);
            return Ok((
                operand.clone(),
                Selector {
                    bits: 32 / fields,
                    count: fields,
                    indices,
                },
            ));
        };
        let (bits, digits) = match self.function.text(part).as_bytes() {
            [b'b', digits @ ..] => (8, digits),
            [b'h', digits @ ..] => (16, digits),
            _ => return Err(BAD_OPERAND.into()),
        };
        if fields > 1 && bits != 32 / fields
            || !(1..=4).contains(&digits.len())
            || digits
                .iter()
                .any(|digit| !(b'0'..b'0' + 64 / bits).contains(digit))
        {
            return Err(BAD_OPERAND.into());
        }
        let mut indices = [0; 4];
        for (index, digit) in indices.iter_mut().zip(digits.iter().rev()) {
            *index = digit - b'0';
        }
        Ok((
            register.into(),
            Selector {
                bits,
                count: digits.len() as u8,
                indices,
            },
        ))
    }
}
