//! The command line, as people and build tools use it.

use crate::support::{Folder, Ran, SCALE, assert_holds, trials};
use libtest_mimic::Trial;
use std::fs::{self, File};
use warpcc_toolkit::Tool;

pub fn trials() -> Vec<Trial> {
    trials![
        writes_ptx_named_after_each_input,
        reads_standard_input_and_shows_each_stage,
        takes_the_command_lines_of_build_tools,
        macros_come_from_every_kind_of_flag,
        dc_beside_ptx_is_relocatable_code,
        only_the_user_asks_for_nounroll,
        writes_dependency_files,
        the_earliest_stage_that_is_asked_for_wins,
        keeps_and_shows_the_phases,
        stands_in_for_nvcc,
        diagnostics_come_as_text_or_json,
        files_as_people_save_them_give_the_same_ptx,
        output_is_the_same_at_any_thread_count,
        prints_its_manuals,
        makes_cubins needs Ptxas,
        tuning_saves_registers_and_repeats_itself needs Ptxas,
        every_architecture_assembles needs Ptxas,
    ]
}

fn writes_ptx_named_after_each_input() {
    let folder = Folder::with(&[
        ("src/a.b.cu", SCALE),
        ("src/c.cu", SCALE),
        ("out/.keep", ""),
    ]);
    folder.warpcc("src/a.b.cu src/c.cu").succeeds();
    assert_holds(&folder.read("a.b.ptx"), ".target sm_75");
    assert_eq!(folder.read("a.b.ptx"), folder.read("c.ptx"));
    folder
        .warpcc("-ptx -arch sm_90a -odir out src/c.cu")
        .succeeds();
    assert_holds(&folder.read("out/c.ptx"), ".version 8.0");
}

fn reads_standard_input_and_shows_each_stage() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    let piped = folder
        .warpcc_with("-", |command| {
            command.stdin(File::open(folder.path("k.cu")).unwrap())
        })
        .succeeds();
    assert_eq!(piped, folder.warpcc("k.cu -o -").succeeds());
    assert_holds(&folder.warpcc("-E k.cu").succeeds(), "2 + 1001");
    assert_holds(&folder.warpcc("--emit=tokens k.cu").succeeds(), "threadIdx");
    assert_holds(&folder.warpcc("--emit=ast k.cu").succeeds(), "scale");
    folder.write(
        "k.cu",
        SCALE.replace("{ x", "{ int next = 0; x += next++; x"),
    );
    folder.warpcc("--emit=llvm -O0 k.cu").succeeds();
    assert_holds(&folder.read("k.ll"), "alloca");
    assert!(
        !folder
            .warpcc("opt -passes=mem2reg k.ll")
            .succeeds()
            .contains("alloca")
    );
    assert_holds(&folder.warpcc("k.ll -o -").succeeds(), "1003");
}

fn takes_the_command_lines_of_build_tools() {
    let folder = Folder::with(&[
        ("f.cu", SCALE),
        ("inc.rsp", "-I\"my headers\"\r\n-include by.h"),
        ("my headers/by.h", "#define BY 7"),
    ]);
    for (line, expected) in [
        (
            "--gpu-architecture=sm_86 --ptx --default-stream per-thread --output-directory . -I. -allow-unsupported-compiler -ccbin gcc f.cu",
            "sm_86",
        ),
        (
            "-gencode=arch=compute_90a,code=sm_90a --ptx --threads=2 --expt-relaxed-constexpr -std=c++17 -O3 f.cu",
            "sm_90a",
        ),
        (
            "-forward-unknown-to-host-compiler -DX=1 --options-file inc.rsp -O3 -fPIC --generate-code=arch=compute_80,code=[compute_80,sm_80] -MD -MT t -MF d -x cu -ptx f.cu -o f.ptx",
            "1008",
        ),
        (
            "--ptx -arch sm_80 -m64 -g -w -Werror all-warnings -Wno-deprecated-gpu-targets -Xcompiler -fPIC -maxrregcount 32 f.cu",
            ".maxnreg 32",
        ),
        (
            "-c -ptx -cudadevrt none -err-no -Ofc=max -dopt=on -O4 f.cu",
            ".entry",
        ),
        ("-lineinfo -isystem . --restrict -rdc=false f.cu", ".loc"),
        ("-G f.cu", ".loc"),
    ] {
        folder.warpcc(line).succeeds();
        assert_holds(&folder.read("f.ptx"), expected);
    }
    assert!(
        !folder
            .warpcc("--preprocess f.cu --compiler-options -P")
            .succeeds()
            .contains('#')
    );
}

