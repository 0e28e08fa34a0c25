//! Finds data races: two threads touch the same byte, one of them writes, and nothing orders them.
//!
//! Each word remembers its last write and two of its readers, with the time of each. Barriers and
//! `__syncwarp` order exactly. Fences are judged generously: an access is ordered before a thread
//! if its block has since run a fence, and the thread's block has since made an atomic or volatile
//! read. So a race can be missed in a kernel with fences, but a correct kernel is not accused.
//!
//! These are not races: accesses that are both atomic or volatile, a store of the value that is
//! already there, and the plain read with which a compare-and-swap loop starts.

use rustc_hash::FxHashMap;
use warpcc_sim_decode::Order;

use crate::FaultKind;
use crate::fault::{Stop, stop};
use crate::grid::{Block, Grid};
use crate::machine::Machine;
use crate::memory::Pointer;

/// The bytes whose history is allocated together.
const PAGE_SIZE: usize = 1024;

/// The kind of an access, as a set of flags.
#[derive(Clone, Copy, Default)]
pub struct Touch(u8);

impl Touch {
    const WRITE: u8 = 1;
    const STRONG: u8 = 2;
    const ATOMIC: u8 = 4;
    const UNCHANGING: u8 = 8;
    pub const READ_MODIFY_WRITE: Self = Self(Self::WRITE | Self::STRONG | Self::ATOMIC);

    #[inline]
    pub fn read(order: Order) -> Self {
        Self(if order == Order::Plain {
            0
        } else {
            Self::STRONG
        })
    }

    #[inline]
    pub fn write(order: Order) -> Self {
        Self(Self::read(order).0 | Self::WRITE)
    }

    /// The same write, of the value that was already there.
    #[inline]
    pub fn unchanging(self) -> Self {
        Self(self.0 | Self::UNCHANGING)
    }

    #[inline]
    fn has(self, flags: u8) -> bool {
        self.0 & flags != 0
    }

    #[inline]
    pub fn is_strong(self) -> bool {
        self.has(Self::STRONG)
    }

    pub fn verb(self) -> &'static str {
        if self.has(Self::WRITE) {
            "writes"
        } else {
            "reads"
        }
    }

    /// Whether the two may happen in either order, given that this one comes second and is a
    /// read or changes memory.
    fn tolerates(self, earlier: Self) -> bool {
        let (read, write) = if self.has(Self::WRITE) {
            (earlier, self)
        } else {
            (self, earlier)
        };
        self.is_strong() && earlier.is_strong()
            || !read.has(Self::WRITE) && write.has(Self::ATOMIC | Self::UNCHANGING)
    }
}

/// A past access. Time 0 means that there was none.
#[derive(Clone, Copy, Default)]
pub struct Record {
    /// The block, above ten bits of the thread within it.
    thread: u32,
    time: u32,
    /// The operation, above four bits of its [`Touch`].
    action: u32,
}

impl Record {
    fn touch(self) -> Touch {
        Touch(self.action as u8 & 0xF)
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Record,
    /// The last read, and one by another thread.
    reads: [Record; 2],
}

/// A block, and what all its threads are ordered after.
#[derive(Clone, Copy)]
pub struct BlockClocks {
    index: u32,
    barrier_time: u32,
    acquire_time: u32,
}

impl Block {
    #[inline]
    pub fn clocks(&self) -> BlockClocks {
        BlockClocks {
            index: self.index as u32,
            barrier_time: self.barrier_time,
            acquire_time: self.acquire_time,
        }
    }
}

/// A thread, and what it is ordered after.
pub struct Horizon<'a> {
    thread: u32,
    pc: u32,
    now: u32,
    block: BlockClocks,
    synced: &'a [u32; 32],
    released: &'a FxHashMap<u32, u32>,
}

impl<'a> Horizon<'a> {
    #[inline(always)]
    pub fn new(
        grid: &'a Grid<'_>,
        block: BlockClocks,
        thread: usize,
        synced: &'a [[u32; 32]; 32],
        pc: u32,
    ) -> Self {
        let (synced, thread) = (&synced[thread % 32], block.index << 10 | thread as u32);
        Self {
            thread,
            pc,
            now: grid.clock,
            block,
            synced,
            released: &grid.released,
        }
    }

    #[inline(always)]
    fn check(&self, earlier: Record, touch: Touch) -> Result<(), Record> {
        let distance = earlier.thread ^ self.thread;
        let plainly_ordered = earlier.time == 0
            || distance < 1024 && earlier.time < self.block.barrier_time
            || distance == 0;
        if plainly_ordered || self.excuses(earlier, touch) {
            Ok(())
        } else {
            Err(earlier)
        }
    }

