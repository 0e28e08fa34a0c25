//! Whatever goes wrong, the program ends cleanly, with nothing lost and nothing left behind.

use crate::command_line::SCALE;
use crate::support::{Folder, assert_holds, trials};
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    let portable = trials![
        bad_requests_are_named,
        a_failure_leaves_the_old_output,
        no_output_replaces_an_input,
        a_missing_ptxas_comes_with_advice
    ];
    #[cfg(target_os = "linux")]
    let portable = portable.into_iter().chain(linux::trials()).collect();
    portable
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

fn no_output_replaces_an_input() {
    let ir = "define void @f() {\n  ret void\n}\n";
    let folder = Folder::with(&[("k.cu", "#include \"k.h\"\n"), ("k.h", SCALE), ("f.ll", ir)]);
    for line in [
        "k.cu -o ./k.cu",
        "k.cu -o k.h",
        "k.cu -MD -MF k.h",
        "--emit=llvm f.ll",
        "opt f.ll -o f.ll",
        "explain --no-peers k.cu -o k.h",
    ] {
        folder.warpcc(line).fails_with("would overwrite the input");
    }
    assert_eq!([folder.read("k.h"), folder.read("f.ll")], [SCALE, ir]);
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

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use crate::support::{Ran, program};
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    pub fn trials() -> Vec<Trial> {
        trials![
            a_full_disk_is_an_error,
            a_closed_pipe_is_no_error,
            links_and_permissions_survive,
            a_broken_ptxas_is_reported,
            an_interrupt_leaves_nothing
        ]
    }

    fn a_full_disk_is_an_error() {
        let folder = Folder::with(&[("k.cu", SCALE), ("k.ptx", "old")]);
        folder
            .warpcc("k.cu -o /dev/full")
            .fails_with("No space left");
        let limited = format!("ulimit -f 0; exec '{}' k.cu", program().display());
        Ran::from(
            folder
                .command("sh".as_ref(), "-c")
                .arg(limited)
                .output()
                .unwrap(),
        )
        .fails_with("cannot write k.ptx");
        assert_eq!(folder.read("k.ptx"), "old");
        assert_eq!(folder.list("."), ["k.cu", "k.ptx"]);
    }

    fn a_closed_pipe_is_no_error() {
        let folder = Folder::with(&[("k.cu", SCALE)]);
        let writer = std::io::pipe().unwrap().1;
        let ran = folder.warpcc_with("k.cu -o -", |command| command.stdout(writer));
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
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
    fn with_ptxas(script: &str) -> (Folder, Command) {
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
        let mut command = folder.command(&program(), "-cubin k.cu");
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
            let (folder, mut command) = with_ptxas(script);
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

    fn an_interrupt_leaves_nothing() {
        let (folder, mut command) = with_ptxas("kill -INT $PPID; exec sleep 600");
        assert_eq!(
            command.stderr(Stdio::null()).status().unwrap().code(),
            Some(130)
        );
        assert_eq!(
            (folder.read("k.cubin"), folder.list("tmp")),
            ("old".to_owned(), Vec::new())
        );
    }
}
