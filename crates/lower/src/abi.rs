//! How C++ values become IR values, and how they travel into and out of functions.
//!
//! A kernel's parameters are laid out exactly as nvcc lays them out, and so are a device
//! function's when other files can call it. Otherwise we are free, and pass a small struct as its
//! separate members: it then never needs an address, and stays in registers even across a call.

use smallvec::SmallVec;
use warpcc_ir::{self as ir, Align, Extension, Param, Shape};
use warpcc_sema::program::{FloatKind, Program, Signature, Type, TypeKind};

/// The most members that a struct may have and still be passed as separate values.
const MAX_PIECES: usize = 16;
/// The largest result that is returned in registers, where nvcc's convention is required.
const MAX_EXPORTED_RESULT_BYTES: u64 = 4096;

/// The scalars that make up an object, each with its offset.
pub type Pieces = SmallVec<[(u32, ir::Type); 4]>;

/// How one argument or result travels.
#[derive(Clone, Debug)]
pub enum Passing {
    /// As one IR value. A reference is a pointer.
    Scalar(ir::Type, Extension),
    /// As one IR value for each piece; `void` and an empty class have none.
    Pieces(Pieces),
    /// As a pointer, through which the callee gets a copy of its own.
    Copied(Shape),
    /// As a pointer to an object that the caller provides.
    Indirect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Kernel,
    /// nvcc's convention for device functions.
    Exported,
    /// For a file in which all calls are our own.
    Private,
}

/// The IR parameters are `this`, then the address of an indirect result, then the arguments,
/// then the address of a buffer with the arguments for `...`.
pub struct FunctionAbi {
    pub has_this: bool,
    pub is_variadic: bool,
    pub result: Passing,
    pub parameters: SmallVec<[Passing; 4]>,
}

impl FunctionAbi {
    pub fn new(
        program: &Program,
        signature: &Signature,
        has_this: bool,
        convention: Convention,
    ) -> Self {
        let parameters = signature
            .parameters
            .iter()
            .map(|&ty| argument_passing(program, ty, convention))
            .collect();
        FunctionAbi {
            has_this,
            is_variadic: signature.is_variadic,
            result: result_passing(program, signature.result, convention),
            parameters,
        }
    }

    pub fn signature(&self) -> ir::Signature {
        let mut signature = ir::Signature::default();
        let pointer = Param::new(ir::Type::PTR);
        signature.params.extend(self.has_this.then_some(pointer));
        match &self.result {
            &Passing::Scalar(ty, extension) => {
                (signature.results, signature.result_extension) = (vec![ty], extension)
            }
            Passing::Pieces(pieces) => signature.results.extend(pieces.iter().map(|&(_, ty)| ty)),
            Passing::Copied(_) | Passing::Indirect => signature.params.push(pointer),
        }
        for passing in &self.parameters {
            match passing {
                &Passing::Scalar(ty, extension) => signature.params.push(Param {
                    extension,
                    ..Param::new(ty)
                }),
                Passing::Pieces(pieces) => signature
                    .params
                    .extend(pieces.iter().map(|&(_, ty)| Param::new(ty))),
                &Passing::Copied(shape) => signature.params.push(Param {
                    by_value: Some(shape),
                    ..pointer
                }),
                Passing::Indirect => signature.params.push(pointer),
            }
        }
        signature.params.extend(self.is_variadic.then_some(pointer));
        signature
    }
}

/// The IR type of a value that fits a register, or `None` for one that lives in memory.
pub fn scalar_type(program: &Program, ty: Type) -> Option<ir::Type> {
    Some(match *program.types.kind(ty) {
        _ if ty.is_bool() => ir::Type::I1,
        TypeKind::Int(kind) => ir::Type::Int(program.types.model.bits(kind) as u8),
        TypeKind::Enum(id) => return scalar_type(program, program[id].underlying),
        TypeKind::Float(FloatKind::BFloat) => ir::Type::BF16,
        TypeKind::Float(FloatKind::Half) => ir::Type::F16,
        TypeKind::Float(FloatKind::Float) => ir::Type::F32,
        TypeKind::Float(FloatKind::Double | FloatKind::LongDouble) => ir::Type::F64,
        TypeKind::NullPtr
        | TypeKind::Pointer(_)
        | TypeKind::LvalueReference(_)
        | TypeKind::RvalueReference(_) => ir::Type::PTR,
        TypeKind::MemberPointer { .. } if program.is_field_pointer(ty) => ir::Type::I64,
        _ => return None,
    })
}

/// A `bool` is one bit in a register and a byte in memory.
pub fn stored_type(ty: ir::Type) -> ir::Type {
    if ty == ir::Type::I1 { ir::Type::I8 } else { ty }
}

pub fn alignment(program: &Program, ty: Type) -> Align {
    Align::of_bytes(program.align_of(ty))
}

