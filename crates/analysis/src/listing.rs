//! The text that an analysis prints, in the same names as the IR printer's.

use warpcc_ir::print::{self, Names};
use warpcc_ir::{Block, Function, Symbols, Value};

/// Lines of text about one function.
pub struct Listing<'ir> {
    pub func: &'ir Function,
    pub symbols: &'ir Symbols,
    names: Names,
    text: String,
    comments: Vec<(Value, String)>,
}

impl<'ir> Listing<'ir> {
    pub fn new(func: &'ir Function, symbols: &'ir Symbols) -> Self {
        Listing {
            func,
            symbols,
            names: Names::new(func),
            text: String::new(),
            comments: Vec::new(),
        }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    /// Adds the function's text, with what `comment` says of each instruction beside it.
    pub fn annotate(&mut self, mut comment: impl FnMut(&Self, Value) -> Option<String>) {
        for line in print::function_lines(self.func, self.symbols) {
            match line
                .inst
                .and_then(|inst| Some((inst, comment(self, inst)?)))
            {
                Some((inst, comment)) => {
                    self.line(format!("{} ; {comment}", line.text));
                    self.comments.push((inst, comment));
                }
                None => self.line(line.text),
            }
        }
    }

    pub fn block(&self, block: Block) -> &str {
        self.names.block(block)
    }

    pub fn value(&self, value: Value) -> String {
        self.names.value(self.func, self.symbols, value)
    }

    /// As `[%a, %b]`.
    pub fn blocks(&self, blocks: impl IntoIterator<Item = Block>) -> String {
        let names: Vec<&str> = blocks.into_iter().map(|block| self.block(block)).collect();
        format!("[{}]", names.join(", "))
    }

    /// As `[%a, %b]`.
    pub fn values(&self, values: impl IntoIterator<Item = Value>) -> String {
        let names: Vec<String> = values.into_iter().map(|value| self.value(value)).collect();
        format!("[{}]", names.join(", "))
    }

    /// What `annotate` has said of each instruction.
    pub fn into_comments(self) -> Vec<(Value, String)> {
        self.comments
    }

    pub fn finish(self) -> String {
        self.text
    }
}
