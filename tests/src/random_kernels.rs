//! A sample of what `make fuzz` checks, and a check that it would notice a faulty pass.

use crate::support::{trial, trials};
use libtest_mimic::Trial;
use std::ops::Range;
use warpcc::ir::{Function, Op};
use warpcc::opt::{Changed, Context, Pass, Run};
use warpcc_fuzz_kernels::{Checker, RandomKernel};
use warpcc_toolkit::Tool;

const KERNELS: u64 = 200;
const KERNELS_IN_A_TEST: u64 = 20;
/// Smaller than `make fuzz` makes them, since the tests' build of the compiler is slow.
const SIZE: usize = 8;

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![agree_with_nvcc needs Nvcc, a_planted_bug_is_found_shrunk_and_blamed, no_increment_moves_a_pointer_out_of_its_buffer];
    trials.extend(
        (0..KERNELS)
            .step_by(KERNELS_IN_A_TEST as usize)
            .map(|first| {
                trial(format!("random_kernels::from_seed_{first}"), move || {
                    assert_agree(&Checker::default(), first..first + KERNELS_IN_A_TEST)
                })
            }),
    );
    trials
}

fn kernels(seeds: Range<u64>) -> Vec<RandomKernel> {
    seeds.map(|seed| RandomKernel::new(seed, SIZE)).collect()
}

fn assert_agree(checker: &Checker, seeds: Range<u64>) {
    if let Some(failure) = warpcc::on_large_stack(|| checker.check(&kernels(seeds))).first() {
        let seed = failure.kernel.seed;
        panic!(
            "{}: {}\n`make fuzz FUZZ_FLAGS='--first {seed} --count 1 --size {SIZE}'` shrinks it",
            failure.variant, failure.problem
        );
    }
}

fn agree_with_nvcc(nvcc: &Tool) {
    assert_agree(
        &Checker {
            nvcc: Some(nvcc.clone()),
            orders: 0,
            ..Checker::default()
        },
        KERNELS..KERNELS + KERNELS_IN_A_TEST,
    );
}

fn no_increment_moves_a_pointer_out_of_its_buffer() {
    let text: String = kernels(0..1000).iter().map(ToString::to_string).collect();
    assert!(text.contains("(*q)++") && !text.contains("*q++"));
}

/// Forgets that an arithmetic shift keeps the sign.
fn faulty_pass(func: &mut Function, _: &mut Context) -> Changed {
    for inst in func.all_insts().collect::<Vec<_>>() {
        if func.op(inst) == Op::ASHR {
            let operands = func.operands(inst).to_vec();
            func.rewrite(inst, Op::LSHR, &operands);
        }
    }
    Changed::Instructions
}

fn a_planted_bug_is_found_shrunk_and_blamed() {
    let mut checker = Checker {
        orders: 0,
        ..Checker::default()
    };
    checker.registry.register(Pass::new(
        "reassociate",
        Run::Function(faulty_pass),
        "Is wrong",
    ));
    let failure = warpcc::on_large_stack(|| {
        let mut failures = (0..KERNELS).flat_map(|seed| checker.check(&kernels(seed..seed + 1)));
        checker.narrow(failures.next().expect("no kernel shows the bug"))
    });
    assert!(
        failure
            .culprit
            .as_ref()
            .is_some_and(|culprit| culprit.contains("reassociate")),
        "{failure}"
    );
    assert!(failure.kernel.to_string().lines().count() < 20, "{failure}");
}
