//! The input of a compilation.

use crate::{CompileError, Diagnostic};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Reading stops here, and the input is refused.
const SIZE_LIMIT: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cuda,
    /// LLVM IR text, in the NVVM dialect.
    Llvm,
}

/// A file to read, or text that stands for one.
#[derive(Clone, Debug)]
pub struct Source {
    /// Diagnostics show it, and quoted includes are looked for beside it.
    pub path: PathBuf,
    /// LLVM IR if the path ends in `.ll`, and otherwise CUDA.
    pub language: Language,
    text: Option<String>,
}

impl Source {
    pub fn new(name: impl AsRef<Path>, text: impl Into<String>) -> Source {
        Source {
            text: Some(text.into()),
            ..Source::from(name)
        }
    }

    /// Takes the text as an editor saved it, with or without a byte-order mark.
    pub fn from_reader(name: impl AsRef<Path>, reader: impl Read) -> std::io::Result<Source> {
        Ok(Source::new(name, read_text(reader)?))
    }

    /// Reads the file now, for callers that use it more than once: a pipe gives its text only once.
    pub fn into_memory(mut self) -> Result<Source, CompileError> {
        self.text = Some(self.text()?);
        Ok(self)
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    pub fn is_in_memory(&self) -> bool {
        self.text.is_some()
    }

    pub fn text(&self) -> Result<String, CompileError> {
        let read = || std::fs::File::open(&self.path).and_then(read_text);
        let text = self.text.clone().map_or_else(read, Ok);
        text.map_err(|cause| {
            Diagnostic::error(format!("cannot read {}: {cause}", self.name())).into()
        })
    }
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Source {
        let path = path.as_ref().to_owned();
        let is_llvm = path.extension().is_some_and(|extension| extension == "ll");
        Source {
            path,
            language: if is_llvm {
                Language::Llvm
            } else {
                Language::Cuda
            },
            text: None,
        }
    }
}

fn read_text(reader: impl Read) -> std::io::Result<String> {
    let mut bytes = Vec::with_capacity(16 << 10);
    if reader.take(SIZE_LIMIT).read_to_end(&mut bytes)? as u64 == SIZE_LIMIT {
        return Err(std::io::Error::other("it is past the limit of 1 GiB"));
    }
    Ok(warpcc_lower::decode_source(bytes))
}
