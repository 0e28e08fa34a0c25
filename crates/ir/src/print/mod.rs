//! Writes the IR as LLVM 22 text in the NVVM dialect.
//!
//! What LLVM has no place for goes into attributes and metadata that start with `warpcc.`,
//! which LLVM carries along and ignores.

mod body;
mod instruction;
mod metadata;
mod names;
mod symbols;

pub use names::Names;

use crate::{Function, Module, Symbols, Value};
use indexmap::IndexSet;
use metadata::Metadata;
use std::fmt;

const HEADER: &str =
    "target datalayout = \"e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"
target triple = \"nvptx64-nvidia-cuda\"
";

/// What to print beside the program.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Attach each instruction's source location.
    pub locations: bool,
}

/// One line of a function's text.
#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    /// The instruction that the line belongs to; `None` for the heading, labels and the like.
    pub inst: Option<Value>,
}

/// The whole module.
pub fn module(module: &Module, options: Options) -> String {
    let mut printer = Printer::new(&module.symbols, options);
    let mut text = HEADER.to_owned();
    let globals = module
        .symbols
        .globals()
        .map(|(_, global)| printer.global(global));
    push_section(&mut text, globals.collect::<Vec<_>>());
    for (id, declaration) in module.symbols.functions() {
        match module.body(id) {
            Some(func) => push_section(
                &mut text,
                printer.body(func).into_iter().map(|line| line.text),
            ),
            None => push_section(&mut text, [printer.heading(declaration, None)]),
        }
    }
    push_section(&mut text, printer.intrinsics);
    push_section(&mut text, printer.metadata.into_lines());
    text
}

/// One definition, without the declarations and metadata that it refers to.
pub fn function(func: &Function, symbols: &Symbols) -> String {
    function_lines(func, symbols)
        .into_iter()
        .map(|line| line.text + "\n")
        .collect()
}

/// The text of [`function`], line by line, for callers that annotate it.
pub fn function_lines(func: &Function, symbols: &Symbols) -> Vec<Line> {
    Printer::new(symbols, Options::default()).body(func)
}

impl fmt::Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&module(self, Options::default()))
    }
}

/// Adds lines, after a blank one if there are any.
fn push_section(text: &mut String, lines: impl IntoIterator<Item = String>) {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            text.push('\n');
        }
        text.push_str(&line);
        text.push('\n');
    }
}

/// Collects what the bodies need at the end of the module.
struct Printer<'module> {
    symbols: &'module Symbols,
    options: Options,
    /// The declaration of each intrinsic that is called.
    intrinsics: IndexSet<String>,
    metadata: Metadata,
}

impl<'module> Printer<'module> {
    fn new(symbols: &'module Symbols, options: Options) -> Self {
        Printer {
            symbols,
            options,
            intrinsics: IndexSet::new(),
            metadata: Metadata::default(),
        }
    }
}

fn comma_separated(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
