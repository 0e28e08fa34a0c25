//! Errors and warnings about the user's source, and their rendering.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{SourceMap, Span};

/// After this many errors the rest are counted, not kept.
const MAX_REPORTED_ERRORS: usize = 50;
/// How much of a line is drawn from, on either side of a place. No more than this fits on a screen.
const EXCERPT_REACH: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// What was seen and where. Messages start in lower case and quote the user's names in backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
}

/// A related place, or with [`Span::NONE`] a piece of advice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            span,
            message: message.into(),
            notes: Vec::new(),
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Warning,
            ..Self::error(span, message)
        }
    }

    /// An error for valid CUDA that this compiler does not take.
    pub fn unsupported(span: Span, feature: impl std::fmt::Display) -> Self {
        Self::error(span, format!("unsupported: {feature}"))
    }

    #[must_use]
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note {
            span,
            message: message.into(),
        });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message and each note as `file:line:column: level: text`, the source line and carets.
    pub fn render(&self, sources: &SourceMap) -> String {
        let level = if self.is_error() { "error" } else { "warning" };
        let mut text = String::new();
        render_message(&mut text, sources, self.span, level, &self.message);
        for note in &self.notes {
            render_message(&mut text, sources, note.span, "note", &note.message);
        }
        text
    }
}

fn render_message(text: &mut String, sources: &SourceMap, span: Span, level: &str, message: &str) {
    let Some(at) = sources.locate(span) else {
        let _ = writeln!(text, "{level}: {message}");
        return;
    };
    let _ = writeln!(
        text,
        "{}:{}:{}: {level}: {message}",
        at.file_name, at.line, at.column
    );
    text.push_str(&sources.excerpt(span));
}

impl SourceMap {
    /// The line on which `span` starts, with carets under it. Empty for a span that is nowhere.
    pub fn excerpt(&self, span: Span) -> String {
        let mut text = String::new();
        let Some(at) = self.locate(span) else {
            return text;
        };
        let (line, line_start) = self.file(at.file).line_text(span.start);
        let start = line.floor_char_boundary((span.start - line_start) as usize);
        let end = line
            .ceil_char_boundary(span.end.saturating_sub(line_start) as usize)
            .max(start);
        let from = line.floor_char_boundary(start.saturating_sub(EXCERPT_REACH));
        let to = line.floor_char_boundary(start + EXCERPT_REACH);
        let snippet = Snippet::source(&line[from..to])
            .line_start(at.line as usize)
            .annotation(AnnotationKind::Primary.span(start - from..end.min(to) - from));
        let drawing = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        for row in drawing.lines().filter(|row| row.trim() != "|") {
            let _ = writeln!(text, "  {row}");
        }
        text
    }
}

/// The diagnostics of one compilation, in the order they were found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    error_count: usize,
}

impl Diagnostics {
    /// Records a diagnostic, unless it repeats a recent one, as macros and templates make them do.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.error_count += usize::from(diagnostic.is_error());
        let mut recent = self.reported.iter().rev().take(MAX_REPORTED_ERRORS);
        let repeats =
            |old: &Diagnostic| old.span == diagnostic.span && old.message == diagnostic.message;
        if self.error_count <= MAX_REPORTED_ERRORS && !recent.any(repeats) {
            self.reported.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(span, message));
    }

    pub fn error_count(&self) -> usize {
        self.error_count
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.reported.iter()
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.reported
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FileOrigin;

    #[test]
    fn shows_the_place_the_line_and_carets() {
        let mut sources = SourceMap::default();
        let file = sources
            .add("blur.cu", "int a;\r\nint b = c1;\r\n", FileOrigin::Main)
            .unwrap();
        let start = sources.file(file).span().start + 16;
        let diagnostic = Diagnostic::error(Span::new(start, start + 2), "`c1` is not declared")
            .with_note(Span::NONE, "declare it first");
        let expected = "blur.cu:2:9: error: `c1` is not declared\n  2 | int b = c1;\n    |         ^^\nnote: declare it first\n";
        assert_eq!(diagnostic.render(&sources), expected);
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let mut sources = SourceMap::default();
        let text = format!("\n{0}here{0}\nnext", "é ".repeat(5000));
        sources.add("k.cu", text, FileOrigin::Main).unwrap();
        let excerpt = sources.excerpt(sources.span_at("k.cu", 2, 15001, 4).unwrap());
        let [line, carets] = excerpt.lines().collect::<Vec<_>>()[..] else {
            panic!("{excerpt}")
        };
        let column = carets.find("^^^^").unwrap();
        assert!(
            line.starts_with("  2 | ...") && line.ends_with("..."),
            "{line}"
        );
        assert_eq!(String::from_iter(line.chars().skip(column).take(4)), "here");
    }
}
