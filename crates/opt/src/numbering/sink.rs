//! Sinking: what every arm of a branch ends with is done once, after the join.
//!
//! ```text
//!  %a = fadd %x, %z    %b = fadd %y, %z               %xy = phi [%x], [%y]
//!  store %a, %p        store %b, %p          =>       %r = fadd %xy, %z
//!             \        /                              store %r, %p
//! ```
//!
//! This mirrors `gvn-hoist`. There twins have the same operands; here they have the same *use*: they
//! feed one phi, or none. They may differ in one operand, which gets a phi. A divergent warp then runs
//! the instruction once, with all its lanes, and two half-filled stores become one coalesced store.
//!
//! The arms are peeled from their ends in step, so an instruction passes nothing on its way down, and
//! each thread does just what it did before. Only for shuffles, votes and barriers would that not be
//! enough, as they would get other partners. LLVM's pass is GVNSink.

use crate::{Changed, Context};
use smallvec::SmallVec;
use warpcc_analysis::{gpu_rules, starts_cycle};
use warpcc_ir::{Block, Builder, Function, Op, Position, Symbols, Type, Value};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let mut changed = Changed::Nothing;
    for &join in dominators.reverse_post_order() {
        let arms = func.predecessors(join);
        let only_leads_here = |&arm: &Block| {
            func.op(func.terminator(arm)) == Op::Jump && dominators.is_reachable(arm)
        };
        if arms.len() < 2
            || !arms.iter().all(only_leads_here)
            || starts_cycle(func, &dominators, join)
        {
            continue;
        }
        let mut top = func.first_non_phi(join);
        while let Some(row) = Row::last_before(func, context.symbols, join) {
            context.log.done(func, row.twins[0], |log| {
                format!(
                    "{} is done once, after the branch",
                    log.quote(func, row.twins[0])
                )
            });
            context.log.add("instructions sunk", row.twins.len());
            top = row.sink(func, top);
            changed = Changed::Instructions;
        }
    }
    changed
}

/// The last instruction of each arm, when they can become one.
struct Row {
    twins: SmallVec<[Value; 2]>,
    /// The phi that merges their results.
    phi: Option<Value>,
    /// The index of the operand in which they differ.
    differing: Option<usize>,
}

impl Row {
    fn last_before(func: &Function, symbols: &Symbols, join: Block) -> Option<Row> {
        let last_of = |&arm: &Block| func.previous_inst(func.terminator(arm));
        let twins: SmallVec<[Value; 2]> = func
            .predecessors(join)
            .iter()
            .map(last_of)
            .collect::<Option<_>>()?;
        let first = twins[0];
        let types = |inst| func.operands(inst).iter().map(|&operand| func.ty(operand));
        let is_alike = |&twin: &Value| {
            func.op(twin) == func.op(first)
                && func.ty(twin) == func.ty(first)
                && types(twin).eq(types(first))
        };
        let is_movable = match func.op(first) {
            Op::Load(_) | Op::Store(_) => gpu_rules::is_plain_access(func, first),
            _ => func.is_pure(first, symbols),
        };
        if !is_movable || !twins.iter().all(is_alike) {
            return None;
        }
        let phi = func.users(first).next();
        let feeds_only_the_phi = |&twin: &Value| func.users(twin).eq(phi);
        if !twins.iter().all(feeds_only_the_phi)
            || phi.is_some_and(|phi| func.op(phi) != Op::Phi || func.parent(phi) != join)
        {
            return None;
        }
        let differs = |&index: &usize| {
            twins
                .iter()
                .any(|&twin| func.operand(twin, index) != func.operand(first, index))
        };
        let mut differing = (0..func.operands(first).len()).filter(differs);
        let row = Row {
            differing: differing.next(),
            twins: twins.clone(),
            phi,
        };
        (differing.next().is_none()
            && row
                .differing
                .is_none_or(|index| row.may_merge_operand(func, index)))
        .then_some(row)
    }

    /// A phi of pointers would hide their objects, and a phi of constants would make a shift, a
    /// division or an offset dearer than either twin was. A wider phi costs another register.
    fn may_merge_operand(&self, func: &Function, index: usize) -> bool {
        let first = self.twins[0];
        let ty = func.ty(func.operand(first, index));
        let has_constant = self
            .twins
            .iter()
            .any(|&twin| func.is_constant(func.operand(twin, index)));
        !ty.is_pointer()
            && ty != Type::Tuple
            && match func.op(first) {
                Op::Store(_) => true,
                Op::Asm(_) | Op::Call(_) => false,
                _ => !has_constant && ty.bits() <= func.ty(first).bits().max(32),
            }
    }

    /// Moves the first twin to before `top`, lets it stand for all, and returns it.
    fn sink(self, func: &mut Function, top: Value) -> Value {
        let (survivor, join) = (self.twins[0], func.parent(top));
        if let Some(index) = self.differing {
            let inputs: SmallVec<[_; 2]> = self
                .twins
                .iter()
                .map(|&twin| (func.parent(twin), func.operand(twin, index)))
                .collect();
            let ty = func.ty(inputs[0].1);
            let merged = Builder::before(func, survivor).phi(join, ty, &inputs);
            func.set_operand(survivor, index, merged);
        }
        func.place(survivor, Position::Before(top));
        if let Some(phi) = self.phi {
            func.replace(phi, survivor);
        }
        for &twin in &self.twins[1..] {
            func.merge_into(twin, survivor);
        }
        survivor
    }
}
