//! Virtual tables: which function each slot calls, and how it must move `this`.
//!
//! An object's table pointer points at the first slot. One word before it is the distance to the
//! start of the whole object. Before that comes the function that frees the object, if its class has
//! its own, and before that the distance to each virtual base. Objects with virtual functions cannot
//! pass between host and device, so only our own code reads these tables.

use super::POINTER_SIZE;
use crate::program::{ClassId, FunctionId, Parent, Program, Type};

type Owners = indexmap::IndexSet<FunctionId, rustc_hash::FxBuildHasher>;

/// Where an object lies in the complete object that it is a base of, or is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub complete: ClassId,
    pub offset: u64,
}

impl Placement {
    pub fn whole(class: ClassId) -> Self {
        Placement {
            complete: class,
            offset: 0,
        }
    }
}

#[derive(Debug)]
pub struct Vtable {
    /// Where in the object the pointer to this table goes.
    pub pointer_offset: i64,
    /// The words before the first slot, in order of address.
    pub prefix: Vec<i64>,
    pub slots: Vec<VtableSlot>,
}

impl Vtable {
    /// Where, from the first slot, the distance to the start of the whole object is kept.
    pub const START_ENTRY: i64 = -(POINTER_SIZE as i64);
    /// The same for the function that frees the object. `prefix` leaves this word null.
    pub const DEALLOCATOR_ENTRY: i64 = 2 * Self::START_ENTRY;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VtableSlot {
    pub function: FunctionId,
    /// Added to `this` before the call.
    pub this_adjustment: i64,
    pub result_adjustment: ResultAdjustment,
}

/// The way from the object that a covariant overrider returns to the base that the caller expects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResultAdjustment {
    /// If it leads through a virtual base: where the object's table keeps the distance to that.
    pub virtual_base_entry: Option<i64>,
    /// Added after that distance.
    pub offset: i64,
}

impl ResultAdjustment {
    pub fn is_needed(self) -> bool {
        self != ResultAdjustment::default()
    }
}

/// A base class within an object, or the object itself.
struct Part {
    class: ClassId,
    offset: i64,
    /// The parts that have this one as a direct base.
    derived: Vec<usize>,
    has_own_pointer: bool,
}

