//! The Rust library.

use crate::support::{Folder, SCALE, assert_holds, trials};
use libtest_mimic::Trial;
use warpcc::{Build, Options, Severity, Source};

pub fn trials() -> Vec<Trial> {
    trials![
        compiles_text_with_headers_in_memory,
        diagnostics_are_typed,
        a_missing_instruction_names_the_lowest_target,
        threads_compile_side_by_side,
        a_build_script_watches_every_header
    ]
}

fn compiles_text_with_headers_in_memory() {
    let header = (
        "fill.cuh".to_owned(),
        "template <class T, int N> __global__ void fill(T* x) { *x = N * K; }".to_owned(),
    );
    let options = Options {
        headers: vec![header],
        instantiate: vec!["fill<int, 6>".to_owned()],
        ..Options::default()
    };
    let compiled = warpcc::compile(
        Source::new("main.cu", "#include \"fill.cuh\""),
        &options.define("K=7"),
    )
    .unwrap();
    assert_eq!(compiled.lowered_names, ["_Z4fillIiLi6EEvPT_"]);
    assert_eq!(
        warpcc::demangle(&compiled.kernels[0].name),
        "fill<int, 6>(int*)"
    );
    assert_holds(&compiled.ptx, "42");
}

fn a_missing_instruction_names_the_lowest_target() {
    let text = "__global__ void k(int* x) { *x = __reduce_add_sync(~0u, *x); }";
    let error = warpcc::compile(Source::new("main.cu", text), &Options::default()).unwrap_err();
    assert_holds(&error.to_string(), "main.cu:1:34");
    assert_holds(&error.to_string(), "needs -arch=sm_80 or newer");

    let text = "__global__ void k(float* x, bool* found) { *x = tex2D<float>(1, 0, 0, found); }";
    let options = Options {
        arch: "sm_52".parse().unwrap(),
        ..Options::default()
    };
    let error = warpcc::compile(Source::new("main.cu", text), &options).unwrap_err();
    assert_holds(&error.to_string(), "needs -arch=sm_60 or newer");
}

fn diagnostics_are_typed() {
    let source = Source::new(
        "blur.cu",
        "int weight();\n__global__ void blur(int* x) { *x = weight(); }",
    );
    let error = &warpcc::compile(source, &Options::default())
        .unwrap_err()
        .diagnostics[0];
    let place = error.location.as_ref().unwrap();
    assert_eq!(
        (error.severity, place.file.as_str(), place.line),
        (Severity::Error, "blur.cu", 2)
    );
    assert_eq!(error.notes[0].location.as_ref().unwrap().line, 1);
}

fn threads_compile_side_by_side() {
    let compile = |by: usize| {
        warpcc::compile(
            Source::new("k.cu", SCALE),
            &Options::default().define(format!("BY={}", 2 * by)),
        )
        .unwrap()
        .ptx
    };
    std::thread::scope(|scope| {
        let small_stack = |by| {
            std::thread::Builder::new()
                .stack_size(64 << 10)
                .spawn_scoped(scope, move || compile(by))
                .unwrap()
        };
        for (by, thread) in (0..8)
            .map(small_stack)
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            assert_holds(&thread.join().unwrap(), &(1001 + 2 * by).to_string());
        }
    });
}

fn a_build_script_watches_every_header() {
    let folder = Folder::with(&[
        ("k.cu", "#include \"outer.h\""),
        ("outer.h", "#include \"inner.h\""),
        ("inner.h", SCALE),
    ]);
    let mut said = Vec::new();
    let outputs = Build::new()
        .file(folder.path("k.cu"))
        .out_dir(folder.path(""))
        .compile_reporting_to(&mut said)
        .unwrap();
    assert_eq!(outputs, [folder.path("k.ptx")]);
    let expected = ["k.cu", "outer.h", "inner.h"]
        .map(|name| format!("cargo:rerun-if-changed={}\n", folder.path(name).display()));
    assert_eq!(String::from_utf8(said).unwrap(), expected.concat());
}
