//! A whole PTX file, and its variables.

use crate::{Function, Linkage, SourceFile, Space, Type};

/// A PTX file.
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// The `//` lines that open the file.
    pub banner: Vec<String>,
    pub version: Version,
    /// What follows `.target`: `sm_80`, or `sm_80, debug`.
    pub target: String,
    /// The width of an address in bits.
    pub address_size: u32,
    /// PTX wants each name declared before it is used.
    pub items: Vec<Item>,
    pub files: Vec<SourceFile>,
}

/// The version of the PTX ISA that a file needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

/// Something at the top level of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Function(Function),
    Variable(Variable),
    /// `.alias name, target;`
    Alias {
        name: String,
        target: String,
    },
    /// Text that we keep but do not look into, such as a `.section` of debug information.
    Verbatim(String),
}

/// A variable or a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub linkage: Option<Linkage>,
    pub space: Space,
    /// `.attribute(.managed)`
    pub managed: bool,
    pub align: Option<u32>,
    /// 2 or 4 for a vector, and otherwise 1.
    pub lanes: u8,
    pub ty: Type,
    pub pointer: Option<PointerAttribute>,
    pub name: String,
    /// The array's dimensions; `None` is `[]`.
    pub dimensions: Vec<Option<u64>>,
    pub initializer: Option<Initializer>,
}

/// `.ptr .global .align 16`: what a kernel parameter points to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointerAttribute {
    pub space: Option<Space>,
    pub align: Option<u32>,
}

/// A variable's first value. What a list leaves out is zero.
#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    Int(i64),
    /// The bits of a float.
    F32(u32),
    /// The bits of a double.
    F64(u64),
    /// `name+offset`, or `generic(name)+offset`.
    Address {
        name: String,
        generic: bool,
        offset: i64,
    },
    /// `0xFF00(value)`: the byte of an address that the mask selects.
    Masked(u64, Box<Initializer>),
    /// `{1, 2, 3}` for an array of bytes, stored compactly.
    Bytes(Vec<u8>),
    List(Vec<Initializer>),
}

impl Module {
    /// An empty file with 64-bit addresses.
    pub fn new(version: Version, target: impl Into<String>) -> Self {
        Self {
            banner: Vec::new(),
            version,
            target: target.into(),
            address_size: 64,
            items: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Every function, declarations included.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.items.iter().filter_map(|item| match item {
            Item::Function(function) => Some(function),
            _ => None,
        })
    }

    /// The variables at the top level.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.items.iter().filter_map(|item| match item {
            Item::Variable(variable) => Some(variable),
            _ => None,
        })
    }
}

impl Version {
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }
}

impl Variable {
    /// `.space .ty name`
    pub fn scalar(space: Space, ty: Type, name: impl Into<String>) -> Self {
        Self {
            linkage: None,
            space,
            managed: false,
            align: None,
            lanes: 1,
            ty,
            pointer: None,
            name: name.into(),
            dimensions: Vec::new(),
            initializer: None,
        }
    }

    /// `.space .align A .b8 name[size]`, or `name[]` with no size.
    pub fn bytes(space: Space, align: u32, name: impl Into<String>, size: Option<u64>) -> Self {
        Self {
            align: Some(align),
            dimensions: vec![size],
            ..Self::scalar(space, Type::B8, name)
        }
    }

    /// The size in bytes of one element of the array, or of the scalar.
    pub fn element_size(&self) -> u64 {
        u64::from(self.ty.bytes()) * u64::from(self.lanes)
    }

    /// The size in bytes. An open dimension takes its length from the initialiser, or is empty.
    pub fn size(&self) -> u64 {
        let open_length = match &self.initializer {
            Some(Initializer::Bytes(bytes)) => bytes.len() as u64,
            Some(Initializer::List(elements)) => elements.len() as u64,
            _ => 0,
        };
        let lengths = self
            .dimensions
            .iter()
            .map(|length| length.unwrap_or(open_length));
        lengths.fold(self.element_size(), u64::saturating_mul)
    }

    /// The stated alignment, or else the natural one.
    pub fn alignment(&self) -> u64 {
        self.align.map_or(self.element_size(), u64::from).max(1)
    }
}
