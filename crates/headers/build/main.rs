//! Turns `include/` into the static tables of `warpcc_syntax::index`.
//!
//! `header` takes each file apart and expands its private macros, `indexer` finds the names that
//! it declares, and this file writes the tables as Rust.

mod header;
mod indexer;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use header::Header;
use indexer::Indexer;

/// `assert.h` is named apart so that it is included again once `-DNDEBUG` has been seen.
const PRELUDE: &[&str] = &["cuda_runtime.h", "assert.h"];
const STAND_IN: &str = "warpcc/unknown_header.h";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=include");
    let mut problems = String::new();
    let headers = header::read_all(Path::new("include"), &mut problems)?;
    let mut indexer = Indexer::new();
    for (id, header) in headers.iter().enumerate() {
        indexer.add_header(id, header, &mut problems);
    }
    for line in problems.lines() {
        println!("cargo::warning={line}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::Error::other("OUT_DIR is not set"))?);
    fs::write(out.join("problems.txt"), problems)?;
    Ok(fs::write(out.join("index.rs"), tables(&headers, indexer)?)?)
}

fn tables(headers: &[Header], mut indexer: Indexer) -> Result<String, std::fmt::Error> {
    // As one string, the long texts do not part the short ones that every compilation reads, so
    // those take fewer pages to load.
    let texts: String = headers.iter().map(|header| header.text.as_str()).collect();
    let mut code = format!("{{\nstatic TEXTS: &str = {texts:?};\nIndex {{\nheaders: &[\n");
    let mut start = 0;
    for Header {
        name,
        text,
        includes,
        macros,
        ndebug_macros,
        ..
    } in headers
    {
        let length = text.len();
        writeln!(
            code,
            "Header {{ name: {name:?}, text: TEXTS.split_at({start}).1.split_at({length}).0, \
             includes: &{includes:?}, \
             macros: &{macros:?}, ndebug_macros: &{ndebug_macros:?} }},"
        )?;
        start += length;
    }
    let mut by_name = Vec::from_iter(0..headers.len());
    by_name.sort_by_key(|&id| &headers[id].name);
    writeln!(code, "],\nheaders_by_name: &{by_name:?},\nnamespaces: &[")?;
    for (_, name, is_inline) in &indexer.namespaces {
        writeln!(
            code,
            "Namespace {{ name: {name:?}, is_inline: {is_inline} }},"
        )?;
    }
    writeln!(code, "],\nentries: &[")?;
    // The sort is stable, so the declarations of one name stay in the order they were written.
    indexer
        .entries
        .sort_by(|a, b| (&a.name, a.namespace).cmp(&(&b.name, b.namespace)));
    let mut names = String::new();
    for group in indexer.entries.chunk_by(|a, b| a.name == b.name) {
        let name = names.len()..names.len() + group[0].name.len();
        names += &group[0].name;
        for indexer::Entry {
            namespace,
            header,
            item,
            ..
        } in group
        {
            writeln!(
                code,
                "Entry {{ name: {name:?}, namespace: {namespace}, header: {header}, item: Item::{item:?} }},"
            )?;
        }
    }
    writeln!(
        code,
        "],\nnames: {names:?},\nprelude: &{PRELUDE:?},\nstand_in: Some({STAND_IN:?}),\n}}\n}}"
    )?;
    Ok(code)
}
