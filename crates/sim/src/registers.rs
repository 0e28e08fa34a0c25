//! The registers of a warp: for each slot, a row with one value for each lane.

use rustc_hash::FxHashMap;
use warpcc_sim_decode::Slot;

use crate::unset::{Unset, Word};

pub type Row = [u64; 32];

/// The lanes whose bits are set, in order.
#[inline]
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 32);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Those lanes of a mask that pass a test.
#[inline]
pub fn lanes_where(mask: u32, test: impl Fn(usize) -> bool) -> u32 {
    lanes_of(mask).fold(0, |passed, lane| passed | u32::from(test(lane)) << lane)
}

/// The lowest lane of a mask that is not empty.
#[inline]
pub fn first_lane(mask: u32) -> usize {
    mask.trailing_zeros() as usize % 32
}

/// A value whose lowest `bits` are set.
#[inline]
pub fn ones(bits: u32) -> u64 {
    !u64::MAX.unbounded_shl(bits)
}

pub struct Registers {
    values: Vec<u64>,
    /// For each slot, the lanes whose value has unset bits. Empty until there is one.
    unset_lanes: Vec<u32>,
    unset: FxHashMap<Slot, [Unset; 32]>,
}

impl Registers {
    pub fn new(slots: usize) -> Self {
        Self {
            values: vec![0; slots * 32],
            unset_lanes: Vec::new(),
            unset: FxHashMap::default(),
        }
    }

    pub fn all(&self) -> &[u64] {
        &self.values
    }

    #[inline]
    pub fn row(&self, slot: Slot) -> &Row {
        &self.values.as_chunks().0[slot.index()]
    }

    #[inline]
    pub fn row_mut(&mut self, slot: Slot) -> &mut Row {
        &mut self.values.as_chunks_mut().0[slot.index()]
    }

    /// Copies the given lanes of `values` into a slot.
    #[inline]
    pub fn write(&mut self, slot: Slot, lanes: u32, values: &Row) {
        let row = self.row_mut(slot);
        if lanes == u32::MAX {
            *row = *values;
        } else {
            lanes_of(lanes).for_each(|lane| row[lane] = values[lane]);
        }
    }

    /// The lanes in which a predicate holds.
    pub fn truths(&self, slot: Slot) -> u32 {
        self.row(slot)
            .iter()
            .rev()
            .fold(0, |mask, value| mask << 1 | *value as u32 & 1)
    }

    #[inline]
    pub fn may_hold_unset(&self) -> bool {
        !self.unset_lanes.is_empty()
    }

    #[inline]
    pub fn unset_lanes(&self, slot: Slot) -> u32 {
        self.unset_lanes.get(slot.index()).copied().unwrap_or(0)
    }

    pub fn forget_unset(&mut self) {
        self.unset_lanes.clear();
    }

    #[inline]
    pub fn mark_set(&mut self, slot: Slot, lanes: u32) {
        if let Some(unset_lanes) = self.unset_lanes.get_mut(slot.index()) {
            *unset_lanes &= !lanes;
        }
    }

    #[cold]
    pub fn mark_unset(&mut self, slot: Slot, lane: usize, unset: Unset) {
        self.unset_lanes.resize(self.values.len() / 32, 0);
        self.unset_lanes[slot.index()] |= 1 << lane;
        self.unset.entry(slot).or_default()[lane] = unset;
    }

    #[inline]
    pub fn get(&self, slot: Slot, lane: usize) -> Word {
        let is_unset = self.unset_lanes(slot) >> lane & 1 != 0;
        Word {
            bits: self.row(slot)[lane],
            unset: if is_unset {
                self.unset[&slot][lane]
            } else {
                Unset::default()
            },
        }
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, lane: usize, word: Word) {
        self.row_mut(slot)[lane] = word.bits;
        if word.unset.bits == 0 {
            self.mark_set(slot, 1 << lane);
        } else {
            self.mark_unset(slot, lane, word.unset);
        }
    }
}
