//! What the checker says about faulty device code, as the user reads it.

use warpcc_lower::Stage;

use crate::{check_error, errors_of, linux, run};

/// The messages and their notes, without the quoted source.
fn messages(source: &str) -> Vec<String> {
    let rendered = errors_of(&run(source, &linux(), Stage::Ir));
    rendered
        .lines()
        .filter(|line| !line.starts_with(' '))
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn check_statement(declarations: &str, statement: &str, expected: &str) {
    check_error(
        &format!("{declarations}\n__global__ void kernel(int* out) {{ {statement} }}"),
        expected,
    );
}

#[test]
fn each_faulty_statement_is_reported_but_not_its_consequences() {
    let source = "__global__ void kernel(int* out) {
auto x = first;
out[0] = x;
if (second) out[1] = third;
}";
    assert_eq!(
        messages(source),
        [
            "test.cu:2:10: error: `first` is not declared",
            "test.cu:4:5: error: `second` is not declared",
            "test.cu:4:22: error: `third` is not declared"
        ]
    );
}

#[test]
fn an_error_in_a_template_shows_how_it_was_reached() {
    let source = "template <class T> __device__ int inner(T x) { return x.size; }
template <class T> __device__ int outer(T x) { return inner(&x); }
__global__ void kernel(int* out) { *out = outer(1); }";
    assert_eq!(
        messages(source),
        [
            "test.cu:1:57: error: `int*` is not a class, so it has no member `size`",
            "test.cu:2:55: note: in `inner<int*>`, instantiated here",
            "test.cu:3:43: note: in `outer<int>`, instantiated here",
        ]
    );
}

#[test]
fn a_failed_call_says_why_each_overload_does_not_fit() {
    let source = "__device__ void put(float*);
__device__ void put(int*, int);
template <class T> __device__ void put(T**);
__global__ void kernel(int* out) { put(out); }";
    assert_eq!(
        messages(source),
        [
            "test.cu:4:36: error: no function fits the call `put(int*)`",
            "test.cu:1:17: note: not `put(float*)`: argument 1 is `int*`, which does not convert to `float*`",
            "test.cu:2:17: note: not `put(int*, int)`: it does not take 1 argument",
            "test.cu:3:36: note: not `put(T**)`: no template arguments make parameter 1 fit",
        ]
    );
}

#[test]
fn a_faulty_host_declaration_matters_only_when_device_code_uses_it() {
    let declarations = "struct Image { int width; Pixels pixels; };\n";
    assert_eq!(
        messages(&format!("{declarations}__global__ void kernel() {{}}")),
        [""; 0]
    );
    check_statement(declarations, "Image image;", "`Pixels` is not declared");
}

#[test]
fn a_host_call_matters_only_when_the_device_reaches_it() {
    let declarations = "int host();\n__host__ __device__ int both() { return host(); }\n";
    assert_eq!(
        messages(&format!("{declarations}__global__ void kernel() {{}}")),
        [""; 0]
    );
    check_statement(
        declarations,
        "*out = both();",
        "device function `both` calls host function `host`",
    );
}

#[test]
fn an_uncalled_device_function_is_still_checked() {
    check_error(
        "__device__ int unused() { return missing; }",
        "`missing` is not declared",
    );
}

#[test]
fn the_rules_of_cuda_are_kept() {
    check_statement(
        "int counter;",
        "*out = counter;",
        "device code cannot use host variable `counter`",
    );
    check_statement(
        "__global__ void other() {}",
        "other();",
        "kernel `other` cannot be called",
    );
    check_statement(
        "__global__ void other() {}",
        "other<<<1, 1>>>();",
        "unsupported: launching a kernel from device code",
    );
    check_statement(
        "int host(); __device__ int value = host();",
        "",
        "`value` needs a constant initialiser",
    );
    check_statement(
        "__shared__ int total = 1;",
        "",
        "cannot have an initialiser",
    );
    check_statement("", "__constant__ int local;", "must be `static`");
    check_statement("", "throw 1;", "device code cannot throw exceptions");
    check_error(
        "__global__ void kernel(...) {}",
        "kernel `kernel` cannot take `...`",
    );
    check_error(
        "struct S { __global__ void kernel() {} };",
        "must be `static`",
    );
}

