//! Gives each value and block of a function a name of its own, and spells constants.

use crate::{Block, Constant, FloatKind, Function, Op, Symbols, Type, Value, fold};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// The names that the printer uses, so that an analysis can print its results in the same terms.
pub struct Names {
    values: SecondaryMap<Value, String>,
    blocks: SecondaryMap<Block, String>,
    /// Each name in use, with the last suffix tried for it.
    taken: FxHashMap<String, u32>,
    next_number: u32,
}

impl Names {
    pub fn new(func: &Function) -> Names {
        let mut names = Names {
            values: SecondaryMap::new(),
            blocks: SecondaryMap::new(),
            taken: FxHashMap::default(),
            next_number: 0,
        };
        let wanted = |value| func.name(value).map_or("", |name| name);
        for &param in func.params() {
            names.values[param] = names.fresh(wanted(param));
        }
        for block in func.blocks() {
            names.blocks[block] = names.fresh(func.block_name(block));
            for inst in func
                .insts(block)
                .filter(|&inst| func.ty(inst) != Type::Void)
            {
                names.values[inst] = names.fresh(wanted(inst));
            }
        }
        names
    }

    /// A name like `wanted` that is not in use; the next number if `wanted` is empty.
    pub(super) fn fresh(&mut self, wanted: &str) -> String {
        if wanted.is_empty() {
            self.next_number += 1;
            return format!("%{}", self.next_number - 1);
        }
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(wanted.to_owned()).or_default();
            *suffix += 1;
            name = format!("{wanted}.{suffix}");
        }
        let spelling = format!("%{}", identifier(&name));
        self.taken.insert(name, 0);
        spelling
    }

    /// With its `%`.
    pub fn block(&self, block: Block) -> &str {
        &self.blocks[block]
    }

    /// The name of a parameter or an instruction, with its `%`; empty if it yields nothing.
    pub fn local(&self, value: Value) -> &str {
        &self.values[value]
    }

    /// Any value as it is written when it is an operand.
    pub fn value(&self, func: &Function, symbols: &Symbols, value: Value) -> String {
        match func.constant(value) {
            Some(known) => constant(symbols, func.ty(value), known),
            None => self.local(value).to_owned(),
        }
    }

    /// An instruction in a raw form that assumes nothing about it, for reports of broken IR.
    pub(crate) fn describe(&self, func: &Function, inst: Value) -> String {
        let operand = |&operand: &Value| match (func.constant(operand), func.op(operand)) {
            (Some(known), _) => format!("{} {known:?}", func.ty(operand)),
            (_, Op::Param(_)) => format!("{} {}", func.ty(operand), self.local(operand)),
            (_, op) => format!("{} {} ({op:?})", func.ty(operand), self.local(operand)),
        };
        let operands: Vec<String> = func.operands(inst).iter().map(operand).collect();
        let (name, block) = (self.local(inst), self.block(func.parent(inst)));
        format!(
            "{} {name} = {:?} [{}] in {block}",
            func.ty(inst),
            func.op(inst),
            operands.join(", ")
        )
    }
}

fn constant(symbols: &Symbols, ty: Type, constant: Constant) -> String {
    match (ty, constant) {
        (Type::I1, Constant::Int(int)) => int.is_one().to_string(),
        (_, Constant::Int(int)) => int.signed().to_string(),
        (Type::Float(kind), Constant::Float(bits)) => float(kind, bits),
        (_, Constant::Address(symbol)) => format!("@{}", identifier(symbols.name(symbol))),
        (_, Constant::Poison) => "poison".to_owned(),
        (Type::Ptr(_), _) => "null".to_owned(),
        _ => "zeroinitializer".to_owned(),
    }
}

/// LLVM reads a decimal only if it is exact, and wants any other `float` as the bits of a `double`.
fn float(kind: FloatKind, bits: u64) -> String {
    let value = fold::float_to_f64(kind, bits);
    let decimal = format!("{value:?}");
    match kind {
        FloatKind::Half => format!("0xH{bits:04X}"),
        FloatKind::BFloat => format!("0xR{bits:04X}"),
        _ if decimal.len() <= 10 && decimal.contains('.') && !decimal.contains('e') => decimal,
        // Widened by hand, because a conversion would quieten a signalling NaN.
        FloatKind::Single if value.is_nan() => format!(
            "0x{:016X}",
            (bits >> 31) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29
        ),
        FloatKind::Single => format!("0x{:016X}", value.to_bits()),
        FloatKind::Double => format!("0x{bits:016X}"),
    }
}

/// A name, in quotes if it needs them.
pub(super) fn identifier(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._$".contains(&byte);
    let starts_well = name
        .bytes()
        .next()
        .is_some_and(|first| !first.is_ascii_digit());
    if starts_well && name.bytes().all(is_plain) {
        name.to_owned()
    } else {
        quoted(name.as_bytes())
    }
}

pub(super) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}
