//! A function's side tables: names, source locations, pragmas, no-alias scopes, inline assembly
//! and the signatures of indirect calls.

use super::{Block, Function, Value, compact::NewIds};
use crate::{
    AliasScopes, AsmId, InlineAsm, Location, Signature, SignatureId, SourcePosition, Unroll,
};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::{borrow::Cow, sync::Arc};

/// An entry of a function's table of names, which all copies of a value share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Name(u32);
entity_impl!(Name, "name");

#[derive(Clone, Debug, Default)]
pub(super) struct Annotations {
    names: PrimaryMap<Name, Arc<str>>,
    block_names: SecondaryMap<Block, Cow<'static, str>>,
    unroll: SecondaryMap<Block, Option<Unroll>>,
    positions: PrimaryMap<Location, SourcePosition>,
    alias_scopes: FxHashMap<Value, Arc<AliasScopes>>,
    alias_scope_count: u32,
    /// Interned, so that equal statements have equal `Op`s.
    asms: IndexSet<Arc<InlineAsm>, FxBuildHasher>,
    signatures: IndexSet<Signature, FxBuildHasher>,
}

impl Annotations {
    pub(super) fn renumber(&mut self, ids: &NewIds) {
        let scopes = std::mem::take(&mut self.alias_scopes).into_iter();
        self.alias_scopes = scopes
            .filter_map(|(access, scopes)| Some((ids.of(access)?, scopes)))
            .collect();
    }
}

impl Function {
    /// The source variable that a value holds, if any. Names need not be unique.
    #[inline]
    pub fn name(&self, value: Value) -> Option<&Arc<str>> {
        Some(&self.annotations.names[self.details[value].name.expand()?])
    }

    pub fn set_name(&mut self, value: Value, name: impl Into<Arc<str>>) {
        self.details[value].name = self.annotations.names.push(name.into()).into();
    }

    /// Gives an unnamed instruction the name of `source`.
    pub fn inherit_name(&mut self, heir: Value, source: Value) {
        if self.details[heir].name.is_none() && self.op(heir).is_instruction() {
            self.details[heir].name = self.details[source].name;
        }
    }

    /// Empty for an unnamed block.
    pub fn block_name(&self, block: Block) -> &Cow<'static, str> {
        &self.annotations.block_names[block]
    }

    pub fn set_block_name(&mut self, block: Block, name: impl Into<Cow<'static, str>>) {
        self.annotations.block_names[block] = name.into();
    }

    /// The pragma of the loop that `header` starts. A pass that gives a loop another header moves it.
    #[inline]
    pub fn unroll_hint(&self, header: Block) -> Option<Unroll> {
        self.annotations.unroll[header]
    }

    pub fn set_unroll_hint(&mut self, header: Block, hint: Option<Unroll>) {
        self.annotations.unroll[header] = hint;
    }

    #[inline]
    pub fn location(&self, inst: Value) -> Option<Location> {
        self.details[inst].location.expand()
    }

    #[inline]
    pub fn set_location(&mut self, inst: Value, location: Option<Location>) {
        self.details[inst].location = location.into();
    }

    pub fn add_location(&mut self, position: SourcePosition) -> Location {
        self.annotations.positions.push(position)
    }

    pub fn position(&self, location: Location) -> SourcePosition {
        self.annotations.positions[location]
    }

    /// Where in the source an instruction came from.
    pub fn source_position(&self, inst: Value) -> Option<SourcePosition> {
        self.location(inst).map(|location| self.position(location))
    }

    pub fn alias_scopes(&self, access: Value) -> Option<&Arc<AliasScopes>> {
        self.annotations.alias_scopes.get(&access)
    }

    pub fn has_alias_scopes(&self) -> bool {
        !self.annotations.alias_scopes.is_empty()
    }

    pub fn set_alias_scopes(&mut self, access: Value, scopes: Option<Arc<AliasScopes>>) {
        match scopes {
            Some(scopes) => self.annotations.alias_scopes.insert(access, scopes),
            None => self.annotations.alias_scopes.remove(&access),
        };
    }

    /// A scope number that nothing in this function uses yet.
    pub fn new_alias_scope(&mut self) -> u32 {
        self.annotations.alias_scope_count += 1;
        self.annotations.alias_scope_count - 1
    }

    pub fn asm(&self, id: AsmId) -> &Arc<InlineAsm> {
        &self.annotations.asms[id.index()]
    }

    pub fn add_asm(&mut self, asm: impl Into<Arc<InlineAsm>>) -> AsmId {
        AsmId::new(self.annotations.asms.insert_full(asm.into()).0)
    }

    pub fn signature(&self, id: SignatureId) -> &Signature {
        &self.annotations.signatures[id.index()]
    }

    pub fn add_signature(&mut self, signature: Signature) -> SignatureId {
        SignatureId::new(self.annotations.signatures.insert_full(signature).0)
    }
}
