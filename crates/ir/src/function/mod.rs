//! The body of a function, and the questions that can be asked of it.
//!
//! The meaning of a value is stored apart from its place in a block. Use lists and predecessor
//! lists are private, and every editing function keeps them right: `edit` changes meaning,
//! `layout` changes order, and `graph` changes the control-flow graph.

mod annotations;
mod compact;
mod edit;
mod graph;
mod layout;
mod switch;

use crate::{
    Constant, Flags, FloatKind, FuncId, Int, Location, Op, Signature, Symbol, Symbols, Type, fold,
};
use annotations::{Annotations, Name};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl, packed_option::PackedOption};
use indexmap::IndexMap;
use layout::Layout;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A parameter, a constant or an instruction. Ids are not reused, until [`Function::compact`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

/// A basic block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub user: Value,
    pub index: u32,
}

/// What every pass reads of a value. The rest is kept apart, so that a walk over a large function
/// waits for less memory.
#[derive(Clone, Debug)]
struct Node {
    op: Op,
    ty: Type,
    flags: Flags,
    operands: SmallVec<[Value; 4]>,
}

#[derive(Clone, Debug, Default)]
struct Details {
    location: PackedOption<Location>,
    name: PackedOption<Name>,
    /// For each operand, where this use stands in its list, so that removing one takes constant time.
    use_slots: SmallVec<[u32; 4]>,
    /// A terminator's targets, or the predecessors that a phi's operands come from.
    blocks: SmallVec<[Block; 4]>,
}

/// The body of a function. Its name and signature are in `Symbols`, under its id.
#[derive(Clone, Debug)]
pub struct Function {
    id: FuncId,
    params: Vec<Value>,
    nodes: PrimaryMap<Value, Node>,
    details: PrimaryMap<Value, Details>,
    uses: PrimaryMap<Value, SmallVec<[Use; 2]>>,
    constants: IndexMap<(Type, Constant), Value, FxBuildHasher>,
    layout: Layout,
    annotations: Annotations,
    /// `-ftz=true`: `float` arithmetic treats denormal numbers as zero.
    pub flushes_denormals: bool,
}

impl Function {
    /// A body that has its parameters and an empty entry block.
    pub fn new(id: FuncId, signature: &Signature) -> Function {
        let mut func = Function {
            id,
            params: Vec::new(),
            nodes: PrimaryMap::new(),
            details: PrimaryMap::new(),
            uses: PrimaryMap::new(),
            constants: IndexMap::default(),
            layout: Layout::default(),
            annotations: Annotations::default(),
            flushes_denormals: false,
        };
        for param in &signature.params {
            func.append_param(param.ty);
        }
        func.append_block("entry");
        func
    }

    pub fn id(&self) -> FuncId {
        self.id
    }

    pub fn params(&self) -> &[Value] {
        &self.params
    }

    /// Makes room for this many more values, so that the tables need not grow step by step.
    pub fn reserve(&mut self, values: usize) {
        self.nodes.reserve(values);
        self.details.reserve(values);
        self.uses.reserve(values);
        self.layout.insts.reserve(values);
    }

    /// One more than the greatest value id, for sizing side tables.
    pub fn value_capacity(&self) -> usize {
        self.nodes.len()
    }

    /// A side table that has room for every value already.
    #[inline(never)]
    pub fn value_table<T: Clone + Default>(&self) -> SecondaryMap<Value, T> {
        let mut table = SecondaryMap::new();
        table.resize(self.value_capacity());
        table
    }

    /// A side table that has room for every block already.
    #[inline(never)]
    pub fn block_table<T: Clone + Default>(&self) -> SecondaryMap<Block, T> {
        let mut table = SecondaryMap::new();
        table.resize(self.block_capacity());
        table
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.nodes[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.nodes[value].ty
    }

    #[inline]
    pub fn flags(&self, value: Value) -> Flags {
        self.nodes[value].flags
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.nodes[value].operands
    }

    #[inline]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.nodes[value].operands[index]
    }

    /// The operation and its operands together, for matching.
    #[inline]
    pub fn view(&self, value: Value) -> (Op, &[Value]) {
        let node = &self.nodes[value];
        (node.op, &node.operands)
    }

    /// In no particular order, though the same in every run.
    #[inline]
    pub fn uses(&self, value: Value) -> &[Use] {
        &self.uses[value]
    }

