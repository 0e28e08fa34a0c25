//! Numbers the metadata nodes that instructions refer to, and prints their attachments.

use super::names::quoted;
use super::{Printer, comma_separated};
use crate::{Flags, Function, Location, Unroll, Value};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// The nodes of a module, in order of first use.
#[derive(Default)]
pub(super) struct Metadata {
    nodes: IndexSet<String>,
    /// The number that each scope is printed under, by function and scope.
    scopes: FxHashMap<(crate::FuncId, u32), usize>,
}

impl Metadata {
    /// A reference to the node with these fields.
    fn node(&mut self, fields: String) -> String {
        format!("!{}", self.nodes.insert_full(fields).0)
    }

    fn scope_list(&mut self, func: &Function, scopes: &[u32]) -> String {
        let domain = self.node("!\"restrict\"".to_owned());
        let mut references = Vec::new();
        for &scope in scopes {
            let next = self.scopes.len();
            let number = *self.scopes.entry((func.id(), scope)).or_insert(next);
            references.push(self.node(format!("!\"restrict.{number}\", {domain}")));
        }
        self.node(comma_separated(references))
    }

    pub(super) fn into_lines(self) -> impl Iterator<Item = String> {
        self.nodes
            .into_iter()
            .enumerate()
            .map(|(number, fields)| format!("!{number} = !{{{fields}}}"))
    }
}

impl Printer<'_> {
    /// Everything that follows an instruction's operands.
    pub(super) fn attachments(&mut self, func: &Function, inst: Value) -> String {
        let mut attached: Vec<(&str, String)> = Vec::new();
        for (flag, name) in [
            (Flags::INVARIANT, "invariant.load"),
            (Flags::UNIFORM, "warpcc.uniform"),
        ] {
            if func.flags(inst).contains(flag) {
                attached.push((name, self.metadata.node(String::new())));
            }
        }
        if let Some(scopes) = func.alias_scopes(inst) {
            for (name, list) in [
                ("alias.scope", &scopes.based_on[..]),
                ("noalias", &scopes.apart_from[..]),
            ] {
                if !list.is_empty() {
                    attached.push((name, self.metadata.scope_list(func, list)));
                }
            }
        }
        if let Some(hint) = func
            .unroll_hint(func.parent(inst))
            .filter(|_| func.op(inst).is_terminator())
        {
            attached.push(("warpcc.loop", self.metadata.node(unroll_fields(hint))));
        }
        if let Some(location) = func.location(inst).filter(|_| self.options.locations) {
            attached.push(("warpcc.location", self.location(func, location)));
        }
        attached
            .iter()
            .map(|(name, node)| format!(", !{name} {node}"))
            .collect()
    }

    fn location(&mut self, func: &Function, location: Location) -> String {
        let position = func.position(location);
        let path = self
            .symbols
            .files
            .get(position.file as usize)
            .map_or("", String::as_str);
        let file = self.metadata.node(format!("!{}", quoted(path.as_bytes())));
        let mut fields = format!(
            "{file}, i32 {}, i32 {}, i32 {}",
            position.line, position.column, position.length
        );
        if let Some(call) = position.inlined_at {
            fields = format!("{fields}, {}", self.location(func, call));
        }
        self.metadata.node(fields)
    }
}

fn unroll_fields(hint: Unroll) -> String {
    match hint {
        Unroll::Full => "!\"llvm.loop.unroll.enable\"".to_owned(),
        Unroll::Count(count) => format!("!\"llvm.loop.unroll.count\", i32 {count}"),
        Unroll::Never => "!\"llvm.loop.unroll.disable\"".to_owned(),
        Unroll::Remainder => "!\"warpcc.loop.unroll.remainder\"".to_owned(),
        Unroll::Done => "!\"warpcc.loop.unroll.done\"".to_owned(),
    }
}
