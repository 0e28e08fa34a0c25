//! Textures and surfaces. They have one level of detail, so `.level` and `.grad` change nothing.

use warpcc_ptx::{Base, Opcode, Operand, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{Decoded, Decoder};
use crate::operands::BAD_OPERAND;
use crate::{Image, Kind, Outside, Scalar, Slot};

/// Each geometry's number of coordinates, and whether a layer comes before them.
const GEOMETRIES: [(&str, (u8, bool)); 7] = [
    ("1d", (1, false)),
    ("2d", (2, false)),
    ("3d", (3, false)),
    ("a1d", (1, true)),
    ("a2d", (2, true)),
    ("cube", (3, false)),
    ("acube", (3, true)),
];

impl Decoder<'_, '_> {
    pub(super) fn image(&mut self, form: &Form<'_>) -> Decoded {
        if matches!(form.opcode, Opcode::Txq | Opcode::Suq) {
            return self.extent(form);
        }
        let (dimensions, layered) = form.require(&GEOMETRIES)?;
        let store = form.opcode == Opcode::Sust;
        let image = image_of(form, dimensions)?;
        let mut sources = self.texel(form.operand(usize::from(!store))?, dimensions, layered)?;
        let (texel, is_resident) = match form.operand(0)? {
            Operand::Pair(pair) => (&pair[0], Some(&pair[1])),
            texel => (texel, None),
        };
        let mut results = Vec::new();
        if store {
            sources.extend(self.source_elements(form.operand(1)?, form.ty(0)?)?);
        } else {
            results = self.result_elements(texel)?;
        }
        self.emit(Kind::Image(image), &results, &sources);
        // No texture here is sparse, so every texel has memory.
        if let Some(is_resident) = is_resident {
            let (result, yes) = (self.result(is_resident)?, self.constant(1));
            self.emit(Kind::Compute(Scalar::Move), &[result], &[yes]);
        }
        Ok(())
    }

    /// The handle, the layer and three coordinates.
    fn texel(&mut self, operand: &Operand, dimensions: u8, layered: bool) -> Decoded<Vec<Slot>> {
        let Operand::Texel(parts) = operand else {
            return Err(BAD_OPERAND.into());
        };
        let [handle, coordinates] = &parts[..] else {
            return Err(BAD_OPERAND.into());
        };
        let zero = self.constant(0);
        let mut sources = vec![self.source(handle, Type::U64)?];
        sources.extend((!layered).then_some(zero));
        sources.extend(self.source_elements(coordinates, Type::F32)?);
        sources.truncate(2 + usize::from(dimensions));
        sources.resize(5, zero);
        Ok(sources)
    }

    fn extent(&mut self, form: &Form<'_>) -> Decoded {
        let axis = form.require(&[("width", 0), ("height", 1), ("depth", 2)])?;
        let &Operand::Address(Base::Register(handle), 0) = form.operand(1)? else {
            return Err(BAD_OPERAND.into());
        };
        let (result, handle) = (self.result(form.operand(0)?)?, self.register(handle));
        self.emit(Kind::Image(Image::Extent(axis)), &[result], &[handle]);
        Ok(())
    }
}

fn image_of(form: &Form<'_>, dimensions: u8) -> Decoded<Image> {
    let cube = form.has("cube") || form.has("acube");
    let plain_operands = 2 + usize::from(form.has("level")) + 2 * usize::from(form.has("grad"));
    let ty = form.ty(0)?;
    Ok(match form.opcode {
        _ if form.operands.len() != plain_operands || ty.bits() > 64 => return Err(UNKNOWN.into()),
        Opcode::Tex if matches!(ty, Type::F32 | Type::U32 | Type::S32) => Image::Sample {
            dimensions,
            cube,
            float_coordinates: form.ty(1)? == Type::F32,
        },
        Opcode::Tld4 if !cube => Image::Gather {
            channel: form.require(&[("r", 0), ("g", 1), ("b", 2), ("a", 3)])?,
        },
        Opcode::Suld | Opcode::Sust if form.has("b") => Image::Surface {
            element_size: ty.bytes() as u8,
            store: form.opcode == Opcode::Sust,
            outside: form.require(&[
                ("trap", Outside::Trap),
                ("clamp", Outside::Clamp),
                ("zero", Outside::Zero),
            ])?,
        },
        _ => return Err(UNKNOWN.into()),
    })
}
