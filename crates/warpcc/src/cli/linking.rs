//! Leaves the C library as the only shared library that the program loads.
//!
//! Each one costs the loader about as much as parsing a kernel does. The standard library would take
//! its unwinder from `libgcc_s`, and a few functions that no compilation calls from `libm`. With both
//! defined here, the linker finds those two unneeded.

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
