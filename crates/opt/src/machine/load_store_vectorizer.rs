//! Joins loads, or stores, of neighbouring addresses into one access of up to 16 bytes.
//!
//! The four loads of a `float4`'s fields become one `ld.v4.f32`: a quarter of the instructions, and
//! of the requests to the memory system. The hardware faults unless the whole access is aligned, so
//! alignment has to be proved, from a member's own or from the object's.
//!
//! A joined load stands where its first member stood, and a joined store where its last did, so no
//! member may pass anything that touches its bytes. A load may cover a gap when a member promises
//! the alignment of the whole, for the whole then lies in one page; a store never does, since the
//! gap may be another thread's. LLVM's pass is LoadStoreVectorizer.

use crate::util::pointers::base_and_offset;
use crate::{Changed, Context};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use warpcc_analysis::gpu_rules::{MemoryRules, shape_of_object};
use warpcc_analysis::{Address, known_bits};
use warpcc_ir::{Access, Align, Block, Builder, Flags, Function, Op, Space, Symbols, Type, Value};

const WIDEST_ACCESS: i64 = 16;
/// How many instructions a member may move. Further, its register would be held for too long.
const FARTHEST_MOVE: usize = 256;

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let mut changed = Changed::Nothing;
    for block in func.blocks().collect::<Vec<_>>() {
        // 16-bit floats are first paired, so that `half2` arithmetic can use them as they come.
        while join_in_block(func, block, context) {
            changed = Changed::Instructions;
        }
    }
    changed
}

/// What accesses have in common if they can be joined.
#[derive(PartialEq, Eq, Hash)]
struct Family {
    /// With no constant offset.
    address: Address,
    space: Space,
    is_store: bool,
    bytes: i64,
    flags: Flags,
}

#[derive(Clone, Copy)]
struct Member {
    inst: Value,
    offset: i64,
    align: Align,
}

/// Says whether anything was joined.
fn join_in_block(func: &mut Function, block: Block, context: &mut Context) -> bool {
    if !has_two_alike(func, block) {
        return false;
    }
    let mut families: IndexMap<Family, Vec<Member>, FxBuildHasher> = IndexMap::default();
    for (family, member) in func.insts(block).filter_map(|inst| classify(func, inst)) {
        families.entry(family).or_default().push(member);
    }
    let mut joined = 0;
    families.retain(|_, members| members.len() > 1);
    let anchors: Vec<_> = families
        .iter()
        .map(|(family, members)| best_anchor(func, context.symbols, family, members))
        .collect();
    for ((family, members), anchor) in families.iter().zip(anchors) {
        let mut size = WIDEST_ACCESS.min(anchor.1.bytes() as i64);
        let mut members = members.clone();
        while size > family.bytes {
            for group in groups(&members, anchor.0, size) {
                if group.is_complete(func, family)
                    && group.can_meet(
                        func,
                        family,
                        &context.analyses.memory_rules(func, context.symbols),
                    )
                {
                    group.join(func, family);
                    joined += 1;
                }
            }
            members.retain(|member| func.is_placed(member.inst));
            size /= 2;
        }
    }
    context.log.add("wide accesses made", joined);
    joined > 0
}

/// Whether the block has two loads, or two stores.
fn has_two_alike(func: &Function, block: Block) -> bool {
    let (mut loads, mut stores) = (0, 0);
    func.insts(block).any(|inst| {
        loads += u32::from(matches!(func.op(inst), Op::Load(_)));
        stores += u32::from(matches!(func.op(inst), Op::Store(_)));
        loads.max(stores) > 1
    })
}

fn classify(func: &Function, inst: Value) -> Option<(Family, Member)> {
    let (Op::Load(access) | Op::Store(access)) = func.op(inst) else {
        return None;
    };
    let (pointer, ty) = (func.operand(inst, 0), accessed_type(func, inst));
    let space = func.ty(pointer).space()?;
    let is_element = if ty.is_vector() {
        is_short_float(ty.scalar()) && ty.lanes() == 2
    } else {
        (8..=64).contains(&ty.bits())
    };
    // Instructions read parameters in place, so joining them would only add unpacking.
    if !access.is_plain() || !is_element || space == Space::Param {
        return None;
    }
    // A long address is taken apart only so far, and neighbours have to stop at the same place.
    let (pointer, outer) = base_and_offset(func, pointer);
    let mut address = Address::of(func, pointer);
    let offset = i32::try_from(std::mem::take(&mut address.offset).wrapping_add(outer))
        .ok()?
        .into();
    let family = Family {
        address,
        space,
        is_store: func.ty(inst) == Type::Void,
        bytes: ty.bytes() as i64,
        flags: func.flags(inst),
    };
    Some((
        family,
        Member {
            inst,
            offset,
            align: access.align,
        },
    ))
}

fn accessed_type(func: &Function, inst: Value) -> Type {
    func.ty(func.operands(inst).get(1).copied().unwrap_or(inst))
}

fn is_short_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::BF16)
}

