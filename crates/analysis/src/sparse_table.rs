//! A table for facts that are large, and that only some of a function's values have.

use cranelift_entity::SecondaryMap;
use warpcc_ir::{Function, Value};

/// As quick as an array over all values, but a value with no entry costs only four bytes.
pub(crate) struct SparseTable<Entry> {
    /// For each value, one more than the index of its entry, or 0.
    positions: SecondaryMap<Value, u32>,
    entries: Vec<Entry>,
}

impl<Entry> SparseTable<Entry> {
    /// A table that has room for this many entries.
    pub fn for_function(func: &Function, room: usize) -> Self {
        SparseTable {
            positions: func.value_table(),
            entries: Vec::with_capacity(room),
        }
    }

    fn index_of(&self, value: Value) -> Option<usize> {
        (self.positions[value] as usize).checked_sub(1)
    }

    pub fn get(&self, value: Value) -> Option<&Entry> {
        self.entries.get(self.index_of(value)?)
    }

    pub fn get_mut(&mut self, value: Value) -> Option<&mut Entry> {
        let index = self.index_of(value)?;
        self.entries.get_mut(index)
    }

    pub fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.entries
    }

    pub fn insert(&mut self, value: Value, entry: Entry) {
        if let Some(existing) = self.get_mut(value) {
            *existing = entry;
        } else {
            self.entries.push(entry);
            self.positions[value] = self.entries.len() as u32;
        }
    }
}
