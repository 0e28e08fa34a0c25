//! How parameters and results are declared, so that our functions can be swapped for nvcc's.
//!
//! A kernel's scalars keep their size. A device function's are widened to 32 bits. Everything
//! else is an array of bytes in C layout.

use crate::{Options, types};
use warpcc_ir::{Align, Declaration, Linkage, Param, Shape, Signature, Type};
use warpcc_ptx::{self as ptx, Directive, FunctionKind, Variable};

/// The name of a device function's result, inside the function.
pub const RESULT: &str = "func_retval0";

/// A function with its parameters, results and directives, and no body.
pub fn declare(
    name: &str,
    declaration: &Declaration,
    is_defined: bool,
    options: &Options,
) -> ptx::Function {
    let kind = if declaration.is_kernel {
        FunctionKind::Entry
    } else {
        FunctionKind::Func
    };
    let mut function = ptx::Function::new(kind, name);
    function.linkage = match declaration.linkage {
        _ if !is_defined => Some(ptx::Linkage::Extern),
        Linkage::External | Linkage::Weak if declaration.is_kernel && !options.relocatable => {
            Some(ptx::Linkage::Visible)
        }
        linkage => defined_linkage(linkage, options),
    };
    function
        .results
        .extend(result(&declaration.signature, RESULT));
    for (index, param) in declaration.signature.params.iter().enumerate() {
        let name = format!("{name}_param_{index}");
        function
            .params
            .push(parameter(param, declaration.is_kernel, name));
    }
    if declaration.is_kernel && is_defined {
        function.directives = launch_directives(declaration, options);
    }
    function
}

/// Without `-rdc` a file is a whole program, and exports only its kernels.
pub fn defined_linkage(linkage: Linkage, options: &Options) -> Option<ptx::Linkage> {
    match linkage {
        Linkage::External if options.relocatable => Some(ptx::Linkage::Visible),
        Linkage::Weak if options.relocatable => Some(ptx::Linkage::Weak),
        _ => None,
    }
}

fn launch_directives(kernel: &Declaration, options: &Options) -> Vec<Directive> {
    let bounds = kernel.launch_bounds;
    let default_limit = options
        .max_registers
        .filter(|_| bounds.max_threads.is_none());
    let directives = [
        bounds
            .max_threads
            .map(|threads| Directive::new("maxntid", [threads, 1, 1])),
        bounds
            .min_blocks
            .filter(|&blocks| blocks > 0)
            .map(|blocks| Directive::new("minnctapersm", [blocks])),
        bounds
            .max_registers
            .or(default_limit)
            .map(|registers| Directive::new("maxnreg", [registers])),
        bounds
            .cluster_size
            .map(|_| Directive::new("explicitcluster", [])),
        bounds
            .cluster_size
            .map(|size| Directive::new("reqnctapercluster", size)),
    ];
    directives.into_iter().flatten().collect()
}

pub fn parameter(param: &Param, of_kernel: bool, name: impl Into<String>) -> Variable {
    match param.by_value {
        Some(shape) => bytes(shape, name),
        None if of_kernel && is_scalar(param.ty) => {
            Variable::scalar(ptx::Space::Param, types::memory_type(param.ty), name)
        }
        None => value(param.ty, name),
    }
}

pub fn result(signature: &Signature, name: &str) -> Option<Variable> {
    match signature.results[..] {
        [] => None,
        [only] => Some(value(only, name)),
        ref several => {
            let align = several
                .iter()
                .map(|ty| ty.natural_align())
                .max()
                .unwrap_or(Align::BYTE);
            let (offset, last) = result_offsets(several).last()?;
            let size = (offset + last.natural_align().bytes()).next_multiple_of(align.bytes());
            Some(bytes(Shape { size, align }, name))
        }
    }
}

/// Where each result lies in the struct that they are returned as.
pub fn result_offsets(results: &[Type]) -> impl Iterator<Item = (u64, Type)> {
    results.iter().scan(0u64, |end, &ty| {
        let size = ty.natural_align().bytes();
        let offset = end.next_multiple_of(size);
        *end = offset + size;
        Some((offset, ty))
    })
}

fn is_scalar(ty: Type) -> bool {
    matches!(ty, Type::Int(..=64) | Type::Ptr(_) | Type::F32 | Type::F64)
}

fn value(ty: Type, name: impl Into<String>) -> Variable {
    if is_scalar(ty) {
        return Variable::scalar(ptx::Space::Param, types::untyped(ty.bits().max(32)), name);
    }
    let align = ty.natural_align();
    bytes(
        Shape {
            size: align.bytes(),
            align,
        },
        name,
    )
}

/// PTX has no empty arrays.
fn bytes(shape: Shape, name: impl Into<String>) -> Variable {
    Variable::bytes(
        ptx::Space::Param,
        shape.align.bytes() as u32,
        name,
        Some(shape.size.max(1)),
    )
}
