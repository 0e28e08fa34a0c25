//! warpcc beside nvcc, clang and NVRTC, file by file.

use crate::nvrtc::Nvrtc;
use crate::process::{self, Cost, median};
use std::path::{Path, PathBuf};
use warpcc_report::geometric_mean;
use warpcc_toolkit::Program;

const OUR_RUNS: usize = 21;
const PEER_RUNS: usize = 3;
const HEADINGS: [&str; 4] = ["nvcc/us", "clang/us", "NVRTC/us", "memory us/nvcc"];

pub fn compare(warpcc: &Path, files: &[PathBuf]) -> anyhow::Result<()> {
    let (nvcc, clang) = (Program::Nvcc.find()?, Program::Clang.find().ok());
    let toolkit = nvcc.toolkit_root().unwrap_or(Path::new(""));
    let words = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let for_nvcc = words("-ptx -arch=sm_90");
    let mut for_clang = words("-x cuda --cuda-device-only --cuda-gpu-arch=sm_90 -O3 -S");
    for_clang.extend(nvcc.toolkit_flags_for_clang());
    // A child starts out as large as we are, so every process is measured before NVRTC is loaded.
    let mut measured = Vec::new();
    for file in files {
        let Ok(ours) = process::compile(warpcc, &for_nvcc, file, OUR_RUNS)
            .inspect_err(|error| println!("{error}"))
        else {
            continue;
        };
        let with_clang = clang
            .as_ref()
            .and_then(|clang| process::compile(&clang.path, &for_clang, file, PEER_RUNS).ok());
        measured.push((
            file,
            ours,
            process::compile(&nvcc.path, &for_nvcc, file, PEER_RUNS).ok(),
            with_clang,
        ));
    }
    let nvrtc = Nvrtc::load(toolkit)
        .inspect_err(|error| println!("NVRTC is left out: {error}"))
        .ok();
    println!(
        "{:40} {:>8} {:>6} {}",
        "file",
        "ms",
        "MB",
        HEADINGS.map(|heading| format!("{heading:>15}")).concat()
    );
    let mut rows = Vec::new();
    for (file, ours, with_nvcc, with_clang) in measured {
        let warm = nvrtc.as_ref().and_then(|nvrtc| {
            (0..=PEER_RUNS)
                .map(|_| nvrtc.time(file).ok())
                .collect::<Option<Vec<f64>>>()
        });
        let over_ours = |cost: Option<Cost>| cost.map(|cost| cost.seconds / ours.seconds);
        let ratios = [
            over_ours(with_nvcc),
            over_ours(with_clang),
            warm.map(|times| median(times[1..].to_vec()) / ours.seconds),
            with_nvcc.map(|cost| ours.bytes / cost.bytes),
        ];
        println!(
            "{:40} {:8.2} {:6.1} {}",
            file.display(),
            ours.seconds * 1e3,
            ours.bytes / 1e6,
            cells(ratios)
        );
        rows.push(ratios);
    }
    let means =
        std::array::from_fn(|column| geometric_mean(rows.iter().filter_map(|row| row[column])));
    println!("{:56} {}\n", "geometric mean", cells(means));
    Ok(())
}

/// A dash stands where a peer is absent, or cannot compile the file.
fn cells(ratios: [Option<f64>; 4]) -> String {
    ratios
        .map(|ratio| {
            format!(
                "{:>15}",
                ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}"))
            )
        })
        .concat()
}
