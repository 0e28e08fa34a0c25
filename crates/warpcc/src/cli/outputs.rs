//! Where input comes from and output goes, and the checks that keep an output from destroying an input.

use crate::{console, interrupt};
use anyhow::{Context, bail};
use std::path::{Path, PathBuf};
use warpcc::Source;

/// The name that stands for standard input or standard output.
pub const STANDARD_STREAM: &str = "-";

pub fn open_source(path: &Path) -> anyhow::Result<Source> {
    if path == Path::new(STANDARD_STREAM) {
        return Source::from_reader("<stdin>", std::io::stdin())
            .context("cannot read standard input");
    }
    Ok(path.into())
}

/// Replacing the file behind `/dev/stdout` would lose what others write to it.
pub fn is_standard_output(path: &Path) -> bool {
    [STANDARD_STREAM, "/dev/stdout", "/dev/fd/1"]
        .iter()
        .any(|name| path == Path::new(name))
}

/// `folder/STEM.extension`
pub fn named_after(input: &Path, folder: Option<&Path>, extension: &str) -> PathBuf {
    let mut name = match input.file_stem() {
        _ if input == Path::new(STANDARD_STREAM) => "stdin".into(),
        stem => stem.unwrap_or_default().to_owned(),
    };
    name.push(format!(".{extension}"));
    folder.unwrap_or(Path::new("")).join(name)
}

/// Refuses an output that is one of `inputs`, by whatever name.
pub fn protect(output: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let is_output = |input: &&PathBuf| same_file::is_same_file(input, output).unwrap_or(false);
    if output.is_file()
        && let Some(input) = inputs.iter().find(is_output)
    {
        bail!(
            "the output {} would overwrite the input {}",
            output.display(),
            input.display()
        );
    }
    Ok(())
}

/// Writes a whole file or none of it; `-` is standard output.
pub fn write(output: &Path, contents: &[u8], inputs: &[PathBuf]) -> anyhow::Result<()> {
    if is_standard_output(output) {
        return console::print(contents);
    }
    protect(output, inputs)?;
    interrupt::deferred(|| warpcc::replace_file(output, contents))
        .with_context(|| format!("cannot write {}", output.display()))
}
