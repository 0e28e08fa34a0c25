//! Errors, warnings and remarks as callers see them: self-contained, with their places resolved.

use std::fmt;
use std::path::PathBuf;
use warpcc_source::{SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "cli",
    derive(serde::Serialize),
    serde(rename_all = "lowercase")
)]
pub enum Severity {
    Error,
    Warning,
    /// What an optimisation did, or could not do.
    Remark,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
        })
    }
}

/// Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// A related place, or a piece of advice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
pub struct Note {
    pub message: String,
    pub location: Option<Location>,
    /// The source line, with carets under the place.
    pub excerpt: String,
}

/// It displays as `file:line:column: error: message`, the source line, carets, and the notes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    /// The source line, with carets under the place.
    pub excerpt: String,
    pub notes: Vec<Note>,
}

impl Note {
    pub(crate) fn at(sources: &SourceMap, span: Span, message: String) -> Note {
        let location = sources.locate(span).map(|at| Location {
            file: at.file_name.to_owned(),
            line: at.line,
            column: at.column,
        });
        Note {
            message,
            location,
            excerpt: sources.excerpt(span),
        }
    }
}

impl Diagnostic {
    /// An error that belongs to no place in the source.
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(
            Severity::Error,
            Note {
                message: message.into(),
                location: None,
                excerpt: String::new(),
            },
            Vec::new(),
        )
    }

    pub(crate) fn new(severity: Severity, main: Note, notes: Vec<Note>) -> Diagnostic {
        Diagnostic {
            severity,
            message: main.message,
            location: main.location,
            excerpt: main.excerpt,
            notes,
        }
    }

    pub(crate) fn resolve(raw: warpcc_source::Diagnostic, sources: &SourceMap) -> Diagnostic {
        let severity = if raw.is_error() {
            Severity::Error
        } else {
            Severity::Warning
        };
        let notes = raw
            .notes
            .into_iter()
            .map(|note| Note::at(sources, note.span, note.message))
            .collect();
        Diagnostic::new(severity, Note::at(sources, raw.span, raw.message), notes)
    }

    /// The text, with each `error`, `warning`, `remark` and `note` passed through `decorate`.
    pub fn render(&self, decorate: impl Fn(&str) -> String) -> String {
        let part = |level: &str, location: &Option<Location>, message: &str, excerpt: &str| {
            let place = location
                .as_ref()
                .map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
            format!(
                "{}{}: {message}\n{excerpt}",
                place.unwrap_or_default(),
                decorate(level)
            )
        };
        let notes = self
            .notes
            .iter()
            .map(|note| part("note", &note.location, &note.message, &note.excerpt));
        part(
            &self.severity.to_string(),
            &self.location,
            &self.message,
            &self.excerpt,
        ) + &notes.collect::<String>()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(str::to_owned))
    }
}

/// A compilation that failed. At least one diagnostic is an error.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(Diagnostic::to_string).collect::<String>().trim_end())]
pub struct CompileError {
    pub diagnostics: Vec<Diagnostic>,
    /// The headers that had been read from disk.
    pub dependencies: Vec<PathBuf>,
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show the messages.
impl fmt::Debug for CompileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl From<Diagnostic> for CompileError {
    fn from(diagnostic: Diagnostic) -> CompileError {
        CompileError {
            diagnostics: vec![diagnostic],
            dependencies: Vec::new(),
        }
    }
}

impl From<warpcc_opt::ControlError> for CompileError {
    fn from(error: warpcc_opt::ControlError) -> CompileError {
        Diagnostic::error(error.to_string()).into()
    }
}
