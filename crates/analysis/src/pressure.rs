//! Register pressure: the number of 32-bit registers that the live values fill at a point.
//!
//! It is an estimate, since ptxas schedules and allocates, but a kernel's peak is what limits how many
//! of its threads fit on a multiprocessor.

use crate::{Analyses, Analysis, Changed, Listing, Liveness};
use cranelift_entity::SecondaryMap;
use std::sync::Arc;
use warpcc_ir::{Block, Function, Intrinsic, Op, Space, SpecialRegister, Symbols, Type, Value};

/// A thread has no more than this. Pressure is not followed much further, which keeps the time linear
/// when thousands of values are live across thousands of blocks.
const MAX_REGISTERS: usize = 255;

impl Analyses {
    pub fn pressure(&mut self, func: &Function, symbols: &Symbols) -> Arc<RegisterPressure> {
        self.get(func, symbols)
    }
}

/// How many 32-bit registers a value fills while it is live. Predicates have registers of their own,
/// and a kernel's parameters and the launch's sizes are read from constant memory at each use.
pub fn registers_of(func: &Function, symbols: &Symbols, value: Value) -> u32 {
    use SpecialRegister::{BlockSize, GridSize, WarpSize};
    let words = |ty: Type| match ty {
        Type::I1 => 0,
        Type::Ptr(Space::Shared | Space::Local | Space::Constant | Space::Param) => 1,
        _ => ty.bits().div_ceil(32),
    };
    let is_kernel_param =
        |value| matches!(func.op(value), Op::Param(_)) && symbols[func.id()].is_kernel;
    match func.view(value) {
        (Op::Constant(_) | Op::Alloca { .. }, _) => 0,
        (Op::Intrinsic(Intrinsic::ReadRegister(BlockSize(_) | GridSize(_) | WarpSize)), _) => 0,
        (Op::SPACE_CAST, &[source]) if is_kernel_param(source) => 0,
        (Op::Load(_), &[address]) if func.ty(address) == Type::Ptr(Space::Param) => 0,
        _ if is_kernel_param(value) => 0,
        _ if func.ty(value) == Type::Tuple => func
            .tuple_fields(value, symbols)
            .into_iter()
            .map(words)
            .sum(),
        _ => words(func.ty(value)),
    }
}

/// How many registers are in use after each instruction.
#[derive(Clone, Debug)]
pub struct RegisterPressure {
    after: SecondaryMap<Value, u32>,
    in_block: SecondaryMap<Block, u32>,
    peak_point: Value,
    /// Of the values that fill registers.
    liveness: Liveness,
}

impl RegisterPressure {
    pub fn new(func: &Function, symbols: &Symbols) -> RegisterPressure {
        let mut registers: SecondaryMap<Value, u32> = func.value_table();
        for value in func.params().iter().copied().chain(func.all_insts()) {
            registers[value] = registers_of(func, symbols, value);
        }
        let mut pressure = RegisterPressure {
            after: func.value_table(),
            in_block: SecondaryMap::new(),
            peak_point: func.terminator(func.entry()),
            liveness: Liveness::of_some(func, |value| registers[value] > 0, MAX_REGISTERS),
        };
        // A value is live while this holds the block that is being walked.
        let mut live_in_walk: SecondaryMap<Value, Option<Block>> = func.value_table();
        for block in func.blocks() {
            let mut total = 0;
            for value in pressure.liveness.live_out(block) {
                live_in_walk[value] = Some(block);
                total += registers[value];
            }
            for inst in func.insts_reversed(block) {
                pressure.record(block, inst, total);
                if func.op(inst) == Op::Phi {
                    continue;
                }
                if live_in_walk[inst].take() == Some(block) {
                    total -= registers[inst];
                }
                for &operand in func.operands(inst) {
                    if live_in_walk[operand].replace(block) != Some(block) {
                        total += registers[operand];
                    }
                }
            }
        }
        pressure
    }

    fn record(&mut self, block: Block, inst: Value, total: u32) {
        if total > self.peak() {
            self.peak_point = inst;
        }
        self.after[inst] = total;
        self.in_block[block] = self.in_block[block].max(total);
    }

    pub fn after(&self, inst: Value) -> u32 {
        self.after[inst]
    }

    /// The highest pressure in a block.
    pub fn in_block(&self, block: Block) -> u32 {
        self.in_block[block]
    }

    /// The highest pressure in any of `blocks`, such as those of a loop.
    pub fn in_blocks(&self, blocks: &[Block]) -> u32 {
        blocks
            .iter()
            .map(|&block| self.in_block(block))
            .max()
            .unwrap_or(0)
    }

    pub fn peak(&self) -> u32 {
        self.after(self.peak_point)
    }

    /// An instruction after which the pressure is at its highest.
    pub fn peak_point(&self) -> Value {
        self.peak_point
    }

    /// The values that fill the registers at the peak.
    pub fn live_at_peak(&self, func: &Function, symbols: &Symbols) -> Vec<Value> {
        let mut live = self.liveness.live_after(func, self.peak_point);
        live.retain(|&value| registers_of(func, symbols, value) > 0);
        live
    }
}

impl Analysis for RegisterPressure {
    const NAME: &'static str = "pressure";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, symbols: &Symbols, _: &mut Analyses) -> Self {
        RegisterPressure::new(func, symbols)
    }

    fn print(&self, listing: &mut Listing) {
        listing.annotate(|_, inst| Some(format!("{} live", self.after(inst))));
        let live = listing.values(self.live_at_peak(listing.func, listing.symbols));
        listing.line(format!("peak of {} registers: {live}", self.peak()));
    }
}
