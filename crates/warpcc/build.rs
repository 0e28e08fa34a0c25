//! With glibc, links the program at a fixed address, and switches on `cli/lean_start.rs`.
//!
//! The index of the built-in headers and the parsers' tables hold some 14,000 pointers. In a
//! position-independent program the loader has to patch each at every start, which is a tenth of the
//! time that a small file takes.

fn main() {
    let setting = |name| std::env::var(name).unwrap_or_default();
    let is_dynamic = !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    let has_program = std::env::var_os("CARGO_FEATURE_CLI").is_some();
    if has_program
        && is_dynamic
        && setting("CARGO_CFG_TARGET_OS") == "linux"
        && setting("CARGO_CFG_TARGET_ENV") == "gnu"
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // A huge page has to start at a multiple of its size, in the file as in memory.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,max-page-size=0x200000");
        println!("cargo::rustc-cfg=lean_start");
    }
    println!("cargo::rustc-check-cfg=cfg(lean_start)");
    println!("cargo::rerun-if-changed=build.rs");
}
