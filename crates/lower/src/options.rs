//! Everything on the command line that the front end needs to know.

use std::path::{Path, PathBuf};

use warpcc_preprocess::{Dialect, HostCpu, HostSystem, MacroOption, Platform, Standard};
use warpcc_target::{Arch, DataModel, Variant};

#[derive(Clone, Debug)]
pub struct Options {
    pub arch: Arch,
    pub data_model: DataModel,
    pub dialect: Dialect,
    pub standard: Standard,
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-I` folders, then `-isystem` folders.
    pub include_dirs: Vec<PathBuf>,
    /// `-include`.
    pub forced_includes: Vec<String>,
    /// Headers given as (name, text).
    pub headers: Vec<(String, String)>,
    /// Expressions such as `kernel<float, 256>`, to be instantiated and have their symbols reported.
    pub instantiate: Vec<String>,
    /// Functions with no qualifier are device functions.
    pub default_device: bool,
    /// `-rdc=true`: other files may call our functions and define what we only declare.
    pub relocatable: bool,
    pub keep_device_functions: bool,
    /// `-G`.
    pub device_debug: bool,
    /// `--restrict`.
    pub restrict_kernel_pointers: bool,
    /// `--use_fast_math`: approximate division, and the fast forms of library functions.
    pub fast_math: bool,
    /// `-fmad`: a multiplication and an addition may fuse.
    pub contract: bool,
    /// `-ftz`.
    pub flush_denormals: bool,
    /// `-prec-div`.
    pub precise_division: bool,
    /// `-prec-sqrt`.
    pub precise_sqrt: bool,
}

impl Options {
    /// nvcc's defaults.
    pub fn new(arch: Arch) -> Options {
        Options {
            arch,
            data_model: DataModel::default(),
            dialect: Dialect::default(),
            standard: Standard::default(),
            macros: Vec::new(),
            include_dirs: Vec::new(),
            forced_includes: Vec::new(),
            headers: Vec::new(),
            instantiate: Vec::new(),
            default_device: false,
            relocatable: false,
            keep_device_functions: false,
            device_debug: false,
            restrict_kernel_pointers: false,
            fast_math: false,
            contract: true,
            flush_denormals: false,
            precise_division: true,
            precise_sqrt: true,
        }
    }

    /// Whether code from elsewhere may call this file's device functions.
    pub(crate) fn exports_device_functions(&self) -> bool {
        self.relocatable || self.keep_device_functions
    }

    pub(crate) fn for_checker(&self) -> warpcc_sema::Options {
        let DataModel {
            long_bits,
            wchar_bits,
            char_is_signed,
            is_windows,
            is_arm,
        } = self.data_model;
        let wchar_is_signed = !is_windows && !is_arm;
        warpcc_sema::Options {
            model: warpcc_sema::program::DataModel {
                long_bits,
                wchar_bits,
                char_is_signed,
                wchar_is_signed,
            },
            standard: self.standard,
            cuda_arch: self.arch.cuda_arch(),
            instantiate: self.instantiate.clone(),
            default_device: self.default_device,
            relocatable: self.relocatable,
        }
    }

    pub(crate) fn for_preprocessor(
        &self,
        main_path: &Path,
        keep_directives: bool,
    ) -> warpcc_preprocess::Options {
        let platform = Platform {
            dialect: self.dialect,
            cuda_arch: self.arch.cuda_arch(),
            arch_suffix: match self.arch.variant() {
                Variant::Specific => Some('a'),
                Variant::Family => Some('f'),
                _ => None,
            },
            system: if self.data_model.is_windows {
                HostSystem::Windows
            } else {
                HostSystem::Linux
            },
            cpu: if self.data_model.is_arm {
                HostCpu::Aarch64
            } else {
                HostCpu::X86_64
            },
            fast_math: self.fast_math,
            flush_denormals: self.flush_denormals,
            relocatable_device_code: self.relocatable,
            device_debug: self.device_debug,
        };
        warpcc_preprocess::Options {
            platform: Some(platform),
            standard: self.standard,
            macros: self.macros.clone(),
            include_dirs: self.include_dirs.clone(),
            forced_includes: self.forced_includes.clone(),
            headers: self.headers.clone(),
            main_path: main_path.to_owned(),
            keep_directives,
        }
    }
}
