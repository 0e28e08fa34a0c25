//! Evaluates constant expressions by interpreting the typed tree.
//!
//! Objects are plain bytes in the layout they will have on the GPU, with addresses kept beside
//! them as symbols. So unions, bit-fields and `bit_cast` need no special care, and the value of a
//! `__device__` variable is ready to be written into the module as it stands.

mod arithmetic;
mod call;
mod expression;
mod initialize;
mod literal;
mod memory;
mod statement;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use warpcc_source::{Diagnostic, Span};

use crate::Sema;
use crate::program::{Expr, ExprKind, Program, Storage, VariableId};

pub use memory::{Data, Pointer, Target};

/// How many expressions and statements one evaluation may run.
const MAX_STEPS: u32 = 20_000_000;
/// Each evaluation that runs out of steps leaves later ones a quarter as many, down to this.
const FEWEST_STEPS: u32 = 50_000;
/// How deeply `constexpr` calls may nest.
const MAX_CALL_DEPTH: usize = 1024;
/// How deeply expressions may nest, across all calls and variables being evaluated.
const MAX_EXPRESSION_DEPTH: u32 = 16_000;

type Evaluated<T> = Result<T, Box<Diagnostic>>;

/// The values of the variables that have been evaluated.
#[derive(Default)]
pub struct Constants {
    values: FxHashMap<VariableId, Evaluated<Rc<Data>>>,
    expression_depth: u32,
    /// How many evaluations have run out of steps: those that had to be constant, and apart from
    /// them those of `const` locals, which are then left to run time.
    runaways: [u32; 2],
}

impl Sema<'_> {
    /// The value of a prvalue as a literal tree, or the variable or function that a glvalue names.
    /// The error says why the expression is not constant.
    pub fn fold(&mut self, expr: &Expr) -> Result<Expr, Diagnostic> {
        if matches!(*expr.kind, ExprKind::Integer(_) | ExprKind::Float(_)) {
            return Ok(expr.clone());
        }
        Evaluator::new(self, None)
            .fold(expr)
            .map_err(|error| *error)
    }

    /// The characters that a constant pointer to `char` points to, up to the terminator.
    pub fn constant_text(&mut self, pointer: &Expr) -> Result<String, Diagnostic> {
        Evaluator::new(self, None)
            .text(pointer)
            .map_err(|error| *error)
    }

    /// Checks that `variable` can be initialised before the program runs.
    pub fn check_constant_initializer(&mut self, variable: VariableId) -> Result<(), Diagnostic> {
        self.initial_value(variable).map(drop)
    }

    /// The bytes that `variable` starts with.
    pub fn initial_value(&mut self, variable: VariableId) -> Result<Rc<Data>, Diagnostic> {
        self.evaluate_variable(variable).map_err(|error| *error)
    }

    fn evaluate_variable(&mut self, variable: VariableId) -> Evaluated<Rc<Data>> {
        if let Some(known) = self.constants.values.get(&variable) {
            return known.clone();
        }
        self.finish_variable(variable)?;
        let Some(initializer) = self.program[variable].initializer.clone() else {
            return self.value_without_initializer(variable);
        };
        let circular = self.refuse_variable(variable, "is used in its own initialiser");
        self.constants.values.insert(variable, Err(circular));
        let value =
            Evaluator::new(self, Some(variable)).initialize_variable(variable, &initializer);
        self.constants.values.insert(variable, value.clone());
        value
    }

    fn value_without_initializer(&mut self, id: VariableId) -> Evaluated<Rc<Data>> {
        let variable = &self.program[id];
        let is_empty =
            self.program.types.is_class(variable.ty) && self.program.data_size_of(variable.ty) == 0;
        if !is_empty && (!variable.is_defined || variable.storage == Storage::Automatic) {
            return Err(self.refuse_variable(id, "has no value that is known at compile time"));
        }
        let zero = Expr::prvalue(ExprKind::Zero, self.program[id].ty, self.program[id].span);
        Evaluator::new(self, Some(id)).initialize_variable(id, &zero)
    }

    fn refuse_variable(&self, id: VariableId, reason: &str) -> Box<Diagnostic> {
        let name = self.program[id]
            .name
            .map_or("this variable", |name| &self.session.names[name]);
        Box::new(Diagnostic::error(
            self.program[id].span,
            format!("`{name}` {reason}"),
        ))
    }
}

