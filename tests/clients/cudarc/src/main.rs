//! Compiles a kernel template through whichever NVRTC cudarc finds, and prints its lowered name and the PTX.

use cudarc::nvrtc::{result, sys};
use std::ffi::CStr;

const SOURCE: &CStr =
    c"template <class T, int N> __global__ void fill(T* out) { out[threadIdx.x] = N; }";
const INSTANCE: &CStr = c"fill<float, 7>";

fn main() -> Result<(), result::NvrtcError> {
    let program = result::create_program(SOURCE, None)?;
    let mut lowered = std::ptr::null();
    // SAFETY: the program is alive until the last call, and so is the name that it owns.
    unsafe {
        sys::nvrtcAddNameExpression(program, INSTANCE.as_ptr()).result()?;
        result::compile_program(program, &["--gpu-architecture=compute_90"])?;
        sys::nvrtcGetLoweredName(program, INSTANCE.as_ptr(), &mut lowered).result()?;
        let ptx = result::get_ptx(program)?;
        println!("{}", CStr::from_ptr(lowered).to_string_lossy());
        println!("{}", CStr::from_ptr(ptx.as_ptr()).to_string_lossy());
        result::destroy_program(program)
    }
}
