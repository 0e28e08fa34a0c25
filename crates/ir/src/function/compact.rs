//! Gives the ids of erased instructions to the values that follow them.
//!
//! Every side table is as long as the greatest id. After inlining and unrolling, most ids may belong
//! to instructions that are gone, and passes would spend their time waiting for memory.

use super::{Function, Value};
use cranelift_entity::{EntityRef, PrimaryMap, packed_option::PackedOption};

/// Fewer spare ids than this are not worth a walk over the function.
const WORTH_COMPACTING: usize = 512;

/// Shrinking a table copies it, so it may keep this many spare entries, or as many as it has in use.
const SPARE_ENTRIES: usize = 2048;

/// The new id of each value that stays.
pub(super) struct NewIds(PrimaryMap<Value, PackedOption<Value>>);

impl NewIds {
    pub(super) fn of(&self, old: Value) -> Option<Value> {
        self.0[old].expand()
    }

    fn update(&self, value: &mut Value) {
        *value = self.of(*value).expect("what is referred to stays");
    }

    pub(super) fn update_link(&self, link: &mut PackedOption<Value>) {
        *link = link.expand().and_then(|old| self.of(old)).into();
    }

    /// Drops the entries of the values that go.
    pub(super) fn retain<T>(&self, table: &mut PrimaryMap<Value, T>) {
        let (mut entries, mut ids) = (Vec::from(std::mem::take(table)), self.0.values());
        entries.retain(|_| ids.next().is_some_and(PackedOption::is_some));
        *table = entries.into();
    }
}

fn shrink<T>(table: &mut PrimaryMap<Value, T>) {
    let mut entries = Vec::from(std::mem::take(table));
    if entries.capacity() > entries.len() + SPARE_ENTRIES.max(entries.len()) {
        entries.shrink_to_fit();
    }
    *table = entries.into();
}

impl Function {
    /// Gives back the memory of a function that has been much larger, for the next one to grow in.
    pub fn release_spare_room(&mut self) {
        shrink(&mut self.nodes);
        shrink(&mut self.details);
        shrink(&mut self.uses);
        shrink(&mut self.layout.insts);
    }

    /// Whether a good part of the ids are those of erased instructions.
    pub fn is_sparse(&self) -> bool {
        let needed = self.instruction_count() + self.constants.len() + self.params.len();
        self.value_capacity() > needed + WORTH_COMPACTING.max(needed / 2)
    }

    /// Numbers the values densely, in the order that they have. No `Value` from before is valid after.
    pub fn compact(&mut self) {
        let ids = self.new_ids();
        ids.retain(&mut self.nodes);
        ids.retain(&mut self.details);
        ids.retain(&mut self.uses);
        for node in self.nodes.values_mut() {
            node.operands.iter_mut().for_each(|value| ids.update(value));
        }
        for usage in self.uses.values_mut().flatten() {
            ids.update(&mut usage.user);
        }
        let placeless = self.params.iter_mut().chain(self.constants.values_mut());
        placeless.for_each(|value| ids.update(value));
        self.layout.renumber(&ids);
        self.annotations.renumber(&ids);
    }

    fn new_ids(&self) -> NewIds {
        let mut count = 0;
        let new_id = |(value, node): (Value, &super::Node)| {
            let stays = self.is_placed(value)
                || !node.op.is_instruction()
                || self.is_used(value)
                || !node.operands.is_empty();
            count += usize::from(stays);
            stays.then(|| Value::new(count - 1)).into()
        };
        NewIds(self.nodes.iter().map(new_id).collect())
    }
}
