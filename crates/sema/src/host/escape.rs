//! Records what host code hands to the headers that are never read.
//!
//! ```cuda
//! std::map<int, Job<float>> jobs;    // `Job<float>` escapes
//! jobs[0].start(data);               // an operation on something unknown
//! ```
//!
//! Code that we cannot see may use a class that has escaped, and something unknown may be an
//! object of one. [`guess`](super::guess) draws the consequences.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::context::Context;
use crate::prelude::*;
use crate::template::{WrittenArgument, flattened};

/// The standard templates that refer to objects of their argument, but make none.
const VIEWS: &[&str] = &[
    "enable_shared_from_this",
    "reference_wrapper",
    "span",
    "weak_ptr",
];

/// The standard templates that start empty, and make an element only when they are told to.
const CONTAINERS: &[&str] = &[
    "deque",
    "forward_list",
    "list",
    "map",
    "multimap",
    "multiset",
    "optional",
    "priority_queue",
    "queue",
    "set",
    "stack",
    "unordered_map",
    "unordered_set",
];

/// How the members start that make an element of a container from their arguments.
const INSERTIONS: &[&str] = &["assign", "emplace", "insert", "push", "resize", "try_empl"];

/// How far a class has escaped. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Unread code was given an object.
    Given,
    /// Unread code keeps objects, and hands them back with a type that we do not know.
    Kept,
    /// Unread code makes and destroys objects.
    Owned,
}

/// Something that host code does to an object of unknown type.
#[derive(Clone)]
pub(crate) enum Operation {
    /// `object.name(arguments)`.
    Member(Rc<ast::Name>),
    /// `object(arguments)`.
    Call,
    Construction,
    Unary(ast::UnaryOp),
    Binary(ast::BinaryOp),
    Assignment(Option<ast::BinaryOp>),
    Subscript,
}

