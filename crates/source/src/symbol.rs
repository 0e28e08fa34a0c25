//! Interned strings: each distinct spelling is stored once and compared as a 32-bit number.

use std::hash::{BuildHasher, Hasher};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::words::{Keyword, PREINTERNED};

/// An interned string. Symbols are numbered densely, so a `Vec` serves as a map from them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    /// The empty string.
    pub const EMPTY: Symbol = Symbol(0);

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The keyword with this spelling, in the newest language version.
    #[inline]
    pub fn keyword(self) -> Option<Keyword> {
        Keyword::from_symbol(self)
    }
}

/// The table of all symbols of one compilation. It starts with the keywords and [`sym`](crate::sym).
#[derive(Clone, Debug)]
pub struct Interner {
    /// All spellings, end to end.
    text: String,
    /// Symbol `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    table: HashTable<Symbol>,
}

impl Default for Interner {
    fn default() -> Self {
        const TYPICAL_SYMBOLS: usize = 1792;
        let mut interner = Interner {
            text: String::with_capacity(TYPICAL_SYMBOLS * 12),
            bounds: Vec::with_capacity(TYPICAL_SYMBOLS),
            table: HashTable::with_capacity(TYPICAL_SYMBOLS),
        };
        interner.bounds.push(0);
        for spelling in PREINTERNED {
            interner.intern(spelling);
        }
        interner
    }
}

impl Interner {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn intern(&mut self, spelling: &str) -> Symbol {
        let hash = hash_bytes(spelling.as_bytes());
        if let Some(symbol) = self.find(hash, spelling) {
            return symbol;
        }
        let symbol = Symbol(self.count() as u32);
        self.text.push_str(spelling);
        self.bounds.push(self.text.len());
        let Interner {
            text,
            bounds,
            table,
        } = self;
        table.insert_unique(hash, symbol, |&old| hash_bytes(bytes_of(text, bounds, old)));
        symbol
    }

    /// The symbol for `spelling`, if anything has interned it.
    pub fn lookup(&self, spelling: &str) -> Option<Symbol> {
        self.find(hash_bytes(spelling.as_bytes()), spelling)
    }

    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }

    /// How many symbols exist; every [`Symbol::index`] is below this.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn find(&self, hash: u64, spelling: &str) -> Option<Symbol> {
        let is_match =
            |&symbol: &Symbol| bytes_of(&self.text, &self.bounds, symbol) == spelling.as_bytes();
        self.table.find(hash, is_match).copied()
    }
}

impl Index<Symbol> for Interner {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        self.resolve(symbol)
    }
}

#[inline]
fn bytes_of<'a>(text: &'a str, bounds: &[usize], symbol: Symbol) -> &'a [u8] {
    &text.as_bytes()[bounds[symbol.index()]..bounds[symbol.index() + 1]]
}

#[inline]
fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sym;

    #[test]
    fn equal_spellings_share_a_symbol() {
        let mut names = Interner::new();
        let first = names.intern("saxpy");
        assert_ne!(names.intern("daxpy"), first);
        assert_eq!(names.intern("saxpy"), first);
        assert_eq!(&names[first], "saxpy");
    }

    #[test]
    fn known_words_have_their_fixed_numbers() {
        let mut names = Interner::new();
        assert_eq!(names.count(), PREINTERNED.len(), "a word is listed twice");
        assert_eq!(names.intern(""), Symbol::EMPTY);
        assert_eq!(names.intern("std"), sym::STD);
        assert_eq!(names.intern("while").keyword(), Some(Keyword::While));
        assert_eq!(
            names.intern("__restrict").keyword(),
            Some(Keyword::Restrict)
        );
        assert_eq!(&names[Keyword::Global.symbol()], "__global__");
        assert_eq!(sym::STD.keyword(), None);
    }
}
