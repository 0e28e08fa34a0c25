//! The back end's tests.
//!
//! Each `.ll` file under `tests/ptx` is translated for its `; RUN: ARCH [flags]` line, and the PTX,
//! or the error, is compared with the file's checks. `operations` and `control_flow` run what the
//! back end makes in the simulator.

#[path = "../../opt/tests/check.rs"]
mod check;
mod control_flow;
mod operations;
mod simulate;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{fs, path::Path, process::ExitCode};
use warpcc_codegen::{Division, Options, emit};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ptx");
    let entries = |folder: &Path| {
        fs::read_dir(folder)
            .expect("the test folder can be read")
            .flatten()
            .map(|entry| entry.path())
    };
    for path in entries(&root).flat_map(|folder| entries(&folder)) {
        let name = path
            .strip_prefix(&root)
            .unwrap_or(&path)
            .display()
            .to_string();
        trials.push(Trial::test(name, move || {
            run_file(&fs::read_to_string(path)?)
        }));
    }
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    trials.extend(operations::trials());
    trials.extend(control_flow::trials());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run_file(text: &str) -> Result<(), Failed> {
    let command = text
        .lines()
        .find_map(|line| line.strip_prefix("; RUN:"))
        .ok_or("the file has no `; RUN:` line")?;
    let output = match emit(&warpcc_ir_parser::parse(text)?, &options(command)?) {
        Ok(module) => module.to_text().replace(" \t", " ").replace('\t', " "),
        Err(error) => format!("error in {}: {error}", error.symbol),
    };
    Ok(check::check(text, &output).map_err(|problem| format!("{problem}\n\n{output}"))?)
}

fn options(command: &str) -> Result<Options, Failed> {
    let mut options = Options::default();
    for word in command.split_whitespace() {
        match word {
            "-fmad=false" => options.fmad = false,
            "-ftz" => options.flush_denormals = true,
            "-prec-div=false" => options.division = Division::Full,
            "-prec-sqrt=false" => options.precise_sqrt = false,
            "-lineinfo" => options.line_info = true,
            "--ptx-version=7.0" => options.ptx_version = Some("7.0".parse()?),
            _ => match word.strip_prefix("-maxrregcount=") {
                Some(count) => options.max_registers = Some(count.parse()?),
                None => options.arch = word.parse()?,
            },
        }
    }
    Ok(options)
}
