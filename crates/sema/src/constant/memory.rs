//! The evaluator's memory: objects as bytes, and pointers as a symbol plus an offset.

use std::collections::BTreeMap;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Evaluated, Evaluator};
use crate::layout::POINTER_SIZE;
use crate::program::{ClassId, FieldId, FunctionId, Storage, Type, TypeKind, VariableId};

/// The contents of one object.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub size: u64,
    /// The first bytes; all the rest are zero. So a huge array that is mostly zero costs little.
    pub bytes: SmallVec<[u8; 16]>,
    /// The addresses stored in the object, by offset. Their bytes are zero.
    pub pointers: BTreeMap<u64, Pointer>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    pub target: Target,
    pub offset: i64,
}

#[derive(Clone, Debug)]
pub enum Target {
    /// No object: the pointer is null, or its offset is an address made from an integer.
    Nothing,
    Variable(VariableId),
    Function(FunctionId),
    /// What a pointer to this member function holds. A virtual one is still looked up when called.
    Method(FunctionId),
    String(Rc<[u8]>),
    /// A temporary that outlives the initialiser that made it.
    Temporary(Rc<Data>),
    /// The first slot of one of a class's virtual tables.
    Vtable {
        class: ClassId,
        index: usize,
    },
    /// An object of the running evaluation. Never part of a result.
    Local(usize),
    /// What a run-time reference or `this` refers to. Passing it around is harmless, using it is
    /// not constant. Never part of a result.
    Unknown,
}

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        use Target::*;
        match (self, other) {
            (Nothing, Nothing) => true,
            (Variable(a), Variable(b)) => a == b,
            (Function(a), Function(b)) | (Method(a), Method(b)) => a == b,
            (String(a), String(b)) => a == b,
            (Temporary(a), Temporary(b)) => Rc::ptr_eq(a, b),
            (Local(a), Local(b)) => a == b,
            _ => false,
        }
    }
}

impl Pointer {
    pub const NULL: Pointer = Pointer::to(Target::Nothing);

    pub const fn to(target: Target) -> Pointer {
        Pointer { target, offset: 0 }
    }

    pub(super) fn plus(&self, bytes: i64) -> Pointer {
        Pointer {
            target: self.target.clone(),
            offset: self.offset.wrapping_add(bytes),
        }
    }
}

/// The value of a scalar.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Void,
    /// Also a pointer to data member.
    Integer(i128),
    Float(u64),
    Pointer(Pointer),
    /// A pointer to member function: what to call, and the adjustment of `this`.
    Method(Pointer, i64),
}

/// Where a glvalue is.
pub(super) struct Place {
    pub pointer: Pointer,
    /// For a bit-field: its first bit within the byte pointed at, and its width.
    pub bits: Option<(u32, u32)>,
}

impl From<Pointer> for Place {
    fn from(pointer: Pointer) -> Place {
        Place {
            pointer,
            bits: None,
        }
    }
}

impl Data {
    fn read_bits(&self, offset: u64, length: u64) -> u128 {
        let stored = self.stored(offset, length.min(16));
        let mut bytes = [0; 16];
        bytes[..stored.len()].copy_from_slice(stored);
        u128::from_le_bytes(bytes)
    }

    /// The part of a range that is not implicitly zero.
    fn stored(&self, offset: u64, length: u64) -> &[u8] {
        let end = self.bytes.len().min((offset + length) as usize);
        self.bytes.get(offset as usize..end).unwrap_or_default()
    }

    /// Overwrites `length` bytes with `bytes` and then zeros.
    fn write(&mut self, offset: u64, length: u64, bytes: &[u8]) {
        if !self.pointers.is_empty() {
            let overlapped = (offset + 1).saturating_sub(POINTER_SIZE)..offset + length;
            self.pointers
                .extract_if(overlapped, |_, _| length > 0)
                .for_each(drop);
        }
        let (start, stored_end) = (
            offset as usize,
            self.bytes.len().min((offset + length) as usize),
        );
        self.bytes
            .get_mut(start..stored_end)
            .unwrap_or_default()
            .fill(0);
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else {
            return;
        };
        if self.bytes.len() <= start + last {
            self.bytes.resize(start + last + 1, 0);
        }
        self.bytes[start..=start + last].copy_from_slice(&bytes[..=last]);
    }
}

type Contents = (Vec<u8>, Vec<(u64, Pointer)>);

/// Copying this many bytes, or making room for them, costs one step.
const BYTES_PER_STEP: u64 = 16;
/// How far into an object an evaluation may write.
const MAX_WRITTEN_OFFSET: u64 = 1 << 28;

impl Evaluator<'_, '_> {
    pub(super) fn allocate(&mut self, ty: Type) -> Pointer {
        self.objects.push(Data {
            size: self.program().size_of(ty),
            ..Data::default()
        });
        Pointer::to(Target::Local(self.objects.len() - 1))
    }

    pub(super) fn field_place(&self, object: &Pointer, field: FieldId) -> Place {
        let bit_offset = self.program().field_bit_offset(field);
        let bits = self.program()[field]
            .bit_width
            .map(|width| ((bit_offset % 8) as u32, width.min(120)));
        Place {
            pointer: object.plus((bit_offset / 8) as i64),
            bits,
        }
    }

