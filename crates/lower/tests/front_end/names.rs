//! Symbol names. Each expected name is the one that nvcc 13.0 gives.

use crate::{Options, Stage, linux, lower, run};

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let module = lower(source, &linux());
    let kernels = module
        .symbols
        .functions()
        .filter(|(_, function)| function.is_kernel)
        .map(|(_, it)| &*it.name);
    let mut names: Vec<&str> = kernels
        .chain(module.symbols.globals().map(|(_, global)| &*global.name))
        .collect();
    names.sort_unstable();
    assert_eq!(names, expected);
}

#[test]
fn repeated_parts_become_back_references() {
    check(
        "struct S; __global__ void k(S*, const S*, S**, int (*)[3], void (*)(S*), int S::*, float4, float4*) {}",
        &["_Z1kP1SPKS_PS0_PA3_iPFvS0_EMS_i6float4PS9_"],
    );
    check(
        "namespace a::b { struct S {}; __global__ void k(S, S*) {} }",
        &["_ZN1a1b1kENS0_1SEPS1_"],
    );
}

#[test]
fn templates_spell_their_arguments_and_their_pattern() {
    let source = "#include <type_traits>
        enum E { A, B };
        template <class> struct Box {};
        template <class... T> __global__ void pack(T...) {}
        template <E, long, template <class> class W> __global__ void values(W<int>) {}
        template <class T, int N> __global__ void sized(typename std::enable_if<(N > 1), T>::type*, T (*)[N + 1]) {}
        template <class T> __global__ std::enable_if_t<std::is_integral<T>::value> whole(T) {}
        void host() {
            pack<<<1, 1>>>(1, 2.f); values<B, -3, Box><<<1, 1>>>({}); sized<int, 2><<<1, 1>>>(0, 0); whole<<<1, 1>>>(1);
        }";
    check(
        source,
        &[
            "_Z4packIJifEEvDpT_",
            "_Z5sizedIiLi2EEvPNSt9enable_ifIXgtT0_Li1EET_E4typeEPAplT0_Li1E_S1_",
            "_Z5wholeIiENSt9enable_ifIXsr3std11is_integralIT_EE5valueEvE4typeES1_",
            "_Z6valuesIL1E1ELln3E3BoxEvT1_IiE",
        ],
    );
}

#[test]
fn lambdas_are_numbered_within_their_function() {
    let source = "template <class F> __global__ void each(F f) { f(1); }
        template <class T> void apply(T x) { each<<<1, 1>>>([=] __device__(int) { return x; }); }
        int main() { each<<<1, 1>>>([] __device__(int) {}); each<<<1, 1>>>([] __device__(int) {}); apply(1.f); }";
    check(
        source,
        &[
            "_Z4eachIZ4mainEUliE0_EvT_",
            "_Z4eachIZ4mainEUliE_EvT_",
            "_Z4eachIZ5applyIfEvT_EUliE_EvS1_",
        ],
    );
}

#[test]
fn variables_are_mangled_unless_global() {
    let source = "static __device__ int plain; namespace n { __constant__ int nested; }
        extern \"C\" __global__ void k() {
            { __shared__ int tile; tile = 1; } { __shared__ int tile; tile = 2; }
            extern __shared__ int dynamic[]; dynamic[0] = 3;
        }";
    check(
        source,
        &[
            "_ZN1n6nestedE",
            "_ZZ1kE4tile",
            "_ZZ1kE4tile_0",
            "dynamic",
            "k",
            "plain",
        ],
    );
}

#[test]
fn requested_instances_are_reported_by_symbol() {
    let options = Options {
        instantiate: vec!["fill<float, 4>".to_owned()],
        ..linux()
    };
    let output = run(
        "template <class T, int N> __global__ void fill(T* p) { *p = N; }",
        &options,
        Stage::Ir,
    );
    assert_eq!(output.lowered_names, ["_Z4fillIfLi4EEvPT_"]);
}

/// These are nvcc's names, but for the hash that it puts into the name of the namespace.
#[test]
fn a_static_template_argument_lies_in_a_namespace_of_the_file() {
    let source = "namespace n { struct S {}; static __device__ int v; }
        static __device__ void f(n::S) {}
        static __device__ void g(n::S) {}
        template <void (*F)(n::S), void (*G)(n::S)> __global__ void k(n::S*, n::S*) {}
        template <int* P> __global__ void p(n::S*, n::S*) {}";
    let options = Options {
        instantiate: vec!["k<f, g>".to_owned(), "p<&n::v>".to_owned()],
        ..linux()
    };
    assert_eq!(
        run(source, &options, Stage::Ir).lowered_names,
        [
            "_Z1kIXadL_ZN11_INTERNAL_11fEN1n1SEEEXadL_ZNS0_1gES2_EEEvPS2_S3_",
            "_Z1pIXadL_ZN11_INTERNAL_11n1vEEEEvPNS1_1SES3_"
        ]
    );
}

#[test]
fn the_types_of_thrust_and_cub_name_the_target() {
    check(
        "#include <cub/cub.cuh>\n#include <cuda/std/complex>\n#include <thrust/complex.h>
        __global__ void k(thrust::complex<float>, cuda::std::complex<double>, cub::KeyValuePair<int, float>) {}",
        &["_Z1kN6thrust23THRUST_300001_SM_900_NS7complexIfEEN4cuda3std3__47complexIdEEN3cub17CUB_300001_SM_90012KeyValuePairIifEE"],
    );
}
