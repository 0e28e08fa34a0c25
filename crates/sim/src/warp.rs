//! The state of a warp, whose threads move in groups that part at branches and join again.

use warpcc_ptx::{Space, SpecialRegister};
use warpcc_sim_decode::{Collective, Slot, address};

use crate::execute::asynchronous::CopyQueue;
use crate::execute::call::{Frame, STACK_LIMIT};
use crate::execute::collective::Exchange;
use crate::kernel::{Kernel, unflatten};
use crate::region::Region;
use crate::registers::{Registers, lanes_of};
use crate::repeat::Watch;

/// Threads of one warp that are at the same operation, inside the same calls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub lanes: u32,
    pub pc: u32,
    /// The calls in progress, outermost first: the calling operation, and the routine called.
    pub calls: Vec<(u32, usize)>,
    pub state: State,
}

/// A group that waits has the operation that it waits at as its `pc`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Ready,
    /// It was polling memory, and lets the others go first.
    Yielding,
    AtBarrier {
        number: usize,
        generation: u64,
    },
    AtCollective(Collective),
    /// At an operation that the whole warp must run together.
    Gathering,
}

impl Group {
    /// Orders groups by how far through the program they are.
    fn progress(&self) -> impl Iterator<Item = u32> {
        self.calls.iter().map(|&(pc, _)| pc).chain([self.pc])
    }
}

pub struct Warp {
    /// Its index in the block.
    pub number: usize,
    pub registers: Registers,
    /// All groups but the one that is running.
    pub groups: Vec<Group>,
    /// Each lane's local memory, and its calls in progress.
    pub stacks: Vec<Region>,
    pub frames: [Vec<Frame>; 32],
    pub copies: [CopyQueue; 32],
    pub exchange: Exchange,
    /// `synced[a][b]`: lane `a` is ordered after all that lane `b` did before this time.
    pub synced: Box<[[u32; 32]; 32]>,
    /// Digests of the last few strong reads, and how many repeated one of them.
    pub recent_polls: [u64; 4],
    pub repeated_polls: u32,
    /// False once a group has overtaken one that was polling. Groups may then join out of step.
    pub in_order: bool,
    pub watch: Watch,
}

impl Warp {
    pub fn new(kernel: &Kernel<'_>, number: usize) -> Self {
        let mut registers = Registers::new(kernel.program.slot_bits.len());
        for &(slot, value) in &kernel.program.constants {
            *registers.row_mut(slot) = [value; 32];
        }
        for &(slot, register) in &kernel.program.specials {
            *registers.row_mut(slot) =
                std::array::from_fn(|lane| special(kernel, register, number, lane).into());
        }
        Self {
            number,
            registers,
            groups: Vec::new(),
            stacks: (0..32)
                .map(|_| Region::unset("", Space::Local, 0, kernel.options.check_unset))
                .collect(),
            frames: Default::default(),
            copies: Default::default(),
            exchange: Exchange::default(),
            synced: Box::default(),
            recent_polls: [0; 4],
            repeated_polls: 0,
            in_order: true,
            watch: Watch::default(),
        }
    }

    /// Readies the warp for a block. Its other registers keep whatever the last block left.
    pub fn start(&mut self, kernel: &Kernel<'_>, block: u64, lanes: u32) {
        let [x, y, z] = unflatten(block, kernel.launch.grid);
        for &(slot, register) in &kernel.program.specials {
            let index = match register {
                SpecialRegister::CtaidX => x,
                SpecialRegister::CtaidY => y,
                SpecialRegister::CtaidZ => z,
                _ => continue,
            };
            *self.registers.row_mut(slot) = [index.into(); 32];
        }
        self.registers.forget_unset();
        *self.registers.row_mut(Slot::FRAME) = [address::STACK_BASE; 32];
        let routine = &kernel.program.routines[0];
        for lane in lanes_of(lanes) {
            self.stacks[lane].resize(0);
            self.stacks[lane].resize(routine.frame_size.min(STACK_LIMIT) as usize);
            self.frames[lane].clear();
            self.copies[lane] = CopyQueue::default();
        }
        self.groups.push(Group {
            lanes,
            pc: routine.entry,
            ..Group::default()
        });
        self.repeated_polls = 0;
        self.in_order = true;
        self.watch = Watch::default();
    }

    /// Takes out the ready group that is earliest in the program, joined by any at the same place.
    pub fn take_earliest(&mut self) -> Option<Group> {
        let ready = self
            .groups
            .iter()
            .enumerate()
            .filter(|(_, group)| group.state == State::Ready);
        let (index, _) = ready.min_by(|(_, a), (_, b)| a.progress().cmp(b.progress()))?;
        let mut earliest = self.groups.swap_remove(index);
        self.groups.retain(|other| {
            self.in_order &= other.state != State::Yielding;
            let joins = matches!(other.state, State::Ready | State::Gathering)
                && other.pc == earliest.pc
                && other.calls == earliest.calls;
            if joins {
                earliest.lanes |= other.lanes;
            }
            !joins
        });
        Some(earliest)
    }

    /// The operation at which `running` will have caught up with a group that it can join.
    pub fn next_meeting(&self, running: &Group) -> u32 {
        let ahead = self.groups.iter().filter(|group| {
            matches!(group.state, State::Ready | State::Gathering)
                && group.calls.starts_with(&running.calls)
        });
        ahead
            .filter_map(|group| group.progress().nth(running.calls.len()))
            .min()
            .unwrap_or(u32::MAX)
    }

    /// The lanes that wait at this kind of collective, having given this mask.
    pub fn arrived_with(&self, collective: Collective, mask: u32) -> u32 {
        let waiting = self
            .groups
            .iter()
            .filter(|group| group.state == State::AtCollective(collective));
        let waiting = waiting.fold(0, |lanes, group| lanes | group.lanes);
        waiting
            & (0..32).fold(0, |lanes, lane| {
                lanes | u32::from(self.exchange.masks[lane] == mask) << lane
            })
    }
}

/// The value of a special register that is the same in every block.
fn special(kernel: &Kernel<'_>, register: SpecialRegister, warp: usize, lane: usize) -> u32 {
    use SpecialRegister::*;
    let launch = kernel.launch;
    let thread = unflatten((warp * 32 + lane) as u64, launch.block);
    let below = (1u32 << lane) - 1;
    match register {
        TidX => thread[0],
        TidY => thread[1],
        TidZ => thread[2],
        NtidX => launch.block[0],
        NtidY => launch.block[1],
        NtidZ => launch.block[2],
        NctaidX => launch.grid[0],
        NctaidY => launch.grid[1],
        NctaidZ => launch.grid[2],
        LaneId => lane as u32,
        WarpId => warp as u32,
        NWarpId => 64,
        WarpSize => 32,
        NSmId | GridId => 1,
        LanemaskEq => 1 << lane,
        LanemaskLt => below,
        LanemaskLe => below | 1 << lane,
        LanemaskGe => !below,
        LanemaskGt => !below << 1,
        DynamicSmemSize => launch.shared_bytes,
        TotalSmemSize => {
            launch.shared_bytes
                + kernel
                    .program
                    .shared
                    .iter()
                    .map(|(_, size)| *size as u32)
                    .sum::<u32>()
        }
        CtaidX | CtaidY | CtaidZ | SmId | Clock | Clock64 | GlobalTimer => 0,
    }
}
