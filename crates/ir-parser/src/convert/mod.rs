//! Turns the syntax tree into a module: first every symbol, then initialisers and bodies.

mod annotations;
mod assembly;
mod body;
mod calls;
mod declarations;
mod instructions;
mod metadata;
mod tensor_cores;
mod types;
mod values;
mod variables;

use crate::Fault;
use crate::syntax::{Attribute, Item, Metadata, Type};
use rustc_hash::FxHashMap;
use warpcc_ir::{Module, Symbol};

/// A failure that whoever knows the place will locate.
type Outcome<T> = Result<T, String>;

/// What the module's text defines, by name.
#[derive(Default)]
struct Tables<'tree> {
    types: FxHashMap<&'tree str, &'tree Type<'tree>>,
    attribute_groups: FxHashMap<u32, &'tree [Attribute<'tree>]>,
    metadata: FxHashMap<u32, &'tree Metadata<'tree>>,
    symbols: FxHashMap<&'tree str, Symbol>,
    layouts: types::LayoutCache<'tree>,
}

impl<'tree> Tables<'tree> {
    /// The fields of a metadata node.
    fn fields(&self, node: u32) -> &'tree [Metadata<'tree>] {
        match self.metadata.get(&node) {
            Some(Metadata::Node(fields)) => fields,
            _ => &[],
        }
    }

    fn symbol(&self, name: &str) -> Outcome<Symbol> {
        self.symbols
            .get(name)
            .copied()
            .ok_or_else(|| format!("`@{name}` is not declared"))
    }
}

pub fn module<'tree>(items: &'tree [Item<'tree>]) -> Result<Module, Fault> {
    let mut tables = Tables::default();
    for item in items {
        match item {
            Item::NamedType(name, ty) => _ = tables.types.insert(name, ty),
            Item::AttributeGroup(number, attributes) => {
                _ = tables.attribute_groups.insert(*number, attributes)
            }
            Item::Metadata(number, node) => _ = tables.metadata.insert(*number, node),
            _ => {}
        }
    }
    let mut module = Module::default();
    let mut declared = Vec::new();
    for item in items {
        let (name, offset, symbol) = match item {
            Item::Variable(variable) if !calls::is_built_in(variable.name) => {
                let global = tables
                    .global(variable)
                    .map(|global| Symbol::Global(module.add_global(global)));
                (variable.name, variable.offset, global)
            }
            Item::Function(function) if !calls::is_built_in(function.name) => {
                let id = tables
                    .declaration(function)
                    .map(|declaration| Symbol::Function(module.declare(declaration)));
                (function.name, function.offset, id)
            }
            _ => continue,
        };
        let symbol = symbol.map_err(|message| (offset, message))?;
        if tables.symbols.insert(name, symbol).is_some() {
            return Err((offset, format!("`@{name}` is defined twice")));
        }
        declared.push((item, symbol));
    }
    for item in items {
        if let Item::NamedMetadata("!nvvm.annotations", Metadata::Node(list)) = item {
            tables.apply_annotations(list, &mut module);
        }
    }
    for (item, symbol) in declared {
        match (item, symbol) {
            (Item::Variable(variable), Symbol::Global(id)) => {
                module.symbols[id].contents = tables
                    .contents(variable)
                    .map_err(|message| (variable.offset, message))?;
            }
            (Item::Function(function), Symbol::Function(id))
                if let Some(lines) = &function.body =>
            {
                let body = body::convert(&tables, &mut module.symbols, id, function, lines)?;
                warpcc_ir::verify_function(&body, &module.symbols)
                    .map_err(|error| (function.offset, error.to_string()))?;
                module.define(body);
            }
            _ => {}
        }
    }
    Ok(module)
}
