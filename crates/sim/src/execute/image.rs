//! The instructions that sample a texture, and that read and write a surface.
//!
//! Addressing and filtering follow the appendix on texture fetching in CUDA's programming guide.

use warpcc_sim_decode::{Image, Op, Order, Outside};

use crate::FaultKind;
use crate::fault::{Outcome, stop};
use crate::machine::Machine;
use crate::race::Touch;
use crate::registers::lanes_of;
use crate::scalar::format::Format;
use crate::texture::{AddressMode, Texture, cube_face};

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
        let mode = match texture.address_mode {
            AddressMode::Wrap | AddressMode::Mirror if !normalized => AddressMode::Clamp,
            mode => mode,
        };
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
            let (position, weight) = neighbour(&place[..dimensions], corner);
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

/// One of the texels around a place, which the bits of `corner` pick, and its weight in the blend.
fn neighbour(place: &[f64], corner: usize) -> ([i64; 3], f64) {
    let (mut position, mut weight) = ([0; 3], 1.0);
    for (axis, coordinate) in place.iter().enumerate() {
        let (below, is_above) = ((coordinate - 0.5).floor(), corner >> axis & 1 == 1);
        // The hardware keeps eight bits of each fraction.
        let fraction = ((coordinate - 0.5 - below) * 256.0).round() / 256.0;
        position[axis] = (below as i64).saturating_add(is_above.into());
        weight *= if is_above { fraction } else { 1.0 - fraction };
    }
    (position, weight)
}
