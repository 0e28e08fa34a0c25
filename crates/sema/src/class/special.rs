//! The member functions that the compiler declares by itself.
//!
//! They are declared when first looked up, and written when first used. One that cannot be
//! written is thereby deleted. For plain structs neither ever happens.

use crate::convert::Request;
use crate::prelude::*;
use SpecialMember::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpecialMember {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

/// A function whose body the compiler writes.
#[derive(Clone, Copy)]
pub(crate) enum Synthesized {
    Special(SpecialMember),
    /// A defaulted `operator==`, a member or a friend.
    Equality,
    /// A constructor that passes its arguments on to this one of a base.
    Inherited(FunctionId),
    /// A lambda's conversion to a pointer to this function.
    ClosureConversion(FunctionId),
    /// The static function that stands for this `operator()` of a lambda.
    ClosureInvoker(FunctionId),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Provision {
    #[default]
    Undeclared,
    Implicit,
    Defaulted,
    Deleted,
    Provided,
}

/// Among declarations of one special member that differ in `requires`, the greatest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Constraint {
    #[default]
    Unmet,
    Absent,
    Met,
}

/// Which special members a class declares, and how.
#[derive(Clone, Default)]
pub(super) struct Provisions {
    members: [Provision; 6],
    constraints: [Constraint; 6],
    pub has_constructor: bool,
    /// It has a constructor that is neither defaulted nor deleted.
    pub has_provided_constructor: bool,
    /// It, or a part of it, declares a move, which may delete its implicit copies.
    pub has_move: bool,
    /// It, or a part of it, provides a copy or a move or has a virtual table.
    pub has_code_to_copy: bool,
    /// It has a constructor or assignment template, which may be a better way to copy it.
    has_template: bool,
    /// For the copy constructor and the copy assignment: whether one is declared for a `const` source.
    takes_const: [bool; 2],
    /// The implicit ones have been declared too.
    is_complete: bool,
}

impl Provisions {
    pub fn is_declared(&self, member: SpecialMember) -> bool {
        !matches!(
            self.members[member as usize],
            Provision::Undeclared | Provision::Implicit
        )
    }

    pub fn is_provided(&self, member: SpecialMember) -> bool {
        self.members[member as usize] == Provision::Provided
    }

    /// Whether the user has provided or deleted it.
    pub fn is_by_user(&self, member: SpecialMember) -> bool {
        matches!(
            self.members[member as usize],
            Provision::Provided | Provision::Deleted
        )
    }
}

impl Sema<'_> {
    /// Which special member `function` is, if any.
    pub(crate) fn special_member(&self, function: FunctionId) -> Option<SpecialMember> {
        let Function {
            name,
            parent: Parent::Class(class),
            instance: None,
            ..
        } = self.program[function]
        else {
            return None;
        };
        let parameters = &self.program.signature(function).parameters;
        let first = parameters.first().copied();
        let takes_own_class = first.is_some_and(|ty| {
            self.types().class(self.types().without_reference(ty)) == Some(class)
        });
        let is_move =
            first.is_some_and(|ty| matches!(self.types().kind(ty), TypeKind::RvalueReference(_)));
        match name {
            Name::Destructor => Some(Destructor),
            Name::Constructor if first.is_none() => Some(DefaultConstructor),
            Name::Constructor
                if takes_own_class
                    && (parameters.len() == 1 || self.has_default_argument(function, 1)) =>
            {
                Some(if is_move {
                    MoveConstructor
                } else {
                    CopyConstructor
                })
            }
            Name::Operator("=") if takes_own_class => Some(if is_move {
                MoveAssignment
            } else {
                CopyAssignment
            }),
            _ => None,
        }
    }

    pub(super) fn note_provision(
        &mut self,
        class: ClassId,
        function: FunctionId,
        body: Option<&ast::FunctionBody>,
    ) {
        let provision = match body {
            Some(ast::FunctionBody::Default) => Provision::Defaulted,
            Some(ast::FunctionBody::Delete) => Provision::Deleted,
            _ => Provision::Provided,
        };
        if self.program[function].name == Name::Constructor {
            self.note_constructor(class, provision == Provision::Provided);
        }
        if let Some(member) = self.special_member(function) {
            if matches!(member, CopyConstructor | CopyAssignment) {
                let source = self
                    .types()
                    .referent(self.program.signature(function).parameters[0]);
                let takes_const = &mut self.classes[class].provisions.takes_const;
                takes_const[usize::from(member == CopyAssignment)] |=
                    source.is_none_or(Type::is_const);
            }
            let (constraint, provision) = match self.is_constrained(function) {
                false => (Constraint::Absent, provision),
                true if self.meets_own_constraint(function) => (Constraint::Met, provision),
                true => (Constraint::Unmet, Provision::Deleted),
            };
            let (all, index) = (&mut self.classes[class].provisions, member as usize);
            let best = all.constraints[index];
            if constraint > best || (constraint == best && !all.is_provided(member)) {
                (all.members[index], all.constraints[index]) = (provision, constraint);
            }
        }
    }

    pub(crate) fn note_member_template(&mut self, class: ClassId, name: Name) {
        self.classes[class].provisions.has_template |=
            matches!(name, Name::Constructor | Name::Operator("="));
        if name == Name::Constructor {
            self.note_constructor(class, true);
        }
    }

    fn note_constructor(&mut self, class: ClassId, is_provided: bool) {
        let provisions = &mut self.classes[class].provisions;
        provisions.has_constructor = true;
        provisions.has_provided_constructor |= is_provided;
    }

    /// Whether objects of `class` can be copied, or assigned, without asking which function does it.
    pub(crate) fn is_copied_plainly(&self, class: ClassId, is_assignment: bool) -> bool {
        let properties = self.program[class].properties;
        let provisions = &self.classes[class].provisions;
        !provisions.has_move
            && !provisions.has_template
            && if is_assignment {
                properties.has_trivial_assignment
            } else {
                properties.has_trivial_copy_constructor
            }
    }

    /// Declares the special members that `class` has without saying so.
    pub(crate) fn declare_special_members(&mut self, class: ClassId) {
        let provisions = self.classes[class].provisions.clone();
        if provisions.is_complete || !self.program[class].is_complete {
            return;
        }
        self.classes[class].provisions.is_complete = true;
        let any_declared = |members: &[SpecialMember]| {
            members.iter().any(|&member| provisions.is_declared(member))
        };
        let moves = any_declared(&[MoveConstructor, MoveAssignment]);
        let manages_itself = moves || any_declared(&[CopyConstructor, CopyAssignment, Destructor]);
        for member in [
            DefaultConstructor,
            CopyConstructor,
            MoveConstructor,
            CopyAssignment,
            MoveAssignment,
            Destructor,
        ] {
            let is_suppressed = match member {
                DefaultConstructor => provisions.has_constructor,
                MoveConstructor | MoveAssignment => manages_itself,
                CopyConstructor | CopyAssignment | Destructor => false,
            };
            if provisions.members[member as usize] == Provision::Undeclared && !is_suppressed {
                let function = self.declare_implicitly(class, member);
                self.program[function].is_deleted =
                    moves && matches!(member, CopyConstructor | CopyAssignment);
            }
        }
    }

    pub(super) fn declare_implicitly(
        &mut self,
        class: ClassId,
        member: SpecialMember,
    ) -> FunctionId {
        let Class { ty, span, .. } = self.program[class];
        let is_copy = matches!(member, CopyConstructor | CopyAssignment);
        let source = match is_copy && self.copies_from_const(class, member) {
            true => ty.with(Qualifiers::CONST),
            false => ty,
        };
        let types = self.types_mut();
        let (name, result) = match member {
            Destructor => (Name::Destructor, Type::VOID),
            CopyAssignment | MoveAssignment => (Name::Operator("="), types.lvalue_reference_to(ty)),
            _ => (Name::Constructor, Type::VOID),
        };
        let parameters = match member {
            CopyConstructor | CopyAssignment => vec![types.lvalue_reference_to(source)],
            MoveConstructor | MoveAssignment => vec![types.rvalue_reference_to(ty)],
            DefaultConstructor | Destructor => Vec::new(),
        };
        let function_type = types.function(Signature::new(result, parameters));
        let function = self.synthesized_member(
            class,
            name,
            function_type,
            Synthesized::Special(member),
            span,
        );
        self.classes[class].provisions.members[member as usize] = Provision::Implicit;
        self.add_to_scope(self.classes[class].scope, name, Entity::Function(function))
            .access = Access::Public;
        self.find_overridden(class, function, false);
        function
    }

    /// Whether `member`, one of the two copies, takes a `const` source. A part's `Part(Part&)` forbids it.
    fn copies_from_const(&self, class: ClassId, member: SpecialMember) -> bool {
        let (provisions, properties) = (
            &self.classes[class].provisions,
            self.program[class].properties,
        );
        if provisions.is_declared(member) {
            return provisions.takes_const[usize::from(member == CopyAssignment)];
        }
        (properties.has_trivial_copy_constructor && properties.has_trivial_assignment)
            || self
                .part_classes(class)
                .all(|part| self.copies_from_const(part, member))
    }

    pub(crate) fn synthesized_member(
        &mut self,
        class: ClassId,
        name: Name,
        ty: Type,
        kind: Synthesized,
        span: Span,
    ) -> FunctionId {
        let function = self.bare_function(name, Parent::Class(class), ty, span);
        self.program[function].is_library = self.is_library_span(span);
        self.functions[function].synthesized = Some(kind);
        function
    }

    /// Handles `= default`.
    pub(crate) fn define_as_default(&mut self, function: FunctionId) -> Checked<()> {
        let kind = match (self.special_member(function), self.program[function].name) {
            (Some(member), _) => Synthesized::Special(member),
            (None, Name::Operator("==")) => Synthesized::Equality,
            _ => return unsupported(self.program[function].span, "defaulting this function"),
        };
        self.functions[function].synthesized = Some(kind);
        Ok(())
    }

    /// The special member that `function` is, if calling it does nothing or only copies bytes.
    pub(crate) fn trivial_member(&self, function: FunctionId) -> Option<SpecialMember> {
        let (Some(Synthesized::Special(member)), Parent::Class(class)) = (
            self.functions[function].synthesized,
            self.program[function].parent,
        ) else {
            return None;
        };
        let properties = self.program[class].properties;
        let is_trivial = match member {
            DefaultConstructor => properties.has_trivial_default_constructor,
            CopyConstructor | MoveConstructor => properties.has_trivial_copy_constructor,
            CopyAssignment | MoveAssignment => properties.has_trivial_assignment,
            Destructor => properties.has_trivial_destructor,
        };
        is_trivial.then_some(member)
    }

    /// Whether `function` is a move that the compiler would write, had a part not deleted its own.
    /// Overload resolution passes over it, so the object is copied.
    pub(crate) fn is_ignored_move(&self, function: FunctionId) -> bool {
        let (
            Some(Synthesized::Special(member @ (MoveConstructor | MoveAssignment))),
            Parent::Class(class),
        ) = (
            self.functions[function].synthesized,
            self.program[function].parent,
        )
        else {
            return false;
        };
        self.part_classes(class).any(|part| {
            let Provisions {
                members,
                constraints,
                ..
            } = &self.classes[part].provisions;
            members[member as usize] == Provision::Deleted
                && constraints[member as usize] != Constraint::Unmet
        })
    }

    /// Whether only an attempt to write `function` can tell if it is deleted.
    pub(crate) fn may_be_deleted(&self, function: FunctionId) -> bool {
        let has_move = matches!(self.program[function].parent, Parent::Class(class) if self.classes[class].provisions.has_move);
        self.functions[function].synthesized.is_some()
            && (has_move || self.trivial_member(function).is_none())
    }

    /// The function that destroys an object of type `ty`, or each element of it, if one must run.
    pub(crate) fn destructor_of(&mut self, ty: Type, span: Span) -> Checked<Option<FunctionId>> {
        let class = self.types().class(self.types().innermost_element(ty));
        let Some(class) =
            class.filter(|&class| !self.program[class].properties.has_trivial_destructor)
        else {
            return Ok(None);
        };
        self.require_complete(ty, span)?;
        let found = self.lookup_member(class, Name::Destructor, Want::Anything, span)?;
        let destructor = match self.select(&found, None, Name::Destructor, span)? {
            _ if found.entities.len() > 1 => {
                self.resolve_overloads(&found.entities, &Request::new(Name::Destructor, &[], span))?
            }
            Entity::Function(only) => only,
            _ => return Ok(None),
        };
        self.use_function(destructor, span)?;
        Ok(self
            .trivial_member(destructor)
            .is_none()
            .then_some(destructor))
    }

    /// The constructor of `class` that forwards to `inherited`, a constructor of one of its bases.
    pub(crate) fn inheriting_constructor(
        &mut self,
        class: ClassId,
        inherited: FunctionId,
    ) -> FunctionId {
        let Function {
            parent: Parent::Class(owner),
            ty,
            span,
            ..
        } = self.program[inherited]
        else {
            return inherited;
        };
        let Some(base) = self
            .base_path(class, owner)
            .and_then(|path| path.first().copied())
        else {
            return inherited;
        };
        if let Some(&known) = self.inheriting_constructors.get(&(class, inherited)) {
            return known;
        }
        let target = self.inheriting_constructor(base, inherited);
        let function = self.synthesized_member(
            class,
            Name::Constructor,
            ty,
            Synthesized::Inherited(target),
            span,
        );
        self.program[function].instance = self.program[inherited].instance.clone();
        self.functions[function].declarations = self.functions[inherited].declarations.clone();
        self.functions[function].is_constrained = self.is_constrained(inherited);
        self.inheriting_constructors
            .insert((class, inherited), function);
        function
    }
}
