//! Jumps past a loop when a condition that it never changes leaves it nothing to do.
//!
//! ```text
//!  for (i = 0; i < n; i++)                if (m > 0)
//!      for (j = 0; j < m; j++)     =>         for (i = 0; i < n; i++)
//!          sum += a[i][j];                        for (j = 0; j < m; j++) ...
//! ```
//!
//! This is unswitching in which one of the two loops would be deleted straight away. That one is
//! never made, so the size of the loop does not matter, and it may have loops inside.

use super::body::may_copy_under;
use super::deletion::ends;
use crate::Context;
use rustc_hash::FxHashSet;
use warpcc_analysis::Evolution;
use warpcc_ir::{BinaryOp, Block, Builder, Flags, Function, Op, Position, Value};

/// Each condition that is tried costs a walk over the loop.
const MOST_CONDITIONS: usize = 8;
/// How far into a chain of `&&` and `||` conditions are looked for.
const DEEPEST_CONDITION: usize = 3;

/// An invariant condition, and the answer that it is supposed to give.
#[derive(Clone, Copy, PartialEq)]
struct Assumption {
    condition: Value,
    holds: bool,
}

/// Returns whether a way past the loop was made.
pub(super) fn run(func: &mut Function, the_loop: &Evolution, context: &mut Context) -> bool {
    let [exit] = the_loop.loops.exit_blocks(func, the_loop.id)[..] else {
        return false;
    };
    let mut idle: Vec<(Assumption, Vec<Value>)> = assumptions(func, the_loop)
        .into_iter()
        .filter_map(|assumption| {
            let edges = idle_edges(func, the_loop, assumption, context)?;
            let results = func
                .phis(exit)
                .map(|phi| only_source(func, the_loop, &edges, phi));
            Some((assumption, results.collect::<Option<_>>()?))
        })
        .collect();
    let Some((_, results)) = idle.first().cloned() else {
        return false;
    };
    idle.retain(|(_, others)| *others == results);
    let conditions: Vec<Value> = idle.iter().map(|(case, _)| case.condition).collect();
    if !the_loop.loops.is_reducible()
        || !ends(func, the_loop, context)
        || !may_copy_under(func, the_loop, &conditions, context)
    {
        return false;
    }
    let latch = func.terminator(the_loop.latch);
    context.log.done(func, latch, |_| {
        "the loop is skipped when it would do nothing".to_owned()
    });
    context.log.count("loops bypassed");

    let mut skips = func.bool(false);
    for (assumption, _) in idle {
        let applies = test_before(func, the_loop, assumption);
        skips = Builder::before_terminator(func, the_loop.preheader).binary(
            BinaryOp::Or,
            skips,
            applies,
            Flags::empty(),
        );
    }
    let targets = [exit, the_loop.header];
    func.set_terminator(the_loop.preheader, Op::Branch, &[skips], &targets);
    for (phi, result) in func.phis(exit).zip(results).collect::<Vec<_>>() {
        func.add_phi_input(phi, the_loop.preheader, result);
    }
    true
}

/// Tests the assumption in the preheader, and lets the loop rely on its being wrong.
fn test_before(func: &mut Function, the_loop: &Evolution, assumption: Assumption) -> Value {
    let Assumption { condition, holds } = assumption;
    if !the_loop.is_invariant(func, condition) {
        let end = func.terminator(the_loop.preheader);
        func.place(condition, Position::Before(end));
    }
    let opposite = func.bool(!holds);
    for usage in func.uses(condition).to_vec() {
        if the_loop.contains(func.block_of_use(usage)) {
            func.set_use(usage, opposite);
        }
    }
    let mut builder = Builder::before_terminator(func, the_loop.preheader);
    // The loop may never have reached its test, so the condition may be poison here.
    let frozen = builder.freeze(condition);
    if holds { frozen } else { builder.not(frozen) }
}

