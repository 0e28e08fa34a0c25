//! Changes to what values mean. Each keeps the use lists right.

use super::{Block, Details, Function, Node, Use, Value, layout::InstLinks};
use crate::{Flags, Op, Type};
use smallvec::SmallVec;

impl Function {
    /// Makes an instruction that stands in no block yet. `Builder` is usually more convenient.
    pub fn create(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.layout.insts.push(InstLinks::default());
        self.nodes.push(Node {
            op,
            ty,
            flags: Flags::NONE,
            operands: SmallVec::from_slice(operands),
        });
        self.uses.push(SmallVec::new());
        let mut details = Details::default();
        for (index, &operand) in operands.iter().enumerate() {
            details.use_slots.push(self.link_use(value, index, operand));
        }
        self.details.push(details);
        value
    }

    /// Makes a terminator that stands in no block yet.
    pub fn create_terminator(&mut self, op: Op, operands: &[Value], targets: &[Block]) -> Value {
        let terminator = self.create(op, Type::Void, operands);
        self.details[terminator].blocks = targets.into();
        terminator
    }

    /// Adds a parameter. The declaration and the callers are the caller's to change.
    pub fn append_param(&mut self, ty: Type) -> Value {
        let param = self.create(Op::Param(self.params.len() as u32), ty, &[]);
        self.params.push(param);
        param
    }

    /// Removes an unused parameter. The declaration and the callers are the caller's to change.
    pub fn remove_param(&mut self, index: usize) {
        self.params.remove(index);
        for (position, &param) in self.params.iter().enumerate().skip(index) {
            self.nodes[param].op = Op::Param(position as u32);
        }
    }

    pub fn set_flags(&mut self, inst: Value, flags: Flags) {
        self.nodes[inst].flags = flags;
    }

    pub fn add_flags(&mut self, inst: Value, flags: Flags) {
        self.nodes[inst].flags |= flags;
    }

    pub fn remove_flags(&mut self, inst: Value, flags: Flags) {
        self.nodes[inst].flags -= flags;
    }

    /// Changes the operation alone: operands and flags stay.
    pub fn set_op(&mut self, inst: Value, op: Op) {
        self.nodes[inst].op = op;
    }

    pub fn set_type(&mut self, inst: Value, ty: Type) {
        self.nodes[inst].ty = ty;
    }

    /// Turns an instruction into another of the same type, in place. Its flags are cleared.
    pub fn rewrite(&mut self, inst: Value, op: Op, operands: &[Value]) {
        self.clear_operands(inst);
        let node = &mut self.nodes[inst];
        (node.op, node.flags) = (op, Flags::NONE);
        if !op.is_terminator() {
            self.details[inst].blocks.clear();
        }
        for &operand in operands {
            self.push_operand(inst, operand);
        }
    }

    pub fn set_operand(&mut self, inst: Value, index: usize, operand: Value) {
        self.unlink_use(inst, index);
        let slot = self.link_use(inst, index, operand);
        self.nodes[inst].operands[index] = operand;
        self.details[inst].use_slots[index] = slot;
    }

    pub fn set_use(&mut self, usage: Use, operand: Value) {
        self.set_operand(usage.user, usage.index as usize, operand);
    }

    /// Makes everything that used `old` use `new`, which inherits its name if it has none.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        debug_assert_eq!(self.ty(old), self.ty(new), "{old} and {new} differ in type");
        if old == new {
            return;
        }
        for usage in std::mem::take(&mut self.uses[old]) {
            let index = usage.index as usize;
            let slot = self.link_use(usage.user, index, new);
            self.nodes[usage.user].operands[index] = new;
            self.details[usage.user].use_slots[index] = slot;
        }
        self.inherit_name(new, old);
    }

    /// Makes everything that used `inst` use `new`, and erases `inst`.
    pub fn replace(&mut self, inst: Value, new: Value) {
        self.replace_uses(inst, new);
        self.erase(inst);
    }

    /// Replaces `duplicate` by `survivor`, which computes the same, and so keeps only the promises
    /// that both made.
    pub fn merge_into(&mut self, duplicate: Value, survivor: Value) {
        let both = self.flags(survivor) & self.flags(duplicate);
        self.set_flags(survivor, both);
        if self.alias_scopes(survivor) != self.alias_scopes(duplicate) {
            self.set_alias_scopes(survivor, None);
        }
        self.replace(duplicate, survivor);
    }

    /// Deletes an instruction. Any use that is left of it becomes poison, so dead cycles can be
    /// erased in any order. Erasing a terminator leaves the phis of its targets as they are.
    pub fn erase(&mut self, inst: Value) {
        if self.is_placed(inst) {
            self.detach(inst);
        }
        self.clear_operands(inst);
        self.details[inst].blocks.clear();
        if self.is_used(inst) {
            let poison = self.poison(self.ty(inst));
            self.replace_uses(inst, poison);
        }
    }

    pub fn add_phi_input(&mut self, phi: Value, predecessor: Block, value: Value) {
        self.details[phi].blocks.push(predecessor);
        self.push_operand(phi, value);
    }

    /// Removes and returns the input from `predecessor`. The last input takes its place.
    pub fn remove_phi_input(&mut self, phi: Value, predecessor: Block) -> Option<Value> {
        let index = self.details[phi]
            .blocks
            .iter()
            .rposition(|&block| block == predecessor)?;
        let removed = self.operand(phi, index);
        let last = self.operands(phi).len() - 1;
        self.set_operand(phi, index, self.operand(phi, last));
        self.pop_operand(phi);
        self.details[phi].blocks.swap_remove(index);
        Some(removed)
    }

    fn push_operand(&mut self, inst: Value, operand: Value) {
        let slot = self.link_use(inst, self.operands(inst).len(), operand);
        self.nodes[inst].operands.push(operand);
        self.details[inst].use_slots.push(slot);
    }

    fn pop_operand(&mut self, inst: Value) {
        self.unlink_use(inst, self.operands(inst).len() - 1);
        self.nodes[inst].operands.pop();
        self.details[inst].use_slots.pop();
    }

    fn clear_operands(&mut self, inst: Value) {
        for index in (0..self.operands(inst).len()).rev() {
            self.unlink_use(inst, index);
        }
        self.nodes[inst].operands.clear();
        self.details[inst].use_slots.clear();
    }

    /// Adds a use to the list of `operand`, and says where.
    fn link_use(&mut self, user: Value, index: usize, operand: Value) -> u32 {
        let uses = &mut self.uses[operand];
        uses.push(Use {
            user,
            index: index as u32,
        });
        uses.len() as u32 - 1
    }

    /// Takes a use off its list by moving the last use into its slot.
    fn unlink_use(&mut self, user: Value, index: usize) {
        let (operand, slot) = (
            self.operand(user, index),
            self.details[user].use_slots[index],
        );
        let uses = &mut self.uses[operand];
        uses.swap_remove(slot as usize);
        if let Some(&moved) = uses.get(slot as usize) {
            self.details[moved.user].use_slots[moved.index as usize] = slot;
        }
    }
}
