//! Turns the arguments of a launch into the bytes of the kernel's parameters.

use std::path::Path;

use warpcc_ptx::{Function, Type, Variable};
use warpcc_sim::{AddressMode, Texture};

use crate::names::plain_name;
use crate::script::Argument;
use crate::session::{Resident, element_of};
use crate::{Element, Error, Number, Session};

/// An argument as the kernel will see it.
struct Encoded {
    bytes: Vec<u8>,
    align: usize,
    /// The name of the buffer that it points to.
    buffer: Option<String>,
}

impl Encoded {
    fn pointer(address: u64, buffer: Option<String>) -> Self {
        Self {
            bytes: address.to_le_bytes().into(),
            align: 8,
            buffer,
        }
    }

    /// A number with no type of its own is an `i32` or an `f32`.
    fn scalar(value: Number, element: Option<Element>) -> Result<Self, String> {
        let element = element.unwrap_or(match value {
            Number::Float(_) => Element::F32,
            Number::Integer(_) => Element::Integer {
                size: 4,
                signed: true,
            },
        });
        if !element.holds(value) {
            return Err(format!("{} does not fit in {element}", element.show(value)));
        }
        let mut bytes = Vec::new();
        element.push(value, &mut bytes);
        Ok(Self {
            bytes,
            align: element.size(),
            buffer: None,
        })
    }

    /// The fields in C's layout.
    fn structure(fields: Vec<Self>) -> Self {
        let (mut bytes, mut align) = (Vec::new(), 1);
        for field in fields {
            bytes.resize(bytes.len().next_multiple_of(field.align), 0);
            bytes.extend(field.bytes);
            align = align.max(field.align);
        }
        bytes.resize(bytes.len().next_multiple_of(align), 0);
        Self {
            bytes,
            align,
            buffer: None,
        }
    }
}

/// A parameter's bytes, and the name of the buffer that they point to.
type Passed = (Vec<u8>, Option<String>);

impl Session<'_> {
    pub(crate) fn pass_arguments(
        &mut self,
        kernel: &Function,
        arguments: &[Argument],
        directory: &Path,
    ) -> Result<Vec<Passed>, Error> {
        let name = plain_name(&kernel.name);
        if arguments.len() != kernel.params.len() {
            return Err(Error::Launch(format!(
                "`{name}` takes {} arguments, not {}",
                kernel.params.len(),
                arguments.len()
            )));
        }
        let mut passed = Vec::new();
        for (index, (argument, parameter)) in arguments.iter().zip(&kernel.params).enumerate() {
            let unfit = |why: String| Error::Launch(format!("argument {index} of `{name}` {why}"));
            let typed = match *argument {
                Argument::Scalar(value, None) => {
                    &Argument::Scalar(value, Some(scalar_type(value, parameter).map_err(unfit)?))
                }
                _ => argument,
            };
            let Encoded {
                mut bytes, buffer, ..
            } = self.encode(typed, &format!("{name} argument {index}"), directory)?;
            // `alignas` may give a struct more padding than its fields ask for.
            let padded = (bytes.len() as u64)
                .max(1)
                .next_multiple_of(parameter.alignment());
            if matches!(argument, Argument::Struct(_)) && padded == parameter.size() {
                bytes.resize(padded as usize, 0);
            }
            if bytes.len() as u64 != parameter.size() {
                return Err(unfit(format!(
                    "has {} bytes, but the parameter has {}",
                    bytes.len(),
                    parameter.size()
                )));
            }
            passed.push((bytes, buffer));
        }
        Ok(passed)
    }

    fn encode(
        &mut self,
        argument: &Argument,
        title: &str,
        directory: &Path,
    ) -> Result<Encoded, Error> {
        Ok(match argument {
            Argument::Scalar(value, element) => Encoded::scalar(*value, *element)
                .map_err(|why| Error::Launch(format!("{title}: {why}")))?,
            Argument::Null => Encoded::pointer(0, None),
            Argument::Named(name) => {
                Encoded::pointer(self.resident(name)?.address, Some(name.clone()))
            }
            Argument::Buffer(name, buffer) => {
                let name = name
                    .clone()
                    .unwrap_or_else(|| self.unused_name(title.into()));
                self.define(&name, buffer, directory)?;
                Encoded::pointer(self.resident(&name)?.address, Some(name))
            }
            Argument::Struct(fields) => {
                let fields = fields
                    .iter()
                    .map(|field| self.encode(field, title, directory));
                Encoded::structure(fields.collect::<Result<_, _>>()?)
            }
            Argument::Texture(buffer, options) => {
                let name = self
                    .encode(buffer, title, directory)?
                    .buffer
                    .ok_or_else(|| Error::Launch("a texture needs a buffer".into()))?;
                let texture = texture_of(self.resident(&name)?, options).map_err(Error::Launch)?;
                Encoded::pointer(self.backend.create_texture(texture)?, Some(name))
            }
        })
    }
}

