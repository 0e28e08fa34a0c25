//! Rules of C++ that show at compile time. Each source states its own answers in `static_assert`s.
//! The rules that show only at run time are in `tests/cases/cxx`.

use warpcc_lower::Options;
use warpcc_preprocess::Standard;

use crate::{linux, lower};

/// A `static_assert` outside device code is passed over if it cannot be evaluated, so the
/// `assertions` go into a kernel.
#[track_caller]
fn check_in(standard: Standard, declarations: &str, assertions: &[&str]) {
    let body: String = assertions
        .iter()
        .map(|it| format!("static_assert({it}, \"\");\n"))
        .collect();
    let source =
        format!("#include <type_traits>\n{declarations}\n__global__ void kernel() {{\n{body}}}");
    lower(
        &source,
        &Options {
            standard,
            ..linux()
        },
    );
}

#[track_caller]
fn check(declarations: &str, assertions: &[&str]) {
    check_in(Standard::Cpp17, declarations, assertions);
}

#[test]
fn a_literal_takes_the_first_type_that_holds_it() {
    check(
        "template <class T, class U> constexpr bool is(U) { return std::is_same_v<T, U>; }",
        &[
            "is<int>(2147483647)",
            "is<long>(2147483648)",
            "is<unsigned>(0x80000000)",
            "is<unsigned long>(1ul)",
            "is<char>('a')",
        ],
    );
}

#[test]
fn operands_meet_on_the_usual_type() {
    check(
        "template <class T, class U> constexpr bool is(U) { return std::is_same_v<T, U>; }
         struct Bits { unsigned narrow : 31, whole : 32; };
         enum Wide { big = 1u << 31 };",
        &[
            "is<int>('a' + true)",
            "is<long>(1l + 1u)",
            "is<unsigned long long>(1ll + 1ul)",
            "is<float>(1ull * 1.f)",
            "is<int>(1 << 1ul)",
            "is<int>(Bits{}.narrow + 0)",
            "is<unsigned>(Bits{}.whole + 0)",
            "is<unsigned>(big + 0)",
        ],
    );
}

#[test]
fn a_computed_zero_is_no_null_pointer() {
    check(
        "constexpr int take(long) { return 1; }
         constexpr int take(char*) { return 2; }
         template <int N> constexpr int pass() { return take(N); }",
        &["pass<0>() == 1", "take(nullptr) == 2"],
    );
}

#[test]
fn a_member_that_only_moves_deletes_its_owners_copy() {
    check(
        "struct Unique { Unique(Unique&&) = default; };
         struct Owner { Unique unique; };",
        &[
            "!std::is_copy_constructible_v<Owner>",
            "std::is_move_constructible_v<Owner>",
        ],
    );
}

#[test]
fn a_definition_may_spell_a_dependent_expression_differently() {
    check(
        "template <class T> struct Box {
             template <class U> static constexpr bool holds = std::is_same_v<T, U>;
             template <class U> static constexpr std::enable_if_t<holds<U>, int> put(U);
         };
         template <class T> template <class U>
         constexpr std::enable_if_t<Box<T>::template holds<U>, int> Box<T>::put(U) { return 7; }

         template <class... T> constexpr std::enable_if_t<(sizeof(T) + ...) == 2, int> pair(T...);
         template <class... T> constexpr std::enable_if_t<(sizeof(T)+...) == 2, int> pair(T...) { return 8; }",
        &["Box<int>::put(1) == 7", "pair('a', 'b') == 8"],
    );
}

#[test]
fn a_pointer_to_const_does_not_match_a_function() {
    check(
        "template <class T> constexpr int kind(const T*) { return 1; }
         template <class R> constexpr int kind(R (*)()) { return 2; }
         constexpr int function() { return 0; }",
        &["kind(function) == 2"],
    );
}

#[test]
fn class_arguments_are_deduced_by_constructors_and_guides() {
    check(
        "#include <array>
         template <class T> struct Box { constexpr Box(T) {} };
         Box(char) -> Box<int>;",
        &[
            "std::is_same_v<decltype(Box(1.f)), Box<float>>",
            "std::is_same_v<decltype(Box('a')), Box<int>>",
            "std::is_same_v<decltype(Box(Box(1.f))), Box<float>>",
            "std::array{1, 2, 3}.size() == 3",
        ],
    );
}

