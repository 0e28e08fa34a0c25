//! Alias analysis: can two accesses touch the same byte?
//!
//! They cannot if any of these holds, cheapest first:
//! 1. they are in different address spaces, or in different objects (see `origins`);
//! 2. an inlined `__restrict__` parameter says so;
//! 3. their addresses differ by a constant that is at least the size of the lower (see `address`).
//!
//! Types play no part: kernels read a `float` array as `float4` or as `int`, and nvcc lets them.

use super::Address;
use super::origins::{Objects, Origin, Origins};
use crate::{Analyses, Analysis, Changed, Listing};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;
use warpcc_ir::{AliasScopes, Constant, Function, Intrinsic, Op, Spaces, Symbols, Type, Value};

/// How two footprints lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Never,
    Maybe,
    /// The second starts this many bytes after the first, and they are not known to be apart.
    At(i64),
}

/// The bytes that an access touches.
///
/// Two footprints are compared as if each SSA value in them had the same contents in both. Between
/// the iterations of a loop that is false, and [`Footprint::in_other_iterations`] has to be used.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub address: Address,
    /// `None` for an unknown number of bytes from the address on.
    pub size: Option<u64>,
    pub(crate) origin: Origin,
    /// Nothing writes these bytes while the kernel runs.
    pub(crate) is_invariant: bool,
    scopes: Option<Arc<AliasScopes>>,
    /// False once the address may be anywhere in its objects.
    is_precise: bool,
}

impl Footprint {
    pub fn spaces(&self) -> Spaces {
        self.origin.spaces
    }

    /// The footprint to compare with accesses in other iterations of a loop. An inlined
    /// `__restrict__` does not reach that far, and nor does an address made of values that `vary`.
    pub fn in_other_iterations(&self, varies: impl FnMut(Value) -> bool) -> Footprint {
        let is_precise = self.is_precise && !self.address.variables().any(varies);
        Footprint {
            scopes: None,
            is_precise,
            ..self.clone()
        }
    }

    /// Whether every byte of `other` is certainly one of these.
    pub fn covers(&self, other: &Footprint) -> bool {
        self.position_of(other).is_some()
    }

    /// Where `inner` starts in this footprint, if it certainly lies wholly inside.
    pub fn position_of(&self, inner: &Footprint) -> Option<u64> {
        let start = u64::try_from(inner.address.distance_from(&self.address)?).ok()?;
        let fits = start.checked_add(inner.size?)? <= self.size?;
        (fits && self.is_precise && inner.is_precise).then_some(start)
    }

    pub fn overlap(&self, other: &Footprint) -> Overlap {
        if !self.origin.meets(other.origin) || self.is_promised_apart(other.scopes.as_ref()) {
            return Overlap::Never;
        }
        match other.address.distance_from(&self.address) {
            Some(distance) if self.is_precise && other.is_precise => {
                let lower = if distance >= 0 { self } else { other };
                match lower.size {
                    Some(size) if size <= distance.unsigned_abs() => Overlap::Never,
                    _ => Overlap::At(distance),
                }
            }
            _ => Overlap::Maybe,
        }
    }

    pub fn may_overlap(&self, other: &Footprint) -> bool {
        self.overlap(other) != Overlap::Never
    }

    fn is_promised_apart(&self, other: Option<&Arc<AliasScopes>>) -> bool {
        self.scopes
            .as_ref()
            .zip(other)
            .is_some_and(|(own, other)| own.is_disjoint_from(other))
    }
}

/// What is known of a function's pointers. It copes with pointers that are newer than itself.
#[derive(Clone, Debug)]
pub struct Aliases {
    origins: Origins,
    /// The objects that the function may write, itself or by a call, outside local and shared memory.
    written_in_global: Objects,
    is_kernel: bool,
    /// A fence may be there to receive data from the host, or from another kernel.
    has_fence: bool,
}

impl Analyses {
    pub fn aliases(&mut self, func: &Function, symbols: &Symbols) -> Arc<Aliases> {
        self.get(func, symbols)
    }
}

impl Aliases {
    pub fn new(func: &Function, symbols: &Symbols) -> Aliases {
        let mut aliases = Aliases {
            origins: Origins::new(func, symbols),
            written_in_global: 0,
            is_kernel: symbols[func.id()].is_kernel,
            has_fence: false,
        };
        for inst in func.all_insts() {
            let effects = func.effects(inst, symbols);
            if effects.writes.contains(Spaces::GLOBAL) {
                let is_barrier =
                    matches!(func.op(inst), Op::Intrinsic(_)) && effects.is_convergent();
                aliases.has_fence |= effects.synchronizes && !is_barrier;
                for origin in aliases.written_by(func, symbols, inst) {
                    if origin.spaces.contains(Spaces::GLOBAL) {
                        aliases.written_in_global |= origin.objects;
                    }
                }
            }
        }
        aliases
    }

    fn written_by(&self, func: &Function, symbols: &Symbols, inst: Value) -> SmallVec<[Origin; 2]> {
        match written_pointer(func, inst) {
            Some(pointer) => smallvec![self.origins.of(func, pointer)],
            None => self.reach_of_call(func, symbols, inst, true),
        }
    }

    /// What a call or an `asm` can get at: its pointer arguments, and all that is exposed.
    pub(crate) fn reach_of_call(
        &self,
        func: &Function,
        symbols: &Symbols,
        inst: Value,
        to_write: bool,
    ) -> SmallVec<[Origin; 2]> {
        let params = match func.op(inst) {
            Op::Call(callee) => &symbols[callee].signature.params[..],
            Op::CallIndirect(_) | Op::Asm(_) => &[],
            _ => return SmallVec::new(),
        };
        let mut reach = smallvec![Origin {
            objects: self.origins.exposed,
            spaces: Spaces::all()
        }];
        for (&argument, param) in func.operands(inst).iter().zip(params) {
            let only_reads = param.read_only || param.by_value.is_some();
            let is_null = param.ty == Type::PTR && func.constant(argument) == Some(Constant::Zero);
            if param.ty.is_pointer() && !is_null && !(to_write && only_reads) {
                reach.push(self.origins.of(func, argument));
            }
        }
        reach
    }

