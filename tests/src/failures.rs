//! Whatever goes wrong, the program ends cleanly, with nothing lost and nothing left behind.

use crate::support::{Folder, SCALE, assert_holds, trials};
use libtest_mimic::Trial;
use warpcc_toolkit::Tool;

pub fn trials() -> Vec<Trial> {
    trials![
        bad_requests_are_named,
        bad_flags_keep_the_diagnostic_format,
        a_failure_leaves_the_old_output,
        a_failure_still_renews_the_kept_stages,
        no_output_replaces_an_input,
        no_report_replaces_an_input needs Ptxas,
        no_report_replaces_the_data_of_a_launch needs Nvcc,
        a_missing_ptxas_comes_with_advice
    ]
}

fn bad_requests_are_named() {
    let folder = Folder::with(&[
        ("k.cu", SCALE),
        ("sub/k.cu", SCALE),
        ("bad.ll", "define void @f() {\n  frobnicate\n}"),
    ]);
    for (line, message) in [
        ("", "no input file"),
        ("missing.cu", "cannot read missing.cu"),
        ("sub", "cannot read sub"),
        ("k.cu -o nowhere/k.ptx", "cannot write nowhere/k.ptx"),
        ("k.cu -o sub", "cannot write sub"),
        ("k.cu -frobnicate", "unknown option `-frobnicate`"),
        ("k.cu -arch=sm_13", "unknown GPU architecture"),
        ("k.cu -arch=native", "nvidia-smi"),
        ("k.cu -arch=compute_90 -code=sm_80", "a later GPU"),
        ("k.cu -MD -MF ./k.ptx", "are both"),
        ("k.cu -arch", "needs a value"),
        ("k.cu -passes=nonesuch", "unknown pass `nonesuch`"),
        ("k.cu sub/k.cu", "would both be written"),
        ("k.cu sub/k.cu -o x.ptx", "-o names one output"),
        (
            "k.cu -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90",
            "several were named",
        ),
        ("bad.ll", "bad.ll:2:3: error"),
    ] {
        folder.warpcc(line).fails_with(message);
        assert_eq!(folder.list("."), ["bad.ll", "k.cu", "sub"], "{line}");
    }
}

fn bad_flags_keep_the_diagnostic_format() {
    for (line, message) in [
        ("-frobnicate --diagnostic-format=json", "unknown option"),
        (
            "-diagnostic-format json -arch=sm_13",
            "invalid value 'sm_13'",
        ),
    ] {
        let ran = Folder::with(&[]).warpcc(line).fails_with(message);
        let error: serde_json::Value = serde_json::from_str(&ran.stderr).unwrap();
        assert!(error["message"].as_str().unwrap().starts_with(message));
    }
}

fn a_failure_leaves_the_old_output() {
    let folder = Folder::with(&[
        ("bad.cu", "__global__ void k() { oops; }"),
        ("bad.ptx", "old"),
        ("good.cu", SCALE),
    ]);
    folder.warpcc("bad.cu good.cu").fails_with("oops");
    assert_eq!(folder.read("bad.ptx"), "old");
    assert_holds(&folder.read("good.ptx"), ".entry");
}

fn a_failure_still_renews_the_kept_stages() {
    let folder = Folder::with(&[
        ("bad.cu", "__global__ void k() { oops; }"),
        ("good.cu", SCALE),
        ("bad.ii", "old"),
        ("good.ii", "old"),
    ]);
    folder.warpcc("--keep bad.cu good.cu").fails_with("oops");
    assert_holds(&folder.read("bad.ii"), "oops");
    assert_holds(&folder.read("good.ii"), "1001");
}

