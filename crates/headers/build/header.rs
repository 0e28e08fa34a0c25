//! Takes a header apart into its includes, its public macros and its declarations.
//!
//! Macros named `WARPCC_*` are private. They stamp out families of declarations, so they are
//! expanded here, before the index is made. Conditionals stay in the text: they stand inside
//! bodies, and depend on the target.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

use warpcc_preprocess::{NoLibrary, Options, Standard, preprocess, print_text};
use warpcc_source::{FileOrigin, Session};

const PRIVATE_PREFIX: &str = "WARPCC_";

/// The preprocessor passes unknown pragmas through, so a conditional travels as one.
const DISGUISE: &str = "#pragma deferred ";

#[derive(Default)]
pub struct Header {
    pub name: String,
    pub text: String,
    /// The positions, among all headers, of those that this one includes.
    pub includes: Vec<usize>,
    pub macros: Vec<String>,
    pub ndebug_macros: Vec<String>,
    included_names: Vec<String>,
    /// The lines that define and undefine private macros, for the headers that include this one.
    private_macros: String,
}

/// Reads every header under `folder`. Each comes after those that it includes.
pub fn read_all(folder: &Path, problems: &mut String) -> io::Result<Vec<Header>> {
    let mut headers = BTreeMap::new();
    read_folder(folder, "", &mut headers)?;
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    for header in headers.values() {
        add_with_includes(header, &headers, &mut seen, &mut order);
        for missing in header
            .included_names
            .iter()
            .filter(|name| !headers.contains_key(*name))
        {
            let _ = writeln!(
                problems,
                "{}: cannot find the header `{missing}`",
                header.name
            );
        }
    }
    let expand = |header: &Header| {
        let mut visible = Vec::new();
        add_with_includes(header, &headers, &mut BTreeSet::new(), &mut visible);
        visible.pop();
        let macros = String::from_iter(visible.iter().map(|it| it.private_macros.as_str()));
        (
            header.name.clone(),
            expand_private_macros(header, macros, problems),
        )
    };
    let texts = Vec::from_iter(order.into_iter().map(expand));
    let names = Vec::from_iter(texts.iter().map(|(name, _)| name.clone()));
    let position = |name: &String| names.iter().position(|known| known == name);
    let expanded = |(name, text)| {
        let header = headers.remove(&name)?;
        let includes = header.included_names.iter().filter_map(position).collect();
        Some(Header {
            text,
            includes,
            ..header
        })
    };
    Ok(texts.into_iter().filter_map(expanded).collect())
}

fn read_folder(
    folder: &Path,
    prefix: &str,
    headers: &mut BTreeMap<String, Header>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &(name + "/"), headers)?;
        } else {
            headers.insert(
                name.clone(),
                take_apart(name, &fs::read_to_string(entry.path())?),
            );
        }
    }
    Ok(())
}

fn add_with_includes<'a>(
    header: &'a Header,
    headers: &'a BTreeMap<String, Header>,
    seen: &mut BTreeSet<&'a str>,
    order: &mut Vec<&'a Header>,
) {
    if seen.insert(&header.name) {
        for included in header
            .included_names
            .iter()
            .filter_map(|name| headers.get(name))
        {
            add_with_includes(included, headers, seen, order);
        }
        order.push(header);
    }
}

fn take_apart(name: String, source: &str) -> Header {
    let mut header = Header {
        name,
        ..Header::default()
    };
    // The one conditional that may surround a public macro is `#ifdef NDEBUG`.
    let mut is_under_ndebug = false;
    for line in source.replace("\\\r\n", "").replace("\\\n", "").lines() {
        let directive = line
            .trim()
            .strip_prefix('#')
            .map(str::trim_start)
            .unwrap_or_default();
        let (word, operand) = directive.split_once(' ').unwrap_or((directive, ""));
        let is_private = operand.starts_with(PRIVATE_PREFIX);
        match word {
            "include" => header
                .included_names
                .extend(operand.split(['<', '>', '"']).nth(1).map(String::from)),
            "define" | "undef" if is_private => {
                header.private_macros += &format!("{line}\n");
                header.text += line;
            }
            "define" if is_under_ndebug => header.ndebug_macros.push(operand.to_owned()),
            "define" => header.macros.push(operand.to_owned()),
            "undef" => {}
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                is_under_ndebug = directive == "ifdef NDEBUG";
                header.text += &format!("{DISGUISE}{directive}");
            }
            _ => header.text += line,
        }
        header.text.push('\n');
    }
    header
}

fn expand_private_macros(header: &Header, macros: String, problems: &mut String) -> String {
    let mut session = Session::new();
    let source = macros + "#line 1\n" + &header.text;
    let file = session
        .sources
        .add(&header.name, source, FileOrigin::BuiltIn)
        .expect("a header is small");
    let options = Options {
        standard: Standard::Cpp20,
        keep_directives: true,
        ..Options::default()
    };
    let tokens = preprocess(&mut session, file, &options, &NoLibrary).tokens;
    *problems += &session.render_diagnostics();
    let text = print_text(&session, &tokens).replace(DISGUISE, "#");
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    if let Some(word) = words.find(|word| word.starts_with(PRIVATE_PREFIX)) {
        let _ = writeln!(
            problems,
            "{}: the private macro `{word}` is not defined",
            header.name
        );
    }
    text
}
