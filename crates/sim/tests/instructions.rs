//! Instructions and behaviours that the known-answer cases do not reach, in hand-written PTX.

use warpcc_ptx::Type;
use warpcc_sim::{AddressMode, Bias, Device, Launch, Options, Step, Texture};

/// A kernel in which `t` is the thread's index, and whatever is left in `r` is its result.
/// `data` points to the bytes 0, 1, 2 and so on, and the handle 1 is a 4 by 4 texture of them.
fn load(body: &str) -> (Device, Launch, u64) {
    let ptx = format!(
        ".version 8.0 .target sm_90 .address_size 64
        .extern .func (.param .b64 pointer) malloc(.param .b64 size);
        .extern .func free(.param .b64 pointer);
        .entry k(.param .u64 results, .param .u64 bytes) {{
            .reg .b32 t, r, a<8>, b<8>, c<8>; .reg .b16 h; .reg .b64 data, out, w; .reg .pred p, q;
            .shared .align 16 .b8 s[1024];
            mov.u32 t, %tid.x; mov.u32 r, 0; ld.param.u64 data, [bytes];
            {body}
            ld.param.u64 out, [results]; mad.wide.u32 out, t, 4, out; st.u32 [out], r;
        }}"
    );
    let mut device = Device::new(warpcc_ptx_parser::parse(&ptx).unwrap()).unwrap();
    let results = device.allocate("results", vec![0; 4 * 64]);
    let data = device.allocate("data", (0..1024).map(|index| index as u8).collect());
    device.create_texture(Texture {
        address_mode: AddressMode::Wrap,
        normalized_coordinates: true,
        ..Texture::new(data, Type::U8, [4, 4, 1])
    });
    let launch = Launch::new("k", [1, 1, 1], [64, 1, 1])
        .argument(results.to_le_bytes())
        .argument(data.to_le_bytes());
    (device, launch, results)
}

fn run_with(body: &str, approximations: Bias) -> Result<Vec<u32>, String> {
    let (mut device, launch, results) = load(body);
    device
        .launch(
            &launch,
            &Options {
                approximations,
                ..Options::default()
            },
        )
        .map_err(|error| error.to_string())?;
    Ok(device
        .bytes(results)
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect())
}

#[track_caller]
fn check(body: &str, expected: impl Fn(u32) -> u32) {
    assert_eq!(
        run_with(body, Bias::Nearest),
        Ok((0..64).map(expected).collect()),
        "{body}"
    );
}

#[track_caller]
fn check_fault(body: &str, message: &str) {
    let fault = run_with(body, Bias::Nearest).unwrap_err();
    assert!(fault.contains(message), "{fault}");
}