fn dc_beside_ptx_is_relocatable_code() {
    let folder = Folder::with(&[("k.cu", "__device__ int twice(int x) { return 2 * x; }")]);
    let ptx = folder.warpcc("-dc -ptx k.cu -o -").succeeds();
    assert_holds(&ptx, ".visible .func");
    assert_eq!(ptx, folder.warpcc("-rdc=true k.cu -o -").succeeds());
}

fn only_the_user_asks_for_nounroll() {
    let library = "__global__ void k(float* x) { x[0] = fmodf(x[1], x[2]); }";
    let own =
        "__global__ void k(int* x) {\n#pragma unroll 1\nfor (int i = 0; i < 4; ++i) x[i] = i; }";
    let folder = Folder::with(&[("library.cu", library), ("own.cu", own)]);
    let count = |file| {
        let ptx = folder.warpcc(&format!("{file} -o -")).succeeds();
        ptx.matches("nounroll").count()
    };
    assert_eq!([count("library.cu"), count("own.cu")], [0, 1]);
}

fn macros_come_from_every_kind_of_flag() {
    let folder = Folder::with(&[("k.cu", SCALE), ("headers/by.h", "#define BY 11")]);
    for (flags, expected) in [
        ("-DA=1,BY=4", "1005"),
        ("-D BY=ADD(2,3) -DADD(a,b)=a+b", "1006"),
        ("-DBY=4 -UBY", "1003"),
        ("-Xcompiler -DBY=9,-Wall", "1010"),
        ("-Xcompiler -D,BY=8", "1009"),
        ("-Xcompiler -Iheaders -include by.h", "1012"),
    ] {
        assert_holds(
            &folder.warpcc(&format!("{flags} k.cu -o -")).succeeds(),
            expected,
        );
    }
    let ptx = folder
        .warpcc_with("-arch=sm_80 k.cu -o -", |command| {
            command
                .env("NVCC_PREPEND_FLAGS", "-DBY=6")
                .env("NVCC_APPEND_FLAGS", "-arch=sm_89")
        })
        .succeeds();
    assert!(ptx.contains("1007") && ptx.contains("sm_89"), "{ptx}");
}

fn writes_dependency_files() {
    let folder = Folder::with(&[
        ("k.cu", "#include \"a $b.h\"\n#include <cstdint>\n"),
        ("a $b.h", "#include \"c.h\""),
        ("c.h", ""),
    ]);
    folder.warpcc("-MD k.cu").succeeds();
    assert_eq!(
        folder.read("k.d"),
        "k.ptx : k.cu \\\n    a\\ $$b.h \\\n    c.h\n"
    );
    assert_holds(
        &folder.warpcc("-M -MP -MT all k.cu").succeeds(),
        "all : k.cu \\\n    a\\ $$b.h \\\n    c.h\n\na\\ $$b.h:\n",
    );
}

fn the_earliest_stage_that_is_asked_for_wins() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    assert_eq!(folder.warpcc("-ptx -M k.cu").succeeds(), "k.ptx : k.cu\n");
    assert_holds(&folder.warpcc("-E -ptx k.cu").succeeds(), "2 + 1001");
    assert_holds(&folder.warpcc("-ptx -cubin k.cu -o -").succeeds(), ".entry");
}