    /// `size` bytes at `pointer`.
    pub fn footprint_at(&self, func: &Function, pointer: Value, size: Option<u64>) -> Footprint {
        let origin = self.origins.of(func, pointer);
        Footprint {
            address: Address::of(func, pointer),
            size,
            origin,
            is_invariant: self.is_read_only(origin),
            scopes: None,
            is_precise: true,
        }
    }

    /// What a load, a copy or an atomic operation reads.
    pub fn read_footprint(&self, func: &Function, inst: Value) -> Option<Footprint> {
        Some(self.footprint_of(func, inst, read_pointer(func, inst)?))
    }

    /// What a store, a copy, a fill, an atomic operation or a lifetime marker writes.
    pub fn written_footprint(&self, func: &Function, inst: Value) -> Option<Footprint> {
        Some(self.footprint_of(func, inst, written_pointer(func, inst)?))
    }

    /// What `access` would touch if its address were `pointer`.
    pub fn footprint_of(&self, func: &Function, access: Value, pointer: Value) -> Footprint {
        let mut footprint = self.footprint_at(func, pointer, size_of_access(func, access));
        footprint.scopes = func.alias_scopes(access).cloned();
        footprint.is_invariant |= func.is_invariant_load(access);
        footprint
    }

    /// Whether `access`, through its operand `pointer`, may touch `footprint`.
    pub(crate) fn touches(
        &self,
        func: &Function,
        access: Value,
        pointer: Value,
        footprint: &Footprint,
    ) -> bool {
        // Most pairs are told apart by their objects, before any address is taken apart.
        self.origins.of(func, pointer).meets(footprint.origin)
            && self
                .footprint_of(func, access, pointer)
                .may_overlap(footprint)
    }

    /// The spaces that a pointer may point into, which may be fewer than its type allows.
    pub fn spaces(&self, func: &Function, pointer: Value) -> Spaces {
        self.origins.of(func, pointer).spaces
    }

    /// Whether code elsewhere may know the address of what `pointer` points into.
    pub fn escapes(&self, func: &Function, pointer: Value) -> bool {
        self.origins.of(func, pointer).objects & self.origins.exposed != 0
    }

    /// Whether no thread of the kernel writes where `origin` leads. Every thread runs this same
    /// code, so its stores are all that there are; of a device function that cannot be said.
    fn is_read_only(&self, origin: Origin) -> bool {
        let is_unwritten_global = self.is_kernel
            && origin.spaces == Spaces::GLOBAL
            && origin.objects & self.written_in_global == 0
            && !(self.has_fence && self.origins.is_public(origin));
        is_unwritten_global || !origin.spaces.intersects(Spaces::WRITABLE)
    }
}

pub(crate) fn read_pointer(func: &Function, inst: Value) -> Option<Value> {
    match func.view(inst) {
        (Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_), &[pointer, ..]) => Some(pointer),
        (Op::MemCopy { .. }, &[_, source, _]) => Some(source),
        _ => None,
    }
}

pub(crate) fn written_pointer(func: &Function, inst: Value) -> Option<Value> {
    match func.op(inst) {
        Op::Store(_)
        | Op::MemCopy { .. }
        | Op::MemSet { .. }
        | Op::AtomicRmw(..)
        | Op::CmpXchg(_)
        | Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => {
            Some(func.operand(inst, 0))
        }
        _ => None,
    }
}

fn size_of_access(func: &Function, access: Value) -> Option<u64> {
    match func.view(access) {
        (Op::Load(_), _) => Some(func.ty(access).bytes()),
        (Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_), &[_, value, ..]) => {
            Some(func.ty(value).bytes())
        }
        (Op::MemCopy { .. } | Op::MemSet { .. }, &[_, _, length]) => {
            u64::try_from(func.as_int(length)?.unsigned()).ok()
        }
        (_, &[object]) => match func.op(Address::of(func, object).base) {
            Op::Alloca { size, .. } => Some(size.into()),
            _ => None,
        },
        _ => None,
    }
}

impl Analysis for Aliases {
    const NAME: &'static str = "aliases";
    const SPOILT_BY: Changed = Changed::Instructions;

    fn compute(func: &Function, symbols: &Symbols, _: &mut Analyses) -> Self {
        Aliases::new(func, symbols)
    }

    /// Beside each access, the addresses of the earlier ones that it may overlap.
    fn print(&self, listing: &mut Listing) {
        let func = listing.func;
        let mut earlier: Vec<(Value, Footprint)> = Vec::new();
        listing.annotate(|listing, inst| {
            let pointer = written_pointer(func, inst).or(read_pointer(func, inst))?;
            let footprint = self.footprint_of(func, inst, pointer);
            let overlapping = earlier
                .iter()
                .filter(|other| other.1.may_overlap(&footprint));
            let spaces = footprint.spaces().iter_names();
            let spaces: Vec<String> = spaces.map(|(name, _)| name.to_lowercase()).collect();
            let mut comment = format!(
                "{}, may overlap {}",
                spaces.join(" or "),
                listing.values(overlapping.map(|other| other.0))
            );
            if footprint.is_invariant {
                comment += ", read-only";
            }
            earlier.push((pointer, footprint));
            Some(comment)
        });
    }
}
