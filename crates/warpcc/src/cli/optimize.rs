//! `warpcc opt`: runs passes on IR and prints the result, as LLVM's `opt` does.

use crate::console::{self, Console};
use crate::outputs;
use std::path::PathBuf;
use warpcc::{Language, Unit, flags::Flags};

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "Choose passes with -passes=a,b; otherwise the -O pipeline runs. `warpcc passes` lists them."
)]
pub struct Arguments {
    /// A .ll or .cu file; `-` reads IR from standard input
    file: PathBuf,
    /// Write here
    #[arg(short, long, value_name = "FILE", default_value = outputs::STANDARD_STREAM)]
    output_file: PathBuf,
    /// Accepted as LLVM's `opt` accepts it: the output is always text
    #[arg(short = 'S', hide = true)]
    text: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> anyhow::Result<()> {
    console.hides_warnings = arguments.flags.disable_warnings;
    let mut source = outputs::open_source(&arguments.file)?;
    if source.is_in_memory() {
        source.language = Language::Llvm;
    }
    let mut unit = warpcc::try_on_large_stack(|| {
        let mut unit = Unit::read(&source, &arguments.flags.options())?;
        unit.optimize().map(|()| unit)
    })?;
    console.show(&unit.diagnostics);
    console::say(&unit.pass_log);
    let text = unit.llvm_text();
    unit.dependencies.push(arguments.file.clone());
    let inputs = outputs::Inputs::new(&arguments.flags, unit.dependencies);
    outputs::write(&arguments.output_file, text.as_bytes(), &inputs)
}
