//! Runs one warp for one turn: the interpreter's main loop.

use warpcc_sim_decode::{Kind, Op};

use crate::device::DeviceState;
use crate::fault::{Outcome, stop};
use crate::grid::{Block, Grid};
use crate::kernel::Kernel;
use crate::registers::{first_lane, lanes_of, lanes_where};
use crate::repeat::leaves_the_world_alone;
use crate::warp::{Group, State, Warp};
use crate::{Fault, FaultKind};

/// A warp that does not wait gives way to the next after this many instructions.
const TURN_LENGTH: u64 = 20_000;
/// A loop counts as polling once it has seen the same value at the same address this often.
const POLL_LIMIT: u32 = 4;

/// What a warp did with its turn, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Idle,
    Polled,
    Worked,
}

/// A warp, and all that it can reach.
pub struct Machine<'a, 'o> {
    pub kernel: &'a Kernel<'a>,
    pub device: &'a mut DeviceState,
    pub grid: &'a mut Grid<'o>,
    pub block: &'a mut Block,
    pub warp: &'a mut Warp,
    /// The threads that are running. Their `pc` is already that of the next operation.
    pub group: Group,
    /// The operation that is running.
    pub pc: u32,
    /// The group runs on until its `pc` reaches this.
    pub limit: u32,
}

impl<'a, 'o> Machine<'a, 'o> {
    pub fn new(
        kernel: &'a Kernel<'a>,
        device: &'a mut DeviceState,
        grid: &'a mut Grid<'o>,
        block: &'a mut Block,
        warp: &'a mut Warp,
    ) -> Self {
        Self {
            kernel,
            device,
            grid,
            block,
            warp,
            group: Group::default(),
            pc: 0,
            limit: 0,
        }
    }

    pub fn take_turn(mut self) -> Result<Turn, Box<Fault>> {
        self.run().map_err(|stop| {
            let thread = self
                .kernel
                .thread_id(self.block.index, self.warp.number * 32 + stop.lane);
            Box::new(Fault {
                place: self.kernel.place(stop.blame.unwrap_or(self.pc)),
                thread,
                kind: stop.kind,
            })
        })
    }

    fn run(&mut self) -> Outcome<Turn> {
        let end = self.grid.steps + TURN_LENGTH;
        let mut turn = Turn::Idle;
        while self.grid.steps < end {
            self.leave_barriers();
            self.complete_collectives();
            let Some(group) = self.warp.take_earliest() else {
                break;
            };
            self.limit = self.warp.next_meeting(&group);
            self.group = group;
            self.check_step_limit()?;
            turn = Turn::Worked;
            self.step()?;
            while self.group.pc < self.limit && self.grid.steps < end {
                self.step()?;
            }
            if self.group.lanes != 0 {
                self.warp.groups.push(std::mem::take(&mut self.group));
            }
        }
        for group in self
            .warp
            .groups
            .iter_mut()
            .filter(|group| group.state == State::Yielding)
        {
            group.state = State::Ready;
            turn = Turn::Polled;
        }
        self.warp.note_turn(turn, self.grid.changes());
        Ok(turn)
    }

    fn check_step_limit(&mut self) -> Outcome {
        let limit = self.kernel.options.step_limit;
        if self.grid.steps - self.grid.steps_at_last_end <= limit {
            return Ok(());
        }
        self.pc = self.group.pc;
        Err(stop(
            first_lane(self.group.lanes),
            FaultKind::StepLimit(limit),
        ))
    }

