//! One translation unit on its way through the stages: read, optimise, emit.

use crate::{CompileError, Diagnostic, Language, Location, Note, Options, Severity, Source};
use std::path::PathBuf;
use std::sync::Arc;
use warpcc_ir::{Module, SourcePosition};
use warpcc_lower::{Product, Stage};
use warpcc_opt::{Message, Pipeline, Registry, Remark, RemarkKind, Report};
use warpcc_source::{FileOrigin, SourceMap, Span};

/// The result of a compilation.
#[derive(Clone, Debug)]
pub struct Compilation {
    pub ptx: String,
    pub kernels: Vec<Kernel>,
    /// Warnings, and any remarks that were asked for.
    pub diagnostics: Vec<Diagnostic>,
    /// The headers that were read from disk.
    pub dependencies: Vec<PathBuf>,
    /// The mangled name for each of `Options::instantiate`.
    pub lowered_names: Vec<String>,
    /// What the optimiser's controls printed.
    pub pass_log: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// The name that a loader asks the driver for.
    pub name: String,
    /// From `__launch_bounds__`.
    pub max_threads: Option<u32>,
}

/// The C++ spelling of a mangled name; any other name is returned as it is.
pub fn demangle(name: &str) -> String {
    let symbol = cpp_demangle::Symbol::new(name)
        .ok()
        .filter(|_| name.starts_with("_Z"));
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    symbol
        .and_then(|symbol| symbol.demangle_with_options(&options).ok())
        .unwrap_or_else(|| name.to_owned())
}

/// A stage of the front end, as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Preprocessed,
    Tokens,
    /// The typed tree.
    Ast,
}

/// A translation unit in the form of IR. Use it inside [`on_large_stack`](crate::on_large_stack).
#[derive(Clone)]
pub struct Unit {
    pub module: Module,
    pub options: Options,
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Vec<PathBuf>,
    pub pass_log: String,
    lowered_names: Vec<String>,
    sources: Arc<SourceMap>,
}

impl Unit {
    /// Runs the front end, or the IR parser.
    pub fn read(source: &Source, options: &Options) -> Result<Unit, CompileError> {
        match source.language {
            Language::Cuda => Ok(Unit::front_end(source, options, Stage::Ir)?.0),
            Language::Llvm => Unit::parse_ir(source, options),
        }
    }

    /// Runs a part of the front end. The unit has diagnostics and dependencies, but no code.
    pub fn list(
        source: &Source,
        options: &Options,
        listing: Listing,
    ) -> Result<(Unit, String), CompileError> {
        if source.language == Language::Llvm {
            return Err(Diagnostic::error(format!(
                "{} is IR, which is past that stage",
                source.name()
            ))
            .into());
        }
        let stage = match listing {
            Listing::Preprocessed => Stage::Preprocessed,
            Listing::Tokens => Stage::Tokens,
            Listing::Ast => Stage::Ast,
        };
        Unit::front_end(source, options, stage)
    }

    fn empty(options: &Options, sources: SourceMap) -> Unit {
        Unit {
            module: Module::default(),
            options: options.clone(),
            diagnostics: Vec::new(),
            dependencies: Vec::new(),
            pass_log: String::new(),
            lowered_names: Vec::new(),
            sources: Arc::new(sources),
        }
    }

    fn front_end(
        source: &Source,
        options: &Options,
        stage: Stage,
    ) -> Result<(Unit, String), CompileError> {
        let output = warpcc_lower::run(
            &source.path,
            source.text()?,
            &options.for_front_end(),
            stage,
        );
        let diagnostics = output
            .diagnostics
            .into_iter()
            .map(|raw| Diagnostic::resolve(raw, &output.sources))
            .collect();
        let (dependencies, lowered_names) = (output.dependencies, output.lowered_names);
        let Some(product) = output.product else {
            return Err(CompileError {
                diagnostics,
                dependencies,
            });
        };
        let unit = Unit {
            diagnostics,
            dependencies,
            lowered_names,
            ..Unit::empty(options, output.sources)
        };
        Ok(match product {
            Product::Text(text) => (unit, text),
            Product::Module(module) => (
                Unit {
                    module: *module,
                    ..unit
                },
                String::new(),
            ),
        })
    }

    fn parse_ir(source: &Source, options: &Options) -> Result<Unit, CompileError> {
        let text = source.text()?;
        let mut sources = SourceMap::default();
        match warpcc_ir_parser::parse(&text) {
            Ok(module) => Ok(Unit {
                module,
                ..Unit::empty(options, sources)
            }),
            Err(error) => {
                let file = sources.add(source.name(), text, FileOrigin::Main).ok();
                let start = file.map(|file| sources.file(file).span().start + error.offset as u32);
                let span = start.map_or(Span::NONE, |start| Span::new(start, start));
                Err(Diagnostic::new(
                    Severity::Error,
                    Note::at(&sources, span, error.message),
                    Vec::new(),
                )
                .into())
            }
        }
    }