/// An [`Operation`], with what it takes to try it again on a known class.
#[derive(Clone)]
pub(super) struct Attempt {
    pub operation: Operation,
    /// An operator's operands, or the arguments of anything else.
    pub operands: Vec<Operand>,
    pub context: Context,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct Escapes {
    /// Undeclared names with template arguments, which are looked at only if it can matter.
    names: Vec<(ast::Name, Place)>,
    names_read: usize,
    pub(super) classes: IndexMap<ClassId, Reach, FxBuildHasher>,
    pub(super) attempts: Vec<Attempt>,
    /// The attempts that nothing but a spelling and the operands' types tells apart.
    distinct: FxHashSet<(&'static str, Vec<(Type, bool)>)>,
}

impl Escapes {
    /// Whether `span` lies among the template arguments of an undeclared name.
    pub(super) fn covers(&self, span: Span) -> bool {
        let holds = |outer: Span| outer.start <= span.start && span.end <= outer.end;
        self.names.iter().any(|(name, _)| holds(name.span))
    }
}

impl Sema<'_> {
    /// Notes a name that could not be resolved, for the sake of its template arguments.
    pub(crate) fn note_unread_name(&mut self, name: &ast::Name) {
        let has_arguments = parts_of(name).any(|part| part.arguments.is_some());
        if has_arguments && !self.cx.place.in_pattern && !self.cx.is_unevaluated {
            self.escapes.names.push((name.clone(), self.here()));
        }
    }

    /// Lets the template arguments of each undeclared name so far escape.
    pub(super) fn read_unread_names(&mut self) {
        while let Some((name, place)) = self.escapes.names.get(self.escapes.names_read).cloned() {
            self.escapes.names_read += 1;
            self.at(place, |sema| {
                (sema.cx.is_host, sema.cx.allows_unknown_types) = (true, true);
                parts_of(&name).for_each(|part| sema.escape_arguments(part));
            });
        }
    }

    fn escape_arguments(&mut self, template: &ast::NamePart) {
        let (Some(name), Some(written)) = (template.identifier(), &template.arguments) else {
            return;
        };
        let spelling = &self.session.names[name];
        let (is_view, is_container) = (VIEWS.contains(&spelling), CONTAINERS.contains(&spelling));
        if !is_view && !is_container {
            self.note_operation(Operation::Construction, &[], template.span);
        }
        let reach = if is_view { Reach::Kept } else { Reach::Owned };
        // One at a time, since the others may fail.
        for argument in written.chunks(1) {
            for argument in self.written_arguments(argument).unwrap_or_default() {
                match argument {
                    WrittenArgument::Type(ty) => self.escape(ty, reach),
                    WrittenArgument::Value(value) => _ = self.absorb(&[value], template.span),
                    WrittenArgument::Ready(_) => {}
                }
            }
        }
    }

    /// Lets the classes that an object of type `ty` leads to escape.
    pub(crate) fn escape(&mut self, ty: Type, reach: Reach) {
        let (types, indirect) = (self.types(), reach.min(Reach::Kept));
        if let Some(target) = types.pointee(ty).or(types.referent(ty)) {
            return self.escape(target, indirect);
        }
        let Some(class) = types.class(types.innermost_element(ty)) else {
            return;
        };
        if self.escapes.classes.get(&class) >= Some(&reach) {
            return;
        }
        self.escapes.classes.insert(class, reach);
        if self.is_library_span(self.program[class].span) {
            return self.escape_elements(class, reach);
        }
        if reach == Reach::Owned {
            self.complete_class(class, Span::NONE);
        }
        for field in self.program[class].fields.clone() {
            if self.program[field].access == Access::Public {
                self.escape(self.program[field].ty, indirect);
            }
        }
    }

    /// A class of the library escapes with its template arguments. One with `->` only points to them.
    fn escape_elements(&mut self, class: ClassId, reach: Reach) {
        let Some(Instance { arguments, .. }) = self.program[class].instance.clone() else {
            return;
        };
        let is_pointer = self
            .lookup_member(class, Name::Operator("->"), Want::Anything, Span::NONE)
            .is_ok_and(|found| !found.is_empty());
        let limit = if is_pointer { Reach::Kept } else { reach };
        for argument in flattened(&arguments) {
            if let TemplateArgument::Type(ty) = *argument {
                self.escape(ty, reach.min(limit));
            }
        }
    }

    /// Notes a call of member `name` that `object` does not seem to have.
    pub(crate) fn note_unread_member(
        &mut self,
        object: &Expr,
        name: &ast::Name,
        arguments: &[Operand],
    ) {
        let is_sketch = (self.types().class(object.ty))
            .is_some_and(|class| self.is_library_span(self.program[class].span));
        if is_sketch {
            self.escape(object.ty, Reach::Owned);
        } else if self.types().is_unknown(object.ty) {
            self.note_operation(Operation::Member(name.clone().into()), arguments, name.span);
        } else {
            return;
        }
        self.note_unread_name(name);
        let spelling = name.last.identifier().map(|it| &self.session.names[it]);
        if spelling.is_some_and(|it| INSERTIONS.iter().any(|start| it.starts_with(start))) {
            self.note_construction(arguments, name.span);
        }
    }

    /// Notes that unread code may make an object of any part of `operands`: a key or a count may
    /// come first, and each braced list may be an element.
    pub(crate) fn note_construction(&mut self, operands: &[Operand], span: Span) {
        for first in 0..operands.len().min(2) {
            self.note_operation(Operation::Construction, &operands[first..], span);
        }
        if operands.len() <= 1 {
            self.note_operation(Operation::Construction, &[], span);
        }
        for (index, operand) in operands.iter().enumerate() {
            match operand {
                Operand::List(list) => self.note_construction(&list.elements, span),
                _ => self.note_operation(Operation::Construction, &operands[index..=index], span),
            }
        }
    }

    /// Notes an operator of host code if one of its operands is unknown.
    pub(crate) fn note_operator(&mut self, operation: Operation, operands: &[&Expr], span: Span) {
        if self.cx.is_host && operands.iter().any(|it| it.ty == Type::UNKNOWN) {
            let operands: Vec<Operand> = operands.iter().map(|&it| it.clone().into()).collect();
            self.note_operation(operation, &operands, span);
        }
    }

    pub(crate) fn note_operation(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        span: Span,
    ) {
        if !self.is_in_running_host_code() {
            return;
        }
        let shape = |operand: &Operand| operand.as_value().map(|it| (it.ty, it.is_lvalue()));
        let shapes = operands.iter().map(shape).collect::<Option<Vec<_>>>();
        if (operation.spelling().zip(shapes)).is_none_or(|key| self.escapes.distinct.insert(key)) {
            self.escapes.attempts.push(Attempt {
                operation,
                operands: operands.to_vec(),
                context: self.cx.clone(),
                span,
            });
        }
    }
}

impl Operation {
    /// What follows `operator` in the name of the function that does this; empty for a constructor.
    pub(super) fn spelling(&self) -> Option<&'static str> {
        Some(match *self {
            Operation::Member(_) => return None,
            Operation::Call => "()",
            Operation::Construction => "",
            Operation::Unary(op) => op.operator().spelling(),
            Operation::Binary(op) => op.spelling(),
            Operation::Assignment(op) => op.map_or("=", ast::BinaryOp::assignment_spelling),
            Operation::Subscript => "[]",
        })
    }
}

fn parts_of(name: &ast::Name) -> impl Iterator<Item = &ast::NamePart> {
    name.qualifiers.iter().chain([&name.last])
}
