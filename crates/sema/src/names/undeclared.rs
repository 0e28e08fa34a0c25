//! Says why a name is undeclared: a header was forgotten or not found, or our library lacks it.

use indexmap::IndexSet;

use super::absent;
use crate::prelude::*;

/// The namespaces of the libraries that come with nvcc, of which we have only a part.
const LIBRARY_NAMESPACES: &[&str] = &["std", "cuda", "cub", "thrust"];

impl Sema<'_> {
    /// Adds to the error of an undeclared name what could have declared it.
    pub(super) fn explain_undeclared(
        &self,
        mut error: Box<Diagnostic>,
        qualifier: Option<Qualifier>,
        name: Name,
    ) -> Box<Diagnostic> {
        if self.cx.is_host || self.cx.allows_unknown_types {
            return error;
        }
        let namespace = match qualifier {
            Some(Qualifier::Namespace(id)) if id != NamespaceId::GLOBAL => Some(self.show(id)),
            _ => None,
        };
        let shown = self.show(name);
        if let Some(message) = absent::explanation(&shown) {
            error.message = message;
            return error;
        }
        let innermost = namespace.as_deref().and_then(|it| it.rsplit("::").next());
        let header = self.header_declaring(name, innermost);
        let is_library = |path: &str| {
            path.split("::")
                .next()
                .is_some_and(|it| LIBRARY_NAMESPACES.contains(&it))
        };
        let lacking = match &namespace {
            Some(path) => {
                (is_library(path) && header.is_none()).then(|| format!("{path}::{shown}"))
            }
            None => self
                .directives
                .missing_headers
                .iter()
                .find(|it| is_library(&shown) && it.name.split('/').next() == Some(&shown))
                .map(|it| format!("<{}>", it.name)),
        };
        if let Some(feature) = &lacking {
            error.message = format!("unsupported: `{feature}` is not in warpcc's library");
        }
        let error = self.with_missing_headers(error);
        match header.filter(|_| lacking.is_none()) {
            Some(header) => noted(
                error,
                Span::NONE,
                format!("it is declared by `#include <{header}>`"),
            ),
            None => error,
        }
    }

    /// `diagnostic` with a note of the headers that were not found, if there are any.
    pub(crate) fn with_missing_headers(&self, diagnostic: Box<Diagnostic>) -> Box<Diagnostic> {
        let missing: IndexSet<String> = self
            .directives
            .missing_headers
            .iter()
            .map(|header| format!("<{}>", header.name))
            .collect();
        if missing.is_empty() {
            return diagnostic;
        }
        let list = Vec::from_iter(missing).join(", ");
        let note = format!("these headers were not found, and were taken as empty: {list}");
        noted(diagnostic, Span::NONE, note)
    }
}
