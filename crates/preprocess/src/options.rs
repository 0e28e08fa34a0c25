//! What the command line tells the preprocessor.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What the predefined macros describe. With `None`, no macro is predefined.
    pub platform: Option<Platform>,
    pub standard: Standard,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// Where the main file is. Its quoted `#include`s are looked for beside it first.
    pub main_path: PathBuf,
    /// `-I` folders, then `-isystem` folders.
    pub include_dirs: Vec<PathBuf>,
    /// `-include`: headers read before the main file.
    pub forced_includes: Vec<String>,
    /// Headers given as (name, text). They are found before any file.
    pub headers: Vec<(String, String)>,
    /// Keeps pragmas and the includes of built-in headers as tokens, for `-E`.
    pub keep_directives: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`.
    Define(String),
    Undefine(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    Cpp11,
    Cpp14,
    #[default]
    Cpp17,
    Cpp20,
}

/// Whose predefined macros and implicit includes a source file expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Nvcc,
    Nvrtc,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostSystem {
    #[default]
    Linux,
    Windows,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostCpu {
    #[default]
    X86_64,
    Aarch64,
}

/// The facts that source code can ask about through predefined macros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    pub dialect: Dialect,
    /// The value of `__CUDA_ARCH__`: 900 for sm_90.
    pub cuda_arch: u32,
    /// The `a` of sm_90a or the `f` of sm_100f.
    pub arch_suffix: Option<char>,
    pub system: HostSystem,
    pub cpu: HostCpu,
    pub fast_math: bool,
    pub flush_denormals: bool,
    pub relocatable_device_code: bool,
    pub device_debug: bool,
}
