//! Runs each `.ll` file under `tests/passes` as a test; `check` says how one is written.
//!
//! `cargo test -p warpcc-opt --test passes sroa/` runs one folder.

mod check;
mod manager;
mod referee;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{fs, path::Path, process::ExitCode};
use warpcc_opt::{Options, Pipeline, Registry, RemarkKind, Report, optimize};

fn main() -> ExitCode {
    let mut trials: Vec<Trial> = manager::trials().collect();
    for passes in ["instsimplify", "instcombine", "reassociate", "bdce", "sccp"] {
        trials.push(Trial::test(format!("{passes}/random expressions"), || {
            referee::check(passes)
        }));
    }
    find_tests(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes"),
        "",
        &mut trials,
    );
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn find_tests(folder: &Path, prefix: &str, trials: &mut Vec<Trial>) {
    for entry in fs::read_dir(folder)
        .expect("the test folder can be read")
        .flatten()
    {
        let (path, name) = (
            entry.path(),
            format!("{prefix}{}", entry.file_name().display()),
        );
        if path.is_dir() {
            find_tests(&path, &format!("{name}/"), trials);
        } else if name.ends_with(".ll") {
            trials.push(Trial::test(name, move || {
                run_file(&fs::read_to_string(path)?)
            }));
        }
    }
}

/// A file runs once for each of its `; RUN: passes [controls]` lines, against the same checks.
/// `; RUN: *` stands for one line for each pass in the registry.
fn run_file(text: &str) -> Result<(), Failed> {
    let registry = Registry::default();
    let commands: Vec<&str> = text
        .lines()
        .filter_map(|line| line.strip_prefix("; RUN:"))
        .flat_map(|command| match command.trim() {
            "*" => registry.passes().iter().map(|pass| pass.name).collect(),
            command => vec![command],
        })
        .collect();
    if commands.is_empty() {
        return Err("the file has no `; RUN:` line".into());
    }
    for command in commands {
        let output = run_command(command, text)?;
        check::check(text, &output)
            .map_err(|problem| format!("RUN: {command}: {problem}\n\n{output}"))?;
    }
    Ok(())
}

/// The output is the module, then the report's text, then the remarks.
fn run_command(command: &str, text: &str) -> Result<String, Failed> {
    let registry = Registry::default();
    let mut options = Options::default();
    options.verify_each = true;
    for word in command.split_whitespace() {
        match word.strip_prefix('-') {
            Some(level @ ("O0" | "O1" | "O2" | "O3")) => {
                options.level = warpcc_opt::OptLevel::from_name(level).unwrap_or_default();
            }
            Some(control) => match control.strip_prefix("arch=") {
                Some(arch) => options.arch = arch.parse()?,
                None => options.set(word, &registry)?,
            },
            None => options.passes = Some(word.to_owned()),
        }
    }
    let mut module = warpcc_ir_parser::parse(text)?;
    warpcc_ir::verify(&module)?;
    let report = optimize(&mut module, &Pipeline::new(&registry, &options)?, &options);
    Ok(format!(
        "{module}{}{}",
        report.text,
        render_remarks(&report)
    ))
}

fn render_remarks(report: &Report) -> String {
    let mut text = String::new();
    for remark in &report.remarks {
        let kind = match remark.kind {
            RemarkKind::Done => "remark",
            RemarkKind::Missed => "missed",
            RemarkKind::Analysis => "analysis",
            RemarkKind::Warning => "warning",
        };
        text += &format!("{kind}: {}\n", remark.message.text);
        text.extend(
            remark
                .notes
                .iter()
                .map(|note| format!("note: {}\n", note.text)),
        );
    }
    text
}
