//! Each fault that the simulator looks for is found on the right line, and its near misses are not.

use crate::support::{assert_holds, trial};
use libtest_mimic::Trial;
use warpcc::{OptLevel, Options, Source};
use warpcc_launch::{Error, simulate};

/// A name, the body of a kernel, and part of the message. The line marked `// here` is at fault.
const FAULTS: &[(&str, &str, &str)] = &[
    (
        "global_overrun",
        "out[t + 1] = 1; // here",
        "thread 63 of block 1 writes 4 bytes out of bounds, at offset 512 of `out` (512 bytes)",
    ),
    (
        "global_underrun",
        "out[t] = in[t - 1]; // here",
        "thread 0 of block 0 reads 4 bytes out of bounds, at offset -4 of `in`",
    ),
    (
        "null_pointer",
        "int* p = in[1] ? nullptr : out;\n*p = 1; // here",
        "from a null pointer",
    ),
    (
        "shared_overrun",
        "s[x + 1] = 1; // here\n__syncthreads(); out[t] = s[x];",
        "thread 63 of block 0 writes 4 bytes out of bounds, at offset 256",
    ),
    (
        "local_overrun",
        "int a[4] = {x, t};\nout[t] = a[in[100]]; // here",
        "local memory",
    ),
    (
        "use_after_free",
        "int* p = (int*)malloc(4); free(p);\nout[t] = *(volatile int*)p; // here",
        "freed memory",
    ),
    (
        "misaligned",
        "out[t] = *(int*)((char*)in + in[2]); // here",
        "at offset 2 of `in` (512 bytes), which is not aligned to 4",
    ),
    (
        "unset_shared",
        "if (x < 32) s[x] = 1; __syncthreads();\nint v = s[x]; // here\nout[t] = v * 2;",
        "thread 32 of block 0 reads shared memory that was never written",
    ),
    (
        "unset_local",
        "int a[8]; a[in[0]] = 1;\nif (a[in[1]]) // here\nout[t] = 1;",
        "reads local memory that was never written",
    ),
    (
        "unset_lane",
        "if (x % 32 >= 16) return;\nout[t] = __shfl_down_sync(0xffff, x, 1); // here",
        "thread 15 of block 0 reads from a lane that takes no part",
    ),
    (
        "missing_barrier",
        "s[x] = 0; __syncthreads(); s[x] = x + 1;\nout[t] = s[x ^ 1]; // here",
        "in a data race with thread 33 of block 0, which writes it",
    ),
    (
        "histogram_without_atomics",
        "out[in[t] % 4]++; // here",
        "in a data race",
    ),
    (
        "race_between_blocks",
        "out[x] = t; // here",
        "thread 0 of block 1 writes at offset 0 of `out` (512 bytes), in a data race with thread 0 of block 0",
    ),
    (
        "barrier_in_a_branch",
        "if (x < 32) { s[x] = 1; __syncthreads(); out[t] = s[0]; }\n__syncthreads(); // here\nout[t] += 1;",
        "waits at a barrier that thread 0 of block 0 never reaches",
    ),
    (
        "own_lane_not_in_mask",
        "out[t] = __shfl_sync(0xffff, x, 0); // here",
        "thread 16 of block 0 gives the warp mask 0x0000ffff, which leaves out its own lane",
    ),
    (
        "mask_names_absent_lanes",
        "if (x < 16)\nout[t] = __shfl_sync(~0u, x, 0); // here\n__syncthreads(); out[t]++;",
        "the lanes 0xffff0000 never arrive",
    ),
    (
        "endless_loop",
        "while (*(volatile int*)in == 0) {} // here",
        "loops for ever",
    ),
    (
        "lock_never_released",
        "while (atomicExch(in, 1) != 0) {} // here\n__syncthreads();",
        "loops for ever",
    ),
    (
        "endless_count",
        "while (*(volatile int*)in == 0) out[t]++; // here",
        "step limit of 100000",
    ),
    (
        "assertion",
        "assert(t != 70); // here",
        "thread 6 of block 1 fails the assertion `t != 70`",
    ),
];

