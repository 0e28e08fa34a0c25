//! Any text that parses as PTX can be printed.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(module) = warpcc_ptx_parser::parse(text) {
        module.to_text();
    }
});
