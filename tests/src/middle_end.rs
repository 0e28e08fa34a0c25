//! Value numbering, ranges and the barrier warning, from source to result.

use crate::branchy;
use crate::simulate::{answer, assert_answer};
use crate::support::{assert_holds, checked_options, trial, trials};
use libtest_mimic::Trial;
use warpcc::{Compilation, Source};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        the_hardware_settles_tests_of_thread_indices,
        a_null_check_on_a_parameter_stays,
        marks_reach_the_ptx,
        a_divergent_barrier_is_explained,
        returning_before_a_barrier_is_not_warned_of,
        a_remark_quotes_the_load_and_names_the_barrier,
        remarks_name_functions_and_count_iterations_as_the_source_does,
        only_the_innermost_loop_of_a_very_deep_nest_is_unrolled,
    ];
    let of_seed = |seed| {
        trial(format!("middle_end::random::{seed}"), move || {
            any_order_of_passes_keeps_the_answer(seed)
        })
    };
    trials.extend(branchy::seeds().map(of_seed));
    trials
}

fn compile(text: &str, controls: &[&str]) -> Compilation {
    let mut options = checked_options("sm_90");
    options
        .pass_controls
        .extend(controls.iter().map(|&control| control.to_owned()));
    warpcc::compile(Source::new("a.cu", text), &options)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Each diagnostic and note, as `line: message`.
fn messages(compiled: &Compilation) -> Vec<String> {
    let line =
        |location: &Option<warpcc::Location>| location.as_ref().map_or(0, |location| location.line);
    let of_diagnostic = |diagnostic: &warpcc::Diagnostic| {
        let notes = diagnostic
            .notes
            .iter()
            .map(|note| format!("{}: {}", line(&note.location), note.message));
        [format!(
            "{}: {}",
            line(&diagnostic.location),
            diagnostic.message
        )]
        .into_iter()
        .chain(notes)
        .collect::<Vec<_>>()
    };
    compiled
        .diagnostics
        .iter()
        .flat_map(of_diagnostic)
        .collect()
}

fn the_hardware_settles_tests_of_thread_indices() {
    let is_tested = |bounds, test| {
        let ptx = compile(
            &format!("__global__ void {bounds} k(int* out) {{ if ({test}) *out = 1; }}"),
            &[],
        )
        .ptx;
        ptx.contains("%tid") || ptx.contains("setp")
    };
    assert!(!is_tested("", "threadIdx.x < blockDim.x"));
    assert!(!is_tested("", "threadIdx.x >= 1024"));
    assert!(!is_tested("__launch_bounds__(256)", "threadIdx.x < 256"));
    assert!(is_tested("", "threadIdx.x < 256"));
    assert!(is_tested("__launch_bounds__(256)", "threadIdx.x < 255"));
}

fn a_null_check_on_a_parameter_stays() {
    assert_holds(
        &compile(
            "__global__ void k(int* optional) { if (optional) *optional = 1; }",
            &[],
        )
        .ptx,
        "setp",
    );
}

fn marks_reach_the_ptx() {
    let source = "__global__ void k(const int* __restrict__ in, int* out, int n) { if (n > 0) out[threadIdx.x] = in[n]; }";
    let ptx = compile(source, &[]).ptx;
    assert_holds(&ptx, "ld.global.nc");
    assert!(
        ptx.lines()
            .any(|line| line.contains('@') && line.contains("bra.uni")),
        "{ptx}"
    );
}

fn a_divergent_barrier_is_explained() {
    let source = "__global__ void k(int* out) {
        int row = threadIdx.y;
        if (row < 16)
            __syncthreads();
        *out = 1;
    }";
    let expected = [
        "4: only some threads of a block may reach this barrier",
        "3: this condition decides which threads get there, and it differs among them",
        "2: it depends on `threadIdx.y`",
    ];
    assert_eq!(messages(&compile(source, &[])), expected);
}

fn returning_before_a_barrier_is_not_warned_of() {
    let source = "__global__ void k(int* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n || out[i] < 0) return;
        for (int round = 0; round < n; round++) {
            if (out[i] == round) return;
            __syncthreads();
            out[i]++;
        }
    }";
    assert_eq!(messages(&compile(source, &[])), [""; 0]);
}

fn a_remark_quotes_the_load_and_names_the_barrier() {
    let source = "__global__ void k(int* out, int i) {
        __shared__ int tile[32];
        tile[i] = *out;
        __syncthreads();
        *out = tile[i];
    }";
    let messages = messages(&compile(source, &["-pass-remarks-missed=^gvn$"]));
    assert_holds(
        &messages[0],
        "5: `tile[i]` is loaded again, because of the barrier at line 4",
    );
    assert_holds(&messages[1], "4: GPU rule 1");
}

fn remarks_name_functions_and_count_iterations_as_the_source_does() {
    let source = "__device__ int square(int x) { return x * x; }
    __global__ void k(int* out) { for (int i = 0; i < 8; i++) out[i] = square(out[i]); }";
    let messages = messages(&compile(source, &["-pass-remarks=inline|unroll"]));
    assert_holds(&messages[0], "2: `square(int)` is inlined");
    assert_holds(&messages[1], "2: the loop is unrolled into 8 copies");
}

fn only_the_innermost_loop_of_a_very_deep_nest_is_unrolled() {
    let unrolled = |depth| {
        let source = format!(
            "__global__ void k(volatile int* out) {{ {}
            for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++) *out = i + j; }}",
            "while (*out) ".repeat(depth)
        );
        messages(&compile(
            &source,
            &[
                "-passes=sroa,simplifycfg,instcombine,loop-unroll-full",
                "-pass-remarks=unroll",
            ],
        ))
        .len()
    };
    assert_eq!((unrolled(62), unrolled(63)), (2, 1));
}

fn any_order_of_passes_keeps_the_answer(seed: u64) {
    const PASSES: [&str; 12] = [
        "early-cse",
        "phi-cse",
        "gvn",
        "newgvn",
        "gvn-hoist",
        "gvn-sink",
        "cvp",
        "jump-threading",
        "dse",
        "simplifycfg",
        "instcombine",
        "loop-rotate",
    ];
    let text = branchy::kernel(seed);
    let expected = answer(
        &compile(&text, &["-passes=always-inline,globaldce"]).ptx,
        branchy::SHAPE,
    )
    .unwrap();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut shuffled = || {
        let mut passes = PASSES;
        random.shuffle(&mut passes);
        format!(
            "-passes=always-inline,globaldce,sroa,infer-address-spaces,{},mark-read-only,mark-uniform",
            passes.join(",")
        )
    };
    for control in [shuffled(), shuffled(), "-verify-each".to_owned()] {
        let ptx = compile(&text, &[&control, "-newgvn-verify"]).ptx;
        assert_answer(
            &ptx,
            branchy::SHAPE,
            &expected,
            &format!("{text}\n{control}"),
        );
    }
}
