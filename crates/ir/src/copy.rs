//! Copies blocks, within a function (unrolling, threading) or from another one (inlining).

use crate::{AliasScopes, Block, Function, Location, Op, Position, Value, fold};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// Remembers which copy stands for which original.
///
/// Seed it with [`Copier::substitute`]: an instruction that has a substitute is not copied, which
/// is how a loop header's phis, or a callee's parameters, get their values. A copied phi keeps an
/// input for each of the original's, and blocks outside the copy get no new phi inputs: mending
/// both is the caller's job.
#[derive(Default)]
pub struct Copier {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
    locations: FxHashMap<Location, Location>,
    scopes: FxHashMap<u32, u32>,
    /// Accesses that had equal scopes share the renamed ones.
    renamed: FxHashMap<Arc<AliasScopes>, Arc<AliasScopes>>,
    /// When copying from another function: the call that the copies are inlined at.
    pub inlined_at: Option<Location>,
    /// Whether, in [`Copier::copy_blocks`], an operation on constants gets its result instead of a copy.
    pub folds: bool,
}

impl Copier {
    pub fn substitute(&mut self, original: Value, replacement: Value) {
        self.values.insert(original, replacement);
    }

    /// The copy of a value, or the value itself if it has none.
    pub fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }

    /// The copy of a value, if it has one.
    pub fn copy_of(&self, original: Value) -> Option<Value> {
        self.values.get(&original).copied()
    }

    /// The copy of a block, or the block itself if it has none.
    pub fn block(&self, original: Block) -> Block {
        self.blocks.get(&original).copied().unwrap_or(original)
    }

    /// Copies one instruction of `func` that is not a phi, using the copies of its operands.
    pub fn copy_inst(&mut self, func: &mut Function, inst: Value, position: Position) -> Value {
        let copy = self.duplicate(func, None, inst);
        func.place(copy, position);
        copy
    }

    /// Copies one instruction of `callee` that is not a phi into `func`.
    pub fn import_inst(
        &mut self,
        func: &mut Function,
        callee: &Function,
        inst: Value,
        position: Position,
    ) -> Value {
        let copy = self.duplicate(func, Some(callee), inst);
        func.place(copy, position);
        copy
    }

    /// What stands in `func` for a constant of `callee`, or for a value that has been imported.
    pub fn import_operand(&self, func: &mut Function, callee: &Function, operand: Value) -> Value {
        self.operand(func, Some(callee), operand)
    }

    /// Copies blocks of `func` to just after `after`. `blocks` must list each definition before
    /// its uses outside phis, as reverse post-order does.
    pub fn copy_blocks(&mut self, func: &mut Function, blocks: &[Block], after: Block) {
        self.copy(func, None, blocks, after);
    }

    /// Copies the reachable blocks of `callee` into `func`, just after `after`, and returns the
    /// copies. Each parameter needs a substitute.
    pub fn import_body(
        &mut self,
        func: &mut Function,
        callee: &Function,
        after: Block,
    ) -> Vec<Block> {
        let blocks = callee.reverse_post_order();
        self.copy(func, Some(callee), &blocks, after);
        blocks.into_iter().map(|block| self.block(block)).collect()
    }

    /// Gives the accesses in `blocks` no-alias scopes of their own, as copies would get. It is for code
    /// that is being moved away from the rest of its inlined call.
    pub fn renew_scopes(func: &mut Function, blocks: &[Block]) {
        let insts = blocks.iter().flat_map(|&block| func.insts(block));
        let scoped: Vec<(Value, Arc<AliasScopes>)> = insts
            .filter_map(|inst| Some((inst, func.alias_scopes(inst)?.clone())))
            .collect();
        let mut copier = Copier::default();
        for (access, scopes) in scoped {
            copier.set_renamed_scopes(func, access, scopes);
        }
    }

    /// `foreign` holds the originals, unless `func` itself does.
    fn copy(
        &mut self,
        func: &mut Function,
        foreign: Option<&Function>,
        blocks: &[Block],
        mut after: Block,
    ) {
        for &block in blocks {
            let source = foreign.unwrap_or(func);
            let (name, hint) = (source.block_name(block).clone(), source.unroll_hint(block));
            after = func.insert_block_after(after, "");
            func.set_block_name(after, name);
            func.set_unroll_hint(after, hint);
            self.blocks.insert(block, after);
        }
        let mut phis = Vec::new();
        let folds = self.folds && foreign.is_none();
        let source = foreign.unwrap_or(func);
        let size = blocks
            .iter()
            .map(|&block| source.insts(block).count())
            .sum();
        self.values.reserve(size);
        self.locations.reserve(foreign.map_or(0, |_| size));
        for &block in blocks {
            let mut next = foreign.unwrap_or(func).first_inst(block);
            while let Some(inst) = next {
                next = foreign.unwrap_or(func).next_inst(inst);
                let has_substitute =
                    self.values.contains_key(&inst) || folds && self.fold(func, inst);
                if !has_substitute {
                    let copy = self.duplicate(func, foreign, inst);
                    func.place(copy, Position::End(self.block(block)));
                    phis.extend(matches!(func.op(copy), Op::Phi).then_some(inst));
                }
            }
        }
        for phi in phis {
            self.fill_phi(func, foreign, phi);
        }
    }

    /// Lets a constant stand for the copy of `inst`, if that would have only constants for operands.
    fn fold(&mut self, func: &mut Function, inst: Value) -> bool {
        let (op @ (Op::Binary(_) | Op::Cast(_) | Op::ICmp(_)), operands) = func.view(inst) else {
            return false;
        };
        let typed_constant = |&operand: &Value| {
            let constant = func.constant(operand);
            let constant = constant.or_else(|| func.constant(self.copy_of(operand)?));
            Some((func.ty(operand), constant?))
        };
        let operands: Option<SmallVec<[_; 2]>> = operands.iter().map(typed_constant).collect();
        let ty = func.ty(inst);
        let folded =
            operands.and_then(|operands| fold::fold(op, ty, &operands, func.flushes_denormals));
        if let Some(constant) = folded {
            self.values.insert(inst, func.make_constant(ty, constant));
        }
        folded.is_some()
    }

    /// A phi's inputs may be defined after it, so they are added once everything has its copy.
    fn fill_phi(&mut self, func: &mut Function, foreign: Option<&Function>, phi: Value) {
        let inputs: SmallVec<[_; 4]> = foreign.unwrap_or(func).phi_inputs(phi).collect();
        for (predecessor, input) in inputs {
            let is_unreachable = foreign.is_some() && !self.blocks.contains_key(&predecessor);
            if !is_unreachable {
                let input = self.operand(func, foreign, input);
                func.add_phi_input(self.value(phi), self.block(predecessor), input);
            }
        }
    }

    fn duplicate(&mut self, func: &mut Function, foreign: Option<&Function>, inst: Value) -> Value {
        let source = foreign.unwrap_or(func);
        let (op, ty, flags) = (source.op(inst), source.ty(inst), source.flags(inst));
        let scopes = source.alias_scopes(inst).cloned();
        let location = source.location(inst);
        let mut operands: SmallVec<[Value; 4]> = SmallVec::new();
        if !matches!(op, Op::Phi) {
            operands.extend_from_slice(source.operands(inst));
        }
        for operand in &mut operands {
            *operand = self.operand(func, foreign, *operand);
        }
        let copy = if op.is_terminator() {
            let targets = foreign.unwrap_or(func).targets(inst).iter();
            let targets: SmallVec<[Block; 2]> = targets.map(|&target| self.block(target)).collect();
            func.create_terminator(op, &operands, &targets)
        } else {
            let op = foreign.map_or(op, |callee| import_op(func, callee, op));
            func.create(op, ty, &operands)
        };
        func.set_flags(copy, flags);
        match foreign.map(|callee| callee.name(inst)) {
            Some(Some(name)) => func.set_name(copy, name.clone()),
            Some(None) => {}
            None => func.inherit_name(copy, inst),
        }
        let location = foreign.map_or(location, |callee| {
            self.import_location(func, callee, location)
        });
        func.set_location(copy, location);
        if let Some(scopes) = scopes {
            self.set_renamed_scopes(func, copy, scopes);
        }
        self.values.insert(inst, copy);
        copy
    }

    fn operand(&self, func: &mut Function, foreign: Option<&Function>, operand: Value) -> Value {
        match foreign.and_then(|callee| Some((callee.ty(operand), callee.constant(operand)?))) {
            Some((ty, constant)) => func.make_constant(ty, constant),
            None => self.value(operand),
        }
    }

    /// Hangs a callee's chain of locations from the call. Code with no location takes the call's.
    fn import_location(
        &mut self,
        func: &mut Function,
        callee: &Function,
        location: Option<Location>,
    ) -> Option<Location> {
        let Some(location) = location else {
            return self.inlined_at;
        };
        if let Some(&known) = self.locations.get(&location) {
            return Some(known);
        }
        let mut position = callee.position(location);
        position.inlined_at = self.import_location(func, callee, position.inlined_at);
        let imported = func.add_location(position);
        self.locations.insert(location, imported);
        Some(imported)
    }

    /// A copy is another execution of the inlined call, so it gets scopes of its own.
    fn set_renamed_scopes(&mut self, func: &mut Function, access: Value, scopes: Arc<AliasScopes>) {
        let renamed = self.renamed.entry(scopes).or_insert_with_key(|scopes| {
            let mut renamed = AliasScopes::clone(scopes);
            for scope in renamed.based_on.iter_mut().chain(&mut renamed.apart_from) {
                *scope = *self
                    .scopes
                    .entry(*scope)
                    .or_insert_with(|| func.new_alias_scope());
            }
            Arc::new(renamed)
        });
        func.set_alias_scopes(access, Some(renamed.clone()));
    }
}

/// Moves what an operation keeps in the callee's tables to those of `func`.
fn import_op(func: &mut Function, callee: &Function, op: Op) -> Op {
    match op {
        Op::Asm(id) => Op::Asm(func.add_asm(callee.asm(id).clone())),
        Op::CallIndirect(id) => Op::CallIndirect(func.add_signature(callee.signature(id).clone())),
        other => other,
    }
}
