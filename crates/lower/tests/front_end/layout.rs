//! Sizes and offsets, asserted in the source itself. GCC accepts the assertions for Linux.

use crate::{linux, lower, options_for};

#[test]
fn classes_follow_the_itanium_abi() {
    let source = "
        struct Empty {};
        struct OnEmpty : Empty { int x; };
        struct Apart : Empty { Empty member; char x; };
        struct Plain { int a; char b; };
        struct AfterPlain : Plain { char c; };
        struct Built { Built(); int a; char b; };
        struct InPadding : Built { char c; };
        struct Virtual { virtual void f(); char a; };
        struct VirtualFirst : Plain, Virtual {};
        struct Shared : virtual Plain { char c; };
        static_assert(sizeof(Empty) == 1 && sizeof(OnEmpty) == 4 && sizeof(Apart) == 3);
        static_assert(sizeof(AfterPlain) == 12 && sizeof(InPadding) == 8);
        static_assert(sizeof(VirtualFirst) == 24 && sizeof(Shared) == 24);
        __device__ Plain kept;";
    assert_eq!(
        lower(source, &linux())
            .symbols
            .globals()
            .next()
            .unwrap()
            .1
            .shape
            .size,
        8
    );
}

#[test]
fn bit_fields_follow_the_host() {
    let size_of_pair = |host: &str| {
        let source = "struct S { char a : 3; int b : 5; }; __device__ S s;";
        lower(source, &options_for(host))
            .symbols
            .globals()
            .next()
            .unwrap()
            .1
            .shape
            .size
    };
    assert_eq!(
        (
            size_of_pair("aarch64-unknown-linux-gnu"),
            size_of_pair("x86_64-pc-windows-msvc")
        ),
        (4, 8)
    );
}
