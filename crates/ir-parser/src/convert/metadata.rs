//! Reads the metadata that we keep: loop pragmas, locations, no-alias scopes and two flags.

use super::body::Body;
use crate::lexer::unescape_text;
use crate::syntax::{Attributes, Instruction, Metadata};
use std::sync::Arc;
use warpcc_ir::{AliasScopes, Flags, Location, SourcePosition, Unroll, Value};

/// A longer inlined-at chain than this is cut short; it also ends a cycle.
const INLINED_AT_LIMIT: usize = 1024;

impl<'tree> Body<'_, 'tree> {
    fn references(&self, node: u32) -> impl Iterator<Item = u32> + use<'tree> {
        self.tables.fields(node).iter().filter_map(|field| {
            if let Metadata::Reference(node) = field {
                Some(*node)
            } else {
                None
            }
        })
    }

    pub fn attach_metadata(&mut self, inst: Value, instruction: &Instruction<'tree>) {
        let attached = |name| instruction.attributes.metadata(name);
        for (name, flag) in [
            ("!invariant.load", Flags::INVARIANT),
            ("!warpcc.uniform", Flags::UNIFORM),
        ] {
            if attached(name).is_some() {
                self.func.add_flags(
                    inst,
                    flag & self.func.op(inst).allowed_flags(self.func.ty(inst)),
                );
            }
        }
        let scopes = AliasScopes {
            based_on: self.scope_list(attached("!alias.scope")).into(),
            apart_from: self.scope_list(attached("!noalias")).into(),
        };
        self.func.set_alias_scopes(
            inst,
            (scopes != AliasScopes::default()).then(|| Arc::new(scopes)),
        );

        let block = self.func.parent(inst);
        if let Some(node) = attached("!warpcc.loop") {
            self.func.set_unroll_hint(block, self.unroll_hint(node));
        }
        // LLVM marks the back edge. Blocks are numbered in the order of the text.
        let header = self
            .func
            .successors(block)
            .iter()
            .copied()
            .filter(|&target| target <= block)
            .min();
        if let (Some(node), Some(header)) = (attached("!llvm.loop"), header)
            && let Some(hint) = self
                .references(node)
                .find_map(|property| self.unroll_hint(property))
        {
            self.func.set_unroll_hint(header, Some(hint));
        }
    }

    fn unroll_hint(&self, node: u32) -> Option<Unroll> {
        let [Metadata::String(name), rest @ ..] = self.tables.fields(node) else {
            return None;
        };
        match (name.trim_matches('"'), rest) {
            ("llvm.loop.unroll.enable" | "llvm.loop.unroll.full", _) => Some(Unroll::Full),
            ("llvm.loop.unroll.disable", _)
            | ("llvm.loop.unroll.count", [Metadata::Integer(..=1)]) => Some(Unroll::Never),
            ("llvm.loop.unroll.count", [Metadata::Integer(count)]) => {
                u32::try_from(*count).ok().map(Unroll::Count)
            }
            ("warpcc.loop.unroll.remainder", _) => Some(Unroll::Remainder),
            ("warpcc.loop.unroll.done", _) => Some(Unroll::Done),
            _ => None,
        }
    }

    /// Our own scopes in a list. LLVM's mean nothing without their declarations, which we drop.
    fn scope_list(&mut self, list: Option<u32>) -> Vec<u32> {
        let is_ours = |&node: &u32| matches!(self.tables.fields(node), [Metadata::String(name), ..] if name.starts_with("\"restrict."));
        let nodes: Vec<u32> = list
            .into_iter()
            .flat_map(|list| self.references(list))
            .filter(is_ours)
            .collect();
        nodes
            .into_iter()
            .map(|node| {
                *self
                    .scopes
                    .entry(node)
                    .or_insert_with(|| self.func.new_alias_scope())
            })
            .collect()
    }

    pub fn source_location(&mut self, instruction: &Instruction<'tree>) -> Option<Location> {
        self.location_at(instruction.attributes.metadata("!warpcc.location")?, 0)
    }

    fn location_at(&mut self, node: u32, depth: usize) -> Option<Location> {
        use Metadata::{Integer, Reference};
        let [
            Reference(file),
            Integer(line),
            Integer(column),
            Integer(length),
            rest @ ..,
        ] = self.tables.fields(node)
        else {
            return None;
        };
        let [Metadata::String(path)] = self.tables.fields(*file) else {
            return None;
        };
        let (path, files) = (unescape_text(path), &mut self.symbols.files);
        let file = files
            .iter()
            .position(|known| *known == path)
            .unwrap_or_else(|| {
                files.push(path);
                files.len() - 1
            });
        let inlined_at = match rest {
            [Reference(call)] if depth < INLINED_AT_LIMIT => self.location_at(*call, depth + 1),
            _ => None,
        };
        let [file, line, column, length] =
            [file as i128, *line, *column, *length].map(|number| number as u32);
        Some(self.func.add_location(SourcePosition {
            file,
            line,
            column,
            length,
            inlined_at,
        }))
    }
}