#[test]
fn scalar_instructions() {
    for (body, expected) in [
        ("lop3.b32 r, 0xF0, 0xCC, 0xAA, 0x96;", 0x96),
        ("bfe.s32 r, 0x80000000, 28, 8;", 0xFFFF_FFF8),
        ("bfi.b32 r, 0xAB, -1, 28, 8;", 0xBFFF_FFFF),
        ("bmsk.clamp.b32 r, 30, 40;", 0xC000_0000),
        ("szext.wrap.s32 r, 0x1F, 5;", u32::MAX),
        ("fns.b32 r, 0xAAAAAAAA, 3, -2;", 1),
        ("prmt.b32 r, 0x80112233, 0, 0xB310;", 0xFF80_2233),
        ("prmt.b32.b4e r, 0x03020100, 0x07060504, 1;", 0x0607_0001),
        ("dp4a.s32.u32 r, 0xFF020304, 0xFF010101, 1000;", 754),
        ("dp2a.hi.u32.u32 r, 0x00020003, 0x0A640000, 0;", 320),
        (
            "add.cc.u32 a0, -1, 2; addc.cc.u32 a0, -1, 0; addc.u32 r, 5, 0;",
            6,
        ),
        ("sub.cc.u32 a0, 1, 2; subc.u32 r, 5, 0;", 4),
        ("sub.cc.u32 a0, 2, 0; subc.u32 r, 5, 0;", 5),
        ("sub.cc.u32 a0, 1, 2; addc.u32 r, 5, 0;", 5),
        ("sub.cc.u32 a0, 2, 2; addc.u32 r, 5, 0;", 6),
        ("add.cc.u32 a0, 1, 2; subc.u32 r, 5, 0;", 4),
        ("max.s16x2.relu r, 0xFFFE0005, 0xFFFF0003;", 5),
        (
            "mov.b32 a0, 0x10F00180; vadd4.u32.u32.u32.sat r, a0, a0, r;",
            0x20FF_02FF,
        ),
        (
            "mov.b32 a0, 0x01020304; vabsdiff4.u32.u32.u32.add r, a0, a0.b0123, r;",
            8,
        ),
        (
            "mov.b32 a0, 0xFFFF0001; vset2.s32.s32.lt r, a0, r, r;",
            0x1_0000,
        ),
        (
            "mov.b32 a0, 0x00050300; vsub.s32.u32.u32 r, a0.b1, a0.h1;",
            0xFFFF_FFFE,
        ),
        (
            "setp.lt.s32 p|q, 2, 1; set.eq.and.f32.s32 r, 1, 1, q;",
            0x3F80_0000,
        ),
        ("mul.ftz.f32 r, 0f80000001, 0f7F000000;", 0x8000_0000),
        (
            "fma.rn.f32 r, 0f3F800800, 0f3F800800, 0f00800000;",
            0x3F80_1001,
        ),
        ("add.rm.f32 r, 1.0, -1.0;", 0x8000_0000),
        ("mul.rz.f32 r, 0f7F000000, 4.0;", 0x7F7F_FFFF),
        ("min.f32 r, 0f7FC00000, 2.0;", 0x4000_0000),
        ("min.NaN.f32 r, 0f7FC00000, 2.0;", 0x7FFF_FFFF),
        (
            "fma.rn.relu.f16x2 r, 0x3C00BC00, 0x40004000, 0x3C003C00;",
            0x4200_0000,
        ),
        ("cvt.rn.bf16x2.f32 r, 1.0, -2.0;", 0x3F80_C000),
        ("cvt.rna.tf32.f32 r, 0f3F801000;", 0x3F80_2000),
        (
            "cvt.rn.satfinite.e4m3x2.f32 h, 1000.0, 0.001953125; cvt.u32.u16 r, h;",
            0x7E01,
        ),
        ("mov.b16 h, 0x3C7B; cvt.rn.f16x2.e5m2x2 r, h;", 0x3C00_7B00),
        ("cvt.rzi.s8.f32 r, -300.0;", 0xFFFF_FF80),
        (
            "alloca.u64 w, 8, 8; st.local.u32 [w+4], 9; ld.local.u32 r, [w+4];",
            9,
        ),
    ] {
        check(body, |_| expected);
    }
}

#[test]
fn approximations_go_to_either_end_of_their_error() {
    let ends = |body| {
        [Bias::Lowest, Bias::Nearest, Bias::Highest].map(|bias| run_with(body, bias).unwrap()[0])
    };
    assert_eq!(
        ends("div.approx.f32 r, 3.0, 2.0;"),
        [0x3FBF_FFFE, 0x3FC0_0000, 0x3FC0_0002]
    );
    assert_eq!(
        ends("rcp.approx.ftz.f64 w, 0.75; mov.b64 {_, r}, w;"),
        [0x3FF5_5555, 0x3FF5_5555, 0x3FF5_5556]
    );
    assert_eq!(ends("ex2.approx.f32 r, 0.0;"), [0x3F80_0000; 3]);
    assert_eq!(ends("div.rn.f32 r, 3.0, 2.0;"), [0x3FC0_0000; 3]);
}

#[test]
fn a_warp_comes_together_in_each_iteration_whatever_the_order_of_the_text() {
    let body = "mov.u32 a0, 0; bra top;
        odd: add.u32 r, r, 100; bra top;
        top: add.u32 a0, a0, 1; activemask.b32 a1; popc.b32 a1, a1; add.u32 r, r, a1;
        setp.eq.u32 p, a0, 3; @p bra.uni done;
        and.b32 a2, t, 1; setp.eq.u32 p, a2, 0; @p bra top; bra odd; done:";
    check(body, |t| 96 + t % 2 * 200);
}

