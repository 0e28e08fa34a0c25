//! `warpcc compare`.

use crate::support::{Folder, SCALE, assert_holds, files_in, find, nvcc_ptx, root, trials};
use libtest_mimic::Trial;
use serde_json::Value;
use warpcc_toolkit::{Program, Tool};

pub fn trials() -> Vec<Trial> {
    trials![agrees_with_ptxas_on_every_kernel needs Nvcc, pairs_kernels_and_survives_a_bad_file needs Nvcc, a_baseline_guards_registers needs Ptxas, clang_gets_a_column needs Clang, check_runs_both_versions needs Nvcc]
}

fn agrees_with_ptxas_on_every_kernel(nvcc: &Tool) {
    let json = Folder::with(&[])
        .warpcc_with("compare --json -arch=sm_90", |command| {
            command.arg(root().join("kernels"))
        })
        .succeeds();
    let rows: Vec<Value> = serde_json::from_str(&json).unwrap();
    let options = warpcc::Options {
        arch: "sm_90".parse().unwrap(),
        ..warpcc::Options::default()
    };
    for file in files_in("kernels", "cu") {
        for (compiler, ptx) in [
            ("warpcc", warpcc::compile(&file, &options).unwrap().ptx),
            ("nvcc", nvcc_ptx(nvcc, &file, &[])),
        ] {
            let log = find(Program::Ptxas)
                .unwrap()
                .assemble(&ptx, "", options.arch, &["-v".to_owned()])
                .unwrap()
                .log;
            for report in log.split("Compiling entry function '").skip(1) {
                let row = rows.iter().find(|row| {
                    row["file"] == file.to_str().unwrap()
                        && report.starts_with(&format!("{}'", row["kernel"].as_str().unwrap()))
                });
                let figures = &row.unwrap_or_else(|| panic!("no row for {report}"))[compiler];
                assert_holds(report, &format!("Used {} registers", figures["registers"]));
                assert_holds(
                    report,
                    &format!(" {} bytes spill stores", figures["spill_bytes"]),
                );
                assert_eq!(
                    report.contains(&format!(" {} bytes smem", figures["shared_bytes"])),
                    figures["shared_bytes"] != 0,
                    "{report}"
                );
            }
        }
    }
}

fn pairs_kernels_and_survives_a_bad_file(_: &Tool) {
    let hidden = "namespace { __global__ void __launch_bounds__(32) inner(int* x) { *x = 1; } }\nstatic __global__ void own(int* x) { *x = 2; }";
    let folder = Folder::with(&[
        ("bad.cu", "__global__ void k() { oops; }"),
        ("hidden.cu", hidden),
    ]);
    let ran = folder
        .warpcc("compare . --json -arch=sm_75,sm_80 --svg chart.svg")
        .fails_with("oops");
    let rows: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(rows.len(), 4, "{}", ran.stdout);
    assert!(
        rows.iter()
            .all(|row| row["warpcc"]["registers"].is_u64() && row["nvcc"]["instructions"].is_u64())
    );
    let bounded = rows
        .iter()
        .find(|row| row["name"] == "(anonymous namespace)::inner(int*)" && row["arch"] == "sm_75")
        .unwrap();
    assert_eq!(
        (
            &bounded["warpcc"]["occupancy"],
            &bounded["warpcc"]["occupancy_limited_by"]
        ),
        (&0.5.into(), &"blocks".into())
    );
    assert_holds(&folder.read("chart.svg"), "own, sm_80");
}

fn a_baseline_guards_registers(_: &Tool) {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    folder
        .warpcc("compare k.cu --save-baseline saved.json")
        .succeeds();
    folder
        .warpcc("compare ./k.cu --baseline saved.json")
        .succeeds();
    let saved = folder.read("saved.json");
    folder.write("k.cu", "__global__ void scale(int* x) { int v[30]; for (int i = 0; i < 30; i++) v[i] = x[i * 99]; __syncthreads(); for (int i = 0; i < 30; i++) x[i] = v[i]; }");
    folder
        .warpcc("compare k.cu --baseline saved.json --save-baseline saved.json")
        .fails_with("registers grew");
    assert_eq!(folder.read("saved.json"), saved);
}

fn clang_gets_a_column(_: &Tool) {
    let table = Folder::with(&[("k.cu", SCALE)])
        .warpcc("compare --clang k.cu")
        .succeeds();
    assert_holds(&table, "warpcc over clang, geometric mean of 1 kernels");
}

fn check_runs_both_versions(_: &Tool) {
    let kernel = |value| {
        format!(
            "// run: k<<<1, 1>>>(x = f32[1])\n__global__ void k(float* x) {{ *x = {value}; }}\n__global__ void idle() {{}}"
        )
    };
    let marked = format!(
        "#ifdef __WARPCC__\n#define VALUE 1\n#else\n#define VALUE 2\n#endif\n{}",
        kernel("VALUE")
    );
    let folder = Folder::with(&[("same.cu", &kernel("expf(*x + 1)")), ("other.cu", &marked)]);
    let ran = folder
        .warpcc("compare --check --json same.cu other.cu")
        .fails_with("[0], which is 1, not 2");
    let rows: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    let verdict = |file: &str, kernel: &str| {
        rows.iter()
            .find(|row| row["file"] == file && row["kernel"] == kernel)
            .unwrap()["agrees"]
            .as_bool()
    };
    assert_eq!(
        [
            verdict("same.cu", "_Z1kPf"),
            verdict("same.cu", "_Z4idlev"),
            verdict("other.cu", "_Z1kPf")
        ],
        [Some(true), None, Some(false)]
    );
}
