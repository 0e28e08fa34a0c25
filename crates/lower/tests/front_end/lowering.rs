//! The shape of the IR. What it computes is tested by running the cases in `tests/`.

use warpcc_lower::Product;

use crate::{Options, Stage, check_error, linux, lower, run};

#[track_caller]
fn check(source: &str, options: &Options, present: &[&str], absent: &[&str]) {
    let text = lower(source, options).to_string();
    present
        .iter()
        .for_each(|part| assert!(text.contains(part), "no `{part}` in\n{text}"));
    absent
        .iter()
        .for_each(|part| assert!(!text.contains(part), "`{part}` in\n{text}"));
}

#[test]
fn variables_that_never_change_need_no_memory() {
    let source =
        "__global__ void k(float* __restrict__ y, float a) { int i = threadIdx.x; y[i + 1] *= a; }";
    check(
        source,
        &linux(),
        &["noalias", "add nsw i32 %i, 1", "fmul contract"],
        &["alloca"],
    );
    check(
        source,
        &Options {
            contract: false,
            ..linux()
        },
        &["fmul float"],
        &[],
    );
    check(
        "__global__ void k(int* y, int a) { a++; *y = a; }",
        &linux(),
        &["alloca"],
        &[],
    );
}

#[test]
fn a_constant_table_is_shared_by_all_threads() {
    let source = |qualifier| {
        format!("__global__ void k(int* y) {{ {qualifier} int t[] = {{4, 5, 6}}; *y = t[*y]; }}")
    };
    check(
        &source("const"),
        &linux(),
        &["internal addrspace(1) constant"],
        &["alloca"],
    );
    check(&source(""), &linux(), &["alloca"], &["addrspace(1)"]);
}

#[test]
fn an_atomic_takes_a_pointer_as_an_unsigned_integer() {
    let source = "__global__ void k(int** p, int* v) { p[1] = __nv_atomic_fetch_min(p, v, 0); }";
    let present = ["ptrtoint", "atomicrmw umin", "inttoptr"];
    check(source, &linux(), &present, &[]);
}

#[test]
fn shared_arrays_are_accessed_in_their_own_space() {
    let source = "__global__ void k(int i) { __shared__ float tile[4][4]; tile[i][i] = 1; }";
    check(source, &linux(), &["store float 1.0"], &["addrspacecast"]);
}

#[test]
fn small_structs_travel_in_pieces_unless_other_files_may_call() {
    let source = "__device__ float sum(float2 v) { return v.x + v.y; } __global__ void k(float2 v, float* y) { *y = sum(v); }";
    check(
        source,
        &linux(),
        &["@_Z3sum6float2(float", "@_Z1k6float2Pf(ptr byval"],
        &[],
    );
    check(
        source,
        &Options {
            relocatable: true,
            ..linux()
        },
        &["@_Z3sum6float2(ptr byval"],
        &[],
    );
}

#[test]
fn a_bit_field_write_spares_the_member_beside_it() {
    let source = |first| {
        format!(
            "struct S {{ {first}; unsigned bits : 8; }}; __global__ void k(S* s) {{ s->bits = 1; }}"
        )
    };
    check(&source("char other"), &linux(), &["store i8 1"], &["load"]);
    check(
        &source("unsigned other : 3"),
        &linux(),
        &["load i32", "store i32"],
        &[],
    );
}

#[test]
fn what_the_hardware_cannot_do_is_reported() {
    check_error(
        "__constant__ int c; __global__ void k() { c = 1; }",
        "1:43: warning: device code cannot write to a `__constant__`",
    );
    check_error(
        "__global__ void k(int i) { char big[1 << 20]; big[i] = 1; }",
        "over the limit of 524288 for local memory",
    );
}

#[test]
fn the_typed_tree_shows_implicit_conversions() {
    let Some(Product::Text(text)) = run(
        "__global__ void k(float x) { x = 1; }",
        &linux(),
        Stage::Ast,
    )
    .product
    else {
        panic!("the kernel was refused");
    };
    assert!(text.starts_with("kernel k : void"), "{text}");
    assert!(
        text.contains("      assign : lvalue float\n        variable x : lvalue float\n"),
        "{text}"
    );
}

#[test]
fn variable_arguments_are_promoted_and_packed() {
    let source = "#include <stdarg.h>
        __device__ int first(int n, ...) { va_list list; va_start(list, n); return va_arg(list, int); }
        __global__ void k(int* y) { *y = first(0, 'a', 0.5f); }";
    check(
        source,
        &linux(),
        &[
            "@_Z5firstiz(i32 %n, ptr",
            "alloca [16 x i8], align 8",
            "store i32 97",
            "store double",
        ],
        &[],
    );
}

#[test]
fn a_table_of_shared_addresses_stays_local() {
    let source = "__shared__ int cells[2]; __global__ void k(int i) { int* const table[] = {cells, cells + 1}; *table[i] = 1; }";
    check(source, &linux(), &["%table = alloca"], &["addrspace(1)"]);
}

#[test]
fn an_initialiser_clears_the_whole_of_a_union() {
    let source = "union U { char first; long long all; }; __global__ void k(long long* y) { U u = {1}; *y = u.all; }";
    check(source, &linux(), &["i8 0, i64 8", "store i8 1"], &[]);
}

#[test]
fn a_consteval_lambda_or_constructor_runs_at_compile_time() {
    let source = "#include <type_traits>
        struct Box { int n; consteval Box() : n(std::is_constant_evaluated() ? 77 : 11) {} };
        __global__ void kernel(int* out) {
            out[0] = []() consteval { return std::is_constant_evaluated() ? 55 : 11; }();
            out[1] = Box().n;
        }";
    let options = warpcc_lower::Options {
        standard: warpcc_preprocess::Standard::Cpp20,
        ..linux()
    };
    let text = lower(source, &options).to_string();
    assert!(text.contains("i32 55") && text.contains("i32 77"), "{text}");
    assert!(!text.contains("i32 11"), "{text}");
}
