//! Scripts run against small kernels that copy their parameters out.

use crate::{Array, Element, Mismatch, Script, SourceLines, Tolerance, simulate};

const PTX: &str = ".version 7.0 .target sm_80 .address_size 64
    .const .align 4 .b8 scale[4];
    .entry _Z4echoPff(.param .u64 out, .param .f32 value) {
        .reg .b64 p; .reg .f32 v, s;
        ld.param.u64 p, [out]; ld.param.f32 v, [value]; ld.const.f32 s, [scale];
        add.f32 v, v, s; red.add.f32 [p], v;
    }
    .entry unpack(.param .align 8 .b8 record[24], .param .u8 small) {
        .reg .b64 p, v;
        ld.param.u64 p, [record+16]; ld.param.b64 v, [record+8]; st.b64 [p], v;
    }
    .entry fetch(.param .u64 out, .param .u64 image) {
        .reg .b64 p, t; .reg .f32 v<4>;
        ld.param.u64 p, [out]; ld.param.u64 t, [image];
        tex.2d.v4.f32.f32 {v0, v1, v2, v3}, [t, {1.0, 1.25}]; st.f32 [p], v0;
    }
    .extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);
    .entry chatter(.param .u64 text) {
        .reg .b64 p; .param .b64 format; .param .b32 count;
        ld.param.u64 p, [text]; st.param.b64 [format], p;
        again: call (count), vprintf, (format, format); bra again;
    }
    .entry _ZN4math4idleIfLi4EEEvv() { ret; }
    .entry _ZN4math4idleIdLi4EEEvv() { ret; }";

fn run(script: &str) -> String {
    match script
        .parse()
        .and_then(|script| simulate(PTX, &script, &Default::default()))
    {
        Ok(simulation) => simulation
            .buffers
            .iter()
            .map(|(name, array)| format!("{name}: {array}"))
            .collect::<Vec<_>>()
            .join("; "),
        Err(error) => error.to_string(),
    }
}

fn array(text: &str) -> Array {
    simulate(
        PTX,
        &format!("a = {text}").parse().unwrap(),
        &Default::default(),
    )
    .unwrap()
    .buffers["a"]
        .clone()
}

#[test]
fn buffers_are_filled_and_printed() {
    assert_eq!(run("a = i8[3]=iota(-1)"), "a: i8[3] = -1, 0, 1");
    assert_eq!(
        run("a = f16[2][2]={0.5, -inf}"),
        "a: f16[2][2] = 0.5, -inf, 0, 0"
    );
    assert_eq!(
        run("a = u64[1]=0xFFFFFFFFFFFFFFFF"),
        "a: u64[1] = 18446744073709551615"
    );
    assert_eq!(
        run("a = f32[4*5]=iota(1, 0.5)"),
        "a: f32[20] = 1, 1.5, 2, 2.5, ..., 9, 9.5, 10, 10.5"
    );
    let mut values: Vec<_> = array("i32[200]=random(-1, 2)")
        .values()
        .map(|value| value.as_float() as i32)
        .collect();
    values.sort_unstable();
    values.dedup();
    assert_eq!(values, [-1, 0, 1]);
}

#[test]
fn launches_share_buffers_and_set_variables() {
    let script =
        "echo<<<2, dim3(2, 2)>>>(sum = f32[1], 1); scale = f32[1]=10\n echo<<<1, 1>>>(sum, 0.5f)";
    assert_eq!(run(script), "sum: f32[1] = 18.5; scale: f32[1] = 10");
    assert_eq!(
        run("echo<<<1,1>>>(f32[1], 1) echo<<<1,1>>>(f32[1], 2)"),
        "echo argument 0: f32[1] = 1; echo argument 0 (2): f32[1] = 2"
    );
}

#[test]
fn structs_are_laid_out_as_in_c() {
    assert_eq!(
        run("unpack<<<1, 1>>>({u8(1), f64(2.5), out = f64[1]}, true)"),
        "out: f64[1] = 2.5"
    );
}

#[test]
fn textures_filter_their_buffer() {
    let script = "t = f32[2][2]={0, 2, 8, 10}; fetch<<<1, 1>>>(out = f32[1], texture(t, linear))";
    assert!(run(script).ends_with("out: f32[1] = 7"), "{}", run(script));
}

#[test]
fn endless_printing_stops_at_a_limit() {
    let format = b"%999999d\0".map(|byte| byte.to_string()).join(", ");
    let message = run(&format!("chatter<<<1, 1>>>(u8[9]={{{format}}})"));
    let expected = "prints past the limit of 8388608 bytes of `printf` output";
    assert!(message.contains(expected), "{message:.200}");
}

