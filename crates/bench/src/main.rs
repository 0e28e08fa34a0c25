//! The benchmarks: of compile time, of the simulator, and of our kernels on a GPU.

mod axes;
mod builds;
mod gpu;
mod nvrtc;
mod peers;
mod phases;
mod process;
mod scaling;
mod simulator;

use clap::Parser;
use std::path::PathBuf;

#[derive(Parser)]
enum Benchmark {
    /// Time warpcc beside nvcc, clang and a warm NVRTC, and show where its time goes
    Peers {
        /// Folders of .cu files
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Measure time and memory at 1, 10 and 100 times the usual size of each kind of input
    Scaling {
        /// Only the axes whose names hold this
        #[arg(default_value = "")]
        filter: String,
    },
    /// Time the simulator on a tiled matrix product, beside native Rust
    Simulator,
    /// Run kernels on a GPU from our PTX and from nvcc's, and in the simulator; compare memory and times
    Gpu {
        /// Folders of .cu files that have launches
        #[arg(required = true)]
        folders: Vec<PathBuf>,
    },
    /// Time other warpcc programs, such as installed ones, against the one beside this benchmark
    Builds {
        kernel: PathBuf,
        programs: Vec<PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    let warpcc =
        std::env::current_exe()?.with_file_name(format!("warpcc{}", std::env::consts::EXE_SUFFIX));
    match Benchmark::parse() {
        Benchmark::Peers { folders } => folders.iter().try_for_each(|folder| {
            let files = sources_in(folder)?;
            peers::compare(&warpcc, &files)?;
            phases::report(&files)
        }),
        Benchmark::Simulator => simulator::report(),
        Benchmark::Gpu { folders } => gpu::report(
            &folders
                .iter()
                .map(sources_in)
                .collect::<Result<Vec<_>, _>>()?
                .concat(),
        ),
        Benchmark::Scaling { filter } => scaling::report(&warpcc, &filter),
        Benchmark::Builds { kernel, programs } => builds::report(&warpcc, &kernel, &programs),
    }
}

fn sources_in(folder: &PathBuf) -> anyhow::Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let paths = entries.into_iter().map(walkdir::DirEntry::into_path);
    Ok(paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "cu"))
        .collect())
}
