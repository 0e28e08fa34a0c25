//! Starts the program with as little as glibc allows, which saves a tenth of a small file's time.
//!
//! - Rust's own entry point reads the process's memory map, to watch a stack that we hardly use.
//! - Each shared library costs the loader about as much as parsing a kernel does. The standard library
//!   would take its unwinder from `libgcc_s`, and a few functions that no compilation calls from
//!   `libm`. With both defined here, the linker finds those two unneeded.

use std::ffi::c_int;

/// As a Rust program's after a panic.
const PANIC_STATUS: c_int = 101;

/// glibc has given the arguments to the standard library already.
#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, expect(dead_code, reason = "the test harness has its own"))]
extern "C" fn main() -> c_int {
    // SAFETY: no other thread exists yet. Writing to a closed pipe is then an ordinary error.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    std::panic::catch_unwind(crate::main).map_or(PANIC_STATUS, |()| crate::console::SUCCESS)
}

#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
unsafe extern "C" {}

macro_rules! define_from_libm_crate {
    ($($name:ident($($parameter:ident),*)),*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: f64),*) -> f64 {
            libm::$name($($parameter),*)
        }
    )*};
}

define_from_libm_crate! {
    cos(x), exp(x), exp2(x), log(x), log2(x), pow(x, y), sin(x), tanh(x)
}
