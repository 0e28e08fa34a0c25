//! Standing in for nvcc: answering under its name, and a folder that build tools take for a toolkit.

use crate::console;
use crate::outputs::{self, Inputs};
use anyhow::{Context, bail};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use warpcc::CUDA_RELEASE;

/// Marks a folder as ours, so that we never write into a real toolkit.
const MARKER: &str = "warpcc-stand-in.txt";

#[derive(clap::Args)]
pub struct Arguments {
    /// A new or empty folder, or one that this command made before
    folder: PathBuf,
    /// warpcc's NVRTC library [default: the one beside this program, if any]
    #[arg(long, value_name = "FILE")]
    nvrtc: Option<PathBuf>,
}

pub fn is_called_nvcc() -> bool {
    std::env::args_os().next().is_some_and(|name| {
        Path::new(&name)
            .file_stem()
            .is_some_and(|stem| stem == "nvcc")
    })
}

/// Under the name nvcc, the fourth line is the one that build tools parse.
pub fn version() -> String {
    let (version, (major, minor, build)) = (env!("CARGO_PKG_VERSION"), CUDA_RELEASE);
    if !is_called_nvcc() {
        return format!("warpcc {version}\n");
    }
    format!(
        "nvcc: warpcc {version}, standing in for NVIDIA's compiler driver\n\
         warpcc is not an NVIDIA product\n\
         It compiles device code to PTX or cubins, and no host code\n\
         Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.{build}\n\
         Build warpcc_{version}\n"
    )
}

pub fn lay_out(arguments: &Arguments) -> anyhow::Result<()> {
    let root = std::path::absolute(&arguments.folder)?;
    let is_in_use = fs::read_dir(&root).is_ok_and(|mut entries| entries.next().is_some());
    if is_in_use && !root.join(MARKER).exists() {
        bail!("{} is not empty; name a new folder", root.display());
    }
    for folder in ["bin", "include", "lib"].map(|name| root.join(name)) {
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
    }
    let (major, minor, _) = CUDA_RELEASE;
    let header = format!(
        "/* Build tools look for this file. warpcc's own headers are built in. */\n#define CUDA_VERSION {}\n",
        major * 1000 + minor * 10
    );
    outputs::write(
        &root.join(MARKER),
        b"`warpcc stand-in` made this folder, and may write to it again.\n",
        &Inputs::default(),
    )?;
    outputs::write(
        &root.join("include").join("cuda.h"),
        header.as_bytes(),
        &Inputs::default(),
    )?;
    let program = std::env::current_exe()?;
    install(
        &program,
        &root.join("bin").join(format!("nvcc{EXE_SUFFIX}")),
    )?;

    let beside = program.with_file_name(format!("{DLL_PREFIX}warpcc_nvrtc{DLL_SUFFIX}"));
    let library = arguments
        .nvrtc
        .clone()
        .or(beside.is_file().then_some(beside));
    match &library {
        Some(library) => nvrtc_names()
            .iter()
            .try_for_each(|name| install(library, &root.join(name)))?,
        None => console::say(
            "note: the folder has no NVRTC library; build warpcc-nvrtc and name it with --nvrtc\n",
        ),
    }
    console::print(variables(&root, library.is_some())?)
}

/// The names under which clients look for NVRTC.
fn nvrtc_names() -> Vec<PathBuf> {
    let (major, minor, _) = CUDA_RELEASE;
    if cfg!(windows) {
        return vec![Path::new("bin").join(format!("nvrtc64_{major}{minor}_0.dll"))];
    }
    [
        format!("libnvrtc{DLL_SUFFIX}"),
        format!("libnvrtc{DLL_SUFFIX}.{major}"),
    ]
    .map(|name| Path::new("lib").join(name))
    .into()
}

/// A copy, not a link, so that the folder can be moved to another machine.
fn install(from: &Path, to: &Path) -> anyhow::Result<()> {
    let contents = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    outputs::write(to, &contents, &Inputs::default())?;
    Ok(fs::set_permissions(to, fs::metadata(from)?.permissions())?)
}

/// Commands for a POSIX shell, or on Windows for PowerShell.
fn variables(root: &Path, has_nvrtc: bool) -> anyhow::Result<String> {
    if cfg!(windows) {
        let quote = |path: &Path| format!("'{}'", path.display().to_string().replace('\'', "''"));
        return Ok(format!(
            "$env:CUDA_PATH = {}\n$env:PATH = {} + ';' + $env:PATH\n",
            quote(root),
            quote(&root.join("bin"))
        ));
    }
    let quote = |path: &Path| shlex::try_quote(&path.to_string_lossy()).map(String::from);
    let mut text = format!(
        "export CUDA_PATH={}\nexport PATH={}:\"$PATH\"\n",
        quote(root)?,
        quote(&root.join("bin"))?
    );
    if has_nvrtc {
        text += &format!(
            "export LD_LIBRARY_PATH={}\"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}\"\n",
            quote(&root.join("lib"))?
        );
    }
    Ok(text)
}
