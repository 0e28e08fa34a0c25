//! Prints variables and the headings of functions.

use super::names::{identifier, quoted};
use super::{Names, Printer, comma_separated};
use crate::{
    Contents, Convergence, Declaration, Effects, Extension, Function, Global, Initializer,
    Inlining, LaunchBounds, Linkage, Param, Relocation, Signature, Space, Type,
};

impl Printer<'_> {
    pub(super) fn global(&self, global: &Global) -> String {
        let size = global.shape.size;
        let (linkage, contents) = match &global.contents {
            Contents::Imported => ("external ", format!("[{size} x i8]")),
            Contents::Unset => (linkage(global.linkage), format!("[{size} x i8] undef")),
            Contents::Data(data) => (linkage(global.linkage), self.initializer(data, size)),
        };
        let (name, space, align) = (
            identifier(&global.name),
            global.space.number(),
            global.shape.align,
        );
        let visibility = if global.host_visible {
            "externally_initialized "
        } else {
            ""
        };
        let kind = if global.is_immutable {
            "constant"
        } else {
            "global"
        };
        let managed = if global.is_managed {
            " \"warpcc.managed\""
        } else {
            ""
        };
        format!(
            "@{name} = {linkage}addrspace({space}) {visibility}{kind} {contents}, {align}{managed}"
        )
    }

    /// A byte array, or where there are addresses or trailing zeros, a packed struct of pieces.
    fn initializer(&self, data: &Initializer, size: u64) -> String {
        let mut pieces: Vec<(String, String)> = Vec::new();
        let mut offset = 0;
        for relocation in &data.relocations {
            push_bytes(&mut pieces, &data.bytes, offset..relocation.offset);
            pieces.push(("ptr".to_owned(), self.relocation(relocation)));
            offset = relocation.offset + 8;
        }
        push_bytes(&mut pieces, &data.bytes, offset..size);
        match &pieces[..] {
            [] => "[0 x i8] zeroinitializer".to_owned(),
            [(ty, value)] => format!("{ty} {value}"),
            _ => {
                let types = comma_separated(pieces.iter().map(|piece| &piece.0));
                let values =
                    comma_separated(pieces.iter().map(|(ty, value)| format!("{ty} {value}")));
                format!("<{{ {types} }}> <{{ {values} }}>")
            }
        }
    }

    fn relocation(&self, relocation: &Relocation) -> String {
        let name = identifier(self.symbols.name(relocation.target));
        let address = match self.symbols.address_type(relocation.target) {
            Type::Ptr(Space::Generic) => format!("@{name}"),
            ty => format!("addrspacecast ({ty} @{name} to ptr)"),
        };
        match relocation.addend {
            0 => address,
            addend => format!("getelementptr (i8, ptr {address}, i64 {addend})"),
        }
    }

    /// A `declare` line, or with a body, a `define` line.
    pub(super) fn heading(
        &self,
        declaration: &Declaration,
        body: Option<(&Function, &Names)>,
    ) -> String {
        let params =
            declaration
                .signature
                .params
                .iter()
                .enumerate()
                .map(|(index, param)| match body {
                    Some((func, names)) => format!(
                        "{} {}",
                        param_type(param),
                        names.local(func.params()[index])
                    ),
                    None => param_type(param),
                });
        let convention = if declaration.is_kernel {
            "ptx_kernel "
        } else {
            ""
        };
        let (result, name) = (
            result_type(&declaration.signature),
            identifier(&declaration.name),
        );
        let mut text = format!("{convention}{result} @{name}({})", comma_separated(params));
        text += match declaration.inlining {
            Inlining::Default => "",
            Inlining::Always => " alwaysinline",
            Inlining::Library => " alwaysinline \"warpcc-library\"=\"true\"",
            Inlining::Never => " noinline",
        };
        text += &effect_attributes(declaration.effects);
        text += &launch_attributes(declaration.launch_bounds);
        match body {
            None => format!("declare {text}"),
            Some((func, _)) => {
                let flush = if func.flushes_denormals {
                    " \"denormal-fp-math-f32\"=\"preserve-sign\""
                } else {
                    ""
                };
                format!("define {}{text}{flush} {{", linkage(declaration.linkage))
            }
        }
    }
}

