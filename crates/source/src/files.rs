//! The text of every file in a compilation, and the way from a [`Span`] back to a line and column.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::Span;

/// A file of a [`SourceMap`]. Files are numbered in the order they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Who wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileOrigin {
    /// The file being compiled.
    Main,
    /// A header of the user's.
    Included,
    /// Text from inside the compiler: its headers, and the macros of the command line.
    BuiltIn,
}

#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub origin: FileOrigin,
    text: Cow<'static, str>,
    start: u32,
    /// Most files never need a line number, so their lines are counted on first use.
    line_starts: OnceLock<Vec<u32>>,
    line_directives: Vec<LineDirective>,
}

/// The effect of one `#line`: from `physical_line` on, lines are numbered from `line`.
#[derive(Debug)]
struct LineDirective {
    physical_line: u32,
    line: u32,
    file_name: String,
}

/// A position as the user counts it, after `#line`. Lines and columns start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: FileId,
    pub file_name: &'a str,
    pub line: u32,
    pub column: u32,
}

/// The files of one compilation would exceed the 4 GiB that spans can address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceMapFull;

#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

impl SourceMap {
    pub fn add(
        &mut self,
        name: impl Into<String>,
        text: impl Into<Cow<'static, str>>,
        origin: FileOrigin,
    ) -> Result<FileId, SourceMapFull> {
        let text = text.into();
        // One offset is left between files, so that the end of a file lies in that file.
        let start = self.files.last().map_or(0, |last| last.span().end) + 1;
        if start as usize + text.len() >= u32::MAX as usize {
            return Err(SourceMapFull);
        }
        let (name, line_starts, line_directives) = (name.into(), OnceLock::new(), Vec::new());
        self.files.push(SourceFile {
            name,
            origin,
            text,
            start,
            line_starts,
            line_directives,
        });
        Ok(FileId(self.files.len() as u32 - 1))
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    /// The file in which `span` starts.
    pub fn file_of(&self, span: Span) -> Option<FileId> {
        let following = self.files.partition_point(|file| file.start <= span.start);
        following.checked_sub(1).map(|index| FileId(index as u32))
    }

    /// Who wrote the text at `span`. What was written nowhere counts as built in.
    pub fn origin_of(&self, span: Span) -> FileOrigin {
        self.file_of(span)
            .map_or(FileOrigin::BuiltIn, |id| self.file(id).origin)
    }

    /// The text that `span` covers, as far as it lies in one file.
    pub fn text_of(&self, span: Span) -> &str {
        let Some(file) = self.file_of(span).map(|id| self.file(id)) else {
            return "";
        };
        let end = span.end.min(file.span().end).max(span.start);
        file.text
            .get(file.offset_of(span.start)..file.offset_of(end))
            .unwrap_or("")
    }

    /// Where `span` starts. The column counts bytes.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let id = self.file_of(span)?;
        let file = self.file(id);
        let (physical_line, line_start) = file.line_around(span.start);
        let directives = &file.line_directives;
        let passed =
            directives.partition_point(|directive| directive.physical_line <= physical_line);
        let (file_name, line) = match directives[..passed].last() {
            Some(directive) => (
                &directive.file_name,
                directive
                    .line
                    .saturating_add(physical_line - directive.physical_line),
            ),
            None => (&file.name, physical_line),
        };
        Some(Location {
            file: id,
            file_name,
            line,
            column: span.start - line_start + 1,
        })
    }

    /// The first file with this name.
    pub fn find(&self, name: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.name == name)
    }

    /// The inverse of [`SourceMap::locate`], for text that no `#line` has renumbered.
    pub fn span_at(&self, file_name: &str, line: u32, column: u32, length: u32) -> Option<Span> {
        let file = self.find(file_name)?;
        let line_start = file.line_starts().get((line as usize).checked_sub(1)?)?;
        let start = line_start.checked_add(column.checked_sub(1)?)?;
        let span = Span::new(start, start.saturating_add(length.max(1)));
        let found = self.locate(span)?;
        ((found.file_name, found.line) == (file_name, line)).then_some(span)
    }

    /// Records a `#line` directive that ends at `directive`: the next line is number `line`.
    pub fn renumber_lines_after(&mut self, directive: Span, line: u32, file_name: Option<String>) {
        let Some(here) = self.locate(directive) else {
            return;
        };
        let (id, file_name) = (
            here.file,
            file_name.unwrap_or_else(|| here.file_name.to_owned()),
        );
        let file = &mut self.files[id.index()];
        let physical_line = file.line_around(directive.start).0 + 1;
        let directives = &mut file.line_directives;
        directives.truncate(directives.partition_point(|it| it.physical_line < physical_line));
        directives.push(LineDirective {
            physical_line,
            line,
            file_name,
        });
    }
}

impl SourceFile {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The whole file. Byte `i` of the text has the offset `span().start + i`.
    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32)
    }

    /// The line that holds `position`, without its line ending, and the offset at which it starts.
    pub(crate) fn line_text(&self, position: u32) -> (&str, u32) {
        let (line, start) = self.line_around(position);
        let next = self.line_starts().get(line as usize);
        let end = next.map_or(self.text.len(), |&next| self.offset_of(next));
        let text = &self.text[self.offset_of(start)..end];
        (text.trim_end_matches(['\n', '\r']), start)
    }

    fn offset_of(&self, position: u32) -> usize {
        (position - self.start) as usize
    }

    /// The number of the line that holds `position`, and the offset at which that line starts.
    fn line_around(&self, position: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= position);
        (line as u32, starts[line - 1])
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            // `memchr`'s other searchers first ask what the processor can do, which is slow in a virtual machine.
            let newline = memchr::arch::all::memchr::One::new(b'\n');
            let ends = newline.iter(self.text.as_bytes());
            let later = ends.map(|at| self.start + at as u32 + 1);
            std::iter::once(self.start).chain(later).collect()
        })
    }
}
