//! Assembles PTX with ptxas, and reads what each kernel needs from its log and its output.

use crate::{Tool, ToolError, sass};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};
use std::collections::HashMap;
use std::ffi::OsString;
use warpcc_target::Arch;

/// What ptxas made of a PTX file.
#[derive(Clone, Debug)]
pub struct Assembly {
    pub cubin: Vec<u8>,
    /// What it printed, with the report that `-v` asks for.
    pub log: String,
}

/// What one kernel needs, as ptxas reports it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelResources {
    /// The mangled name.
    pub name: String,
    pub registers: u32,
    /// The bytes of spill stores.
    pub spill_bytes: u32,
    /// The kernel's frame, with those of its callees where ptxas adds them up.
    pub stack_bytes: u32,
    pub shared_bytes: u32,
    pub barriers: u32,
    /// Machine instructions, less the `NOP`s that pad them.
    pub instructions: u32,
    /// The most bytes of global memory that it asks for with no branch in between, and so can wait for at once.
    pub load_burst_bytes: u32,
}

impl Tool {
    /// Runs this ptxas on `ptx`. `name` is how its messages refer to the text.
    pub fn assemble(
        &self,
        ptx: &str,
        name: &str,
        arch: Arch,
        options: &[String],
    ) -> Result<Assembly, ToolError> {
        let scratch = self.scratch()?;
        let input = scratch.path().join("input.ptx");
        std::fs::write(&input, ptx).map_err(|cause| self.io(cause))?;
        let arguments = [format!("-arch={arch}")]
            .into_iter()
            .chain(options.iter().cloned())
            .map(OsString::from);
        let rename = |log: &str| log.replace(&*input.to_string_lossy(), name);
        let mut outcome = self.run_for_output(arguments.chain([input.clone().into()]));
        if let Err(ToolError::Failed { log, .. }) = &mut outcome {
            *log = rename(log);
        }
        let (cubin, finished) = outcome?;
        ElfFile64::<Endianness>::parse(&*cubin)
            .map_err(|_| self.nonsense("its output is not a cubin"))?;
        Ok(Assembly {
            cubin,
            log: rename(&(finished.stdout + &finished.stderr)),
        })
    }

    /// Assembles `ptx` and reports on each of its kernels, in order of name.
    pub fn measure(
        &self,
        ptx: &str,
        name: &str,
        arch: Arch,
        options: &[String],
    ) -> Result<Vec<KernelResources>, ToolError> {
        let mut options = [options, &["-v".to_owned()]].concat();
        let assembly = match self.assemble(ptx, name, arch, &options) {
            // A part of a larger program can still be measured, as relocatable code.
            Err(ToolError::Failed { log, .. }) if log.contains("Unresolved extern") => {
                options.push("-c".to_owned());
                self.assemble(ptx, name, arch, &options)?
            }
            other => other?,
        };
        let code = machine_code(&assembly.cubin);
        let mut kernels = read_log(&assembly.log)
            .ok_or_else(|| self.nonsense("its report gives no register count"))?;
        for kernel in &mut kernels {
            let code = code
                .get(kernel.name.as_str())
                .ok_or_else(|| self.nonsense(format!("`{}` has no code", kernel.name)))?;
            (kernel.instructions, kernel.load_burst_bytes) =
                (sass::instruction_count(code), sass::load_burst_bytes(code));
        }
        if kernels.is_empty() && has_kernel(ptx) {
            return Err(self.nonsense("its report names no kernel"));
        }
        kernels.sort_by(|first, second| first.name.cmp(&second.name));
        Ok(kernels)
    }
}

fn has_kernel(ptx: &str) -> bool {
    let mut code = ptx.lines().filter_map(|line| line.split("//").next());
    code.any(|line| line.contains(".entry "))
}

fn read_log(log: &str) -> Option<Vec<KernelResources>> {
    let read_kernel = |report: &str| {
        let name = report.split('\'').next()?;
        // Plain functions have blocks of their own, before or after the kernel's.
        let frame = report
            .split_once(&format!("Function properties for {name}"))
            .map_or(report, |parts| parts.1);
        let used = report.lines().find(|line| line.contains("Used "))?;
        let count = |text, label| number_before(text, label).unwrap_or(0);
        Some(KernelResources {
            name: name.to_owned(),
            registers: number_before(used, " registers")?,
            spill_bytes: count(frame, " bytes spill stores"),
            stack_bytes: count(frame, " bytes stack frame")
                .max(count(used, " bytes cumulative stack")),
            shared_bytes: count(used, " bytes smem"),
            barriers: count(used, " barriers"),
            ..KernelResources::default()
        })
    };
    log.split("Compiling entry function '")
        .skip(1)
        .map(read_kernel)
        .collect()
}

fn number_before(text: &str, label: &str) -> Option<u32> {
    text.split_once(label)?
        .0
        .split_whitespace()
        .next_back()?
        .parse()
        .ok()
}

/// The code of each function, by name.
fn machine_code(cubin: &[u8]) -> HashMap<&str, &[u8]> {
    let Ok(file) = ElfFile64::<Endianness>::parse(cubin) else {
        return HashMap::new();
    };
    file.sections()
        .filter_map(|section| {
            Some((
                section.name().ok()?.strip_prefix(".text.")?,
                section.data().ok()?,
            ))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_callee_does_not_lend_its_figures_to_a_kernel() {
        let log = "ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'blur' for 'sm_90'
ptxas info    : Function properties for blur
    8 bytes stack frame, 12 bytes spill stores, 20 bytes spill loads
ptxas info    : Used 40 registers, used 1 barriers, 24 bytes cumulative stack size, 4096 bytes smem
ptxas info    : Function properties for helper
    16 bytes stack frame, 99 bytes spill stores, 99 bytes spill loads
ptxas info    : Compiling entry function 'copy' for 'sm_90'
ptxas info    : Function properties for copy
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 8 registers, used 0 barriers, 372 bytes cmem[0]
";
        let figures = |kernel: &KernelResources| {
            [
                kernel.registers,
                kernel.spill_bytes,
                kernel.stack_bytes,
                kernel.shared_bytes,
                kernel.barriers,
            ]
        };
        let kernels = read_log(log).unwrap();
        assert_eq!(
            kernels.iter().map(figures).collect::<Vec<_>>(),
            [[40, 12, 24, 4096, 1], [8, 0, 0, 0, 0]]
        );
    }

    #[test]
    fn a_report_with_no_register_count_is_refused() {
        assert_eq!(
            read_log("Compiling entry function 'blur' for 'sm_90'\nall is well"),
            None
        );
    }
}
