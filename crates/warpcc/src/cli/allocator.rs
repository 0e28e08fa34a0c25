//! The program's allocator, for a process that lives two milliseconds.
//!
//! A usual file needs about a megabyte, and fresh pages are dear. General allocators have tables to set
//! up, and keep each size in pages of its own, which spreads that megabyte over eight. Here each thread
//! cuts all sizes one after another from a chunk, and a freed block waits on a list for the next request
//! of its size. Blocks are never merged, and only the largest go back to the system.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr::{null_mut, with_exposed_provenance_mut};
use std::sync::Mutex;

/// Only the pages that are touched cost memory.
const CHUNK_BYTES: usize = 64 << 20;
/// A huge page takes one fault where ordinary pages take 512.
const HUGE_PAGE_BYTES: usize = 2 << 20;
/// Every block's size and address is a multiple of this.
const GRAIN: usize = 16;
/// Sizes go up by `GRAIN` to here, and from here by a quarter.
const LARGEST_SMALL: usize = 256;
const LARGEST: usize = 8 << 20;
const CLASSES: usize = size_class(LARGEST).0 + 1;

pub struct Allocator;

/// The memory that one thread hands out, by its addresses.
struct Heap {
    /// The part of the latest chunk that has never been used.
    uncut: Cell<(usize, usize)>,
    /// For each size class, the first of a list that is linked through the free blocks, or 0.
    free: [Cell<usize>; CLASSES],
}

/// A thread's heap, which outlives it in `LEFT_HEAPS`.
struct OwnHeap(Heap);

thread_local! {
    static HEAP: OwnHeap = const { OwnHeap(Heap::empty()) };
}

static LEFT_HEAPS: Mutex<Vec<Heap>> = Mutex::new(Vec::new());

impl Drop for OwnHeap {
    fn drop(&mut self) {
        if let Ok(mut left) = LEFT_HEAPS.lock() {
            left.push(std::mem::replace(&mut self.0, Heap::empty()));
        }
    }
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

fn has_class(layout: Layout) -> bool {
    layout.size() <= LARGEST && layout.align() <= GRAIN
}

impl Heap {
    const fn empty() -> Heap {
        Heap {
            uncut: Cell::new((0, 0)),
            free: [const { Cell::new(0) }; CLASSES],
        }
    }

    #[inline]
    fn take(&self, size: usize) -> *mut u8 {
        let (class, block_size) = size_class(size);
        let freed = with_exposed_provenance_mut::<usize>(self.free[class].get());
        if !freed.is_null() {
            // SAFETY: `give_back` wrote the link, and nothing else has used the block since.
            self.free[class].set(unsafe { freed.read() });
            return freed.cast();
        }
        let (start, end) = self.uncut.get();
        if end - start < block_size {
            return self.refill_and_take(size);
        }
        self.uncut.set((start + block_size, end));
        with_exposed_provenance_mut(start)
    }

    /// A new thread takes over from one that has ended, where it can.
    #[cold]
    fn refill_and_take(&self, size: usize) -> *mut u8 {
        let is_new = self.uncut.get() == (0, 0);
        if is_new && let Some(left) = LEFT_HEAPS.lock().ok().and_then(|mut left| left.pop()) {
            self.uncut.swap(&left.uncut);
            // Any few blocks that this thread has freed before its first request are lost.
            std::iter::zip(&self.free, &left.free).for_each(|(own, left)| own.swap(left));
        } else if let Some(start) = map_chunk() {
            self.uncut.set((start, start + CHUNK_BYTES));
        } else {
            return null_mut();
        }
        self.take(size)
    }

    /// # Safety
    /// `block` is of the class that serves `size`, from any thread, and is no longer used.
    #[inline]
    unsafe fn give_back(&self, block: *mut u8, size: usize) {
        let next = self.free[size_class(size).0].replace(block.expose_provenance());
        // SAFETY: a block has the room and the alignment for an address.
        unsafe { block.cast::<usize>().write(next) };
    }
}

fn map_chunk() -> Option<usize> {
    let map = memmap2::MmapMut::map_anon(CHUNK_BYTES + HUGE_PAGE_BYTES).ok()?;
    // It is only advice: ordinary pages do as well, if more slowly.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let start = ManuallyDrop::new(map).as_mut_ptr().expose_provenance();
    Some(start.next_multiple_of(HUGE_PAGE_BYTES))
}

/// For a thread that is ending, and has left its heap already.
#[cold]
fn block_from_system(size: usize) -> *mut u8 {
    // SAFETY: a class's size is not zero, and is far from overflowing.
    unsafe { System.alloc(Layout::from_size_align_unchecked(size_class(size).1, GRAIN)) }
}

// SAFETY: a block is on one list or with one owner, and is as large as its class says. Its layout
// alone tells whether it has a class, so it goes back where it came from.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !has_class(layout) {
            return unsafe { System.alloc(layout) };
        }
        HEAP.try_with(|heap| heap.0.take(layout.size()))
            .unwrap_or_else(|_| block_from_system(layout.size()))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !has_class(layout) {
            return unsafe { System.dealloc(block, layout) };
        }
        _ = HEAP.try_with(|heap| unsafe { heap.0.give_back(block, layout.size()) });
    }

    /// The system's fresh pages are zero already, so a large buffer is not touched.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if !has_class(layout) {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let new_layout = unsafe { Layout::from_size_align_unchecked(new_size, layout.align()) };
        match (has_class(layout), has_class(new_layout)) {
            (false, false) => unsafe { System.realloc(block, layout, new_size) },
            (true, true) if size_class(new_size) == size_class(layout.size()) => block,
            _ => unsafe {
                let moved = self.alloc(new_layout);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_one_size_that_fits_its_requests() {
        let mut previous = size_class(1);
        for size in (1..4096).chain((4096..=LARGEST).step_by(GRAIN)) {
            let (class, block_size) = size_class(size);
            assert!(size <= block_size && block_size <= size + size / 4 + GRAIN);
            assert!(block_size.is_multiple_of(GRAIN) && class < CLASSES);
            assert_eq!(class == previous.0, block_size == previous.1);
            assert!(class >= previous.0);
            previous = (class, block_size);
        }
    }

    #[test]
    fn contents_survive_growth_reuse_and_a_change_of_thread() {
        let mut buffers: Vec<Vec<u8>> = vec![Vec::new(); 16];
        for round in 0..200_usize {
            let index = round * 7 % buffers.len();
            let buffer = &mut buffers[index];
            let grow = || {
                if round % 11 == 0 {
                    *buffer = Vec::new();
                }
                buffer.resize(buffer.len() + (round << (round % 17)), index as u8);
            };
            std::thread::scope(|scope| _ = scope.spawn(grow));
        }
        assert!(buffers.iter().any(|buffer| buffer.len() > LARGEST));
        for (index, buffer) in buffers.iter().enumerate() {
            assert!(*buffer == vec![index as u8; buffer.len()], "buffer {index}");
        }
    }

    #[test]
    fn a_freed_block_is_used_again_and_can_be_had_zeroed() {
        let used = vec![7_u8; 1000];
        let address = used.as_ptr().addr();
        drop(used);
        let zeroed = vec![0_u8; 1000];
        assert_eq!(zeroed.as_ptr().addr(), address);
        assert!(zeroed.iter().all(|&byte| byte == 0));
    }
}
