//! Counts what decides a kernel's speed on a GPU: divergence, coalescing and bank conflicts.

use std::ops::AddAssign;

use warpcc_ptx::Space;
use warpcc_sim_decode::{Access, Slot};

use crate::machine::Machine;
use crate::registers::lanes_of;

/// Global memory is fetched in sectors of this many bytes.
const SECTOR_SIZE: u64 = 32;
/// Shared memory has this many banks, each one 4-byte word wide.
const BANKS: usize = 32;

/// What one instruction did, over a whole launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// How often a warp, or part of one, ran it.
    pub warp_instructions: u64,
    pub thread_instructions: u64,
    /// How often it split a warp.
    pub divergent_branches: u64,
    /// The sectors of global memory that it touched.
    pub global_sectors: u64,
    /// The sectors that the same bytes would have filled, had each warp's been adjacent.
    pub ideal_sectors: u64,
    /// How often a warp accessed shared memory.
    pub shared_accesses: u64,
    /// The extra passes those took, because lanes wanted different words of one bank.
    pub bank_conflicts: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.warp_instructions += other.warp_instructions;
        self.thread_instructions += other.thread_instructions;
        self.divergent_branches += other.divergent_branches;
        self.global_sectors += other.global_sectors;
        self.ideal_sectors += other.ideal_sectors;
        self.shared_accesses += other.shared_accesses;
        self.bank_conflicts += other.bank_conflicts;
    }
}

impl Machine<'_, '_> {
    #[inline]
    pub fn count(&mut self, lanes: u32) {
        let threads = u64::from(lanes.count_ones());
        self.grid.steps += 1;
        self.grid.thread_instructions += threads;
        if let Some(counts) = self.grid.counts.get_mut(self.pc as usize) {
            counts.warp_instructions += 1;
            counts.thread_instructions += threads;
        }
    }

    /// Counts a warp's access, in which each lane moves `size` bytes.
    #[inline(never)]
    pub fn count_access(&mut self, base: Slot, access: &Access, size: usize, lanes: u32) {
        if !self.kernel.options.profile {
            return;
        }
        let global = self.distinct_addresses(base, access, Space::Global, lanes);
        let mut counts = Counts {
            global_sectors: global
                .chunk_by(|a, b| a / SECTOR_SIZE == b / SECTOR_SIZE)
                .count() as u64,
            ideal_sectors: ((global.len() * size) as u64).div_ceil(SECTOR_SIZE),
            ..Counts::default()
        };
        // One pass moves a word from each bank, so wide accesses go half or a quarter of a warp at a time.
        let lanes_per_pass = BANKS * 4 / size.max(4);
        for first in (0..32).step_by(lanes_per_pass) {
            let part = lanes & u32::MAX >> (32 - lanes_per_pass) << first;
            let shared = self.distinct_addresses(base, access, Space::Shared, part);
            let mut passes = [0u64; BANKS];
            for word in shared.chunk_by(|a, b| a / 4 == b / 4) {
                passes[(word[0] / 4) as usize % BANKS] += 1;
            }
            counts.shared_accesses |= u64::from(!shared.is_empty());
            counts.bank_conflicts += passes.into_iter().max().unwrap_or(0).saturating_sub(1);
        }
        self.grid.counts[self.pc as usize] += counts;
    }

    /// The addresses in `space` that the lanes access, sorted.
    fn distinct_addresses(
        &self,
        base: Slot,
        access: &Access,
        space: Space,
        lanes: u32,
    ) -> Vec<u64> {
        let pointers = lanes_of(lanes).map(|lane| self.pointer(base, access, lane));
        let mut addresses: Vec<_> = pointers
            .filter(|pointer| pointer.space == space)
            .map(|pointer| pointer.address)
            .collect();
        addresses.sort_unstable();
        addresses.dedup();
        addresses
    }
}
