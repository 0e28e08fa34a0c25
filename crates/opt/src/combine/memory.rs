//! Rules for addresses, loads, stores and vectors. Volatile and atomic accesses never get here.

use super::{
    Combiner,
    patterns::{is_free_choice, is_zero, unary, with_constant},
};
use crate::util::pointers;
use warpcc_ir::{
    Access, Align, Builder, Constant, Contents, Flags, Initializer, Op, Space, Symbol, Type, Value,
    fold,
};

impl Combiner<'_> {
    /// A constant offset goes last, where it becomes part of the access: `[base+16]`.
    pub(super) fn offset(&mut self, base: Value, offset: Value) -> Option<Value> {
        let (root, first) = with_constant(self.func, base, Op::PtrAdd)?;
        if let Some(second) = self.func.as_int(offset) {
            return self.turn_into_with(
                Op::PtrAdd,
                root,
                first.wrapping_add(second),
                self.shared_flags(base),
            );
        }
        if !self.is_private(base) {
            return None;
        }
        let moved = self.binary(Op::PtrAdd, root, offset);
        self.turn_into_with(Op::PtrAdd, moved, first, Flags::NONE)
    }

    /// A load from a variable that nothing ever writes is its initialiser.
    pub(super) fn load(&mut self, address: Value) -> Option<Value> {
        let (base, offset) = pointers::base_and_offset(self.func, address);
        let Constant::Address(Symbol::Global(id)) = self.func.constant(base)? else {
            return None;
        };
        let (global, ty) = (&self.symbols[id], self.ty());
        let Contents::Data(data) = &global.contents else {
            return None;
        };
        let start = u64::try_from(offset)
            .ok()
            .filter(|start| global.is_immutable && start + ty.bytes() <= global.shape.size)?;
        let later = data
            .relocations
            .partition_point(|relocation| relocation.offset + 8 <= start);
        match data
            .relocations
            .get(later)
            .filter(|relocation| relocation.offset < start + ty.bytes())
        {
            Some(relocation) if relocation.offset == start && ty == Type::PTR => {
                let target = self.func.address_of(relocation.target, self.symbols);
                let mut builder = self.builder();
                let generic = builder.to_space(target, Space::Generic);
                Some(builder.field(generic, relocation.addend))
            }
            Some(_) => None,
            None => self.read_initializer(data, start, ty),
        }
    }

    fn read_initializer(&mut self, data: &Initializer, start: u64, ty: Type) -> Option<Value> {
        if ty.is_vector() {
            let lane = |index: u8| {
                self.read_initializer(
                    data,
                    start + u64::from(index) * ty.scalar().bytes(),
                    ty.scalar(),
                )
            };
            let lanes: Vec<Value> = (0..ty.lanes()).map(lane).collect::<Option<_>>()?;
            return Some(self.builder().vector(ty, &lanes));
        }
        let byte = |offset: u64| u128::from(data.bytes.get(offset as usize).copied().unwrap_or(0));
        let bits = (start..start + ty.bytes())
            .rev()
            .fold(0, |high, offset| high << 8 | byte(offset));
        Some(self.func.make_constant(ty, fold::from_bits(ty, bits)?))
    }

    /// Memory has no types, so a value is stored as what it was before it was reinterpreted.
    pub(super) fn store(&mut self, value: Value) -> Option<Value> {
        if is_free_choice(self.func, value, self.inst) {
            return self.remove();
        }
        let original = unary(self.func, value, Op::BITCAST).filter(|&original| {
            self.func.ty(original).lanes() == self.func.ty(value).lanes()
                || self.func.ty(value).bytes() <= 4
        })?;
        self.set_operand(1, original)
    }

    /// A `memcpy` or a `memset` that one aligned access can do. Those that may touch an alloca are
    /// left for `sroa`, which knows the fields.
    pub(super) fn block_operation(
        &mut self,
        to: Value,
        source: Value,
        length: Value,
        align: Align,
    ) -> Option<Value> {
        if is_zero(self.func, length) || to == source {
            return self.remove();
        }
        let bytes = self.func.as_int(length)?.unsigned();
        let is_never_local = |pointer| {
            matches!(
                self.func.ty(pointer).space(),
                Some(Space::Global | Space::Shared | Space::Constant)
            )
        };
        if !bytes.is_power_of_two() || bytes > align.bytes().min(16).into() || !is_never_local(to) {
            return None;
        }
        let ty = Type::I32
            .vector_of(4)
            .filter(|_| bytes == 16)
            .unwrap_or(Type::Int((bytes * 8) as u8));
        let value = match self.func.ty(source) {
            Type::Ptr(_) if is_never_local(source) => {
                self.builder().load(ty, source, Access::plain(align))
            }
            _ if is_zero(self.func, source) => self.func.zero(ty),
            _ => return None,
        };
        self.turn_into(Op::Store(Access::plain(align)), &[to, value], Flags::NONE)
    }

    /// A wide load of which a single lane is used becomes a load of that lane.
    pub(super) fn extract_lane(&mut self, vector: Value, lane: u8) -> Option<Value> {
        let (Op::Load(access), &[address]) = self.func.view(vector) else {
            return None;
        };
        if !access.is_plain() || !self.is_private(vector) {
            return None;
        }
        let offset = i64::from(lane) * self.ty().bytes() as i64;
        let address = Builder::before(self.func, vector).field(address, offset);
        self.func.set_operand(vector, 0, address);
        self.func.set_op(
            vector,
            Op::Load(Access::plain(access.align.at_offset(offset))),
        );
        self.func.set_type(vector, self.ty());
        Some(vector)
    }
}
