//! Converts calls: of functions, of intrinsics, and of inline assembly.

use super::body::{Binding, Body};
use super::{Outcome, tensor_cores};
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
                    _ => as_assembly(rest, Type::of_results(&results), &types),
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

/// NVVM intrinsics that the optimiser need not understand are named after a PTX instruction, and become it.
fn as_assembly(words: &[&str], ty: Type, operands: &[Type]) -> Option<InlineAsm> {
    let (stem, rest) = words.split_first()?;
    let modifiers = rest.iter().filter(|word| {
        matches!(
            **word,
            "rn" | "rz" | "rm" | "rp" | "approx" | "full" | "ftz"
        )
    });
    let modifiers: String = modifiers.map(|word| format!(".{word}")).collect();
    let registers: Vec<String> = (0..=operands.len())
        .map(|index| format!("${index}"))
        .collect();
    let (registers, bits) = (registers.join(", "), ty.bits());
    let text = match (*stem, rest) {
        ("d2i", ["hi"]) => "{ .reg .b32 low; mov.b64 {low, $0}, $1; }".to_owned(),
        ("d2i", ["lo"]) => "{ .reg .b32 high; mov.b64 {$0, high}, $1; }".to_owned(),
        ("lohi", ["i2d"]) => "mov.b64 $0, {$1, $2};".to_owned(),
        ("read", ["ptx", "sreg", "lanemask", which]) => format!("mov.u32 $0, %lanemask_{which};"),
        ("mul24", [sign]) => format!("mul24.lo.{} {registers};", ptx_type(sign)?),
        ("saturate", _) => format!("cvt{modifiers}.sat.f{bits}.f{bits} {registers};"),
        ("fabs" | "fmin" | "fmax", _) => format!("{}{modifiers}.f{bits} {registers};", &stem[1..]),
        ("floor" | "ceil" | "trunc" | "round", _) => {
            let rounding = match *stem {
                "floor" => "rmi",
                "ceil" => "rpi",
                "trunc" => "rzi",
                _ => "rni",
            };
            format!("cvt.{rounding}{modifiers}.f{bits}.f{bits} {registers};")
        }
        ("add" | "mul" | "div" | "fma" | "sqrt" | "rcp" | "rsqrt", _) if ty.is_float() => {
            format!("{stem}{modifiers}.f{bits} {registers};")
        }
        (_, [rounding, ..]) => {
            let (from, to) = stem.split_once('2')?;
            let whole = if ty.is_int() { "i" } else { "" };
            let flush = if rest.contains(&"ftz") { ".ftz" } else { "" };
            format!(
                "cvt.{rounding}{whole}{flush}.{}.{} {registers};",
                ptx_type(to)?,
                ptx_type(from)?
            )
        }
        _ => return None,
    };
    let mut constraints = vec![format!("={}", register_class(ty)?)];
    for &operand in operands {
        constraints.push(register_class(operand)?.to_owned());
    }
    Some(InlineAsm::new(text, constraints, vec![ty], false, false))
}

fn ptx_type(abbreviation: &str) -> Option<&'static str> {
    let types = [
        ("f", "f32"),
        ("d", "f64"),
        ("i", "s32"),
        ("ui", "u32"),
        ("ll", "s64"),
        ("ull", "u64"),
    ];
    types
        .iter()
        .find(|entry| entry.0 == abbreviation)
        .map(|entry| entry.1)
}

/// The constraint of inline assembly for a value of type `ty`.
pub(super) fn register_class(ty: Type) -> Option<&'static str> {
    match ty {
        Type::F32 => Some("f"),
        Type::F64 => Some("d"),
        _ if ty.bits() == 32 => Some("r"),
        _ if ty.bits() == 64 => Some("l"),
        _ => None,
    }
}
