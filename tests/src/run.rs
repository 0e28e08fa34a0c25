//! `warpcc run`.

use crate::support::{Folder, Ran, assert_holds, trials};
use libtest_mimic::Trial;
use serde_json::Value;
use warpcc_launch::Array;

const SOURCE: &str = r#"// run: saxpy<<<1, 32>>>(3, 2.0, f32[3]=iota, y = f32[3]=1)
__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
__device__ int calls;
template <typename T> __global__ void greet(T value) {
    printf("%d|%5.2f|%-4s|%#llx|%c%%\n", -calls++, (double)value, "ab", 1ull << 40, 'z');
}
"#;

pub fn trials() -> Vec<Trial> {
    trials![
        runs_the_comment_from_cuda_or_ptx,
        saves_and_grades,
        instantiates_templates_and_reaches_variables,
        shows_the_line_of_a_fault,
        traces_a_warp_and_a_thread,
        profiles_as_json,
        the_gpu_runs_it_or_says_that_there_is_none
    ]
}

fn folder() -> Folder {
    Folder::with(&[("k.cu", SOURCE)])
}

fn launch(folder: &Folder, line: &str, launch: &str) -> Ran {
    folder.warpcc_with(line, |command| command.args(["--launch", launch]))
}

fn runs_the_comment_from_cuda_or_ptx() {
    let folder = folder();
    assert_eq!(
        folder.warpcc("run k.cu").succeeds(),
        "saxpy argument 2: f32[3] = 0, 1, 2\ny: f32[3] = 1, 3, 5\n"
    );
    folder.warpcc("k.cu").succeeds();
    folder
        .warpcc("run k.ptx")
        .fails_with("has no `// run:` comment");
    assert_eq!(
        launch(
            &folder,
            "run k.ptx --print 3",
            "saxpy<<<1, 4>>>(4, 3, f32[4]=1, f32[2][2]=iota)"
        )
        .succeeds(),
        "3: f32[2][2] =\n  3, 4\n  5, 6\n"
    );
}

fn saves_and_grades() {
    let folder = folder();
    folder.warpcc("run k.cu --save 3=want.npy").succeeds();
    assert_eq!(
        Array::load(&folder.path("want.npy")).unwrap().to_string(),
        "f32[3] = 1, 3, 5"
    );
    folder.warpcc("run k.cu --expect y=want.npy").succeeds();
    let nearly = "saxpy<<<1, 3>>>(3, 0.001, f32[3]=iota, @want.npy)";
    launch(&folder, "run k.cu --expect 3=want.npy", nearly)
        .fails_with("2 of 3 elements differ; the first is [1], which is 3.001, not 3");
    launch(
        &folder,
        "run k.cu --expect 3=want.npy --tolerance 0.01",
        nearly,
    )
    .succeeds();
    folder
        .warpcc("run k.cu --save 1=a.npy")
        .fails_with("argument 1 of the last launch, counted from 0, is not a buffer");
}

fn instantiates_templates_and_reaches_variables() {
    let printed = launch(
        &folder(),
        "run k.cu",
        "calls = i32[1]=7; greet<float><<<1, 1>>>(1.5)",
    )
    .succeeds();
    assert_eq!(
        printed,
        "-7| 1.50|ab  |0x10000000000|z%\ncalls: i32[1] = 8\n"
    );
}

fn shows_the_line_of_a_fault() {
    let ran = launch(
        &folder(),
        "run k.cu",
        "saxpy<<<1, 8>>>(8, 1, x = f32[7], f32[8])",
    );
    let ran = ran.fails_with("k.cu:5: error: thread 7 of block 0 reads 4 bytes out of bounds, at offset 28 of `x` (28 bytes)");
    assert_holds(&ran.stderr, "   5 | y[i] += a * x[i];");
}

fn traces_a_warp_and_a_thread() {
    let folder = folder();
    let warp = folder.warpcc("run k.cu --trace warp=0").succeeds();
    assert_holds(&warp, &format!("{}    4 | if (i < n)", "#".repeat(32)));
    assert_holds(&warp, &format!("###{}    5 | y[i] +=", ".".repeat(29)));
    let thread = folder.warpcc("run k.cu --trace thread=2").succeeds();
    assert!(
        thread
            .lines()
            .any(|line| line.contains("fma.rn.f32") && line.ends_with(" 5")),
        "{thread}"
    );
    assert!(
        !folder
            .warpcc("run k.cu --trace 3")
            .succeeds()
            .contains("y[i] +=")
    );
    folder
        .warpcc("run k.cu --trace warp=1")
        .fails_with("no launch has the thread or warp");
}

fn profiles_as_json() {
    let profiles: Value =
        serde_json::from_str(&folder().warpcc("run k.cu --profile=json").succeeds()).unwrap();
    let line = |number: u32| {
        profiles[0]["lines"]
            .as_array()
            .unwrap()
            .iter()
            .find(|line| line["line"] == number)
            .unwrap()
    };
    assert_eq!(
        (&line(4)["divergent_branches"], &line(5)["global_sectors"]),
        (&1.into(), &3.into())
    );
}

fn the_gpu_runs_it_or_says_that_there_is_none() {
    let ran = folder().warpcc("run k.cu --gpu");
    match warpcc_toolkit::Gpu::open() {
        Ok(_) => assert_holds(&ran.succeeds(), "y: f32[3] = 1, 3, 5"),
        Err(absent) => _ = ran.fails_with(&absent.to_string()),
    }
}
