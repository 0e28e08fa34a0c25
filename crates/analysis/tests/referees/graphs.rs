//! The analyses of control flow against their definitions, on random graphs, irreducible ones included.

use std::collections::BTreeSet;
use warpcc_analysis::{Analyses, CallGraph, Changed};
use warpcc_ir::{
    Block, Builder, Declaration, Flags, FuncId, Function, Module, Op, Signature, Type,
};

const GRAPHS: u64 = 400;

/// Blocks that end in a return, or in a switch to up to three others.
fn random_function(seed: u64) -> (Function, Vec<Block>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut func = Function::new(FuncId::from_u32(0), &Signature::new(&[Type::I32], &[]));
    let mut blocks = vec![func.entry()];
    blocks.extend((0..random.usize(1..12)).map(|_| func.append_block("b")));
    for &block in &blocks {
        let count = [0, 1, 1, 2, 2, 2, 3][random.usize(usize::from(block == blocks[0])..7)];
        let targets: Vec<Block> = (0..count)
            .map(|_| blocks[random.usize(1..blocks.len())])
            .collect();
        let mut operands: Vec<_> = (0..count).map(|case| func.int(Type::I32, case)).collect();
        if let Some(tested) = operands.first_mut() {
            *tested = func.params()[0];
        }
        func.set_terminator(
            block,
            if count == 0 { Op::Return } else { Op::Switch },
            &operands,
            &targets,
        );
    }
    (func, blocks)
}

/// Whether some path leads from `from` to a block that `is_goal`, without touching `avoided`.
fn has_path(
    func: &Function,
    from: Block,
    avoided: Option<Block>,
    is_goal: impl Fn(Block) -> bool,
) -> bool {
    let (mut seen, mut stack) = (Vec::from_iter(avoided), vec![from]);
    while let Some(block) = stack.pop() {
        if !seen.contains(&block) {
            if is_goal(block) {
                return true;
            }
            seen.push(block);
            stack.extend(func.successors(block));
        }
    }
    false
}

fn dominates(func: &Function, above: Block, below: Block) -> bool {
    let reaches = |avoided| has_path(func, func.entry(), avoided, |block| block == below);
    reaches(None) && !reaches(Some(above))
}

fn for_all_block_pairs(check: impl Fn(&Function, &mut Analyses, Block, Block) -> bool) {
    for seed in 0..GRAPHS {
        let (func, blocks) = random_function(seed);
        let mut analyses = Analyses::default();
        for (&first, &second) in blocks
            .iter()
            .flat_map(|first| blocks.iter().map(move |second| (first, second)))
        {
            assert!(
                check(&func, &mut analyses, first, second),
                "seed {seed}: {first} and {second}"
            );
        }
    }
}

#[test]
fn dominators_lie_on_every_path_from_the_entry() {
    for_all_block_pairs(|func, analyses, above, below| {
        analyses.dominators(func).dominates(above, below) == dominates(func, above, below)
    });
}

#[test]
fn post_dominators_lie_on_every_path_out() {
    for_all_block_pairs(|func, analyses, later, earlier| {
        let leaves = |from, avoided| {
            has_path(func, from, avoided, |block| {
                func.successors(block).is_empty()
            })
        };
        let (claimed, expected) = (
            analyses
                .post_dominators(func)
                .post_dominates(later, earlier),
            !leaves(earlier, Some(later)),
        );
        // A loop that nothing leaves counts as one more way out, so fewer blocks lie on all of them.
        let may_never_leave = has_path(func, earlier, None, |block| !leaves(block, None));
        if may_never_leave {
            expected || !claimed
        } else {
            claimed == expected
        }
    });
}

#[test]
fn a_frontier_is_where_dominance_ends() {
    for_all_block_pairs(|func, analyses, block, join| {
        let dominates_an_edge = func
            .predecessors(join)
            .iter()
            .any(|&from| dominates(func, block, from));
        let expected = dominates_an_edge && (block == join || !dominates(func, block, join));
        let frontiers = analyses.frontiers(func);
        frontiers.of(block).filter(|&found| found == join).count() == usize::from(expected)
    });
}

#[test]
fn an_iterated_frontier_is_closed_under_frontiers() {
    for_all_block_pairs(|func, analyses, first, second| {
        let frontiers = analyses.frontiers(func);
        let (mut expected, mut pending) = (BTreeSet::new(), vec![first, second]);
        while let Some(block) = pending.pop() {
            pending.extend(frontiers.of(block).filter(|&join| expected.insert(join)));
        }
        let mut search = frontiers.search();
        // An earlier search must leave no trace.
        search.iterated(func.blocks(), |_| true);
        let mut found = search.iterated([first, second], |_| true);
        found.sort();
        found == Vec::from_iter(expected)
    });
}

#[test]
fn a_branch_decides_what_only_some_of_its_edges_must_lead_to() {
    for_all_block_pairs(|func, analyses, branch, block| {
        if !dominates(func, func.entry(), branch) {
            return true;
        }
        let tree = analyses.post_dominators(func);
        let mut successors = func.successors(branch).iter();
        let expected = successors.any(|&successor| tree.post_dominates(block, successor))
            && (block == branch || !tree.post_dominates(block, branch));
        let dependences = tree.control_dependences(func);
        dependences.of(block).any(|found| found == branch) == expected
    });
}

