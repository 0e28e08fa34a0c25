//! Prints one instruction.

use super::names::{identifier, quoted};
use super::symbols::{param_type, result_type, results_type};
use super::{Names, comma_separated};
use crate::intrinsic::type_suffix;
use crate::{
    Access, Align, Atomic, Flags, Function, InlineAsm, Intrinsic, Op, Ordering, Param, Scope,
    Signature, Space, Symbols, Type, Value,
};
use indexmap::IndexSet;

pub(super) struct InstructionPrinter<'a> {
    pub func: &'a Function,
    pub symbols: &'a Symbols,
    pub names: &'a Names,
    pub intrinsics: &'a mut IndexSet<String>,
    pub inst: Value,
}

impl InstructionPrinter<'_> {
    /// The text after `%name =`.
    pub(super) fn text(&mut self) -> String {
        let (func, inst) = (self.func, self.inst);
        let (ty, flags) = (func.ty(inst), self.flags());
        match func.op(inst) {
            Op::Param(_) | Op::Constant(_) => self.value(inst),
            Op::Binary(op) => format!("{op}{flags} {}", self.pair()),
            Op::FNeg => format!("fneg{flags} {}", self.all()),
            Op::ICmp(predicate) => format!("icmp {predicate} {}", self.pair()),
            Op::FCmp(predicate) => format!("fcmp {predicate} {}", self.pair()),
            Op::Cast(op) => format!("{op}{flags} {} to {ty}", self.all()),
            Op::Select => format!("select {}", self.all()),
            Op::Freeze => format!("freeze {}", self.all()),
            Op::Phi => format!("phi {ty} {}", self.phi_inputs()),
            Op::PtrAdd => format!("getelementptr{flags} i8, {}", self.all()),
            Op::Extract(index) => {
                let tuple = func.operand(inst, 0);
                format!(
                    "extractvalue {} {}, {index}",
                    results_type(&func.tuple_fields(tuple, self.symbols)),
                    self.value(tuple)
                )
            }
            Op::ExtractLane(lane) => format!("extractelement {}, i32 {lane}", self.all()),
            Op::InsertLane(lane) => format!("insertelement {}, i32 {lane}", self.all()),
            Op::Alloca { size, align } => {
                let space = if ty == Type::Ptr(Space::Local) {
                    ", addrspace(5)"
                } else {
                    ""
                };
                format!("alloca [{size} x i8], {align}{space}")
            }
            Op::Load(access) => memory_access("load", access, format!("{ty}, {}", self.all())),
            Op::Store(access) => memory_access(
                "store",
                access,
                format!("{}, {}", self.operand(1), self.operand(0)),
            ),
            Op::MemCopy { align, may_overlap } => {
                self.bulk_memory(if may_overlap { "memmove" } else { "memcpy" }, align)
            }
            Op::MemSet { align } => self.bulk_memory("memset", align),
            Op::AtomicRmw(op, atomic) => {
                format!("atomicrmw {op} {}{}", self.all(), ordering(atomic))
            }
            Op::CmpXchg(atomic) => format!(
                "cmpxchg {}{} {}",
                self.all(),
                ordering(atomic),
                failure_ordering(atomic)
            ),
            Op::Fence(atomic) => format!("fence{}", ordering(atomic)),
            Op::Call(callee) => {
                let callee = &self.symbols[callee];
                self.call(
                    &callee.signature,
                    &format!("@{}", identifier(&callee.name)),
                    func.operands(inst),
                )
            }
            Op::CallIndirect(id) => self.call(
                func.signature(id),
                &self.value(func.operand(inst, 0)),
                &func.operands(inst)[1..],
            ),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic),
            Op::Asm(id) => self.asm(func.asm(id)),
            Op::Jump => format!("br {}", self.target(0)),
            Op::Branch => format!("br {}, {}, {}", self.all(), self.target(0), self.target(1)),
            Op::Switch => self.switch(),
            Op::Return if func.operands(inst).is_empty() => "ret void".to_owned(),
            Op::Return => format!("ret {}", self.all()),
            Op::Unreachable => "unreachable".to_owned(),
        }
    }

    fn flags(&self) -> String {
        let flags = self.func.flags(self.inst);
        Flags::KEYWORDS
            .iter()
            .filter(|entry| flags.contains(entry.0))
            .map(|entry| format!(" {}", entry.1))
            .collect()
    }

    fn value(&self, value: Value) -> String {
        self.names.value(self.func, self.symbols, value)
    }

    /// An operand with its type.
    fn operand(&self, index: usize) -> String {
        let operand = self.func.operand(self.inst, index);
        format!("{} {}", self.func.ty(operand), self.value(operand))
    }

    /// Every operand, each with its type.
    fn all(&self) -> String {
        comma_separated((0..self.func.operands(self.inst).len()).map(|index| self.operand(index)))
    }

    /// Two operands that share a type.
    fn pair(&self) -> String {
        format!(
            "{}, {}",
            self.operand(0),
            self.value(self.func.operand(self.inst, 1))
        )
    }

    fn operand_types(&self) -> Vec<Type> {
        self.func
            .operands(self.inst)
            .iter()
            .map(|&operand| self.func.ty(operand))
            .collect()
    }

    fn target(&self, index: usize) -> String {
        format!(
            "label {}",
            self.names.block(self.func.targets(self.inst)[index])
        )
    }

    /// LLVM wants an input for each edge, where we keep one for each predecessor.
    fn phi_inputs(&self) -> String {
        let (func, block) = (self.func, self.func.parent(self.inst));
        comma_separated(func.phi_inputs(self.inst).flat_map(|(predecessor, value)| {
            let targets = func
                .last_inst(predecessor)
                .map_or(&[][..], |last| func.targets(last));
            let edges = targets.iter().filter(|&&target| target == block).count();
            vec![
                format!(
                    "[ {}, {} ]",
                    self.value(value),
                    self.names.block(predecessor)
                );
                edges.max(1)
            ]
        }))
    }

    fn switch(&self) -> String {
        let case = |index| format!(" {}, {}", self.operand(index), self.target(index));
        let cases: String = (1..self.func.operands(self.inst).len()).map(case).collect();
        format!("switch {}, {} [{cases} ]", self.operand(0), self.target(0))
    }

    fn call(&self, signature: &Signature, callee: &str, arguments: &[Value]) -> String {
        let argument = |(param, &value): (&Param, &Value)| {
            let passing = Param {
                by_value: param.by_value,
                extension: param.extension,
                ..Param::new(self.func.ty(value))
            };
            format!("{} {}", param_type(&passing), self.value(value))
        };
        let arguments = comma_separated(signature.params.iter().zip(arguments).map(argument));
        format!("call {} {callee}({arguments})", result_type(signature))
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) -> String {
        let (ty, types) = (self.func.ty(self.inst), self.operand_types());
        let name = intrinsic.name(if ty == Type::Void {
            types.first().copied().unwrap_or(ty)
        } else {
            ty
        });
        self.intrinsics
            .insert(format!("declare {ty} @{name}({})", comma_separated(types)));
        format!("call{} {ty} @{name}({})", self.flags(), self.all())
    }

    fn bulk_memory(&mut self, stem: &str, align: Align) -> String {
        let types = self.operand_types();
        let varying = types
            .iter()
            .enumerate()
            .filter(|&(index, ty)| ty.is_pointer() || index == 2);
        let suffixes: String = varying
            .map(|(_, &ty)| format!(".{}", type_suffix(ty)))
            .collect();
        self.intrinsics.insert(format!(
            "declare void @llvm.{stem}{suffixes}({}, i1)",
            comma_separated(&types)
        ));
        let arguments =
            self.func
                .operands(self.inst)
                .iter()
                .map(|&operand| match self.func.ty(operand) {
                    ty @ Type::Ptr(_) => format!("{ty} {align} {}", self.value(operand)),
                    ty => format!("{ty} {}", self.value(operand)),
                });
        format!(
            "call void @llvm.{stem}{suffixes}({}, i1 false)",
            comma_separated(arguments)
        )
    }

    fn asm(&self, asm: &InlineAsm) -> String {
        let mut constraints = asm.constraints.clone();
        constraints.extend(asm.clobbers_memory.then(|| "~{memory}".to_owned()));
        format!(
            "call {} asm{} {}, {}({}){}",
            results_type(&asm.results),
            if asm.volatile { " sideeffect" } else { "" },
            quoted(asm.text.as_bytes()),
            quoted(constraints.join(",").as_bytes()),
            self.all(),
            if asm.effects.is_convergent() {
                " convergent"
            } else {
                ""
            },
        )
    }
}

fn memory_access(opcode: &str, access: Access, operands: String) -> String {
    let atomic = if access.atomic.is_some() {
        " atomic"
    } else {
        ""
    };
    let volatile = if access.volatile { " volatile" } else { "" };
    let ordering = access.atomic.map(ordering).unwrap_or_default();
    format!(
        "{opcode}{atomic}{volatile} {operands}{ordering}, {}",
        access.align
    )
}

fn ordering(atomic: Atomic) -> String {
    match atomic.scope {
        Scope::System => format!(" {}", atomic.ordering),
        scope => format!(" syncscope(\"{scope}\") {}", atomic.ordering),
    }
}

/// A failed exchange stores nothing, so it releases nothing.
fn failure_ordering(atomic: Atomic) -> Ordering {
    match atomic.ordering {
        Ordering::Release => Ordering::Relaxed,
        Ordering::AcquireRelease => Ordering::Acquire,
        other => other,
    }
}