pub fn shape(program: &Program, ty: Type) -> Shape {
    Shape {
        size: program.size_of(ty),
        align: alignment(program, ty),
    }
}

/// The pieces of an object that can be copied bit by bit: its members if it has only a few plain
/// ones, and otherwise integers that cover it.
pub fn pieces(program: &Program, ty: Type, max_pieces: usize) -> Option<Pieces> {
    let mut members = Pieces::new();
    match collect_members(program, ty, 0, &mut members) {
        Some(()) => Some(members),
        None => words(program, ty, max_pieces),
    }
}

fn words(program: &Program, ty: Type, max_pieces: usize) -> Option<Pieces> {
    let (size, width) = (program.size_of(ty), program.align_of(ty).min(8));
    let word = ir::Type::Int(width as u8 * 8);
    (size / width <= max_pieces as u64).then(|| {
        (0..size / width)
            .map(|index| ((index * width) as u32, word))
            .collect()
    })
}

/// Words that the back end declares as nvcc declares the struct: as bytes, with its size and alignment.
fn exported_words(program: &Program, ty: Type) -> Pieces {
    let (size, width) = (program.size_of(ty), program.align_of(ty).min(16));
    let bits = (width * 8) as u8;
    // A lone `i8` or `i16` would be widened to 32 bits, as a `char` or a `short` is.
    let word = if size == width && size < 4 {
        ir::Type::Vector(ir::Lane::Int(bits), 1)
    } else {
        ir::Type::Int(bits)
    };
    (0..size / width)
        .map(|index| ((index * width) as u32, word))
        .collect()
}

fn collect_members(program: &Program, ty: Type, offset: u64, members: &mut Pieces) -> Option<()> {
    if let Some(scalar) = scalar_type(program, ty) {
        members.push((offset.try_into().ok()?, stored_type(scalar)));
        return (members.len() <= MAX_PIECES).then_some(());
    }
    match *program.types.kind(ty) {
        TypeKind::Array { element, length } => {
            let length = length.filter(|&length| length <= MAX_PIECES as u64)?;
            let stride = program.size_of(element);
            (0..length).try_for_each(|index| {
                collect_members(program, element, offset + index * stride, members)
            })
        }
        TypeKind::MemberPointer { .. } => {
            collect_members(program, Type::NULLPTR, offset, members)?;
            collect_members(program, Type::LONG_LONG, offset + 8, members)
        }
        TypeKind::Class(class) if program[class].properties.is_empty => Some(()),
        TypeKind::Class(class) if !program[class].is_union => {
            let layout = Some(program.class_layout(class)).filter(|layout| !layout.has_vtable)?;
            for &(base, start) in &layout.bases {
                collect_members(program, program[base].ty, offset + start, members)?;
            }
            program[class].fields.iter().try_for_each(|&id| {
                let field = Some(&program[id]).filter(|field| field.bit_width.is_none())?;
                collect_members(
                    program,
                    field.ty,
                    offset + program.field_offset(id),
                    members,
                )
            })
        }
        _ => None,
    }
}

fn scalar_passing(program: &Program, ty: Type) -> Option<Passing> {
    let scalar = scalar_type(program, ty)?;
    let extension = match scalar {
        ir::Type::Int(..32) if program.is_signed(ty) => Extension::Sign,
        ir::Type::Int(..32) => Extension::Zero,
        _ => Extension::None,
    };
    Some(Passing::Scalar(scalar, extension))
}

/// Whether an object can be moved to another address without running any code.
pub fn is_relocatable(program: &Program, ty: Type) -> bool {
    let properties = program
        .types
        .class(ty)
        .map(|class| program[class].properties);
    properties.is_none_or(|it| it.has_trivial_copy_constructor && it.has_trivial_destructor)
}

fn argument_passing(program: &Program, ty: Type, convention: Convention) -> Passing {
    scalar_passing(program, ty).unwrap_or_else(|| match convention {
        Convention::Kernel => Passing::Copied(shape(program, ty)),
        _ if !is_relocatable(program, ty) => Passing::Indirect,
        Convention::Exported => Passing::Copied(shape(program, ty)),
        Convention::Private => {
            pieces(program, ty, MAX_PIECES).map_or(Passing::Indirect, Passing::Pieces)
        }
    })
}

fn result_passing(program: &Program, ty: Type, convention: Convention) -> Passing {
    scalar_passing(program, ty).unwrap_or_else(|| {
        let pieces = match convention {
            _ if ty.is_void() => Some(Pieces::new()),
            _ if !is_relocatable(program, ty) => None,
            Convention::Exported if program.size_of(ty) <= MAX_EXPORTED_RESULT_BYTES => {
                Some(exported_words(program, ty))
            }
            _ => pieces(program, ty, MAX_PIECES),
        };
        pieces.map_or(Passing::Indirect, Passing::Pieces)
    })
}
