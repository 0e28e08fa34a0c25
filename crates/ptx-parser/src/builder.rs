//! Assembles the tree from the grammar's pieces, and resolves registers and labels by scope.

use rustc_hash::FxHashMap;
use warpcc_ptx::{
    Bank, Base, Directive, Function, FunctionKind, Guard, Instruction, Item, Label, Linkage,
    Modifier, Module, Name, Opcode, Operand, PointerAttribute, Register, RegisterBank, SourceFile,
    Space, SpecialRegister, Statement, Type, Variable, Version,
};

use crate::ParseError;
use crate::expression::Expression;
use crate::lexer::Token;

/// `.space qualifiers declarator, declarator;`
pub struct Declaration<'a> {
    pub space: Space,
    pub qualifiers: Vec<Qualifier<'a>>,
    pub declarators: Vec<Declarator<'a>>,
}

pub enum Qualifier<'a> {
    Word(&'a str),
    Space(Space),
    Align(u32),
}

/// `name<count>`, or `name[dimension] = initializer`
pub struct Declarator<'a> {
    pub name: &'a str,
    pub count: Option<i64>,
    pub dimensions: Vec<Option<u64>>,
    pub initializer: Option<Expression<'a>>,
}

impl Declarator<'_> {
    pub fn variable(self, space: Space, qualifiers: &[Qualifier<'_>]) -> Result<Variable, String> {
        let mut variable = Variable::scalar(space, Type::B8, self.name);
        let mut ty = None;
        for qualifier in qualifiers {
            match (qualifier, &mut variable.pointer) {
                (Qualifier::Align(align), _) if !align.is_power_of_two() => {
                    return Err("an alignment must be a power of two".into());
                }
                (Qualifier::Align(align), Some(pointer)) => pointer.align = Some(*align),
                (Qualifier::Align(align), None) => variable.align = Some(*align),
                (Qualifier::Space(space), Some(pointer)) => pointer.space = Some(*space),
                (Qualifier::Space(_), None) => {
                    return Err("a variable has only one state space".into());
                }
                (Qualifier::Word("ptr"), _) => variable.pointer = Some(PointerAttribute::default()),
                (Qualifier::Word("managed"), _) => variable.managed = true,
                (Qualifier::Word("v2"), _) => variable.lanes = 2,
                (Qualifier::Word("v4"), _) => variable.lanes = 4,
                (Qualifier::Word(word), _) => {
                    ty = Some(
                        Type::from_text(word).ok_or_else(|| format!("`.{word}` is not a type"))?,
                    );
                }
            }
        }
        variable.ty = ty.ok_or_else(|| format!("`{}` has no type", self.name))?;
        variable.dimensions = self.dimensions;
        variable.initializer = self
            .initializer
            .map(Expression::into_initializer)
            .transpose()?;
        Ok(variable)
    }
}

/// Gives an action's complaint its line.
pub fn at<'a, T>(
    line: u32,
    result: Result<T, String>,
) -> Result<T, lalrpop_util::ParseError<u32, Token<'a>, ParseError>> {
    result.map_err(|message| ParseError::new(line, message).into())
}

/// What one pair of braces declares.
#[derive(Default)]
struct Scope<'a> {
    first_statement: usize,
    /// Banks such as `%r<9>`, by their prefix.
    numbered: FxHashMap<&'a str, Bank>,
    single: FxHashMap<String, Bank>,
    labels: FxHashMap<&'a str, Label>,
}

pub struct Builder<'a> {
    pub module: Module,
    function: Function,
    scopes: Vec<Scope<'a>>,
    /// Labels that a `.branchtargets` named before they were placed.
    promised_labels: FxHashMap<&'a str, Label>,
}

impl<'a> Builder<'a> {
    pub fn new() -> Self {
        Self {
            module: Module::new(Version::new(0, 0), ""),
            function: Function::new(FunctionKind::Func, ""),
            scopes: Vec::new(),
            promised_labels: FxHashMap::default(),
        }
    }

    pub fn version(&mut self, text: &str) -> Result<(), String> {
        let numbers = text
            .split_once('.')
            .and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
        let (major, minor) = numbers.ok_or_else(|| format!("`{text}` is not a version"))?;
        self.module.version = Version::new(major, minor);
        Ok(())
    }

