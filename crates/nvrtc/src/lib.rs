//! warpcc behind the C interface of NVRTC, so that programs which compile at run time need no change.
//!
//! This file only crosses the boundary: it checks pointers, converts strings, and stops panics.
//! A `Box` or a reference in an `Option` has the layout of a C pointer that may be null.

#![allow(non_snake_case, reason = "the names are NVRTC's")]

mod program;
mod request;
mod status;

use program::Program;
use status::Status;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use warpcc_target::{Arch, Variant};

type Outcome = Result<(), Status>;
/// Where the caller wants a result.
type Out<'caller, T> = Option<&'caller mut MaybeUninit<T>>;
type FlowCallback = extern "C" fn(*mut c_void, *mut c_void) -> c_int;

/// What an `nvrtcProgram` points to.
pub struct Handle {
    program: Program,
    flow_callback: Option<(FlowCallback, *mut c_void)>,
}

fn guarded(work: impl FnOnce() -> Outcome) -> Status {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or(Err(Status::InternalError))
        .err()
        .unwrap_or(Status::Success)
}

fn with_program(handle: Option<&mut Handle>, work: impl FnOnce(&mut Program) -> Outcome) -> Status {
    guarded(|| work(&mut handle.ok_or(Status::InvalidProgram)?.program))
}

fn give<T>(out: Out<T>, value: T) -> Outcome {
    out.ok_or(Status::InvalidInput)?.write(value);
    Ok(())
}