    /// The text of the file with this index in `Symbols::files`.
    pub fn source_text(&self, file: u32) -> Option<&str> {
        Some(
            self.sources
                .find(self.module.symbols.files.get(file as usize)?)?
                .text(),
        )
    }

    /// The lines of each file in `Symbols::files`, for remarks to quote.
    pub fn source_lines(&self) -> Vec<Arc<[String]>> {
        let lines = |file| self.source_text(file).unwrap_or_default().lines();
        (0..self.module.symbols.files.len() as u32)
            .map(|file| lines(file).map(String::from).collect())
            .collect()
    }

    /// Runs the pipeline that the options ask for.
    pub fn optimize(&mut self) -> Result<(), CompileError> {
        let registry = Registry::default();
        let options = self.optimizer_options(&registry)?;
        let report = warpcc_opt::optimize(
            &mut self.module,
            &Pipeline::new(&registry, &options)?,
            &options,
        );
        self.record(report);
        Ok(())
    }

    /// For callers that run a pipeline of their own on `module`.
    pub fn optimizer_options(
        &self,
        registry: &Registry,
    ) -> Result<warpcc_opt::Options, CompileError> {
        let mut options = self.options.for_optimizer(registry)?;
        if options.wants_remarks() {
            options.sources = self.source_lines();
        }
        Ok(options)
    }

    /// Keeps what a run of the optimiser had to say.
    pub fn record(&mut self, report: Report) {
        self.pass_log += &report.text;
        let mut seen = std::collections::HashSet::new();
        for remark in &report.remarks {
            // Unrolling and the instances of a template repeat themselves.
            if seen.insert((remark.pass, &remark.message)) {
                self.diagnostics.push(self.describe(remark));
            }
        }
    }

    fn describe(&self, remark: &Remark) -> Diagnostic {
        let note =
            |message: &Message| self.note(message.positions.first(), message.readable(demangle));
        let mut main = note(&remark.message);
        let severity = if remark.kind == RemarkKind::Warning {
            Severity::Warning
        } else {
            Severity::Remark
        };
        if severity == Severity::Remark {
            main.message += &format!(" [{}]", remark.pass);
        }
        Diagnostic::new(severity, main, remark.notes.iter().map(note).collect())
    }

    fn note(&self, position: Option<&SourcePosition>, message: String) -> Note {
        let placed =
            position.and_then(|at| Some((self.module.symbols.files.get(at.file as usize)?, at)));
        let span =
            placed.and_then(|(file, at)| self.sources.span_at(file, at.line, at.column, at.length));
        let location = placed.map(|(file, at)| Location {
            file: file.clone(),
            line: at.line,
            column: at.column,
        });
        Note {
            message,
            location,
            excerpt: self.sources.excerpt(span.unwrap_or(Span::NONE)),
        }
    }

    /// The module as LLVM IR, with source locations under `-lineinfo`.
    pub fn llvm_text(&self) -> String {
        warpcc_ir::print::module(
            &self.module,
            warpcc_ir::print::Options {
                locations: self.options.line_info,
            },
        )
    }

    /// Runs the back end.
    pub fn ptx_tree(&self) -> Result<warpcc_ptx::Module, CompileError> {
        let options = self.options.for_back_end(self.module.definitions().count());
        warpcc_codegen::emit(&self.module, &options).map_err(|error| {
            let main = self.note(
                error.position.as_ref(),
                match error.symbol.as_str() {
                    "" => error.to_string(),
                    symbol => format!("in `{}`: {error}", demangle(symbol)),
                },
            );
            let error = Diagnostic::new(Severity::Error, main, Vec::new());
            CompileError {
                diagnostics: self.diagnostics.iter().cloned().chain([error]).collect(),
                dependencies: self.dependencies.clone(),
            }
        })
    }

    /// Runs the back end, and prints the result. Some clients read the first comment as the compiler's version.
    pub fn ptx_text(&self) -> Result<String, CompileError> {
        let mut text = self.ptx_tree()?.to_text();
        text.insert_str(
            0,
            concat!("// Generated by warpcc ", env!("CARGO_PKG_VERSION"), "\n\n"),
        );
        Ok(text)
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let declarations = self
            .module
            .definitions()
            .map(|func| &self.module.symbols[func.id()]);
        let kernels = declarations.filter(|declaration| declaration.is_kernel);
        kernels
            .map(|kernel| Kernel {
                name: kernel.name.clone(),
                max_threads: kernel.launch_bounds.max_threads,
            })
            .collect()
    }

    pub fn emit(&self) -> Result<Compilation, CompileError> {
        Ok(Compilation {
            ptx: self.ptx_text()?,
            kernels: self.kernels(),
            diagnostics: self.diagnostics.clone(),
            dependencies: self.dependencies.clone(),
            lowered_names: self.lowered_names.clone(),
            pass_log: self.pass_log.clone(),
        })
    }
}
