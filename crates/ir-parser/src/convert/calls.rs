//! Converts calls: of functions, of intrinsics, and of inline assembly.

use super::body::{Binding, Body};
use super::{Outcome, assembly, tensor_cores};
use crate::lexer::unescape_text;
use crate::syntax::{Attribute, Attributes, Operand, Value as ValueSyntax};
use warpcc_ir::{Align, Flags, InlineAsm, Intrinsic, Op, Symbol, Type, Value};

/// Whether a name belongs to LLVM, and so is no symbol of the module.
pub fn is_built_in(name: &str) -> bool {
    name.starts_with("llvm.") || name == "__nvvm_reflect"
}

impl<'tree> Body<'_, 'tree> {
    /// `callee` carries the type of the result.
    pub fn call(
        &mut self,
        callee: &Operand<'tree>,
        arguments: &[Operand<'tree>],
        attributes: &[Attribute<'tree>],
        flags: Flags,
    ) -> Outcome<Binding> {
        if matches!(
            callee.value,
            ValueSyntax::Global("llvm.experimental.noalias.scope.decl")
        ) {
            return Ok(Binding::Scalars(Vec::new()));
        }
        let results = self.tables.scalar_types(&callee.ty)?;
        let ty = Type::of_results(&results);
        let mut operands = self.operands(arguments)?;
        let op = match &callee.value {
            ValueSyntax::Global(name) if name.starts_with("llvm.expect.") => {
                return Ok(Binding::Scalars(operands.into_iter().take(1).collect()));
            }
            ValueSyntax::Global(name) if is_built_in(name) => {
                self.built_in(name, results, arguments, &mut operands)?
            }
            ValueSyntax::Global(name) if let Symbol::Function(id) = self.tables.symbol(name)? => {
                Op::Call(id)
            }
            ValueSyntax::Asm {
                text,
                constraints,
                attributes,
            } => {
                let constraints = unescape_text(constraints);
                let bound = constraints
                    .split(',')
                    .filter(|constraint| !constraint.is_empty() && !constraint.starts_with('~'));
                let (bound, clobbers_memory) = (
                    bound.map(str::to_owned).collect(),
                    constraints.contains("~{memory}"),
                );
                Op::Asm(self.func.add_asm(InlineAsm::new(
                    unescape_text(text),
                    bound,
                    results,
                    attributes.has("sideeffect"),
                    clobbers_memory,
                )))
            }
            pointer => {
                operands.insert(0, self.scalar(Type::PTR, pointer)?);
                Op::CallIndirect(
                    self.func
                        .add_signature(self.tables.signature(&callee.ty, attributes, arguments)?),
                )
            }
        };
        let call = self.insert(op, ty, &operands, flags);
        Ok(match ty {
            Type::Void => Binding::Scalars(Vec::new()),
            Type::Tuple => Binding::Tuple(call),
            _ => Binding::Scalars(vec![call]),
        })
    }

    fn built_in(
        &mut self,
        name: &str,
        results: Vec<Type>,
        arguments: &[Operand<'tree>],
        operands: &mut Vec<Value>,
    ) -> Outcome<Op> {
        if let Some(intrinsic) = Intrinsic::from_name(name) {
            return Ok(Op::Intrinsic(intrinsic));
        }
        let align = |index: usize| arguments[index].attributes.align().unwrap_or(Align::BYTE);
        let unsupported = || format!("unsupported: the intrinsic `{name}`");
        let words: Vec<&str> = name.split('.').collect();
        Ok(match words[..] {
            ["llvm", stem @ ("memcpy" | "memmove" | "memset"), ..] if operands.len() == 4 => {
                operands
                    .pop()
                    .and_then(|volatile| self.func.as_int(volatile))
                    .filter(|volatile| volatile.is_zero())
                    .ok_or_else(unsupported)?;
                match stem {
                    "memset" => Op::MemSet { align: align(0) },
                    _ => Op::MemCopy {
                        align: align(0).min(align(1)),
                        may_overlap: stem == "memmove",
                    },
                }
            }
            ["llvm", "nvvm", "barrier0"] => {
                operands.push(self.func.int(Type::I32, 0));
                Op::Intrinsic(Intrinsic::Barrier)
            }
            ["__nvvm_reflect"] => Op::Intrinsic(Intrinsic::Reflect),
            ["llvm", "fmuladd", _] => Op::Intrinsic(Intrinsic::Fma),
            ["llvm", "nearbyint" | "roundeven", _] => Op::Intrinsic(Intrinsic::Rint),
            ["llvm", "nvvm", stem, "f" | "d" | "f32" | "f64"]
                if let Some(intrinsic) = generic_twin(stem) =>
            {
                Op::Intrinsic(intrinsic)
            }
            ["llvm", "nvvm", ref rest @ ..] => {
                let types: Vec<Type> = operands
                    .iter()
                    .map(|&operand| self.func.ty(operand))
                    .collect();
                let asm = match rest {
                    ["wmma", rest @ ..] => tensor_cores::as_assembly(rest, results, &types),
                    _ => assembly::as_assembly(rest, Type::of_results(&results), &types),
                };
                Op::Asm(self.func.add_asm(asm.ok_or_else(unsupported)?))
            }
            _ => return Err(unsupported()),
        })
    }
}

/// The target-independent intrinsic that does what `llvm.nvvm.STEM` does.
fn generic_twin(stem: &str) -> Option<Intrinsic> {
    match stem {
        "fmin" => Some(Intrinsic::MinNum),
        "fmax" => Some(Intrinsic::MaxNum),
        "round" => Some(Intrinsic::Rint),
        "fabs" | "floor" | "ceil" | "trunc" | "sqrt" => {
            Intrinsic::from_name(&format!("llvm.{stem}.f32"))
        }
        _ => None,
    }
}
