//! Where input comes from and output goes, and the checks that keep an output from destroying an input.

use crate::{console, interrupt};
use anyhow::{Context, bail};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use warpcc::{Source, flags::Flags};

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

/// The files that a command has read, which none of its outputs may replace.
#[derive(Default)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// Indices into `paths`. The system is asked only once an output turns out to exist.
    by_identity: OnceLock<HashMap<Identity, usize>>,
}

impl Inputs {
    /// `paths`, and the options files behind `flags`.
    pub fn new(flags: &Flags, paths: impl IntoIterator<Item = PathBuf>) -> Inputs {
        let options_files = flags.options_read_from.iter().cloned();
        Inputs {
            paths: paths.into_iter().chain(options_files).collect(),
            by_identity: OnceLock::new(),
        }
    }

    fn name_of(&self, file: &Identity) -> Option<&Path> {
        let identify = |(index, path): (usize, &PathBuf)| {
            let is_stream = path == Path::new(STANDARD_STREAM);
            let path = if is_stream {
                Path::new("/dev/stdin")
            } else {
                path
            };
            Some((identity(path)?, index))
        };
        let all = || {
            self.paths
                .iter()
                .enumerate()
                .rev()
                .filter_map(identify)
                .collect()
        };
        Some(&self.paths[*self.by_identity.get_or_init(all).get(file)?])
    }
}

/// What all the names of one file have in common.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

/// `None` unless it is a regular file. Nothing is opened, since that would disturb a named pipe.
#[cfg(unix)]
fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    let metadata = path.metadata().ok().filter(|it| it.is_file())?;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<Identity> {
    path.canonicalize().ok().filter(|path| path.is_file())
}

/// Refuses an output that is one of `inputs`, by whatever name.
pub fn protect(output: &Path, inputs: &Inputs) -> anyhow::Result<()> {
    if !is_standard_output(output)
        && let Some(input) = identity(output).and_then(|file| inputs.name_of(&file))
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
pub fn write(output: &Path, contents: &[u8], inputs: &Inputs) -> anyhow::Result<()> {
    if is_standard_output(output) {
        return console::print(contents);
    }
    protect(output, inputs)?;
    interrupt::deferred(|| warpcc::replace_file(output, contents))
        .with_context(|| format!("cannot write {}", output.display()))
}
