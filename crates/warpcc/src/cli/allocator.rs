//! The program's allocator, for a process that lives two milliseconds.
//!
//! A fresh page costs as much as parsing a dozen lines, so the aim is to touch few. General allocators
//! have tables to set up, and keep each size in pages of its own. Here each thread cuts all sizes one
//! after another from a chunk. A freed block waits on a list for the next request of its size, and a
//! large one is cut up for smaller requests before any fresh memory is. Blocks are never merged, and
//! only the largest go back to the system.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// Only the pages that are touched cost memory. Huge pages would take fewer faults, but a virtual
/// machine may need milliseconds to find each.
const CHUNK_BYTES: usize = 64 << 20;
/// Every block's size and address is a multiple of this.
const GRAIN: usize = 16;
/// Sizes go up by `GRAIN` to here, and from here by a quarter.
const LARGEST_SMALL: usize = 256;
/// Blocks below this size are cut from a slab of at least this size, and are not cut up themselves.
const SLAB_BYTES: usize = 2 << 10;
const LARGEST: usize = 8 << 20;
const CLASSES: usize = size_class(LARGEST).0 + 1;

pub struct Allocator;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Span {
    start: usize,
    size: usize,
}

const NO_SPAN: Span = Span { start: 0, size: 0 };

/// The memory that one thread hands out, by its addresses.
struct Heap {
    /// The part of the latest chunk that has never been used.
    fresh: Cell<Span>,
    /// What is left of the latest slab.
    slab: Cell<Span>,
    /// For each size class, the first of a list that is linked through the free blocks, or 0.
    free: [Cell<usize>; CLASSES],
}

/// A thread's heap, which outlives it in `LEFT_HEAPS`.
struct OwnHeap(Heap);

thread_local! {
    static HEAP: OwnHeap = const { OwnHeap(Heap::empty()) };
}

static LEFT_HEAPS: Mutex<Vec<Heap>> = Mutex::new(Vec::new());
/// On some systems, macOS among them, a mutex allocates when it is first locked. A heap that is
/// growing cannot serve that, so the first to lock `LEFT_HEAPS` has to be a thread that is ending.
static HAS_A_THREAD_ENDED: AtomicBool = AtomicBool::new(false);

fn take_left_heap() -> Option<Heap> {
    if !HAS_A_THREAD_ENDED.load(Ordering::Acquire) {
        return None;
    }
    LEFT_HEAPS.lock().ok()?.pop()
}

impl Drop for OwnHeap {
    fn drop(&mut self) {
        if let Ok(mut left) = LEFT_HEAPS.lock() {
            left.push(std::mem::replace(&mut self.0, Heap::empty()));
            HAS_A_THREAD_ENDED.store(true, Ordering::Release);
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

/// The size of the blocks of a class above the small ones.
fn size_of_class(class: usize) -> usize {
    let steps = class - LARGEST_SMALL / GRAIN;
    ((LARGEST_SMALL / 4) << (steps / 4)) * (4 + steps % 4)
}

fn has_class(layout: Layout) -> bool {
    layout.size() <= LARGEST && layout.align() <= GRAIN
}

/// Takes `size` bytes off the front of a span, if it has them.
#[inline]
fn cut(span: &Cell<Span>, size: usize) -> Option<usize> {
    let whole = span.get();
    span.set(Span {
        size: whole.size.checked_sub(size)?,
        start: whole.start + size,
    });
    Some(whole.start)
}

impl Heap {
    const fn empty() -> Heap {
        Heap {
            fresh: Cell::new(NO_SPAN),
            slab: Cell::new(NO_SPAN),
            free: [const { Cell::new(0) }; CLASSES],
        }
    }

    #[inline]
    fn take(&self, size: usize) -> *mut u8 {
        let (class, size) = size_class(size);
        let block = self.pop(class).or_else(|| cut(&self.slab, size));
        with_exposed_provenance_mut(block.or_else(|| self.cut_new_slab(size)).unwrap_or(0))
    }

    #[inline]
    fn pop(&self, class: usize) -> Option<usize> {
        let block = Some(self.free[class].get()).filter(|&block| block != 0)?;
        // SAFETY: `push` wrote the link, and nothing else has used the block since.
        self.free[class].set(unsafe { with_exposed_provenance::<usize>(block).read() });
        Some(block)
    }

    /// # Safety
    /// `block` is as large as the class says, from any thread, and is no longer used.
    #[inline]
    unsafe fn push(&self, class: usize, block: usize) {
        let next = self.free[class].replace(block);
        // SAFETY: a block has the room and the alignment for an address.
        unsafe { with_exposed_provenance_mut::<usize>(block).write(next) };
    }

    #[cold]
    fn cut_new_slab(&self, size: usize) -> Option<usize> {
        let slab = self.find_span(size.max(SLAB_BYTES))?;
        let left_over = self.slab.replace(slab);
        if left_over.size > 0 {
            let (class, rounded_up) = size_class(left_over.size);
            // SAFETY: it was never handed out, and its size is rounded down.
            unsafe {
                self.push(
                    class - usize::from(rounded_up > left_over.size),
                    left_over.start,
                )
            };
        }
        cut(&self.slab, size)
    }

    /// The smallest free block that has `size` bytes, or else fresh memory.
    fn find_span(&self, size: usize) -> Option<Span> {
        let freed = (size_class(size).0..CLASSES).find_map(|class| {
            let (start, size) = (self.pop(class)?, size_of_class(class));
            Some(Span { start, size })
        });
        freed.or_else(|| match cut(&self.fresh, size) {
            Some(start) => Some(Span { start, size }),
            None => self.grow().and_then(|()| self.find_span(size)),
        })
    }

    /// A new thread takes over from one that has ended, where it can, and so loses any few blocks
    /// that it has freed before its first request.
    fn grow(&self) -> Option<()> {
        let is_new = self.fresh.get() == NO_SPAN;
        if is_new && let Some(left) = take_left_heap() {
            self.fresh.swap(&left.fresh);
            self.slab.swap(&left.slab);
            std::iter::zip(&self.free, &left.free).for_each(|(own, left)| own.swap(left));
        } else {
            self.fresh.set(map_chunk()?);
        }
        Some(())
    }
}

fn map_chunk() -> Option<Span> {
    let map = memmap2::MmapMut::map_anon(CHUNK_BYTES).ok()?;
    Some(Span {
        start: ManuallyDrop::new(map).as_mut_ptr().expose_provenance(),
        size: CHUNK_BYTES,
    })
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
        let class = size_class(layout.size()).0;
        _ = HEAP.try_with(|heap| unsafe { heap.0.push(class, block.expose_provenance()) });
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
            assert!(size <= LARGEST_SMALL || size_of_class(class) == block_size);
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
