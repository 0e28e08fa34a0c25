//! Where the checker is, and how it gets somewhere else and back.
//!
//! Most things are checked on demand, long after they were read: bodies, default arguments,
//! initialisers, instances of templates. Each is stored as syntax together with its [`Place`],
//! and [`Sema::at`] returns there.

use std::mem;

use crate::names::ScopeId;
use crate::prelude::*;
use crate::template::Expansion;

/// How deeply expressions, statements and declarations may nest, all together.
const MAX_NESTING_DEPTH: u32 = 16_000;
/// How long a chain of template instances, each needed by the one before, may be.
const MAX_INSTANTIATION_DEPTH: u32 = 1024;
/// How many instances of templates one file may make.
const MAX_INSTANCES: u32 = 100_000;
/// How many checks of the same syntax, one inside another, a single outermost one may lead to.
const MAX_RECHECKS: u32 = 1 << 16;
/// Rechecks up to this deep grow only as the source does, and are not counted.
const FREE_RECHECK_DEPTH: u32 = 3;
/// How many instances an error lists from each end of its chain.
const INSTANTIATIONS_SHOWN: usize = 3;

/// A point in the program, as far as the meaning of names is concerned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub scope: ScopeId,
    /// Members of namespaces that were declared after this moment are out of sight.
    pub horizon: u32,
    /// Inside our own headers.
    pub is_library: bool,
    /// Inside an instance of a template.
    pub is_instance: bool,
    /// Some template parameter in scope stands for itself, so types may be dependent.
    pub in_pattern: bool,
}

/// Everything that affects how the current construct is checked.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub place: Place,
    /// The function whose body this is.
    pub function: Option<FunctionId>,
    /// The type of `*this`, where there is one. In a lambda it is still the enclosing class.
    pub this_type: Option<Type>,
    /// The access of the members being declared; `None` outside a class definition.
    pub access: Option<Access>,
    /// The enumeration being defined, whose enumerators still have its underlying type.
    pub open_enum: Option<EnumId>,
    /// Host code, read only for the kernels that it names: a faulty expression is just unknown.
    pub is_host: bool,
    /// An undeclared type is unknown rather than an error.
    pub allows_unknown_types: bool,
    /// Inside `sizeof` or `decltype`.
    pub is_unevaluated: bool,
    /// Inside `extern "C"`.
    pub has_c_linkage: bool,
    /// Directly after `extern "C"`, without braces.
    pub implies_extern: bool,
    pub expansion: Option<Expansion>,
    pub instantiation: Option<Rc<Instantiation>>,
}

/// The checks under way of syntax that is checked afresh at each use.
#[derive(Default)]
pub(crate) struct Rechecks {
    depth: u32,
    count: u32,
}

/// One link in the chain of template instances that led here.
pub(crate) struct Instantiation {
    instance: Instantiated,
    needed_at: Span,
    outer: Option<Rc<Instantiation>>,
    depth: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Instantiated {
    Class(ClassId),
    Function(FunctionId),
    /// A default argument, an alias, a signature or a variable of this template.
    Part(TemplateId),
}

impl Sema<'_> {
    /// The current place, for coming back to.
    pub(crate) fn here(&self) -> Place {
        Place {
            horizon: self.cx.place.horizon.min(self.clock),
            ..self.cx.place
        }
    }

    /// Runs `check` at `place`, with nothing of the current context but its chain of instances.
    pub(crate) fn at<T>(&mut self, place: Place, check: impl FnOnce(&mut Self) -> T) -> T {
        let instantiation = self.cx.instantiation.clone();
        let outer = mem::replace(
            &mut self.cx,
            Context {
                place,
                instantiation,
                ..Context::default()
            },
        );
        // The template parameters that are named there are not named here.
        let parameters = self.uses.parameters;
        let result = check(self);
        (self.cx, self.uses.parameters) = (outer, parameters);
        result
    }

    /// Runs `check` in the current context as `change` leaves it.
    pub(crate) fn with<T>(
        &mut self,
        change: impl FnOnce(&mut Context),
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.cx.clone();
        change(&mut self.cx);
        let result = check(self);
        // What a pack expansion has learnt about its length must survive.
        self.cx = Context {
            expansion: self.cx.expansion,
            ..outer
        };
        result
    }