    pub(super) fn load(&mut self, place: &Place, ty: Type) -> Evaluated<Value> {
        let length = self.length_of(place, ty);
        let (bits, stored_pointer) = self.inspect(&place.pointer, length, |data, offset| {
            (
                data.read_bits(offset, length),
                data.pointers.get(&offset).cloned(),
            )
        })?;
        let program = self.program();
        let pointer = || {
            stored_pointer.clone().unwrap_or(Pointer {
                offset: bits as i64,
                ..Pointer::NULL
            })
        };
        Ok(match program.types.kind(ty) {
            _ if program.is_method_pointer(ty) => Value::Method(pointer(), (bits >> 64) as i64),
            TypeKind::Pointer(_)
            | TypeKind::NullPtr
            | TypeKind::LvalueReference(_)
            | TypeKind::RvalueReference(_) => Value::Pointer(pointer()),
            _ if stored_pointer.is_some() => {
                return self.refuse("the bits of an address are not constant");
            }
            TypeKind::Float(_) => Value::Float(bits as u64),
            _ => {
                let (first, width) = place.bits.unwrap_or((0, length as u32 * 8));
                let (top_aligned, spare) =
                    (bits >> first << (128 - width.max(1)), 128 - width.max(1));
                let is_signed = program.is_signed(ty) || program.is_field_pointer(ty);
                Value::Integer(if is_signed {
                    top_aligned as i128 >> spare
                } else {
                    (top_aligned >> spare) as i128
                })
            }
        })
    }

    pub(super) fn store(&mut self, place: &Place, ty: Type, value: Value) -> Evaluated<()> {
        let (mut bits, pointer) = match value {
            Value::Void => return Ok(()),
            Value::Integer(integer) => (integer as u128, Pointer::NULL),
            Value::Float(bits) => (bits.into(), Pointer::NULL),
            Value::Pointer(Pointer {
                target: Target::Nothing,
                offset,
            }) => (offset as u128, Pointer::NULL),
            Value::Pointer(pointer) => (0, pointer),
            Value::Method(pointer, adjustment) => ((adjustment as u128) << 64, pointer),
        };
        let length = self.length_of(place, ty);
        let (data, offset) = self.writable(&place.pointer, length)?;
        if let Some((first, width)) = place.bits {
            let mask = ((1 << width) - 1) << first;
            bits = data.read_bits(offset, length) & !mask | bits << first & mask;
        }
        let before = data.bytes.len();
        data.write(
            offset,
            length,
            &bits.to_le_bytes()[..length.min(16) as usize],
        );
        if pointer.target != Target::Nothing {
            data.pointers.insert(offset, pointer);
        }
        let growth = data.bytes.len() - before;
        self.spend(growth as u64 / BYTES_PER_STEP)
    }

    /// The bytes of a range up to the last that is not zero, and its addresses by their offsets.
    pub(super) fn contents(&mut self, start: &Pointer, length: u64) -> Evaluated<Contents> {
        self.inspect(start, length, |data, offset| {
            let bytes = data.stored(offset, length);
            let end = bytes
                .iter()
                .rposition(|&byte| byte != 0)
                .map_or(0, |last| last + 1);
            let pointers = data
                .pointers
                .range(offset..offset + length)
                .map(|(at, it)| (at - offset, it.clone()));
            (bytes[..end].to_vec(), pointers.collect())
        })
    }

    pub(super) fn copy(&mut self, to: &Pointer, from: &Pointer, length: u64) -> Evaluated<()> {
        if length == 0 {
            return Ok(());
        }
        let (bytes, pointers) = self.contents(from, length)?;
        self.spend(bytes.len() as u64 / BYTES_PER_STEP + pointers.len() as u64)?;
        let (data, offset) = self.writable(to, length)?;
        let before = data.bytes.len();
        data.write(offset, length, &bytes);
        data.pointers.extend(
            pointers
                .into_iter()
                .map(|(at, pointer)| (offset + at, pointer)),
        );
        let gap = (data.bytes.len() - before).saturating_sub(bytes.len());
        self.spend(gap as u64 / BYTES_PER_STEP)
    }

    pub(super) fn zero(&mut self, object: &Pointer, ty: Type) -> Evaluated<()> {
        let length = self.program().data_size_of(ty);
        let (data, offset) = self.writable(object, length)?;
        let touched = data.stored(offset, length).len() as u64;
        data.write(offset, length, &[]);
        for null in self.program().field_pointer_offsets(ty) {
            self.store(
                &object.plus(null as i64).into(),
                Type::LONG_LONG,
                Value::Integer(-1),
            )?;
        }
        self.spend(touched / BYTES_PER_STEP)
    }

    pub(super) fn is_all_zero(&mut self, object: &Pointer, length: u64) -> Evaluated<bool> {
        self.inspect(object, length, |data, offset| {
            data.stored(offset, length).iter().all(|&byte| byte == 0)
                && data
                    .pointers
                    .range(offset..offset + length)
                    .next()
                    .is_none()
        })
    }

