//! What the evaluator puts into variables, and what it refuses.

use warpcc_ir::Contents;

use crate::{check_error, linux, lower};

#[test]
fn a_variable_gets_its_bytes_and_addresses() {
    let source = "struct S { short a; unsigned b : 4, c : 8; float d; const int* e; };
        __device__ int table[1 << 28];
        __device__ S s = {-2, 1, 0xff, 16777217.0f, &table[3]};";
    let module = lower(source, &linux());
    let mut contents = module.symbols.globals().map(|(_, global)| &global.contents);
    assert_eq!(contents.next(), Some(&Contents::Data(Default::default())));
    let Some(Contents::Data(data)) = contents.next() else {
        panic!("`s` has no value")
    };
    assert_eq!(data.bytes, [0xfe, 0xff, 0xf1, 0x0f, 0, 0, 0x80, 0x4b]);
    assert_eq!(
        (data.relocations[0].offset, data.relocations[0].addend),
        (8, 12)
    );
}

#[test]
fn undefined_behaviour_is_not_constant() {
    let check = |expression: &str, reason: &str| {
        check_error(
            &format!("__global__ void k() {{ constexpr int list[2] = {{}}, x = {expression}; }}"),
            reason,
        );
    };
    check("2147483647 + 1", "this overflows its signed type");
    check("1 / list[0]", "this divides by zero");
    check("1 << 32", "this shifts a 32-bit value by 32");
    check("list[2]", "this reads outside its object");
    check("threadIdx.x", "this is not a constant expression");
}

#[test]
fn runaway_evaluation_names_its_limit() {
    let kernel = "__global__ void k() { constexpr int x = f(0); }";
    let recursive = format!("constexpr __device__ int f(int n) {{ return f(n + 1); }} {kernel}");
    let deep = std::thread::Builder::new().stack_size(256 << 20);
    deep.spawn(move || check_error(&recursive, "deeper than the limit of 1024"))
        .unwrap()
        .join()
        .unwrap();
    check_error(
        &format!("constexpr __device__ int f(int) {{ for (;;) {{}} }} {kernel}"),
        "limit of 20000000 steps",
    );
}

#[test]
fn each_runaway_leaves_fewer_steps_to_the_next() {
    let hungry = "constexpr __device__ int f(int n) { char a[200000000] = {}; a[199999999] = 1; return n ? f(n - 1) : 0; }";
    let after = |first: &str| {
        format!("{hungry} __global__ void k() {{ {first} int x = f(9); constexpr int y = f(8); }}")
    };
    check_error(&after("constexpr"), "limit of 5000000 steps");
    check_error(&after("const"), "limit of 20000000 steps");
}
