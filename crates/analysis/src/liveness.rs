//! Liveness, and the register pressure that follows from it.
//!
//! A value is *live* at a point if some path from there reaches a use of it. In SSA form that needs
//! no iteration: from each use, walk backwards until the one definition is met. A phi uses its
//! inputs at the ends of its predecessors.
//!
//! The *pressure* at a point is the number of 32-bit registers that the live values fill. It is an
//! estimate, since ptxas schedules and allocates, but a kernel's peak is what limits how many of its
//! threads fit on a multiprocessor.

use crate::{Analyses, Analysis, Changed, Listing};
use cranelift_entity::SecondaryMap;
use std::sync::Arc;
use warpcc_ir::{Block, Function, Intrinsic, Op, Space, SpecialRegister, Symbols, Type, Value};

/// A thread has no more than this. Pressure is not followed much further, which keeps the time linear
/// when thousands of values are live across thousands of blocks.
const MAX_REGISTERS: usize = 255;

const USUAL_LIVE_VALUES: usize = 16;

/// The values that are live on entry to, and on exit from, each block. Constants are left out.
#[derive(Clone, Debug, Default)]
pub struct Liveness {
    live_in: SecondaryMap<Block, Vec<Value>>,
    live_out: SecondaryMap<Block, Vec<Value>>,
}

impl Analyses {
    pub fn liveness(&mut self, func: &Function) -> Arc<Liveness> {
        self.get_or_compute(|_| Liveness::new(func))
    }

    pub fn pressure(&mut self, func: &Function, symbols: &Symbols) -> Arc<RegisterPressure> {
        self.get(func, symbols)
    }
}

impl Liveness {
    pub fn new(func: &Function) -> Liveness {
        Liveness::of_some(func, |_| true, usize::MAX)
    }

    /// Leaves out whatever would be live into a block beyond the first `limit` values.
    pub fn at_most(func: &Function, limit: usize) -> Liveness {
        Liveness::of_some(func, |_| true, limit)
    }

    /// The liveness of the values that are `wanted`, but of no more than `limit` into any block.
    fn of_some(func: &Function, wanted: impl Fn(Value) -> bool, limit: usize) -> Liveness {
        let mut liveness = Liveness {
            live_in: func.block_table(),
            live_out: func.block_table(),
        };
        let mut stack = Vec::new();
        // In order of id, so that each list comes out sorted.
        let values = (0..func.value_capacity() as u32).map(Value::from_u32);
        for value in
            values.filter(|&value| func.is_used(value) && !func.is_constant(value) && wanted(value))
        {
            for &usage in func
                .uses(value)
                .iter()
                .filter(|usage| func.is_placed(usage.user))
            {
                let block = func.block_of_use(usage);
                if func.op(usage.user) == Op::Phi {
                    add_once(&mut liveness.live_out[block], value);
                }
                stack.push(block);
            }
            while let Some(block) = stack.pop() {
                if func.block_of(value) != Some(block)
                    && liveness.live_in[block].len() < limit
                    && add_once(&mut liveness.live_in[block], value)
                {
                    for &predecessor in func.predecessors(block) {
                        add_once(&mut liveness.live_out[predecessor], value);
                        stack.push(predecessor);
                    }
                }
            }
        }
        liveness
    }

    /// Sorted by id. The block's own phis are not among them.
    pub fn live_in(&self, block: Block) -> &[Value] {
        &self.live_in[block]
    }

    /// Sorted by id.
    pub fn live_out(&self, block: Block) -> &[Value] {
        &self.live_out[block]
    }

    pub fn is_live_in(&self, value: Value, block: Block) -> bool {
        self.live_in(block).binary_search(&value).is_ok()
    }

    /// The values that are live just after `inst`, sorted by id.
    pub fn live_after(&self, func: &Function, inst: Value) -> Vec<Value> {
        let block = func.parent(inst);
        let mut live: std::collections::BTreeSet<Value> =
            self.live_out(block).iter().copied().collect();
        for later in func
            .insts_reversed(block)
            .take_while(|&later| later != inst && func.op(later) != Op::Phi)
        {
            live.remove(&later);
            live.extend(
                func.operands(later)
                    .iter()
                    .filter(|&&operand| !func.is_constant(operand)),
            );
        }
        live.into_iter().collect()
    }
}

fn add_once(list: &mut Vec<Value>, value: Value) -> bool {
    let is_new = list.last() != Some(&value);
    if is_new {
        list.reserve(if list.is_empty() {
            USUAL_LIVE_VALUES
        } else {
            1
        });
        list.push(value);
    }
    is_new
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
            for &value in pressure.liveness.live_out(block) {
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

impl Analysis for Liveness {
    const NAME: &'static str = "liveness";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, _: &Symbols, _: &mut Analyses) -> Self {
        Liveness::new(func)
    }

    fn print(&self, listing: &mut Listing) {
        for block in listing.func.blocks() {
            let [on_entry, on_exit] = [self.live_in(block), self.live_out(block)]
                .map(|live| listing.values(live.iter().copied()));
            listing.line(format!(
                "  {}: in {on_entry}, out {on_exit}",
                listing.block(block)
            ));
        }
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
