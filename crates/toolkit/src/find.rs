//! Where the peers may be installed.

use crate::tool::NEVER;
use crate::{Tool, ToolError};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;

/// A program that we know how to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Ptxas,
    Nvcc,
    Nvlink,
    Clang,
    /// LLVM's `opt`.
    Opt,
}

impl Program {
    pub fn name(self) -> &'static str {
        match self {
            Program::Ptxas => "ptxas",
            Program::Nvcc => "nvcc",
            Program::Nvlink => "nvlink",
            Program::Clang => "clang-22",
            Program::Opt => "opt-22",
        }
    }

    pub(crate) fn how_to_get(self) -> &'static str {
        match self {
            Program::Ptxas | Program::Nvlink => {
                "`pip install nvidia-cuda-nvcc` provides it and needs no GPU; or put a CUDA toolkit's `bin` on PATH, or set CUDA_HOME"
            }
            Program::Nvcc => {
                "`pip install nvidia-cuda-nvcc nvidia-cuda-cccl` provides it and needs no GPU; or put a CUDA toolkit's `bin` on PATH, or set CUDA_HOME"
            }
            Program::Clang | Program::Opt => "install LLVM 22 (Debian's `clang-22` and `llvm-22`)",
        }
    }

    /// Looks on `PATH`, under `CUDA_HOME` and `CUDA_PATH`, then in NVIDIA's Python wheels.
    pub fn find(self) -> Result<Tool, ToolError> {
        self.find_cancellable(&NEVER)
    }

    /// [`Program::find`], with the flag that stops the tool. Finding nvcc runs it already.
    pub fn find_cancellable(self, cancel: &'static AtomicBool) -> Result<Tool, ToolError> {
        let path = env::var_os("PATH").unwrap_or_default();
        let toolkits = ["CUDA_HOME", "CUDA_PATH"]
            .into_iter()
            .filter_map(env::var_os);
        let folders = env::split_paths(&path)
            .chain(toolkits.map(|root| PathBuf::from(root).join("bin")))
            .filter(|folder| !folder.as_os_str().is_empty())
            .chain(wheel_folders());
        folders
            .map(|folder| folder.join(format!("{}{EXE_SUFFIX}", self.name())))
            .filter(|candidate| candidate.is_file())
            .map(|path| Tool {
                cancel,
                ..Tool::at(path)
            })
            .find(|tool| self != Program::Nvcc || !is_stand_in(tool))
            .ok_or(ToolError::NotFound(self))
    }
}

/// warpcc can be installed under the name `nvcc`, and must not be compared with itself.
fn is_stand_in(nvcc: &Tool) -> bool {
    nvcc.run(["--version"])
        .is_ok_and(|finished| finished.stdout.contains("warpcc"))
}

/// The `bin` folders of the wheels that `make peers` put in the checkout that this program was
/// built in, then of those that Python can import. Python is started only if it comes to that.
fn wheel_folders() -> impl Iterator<Item = PathBuf> {
    let executable = env::current_exe().unwrap_or_default();
    let checkouts = executable
        .ancestors()
        .filter(|folder| folder.join("Cargo.toml").is_file());
    let peers: Vec<PathBuf> = checkouts.map(|checkout| checkout.join(".peers")).collect();
    let roots = peers
        .into_iter()
        .chain(std::iter::once_with(python_packages).flatten());
    roots.flat_map(|root| {
        ["cu13", "cuda_nvcc"].map(|wheel| root.join("nvidia").join(wheel).join("bin"))
    })
}

fn python_packages() -> Vec<PathBuf> {
    let ask = |python| {
        let script = "import sys; print(*filter(None, sys.path), sep='\\n')";
        Command::new(python)
            .args(["-c", script])
            .stdin(Stdio::null())
            .output()
            .ok()
    };
    let output = ["python3", "python"]
        .into_iter()
        .find_map(ask)
        .map(|output| output.stdout);
    String::from_utf8_lossy(&output.unwrap_or_default())
        .lines()
        .map(PathBuf::from)
        .collect()
}