    pub fn op_at(&self, pc: u32) -> &'a Op {
        &self.kernel.program.ops[pc as usize]
    }

    #[inline(never)]
    fn step(&mut self) -> Outcome {
        self.pc = self.group.pc;
        self.group.pc += 1;
        let op = self.op_at(self.pc);
        let reached = self.group.lanes;
        let mut lanes = reached;
        if let Some((predicate, negated)) = op.guard {
            self.require_set(&[predicate], lanes)?;
            let truths = self.warp.registers.truths(predicate);
            lanes &= if negated { !truths } else { truths };
        }
        if op.counted {
            self.count(reached);
        }
        if lanes != 0 {
            if self.warp.registers.may_hold_unset() {
                self.track_unset(op, lanes)?;
            }
            self.execute(op, lanes)?;
        }
        // An operation that waits is shown when it completes.
        if self.grid.observer.is_some()
            && op.counted
            && !matches!(op.kind, Kind::Barrier(_) | Kind::Collective(_))
        {
            self.observe(self.pc, reached, lanes);
        }
        Ok(())
    }

    fn execute(&mut self, op: &'a Op, lanes: u32) -> Outcome {
        self.grid.effects += u64::from(!leaves_the_world_alone(&op.kind));
        match &op.kind {
            Kind::Compute(scalar) => self.compute(op, scalar, lanes),
            Kind::Load(access) => self.load(op, access, lanes)?,
            Kind::Store(access) => self.store(op, access, lanes)?,
            Kind::WideExchange(access) => self.wide_exchange(op, access, lanes)?,
            Kind::Atomic(access, atomic) => self.atomic(op, access, *atomic, lanes)?,
            Kind::Fence => self.release(),
            Kind::Jump { target, uniform } => self.jump(*target, *uniform, lanes)?,
            Kind::JumpTable { targets, uniform } => {
                self.jump_through(op, targets, *uniform, lanes)?
            }
            Kind::Call(call) => self.call(op, call, lanes)?,
            Kind::Return => self.leave_function(lanes)?,
            Kind::Exit => self.exit(lanes),
            Kind::Trap => return Err(stop(first_lane(lanes), FaultKind::Trap)),
            Kind::Alloca | Kind::StackSave | Kind::StackRestore => self.adjust_stack(op, lanes)?,
            Kind::Barrier(barrier) => self.enter_barrier(op, *barrier, lanes)?,
            Kind::Collective(collective) => self.enter_collective(op, *collective, lanes)?,
            Kind::ActiveMask => {
                self.warp
                    .registers
                    .write(op.results[0], lanes, &[lanes.into(); 32])
            }
            Kind::Clock => self
                .warp
                .registers
                .write(op.results[0], lanes, &[self.grid.steps; 32]),
            Kind::Sleep => self.warp.repeated_polls += 1,
            Kind::Nothing => {}
            Kind::Async(copy) => self.copy_asynchronously(op, copy, lanes)?,
            Kind::MemoryBarrier(access, action) => {
                self.memory_barrier(op, access, *action, lanes)?
            }
            Kind::Matrix(matrix) => self.matrix(op, matrix, lanes)?,
            Kind::Image(image) => self.image(op, *image, lanes)?,
            Kind::Unsupported(reason) => {
                return Err(stop(
                    first_lane(lanes),
                    FaultKind::Unsupported(reason.clone()),
                ));
            }
        }
        Ok(())
    }

    /// Takes lanes out of the running group, and makes the scheduler choose again.
    pub fn detach(&mut self, lanes: u32) {
        self.group.lanes &= !lanes;
        self.limit = 0;
    }

    /// Makes a group of their own of some running lanes.
    pub fn split(&mut self, lanes: u32, pc: u32, state: State) -> &mut Group {
        self.detach(lanes);
        self.warp.groups.push_mut(Group {
            lanes,
            pc,
            calls: self.group.calls.clone(),
            state,
        })
    }

    fn jump(&mut self, target: u32, uniform: bool, lanes: u32) -> Outcome {
        let others = self.group.lanes & !lanes;
        if others != 0 {
            if uniform && self.warp.in_order {
                return Err(stop(first_lane(lanes), FaultKind::NotUniform(others)));
            }
            if let Some(counts) = self.grid.counts.get_mut(self.pc as usize) {
                counts.divergent_branches += 1;
            }
            self.split(lanes, target, State::Ready);
        } else if target <= self.pc && self.warp.repeated_polls >= POLL_LIMIT {
            self.warp.repeated_polls = 0;
            self.split(lanes, target, State::Yielding);
        } else {
            self.group.pc = target;
        }
        Ok(())
    }

    fn jump_through(&mut self, op: &Op, targets: &[u32], uniform: bool, mut lanes: u32) -> Outcome {
        let indices = self
            .warp
            .registers
            .row(op.sources[0])
            .map(|index| index as u32 as usize);
        while let Some(first) = lanes_of(lanes).next() {
            let target = targets.get(indices[first]);
            let together = lanes_where(lanes, |lane| targets.get(indices[lane]) == target);
            let target =
                *target.ok_or_else(|| stop(first, FaultKind::BadTarget(indices[first] as u64)))?;
            self.jump(target, uniform, together)?;
            lanes &= !together;
        }
        Ok(())
    }

    pub fn exit(&mut self, lanes: u32) {
        self.detach(lanes);
        self.block.live[self.warp.number] &= !lanes;
        for number in 0..self.block.barriers.len() {
            self.complete_barrier(number);
        }
    }
}