/// The type of a plain number, as far as its parameter tells. Untyped bits take a float as one.
fn scalar_type(value: Number, parameter: &Variable) -> Result<Element, String> {
    let size = parameter.size() as usize;
    let is_untyped = matches!(parameter.ty, Type::B8 | Type::B16 | Type::B32 | Type::B64);
    match (value, size) {
        _ if parameter.ty.is_float() => Ok(element_of(parameter.ty)),
        (Number::Float(_), 2) if is_untyped => Ok(Element::F16),
        (Number::Float(_), 4) if is_untyped => Ok(Element::F32),
        (Number::Float(_), 8) if is_untyped => Ok(Element::F64),
        (Number::Integer(_), 1 | 2 | 4 | 8)
            if (Element::Integer { size, signed: true }).holds(value) =>
        {
            Ok(Element::Integer { size, signed: true })
        }
        (Number::Integer(value), 1 | 2 | 4 | 8) => {
            Err(format!("is {value}, which does not fit in {size} bytes"))
        }
        (Number::Float(value), 1 | 2 | 4 | 8) => Err(format!(
            "is {value}, but the parameter is an integer or a pointer"
        )),
        _ => Err(format!(
            "is a number, but the parameter is a struct of {size} bytes; write it in braces"
        )),
    }
}

/// A buffer's shape is `[layers][depth][height][width][channels]`, less the parts that it lacks.
fn texture_of(
    Resident {
        address,
        element,
        mut shape,
    }: Resident,
    options: &[String],
) -> Result<Texture, String> {
    let ty = Type::from_text(&element.to_string().replace('i', "s")).filter(|ty| ty.bits() <= 32);
    let mut texture = Texture::new(
        address,
        ty.ok_or_else(|| format!("a texture cannot hold {element}"))?,
        [1; 3],
    );
    for option in options {
        match option.as_str() {
            "linear" => texture.linear_filter = true,
            "normalized" => texture.normalized_coordinates = true,
            "as_float" => texture.normalized_values = true,
            "clamp" => texture.address_mode = AddressMode::Clamp,
            "wrap" => texture.address_mode = AddressMode::Wrap,
            "mirror" => texture.address_mode = AddressMode::Mirror,
            "border" => texture.address_mode = AddressMode::Border,
            "channels" => {
                texture.channels = shape
                    .pop()
                    .filter(|count| (1..=4).contains(count))
                    .ok_or("a texel has 1 to 4 channels")? as u8
            }
            "layered" if !shape.is_empty() => texture.layers = shape.remove(0) as u32,
            _ => return Err(format!("`{option}` is not an option of a texture")),
        }
    }
    if shape.len() > 3 {
        return Err("a texture has at most three dimensions".into());
    }
    for (extent, length) in texture.extent.iter_mut().zip(shape.into_iter().rev()) {
        *extent = length as u32;
    }
    Ok(texture)
}
