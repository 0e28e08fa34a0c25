//! Kernels and device functions, with the registers, labels and names that they own.

use crate::{Instruction, Linkage, Modifier, Opcode, Type, Variable};

/// A kernel or a device function.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub kind: FunctionKind,
    pub linkage: Option<Linkage>,
    pub name: String,
    pub results: Vec<Variable>,
    pub params: Vec<Variable>,
    pub directives: Vec<Directive>,
    /// Empty for a declaration, since even the shortest definition holds a `ret`.
    pub body: Vec<Statement>,
    banks: Vec<RegisterBank>,
    labels: Vec<Option<Name>>,
    /// Every name, end to end; `name_ends` says where each stops.
    name_text: String,
    name_ends: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// `.entry`: a kernel.
    Entry,
    /// `.func`
    Func,
}

/// A directive between the parameters and the body: `.maxntid 256, 1, 1` or `.noreturn`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    /// Without its dot.
    pub name: String,
    pub values: Vec<u32>,
}

/// One line of a body.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Instruction(Instruction),
    Label(Label),
    /// `{`: what is declared after it lasts until the matching [`Statement::Close`].
    Open,
    /// `}`
    Close,
    /// A `.local`, `.shared` or `.param` variable.
    Variable(Box<Variable>),
    /// The `.reg` line of a bank made by [`Function::new_bank`].
    Registers(Bank),
    /// `label: .callprototype ...`, which an indirect `call` names as its last operand.
    Prototype(Label, Box<Prototype>),
    /// `label: .branchtargets ...`, the table of a `brx.idx`.
    BranchTargets(Label, Vec<Label>),
    /// `.loc`: where the instructions after it came from.
    Location(Location),
    /// `.pragma "text";`
    Pragma(String),
    /// Inline assembly with its operands filled in by [`Function::write_operand`].
    /// To look inside it, print the module and parse the text.
    Asm(String),
}

/// The signature of an indirect call. Its variables are all named `_`.
#[derive(Clone, Debug, PartialEq)]
pub struct Prototype {
    pub results: Vec<Variable>,
    pub params: Vec<Variable>,
    pub no_return: bool,
}

/// A place in the source; `file` is the index of a [`crate::SourceFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// The operands of a `.loc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub position: Position,
    /// The `.debug_str` label that names the inlined function, and where it was called.
    pub inlined_at: Option<(Name, Position)>,
}

/// A string that belongs to one function. Two `Name`s may have the same text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

/// A branch target in one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);

/// Identifies a [`RegisterBank`] of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bank(u32);

/// A virtual register: `%r7` is index 7 of the bank `%r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register {
    pub bank: Bank,
    pub index: u32,
}

/// The registers of one declaration: `.reg .b32 %r<9>` or `.reg .pred p`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterBank {
    pub ty: Type,
    /// 2 or 4 for a vector register, and otherwise 1.
    pub lanes: u8,
    pub name: Name,
    /// `None` for a single register, whose name carries no number.
    pub count: Option<u32>,
}

/// The banks that [`Function::new_register`] draws from. Every function starts with them.
const STANDARD_BANKS: [(Type, &str); 7] = [
    (Type::Pred, "%p"),
    (Type::B16, "%rs"),
    (Type::F32, "%f"),
    (Type::B32, "%r"),
    (Type::F64, "%fd"),
    (Type::B64, "%rd"),
    (Type::B128, "%rq"),
];

impl Function {
    pub fn new(kind: FunctionKind, name: impl Into<String>) -> Self {
        let mut function = Self {
            kind,
            linkage: None,
            name: name.into(),
            results: Vec::new(),
            params: Vec::new(),
            directives: Vec::new(),
            body: Vec::new(),
            banks: Vec::new(),
            labels: Vec::new(),
            name_text: String::new(),
            name_ends: Vec::new(),
        };
        for (ty, prefix) in STANDARD_BANKS {
            let name = function.new_name(prefix);
            function.new_bank(RegisterBank {
                ty,
                lanes: 1,
                name,
                count: Some(0),
            });
        }
        function
    }

    /// The same signature with no body: what must precede a call that comes before the definition.
    #[must_use]
    pub fn declaration(&self) -> Self {
        let mut declaration = Self::new(self.kind, self.name.clone());
        declaration.linkage = self.linkage;
        declaration.results.clone_from(&self.results);
        declaration.params.clone_from(&self.params);
        declaration.directives.clone_from(&self.directives);
        declaration
    }

    pub fn is_declaration(&self) -> bool {
        self.body.is_empty()
    }

    /// Appends an instruction or another statement to the body.
    pub fn push(&mut self, statement: impl Into<Statement>) {
        self.body.push(statement.into());
    }

