//! Textures and surfaces, which are views of a buffer in global memory.
//!
//! Addressing and filtering follow the appendix on texture fetching in CUDA's programming guide.

use warpcc_ptx::{Space, Type};
use warpcc_sim_decode::{Image, Number, Op, Order, Outside};

use crate::FaultKind;
use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::memory::Pointer;
use crate::race::Touch;
use crate::registers::lanes_of;
use crate::scalar::format::Format;
use crate::scalar::integer::{range, value_of};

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

    fn texel_size(&self) -> usize {
        usize::from(self.channels) * self.element.bytes() as usize
    }

    /// The address of a texel, or `None` on the border.
    fn locate(&self, layer: u32, position: [i64; 3], mode: AddressMode) -> Option<Pointer> {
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

    fn decode(&self, bits: u64) -> f64 {
        match Number::of(self.element) {
            Number::Integer {
                bits: width,
                signed,
            } => {
                let value = value_of(bits, width.into(), signed) as f64;
                if self.normalized_values {
                    (value / range(width.into(), signed).1 as f64).max(-1.0)
                } else {
                    value
                }
            }
            float => Format::of(float).decode(bits),
        }
    }

    fn encode(&self, value: f64) -> u64 {
        if self.element.is_float() || self.normalized_values {
            Format::F32.encode(value)
        } else {
            value as i64 as u64
        }
    }
}

/// The face of a cube map that a direction points to, and the place on it.
fn cube_face([x, y, z]: [f64; 3]) -> (u32, [f64; 3]) {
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

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn image(&mut self, op: &Op, image: Image, lanes: u32) -> Outcome {
        for lane in lanes_of(lanes) {
            let sources: Vec<_> = op
                .sources
                .iter()
                .map(|&slot| self.warp.registers.row(slot)[lane])
                .collect();
            let texture = self
                .device
                .textures
                .get(sources[0].wrapping_sub(1) as usize)
                .copied();
            let texture = &texture.ok_or_else(|| stop(lane, FaultKind::BadHandle(sources[0])))?;
            let values = match image {
                Image::Extent(axis) => [texture.extent[usize::from(axis)].into(); 4],
                Image::Surface {
                    element_size,
                    outside,
                    ..
                } => self.surface(
                    lane,
                    texture,
                    &sources,
                    element_size.into(),
                    op.results.len(),
                    outside,
                )?,
                _ => self
                    .sample(lane, texture, image, &sources)?
                    .map(|value| texture.encode(value)),
            };
            for (&result, value) in op.results.iter().zip(values) {
                self.warp.registers.row_mut(result)[lane] = value;
            }
        }
        Ok(())
    }

    fn texel(
        &mut self,
        lane: usize,
        texture: &Texture,
        layer: u32,
        position: [i64; 3],
        mode: AddressMode,
    ) -> Outcome<[f64; 4]> {
        let mut channels = [0.0; 4];
        if let Some(texel) = texture.locate(layer, position, mode) {
            let size = texture.element.bytes().min(8) as usize;
            for (index, channel) in channels
                .iter_mut()
                .enumerate()
                .take(texture.channels.into())
            {
                *channel = texture.decode(
                    self.read_word(lane, texel.plus(index * size), size, Order::Plain)?
                        .bits,
                );
            }
        }
        Ok(channels)
    }

    fn sample(
        &mut self,
        lane: usize,
        texture: &Texture,
        image: Image,
        sources: &[u64],
    ) -> Outcome<[f64; 4]> {
        let (mut layer, coordinates) = (sources[1] as u32, [sources[2], sources[3], sources[4]]);
        let mut place = coordinates.map(|bits| Format::F32.decode(bits));
        let (dimensions, normalized) = match image {
            Image::Sample {
                float_coordinates: false,
                ..
            } => {
                return self.texel(
                    lane,
                    texture,
                    layer,
                    coordinates.map(|bits| (bits as i32).into()),
                    AddressMode::Border,
                );
            }
            Image::Sample { cube: true, .. } => {
                let (face, on_face) = cube_face(place);
                (layer, place) = (layer.wrapping_mul(6).wrapping_add(face), on_face);
                (2, true)
            }
            Image::Sample { dimensions, .. } => {
                (usize::from(dimensions), texture.normalized_coordinates)
            }
            _ => (2, texture.normalized_coordinates),
        };
        let place: [f64; 3] = std::array::from_fn(|axis| {
            place[axis]
                * if normalized {
                    texture.extent[axis].into()
                } else {
                    1.0
                }
        });
        let mode = texture.address_mode;
        if !texture.linear_filter && matches!(image, Image::Sample { .. }) {
            return self.texel(
                lane,
                texture,
                layer,
                place.map(|coordinate| coordinate.floor() as i64),
                mode,
            );
        }
        let mut blend = [0.0; 4];
        for corner in 0..1usize << dimensions {
            let (mut position, mut weight) = ([0; 3], 1.0);
            for axis in 0..dimensions {
                // The hardware keeps eight bits of each fraction.
                let below = (place[axis] - 0.5).floor();
                let fraction = ((place[axis] - 0.5 - below) * 256.0).round() / 256.0;
                position[axis] = (below as i64).saturating_add(corner as i64 >> axis & 1);
                weight *= if corner >> axis & 1 == 1 {
                    fraction
                } else {
                    1.0 - fraction
                };
            }
            let texel = self.texel(lane, texture, layer, position, mode)?;
            match image {
                // The four texels come anticlockwise, from the lower left.
                Image::Gather { channel } => {
                    blend[[3, 2, 0, 1][corner]] = texel[usize::from(channel)]
                }
                _ => {
                    blend = std::array::from_fn(|channel| blend[channel] + weight * texel[channel])
                }
            }
        }
        Ok(blend)
    }

    /// Loads `loaded` elements, and stores those among the sources. The x coordinate is in bytes.
    fn surface(
        &mut self,
        lane: usize,
        texture: &Texture,
        sources: &[u64],
        size: usize,
        loaded: usize,
        outside: Outside,
    ) -> Outcome<[u64; 4]> {
        let stored = &sources[5..];
        let (total, texel_size) = (
            size * (loaded + stored.len()),
            texture.texel_size().max(1) as i64,
        );
        let [x, y, z] = [sources[2], sources[3], sources[4]].map(|bits| i64::from(bits as i32));
        let mode = if outside == Outside::Clamp {
            AddressMode::Clamp
        } else {
            AddressMode::Border
        };
        let mut values = [0; 4];
        let Some(texel) = texture.locate(sources[1] as u32, [x.div_euclid(texel_size), y, z], mode)
        else {
            let (verb, whereabouts) = (
                if stored.is_empty() { "reads" } else { "writes" },
                format!("outside a surface, at ({x}, {y}, {z})"),
            );
            return if outside == Outside::Zero {
                Ok(values)
            } else {
                Err(stop(
                    lane,
                    FaultKind::OutOfBounds {
                        verb,
                        size: total,
                        whereabouts,
                    },
                ))
            };
        };
        let start = texel.plus(x.rem_euclid(texel_size) as usize);
        for (index, value) in values.iter_mut().enumerate().take(loaded) {
            *value = self
                .read_word(lane, start.plus(index * size), size, Order::Plain)?
                .bits;
        }
        for (index, &value) in stored.iter().enumerate() {
            self.write_word(
                lane,
                start.plus(index * size),
                size,
                Touch::write(Order::Plain),
                value.into(),
            )?;
        }
        Ok(values)
    }
}
