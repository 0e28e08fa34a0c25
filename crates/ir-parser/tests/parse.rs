//! Tests of the IR's text form, and of the parts of the IR that are easiest to reach through it.

use warpcc_ir::{Builder, Copier, Function, Op, Position, print};
use warpcc_ir_parser::parse;

fn only_function(text: &str) -> (Function, warpcc_ir::Symbols) {
    let module = parse(text).unwrap();
    let func = module.definitions().next().unwrap().clone();
    (func, module.symbols)
}

fn converted(text: &str) -> String {
    let (func, symbols) = only_function(text);
    print::function(&func, &symbols)
}

#[test]
fn printing_gives_the_text_back() {
    let text = include_str!("every_operation.ll");
    assert_eq!(
        print::module(&parse(text).unwrap(), print::Options { locations: true }),
        text
    );
}

#[test]
fn compacting_drops_erased_ids_and_changes_nothing_else() {
    let text = include_str!("every_operation.ll");
    let mut module = parse(text).unwrap();
    for func in module.bodies.values_mut().flatten() {
        let capacity = func.value_capacity();
        // Each instruction gives way to a copy, which leaves a gap at every old id.
        for inst in func.all_insts().collect::<Vec<_>>() {
            if func.op(inst) != Op::Phi && !func.op(inst).is_terminator() {
                let scopes = func.alias_scopes(inst).cloned();
                let copy = Copier::default().copy_inst(func, inst, Position::Before(inst));
                func.set_alias_scopes(copy, scopes);
                func.replace(inst, copy);
            }
        }
        func.compact();
        assert!(func.value_capacity() <= capacity);
    }
    warpcc_ir::verify(&module).unwrap();
    assert_eq!(
        print::module(&module, print::Options { locations: true }),
        text
    );
}

#[test]
fn windows_line_ends_change_nothing() {
    let text = include_str!("every_operation.ll");
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(
        parse(&saved).unwrap().to_string(),
        parse(text).unwrap().to_string()
    );
}

#[test]
fn typed_addresses_become_byte_offsets() {
    let text = converted(
        "%struct.S = type { i8, double, [3 x i16] }
         define ptr @f(ptr %p, i32 %i) {
           %q = getelementptr inbounds %struct.S, ptr %p, i32 %i, i32 2, i64 1
           ret ptr %q
         }",
    );
    assert!(text.contains("mul nsw i64 %0, 24"), "{text}");
    assert!(
        text.contains("%q = getelementptr inbounds i8, ptr %2, i64 18"),
        "{text}"
    );
}

#[test]
fn offsets_are_added_in_the_order_written() {
    // `%i` may be negative, so `%p` plus it alone may lie outside the object.
    let text = converted(
        "define ptr @f(ptr %p, i64 %i) {
           %q = getelementptr inbounds [16 x i8], ptr %p, i64 1, i64 %i
           ret ptr %q
         }",
    );
    assert!(text.contains("inbounds i8, ptr %p, i64 16"), "{text}");
    assert!(text.contains("inbounds i8, ptr %0, i64 %i"), "{text}");
}

#[test]
fn aggregates_become_scalars_and_undef_is_frozen() {
    let text = converted(
        "define { i8, float } @f(ptr %p) {
           %a = load { i8, float }, ptr %p, align 8
           %b = insertvalue { i8, float } %a, i8 undef, 0
           ret { i8, float } %b
         }",
    );
    assert!(text.contains("load float, ptr %0, align 4"), "{text}");
    assert!(text.contains("freeze i8 poison"), "{text}");
}

#[test]
fn errors_name_their_line() {
    for (body, line, message) in [
        (
            "%a = add i32 %x, %missing\n ret void",
            2,
            "`%missing` is not defined",
        ),
        ("%a = add i64 %x, 1\n ret void", 2, "has type i32, not i64"),
        ("%a = add i32 %x,\n ret void", 2, "the line ends too soon"),
        ("br label %nowhere", 1, "`%nowhere` is not defined"),
        (
            "%a = fadd i32 %x, %x\n ret void",
            1,
            "the types do not suit",
        ),
        ("%a = add i32 %x, 1", 1, "no terminator"),
        (
            "%a = add i32 %b, 1\n %b = add i32 %x, 1\n ret void",
            2,
            "`%b` is not defined",
        ),
    ] {
        let error = parse(&format!("define void @f(i32 %x) {{\n{body}\n}}")).unwrap_err();
        assert!(
            error.line == line && error.message.contains(message),
            "{body}: {error}"
        );
    }
}

#[test]
fn the_verifier_wants_dominance_and_complete_phis() {
    let diamond = |join: &str| {
        let text = format!(
            "define i32 @f(i1 %c) {{
               br i1 %c, label %left, label %join
             left:
               %a = add i32 1, 2
               br label %join
             join:
               {join}
               ret i32 %b
             }}"
        );
        parse(&text).map(|_| ()).map_err(|error| error.message)
    };
    assert_eq!(diamond("%b = phi i32 [ %a, %left ], [ 0, %0 ]"), Ok(()));
    assert!(
        diamond("%b = phi i32 [ %a, %left ]")
            .unwrap_err()
            .contains("predecessors")
    );
    assert!(
        diamond("%b = add i32 %a, 1")
            .unwrap_err()
            .contains("does not dominate")
    );
}