fn no_output_replaces_an_input() {
    let ir = "define void @f() {\n  ret void\n}\n";
    let folder = Folder::with(&[
        (
            "k.cu",
            "// run: scale<<<1, 1>>>(x = i32[1])\n#include \"k.h\"\n",
        ),
        ("k.h", SCALE),
        ("f.ll", ir),
        ("z.cu", "#include \"z.ii\""),
        ("z.ii", SCALE),
        ("flags.txt", "-w"),
        ("k.input.ll", "-w"),
        ("other.cu", "#include \"k.d\""),
        ("k.d", SCALE),
        ("fails.cu", "#include \"k.d\"\n#error stop"),
        ("y.cu", SCALE),
        ("y.ii", SCALE),
        ("reads_y.cu", "#include \"y.ii\""),
    ]);
    folder.warpcc("run k.cu --save x=x.npy").succeeds();
    for line in [
        "k.cu -o ./k.cu",
        "k.cu -o k.h",
        "k.cu -MD -MF k.h",
        "k.cu --options-file flags.txt -o flags.txt",
        "run k.cu -optf flags.txt --save x=flags.txt",
        "opt f.ll -optf flags.txt -o flags.txt",
        "explain --no-peers k.cu -optf flags.txt -o flags.txt",
        "--keep k.cu -optf k.input.ll",
        "k.cu -MD -MF flags.txt -optf flags.txt",
        "-MD k.cu other.cu",
        "-MD k.cu fails.cu",
        "run k.cu --expect x=x.npy --save x=x.npy",
        "--emit=llvm f.ll",
        "run k.cu --save x=k.h",
        "--keep z.cu",
        "--keep y.cu reads_y.cu",
        "explain --no-peers k.cu --launch scale<<<1,1>>>(@x.npy) -o x.npy",
        "opt f.ll -o f.ll",
        "explain --no-peers k.cu -o k.h",
    ] {
        folder.warpcc(line).fails_with("would overwrite the input");
    }
    assert_eq!([folder.read("k.h"), folder.read("f.ll")], [SCALE, ir]);
    assert_eq!(
        ["flags.txt", "k.input.ll", "k.d", "y.ii"].map(|name| folder.read(name)),
        ["-w", "-w", SCALE, SCALE]
    );
}

fn no_report_replaces_an_input(_: &Tool) {
    let folder = Folder::with(&[
        ("k.cu", "#include \"k.h\""),
        ("k.h", SCALE),
        ("flags.txt", "-w"),
    ]);
    for line in [
        "compare k.cu --svg k.h",
        "compare k.cu -optf flags.txt --save-baseline flags.txt",
    ] {
        folder.warpcc(line).fails_with("would overwrite the input");
    }
    assert_eq!(
        [folder.read("k.h"), folder.read("flags.txt")],
        [SCALE, "-w"]
    );
}

fn no_report_replaces_the_data_of_a_launch(_: &Tool) {
    let reads = format!("// run: scale<<<1, 1>>>(i32[1]=@x.npy)\n{SCALE}");
    let folder = Folder::with(&[("k.cu", &reads)]);
    let run = "run k.cu --launch scale<<<1,1>>>(x=i32[1]=1)";
    folder.warpcc(&format!("{run} --save x=x.npy")).succeeds();
    folder
        .warpcc("compare --check k.cu --svg x.npy")
        .fails_with("would overwrite the input");
    folder.warpcc(&format!("{run} --expect x=x.npy")).succeeds();
}

fn a_missing_ptxas_comes_with_advice() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    // A copy outside the checkout does not find the peers in it.
    folder.warpcc("stand-in kit").succeeds();
    let copy = folder.path(&format!("warpcc{}", std::env::consts::EXE_SUFFIX));
    std::fs::rename(
        folder
            .path("kit/bin")
            .join(format!("nvcc{}", std::env::consts::EXE_SUFFIX)),
        &copy,
    )
    .unwrap();
    for line in ["--validate k.cu", "compare k.cu"] {
        let output = folder
            .command(&copy, line)
            .env_clear()
            .env("PATH", folder.path("kit"))
            .output()
            .unwrap();
        crate::support::Ran::from(output).fails_with("pip install nvidia-cuda-nvcc");
    }
}
