//! The example kernels: their golden PTX, and what ptxas and LLVM make of our output for them.

use crate::support::{Folder, checked_options, files_in, label, root, trial, trial_with};
use libtest_mimic::Trial;
use std::fs;
use std::path::{Path, PathBuf};
use warpcc::opt::{Pipeline, Registry};
use warpcc::{OptLevel, Options, Source, Unit};
use warpcc_toolkit::{Program, Tool};

pub fn trials() -> Vec<Trial> {
    let mut trials: Vec<Trial> = files_in("kernels", "cu")
        .into_iter()
        .flat_map(trials_of)
        .collect();
    trials.push(trial(
        "kernels::golden::each_file_has_a_kernel",
        each_golden_file_has_a_kernel,
    ));
    trials
}

fn trials_of(kernel: PathBuf) -> [Trial; 5] {
    let name = |check| format!("kernels::{check}::{}", label(&kernel));
    let [first, second, third, fourth, fifth] = std::array::from_fn(|_| kernel.clone());
    [
        trial(name("golden"), move || matches_golden(&first)),
        trial(name("round_trip"), move || ir_survives_printing(&second)),
        trial_with(name("ptxas"), Program::Ptxas, move |ptxas| {
            ptxas_accepts(ptxas, &third)
        }),
        trial_with(name("llvm"), Program::Opt, move |opt| {
            llvm_accepts(opt, &fourth)
        }),
        trial(name("guesses"), move || guesses_lose_nothing(&fifth)),
    ]
}

/// The golden files are for one host, so that they are the same on every machine.
fn options(arch: &str) -> Options {
    Options {
        data_model: warpcc::DataModel::of(&"x86_64-unknown-linux-gnu".parse().unwrap()),
        ..checked_options(arch)
    }
}

fn matches_golden(kernel: &Path) {
    let golden = root()
        .join("ptx-golden")
        .join(kernel.file_name().unwrap())
        .with_extension("ptx");
    let compiled = warpcc::compile(kernel, &options("sm_90")).unwrap();
    assert_eq!(compiled.diagnostics, [], "an example has a warning");
    if std::env::var_os("WARPCC_UPDATE_GOLDEN").is_some() {
        fs::write(&golden, &compiled.ptx).unwrap();
    }
    let expected = fs::read_to_string(&golden).unwrap_or_default();
    assert!(
        compiled.ptx.lines().eq(expected.lines()),
        "{} is out of date; run `make golden` and read the difference",
        golden.display()
    );
}

/// The standard pipeline gives the same PTX if each `NAME?` in it always runs.
fn guesses_lose_nothing(kernel: &Path) {
    let (mut options, registry) = (options("sm_90"), Registry::default());
    let guessed = warpcc::compile(kernel, &options).unwrap().ptx;
    let standard = Pipeline::new(&registry, &options.for_optimizer(&registry).unwrap()).unwrap();
    let certain = standard.to_string().replace('?', "");
    assert_ne!(certain, standard.to_string());
    options.pass_controls.push(format!("-passes={certain}"));
    assert!(warpcc::compile(kernel, &options).unwrap().ptx == guessed);
}

fn each_golden_file_has_a_kernel() {
    for golden in files_in("ptx-golden", "ptx") {
        assert!(
            root()
                .join("kernels")
                .join(golden.file_name().unwrap())
                .with_extension("cu")
                .exists(),
            "{} is left over",
            golden.display()
        );
    }
}

/// The IR, with its locations, as the front end writes it and after each level.
fn stages(kernel: &Path) -> Vec<String> {
    warpcc::on_large_stack(|| {
        let input = Unit::read(
            &kernel.into(),
            &Options {
                line_info: true,
                ..options("sm_90")
            },
        )
        .unwrap();
        let optimized = OptLevel::ALL.map(|level| {
            let mut unit = input.clone();
            unit.options.level = level;
            unit.optimize().unwrap();
            unit.llvm_text()
        });
        std::iter::once(input.llvm_text())
            .chain(optimized)
            .collect()
    })
}

fn ir_survives_printing(kernel: &Path) {
    for text in stages(kernel) {
        let reread = Unit::read(
            &Source::new("printed.ll", &text),
            &Options {
                line_info: true,
                ..options("sm_90")
            },
        )
        .unwrap()
        .llvm_text();
        let difference = text
            .lines()
            .zip(reread.lines())
            .find(|pair| pair.0 != pair.1);
        assert!(text == reread, "{difference:#?}");
    }
}

fn ptxas_accepts(ptxas: &Tool, kernel: &Path) {
    for arch in ["sm_75", "sm_90", "sm_120"] {
        let ptx = warpcc::compile(kernel, &options(arch)).unwrap().ptx;
        let assembled = ptxas.assemble(&ptx, "our PTX", arch.parse().unwrap(), &[]);
        assert!(assembled.is_ok(), "{arch}: {}", assembled.unwrap_err());
    }
}

fn llvm_accepts(opt: &Tool, kernel: &Path) {
    for text in stages(kernel) {
        let folder = Folder::with(&[("stage.ll", &text)]);
        let verified = opt.run([
            "-passes=verify".as_ref(),
            "-disable-output".as_ref(),
            folder.path("stage.ll").as_os_str(),
        ]);
        assert!(verified.is_ok(), "{}", verified.unwrap_err());
    }
}