/// Both answers to each invariant condition that the loop branches on.
fn assumptions(func: &Function, the_loop: &Evolution) -> Vec<Assumption> {
    let tests = the_loop.blocks().iter().rev().filter_map(|&block| {
        match func.view(func.terminator(block)) {
            (Op::Branch, &[condition]) => Some((condition, 0)),
            _ => None,
        }
    });
    let (mut pending, mut found): (Vec<_>, Vec<_>) = (tests.collect(), Vec::new());
    while let Some((value, depth)) = pending.pop()
        && found.len() < MOST_CONDITIONS
    {
        // Bypassing an inner loop leaves a `freeze` in this one.
        let source = match func.view(value) {
            (Op::Freeze, &[source]) => source,
            _ => value,
        };
        if func.is_constant(source) || found.contains(&value) {
            continue;
        }
        if the_loop.is_invariant(func, source) {
            found.push(value);
        } else if depth < DEEPEST_CONDITION
            && let (Op::AND | Op::OR | Op::XOR | Op::Select, parts) = func.view(value)
        {
            pending.extend(parts.iter().map(|&part| (part, depth + 1)));
        }
    }
    let both = |condition| [true, false].map(|holds| Assumption { condition, holds });
    found.into_iter().flat_map(both).collect()
}

impl Assumption {
    /// The value of a condition, if the assumption settles it.
    fn decides(self, func: &Function, value: Value, depth: usize) -> Option<bool> {
        let part = |part| self.decides(func, part, depth + 1);
        let agreed = |one: Option<bool>, other| one.filter(|_| one == other);
        match func.view(value) {
            _ if value == self.condition => Some(self.holds),
            _ if func.is_constant(value) => func.as_int(value).map(|int| int.signed() != 0),
            _ if depth == DEEPEST_CONDITION => None,
            (Op::XOR, &[left, right]) => Some(part(left)? != part(right)?),
            (op @ (Op::AND | Op::OR), &[left, right]) => {
                let (sides, decisive) = ([part(left), part(right)], Some(op == Op::OR));
                if sides.contains(&decisive) {
                    decisive
                } else {
                    agreed(sides[0], sides[1])
                }
            }
            (Op::Select, &[test, yes, no]) => match part(test) {
                Some(holds) => part(if holds { yes } else { no }),
                None => agreed(part(yes), part(no)),
            },
            _ => None,
        }
    }
}

type Edges = FxHashSet<(Block, Block)>;

/// The edges that can be taken under the assumption, unless they lead to an effect or an inner loop.
fn idle_edges(
    func: &Function,
    the_loop: &Evolution,
    assumption: Assumption,
    context: &Context,
) -> Option<Edges> {
    let (mut edges, mut seen) = (Edges::default(), FxHashSet::default());
    let mut pending = vec![(the_loop.preheader, the_loop.header)];
    while let Some((from, block)) = pending.pop() {
        edges.insert((from, block));
        if !the_loop.contains(block) || !seen.insert(block) {
            continue;
        }
        let has_effect = |inst| func.effects(inst, context.symbols).has_side_effects();
        if the_loop.loops.innermost(block) != Some(the_loop.id) || func.insts(block).any(has_effect)
        {
            return None;
        }
        let terminator = func.terminator(block);
        let outcome = match func.view(terminator) {
            (Op::Branch, &[condition]) => assumption.decides(func, condition, 0),
            _ => None,
        };
        let targets = func.targets(terminator);
        let taken = outcome.map_or(targets, |holds| &targets[usize::from(!holds)..][..1]);
        pending.extend(taken.iter().map(|&target| (block, target)));
    }
    Some(edges)
}

/// The value from before the loop that a phi of the exit receives along `edges`, if only one can.
fn only_source(func: &Function, the_loop: &Evolution, edges: &Edges, phi: Value) -> Option<Value> {
    let (mut pending, mut seen, mut source) = (vec![phi], FxHashSet::default(), None);
    while let Some(phi) = pending.pop() {
        let is_taken = |input: &(Block, Value)| edges.contains(&(input.0, func.parent(phi)));
        for (_, input) in func.phi_inputs(phi).filter(is_taken) {
            if the_loop.is_invariant(func, input) {
                if *source.get_or_insert(input) != input {
                    return None;
                }
            } else if func.op(input) != Op::Phi {
                return None;
            } else if seen.insert(input) {
                pending.push(input);
            }
        }
    }
    source
}
