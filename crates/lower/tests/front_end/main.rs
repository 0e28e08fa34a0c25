//! The front end from outside: source text in; symbols, IR text or rendered errors out.

mod constants;
mod diagnostics;
mod host;
mod language;
mod layout;
mod lowering;
mod mistakes;
mod names;

use warpcc_ir::Module;
use warpcc_lower::{Options, Output, Product, Stage};
use warpcc_target::DataModel;

fn options_for(host: &str) -> Options {
    Options {
        data_model: DataModel::of(&host.parse().unwrap()),
        ..Options::new("sm_90".parse().unwrap())
    }
}

fn linux() -> Options {
    options_for("x86_64-unknown-linux-gnu")
}

fn run(source: &str, options: &Options, stage: Stage) -> Output {
    let run = || warpcc_lower::run("test.cu".as_ref(), source.to_owned(), options, stage);
    warpcc_threads::on_large_stack(run).unwrap()
}

fn errors_of(output: &Output) -> String {
    output
        .diagnostics
        .iter()
        .map(|diagnostic| diagnostic.render(&output.sources))
        .collect()
}

#[track_caller]
fn lower(source: &str, options: &Options) -> Module {
    let output = run(source, options, Stage::Ir);
    let errors = errors_of(&output);
    let Some(Product::Module(module)) = output.product else {
        panic!("{errors}")
    };
    warpcc_ir::verify(&module).unwrap();
    *module
}

#[track_caller]
fn check_error(source: &str, expected: &str) {
    let errors = errors_of(&run(source, &linux(), Stage::Ir));
    assert!(errors.contains(expected), "{errors}");
}