/// One evaluation in progress.
struct Evaluator<'s, 'a> {
    sema: &'s mut Sema<'a>,
    /// The objects alive now, oldest first.
    objects: Vec<Data>,
    /// The variable whose initialiser is being evaluated. It is the first object.
    initializing: Option<VariableId>,
    frame: Frame,
    call_depth: usize,
    steps: u32,
    step_limit: u32,
    /// Whether this initialises a local that need not be constant.
    is_optional: bool,
    /// The expression being evaluated, for errors.
    span: Span,
}

/// What names mean inside one call.
#[derive(Default)]
struct Frame {
    locals: FxHashMap<VariableId, Pointer>,
    this: Option<Pointer>,
    /// The object that `return` initialises.
    result: Option<Pointer>,
    /// The object that the innermost `Aggregate` initialises.
    aggregate: Option<Pointer>,
    /// The element that the innermost `ArrayCopy` is at.
    source_element: Option<Pointer>,
}

impl<'s, 'a> Evaluator<'s, 'a> {
    fn new(sema: &'s mut Sema<'a>, initializing: Option<VariableId>) -> Self {
        let (objects, frame) = (Vec::new(), Frame::default());
        let variable = initializing.map(|id| &sema.program[id]);
        let is_optional =
            variable.is_some_and(|it| !it.is_constexpr && it.storage == Storage::Automatic);
        let runaways = sema.constants.runaways[usize::from(is_optional)];
        Evaluator {
            sema,
            objects,
            initializing,
            frame,
            call_depth: 0,
            steps: 0,
            step_limit: MAX_STEPS.unbounded_shr(2 * runaways).max(FEWEST_STEPS),
            is_optional,
            span: Span::NONE,
        }
    }

    fn program(&self) -> &Program {
        &self.sema.program
    }

    fn initialize_variable(
        &mut self,
        variable: VariableId,
        initializer: &Expr,
    ) -> Evaluated<Rc<Data>> {
        let ty = self.program()[variable].ty;
        self.allocate(if self.program().types.is_reference(ty) {
            ty
        } else {
            initializer.ty
        });
        self.bind(ty, initializer, &Pointer::to(Target::Variable(variable)))?;
        self.detach(0)
    }

    /// Whether this is the initialiser of a variable in GPU memory that is not `constexpr`. There
    /// overflow wraps, and a constructor need not be `constexpr` as long as it can be evaluated.
    fn is_lenient(&self) -> bool {
        let variable = self.initializing.map(|id| &self.program()[id]);
        variable.is_some_and(|it| {
            !it.is_constexpr && !matches!(it.storage, Storage::Automatic | Storage::Host)
        })
    }

    /// Runs `evaluate` as one step, at `span` and one level deeper.
    fn step<T>(
        &mut self,
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<T> {
        self.span = span;
        self.spend(1)?;
        if self.sema.constants.expression_depth == MAX_EXPRESSION_DEPTH {
            return self.refuse(format!(
                "constant evaluation nests deeper than the limit of {MAX_EXPRESSION_DEPTH}"
            ));
        }
        self.sema.constants.expression_depth += 1;
        let result = evaluate(self);
        self.sema.constants.expression_depth -= 1;
        result
    }

    fn spend(&mut self, steps: u64) -> Evaluated<()> {
        self.steps = self
            .steps
            .saturating_add(steps.try_into().unwrap_or(u32::MAX));
        if self.steps > self.step_limit {
            self.sema.constants.runaways[usize::from(self.is_optional)] += 1;
            return self.refuse(format!(
                "constant evaluation exceeds the limit of {} steps",
                self.step_limit
            ));
        }
        Ok(())
    }

    #[cold]
    fn refuse<T>(&self, reason: impl Into<String>) -> Evaluated<T> {
        Err(Box::new(Diagnostic::error(self.span, reason)))
    }
}
