//! How to ask nvcc, clang and ptxas for what our options say, and how to read their names.

use std::ffi::OsString;
use std::path::Path;
use warpcc::{Division, MacroOption, Options, Standard};
use warpcc_toolkit::Tool;

pub fn nvcc_arguments(file: &Path, options: &Options) -> Vec<OsString> {
    let mut arguments = [
        "-ptx",
        "-x",
        "cu",
        "-Wno-deprecated-gpu-targets",
        "--expt-relaxed-constexpr",
        "--extended-lambda",
    ]
    .map(str::to_owned)
    .to_vec();
    arguments.extend([
        format!("-arch={}", options.arch),
        format!("-fmad={}", options.fmad),
        format!("-ftz={}", options.flush_denormals),
        format!("-prec-div={}", options.division == Division::Precise),
        format!("-prec-sqrt={}", options.precise_sqrt),
    ]);
    arguments.extend(switches([
        (options.approximate_functions, "--use_fast_math"),
        (options.device_debug, "-G"),
        (options.line_info && !options.device_debug, "-lineinfo"),
        (options.restrict, "--restrict"),
        (options.relocatable, "-rdc=true"),
    ]));
    // nvcc would split a definition at its commas.
    arguments.extend(
        language_arguments(options)
            .into_iter()
            .map(|argument| argument.replace(',', "\\,")),
    );
    with_file(arguments, file)
}

pub fn clang_arguments(file: &Path, options: &Options, ptxas: &Tool) -> Vec<OsString> {
    let mut arguments = ["-x", "cuda", "--cuda-device-only", "-S", "-O3"]
        .map(str::to_owned)
        .to_vec();
    arguments.push(format!("--cuda-gpu-arch={}", options.arch));
    arguments.extend(ptxas.toolkit_flags_for_clang());
    arguments.extend(switches([
        (options.approximate_functions, "-ffast-math"),
        (options.flush_denormals, "-fgpu-flush-denormals-to-zero"),
        (!options.fmad, "-ffp-contract=off"),
        (options.relocatable, "-fgpu-rdc"),
    ]));
    arguments.extend(language_arguments(options));
    with_file(arguments, file)
}

/// nvcc leaves the register limit out of the PTX, and tells ptxas.
pub fn ptxas_arguments(options: &Options) -> Vec<String> {
    let limit = options
        .max_registers
        .map(|count| format!("--maxrregcount={count}"));
    options.for_ptxas().into_iter().chain(limit).collect()
}

fn switches<const COUNT: usize>(
    table: [(bool, &'static str); COUNT],
) -> impl Iterator<Item = String> {
    table
        .into_iter()
        .filter(|switch| switch.0)
        .map(|switch| switch.1.to_owned())
}

/// What both compilers spell alike.
fn language_arguments(options: &Options) -> Vec<String> {
    let year = match options.standard {
        Standard::Cpp11 => 11,
        Standard::Cpp14 => 14,
        Standard::Cpp17 => 17,
        Standard::Cpp20 => 20,
    };
    let macros = options.macros.iter().map(|option| match option {
        MacroOption::Define(definition) => format!("-D{definition}"),
        MacroOption::Undefine(name) => format!("-U{name}"),
    });
    let folders = options
        .include_dirs
        .iter()
        .map(|folder| format!("-I{}", folder.display()));
    let headers = options
        .forced_includes
        .iter()
        .flat_map(|header| ["-include".to_owned(), header.clone()]);
    std::iter::once(format!("-std=c++{year}"))
        .chain(macros)
        .chain(folders)
        .chain(headers)
        .collect()
}

/// With `./` ahead of it, a file whose name starts with a dash is no flag.
fn with_file(arguments: Vec<String>, file: &Path) -> Vec<OsString> {
    arguments
        .into_iter()
        .map(OsString::from)
        .chain([Path::new(".").join(file).into()])
        .collect()
}

/// nvcc puts a hash of the file into the names of anonymous namespaces and of static kernels.
pub fn without_file_marks(name: &str) -> String {
    let mut name = name
        .find("_Z")
        .filter(|_| name.starts_with("__nv_static_"))
        .map_or(name, |start| &name[start..])
        .to_owned();
    for (mark, plain) in [("_INTERNAL_", ""), ("_GLOBAL__N__", "12_GLOBAL__N_1")] {
        // The two digits ahead of a mark are the length of the whole component.
        while let Some(start) = name.find(mark)
            && let Some(length) = name
                .get(start.saturating_sub(2)..start)
                .and_then(|digits| digits.parse::<usize>().ok())
            && length >= mark.len()
            && name.is_char_boundary(start + length)
        {
            name.replace_range(start - 2..start + length, plain);
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anonymous_namespaces_match_up_to_the_hash() {
        let theirs = "_ZN36_GLOBAL__N__0a1b2c3d_4_a_cu_5e6f7a8b4blurEPf";
        assert_eq!(without_file_marks(theirs), "_ZN12_GLOBAL__N_14blurEPf");
        assert_eq!(
            warpcc::demangle(&without_file_marks(theirs)),
            "(anonymous namespace)::blur(float*)"
        );
        assert_eq!(without_file_marks("saxpy"), "saxpy");
    }
}
