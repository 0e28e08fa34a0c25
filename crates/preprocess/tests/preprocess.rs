//! The preprocessor from outside: source text in, tokens or rendered errors out.

use warpcc_preprocess::{
    Dialect, Library, LibraryHeader, MacroOption, Options, Platform, Preprocessed, decode_source,
    preprocess, print_text,
};
use warpcc_source::{FileOrigin, Session};

struct OneHeader;

impl Library for OneHeader {
    fn find(&self, name: &str) -> Option<LibraryHeader> {
        (name == "ours.h").then(|| self.header(7))
    }

    fn header(&self, id: usize) -> LibraryHeader {
        LibraryHeader {
            ndebug_macros: &[],
            id,
            includes: &[],
            macros: &["TWICE(x) (2 * x)"],
        }
    }

    fn prelude(&self, _dialect: Dialect) -> &'static [&'static str] {
        &[]
    }
}

fn run(source: &str) -> (Session, Preprocessed) {
    let headers = [
        ("once.h", "#pragma once\nonce"),
        ("guard.h", "#ifndef G\n#define G\nguard\n#endif"),
        ("self.h", "#include \"self.h\""),
    ];
    let options = Options {
        platform: Some(Platform {
            cuda_arch: 900,
            ..Platform::default()
        }),
        macros: vec![MacroOption::Define("GIVEN(x)=x+1".to_owned())],
        headers: headers
            .map(|(name, text)| (name.to_owned(), text.to_owned()))
            .into(),
        ..Options::default()
    };
    let mut session = Session::new();
    let main = session
        .sources
        .add("main.cu", source.to_owned(), FileOrigin::Main)
        .unwrap();
    let output = preprocess(&mut session, main, &options, &OneHeader);
    (session, output)
}

#[track_caller]
fn check(source: &str, expected: &str) {
    let (session, output) = run(source);
    assert_eq!(session.render_diagnostics(), "");
    let spellings: Vec<_> = output
        .tokens
        .iter()
        .map(|token| token.spelling(&session.names))
        .collect();
    assert_eq!(spellings.join(" ").trim(), expected);
}

#[track_caller]
fn check_error(source: &str, expected: &str) {
    let rendered = run(source).0.render_diagnostics();
    assert!(rendered.contains(expected), "{rendered}");
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    check("#define x (x + y)\n#define y x\nx y", "( x + x ) ( x + y )");
    check(
        "#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)",
        "2 * 9 * g",
    );
    check("#define id(a) a\n#define n n 1\nid(id(n)) id", "n 1 id");
}

#[test]
fn arguments_expand_unless_pasted_or_quoted() {
    check(
        "#define E\n#define s(a) #a\n#define x(a) s(a)\nx(a E+b)",
        "\"a +b\"",
    );
    check(
        "#define N 4\n#define cat(a, b) a##b\n#define via(a, b) cat(a, b)\ncat(v, N) via(v, N) cat(,) cat(,x) cat(<,<)",
        "vN v4 x <<",
    );
    check(
        "#define s(a) #a\ns( a  +\n\"b\\n\" ) s()",
        r#""a + \"b\\n\"" """#,
    );
    check(
        "GIVEN(2) __CUDA_ARCH__ __LINE__ __COUNTER__ __COUNTER__ __INCLUDE_LEVEL__",
        "2 + 1 900 1 0 1 0",
    );
}

