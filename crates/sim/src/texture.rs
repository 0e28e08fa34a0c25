//! A texture or surface object: where its texels lie, and what their bits mean.

use warpcc_ptx::{Space, Type};
use warpcc_sim_decode::Number;

use crate::memory::Pointer;
use crate::scalar::decode;
use crate::scalar::format::Format;
use crate::scalar::integer::range;

/// A texture or surface object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    /// The texels, with no gaps: channels, then columns, rows, slices and layers.
    pub address: u64,
    /// The width, height and depth, each at least 1.
    pub extent: [u32; 3],
    /// A cube map has six layers for each cube.
    pub layers: u32,
    pub channels: u8,
    /// The type of one channel, of at most 32 bits.
    pub element: Type,
    pub address_mode: AddressMode,
    pub linear_filter: bool,
    /// Whether coordinates run from 0 to 1.
    pub normalized_coordinates: bool,
    /// Whether integers are read as floats from 0, or -1, to 1.
    pub normalized_values: bool,
}

/// What a texture shows beyond its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressMode {
    Clamp,
    /// This and `Mirror` clamp unless the coordinates are normalised.
    Wrap,
    Mirror,
    /// Zeros.
    Border,
}

impl Texture {
    /// One channel and one layer, clamped and unfiltered.
    pub fn new(address: u64, element: Type, extent: [u32; 3]) -> Self {
        Self {
            address,
            extent,
            layers: 1,
            channels: 1,
            element,
            address_mode: AddressMode::Clamp,
            linear_filter: false,
            normalized_coordinates: false,
            normalized_values: false,
        }
    }

    pub(crate) fn texel_size(&self) -> usize {
        usize::from(self.channels) * self.element.bytes() as usize
    }

    /// The address of a texel, or `None` on the border.
    pub(crate) fn locate(
        &self,
        layer: u32,
        position: [i64; 3],
        mode: AddressMode,
    ) -> Option<Pointer> {
        let mut index = i64::from(layer.min(self.layers.saturating_sub(1)));
        for (coordinate, size) in position.into_iter().zip(self.extent).rev() {
            let size = i64::from(size.max(1));
            let mirrored = coordinate.rem_euclid(2 * size);
            let inside = match mode {
                AddressMode::Clamp => coordinate.clamp(0, size - 1),
                AddressMode::Wrap => coordinate.rem_euclid(size),
                AddressMode::Mirror => mirrored.min(2 * size - 1 - mirrored),
                AddressMode::Border => (0..size).contains(&coordinate).then_some(coordinate)?,
            };
            index = index.wrapping_mul(size).wrapping_add(inside);
        }
        Some(
            Pointer::new(Some(Space::Global), self.address)
                .plus((index as usize).wrapping_mul(self.texel_size())),
        )
    }

    pub(crate) fn decode(&self, bits: u64) -> f64 {
        let value = decode(Number::of(self.element), bits);
        if !self.normalized_values || self.element.is_float() {
            return value;
        }
        let (_, greatest) = range(self.element.bits(), self.element.is_signed());
        (value / greatest as f64).max(-1.0)
    }

    pub(crate) fn encode(&self, value: f64) -> u64 {
        if self.element.is_float() || self.normalized_values {
            Format::F32.encode(value)
        } else {
            value as i64 as u64
        }
    }
}

/// The face of a cube map that a direction points to, and the place on it.
pub fn cube_face([x, y, z]: [f64; 3]) -> (u32, [f64; 3]) {
    let (face, major, s, t) = if x.abs() > y.abs() && x.abs() > z.abs() {
        (0, x, -z * x.signum(), -y)
    } else if y.abs() > z.abs() {
        (2, y, x, z * y.signum())
    } else {
        (4, z, x * z.signum(), -y)
    };
    (
        face + u32::from(major < 0.0),
        [
            (s / major.abs() + 1.0) / 2.0,
            (t / major.abs() + 1.0) / 2.0,
            0.0,
        ],
    )
}
