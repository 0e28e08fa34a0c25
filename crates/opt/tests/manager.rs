//! The pass manager as a library user sees it.

use libtest_mimic::{Failed, Trial};
use std::{num::NonZeroUsize, panic::catch_unwind};
use warpcc_ir::{Function, Module};
use warpcc_opt::{
    Changed, Context, OptLevel, Options, Pass, Pipeline, Registry, Run, optimize, optimize_observed,
};

type Test = fn() -> Result<(), Failed>;

pub fn trials() -> impl Iterator<Item = Trial> {
    let tests: [(&str, Test); 7] = [
        ("threads_change_nothing", threads_change_nothing),
        ("the_observer_sees_each_pass", the_observer_sees_each_pass),
        ("a_panic_names_the_pass", a_panic_names_the_pass),
        (
            "mistaken_controls_are_explained",
            mistaken_controls_are_explained,
        ),
        ("a_pipeline_reads_back", a_pipeline_reads_back),
        ("each_level_runs_its_passes", each_level_runs_its_passes),
        (
            "the_manual_lists_the_registry",
            the_manual_lists_the_registry,
        ),
    ];
    tests
        .into_iter()
        .map(|(name, test)| Trial::test(format!("manager/{name}"), test))
}

fn options(controls: &[&str]) -> Result<Options, Failed> {
    let mut options = Options::default();
    for control in controls {
        options.set(control, &Registry::default())?;
    }
    Ok(options)
}

/// Kernels of different lengths, so that they finish out of order.
fn kernels(count: usize) -> Result<Module, Failed> {
    let mut text = String::new();
    for kernel in 0..count {
        text += &format!("define ptx_kernel void @k{kernel}(ptr %p, i32 %v0) {{\n");
        for step in 0..40 + kernel * 7 % 50 {
            text += &format!(
                "%v{} = mul i32 %v{step}, 3\nstore volatile i32 %v{step}, ptr %p\n",
                step + 1
            );
        }
        text += "ret void\n}\n";
    }
    Ok(warpcc_ir_parser::parse(&text)?)
}

fn threads_change_nothing() -> Result<(), Failed> {
    let run = |threads| -> Result<String, Failed> {
        let (mut module, mut options) =
            (kernels(40)?, options(&["-stats", "-debug-pass=Details"])?);
        options.threads = NonZeroUsize::new(threads);
        let report = optimize(
            &mut module,
            &Pipeline::new(&Registry::default(), &options)?,
            &options,
        );
        Ok(format!("{module}{}", report.text))
    };
    assert!(run(1)? == run(4)?);
    Ok(())
}

fn the_observer_sees_each_pass() -> Result<(), Failed> {
    let options = options(&["-passes=dce,sroa,globaldce"])?;
    let (pipeline, mut seen) = (Pipeline::new(&Registry::default(), &options)?, Vec::new());
    optimize_observed(&mut kernels(1)?, &pipeline, &options, &mut |event| {
        seen.push(format!(
            "{} on {}: {:?}",
            event.pass.name, event.unit, event.changed
        ));
    });
    assert_eq!(
        seen,
        [
            "dce on @k0: Instructions",
            "sroa on @k0: Nothing",
            "globaldce on the module: Nothing"
        ]
    );
    Ok(())
}

fn a_panic_names_the_pass() -> Result<(), Failed> {
    fn lose_the_terminator(func: &mut Function, _: &mut Context) -> Changed {
        func.erase(func.terminator(func.entry()));
        Changed::ControlFlow
    }
    fn give_up(_: &mut Function, _: &mut Context) -> Changed {
        panic!("no idea")
    }
    let message_of = |run| -> Result<String, Failed> {
        let options = options(&["-passes=", "-verify-each"])?;
        let (mut pipeline, mut module) =
            (Pipeline::new(&Registry::default(), &options)?, kernels(1)?);
        pipeline.append(Pass::new("faulty", Run::Function(run), "Has a bug"));
        let outcome = catch_unwind(std::panic::AssertUnwindSafe(|| {
            optimize(&mut module, &pipeline, &options)
        }));
        Ok(*outcome
            .err()
            .and_then(|panic| panic.downcast().ok())
            .ok_or("no panic")?)
    };
    assert_eq!(message_of(give_up)?, "pass `faulty` failed on @k0: no idea");
    assert!(
        message_of(lose_the_terminator)?
            .starts_with("pass `faulty` broke the IR in @k0: the block has no terminator")
    );
    Ok(())
}

