//! Turns the tree into text. It appends to one string, and avoids `format!`, which is slow.

use std::fmt::{self, Write};

use crate::{
    Base, Function, FunctionKind, Initializer, Instruction, Item, Label, Linkage, Location, Module,
    Operand, Position, Prototype, Register, RegisterBank, Statement, Variable,
};

impl Module {
    /// The text of the file.
    pub fn to_text(&self) -> String {
        let statements: usize = self.functions().map(|function| function.body.len()).sum();
        let mut out = String::with_capacity(256 + 36 * statements);
        Printer { out: &mut out }.module(self);
        out
    }
}

impl fmt::Display for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_text())
    }
}

impl Function {
    /// Appends the text of one of this function's operands.
    pub fn write_operand(&self, out: &mut String, operand: &Operand) {
        Printer { out }.operand(self, operand);
    }

    /// Appends the text of one of this function's instructions, without indentation or newline.
    pub fn write_instruction(&self, out: &mut String, instruction: &Instruction) {
        Printer { out }.instruction(self, instruction);
    }
}

struct Printer<'a> {
    out: &'a mut String,
}

impl Printer<'_> {
    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    fn formatted(&mut self, arguments: fmt::Arguments<'_>) -> &mut Self {
        self.out
            .write_fmt(arguments)
            .expect("writing to a string cannot fail");
        self
    }

    fn separated<T>(
        &mut self,
        items: &[T],
        separator: &str,
        print: impl Fn(&mut Self, &T),
    ) -> &mut Self {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.text(separator);
            }
            print(self, item);
        }
        self
    }

    fn module(&mut self, module: &Module) {
        for line in &module.banner {
            self.text(if line.is_empty() { "//" } else { "// " })
                .text(line)
                .text("\n");
        }
        if !module.banner.is_empty() {
            self.text("\n");
        }
        self.text(".version ")
            .number(module.version.major)
            .text(".")
            .number(module.version.minor);
        self.text("\n.target ").text(&module.target);
        self.text("\n.address_size ")
            .number(module.address_size)
            .text("\n");
        let mut after_variable = false;
        for item in &module.items {
            let is_variable = matches!(item, Item::Variable(_));
            if !(is_variable && after_variable) {
                self.text("\n");
            }
            after_variable = is_variable;
            self.item(item);
        }
        for file in &module.files {
            self.text("\t.file\t").number(file.index).text(" \"");
            self.text(&file.escaped_path()).text("\"\n");
        }
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Function(function) => self.function(function),
            Item::Variable(variable) => self.variable(variable).text(";\n"),
            Item::Alias { name, target } => self
                .text(".alias ")
                .text(name)
                .text(", ")
                .text(target)
                .text(";\n"),
            Item::Verbatim(text) => self.text(text).text("\n"),
        };
    }

    fn linkage(&mut self, linkage: Option<Linkage>) -> &mut Self {
        match linkage {
            Some(linkage) => self.text(".").text(linkage.text()).text(" "),
            None => self,
        }
    }

    fn align(&mut self, align: Option<u32>) -> &mut Self {
        match align {
            Some(align) => self.text(" .align ").number(align),
            None => self,
        }
    }

    fn variable(&mut self, variable: &Variable) -> &mut Self {
        self.linkage(variable.linkage)
            .text(".")
            .text(variable.space.text());
        if variable.managed {
            self.text(" .attribute(.managed)");
        }
        self.align(variable.align);
        if variable.lanes > 1 {
            self.text(" .v").number(variable.lanes);
        }
        self.text(" .").text(variable.ty.text());
        if let Some(pointer) = variable.pointer {
            self.text(" .ptr");
            if let Some(space) = pointer.space {
                self.text(" .").text(space.text());
            }
            self.align(pointer.align);
        }
        self.text(" ").text(&variable.name);
        for dimension in &variable.dimensions {
            match *dimension {
                Some(length) => self.text("[").number(length).text("]"),
                None => self.text("[]"),
            };
        }
        match &variable.initializer {
            Some(initializer) => self.text(" = ").initializer(initializer),
            None => self,
        }
    }

    fn initializer(&mut self, initializer: &Initializer) -> &mut Self {
        match initializer {
            Initializer::Int(value) => self.number(*value),
            Initializer::F32(bits) => self.formatted(format_args!("0f{bits:08X}")),
            Initializer::F64(bits) => self.formatted(format_args!("0d{bits:016X}")),
            Initializer::Address {
                name,
                generic: false,
                offset,
            } => self.text(name).offset(*offset),
            Initializer::Address { name, offset, .. } => {
                self.text("generic(").text(name).text(")").offset(*offset)
            }
            Initializer::Masked(mask, value) => self
                .formatted(format_args!("0x{mask:X}("))
                .initializer(value)
                .text(")"),
            Initializer::Bytes(bytes) => self
                .text("{")
                .separated(bytes, ", ", |printer, &byte| _ = printer.number(byte))
                .text("}"),
            Initializer::List(elements) => self
                .text("{")
                .separated(elements, ", ", |printer, element| {
                    _ = printer.initializer(element)
                })
                .text("}"),
        }
    }

    fn variables(&mut self, variables: &[Variable], separator: &str) -> &mut Self {
        self.separated(variables, separator, |printer, variable| {
            _ = printer.variable(variable)
        })
    }

    fn function(&mut self, function: &Function) -> &mut Self {
        self.linkage(function.linkage).text(match function.kind {
            FunctionKind::Entry => ".entry ",
            FunctionKind::Func => ".func ",
        });
        if !function.results.is_empty() {
            self.text("(").variables(&function.results, ", ").text(") ");
        }
        self.text(&function.name).text("(");
        if !function.params.is_empty() {
            self.text("\n\t")
                .variables(&function.params, ",\n\t")
                .text("\n");
        }
        self.text(")");
        for directive in &function.directives {
            self.text("\n.").text(&directive.name);
            for (index, &value) in directive.values.iter().enumerate() {
                self.text(if index == 0 { " " } else { ", " }).number(value);
            }
        }
        if function.is_declaration() {
            return self.text(";\n");
        }
        self.text("\n{\n");
        let length = self.out.len();
        for bank in function.standard_banks() {
            if bank.count != Some(0) {
                self.bank(function, bank).text("\n");
            }
        }
        if self.out.len() > length {
            self.text("\n");
        }
        for statement in &function.body {
            self.statement(function, statement).text("\n");
        }
        self.text("}\n")
    }

    fn bank(&mut self, function: &Function, bank: &RegisterBank) -> &mut Self {
        self.text("\t.reg .");
        if bank.lanes > 1 {
            self.text("v").number(bank.lanes).text(" .");
        }
        self.text(bank.ty.text())
            .text(" \t")
            .text(function.text(bank.name));
        if let Some(count) = bank.count {
            self.text("<").number(count).text(">");
        }
        self.text(";")
    }

    fn statement(&mut self, function: &Function, statement: &Statement) -> &mut Self {
        match statement {
            Statement::Instruction(instruction) => {
                self.text("\t").instruction(function, instruction)
            }
            Statement::Label(label) => self.label(function, *label).text(":"),
            Statement::Open => self.text("\t{"),
            Statement::Close => self.text("\t}"),
            Statement::Variable(variable) => self.text("\t").variable(variable).text(";"),
            Statement::Registers(bank) => self.bank(function, function.bank(*bank)),
            Statement::Prototype(label, prototype) => {
                self.text("\t").label(function, *label).prototype(prototype)
            }
            Statement::BranchTargets(label, targets) => {
                self.text("\t")
                    .label(function, *label)
                    .text(": .branchtargets ");
                self.separated(targets, ", ", |printer, &target| {
                    _ = printer.label(function, target)
                })
                .text(";")
            }
            Statement::Location(location) => self.location(function, location),
            Statement::Pragma(text) => self.text("\t.pragma \"").text(text).text("\";"),
            Statement::Asm(text) => self
                .text("\t// begin inline asm\n\t")
                .text(text)
                .text("\n\t// end inline asm"),
        }
    }

    fn prototype(&mut self, prototype: &Prototype) -> &mut Self {
        self.text(": .callprototype ");
        if !prototype.results.is_empty() {
            self.text("(")
                .variables(&prototype.results, ", ")
                .text(") ");
        }
        self.text("_ (").variables(&prototype.params, ", ");
        self.text(if prototype.no_return {
            ") .noreturn;"
        } else {
            ");"
        })
    }

    fn location(&mut self, function: &Function, location: &Location) -> &mut Self {
        self.text("\t.loc\t").position(location.position);
        if let Some((name, position)) = location.inlined_at {
            self.text(", function_name ").text(function.text(name));
            self.text(", inlined_at ").position(position);
        }
        self
    }

    fn position(&mut self, position: Position) -> &mut Self {
        self.number(position.file)
            .text(" ")
            .number(position.line)
            .text(" ")
            .number(position.column)
    }

    fn label(&mut self, function: &Function, label: Label) -> &mut Self {
        match function.label_name(label) {
            Some(name) => self.text(function.text(name)),
            None => self.text("$L__BB").number(label.index()),
        }
    }

    fn instruction(&mut self, function: &Function, instruction: &Instruction) -> &mut Self {
        if let Some(guard) = instruction.guard {
            self.text(if guard.negated { "@!" } else { "@" });
            self.register(function, guard.predicate).text(" ");
        }
        self.text(function.opcode_text(instruction.opcode));
        for &modifier in &instruction.modifiers {
            self.text(".").text(function.modifier_text(modifier));
        }
        if !instruction.operands.is_empty() {
            self.text(" \t")
                .operands(function, &instruction.operands, ", ");
        }
        self.text(";")
    }

    fn register(&mut self, function: &Function, register: Register) -> &mut Self {
        let bank = function.bank(register.bank);
        self.text(function.text(bank.name));
        if bank.count.is_some() {
            self.number(register.index)
        } else {
            self
        }
    }

    /// PTX spells a negative offset `+-4`.
    fn offset(&mut self, offset: i64) -> &mut Self {
        if offset == 0 {
            self
        } else {
            self.text("+").number(offset)
        }
    }

    fn operands(
        &mut self,
        function: &Function,
        operands: &[Operand],
        separator: &str,
    ) -> &mut Self {
        self.separated(operands, separator, |printer, operand| {
            _ = printer.operand(function, operand)
        })
    }

    fn operand(&mut self, function: &Function, operand: &Operand) -> &mut Self {
        match *operand {
            Operand::Register(register) => self.register(function, register),
            Operand::Not(register) => self.text("!").register(function, register),
            Operand::Minus(register) => self.text("-").register(function, register),
            Operand::Part(register, part) => self
                .register(function, register)
                .text(".")
                .text(function.text(part)),
            Operand::Special(register) => self.text(register.text()),
            Operand::Int(value) => self.number(value),
            Operand::F32(bits) => self.formatted(format_args!("0f{bits:08X}")),
            Operand::F64(bits) => self.formatted(format_args!("0d{bits:016X}")),
            Operand::Symbol(name, offset) => self.text(function.text(name)).offset(offset),
            Operand::Label(label) => self.label(function, label),
            Operand::Address(base, offset) => {
                self.text("[").address(function, base, offset).text("]")
            }
            Operand::Vector(ref elements) => {
                self.text("{").operands(function, elements, ", ").text("}")
            }
            Operand::List(ref elements) => {
                self.text("(").operands(function, elements, ", ").text(")")
            }
            Operand::Pair(ref pair) => self.operands(function, &pair[..], "|"),
            Operand::Texel(ref parts) => self.text("[").operands(function, parts, ", ").text("]"),
            Operand::Sink => self.text("_"),
        }
    }

    fn address(&mut self, function: &Function, base: Base, offset: i64) -> &mut Self {
        match base {
            Base::Register(register) => self.register(function, register).offset(offset),
            Base::Symbol(name) => self.text(function.text(name)).offset(offset),
            Base::Absolute => self.number(offset),
        }
    }
}