    /// The instructions of the body, in order.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Instruction(instruction) => Some(instruction),
            _ => None,
        })
    }

    /// A fresh register that can hold a `ty`, which the printer declares. Bytes get 16 bits.
    pub fn new_register(&mut self, ty: Type) -> Register {
        let class = match (ty, ty.bits()) {
            (Type::Pred | Type::F32 | Type::F64, _) => ty,
            (_, 8 | 16) => Type::B16,
            (_, 32) => Type::B32,
            (_, 64) => Type::B64,
            _ => Type::B128,
        };
        let bank = STANDARD_BANKS.iter().position(|&(ty, _)| ty == class);
        let bank = bank.expect("every class has a standard bank");
        let count = self.banks[bank].count.get_or_insert(0);
        let index = (*count).max(1);
        *count = index + 1;
        Register {
            bank: Bank(bank as u32),
            index,
        }
    }

    /// Adds registers that the caller declares, with a [`Statement::Registers`] or as a parameter.
    pub fn new_bank(&mut self, bank: RegisterBank) -> Bank {
        self.banks.push(bank);
        Bank(self.banks.len() as u32 - 1)
    }

    pub fn bank(&self, bank: Bank) -> &RegisterBank {
        &self.banks[bank.index()]
    }

    /// All banks, in the order of [`Bank::index`].
    pub fn banks(&self) -> &[RegisterBank] {
        &self.banks
    }

    pub(crate) fn standard_banks(&self) -> &[RegisterBank] {
        &self.banks[..STANDARD_BANKS.len()]
    }

    /// The type that a register was declared with.
    pub fn register_type(&self, register: Register) -> Type {
        self.bank(register.bank).ty
    }

    /// A fresh label, printed as `$L__BB` and its number. [`Statement::Label`] places it.
    pub fn new_label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as u32 - 1)
    }

    /// A fresh label that prints as `text`, which must be unique in its scope.
    pub fn new_named_label(&mut self, text: &str) -> Label {
        let name = self.new_name(text);
        self.labels.push(Some(name));
        Label(self.labels.len() as u32 - 1)
    }

    pub fn label_count(&self) -> usize {
        self.labels.len()
    }

    pub(crate) fn label_name(&self, label: Label) -> Option<Name> {
        self.labels[label.index()]
    }

    /// Stores a string for operands to refer to. It is appended to one buffer, so this is cheap.
    pub fn new_name(&mut self, text: &str) -> Name {
        self.name_text.push_str(text);
        self.name_ends.push(self.name_text.len() as u32);
        Name(self.name_ends.len() as u32 - 1)
    }

    pub fn text(&self, name: Name) -> &str {
        let index = name.0 as usize;
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.name_ends[previous]);
        &self.name_text[start as usize..self.name_ends[index] as usize]
    }

    /// An instruction with no operands yet, from its whole mnemonic: `"shfl.sync.up.b32"`.
    pub fn instruction(&mut self, mnemonic: &str) -> Instruction {
        let mut words = mnemonic.split('.');
        let first = words.next().unwrap_or_default();
        let opcode =
            Opcode::from_text(first).unwrap_or_else(|| Opcode::Other(self.new_name(first)));
        let modifiers = words.map(|word| {
            Modifier::from_text(word).unwrap_or_else(|| Modifier::Other(self.new_name(word)))
        });
        Instruction::new(opcode).with_all(modifiers)
    }

    pub fn opcode_text(&self, opcode: Opcode) -> &str {
        match opcode {
            Opcode::Other(name) => self.text(name),
            _ => opcode
                .fixed_text()
                .expect("only `Other` has no fixed spelling"),
        }
    }

    /// How a modifier is spelt, without its dot.
    pub fn modifier_text(&self, modifier: Modifier) -> &str {
        match modifier {
            Modifier::Type(ty) => ty.text(),
            Modifier::Space(space) => space.text(),
            Modifier::Comparison(comparison) => comparison.text(),
            Modifier::Other(name) => self.text(name),
            _ => modifier
                .fixed_text()
                .expect("the variants without data have fixed spellings"),
        }
    }
}

impl Directive {
    pub fn new(name: &str, values: impl Into<Vec<u32>>) -> Self {
        Self {
            name: name.to_owned(),
            values: values.into(),
        }
    }
}

impl Label {
    /// Labels are numbered from 0 in each function.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Bank {
    /// Banks are numbered from 0 in each function.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Instruction> for Statement {
    fn from(instruction: Instruction) -> Self {
        Self::Instruction(instruction)
    }
}

impl From<Variable> for Statement {
    fn from(variable: Variable) -> Self {
        Self::Variable(Box::new(variable))
    }
}

impl From<Position> for Statement {
    fn from(position: Position) -> Self {
        Self::Location(Location {
            position,
            inlined_at: None,
        })
    }
}
