//! Dependency files, in the form that make and ninja read.

use std::path::{Path, PathBuf};

/// The rule that makes `target` depend on the source and its headers. `phony_headers` adds an
/// empty rule for each header, so that make survives its removal.
pub fn rule(target: &str, source: &Path, headers: &[PathBuf], phony_headers: bool) -> String {
    let headers: Vec<String> = headers
        .iter()
        .map(|header| escape(&header.to_string_lossy()))
        .collect();
    let mut text = format!("{target} : {}", escape(&source.to_string_lossy()));
    for header in &headers {
        text += &format!(" \\\n    {header}");
    }
    text.push('\n');
    if phony_headers {
        text.extend(headers.iter().map(|header| format!("\n{header}:\n")));
    }
    text
}

/// Keeps make from reading a file name as a list, a comment or a variable.
pub fn escape(name: &str) -> String {
    name.replace(' ', "\\ ")
        .replace('#', "\\#")
        .replace('$', "$$")
}
