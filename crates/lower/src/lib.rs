//! Lowers checked CUDA C++ to the IR of warpcc.

use std::path::PathBuf;
pub use warpcc_preprocess::{Dialect, MacroOption, Standard, decode_source};
use warpcc_source::{Diagnostic, SourceMap, Span};

pub struct Options {
    pub arch: warpcc_target::Arch,
    pub data_model: warpcc_target::DataModel,
    pub dialect: Dialect,
    pub standard: Standard,
    pub macros: Vec<MacroOption>,
    pub include_dirs: Vec<PathBuf>,
    pub forced_includes: Vec<String>,
    pub headers: Vec<(String, String)>,
    pub instantiate: Vec<String>,
    pub default_device: bool,
    pub relocatable: bool,
    pub keep_device_functions: bool,
    pub device_debug: bool,
    pub restrict_kernel_pointers: bool,
    pub fast_math: bool,
    pub contract: bool,
    pub flush_denormals: bool,
    pub precise_division: bool,
    pub precise_sqrt: bool,
}
pub enum Stage {
    Tokens,
    Preprocessed,
    Ast,
    Ir,
}
pub enum Product {
    Text(String),
    Module(warpcc_ir::Module),
}
pub struct Output {
    pub product: Option<Product>,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: SourceMap,
    pub dependencies: Vec<PathBuf>,
    pub lowered_names: Vec<String>,
}

pub fn run(_name: &str, _source: String, _options: &Options, _stage: Stage) -> Output {
    Output {
        product: None,
        diagnostics: vec![Diagnostic::unsupported(Span::NONE, "CUDA input")],
        sources: SourceMap::default(),
        dependencies: Vec::new(),
        lowered_names: Vec::new(),
    }
}
