//! The back end: turns a module of IR into a tree of PTX.

mod error;
mod options;

pub use error::{Error, ErrorKind};
pub use options::{Division, Options};

/// Translates a module that passes the verifier, optimised or not.
pub fn emit(module: &warpcc_ir::Module, options: &Options) -> Result<warpcc_ptx::Module, Error> {
    let version = options.arch.lowest_ptx_version();
    match module.definitions().next() {
        Some(func) => Err(Error {
            kind: ErrorKind::Unsupported("function bodies".to_owned()),
            symbol: module.symbols[func.id()].name.clone(),
            position: None,
        }),
        None => Ok(warpcc_ptx::Module::new(
            warpcc_ptx::Version::new(version.0, version.1),
            options.arch.to_string(),
        )),
    }
}
