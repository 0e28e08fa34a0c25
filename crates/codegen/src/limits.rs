//! What ptxas or the driver would refuse, reported here in the user's terms.

use crate::{Context, Error, ErrorKind, references};
use rustc_hash::FxHashSet;
use warpcc_ir::{Contents, Function, Global, Module, Space, Symbol};
use warpcc_ptx as ptx;
use warpcc_target::{PtxVersion, Variant};

const STATIC_SHARED_BYTES: u64 = 48 * 1024;
/// Targets such as `sm_90a` may use statically all that a block can have.
const SPECIFIC_SHARED_BYTES: u64 = 227 * 1024;
const CONSTANT_BYTES: u64 = 64 * 1024;
const PARAMETER_BYTES: u64 = 4096;
/// From sm_70 and PTX 8.1.
const LARGE_PARAMETER_BYTES: u64 = 32_764;

pub fn check_memory(module: &Module, context: &Context) -> Result<(), Error> {
    let globals = || context.symbols.globals().map(|(_, global)| global);
    let bytes = total_bytes(globals(), Space::Constant);
    if bytes > CONSTANT_BYTES {
        let largest = globals()
            .filter(|global| global.space == Space::Constant)
            .max_by_key(|global| global.shape.size);
        let symbol = largest
            .map(|global| global.name.clone())
            .unwrap_or_default();
        return Err(Error {
            kind: ErrorKind::TooMuchConstantMemory {
                bytes,
                limit: CONSTANT_BYTES,
            },
            symbol,
            position: None,
        });
    }
    let limit = if context.options.arch.variant() == Variant::Specific {
        SPECIFIC_SHARED_BYTES
    } else {
        STATIC_SHARED_BYTES
    };
    if total_bytes(globals(), Space::Shared) <= limit {
        return Ok(());
    }
    for kernel in module
        .definitions()
        .filter(|func| context.symbols[func.id()].is_kernel)
    {
        let bytes = total_bytes(
            reachable_variables(module, kernel).into_iter(),
            Space::Shared,
        );
        if bytes > limit {
            return Err(context.error_in(kernel, ErrorKind::TooMuchSharedMemory { bytes, limit }));
        }
    }
    Ok(())
}

fn total_bytes<'ir>(globals: impl Iterator<Item = &'ir Global>, space: Space) -> u64 {
    let defined =
        globals.filter(|global| global.space == space && global.contents != Contents::Imported);
    defined.fold(0, |total, global| total.saturating_add(global.shape.size))
}

fn reachable_variables<'ir>(module: &'ir Module, kernel: &'ir Function) -> Vec<&'ir Global> {
    let (mut variables, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![kernel]);
    while let Some(func) = pending.pop() {
        for symbol in references(func).filter(|&symbol| seen.insert(symbol)) {
            match symbol {
                Symbol::Function(id) => pending.extend(module.body(id)),
                Symbol::Global(id) => variables.push(&module.symbols[id]),
            }
        }
    }
    variables
}

/// Checks a kernel's heading, and says which version it needs.
pub fn check_kernel(kernel: &ptx::Function, context: &Context) -> Result<PtxVersion, ErrorKind> {
    let arch = context.options.arch;
    if arch.number() < 90
        && kernel
            .directives
            .iter()
            .any(|directive| directive.name == "reqnctapercluster")
    {
        return Err(ErrorKind::NeedsNewerArch {
            what: "`__cluster_dims__`",
            needed: 90,
            arch,
        });
    }
    let bytes = kernel.params.iter().fold(0u64, |end, param| {
        end.next_multiple_of(param.alignment()) + param.size()
    });
    let limit = if arch.number() >= 70 {
        LARGE_PARAMETER_BYTES
    } else {
        PARAMETER_BYTES
    };
    match bytes {
        ..=PARAMETER_BYTES => Ok(arch.lowest_ptx_version()),
        _ if bytes <= limit => Ok(arch.lowest_ptx_version().max(PtxVersion(8, 1))),
        _ => Err(ErrorKind::ParametersTooLarge { bytes, limit }),
    }
}
