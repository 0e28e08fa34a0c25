//! Overload resolution: of all the functions with one name, which does a call mean?

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::sequence::{Form, Sequence};
use crate::names::ScopeId;
use crate::prelude::*;
use crate::template::WrittenArgument;

/// An error lists at most this many candidates.
const MAX_CANDIDATES_SHOWN: usize = 8;
/// How many functions of one name a scope may have. Each is compared with those before it.
const MAX_OVERLOADS: usize = 8192;
/// A call that chooses among more functions than this is wide.
const NARROW_CALL: usize = 1024;
/// How many functions the wide calls of a file may choose among, all together.
const MAX_WIDE_CANDIDATES: usize = 1 << 20;

/// The call to be resolved.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub name: Name,
    pub arguments: &'a [Operand],
    pub span: Span,
    /// What member functions would be called on.
    pub object: Option<&'a Expr>,
    pub template_arguments: Option<&'a [WrittenArgument]>,
    /// The call is an operator, whose first operand is the object of any member function.
    pub is_operator: bool,
    pub allows_user_conversions: bool,
    pub allows_explicit: bool,
    /// The arguments are the elements of a braced list.
    pub is_from_list: bool,
}

impl<'a> Request<'a> {
    pub fn new(name: Name, arguments: &'a [Operand], span: Span) -> Self {
        Request {
            name,
            arguments,
            span,
            object: None,
            template_arguments: None,
            is_operator: false,
            allows_user_conversions: true,
            allows_explicit: true,
            is_from_list: false,
        }
    }
}

/// A function that could take the call.
pub(crate) struct Candidate {
    /// `None` for a built-in operator.
    pub function: Option<FunctionId>,
    /// One for the object, if there is one, and one for each argument.
    pub conversions: SmallVec<[Sequence; 4]>,
    /// When choosing a conversion: what is left to do to the function's result.
    pub result: Option<Sequence>,
    /// The operand types of a built-in operator.
    pub operand_types: SmallVec<[Type; 2]>,
}

impl Candidate {
    pub fn new(function: Option<FunctionId>, conversions: SmallVec<[Sequence; 4]>) -> Self {
        Candidate {
            function,
            conversions,
            result: None,
            operand_types: SmallVec::new(),
        }
    }
}

/// Why a function cannot take the call.
pub(crate) enum Rejection {
    ArgumentCount,
    Argument { index: usize, parameter: Type },
    Object,
    Explicit,
    IgnoredMove,
    NotTemplate,
    Constraint,
    Deduction(Box<Diagnostic>),
}