#[test]
fn typedefs_and_fields_carry_their_own_alignment() {
    check(
        "typedef float __attribute__((aligned(16))) wide;
         struct Spread { char tag; wide value; };
         struct Tight { char tag; int value __attribute__((packed)); };",
        &[
            "alignof(wide) == 16",
            "sizeof(Spread) == 32",
            "sizeof(Tight) == 5",
        ],
    );
}

#[test]
fn the_more_constrained_overload_wins() {
    check_in(
        Standard::Cpp20,
        "template <class T> concept Number = std::is_arithmetic_v<T>;
         template <class T> concept Integer = Number<T> && std::is_integral_v<T>;
         template <class T> concept Sized = requires(T t) { { t.size() } -> Integer; };
         struct Empty { constexpr int size() const { return 0; } };
         template <Number T> constexpr int kind(T) { return 1; }
         constexpr int kind(Integer auto) { return 2; }
         template <class T> requires Sized<T> constexpr int kind(T) { return 3; }
         constexpr int kind(auto) { return 4; }",
        &[
            "kind(1.f) == 1",
            "kind(1) == 2",
            "kind(Empty{}) == 3",
            "kind(nullptr) == 4",
        ],
    );
}

#[test]
fn one_equality_serves_both_orders_and_inequality() {
    check_in(
        Standard::Cpp20,
        "struct Point { int x, y; constexpr bool operator==(const Point&) const = default; };
         struct Id { int value; constexpr bool operator==(int other) const { return value == other; } };",
        &["Point(1, 2) == Point(1, 2)", "Point(1, 2) != Point(1, 3)", "4 == Id{4}", "5 != Id{4}"],
    );
}

#[test]
fn a_macro_can_expand_to_a_loop_pragma() {
    let source = "#define ROLLED #pragma unroll 1
        __global__ void kernel(int* out) {
            ROLLED
            for (int i = 0; i < 4; i++) out[i] = i;
        }";
    assert!(
        lower(source, &linux())
            .to_string()
            .contains("llvm.loop.unroll")
    );
}

#[test]
fn a_private_base_is_no_conversion() {
    check(
        "struct B {}; struct Hidden : private B {}; struct Open : B {};",
        &[
            "!std::is_convertible_v<Hidden*, B*>",
            "!std::is_convertible_v<Hidden&, B&>",
            "std::is_convertible_v<Open*, B*>",
            "std::is_base_of_v<B, Hidden>",
        ],
    );
}

#[test]
fn narrowing_fails_a_substitution() {
    check(
        "template <class T, class U, class = void> constexpr bool fits = false;
         template <class T, class U> constexpr bool fits<T, U, std::void_t<decltype(T{std::declval<U>()})>> = true;
         struct Plain { int x; }; struct Made { Made(int); };",
        &[
            "!fits<int, double> && !fits<float, double> && !fits<float, int>",
            "!fits<unsigned, int> && !fits<int, unsigned> && !fits<bool, char>",
            "!fits<Plain, long> && !fits<Made, long>",
            "fits<long, unsigned> && fits<double, float> && fits<Plain, short> && fits<Made, bool>",
        ],
    );
}

#[test]
fn the_condition_of_noexcept_is_evaluated() {
    check(
        "__device__ void loud() noexcept(false);
         template <class T> __device__ void small(T x) noexcept(sizeof(x) < 4);
         struct Loud { Loud(Loud&&); }; struct Holder { Loud part; };
         struct Quiet { Quiet(Quiet&&) noexcept; }; struct Keeper { Quiet part; };",
        &[
            "!noexcept(loud()) && noexcept(small('a')) && !noexcept(small(1))",
            "!std::is_nothrow_move_constructible_v<Holder>",
            "std::is_nothrow_move_constructible_v<Keeper>",
        ],
    );
}

#[test]
fn a_consteval_call_is_evaluated_while_compiling() {
    let source = "consteval int when() { return std::is_constant_evaluated() ? 111 : 222; }
        __global__ void kernel(int* out) { *out = when(); }";
    let options = Options {
        standard: Standard::Cpp20,
        ..linux()
    };
    let text = lower(source, &options).to_string();
    assert!(
        text.contains("store i32 111") && !text.contains("222"),
        "{text}"
    );
}

#[test]
fn the_bit_counts_of_gcc_are_constant() {
    check(
        "",
        &[
            "__builtin_popcount(0xf1) == 5 && __builtin_popcountll(~0ull) == 64",
            "__builtin_clz(1) == 31 && __builtin_clzl(1) == 63 && __builtin_clzll(1ull << 40) == 23",
            "__builtin_bswap32(0x11223344) == 0x44332211",
            "__builtin_ctz(8) == 3 && __builtin_ctzll(1ull << 40) == 40",
        ],
    );
}