#[test]
fn mistakes_are_explained() {
    for (script, message) in [
        ("idle<float, 4><<<1, 1>>>()", ""),
        (
            "idle<<<1, 1>>>()",
            "`idle` could be any of _ZN4math4idleIfLi4EEEvv, _ZN4math4idleIdLi4EEEvv",
        ),
        ("echo<<<1, 1>>>(null)", "`echo` takes 2 arguments, not 1"),
        (
            "echo<<<1, 1>>>(null, f32[1])",
            "argument 1 of `echo` has 8 bytes, but the parameter has 4",
        ),
        (
            "echo<<<1, 1>>>(1.5, 1)",
            "argument 0 of `echo` is 1.5, but the parameter is an integer or a pointer",
        ),
        (
            "echo<<<1, 1>>>(missing, 1)",
            "there is no buffer or variable named `missing`",
        ),
        (
            "unpack<<<1, 1>>>({1, null, null}, 256)",
            "argument 1 of `unpack` is 256, which does not fit in 1 bytes",
        ),
        (
            "unpack<<<1, 1>>>({1, 5000000000, null}, 1)",
            "unpack argument 0: 5000000000 does not fit in i32",
        ),
        (
            "unpack<<<1, 1>>>({1, null, null}, u8(256))",
            "unpack argument 1: 256 does not fit in u8",
        ),
        ("scale = f32[2]", "`scale` holds 4 bytes, not 8"),
        (
            "echo<<<1>>>()",
            "cannot read the launch: expected `,` at `>>>()`",
        ),
        (
            "a = f32[65536][65536]",
            "cannot read the launch: expected a buffer of at most 2 GB at `f32[65536][65536]`",
        ),
        (
            "a = f32[99999999999]",
            "cannot read the launch: expected a buffer of at most 2 GB at `f32[99999999999]`",
        ),
    ] {
        assert_eq!(run(script), message);
    }
}

#[test]
fn comments_give_the_default_script() {
    let of_file = |text| Script::of_file("kernel.cu".as_ref(), text).unwrap();
    let case = of_file("// launch: grid=2 block=16,3 shared=8").unwrap();
    assert_eq!(
        case.statements[1..],
        "test<<<2, (16, 3), 8>>>(in, out = u32[4096])"
            .parse::<Script>()
            .unwrap()
            .statements
    );
    let script = of_file("// run: a = u8[1]\nint x;\n// run: k<<<1, 2>>>(a)");
    assert_eq!(script, Some("a = u8[1]; k<<<1, 2>>>(a)".parse().unwrap()));
    assert_eq!(of_file("int x;"), None);
}

#[test]
fn npy_files_keep_type_shape_and_values() {
    for original in ["f16[2][3]=iota", "i64[5]=random", "u8[0]"].map(array) {
        assert_eq!(
            Array::from_npy(&original.to_npy().unwrap()).unwrap(),
            original
        );
    }
    let file = array("bf16[2]=1.5").to_npy().unwrap();
    assert_eq!(Array::from_npy(&file).unwrap().element, Element::F32);
    assert!(Array::from_npy(&file[..file.len() - 1]).is_err());
}

#[test]
fn floats_agree_within_the_tolerance_and_integers_exactly() {
    let differ = |found: &str, expected: &str| {
        array(found).difference(&array(expected), Tolerance::default())
    };
    assert_eq!(
        differ("f32[3]={1.000001, nan, inf}", "f64[3]={1, nan, inf}"),
        None
    );
    assert_eq!(
        differ("f32[1]", "f32[2]"),
        Some(Mismatch::Length {
            found: 1,
            expected: 2
        })
    );
    assert!(differ("f32[1]=1e30", "f32[1]=inf").is_some());
    assert_eq!(
        differ("i32[3]={1, 10000001, 3}", "i64[3]={1, 10000000, 4}")
            .unwrap()
            .to_string(),
        "2 of 3 elements differ; the first is [1], which is 10000001, not 10000000"
    );
}

#[test]
fn random_floats_do_not_round_up_to_their_bound() {
    for buffer in ["bf16[5000]=random", "f16[5000]=random(0.99, 1)"] {
        assert!(array(buffer).values().all(|value| value.as_float() < 1.0));
    }
}

#[test]
fn a_damaged_npy_header_is_refused() {
    let refusal = |descr: &str, shape: &str| {
        let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}\n");
        let length = (header.len() as u16).to_le_bytes();
        let file = [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes()].concat();
        Array::from_npy(&file).unwrap_err().to_string()
    };
    let nested = "[".repeat(40) + &"]".repeat(40);
    assert!(refusal(&nested, "(0,)").contains("integers or floats"));
    assert!(refusal("'<f4'", "(4294967296, 4294967296)").contains("its shape"));
}

#[test]
fn a_line_of_another_file_is_labelled_with_its_name() {
    let sources = SourceLines::new("kernels/my_scan.cu", "");
    assert_eq!(sources.label("/home/kernels/my_scan.cu", 3), "3");
    assert_eq!(sources.label("kernels/scan.cu", 3), "scan.cu:3");
}