    pub fn file(&mut self, index: u32, path: &str) {
        self.module
            .files
            .push(SourceFile::from_escaped(index, path));
    }

    pub fn globals(
        &mut self,
        linkage: Option<Linkage>,
        declaration: Declaration<'a>,
    ) -> Result<(), String> {
        for declarator in declaration.declarators {
            let variable = declarator.variable(declaration.space, &declaration.qualifiers)?;
            self.module.items.push(Item::Variable(Variable {
                linkage,
                ..variable
            }));
        }
        Ok(())
    }

    pub fn begin_function(
        &mut self,
        linkage: Option<Linkage>,
        kind: FunctionKind,
        name: &str,
        results: Vec<Variable>,
        params: Vec<Variable>,
        directives: Vec<Directive>,
    ) {
        self.scopes.push(Scope::default());
        for variable in results
            .iter()
            .chain(&params)
            .filter(|variable| variable.space == Space::Reg)
        {
            let bank = self.new_bank(variable, None);
            self.scope().single.insert(variable.name.clone(), bank);
        }
        self.function.linkage = linkage;
        self.function.kind = kind;
        self.function.name = name.to_owned();
        self.function.results = results;
        self.function.params = params;
        self.function.directives = directives;
    }

    pub fn end_function(&mut self) {
        self.resolve_labels();
        self.promised_labels.clear();
        let function = std::mem::replace(&mut self.function, Function::new(FunctionKind::Func, ""));
        self.module.items.push(Item::Function(function));
    }

    /// An empty body gets the `ret` that it implies, which tells it from a declaration.
    pub fn end_definition(&mut self) {
        if self.function.body.is_empty() {
            self.push(Instruction::new(Opcode::Ret).into());
        }
        self.end_function();
    }

    pub fn push(&mut self, statement: Statement) {
        self.function.push(statement);
    }

    pub fn name(&mut self, text: &str) -> Name {
        self.function.new_name(text)
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes
            .last_mut()
            .expect("statements stand inside a function")
    }

    pub fn open_scope(&mut self) {
        self.push(Statement::Open);
        self.scopes.push(Scope {
            first_statement: self.function.body.len(),
            ..Scope::default()
        });
    }

    pub fn close_scope(&mut self) {
        self.resolve_labels();
        self.push(Statement::Close);
    }

    /// Leaves a scope. A label may be used before it is placed, so its uses were read as symbols.
    fn resolve_labels(&mut self) {
        let Some(scope) = self.scopes.pop().filter(|scope| !scope.labels.is_empty()) else {
            return;
        };
        let mut body = std::mem::take(&mut self.function.body);
        for statement in &mut body[scope.first_statement..] {
            let Statement::Instruction(instruction) = statement else {
                continue;
            };
            for operand in &mut instruction.operands {
                if let Operand::Symbol(name, 0) = *operand
                    && let Some(&label) = scope.labels.get(self.function.text(name))
                {
                    *operand = Operand::Label(label);
                }
            }
        }
        self.function.body = body;
    }

    /// Defines a label by the statement that `make` builds from it.
    pub fn label(&mut self, name: &'a str, make: impl FnOnce(Label) -> Statement) {
        let label = self
            .promised_labels
            .remove(name)
            .unwrap_or_else(|| self.function.new_named_label(name));
        self.scope().labels.insert(name, label);
        self.push(make(label));
    }

