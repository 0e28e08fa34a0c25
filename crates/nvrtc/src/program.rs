//! An NVRTC program, in safe Rust: its source, its headers, and the results of compiling it.

use crate::status::Status;
use std::cell::OnceCell;
use std::ffi::{CStr, CString};
use warpcc::flags::Flags;
use warpcc::{Arch, Dialect, Options, Source};

/// NVRTC's options that change nothing here. Each is matched up to any `=`.
const IGNORED: &[&str] = &[
    "builtin-initializer-list",
    "builtin-move-forward",
    "device-float128",
    "device-int128",
    "err-no",
    "modify-stack-limit",
    "no-err-no",
    "version-ident",
    "dQ",
    "instantiate-templates-in-pch",
    "minimal",
    "no-cache",
    "no-source-include",
    "pch",
    "pch-messages",
    "pch-verbose",
    "extensible-whole-program",
    "ewp",
];

/// The same, for those whose value may also be the next word.
const IGNORED_WITH_VALUE: &[&str] = &[
    "brief-diagnostics",
    "brief-diag",
    "create-pch",
    "diag-error",
    "dopt",
    "fdevice-time-trace",
    "jtd",
    "jump-table-density",
    "Ofast-compile",
    "Ofc",
    "opt-info",
    "optimization-info",
    "pch-dir",
    "time",
    "use-pch",
];

#[derive(Default)]
pub struct Program {
    pub name: String,
    pub source: String,
    pub headers: Vec<(String, String)>,
    pub name_expressions: Vec<String>,
    pub log: CString,
    pub compiled: Option<Compiled>,
}

pub struct Compiled {
    pub ptx: CString,
    lowered_names: Vec<CString>,
    /// The GPU to make a cubin for, and ptxas's options; `None` for `compute_N`, which has no machine code.
    machine: Option<(Arch, Vec<String>)>,
    /// ptxas takes far longer than we do, so it runs only if a cubin is asked for.
    cubin: OnceCell<Result<Vec<u8>, String>>,
}

impl Program {
    pub fn compile(&mut self, words: &[String]) -> Result<(), Status> {
        self.compiled = None;
        let (flags, ptxas_options) = read_options(words).map_err(|message| {
            self.fail(format!("nvrtc: error: {message}\n"), Status::InvalidOption)
        })?;
        let mut options = Options {
            dialect: Dialect::Nvrtc,
            headers: self.headers.clone(),
            ..flags.options()
        };
        options.instantiate.clone_from(&self.name_expressions);
        let compiled = warpcc::compile(Source::new(&self.name, &self.source), &options);
        let compiled =
            compiled.map_err(|error| self.fail(format!("{error}\n"), Status::Compilation))?;
        let warnings = compiled
            .diagnostics
            .iter()
            .filter(|_| !flags.disable_warnings)
            .map(ToString::to_string);
        self.log = c_string(warnings.collect::<String>() + &compiled.pass_log);
        let names_real_gpu = words
            .iter()
            .any(|word| word.starts_with("sm_") || word.contains("=sm_"));
        let ptxas_options = [options.for_ptxas(), ptxas_options].concat();
        self.compiled = Some(Compiled {
            ptx: c_string(compiled.ptx),
            lowered_names: compiled.lowered_names.into_iter().map(c_string).collect(),
            machine: names_real_gpu.then(|| (flags.machine(), ptxas_options)),
            cubin: OnceCell::new(),
        });
        Ok(())
    }

    fn fail(&mut self, log: String, status: Status) -> Status {
        self.log = c_string(log);
        status
    }

    pub fn lowered_name(&self, expression: &str) -> Result<&CStr, Status> {
        let compiled = self
            .compiled
            .as_ref()
            .ok_or(Status::NoLoweredNamesBeforeCompilation)?;
        let index = self
            .name_expressions
            .iter()
            .position(|known| known == expression);
        index
            .and_then(|index| compiled.lowered_names.get(index))
            .map(CString::as_c_str)
            .ok_or(Status::NameExpressionNotValid)
    }

