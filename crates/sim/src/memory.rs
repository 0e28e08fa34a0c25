//! Addresses, and the checks that every access goes through.

use warpcc_ptx::Space;
use warpcc_sim_decode::{Access, Op, Order, address};

use crate::fault::{Outcome, Stop, stop};
use crate::machine::Machine;
use crate::race::{Horizon, Touch};
use crate::region::{Region, get_bits};
use crate::registers::{first_lane, lanes_of};
use crate::unset::{Origin, Word};
use crate::{FaultKind, UnsetSource};

/// An address, in a known state space.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub space: Space,
    pub address: u64,
}

impl Pointer {
    /// With no space, the address is generic.
    #[inline]
    pub fn new(space: Option<Space>, address: u64) -> Self {
        let (space, address) =
            space.map_or_else(|| address::from_generic(address), |space| (space, address));
        Self { space, address }
    }

    #[inline]
    pub fn plus(self, bytes: usize) -> Self {
        Self {
            address: self.address.wrapping_add(bytes as u64),
            ..self
        }
    }

    /// The number of the region, and the offset within it.
    #[inline]
    fn split(self, lane: usize) -> (usize, usize) {
        let shift = match self.space {
            Space::Local => {
                return (
                    lane,
                    self.address.wrapping_sub(address::STACK_BASE) as usize,
                );
            }
            Space::Shared => address::SHARED_SHIFT,
            _ => address::GLOBAL_SHIFT,
        };
        (
            (self.address >> shift) as usize,
            (self.address & ((1 << shift) - 1)) as usize,
        )
    }
}

impl Machine<'_, '_> {
    /// The commonest load, a word for each lane from one shared or global region, with the region
    /// looked up once. Returns false, having done nothing, if there is anything else to it.
    pub fn load_words(&mut self, op: &Op, access: &Access, lanes: u32) -> Outcome<bool> {
        let (base, leader) = (op.sources[0], first_lane(lanes));
        let first = self.pointer(base, access, leader);
        let block = self.block.clocks();
        let (index, first_offset) = first.split(leader);
        let region = match first.space {
            Space::Shared => self.block.shared.get_mut(index),
            Space::Global => self.device.regions.get_mut(index),
            _ => None,
        };
        let Some(region) = region.filter(|region| region.space == first.space) else {
            return Ok(false);
        };
        let bases = self.warp.registers.row(base);
        let start = bases[leader].wrapping_sub(first_offset as u64);
        let offsets = bases.map(|base| (base.wrapping_sub(start) & access.address_mask) as usize);
        let (words, unset) = (
            region.bytes.as_chunks().0,
            region.unset.as_deref().unwrap_or_default().as_chunks().0,
        );
        let (mut values, mut oddities) = ([0; 32], 0);
        for lane in lanes_of(lanes) {
            let Some(&word) = words.get(offsets[lane] / 4) else {
                return Ok(false);
            };
            values[lane] = u32::from_le_bytes(word).into();
            oddities |= offsets[lane] as u32 & 3
                | unset
                    .get(offsets[lane] / 4)
                    .map_or(0, |&bits| u32::from_le_bytes(bits));
        }
        if oddities != 0 {
            return Ok(false);
        }
        let mut previous = [usize::MAX; 2];
        for lane in lanes_of(if self.kernel.options.check_races {
            lanes
        } else {
            0
        }) {
            // A word remembers two readers, so a third in a row adds nothing.
            if previous[0] == offsets[lane] && previous[1] == offsets[lane] {
                continue;
            }
            previous = [offsets[lane], previous[0]];
            let horizon = Horizon::new(
                self.grid,
                block,
                self.warp.number * 32 + lane,
                &self.warp.synced,
                self.pc,
            );
            if let Err(other) =
                region
                    .history
                    .record(offsets[lane], 4, Touch::read(Order::Plain), &horizon)
            {
                return Err(self.race(
                    lane,
                    self.pointer(base, access, lane),
                    Touch::read(Order::Plain),
                    other,
                ));
            }
        }
        self.warp.registers.write(op.results[0], lanes, &values);
        Ok(true)
    }

    /// Reads up to 8 bytes for one lane.
    #[inline(always)]
    pub fn read(
        &mut self,
        lane: usize,
        pointer: Pointer,
        size: usize,
        order: Order,
    ) -> Outcome<Word> {
        self.access(lane, pointer, size, Touch::read(order), None)
    }

