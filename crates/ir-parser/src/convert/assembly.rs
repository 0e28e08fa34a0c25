//! Turns the NVVM intrinsics that the optimiser need not understand into the PTX instructions
//! that they are named after.

use warpcc_ir::{InlineAsm, Type};

/// `words` are what follows `llvm.nvvm`.
pub fn as_assembly(words: &[&str], ty: Type, operands: &[Type]) -> Option<InlineAsm> {
    let (stem, rest) = words.split_first()?;
    let modifiers = || float_modifiers(rest, ty);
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
        ("saturate", _) => format!("cvt{}.sat.f{bits}.f{bits} {registers};", modifiers()?),
        ("fabs" | "fmin" | "fmax", _) => {
            format!("{}{}.f{bits} {registers};", &stem[1..], modifiers()?)
        }
        ("floor" | "ceil" | "trunc" | "round", _) => {
            let rounding = match *stem {
                "floor" => "rmi",
                "ceil" => "rpi",
                "trunc" => "rzi",
                _ => "rni",
            };
            format!(
                "cvt.{rounding}{}.f{bits}.f{bits} {registers};",
                modifiers()?
            )
        }
        ("add" | "mul" | "div" | "fma" | "sqrt" | "rcp" | "rsqrt", _) => {
            format!("{stem}{}.f{bits} {registers};", modifiers()?)
        }
        (_, [rounding] | [rounding, "ftz"]) => {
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

/// The modifiers of an operation on a `float` or a `double`. An unknown word might change its result.
fn float_modifiers(words: &[&str], ty: Type) -> Option<String> {
    if ty != Type::F32 && ty != Type::F64 {
        return None;
    }
    let modifier = |word: &&str| match *word {
        "rn" | "rz" | "rm" | "rp" | "approx" | "full" | "ftz" | "sat" | "xorsign" | "abs" => {
            Some(format!(".{word}"))
        }
        "nan" => Some(".NaN".to_owned()),
        "f" | "d" | "f32" | "f64" => Some(String::new()),
        _ => None,
    };
    words.iter().map(modifier).collect()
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
