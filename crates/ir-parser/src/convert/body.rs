//! Converts a function's body.
//!
//! Blocks are converted in reverse post-order, not in the order of the text. A definition then
//! comes before all its uses but those in phis, whose inputs are filled in last.

use super::{Outcome, Tables};
use crate::Fault;
use crate::lexer::unescape_text;
use crate::syntax::{self, Attributes, Instruction, Line};
use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_ir::{
    Block, Builder, Flags, FuncId, Function, Location, Op, Position, Symbols, Type, Value,
};

/// What a name in the text stands for.
#[derive(Clone)]
pub enum Binding {
    /// One value, or the scalars of an aggregate.
    Scalars(Vec<Value>),
    Tuple(Value),
}

pub struct Body<'a, 'tree> {
    pub tables: &'a Tables<'tree>,
    pub symbols: &'a mut Symbols,
    pub func: Function,
    pub position: Position,
    pub location: Option<Location>,
    pub locals: FxHashMap<&'tree str, Binding>,
    pub labels: FxHashMap<String, Block>,
    pub scopes: FxHashMap<u32, u32>,
    pub phis: Vec<(&'tree Instruction<'tree>, Vec<Value>)>,
}

type BlockText<'tree> = Vec<&'tree Instruction<'tree>>;

pub fn convert<'tree>(
    tables: &Tables<'tree>,
    symbols: &mut Symbols,
    id: FuncId,
    function: &'tree syntax::Function<'tree>,
    lines: &'tree [Line<'tree>],
) -> Result<Function, Fault> {
    let mut func = Function::new(id, &symbols[id].signature);
    let denormals = tables
        .expand_groups(&function.attributes)
        .argument("denormal-fp-math-f32");
    func.flushes_denormals = denormals.is_some_and(|mode| mode.starts_with("preserve-sign"));
    let position = Position::End(func.entry());
    let (locals, labels, scopes, phis) = Default::default();
    let mut body = Body {
        tables,
        symbols,
        func,
        position,
        location: None,
        locals,
        labels,
        scopes,
        phis,
    };
    let at_heading = |message| (function.offset, message);
    let texts = body.create_blocks(function, lines).map_err(at_heading)?;
    for block in body.conversion_order(&texts).map_err(at_heading)? {
        body.position = Position::End(block);
        for &instruction in &texts[&block] {
            body.instruction(instruction, block)
                .map_err(|message| (instruction.offset, message))?;
        }
    }
    for (instruction, phis) in std::mem::take(&mut body.phis) {
        body.fill_phis(instruction, &phis)
            .map_err(|message| (instruction.offset, message))?;
    }
    Ok(body.func)
}