#[test]
fn order_survives_many_insertions_at_one_place() {
    let (mut func, _) =
        only_function("define void @f(i32 %x) {\n %a = freeze i32 %x\n ret void\n}");
    let first = func.first_inst(func.entry()).unwrap();
    for round in 0..3000 {
        let mut builder = if round % 3 == 0 {
            Builder::before_terminator(&mut func, warpcc_ir::Block::from_u32(0))
        } else {
            Builder::after(&mut func, first)
        };
        builder.freeze(first);
    }
    let insts: Vec<_> = func.all_insts().collect();
    assert!(
        insts
            .windows(2)
            .all(|pair| func.comes_before(pair[0], pair[1]))
    );
    assert_eq!(func.uses(first).len(), 3000);
}

#[test]
fn edits_keep_the_graph_valid() {
    let (mut func, symbols) = only_function(
        "define i32 @f(i32 %x) {
         entry:
           switch i32 %x, label %other [ i32 1, label %join i32 2, label %join ]
         other:
           %y = mul i32 %x, 3
           br label %join
         join:
           %z = phi i32 [ 7, %entry ], [ 7, %entry ], [ %y, %other ]
           ret i32 %z
         }",
    );
    let [entry, other, join] = func.blocks().collect::<Vec<_>>()[..] else {
        panic!("three blocks")
    };
    let middle = func.split_edge(entry, join);
    let product = func.first_inst(other).unwrap();
    Copier::default().copy_inst(&mut func, product, Position::Start(middle));
    let tail = func.split_block_before(product, "tail");
    warpcc_ir::verify_function(&func, &symbols).unwrap();
    func.merge_into_predecessor(tail);
    func.set_jump(entry, other);
    assert!(func.remove_unreachable_blocks());
    warpcc_ir::verify_function(&func, &symbols).unwrap();
    assert!(print::function(&func, &symbols).contains("%z = phi i32 [ %y, %other ]\n"));
}

#[test]
fn constants_fold_to_the_right_value_or_not_at_all() {
    for (instruction, expected) in [
        ("sdiv i8 -7, 2", Some("-3")),
        ("sdiv i8 -128, -1", None),
        ("urem i32 5, 0", None),
        ("lshr i8 -128, 7", Some("1")),
        ("shl i32 1, 32", None),
        (
            "mul i128 18446744073709551616, 3",
            Some("55340232221128654848"),
        ),
        ("icmp ugt i8 -1, 1", Some("true")),
        ("fadd float 16777216.0, 1.0", Some("16777216.0")),
        ("fsub double 1.0, 1.0", Some("0.0")),
        ("fdiv float 0.0, 0.0", None),
        ("fcmp une float 0x7FF8000000000000, 1.0", Some("true")),
        ("fptosi float -2.75 to i32", Some("-2")),
        ("fptoui float -2.0 to i32", None),
        ("uitofp i32 -1 to half", Some("0xH7C00")),
        ("bitcast float 1.0 to i32", Some("1065353216")),
        (
            "call i32 @llvm.fshl.i32(i32 1, i32 -2147483648, i32 33)",
            Some("3"),
        ),
        ("call i32 @llvm.fshr.i32(i32 1, i32 5, i32 32)", Some("5")),
        ("call i16 @llvm.ctlz.i16(i16 0, i1 false)", Some("16")),
        (
            "call i32 @llvm.nvvm.prmt(i32 128, i32 7, i32 2308)",
            Some("-2147450873"),
        ),
        (
            "call float @llvm.nvvm.add.rp.f(float 16777216.0, float 1.0)",
            Some("16777218.0"),
        ),
        ("call float @llvm.rint.f32(float 2.5)", Some("2.0")),
        (
            "call float @llvm.minnum.f32(float 0.0, float -0.0)",
            Some("-0.0"),
        ),
    ] {
        let (mut func, symbols) = only_function(&format!(
            "define void @f() {{\n %a = {instruction}\n ret void\n}}"
        ));
        let inst = func.first_inst(func.entry()).unwrap();
        let folded =
            warpcc_ir::fold::fold_values(&func, func.op(inst), func.ty(inst), func.operands(inst));
        let value = folded.map(|constant| func.make_constant(func.ty(inst), constant));
        let text = value.map(|value| print::Names::new(&func).value(&func, &symbols, value));
        assert_eq!(text.as_deref(), expected, "{instruction}");
    }
}

#[test]
fn annotations_mark_kernels_as_in_older_versions_of_llvm() {
    let text = converted(
        r#"define void @k() {
            ret void
        }
        !nvvm.annotations = !{!0, !1}
        !0 = !{ptr @k, !"kernel", i32 1}
        !1 = !{ptr @k, !"maxntidx", i32 32, !"maxntidy", i32 4}"#,
    );
    assert!(
        text.contains("ptx_kernel") && text.contains(r#""nvvm.maxntid"="128""#),
        "{text}"
    );
}

#[test]
fn no_word_of_an_intrinsics_name_is_passed_over() {
    let calling = |name: &str, ty: &str| {
        format!(
            "define void @f({ty} %x) {{\n %y = call {ty} @llvm.nvvm.{name}({ty} %x, {ty} %x)\n ret void\n}}"
        )
    };
    assert!(converted(&calling("fmin.ftz.nan.f", "float")).contains("min.ftz.NaN.f32"));
    assert!(converted(&calling("add.rn.sat.f", "float")).contains("add.rn.sat.f32"));
    let error = parse(&calling("fmax.f16x2", "<2 x half>")).unwrap_err();
    assert!(error.message.contains("unsupported"), "{error}");
}

#[test]
fn an_initializer_holds_no_address_in_constant_memory() {
    let text = "@table = addrspace(4) global i32 0\n@link = global ptr addrspace(4) @table";
    assert!(parse(text).unwrap_err().message.contains("address space"));
}