fn keeps_and_shows_the_phases() {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    assert_holds(
        &folder.warpcc("--dryrun -cubin k.cu").stderr,
        "#$ ptxas -arch=sm_75",
    );
    assert_eq!(folder.list("."), ["k.cu"]);
    assert_holds(&folder.warpcc("-v --keep k.cu").stderr, "#$ optimise: -O3");
    assert_eq!(
        folder.list("."),
        ["k.cu", "k.ii", "k.input.ll", "k.optimized.ll", "k.ptx"]
    );
    folder.write("k.cu", "#define NAME oops\n__global__ void k() { NAME; }");
    folder.warpcc("--keep k.cu").fails_with("oops");
    assert_holds(&folder.read("k.ii"), "oops;");
}

fn stands_in_for_nvcc() {
    let folder = Folder::with(&[("k.cu", SCALE), ("real/bin/nvcc", "NVIDIA's")]);
    folder.warpcc("stand-in real").fails_with("is not empty");
    assert_holds(&folder.warpcc("stand-in kit").succeeds(), "CUDA_PATH");

    let nvcc = folder.path(&format!("kit/bin/nvcc{}", std::env::consts::EXE_SUFFIX));
    let run = |line| Ran::from(folder.command(&nvcc, line).output().unwrap());
    let version = run("--version").succeeds();
    assert_eq!(
        version.lines().nth(3),
        Some("Cuda compilation tools, release 13.0, V13.0.88")
    );
    assert_holds(&version, "warpcc");
    assert!(
        run("--list-gpu-code")
            .succeeds()
            .lines()
            .all(|line| line["sm_".len()..].parse::<u32>().is_ok())
    );
    assert_eq!(
        run("-ptx -O0 k.cu -o -").succeeds(),
        folder.warpcc("-O3 k.cu -o -").succeeds()
    );
    run("k.cu -o app").fails_with("makes no executable");
    run("-c k.cu").fails_with("device code alone");
}

fn diagnostics_come_as_text_or_json() {
    let folder = Folder::with(&[
        (
            "k.cu",
            "__global__ void k(int* x) {\n  *x = first;\n  *x = second;\n}\n",
        ),
        ("w.cu", "#warning take care\n"),
    ]);
    let text = folder.warpcc("k.cu").fails_with("k.cu:2:8: error:").stderr;
    assert!(
        text.contains("k.cu:3:8: error:") && text.contains("^^^^^^") && !text.contains('\x1b'),
        "{text}"
    );
    let coloured = |no_color| {
        folder
            .warpcc_with("k.cu", |command| {
                command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color)
            })
            .stderr
            .contains('\x1b')
    };
    assert_eq!((coloured(""), coloured("1")), (true, false));
    let lines = folder.warpcc("--diagnostic-format=json k.cu").stderr;
    let reports: Vec<serde_json::Value> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        reports[1]["location"],
        serde_json::json!({"file": "k.cu", "line": 3, "column": 8})
    );
    assert_eq!(folder.warpcc("-w w.cu").stderr, "");
    folder.warpcc("-Werror w.cu").fails_with("take care");
}

fn files_as_people_save_them_give_the_same_ptx() {
    let clean = format!("// note\n#define BY \\\n 5\n{SCALE}");
    let with_comment = |bytes: &[u8]| [b"// ", bytes, b"\n", clean.as_bytes()].concat();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<u8>>()
    };
    let folder = Folder::with(&[("clean.cu", &clean)]);
    let expected = folder.warpcc("clean.cu -o -").succeeds();
    for (name, bytes) in [
        ("crlf", clean.replace('\n', "\r\n").into_bytes()),
        ("byte-order mark", format!("\u{feff}{clean}").into_bytes()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("UTF-16, no mark", utf16(u16::to_le_bytes)[2..].to_vec()),
        ("cr", clean.replace('\n', "\r").into_bytes()),
        (
            "GBK with a backslash",
            [
                b"// \xc4\xe3\x9c\\\r\n",
                "#define BY 5\n".as_bytes(),
                SCALE.as_bytes(),
            ]
            .concat(),
        ),
        ("Latin-1 é", with_comment(b"caf\xe9")),
        ("GBK", with_comment(b"\xc4\xe3\xba\xc3")),
        (
            "tabs and form feeds",
            clean.replace("{ ", "{\t\x0c").into_bytes(),
        ),
        ("no final newline", clean.trim_end().into()),
    ] {
        folder.write(&format!("{name}.cu"), bytes);
        assert_eq!(
            folder
                .warpcc_with("-o -", |command| command.arg(format!("{name}.cu")))
                .succeeds(),
            expected,
            "{name}"
        );
    }
    folder.write("slide.cu", SCALE.replace("*= ", "*=\u{a0}"));
    folder.warpcc("slide.cu").fails_with("no-break space");
    folder.write("slide.cu", b"__global__ void k() { printf(\x93hi\x94); }");
    folder.warpcc("slide.cu").fails_with("smart quote");
}