#[test]
fn promises_and_limits_are_checked() {
    check_fault(
        "setp.lt.u32 p, t, 4; @p bra.uni done; mov.u32 r, 1; done:",
        "marked `.uni`, but the lanes 0xfffffff0",
    );
    check_fault("vadd2.u32.u32.u32 r.b3, t, t, t;", "does not fit");
    check_fault("bar.sync 1, 96;", "for more threads than will arrive");
    check_fault("mov.u64 w, s; ld.u32 r, [w];", "out of bounds");
    check_fault(
        "setp.eq.u32 p, t, 5; @p invented.b32 r;",
        "thread 5 of block 0 reaches an unsupported instruction",
    );
    check_fault(
        "setp.eq.u32 p, t, 5; @p exit; movmatrix.sync.aligned.m8n8.trans.b16 r, t;",
        "needs the whole warp",
    );
}

#[test]
fn jump_tables_and_named_barriers() {
    check(
        "table: .branchtargets even, odd; and.b32 a0, t, 1; brx.idx a0, table; even: mov.u32 r, 7; odd:",
        |t| 7 - t % 2 * 7,
    );
    let body = "setp.lt.u32 p, t, 32; @!p st.shared.u32 [s], 5; @!p bar.arrive 1, 64; @p bar.sync 1, 64; @p ld.shared.u32 r, [s];";
    check(body, |t| if t < 32 { 5 } else { 0 });
}

const COPY: &str = "mov.u32 a0, s; mad.lo.u32 a0, t, 16, a0; mad.wide.u32 w, t, 16, data; cp.async.cg.shared.global [a0], [w], 16, 14;";

#[test]
fn an_asynchronous_copy_lands_when_it_is_awaited() {
    let tail = |t: u32| (16 * t + 12) % 256 * 0x101 + 0x100;
    check(
        &format!("{COPY} cp.async.commit_group; cp.async.wait_group 0; ld.shared.u32 r, [a0+12];"),
        tail,
    );
    check_fault(
        &format!("{COPY} cp.async.commit_group; cp.async.wait_group 1; ld.shared.u32 r, [a0];"),
        "never written",
    );
    let body = format!(
        ".shared .b64 gate; setp.eq.u32 p, t, 0; @p mbarrier.init.shared.b64 [gate], 64; bar.sync 0;
        {COPY} cp.async.mbarrier.arrive.shared.b64 [gate]; mbarrier.arrive.shared.b64 w, [gate];
        wait: mbarrier.test_wait.shared.b64 p, [gate], w; @!p bra wait;
        xor.b32 a0, a0, 528; ld.shared.u32 r, [a0+12];"
    );
    check(&body, |t| tail(t ^ 33));
}

#[test]
fn mma_uses_the_layout_of_the_manual() {
    // Element i of lane l is A[l / 4 (+ 8)][l % 4 * 4 + i] and B[l % 4 * 4 + i][l / 4].
    let body = "and.b32 a2, t, 31; mad.wide.u32 w, a2, 4, data; ld.u32 a0, [w]; ld.u32 a1, [w+128];
        mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {c0, c1, c2, r}, {a0, a1}, {a0}, {t, t, t, t};";
    let product = |row: u32, column: u32| {
        (0..16)
            .map(|k| (16 * row + k) * (16 * column + k))
            .sum::<u32>()
    };
    check(body, |t| t + product(t % 32 / 4 + 8, t % 4 * 2 + 1));
}

