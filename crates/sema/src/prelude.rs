//! What nearly every part of the checker uses.

pub(crate) use std::rc::Rc;

pub(crate) use warpcc_source::{Diagnostic, Span, Symbol};
pub(crate) use warpcc_syntax::{TokenRange, ast};

pub(crate) use crate::Sema;
pub(crate) use crate::context::Place;
pub(crate) use crate::expr::Operand;
pub(crate) use crate::names::{Entity, ScopeKind, Want};
pub(crate) use crate::program::*;

/// The result of checking something.
///
/// An error is not reported where it is found. It travels up to the statement or declaration,
/// which knows whether it matters: a failed substitution and a fault in host code do not.
pub(crate) type Checked<T> = Result<T, Box<Diagnostic>>;

/// An error at a span, with a formatted message.
macro_rules! error {
    ($span:expr, $($message:tt)*) => {
        Box::new(warpcc_source::Diagnostic::error($span, format!($($message)*)))
    };
}

/// Returns an [`error!`].
macro_rules! fail {
    ($($arguments:tt)*) => {
        return Err($crate::prelude::error!($($arguments)*))
    };
}

pub(crate) use {error, fail};

/// The error for valid CUDA that this compiler does not take.
pub(crate) fn unsupported<T>(span: Span, feature: &str) -> Checked<T> {
    Err(Box::new(Diagnostic::unsupported(span, feature)))
}

/// A chain of declarations, each failing because of the last, would add a note for every link.
const MAX_NOTES: usize = 24;

/// `error` with a note added.
/// Past [`MAX_NOTES`], it takes the place of the last one.
pub(crate) fn noted(
    mut error: Box<Diagnostic>,
    span: Span,
    note: impl Into<String>,
) -> Box<Diagnostic> {
    error.notes.truncate(MAX_NOTES - 1);
    error.notes.push(warpcc_source::Note {
        span,
        message: note.into(),
    });
    error
}
