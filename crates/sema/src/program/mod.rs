//! The checked program: what the checker builds and lowering reads.
//!
//! Types and declared things live in tables and are named by 32-bit ids; `program[id]` fetches
//! one. Function bodies are trees in which nothing is left implicit: every conversion,
//! temporary, constructor call and destructor call has a node or a field of its own.
//!
//! Templates appear only as *patterns* (see [`template`]). Every body, and every type in a
//! body, belongs to one instance and is free of template parameters.

pub mod data_model;
pub mod entity;
pub mod expr;
pub mod stmt;
pub mod template;
pub mod types;
pub mod visit;

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};

pub use data_model::DataModel;
pub use entity::*;
pub use expr::*;
pub use stmt::*;
pub use template::*;
pub use types::*;
pub use visit::Node;

/// Declares the id of one kind of entity, and lets a [`Program`] be indexed by it.
macro_rules! entity_table {
    ($id:ident, $entity:ident, $table:ident) => {
        #[doc = concat!("Names a [`", stringify!($entity), "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);
        entity_impl!($id);

        impl Index<$id> for Program {
            type Output = $entity;
            fn index(&self, id: $id) -> &$entity {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $entity {
                &mut self.$table[id]
            }
        }
    };
}

entity_table!(NamespaceId, Namespace, namespaces);
entity_table!(ClassId, Class, classes);
entity_table!(FieldId, Field, fields);
entity_table!(EnumId, Enum, enums);
entity_table!(FunctionId, Function, functions);
entity_table!(VariableId, Variable, variables);
entity_table!(TemplateId, Template, templates);

impl NamespaceId {
    /// The namespace that holds all the others.
    pub const GLOBAL: Self = Self(0);
}

/// Everything that a translation unit declares, and the bodies that device code needs.
pub struct Program {
    pub types: Types,
    pub namespaces: PrimaryMap<NamespaceId, Namespace>,
    pub classes: PrimaryMap<ClassId, Class>,
    pub fields: PrimaryMap<FieldId, Field>,
    pub enums: PrimaryMap<EnumId, Enum>,
    pub functions: PrimaryMap<FunctionId, Function>,
    /// Variables of every storage, locals and parameters included.
    pub variables: PrimaryMap<VariableId, Variable>,
    pub templates: PrimaryMap<TemplateId, Template>,
    /// The kernels to emit, in the order of their definition or instantiation.
    pub kernels: Vec<FunctionId>,
    /// The user's `__device__`, `__constant__` and `__managed__` variables, emitted even if unused.
    pub device_variables: Vec<VariableId>,
    /// The user's device functions with external linkage, which only separate compilation emits.
    pub device_functions: Vec<FunctionId>,
    pub(crate) layouts: crate::layout::Layouts,
}

impl Program {
    /// A program that holds only the global namespace.
    pub fn new(model: DataModel) -> Self {
        let mut namespaces = PrimaryMap::new();
        namespaces.push(Namespace {
            name: None,
            parent: None,
            is_inline: false,
        });
        Self {
            types: Types::new(model),
            namespaces,
            classes: PrimaryMap::new(),
            fields: PrimaryMap::new(),
            enums: PrimaryMap::new(),
            functions: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            templates: PrimaryMap::new(),
            kernels: Vec::new(),
            device_variables: Vec::new(),
            device_functions: Vec::new(),
            layouts: Default::default(),
        }
    }

    /// The integer type that represents `ty`: itself, or an enumeration's underlying type.
    pub fn integer_kind(&self, ty: Type) -> Option<IntKind> {
        match *self.types.kind(ty) {
            TypeKind::Int(kind) => Some(kind),
            TypeKind::Enum(id) => self.integer_kind(self[id].underlying),
            _ => None,
        }
    }

    /// Whether `ty` is a signed integer type, or an enumeration that has one underneath.
    pub fn is_signed(&self, ty: Type) -> bool {
        self.integer_kind(ty)
            .is_some_and(|kind| self.types.model.is_signed(kind))
    }

    /// The parameter and result types of `function`.
    pub fn signature(&self, function: FunctionId) -> &Signature {
        self.types
            .signature(self[function].ty)
            .expect("a function has a function type")
    }
}
