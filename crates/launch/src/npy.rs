//! Arrays as NumPy's `.npy` files.

use std::io;
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::{Array, Element, Error};

const NOT_PLAIN: &str = "it must hold little-endian integers or floats, in C order";
const WRONG_SIZE: &str = "its size does not match its shape";

impl Array {
    pub fn load(path: &Path) -> Result<Self, Error> {
        std::fs::read(path)
            .and_then(|bytes| Self::from_npy(&bytes))
            .map_err(|cause| Error::File {
                path: path.into(),
                cause,
            })
    }

    pub fn from_npy(mut bytes: &[u8]) -> io::Result<Self> {
        check_header(bytes)?;
        let header = NpyHeader::from_reader(&mut bytes)?;
        let element = element_of(&header.dtype()).filter(|_| header.order() == Order::C);
        let element = element.ok_or_else(|| io::Error::other(NOT_PLAIN))?;
        if header.len().checked_mul(element.size() as u64) != Some(bytes.len() as u64) {
            return Err(io::Error::other(WRONG_SIZE));
        }
        Ok(Self {
            element,
            shape: header
                .shape()
                .iter()
                .map(|&length| length as usize)
                .collect(),
            bytes: bytes.to_vec(),
        })
    }

    /// NumPy has no `bf16`, so that is widened to `f32`.
    pub fn to_npy(&self) -> io::Result<Vec<u8>> {
        let kind = match self.element {
            Element::Integer { signed: true, .. } => 'i',
            Element::Integer { signed: false, .. } => 'u',
            Element::Bf16 => {
                let bytes = self
                    .bytes
                    .chunks_exact(2)
                    .flat_map(|half| [0, 0, half[0], half[1]])
                    .collect();
                return Self {
                    element: Element::F32,
                    shape: self.shape.clone(),
                    bytes,
                }
                .to_npy();
            }
            _ => 'f',
        };
        let dtype = DType::Plain(
            format!("<{kind}{}", self.element.size())
                .parse()
                .map_err(io::Error::other)?,
        );
        let shape: Vec<_> = self.shape.iter().map(|&length| length as u64).collect();
        let mut file = WriteOptions::new_header_only()
            .dtype(dtype)
            .shape(&shape)
            .writer(Vec::new())
            .write_header_only()?;
        file.extend_from_slice(&self.bytes);
        Ok(file)
    }
}

/// npyz takes exponential time over nested brackets, and lets the product of a shape overflow.
/// The header of a plain array has two pairs of brackets: its own, and the shape's.
fn check_header(file: &[u8]) -> io::Result<()> {
    let (length, rest) = match *file.strip_prefix(b"\x93NUMPY").unwrap_or_default() {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [_, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Err(io::Error::other("it is not a `.npy` file")),
    };
    let header = String::from_utf8_lossy(rest.get(..length as usize).unwrap_or(rest));
    if header.matches(['(', '[', '{']).count() > 2 {
        return Err(io::Error::other(NOT_PLAIN));
    }
    let shape = header.split(['(', ')']).nth(1).unwrap_or_default();
    let mut lengths = shape
        .split(',')
        .filter_map(|length| length.trim().parse::<u64>().ok());
    match lengths.try_fold(1u64, |product, length| product.checked_mul(length.max(1))) {
        Some(_) => Ok(()),
        None => Err(io::Error::other(WRONG_SIZE)),
    }
}

fn element_of(dtype: &DType) -> Option<Element> {
    let DType::Plain(plain) = dtype else {
        return None;
    };
    let family = match plain.type_char() {
        _ if plain.endianness() == Endianness::Big => return None,
        TypeChar::Int => 'i',
        TypeChar::Uint | TypeChar::Bool => 'u',
        TypeChar::Float => 'f',
        _ => return None,
    };
    Element::from_name(&format!("{family}{}", plain.size_field().checked_mul(8)?))
}
