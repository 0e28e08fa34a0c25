//! Turns NVVM's `wmma` intrinsics into the PTX instructions that they are named after.

use super::assembly::register_class;
use warpcc_ir::{InlineAsm, Type};

/// `words` are what follows `llvm.nvvm.wmma`. Only matrices of halves and floats are known.
pub fn as_assembly(words: &[&str], results: Vec<Type>, operands: &[Type]) -> Option<InlineAsm> {
    let (first, end) = (results.len(), results.len() + operands.len());
    let last = end.checked_sub(1)?;
    let result = fragment(0, first);
    let text = match words {
        [
            shape,
            "load",
            matrix,
            layout,
            "stride",
            ty @ ("f16" | "f32"),
            _,
        ] => format!(
            "wmma.load.{matrix}.sync.aligned.{layout}.{shape}.{ty} {result}, [${first}], ${last};"
        ),
        [
            shape,
            "store",
            "d",
            layout,
            "stride",
            ty @ ("f16" | "f32"),
            _,
        ] => format!(
            "wmma.store.d.sync.aligned.{layout}.{shape}.{ty} [$0], {}, ${last};",
            fragment(1, last)
        ),
        [shape, "mma", left, right, output, input] => {
            // A fragment of halves is eight registers, whatever the shape.
            let (a, b, c) = (first, first + 8, first + 16);
            format!(
                "wmma.mma.sync.aligned.{left}.{right}.{shape}.{output}.{input} {result}, {}, {}, {};",
                fragment(a, b),
                fragment(b, c),
                fragment(c, end)
            )
        }
        _ => return None,
    };
    let written = results
        .iter()
        .map(|&ty| Some(format!("={}", register_class(ty)?)));
    let read = operands
        .iter()
        .map(|&ty| register_class(ty).map(str::to_owned));
    let constraints = written.chain(read).collect::<Option<_>>()?;
    Some(InlineAsm::new(text, constraints, results, true, true))
}

fn fragment(first: usize, end: usize) -> String {
    let registers: Vec<String> = (first..end).map(|index| format!("${index}")).collect();
    format!("{{{}}}", registers.join(", "))
}
