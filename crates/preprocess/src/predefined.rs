//! The macros that exist before the first line: the language's, CUDA's, the host's, and `-D`.

use warpcc_source::Keyword;

use crate::macros::{Macro, SpecialMacro};
use crate::preprocessor::Preprocessor;
use crate::{Dialect, HostCpu, HostSystem, MacroOption, Platform, Standard};

const SPECIAL: &[(&str, SpecialMacro)] = &[
    ("__FILE__", SpecialMacro::File),
    ("__LINE__", SpecialMacro::Line),
    ("__COUNTER__", SpecialMacro::Counter),
    ("__INCLUDE_LEVEL__", SpecialMacro::IncludeLevel),
    ("_Pragma", SpecialMacro::Pragma),
    ("__pragma", SpecialMacro::Pragma),
    ("__has_include", SpecialMacro::HasInclude),
    ("__has_include_next", SpecialMacro::HasInclude),
    ("__has_attribute", SpecialMacro::HasFeature),
    ("__has_builtin", SpecialMacro::HasFeature),
    ("__has_cpp_attribute", SpecialMacro::HasFeature),
];

/// nvcc's qualifiers are macros, and portable code defines them away when `#ifndef` says so.
const QUALIFIERS: &[Keyword] = &[
    Keyword::Align,
    Keyword::ClusterDims,
    Keyword::Constant,
    Keyword::Device,
    Keyword::ForceInline,
    Keyword::Global,
    Keyword::GridConstant,
    Keyword::Host,
    Keyword::LaunchBounds,
    Keyword::Managed,
    Keyword::MaxRegisters,
    Keyword::Shared,
];

/// The date and time are fixed so that the same input always gives the same output.
const EVERYWHERE: &[&str] = &[
    "__DATE__ \"Jan  1 1970\"",
    "__TIME__ \"00:00:00\"",
    "__STDC__ 1",
    "__STDC_HOSTED__ 1",
    "__WARPCC__ 1",
    "__CUDACC__ 1",
    "__CUDACC_VER_MAJOR__ 13",
    "__CUDACC_VER_MINOR__ 0",
    "__CUDACC_VER_BUILD__ 88",
    "__CUDACC_RELAXED_CONSTEXPR__ 1",
    "__CUDACC_EXTENDED_LAMBDA__ 1",
    "__CUDA_API_VER_MAJOR__ 13",
    "__CUDA_API_VER_MINOR__ 0",
    "__CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature",
    "CUDA_DOUBLE_MATH_FUNCTIONS 1",
    "__inline_hint__ inline",
    "__CHAR_BIT__ 8",
    "__SIZEOF_SHORT__ 2",
    "__SIZEOF_INT__ 4",
    "__SIZEOF_LONG_LONG__ 8",
    "__SIZEOF_POINTER__ 8",
    "__SIZEOF_SIZE_T__ 8",
    "__SIZEOF_FLOAT__ 4",
    "__SIZEOF_DOUBLE__ 8",
    "__INT_MAX__ 0x7fffffff",
    "__LONG_LONG_MAX__ 0x7fffffffffffffffLL",
    "__FLT_MAX__ 3.4028234663852886e+38F",
    "__FLT_MIN__ 1.1754943508222875e-38F",
    "__FLT_EPSILON__ 1.1920928955078125e-7F",
    "__DBL_MAX__ 1.7976931348623157e+308",
    "__DBL_MIN__ 2.2250738585072014e-308",
    "__DBL_EPSILON__ 2.2204460492503131e-16",
    "__ORDER_LITTLE_ENDIAN__ 1234",
    "__ORDER_BIG_ENDIAN__ 4321",
    "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__",
    "__cpp_alias_templates 200704L",
    "__cpp_decltype 200707L",
    "__cpp_lambdas 200907L",
    "__cpp_rvalue_references 200610L",
    "__cpp_variadic_templates 200704L",
];

const SINCE_CPP17: &[&str] = &[
    "__cpp_constexpr 201603L",
    "__cpp_fold_expressions 201603L",
    "__cpp_generic_lambdas 201304L",
    "__cpp_if_constexpr 201606L",
    "__cpp_inline_variables 201606L",
    "__cpp_static_assert 201411L",
    "__cpp_structured_bindings 201606L",
    "__cpp_variable_templates 201304L",
];

/// The types of a host on which `long` has 64 bits.
const LONG_IS_64_BITS: &[&str] = &[
    "__LP64__ 1",
    "_LP64 1",
    "__SIZEOF_LONG__ 8",
    "__SIZEOF_WCHAR_T__ 4",
    "__SIZEOF_INT128__ 16",
    "__LONG_MAX__ 0x7fffffffffffffffL",
    "__SIZE_TYPE__ unsigned long",
    "__PTRDIFF_TYPE__ long",
    "__INT64_TYPE__ long",
    "__UINT64_TYPE__ unsigned long",
];

const LONG_IS_32_BITS: &[&str] = &[
    "__SIZEOF_LONG__ 4",
    "__SIZEOF_WCHAR_T__ 2",
    "__LONG_MAX__ 0x7fffffffL",
    "__SIZE_TYPE__ unsigned long long",
    "__PTRDIFF_TYPE__ long long",
    "__INT64_TYPE__ long long",
    "__UINT64_TYPE__ unsigned long long",
];

