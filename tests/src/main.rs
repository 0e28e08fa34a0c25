//! Tests of warpcc as a whole. `make test FILTER=TEXT` runs those whose names hold the text.
//!
//! Each module lists its tests in a function `trials`. A test that needs a peer, such as ptxas,
//! is reported as ignored when the peer is absent, unless `WARPCC_REQUIRE_PEERS` is set.

mod branchy;
mod cases;
mod clang_ir;
mod command_line;
mod compare;
mod divergence;
mod examples;
mod explain;
mod failures;
mod growth;
mod images;
mod instances;
mod kernels;
mod library;
#[cfg(target_os = "linux")]
mod linux;
mod middle_end;
mod nvcc_agreement;
mod random_kernels;
mod run;
mod sanitizer;
mod simulate;
mod support;

fn main() {
    let suites = [
        cases::trials,
        clang_ir::trials,
        command_line::trials,
        compare::trials,
        divergence::trials,
        explain::trials,
        middle_end::trials,
        failures::trials,
        growth::trials,
        images::trials,
        instances::trials,
        kernels::trials,
        library::trials,
        #[cfg(target_os = "linux")]
        linux::trials,
        nvcc_agreement::trials,
        examples::trials,
        random_kernels::trials,
        run::trials,
        sanitizer::trials,
    ];
    let trials = suites.into_iter().flat_map(|suite| suite()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