fn output_is_the_same_at_any_thread_count() {
    let kernel = |index| {
        format!(
            "__global__ void k{index}(float* x, int n) {{ for (int i = 0; i < n; i++) x[i] = expf(x[i * {index}]) + sinf(x[n]); }}\n"
        )
    };
    let folder = Folder::with(&[("many.cu", &(0..60).map(kernel).collect::<String>())]);
    let [one, several] = [1, 5].map(|threads| {
        folder
            .warpcc(&format!("--threads={threads} many.cu -o -"))
            .succeeds()
    });
    assert!(one == several && one.matches(".entry").count() == 60);
}

fn prints_its_manuals() {
    let folder = Folder::with(&[]);
    assert_holds(&folder.warpcc("--help").succeeds(), "Examples:");
    assert_holds(&folder.warpcc("man").succeeds(), ".TH warpcc");
    assert_holds(
        &folder.warpcc("completions bash").succeeds(),
        "--gpu-architecture",
    );
    assert_holds(&folder.warpcc("passes").succeeds(), "newgvn");
    assert_holds(&folder.warpcc("--version").succeeds(), "warpcc 0.");
}

fn makes_cubins(_: &Tool) {
    let folder = Folder::with(&[("k.cu", SCALE)]);
    let ran = folder.warpcc("-gencode=arch=compute_80,code=sm_86 --cubin -Xptxas -v k.cu");
    assert_holds(&ran.stderr, "for 'sm_86'");
    assert!(
        fs::read(folder.path("k.cubin"))
            .unwrap()
            .starts_with(b"\x7fELF")
    );
    folder.write(
        "bad.cu",
        "__global__ void k() { asm volatile(\"no.such.thing;\"); }",
    );
    folder
        .warpcc("--validate bad.cu")
        .fails_with("ptxas failed");
    assert!(!folder.path("bad.ptx").exists());
}

fn tuning_saves_registers_and_repeats_itself(ptxas: &Tool) {
    let source = include_str!("../../kernels/gemm_register_blocked.cu");
    let folder = Folder::with(&[("k.cu", source)]);
    let registers = |ptx: &str| {
        let kernels = ptxas.measure(ptx, "k.ptx", "sm_90".parse().unwrap(), &[]);
        kernels.unwrap()[0].registers
    };
    let standard = registers(&folder.warpcc("-arch=sm_90 k.cu -o -").succeeds());
    let [first, second] = [(); 2].map(|()| folder.warpcc("--tune -arch=sm_90 k.cu -o -"));
    let tuned = registers(&first.stdout);
    assert!(tuned < standard, "{tuned} registers against {standard}");
    assert_holds(
        &first.stderr,
        &format!("{tuned} registers in place of {standard}, with -"),
    );
    assert_eq!(first.succeeds(), second.succeeds());
}

fn every_architecture_assembles(_: &Tool) {
    let folder = Folder::with(&[(
        "k.cu",
        "__global__ void k(float* x) { atomicAdd(x, __shfl_down_sync(~0u, expf(x[threadIdx.x]), 1)); __syncthreads(); }",
    )]);
    for arch in warpcc::Arch::all() {
        assert_holds(
            &folder
                .warpcc(&format!("--validate -arch={arch} k.cu -o -"))
                .succeeds(),
            &format!(".target {arch}\n"),
        );
    }
}
