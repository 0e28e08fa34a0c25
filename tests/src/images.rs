//! Each kind of texture fetch and surface access reaches the texel that its arguments name.
//!
//! Every image holds the numbers 0, 1, 2 and so on, so a result is the texel's own position.

use crate::support::{Folder, checked_options, nvcc_ptx, trials};
use libtest_mimic::Trial;
use std::fmt::Write;
use std::path::Path;
use warpcc_launch::{Script, simulate};
use warpcc_toolkit::Tool;

const LINE: &str = "texture(f32[8]=iota)";
const LINES: &str = "texture(f32[3][8]=iota, layered)";
const PLANE: &str = "texture(f32[4][8]=iota)";
const PLANES: &str = "texture(f32[3][4][8]=iota, layered)";
const VOLUME: &str = "texture(f32[3][4][8]=iota)";
const CUBES: &str = "texture(f32[12][4][4]=iota, layered)";
const SURFACE: &str = "surface(f32[4][8]=iota)";

/// An image, an expression in which it is `t`, and the value of that expression.
const ACCESSES: &[(&str, &str, u32)] = &[
    (LINE, "tex1Dfetch<float>(t, 5)", 5),
    (LINE, "tex1D<float>(t, 6.5f)", 6),
    (LINE, "tex1DLod<float>(t, 3.5f, 0)", 3),
    (LINE, "tex1DGrad<float>(t, 2.5f, 0, 0)", 2),
    (LINES, "tex1DLayered<float>(t, 5.5f, 2)", 21),
    (LINES, "tex1DLayeredLod<float>(t, 5.5f, 1, 0)", 13),
    (LINES, "tex1DLayeredGrad<float>(t, 4.5f, 2, 0, 0)", 20),
    (PLANE, "tex2D<float>(t, 5.5f, 2.5f)", 21),
    (PLANE, "tex2DLod<float>(t, 1.5f, 3.5f, 0)", 25),
    (PLANE, "tex2DGrad<float>(t, 7.5f, 1.5f, {}, {})", 15),
    (
        PLANE,
        "tex2D<float>(t, 2.5f, 1.5f, &resident) * resident",
        10,
    ),
    (PLANE, "tex2Dgather<float4>(t, 2, 2).x", 17),
    (PLANES, "tex2DLayered<float>(t, 5.5f, 1.5f, 2)", 77),
    (PLANES, "tex2DLayeredLod<float>(t, 5.5f, 3.5f, 1, 0)", 61),
    (
        PLANES,
        "tex2DLayeredGrad<float>(t, 0.5f, 1.5f, 2, {}, {})",
        72,
    ),
    (VOLUME, "tex3D<float>(t, 5.5f, 1.5f, 2.5f)", 77),
    (VOLUME, "tex3DLod<float>(t, 5.5f, 3.5f, 1.5f, 0)", 61),
    (VOLUME, "tex3DGrad<float>(t, 0.5f, 1.5f, 2.5f, {}, {})", 72),
    (CUBES, "texCubemap<float>(t, 0.3f, 0.8f, 1)", 66),
    (CUBES, "texCubemapLod<float>(t, 0.3f, 1, 0.8f, 0)", 46),
    (CUBES, "texCubemapGrad<float>(t, 1, 0.3f, 0.8f, {}, {})", 4),
    (CUBES, "texCubemapLayered<float>(t, 0.3f, 0.8f, 1, 1)", 162),
    (
        CUBES,
        "texCubemapLayeredLod<float>(t, 0.3f, 1, 0.8f, 1, 0)",
        142,
    ),
    (
        CUBES,
        "texCubemapLayeredGrad<float>(t, 1, 0.3f, 0.8f, 1, {}, {})",
        100,
    ),
    (
        "texture(i16[8][2]=iota, channels)",
        "tex1Dfetch<short2>(t, 3).y",
        7,
    ),
    (
        "texture(u8[4][8][4]=iota, channels)",
        "tex2Dgather<uchar4>(t, 2, 2, 3).w",
        39,
    ),
    ("surface(f32[8]=iota)", "surf1Dread<float>(t, 20)", 5),
    (SURFACE, "surf2Dread<float2>(t, 8, 3).y", 27),
    (
        SURFACE,
        "surf2Dread<float>(t, 400, 1, cudaBoundaryModeClamp)",
        15,
    ),
    (
        SURFACE,
        "surf2Dread<float>(t, 400, 1, cudaBoundaryModeZero) + 1",
        1,
    ),
    (
        SURFACE,
        "(surf2Dwrite(float2{50, 60}, t, 8, 1), surf2Dread<float>(t, 12, 1))",
        60,
    ),
    (
        "surface(f32[3][4][8]=iota)",
        "surf3Dread<float>(t, 20, 1, 2)",
        77,
    ),
    (
        "surface(f32[3][8]=iota, layered)",
        "surf1DLayeredread<float>(t, 20, 2)",
        21,
    ),
    (
        "surface(f32[3][4][8]=iota, layered)",
        "surf2DLayeredread<float>(t, 20, 1, 2)",
        77,
    ),
    (
        "surface(f32[6][4][4]=iota, layered)",
        "surfCubemapread<float>(t, 12, 1, 5)",
        87,
    ),
];

pub fn trials() -> Vec<Trial> {
    trials![our_accesses_reach_their_texels, so_do_those_of_nvcc needs Nvcc]
}

fn our_accesses_reach_their_texels() {
    check(|file| {
        warpcc::compile(file, &checked_options("sm_90"))
            .unwrap()
            .ptx
    });
}

fn so_do_those_of_nvcc(nvcc: &Tool) {
    check(|file| nvcc_ptx(nvcc, file, &[]));
}

fn check(compile: impl FnOnce(&Path) -> String) {
    let mut source = String::new();
    for (index, (image, access, _)) in ACCESSES.iter().enumerate() {
        writeln!(
            source,
            "// run: k{index}<<<1, 1>>>({image}, out{index} = u32[1])\n\
             __global__ void k{index}(unsigned long long t, unsigned* out) {{\n\
             bool resident; *out = {access}; }}"
        )
        .unwrap();
    }
    let folder = Folder::with(&[("images.cu", &source)]);
    let file = folder.path("images.cu");
    let script = Script::of_file(&file, &source).unwrap().unwrap();
    let results = simulate(&compile(&file), &script, &Default::default()).unwrap();
    for (index, (_, access, texel)) in ACCESSES.iter().enumerate() {
        let found = &results.buffers[&format!("out{index}")];
        assert_eq!(found.bytes, texel.to_le_bytes(), "{access}");
    }
}