    /// Takes an object out of the evaluation, and with it the temporaries that it points to.
    pub(super) fn detach(&mut self, index: usize) -> Evaluated<Rc<Data>> {
        let Some(mut data) = self.objects.get_mut(index).map(std::mem::take) else {
            return self.refuse("the value points to an object whose life has ended");
        };
        let mut detached: BTreeMap<usize, Rc<Data>> = BTreeMap::new();
        for pointer in data.pointers.values_mut() {
            match pointer.target {
                Target::Local(other) => {
                    let temporary = match detached.get(&other) {
                        Some(known) => Rc::clone(known),
                        None => self.detach(other)?,
                    };
                    detached.insert(other, Rc::clone(&temporary));
                    pointer.target = Target::Temporary(temporary);
                }
                _ => self.require_constant_address(pointer)?,
            }
        }
        Ok(Rc::new(data))
    }

    pub(super) fn require_constant_address(&self, pointer: &Pointer) -> Evaluated<()> {
        match pointer.target {
            Target::Variable(id) if self.program()[id].storage != Storage::Automatic => Ok(()),
            Target::Variable(_) | Target::Local(_) | Target::Unknown => {
                self.refuse("this address is known only at run time")
            }
            _ => Ok(()),
        }
    }

    fn length_of(&self, place: &Place, ty: Type) -> u64 {
        place.bits.map_or_else(
            || self.program().size_of(ty),
            |(first, width)| (first + width).div_ceil(8).into(),
        )
    }

    /// Calls `look` with the object that `pointer` points into and the offset in it.
    fn inspect<T>(
        &mut self,
        pointer: &Pointer,
        length: u64,
        look: impl FnOnce(&Data, u64) -> T,
    ) -> Evaluated<T> {
        let outside;
        let mut offset = pointer.offset;
        let data = match (self.object_index(pointer), &pointer.target) {
            (Some(index), _) => &self.objects[index],
            (_, Target::Temporary(data)) => data,
            (_, &Target::Variable(variable)) => {
                outside = self.read_constant_variable(variable)?;
                &outside
            }
            (_, Target::String(text)) => {
                let rest = text
                    .get(std::mem::take(&mut offset) as usize..)
                    .unwrap_or_default();
                let bytes = SmallVec::from_slice(&rest[..rest.len().min(length as usize)]);
                outside = Rc::new(Data {
                    size: rest.len() as u64,
                    bytes,
                    ..Data::default()
                });
                &outside
            }
            (_, Target::Nothing) => return self.refuse("this reads through a null pointer"),
            _ => return self.refuse("this reads an object whose value is known only at run time"),
        };
        match u64::try_from(offset) {
            Ok(offset) if offset + length <= data.size => Ok(look(data, offset)),
            _ => self.refuse("this reads outside its object"),
        }
    }

    fn read_constant_variable(&mut self, id: VariableId) -> Evaluated<Rc<Data>> {
        let program = self.program();
        let variable = &program[id];
        let is_fixed = variable.is_constexpr
            || variable.ty.is_const()
            || program.types.is_reference(variable.ty);
        let class = program
            .types
            .class(program.types.innermost_element(variable.ty));
        let has_mutable = class.is_some_and(|class| {
            program[class]
                .fields
                .iter()
                .any(|&it| program[it].is_mutable)
        });
        let can_change =
            variable.ty.is_volatile() || variable.storage == Storage::Shared || has_mutable;
        let may_be_filled = !variable.is_constexpr
            && !matches!(variable.storage, Storage::Automatic | Storage::Host)
            && program.data_size_of(variable.ty) > 0;
        let is_constant = is_fixed && !can_change && !variable.is_parameter;
        // The host gives such a variable its value, unless an initialiser does.
        let value =
            if is_constant && (!may_be_filled || self.sema.variable_initializer(id).is_some()) {
                self.sema.evaluate_variable(id)
            } else {
                Err(self.sema.refuse_variable(id, "is not a constant"))
            };
        value.map_err(|mut error| {
            error.span = self.span;
            error
        })
    }

    fn object_index(&self, pointer: &Pointer) -> Option<usize> {
        match pointer.target {
            Target::Local(index) if index < self.objects.len() => Some(index),
            Target::Variable(id) if self.initializing == Some(id) => Some(0),
            _ => None,
        }
    }

    fn writable(&mut self, pointer: &Pointer, length: u64) -> Evaluated<(&mut Data, u64)> {
        let Some(index) = self.object_index(pointer) else {
            return self.refuse("a constant expression cannot change an object outside itself");
        };
        match u64::try_from(pointer.offset) {
            Ok(offset) if offset > MAX_WRITTEN_OFFSET => self.refuse(format!(
                "a constant object exceeds the limit of {MAX_WRITTEN_OFFSET} initialised bytes"
            )),
            Ok(offset) if offset + length <= self.objects[index].size => {
                Ok((&mut self.objects[index], offset))
            }
            _ => self.refuse("this writes outside its object"),
        }
    }
}
