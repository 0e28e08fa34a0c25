//! Loop-invariant code motion: what every iteration computes alike is computed once, before the loop.
//!
//! Arithmetic that cannot fault always may move. A load may when nothing in the loop can write
//! its bytes, which a barrier can (GPU rule 1), and when it would have run anyway or cannot fault
//! (rule 5). A shuffle or a vote never moves (rule 2).
//!
//! Hoisting is not free: the result holds a register for the whole loop. So in a loop that is
//! short of registers, cheap arithmetic stays where it is. LLVM does this in LICM.

use super::body::{loop_at, size_of};
use super::promotion;
use crate::{Changed, Context, Knob};
use std::sync::Arc;
use warpcc_analysis::gpu_rules::{self, MemoryRules};
use warpcc_analysis::{DominatorTree, Evolution, Footprint, registers_of};
use warpcc_ir::{Block, Function, Op, Position, Value};

const PRESSURE_LIMIT: Knob = Knob {
    name: "licm-pressure-limit",
    default: 64,
    description: "Past this many live registers, cheap arithmetic stays in its loop",
};
pub(super) const KNOBS: &[Knob] = &[PRESSURE_LIMIT];

/// A loop with more writes than this is taken to write everything.
const WRITER_BUDGET: usize = 256;
/// This many registers are spent on a loop before anyone asks how many it has.
const UNCHECKED_REGISTERS: u32 = 8;

pub fn run(func: &mut Function, header: Block, context: &mut Context) -> Changed {
    let Some(the_loop) = loop_at(func, header, context) else {
        return Changed::Nothing;
    };
    let facts = LoopFacts::new(func, &the_loop, context);
    let mut registers = Registers::default();
    let mut changed = Changed::Nothing;
    for inst in the_loop.insts(func).collect::<Vec<_>>() {
        let is_invariant = func
            .operands(inst)
            .iter()
            .all(|&operand| the_loop.is_invariant(func, operand));
        if is_invariant
            && facts.may_hoist(func, inst, context)
            && is_worth_a_register(func, &the_loop, inst, &mut registers, context)
        {
            if matches!(func.op(inst), Op::Load(_)) {
                context.log.done(func, inst, |log| {
                    format!("{} is loaded once, before the loop", log.quote(func, inst))
                });
            }
            context.log.count("instructions hoisted");
            // An inlined `__restrict__` said nothing about the other iterations.
            func.set_alias_scopes(inst, None);
            func.place(inst, Position::Before(func.terminator(the_loop.preheader)));
            changed = Changed::Instructions;
        }
    }
    changed | promotion::promote(func, &facts, context)
}

/// What hoisting has added to a loop's registers so far, and how many it had, once that is asked.
#[derive(Default)]
struct Registers {
    spent: u32,
    pressure: Option<u32>,
}

/// An instruction that is the last user of an operand only trades one register for another.
fn is_worth_a_register(
    func: &Function,
    the_loop: &Evolution,
    inst: Value,
    Registers { spent, pressure }: &mut Registers,
    context: &mut Context,
) -> bool {
    let registers = |value| registers_of(func, context.symbols, value);
    let freed: u32 = func
        .operands(inst)
        .iter()
        .filter(|&&operand| func.has_one_use(operand))
        .map(|&operand| registers(operand))
        .sum();
    let total = *spent + registers(inst).saturating_sub(freed);
    let is_cheap = size_of(func, inst) <= 1 && !matches!(func.op(inst), Op::Load(_));
    if is_cheap && total > (*spent).max(UNCHECKED_REGISTERS) {
        let pressure = *pressure.get_or_insert_with(|| {
            let everywhere = context.analyses.pressure(func, context.symbols);
            everywhere.in_blocks(the_loop.blocks())
        });
        if u64::from(pressure + total) > context.options.knob(&PRESSURE_LIMIT) {
            return false;
        }
    }
    *spent = total;
    true
}

/// What hoisting and promotion both need to know of a loop.
pub(super) struct LoopFacts<'a> {
    pub the_loop: &'a Evolution,
    /// The instructions that read or write memory.
    pub accesses: Vec<Value>,
    writers: Vec<Value>,
    /// The blocks from which the loop is left or goes round again.
    ends: Vec<Block>,
    /// Something in it may trap or never return.
    pub may_stop: bool,
    dominators: Arc<DominatorTree>,
}

impl<'a> LoopFacts<'a> {
    fn new(func: &Function, the_loop: &'a Evolution, context: &mut Context) -> Self {
        let mut ends = the_loop.loops.exiting_blocks(func, the_loop.id);
        ends.push(the_loop.latch);
        let dominators = context.analyses.dominators(func);
        let mut facts = LoopFacts {
            the_loop,
            accesses: Vec::new(),
            writers: Vec::new(),
            ends,
            may_stop: false,
            dominators,
        };
        for inst in the_loop.insts(func) {
            let effects = func.effects(inst, context.symbols);
            facts.may_stop |= effects.may_not_return;
            facts
                .accesses
                .extend((!(effects.reads | effects.writes).is_empty()).then_some(inst));
            facts
                .writers
                .extend((!effects.writes.is_empty()).then_some(inst));
        }
        facts
    }

    /// Whether `inst` runs whenever the loop is entered.
    pub fn always_runs(&self, func: &Function, inst: Value) -> bool {
        !self.may_stop
            && self
                .ends
                .iter()
                .all(|&end| self.dominators.dominates(func.parent(inst), end))
    }

    /// The bytes of an access with an invariant address, as every iteration sees them.
    pub fn footprint(&self, func: &Function, rules: &MemoryRules, access: Value) -> Footprint {
        rules.footprint(func, access).in_other_iterations(|_| false)
    }

    fn may_hoist(&self, func: &Function, inst: Value, context: &mut Context) -> bool {
        match func.op(inst) {
            Op::Load(_) => {
                gpu_rules::is_plain_access(func, inst) && self.may_hoist_load(func, inst, context)
            }
            _ => {
                func.is_speculatable(inst, context.symbols)
                    || func.is_pure(inst, context.symbols) && self.always_runs(func, inst)
            }
        }
    }

    fn may_hoist_load(&self, func: &Function, load: Value, context: &mut Context) -> bool {
        let rules = context.analyses.memory_rules(func, context.symbols);
        let footprint = self.footprint(func, &rules, load);
        if self.writers.len() > WRITER_BUDGET && !rules.is_read_only(&footprint) {
            return false;
        }
        let mut writers = self.writers.iter().copied().take(WRITER_BUDGET);
        if let Some(writer) = writers.find(|&writer| rules.may_write(func, writer, &footprint)) {
            let (noun, rule) = rules.describe(func, writer, &footprint);
            context.log.missed(func, load, |log| {
                format!(
                    "{} is loaded in every iteration, because of the {noun}{} ({rule})",
                    log.quote(func, load),
                    log.at_line(func, writer)
                )
            });
            return false;
        }
        self.always_runs(func, load) || rules.may_speculate(func, load)
    }
}
