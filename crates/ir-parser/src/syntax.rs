//! The syntax tree of LLVM IR text. Names and strings are still as they were written.

pub enum Item<'text> {
    NamedType(&'text str, Type<'text>),
    Variable(Variable<'text>),
    Function(Function<'text>),
    AttributeGroup(u32, Vec<Attribute<'text>>),
    Metadata(u32, Metadata<'text>),
    NamedMetadata(&'text str, Metadata<'text>),
    Ignored,
}

pub struct Variable<'text> {
    pub offset: usize,
    pub name: &'text str,
    pub attributes: Vec<Attribute<'text>>,
    pub is_constant: bool,
    pub ty: Type<'text>,
    pub initializer: Option<Value<'text>>,
}

pub struct Function<'text> {
    pub offset: usize,
    pub name: &'text str,
    /// The function's own, and its result's.
    pub attributes: Vec<Attribute<'text>>,
    pub result: Type<'text>,
    pub params: Vec<Operand<'text>>,
    pub body: Option<Vec<Line<'text>>>,
}

pub enum Line<'text> {
    Label(&'text str),
    Instruction(Instruction<'text>),
}

/// Every instruction has this one shape; its opcode says what the operands mean.
#[derive(Default)]
pub struct Instruction<'text> {
    pub offset: usize,
    pub result: Option<&'text str>,
    pub opcode: &'text str,
    /// Flags, predicates, orderings, alignment and metadata, wherever they stood.
    pub attributes: Vec<Attribute<'text>>,
    pub operands: Vec<Operand<'text>>,
    /// A phi's inputs.
    pub inputs: Vec<(Value<'text>, &'text str)>,
}

/// What can follow a comma at the end of an instruction.
pub enum Extra<'text> {
    Operand(Operand<'text>),
    Attribute(Attribute<'text>),
    Input(Value<'text>, &'text str),
}

impl<'text> Instruction<'text> {
    pub fn new(
        opcode: &'text str,
        attributes: Vec<Attribute<'text>>,
        operands: Vec<Operand<'text>>,
    ) -> Self {
        Instruction {
            opcode,
            attributes,
            operands,
            ..Instruction::default()
        }
    }

    pub fn with(mut self, extras: impl IntoIterator<Item = Extra<'text>>) -> Self {
        for extra in extras {
            match extra {
                Extra::Operand(operand) => self.operands.push(operand),
                Extra::Attribute(attribute) => self.attributes.push(attribute),
                Extra::Input(value, block) => self.inputs.push((value, block)),
            }
        }
        self
    }
}

/// A type and a value, or a type alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand<'text> {
    pub ty: Type<'text>,
    pub attributes: Vec<Attribute<'text>>,
    pub value: Value<'text>,
}

impl<'text> Operand<'text> {
    pub fn new(ty: Type<'text>, value: Value<'text>) -> Self {
        Operand {
            ty,
            attributes: Vec::new(),
            value,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type<'text> {
    /// `i32`, `float`, `void`, `label` and so on.
    Simple(&'text str),
    Pointer(i128),
    Named(&'text str),
    Array(i128, Box<Type<'text>>),
    Vector(i128, Box<Type<'text>>),
    Struct {
        fields: Vec<Type<'text>>,
        is_packed: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'text> {
    Absent,
    Local(&'text str),
    Global(&'text str),
    Integer(i128),
    Float(&'text str),
    /// `true`, `null`, `poison` and so on.
    Simple(&'text str),
    Bytes(&'text str),
    /// An array, a struct or a vector.
    Aggregate(Vec<Operand<'text>>),
    Splat(Box<Operand<'text>>),
    Cast(&'text str, Box<Operand<'text>>),
    /// The type that is indexed, the base, and the indices.
    ElementPointer(Vec<Operand<'text>>),
    Asm {
        text: &'text str,
        constraints: &'text str,
        attributes: Vec<Attribute<'text>>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attribute<'text> {
    /// A word or a quoted key, and what it has in parentheses or after `=`.
    Word(&'text str, &'text str),
    Align(i128),
    Space(i128),
    ByValue(Type<'text>),
    Group(u32),
    Metadata(&'text str, u32),
}

impl<'text> Attribute<'text> {
    pub fn name(&self) -> &'text str {
        match self {
            Attribute::Word(name, _) => name,
            _ => "",
        }
    }
}

pub enum Metadata<'text> {
    Node(Vec<Metadata<'text>>),
    Reference(u32),
    String(&'text str),
    Integer(i128),
    Global(&'text str),
    Other,
}

/// Questions about a list of attributes.
pub trait Attributes<'text> {
    fn argument(&self, name: &str) -> Option<&'text str>;
    fn has(&self, name: &str) -> bool {
        self.argument(name).is_some()
    }
    /// The first word that `read` makes sense of.
    fn keyword<T>(&self, read: impl Fn(&str) -> Option<T>) -> Option<T>;
    fn align(&self) -> Option<warpcc_ir::Align>;
    fn space(&self) -> i128;
    fn metadata(&self, name: &str) -> Option<u32>;
}

impl<'text> Attributes<'text> for [Attribute<'text>] {
    fn argument(&self, wanted: &str) -> Option<&'text str> {
        self.iter().find_map(|attribute| match *attribute {
            Attribute::Word(name, argument) if name == wanted => Some(argument.trim_matches('"')),
            _ => None,
        })
    }

    fn keyword<T>(&self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.iter().find_map(|attribute| read(attribute.name()))
    }

    fn align(&self) -> Option<warpcc_ir::Align> {
        self.iter().find_map(|attribute| match *attribute {
            Attribute::Align(bytes) => Some(warpcc_ir::Align::of_bytes(bytes as u64)),
            _ => None,
        })
    }

    fn space(&self) -> i128 {
        let number = |attribute: &Attribute<'_>| {
            if let Attribute::Space(number) = attribute {
                Some(*number)
            } else {
                None
            }
        };
        self.iter().find_map(number).unwrap_or(0)
    }

    fn metadata(&self, wanted: &str) -> Option<u32> {
        self.iter().find_map(|attribute| match *attribute {
            Attribute::Metadata(name, node) if name == wanted => Some(node),
            _ => None,
        })
    }
}
