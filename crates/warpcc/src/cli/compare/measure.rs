//! Compiles one file with each compiler, has ptxas measure the results, and pairs the kernels up.

use super::peers;
use anyhow::Context;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use warpcc::{Arch, Kernel, Options, demangle};
use warpcc_report::{Compiler, Figures, Row};
use warpcc_target::Usage;
use warpcc_toolkit::{KernelResources, Tool};

const DEFAULT_BLOCK_SIZE: u32 = 256;

pub struct Measurer {
    pub ptxas: Tool,
    pub nvcc: Option<Tool>,
    pub clang: Option<Tool>,
    pub options: Options,
    /// For occupancy, in place of each kernel's own.
    pub block_size: Option<u32>,
    /// The tolerance, if the results are to be compared in the simulator.
    pub check: Option<f64>,
}

/// The rows of one file on one architecture. A compiler that fails only leaves its cells empty.
#[derive(Default)]
pub struct Measured {
    pub rows: Vec<Row>,
    pub failures: Vec<anyhow::Error>,
    /// Headers, and the data of launches.
    pub files_read: Vec<PathBuf>,
}

/// One compiler's PTX.
struct Output {
    ptx: String,
    elapsed: Duration,
    /// This and the next are known only for our own.
    kernels: Vec<Kernel>,
    headers: Vec<PathBuf>,
}

impl Measurer {
    pub fn measure(&self, file: &Path, arch: Arch) -> Measured {
        let options = Options {
            arch,
            threads: Some(std::num::NonZeroUsize::MIN),
            ..self.options.clone()
        };
        let mut measured = Measured::default();
        let mut texts = Vec::new();
        for compiler in Compiler::ALL {
            let Some(output) = self.compile(compiler, file, &options) else {
                continue;
            };
            texts.extend(output.as_ref().map(|output| (compiler, output.ptx.clone())));
            let outcome = output.and_then(|output| {
                measured.files_read.extend_from_slice(&output.headers);
                self.add_column(&mut measured.rows, compiler, file, &options, &output)
            });
            measured.failures.extend(
                outcome
                    .with_context(|| {
                        format!("{} has no figures for {}", compiler.name(), file.display())
                    })
                    .err(),
            );
        }
        if let (Some(tolerance), [(Compiler::Warpcc, ours), (Compiler::Nvcc, theirs), ..]) =
            (self.check, &texts[..])
        {
            let outcome = super::check::check(file, [ours, theirs], tolerance, &mut measured);
            measured.failures.extend(
                outcome
                    .with_context(|| format!("{} fails the check", file.display()))
                    .err(),
            );
        }
        measured
    }

    /// `None` if the compiler takes no part.
    fn compile(
        &self,
        compiler: Compiler,
        file: &Path,
        options: &Options,
    ) -> Option<anyhow::Result<Output>> {
        let (tool, arguments) = match compiler {
            Compiler::Warpcc => {
                let started = Instant::now();
                let compiled = warpcc::compile(file, options).map_err(anyhow::Error::from);
                return Some(compiled.map(|compiled| Output {
                    ptx: compiled.ptx,
                    elapsed: started.elapsed(),
                    kernels: compiled.kernels,
                    headers: compiled.dependencies,
                }));
            }
            Compiler::Nvcc => (self.nvcc.as_ref()?, peers::nvcc_arguments(file, options)),
            Compiler::Clang => (
                self.clang.as_ref()?,
                peers::clang_arguments(file, options, &self.ptxas),
            ),
        };
        let output = tool.run_for_output(arguments).map_err(anyhow::Error::from);
        Some(output.map(|(bytes, finished)| Output {
            ptx: String::from_utf8_lossy(&bytes).into_owned(),
            elapsed: finished.elapsed,
            kernels: Vec::new(),
            headers: Vec::new(),
        }))
    }

    fn add_column(
        &self,
        rows: &mut Vec<Row>,
        compiler: Compiler,
        file: &Path,
        options: &Options,
        output: &Output,
    ) -> anyhow::Result<()> {
        let machine = options.arch.assembled_as();
        for resources in self.ptxas.measure(
            &output.ptx,
            "its PTX",
            machine,
            &peers::ptxas_arguments(options),
        )? {
            let name = demangle(&peers::without_file_marks(&resources.name));
            let index = rows
                .iter()
                .position(|row| row.name == name && row.figures(compiler).is_none())
                .unwrap_or_else(|| {
                    let bound = output
                        .kernels
                        .iter()
                        .find(|kernel| kernel.name == resources.name)
                        .and_then(|kernel| kernel.max_threads);
                    let block_size = self.block_size.or(bound).unwrap_or(DEFAULT_BLOCK_SIZE);
                    rows.push(Row {
                        file: file.display().to_string(),
                        kernel: resources.name.clone(),
                        name,
                        arch: machine.to_string(),
                        block_size,
                        ..Row::default()
                    });
                    rows.len() - 1
                });
            *rows[index].figures_mut(compiler) = Some(figures(
                &resources,
                machine,
                rows[index].block_size,
                output.elapsed,
            ));
        }
        Ok(())
    }
}

fn figures(resources: &KernelResources, arch: Arch, threads: u32, elapsed: Duration) -> Figures {
    let &KernelResources {
        registers,
        spill_bytes,
        stack_bytes,
        shared_bytes,
        barriers,
        instructions,
        ..
    } = resources;
    let occupancy = arch.occupancy(Usage {
        threads,
        registers,
        shared_bytes,
        barriers,
    });
    Figures {
        registers,
        spill_bytes,
        stack_bytes,
        shared_bytes,
        instructions,
        occupancy: occupancy.map(|occupancy| occupancy.fraction),
        occupancy_limited_by: occupancy.map(|occupancy| occupancy.limiter.to_string()),
        compile_milliseconds: elapsed.as_secs_f64() * 1e3,
    }
}