/// A name, the body of a kernel, and the sum of `out`.
const NO_FAULTS: &[(&str, &str, i64)] = &[
    (
        "unset_value_thrown_away",
        "if (x < 32) s[x] = 2; __syncthreads(); int v = __shfl_xor_sync(~0u, s[x] + 1, 1); out[t] = x < 32 ? v : 0;",
        192,
    ),
    (
        "padding_and_bit_fields",
        "struct { char c; short a : 3, b : 5; } r[2]; r[in[0]].b = 5; r[in[1]] = r[in[0]]; out[t] = r[in[1]].b;",
        640,
    ),
    ("all_store_one_value", "s[0] = 7; out[0] = s[0];", 7),
    ("neighbouring_bytes", "((char*)out)[t] = t % 4 == 0;", 32),
    (
        "exit_before_a_barrier",
        "if (x >= 40) return; s[x] = 1; __syncthreads(); out[t] = s[39 - x];",
        80,
    ),
    (
        "warp_barrier",
        "s[x] = 1; __syncwarp(); int v = s[x ^ 1]; __syncwarp(); s[x] = v + 1; out[t] = s[x];",
        256,
    ),
    (
        "compare_and_swap_loop",
        "int old = *out, seen; do { seen = old; old = atomicCAS(out, seen, seen + 2); } while (old != seen);",
        256,
    ),
    (
        "lock",
        "while (atomicCAS(out + 1, 0, 1)) {} __threadfence(); out[0] += 1; __threadfence(); atomicExch(out + 1, 0);",
        128,
    ),
    (
        "block_waits_for_a_later_one",
        "if (t == 127) { out[1] = 5; __threadfence(); atomicExch(out, 1); } if (t == 0) { while (!atomicAdd(out, 0)) {} __threadfence(); out[2] = out[1]; }",
        11,
    ),
    (
        "shuffles_in_both_arms",
        "if (x % 2) out[t] = __shfl_xor_sync(~0u, 1, 1); else out[t] = 10 * __shfl_xor_sync(~0u, 2, 1);",
        768,
    ),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for level in [OptLevel::O0, OptLevel::O3] {
        trials.extend(FAULTS.iter().map(|&(name, body, message)| {
            trial(format!("sanitizer::{name}::{level}"), move || {
                let line = source(body)
                    .lines()
                    .position(|line| line.ends_with("// here"))
                    .unwrap()
                    + 1;
                let fault = run(body, level).unwrap_err().to_string();
                assert_holds(&fault, &format!("fault.cu:{line}: "));
                assert_holds(&fault, message);
            })
        }));
        trials.extend(NO_FAULTS.iter().map(|&(name, body, sum)| {
            trial(format!("sanitizer::{name}::{level}"), move || {
                assert_eq!(run(body, level).map_err(|error| error.to_string()), Ok(sum));
            })
        }));
    }
    trials
}

fn source(body: &str) -> String {
    format!(
        "__global__ void k(int* in, int* out) {{\n__shared__ int s[64];\nint x = threadIdx.x, t = blockIdx.x * 64 + x;\n{body}\n}}"
    )
}

fn run(body: &str, level: OptLevel) -> Result<i64, Error> {
    let options = Options {
        level,
        line_info: true,
        ..Options::default()
    };
    let ptx = warpcc::compile(Source::new("fault.cu", source(body)), &options)
        .unwrap()
        .ptx;
    let script = "k<<<2, 64>>>(in = i32[128]=iota, out = i32[128])".parse()?;
    let simulation = simulate(
        &ptx,
        &script,
        &warpcc_sim::Options {
            step_limit: 100_000,
            ..Default::default()
        },
    )?;
    Ok(simulation.buffers["out"]
        .values()
        .map(|value| value.as_float() as i64)
        .sum())
}
