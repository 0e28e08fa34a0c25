//! Starts the program with as little as glibc allows, which saves a tenth of a small file's time.
//!
//! - Rust's own entry point reads the process's memory map, to watch a stack that we hardly use.
//! - Each shared library costs the loader about as much as parsing a kernel does. The standard library
//!   would take its unwinder from `libgcc_s`, and a few functions that no compilation calls from
//!   `libm`. With both defined here, the linker finds those two unneeded.
//! - Mapping the program's code page by page, and unmapping it, can take a fifth of the time.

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

/// The loader calls this before any other code of ours.
#[used]
#[unsafe(link_section = ".preinit_array")]
static FIRST: extern "C" fn() = ask_for_code_in_huge_pages;

/// When the program is next read from disk, a file system that can will read it in pieces of 2 MB,
/// each of which is mapped at once for as long as it stays in memory. A piece of which something has
/// been read already is left in small pages, so this function lies apart, after the rest.
#[unsafe(link_section = "first_code")]
extern "C" fn ask_for_code_in_huge_pages() {
    // The linker defines these.
    unsafe extern "C" {
        static __executable_start: u8;
        static etext: u8;
    }
    let (start, end) = (&raw const __executable_start, &raw const etext);
    let length = end.addr() - start.addr();
    // SAFETY: this advice changes no contents. It reports the gap between segments, and applies all the same.
    unsafe { libc::madvise(start.cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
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