#[test]
fn wmma_multiplies_matrices_in_memory() {
    let body = "setp.ge.u32 p, t, 32; @p bra wait;
        wmma.load.a.sync.aligned.row.m16n16k16.u8 {a0, a1}, [data];
        wmma.load.b.sync.aligned.row.m16n16k16.u8 {b0, b1}, [data], 16;
        wmma.mma.sync.aligned.row.row.m16n16k16.s32.u8.u8.s32 {c0, c1, c2, c3, c4, c5, c6, c7}, {a0, a1}, {b0, b1}, {r, r, r, r, r, r, r, r};
        wmma.store.d.sync.aligned.col.m16n16k16.shared.s32 [s], {c0, c1, c2, c3, c4, c5, c6, c7};
        wait: bar.sync 0; mov.u32 a0, s; mad.lo.u32 a0, t, 4, a0; ld.shared.u32 r, [a0];";
    check(body, |t| {
        (0..16).map(|k| (t % 16 * 16 + k) * (16 * k + t / 16)).sum()
    });
}

#[test]
fn ldmatrix_deals_out_rows_or_columns() {
    let half = |index: u32| index * 0x202 + 0x100;
    let fill = "mov.u32 a0, s; mad.lo.u32 a1, t, 4, a0; mad.wide.u32 w, t, 4, data; ld.u32 a2, [w]; st.shared.u32 [a1], a2; bar.sync 0;
        and.b32 a1, t, 15; mad.lo.u32 a0, a1, 16, a0;";
    let by_rows = |lane: u32| half(64 + 2 * lane) | half(65 + 2 * lane) << 16;
    check(
        &format!("{fill} ldmatrix.sync.aligned.m8n8.x2.shared.b16 {{c0, r}}, [a0];"),
        |t| by_rows(t % 32),
    );
    let by_columns =
        |lane: u32| half(lane % 4 * 16 + lane / 4) | half(lane % 4 * 16 + 8 + lane / 4) << 16;
    check(
        &format!("{fill} ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {{r}}, [a0];"),
        |t| by_columns(t % 32),
    );
}

#[test]
fn textures_and_surfaces() {
    check(
        "mov.u64 w, 1; tex.2d.v4.u32.f32 {r, _, _, _}, [w, {1.3, -0.1}];",
        |_| 13,
    );
    check(
        "mov.u64 w, 1; tld4.r.2d.v4.u32.f32 {r, c1, c2, c3}, [w, {0.5, 0.5}];",
        |_| 9,
    );
    check("mov.u64 w, 1; suld.b.2d.b8.zero {r}, [w, {t, 2}];", |t| {
        if t < 4 { 8 + t } else { 0 }
    });
    check_fault(
        "mov.u64 w, 1; sust.b.2d.b8.trap [w, {t, 0}], {t};",
        "thread 4 of block 0 writes 1 bytes outside a surface",
    );
}

#[test]
fn wide_shared_loads_conflict_only_within_a_quarter_warp() {
    let conflicts = |stride: u32| {
        let (mut device, launch, _) = load(&format!(
            "and.b32 a1, t, 31; mov.u32 a0, s; mad.lo.u32 a0, a1, {stride}, a0; ld.shared.v4.u32 {{c0, c1, c2, c3}}, [a0];"
        ));
        let report = device
            .launch(
                &launch,
                &Options {
                    profile: true,
                    ..Options::default()
                },
            )
            .unwrap();
        report
            .profile
            .iter()
            .map(|(_, counts)| counts.bank_conflicts)
            .sum::<u64>()
    };
    assert_eq!([0, 16, 32].map(conflicts), [0, 0, 2 * 4]);
}

#[test]
fn an_observer_sees_each_lanes_value() {
    let (mut device, launch, _) = load("setp.ge.u32 p, t, 40; @p bra done; shl.b32 r, t, 1; done:");
    let mut seen = Vec::new();
    let mut observer = |step: &Step<'_>| {
        if step.place().instruction.starts_with("shl") {
            seen.push((step.warp, step.active, step.written()[0].1[7]));
        }
    };
    device
        .launch_observed(&launch, &Options::default(), Some(&mut observer))
        .unwrap();
    assert_eq!(seen, [(0, u32::MAX, 14), (1, 0xFF, 78)]);
}

#[test]
fn a_jump_must_lead_to_code() {
    check_fault(
        "table: .branchtargets nowhere; brx.idx r, table;",
        "not a label",
    );
    check_fault(
        "table: .branchtargets done; bra table; done:",
        "not a label",
    );
}

