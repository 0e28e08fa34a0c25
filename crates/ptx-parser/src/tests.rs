//! Parsing is checked by printing what was parsed.

use warpcc_ptx::{Operand, Statement};

use crate::parse;

const HEAD: &str = ".version 8.0\n.target sm_90\n.address_size 64\n";

fn kernel(body: &str) -> String {
    format!("{HEAD}.entry k() {{\n.reg .b32 %r<4>; .reg .pred p; .reg .b64 %rd<2>;\n{body}\n}}")
}

/// The text holds `expected` once printed, and printing it a second time changes nothing.
fn check(text: &str, expected: &str) {
    let printed = parse(text).unwrap().to_text();
    let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains(expected), "no `{expected}` in:\n{printed}");
    assert_eq!(parse(&printed).unwrap().to_text(), printed);
}

#[test]
fn instructions_print_as_they_were_written() {
    for instruction in [
        "@!p ld.global.L1::evict_last.v2.u32 {%r1, _}, [%rd1+-8];",
        "shfl.sync.up.b32 %r1|p, %r2, 1, 0, -1;",
        "tex.2d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%rd1, {%r1, %r2}];",
        "vadd.u32.u32.u32.sat %r1.b0, %r2.h1, -%r3, %r1;",
        "invented.next.year %r1, %tid.x, %envreg3, 0f3F800000, table+4;",
        "call.uni (result), f, ();",
        "first: .callprototype (.param .b32 _) _ (.param .align 8 .b8 _[16]);",
        "table: .branchtargets a, b; brx.idx %r1, table; a: b: ret;",
        ".loc 1 2 3, function_name $name, inlined_at 1 9 5",
    ] {
        check(&kernel(instruction), instruction);
    }
}

#[test]
fn declarations_print_as_they_were_written() {
    for item in [
        ".visible .global .attribute(.managed) .align 4 .u32 grid[2][2] = {{1, 2}, {3}};",
        ".global .u8 bytes[2] = {0xFF(generic(x)+4), 0xFF00(x)};",
        ".extern .shared .align 16 .b8 dynamic[];",
        ".extern .func (.param .b32 r) f( .param .u64 .ptr .global .align 8 p ) .noreturn;",
        ".entry k() .maxntid 256, 1, 1 { ret; }",
        ".section .debug_str { $name: .b8 95,0 }",
        ".file 1 \"C:\\\\a.cu\"",
    ] {
        check(&format!("{HEAD}{item}"), item);
    }
}

#[test]
fn an_empty_body_is_still_a_definition() {
    check(&format!("{HEAD}.entry k() {{}}"), ".entry k() { ret; }");
}

/// The values are those that ptxas gives.
#[test]
fn constants_are_signed_or_unsigned() {
    for (expression, value) in [
        ("-7 % 4", 1),
        ("7 % -4", 7),
        ("(7 % 4) > -1", 0),
        ("-1 < 1", 1),
        ("-1 < 1U", 0),
        ("0xFFFFFFFFFFFFFFFF > 0", 1),
        ("~7 >> 1", i64::MAX - 3),
        ("-8 >> 1U", -4),
        ("(-8 & -1) < 0", 1),
        ("-8 / 2U", i64::MAX - 3),
        ("-8 / 2", -4),
        ("(1 ? -1 : 2U) > 0", 0),
        ("0 ? 1 : 0 ? 2 : 3", 3),
        ("1 + 2 == 3 && 4 != 4 || 2 <= 2", 1),
        ("1 | 2 == 2", 1),
        ("3 >= 4", 0),
        ("(.s64)~0 < 0", 1),
        ("(.u64)-1 > 0", 1),
        ("!0U - 2 < 0", 1),
        ("(1U << 1) - 3 < 0", 0),
    ] {
        let text = format!("{HEAD}.global .s64 v = {expression};");
        check(&text, &format!("v = {value};"));
    }
}

#[test]
fn constants_fold() {
    check(
        &kernel("st.u32 [%rd1 + 4*(1+2) - 1], (1<<4)|010|0b1;"),
        "[%rd1+11], 25;",
    );
    check(&kernel("mov.f64 %rd1, -1.0;"), "0dBFF0000000000000");
}

#[test]
fn inner_names_hide_outer_ones() {
    let module = parse(&kernel(
        "{ .reg .pred p; @p bra done; done: } @p bra done; done:",
    ))
    .unwrap();
    let function = module.functions().next().unwrap();
    let branches: Vec<_> = function.instructions().collect();
    assert_ne!(branches[0].guard, branches[1].guard);
    let placed = function
        .body
        .iter()
        .filter_map(|statement| match statement {
            Statement::Label(label) => Some(Operand::Label(*label)),
            _ => None,
        });
    assert!(placed.eq(branches.iter().map(|branch| branch.operands[0].clone())));
}

#[test]
fn errors_name_their_line() {
    let message = |body: &str| parse(&kernel(body)).unwrap_err().to_string();
    assert_eq!(
        message("\nadd.u32 %r1, , 2;"),
        "line 7: cannot read `add.u32 %r1, , 2;`"
    );
    assert_eq!(
        message(".local .align 3 .b8 x;"),
        "line 6: an alignment must be a power of two"
    );
    assert_eq!(message("@q ret;"), "line 6: `q` is not a declared register");
    assert_eq!(message(".reg .f33 x;"), "line 6: `.f33` is not a type");
    assert_eq!(
        message(&"{".repeat(300)),
        "line 6: brackets nest deeper than the limit of 256"
    );
    assert_eq!(
        parse("").unwrap_err().to_string(),
        "line 1: the file ends too early"
    );
}
