//! Which objects, in which address spaces, each pointer may point into.
//!
//! Each object that can be told from all others gets a bit: an alloca, a variable, a struct passed
//! by value, and whatever a `__restrict__` parameter leads to. A pointer's set of bits flows to the
//! pointers that are computed from it. An object *escapes* when its address is stored, passed on or
//! turned into an integer; only then can a pointer that comes out of memory or a call lead to it.

use cranelift_entity::SecondaryMap;
use warpcc_ir::{
    Constant, Contents, Function, Op, Param, Space, Spaces, Symbol, Symbols, Type, Value,
};

/// A set of objects. When the bits run out, objects share them, which only loses precision.
pub(crate) type Objects = u64;

/// The memory behind a parameter that is not `__restrict__`, and any other that has no name here.
const OUTSIDE: Objects = 1;
/// Stands for every escaped object, while it is not yet known which those are.
const ESCAPED: Objects = 1 << 1;
/// All `extern __shared__` arrays are one object.
const DYNAMIC_SHARED: Objects = 1 << 2;
const FIRST_NAMED_BIT: u32 = 3;

/// Where a pointer may point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub objects: Objects,
    pub spaces: Spaces,
}

impl Origin {
    pub fn meets(self, other: Origin) -> bool {
        self.objects & other.objects != 0 && self.spaces.intersects(other.spaces)
    }

    fn union(self, other: Origin) -> Origin {
        Origin {
            objects: self.objects | other.objects,
            spaces: self.spaces | other.spaces,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Origins {
    origins: SecondaryMap<Value, Origin>,
    /// Values from this id on are newer than the analysis.
    value_count: usize,
    object_count: u32,
    /// What the caller could name: the module's variables, and the memory outside.
    public: Objects,
    /// What a callee can reach without being handed it: the public objects and the escaped ones.
    pub exposed: Objects,
}

impl Origins {
    pub fn new(func: &Function, symbols: &Symbols) -> Origins {
        let mut origins = Origins {
            origins: func.value_table(),
            value_count: func.value_capacity(),
            public: OUTSIDE | DYNAMIC_SHARED,
            ..Origins::default()
        };
        let mut worklist = origins.seed(func, symbols);
        origins.exposed = origins.public;
        while let Some(pointer) = worklist.pop() {
            let origin = origins.origins[pointer];
            for usage in func.uses(pointer) {
                if is_derived(func.op(usage.user)) {
                    let merged = origins.origins[usage.user].union(origin);
                    if std::mem::replace(&mut origins.origins[usage.user], merged) != merged {
                        worklist.push(usage.user);
                    }
                } else if captures(func, symbols, usage.user, usage.index as usize) {
                    origins.exposed |= origin.objects;
                }
            }
        }
        origins
    }

    /// Gives an origin to each pointer that is not computed from another, and lists them.
    fn seed(&mut self, func: &Function, symbols: &Symbols) -> Vec<Value> {
        let declaration = &symbols[func.id()];
        let mut roots = Vec::new();
        for (symbol, value) in func.used_addresses() {
            self.origins[value] = self.of_symbol(symbols, symbol);
            roots.push(value);
        }
        for (&value, param) in func.params().iter().zip(&declaration.signature.params) {
            if param.ty.is_pointer() {
                self.origins[value] = self.of_param(param, declaration.is_kernel);
                roots.push(value);
            }
        }
        for inst in func.all_insts().filter(|&inst| func.ty(inst).is_pointer()) {
            self.origins[inst] = match func.view(inst) {
                (Op::Alloca { .. }, _) => Origin {
                    objects: self.new_object(),
                    spaces: Spaces::LOCAL,
                },
                (op, operands)
                    if is_derived(op) && !operands.iter().any(|&from| is_bare(func, op, from)) =>
                {
                    continue;
                }
                _ => Origin {
                    objects: ESCAPED,
                    spaces: spaces_of_type(func.ty(inst)),
                },
            };
            roots.push(inst);
        }
        roots
    }

    fn of_symbol(&mut self, symbols: &Symbols, symbol: Symbol) -> Origin {
        let objects = match symbol {
            Symbol::Global(id)
                if symbols[id].space == Space::Shared
                    && symbols[id].contents == Contents::Imported =>
            {
                DYNAMIC_SHARED
            }
            _ => self.new_object(),
        };
        self.public |= objects;
        Origin {
            objects,
            spaces: spaces_of_type(symbols.address_type(symbol)),
        }
    }

    /// The variables have their bits by now, so `public` is complete.
    fn of_param(&mut self, param: &Param, is_kernel: bool) -> Origin {
        let is_own_object = param.no_alias || param.by_value.is_some();
        Origin {
            objects: if is_own_object {
                self.new_object()
            } else {
                self.public
            },
            spaces: match param.ty {
                _ if param.by_value.is_some() => Spaces::LOCAL | Spaces::PARAM,
                Type::PTR if is_kernel => Spaces::GLOBAL,
                ty => spaces_of_type(ty),
            },
        }
    }

    fn new_object(&mut self) -> Objects {
        self.object_count += 1;
        1 << (FIRST_NAMED_BIT + self.object_count % (Objects::BITS - FIRST_NAMED_BIT))
    }

    pub fn of(&self, func: &Function, pointer: Value) -> Origin {
        let allowed = spaces_of_type(func.ty(pointer));
        let mut known = pointer;
        while known.as_u32() as usize >= self.value_count
            && let (Op::PtrAdd | Op::SPACE_CAST, &[base, ..]) = func.view(known)
        {
            known = base;
        }
        match self.origins[known] {
            Origin { objects: 0, .. } => Origin {
                objects: Objects::MAX,
                spaces: allowed,
            },
            Origin { objects, spaces } => Origin {
                objects: if objects & ESCAPED == 0 {
                    objects
                } else {
                    objects | self.exposed
                },
                spaces: if spaces.intersects(allowed) {
                    spaces & allowed
                } else {
                    allowed
                },
            },
        }
    }

    pub fn is_public(&self, origin: Origin) -> bool {
        origin.objects & self.public != 0
    }
}

fn spaces_of_type(ty: Type) -> Spaces {
    ty.space().map_or(Spaces::all(), Spaces::from)
}

/// Whether the result points into whatever its pointer operands do.
fn is_derived(op: Op) -> bool {
    matches!(
        op,
        Op::PtrAdd | Op::SPACE_CAST | Op::Phi | Op::Select | Op::Freeze
    )
}

/// Whether an operand is a null that is used as an address, and so may lead anywhere. Address 0 is
/// valid in shared and local memory; a generic null that is only passed along points nowhere.
fn is_bare(func: &Function, user: Op, operand: Value) -> bool {
    let is_passed_along = func.ty(operand) == Type::PTR && matches!(user, Op::Phi | Op::Select);
    func.constant(operand) == Some(Constant::Zero) && !is_passed_along
}

/// Whether a copy of the pointer in this operand may outlive the instruction.
fn captures(func: &Function, symbols: &Symbols, user: Value, index: usize) -> bool {
    use warpcc_ir::Intrinsic::{IsInSpace, LifetimeEnd, LifetimeStart};
    match func.op(user) {
        Op::Load(_) | Op::MemCopy { .. } | Op::MemSet { .. } | Op::ICmp(_) => false,
        Op::Intrinsic(LifetimeStart | LifetimeEnd | IsInSpace(_)) => false,
        Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) => index != 0,
        Op::Call(callee) => {
            let param = symbols[callee].signature.params.get(index);
            param.is_none_or(|param| !param.no_capture && param.by_value.is_none())
        }
        _ => true,
    }
}