    #[inline(never)]
    fn excuses(&self, earlier: Record, touch: Touch) -> bool {
        let same_warp = earlier.thread ^ self.thread < 32;
        let released = || {
            self.released
                .get(&(earlier.thread >> 10))
                .is_some_and(|&time| earlier.time < time)
        };
        touch.tolerates(earlier.touch())
            || same_warp && earlier.time < self.synced[earlier.thread as usize % 32]
            || earlier.time < self.block.acquire_time && (earlier.touch().is_strong() || released())
    }
}

impl Cell {
    #[inline(always)]
    fn record(&mut self, touch: Touch, horizon: &Horizon<'_>) -> Result<(), Record> {
        let record = Record {
            thread: horizon.thread,
            time: horizon.now,
            action: horizon.pc << 4 | u32::from(touch.0),
        };
        if !touch.has(Touch::UNCHANGING) {
            horizon.check(self.write, touch)?;
        }
        if touch.has(Touch::WRITE) {
            if !touch.has(Touch::UNCHANGING) {
                horizon.check(self.reads[0], touch)?;
                horizon.check(self.reads[1], touch)?;
            }
            self.write = record;
            return Ok(());
        }
        // A reader in another block is the one most worth keeping, since no barrier orders it.
        let keeps_other = self.reads[1].time != 0 && self.reads[1].thread ^ horizon.thread >= 1024;
        if self.reads[0].thread != horizon.thread && !keeps_other {
            self.reads[1] = self.reads[0];
        }
        self.reads[0] = record;
        Ok(())
    }
}

/// The past accesses to a region.
#[derive(Default)]
pub struct History {
    pages: Vec<Page>,
}

/// A page has no cells until it is touched, then one for each word, and one for each byte once
/// part of a word has been touched.
#[derive(Default)]
struct Page {
    cells: Vec<Cell>,
    by_byte: bool,
}

impl History {
    pub fn clear(&mut self) {
        self.pages.clear();
    }

    /// Notes an aligned access, or returns the earlier one that it races with.
    #[inline(always)]
    pub fn record(
        &mut self,
        offset: usize,
        size: usize,
        touch: Touch,
        horizon: &Horizon<'_>,
    ) -> Result<(), Record> {
        if size == 4
            && let Some(Page {
                cells,
                by_byte: false,
            }) = self.pages.get_mut(offset / PAGE_SIZE)
            && let Some(cell) = cells.get_mut(offset % PAGE_SIZE / 4)
        {
            return cell.record(touch, horizon);
        }
        self.record_cells(offset, size, touch, horizon)
    }

    #[inline(never)]
    fn record_cells(
        &mut self,
        offset: usize,
        size: usize,
        touch: Touch,
        horizon: &Horizon<'_>,
    ) -> Result<(), Record> {
        if self.pages.len() <= offset / PAGE_SIZE {
            self.pages
                .resize_with(offset / PAGE_SIZE + 1, Page::default);
        }
        let page = &mut self.pages[offset / PAGE_SIZE];
        if size < 4 && !page.by_byte {
            page.cells = page.cells.iter().flat_map(|&cell| [cell; 4]).collect();
            page.by_byte = true;
        }
        let shift = if page.by_byte { 0 } else { 2 };
        // The first page grows as it is touched, since `malloc` may make many tiny regions.
        let length = (offset + size).next_power_of_two().clamp(16, PAGE_SIZE) >> shift;
        if page.cells.len() < length {
            page.cells.resize(length, Cell::default());
        }
        let cells = page.cells[(offset % PAGE_SIZE) >> shift..].iter_mut();
        cells
            .take(size >> shift)
            .try_for_each(|cell| cell.record(touch, horizon))
    }
}

impl Machine<'_, '_> {
    /// Publishes what the block has done so far.
    pub fn release(&mut self) {
        let now = self.grid.tick();
        self.grid.released.insert(self.block.index as u32, now);
    }

    /// Notes a strong read, which may see what others published, and may be part of a polling loop.
    pub fn acquire(&mut self, pointer: Pointer, value: u64) {
        self.block.acquire_time = self.grid.tick();
        let digest = pointer.address.rotate_left(32) ^ value ^ u64::from(self.pc) << 44;
        if self.warp.recent_polls.contains(&digest) {
            self.warp.repeated_polls += 1;
        } else {
            self.warp.recent_polls.rotate_right(1);
            self.warp.recent_polls[0] = digest;
        }
    }

    #[cold]
    pub fn race(&self, lane: usize, pointer: Pointer, touch: Touch, other: Record) -> Box<Stop> {
        let kind = FaultKind::Race {
            verb: touch.verb(),
            whereabouts: self.whereabouts(lane, pointer),
            other: self
                .kernel
                .thread_id((other.thread >> 10).into(), other.thread as usize % 1024),
            other_verb: other.touch().verb(),
            other_place: self.kernel.place(other.action >> 4),
        };
        stop(lane, kind)
    }
}
