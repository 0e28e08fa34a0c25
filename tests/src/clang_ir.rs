//! Each pass, run alone on clang's IR for the example kernels, leaves a program that runs right.

use crate::support::{checked_options, files_in, find, label, trial_with};
use libtest_mimic::Trial;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use warpcc::opt::Registry;
use warpcc::{Source, Unit};
use warpcc_launch::{Script, Tolerance, simulate};
use warpcc_toolkit::{Program, Tool};

/// Clang calls NVIDIA's maths library where we call ours, and passes may fuse other multiplications.
const TOLERANCE: Tolerance = Tolerance {
    relative: 1e-3,
    absolute: 1e-3,
};

pub fn trials() -> Vec<Trial> {
    // Clang needs the toolkit's headers, which are found through nvcc.
    let missing_or_clang = if find(Program::Nvcc).is_some() {
        Program::Clang
    } else {
        Program::Nvcc
    };
    let of_kernel = |kernel: std::path::PathBuf| {
        trial_with(
            format!("clang_ir::{}", label(&kernel)),
            missing_or_clang,
            move |clang| each_pass_alone_runs_right(clang, &kernel),
        )
    };
    files_in("kernels", "cu")
        .into_iter()
        .map(of_kernel)
        .collect()
}

/// What clang's front end makes for its optimiser.
fn unoptimized_ir(clang: &Tool, kernel: &Path) -> String {
    let flags = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_90 -S -emit-llvm -O1 -Xclang -disable-llvm-passes";
    let toolkit = find(Program::Nvcc).unwrap().toolkit_flags_for_clang();
    let arguments = flags
        .split(' ')
        .map(OsString::from)
        .chain(toolkit.into_iter().map(OsString::from))
        .chain([kernel.into()]);
    String::from_utf8(
        clang
            .run_for_output(arguments)
            .unwrap_or_else(|error| panic!("{error}"))
            .0,
    )
    .unwrap()
}

fn after(mut unit: Unit, passes: &str) -> Unit {
    unit.options.pass_controls = vec!["-verify-each".to_owned(), format!("-passes={passes}")];
    unit.optimize()
        .unwrap_or_else(|error| panic!("{passes}: {error}"));
    unit
}

fn each_pass_alone_runs_right(clang: &Tool, kernel: &Path) {
    let script = Script::of_file(kernel, &std::fs::read_to_string(kernel).unwrap())
        .unwrap()
        .expect("the kernel has a launch");
    let options = checked_options("sm_90");
    let expected = simulate(
        &warpcc::compile(kernel, &options).unwrap().ptx,
        &script,
        &Default::default(),
    )
    .unwrap();
    let source = Source::new("clang.ll", unoptimized_ir(clang, kernel));
    warpcc::on_large_stack(|| {
        let start = after(
            Unit::read(&source, &options).unwrap(),
            "nvvm-reflect,always-inline,globaldce,mem2reg",
        );
        let mut seen = HashSet::new();
        for pass in Registry::default().passes() {
            let ptx = after(start.clone(), pass.name)
                .emit()
                .unwrap_or_else(|error| panic!("{}: {error}", pass.name))
                .ptx;
            // Most passes find nothing to do in a given kernel.
            if !seen.insert(ptx.clone()) {
                continue;
            }
            let found = simulate(&ptx, &script, &Default::default())
                .unwrap_or_else(|error| panic!("{}: {error}", pass.name));
            for (name, buffer) in &expected.buffers {
                assert_eq!(
                    found.buffers[name].difference(buffer, TOLERANCE),
                    None,
                    "`{name}` after {}",
                    pass.name
                );
            }
        }
    });
}
