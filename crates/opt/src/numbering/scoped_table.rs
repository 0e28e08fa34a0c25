//! A table whose entries hold only in the blocks that their own block dominates.
//!
//! This is what keeps a leader from replacing a value that it does not dominate. When blocks are
//! visited in preorder of the dominator tree, an entry that is in scope is among the latest for its
//! key, so nothing has to be removed on leaving a subtree, and only a few entries are ever looked at.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::hash::Hash;
use warpcc_ir::{Block, DominatorTree};

/// How many of the latest entries for a key are tried.
const ENTRIES_TRIED: usize = 8;
/// An index that no record has.
const NO_RECORD: u32 = u32::MAX;

struct Record<Entry> {
    entry: Entry,
    block: Block,
    /// The index of the record before it that has the same key.
    earlier: u32,
}

pub(super) struct ScopedTable<'tree, Key, Entry> {
    dominators: &'tree DominatorTree,
    /// For each key, the index of its latest record. An `IndexMap` keeps the keys in the order that
    /// they came, apart from its small hash table, so a large function seldom waits for memory.
    latest: IndexMap<Key, u32, FxBuildHasher>,
    records: Vec<Record<Entry>>,
}

impl<'tree, Key: Hash + Eq, Entry: Copy> ScopedTable<'tree, Key, Entry> {
    /// A table for a function of about this many instructions, of which most may get an entry.
    pub fn new(dominators: &'tree DominatorTree, instructions: usize) -> Self {
        let entries = instructions * 3 / 4;
        let latest = IndexMap::with_capacity_and_hasher(entries, Default::default());
        ScopedTable {
            dominators,
            latest,
            records: Vec::with_capacity(entries),
        }
    }

    pub fn insert(&mut self, key: Key, block: Block, entry: Entry) {
        let earlier = self
            .latest
            .insert(key, self.records.len() as u32)
            .unwrap_or(NO_RECORD);
        self.records.push(Record {
            entry,
            block,
            earlier,
        });
    }

    /// The latest entry that is in scope in `block`.
    pub fn find(&self, key: &Key, block: Block) -> Option<Entry> {
        in_scope(
            self.dominators,
            &self.records,
            *self.latest.get(key)?,
            block,
        )
    }

    /// Like `find`, but if there is no such entry, `entry` becomes one.
    pub fn find_or_insert(&mut self, key: Key, block: Block, entry: Entry) -> Option<Entry> {
        let latest = self.latest.entry(key).or_insert(NO_RECORD);
        let found = in_scope(self.dominators, &self.records, *latest, block);
        if found.is_none() {
            let earlier = std::mem::replace(latest, self.records.len() as u32);
            self.records.push(Record {
                entry,
                block,
                earlier,
            });
        }
        found
    }
}

fn in_scope<Entry: Copy>(
    dominators: &DominatorTree,
    records: &[Record<Entry>],
    latest: u32,
    block: Block,
) -> Option<Entry> {
    let chain = std::iter::successors(records.get(latest as usize), |record| {
        records.get(record.earlier as usize)
    });
    chain
        .take(ENTRIES_TRIED)
        .find(|record| dominators.dominates(record.block, block))
        .map(|record| record.entry)
}