const LINUX_HOST: &[&str] = &[
    "__linux__ 1",
    "__linux 1",
    "__gnu_linux__ 1",
    "__unix__ 1",
    "__unix 1",
    "__ELF__ 1",
    "_GNU_SOURCE 1",
    "__GNUC__ 12",
    "__GNUC_MINOR__ 2",
    "__GNUC_PATCHLEVEL__ 0",
    "__GNUG__ 12",
];

const WINDOWS_HOST: &[&str] = &[
    "_WIN32 1",
    "_WIN64 1",
    "_MSC_VER 1940",
    "__int64 long long",
    "__cdecl",
    "__stdcall",
];

impl Preprocessor<'_> {
    pub fn predefine_macros(&mut self) {
        let names = &mut self.session.names;
        for &(name, special) in SPECIAL {
            self.macros
                .define(names.intern(name), Macro::Special(special));
        }
        let Some(platform) = self.options.platform else {
            return;
        };
        for qualifier in QUALIFIERS {
            self.macros
                .define(qualifier.symbol(), Macro::Special(SpecialMacro::Qualifier));
        }
        for &text in fixed_macros(platform, self.options.standard)
            .into_iter()
            .flatten()
        {
            self.macros.define_lazily(names, text);
        }
        for text in architecture_macros(platform) {
            self.macros.define_lazily(names, text);
        }
    }

    pub fn apply_macro_options(&mut self) {
        for option in &self.options.macros {
            match option {
                MacroOption::Define(definition) => {
                    let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
                    self.macros
                        .define_lazily(&mut self.session.names, format!("{} {body}", name.trim()));
                }
                MacroOption::Undefine(name) => {
                    self.macros.undefine(self.session.names.intern(name))
                }
            }
        }
    }
}

fn fixed_macros(platform: Platform, standard: Standard) -> Vec<&'static [&'static str]> {
    let is_linux = platform.system == HostSystem::Linux;
    let mut groups = vec![
        EVERYWHERE,
        if is_linux {
            LONG_IS_64_BITS
        } else {
            LONG_IS_32_BITS
        },
    ];
    groups.push(match standard {
        Standard::Cpp11 => &["__cplusplus 201103L", "__cpp_constexpr 200704L"],
        Standard::Cpp14 => &["__cplusplus 201402L", "__cpp_constexpr 201304L"],
        Standard::Cpp17 => &["__cplusplus 201703L"],
        Standard::Cpp20 => &["__cplusplus 202002L", "__cpp_concepts 201907L"],
    });
    let is_nvcc = platform.dialect == Dialect::Nvcc;
    let is_arm = platform.cpu == HostCpu::Aarch64;
    let conditional: [(bool, &'static [&'static str]); 13] = [
        (standard >= Standard::Cpp17, SINCE_CPP17),
        (is_nvcc, &["__NVCC__ 1", "__NVCC_DIAG_PRAGMA_SUPPORT__ 1"]),
        (!is_nvcc, &["__CUDACC_RTC__ 1"]),
        (is_nvcc && is_linux, LINUX_HOST),
        (is_nvcc && !is_linux, WINDOWS_HOST),
        (
            is_nvcc && !is_arm,
            if is_linux {
                &["__x86_64__ 1", "__x86_64 1", "__amd64__ 1"]
            } else {
                &["_M_X64 100"]
            },
        ),
        (
            is_nvcc && is_arm,
            if is_linux {
                &["__aarch64__ 1"]
            } else {
                &["_M_ARM64 1"]
            },
        ),
        (is_arm && is_linux, &["__CHAR_UNSIGNED__ 1"]),
        (platform.fast_math, &["__USE_FAST_MATH__ 1"]),
        // The built-in headers put this in the mnemonics of their inline assembly.
        (platform.flush_denormals, &["__WARPCC_FTZ__ \".ftz\""]),
        (!platform.flush_denormals, &["__WARPCC_FTZ__ \"\""]),
        (platform.relocatable_device_code, &["__CUDACC_RDC__ 1"]),
        (platform.device_debug, &["__CUDACC_DEBUG__ 1"]),
    ];
    groups.extend(
        conditional
            .into_iter()
            .filter_map(|(applies, group)| applies.then_some(group)),
    );
    groups
}

fn architecture_macros(platform: Platform) -> Vec<String> {
    let arch = platform.cuda_arch;
    let mut macros = vec![
        format!("__CUDA_ARCH__ {arch}"),
        format!("__CUDA_ARCH_LIST__ {arch}"),
    ];
    if platform.arch_suffix.is_some() {
        macros.push(format!("__CUDA_ARCH_FAMILY_SPECIFIC__ {arch}"));
    }
    if platform.arch_suffix == Some('a') {
        macros.push(format!("__CUDA_ARCH_SPECIFIC__ {arch}"));
        macros.push(format!("__CUDA_ARCH_FEAT_SM{}_ALL 1", arch / 10));
    }
    macros
}
