//! The example kernels run with no fault, and compute what they say, whoever compiles them.

use crate::support::{checked_options, files_in, label, nvcc_ptx, root, trial, trial_with, trials};
use libtest_mimic::Trial;
use std::path::Path;
use warpcc::{OptLevel, Options};
use warpcc_launch::{Buffers, Script, Simulation, Tolerance, first_difference, simulate};
use warpcc_sim::Counts;
use warpcc_toolkit::Program;

const TOLERANCE: Tolerance = Tolerance {
    relative: 1e-4,
    absolute: 1e-4,
};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        sums_and_scans_are_right,
        products_are_right,
        sorting_and_counting_are_right,
        transposes_have_the_textbook_profiles,
        an_escape_loop_diverges
    ];
    for kernel in files_in("kernels", "cu") {
        let (name, copy) = (label(&kernel), kernel.clone());
        trials.push(trial(format!("examples::levels::{name}"), move || {
            assert_agrees(&copy, &compile(&copy, OptLevel::O0))
        }));
        trials.push(trial_with(
            format!("examples::nvcc::{name}"),
            Program::Nvcc,
            move |nvcc| assert_agrees(&kernel, &nvcc_ptx(nvcc, &kernel, &[])),
        ));
    }
    trials
}

fn compile(kernel: &Path, level: OptLevel) -> String {
    warpcc::compile(
        kernel,
        &Options {
            level,
            ..checked_options("sm_90")
        },
    )
    .unwrap()
    .ptx
}

fn run(kernel: &Path, ptx: &str, profile: bool) -> Simulation {
    let script = Script::of_file(kernel, &std::fs::read_to_string(kernel).unwrap())
        .unwrap()
        .expect("an example has a launch");
    simulate(
        ptx,
        &script,
        &warpcc_sim::Options {
            profile,
            ..Default::default()
        },
    )
    .unwrap_or_else(|error| panic!("{error}"))
}

fn assert_agrees(kernel: &Path, other_ptx: &str) {
    let [ours, other] =
        [&compile(kernel, OptLevel::O3), other_ptx].map(|ptx| run(kernel, ptx, false).buffers);
    assert_eq!(first_difference(&ours, &other, TOLERANCE), None);
}

fn example(name: &str) -> Simulation {
    let kernel = root().join("kernels").join(name).with_extension("cu");
    run(&kernel, &compile(&kernel, OptLevel::O3), true)
}

fn values(buffers: &Buffers, name: &str) -> Vec<f64> {
    buffers[name]
        .values()
        .map(|value| value.as_float())
        .collect()
}

fn sums_and_scans_are_right() {
    assert_eq!(
        values(&example("reduce").buffers, "total"),
        [7999.0 * 4000.0]
    );
    assert_eq!(
        values(&example("dot_product").buffers, "result"),
        [4999.0 * 1250.0]
    );
    assert_eq!(
        values(&example("scan").buffers, "sums"),
        (0..1024).map(f64::from).collect::<Vec<_>>()
    );
    let weights = values(&example("softmax").buffers, "weights");
    assert!(
        weights
            .chunks(200)
            .all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-5)
    );
}

fn products_are_right() {
    for name in ["gemm_naive", "gemm_tiled", "gemm_register_blocked"] {
        let buffers = example(name).buffers;
        let [a, b, c] = ["a", "b", "c"].map(|name| values(&buffers, name));
        let (depth, width) = (buffers["b"].shape[0], buffers["b"].shape[1]);
        for (index, found) in c.iter().enumerate() {
            let expected: f64 = (0..depth)
                .map(|k| a[index / width * depth + k] * b[k * width + index % width])
                .sum();
            assert!(
                (found - expected).abs() < 1e-4,
                "{name}: c[{index}] is {found}, not {expected}"
            );
        }
    }
}

fn sorting_and_counting_are_right() {
    assert!(
        values(&example("bitonic_sort").buffers, "keys")
            .chunks(256)
            .all(|keys| keys.is_sorted() && keys[0] < keys[255])
    );
    let buffers = example("histogram").buffers;
    let mut counts = vec![0.0; 256];
    buffers["bytes"]
        .bytes
        .iter()
        .for_each(|&byte| counts[usize::from(byte)] += 1.0);
    assert_eq!(values(&buffers, "counts"), counts);
    let buffers = example("compact").buffers;
    let positive: Vec<_> = values(&buffers, "values")
        .into_iter()
        .filter(|&value| value > 0.0)
        .collect();
    assert_eq!(
        values(&buffers, "kept")[..values(&buffers, "count")[0] as usize],
        positive
    );
}

fn total(simulation: &Simulation) -> Counts {
    let mut total = Counts::default();
    simulation.reports[0]
        .1
        .profile
        .iter()
        .for_each(|(_, counts)| total += *counts);
    total
}

/// 128 warp-wide reads, and as many writes. A row is 4 sectors, and a column 32 sectors or 32 passes.
fn transposes_have_the_textbook_profiles() {
    for (name, sectors, conflicts) in [
        ("transpose_naive", 128 * (4 + 32), 0),
        ("transpose_tiled", 128 * 8, 128 * 31),
        ("transpose_padded", 128 * 8, 0),
    ] {
        let simulation = example(name);
        let counts = total(&simulation);
        assert_eq!(
            (
                counts.global_sectors,
                counts.ideal_sectors,
                counts.bank_conflicts,
                counts.divergent_branches
            ),
            (sectors, 128 * 8, conflicts, 0),
            "{name}"
        );
        let transposed: Vec<_> = (0..4096)
            .map(|index| f64::from(index % 64 * 64 + index / 64))
            .collect();
        assert_eq!(values(&simulation.buffers, "out"), transposed, "{name}");
    }
}

fn an_escape_loop_diverges() {
    let counts = total(&example("mandelbrot"));
    assert!(
        counts.divergent_branches > 64
            && counts.thread_instructions < 24 * counts.warp_instructions,
        "{counts:?}"
    );
}