#[test]
fn the_rules_of_classes_are_kept() {
    check_statement(
        "class C { int x; };",
        "C c; c.x = 1;",
        "`x` is a private member of `C`",
    );
    check_statement(
        "struct S { __device__ virtual void f() = 0; };",
        "S s;",
        "`S` is abstract",
    );
    check_statement(
        "struct S { __device__ explicit S(int); };",
        "S s = 1;",
        "cannot convert `int` to `S`",
    );
    check_statement(
        "struct S { __device__ void f(); };",
        "const S s{}; s.f();",
        "cannot be called on this `const S`",
    );
    check_statement(
        "struct A { int x; }; struct B { int x; }; struct C : A, B {};",
        "C().x;",
        "`x` is ambiguous",
    );
    check_statement(
        "struct S { const int x; };",
        "S a{1}, b{2}; a = b;",
        "is deleted",
    );
}

#[test]
fn the_rules_of_statements_are_kept() {
    check_statement("", "int x; [] { return x; };", "`x` is not captured");
    check_statement(
        "",
        "switch (*out) { case 1: case 1:; }",
        "already has a `case` for 1",
    );
    check_statement("", "goto nowhere;", "there is no label `nowhere`");
    check_statement(
        "",
        "int pair[2] = {1, 2, 3};",
        "too many initialisers for `int[2]`",
    );
    check_statement(
        "",
        r#"asm("mov.b32 %0, %1;" : "=r"(*out));"#,
        "refers to `%1`",
    );
    check_error(
        "__device__ int f(); __device__ float f();",
        "was declared with another result type",
    );
}

#[test]
fn endless_instantiation_stops_at_the_limit() {
    let source = "template <int N> __device__ void next() { next<N + 1>(); }
        __global__ void kernel() { next<0>(); }";
    let messages = messages(source);
    assert!(
        messages[0].ends_with("templates are instantiated more than 1024 levels deep"),
        "{messages:?}"
    );
    assert_eq!(messages.len(), 7, "the chain is cut to its two ends");
}

#[test]
fn what_the_library_lacks_is_unsupported() {
    check_statement(
        "#include <optional>",
        "std::optional<int> x;",
        "unsupported: `std::optional`",
    );
    check_statement(
        "#include <thrust/random.h>",
        "thrust::default_random_engine x;",
        "unsupported: `<thrust/random.h>`",
    );
    check_statement(
        "",
        "std::array<int, 2> x;",
        "declared by `#include <array>`",
    );
    check_statement("", "__half x;", "declared by `#include <cuda_fp16.h>`");
    check_statement(
        "",
        "__nv_bfloat16 x;",
        "declared by `#include <cuda_bf16.h>`",
    );
    check_error(
        "template <std::floating_point T> __global__ void kernel(T* out) {}",
        "unsupported: `std::floating_point`",
    );
}

#[test]
fn runaway_growth_names_its_limit() {
    check_statement(
        "template <int N, long M> struct Tree { enum { size = Tree<N - 1, 2 * M>::size | Tree<N - 1, 2 * M + 1>::size }; };
         template <long M> struct Tree<0, M> { enum { size = 1 }; };",
        "*out = Tree<40, 0>::size;",
        "more instances than the limit of 100000",
    );
    check_statement(
        "",
        "std::make_index_sequence<100000000> all;",
        "than the limit of 65536",
    );
    check_error(
        "struct S { int x = 3; }; __device__ S all[200000000];",
        "limit of 20000000 steps",
    );
    let doubling: String = (0..26)
        .map(|n| format!("struct S{} {{ S{n} a, b; }};", n + 1))
        .collect();
    check_statement(
        &format!("struct S0 {{ int a = 1; }}; {doubling}"),
        "S26 all = {};",
        "more omitted members than the limit of 262144",
    );
}

/// `count` declarations, each made from `line` with its number for `@` and the one before for `#`.
fn ladder(line: &str, count: usize) -> String {
    let rung = |n: usize| {
        line.replace('#', &n.to_string())
            .replace('@', &(n + 1).to_string())
    };
    (0..count).map(rung).collect()
}

#[test]
fn syntax_that_is_checked_twice_at_each_level_names_its_limit() {
    for (first, line, statement) in [
        (
            "__device__ int f0();",
            "__device__ int f@(int = f#(), int = f#());",
            "f40();",
        ),
        (
            "struct S0 { int a = 1; };",
            "struct S@ { int a = S#{}.a + S#{}.a; };",
            "S40 all{};",
        ),
        (
            "template <class = int> struct S0;",
            "template <class = S#<>, class = S#<>> struct S@;",
            "S40<>* all;",
        ),
        (
            "__device__ int f0() noexcept;",
            "__device__ int f@() noexcept(noexcept(f#() + f#()));",
            "*out = noexcept(f40());",
        ),
    ] {
        check_statement(
            &format!("{first}{}", ladder(line, 40)),
            statement,
            "more checks than the limit of 65536",
        );
    }
    check_statement(
        "struct S; struct T { __device__ T(S); }; struct S { __device__ S(T); }; __device__ void f(S);",
        &format!("f({}1{});", "{".repeat(40), "}".repeat(40)),
        "more checks than the limit of 65536",
    );
}

