//! The `warpcc` program: reads the command line, and hands it to one subcommand.

#![cfg_attr(all(lean_start, not(test)), no_main)]

mod allocator;
mod compare;
mod compile;
mod console;
mod dependencies;
mod explain;
mod interrupt;
mod launches;
#[cfg(lean_start)]
mod lean_start;
mod optimize;
mod outputs;
mod plain_flags;
mod run;
mod stand_in;

use anyhow::Context;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use console::{Console, DiagnosticFormat};
use std::ffi::OsString;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

const EXAMPLES: &str = "\
Flags are spelt as nvcc spells them; its short forms are in [brackets].

Examples:
  warpcc -arch=sm_90 saxpy.cu             write saxpy.ptx
  warpcc --emit=llvm saxpy.cu -o -        show the optimised IR
  warpcc run saxpy.cu                     run it on the CPU
  warpcc compare kernels                  registers beside nvcc's
  warpcc explain saxpy.cu -o saxpy.html   see what every pass did
  warpcc opt -passes=gvn saxpy.ll         run one pass

`warpcc passes` lists the optimiser's passes and their controls.";

/// Compiles CUDA C++ to PTX, with no CUDA toolkit
#[derive(Parser)]
#[command(name = "warpcc", version, disable_version_flag = true, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(no_binary_name = false)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: compile::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Run kernels on the CPU, with checks, or on a GPU
    Run(run::Arguments),
    /// Compare each kernel's registers, occupancy and compile time with nvcc's
    Compare(compare::Arguments),
    /// Write a page that shows what every pass did
    Explain(explain::Arguments),
    /// Run passes on IR, and print the result
    Opt(optimize::Arguments),
    /// List the optimiser's passes and their controls
    Passes,
    /// Lay out a folder that build tools take for a CUDA toolkit
    StandIn(stand_in::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

fn main() {
    console::report_panics_as_our_bugs();
    let mut console = Console::default();
    let outcome = parse_command_line()
        .inspect_err(|_| console.format = requested_format())
        .and_then(|cli| dispatch(cli, &mut console));
    let status = outcome.map_or_else(|error| console.fail(&error), |()| console::SUCCESS);
    // SAFETY: all output is flushed. An ordinary exit would go on to hand back memory piece by piece.
    unsafe { libc::_exit(status) }
}

fn parse_command_line() -> anyhow::Result<Cli> {
    let mut given = std::env::args_os().skip(1).peekable();
    let is_subcommand =
        |word: &OsString| word == "help" || word.to_str().is_some_and(Command::has_subcommand);
    let Some(name) = given.next_if(is_subcommand) else {
        return parse_compilation(given);
    };
    let arguments = match Cli::command().find_subcommand(&name) {
        Some(subcommand) => warpcc::flags::respell(given, subcommand)?,
        None => given.collect(),
    };
    parse_in_full([name].into_iter().chain(arguments))
}

fn parse_compilation(given: impl Iterator<Item = OsString>) -> anyhow::Result<Cli> {
    let words = with_flags_of_environment(given)?;
    let Some(compile) = plain_flags::read(&words) else {
        return parse_any_flags(words);
    };
    Ok(Cli {
        command: None,
        compile,
    })
}

/// Describing the subcommands to clap takes as long as compiling a small kernel, so that is left
/// until there is help or a mistake to print.
fn parse_any_flags(words: Vec<OsString>) -> anyhow::Result<Cli> {
    let command = clap::Command::new("warpcc")
        .no_binary_name(true)
        .args_override_self(true);
    let mut command = compile::Arguments::augment_args(command);
    let words = warpcc::flags::respell(words, &command)?;
    let Ok(mut matches) = command.try_get_matches_from_mut(&words) else {
        return parse_in_full(words);
    };
    Ok(Cli {
        command: None,
        compile: compile::Arguments::from_arg_matches_mut(&mut matches)?,
    })
}

fn parse_in_full(words: impl IntoIterator<Item = OsString>) -> anyhow::Result<Cli> {
    Ok(Cli::try_parse_from(
        [OsString::from("warpcc")].into_iter().chain(words),
    )?)
}

/// The format that a command line asks for, though it cannot be read as a whole.
fn requested_format() -> DiagnosticFormat {
    let given = || std::env::args_os().skip(1);
    let words = with_flags_of_environment(given()).unwrap_or_else(|_| given().collect());
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let parts: Vec<&str> = words.iter().flat_map(|word| word.splitn(2, '=')).collect();
    let is_flag = |word: &str| matches!(word, "-diagnostic-format" | "--diagnostic-format");
    match parts.array_windows().rfind(|[flag, _]| is_flag(flag)) {
        Some([_, "json"]) => DiagnosticFormat::Json,
        _ => DiagnosticFormat::Text,
    }
}

fn with_flags_of_environment(
    given: impl Iterator<Item = OsString>,
) -> anyhow::Result<Vec<OsString>> {
    let mut words = words_of("NVCC_PREPEND_FLAGS")?;
    words.extend(given);
    words.extend(words_of("NVCC_APPEND_FLAGS")?);
    Ok(words)
}

fn words_of(variable: &str) -> anyhow::Result<Vec<OsString>> {
    let text = std::env::var(variable).unwrap_or_default();
    let words =
        shlex::split(&text).with_context(|| format!("a quote in {variable} is not closed"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}

fn dispatch(cli: Cli, console: &mut Console) -> anyhow::Result<()> {
    match cli.command {
        None => compile::run(cli.compile, console),
        Some(Command::Run(arguments)) => run::run(&arguments, console),
        Some(Command::Compare(arguments)) => compare::run(&arguments, console),
        Some(Command::Explain(arguments)) => explain::run(&arguments, console),
        Some(Command::Opt(arguments)) => optimize::run(&arguments, console),
        Some(Command::Passes) => console::print(warpcc::opt::Registry::default().to_string()),
        Some(Command::StandIn(arguments)) => stand_in::lay_out(&arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "warpcc", &mut script);
            console::print(script)
        }
        Some(Command::Man) => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            console::print(page)
        }
    }
}
