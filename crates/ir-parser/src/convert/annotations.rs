//! Reads `!nvvm.annotations`, where LLVM marked kernels and their launch bounds before it had
//! `ptx_kernel` and attributes for them.

use super::Tables;
use crate::syntax::Metadata;
use warpcc_ir::{Declaration, Module, Symbol};

impl Tables<'_> {
    /// Each node of `list` names a symbol, and goes on with pairs of a key and a number.
    pub fn apply_annotations(&self, list: &[Metadata<'_>], module: &mut Module) {
        for entry in list {
            let &Metadata::Reference(node) = entry else {
                continue;
            };
            let [Metadata::Global(name), pairs @ ..] = self.fields(node) else {
                continue;
            };
            for pair in pairs.chunks(2) {
                let [Metadata::String(key), Metadata::Integer(value @ 1..)] = *pair else {
                    continue;
                };
                match (self.symbol(name), key.trim_matches('"')) {
                    (Ok(Symbol::Function(id)), key) => annotate(
                        &mut module.symbols[id],
                        key,
                        u32::try_from(value).unwrap_or(u32::MAX),
                    ),
                    (Ok(Symbol::Global(id)), "managed") => module.symbols[id].is_managed = true,
                    _ => {}
                }
            }
        }
    }
}

fn annotate(function: &mut Declaration, key: &str, value: u32) {
    let bounds = &mut function.launch_bounds;
    match key {
        "kernel" => function.is_kernel = true,
        "maxntidx" | "maxntidy" | "maxntidz" => {
            bounds.max_threads = Some(bounds.max_threads.unwrap_or(1).saturating_mul(value))
        }
        "minctasm" => bounds.min_blocks = Some(value),
        "maxnreg" => bounds.max_registers = Some(value),
        _ => {}
    }
}