#[test]
fn lanes_that_were_polling_catch_up_at_a_matrix_instruction() {
    let body = "setp.ne.u32 p, t, 0; @p bra meet; wait: nanosleep.u32 1; add.u32 r, r, 1; setp.lt.u32 p, r, 9; @p bra wait;
        mov.u32 r, 0; meet: movmatrix.sync.aligned.m8n8.trans.b16 r, 0x70007;";
    check(body, |_| 0x7_0007);
}

#[test]
fn a_vector_atomic_reads_its_operands_before_it_writes_its_results() {
    let body =
        "mad.wide.u32 w, t, 8, data; st.v2.f32 [w], {0.0, 0.0}; mov.f32 a0, 1.0; mov.f32 a1, 2.0;
        atom.global.add.v2.f32 {a1, a0}, [w], {a0, a1}; ld.u32 r, [w+4];";
    check(body, |_| 2f32.to_bits());
}

#[test]
fn copies_that_nobody_awaits_do_not_pile_up() {
    for commit in ["", "cp.async.commit_group;"] {
        let body = format!(
            "again: {COPY} {commit} add.u32 a1, a1, 1; setp.lt.u32 p, a1, 1100; @p bra again; ld.shared.u8 r, [a0+1];"
        );
        check(&body, |t| (16 * t + 1) % 256);
    }
    check_fault(
        "cp.async.ca.shared.global [s], [data], 0x7FFFFFF0, 0;",
        "4, 8 or 16 bytes",
    );
}

#[test]
fn the_heap_runs_out_even_of_empty_allocations() {
    let body = "again: call (w), malloc, (0); setp.eq.u64 p, w, 0; @p bra done; add.u32 r, r, 1; bra again; done:";
    assert_eq!(
        run_with(body, Bias::Nearest).unwrap().iter().sum::<u32>(),
        (8 << 20) / 16
    );
}

#[test]
fn freed_memory_is_caught_at_first_and_used_again_later() {
    check_fault(
        "call (w), malloc, (4); call free, (w); call (out), malloc, (4); st.u32 [w], t;",
        "freed memory",
    );
    let body = "again: call (w), malloc, (4); st.u32 [w], t; call free, (w); add.u32 a0, a0, 1; setp.lt.u32 p, a0, 4000; @p bra again;
        mov.b64 {_, a1}, w; set.lt.u32.u32 r, a1, 70000;";
    check(body, |_| u32::MAX);
}

#[test]
fn only_normalized_coordinates_wrap() {
    let (mut device, launch, results) =
        load("mov.u64 w, 2; tex.1d.v4.u32.f32 {r, _, _, _}, [w, {5.5}];");
    let address = device.allocate("row", vec![10, 11, 12, 13]);
    device.create_texture(Texture {
        address_mode: AddressMode::Wrap,
        ..Texture::new(address, Type::U8, [4, 1, 1])
    });
    device.launch(&launch, &Options::default()).unwrap();
    assert_eq!(device.bytes(results).unwrap()[0], 13);
}

#[test]
fn a_launch_must_fit_the_kernels_heading() {
    let refusal = |heading: &str| {
        let ptx = format!(".version 8.0 .target sm_90 .address_size 64 {heading}");
        let mut device = Device::new(warpcc_ptx_parser::parse(&ptx).unwrap()).unwrap();
        let launch = Launch::new("k", [1, 1, 1], [8, 4, 1]);
        device
            .launch(&launch, &Options::default())
            .err()
            .map(|error| error.to_string())
    };
    assert_eq!(refusal(".entry k() .reqntid 8, 4 {}"), None);
    assert_eq!(refusal(".entry k() .maxntid 32 {}"), None);
    for (heading, message) in [
        (".entry k() .reqntid 32 {}", "needs blocks of [32, 1, 1]"),
        (".entry k() .maxntid 31 {}", "at most 31 threads"),
        (
            ".entry k(.param .b8 a, .param .align 1048576 .b8 b) {}",
            "at most 32764 bytes",
        ),
        (".extern .entry k();", "no kernel named"),
    ] {
        assert!(refusal(heading).unwrap().contains(message), "{heading}");
    }
}
