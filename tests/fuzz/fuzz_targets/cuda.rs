//! Any text gives PTX or a diagnostic, and the IR stays valid after every pass.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = warpcc::Options {
        pass_controls: vec!["-verify-each".to_owned()],
        ..Default::default()
    };
    _ = warpcc::compile(warpcc::Source::new("fuzz.cu", text), &options);
});
