//! Any text that parses as IR prints as text that parses again, and compiles or is refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    use warpcc::{Options, Source, Unit};
    let read = |text: &str| Unit::read(&Source::new("fuzz.ll", text), &Options::default());
    if let Ok(unit) = read(text) {
        read(&unit.llvm_text()).expect("printed IR parses");
        _ = warpcc::compile(Source::new("fuzz.ll", text), &Options::default());
    }
});
