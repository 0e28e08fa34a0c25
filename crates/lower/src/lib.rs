//! The last phase of the front end, which turns the checked program into IR, and [`run`], which
//! drives all its phases.
//!
//! `module` decides which functions and variables exist, `function` lowers each body, and `abi`
//! says how values are passed. The IR is kept small, since every instruction costs time in every
//! pass, but nothing is optimised here.

mod abi;
mod function;
mod module;
mod options;
mod tree;

use std::path::{Path, PathBuf};

use warpcc_ir::Module;
use warpcc_preprocess::{preprocess, print_text, print_tokens};
use warpcc_sema::program::AddressTarget;
use warpcc_sema::{Sema, mangle};
use warpcc_source::{Diagnostic, FileOrigin, Session, SourceMap, Span};

pub use options::Options;
pub use warpcc_preprocess::{Dialect, MacroOption, Standard, decode_source};

/// How far to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A listing of the preprocessor's tokens.
    Tokens,
    /// The text of `-E`.
    Preprocessed,
    /// A listing of the typed tree.
    Ast,
    Ir,
}

#[derive(Debug)]
pub enum Product {
    Text(String),
    Module(Box<Module>),
}

#[derive(Debug, Default)]
pub struct Output {
    /// `None` after an error.
    pub product: Option<Product>,
    pub diagnostics: Vec<Diagnostic>,
    /// The text of every file, for rendering diagnostics and quoting source.
    pub sources: SourceMap,
    /// The headers that were read from disk.
    pub dependencies: Vec<PathBuf>,
    /// The symbol for each of [`Options::instantiate`].
    pub lowered_names: Vec<String>,
}

/// Runs the front end on `source`, the text of the file at `path`.
pub fn run(path: &Path, source: String, options: &Options, stage: Stage) -> Output {
    let (mut session, mut output) = (Session::new(), Output::default());
    let product = run_phases(&mut session, path, source, options, stage, &mut output);
    Output {
        product: product.filter(|_| !session.diagnostics.has_errors()),
        diagnostics: session.diagnostics.into_vec(),
        sources: session.sources,
        ..output
    }
}

fn run_phases(
    session: &mut Session,
    path: &Path,
    source: String,
    options: &Options,
    stage: Stage,
    output: &mut Output,
) -> Option<Product> {
    let name = path.to_string_lossy();
    let Ok(main) = session.sources.add(&*name, source, FileOrigin::Main) else {
        session
            .diagnostics
            .error(Span::NONE, format!("`{name}` exceeds the limit of 4 GiB"));
        return None;
    };
    let library = &warpcc_headers::INDEX;
    let mut preprocessed = preprocess(
        session,
        main,
        &options.for_preprocessor(path, stage == Stage::Preprocessed),
        library,
    );
    output.dependencies = std::mem::take(&mut preprocessed.files_read);
    match stage {
        _ if session.diagnostics.has_errors() => return None,
        Stage::Tokens => return Some(Product::Text(print_tokens(session, &preprocessed.tokens))),
        Stage::Preprocessed => {
            return Some(Product::Text(print_text(session, &preprocessed.tokens)));
        }
        Stage::Ast | Stage::Ir => {}
    }
    let (mut sema, requested) =
        warpcc_sema::check(session, preprocessed, library, &options.for_checker());
    if sema.session.diagnostics.has_errors() {
        return None;
    }
    if stage == Stage::Ast {
        return Some(Product::Text(tree::print_tree(&sema)));
    }
    output.lowered_names = requested
        .into_iter()
        .map(|target| symbol_of(&sema, target))
        .collect();
    Some(Product::Module(Box::new(module::lower_program(
        &mut sema, options,
    ))))
}

fn symbol_of(sema: &Sema, target: AddressTarget) -> String {
    let (program, names) = (&sema.program, &sema.session.names);
    match target {
        AddressTarget::Function(function) => mangle::function_name(program, names, function).text,
        AddressTarget::Variable(variable) => mangle::variable_name(program, names, variable).text,
        AddressTarget::Field(_) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The library's names that were lexed while compiling `source`, and that are not in it.
    fn library_names_read(source: &str) -> BTreeSet<&'static str> {
        let (mut session, mut output) = (Session::new(), Output::default());
        let (known, options) = (Session::new(), Options::new("sm_90".parse().unwrap()));
        let text = source.to_owned();
        run_phases(
            &mut session,
            Path::new("k.cu"),
            text,
            &options,
            Stage::Ir,
            &mut output,
        )
        .unwrap();
        let index = &warpcc_headers::INDEX;
        let names = index
            .entries
            .iter()
            .map(|entry| &index.names[entry.name.start as usize..entry.name.end as usize]);
        names
            .filter(|name| session.names.lookup(name).is_some())
            .filter(|name| known.names.lookup(name).is_none() && !source.contains(name))
            .collect()
    }

    #[test]
    fn only_the_declarations_that_are_used_are_read() {
        let plain = "__global__ void k(float* x) { x[threadIdx.x] *= 2; }";
        assert_eq!(library_names_read(plain), BTreeSet::new());

        let includes = "#include <cub/cub.cuh>\n#include <mma.h>\n#include <curand_kernel.h>\n";
        assert_eq!(
            library_names_read(&format!("{includes}{plain}")),
            BTreeSet::new()
        );

        let counting = library_names_read(&plain.replace('2', "__popcll(2)"));
        assert_eq!(Vec::from_iter(counting), ["__warpcc", "ones"]);
    }
}