impl Sema<'_> {
    /// The one best function for `request`.
    pub(crate) fn resolve_overloads(
        &mut self,
        functions: &[Entity],
        request: &Request<'_>,
    ) -> Checked<FunctionId> {
        let mut candidates = self.viable_candidates(functions, request);
        if self.cx.is_host {
            self.use_every_contender(&mut candidates, request);
        }
        match self.best_candidate(&candidates) {
            Some((
                Candidate {
                    function: Some(function),
                    ..
                },
                false,
            )) => Ok(*function),
            Some(_) => Err(self.ambiguity(&candidates, request)),
            None => Err(self.no_viable_function(functions, request)),
        }
    }

    pub(crate) fn viable_candidates(
        &mut self,
        functions: &[Entity],
        request: &Request<'_>,
    ) -> Vec<Candidate> {
        self.affordable(functions, request.span)
            .iter()
            .filter_map(|entity| self.consider(entity, request).ok())
            .collect()
    }

    /// `functions`, or none of them if they take the file past its limit.
    pub(super) fn affordable<'f>(&mut self, functions: &'f [Entity], call: Span) -> &'f [Entity] {
        if functions.len() <= NARROW_CALL {
            return functions;
        }
        self.wide_candidates += functions.len();
        if self.wide_candidates <= MAX_WIDE_CANDIDATES {
            return functions;
        }
        self.give_up_here(error!(
            call,
            "calls with over {NARROW_CALL} overloads have more in all than the limit of {MAX_WIDE_CANDIDATES}"
        ));
        &[]
    }

    /// Gives up if `name` has as many overloads in `scope` as it may have.
    pub(crate) fn limit_overloads(&mut self, scope: ScopeId, name: Name, span: Span) {
        if self.declared_in(scope, name).len() == MAX_OVERLOADS {
            self.give_up_here(error!(
                span,
                "`{}` has more overloads than the limit of {MAX_OVERLOADS}",
                self.show(name)
            ));
        }
    }

    pub(super) fn consider(
        &mut self,
        entity: &Entity,
        request: &Request<'_>,
    ) -> Result<Candidate, Rejection> {
        let parent = match *entity {
            Entity::Function(function) => self.program[function].parent,
            Entity::Template(template) => self.program[template].parent,
            _ => return Err(Rejection::NotTemplate),
        };
        let (object, arguments) = match (parent, request.arguments) {
            (Parent::Class(_), [Operand::Value(object), rest @ ..]) if request.is_operator => {
                (Some(object), rest)
            }
            _ => (request.object, request.arguments),
        };
        let function = match *entity {
            Entity::Template(template) => {
                let (written, doubts) = (request.template_arguments, self.uses.undecided);
                let deduced = self.deduce_from_call(template, written, arguments, request.span);
                if deduced.is_err() && self.uses.undecided != doubts && self.cx.is_host {
                    self.undecided(template, request.span);
                }
                deduced.map_err(Rejection::Deduction)?
            }
            Entity::Function(function) if request.template_arguments.is_none() => function,
            _ => return Err(Rejection::NotTemplate),
        };
        let signature = self
            .types()
            .signature(self.program[function].ty)
            .expect("a function has a function type")
            .clone();
        let count_fits = match arguments.len().cmp(&signature.parameters.len()) {
            Ordering::Less => self.has_default_argument(function, arguments.len()),
            Ordering::Equal => true,
            Ordering::Greater => signature.is_variadic,
        };
        if !count_fits {
            return Err(Rejection::ArgumentCount);
        }
        if self.program[function].is_explicit && !request.allows_explicit {
            return Err(Rejection::Explicit);
        }
        if self.is_ignored_move(function) {
            return Err(Rejection::IgnoredMove);
        }
        if matches!(entity, Entity::Function(_)) && !self.meets_own_constraint(function) {
            return Err(Rejection::Constraint);
        }
        let mut conversions = SmallVec::new();
        if let Some(object) = object {
            conversions.push(
                self.object_conversion(object, function)
                    .ok_or(Rejection::Object)?,
            );
        }
        for (index, argument) in arguments.iter().enumerate() {
            let Some(&parameter) = signature.parameters.get(index) else {
                conversions.push(Sequence::of_form(Form::Ellipsis));
                continue;
            };
            // `X{{1}}` does not mean a copy of `X{1}`.
            let copies_list = matches!(arguments, [Operand::List(_)])
                && request.is_from_list
                && self.special_member(function).is_some();
            let sequence = self.implicit_conversion(
                argument,
                parameter,
                request.allows_user_conversions && !copies_list,
            );
            conversions.push(sequence.ok_or(Rejection::Argument {
                index: index + request.arguments.len() - arguments.len(),
                parameter,
            })?);
        }
        Ok(Candidate::new(Some(function), conversions))
    }

    /// A member of a class template may have a `requires` clause without being a template.
    pub(crate) fn meets_own_constraint(&mut self, function: FunctionId) -> bool {
        let source = self.functions[function]
            .declarations
            .first()
            .filter(|source| source.syntax.init.constraint.is_some())
            .cloned();
        source.is_none_or(|source| {
            self.at(source.place, |sema| {
                sema.trailing_constraint_holds(&source.syntax)
            })
        })
    }

    /// The best candidate, and whether another is as good.
    pub(crate) fn best_candidate<'c>(
        &mut self,
        candidates: &'c [Candidate],
    ) -> Option<(&'c Candidate, bool)> {
        let best = candidates.iter().reduce(|best, next| {
            if self.is_better(next, best) {
                next
            } else {
                best
            }
        })?;
        let is_ambiguous = candidates
            .iter()
            .any(|other| !std::ptr::eq(other, best) && !self.is_better(best, other));
        Some((best, is_ambiguous))
    }

    /// Better for some argument and worse for none; or else equal, and preferred on other grounds.
    pub(crate) fn is_better(&mut self, first: &Candidate, second: &Candidate) -> bool {
        let mut wins = false;
        for (left, right) in first.conversions.iter().zip(&second.conversions) {
            match self.compare_sequences(left, right) {
                Ordering::Less => return false,
                Ordering::Greater => wins = true,
                Ordering::Equal => {}
            }
        }
        if wins {
            return true;
        }
        let by_result = first
            .result
            .zip(second.result)
            .map_or(Ordering::Equal, |(left, right)| {
                self.compare_sequences(&left, &right)
            });
        let verdict = by_result.then_with(|| match (first.function, second.function) {
            (Some(left), Some(right)) => self.compare_origins(left, right, first.conversions.len()),
            (None, Some(function)) if self.program[function].instance.is_some() => {
                Ordering::Greater
            }
            _ => Ordering::Equal,
        });
        verdict == Ordering::Greater
    }

    /// The last tie-breakers. A class's own member hides one that it took from a base. A user's
    /// function beats ours if it is defined and can run here.
    pub(crate) fn compare_declarations(&self, first: FunctionId, second: FunctionId) -> Ordering {
        if let (Parent::Class(left), Parent::Class(right)) =
            (self.program[first].parent, self.program[second].parent)
        {
            return (self
                .base_path(left, right)
                .is_some()
                .cmp(&self.base_path(right, left).is_some()))
            .then(self.is_constrained(first).cmp(&self.is_constrained(second)));
        }
        let standing = |id: FunctionId| {
            let function = &self.program[id];
            let is_defined = function.instance.is_some() || self.functions[id].definition.is_some();
            let runs_here =
                self.cx.is_host || function.space != ExecutionSpace::Host || function.is_constexpr;
            (
                !function.is_library && is_defined && runs_here,
                function.is_library,
            )
        };
        let are_interchangeable = standing(first).1
            && standing(second).1
            && self.have_same_parameters(self.program[first].ty, self.program[second].ty);
        if are_interchangeable {
            second.cmp(&first)
        } else {
            standing(first).cmp(&standing(second))
        }
    }

    /// The called name with the types of its arguments.
    fn show_call(&self, functions: &[Entity], request: &Request<'_>) -> String {
        let name = match functions.first() {
            Some(&Entity::Function(function)) if request.name == Name::Constructor => {
                self.show(function)
            }
            _ => self.show(request.name),
        };
        let arguments: Vec<String> = request
            .arguments
            .iter()
            .map(|argument| self.show_operand(argument))
            .collect();
        format!("{name}({})", arguments.join(", "))
    }

    pub(crate) fn ambiguity(
        &mut self,
        candidates: &[Candidate],
        request: &Request<'_>,
    ) -> Box<Diagnostic> {
        let contenders: Vec<&Candidate> = candidates
            .iter()
            .filter(|it| !candidates.iter().any(|other| self.is_better(other, it)))
            .collect();
        let functions: Vec<Entity> = contenders
            .iter()
            .filter_map(|it| it.function)
            .map(Entity::Function)
            .collect();
        let error = error!(
            request.span,
            "the call `{}` is ambiguous",
            self.show_call(&functions, request)
        );
        contenders
            .iter()
            .take(MAX_CANDIDATES_SHOWN)
            .fold(error, |error, candidate| match candidate.function {
                Some(function) => noted(
                    error,
                    self.users_span(self.program[function].span),
                    format!("it could mean `{}`", self.show_signature(function)),
                ),
                None => {
                    let types: Vec<String> = candidate
                        .operand_types
                        .iter()
                        .map(|&ty| self.show(ty))
                        .collect();
                    noted(
                        error,
                        Span::NONE,
                        format!(
                            "it could mean the built-in operator on `{}`",
                            types.join("` and `")
                        ),
                    )
                }
            })
    }

    fn no_viable_function(
        &mut self,
        functions: &[Entity],
        request: &Request<'_>,
    ) -> Box<Diagnostic> {
        let error = error!(
            request.span,
            "no function fits the call `{}`",
            self.show_call(functions, request)
        );
        self.with_rejections(error, functions, request)
    }

    /// `error` with a note on why each of `functions` does not fit.
    pub(crate) fn with_rejections(
        &mut self,
        mut error: Box<Diagnostic>,
        functions: &[Entity],
        request: &Request<'_>,
    ) -> Box<Diagnostic> {
        // Nobody reads the errors of a substitution, and finding the reasons repeats its work.
        if self.cx.function.is_none() && self.cx.is_unevaluated && self.cx.place.is_instance {
            return error;
        }
        for entity in functions.iter().take(MAX_CANDIDATES_SHOWN) {
            let (Err(rejection), span) = (self.consider(entity, request), self.span_of(entity))
            else {
                continue;
            };
            let name = match *entity {
                Entity::Function(function) => self.show_signature(function),
                Entity::Template(template) => self.show_template(template),
                _ => continue,
            };
            error = noted(
                error,
                self.users_span(span),
                format!("not `{name}`: {}", self.explain(rejection, request)),
            );
        }
        match functions.len().saturating_sub(MAX_CANDIDATES_SHOWN) {
            0 => error,
            more => noted(error, Span::NONE, format!("and {more} more")),
        }
    }

    fn explain(&self, rejection: Rejection, request: &Request<'_>) -> String {
        match rejection {
            Rejection::ArgumentCount => format!(
                "it does not take {} argument{}",
                request.arguments.len(),
                if request.arguments.len() == 1 {
                    ""
                } else {
                    "s"
                }
            ),
            Rejection::Argument { index, parameter } => {
                format!(
                    "argument {} is `{}`, which does not convert to `{}`",
                    index + 1,
                    self.show_operand(&request.arguments[index]),
                    self.show(parameter)
                )
            }
            Rejection::Object => "its qualifiers do not suit the object".to_owned(),
            Rejection::Explicit => "it is `explicit`".to_owned(),
            Rejection::IgnoredMove => "a member or a base cannot be moved".to_owned(),
            Rejection::NotTemplate => "it is not a template".to_owned(),
            Rejection::Constraint => "its constraint is not met".to_owned(),
            Rejection::Deduction(error) => error.message,
        }
    }
}
