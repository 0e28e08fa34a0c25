//! The program among Linux's pipes, links, limits and signals, and beside a ptxas that misbehaves.

use crate::support::{Folder, Ran, SCALE, assert_holds, program, trials};
use libtest_mimic::Trial;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

pub fn trials() -> Vec<Trial> {
    trials![
        a_full_disk_is_an_error,
        a_closed_pipe_is_no_error,
        links_and_permissions_survive,
        a_broken_ptxas_is_reported,
        a_signal_leaves_nothing,
        an_ignored_signal_stays_ignored,
        a_closed_pipe_hides_no_fault,
        a_pipe_is_read_once,
        a_folder_need_not_be_named_in_utf8,
        a_named_pipe_is_opened_once,
        standard_input_is_not_replaced,
        no_child_of_ptxas_outlives_us,
        a_signal_ends_the_search_for_nvcc,
        standard_output_is_not_replaced,
        threads_fit_the_address_space
    ]
}

fn in_shell(folder: &Folder, script: &str) -> Ran {
    let path = format!("{}:/usr/bin:/bin", program().parent().unwrap().display());
    let mut shell = folder.command("sh".as_ref(), "-c");
    shell.arg(script).env("PATH", path).output().unwrap().into()
}

fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("k.cu", SCALE), ("k.ptx", "old")]);
    folder
        .warpcc("k.cu -o /dev/full")
        .fails_with("No space left");
    let trace = "warpcc run k.cu --launch 'scale<<<1, 1>>>(i32[1])' --quiet --trace warp=0";
    in_shell(&folder, &format!("{trace} > /dev/full")).fails_with("No space left");
    in_shell(&folder, "warpcc --help > /dev/full").fails_with("No space left");
    in_shell(&folder, "ulimit -f 0; exec warpcc k.cu").fails_with("cannot write k.ptx");
    assert_eq!(folder.read("k.ptx"), "old");
    assert_eq!(folder.list("."), ["k.cu", "k.ptx"]);
}

fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    let writer = std::io::pipe().unwrap().1;
    let ran = folder.warpcc_with("k.cu -o -", |command| command.stdout(writer));
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

fn a_closed_pipe_hides_no_fault() {
    let source = "// run: k<<<1, 1>>>(i32[1])\n__global__ void k(int* x) { printf(\"hello\\n\"); x[1] = 0; }";
    let writer = std::io::pipe().unwrap().1;
    Folder::with(&[("k.cu", source)])
        .warpcc_with("run k.cu", |command| command.stdout(writer))
        .fails_with("out of bounds");
}

fn a_pipe_is_read_once() {
    let folder = Folder::with(&[(
        "k.cu",
        &format!("// run: scale<<<1, 1>>>(i32[1]=1)\n{SCALE}"),
    )]);
    for line in ["run /dev/stdin", "--keep /dev/stdin -o -"] {
        let ran = in_shell(&folder, &format!("cat k.cu | warpcc {line}"));
        assert_holds(&ran.succeeds(), "1003");
    }
}

fn a_folder_need_not_be_named_in_utf8() {
    let folder = Folder::with(&[
        ("k.cu", "#include <inner/a.h>"),
        ("headers/inner/a.h", "#include \"b.h\""),
        ("headers/inner/b.h", SCALE),
    ]);
    in_shell(&folder, "mv headers $(printf 'caf\\351')").succeeds();
    for flag in ["-I", "-I ", "-isystem "] {
        let ran = in_shell(&folder, &format!("warpcc k.cu -o - {flag}$(echo caf*)"));
        assert_holds(&ran.succeeds(), "1003");
    }
    let beside_main_file = in_shell(&folder, "warpcc caf*/inner/a.h -x cu -o -");
    assert_holds(&beside_main_file.succeeds(), "1003");
}

fn a_named_pipe_is_opened_once() {
    let folder = Folder::with(&[("text", SCALE), ("k.ptx", "old")]);
    in_shell(
        &folder,
        "mkfifo k.cu; cat text > k.cu & timeout 60 warpcc k.cu",
    )
    .succeeds();
    assert_holds(&folder.read("k.ptx"), "1003");
}

fn standard_input_is_not_replaced() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    in_shell(&folder, "warpcc - -o k.cu < k.cu").fails_with("would overwrite the input");
    assert_eq!(folder.read("k.cu"), SCALE);
}

fn standard_output_is_not_replaced() {
    let folder = Folder::with(&[("k.cu", SCALE), ("log", "earlier\n")]);
    in_shell(&folder, "warpcc k.cu -o /dev/stdout >> log").succeeds();
    assert!(folder.read("log").starts_with("earlier\n// Generated"));
}

