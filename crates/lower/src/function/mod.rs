//! Lowers one function body.
//!
//! An expression is lowered in one of three ways, by what it is: a scalar prvalue to a value
//! (`scalar`), a glvalue to a place in memory (`place`), and a prvalue of class or array type by
//! initialising an object that its user supplies (`initialize`).

mod allocation;
mod arithmetic;
mod asm;
mod bit_field;
mod builtin;
mod call;
mod cleanup;
mod control;
mod convert;
mod history;
mod initialize;
mod memory;
mod object;
mod place;
mod scalar;
mod statement;
mod usage;
mod variable;

use rustc_hash::FxHashMap;
use warpcc_ir::{self as ir, Builder, SourcePosition, Value};
use warpcc_sema::program::{Body, Program, Type, VariableId};
use warpcc_source::{Diagnostic, FileOrigin, Span};

use crate::abi::{self, FunctionAbi};
use crate::module::{DeclaredFunction, FunctionKey, Input, ModuleBuilder};
use cleanup::Cleanups;
use control::Control;
use memory::Address;
use statement::Jumps;
pub use usage::Usage;
use variable::Local;

/// A long table of constants has many nodes and makes few values, so no more room than this is made at once.
const MOST_RESERVED: usize = 4096;

pub fn lower_function(
    module: &mut ModuleBuilder,
    input: Input,
    key: FunctionKey,
    declared: &DeclaredFunction,
    body: &Body,
    usage: Usage,
) -> ir::Function {
    let mut func = ir::Function::new(declared.id, &module.module.symbols[declared.id].signature);
    func.flushes_denormals = input.options.flush_denormals;
    func.reserve(usage.node_count.min(MOST_RESERVED));
    let entry = func.entry();
    let mut lowering = Lowering {
        input,
        program: input.program,
        module,
        builder: Builder::at_end(&mut func, entry),
        key,
        abi: &declared.abi,
        locals: usage
            .constant_tables
            .iter()
            .map(|&table| (table, Local::Static))
            .collect(),
        usage,
        span: input.program[key.function].span,
        located: Span::NONE,
        control: Control::new(entry),
        cleanups: Cleanups::default(),
        jumps: Jumps::default(),
        this: None,
        result: None,
        aggregate: None,
        source_element: None,
        is_in_unrolled_array: false,
    };
    lowering.body(body);
    func
}

struct Lowering<'a> {
    input: Input<'a>,
    program: &'a Program,
    module: &'a mut ModuleBuilder,
    /// Use `build` to add instructions, so that they get their source location.
    builder: Builder<'a>,
    key: FunctionKey,
    abi: &'a FunctionAbi,
    usage: Usage,
    locals: FxHashMap<VariableId, Local>,
    /// The source of the next instruction, and the source that the builder's location stands for.
    span: Span,
    located: Span,
    control: Control,
    cleanups: Cleanups,
    jumps: Jumps,
    this: Option<Value>,
    /// The caller's object for a result that is returned indirectly.
    result: Option<Address>,
    /// The object that the innermost `Aggregate` initialises.
    aggregate: Option<Address>,
    /// The element that the innermost `ArrayCopy` is at.
    source_element: Option<Address>,
    /// Whether the elements of an array are being written out one by one; arrays inside it loop.
    is_in_unrolled_array: bool,
}

impl<'a> Lowering<'a> {
    fn body(&mut self, body: &Body) {
        self.receive_parameters(&body.parameters);
        self.enter_special_member(body);
        for statement in &body.statements {
            self.statement(statement);
        }
        self.return_from_end();
        self.connect_gotos();
        self.finish_blocks();
    }

    /// The builder, set to the current source location.
    fn build(&mut self) -> &mut Builder<'a> {
        if self.span != self.located {
            self.locate();
        }
        &mut self.builder
    }

    /// Our own headers give no locations, so that their inlined code takes that of the user's call.
    fn locate(&mut self) {
        self.located = self.span;
        let sources = &self.input.session.sources;
        if self.program[self.key.function].is_library {
            return;
        }
        let Some(at) = sources
            .locate(self.span)
            .filter(|at| sources.file(at.file).origin != FileOrigin::BuiltIn)
        else {
            return;
        };
        let files = &mut self.module.files;
        let file = files
            .get_index_of(at.file_name)
            .unwrap_or_else(|| files.insert_full(at.file_name.to_owned()).0);
        let length = self.span.end.saturating_sub(self.span.start);
        let position = SourcePosition {
            file: file as u32,
            line: at.line,
            column: at.column,
            length,
            inlined_at: None,
        };
        self.builder.location = Some(self.builder.func.add_location(position));
    }

    /// Runs `lower` with `span` as the source of the instructions that it adds.
    fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = lower(self);
        self.span = outer;
        result
    }

    /// The IR type of a scalar.
    fn ir_type(&self, ty: Type) -> ir::Type {
        abi::scalar_type(self.program, ty).unwrap_or(ir::Type::Void)
    }

    fn is_scalar(&self, ty: Type) -> bool {
        abi::scalar_type(self.program, ty).is_some()
    }

    fn int(&mut self, ty: ir::Type, value: impl Into<i128>) -> Value {
        self.builder.func.int(ty, value.into())
    }

    fn type_of(&self, value: Value) -> ir::Type {
        self.builder.func.ty(value)
    }

    fn error(&mut self, message: impl Into<String>) {
        self.module
            .diagnostics
            .push(Diagnostic::error(self.span, message));
    }

    /// Reports a construct that has no lowering, and yields something to carry on with.
    fn unsupported(&mut self, feature: &str, ty: ir::Type) -> Value {
        self.module
            .diagnostics
            .push(Diagnostic::unsupported(self.span, feature));
        self.builder.func.poison(ty)
    }
}
