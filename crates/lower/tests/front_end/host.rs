//! What the user is told when host code hides a kernel's template arguments.

use warpcc_lower::{Options, Stage};

use crate::{check_error, errors_of, linux, lower, run};

const KERNEL: &str = "#include <list>\ntemplate <class T> __global__ void clear(T* data) {}\n";

fn messages(host: &str) -> String {
    errors_of(&run(&format!("{KERNEL}{host}"), &linux(), Stage::Ir))
}

#[test]
fn an_unknown_template_argument_is_an_error_with_a_way_out() {
    let expected = "\
test.cu:3:36: error: cannot work out which kernels this use of `clear` instantiates
  3 | void run(std::list<float*>& all) { clear<<<1, 1>>>(all.front()); }
";
    let found = messages("void run(std::list<float*>& all) { clear<<<1, 1>>>(all.front()); }");
    assert!(found.starts_with(expected), "{found}");
    assert!(found.contains("--instantiate"), "{found}");
}

#[test]
fn naming_the_instance_is_the_way_out() {
    let source =
        format!("{KERNEL}void run(std::list<float*>& all) {{ clear<<<1, 1>>>(all.front()); }}");
    let options = Options {
        instantiate: vec!["clear<float>".to_owned()],
        ..linux()
    };
    assert!(
        lower(&source, &options)
            .to_string()
            .contains("@_Z5clearIfEvPT_(")
    );
}

#[test]
fn no_launch_is_lost_in_silence() {
    let helpers = "#include <type_traits>
        template <class T> void reset(T* data) { clear<<<1, 1>>>(data); }
        template <int N> struct Size {};
        template <class T, int N> void reset(T*, Size<N>) { clear<<<1, 1>>>((Size<N>*)0); }
        struct Launcher { template <class T> void operator()(T a, T) { reset(&a); } };
        template <class T> struct Special { static void run() {} };
        template <class T> struct Special<T*> { static void run() { reset((int*)0); } };
        template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> void select() { reset((int*)0); }
        template <class T, class... None> void select(None...) {}";
    for host in [
        "void run() { reset(mystery()); }",
        "API void CALLBACK run(float* data) { clear<<<1, 1>>>(data); }",
        "void run(float* data) { if constexpr (MYSTERY) clear<<<1, 1>>>(data); }",
        "#define BOTH clear<<<1, 1>>>(a); if constexpr (MYSTERY) clear<<<1, 1>>>(b);\nvoid run(float* a, int* b) { BOTH }",
        "void run(float* data) { FOR_EACH(x, y) { clear<<<1, 1>>>(data); } }",
        "void run(float* data) { auto f = [&mystery, data] { clear<<<1, 1>>>(data); }; }",
        "void run(float* data) { clear<std::list<int>::value_type><<<1, 1>>>(nullptr); }",
        "void run() { std::visit([](auto* data) { clear<<<1, 1>>>(data); }, mystery); }",
        "API void CALLBACK run(float* data) { reset(data); }",
        "void run(float* data) { std::sort(a, b, Launcher()); }",
        "void run() { Special<Mystery>::run(); }",
        "void run() { select<Mystery>(); }",
        "void run() { if constexpr (std::is_same_v<float, Mystery>) reset((int*)0); }",
        "void run() { if constexpr (std::is_integral<Mystery>::value) Launcher()(0, 0); }",
        "void run() { reset((std::conditional_t<MYSTERY, int, float>*)0); }",
        "constexpr int n = MYSTERY; void run() { reset((char(*)[n + 1])0, Size<n>()); }",
        "void reset(float*); void run() { reset(mystery()); }",
    ] {
        check_error(
            &format!("{KERNEL}{helpers}{host}"),
            "error: cannot work out which kernels",
        );
    }
}