/// An offset at which the family's address is best known to be aligned, and that alignment.
fn best_anchor(
    func: &Function,
    symbols: &Symbols,
    family: &Family,
    members: &[Member],
) -> (i64, Align) {
    let of_object = shape_of_object(func, symbols, family.address.base)
        .map_or(Align::BYTE, |shape| shape.align);
    let of_sum = family.address.terms.iter().fold(of_object, |align, term| {
        let factor = known_bits(func, symbols, term.value).alignment().bytes() as i64;
        align.at_offset(term.scale.wrapping_mul(factor))
    });
    let promised = members.iter().map(|member| (member.offset, member.align));
    promised.fold(
        (0, of_sum),
        |best, other| if other.1 > best.1 { other } else { best },
    )
}

/// Members that lie in one aligned window, in the order of the block.
struct Group {
    start: i64,
    size: i64,
    members: SmallVec<[Member; 4]>,
}

/// An address that is accessed again starts a new group for its window.
fn groups(members: &[Member], anchor: i64, size: i64) -> Vec<Group> {
    let mut open: IndexMap<i64, Group, FxBuildHasher> = IndexMap::default();
    let mut groups = Vec::new();
    for &member in members {
        let start = member.offset - (member.offset - anchor).rem_euclid(size);
        let empty = || Group {
            start,
            size,
            members: SmallVec::new(),
        };
        let group = open.entry(start).or_insert_with(empty);
        if group
            .members
            .iter()
            .any(|other| other.offset == member.offset)
        {
            groups.push(std::mem::replace(group, empty()));
        }
        group.members.push(member);
    }
    groups.extend(open.into_values());
    groups
}

impl Group {
    /// Whether the members fill the window, or a load's fill three quarters of it.
    fn is_complete(&self, func: &Function, family: &Family) -> bool {
        let lanes = self.size / family.bytes;
        let filled = self.members.len() as i64;
        let may_leave_gap = !family.is_store
            && self
                .members
                .iter()
                .any(|member| member.align.bytes() as i64 >= self.size);
        let is_in_lane = |member: &Member| (member.offset - self.start) % family.bytes == 0;
        (filled == lanes || may_leave_gap && 4 * filled >= 3 * lanes)
            && self.members.iter().all(is_in_lane)
            && (lanes == 2 || !is_short_float(self.lane_type(func, family)))
    }

    /// The members' type if they agree, and otherwise an integer of its size.
    fn lane_type(&self, func: &Function, family: &Family) -> Type {
        let first = accessed_type(func, self.members[0].inst);
        let all_alike = self
            .members
            .iter()
            .all(|member| accessed_type(func, member.inst) == first);
        if all_alike && first.vector_of(2).is_some() {
            first
        } else {
            Type::Int(8 * family.bytes as u8)
        }
    }

    /// The member that the others move to.
    fn leader(&self, family: &Family) -> Member {
        self.members[if family.is_store {
            self.members.len() - 1
        } else {
            0
        }]
    }

    fn can_meet(&self, func: &Function, family: &Family, rules: &MemoryRules) -> bool {
        let leader = self.leader(family).inst;
        let step = |&inst: &Value| {
            if family.is_store {
                func.next_inst(inst)
            } else {
                func.previous_inst(inst)
            }
        };
        self.members
            .iter()
            .filter(|member| member.inst != leader)
            .all(|member| {
                let footprint = rules.footprint(func, member.inst);
                let is_obstacle = |inst| {
                    let effects = func.effects(inst, rules.symbols);
                    effects.may_not_return
                        || effects.synchronizes
                        || rules.may_write(func, inst, &footprint)
                        || family.is_store && rules.may_read(func, inst, &footprint)
                };
                let mut passed =
                    std::iter::successors(step(&member.inst), step).take(FARTHEST_MOVE);
                passed.find(|&inst| inst == leader || is_obstacle(inst)) == Some(leader)
            })
    }

    fn join(&self, func: &mut Function, family: &Family) {
        let (leader, lane_type) = (self.leader(family), self.lane_type(func, family));
        let ty = lane_type
            .vector_of((self.size / family.bytes) as u8)
            .expect("a lane is a number");
        let lane_of = |member: &Member| ((member.offset - self.start) / family.bytes) as u8;
        let access = Access::plain(Align::of_bytes(self.size as u64));
        let b = &mut Builder::before(func, leader.inst);
        let first = self
            .members
            .iter()
            .find(|member| member.offset == self.start)
            .filter(|_| family.is_store)
            .unwrap_or(&leader);
        let address = b.field(b.func.operand(first.inst, 0), self.start - first.offset);
        let wide = if family.is_store {
            let mut members = self.members.clone();
            members.sort_by_key(|member| member.offset);
            let lanes: Vec<Value> = members
                .iter()
                .map(|member| b.reinterpret(b.func.operand(member.inst, 1), lane_type))
                .collect();
            let vector = b.vector(ty, &lanes);
            b.store(address, vector, access)
        } else {
            let wide = b.emit(Op::Load(access), ty, &[address], family.flags);
            for member in &self.members {
                let lane = b.extract_lane(wide, lane_of(member));
                let value = b.reinterpret(lane, b.func.ty(member.inst));
                b.func.replace_uses(member.inst, value);
            }
            wide
        };
        let scopes = func.alias_scopes(leader.inst);
        let common = scopes.filter(|_| {
            self.members
                .iter()
                .all(|member| func.alias_scopes(member.inst) == scopes)
        });
        func.set_alias_scopes(wide, common.cloned());
        for member in &self.members {
            func.erase(member.inst);
        }
    }
}
