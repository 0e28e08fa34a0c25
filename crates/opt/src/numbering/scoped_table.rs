//! A table whose entries hold only in the blocks that their own block dominates.
//!
//! This is what keeps a leader from replacing a value that it does not dominate. When blocks are
//! visited in preorder of the dominator tree, an entry that is in scope is among the latest for its
//! key, so nothing has to be removed on leaving a subtree, and only a few entries are ever looked at.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::hash::Hash;
use warpcc_ir::{Block, DominatorTree};

/// How many of the latest entries for a key are tried.
const ENTRIES_TRIED: usize = 8;

pub(super) struct ScopedTable<'tree, Key, Entry> {
    dominators: &'tree DominatorTree,
    entries: FxHashMap<Key, SmallVec<[(Block, Entry); 1]>>,
}

impl<'tree, Key: Hash + Eq, Entry: Copy> ScopedTable<'tree, Key, Entry> {
    pub fn new(dominators: &'tree DominatorTree, capacity: usize) -> Self {
        ScopedTable {
            dominators,
            entries: FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
        }
    }

    pub fn insert(&mut self, key: Key, block: Block, entry: Entry) {
        self.entries.entry(key).or_default().push((block, entry));
    }

    /// The latest entry that is in scope in `block`.
    pub fn find(&self, key: &Key, block: Block) -> Option<Entry> {
        in_scope(self.dominators, self.entries.get(key)?, block)
    }

    /// Like `find`, but if there is no such entry, `entry` becomes one.
    pub fn find_or_insert(&mut self, key: Key, block: Block, entry: Entry) -> Option<Entry> {
        let entries = self.entries.entry(key).or_default();
        let found = in_scope(self.dominators, entries, block);
        if found.is_none() {
            entries.push((block, entry));
        }
        found
    }
}

fn in_scope<Entry: Copy>(
    dominators: &DominatorTree,
    entries: &[(Block, Entry)],
    block: Block,
) -> Option<Entry> {
    let mut latest = entries.iter().rev().take(ENTRIES_TRIED);
    latest
        .find(|entry| dominators.dominates(entry.0, block))
        .map(|entry| entry.1)
}