#[test]
fn a_member_of_an_object_from_nowhere_may_launch() {
    let found = messages(
        "template <class T> struct Job { void start() { clear<<<1, 1>>>((T*)0); } };
         void run(Queue& jobs) { jobs.front().start(); jobs.clear(); }",
    );
    assert!(
        found.contains("warning: cannot work out which kernels this use of `start`"),
        "{found}"
    );
    assert!(!found.contains("`clear`"), "{found}");
}

#[test]
fn a_doubtful_branch_matters_only_for_a_kernel_that_nothing_else_makes() {
    let host =
        "void run(int* a) { if constexpr (MYSTERY) clear<<<1, 1>>>(a); clear<<<1, 1>>>(a); }";
    assert_eq!(messages(host), "");
}

#[test]
fn an_unread_base_may_call_any_member() {
    let host =
        "template <class T> struct Layer : Plugin { void enqueue() { clear<T><<<1, 1>>>(0); } };
        void run() { new Layer<int>; }";
    let text = lower(&format!("{KERNEL}{host}"), &linux()).to_string();
    assert!(text.contains("@_Z5clearIiEvPT_("), "{text}");
}

#[test]
fn host_code_that_leads_to_no_kernel_template_is_not_read() {
    assert_eq!(
        messages("void run() { this is ++ not C++; } Mystery<int> object(1 +);"),
        ""
    );
}

#[test]
fn thrust_is_warned_of_once() {
    let found = messages("void run() { thrust::sort(a, b); thrust::reduce(a, b); }");
    assert_eq!(
        found.matches("the kernels that thrust launches").count(),
        1,
        "{found}"
    );
}

#[test]
fn a_host_container_has_its_real_size_or_is_refused() {
    let mesh = |member: &str| {
        format!(
            "#include <memory>\n#include <vector>\nstruct Mesh {{ {member}; long count; }};
             __global__ void draw(Mesh* mesh) {{ mesh->count = 0; static_assert(sizeof(Mesh) == 32); }}"
        )
    };
    lower(&mesh("std::vector<int> faces"), &linux());
    lower(
        &mesh("std::shared_ptr<int> a; std::unique_ptr<int[]> b"),
        &linux(),
    );
    check_error(&mesh("std::vector<bool> flags"), "exists only on the host");
}

#[test]
fn a_specialisation_without_a_pack_chooses_the_instance() {
    let source = format!(
        "{KERNEL}template <class... All> struct Last;
         template <class T, class... Rest> struct Last<T, Rest...> : Last<Rest...> {{}};
         template <class T> struct Last<T> {{ typedef T type; }};
         void run(Last<int, char>::type* data) {{ clear<<<1, 1>>>(data); }}"
    );
    assert!(
        lower(&source, &linux())
            .to_string()
            .contains("@_Z5clearIcEvPT_(")
    );
}

#[test]
fn host_code_instantiates_device_variables() {
    let source = "template <class T> __constant__ T table[4];
        void fill(int* from) { cudaMemcpyToSymbol(table<int>, from, 4); }";
    let text = lower(source, &linux()).to_string();
    assert!(text.contains("@_Z5tableIiE"), "{text}");
}

#[test]
fn a_table_of_unknown_type_keeps_its_kernels() {
    let host = "template <class T> void reset() { clear<T><<<1, 1>>>(0); }
        std::map<int, Action> table = {{1, reset<int>}, {2, [] { reset<float>(); }}};";
    assert_eq!(messages(host), "");
    let text = lower(&format!("{KERNEL}{host}"), &linux()).to_string();
    assert!(
        text.contains("@_Z5clearIiEvPT_(") && text.contains("@_Z5clearIfEvPT_("),
        "{text}"
    );
}

#[test]
fn a_kernel_in_a_missing_header_is_warned_of() {
    let found =
        messages("#include <mine.cuh>\nvoid run() { prepare(&mine<int>); mine<int><<<1, 1>>>(); }");
    assert!(
        found.contains("warning: kernel `mine` is launched but not declared"),
        "{found}"
    );
    assert!(found.contains("<mine.cuh>"), "{found}");
}