#[test]
fn a_variable_template_can_name_itself() {
    check(
        "template <int N, int M> constexpr int v = v<N - 1, 2 * M>;
         template <int M> constexpr int v<0, M> = M;",
        &["v<3, 1> == 8"],
    );
}

#[test]
fn a_constraint_tells_two_members_apart() {
    check_in(
        Standard::Cpp20,
        "template <class T> struct S {
             static constexpr int f() requires(sizeof(T) == 1) { return 1; }
             static constexpr int f() { return 2; }
         };",
        &["S<char>::f() == 1", "S<int>::f() == 2"],
    );
}

#[test]
fn an_unread_header_brings_in_the_common_parts_of_the_library() {
    check("#include <iostream>", &["std::less<int>()(1, 2)"]);
}

#[test]
fn a_generic_lambda_captures_no_name_that_it_declares_anew() {
    check(
        "constexpr int sizes(int a, int b, int i, int j, double wide) {
             auto few = [=](auto n) { int b = n; for (int i = 0; i < n; ++i) b += i; return a + b + sizeof(wide); };
             auto all = [=](auto n) { { int b = n; } for (int i = 0; i < n; ++i) {} for (int j = 0; j;) ; return b + i + j; };
             return sizeof(few) * 100 + sizeof(all) + all(0);
         }",
        &["sizes(0, 1, 2, 3, 0) == 418"],
    );
}

#[test]
fn a_base_is_not_dependent_for_having_a_default_argument() {
    check(
        "constexpr int size = 1;
         template <class T, class Pointer = T*> struct Base { static constexpr int size = 2; };
         struct Plain : Base<int> { static constexpr int seen = size; };
         template <class T> struct Dependent : Base<T> { static constexpr int seen = size; };",
        &["Plain::seen == 2", "Dependent<int>::seen == 1"],
    );
}

#[test]
fn declarations_that_differ_in_their_constraints_are_of_different_templates() {
    check_in(
        Standard::Cpp20,
        "template <class T> concept Narrow = sizeof(T) == 4;
         template <class T> concept Wide = sizeof(T) == 8;
         template <class T> requires(sizeof(T) == 4) constexpr int size(T);
         template <class T> requires(sizeof(T) == 8) constexpr int size(T) { return 8; }
         template <class U> requires(sizeof(U) == 4) constexpr int size(U) { return 4; }
         struct Sizes {
             template <Narrow T> static constexpr int of(T);
             template <Wide T> static constexpr int of(T);
         };
         template <Wide T> constexpr int Sizes::of(T) { return 8; }
         template <Narrow U> constexpr int Sizes::of(U) { return 4; }",
        &[
            "size(1) == 4",
            "size(1.0) == 8",
            "Sizes::of(1) == 4",
            "Sizes::of(1.0) == 8",
        ],
    );
}

#[test]
fn a_partial_specialisation_defines_only_the_one_with_its_constraints() {
    check_in(
        Standard::Cpp20,
        "template <class T> struct Box { static constexpr int size = 0; };
         template <class T> requires(sizeof(T) == 4) struct Box<T>;
         template <class T> requires(sizeof(T) == 8) struct Box<T>;
         template <class U> requires(sizeof(U) == 4) struct Box<U> { static constexpr int size = 4; };
         template <class T> concept Complete = requires { sizeof(T); };",
        &["Box<int>::size == 4", "Box<char>::size == 0", "!Complete<Box<double>>"],
    );
}

#[test]
fn an_immediate_union_keeps_the_bytes_in_the_padding_of_another_member() {
    check_in(
        Standard::Cpp20,
        "union Word { struct { char low; int high; } parts; long long whole; };
         consteval Word word() { return {.whole = 0x1122334455667788}; }
         constexpr long long whole() { return word().whole; }",
        &["whole() == 0x1122334455667788"],
    );
}

#[test]
fn a_default_initialiser_in_an_anonymous_member_is_constant() {
    check_in(
        Standard::Cpp20,
        "struct Chain { int a = 3; union { int b = a + 1; }; struct { int c = b + 1, d = c + a; }; };",
        &["Chain().d == 8", "Chain{20}.d == 42"],
    );
}

