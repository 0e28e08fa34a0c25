//! Turns an operation on phis into a phi of operations, where all of those are at hand.
//!
//! ```text
//! left:   %a4 = mul %a, 4
//! join:   %x = phi [%a, %left], [5, %right]      =>     %x4 = phi [%a4, %left], [20, %right]
//!         %x4 = mul %x, 4
//! ```
//!
//! The two forms are equal, but no expression shows it. So the operation is translated along each
//! edge, and looked up among the finished classes. Loads are never translated: along a back edge the
//! result would be that of the previous iteration, read from memory as it was then.

use super::classes::{CongruenceClasses, Number};
use super::{Members, PHIS_OF_OPS, algebra};
use crate::Context;
use crate::numbering::expression::Expression;
use smallvec::SmallVec;
use warpcc_analysis::is_defined_above;
use warpcc_ir::{Block, Builder, DominatorTree, Function, Op, Value};

/// A join with more predecessors than this is left alone.
const MAX_PREDECESSORS: usize = 8;

/// Returns how many operations were replaced.
pub(super) fn run(
    func: &mut Function,
    context: &mut Context,
    classes: &mut CongruenceClasses,
    blocks: &[Block],
    members: &mut Members,
    released: &mut Vec<Value>,
) -> usize {
    let dominators = context.analyses.dominators(func);
    let limit = context.options.knob(&PHIS_OF_OPS) as usize;
    let mut replaced = 0;
    for &block in blocks {
        let has_phis = func.phis(block).next().is_some()
            && (2..=MAX_PREDECESSORS).contains(&func.predecessors(block).len());
        let mut next = has_phis.then(|| func.first_non_phi(block));
        while let Some(inst) = next.filter(|_| replaced < limit) {
            next = func.next_inst(inst);
            if is_candidate(func, &dominators, inst)
                && let Some(inputs) = translate(func, classes, members, inst)
            {
                let (ty, number) = (func.ty(inst), classes.number(inst));
                let phi = Builder::before(func, inst).phi(block, ty, &inputs);
                classes.numbers[phi] = number;
                members.insert(number, block, phi);
                released.extend_from_slice(func.operands(inst));
                func.replace(inst, phi);
                replaced += 1;
            }
        }
    }
    context.log.add("operations turned into phis", replaced);
    replaced
}

/// The old phi has to die with the operation, or one register would become two.
pub(super) fn is_candidate(func: &Function, dominators: &DominatorTree, inst: Value) -> bool {
    let (block, (op, operands)) = (func.parent(inst), func.view(inst));
    let is_own_phi = |operand| func.op(operand) == Op::Phi && func.parent(operand) == block;
    matches!(
        op,
        Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select
    ) && operands
        .iter()
        .any(|&operand| is_own_phi(operand) && func.has_one_use(operand))
        && operands.iter().all(|&operand| {
            is_own_phi(operand) || is_defined_above(func, dominators, operand, block)
        })
}

/// The value of `inst` at the end of each predecessor, if each has one.
fn translate(
    func: &mut Function,
    classes: &mut CongruenceClasses,
    members: &Members,
    inst: Value,
) -> Option<SmallVec<[(Block, Value); 4]>> {
    let block = func.parent(inst);
    let predecessors = SmallVec::<[Block; 4]>::from_slice(func.predecessors(block));
    let input_from = |from: Block| {
        let number_there = |&operand: &Value| {
            let there = if func.block_of(operand) == Some(block) {
                func.phi_input(operand, from)?
            } else {
                operand
            };
            Some(match func.constant(there) {
                Some(constant) => classes.number_of_constant(func.ty(there), constant),
                None => classes.number(there),
            })
            .filter(|&number| number != Number::Unreached)
        };
        let operands = func
            .operands(inst)
            .iter()
            .map(number_there)
            .collect::<Option<_>>()?;
        let expression = Expression::new(func.op(inst), func.ty(inst), operands);
        let number = algebra::simplify(func, classes, &expression).or_else(|| {
            let leader = *classes.leaders.get(&expression)?;
            func.flags(inst)
                .contains(classes.common_flags[leader])
                .then_some(Number::Value(leader))
        })?;
        let member = || members.find(&number, from);
        let value = classes.ready_value(func, number).or_else(member)?;
        (func.is_placed(value) || !func.op(value).is_instruction()).then_some((from, value))
    };
    predecessors.into_iter().map(input_from).collect()
}
