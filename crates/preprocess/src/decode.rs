//! From the bytes that an editor saved to the text that the lexer reads.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

const UTF_8_MARK: &[u8] = "\u{feff}".as_bytes();

/// The text of a source file, which is UTF-8 or UTF-16. Other bytes become replacement characters,
/// which are harmless in comments.
pub fn decode_source(bytes: impl Into<Vec<u8>>) -> String {
    let mut bytes = bytes.into();
    if bytes.starts_with(UTF_8_MARK) {
        bytes.drain(..UTF_8_MARK.len());
    }
    with_line_feeds(match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => UTF_16LE.decode(&bytes).0.into_owned(),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => UTF_16BE.decode(&bytes).0.into_owned(),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            let lines = error.as_bytes().split_inclusive(|&byte| byte == b'\n');
            lines.map(decode_legacy_line).collect()
        }),
    })
}

/// A carriage return alone ends a line too, in a file that has no other line ends.
fn with_line_feeds(text: String) -> String {
    match text.trim_end().contains('\n') {
        true => text,
        false => text.replace("\r\n", "\n").replace('\r', "\n"),
    }
}

fn decode_legacy_line(line: &[u8]) -> String {
    let mut text = String::with_capacity(line.len());
    for chunk in line.utf8_chunks() {
        text += chunk.valid();
        match chunk.invalid() {
            [] => {}
            // Smart quotes, dashes and the no-break space, which get their names in an error.
            mark @ [0x91..=0x94 | 0x96 | 0x97 | 0xa0] => text += &WINDOWS_1252.decode(mark).0,
            _ => text.push(char::REPLACEMENT_CHARACTER),
        }
    }
    if ends_in_false_backslash(line) && text.contains("//") {
        text.remove(text.trim_ascii_end().len() - 1);
    }
    text
}

/// In GBK, Big5 and Shift JIS the second byte of a character may be that of a backslash. At the end
/// of a comment, it would take the next line into the comment.
fn ends_in_false_backslash(line: &[u8]) -> bool {
    let before = line.trim_ascii_end().strip_suffix(b"\\").unwrap_or(&[]);
    let high_bytes = before.iter().rev().take_while(|byte| !byte.is_ascii());
    high_bytes.count() % 2 == 1
}
