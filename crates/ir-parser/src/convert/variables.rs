//! Reads variables, and turns their initialisers into bytes and relocations.

use super::types::{Kind, Layout, space};
use super::values::{integer, scalar_constant};
use super::{Outcome, Tables, declarations::linkage};
use crate::lexer::{unescape, unescape_text};
use crate::syntax::{Attributes, Value, Variable};
use warpcc_ir::{Contents, Global, Initializer, Relocation, Shape, Space, Symbol, Type, fold};

/// How far into a variable an initialiser may set a byte.
const INITIALIZER_LIMIT: u64 = 1 << 28;

impl<'tree> Tables<'tree> {
    /// The variable, with no contents yet. One in the generic space goes to global memory.
    pub fn global(&self, variable: &Variable<'tree>) -> Outcome<Global> {
        let (attributes, shape) = (&variable.attributes, self.layout(&variable.ty)?.shape);
        let space = match space(attributes.space())? {
            Space::Generic => Space::Global,
            Space::Local | Space::Param => {
                return Err("unsupported: a variable in this address space".to_owned());
            }
            space => space,
        };
        Ok(Global {
            name: unescape_text(variable.name),
            space,
            shape: Shape {
                align: attributes.align().unwrap_or(shape.align),
                ..shape
            },
            linkage: linkage(attributes),
            contents: Contents::Imported,
            is_immutable: variable.is_constant && !attributes.has("externally_initialized"),
            host_visible: attributes.has("externally_initialized"),
            is_managed: attributes.has("warpcc.managed"),
        })
    }

    pub fn contents(&self, variable: &Variable<'tree>) -> Outcome<Contents> {
        let Some(value) = &variable.initializer else {
            return Ok(Contents::Imported);
        };
        if space(variable.attributes.space())? == Space::Shared {
            return Ok(Contents::Unset);
        }
        let mut data = Initializer::default();
        self.write(&mut data, 0, &*self.layout(&variable.ty)?, value)?;
        Ok(Contents::Data(data))
    }

    fn write(
        &self,
        data: &mut Initializer,
        offset: u64,
        layout: &Layout,
        value: &Value<'tree>,
    ) -> Outcome<()> {
        let size = layout.shape.size;
        let bytes = match (value, &layout.kind) {
            (Value::Simple("zeroinitializer" | "undef" | "poison" | "null"), _) => return Ok(()),
            (Value::Aggregate(members), _) => {
                return (0..).zip(members).try_for_each(|(index, member)| {
                    let (start, inner) = layout.member(index)?;
                    if start as u64 + inner.shape.size > size {
                        return Err("the initialiser is larger than its type".to_owned());
                    }
                    self.write(data, offset + start as u64, &inner, &member.value)
                });
            }
            (Value::Cast("inttoptr", number), _) if size == 8 => {
                (integer(number)? as i64).to_le_bytes().to_vec()
            }
            // A relocation gives a generic address, which only in global memory is the specific one too.
            (_, Kind::Scalar(Type::Ptr(space)))
                if !matches!(space, Space::Generic | Space::Global) =>
            {
                return Err(
                    "unsupported: an initialiser that points into this address space".to_owned(),
                );
            }
            (Value::Global(_) | Value::Cast(..) | Value::ElementPointer(_), _) if size == 8 => {
                let (target, addend) = self.constant_address(value)?;
                data.relocations.push(Relocation {
                    offset,
                    target,
                    addend,
                });
                return Ok(());
            }
            (Value::Bytes(text), _) => unescape(text),
            (_, Kind::Scalar(ty)) => {
                let bits = scalar_constant(*ty, value)
                    .and_then(fold::to_bits)
                    .ok_or("unsupported: this initialiser")?;
                bits.to_le_bytes().into_iter().take(size as usize).collect()
            }
            _ => return Err("unsupported: this initialiser".to_owned()),
        };
        if bytes.len() as u64 != size || offset + size > INITIALIZER_LIMIT {
            return Err("the initialiser does not fit its type, or is too large".to_owned());
        }
        data.bytes.resize(offset as usize, 0);
        data.bytes.extend(bytes);
        Ok(())
    }

    fn constant_address(&self, value: &Value<'tree>) -> Outcome<(Symbol, i64)> {
        match value {
            Value::Global(name) => Ok((self.symbol(name)?, 0)),
            Value::Cast(_, operand) => self.constant_address(&operand.value),
            Value::ElementPointer(operands) if let [ty, base, first, rest @ ..] = &operands[..] => {
                let (symbol, mut addend) = self.constant_address(&base.value)?;
                let mut layout = self.layout(&ty.ty)?;
                addend = addend
                    .wrapping_add((integer(first)? as i64).wrapping_mul(layout.shape.size as i64));
                for index in rest {
                    let (offset, member) = layout.member(integer(index)?)?;
                    (addend, layout) = (addend.wrapping_add(offset), member);
                }
                Ok((symbol, addend))
            }
            _ => Err("unsupported: this constant expression".to_owned()),
        }
    }
}
