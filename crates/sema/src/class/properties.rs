//! What follows from a class's members once they are all known: is it trivial, empty, abstract?

use super::SpecialMember::*;
use crate::prelude::*;

impl Sema<'_> {
    /// Marks `class` complete.
    pub(crate) fn finish_class(&mut self, class: ClassId) {
        let bases: Vec<ClassId> = self.program[class]
            .bases
            .iter()
            .map(|base| base.class)
            .collect();
        let inherits_virtual_destructor =
            bases.iter().any(|&base| self.has_virtual_destructor(base));
        if inherits_virtual_destructor && !self.classes[class].provisions.is_declared(Destructor) {
            self.declare_implicitly(class, Destructor);
        }
        let provisions = &self.classes[class].provisions;
        let has_move = provisions.is_declared(MoveConstructor)
            || provisions.is_declared(MoveAssignment)
            || self
                .part_classes(class)
                .any(|part| self.classes[part].provisions.has_move);
        self.classes[class].provisions.has_move = has_move;
        let own = &self.program[class].virtual_functions;
        // Through a virtual base, an overrider on one path serves all the others.
        let overriders = if self.virtual_bases(class).is_empty() {
            own.clone()
        } else {
            self.virtual_functions(class)
        };
        let is_overridden = |pure: &FunctionId| {
            overriders
                .iter()
                .any(|&function| self.program[function].overrides.contains(pure))
        };
        let inherited = bases
            .iter()
            .flat_map(|&base| &self.classes[base].pure_functions)
            .filter(|pure| !is_overridden(pure));
        let pure_functions = inherited
            .chain(
                own.iter()
                    .filter(|&&function| self.program[function].is_pure),
            )
            .copied()
            .collect();
        self.classes[class].pure_functions = pure_functions;
        self.program[class].properties = self.compute_properties(class, &bases);
        self.classes[class].provisions.has_code_to_copy = self.has_code_to_copy(class);
        self.program[class].is_complete = true;
    }

    pub(crate) fn has_virtual_destructor(&self, class: ClassId) -> bool {
        (self.program[class].virtual_functions.iter())
            .any(|&function| self.program[function].name == Name::Destructor)
    }

    fn has_code_to_copy(&self, class: ClassId) -> bool {
        let info = &self.classes[class];
        [
            CopyConstructor,
            MoveConstructor,
            CopyAssignment,
            MoveAssignment,
        ]
        .into_iter()
        .any(|member| info.provisions.is_provided(member))
            || self.program[class].properties.is_polymorphic
            || info.has_unread_base
            || !info.virtual_bases.is_empty()
            || self
                .part_classes(class)
                .any(|part| self.classes[part].provisions.has_code_to_copy)
    }

    /// The classes of the direct bases and of the fields.
    pub(super) fn part_classes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let (class, types) = (&self.program[class], self.types());
        let fields = class
            .fields
            .iter()
            .filter_map(|&field| types.class(types.innermost_element(self.program[field].ty)));
        class.bases.iter().map(|base| base.class).chain(fields)
    }

    fn compute_properties(&self, id: ClassId, bases: &[ClassId]) -> ClassProperties {
        let (class, info, types) = (&self.program[id], &self.classes[id], self.types());
        let fields = || class.fields.iter().map(|&field| &self.program[field]);
        let parts: Vec<ClassProperties> = self
            .part_classes(id)
            .map(|part| self.program[part].properties)
            .collect();
        let all_parts = |has: fn(&ClassProperties) -> bool| parts.iter().all(has);
        let is_trivial = |member| !info.provisions.is_by_user(member);

        let is_polymorphic = !class.virtual_functions.is_empty()
            || bases
                .iter()
                .any(|&base| self.program[base].properties.is_polymorphic);
        let has_table =
            is_polymorphic || info.has_unread_base || !self.virtual_bases(id).is_empty();
        let has_initializers = class
            .fields
            .iter()
            .any(|field| self.field_initializers.contains_key(field));
        let has_references = fields().any(|field| types.is_reference(field.ty));
        let is_open = fields().all(|field| field.access == Access::Public)
            && class.bases.iter().all(|base| base.access == Access::Public);
        let is_aggregate = is_open
            && !has_table
            && !info.provisions.has_provided_constructor
            && info.inherits_constructors_of.is_empty();
        let has_default_constructor =
            !info.provisions.has_constructor || info.provisions.is_declared(DefaultConstructor);
        ClassProperties {
            is_polymorphic,
            is_abstract: !info.pure_functions.is_empty(),
            is_aggregate: is_aggregate && !self.closures.contains_key(&id),
            is_empty: !has_table
                && fields().all(|field| field.bit_width == Some(0))
                && bases
                    .iter()
                    .all(|&base| self.program[base].properties.is_empty),
            is_pod: is_aggregate
                && bases.is_empty()
                && !has_initializers
                && !has_references
                && is_trivial(CopyAssignment)
                && is_trivial(Destructor)
                && all_parts(|part| part.is_pod),
            has_trivial_default_constructor: has_default_constructor
                && is_trivial(DefaultConstructor)
                && !has_table
                && !has_initializers
                && (class.is_union || !fields().any(|field| self.needs_initializer(field.ty)))
                && all_parts(|part| part.has_trivial_default_constructor),
            has_trivial_copy_constructor: is_trivial(CopyConstructor)
                && is_trivial(MoveConstructor)
                && !has_table
                && all_parts(|part| part.has_trivial_copy_constructor),
            has_trivial_assignment: is_trivial(CopyAssignment)
                && is_trivial(MoveAssignment)
                && !has_table
                && !has_references
                && fields().all(|field| !field.ty.is_const())
                && all_parts(|part| part.has_trivial_assignment),
            has_trivial_destructor: is_trivial(Destructor)
                && !self.has_virtual_destructor(id)
                && (class.is_union || all_parts(|part| part.has_trivial_destructor)),
        }
    }

    /// Refuses to make an object of an abstract class.
    pub(crate) fn require_concrete(&self, class: ClassId, span: Span) -> Checked<()> {
        let Some(&pure) = self.classes[class].pure_functions.first() else {
            return Ok(());
        };
        let error = error!(
            span,
            "`{}` is abstract, so there can be no object of it",
            self.show(class)
        );
        Err(noted(
            error,
            self.program[pure].span,
            format!("`{}` is pure virtual", self.show(pure)),
        ))
    }

    /// Whether a copy of the bytes is a copy of the object.
    pub(crate) fn is_trivially_copyable(&self, ty: Type) -> bool {
        let ty = self.types().innermost_element(ty);
        let Some(class) = self.types().class(ty) else {
            return self.types().is_scalar(ty);
        };
        self.program[class].properties.has_trivial_destructor
            && !self.classes[class].provisions.has_code_to_copy
    }
}
