//! A pass in a crate of its own. It registers itself, and runs in the standard pipeline:
//!
//! ```text
//! warpcc --emit=llvm -O0 kernel.cu -o - | cargo run -p warpcc-example-pass -- -stats
//! ```
//!
//! The pass removes a barrier that follows another with nothing between them but arithmetic. No
//! thread can tell one barrier from two, and each makes the whole block wait.

use std::{error::Error, io};
use warpcc_ir::{Function, Intrinsic, Module, Op, Value};
use warpcc_opt::{Changed, Context, Options, Pass, Pipeline, Registry, Report, Run, optimize};

const MERGE_BARRIERS: Pass = Pass::new(
    "merge-barriers",
    Run::Function(merge_barriers),
    "Removes a barrier that only arithmetic parts from the one before",
);

fn merge_barriers(func: &mut Function, context: &mut Context) -> Changed {
    let is_repeat = |&inst: &Value| {
        let mut earlier =
            std::iter::successors(func.previous_inst(inst), |&inst| func.previous_inst(inst));
        func.op(inst) == Op::Intrinsic(Intrinsic::Barrier)
            && earlier
                .find(|&other| !func.is_pure(other, context.symbols))
                .is_some_and(|other| func.view(other) == func.view(inst))
    };
    let repeats: Vec<Value> = func.all_insts().filter(is_repeat).collect();
    for &barrier in &repeats {
        context.log.count("barriers removed");
        context.log.done(func, barrier, |_| {
            "this barrier repeats the one before".to_owned()
        });
        func.erase(barrier);
    }
    Changed::instructions_if(!repeats.is_empty())
}

/// Being in the registry gives the pass its controls, such as `-print-after=merge-barriers`.
fn run(
    text: &str,
    controls: impl Iterator<Item = String>,
) -> Result<(Module, Report), Box<dyn Error>> {
    let mut registry = Registry::default();
    registry.register(MERGE_BARRIERS);
    let mut options = Options::default();
    for control in controls {
        options.set(&control, &registry)?;
    }
    let mut pipeline = Pipeline::new(&registry, &options)?;
    if options.passes.is_none() && options.switch(MERGE_BARRIERS.name) != Some(false) {
        pipeline.insert_after("dse", MERGE_BARRIERS)?;
    }
    let mut module = warpcc_ir_parser::parse(text)?;
    let report = optimize(&mut module, &pipeline, &options);
    Ok((module, report))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (module, report) = run(&io::read_to_string(io::stdin())?, std::env::args().skip(1))?;
    eprint!("{}", report.text);
    print!("{module}");
    Ok(())
}

#[test]
fn only_the_repeated_barrier_goes() -> Result<(), Box<dyn Error>> {
    let barrier = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";
    let kernel = format!(
        "define ptx_kernel void @k(ptr %p) {{\n{barrier}\n{barrier}\nstore i32 1, ptr %p\n{barrier}\nret void\n}}\n"
    );
    for (control, barriers) in [("-verify-each", 2), ("-disable-merge-barriers", 3)] {
        let (module, _) = run(&kernel, [control.to_owned()].into_iter())?;
        assert_eq!(module.to_string().matches(barrier).count(), barriers);
    }
    Ok(())
}