    pub(crate) fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.cx.place.scope, scope);
        let result = check(self);
        self.cx.place.scope = outer;
        result
    }

    pub(crate) fn in_new_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        // A block that has declared nothing so far is left out of the chain of scopes, so that
        // lookups do not slow down along a thousand `else if`s.
        let current = &self.scopes[self.cx.place.scope];
        let is_bare = current.kind == ScopeKind::Block
            && current.names.is_empty()
            && current.nominated.is_empty();
        let parent = current
            .parent
            .filter(|_| is_bare)
            .unwrap_or(self.cx.place.scope);
        let scope = self.new_scope(ScopeKind::Block, parent);
        self.in_scope(scope, check)
    }

    pub(crate) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.with(|cx| cx.is_unevaluated = true, check)
    }

    /// Runs `check` one level deeper, unless that is too deep for the stack, or the checker has given up.
    pub(crate) fn nested<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if let Some(limit) = &self.exceeded_limit {
            return Err(limit.clone());
        }
        if self.depth >= MAX_NESTING_DEPTH {
            return Err(self.give_up(error!(
                span,
                "code is nested more than {MAX_NESTING_DEPTH} levels deep"
            )));
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        result
    }

    /// Runs `check` on syntax that is checked afresh at each use: a default, a concept, the condition
    /// of a `noexcept`, or a braced list that is tried on a type. If each uses the next twice, the
    /// work doubles at every level.
    pub(crate) fn rechecking<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.rechecks.depth == 0 {
            self.rechecks.count = 0;
        }
        self.rechecks.count += u32::from(self.rechecks.depth >= FREE_RECHECK_DEPTH);
        if self.rechecks.count > MAX_RECHECKS {
            return Err(self.give_up_here(error!(
                span,
                "nested defaults, conditions or braced lists need more checks than the limit of {MAX_RECHECKS}"
            )));
        }
        self.rechecks.depth += 1;
        let result = self.nested(span, check);
        self.rechecks.depth -= 1;
        result
    }

    /// The current chain of instances with one more link.
    pub(crate) fn extend_chain(
        &mut self,
        instance: Instantiated,
        needed_at: Span,
    ) -> Checked<Rc<Instantiation>> {
        if let Some(limit) = &self.exceeded_limit {
            return Err(limit.clone());
        }
        let outer = self.cx.instantiation.clone();
        let depth = outer.as_ref().map_or(0, |outer| outer.depth) + 1;
        if depth > MAX_INSTANTIATION_DEPTH {
            let error = error!(
                needed_at,
                "templates are instantiated more than {MAX_INSTANTIATION_DEPTH} levels deep"
            );
            return Err(self.give_up_here(error));
        }
        Ok(Rc::new(Instantiation {
            instance,
            needed_at,
            outer,
            depth,
        }))
    }

    /// Counts a new instance of a template.
    pub(crate) fn count_instance(&mut self, needed_at: Span) -> Checked<()> {
        if self.instance_count == MAX_INSTANCES {
            let error = error!(
                needed_at,
                "templates have more instances than the limit of {MAX_INSTANCES}"
            );
            return Err(self.give_up_here(error));
        }
        self.instance_count += 1;
        Ok(())
    }

    /// Gives up with `error`, which is told the instances that led here.
    pub(crate) fn give_up_here(&mut self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        match &self.exceeded_limit {
            Some(first) => first.clone(),
            None => self.give_up(self.with_chain(error)),
        }
    }

    /// Runs `check` at `place`, as a step of making `instance`.
    pub(crate) fn instantiating<T>(
        &mut self,
        instance: Instantiated,
        needed_at: Span,
        place: Place,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let chain = self.extend_chain(instance, needed_at)?;
        self.at(place, |sema| {
            sema.cx.instantiation = Some(chain);
            sema.nested(needed_at, check)
        })
    }

    /// Reports an exceeded limit at once, since no recovery would get further, and stops instantiating.
    fn give_up(&mut self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        if self.exceeded_limit.is_none() {
            self.report(&error);
        }
        self.exceeded_limit.get_or_insert(error).clone()
    }

    /// `error` with notes on the instances that led here, innermost first.
    pub(crate) fn with_chain(&self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        let links = std::iter::successors(self.cx.instantiation.as_deref(), |link| {
            link.outer.as_deref()
        });
        let links: Vec<_> = links.collect();
        for (index, link) in links.iter().enumerate() {
            if index >= INSTANTIATIONS_SHOWN && index + INSTANTIATIONS_SHOWN < links.len() {
                continue;
            }
            let name = match link.instance {
                Instantiated::Class(class) => self.show(class),
                Instantiated::Function(function) => self.show(function),
                Instantiated::Part(template) => self.show(self.program[template].name),
            };
            let note = format!("in `{name}`, instantiated here");
            if !error.notes.iter().any(|old| old.message == note) {
                error = noted(error, link.needed_at, note);
            }
        }
        error
    }

    /// Shows `error` to the user, unless it has been shown before. A name whose declaration failed
    /// raises the same error at each use, so this is what keeps consequences quiet.
    pub(crate) fn report(&mut self, error: &Diagnostic) {
        // Whatever fails after a limit was exceeded fails because of that.
        if self.exceeded_limit.is_none()
            && self.reported.insert((error.span, error.message.clone()))
        {
            self.session.diagnostics.report(error.clone());
        }
    }
}