    /// Writes up to 8 bytes for one lane, and returns what they replace.
    #[inline(always)]
    pub fn write(
        &mut self,
        lane: usize,
        pointer: Pointer,
        size: usize,
        touch: Touch,
        word: Word,
    ) -> Outcome<Word> {
        if matches!(pointer.space, Space::Const | Space::Param) {
            return Err(stop(lane, FaultKind::ReadOnly(pointer.space)));
        }
        self.access(lane, pointer, size, touch, Some(word))
    }

    #[inline(always)]
    fn access(
        &mut self,
        lane: usize,
        pointer: Pointer,
        size: usize,
        mut touch: Touch,
        new: Option<Word>,
    ) -> Outcome<Word> {
        let (index, offset) = pointer.split(lane);
        let block = self.block.clocks();
        let regions = match pointer.space {
            Space::Shared => &mut self.block.shared,
            Space::Local => &mut self.warp.stacks,
            _ => &mut self.device.regions,
        };
        let fits = |region: &&mut Region| {
            region.space == pointer.space && offset.saturating_add(size) <= region.bytes.len()
        };
        let Some(region) = regions.get_mut(index).filter(fits) else {
            return Err(self.out_of_bounds(lane, pointer, size, touch));
        };
        let mut old = region.get(offset, size);
        if let Some(new) = new {
            region.put(offset, size, new);
            if old.unset.bits == 0 && get_bits(&region.bytes[offset..offset + size]) == old.bits {
                touch = touch.unchanging();
            } else if touch.is_strong() {
                self.grid.signals += 1;
            } else {
                self.grid.effects += 1;
            }
        }
        if self.kernel.options.check_races && matches!(pointer.space, Space::Global | Space::Shared)
        {
            let horizon = Horizon::new(
                self.grid,
                block,
                self.warp.number * 32 + lane,
                &self.warp.synced,
                self.pc,
            );
            if let Err(other) = region.history.record(offset, size, touch, &horizon) {
                return Err(self.race(lane, pointer, touch, other));
            }
        }
        if old.unset.bits != 0 && old.unset.origin.is_none() {
            let source = if pointer.space == Space::Shared {
                UnsetSource::Shared
            } else {
                UnsetSource::Local
            };
            old.unset.origin = Some(Origin {
                pc: self.pc,
                source,
                computed: false,
            });
        }
        Ok(old)
    }

    #[inline]
    pub fn check_aligned(&self, lane: usize, pointer: Pointer, size: usize) -> Outcome {
        if pointer.address & (size as u64 - 1) == 0 {
            return Ok(());
        }
        Err(stop(
            lane,
            FaultKind::Misaligned {
                size,
                whereabouts: self.whereabouts(lane, pointer),
            },
        ))
    }

    #[cold]
    fn out_of_bounds(&self, lane: usize, pointer: Pointer, size: usize, touch: Touch) -> Box<Stop> {
        let whereabouts = format!("out of bounds, {}", self.whereabouts(lane, pointer));
        stop(
            lane,
            FaultKind::OutOfBounds {
                verb: touch.verb(),
                size,
                whereabouts,
            },
        )
    }

    /// Describes an address by the region whose start is nearest.
    #[cold]
    pub fn whereabouts(&self, lane: usize, pointer: Pointer) -> String {
        let (regions, shift) = match pointer.space {
            Space::Local => {
                let (offset, size) = (
                    pointer.split(lane).1.cast_signed(),
                    self.warp.stacks[lane].bytes.len(),
                );
                return format!("at offset {offset} of its {size} bytes of local memory");
            }
            Space::Shared => (&self.block.shared, address::SHARED_SHIFT),
            _ => (&self.device.regions, address::GLOBAL_SHIFT),
        };
        let nearest = pointer.address.wrapping_add(1 << (shift - 1)) >> shift;
        let offset = pointer.address.wrapping_sub(nearest << shift).cast_signed();
        match regions.get(nearest as usize) {
            _ if nearest == 0 && pointer.space == Space::Global => {
                format!("at offset {offset} from a null pointer")
            }
            Some(region) if nearest != 0 && region.space == pointer.space => {
                format!(
                    "at offset {offset} of `{}` ({} bytes)",
                    region.name,
                    region.bytes.len()
                )
            }
            _ => format!(
                "at {:#x}, where there is no {} memory",
                pointer.address,
                pointer.space.text()
            ),
        }
    }
}