    pub fn branch_targets(&mut self, name: &'a str, targets: &[&'a str]) {
        let targets = targets.iter().map(|&target| {
            let placed = self
                .scopes
                .iter()
                .rev()
                .find_map(|scope| scope.labels.get(target).copied());
            placed.unwrap_or_else(|| {
                *self
                    .promised_labels
                    .entry(target)
                    .or_insert_with(|| self.function.new_named_label(target))
            })
        });
        let targets = targets.collect();
        self.label(name, |label| Statement::BranchTargets(label, targets));
    }

    fn new_bank(&mut self, variable: &Variable, count: Option<u32>) -> Bank {
        let name = self.name(&variable.name);
        self.function.new_bank(RegisterBank {
            ty: variable.ty,
            lanes: variable.lanes,
            name,
            count,
        })
    }

    pub fn locals(&mut self, declaration: Declaration<'a>) -> Result<(), String> {
        for declarator in declaration.declarators {
            let (name, count) = (declarator.name, declarator.count);
            let variable = declarator.variable(declaration.space, &declaration.qualifiers)?;
            if declaration.space != Space::Reg {
                self.push(variable.into());
                continue;
            }
            let count = count
                .map(u32::try_from)
                .transpose()
                .map_err(|_| "too many registers")?;
            let bank = self.new_bank(&variable, count);
            match count {
                Some(_) => self.scope().numbered.insert(name, bank),
                None => self.scope().single.insert(variable.name, bank),
            };
            self.push(Statement::Registers(bank));
        }
        Ok(())
    }

    pub fn instruction(
        &mut self,
        line: u32,
        guard: Option<(bool, &str)>,
        mnemonic: &str,
        suffixes: &[&str],
        operands: Vec<Expression<'_>>,
    ) -> Result<(), String> {
        let mut instruction = self.function.instruction(mnemonic);
        instruction.line = line;
        if let Some((negated, name)) = guard {
            instruction.guard = Some(Guard {
                predicate: self.require_register(name)?,
                negated,
            });
        }
        for suffix in suffixes {
            let modifier =
                Modifier::from_text(suffix).unwrap_or_else(|| Modifier::Other(self.name(suffix)));
            instruction.modifiers.push(modifier);
        }
        for operand in operands {
            let operand = if instruction.opcode == Opcode::Call {
                operand
            } else {
                operand.ungrouped()
            };
            instruction.operands.push(self.operand(operand)?);
        }
        self.push(instruction.into());
        Ok(())
    }

    fn register(&self, name: &str) -> Option<Register> {
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let index = name[prefix.len()..].parse::<u32>().ok();
        self.scopes.iter().rev().find_map(|scope| {
            if let Some(&bank) = scope.single.get(name) {
                return Some(Register { bank, index: 0 });
            }
            let (&bank, index) = scope.numbered.get(prefix).zip(index)?;
            (Some(index) < self.function.bank(bank).count).then_some(Register { bank, index })
        })
    }

    fn require_register(&self, name: &str) -> Result<Register, String> {
        self.register(name)
            .ok_or_else(|| format!("`{name}` is not a declared register"))
    }

    fn operands(&mut self, expressions: Vec<Expression<'_>>) -> Result<Box<[Operand]>, String> {
        expressions
            .into_iter()
            .map(|expression| self.operand(expression.ungrouped()))
            .collect()
    }

    fn operand(&mut self, expression: Expression<'_>) -> Result<Operand, String> {
        Ok(match expression {
            Expression::Int(value) => Operand::Int(value.bits),
            Expression::F32(bits) => Operand::F32(bits),
            Expression::F64(bits) => Operand::F64(bits),
            Expression::Name(name, 0) => self.named(name),
            Expression::Name(name, offset) => Operand::Symbol(self.name(name), offset),
            Expression::Prefixed('!', name) => Operand::Not(self.require_register(name)?),
            Expression::Prefixed(_, name) => Operand::Minus(self.require_register(name)?),
            Expression::Pair(first, second) => {
                Operand::pair(self.operand(*first)?, self.named(second))
            }
            Expression::Parentheses(elements) => Operand::List(self.operands(elements)?),
            Expression::Braces(elements) => Operand::Vector(self.operands(elements)?),
            Expression::Brackets(elements) => match elements[..] {
                [Expression::Int(address)] => Operand::Address(Base::Absolute, address.bits),
                [Expression::Name(name, offset)] => match self.register(name) {
                    Some(register) => Operand::address(register, offset),
                    None => Operand::address(self.name(name), offset),
                },
                _ => Operand::Texel(self.operands(elements)?),
            },
            Expression::Generic(..) | Expression::Masked(..) => {
                return Err("this form belongs in an initialiser".into());
            }
        })
    }

    fn named(&mut self, name: &str) -> Operand {
        if name == "_" {
            Operand::Sink
        } else if let Some(register) = self.register(name) {
            Operand::Register(register)
        } else if let Some(register) = SpecialRegister::from_text(name) {
            Operand::Special(register)
        } else if let Some((whole, part)) = name.split_once('.')
            && let Some(register) = self.register(whole)
        {
            Operand::Part(register, self.name(part))
        } else {
            Operand::Symbol(self.name(name), 0)
        }
    }
}
