//! Arrays as NumPy's `.npy` files.

use std::io;
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::{Array, Element, Error};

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
        let header = NpyHeader::from_reader(&mut bytes)?;
        let element = element_of(&header.dtype()).filter(|_| header.order() == Order::C);
        let element = element.ok_or_else(|| {
            io::Error::other("it must hold little-endian integers or floats, in C order")
        })?;
        if header.len().checked_mul(element.size() as u64) != Some(bytes.len() as u64) {
            return Err(io::Error::other("its size does not match its shape"));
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