#[test]
fn quoting_escapes_only_what_is_inside_literals() {
    check("#define s(a) #a\ns(done\\n '\\n')", r#""done\n '\\n'""#);
}

#[test]
fn variadic_macros_can_drop_their_comma() {
    check(
        "#define p(f, ...) q(f, ##__VA_ARGS__)\np(1) p(1, 2, 3)",
        "q ( 1 ) q ( 1 , 2 , 3 )",
    );
    check(
        "#define p(f, ...) q(f __VA_OPT__(,) __VA_ARGS__)\np(1) p(1, 2)",
        "q ( 1 ) q ( 1 , 2 )",
    );
    check(
        "#define s(...) #__VA_ARGS__\n#define p(f, ...) s(f, ##__VA_ARGS__)\np(1, 2) p(1,2)",
        r#""1, 2" "1,2""#,
    );
    check("#define p(rest...) [rest]\np() p(1, 2)", "[ ] [ 1 , 2 ]");
}

#[test]
fn conditions_follow_the_rules_of_c() {
    check(
        "#if -1 < 0u\nno\n#elif 0 && 1 / 0\nno\n#elif defined __CUDACC__ and 'a' == 97 ? 2 : 0\nyes\n#else\nno\n#endif",
        "yes",
    );
    check(
        "#if 0\ndon't\n#if 1\n#else\n#endif\n#else\nyes\n#endif",
        "yes",
    );
    check(
        "#if __has_include(<ours.h>) && !__has_include(\"absent.h\")\nyes\n#endif",
        "yes",
    );
    check(
        "#ifndef __device__\n#define __device__\n#endif\n__device__",
        "__device__",
    );
}

#[test]
fn hidden_text_ends_only_at_a_real_directive() {
    for hidden in [
        "plain; it's \"text\"",
        "a /* b\n#else\n*/ c",
        "a // b \\\n#else",
        "a \\\n#else",
        "u8R\"x(\n#else\n)x\"",
        "\"/*\" '\"' // /*",
        "a #else\n#\nelse",
        "b\n  %: if 1\n#else\n/**/ #endif",
    ] {
        for blank_lines in 0..40 {
            let hidden = "\n".repeat(blank_lines) + hidden;
            check(&format!("#if 0\n{hidden}\n#else\nshown\n#endif"), "shown");
        }
    }
}

#[test]
fn a_macro_finds_its_arguments_on_later_lines_wherever_it_stands() {
    for count in 0..300 {
        let source = format!("#define F(x) x\n{}F\n\n(\nb)", "a\n".repeat(count));
        check(&source, &("a ".repeat(count) + "b"));
    }
}

#[test]
fn headers_are_read_once_and_unknown_ones_are_remembered() {
    check(
        "#include \"once.h\"\n#include <once.h>\n#include \"guard.h\"\n#include \"guard.h\"",
        "once guard",
    );
    check(
        "TWICE(1)\n#include \"ours.h\"\nTWICE(1)",
        "TWICE ( 1 ) ( 2 * 1 )",
    );
    let (_, output) = run("#include <mpi.h>\n#include \"unistd.h\"");
    assert_eq!(
        output
            .missing_headers
            .iter()
            .map(|header| &*header.name)
            .collect::<Vec<_>>(),
        ["mpi.h", "unistd.h"]
    );
    check_error(
        "#include \"mine.h\"",
        "main.cu:1:10: error: cannot find the header `mine.h`",
    );
}

#[test]
fn pragmas_become_tokens_or_side_tables() {
    check(
        "#define N 4\n#pragma unroll N\nfor _Pragma(\"nounroll\") do\n#pragma omp for",
        "#pragma unroll 4  for #pragma unroll 1  do",
    );
    let (_, output) = run("a\n#pragma pack(push, 2)\nb\n#pragma pack(pop)\nc");
    assert_eq!(
        [0, 1, 2].map(|index| output.pack_at(index)),
        [None, Some(2), None]
    );
}

#[test]
fn files_may_be_saved_in_many_ways() {
    check(
        "#define A 1 \\\r\n + 2\r\nA fo\\\r\no // x \\\r\n hidden\r\n\x0cR\"(a\r\nb)\"",
        "1 + 2 foo R\"(a\nb)\"",
    );
    check(&decode_source(b"\xef\xbb\xbfa /* \xe9\xd6\xd0 */ b"), "a b");
    check(&decode_source(b"\xff\xfea\0+\0"), "a +");
    check(
        "größe a<::b> 1'0e+1 .5 a..b",
        "größe a < :: b > 1'0e+1 .5 a . . b",
    );
    check_error("x = \u{201c}a\u{201d};", "a smart quote (U+201C)");
    check_error("int\u{a0}x;", "a no-break space");
    check_error("#define\u{a0}N 4", "a no-break space");
    check_error("#include \u{201c}a.h\u{201d}", "a smart quote");
    check_error("#if 2\u{a0}> 1\n#endif", "a no-break space");
}

#[test]
fn limits_are_named() {
    check_error("#include \"self.h\"", "limit of 200");
    check_error(
        &format!("#if {}1\n#endif", "(".repeat(1000)),
        "limit of 256",
    );
    check_error(
        &format!("#define d(x) {}\nd(d(d(d(d(1)))))", "x ".repeat(200)),
        "limit of 20000000 tokens",
    );
    let (long, copies) = (
        "a".repeat(100_000),
        format!("#define d(x) {}\n", "x ".repeat(200)),
    );
    check_error(
        &format!("{copies}d(d(\"{long}\"))"),
        "limit of 20000000 tokens",
    );
    check_error(
        &format!("{copies}#define q(x) #x\n#define s(x) q(x)\ns(d(d({long})))"),
        "limit of 1048576 bytes",
    );
}

#[test]
fn errors_point_at_their_line() {
    check_error(
        "#line 40 \"other.cu\"\n#error no way",
        "other.cu:40:2: error: #error no way",
    );
    check_error(
        "a\n/* b",
        "main.cu:2:1: error: this comment is never closed",
    );
    check_error(
        "#if 1\n",
        "main.cu:1:2: error: this conditional has no `#endif`",
    );
    check_error("#define f(a) a\nf(1, 2)", "takes 1 argument but is given 2");
}

#[test]
fn printed_text_keeps_tokens_apart() {
    let (session, output) = run("#define P +\n#define E\nint a = 1 P+b>>2;\n  -E-c;");
    assert_eq!(
        print_text(&session, &output.tokens),
        "int a = 1 + +b>>2;\n  - -c;\n"
    );
}