/// # Safety
/// `buffer` is null, or has room for `items`.
unsafe fn fill<T: Copy>(buffer: *mut T, items: &[T]) -> Outcome {
    if buffer.is_null() {
        return Err(Status::InvalidInput);
    }
    // SAFETY: the caller vouches for the room, and our data cannot overlap its buffer.
    unsafe { buffer.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(())
}

/// # Safety
/// `pointer` is null, or a C string.
unsafe fn string(pointer: *const c_char) -> Result<String, Status> {
    // SAFETY: the caller vouches for a pointer that is not null.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    text.map(|text| text.to_string_lossy().into_owned())
        .ok_or(Status::InvalidInput)
}

/// # Safety
/// `array` is null, or holds `count` pointers, each null or a C string.
unsafe fn strings(array: *const *const c_char, count: c_int) -> Result<Vec<String>, Status> {
    let count = usize::try_from(count)
        .ok()
        .filter(|&count| count == 0 || !array.is_null())
        .ok_or(Status::InvalidInput)?;
    // SAFETY: the caller vouches for each element.
    (0..count)
        .map(|index| unsafe { string(*array.add(index)) })
        .collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetErrorString(result: c_int) -> *const c_char {
    status::name(result).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcVersion(major: Out<c_int>, minor: Out<c_int>) -> Status {
    guarded(|| {
        give(major, warpcc::CUDA_RELEASE.0 as c_int)
            .and(give(minor, warpcc::CUDA_RELEASE.1 as c_int))
    })
}

fn supported_architectures() -> Vec<c_int> {
    Arch::all()
        .filter(|arch| arch.variant() == Variant::Portable)
        .map(|arch| arch.number() as c_int)
        .collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetNumSupportedArchs(count: Out<c_int>) -> Status {
    guarded(|| give(count, supported_architectures().len() as c_int))
}

/// # Safety
/// `numbers` has room for as many as `nvrtcGetNumSupportedArchs` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetSupportedArchs(numbers: *mut c_int) -> Status {
    // SAFETY: the caller vouches for the room.
    guarded(|| unsafe { fill(numbers, &supported_architectures()) })
}

/// # Safety
/// The strings are C strings, and both arrays have `header_count` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcCreateProgram(
    handle: Out<Box<Handle>>,
    source: *const c_char,
    name: *const c_char,
    header_count: c_int,
    header_texts: *const *const c_char,
    header_names: *const *const c_char,
) -> Status {
    guarded(|| {
        let handle = handle.ok_or(Status::InvalidProgram)?;
        // SAFETY: the caller vouches for all four.
        let (source, name, names, texts) = unsafe {
            (
                string(source)?,
                string(name),
                strings(header_names, header_count)?,
                strings(header_texts, header_count)?,
            )
        };
        let name = name
            .ok()
            .filter(|name| !name.is_empty())
            .unwrap_or("default_program".to_owned());
        let program = Program {
            name,
            source,
            headers: names.into_iter().zip(texts).collect(),
            ..Program::default()
        };
        give(
            Some(handle),
            Box::new(Handle {
                program,
                flow_callback: None,
            }),
        )
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcDestroyProgram(handle: Option<&mut Option<Box<Handle>>>) -> Status {
    guarded(|| {
        handle
            .and_then(Option::take)
            .map(drop)
            .ok_or(Status::InvalidProgram)
    })
}

/// # Safety
/// `options` holds `count` C strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcCompileProgram(
    handle: Option<&mut Handle>,
    count: c_int,
    options: *const *const c_char,
) -> Status {
    guarded(|| {
        let handle = handle.ok_or(Status::InvalidProgram)?;
        if handle
            .flow_callback
            .is_some_and(|(callback, payload)| callback(payload, std::ptr::null_mut()) == 1)
        {
            return Err(Status::Cancelled);
        }
        // SAFETY: the caller vouches for the array.
        handle.program.compile(&unsafe { strings(options, count) }?)
    })
}

/// Defines the two functions that give the size and the bytes of one result.
macro_rules! result_getters {
    ($get_size:ident, $get:ident, $bytes:expr) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $get_size(handle: Option<&mut Handle>, size: Out<usize>) -> Status {
            let bytes: fn(&mut Program) -> Result<&[u8], Status> = $bytes;
            with_program(handle, |program| give(size, bytes(program)?.len()))
        }

        /// # Safety
        /// `buffer` has room for as many bytes as the matching size function says.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $get(handle: Option<&mut Handle>, buffer: *mut u8) -> Status {
            let bytes: fn(&mut Program) -> Result<&[u8], Status> = $bytes;
            // SAFETY: the caller vouches for the room.
            with_program(handle, |program| unsafe { fill(buffer, bytes(program)?) })
        }
    };
}

result_getters!(nvrtcGetPTXSize, nvrtcGetPTX, |program| Ok(program
    .compiled
    .as_ref()
    .map_or(c"", |compiled| &compiled.ptx)
    .to_bytes_with_nul()));
result_getters!(nvrtcGetProgramLogSize, nvrtcGetProgramLog, |program| Ok(
    program.log.to_bytes_with_nul()
));
result_getters!(nvrtcGetCUBINSize, nvrtcGetCUBIN, Program::cubin);
// These are empty unless `-dlto` or `--optix-ir` was given, and we refuse both.
result_getters!(nvrtcGetLTOIRSize, nvrtcGetLTOIR, |_| Ok(&[]));
result_getters!(nvrtcGetOptiXIRSize, nvrtcGetOptiXIR, |_| Ok(&[]));

/// # Safety
/// `expression` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcAddNameExpression(
    handle: Option<&mut Handle>,
    expression: *const c_char,
) -> Status {
    with_program(handle, |program| {
        if program.compiled.is_some() {
            return Err(Status::NoNameExpressionsAfterCompilation);
        }
        // SAFETY: the caller vouches for the string.
        program
            .name_expressions
            .push(unsafe { string(expression) }?);
        Ok(())
    })
}

/// # Safety
/// `expression` is a C string. The name lasts until the program is compiled again or destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nvrtcGetLoweredName(
    handle: Option<&mut Handle>,
    expression: *const c_char,
    name: Out<*const c_char>,
) -> Status {
    // SAFETY: the caller vouches for the string.
    with_program(handle, |program| {
        give(
            name,
            program
                .lowered_name(&unsafe { string(expression) }?)?
                .as_ptr(),
        )
    })
}

/// The callback is asked once, before compiling, whether to cancel.
#[unsafe(no_mangle)]
pub extern "C" fn nvrtcSetFlowCallback(
    handle: Option<&mut Handle>,
    callback: Option<FlowCallback>,
    payload: *mut c_void,
) -> Status {
    guarded(|| {
        handle.ok_or(Status::InvalidProgram)?.flow_callback =
            Some((callback.ok_or(Status::InvalidInput)?, payload));
        Ok(())
    })
}

/// We precompile no headers, since ours cost nothing until they are used. The size is only kept to be read back.
static PCH_HEAP_SIZE: AtomicUsize = AtomicUsize::new(0);

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetPCHHeapSize(size: Out<usize>) -> Status {
    guarded(|| give(size, PCH_HEAP_SIZE.load(Ordering::Relaxed)))
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcSetPCHHeapSize(size: usize) -> Status {
    PCH_HEAP_SIZE.store(size, Ordering::Relaxed);
    Status::Success
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetPCHCreateStatus(handle: Option<&mut Handle>) -> Status {
    with_program(handle, |_| Err(Status::NoPchCreateAttempted))
}

#[unsafe(no_mangle)]
pub extern "C" fn nvrtcGetPCHHeapSizeRequired(
    handle: Option<&mut Handle>,
    size: Out<usize>,
) -> Status {
    with_program(handle, |_| give(size, 0))
}
