//! Lets a caller watch each instruction that a warp runs: for tracing, and for tests that
//! referee a claim about values, such as that a register is the same in every lane.

use warpcc_ptx::{Function, Instruction, Position, Register};

use crate::Place;
use crate::kernel::Kernel;
use crate::machine::Machine;
use crate::registers::{Registers, ones};

/// Is shown each instruction just after a warp has run it. Any `FnMut(&Step)` is one.
pub trait Observer {
    fn step(&mut self, step: &Step<'_>);
}

impl<F: FnMut(&Step<'_>)> Observer for F {
    fn step(&mut self, step: &Step<'_>) {
        self(step);
    }
}

/// One instruction, run once by some lanes of one warp.
pub struct Step<'a> {
    /// The block's index in the grid, x varying fastest.
    pub block: u64,
    /// The warp's index in the block.
    pub warp: usize,
    /// The lanes that reached the instruction together.
    pub active: u32,
    /// Those of them whose guard held.
    pub enabled: u32,
    /// Whether the lanes are sure to be in the same iteration of every loop around them. That
    /// ends when lanes overtake others that are waiting on a lock.
    pub in_order: bool,
    pub function: &'a Function,
    pub instruction: &'a Instruction,
    pub position: Option<Position>,
    pc: u32,
    kernel: &'a Kernel<'a>,
    registers: &'a Registers,
}

impl Step<'_> {
    /// Each register that the instruction wrote, with its value in every lane.
    pub fn written(&self) -> Vec<(Register, [u64; 32])> {
        let (site, function, _) = self.kernel.origin(self.pc);
        let values = |register, slot| {
            self.registers
                .row(slot)
                .map(|value| value & ones(function.register_type(register).bits()))
        };
        site.written
            .iter()
            .map(|&(register, slot)| (register, values(register, slot)))
            .collect()
    }

    pub fn place(&self) -> Place {
        self.kernel.place(self.pc)
    }
}

impl Machine<'_, '_> {
    #[inline(never)]
    pub fn observe(&mut self, pc: u32, active: u32, enabled: u32) {
        let Some(observer) = &mut self.grid.observer else {
            return;
        };
        let (site, function, Some(instruction)) = self.kernel.origin(pc) else {
            return;
        };
        observer.step(&Step {
            block: self.block.index,
            warp: self.warp.number,
            active,
            enabled,
            in_order: self.warp.in_order,
            function,
            instruction,
            position: site.position,
            pc,
            kernel: self.kernel,
            registers: &self.warp.registers,
        });
    }
}
