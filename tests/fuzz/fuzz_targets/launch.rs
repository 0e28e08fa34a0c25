//! Any text is either a launch or an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = String::from_utf8_lossy(bytes).parse::<warpcc_launch::Script>();
});
