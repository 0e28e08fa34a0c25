//! Schedules the blocks of a grid, and the warps of a block.
//!
//! Blocks run one after another. Only when a block does nothing but poll memory is it set aside
//! for the next, so a barrier across the grid works without being asked for.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use warpcc_ptx::Space;
use warpcc_sim_decode::address;

use crate::device::DeviceState;
use crate::execute::barrier::Barrier;
use crate::kernel::Kernel;
use crate::machine::{Machine, Turn};
use crate::region::Region;
use crate::warp::{State, Warp};
use crate::{Counts, Fault, FaultKind, Observer, Report};

/// How many warps may be under way at once: about as many as the largest GPUs hold.
const RESIDENT_WARP_LIMIT: usize = 8192;

/// What all the blocks of a launch have in common.
pub struct Grid<'o> {
    pub observer: Option<&'o mut dyn Observer>,
    /// Instructions run by warps, and how many that was when a block last ended.
    pub steps: u64,
    pub steps_at_last_end: u64,
    pub thread_instructions: u64,
    /// By operation, if profiling.
    pub counts: Vec<Counts>,
    /// The time of the race detector, which advances at each synchronisation.
    pub clock: u32,
    /// When each block last published its accesses with a fence.
    pub released: FxHashMap<u32, u32>,
    /// How often an atomic or volatile access has changed memory.
    pub signals: u64,
    /// How often any other access has, or an operation has run that may affect other warps.
    pub effects: u64,
}

/// What the warps of a block have in common.
pub struct Block {
    pub index: u64,
    pub shared: Vec<Region>,
    pub barriers: [Barrier; 16],
    /// For each warp, the lanes that have not exited.
    pub live: Vec<u32>,
    /// When a barrier last completed, and when a thread last read memory that others may signal through.
    pub barrier_time: u32,
    pub acquire_time: u32,
}

impl Block {
    fn new(kernel: &Kernel<'_>, index: u64) -> Self {
        let region = |name: &str, size: u64| {
            Region::unset(
                name,
                Space::Shared,
                size as usize,
                kernel.options.check_unset,
            )
        };
        let mut shared = vec![
            region("", 0),
            region("reserved shared memory", address::RESERVED_SHARED_SIZE),
            region("dynamic shared memory", kernel.launch.shared_bytes.into()),
        ];
        shared.extend(
            kernel
                .program
                .shared
                .iter()
                .map(|(name, size)| region(name, *size)),
        );
        let threads: u32 = kernel.launch.block.iter().product();
        let live = (0..threads)
            .step_by(32)
            .map(|first| u32::MAX >> (32 - (threads - first).min(32)))
            .collect();
        Self {
            index,
            shared,
            barriers: Default::default(),
            live,
            barrier_time: 0,
            acquire_time: 0,
        }
    }
}

impl<'o> Grid<'o> {
    pub fn new(kernel: &Kernel<'_>, observer: Option<&'o mut dyn Observer>) -> Self {
        let profiled = if kernel.options.profile {
            kernel.program.ops.len()
        } else {
            0
        };
        Self {
            observer,
            steps: 0,
            steps_at_last_end: 0,
            thread_instructions: 0,
            counts: vec![Counts::default(); profiled],
            clock: 1,
            released: FxHashMap::default(),
            signals: 0,
            effects: 0,
        }
    }