fn mistaken_controls_are_explained() -> Result<(), Failed> {
    let registry = Registry::default();
    for (control, expected) in [
        ("-print-after=gnv", "unknown pass `gnv`"),
        (
            "-inline-threshold=lots",
            "`-inline-threshold` needs a number",
        ),
        ("-pass-remarks=(", "needs a regular expression"),
        ("-disable-everything", "unknown option"),
        ("-passes=bottom-up(dce", "the parentheses do not match"),
        (
            "-passes=bottom-up(globaldce)",
            "holds only component, function and loop passes",
        ),
        (
            "-passes=print<nothing>",
            "unknown analysis `nothing`; there are: ",
        ),
    ] {
        let mut options = Options::default();
        let outcome = options
            .set(control, &registry)
            .and_then(|()| Pipeline::new(&registry, &options));
        let message = outcome.err().ok_or(control)?.to_string();
        assert!(message.contains(expected), "{control}: {message}");
    }
    Ok(())
}

fn a_pipeline_reads_back() -> Result<(), Failed> {
    let text = Pipeline::new(&Registry::default(), &Options::default())?.to_string();
    let again = Pipeline::new(
        &Registry::default(),
        &options(&[&format!("-passes={text}")])?,
    )?;
    assert_eq!(again.to_string(), text);
    Ok(())
}

/// `mem2reg` and `instsimplify` run as parts of `sroa` and `instcombine`.
fn each_level_runs_its_passes() -> Result<(), Failed> {
    let registry = Registry::default();
    for level in OptLevel::ALL {
        let mut options = Options::default();
        options.level = level;
        let pipeline = Pipeline::new(&registry, &options)?;
        let runs = |name| pipeline.passes().iter().any(|pass| pass.name == name);
        for pass in registry.passes().iter().filter(|pass| {
            !["mem2reg", "instsimplify", "loop-simplify", "lcssa"].contains(&pass.name)
        }) {
            assert_eq!(
                runs(pass.name),
                pass.lowest_level.is_some_and(|lowest| lowest <= level),
                "{} at {level}",
                pass.name
            );
        }
    }
    Ok(())
}

/// With `UPDATE=1` in the environment, this writes the table instead.
fn the_manual_lists_the_registry() -> Result<(), Failed> {
    const HEADING: &str = "| pass | unit | from | what it does |\n|---|---|---|---|\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/passes.md");
    let manual = std::fs::read_to_string(path)?;
    let (before, rest) = manual
        .split_once(HEADING)
        .ok_or("the manual has no table of passes")?;
    let (listed, after) = rest.split_once("\n\n").ok_or("the table has no end")?;
    let table = Registry::default()
        .passes()
        .iter()
        .map(row)
        .collect::<Vec<_>>()
        .join("\n");
    if std::env::var_os("UPDATE").is_some() {
        return Ok(std::fs::write(
            path,
            format!("{before}{HEADING}{table}\n\n{after}"),
        )?);
    }
    if listed == table {
        Ok(())
    } else {
        Err("docs/passes.md is out of step with the registry; run this test with UPDATE=1".into())
    }
}

fn row(pass: &Pass) -> String {
    let alias = pass
        .alias
        .map_or(String::new(), |alias| format!(" (`{alias}`)"));
    let level = pass
        .lowest_level
        .map_or("off".to_owned(), |level| level.to_string());
    let knobs: String = pass
        .knobs
        .iter()
        .map(|knob| format!(" `-{}={}`: {}.", knob.name, knob.default, knob.description))
        .collect();
    format!(
        "| `{}`{alias} | {} | {level} | {}.{knobs} |",
        pass.name,
        pass.run.unit(),
        pass.description
    )
}
