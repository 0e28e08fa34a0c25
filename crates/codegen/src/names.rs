//! The names that symbols have in PTX.
//!
//! PTX allows letters, digits, `_` and `$`. The IR also has dots, as in `.str.1`, and the source may
//! have any letter. Such a name is respelt, unless a loader or a linker has to find it.

use crate::{Error, ErrorKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write;
use warpcc_ir::{Contents, Module, Space, Symbol, Symbols};

/// Identifiers that ptxas reads as something else.
const RESERVED: [&str; 5] = ["_", "$", "WARP_SZ", "function_name", "inlined_at"];

pub struct Names<'ir> {
    symbols: &'ir Symbols,
    respelt: FxHashMap<Symbol, String>,
}

impl<'ir> Names<'ir> {
    pub fn new(module: &'ir Module) -> Result<Names<'ir>, Error> {
        let symbols = &module.symbols;
        let functions = symbols.functions().map(|(id, _)| Symbol::Function(id));
        let all: Vec<Symbol> = functions
            .chain(symbols.globals().map(|(id, _)| Symbol::Global(id)))
            .collect();
        let mut names = Names {
            symbols,
            respelt: FxHashMap::default(),
        };
        let mut taken: FxHashSet<String> = FxHashSet::default();
        for &symbol in all
            .iter()
            .filter(|&&symbol| !is_spellable(symbols.name(symbol)))
        {
            let original = symbols.name(symbol);
            if is_found_by_name(module, symbol) {
                let kind = ErrorKind::UnspellableName(original.to_owned());
                return Err(Error {
                    kind,
                    symbol: original.to_owned(),
                    position: None,
                });
            }
            if taken.is_empty() {
                taken.extend(all.iter().map(|&symbol| symbols.name(symbol).to_owned()));
            }
            let mut name = respell(original);
            while !is_spellable(&name) || !taken.insert(name.clone()) {
                name.push('$');
            }
            names.respelt.insert(symbol, name);
        }
        Ok(names)
    }

    pub fn of(&self, symbol: Symbol) -> &str {
        self.respelt
            .get(&symbol)
            .map_or(self.symbols.name(symbol), String::as_str)
    }
}

fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$')
}

fn is_spellable(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(is_identifier_character)
        && !RESERVED.contains(&name)
}

fn is_found_by_name(module: &Module, symbol: Symbol) -> bool {
    match symbol {
        Symbol::Function(id) => module.symbols[id].is_kernel || module.body(id).is_none(),
        Symbol::Global(id) => {
            module.symbols[id].contents == Contents::Imported
                && module.symbols[id].space != Space::Shared
        }
    }
}

fn respell(name: &str) -> String {
    let mut respelt = String::from(if name.starts_with(|first: char| first.is_ascii_digit()) {
        "$"
    } else {
        ""
    });
    for character in name.chars() {
        match character {
            '.' => respelt.push('$'),
            _ if is_identifier_character(character) => respelt.push(character),
            _ => write!(respelt, "$u{:04x}", u32::from(character))
                .expect("writing to a string cannot fail"),
        }
    }
    respelt
}
