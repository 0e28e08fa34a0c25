//! An NVRTC program, in safe Rust: its source, its headers, and the results of compiling it.

use crate::request::Request;
use crate::status::Status;
use std::cell::OnceCell;
use std::ffi::{CStr, CString};
use warpcc::{Arch, Dialect, Options, Source};
use warpcc_toolkit::Assembly;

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
    /// ptxas takes far longer than we do, so it runs only if a cubin or its report is asked for.
    assembly: OnceCell<Result<Assembly, String>>,
}

impl Compiled {
    /// `None` for a virtual architecture.
    fn assembled(&self, name: &str) -> Option<&Result<Assembly, String>> {
        let (arch, options) = self.machine.as_ref()?;
        let assemble = || {
            let ptxas = warpcc_toolkit::Program::Ptxas.find()?;
            ptxas.assemble(&self.ptx.to_string_lossy(), name, *arch, options)
        };
        Some(
            self.assembly
                .get_or_init(|| assemble().map_err(|error| error.to_string())),
        )
    }
}

impl Program {
    pub fn compile(&mut self, words: &[String]) -> Result<(), Status> {
        self.compiled = None;
        let request = Request::read(words).map_err(|message| {
            self.fail(format!("nvrtc: error: {message}\n"), Status::InvalidOption)
        })?;
        let flags = &request.flags;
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
        let mut log = warnings.collect::<String>() + &compiled.pass_log;
        let may_want_report = !request.ptxas_options.is_empty();
        let ptxas_options = [options.for_ptxas(), request.ptxas_options].concat();
        let compiled = self.compiled.insert(Compiled {
            ptx: c_string(compiled.ptx),
            lowered_names: compiled.lowered_names.into_iter().map(c_string).collect(),
            machine: request
                .names_real_gpu
                .then(|| (flags.machine(), ptxas_options)),
            assembly: OnceCell::new(),
        });
        if may_want_report && let Some(Ok(assembly)) = compiled.assembled(&self.name) {
            log += &assembly.log;
        }
        self.log = c_string(log);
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
        let compiled = self.compiled.as_ref();
        match compiled.and_then(|compiled| compiled.assembled(&self.name)) {
            None => Ok(&[]),
            Some(Ok(assembly)) => Ok(&assembly.cubin),
            Some(Err(message)) => {
                self.log = c_string(format!("nvrtc: error: no cubin: {message}\n"));
                Err(Status::Compilation)
            }
        }
    }
}

fn c_string(text: String) -> CString {
    CString::new(text.replace('\0', " ")).expect("every NUL has been replaced")
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_comma_does_not_end_a_definition() {
        let source =
            "constexpr int shape[] = {SHAPE}; __global__ void k(int* x) { *x = shape[1]; }";
        assert!(ptx_of(source, "-DSHAPE=3,4567").contains("4567"));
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