    /// An instruction appears once for each time that it uses `value`.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Value> + '_ {
        self.uses(value).iter().map(|usage| usage.user)
    }

    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        !self.uses(value).is_empty()
    }

    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.uses(value).len() == 1
    }

    /// Where a value has to be available for this use: for a phi, at the end of the predecessor.
    #[inline]
    pub fn block_of_use(&self, usage: Use) -> Block {
        match self.op(usage.user) {
            Op::Phi => self.details[usage.user].blocks[usage.index as usize],
            _ => self.parent(usage.user),
        }
    }

    /// Where a terminator can go, in the order that `Op` gives, with any repeats.
    #[inline]
    pub fn targets(&self, terminator: Value) -> &[Block] {
        &self.details[terminator].blocks
    }

    /// The value that a phi takes from each predecessor.
    pub fn phi_inputs(&self, phi: Value) -> impl Iterator<Item = (Block, Value)> + '_ {
        let predecessors = self.details[phi].blocks.iter().copied();
        predecessors.zip(self.operands(phi).iter().copied())
    }

    pub fn phi_input(&self, phi: Value, predecessor: Block) -> Option<Value> {
        self.phi_inputs(phi)
            .find(|input| input.0 == predecessor)
            .map(|input| input.1)
    }

    /// The types of what a call, an `asm` or a `cmpxchg` yields.
    pub fn tuple_fields(&self, tuple: Value, symbols: &Symbols) -> Vec<Type> {
        match self.view(tuple) {
            (Op::Call(callee), _) => symbols[callee].signature.results.clone(),
            (Op::CallIndirect(signature), _) => self.signature(signature).results.clone(),
            (Op::Asm(asm), _) => self.asm(asm).results.clone(),
            (Op::CmpXchg(_), &[_, expected, _]) => vec![self.ty(expected), Type::I1],
            _ => Vec::new(),
        }
    }

    /// The value for a constant. Equal constants are the same value.
    pub fn make_constant(&mut self, ty: Type, constant: Constant) -> Value {
        if let Some(&value) = self.constants.get(&(ty, constant)) {
            return value;
        }
        let value = self.create(Op::Constant(self.constants.len() as u32), ty, &[]);
        self.constants.insert((ty, constant), value);
        value
    }

    /// The integer of type `ty` that has the low bits of `value`.
    pub fn int(&mut self, ty: Type, value: i128) -> Value {
        self.make_int(Int::new(ty.bits(), value))
    }

    pub fn make_int(&mut self, int: Int) -> Value {
        self.make_constant(int.ty(), Constant::Int(int))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.make_int(value.into())
    }

    /// The float of this kind that is nearest to `value`.
    pub fn float(&mut self, kind: FloatKind, value: f64) -> Value {
        self.make_constant(
            Type::Float(kind),
            Constant::Float(fold::float_from_f64(kind, value)),
        )
    }

    /// The value of any type whose bits are all zero.
    pub fn zero(&mut self, ty: Type) -> Value {
        match ty {
            Type::Int(_) => self.int(ty, 0),
            Type::Float(_) => self.make_constant(ty, Constant::Float(0)),
            _ => self.make_constant(ty, Constant::Zero),
        }
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.make_constant(ty, Constant::Poison)
    }

    pub fn address_of(&mut self, symbol: Symbol, symbols: &Symbols) -> Value {
        self.make_constant(symbols.address_type(symbol), Constant::Address(symbol))
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<Constant> {
        let Op::Constant(index) = self.op(value) else {
            return None;
        };
        self.constants
            .get_index(index as usize)
            .map(|(key, _)| key.1)
    }

    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Constant(_))
    }

    #[inline]
    pub fn is_poison(&self, value: Value) -> bool {
        self.constant(value) == Some(Constant::Poison)
    }

    #[inline]
    pub fn as_int(&self, value: Value) -> Option<Int> {
        match self.constant(value)? {
            Constant::Int(int) => Some(int),
            _ => None,
        }
    }

    /// A constant float of any kind; widening it is exact.
    pub fn as_float(&self, value: Value) -> Option<f64> {
        match (self.ty(value), self.constant(value)?) {
            (Type::Float(kind), Constant::Float(bits)) => Some(fold::float_to_f64(kind, bits)),
            _ => None,
        }
    }

    /// The symbols whose addresses are in use, each with its value. Direct calls do not count.
    pub fn used_addresses(&self) -> impl Iterator<Item = (Symbol, Value)> + '_ {
        self.constants
            .iter()
            .filter_map(|(key, &value)| match key.1 {
                Constant::Address(symbol) if self.is_used(value) => Some((symbol, value)),
                _ => None,
            })
    }
}