fn threads_fit_the_address_space() {
    let folder = Folder::with(&[]);
    let kernel =
        |index| format!("__global__ void k{index}(float* x) {{ *x = sinf(x[{index}]); }}\n");
    folder.write("many.cu", (0..40).map(kernel).collect::<String>());
    (0..8).for_each(|index| folder.write(&format!("small{index}.cu"), SCALE));
    for files in ["many.cu", "small*.cu"] {
        in_shell(
            &folder,
            &format!("ulimit -v 1000000; warpcc --threads 8 {files}"),
        )
        .succeeds();
    }
    in_shell(&folder, "ulimit -v 250000; warpcc many.cu").fails_with("address space for a stack");
    assert_holds(&folder.read("small7.ptx"), "1003");
    assert_eq!(folder.read("many.ptx").matches(".entry").count(), 40);
}

fn links_and_permissions_survive() {
    let folder = Folder::with(&[("k.cu", SCALE), ("real.ptx", "old")]);
    fs::set_permissions(folder.path("real.ptx"), Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.ptx", folder.path("k.ptx")).unwrap();
    folder.warpcc("k.cu").succeeds();
    assert!(folder.path("k.ptx").is_symlink());
    assert_holds(&folder.read("real.ptx"), ".entry");
    assert_eq!(
        fs::metadata(folder.path("real.ptx"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

/// A folder whose `ptxas` is a script, and a command that uses it and keeps its temporary files in `tmp`.
/// `signals` is a flag of `env`, which says how the program inherits them.
fn with_ptxas(script: &str, signals: &str) -> (Folder, Command) {
    let folder = Folder::with(&[
        ("k.cu", SCALE),
        ("k.cubin", "old"),
        ("script", &format!("#!/bin/sh\n{script}\n")),
    ]);
    fs::create_dir(folder.path("tmp")).unwrap();
    // Another process writes the program, so that no child of ours inherits it while it is open.
    assert!(
        folder
            .command("install".as_ref(), "-D script bin/ptxas")
            .status()
            .unwrap()
            .success()
    );
    let mut command = folder.command("env".as_ref(), signals);
    command.arg(program()).args(["-cubin", "k.cu"]);
    command
        .env(
            "PATH",
            format!("{}:/usr/bin:/bin", folder.path("bin").display()),
        )
        .env("TMPDIR", folder.path("tmp"));
    (folder, command)
}

fn a_broken_ptxas_is_reported() {
    for (script, seconds, message) in [
        ("echo it broke >&2; exit 255", "60", "it broke"),
        ("exec sleep 600", "0", "did not finish"),
        ("printf '\\377 nonsense'", "60", "wrote no output"),
        (
            "for last; do :; done; echo nonsense > \"$last\"",
            "60",
            "not a cubin",
        ),
    ] {
        let (folder, mut command) = with_ptxas(script, "--default-signal");
        Ran::from(
            command
                .env("WARPCC_TOOL_TIMEOUT", seconds)
                .output()
                .unwrap(),
        )
        .fails_with(message);
        assert_eq!(
            (folder.read("k.cubin"), folder.list("tmp")),
            ("old".to_owned(), Vec::new())
        );
    }
}

fn a_signal_leaves_nothing() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("QUIT", 3), ("TERM", 15)] {
        let script = format!("kill -{name} $PPID; exec sleep 600");
        let (folder, mut command) = with_ptxas(&script, "--default-signal");
        assert_eq!(command.output().unwrap().status.signal(), Some(number));
        assert_eq!(
            (folder.read("k.cubin"), folder.list("tmp")),
            ("old".to_owned(), Vec::new())
        );
    }
}

fn no_child_of_ptxas_outlives_us() {
    for (ending, seconds) in [
        ("wait", "1"),
        ("exit 1", "600"),
        ("kill -INT $PPID; wait", "600"),
        ("kill -TERM $PPID; wait", "600"),
        ("kill -KILL $PPID; wait", "600"),
    ] {
        let script = format!("exec > pipe; (sleep 60; echo survived) & {ending}");
        let (folder, mut command) = with_ptxas(&script, "--default-signal");
        in_shell(&folder, "mkfifo pipe").succeeds();
        let mut warpcc = command
            .env("WARPCC_TOOL_TIMEOUT", seconds)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The pipe ends when the last process that holds it does.
        assert_eq!(folder.read("pipe"), "", "{ending}");
        assert!(!warpcc.wait().unwrap().success());
    }
}

fn a_signal_ends_the_search_for_nvcc() {
    let (folder, _) = with_ptxas("kill -TERM $PPID; sleep 60; touch survived", "");
    let script = "cp bin/ptxas bin/nvcc; PATH=$PWD/bin:$PATH exec warpcc compare k.cu";
    assert_eq!(in_shell(&folder, script).status, None);
    assert!(!folder.path("survived").exists());
}

fn an_ignored_signal_stays_ignored() {
    let script = "kill -HUP $PPID; kill -INT $PPID; echo it went on; exit 1";
    let (_folder, mut command) = with_ptxas(script, "--ignore-signal=HUP,INT");
    Ran::from(command.output().unwrap()).fails_with("it went on");
}