/// Adds the given range of an initialiser, as its bytes up to the last that is not zero, then zeros.
fn push_bytes(pieces: &mut Vec<(String, String)>, bytes: &[u8], range: std::ops::Range<u64>) {
    /// A shorter run of zeros reads better inside the string.
    const LONG_RUN: usize = 16;
    let clamp = |offset: u64| (offset as usize).min(bytes.len());
    let stored = &bytes[clamp(range.start)..clamp(range.end)];
    let length = (range.end - range.start) as usize;
    let mut head = stored[..stored
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1)]
        .to_vec();
    if !head.is_empty() {
        if length - head.len() < LONG_RUN {
            head.resize(length, 0);
        }
        pieces.push((
            format!("[{} x i8]", head.len()),
            format!("c{}", quoted(&head)),
        ));
    }
    if length > head.len() {
        pieces.push((
            format!("[{} x i8]", length - head.len()),
            "zeroinitializer".to_owned(),
        ));
    }
}

fn linkage(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Weak => "weak_odr ",
        Linkage::Internal => "internal ",
    }
}

fn extension(extension: Extension) -> Option<&'static str> {
    match extension {
        Extension::None => None,
        Extension::Zero => Some("zeroext"),
        Extension::Sign => Some("signext"),
    }
}

/// A parameter's type and attributes.
pub(super) fn param_type(param: &Param) -> String {
    let mut words = vec![param.ty.to_string()];
    words.extend(extension(param.extension).map(str::to_owned));
    words.extend(
        param
            .by_value
            .map(|shape| format!("byval([{} x i8]) {}", shape.size, shape.align)),
    );
    let promises = [
        (param.no_alias, "noalias"),
        (param.read_only, "readonly"),
        (param.no_capture, "captures(none)"),
    ];
    words.extend(
        promises
            .iter()
            .filter(|promise| promise.0)
            .map(|promise| promise.1.to_owned()),
    );
    words.join(" ")
}

pub(super) fn result_type(signature: &Signature) -> String {
    let ty = results_type(&signature.results);
    extension(signature.result_extension).map_or(ty.clone(), |word| format!("{word} {ty}"))
}

pub(super) fn results_type(results: &[Type]) -> String {
    match Type::of_results(results) {
        Type::Tuple => format!("{{ {} }}", comma_separated(results)),
        ty => ty.to_string(),
    }
}

/// LLVM's attributes are coarser than [`Effects`], and err on the safe side.
fn effect_attributes(effects: Effects) -> String {
    let attributes = [
        (effects.convergence != Convergence::None, " convergent"),
        (!effects.synchronizes, " nosync"),
        (!effects.may_not_return, " willreturn"),
        (
            !effects.observable && effects.writes.is_empty() && effects.reads.is_empty(),
            " memory(none)",
        ),
        (
            !effects.observable && effects.writes.is_empty() && !effects.reads.is_empty(),
            " memory(read)",
        ),
    ];
    attributes
        .iter()
        .filter(|attribute| attribute.0)
        .map(|attribute| attribute.1)
        .collect()
}

fn launch_attributes(bounds: LaunchBounds) -> String {
    let attributes = [
        ("maxntid", bounds.max_threads.map(|count| count.to_string())),
        ("minctasm", bounds.min_blocks.map(|count| count.to_string())),
        (
            "maxnreg",
            bounds.max_registers.map(|count| count.to_string()),
        ),
        (
            "cluster_dim",
            bounds.cluster_size.map(|[x, y, z]| format!("{x},{y},{z}")),
        ),
    ];
    let spell =
        |(name, value): (&str, Option<String>)| Some(format!(" \"nvvm.{name}\"=\"{}\"", value?));
    attributes.into_iter().filter_map(spell).collect()
}