/// The trees of the random graphs are too shallow to have long short cuts.
#[test]
fn dominators_are_right_on_long_ladders() {
    const RUNGS: usize = 40;
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut func = Function::new(FuncId::from_u32(0), &Signature::new(&[Type::I1], &[]));
        let mut blocks = vec![func.entry()];
        blocks.extend((0..RUNGS).map(|_| func.append_block("b")));
        for rung in 0..RUNGS {
            let (next, condition) = (blocks[rung + 1], func.params()[0]);
            let targets = [next, blocks[random.usize(1..=RUNGS)]];
            match random.usize(..5) {
                0 => func.set_terminator(blocks[rung], Op::Branch, &[condition], &targets),
                _ => func.set_terminator(blocks[rung], Op::Jump, &[], &[next]),
            };
        }
        func.set_terminator(blocks[RUNGS], Op::Return, &[], &[]);
        let tree = Analyses::default().dominators(&func);
        for &above in &blocks {
            for &below in &blocks {
                let expected = dominates(&func, above, below);
                assert_eq!(tree.dominates(above, below), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_loop_is_what_reaches_a_latch_without_passing_the_header() {
    for_all_block_pairs(|func, analyses, header, block| {
        let is_latch =
            |from| func.successors(from).contains(&header) && dominates(func, header, from);
        let expected = match block == header {
            true => func.predecessors(header).iter().any(|&from| is_latch(from)),
            false => {
                dominates(func, header, block) && has_path(func, block, Some(header), is_latch)
            }
        };
        let loops = analyses.loops(func);
        let headed = loops.headed_by(header);
        headed.is_some_and(|id| loops.contains(id, block)) == expected
            && headed.is_some_and(|id| loops.blocks(id).contains(&block)) == expected
    });
}

#[test]
fn a_value_is_live_where_a_path_leads_to_a_use() {
    for_all_block_pairs(|func, analyses, _, block| {
        let expected = has_path(func, block, None, |user| {
            func.op(func.terminator(user)) == Op::Switch
        });
        analyses.liveness(func).is_live_in(func.params()[0], block) == expected
    });
}

/// There are enough values for several groups, and each is used in a block that its own dominates.
#[test]
fn many_values_are_each_live_between_their_definition_and_their_use() {
    for seed in 0..GRAPHS / 4 {
        let (mut func, blocks) = random_function(seed);
        let dominators = Analyses::default().dominators(&func);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |among: &[Block]| among[random.usize(..among.len())];
        let mut freeze = |block, operand: Option<_>| {
            let operand = operand.unwrap_or(func.params()[0]);
            let mut builder = Builder::before_terminator(&mut func, block);
            builder.emit(Op::Freeze, Type::I32, &[operand], Flags::NONE)
        };
        let mut lives = Vec::new();
        for _ in 0..300 {
            let home = pick(dominators.preorder());
            let (value, user) = (freeze(home, None), pick(dominators.subtree(home)));
            freeze(user, Some(value));
            lives.push((value, home, user));
        }
        let liveness = Analyses::default().liveness(&func);
        for &(value, home, user) in &lives {
            let is_live_in = |block| has_path(&func, block, Some(home), |other| other == user);
            for &block in &blocks {
                let is_live_out = func.successors(block).iter().copied().any(is_live_in);
                let found_out = liveness.live_out(block).any(|live| live == value);
                assert_eq!(
                    (liveness.is_live_in(value, block), found_out),
                    (is_live_in(block), is_live_out),
                    "seed {seed}: {value} at {block}"
                );
            }
        }
    }
}

#[test]
fn components_are_mutual_recursion_and_come_callees_first() {
    for seed in 0..GRAPHS {
        // Each block of a random graph becomes a function, and each edge a call.
        let (shape, blocks) = random_function(seed);
        let id_of = |block: Block| FuncId::from_u32(block.as_u32());
        let mut module = Module::default();
        for &block in &blocks {
            let id = module.declare(Declaration::new(block.to_string(), Signature::default()));
            let mut func = Function::new(id, &Signature::default());
            let entry = func.entry();
            let mut builder = Builder::at_end(&mut func, entry);
            shape.successors(block).iter().for_each(|&callee| {
                _ = builder.emit(Op::Call(id_of(callee)), Type::Void, &[], Flags::NONE)
            });
            builder.ret(&[]);
            module.define(func);
        }
        let graph = CallGraph::new(&module);
        let place = |block| {
            graph
                .bottom_up()
                .iter()
                .position(|component| component.contains(&id_of(block)))
                .expect("it has a component")
        };
        let calls = |caller, callee| has_path(&shape, caller, None, |block| block == callee);
        for (&one, &other) in blocks
            .iter()
            .flat_map(|one| blocks.iter().map(move |other| (one, other)))
        {
            assert_eq!(
                place(one) == place(other),
                calls(one, other) && calls(other, one),
                "seed {seed}"
            );
            assert!(
                !calls(one, other) || place(other) <= place(one),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_cache_drops_only_what_a_change_spoils() {
    let (func, _) = random_function(0);
    let mut analyses = Analyses::default();
    let mut counts_after = |changed| {
        analyses.invalidate(changed);
        analyses.loops(&func);
        analyses.liveness(&func);
        let counts = analyses.counts();
        (counts.hits, counts.misses, counts.invalidations)
    };
    assert_eq!(
        counts_after(Changed::Nothing),
        (0, 3, 0),
        "loops bring in dominators"
    );
    assert_eq!(counts_after(Changed::Nothing), (2, 3, 0));
    assert_eq!(counts_after(Changed::Instructions), (3, 4, 1));
    assert_eq!(counts_after(Changed::ControlFlow), (3, 7, 4));
}
