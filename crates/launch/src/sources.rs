//! The source text that traces, profiles and faults quote.

use std::collections::HashMap;
use std::path::Path;

use warpcc_sim::Place;

/// The lines of the file that is being run, and of those that it includes.
pub struct SourceLines {
    main_file: String,
    files: HashMap<String, Vec<String>>,
}

impl SourceLines {
    pub fn new(main_file: &str, text: &str) -> Self {
        let files = HashMap::from([(
            main_file.to_owned(),
            text.lines().map(str::to_owned).collect(),
        )]);
        Self {
            main_file: main_file.into(),
            files,
        }
    }

    /// The source of an instruction or, with no line information, its own place in the main file.
    pub fn file_and_line(&self, place: &Place) -> (String, u32) {
        let ptx_file = || {
            if self.main_file.ends_with(".ptx") {
                self.main_file.clone()
            } else {
                "PTX".into()
            }
        };
        place
            .source
            .clone()
            .unwrap_or_else(|| (ptx_file(), place.ptx_line))
    }

    /// A line's number, with its file's name unless that is the main file.
    pub fn label(&self, file: &str, line: u32) -> String {
        let name = file_name(file);
        if name == file_name(&self.main_file) {
            line.to_string()
        } else {
            format!("{name}:{line}")
        }
    }

    /// A line without its indentation. It is empty if the file cannot be read.
    pub fn text(&mut self, file: &str, line: u32) -> &str {
        let lines = self
            .files
            .entry(file.into())
            .or_insert_with(|| read_lines(Path::new(file)).unwrap_or_default());
        lines
            .get((line as usize).wrapping_sub(1))
            .map_or("", |text| text.trim())
    }
}

/// The last part of a path, which may come from PTX that was made on another system.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// PTX may name any path, and a device or a pipe would never end.
fn read_lines(path: &Path) -> Option<Vec<String>> {
    let bytes = path.is_file().then(|| std::fs::read(path))?.ok()?;
    Some(
        String::from_utf8_lossy(&bytes)
            .lines()
            .map(str::to_owned)
            .collect(),
    )
}
