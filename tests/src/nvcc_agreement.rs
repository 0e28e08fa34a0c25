//! Where a flag or the calling convention decides the result, ours has to be nvcc's.

use crate::simulate::{Shape, answer, assert_answer};
use crate::support::{Folder, find, nvcc_ptx, trials};
use libtest_mimic::Trial;
use warpcc_toolkit::{Program, Tool};

const ONE_WARP: Shape = Shape {
    grid: [1; 3],
    block: [32, 1, 1],
    shared_bytes: 0,
};

const ARITHMETIC: &str = r#"
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    unsigned t = threadIdx.x;
    float tiny = __uint_as_float(in[t] >> 9), x = __uint_as_float(in[t] >> 9 | 0x3f800000), y = __uint_as_float(in[32 + t] >> 9 | 0x40000000);
    float* row = (float*)out + 10 * t;
    row[0] = tiny * 3.0f;
    row[1] = fabsf(-tiny);
    row[2] = fminf(tiny, x);
    row[3] = tiny > 0.0f;
    row[4] = x * y - 3.0f;
    row[5] = x / y;
    row[6] = 1.0f / y;
    row[7] = sqrtf(y);
    row[8] = __float2int_ru(tiny);
    row[9] = (double)tiny * 1e30;
}"#;

const SHARED_TYPES: &str = "
struct Mixed { char tag; double weight; short pair[3]; };
struct Three { int a, b, c; };
struct Byte { char value; };
struct __align__(16) Wide { int parts[8]; };
__device__ Byte narrow(Wide wide);
__device__ Wide widen(Byte byte);
";

const CALLER: &str = r#"
__device__ Mixed grow(Mixed mixed, short by, Three three);
__device__ __noinline__ Three rotate(Three three, float4 v) { return {three.b + (int)v.w, three.c, three.a}; }
extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    Mixed mixed = grow({-3, 1.5, {4, 5, 6}}, -2, {10, 20, 30});
    if (threadIdx.x == 0) out[0] = mixed.tag, out[1] = mixed.weight * 2, out[2] = mixed.pair[0], out[3] = mixed.pair[2];
    if (threadIdx.x == 0) out[4] = narrow(widen({5})).value;
}"#;

const CALLEE: &str = "
__device__ Three rotate(Three three, float4 v);
__device__ Byte narrow(Wide wide) { return {(char)(wide.parts[0] + wide.parts[7])}; }
__device__ Wide widen(Byte byte) { return {{byte.value, 0, 0, 0, 0, 0, 0, 9 * byte.value}}; }
__device__ __noinline__ Mixed grow(Mixed mixed, short by, Three three) {
    Three turned = rotate(three, make_float4(1, 2, 3, 7));
    return {(char)(mixed.tag + by), mixed.weight + turned.a, {(short)turned.b, mixed.pair[1], (short)(mixed.pair[2] + turned.c)}};
}";

pub fn trials() -> Vec<Trial> {
    trials![floating_point_flags_give_the_same_bits needs Nvcc, relocatable_code_links_both_ways needs Nvcc]
}

fn floating_point_flags_give_the_same_bits(nvcc: &Tool) {
    let folder = Folder::with(&[("k.cu", ARITHMETIC)]);
    let ours = |flag: &str| {
        folder
            .warpcc(&format!("-arch=sm_90 {flag} k.cu -o -"))
            .succeeds()
    };
    let default = answer(&ours(""), ONE_WARP).unwrap();
    for (flag, instruction) in [
        ("-ftz=true", ".ftz"),
        ("-fmad=false", "mul.rn"),
        ("-prec-div=false", "div.full"),
        ("-prec-sqrt=false", "sqrt.approx"),
        ("--use_fast_math", "div.approx"),
    ] {
        let expected = answer(&nvcc_ptx(nvcc, &folder.path("k.cu"), &[flag]), ONE_WARP).unwrap();
        assert_answer(&ours(flag), ONE_WARP, &expected, flag);
        assert!(
            ours(flag).contains(instruction) && !ours("").contains(instruction),
            "{flag} does not bring {instruction}"
        );
        assert!(
            flag.starts_with("-prec") || expected != default,
            "{flag} has no effect on this kernel"
        );
    }
}

fn relocatable_code_links_both_ways(nvcc: &Tool) {
    let folder = Folder::with(&[
        ("caller.cu", &format!("{SHARED_TYPES}{CALLER}")),
        ("callee.cu", &format!("{SHARED_TYPES}{CALLEE}")),
    ]);
    let ours = |file: &str| {
        folder
            .warpcc(&format!("-arch=sm_90 -rdc=true {file} -o -"))
            .succeeds()
    };
    let theirs = |file: &str| nvcc_ptx(nvcc, &folder.path(file), &["-rdc=true"]);
    for (caller, callee) in [
        (ours("caller.cu"), theirs("callee.cu")),
        (theirs("caller.cu"), ours("callee.cu")),
    ] {
        for (name, ptx) in [("a.cubin", &caller), ("b.cubin", &callee)] {
            let assembly = find(Program::Ptxas).unwrap().assemble(
                ptx,
                name,
                "sm_90".parse().unwrap(),
                &["-c".to_owned()],
            );
            folder.write(name, assembly.unwrap().cubin);
        }
        let linked = find(Program::Nvlink).unwrap().run_for_output([
            "-arch=sm_90".into(),
            folder.path("a.cubin"),
            folder.path("b.cubin"),
        ]);
        assert!(linked.is_ok(), "{}", linked.unwrap_err());
        let callee_body = callee.split_once(".address_size 64").unwrap().1;
        assert_answer(
            &(caller + callee_body),
            ONE_WARP,
            &[-5_i32 as u32, 57, 30, 16, 50],
            "the linked program",
        );
    }
}
