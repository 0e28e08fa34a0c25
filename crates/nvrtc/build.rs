//! Gives the library NVRTC's own soname, so that once it is loaded, clients that ask for NVRTC get it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libnvrtc.so.13");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