    /// Empty where NVRTC's is: before compilation, and for a virtual architecture.
    pub fn cubin(&mut self) -> Result<&[u8], Status> {
        let Some(
            compiled @ Compiled {
                machine: Some((arch, options)),
                ..
            },
        ) = &self.compiled
        else {
            return Ok(&[]);
        };
        let assemble = || {
            let ptxas = warpcc_toolkit::Program::Ptxas.find()?;
            ptxas.assemble(&compiled.ptx.to_string_lossy(), &self.name, *arch, options)
        };
        match compiled.cubin.get_or_init(|| {
            assemble()
                .map(|assembly| assembly.cubin)
                .map_err(|error| error.to_string())
        }) {
            Ok(cubin) => Ok(cubin),
            Err(message) => {
                self.log = c_string(format!("nvrtc: error: no cubin: {message}\n"));
                Err(Status::Compilation)
            }
        }
    }
}

/// Our flags, and the options for ptxas. In NVRTC one string may hold a flag, a space and its value.
fn read_options(words: &[String]) -> Result<(Flags, Vec<String>), String> {
    let (mut ours, mut for_ptxas) = (Vec::new(), Vec::new());
    let mut words = words
        .iter()
        .map(|word| word.trim())
        .filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        let (flag, value) = word
            .split_once(['=', ' '])
            .map_or((word, None), |(flag, value)| (flag, Some(value.trim())));
        match flag.trim_start_matches('-') {
            name if flag.starts_with('-') && IGNORED.contains(&name) => {}
            name if flag.starts_with('-') && IGNORED_WITH_VALUE.contains(&name) => {
                _ = value.or_else(|| words.next())
            }
            "dlink-time-opt" | "dlto" | "gen-opt-lto" | "optix-ir" => {
                return Err(format!(
                    "unsupported: `{flag}`; warpcc makes only PTX and cubins"
                ));
            }
            "Xptxas" | "ptxas-options" => for_ptxas.extend(
                value
                    .or_else(|| words.next())
                    .unwrap_or_default()
                    .split([',', ' '])
                    .map(str::to_owned),
            ),
            "dc" | "device-c" => ours.push("-rdc=true".to_owned()),
            "dw" | "device-w" => ours.push("-rdc=false".to_owned()),
            _ if word.as_bytes().get(flag.len()) == Some(&b' ')
                && (flag.len() == 2 || !flag.starts_with("-I") && !flag.starts_with("-D")) =>
            {
                ours.extend([flag, value.unwrap_or_default()].map(str::to_owned));
            }
            _ => ours.push(word.to_owned()),
        }
    }
    Ok((Flags::from_words(ours)?, for_ptxas))
}

fn c_string(text: String) -> CString {
    CString::new(text.replace('\0', " ")).expect("every NUL has been replaced")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_options_as_nvrtc_clients_write_them() {
        let words = [
            "--gpu-architecture=compute_80",
            "-I /a b",
            "-DX=a b",
            "--device-int128",
            "-Xptxas",
            "-O1,-v",
            "-dc",
            "--dopt",
            "on",
            "--std c++14",
        ];
        let (flags, for_ptxas) = read_options(&words.map(str::to_owned)).unwrap();
        let options = flags.options();
        assert_eq!(
            (options.arch.number(), options.relocatable, options.standard),
            (80, true, warpcc::Standard::Cpp14)
        );
        assert_eq!(options.include_dirs, [std::path::PathBuf::from("/a b")]);
        assert_eq!(
            options.macros,
            [warpcc::MacroOption::Define("X=a b".to_owned())]
        );
        assert_eq!(for_ptxas, ["-O1", "-v"]);
        assert!(read_options(&["--no-such-option".to_owned()]).is_err());
    }

    fn ptx_of(source: &str, option: &str) -> String {
        let mut program = Program {
            name: "k.cu".into(),
            source: source.into(),
            ..Program::default()
        };
        let status = program.compile(&[option.to_owned()]);
        assert_eq!(status, Ok(()), "{:?}", program.log);
        program.compiled.unwrap().ptx.into_string().unwrap()
    }

    #[test]
    fn a_variable_with_no_qualifier_can_be_the_devices() {
        let ptx = ptx_of(
            "int calls = 7; __global__ void k() { ++calls; }",
            "-default-device",
        );
        assert!(
            ptx.contains(".global .align 4 .b8 calls[4] = {7};"),
            "{ptx}"
        );
    }

    #[test]
    fn the_macros_of_the_c_library_come_only_with_their_headers() {
        let source = "#ifndef M_PI
            #define M_PI 3.0f
            #endif
            constexpr int INT_MAX = 5;
            static_assert(M_PI + INT_MAX == 8);
            #include <cuda/std/climits>
            __global__ void k(int* x) { *x = INT_MAX; }";
        assert!(ptx_of(source, "").contains("2147483647"));
    }
}
