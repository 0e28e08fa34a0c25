//! Times the simulator on a tiled matrix product, beside the same product as native code.

use std::hint::black_box;
use std::time::Instant;

use anyhow::ensure;
use warpcc::{Options, Source};
use warpcc_launch::{Array, Script, simulate};

const KERNEL: &str = include_str!("../../../kernels/gemm_tiled.cu");
const SIZE: usize = 256;
const TILE: usize = 16;
const REPETITIONS: usize = 5;

pub fn report() -> anyhow::Result<()> {
    let ptx = warpcc::compile(Source::new("gemm_tiled.cu", KERNEL), &Options::default())?.ptx;
    let (blocks, matrix) = (SIZE / TILE, format!("f32[{SIZE}][{SIZE}]"));
    let launch = format!(
        "gemm_tiled<<<dim3({blocks}, {blocks}), dim3({TILE}, {TILE})>>>(a = {matrix}=random, b = {matrix}=random, c = {matrix}, {SIZE})"
    );
    let script: Script = launch.parse()?;
    let simulation = simulate(&ptx, &script, &Default::default())?;
    let [a, b, c] = ["a", "b", "c"].map(|name| floats(&simulation.buffers[name]));
    let agree = multiply(&a, &b)
        .iter()
        .zip(&c)
        .all(|(native, simulated)| (native - simulated).abs() < 1e-3);
    ensure!(agree, "the simulated product is not the native one");

    let native = fastest(|| _ = black_box(multiply(black_box(&a), &b)));
    let instructions = simulation.reports[0].1.thread_instructions as f64;
    for (title, checks) in [("all checks", true), ("no race or unset checks", false)] {
        let options = warpcc_sim::Options {
            check_races: checks,
            check_unset: checks,
            ..Default::default()
        };
        let seconds = fastest(|| _ = black_box(simulate(&ptx, &script, &options)));
        println!(
            "{title}: {:.0} million thread-instructions a second, {:.0} times the time of native Rust",
            instructions / seconds / 1e6,
            seconds / native
        );
    }
    Ok(())
}

fn floats(array: &Array) -> Vec<f32> {
    array
        .values()
        .map(|value| value.as_float() as f32)
        .collect()
}

/// The least time that the work takes, in seconds.
fn fastest(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..REPETITIONS).map(time).fold(f64::INFINITY, f64::min)
}

/// The kernel's own algorithm, with loops in place of blocks and threads.
fn multiply(a: &[f32], b: &[f32]) -> Vec<f32> {
    let tile = |matrix: &[f32], top: usize, left: usize| -> [[f32; TILE]; TILE] {
        std::array::from_fn(|y| std::array::from_fn(|x| matrix[(top + y) * SIZE + left + x]))
    };
    let starts = || (0..SIZE).step_by(TILE);
    let mut c = vec![0.0; SIZE * SIZE];
    for (top, left) in starts().flat_map(|top| starts().map(move |left| (top, left))) {
        for start in starts() {
            let (a_tile, b_tile) = (tile(a, top, start), tile(b, start, left));
            for (y, a_row) in a_tile.iter().enumerate() {
                for (x, sum) in c[(top + y) * SIZE + left..][..TILE].iter_mut().enumerate() {
                    *sum = a_row
                        .iter()
                        .zip(&b_tile)
                        .fold(*sum, |sum, (a, b_row)| sum + a * b_row[x]);
                }
            }
        }
    }
    c
}
