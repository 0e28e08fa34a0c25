//! The first contents of a module's variables.

use warpcc_ptx::{Initializer, Item, Type, Variable};
use warpcc_sim_decode::address;

use crate::Device;

/// The most that a variable may hold, which keeps it well inside its region.
const VARIABLE_SIZE_LIMIT: u64 = 1 << 31;

impl Device {
    pub(crate) fn first_value(&self, variable: &Variable) -> Result<Vec<u8>, String> {
        if variable.size() > VARIABLE_SIZE_LIMIT {
            return Err("it is larger than 2 GB".into());
        }
        let mut bytes = vec![0; variable.size() as usize];
        if let Some(initializer) = &variable.initializer {
            self.fill(&mut bytes, variable, 0, initializer)?;
        }
        Ok(bytes)
    }

    /// Writes the part of a variable that is `depth` braces into its initialiser.
    fn fill(
        &self,
        bytes: &mut [u8],
        variable: &Variable,
        depth: usize,
        initializer: &Initializer,
    ) -> Result<(), String> {
        let mut write = |value: &[u8]| {
            bytes
                .iter_mut()
                .zip(value)
                .for_each(|(byte, value)| *byte = *value)
        };
        match initializer {
            Initializer::Bytes(value) => write(value),
            Initializer::List(elements) => {
                let length = match variable.dimensions.get(depth) {
                    Some(length) => length.map_or(elements.len(), |length| length as usize),
                    None => variable.lanes.into(),
                };
                let stride = (bytes.len() / length.max(1)).max(1);
                for (part, element) in bytes.chunks_mut(stride).zip(elements) {
                    self.fill(part, variable, depth + 1, element)?;
                }
            }
            _ => write(&self.value_of(initializer, variable.ty)?.to_le_bytes()),
        }
        Ok(())
    }

    fn value_of(&self, initializer: &Initializer, ty: Type) -> Result<u64, String> {
        Ok(match *initializer {
            Initializer::Int(value) => value.cast_unsigned(),
            Initializer::F32(bits) if ty == Type::F64 => f64::from(f32::from_bits(bits)).to_bits(),
            Initializer::F64(bits) if ty == Type::F32 => {
                (f64::from_bits(bits) as f32).to_bits().into()
            }
            Initializer::F32(bits) => bits.into(),
            Initializer::F64(bits) => bits,
            Initializer::Masked(mask, ref value) => {
                (self.value_of(value, ty)? & mask) >> (mask.trailing_zeros() % 64)
            }
            Initializer::Address {
                ref name,
                generic,
                offset,
            } => {
                let missing =
                    || format!("its initialiser names `{name}`, which has no fixed address");
                let item = self.symbols.item(name).ok_or_else(missing)?;
                let Item::Variable(target) = &self.module.items[item] else {
                    return Ok(address::of_function(item));
                };
                let window = if generic {
                    address::window(target.space)
                } else {
                    0
                };
                (self.symbols.variable_address(item).ok_or_else(missing)? + window)
                    .wrapping_add_signed(offset)
            }
            Initializer::Bytes(_) | Initializer::List(_) => {
                return Err("its initialiser masks a list".into());
            }
        })
    }
}
