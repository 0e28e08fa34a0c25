//! Invalid programs that have an obvious meaning, and that are refused all the same, as by nvcc.

use crate::{check_error, linux, lower};

fn source(declarations: &str, statements: &str) -> String {
    format!("{declarations}\n__global__ void kernel(int* out) {{ {statements} }}")
}

#[track_caller]
fn refuse(declarations: &str, statements: &str, expected: &str) {
    check_error(&source(declarations, statements), expected);
}

#[track_caller]
fn accept(declarations: &str, statements: &str) {
    lower(&source(declarations, statements), &linux());
}

#[test]
fn a_goto_cannot_skip_an_initialiser() {
    refuse(
        "",
        "goto end; int x = 1; end: ;",
        "skips the initialiser of `x`",
    );
    refuse(
        "",
        "{ int x = 1; in: ; } goto in;",
        "skips the initialiser of `x`",
    );
    accept("", "goto end; int x; { int y = 1; } end: ;");
    accept("", "top: int x = 1; again: if (*out) goto again; goto top;");
}

#[test]
fn a_body_cannot_declare_the_variable_of_its_header() {
    refuse("", "for (int i = 0;;) { int i; }", "redefinition of `i`");
    refuse("", "if (int i = *out) { int i; }", "redefinition of `i`");
    accept("", "int j; for (int i = 0;;) { int j; { int i; } }");
}

#[test]
fn an_overrider_must_fit() {
    let base = "struct B { __device__ virtual int f(); __device__ virtual int g() final; };";
    for (member, expected) in [
        ("__device__ int f(int) override;", "is marked `override`"),
        ("__device__ int g();", "that is `final`"),
        ("__device__ float f();", "another result type"),
        ("int f();", "must be `__device__` too"),
        ("__device__ int h() = 0;", "is not `virtual`"),
    ] {
        refuse(
            &format!("{base} struct D : B {{ {member} }};"),
            "D d;",
            expected,
        );
    }
}

#[test]
fn a_private_base_or_overload_is_out_of_reach() {
    let classes = "struct B { int x, y; }; class D : B { public: using B::y; };";
    refuse(classes, "D d; B* b = &d;", "not a public base");
    refuse(classes, "D d; d.x = 1;", "not a public base");
    accept(classes, "D d; d.y = 1; B* b = (B*)&d;");
    refuse(
        "class S { __device__ void f(); public: __device__ void f(int); };",
        "S().f();",
        "is a private member",
    );
}

#[test]
fn a_constant_needs_its_value_at_the_start() {
    refuse(
        "struct S { const int x; __device__ S() {} };",
        "S s;",
        "must be initialised",
    );
    refuse("struct S { const int x; };", "S s;", "must be initialised");
    accept("struct S { const int x; };", "S s{1}, t = s;");
}

#[test]
fn a_constant_with_a_faulty_initialiser_is_not_zero() {
    refuse(
        "constexpr int n = missing;",
        "if constexpr (n) *out = 1;",
        "`missing` is not declared",
    );
}

#[test]
fn a_function_is_declared_by_the_rules() {
    for (declarations, expected) in [
        (
            "__device__ void f(int a = 1, int b);",
            "with no default after",
        ),
        (
            "__device__ void f(int = 1); __device__ void f(int = 1) {}",
            "already has this default",
        ),
        (
            "__device__ void f(); __global__ void f() {}",
            "in only one of",
        ),
        ("__device__ void f() const;", "cannot be `const`"),
        ("virtual __device__ void f();", "cannot be `virtual`"),
        ("__device__ void f(int a[][]);", "no arrays of `int[]`"),
        ("__device__ void f(float __restrict__* a);", "after the `*`"),
        (
            "__device__ int operator+(int, int);",
            "needs an operand that is a class",
        ),
        (
            "struct S { __device__ S operator+(S, S); };",
            "cannot have 3 operands",
        ),
        (
            "struct S { __device__ int operator delete(void*); };",
            "must return `void`",
        ),
        (
            "struct S { __device__ void operator delete(int); };",
            "must take a `void*`",
        ),
        (
            "struct S { __device__ int operator new(size_t); };",
            "must return `void*`",
        ),
        (
            "struct S { __device__ void* operator new[](); };",
            "must take a `size_t`",
        ),
        (
            "__global__ void k(float* p) { __nv_atomic_min(p, 1, __NV_ATOMIC_RELAXED); }",
            "this atomic operation on `float`",
        ),
        (
            "friend __device__ void f() {}",
            "only a class can declare a `friend`",
        ),
        ("struct S { __device__ void S(); };", "has no result type"),
        ("struct S { __device__ S(S); };", "by reference"),
        (
            "struct S { __device__ void f(); __device__ void f(); };",
            "declared twice",
        ),
    ] {
        refuse(declarations, "", expected);
    }
    refuse("", "void f() {}", "cannot be defined inside another");
    accept(
        "__device__ void f(int, int = 2); __device__ void f(int = 1, int) {}",
        "f();",
    );
}

#[test]
fn a_value_must_suit_its_type() {
    refuse(
        "enum class E { a };",
        "switch (*out) { case E::a:; }",
        "cannot convert `E`",
    );
    refuse(
        "enum class E { a };",
        "switch (E::a) { case 0:; }",
        "to `E`",
    );
    refuse(
        "enum E : char { a = 300 };",
        "*out = a;",
        "does not fit in `char`",
    );
    refuse(
        "template <unsigned N> struct S {};",
        "S<-1> s;",
        "cannot be -1",
    );
    refuse(
        "",
        "bool b = true; b--;",
        "cannot be incremented or decremented",
    );
}

#[test]
fn a_header_declares_nothing_before_it_is_included() {
    let late = |code: &str| format!("{code}\n#include <cuda_fp16.h>\n__device__ __half after;");
    check_error(
        &late("__device__ void f() { __half x; }"),
        "`__half` is not declared",
    );
    check_error(
        &late("__device__ __half2 before;"),
        "#include <cuda_fp16.h>",
    );
    lower(&late("__global__ void kernel(int half) {}"), &linux());
    // The later header declares the class too.
    let twice = "#include <cuda_bf16.h>\n__device__ __nv_bfloat16 x;\n#include <cuda/std/limits>";
    lower(twice, &linux());
}