#[test]
fn renaming_parameters_does_not_change_a_constraint() {
    check_in(
        Standard::Cpp20,
        "template <class T> requires requires(T a, int i) { a + i; } constexpr int sum(T);
         template <class U> requires requires(U b, int j) { b + j; } constexpr int sum(U) { return 1; }
         template <class T> constexpr int wide(T x) requires(sizeof(x) > 1);
         template <class U> constexpr int wide(U y) requires(sizeof(y) == 1) { return 2; }
         template <class U> constexpr int wide(U y) requires(sizeof(y) > 1) { return 3; }
         template <class T> requires(__is_same(T, int)) constexpr int same(T);
         template <class U> requires(__is_same(U, int)) constexpr int same(U) { return 4; }
         template <class X> struct Box {
             template <class T> requires requires(T a, X x) { a * x; } static constexpr int of(T);
             template <class T> requires requires(T a) { *a; } static constexpr int of(T);
         };
         template <class Y> template <class U> requires requires(U b) { *b; }
         constexpr int Box<Y>::of(U) { return 5; }
         template <class Y> template <class U> requires requires(U b, Y y) { b * y; }
         constexpr int Box<Y>::of(U) { return 6; }",
        &[
            "sum(1) == 1",
            "wide('a') == 2",
            "wide(1) == 3",
            "same(1) == 4",
            "Box<int>::of(\"\") == 5",
            "Box<int>::of(1) == 6",
        ],
    );
}

#[test]
fn members_that_differ_in_their_constraints_are_different_functions() {
    check_in(
        Standard::Cpp20,
        "template <class T> struct Box {
             int value = 1;
             Box() = default;
             Box(const Box&) requires(sizeof(T) == 1) = default;
             constexpr Box(const Box&) : value(5) {}
             static constexpr int size() requires(sizeof(T) == 1);
             static constexpr int size() requires(sizeof(T) == 4);
         };
         template <class U> constexpr int Box<U>::size() requires(sizeof(U) == 4) { return 4; }
         template <class U> constexpr int Box<U>::size() requires(sizeof(U) == 1) { return 1; }
         template <class T> constexpr int copied() { Box<T> a; Box<T> b(a); return b.value; }
         template <class T> struct Guard {
             ~Guard() requires(sizeof(T) == 1) = default;
             __device__ ~Guard() {}
         };",
        &[
            "copied<char>() == 1",
            "copied<int>() == 5",
            "Box<char>::size() == 1",
            "Box<int>::size() == 4",
            "std::is_trivially_destructible_v<Guard<char>>",
            "!std::is_trivially_destructible_v<Guard<int>>",
        ],
    );
}

#[test]
fn noexcept_counts_the_destructor_of_the_result() {
    check(
        "struct Loud { Loud() noexcept; ~Loud() noexcept(false); };
         struct Quiet { Quiet() noexcept; ~Quiet(); };
         Loud make() noexcept; Loud& find() noexcept;",
        &[
            "!noexcept(Loud())",
            "!noexcept(make())",
            "noexcept(find())",
            "noexcept(Quiet())",
        ],
    );
}

#[test]
fn a_requirement_can_demand_noexcept() {
    check_in(
        Standard::Cpp20,
        "void take(int); void take(float) noexcept;
         template <class T> concept Safe = requires(T value) { { take(value) } noexcept; };",
        &["Safe<float>", "!Safe<int>"],
    );
}

#[test]
fn a_number_goes_to_the_literal_operator_of_its_own_kind() {
    check_in(
        Standard::Cpp20,
        "constexpr int operator\"\"_raw(const char* text) { return text[0]; }
         constexpr int operator\"\"_both(const char* text) { return text[0]; }
         constexpr int operator\"\"_both(unsigned long long) { return 9; }",
        &["0_raw == '0'", "0_both == 9", "1.5_both == '1'"],
    );
}

#[test]
fn traits_look_at_every_part_of_a_class() {
    check_in(
        Standard::Cpp20,
        "struct Assigned { Assigned& operator=(const Assigned&); };
         struct Holder { Assigned part; };
         struct Moved { Moved(Moved&&) = default; Moved(const Moved&) = delete; };
         union Union { int x; };
         struct Empty {};
         struct Shared : virtual Empty {};",
        &[
            "!__is_trivially_copyable(Holder)",
            "__is_trivially_copyable(Moved)",
            "!__is_base_of(Union, Union)",
            "!__is_standard_layout(Shared)",
        ],
    );
}

#[test]
fn only_the_namespace_after_inline_is_inline() {
    check_in(
        Standard::Cpp20,
        "namespace outer::inline inner { constexpr int pick(int) { return 1; } }
         constexpr int pick(long) { return 2; }",
        &["pick(0) == 2", "outer::pick(0) == 1"],
    );
}
