//! The files that `.loc` refers to, and how their paths are spelt.

/// `.file index "path"`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub index: u32,
    pub path: String,
}

impl SourceFile {
    /// What stands between the quotes. ptxas takes only ASCII there, and no quote even after a backslash.
    pub fn escaped_path(&self) -> String {
        let escape = |byte| match byte {
            b'\\' => r"\\".to_owned(),
            b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        };
        self.path.bytes().map(escape).collect()
    }

    /// The inverse of [`Self::escaped_path`].
    pub fn from_escaped(index: u32, escaped: &str) -> SourceFile {
        let (mut bytes, mut rest) = (Vec::new(), escaped.as_bytes());
        loop {
            let (byte, after) = match *rest {
                [
                    b'\\',
                    high @ b'0'..=b'3',
                    middle @ b'0'..=b'7',
                    low @ b'0'..=b'7',
                    ref after @ ..,
                ] => (
                    (high - b'0') << 6 | (middle - b'0') << 3 | (low - b'0'),
                    after,
                ),
                [b'\\', byte @ (b'\\' | b'"'), ref after @ ..] | [byte, ref after @ ..] => {
                    (byte, after)
                }
                [] => break,
            };
            bytes.push(byte);
            rest = after;
        }
        let path = String::from_utf8_lossy(&bytes).into_owned();
        SourceFile { index, path }
    }
}

#[cfg(test)]
mod tests {
    use super::SourceFile;

    #[test]
    fn a_path_is_written_in_ascii_and_read_back() {
        let file = SourceFile {
            index: 1,
            path: "C:\\101\\José \"a\"\n.cu".to_owned(),
        };
        assert_eq!(
            file.escaped_path(),
            r"C:\\101\\Jos\303\251 \042a\042\012.cu"
        );
        assert_eq!(SourceFile::from_escaped(1, &file.escaped_path()), file);
    }
}
