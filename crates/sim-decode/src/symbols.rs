//! What each name at the top level of a module stands for.

use rustc_hash::FxHashMap;
use warpcc_ptx::{Item, Module, Space, Variable};

use crate::address;

/// The functions and variables of one module, by name.
#[derive(Debug)]
pub struct Symbols {
    /// Indices of the module's items. A definition wins over a declaration.
    items: FxHashMap<String, usize>,
    /// The region of each global and constant variable, by its index among the items.
    regions: FxHashMap<usize, usize>,
}

impl Symbols {
    pub fn new(module: &Module) -> Self {
        let mut symbols = Self {
            items: FxHashMap::default(),
            regions: FxHashMap::default(),
        };
        for (index, item) in module.items.iter().enumerate() {
            match item {
                Item::Function(function) if function.is_declaration() => {
                    symbols.items.entry(function.name.clone()).or_insert(index);
                }
                Item::Function(function) => _ = symbols.items.insert(function.name.clone(), index),
                Item::Variable(variable) => {
                    symbols.items.insert(variable.name.clone(), index);
                    if Self::has_region(variable) {
                        symbols.regions.insert(
                            index,
                            address::FIRST_VARIABLE_REGION + symbols.regions.len(),
                        );
                    }
                }
                Item::Alias { .. } | Item::Verbatim(_) => {}
            }
        }
        for item in &module.items {
            if let Item::Alias { name, target } = item
                && let Some(index) = symbols.item(target)
            {
                symbols.items.insert(name.clone(), index);
            }
        }
        symbols
    }

    /// Whether the variable outlives a launch. Those that do get regions, in the module's order.
    pub fn has_region(variable: &Variable) -> bool {
        matches!(variable.space, Space::Global | Space::Const)
    }

    /// The index among the module's items of what `name` stands for.
    pub fn item(&self, name: &str) -> Option<usize> {
        self.items.get(name).copied()
    }

    /// The address, in its own space, of the global or constant variable at this index.
    pub fn variable_address(&self, item: usize) -> Option<u64> {
        self.regions
            .get(&item)
            .map(|&region| address::of_region(region))
    }
}
