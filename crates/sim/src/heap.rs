//! The device heap behind `malloc` and `free`. Each allocation has a region of its own.

use std::collections::VecDeque;

use warpcc_ptx::Space;
use warpcc_sim_decode::address;

use crate::region::Region;

/// The default size of CUDA's device heap. Past it, `malloc` returns null.
const HEAP_SIZE: usize = 8 << 20;
/// Every allocation takes at least this much of the heap.
const LEAST_SIZE: usize = 16;
/// A freed region is used again only after this many others, so that a use after `free` is caught.
const QUARANTINE: usize = 1 << 16;
const ALLOCATION: &str = "memory from malloc";

#[derive(Default)]
pub struct Heap {
    /// The bytes that have been given out and not taken back.
    used: usize,
    /// The numbers of the freed regions, oldest first.
    freed: VecDeque<usize>,
}

impl Heap {
    /// The address of new memory, or null if there is no room.
    pub fn malloc(&mut self, regions: &mut Vec<Region>, size: usize) -> u64 {
        if size.max(LEAST_SIZE) > HEAP_SIZE - self.used {
            return 0;
        }
        self.used += size.max(LEAST_SIZE);
        let region = Region::unset(ALLOCATION, Space::Global, size, false);
        if self.freed.len() > QUARANTINE
            && let Some(oldest) = self.freed.pop_front()
        {
            regions[oldest] = region;
            return address::of_region(oldest);
        }
        regions.push(region);
        address::of_region(regions.len() - 1)
    }

    /// Returns false if `pointer` is neither null nor a live result of `malloc`.
    pub fn free(&mut self, regions: &mut [Region], pointer: u64) -> bool {
        let number = (pointer >> address::GLOBAL_SHIFT) as usize;
        match regions.get_mut(number) {
            Some(region) if region.name == ALLOCATION && pointer == address::of_region(number) => {
                self.used -= region.bytes.len().max(LEAST_SIZE);
                self.freed.push_back(number);
                *region = Region::new("freed memory", Space::Global, Vec::new());
                true
            }
            _ => pointer == 0,
        }
    }
}
