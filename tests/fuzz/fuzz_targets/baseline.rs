//! Any text that parses as a baseline is the same after saving.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    use warpcc_report::Baseline;
    if let Ok(baseline) = Baseline::parse(text) {
        assert_eq!(
            Baseline::parse(&baseline.to_text()).expect("a saved baseline parses"),
            baseline
        );
    }
});
