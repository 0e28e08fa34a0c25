//! PTX as a typed tree, and its printer.
//!
//! The back end builds this tree, the parser reads anyone's PTX into it, and the simulator runs
//! it. The tree knows PTX's shape, not its rules: any opcode may carry any modifiers and operands.
//! A [`Function`] owns its registers, labels and names, so functions can be built in parallel.
//!
//! ```
//! use warpcc_ptx::{Function, FunctionKind, Instruction, Item, Modifier, Module, Opcode, Type, Version};
//!
//! let mut kernel = Function::new(FunctionKind::Entry, "square");
//! let (x, y) = (kernel.new_register(Type::F32), kernel.new_register(Type::F32));
//! kernel.push(Instruction::new(Opcode::Mov).with(Type::F32).arg(x).arg(1.5f32));
//! kernel.push(Instruction::new(Opcode::Mul).with(Modifier::Rn).with(Type::F32).args([y, x, x]));
//! kernel.push(Instruction::new(Opcode::Ret));
//!
//! let mut module = Module::new(Version::new(6, 3), "sm_75");
//! module.items.push(Item::Function(kernel));
//! assert!(module.to_text().contains("mul.rn.f32 \t%f2, %f1, %f1;"));
//! ```

mod function;
mod instruction;
mod module;
mod print;
mod source_file;
mod words;

pub use function::{
    Bank, Directive, Function, FunctionKind, Label, Location, Name, Position, Prototype, Register,
    RegisterBank, Statement,
};
pub use instruction::{Base, Guard, Instruction, Operand};
pub use module::{Initializer, Item, Module, PointerAttribute, Variable, Version};
pub use source_file::SourceFile;
pub use words::{Comparison, Linkage, Modifier, Opcode, Space, SpecialRegister, Type};
