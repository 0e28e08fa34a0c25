//! Compiles kernels from a Cargo build script.

use crate::{CompileError, DataModel, Options, compile, replace_file};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Compiles each file to `STEM.ptx` in `OUT_DIR`, and tells Cargo what to watch.
///
/// ```no_run
/// // In build.rs. The crate then reads include_str!(concat!(env!("OUT_DIR"), "/saxpy.ptx")).
/// warpcc::Build::new().file("src/saxpy.cu").compile().unwrap();
/// ```
#[derive(Clone, Debug, Default)]
pub struct Build {
    files: Vec<PathBuf>,
    options: Options,
    out_dir: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error("OUT_DIR is not set; outside a build script, call `out_dir`")]
    NoOutDir,
    #[error("two inputs would both be written to {0}")]
    SameOutput(PathBuf),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
    #[error("cannot talk to Cargo: {0}")]
    Cargo(#[from] io::Error),
}

impl Build {
    pub fn new() -> Build {
        Build::default()
    }

    #[must_use]
    pub fn file(self, path: impl AsRef<Path>) -> Build {
        self.files([path])
    }

    #[must_use]
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Build {
        self.files
            .extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// The data model is that of Cargo's `TARGET`, whatever `options` says.
    #[must_use]
    pub fn options(self, options: Options) -> Build {
        Build { options, ..self }
    }

    #[must_use]
    pub fn out_dir(self, folder: impl Into<PathBuf>) -> Build {
        Build {
            out_dir: Some(folder.into()),
            ..self
        }
    }

    /// Returns the paths of the PTX files. Cargo's directives go to standard output, where it reads them.
    pub fn compile(&self) -> Result<Vec<PathBuf>, BuildError> {
        self.compile_reporting_to(&mut io::stdout())
    }

    /// The same, with `rerun-if-changed` for each file and header, and each warning, written to `cargo`.
    pub fn compile_reporting_to(&self, cargo: &mut impl Write) -> Result<Vec<PathBuf>, BuildError> {
        let out_dir = self
            .out_dir
            .clone()
            .or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from));
        let out_dir = out_dir.ok_or(BuildError::NoOutDir)?;
        let target = std::env::var("TARGET")
            .ok()
            .and_then(|triple| triple.parse().ok());
        let data_model = target.map_or(self.options.data_model, |triple| DataModel::of(&triple));
        let options = Options {
            data_model,
            ..self.options.clone()
        };
        let mut outputs = Vec::new();
        for file in &self.files {
            let output = out_dir
                .join(file.file_name().unwrap_or_default())
                .with_extension("ptx");
            if outputs.contains(&output) {
                return Err(BuildError::SameOutput(output));
            }
            let compiled = compile(file, &options)?;
            for path in std::iter::once(file).chain(&compiled.dependencies) {
                writeln!(
                    cargo,
                    "cargo:rerun-if-changed={}",
                    path.to_string_lossy().replace('\n', " ")
                )?;
            }
            for line in compiled
                .diagnostics
                .iter()
                .map(ToString::to_string)
                .collect::<String>()
                .lines()
            {
                writeln!(cargo, "cargo:warning={line}")?;
            }
            replace_file(&output, compiled.ptx.as_bytes())
                .map_err(|cause| BuildError::Write(output.clone(), cause))?;
            outputs.push(output);
        }
        Ok(outputs)
    }
}
