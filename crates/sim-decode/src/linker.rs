//! Finds the functions that a kernel reaches, and gives out the slots and addresses that they share.

use rustc_hash::FxHashMap;
use warpcc_ptx::{Item, Linkage, Module, Space, SpecialRegister, Variable};

use crate::decoder::Decoder;
use crate::{Program, Slot, Symbols, address};

/// Decodes the kernel at this index of the module's items.
pub fn decode(module: &Module, symbols: &Symbols, kernel: usize) -> Program {
    let mut linker = Linker {
        module,
        symbols,
        program: Program {
            slot_bits: vec![64; Slot::FIXED],
            ..Program::default()
        },
        functions: Vec::new(),
        routines: FxHashMap::default(),
        constants: FxHashMap::default(),
        temporaries: Vec::new(),
        shared: FxHashMap::default(),
        main_file: None,
    };
    linker.routine(kernel);
    while let Some(&item) = linker.functions.get(linker.program.routines.len()) {
        let Item::Function(function) = &module.items[item] else {
            break;
        };
        let routine = Decoder::new(&mut linker, item, function).decode();
        linker.program.routines.push(routine);
    }
    linker.program
}

/// What the functions of a program have in common.
pub struct Linker<'a> {
    pub module: &'a Module,
    pub symbols: &'a Symbols,
    pub program: Program,
    /// The items that are, or are to become, the routines.
    functions: Vec<usize>,
    routines: FxHashMap<usize, usize>,
    pub constants: FxHashMap<u64, Slot>,
    pub temporaries: Vec<Slot>,
    /// The addresses of the shared variables at the top level, by item.
    shared: FxHashMap<usize, u64>,
    /// The source file of the kernel.
    pub main_file: Option<u32>,
}

impl Linker<'_> {
    /// The number of the routine for a function, which is now sure to be decoded.
    pub fn routine(&mut self, item: usize) -> usize {
        *self.routines.entry(item).or_insert_with(|| {
            self.functions.push(item);
            self.functions.len() - 1
        })
    }

    pub fn new_slot(&mut self, bits: u32) -> Slot {
        self.program.slot_bits.push(bits.min(64) as u8);
        Slot(self.program.slot_bits.len() as u32 - 1)
    }

    pub fn special(&mut self, register: SpecialRegister) -> Slot {
        if let Some(&(slot, _)) = self
            .program
            .specials
            .iter()
            .find(|(_, known)| *known == register)
        {
            return slot;
        }
        let slot = self.new_slot(32);
        self.program.specials.push((slot, register));
        slot
    }

    pub fn new_shared(&mut self, variable: &Variable) -> u64 {
        let mut region = address::DYNAMIC_SHARED_REGION;
        if variable.linkage != Some(Linkage::Extern) {
            self.program
                .shared
                .push((variable.name.clone(), variable.size()));
            region += self.program.shared.len();
        }
        (region as u64) << address::SHARED_SHIFT
    }

    pub fn top_level(&mut self, name: &str) -> Option<Storage> {
        let item = self.symbols.item(name)?;
        let variable = match &self.module.items[item] {
            Item::Variable(variable) => variable,
            _ => return Some(Storage::Fixed(Space::Global, address::of_function(item))),
        };
        if variable.space == Space::Shared && !self.shared.contains_key(&item) {
            let address = self.new_shared(variable);
            self.shared.insert(item, address);
        }
        let address = self
            .symbols
            .variable_address(item)
            .or(self.shared.get(&item).copied())?;
        Some(Storage::Fixed(variable.space, address))
    }
}

/// Where a variable lies.
#[derive(Clone, Copy)]
pub enum Storage {
    Fixed(Space, u64),
    /// Local variables, and the parameters of calls, lie in the function's frame.
    Frame {
        offset: u64,
        size: u64,
    },
}
