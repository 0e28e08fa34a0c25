//! The program's allocator: a small, dense heap in front of mimalloc.
//!
//! A usual file compiles in about two milliseconds and one megabyte, and a good part of that time is
//! the operating system handing out fresh pages. General allocators keep each size in pages of its
//! own, which spreads that megabyte over eight. Here all sizes are cut one after another from one
//! region, and a freed block waits on a list for the next request of its size.
//!
//! Lists are never merged or given back, so the region is small. What does not fit in it, and
//! whatever other threads ask for, goes to mimalloc.

use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};

const REGION_BYTES: usize = 6 << 20;
/// The size of a huge page, which takes one fault where ordinary pages take 512.
const REGION_ALIGN: usize = 2 << 20;
/// Every block's size and address is a multiple of this.
const GRAIN: usize = 16;
/// Sizes go up by `GRAIN` to here, and from here by a quarter.
const LARGEST_SMALL: usize = 256;
const LARGEST: usize = 1 << 20;
const CLASSES: usize = size_class(LARGEST).0 + 1;

/// Until there is a region, no address lies in it.
static REGION_START: AtomicUsize = AtomicUsize::new(REGION_BYTES.wrapping_neg());

/// One thread's share. Only the thread that made the region has any of it left to cut.
struct Heap {
    uncut: Cell<*mut u8>,
    uncut_bytes: Cell<usize>,
    /// For each size class, a list that is linked through the free blocks themselves.
    free: [Cell<*mut u8>; CLASSES],
}

thread_local! {
    static HEAP: Heap = const {
        Heap {
            uncut: Cell::new(null_mut()),
            uncut_bytes: Cell::new(0),
            free: [const { Cell::new(null_mut()) }; CLASSES],
        }
    };
}

pub struct Allocator;

/// Gives the calling thread the region. Call it once.
pub fn make_region() {
    let Some(start) = map_region() else {
        return;
    };
    REGION_START.store(start.addr(), Ordering::Relaxed);
    HEAP.with(|heap| {
        heap.uncut.set(start);
        heap.uncut_bytes.set(REGION_BYTES);
    });
}

fn map_region() -> Option<*mut u8> {
    let map = memmap2::MmapMut::map_anon(REGION_BYTES + REGION_ALIGN).ok()?;
    // It is only advice: ordinary pages do as well, if more slowly.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let start = std::mem::ManuallyDrop::new(map).as_mut_ptr();
    Some(start.wrapping_add(start.align_offset(REGION_ALIGN)))
}

/// The index of the class that serves `size` bytes, and the size of its blocks.
const fn size_class(size: usize) -> (usize, usize) {
    if size <= LARGEST_SMALL {
        return (size.div_ceil(GRAIN), size.next_multiple_of(GRAIN));
    }
    let power = (size - 1).ilog2() as usize;
    let quarters = ((size - 1) >> (power - 2)) + 1;
    let doublings = power - LARGEST_SMALL.ilog2() as usize;
    (
        LARGEST_SMALL / GRAIN + 4 * doublings + quarters - 4,
        quarters << (power - 2),
    )
}

fn is_in_region(block: *mut u8) -> bool {
    let start = REGION_START.load(Ordering::Relaxed);
    block.addr().wrapping_sub(start) < REGION_BYTES
}

impl Heap {
    #[inline]
    fn take(&self, size: usize) -> Option<*mut u8> {
        let (class, block_size) = size_class(size);
        let freed = self.free[class].get();
        if !freed.is_null() {
            // SAFETY: `give_back` wrote the link, and nothing else has used the block since.
            self.free[class].set(unsafe { freed.cast::<*mut u8>().read() });
            return Some(freed);
        }
        self.uncut_bytes
            .set(self.uncut_bytes.get().checked_sub(block_size)?);
        Some(
            self.uncut
                .replace(self.uncut.get().wrapping_add(block_size)),
        )
    }

    /// # Safety
    /// `block` came from `take(size)`, on any thread, and is no longer used.
    #[inline]
    unsafe fn give_back(&self, block: *mut u8, size: usize) {
        let next = self.free[size_class(size).0].replace(block);
        // SAFETY: a block has room and alignment for a pointer.
        unsafe { block.cast::<*mut u8>().write(next) };
    }
}

// SAFETY: a block is on at most one list or with one owner, and is at least as large as its class
// says. Its address tells which of the two heaps it has to go back to.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let fits = layout.size() <= LARGEST && layout.align() <= GRAIN;
        fits.then(|| HEAP.with(|heap| heap.take(layout.size())))
            .flatten()
            .unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_in_region(block) {
            HEAP.with(|heap| unsafe { heap.give_back(block, layout.size()) });
        } else {
            unsafe { MiMalloc.dealloc(block, layout) }
        }
    }

    /// Fresh pages are zero already, so a large buffer need not be touched.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST {
            return unsafe { MiMalloc.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !is_in_region(block) {
            return unsafe { MiMalloc.realloc(block, layout, new_size) };
        }
        if size_class(new_size) == size_class(layout.size()) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_one_size_that_fits_its_requests() {
        let mut previous = size_class(1);
        for size in 1..=LARGEST {
            let (class, block_size) = size_class(size);
            assert!(size <= block_size && block_size <= size + size / 4 + GRAIN);
            assert!(block_size.is_multiple_of(GRAIN) && class < CLASSES);
            assert_eq!(class == previous.0, block_size == previous.1);
            assert!(class >= previous.0);
            previous = (class, block_size);
        }
    }

    #[test]
    fn contents_survive_growth_reuse_and_a_full_region() {
        make_region();
        let mut buffers: Vec<Vec<u8>> = vec![Vec::new(); 64];
        for round in 0..2_000_usize {
            let index = round * 37 % buffers.len();
            if round % 11 == 0 {
                buffers[index] = Vec::new();
            }
            let length = buffers[index].len() + round * 13 % 60_000;
            buffers[index].resize(length, index as u8);
        }
        let in_region = |buffer: &mut Vec<u8>| is_in_region(buffer.as_mut_ptr());
        let count = buffers.iter_mut().map(in_region).filter(|&is| is).count();
        assert!(0 < count && count < buffers.len(), "both heaps are in use");
        let check = move || {
            for (index, buffer) in buffers.into_iter().enumerate() {
                assert_eq!(buffer, vec![index as u8; buffer.len()]);
            }
        };
        std::thread::spawn(check).join().unwrap();
    }
}
