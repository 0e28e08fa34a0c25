//! Symbol names, as the Itanium C++ ABI spells them (section 5.1) and nvcc follows.
//!
//! `template <class T> __global__ void scale(T*, T)` with `T = float` is `_Z5scaleIfEvPT_S0_`: the
//! name, its template arguments, and the signature as it was declared. A component that has been
//! written once is replaced by a back reference, here `S0_`.
//!
//! nvcc puts a hash of the file's path into the names of anonymous namespaces. We write GCC's
//! `_GLOBAL__N_1`, so that a name does not change when its file moves. Likewise `_INTERNAL_1` is
//! the namespace into which nvcc puts a `static` function or variable that is a template argument.

mod expression;
mod names;
mod types;

use std::fmt::Write;

use rustc_hash::FxHashMap;
use warpcc_source::{Interner, Symbol};

use crate::program::{
    ClassId, FunctionId, Linkage, Name, NamespaceId, Parent, Program, TemplateId, TemplateKind,
    TemplateParameter, Type, VariableId,
};
use names::Entity;

pub struct MangledName {
    pub text: String,
    /// Whether the name mentions an anonymous namespace, so that no other file can use it.
    pub is_private_to_file: bool,
}

pub fn function_name(program: &Program, names: &Interner, function: FunctionId) -> MangledName {
    let mut mangler = Mangler::new(program, names);
    match (&program[function].asm_label, mangler.plain_name(function)) {
        (Some(label), _) => mangler.push(label),
        (None, Some(name)) => mangler.push(&names[name]),
        (None, None) => {
            mangler.push("_Z");
            mangler.function_encoding(function);
        }
    }
    mangler.finish()
}

pub fn variable_name(program: &Program, names: &Interner, variable: VariableId) -> MangledName {
    let mut mangler = Mangler::new(program, names);
    mangler.variable_symbol(variable);
    mangler.finish()
}

/// The name of a class's virtual table.
pub fn vtable_name(program: &Program, names: &Interner, class: ClassId) -> String {
    let mut mangler = Mangler::new(program, names);
    mangler.push("_ZTV");
    mangler.ty(program[class].ty);
    mangler.text
}

/// Something that a back reference can stand for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Component {
    Namespace(NamespaceId),
    Template(TemplateId),
    TemplateParameter(u32),
    Type(Type),
}

struct Mangler<'a> {
    program: &'a Program,
    names: &'a Interner,
    text: String,
    /// Each component written so far, with its number. Template parameters at different depths
    /// are spelt alike, but do not refer back to each other.
    seen: FxHashMap<(Component, u32), usize>,
    /// How many templates surround the one whose signature is being written.
    template_depth: u32,
    /// The parameters of that template.
    template_parameters: &'a [TemplateParameter],
    component_count: usize,
    /// The name about to be written lies within `_INTERNAL_1`.
    next_is_internal: bool,
    is_in_parameters: bool,
    is_private_to_file: bool,
}

impl<'a> Mangler<'a> {
    fn new(program: &'a Program, names: &'a Interner) -> Self {
        let (text, seen) = (String::new(), FxHashMap::default());
        Mangler {
            program,
            names,
            text,
            seen,
            template_depth: 0,
            template_parameters: &[],
            component_count: 0,
            next_is_internal: false,
            is_in_parameters: false,
            is_private_to_file: false,
        }
    }

    fn finish(self) -> MangledName {
        MangledName {
            text: self.text,
            is_private_to_file: self.is_private_to_file,
        }
    }

    /// The name of a function that is not mangled: `main`, or one that is `extern "C"`.
    fn plain_name(&self, id: FunctionId) -> Option<Symbol> {
        let function = &self.program[id];
        let Name::Identifier(name) = function.name else {
            return None;
        };
        let is_main = name == warpcc_source::sym::MAIN
            && function.parent == Parent::Namespace(NamespaceId::GLOBAL);
        (is_main || function.linkage == Linkage::C).then_some(name)
    }

    fn variable_symbol(&mut self, id: VariableId) {
        let variable = &self.program[id];
        let is_global = variable.parent == Parent::Namespace(NamespaceId::GLOBAL)
            && variable.instance.is_none();
        // An `extern` declaration in a function names a variable of the enclosing namespace.
        let is_local_extern =
            !variable.is_defined && matches!(variable.parent, Parent::Function(_));
        match variable.name {
            Some(name) if is_global || is_local_extern || variable.linkage == Linkage::C => {
                self.push(&self.names[name])
            }
            _ => {
                self.push("_Z");
                self.name(Entity::Variable(id));
            }
        }
    }

    /// A function's name and signature. Only a template's name includes its result type.
    fn function_encoding(&mut self, id: FunctionId) {
        if let Some(name) = self.plain_name(id) {
            return self.source_name(name);
        }
        self.name(Entity::Function(id));
        let function = &self.program[id];
        let pattern = function.instance.as_ref().and_then(|instance| {
            match self.program[instance.template].kind {
                TemplateKind::Function { pattern } => Some(pattern),
                _ => None,
            }
        });
        let Some(signature) = self.program.types.signature(pattern.unwrap_or(function.ty)) else {
            return;
        };
        let is_typeless = matches!(
            function.name,
            Name::Constructor | Name::Destructor | Name::Conversion
        );
        let parameters = function
            .instance
            .as_ref()
            .map(|it| &*self.program[it.template].parameters);
        let outer = std::mem::replace(
            &mut self.template_parameters,
            parameters.unwrap_or_default(),
        );
        self.inside(function.parent, |this| {
            if pattern.is_some() && !is_typeless {
                this.ty(signature.result);
            }
            this.parameters(signature);
        });
        self.template_parameters = outer;
    }

    /// Writes a back reference to `component`, or else calls `spell` and remembers the component.
    fn substitutable(&mut self, component: Component, spell: impl FnOnce(&mut Self)) {
        let is_dependent = match component {
            Component::Type(ty) => self.program.types.is_dependent(ty),
            other => matches!(other, Component::TemplateParameter(_)),
        };
        let component = (
            component,
            if is_dependent { self.template_depth } else { 0 },
        );
        if let Some(&number) = self.seen.get(&component) {
            self.push("S");
            if number > 0 {
                self.base_36(number - 1);
            }
            return self.push("_");
        }
        spell(self);
        self.seen.entry(component).or_insert(self.component_count);
        self.component_count += 1;
    }

    fn base_36(&mut self, number: usize) {
        if number >= 36 {
            self.base_36(number / 36);
        }
        self.text.extend(
            char::from_digit((number % 36) as u32, 36).map(|digit| digit.to_ascii_uppercase()),
        );
    }

    /// `_` for 0, `0_` for 1, `1_` for 2, and so on.
    fn ordinal(&mut self, index: u32) {
        if index > 0 {
            self.display(index - 1);
        }
        self.push("_");
    }

    fn source_name(&mut self, name: Symbol) {
        let spelling = &self.names[name];
        self.display(spelling.len());
        self.push(spelling);
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn display(&mut self, value: impl std::fmt::Display) {
        let _ = write!(self.text, "{value}");
    }
}