    /// Advances the race detector's clock, so that all accesses so far are before the result.
    pub fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }

    /// It stays the same for as long as no warp can have affected another.
    pub fn changes(&self) -> u64 {
        self.signals + self.effects
    }

    fn are_stuck(&self, warps: &[Warp]) -> bool {
        warps.iter().all(|warp| warp.watch.is_stuck(self.changes()))
    }

    pub fn run(
        mut self,
        kernel: &Kernel<'_>,
        device: &mut DeviceState,
    ) -> Result<Report, Box<Fault>> {
        let mut unstarted = 0..kernel
            .launch
            .grid
            .iter()
            .map(|&size| u64::from(size))
            .product();
        let mut waiting: VecDeque<(Block, Vec<Warp>)> = VecDeque::new();
        let mut spare_warps = Vec::new();
        let mut stuck_in_a_row = 0;
        loop {
            let has_room = waiting
                .front()
                .is_none_or(|(_, warps)| waiting.len() * warps.len() < RESIDENT_WARP_LIMIT);
            let fresh = if has_room { unstarted.next() } else { None };
            let fresh =
                fresh.map(|index| start_block(kernel, index, std::mem::take(&mut spare_warps)));
            let Some((mut block, mut warps)) = fresh.or_else(|| waiting.pop_front()) else {
                break;
            };
            let changes = self.changes();
            if self.run_block(kernel, device, &mut block, &mut warps)? {
                self.steps_at_last_end = self.steps;
                (spare_warps, stuck_in_a_row) = (warps, 0);
                continue;
            }
            stuck_in_a_row = if self.are_stuck(&warps) && self.changes() == changes {
                stuck_in_a_row + 1
            } else {
                0
            };
            // A block that has just started is not stuck, so by now none is left that could start.
            if stuck_in_a_row > waiting.len() + 1 {
                return Err(endless_loop(kernel, &block, &warps));
            }
            waiting.push_back((block, warps));
        }
        let counted = (0..)
            .zip(self.counts)
            .filter(|(_, counts)| *counts != Counts::default());
        let profile = counted
            .map(|(pc, counts)| (kernel.place(pc), counts))
            .collect();
        Ok(Report {
            thread_instructions: self.thread_instructions,
            profile,
        })
    }

    /// Gives the warps turns until the block ends, or only polls. Returns whether it ended.
    fn run_block(
        &mut self,
        kernel: &Kernel<'_>,
        device: &mut DeviceState,
        block: &mut Block,
        warps: &mut [Warp],
    ) -> Result<bool, Box<Fault>> {
        loop {
            let signals = self.signals;
            let mut busiest = Turn::Idle;
            for warp in warps.iter_mut() {
                busiest = busiest.max(Machine::new(kernel, device, self, block, warp).take_turn()?);
            }
            match busiest {
                _ if block.live.iter().all(|&lanes| lanes == 0) => return Ok(true),
                Turn::Idle => return Err(deadlock(kernel, block, warps)),
                Turn::Polled if self.signals == signals => return Ok(false),
                Turn::Worked
                    if self.are_stuck(warps) && warps.iter().any(|it| it.watch.never_rests()) =>
                {
                    return Err(endless_loop(kernel, block, warps));
                }
                Turn::Polled | Turn::Worked => {}
            }
        }
    }
}

fn start_block(kernel: &Kernel<'_>, index: u64, mut warps: Vec<Warp>) -> (Block, Vec<Warp>) {
    let block = Block::new(kernel, index);
    for (number, &lanes) in block.live.iter().enumerate() {
        if number == warps.len() {
            warps.push(Warp::new(kernel, number));
        }
        warps[number].start(kernel, index, lanes);
    }
    (block, warps)
}

fn endless_loop(kernel: &Kernel<'_>, block: &Block, warps: &[Warp]) -> Box<Fault> {
    let groups = warps
        .iter()
        .flat_map(|warp| warp.groups.iter().map(move |group| (warp, group)));
    let culprit =
        groups.min_by_key(|(warp, group)| (group.state != State::Ready, warp.number, group.pc));
    let (warp, group) = culprit.expect("a block that has not ended has a live thread");
    let thread = warp.number * 32 + group.lanes.trailing_zeros() as usize;
    Box::new(Fault {
        place: kernel.place(group.pc),
        thread: kernel.thread_id(block.index, thread),
        kind: FaultKind::EndlessLoop,
    })
}

/// Explains why no thread of a block can go on. A wait within a warp is the likelier cause.
fn deadlock(kernel: &Kernel<'_>, block: &Block, warps: &[Warp]) -> Box<Fault> {
    let groups = || {
        warps
            .iter()
            .flat_map(|warp| warp.groups.iter().map(move |group| (warp, group)))
    };
    let thread_of = |warp: &Warp, lanes: u32| {
        kernel.thread_id(
            block.index,
            warp.number * 32 + lanes.trailing_zeros() as usize,
        )
    };
    let culprit = groups().min_by_key(|(_, group)| matches!(group.state, State::AtBarrier { .. }));
    let (warp, group) = culprit.expect("a block that has not ended has a live thread");
    let kind = match group.state {
        State::AtBarrier { number, .. } => match groups().find(|(_, other)| other.pc != group.pc) {
            Some((warp, other)) => FaultKind::Barrier {
                other: thread_of(warp, other.lanes),
                other_place: kernel.place(other.pc),
            },
            None => FaultKind::StarvedBarrier(number),
        },
        State::AtCollective(collective) => {
            let mask = warp.exchange.masks[group.lanes.trailing_zeros() as usize];
            FaultKind::BadMask {
                mask,
                missing: mask & block.live[warp.number] & !warp.arrived_with(collective, mask),
            }
        }
        _ => FaultKind::PartialWarp(group.lanes),
    };
    Box::new(Fault {
        place: kernel.place(group.pc),
        thread: thread_of(warp, group.lanes),
        kind,
    })
}
