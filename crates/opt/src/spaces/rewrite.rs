//! Gives each pointer whose space is known a twin in that space, and moves its uses to the twin.
//!
//! A cast changes the number, so only uses that do not care move: the addresses of accesses, and
//! comparisons of two pointers in one space. The others get the twin cast back to generic.

use super::infer::Inference;
use crate::{scalar::dce, util::pointers};
use cranelift_entity::{SecondaryMap, packed_option::PackedOption};
use smallvec::SmallVec;
use warpcc_ir::{Block, Builder, Function, Op, Position, Space, Symbols, Type, Use, Value};

/// Returns how many accesses it gave a space, or `None` if nothing changed at all.
pub(super) fn apply(
    func: &mut Function,
    symbols: &Symbols,
    inference: &Inference,
) -> Option<usize> {
    let known = |&pointer: &Value| Some((pointer, inference.of(func, pointer).specific()?));
    let pointers: Vec<(Value, Space)> = inference.pointers.iter().filter_map(known).collect();
    let mut rewriter = Rewriter {
        func,
        inference,
        twins: SecondaryMap::new(),
        after_phis: SecondaryMap::new(),
        accesses: 0,
        changed: false,
    };
    let derived: Vec<(Value, Space)> = pointers
        .iter()
        .copied()
        .filter(|&(pointer, _)| is_derived(rewriter.func, pointer))
        .collect();
    for &(pointer, space) in &derived {
        rewriter.create_twin(pointer, space);
    }
    for &(pointer, space) in &derived {
        rewriter.connect_twin(pointer, space);
    }
    for &(pointer, space) in &pointers {
        rewriter.move_uses(pointer, space);
    }
    for &(pointer, _) in &derived {
        rewriter.retire(pointer);
    }
    let (changed, accesses) = (rewriter.changed || !derived.is_empty(), rewriter.accesses);
    dce::erase_if_dead(
        func,
        symbols,
        pointers.into_iter().map(|(pointer, _)| pointer),
    );
    changed.then_some(accesses)
}

/// Whether the instruction itself can be redone in another space. A parameter or a load needs a cast.
fn is_derived(func: &Function, pointer: Value) -> bool {
    matches!(
        func.op(pointer),
        Op::Alloca { .. } | Op::PtrAdd | Op::Select | Op::Phi
    )
}

struct Rewriter<'pass> {
    func: &'pass mut Function,
    inference: &'pass Inference,
    twins: SecondaryMap<Value, PackedOption<Value>>,
    /// The cast that has last been put first after a block's phis, which may be thousands.
    after_phis: SecondaryMap<Block, Option<Value>>,
    accesses: usize,
    changed: bool,
}

impl Rewriter<'_> {
    /// The operands come later, since a phi may use pointers that are defined after it.
    fn create_twin(&mut self, pointer: Value, space: Space) {
        let twin = self
            .func
            .create(self.func.op(pointer), Type::Ptr(space), &[]);
        self.func.set_location(twin, self.func.location(pointer));
        self.func.inherit_name(twin, pointer);
        self.func.place(twin, Position::Before(pointer));
        self.twins[pointer] = twin.into();
    }

    fn connect_twin(&mut self, pointer: Value, space: Space) {
        let twin = self.twin(pointer, space);
        if self.func.op(pointer) == Op::Phi {
            for (predecessor, input) in self.func.phi_inputs(pointer).collect::<Vec<_>>() {
                let input = self.twin(input, space);
                self.func.add_phi_input(twin, predecessor, input);
            }
            return;
        }
        let mut operands: SmallVec<[Value; 3]> = self.func.operands(pointer).into();
        for operand in &mut operands {
            if self.func.ty(*operand) == Type::PTR {
                *operand = self.twin(*operand, space);
            }
        }
        self.func.rewrite(twin, self.func.op(pointer), &operands);
        self.func.set_flags(twin, self.func.flags(pointer));
    }

    /// The same pointer in `space`. What is cast may also be null or unset, and so suit any space.
    fn twin(&mut self, pointer: Value, space: Space) -> Value {
        let is_in_space = |func: &Function, value| func.ty(value) == Type::Ptr(space);
        if let Some(twin) = self.twins[pointer]
            .expand()
            .filter(|&twin| is_in_space(self.func, twin))
        {
            return twin;
        }
        let twin = match self.func.view(pointer) {
            (Op::SPACE_CAST, &[source]) if is_in_space(self.func, source) => source,
            _ => Builder::after(self.func, pointer).to_space(pointer, space),
        };
        self.twins[pointer] = twin.into();
        twin
    }

    fn move_uses(&mut self, pointer: Value, space: Space) {
        for usage in SmallVec::<[Use; 8]>::from_slice(self.func.uses(pointer)) {
            let (func, user) = (&*self.func, usage.user);
            let is_access = pointers::is_address(func, usage) && suits(func, usage, space);
            if is_access || pointers::is_lifetime_marker(func, user) {
                let twin = self.twin(pointer, space);
                self.func.set_use(usage, twin);
                self.accesses += usize::from(is_access);
                self.changed = true;
            } else if let (Op::ICmp(_), &[left, right]) = func.view(user)
                && [left, right].iter().all(|&side| {
                    func.ty(side) == Type::PTR
                        && self.inference.of(func, side).specific() == Some(space)
                })
            {
                for (index, side) in [left, right].into_iter().enumerate() {
                    let twin = self.twin(side, space);
                    self.func.set_operand(user, index, twin);
                }
                self.changed = true;
            }
        }
    }

    /// Turns the generic original into a cast of its twin, which goes if nothing needs it.
    fn retire(&mut self, pointer: Value) {
        let Some(twin) = self.twins[pointer].expand() else {
            return;
        };
        let was_phi = self.func.op(pointer) == Op::Phi;
        self.func.rewrite(pointer, Op::SPACE_CAST, &[twin]);
        if was_phi {
            let block = self.func.parent(pointer);
            self.func.detach(pointer);
            let latest = self.after_phis[block].replace(pointer);
            let next = latest.unwrap_or_else(|| self.func.first_non_phi(block));
            self.func.place(pointer, Position::Before(next));
        }
        let is_round_trip = |&user: &Value| {
            self.func.op(user) == Op::SPACE_CAST && self.func.ty(user) == self.func.ty(twin)
        };
        for cast in self
            .func
            .users(pointer)
            .filter(is_round_trip)
            .collect::<Vec<_>>()
        {
            self.func.replace(cast, twin);
        }
    }
}

/// PTX has no atomic access to local memory, and no store to the read-only spaces.
fn suits(func: &Function, usage: Use, space: Space) -> bool {
    match space {
        Space::Global | Space::Shared => true,
        Space::Local => match func.op(usage.user) {
            Op::Load(access) | Op::Store(access) => access.atomic.is_none(),
            op => matches!(op, Op::MemCopy { .. } | Op::MemSet { .. }),
        },
        _ => pointers::is_plain_read(func, usage),
    }
}
