//! A module: its functions' declarations and bodies, and its variables.

use crate::{Align, Effects, Function, Space, Type};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

/// A function of the module, defined or only declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FuncId(u32);
entity_impl!(FuncId, "function");

/// A variable of the module.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

/// Something that has an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    Function(FuncId),
    Global(GlobalId),
}

/// One translation unit. The fields are apart so that a pass can edit a body while it reads the symbols.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub symbols: Symbols,
    /// `None` for a function that is only declared.
    pub bodies: SecondaryMap<FuncId, Option<Function>>,
}

impl Module {
    pub fn declare(&mut self, declaration: Declaration) -> FuncId {
        self.symbols.functions.push(declaration)
    }

    /// Gives `body` to the function that it was made for.
    pub fn define(&mut self, body: Function) {
        let id = body.id();
        self.bodies[id] = Some(body);
    }

    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.symbols.globals.push(global)
    }

    pub fn body(&self, id: FuncId) -> Option<&Function> {
        self.bodies[id].as_ref()
    }

    /// The defined functions, in the order of their declarations.
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.bodies.values().flatten()
    }

    /// Takes a symbol that nothing refers to out of the module. Other ids stay as they are.
    pub fn remove(&mut self, symbol: Symbol) {
        match symbol {
            Symbol::Function(id) => {
                self.bodies[id] = None;
                self.symbols.removed_functions[id] = true;
            }
            Symbol::Global(id) => self.symbols.removed_globals[id] = true,
        }
    }
}

/// Everything at module level that a body can refer to. Index it with a `FuncId` or a `GlobalId`.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    functions: PrimaryMap<FuncId, Declaration>,
    globals: PrimaryMap<GlobalId, Global>,
    removed_functions: SecondaryMap<FuncId, bool>,
    removed_globals: SecondaryMap<GlobalId, bool>,
    /// The paths of the source files that locations refer to.
    pub files: Vec<String>,
}

impl Symbols {
    pub fn functions(&self) -> impl Iterator<Item = (FuncId, &Declaration)> {
        self.functions
            .iter()
            .filter(|&(id, _)| !self.removed_functions[id])
    }

    pub fn globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals
            .iter()
            .filter(|&(id, _)| !self.removed_globals[id])
    }

    pub fn is_removed(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::Function(id) => self.removed_functions[id],
            Symbol::Global(id) => self.removed_globals[id],
        }
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        match symbol {
            Symbol::Function(id) => &self[id].name,
            Symbol::Global(id) => &self[id].name,
        }
    }

    /// The type of the symbol's address.
    pub fn address_type(&self, symbol: Symbol) -> Type {
        match symbol {
            Symbol::Function(_) => Type::PTR,
            Symbol::Global(id) => Type::Ptr(self[id].space),
        }
    }
}

impl std::ops::Index<FuncId> for Symbols {
    type Output = Declaration;
    fn index(&self, id: FuncId) -> &Declaration {
        &self.functions[id]
    }
}

impl std::ops::IndexMut<FuncId> for Symbols {
    fn index_mut(&mut self, id: FuncId) -> &mut Declaration {
        &mut self.functions[id]
    }
}

impl std::ops::Index<GlobalId> for Symbols {
    type Output = Global;
    fn index(&self, id: GlobalId) -> &Global {
        &self.globals[id]
    }
}

impl std::ops::IndexMut<GlobalId> for Symbols {
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id]
    }
}

/// What callers know of a function.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The mangled name.
    pub name: String,
    pub signature: Signature,
    /// A kernel is kept whatever its linkage.
    pub is_kernel: bool,
    pub linkage: Linkage,
    pub inlining: Inlining,
    pub launch_bounds: LaunchBounds,
    /// What a call may do: anything, until the `function-attrs` pass learns better.
    pub effects: Effects,
    /// That pass has seen a barrier in it or in a callee, which `effects` may merely fear. Only warnings use this.
    pub holds_barrier: bool,
}

impl Declaration {
    /// An external function that is not a kernel, and about which nothing is known.
    pub fn new(name: impl Into<String>, signature: Signature) -> Declaration {
        Declaration {
            name: name.into(),
            signature,
            is_kernel: false,
            linkage: Linkage::External,
            inlining: Inlining::Default,
            launch_bounds: LaunchBounds::default(),
            effects: Effects::UNKNOWN,
            holds_barrier: false,
        }
    }
}

/// Who can see a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Other modules and the host.
    External,
    /// Like `External`, but other modules may hold the same definition: templates and inline functions.
    Weak,
    /// This module alone.
    Internal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    Default,
    /// `__forceinline__`
    Always,
    /// A function of the built-in headers. It is like `Always`, but many calls of a large one may share it.
    Library,
    /// `__noinline__`
    Never,
}

/// `__launch_bounds__` and its kin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaunchBounds {
    /// The most threads in a block, over all three dimensions.
    pub max_threads: Option<u32>,
    pub min_blocks: Option<u32>,
    pub max_registers: Option<u32>,
    pub cluster_size: Option<[u32; 3]>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Param>,
    /// Several results are returned as a struct in which each has its natural alignment.
    pub results: Vec<Type>,
    /// How a single result narrower than 32 bits is widened.
    pub result_extension: Extension,
}

impl Signature {
    pub fn new(params: &[Type], results: &[Type]) -> Signature {
        Signature {
            params: params.iter().map(|&ty| Param::new(ty)).collect(),
            results: results.to_vec(),
            result_extension: Extension::None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub ty: Type,
    /// The parameter is a generic pointer to the callee's own copy of a struct of this shape.
    pub by_value: Option<Shape>,
    pub extension: Extension,
    /// `__restrict__`
    pub no_alias: bool,
    /// The function never writes through it.
    pub read_only: bool,
    /// No copy of the pointer outlives the call.
    pub no_capture: bool,
}

impl Param {
    pub fn new(ty: Type) -> Param {
        Param {
            ty,
            by_value: None,
            extension: Extension::None,
            no_alias: false,
            read_only: false,
            no_capture: false,
        }
    }
}

/// How an integer narrower than 32 bits is widened when it is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    #[default]
    None,
    Zero,
    Sign,
}

/// The size and alignment of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub size: u64,
    pub align: Align,
}

impl Shape {
    /// Whether `part`, at `offset` in an object of this shape, lies inside it and is aligned.
    pub fn holds(self, offset: i64, part: Shape) -> bool {
        u64::try_from(offset).is_ok_and(|start| start.saturating_add(part.size) <= self.size)
            && self.align.at_offset(offset) >= part.align
    }
}

/// A variable in global, shared or constant memory.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub space: Space,
    pub shape: Shape,
    pub linkage: Linkage,
    pub contents: Contents,
    /// Nothing ever writes it, not even the host, so loads fold to its initialiser.
    pub is_immutable: bool,
    /// A `__device__` or `__constant__` variable: the host can read and write it by name, so it is
    /// kept though unused, whatever its linkage.
    pub host_visible: bool,
    /// `__managed__`
    pub is_managed: bool,
}

/// What a variable holds when a kernel starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// It is defined elsewhere; in shared memory, an `extern __shared__` array.
    Imported,
    /// Shared memory.
    Unset,
    Data(Initializer),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Initializer {
    /// The first bytes of the variable; the rest are zero.
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub relocations: Vec<Relocation>,
}

/// Eight bytes of an initialiser that hold the generic address of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    pub target: Symbol,
    pub addend: i64,
}
