//! Each model solution passes its lab, each starter does not, and a wrong pass is shown its fault.

use warpcc_course::ir::{Function, Op};
use warpcc_course::opt::{Changed, Context, FunctionPass, Pass, Run};
use warpcc_course::{LABS, Verdict};

#[path = "../../../docs/course/solutions/mod.rs"]
mod solutions;
#[path = "../../../docs/course/starters/mod.rs"]
mod starters;

fn grade(number: usize, pass: FunctionPass) -> Verdict {
    LABS[number - 1].grade(Pass::new("student", Run::Function(pass), ""))
}

#[test]
fn each_solution_passes() {
    for (number, solution) in (1..).zip(solutions::ALL) {
        let verdict = grade(number, solution);
        println!("{verdict}");
        assert!(verdict.passes(), "lab {number}: {verdict}");
    }
}

#[test]
fn each_starter_is_right_but_saves_too_little() {
    for (number, starter) in (1..).zip(starters::ALL) {
        let verdict = grade(number, starter);
        assert!(
            matches!(verdict, Verdict::Right { .. }) && !verdict.passes(),
            "lab {number}: {verdict}"
        );
    }
}

#[test]
fn load_elimination_for_a_cpu_breaks_at_the_barrier() {
    let Verdict::Wrong {
        kernel,
        source,
        problem,
    } = grade(5, solutions::lab5::run_as_on_a_cpu)
    else {
        panic!("it was found right")
    };
    assert_eq!(kernel, "neighbour_exchange.cu");
    assert!(problem.starts_with("thread 1 leaves"), "{problem}");
    assert!(
        source.contains("__syncthreads") && !source.contains("//"),
        "{source}"
    );
}

#[test]
fn a_branch_wrongly_called_uniform_is_a_fault() {
    fn mark_all(func: &mut Function, _: &mut Context) -> Changed {
        for branch in func
            .all_insts()
            .filter(|&inst| func.op(inst) == Op::Branch)
            .collect::<Vec<_>>()
        {
            func.add_flags(branch, warpcc_course::ir::Flags::UNIFORM);
        }
        Changed::Instructions
    }
    let verdict = grade(4, mark_all).to_string();
    assert!(
        verdict.starts_with("WRONG") && verdict.contains("thread"),
        "{verdict}"
    );
}

#[test]
fn a_panic_or_broken_ir_is_a_verdict() {
    assert!(
        grade(1, |_, _| panic!("oops"))
            .to_string()
            .contains("panicked")
    );
    let drop_terminator: FunctionPass = |func, _| {
        func.erase(func.terminator(func.entry()));
        Changed::ControlFlow
    };
    assert!(
        grade(1, drop_terminator)
            .to_string()
            .contains("no terminator")
    );
}
