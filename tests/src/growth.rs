//! Programs in which two sizes multiply, so that the plain way to compile them is quadratic.

use crate::simulate::{Shape, assert_answer};
use crate::support::{assert_holds, trials};
use libtest_mimic::Trial;
use warpcc::{Options, Source};

pub fn trials() -> Vec<Trial> {
    trials![
        the_local_variables_of_many_cases_stay_in_registers,
        many_variables_that_meet_after_many_cases_stay_in_memory,
        many_values_leave_a_loop_by_two_exits,
        many_returns_from_a_loop_destroy_what_was_made,
        many_labels_past_many_destructors_meet_a_limit,
        each_of_many_partial_specialisations_is_found,
    ]
}

const ONE_THREAD: Shape = Shape {
    grid: [1, 1, 1],
    block: [1, 1, 1],
    shared_bytes: 0,
};

const GUARD: &str = "struct Guard { unsigned* count; __device__ ~Guard() { ++*count; } };";

fn each(count: u32, line: impl Fn(u32) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// In `body`, `zero` is a value that the compiler cannot know.
fn program(declarations: &str, body: &str) -> Source {
    let head = r#"extern "C" __global__ void test(const unsigned* in, unsigned* out)"#;
    let text = format!("{declarations}\n{head} {{\nconst unsigned zero = out[0];\n{body}}}\n");
    Source::new("large.cu", text)
}

#[track_caller]
fn check(source: Source, expected: &[u32]) -> String {
    let ptx = warpcc::compile(source, &Options::default()).unwrap().ptx;
    assert_answer(&ptx, ONE_THREAD, expected, "warpcc");
    ptx
}

fn the_local_variables_of_many_cases_stay_in_registers() {
    let cases = each(500, |index| {
        format!(
            "case {index}: {{ unsigned v = {index}; if (out[2] == 0) v += out[1] = 5; out[0] = v; break; }}"
        )
    });
    let body = format!("switch (zero + 321) {{\n{cases}}}\n");
    assert!(!check(program("", &body), &[326, 5]).contains(".local"));
}

fn many_variables_that_meet_after_many_cases_stay_in_memory() {
    let body = |count| {
        let variables = each(count, |index| format!("unsigned v{index} = {index};"));
        let cases = each(count, |index| {
            format!("case {index}: v{index} = 1000; break;")
        });
        let sum = each(count, |index| format!("sum += v{index};"));
        format!(
            "{variables}switch (zero + 7) {{\n{cases}}}\nunsigned sum = 0;\n{sum}out[0] = sum;\n"
        )
    };
    for (count, is_in_memory) in [(60, false), (600, true)] {
        let ptx = check(program("", &body(count)), &[(0..count).sum::<u32>() + 993]);
        assert_eq!(ptx.contains(".local"), is_in_memory);
    }
    let options = Options {
        pass_controls: vec!["-pass-remarks-missed=sroa".to_owned()],
        ..Options::default()
    };
    let remarks = warpcc::compile(program("", &body(600)), &options)
        .unwrap()
        .diagnostics;
    assert_holds(
        &remarks[0].message,
        "stays in local memory, because too many variables meet",
    );
}

fn many_values_leave_a_loop_by_two_exits() {
    let variables = each(100, |index| format!("unsigned v{index} = zero;"));
    let updates = each(100, |index| format!("v{index} += i * {index};"));
    let uses = each(100, |index| {
        format!("if (out[0] == 2) out[{index} + 1] = v{index};")
    });
    let body = format!(
        "{variables}for (unsigned i = 0;; i++) {{\n{updates}
            if (out[200 + i] != 0) {{ out[0] = 1; break; }}
            if (i * i > zero + 4) {{ out[0] = 2; break; }}
        }}\n{uses}"
    );
    let expected = [2].into_iter().chain((0..100).map(|index| 6 * index));
    check(program("", &body), &expected.collect::<Vec<_>>());
}

fn many_returns_from_a_loop_destroy_what_was_made() {
    let steps = each(300, |index| {
        format!(
            "Guard g{index}{{out + out[i + 9] + {index} % 2}}; if (i == 1 && zero + 100 == {index}) return;"
        )
    });
    let other_loop =
        "unsigned own[8];\n#pragma unroll\nfor (int i = 0; i < 8; i++) own[i] = out[i + 20] + i;";
    let body = format!(
        "{other_loop}\nout[2] = own[5];\nfor (unsigned i = 0; i < zero + 3; i++) {{\n{steps}}}\n"
    );
    let ptx = check(program(GUARD, &body), &[150 + 51, 150 + 50, 5]);
    assert!(!ptx.contains(".local"));
}

fn many_labels_past_many_destructors_meet_a_limit() {
    let source = |count| {
        let guards = each(count, |index| format!("Guard g{index}{{out}};"));
        let jumps = each(count, |index| {
            format!("if (zero + 3 == {index}) goto l{index};")
        });
        let labels = each(count, |index| format!("l{index}: out[1]++;"));
        program(GUARD, &format!("{{\n{guards}{jumps}}}\n{labels}"))
    };
    check(source(45), &[45, 42]);
    let refusal = warpcc::compile(source(300), &Options::default()).unwrap_err();
    assert_holds(
        &refusal.to_string(),
        "destructor calls than the limit of 65536",
    );
    assert_eq!(refusal.diagnostics.len(), 1);
}

fn each_of_many_partial_specialisations_is_found() {
    let numbered = each(200, |index| {
        format!(
            "template <class T> struct Pick<T, {index}> {{ enum {{ value = {index} + 10 }}; }};"
        )
    });
    let templates = format!(
        "template <class T, long N> struct Pick {{ enum {{ value = 1 }}; }};
        template <long N> struct Pick<char, N>;
        {numbered}
        template <long N> struct Pick<char, N> {{ enum {{ value = 2 }}; }};
        template <class T, long N> struct Pick<T*, N> {{ enum {{ value = 3 }}; }};
        template <class T> struct Pick<T*, 7> {{ enum {{ value = 4 }}; }};
        template <class T> struct Box {{}};
        template <class T, long N> struct Pick<Box<T>, N> {{ enum {{ value = 5 }}; }};
        template <long N> struct Pick<Box<char>, N> {{ enum {{ value = 6 }}; }};"
    );
    let uses = [
        "int, 500",
        "char, 500",
        "int*, 500",
        "int*, 7",
        "int, 150",
        "Box<int>, 500",
        "Box<char>, 500",
    ];
    let body = each(7, |index| {
        format!("out[{index}] = Pick<{}>::value;", uses[index as usize])
    });
    check(program(&templates, &body), &[1, 2, 3, 4, 160, 5, 6]);
}
