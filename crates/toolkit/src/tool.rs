//! Runs an outside program with a time limit, in a way that leaves no file or process behind.

use crate::Program;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

/// How long a program may run unless `WARPCC_TOOL_TIMEOUT` gives other seconds.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(600);
/// How often a running program's `cancel` flag is looked at.
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);

/// The `cancel` flag of a program that nobody will stop.
pub(crate) static NEVER: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("cannot find {}: {}", .0.name(), .0.how_to_get())]
    NotFound(Program),
    #[error("cannot run {program}: {cause}")]
    Io { program: String, cause: io::Error },
    #[error("{program} failed ({status}):\n{}", .log.trim_end())]
    Failed {
        program: String,
        status: ExitStatus,
        log: String,
    },
    #[error("{program} did not finish in {seconds} seconds; WARPCC_TOOL_TIMEOUT sets this limit")]
    TimedOut { program: String, seconds: u64 },
    #[error("{program} was interrupted")]
    Cancelled { program: String },
    #[error("{program} reported success, but {problem}")]
    Nonsense { program: String, problem: String },
}

/// An installed program.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    pub time_limit: Duration,
    /// Setting it stops the program.
    pub cancel: &'static AtomicBool,
}

/// What a successful run printed, and how long it took.
#[derive(Clone, Debug)]
pub struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

impl Tool {
    pub fn at(path: PathBuf) -> Tool {
        let seconds = std::env::var("WARPCC_TOOL_TIMEOUT")
            .ok()
            .and_then(|text| text.parse().ok());
        Tool {
            path,
            time_limit: seconds.map_or(DEFAULT_TIME_LIMIT, Duration::from_secs),
            cancel: &NEVER,
        }
    }

    pub fn name(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// For one of NVIDIA's programs, the folder that holds `bin` and `include`.
    pub fn toolkit_root(&self) -> Option<&Path> {
        self.path.parent()?.parent()
    }

    /// For one of NVIDIA's programs, the flags with which clang finds the same toolkit.
    pub fn toolkit_flags_for_clang(&self) -> Vec<String> {
        let Some(root) = self.toolkit_root().map(Path::display) else {
            return Vec::new();
        };
        vec![
            format!("--cuda-path={root}"),
            // CUDA 13 keeps `<cuda/...>` and CUB in a folder that clang does not search.
            format!("-isystem{root}/include/cccl"),
            "-Wno-unknown-cuda-version".to_owned(),
        ]
    }

    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Finished, ToolError> {
        let mut command = Command::new(&self.path);
        command.args(arguments);
        let scratch = self.scratch()?;
        self.run_in(command, scratch.path())
    }

    /// Runs a compiler with `-o` and a temporary file added, and returns what it wrote there.
    pub fn run_for_output(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<(Vec<u8>, Finished), ToolError> {
        let scratch = self.scratch()?;
        let output = scratch.path().join("output");
        let mut command = Command::new(&self.path);
        command.args(arguments).arg("-o").arg(&output);
        let finished = self.run_in(command, scratch.path())?;
        let bytes = fs::read(&output).map_err(|_| self.nonsense("wrote no output"))?;
        Ok((bytes, finished))
    }

    pub(crate) fn scratch(&self) -> Result<tempfile::TempDir, ToolError> {
        tempfile::Builder::new()
            .prefix("warpcc")
            .tempdir()
            .map_err(|cause| self.io(cause))
    }

    pub(crate) fn io(&self, cause: io::Error) -> ToolError {
        ToolError::Io {
            program: self.name(),
            cause,
        }
    }

    pub(crate) fn nonsense(&self, problem: impl Into<String>) -> ToolError {
        ToolError::Nonsense {
            program: self.name(),
            problem: problem.into(),
        }
    }

    /// The program's own temporary files go into `scratch`, and so does what it prints: unlike a
    /// pipe, a file cannot fill up while we wait.
    fn run_in(&self, mut command: Command, scratch: &Path) -> Result<Finished, ToolError> {
        let logs = ["stdout", "stderr"].map(|name| scratch.join(name));
        #[cfg(unix)]
        let _group = crate::process_group::ProcessGroup::around(&mut command);
        let started = Instant::now();
        let mut spawn = || {
            command.env("TMPDIR", scratch).stdin(Stdio::null());
            command
                .stdout(File::create(&logs[0])?)
                .stderr(File::create(&logs[1])?)
                .spawn()
        };
        let status = self.wait(spawn().map_err(|cause| self.io(cause))?, started)?;
        let elapsed = started.elapsed();
        let [stdout, stderr] = logs
            .map(|log| String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned());
        if !status.success() {
            return Err(ToolError::Failed {
                program: self.name(),
                status,
                log: stdout + &stderr,
            });
        }
        Ok(Finished {
            stdout,
            stderr,
            elapsed,
        })
    }

    fn wait(&self, mut child: Child, started: Instant) -> Result<ExitStatus, ToolError> {
        let error = loop {
            let waited = child.wait_timeout(CANCEL_INTERVAL);
            match waited {
                _ if self.cancel.load(Ordering::Relaxed) => {
                    break ToolError::Cancelled {
                        program: self.name(),
                    };
                }
                Ok(Some(status)) => return Ok(status),
                Ok(None) if started.elapsed() < self.time_limit => {}
                Ok(None) => {
                    break ToolError::TimedOut {
                        program: self.name(),
                        seconds: self.time_limit.as_secs(),
                    };
                }
                Err(cause) => break self.io(cause),
            }
        };
        // Either fails only if the program has ended already.
        _ = child.kill();
        _ = child.wait();
        Err(error)
    }
}