impl Program {
    /// Every table that the constructor of `class` installs.
    pub fn vtables(&self, class: ClassId, placement: Placement) -> Vec<Vtable> {
        let parts = self.dynamic_parts(class, placement);
        let table_of = |(index, part): (usize, &Part)| {
            let layout = self.class_layout(part.class);
            let distance_to = |&(base, _): &(ClassId, u64)| {
                self.virtual_base_offset(placement, base) - part.offset
            };
            let prefix = layout
                .virtual_bases
                .iter()
                .rev()
                .map(distance_to)
                .chain([0, -part.offset])
                .collect();
            let slots = self
                .slot_owners(part.class)
                .into_iter()
                .map(|owner| self.fill_slot(&parts, index, owner));
            Vtable {
                pointer_offset: part.offset,
                prefix,
                slots: slots.collect(),
            }
        };
        parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.has_own_pointer)
            .map(table_of)
            .collect()
    }

    /// How far the virtual base `base` lies from an object placed at `placement`.
    pub fn virtual_base_offset(&self, placement: Placement, base: ClassId) -> i64 {
        let layout = self.class_layout(placement.complete);
        let found = layout
            .virtual_bases
            .iter()
            .find(|&&(class, _)| class == base);
        found.map_or(0, |&(_, offset)| offset as i64 - placement.offset as i64)
    }

    /// Where, from the table pointer of a `derived`, the distance to its virtual base is kept.
    pub fn virtual_base_entry(&self, derived: ClassId, base: ClassId) -> i64 {
        let index = self
            .class_layout(derived)
            .virtual_bases
            .iter()
            .position(|&(class, _)| class == base);
        -(index.unwrap_or(0) as i64 + 1) * POINTER_SIZE as i64 + Vtable::DEALLOCATOR_ENTRY
    }

    /// The slot through which a call of the virtual `function` goes, in its own class's table.
    pub fn vtable_slot_index(&self, function: FunctionId) -> usize {
        let Parent::Class(class) = self[function].parent else {
            return 0;
        };
        self.shared_slot(&self.slot_owners(class), function, function)
            .unwrap_or(0)
    }

    /// For each slot of a class's table, the function that introduced it.
    fn slot_owners(&self, class: ClassId) -> Owners {
        let mut owners = self
            .class_layout(class)
            .primary_base
            .map(|base| self.slot_owners(base))
            .unwrap_or_default();
        owners.reserve(self[class].virtual_functions.len());
        for &function in &self[class].virtual_functions {
            if self.shared_slot(&owners, function, function).is_none() {
                owners.insert(function);
            }
        }
        owners
    }

    /// The first slot that `function` can share with `overridden`, or with what that overrides.
    fn shared_slot(
        &self,
        owners: &Owners,
        function: FunctionId,
        overridden: FunctionId,
    ) -> Option<usize> {
        let own = owners.get_index_of(&overridden);
        let further = self[overridden].overrides.iter();
        further
            .filter_map(|&further| self.shared_slot(owners, function, further))
            .chain(own.filter(|_| !self.result_adjustment(function, overridden).is_needed()))
            .min()
    }

    fn is_or_overrides(&self, function: FunctionId, other: FunctionId) -> bool {
        function == other
            || self[function]
                .overrides
                .iter()
                .any(|&nearest| self.is_or_overrides(nearest, other))
    }

    fn result_adjustment(&self, overrider: FunctionId, owner: FunctionId) -> ResultAdjustment {
        let class_in = |ty: Type| {
            self.types
                .class(self.types.pointee(ty).or(self.types.referent(ty))?)
        };
        let (Some(derived), Some(base)) = (
            class_in(self.signature(overrider).result),
            class_in(self.signature(owner).result),
        ) else {
            return ResultAdjustment::default();
        };
        let starting_at = |start: ClassId| {
            Some(ResultAdjustment {
                offset: self.fixed_base_offset(start, base)? as i64,
                virtual_base_entry: (start != derived)
                    .then(|| self.virtual_base_entry(derived, start)),
            })
        };
        let through_virtual_base = || {
            let layout = self.class_layout(derived);
            layout
                .virtual_bases
                .iter()
                .find_map(|&(start, _)| starting_at(start))
        };
        starting_at(derived)
            .or_else(through_virtual_base)
            .unwrap_or_default()
    }

    /// The offset of a base, direct or not, to which no virtual base leads.
    fn fixed_base_offset(&self, derived: ClassId, base: ClassId) -> Option<u64> {
        if derived == base {
            return Some(0);
        }
        let layout = self.class_layout(derived);
        let mut bases = layout.bases.iter();
        bases.find_map(|&(direct, offset)| Some(offset + self.fixed_base_offset(direct, base)?))
    }

    /// The object and each of its bases that has a table pointer.
    fn dynamic_parts(&self, class: ClassId, placement: Placement) -> Vec<Part> {
        let has_own_pointer = self.class_layout(class).has_vtable;
        let mut parts = vec![Part {
            class,
            offset: 0,
            derived: Vec::new(),
            has_own_pointer,
        }];
        let mut next = 0;
        while let Some(&Part {
            class: derived,
            offset: start,
            ..
        }) = parts.get(next)
        {
            for base in self[derived]
                .bases
                .iter()
                .filter(|base| self.class_layout(base.class).has_vtable)
            {
                let offset = match self.base_offset(derived, base.class) {
                    Some(inner) => start + inner as i64,
                    None => self.virtual_base_offset(placement, base.class),
                };
                let has_own_pointer = self.class_layout(derived).primary_base != Some(base.class);
                match parts
                    .iter_mut()
                    .find(|part| part.class == base.class && part.offset == offset)
                {
                    Some(shared) => shared.derived.push(next),
                    None => parts.push(Part {
                        class: base.class,
                        offset,
                        derived: vec![next],
                        has_own_pointer,
                    }),
                }
            }
            next += 1;
        }
        parts
    }

    /// Finds the final overrider of `owner` for the table of `parts[table]`, among all the parts
    /// that contain the one declaring it.
    fn fill_slot(&self, parts: &[Part], table: usize, owner: FunctionId) -> VtableSlot {
        let offset = parts[table].offset;
        let declares =
            |part: &Part| part.offset == offset && self[owner].parent == Parent::Class(part.class);
        let mut containers = vec![parts.iter().position(declares).unwrap_or(table)];
        let (mut function, mut this_adjustment) = (owner, 0);
        let mut next = 0;
        while let Some(part) = containers.get(next).map(|&index| &parts[index]) {
            let mut declared = self[part.class].virtual_functions.iter();
            if let Some(&better) =
                declared.find(|&&candidate| self.is_or_overrides(candidate, function))
            {
                (function, this_adjustment) = (better, part.offset - offset);
            }
            for derived in &part.derived {
                if !containers.contains(derived) {
                    containers.push(*derived);
                }
            }
            next += 1;
        }
        VtableSlot {
            function,
            this_adjustment,
            result_adjustment: self.result_adjustment(function, owner),
        }
    }
}