impl<'tree> Body<'_, 'tree> {
    /// Binds the parameters and the labels, and sorts the instructions into their blocks.
    fn create_blocks(
        &mut self,
        function: &syntax::Function<'tree>,
        lines: &'tree [Line<'tree>],
    ) -> Outcome<FxHashMap<Block, BlockText<'tree>>> {
        let mut numbered = 0;
        for (param, value) in function.params.iter().zip(self.func.params().to_vec()) {
            let name = if let syntax::Value::Local(name) = param.value {
                name
            } else {
                ""
            };
            numbered += usize::from(is_number(name));
            self.bind(name, Binding::Scalars(vec![value]))?;
        }
        let mut block = self.func.entry();
        let mut texts: FxHashMap<Block, BlockText<'tree>> = FxHashMap::default();
        if !matches!(lines.first(), Some(Line::Label(_))) {
            self.labels.insert(numbered.to_string(), block);
        }
        for (index, line) in lines.iter().enumerate() {
            match line {
                Line::Instruction(instruction) => texts.entry(block).or_default().push(instruction),
                Line::Label(label) => {
                    block = if index == 0 {
                        block
                    } else {
                        self.func.append_block("")
                    };
                    self.func.set_block_name(
                        block,
                        if is_number(label) {
                            String::new()
                        } else {
                            unescape_text(label)
                        },
                    );
                    if self.labels.insert((*label).to_owned(), block).is_some() {
                        return Err(format!("the label `{label}` is defined twice"));
                    }
                }
            }
        }
        Ok(texts)
    }

    /// Finds the order with stand-in terminators, which it then removes. Unreachable blocks come last.
    fn conversion_order(
        &mut self,
        texts: &FxHashMap<Block, BlockText<'tree>>,
    ) -> Outcome<Vec<Block>> {
        let blocks: Vec<Block> = self.func.blocks().collect();
        for &block in &blocks {
            let last = texts
                .get(&block)
                .and_then(|text| text.last())
                .ok_or("a block is empty")?;
            let targets = self.targets(last)?;
            self.func.set_terminator(block, Op::Switch, &[], &targets);
        }
        let mut order = self.func.reverse_post_order();
        let reachable: FxHashSet<Block> = order.iter().copied().collect();
        order.extend(blocks.iter().filter(|block| !reachable.contains(block)));
        for &block in blocks.iter().rev() {
            self.func.erase(self.func.terminator(block));
        }
        Ok(order)
    }

    pub fn block(&self, label: &str) -> Outcome<Block> {
        self.labels
            .get(label)
            .copied()
            .ok_or_else(|| format!("the label `%{label}` is not defined"))
    }

    /// The blocks that an instruction names as `label %x`.
    pub fn targets(&self, instruction: &Instruction<'tree>) -> Outcome<Vec<Block>> {
        let labels =
            instruction
                .operands
                .iter()
                .filter_map(|operand| match (&operand.ty, &operand.value) {
                    (syntax::Type::Simple("label"), syntax::Value::Local(label)) => {
                        Some(self.block(label))
                    }
                    _ => None,
                });
        labels.collect()
    }

    fn instruction(&mut self, instruction: &'tree Instruction<'tree>, block: Block) -> Outcome<()> {
        if self.func.is_terminated(block) {
            return Err("an instruction follows a terminator".to_owned());
        }
        self.location = self.source_location(instruction);
        let before = self.func.last_inst(block);
        let binding = self.convert(instruction)?;
        if let Some(last) = self
            .func
            .last_inst(block)
            .filter(|&last| Some(last) != before)
        {
            self.attach_metadata(last, instruction);
        }
        instruction
            .result
            .map_or(Ok(()), |name| self.bind(name, binding))
    }

    fn bind(&mut self, name: &'tree str, binding: Binding) -> Outcome<()> {
        let values = match &binding {
            Binding::Scalars(values) => &values[..],
            Binding::Tuple(value) => std::slice::from_ref(value),
        };
        // A name goes only to a value that has just been made, not to one that is merely passed on.
        if let &[value] = values
            && !is_number(name)
            && self.func.name(value).is_none()
            && (matches!(self.func.op(value), Op::Param(_)) || self.is_newest(value))
        {
            self.func.set_name(value, unescape_text(name));
        }
        match self.locals.insert(name, binding) {
            Some(_) if !name.is_empty() => Err(format!("`%{name}` is defined twice")),
            _ => Ok(()),
        }
    }

    fn is_newest(&self, value: Value) -> bool {
        matches!(self.position, Position::End(block) if self.func.last_inst(block) == Some(value))
    }

    fn fill_phis(&mut self, instruction: &Instruction<'tree>, phis: &[Value]) -> Outcome<()> {
        let mut seen = FxHashSet::default();
        for (value, label) in &instruction.inputs {
            let predecessor = self.block(label)?;
            if seen.insert(predecessor) {
                self.position =
                    Position::Before(self.func.last_inst(predecessor).ok_or("a block is empty")?);
                let inputs = self.scalars(&instruction.operands[0].ty, value)?;
                for (&phi, input) in phis.iter().zip(inputs) {
                    self.func.add_phi_input(phi, predecessor, input);
                }
            }
        }
        Ok(())
    }

    /// Adds an instruction exactly as given. Nothing folds, so that printing gives the text back.
    pub fn insert(&mut self, op: Op, ty: Type, operands: &[Value], flags: Flags) -> Value {
        let inst = self.func.create(op, ty, operands);
        self.func.set_flags(inst, flags & op.allowed_flags(ty));
        self.func.set_location(inst, self.location);
        self.func.place(inst, self.position);
        inst
    }

    /// For the instructions that stand in for what the IR lacks.
    pub fn builder(&mut self) -> Builder<'_> {
        Builder {
            func: &mut self.func,
            position: self.position,
            location: self.location,
        }
    }
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}
