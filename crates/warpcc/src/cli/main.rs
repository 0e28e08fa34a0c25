//! The `warpcc` program: reads the command line, and hands it to one subcommand.

mod compare;
mod compile;
mod console;
mod dependencies;
mod explain;
mod interrupt;
mod optimize;
mod outputs;
mod run;
mod stand_in;

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use console::Console;
use std::ffi::OsString;
use std::process::ExitCode;

/// A compiler makes many small allocations, and this one is quicker at those than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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

fn main() -> ExitCode {
    console::report_panics_as_our_bugs();
    let mut console = Console::default();
    let outcome = parse_command_line().and_then(|cli| dispatch(cli, &mut console));
    match outcome {
        _ if interrupt::was_requested() => ExitCode::from(interrupt::EXIT_STATUS),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => console.fail(&error),
    }
}

fn parse_command_line() -> anyhow::Result<Cli> {
    let command = Cli::command();
    let mut given = std::env::args_os().skip(1).peekable();
    let subcommand =
        given.next_if(|first| first == "help" || command.find_subcommand(first).is_some());
    let arguments = match subcommand
        .as_ref()
        .map(|name| command.find_subcommand(name))
    {
        Some(Some(known)) => warpcc::flags::respell(given, known)?,
        Some(None) => given.collect(),
        None => {
            let (before, after) = (
                words_of("NVCC_PREPEND_FLAGS")?,
                words_of("NVCC_APPEND_FLAGS")?,
            );
            warpcc::flags::respell(before.into_iter().chain(given).chain(after), &command)?
        }
    };
    let words = [OsString::from("warpcc")]
        .into_iter()
        .chain(subcommand)
        .chain(arguments);
    Ok(Cli::from_arg_matches(
        &command.try_get_matches_from(words)?,
    )?)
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
