//! What a caller can ask of a compilation, and how each stage hears of it.

use crate::{Arch, DataModel, Dialect, MacroOption, OptLevel, PtxVersion, Standard};
use std::num::NonZeroUsize;
use std::path::PathBuf;
pub use warpcc_codegen::Division;
use warpcc_opt::{ControlError, Registry};

/// The defaults are nvcc's. Each comment names the flag that sets the field.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-arch`
    pub arch: Arch,
    /// `-O`
    pub level: OptLevel,
    /// `-std`
    pub standard: Standard,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-I`, then `-isystem`.
    pub include_dirs: Vec<PathBuf>,
    /// `-include`
    pub forced_includes: Vec<String>,
    /// Headers in memory, as (name, text). They are found before any file.
    pub headers: Vec<(String, String)>,
    /// `--instantiate`: expressions such as `kernel<float, 256>`, whose kernels are to be emitted.
    pub instantiate: Vec<String>,
    /// `-fmad`
    pub fmad: bool,
    /// `-ftz`
    pub flush_denormals: bool,
    /// `-prec-div`
    pub division: Division,
    /// `-prec-sqrt`
    pub precise_sqrt: bool,
    /// Whether `sinf` and its kin are the approximate instructions. See [`Options::use_fast_math`].
    pub approximate_functions: bool,
    /// `-lineinfo`
    pub line_info: bool,
    /// Whether `__CUDACC_DEBUG__` is defined. See [`Options::debug`].
    pub device_debug: bool,
    /// `-maxrregcount`
    pub max_registers: Option<u32>,
    /// `--restrict`
    pub restrict: bool,
    /// `-rdc`
    pub relocatable: bool,
    /// `--keep-device-functions`
    pub keep_device_functions: bool,
    /// `-default-device`: functions and variables with no qualifier are the device's.
    pub default_device: bool,
    /// `--ptx-version`; by default, the lowest that the code allows.
    pub ptx_version: Option<PtxVersion>,
    /// Whose predefined macros and types the source expects.
    pub dialect: Dialect,
    /// `--host-triple`; by default, that of this machine.
    pub data_model: DataModel,
    /// The optimiser's controls, such as `-disable-gvn`.
    pub pass_controls: Vec<String>,
    /// `--threads`; by default, as many as the machine has. The output does not depend on it.
    pub threads: Option<NonZeroUsize>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            arch: Arch::default(),
            level: OptLevel::default(),
            standard: Standard::default(),
            macros: Vec::new(),
            include_dirs: Vec::new(),
            forced_includes: Vec::new(),
            headers: Vec::new(),
            instantiate: Vec::new(),
            fmad: true,
            flush_denormals: false,
            division: Division::Precise,
            precise_sqrt: true,
            approximate_functions: false,
            line_info: false,
            device_debug: false,
            max_registers: None,
            restrict: false,
            relocatable: false,
            keep_device_functions: false,
            default_device: false,
            ptx_version: None,
            dialect: Dialect::default(),
            data_model: DataModel::default(),
            pass_controls: Vec::new(),
            threads: None,
        }
    }
}

impl Options {
    /// `-D`: takes `NAME` or `NAME=BODY`.
    #[must_use]
    pub fn define(mut self, definition: impl Into<String>) -> Options {
        self.macros.push(MacroOption::Define(definition.into()));
        self
    }

    /// `--use_fast_math`
    #[must_use]
    pub fn use_fast_math(self) -> Options {
        Options {
            flush_denormals: true,
            division: Division::Approximate,
            precise_sqrt: false,
            approximate_functions: true,
            ..self
        }
    }

    /// `-G`: source lines, and no optimisation or contraction.
    #[must_use]
    pub fn debug(self) -> Options {
        Options {
            device_debug: true,
            line_info: true,
            level: OptLevel::O0,
            fmad: false,
            ..self
        }
    }

    pub(crate) fn for_front_end(&self) -> warpcc_lower::Options {
        warpcc_lower::Options {
            arch: self.arch,
            data_model: self.data_model,
            dialect: self.dialect,
            standard: self.standard,
            macros: self.macros.clone(),
            include_dirs: self.include_dirs.clone(),
            forced_includes: self.forced_includes.clone(),
            headers: self.headers.clone(),
            instantiate: self.instantiate.clone(),
            default_device: self.default_device,
            relocatable: self.relocatable,
            keep_device_functions: self.keep_device_functions,
            device_debug: self.device_debug,
            restrict_kernel_pointers: self.restrict,
            fast_math: self.approximate_functions,
            contract: self.fmad,
            flush_denormals: self.flush_denormals,
            precise_division: self.division == Division::Precise,
            precise_sqrt: self.precise_sqrt,
        }
    }

    /// The optimiser's options, with the controls read against the passes of `registry`.
    pub fn for_optimizer(&self, registry: &Registry) -> Result<warpcc_opt::Options, ControlError> {
        let mut options = warpcc_opt::Options::default();
        (options.level, options.arch, options.threads) = (self.level, self.arch, self.threads);
        for control in &self.pass_controls {
            options.set(control, registry)?;
        }
        Ok(options)
    }

    /// The options that ptxas needs in order to keep to these.
    pub fn for_ptxas(&self) -> Vec<String> {
        let implied = [
            (!self.fmad, "--fmad=false"),
            (self.relocatable, "--compile-only"),
            (self.line_info, "--generate-line-info"),
        ];
        let wanted = implied.into_iter().filter(|flag| flag.0);
        wanted.map(|flag| flag.1.to_owned()).collect()
    }

    pub(crate) fn for_back_end(&self, function_count: usize) -> warpcc_codegen::Options {
        // Asking how many processors there are reads several files, which one kernel is not worth.
        let available = || {
            (function_count > 8)
                .then(std::thread::available_parallelism)?
                .ok()
        };
        warpcc_codegen::Options {
            arch: self.arch,
            ptx_version: self.ptx_version,
            fmad: self.fmad,
            flush_denormals: self.flush_denormals,
            division: self.division,
            precise_sqrt: self.precise_sqrt,
            line_info: self.line_info,
            max_registers: self.max_registers,
            relocatable: self.relocatable,
            threads: self.threads.or_else(available).map_or(1, NonZeroUsize::get),
        }
    }
}
