//! The back end: turns a module of IR into a tree of PTX.
//!
//! Each function goes through four steps, apart from the others and so perhaps on its own thread:
//!
//! 1. `legalize` rewrites what PTX has no instruction for, still in IR.
//! 2. `layout` orders the blocks.
//! 3. `select` picks the instructions, still in SSA form.
//! 4. `out_of_ssa` turns phis into moves, and writes the body.
//!
//! PTX has as many registers as we like, and ptxas allocates and schedules. So nothing here spills
//! or reorders: the job is to hand ptxas instructions that it makes good code from.

mod abi;
mod asm;
mod error;
mod layout;
mod legalize;
mod limits;
mod machine;
mod names;
mod options;
mod out_of_ssa;
mod select;
mod types;
mod variables;

pub use error::{Error, ErrorKind};
pub use options::{Division, Options};

use names::Names;
use rustc_hash::FxHashSet;
use std::num::NonZeroUsize;
use warpcc_ir::{FuncId, Function, Module, Op, Symbol, Symbols, Value};
use warpcc_ptx::{self as ptx, Item};
use warpcc_target::PtxVersion;

/// A thread takes about as long to start as this many instructions take to translate.
const INSTRUCTIONS_PER_THREAD: usize = 4_000;

/// Translates a module that passes the verifier, optimised or not.
pub fn emit(module: &Module, options: &Options) -> Result<ptx::Module, Error> {
    let context = Context {
        symbols: &module.symbols,
        options,
        names: Names::new(module)?,
    };
    limits::check_memory(module, &context)?;

    let mut version = options.arch.lowest_ptx_version();
    if let Some(asked) = options.ptx_version.filter(|&asked| asked < version) {
        let arch = options.arch;
        return Err(error_of_module(ErrorKind::PtxVersionTooOld { asked, arch }));
    }
    let mut items: Vec<Item> = forward_declarations(module, &context)
        .map(Item::Function)
        .collect();
    items.extend(
        variables::declare_all(&context, &mut version)
            .into_iter()
            .map(Item::Variable),
    );
    for translated in translate_all(module, &context) {
        let (function, needed) = translated?;
        items.push(Item::Function(function));
        version = version.max(needed);
    }
    context.check_version(version).map_err(error_of_module)?;

    let PtxVersion(major, minor) = options.ptx_version.unwrap_or(version);
    let mut output = ptx::Module::new(ptx::Version::new(major, minor), options.arch.to_string());
    output.items = items;
    if options.line_info {
        let files = (1..).zip(&module.symbols.files);
        output
            .files
            .extend(files.map(|(index, path)| ptx::SourceFile {
                index,
                path: path.clone(),
            }));
    }
    Ok(output)
}

fn error_of_module(kind: ErrorKind) -> Error {
    Error {
        kind,
        symbol: String::new(),
        position: None,
    }
}

/// What the translation of every function shares.
struct Context<'a> {
    symbols: &'a Symbols,
    options: &'a Options,
    names: Names<'a>,
}

impl Context<'_> {
    fn declare(&self, id: FuncId, is_defined: bool) -> ptx::Function {
        abi::declare(
            self.names.of(Symbol::Function(id)),
            &self.symbols[id],
            is_defined,
            self.options,
        )
    }

    fn check_version(&self, needed: PtxVersion) -> Result<(), ErrorKind> {
        match self.options.ptx_version {
            Some(asked) if asked < needed => Err(ErrorKind::NeedsNewerPtx { needed, asked }),
            _ => Ok(()),
        }
    }

    fn error_at(&self, func: &Function, inst: Value, kind: ErrorKind) -> Error {
        let symbol = self.symbols[func.id()].name.clone();
        Error {
            kind,
            symbol,
            position: func.source_position(inst),
        }
    }

    /// An error of a whole function, placed at its first line of code.
    fn error_in(&self, func: &Function, kind: ErrorKind) -> Error {
        let located = func.all_insts().find(|&inst| func.location(inst).is_some());
        self.error_at(func, located.unwrap_or(func.terminator(func.entry())), kind)
    }
}

/// The symbols that a body calls or takes the address of, with repeats.
fn references(func: &Function) -> impl Iterator<Item = Symbol> {
    let callees = func.all_insts().filter_map(|inst| match func.op(inst) {
        Op::Call(callee) => Some(Symbol::Function(callee)),
        _ => None,
    });
    callees.chain(func.used_addresses().map(|(symbol, _)| symbol))
}

/// The functions that are named before their definition, or that have none here.
fn forward_declarations(module: &Module, context: &Context) -> impl Iterator<Item = ptx::Function> {
    let relocations = module
        .symbols
        .globals()
        .flat_map(|(id, _)| variables::relocations(&module.symbols, id));
    let mut needed: FxHashSet<Symbol> = relocations.map(|relocation| relocation.target).collect();
    for func in module.definitions() {
        let is_defined_earlier = |id: FuncId| id <= func.id() && module.body(id).is_some();
        needed.extend(
            references(func).filter(
                |&symbol| matches!(symbol, Symbol::Function(id) if !is_defined_earlier(id)),
            ),
        );
    }
    let functions = module
        .symbols
        .functions()
        .filter(move |&(id, _)| needed.contains(&Symbol::Function(id)));
    functions.map(|(id, _)| context.declare(id, module.body(id).is_some()))
}

type Translated = Result<(ptx::Function, PtxVersion), Error>;

/// Each function, in the module's order.
fn translate_all(module: &Module, context: &Context) -> Vec<Translated> {
    let functions: Vec<&Function> = module.definitions().collect();
    let instructions: usize = functions.iter().map(|func| func.instruction_count()).sum();
    let worthwhile = (instructions / INSTRUCTIONS_PER_THREAD).min(functions.len());
    let limit = NonZeroUsize::new(context.options.threads.max(1));
    let threads = warpcc_threads::count(worthwhile, limit);
    warpcc_threads::map(functions, threads, |func| translate(func, context))
}

fn translate(func: &Function, context: &Context) -> Translated {
    let mut output = context.declare(func.id(), true);
    let mut version = context.options.arch.lowest_ptx_version();
    if output.kind == ptx::FunctionKind::Entry {
        version =
            limits::check_kernel(&output, context).map_err(|kind| context.error_in(func, kind))?;
    }
    if let Some((inst, ty)) = legalize::find_unsupported_type(func) {
        return Err(context.error_at(
            func,
            inst,
            ErrorKind::Unsupported(format!("a value of type `{ty}`")),
        ));
    }
    let func = legalize::legalize(func, context.symbols, context.options.arch);
    let machine = select::select(&func, context, &mut output, &mut version)?;
    out_of_ssa::write_body(machine, &func, &mut output);
    Ok((output, version))
}