#[test]
fn types_that_grow_on_each_line_are_bounded() {
    let diamonds = ladder(
        "struct A# : S# {}; struct B# : S# {}; struct S@ : A#, B# {};",
        40,
    );
    check_statement(
        &format!("struct S0 {{}}; {diamonds}"),
        "S40 all;",
        "more bases than the limit of 65536",
    );
    let heirs = ladder("struct S@ : S# {};", 1025);
    check_statement(
        &format!("struct S0 {{}}; {heirs}"),
        "S1025 all;",
        "more levels of bases than the limit of 1024",
    );
    let lambdas = format!("{}{}", "[] {".repeat(600), "}();".repeat(600));
    check_statement(
        "",
        &lambdas,
        "classes and namespaces than the limit of 1024",
    );
    let arrays = ladder("typedef T# T@[1];", 1025);
    check_statement(
        &format!("typedef int T0; {arrays}"),
        "T1025 all;",
        "more dimensions than the limit of 1024",
    );
    let functions = ladder("typedef T# (*T@)(T#, T#);", 60);
    check_statement(
        &format!("typedef int T0; __device__ void f(...); {functions}"),
        "T60 all = 0; f(all); all = 1.5;",
        "cannot convert `double` to",
    );
}

#[test]
fn names_with_too_many_places_or_meanings_name_their_limits() {
    let chain = |count| {
        let links = ladder("namespace n@ { using namespace n#; }", count);
        format!("namespace n0 {{ const int v = 1; }} {links}")
    };
    let too_many = "more namespaces than the limit of 1024";
    check_statement(&chain(1100), "*out = n1100::v;", too_many);
    check_statement(&chain(1100), "using namespace n1100; *out = v;", too_many);
    let repeated = "using namespace n1000;".repeat(2000);
    let within = format!("{} {repeated} static_assert(v == n1000::v);", chain(1000));
    assert_eq!(messages(&within), [""; 0]);

    let overloads = |count| ladder("__device__ void f(char (*)[@]);", count);
    check_statement(
        &overloads(8193),
        "",
        "`f` has more overloads than the limit of 8192",
    );
    let calls = "f((char (*)[1])out);".repeat(600);
    check_statement(
        &overloads(2000),
        &calls,
        "more in all than the limit of 1048576",
    );
}

#[test]
fn a_long_chain_of_failures_keeps_its_first_notes_and_its_last() {
    let chain = ladder("typedef T# T@;", 100);
    let source = format!("typedef Missing T0; {chain} __global__ void k() {{ T100 x; }}");
    let errors = crate::errors_of(&crate::run(
        &source,
        &crate::linux(),
        warpcc_lower::Stage::Ir,
    ));
    assert_eq!(errors.matches("is needed here").count(), 24, "{errors}");
    assert!(errors.contains("`T0` is needed") && errors.contains("`T100` is needed"));
}

#[test]
fn lists_and_objects_that_grow_name_their_limits() {
    check_statement(
        "template <class... T> __device__ void f(T... all) { f(all..., all...); }",
        "f(1);",
        "more arguments than the limit of 65536",
    );
    check_statement(
        "",
        &format!(
            "switch (*out) {{ {} }}",
            ladder("case #000 ... #999: ;", 300).replacen("0000 ... 0999", "0", 1)
        ),
        "more values than the limit of 262144",
    );
    check_error(
        "__device__ int all[] = {[2000000] = 1};",
        "below the limit of 1048576",
    );
    check_statement(
        "",
        "char all[1L << 30][1L << 30];",
        "the limit is 1099511627776 in all",
    );
}

#[test]
fn dropped_and_missing_parts_of_the_library_are_named() {
    check_error(
        "texture<float, 2> image;\n__global__ void k(float* x) { *x = tex2D(image, 1, 1); }",
        "`texture` is no longer part of CUDA; pass a `cudaTextureObject_t`",
    );
    check_error(
        "#include <cuda_fp4.h>\n__global__ void k() { __nv_fp4_e2m1 x; }",
        "unsupported: `__nv_fp4_e2m1` is not in warpcc's library",
    );
    check_error(
        "__global__ void k(int* x) { *x = cudaGetLastError(); }",
        "unsupported: `cudaGetLastError`, of the runtime API, in device code",
    );
}
