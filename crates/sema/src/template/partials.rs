//! The partial specialisations of one template, indexed so that an instance need not try them all.

use super::{Partial, TemplateSyntax, flattened};
use crate::prelude::*;
use crate::program::Program;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A position among the arguments, and what a pattern demands there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Type(usize, Type),
    Integer(usize, i128),
    InstanceOf(usize, TemplateId),
}

/// With its place in the order of declaration.
type Numbered = (usize, Rc<Partial>);

#[derive(Default)]
pub(super) struct Partials {
    /// Each is filed under the rarest key of its pattern.
    by_key: FxHashMap<Option<Key>, SmallVec<[Numbered; 1]>>,
    count: usize,
}

impl Partials {
    /// It replaces an earlier declaration of the same pattern and constraints that has no body.
    pub fn add(&mut self, program: &Program, partial: Partial) {
        let is_placeholder = |old: &Partial| {
            old.pattern == partial.pattern
                && old.constraints == partial.constraints
                && matches!(&old.source.syntax, TemplateSyntax::Class(class) if class.body.is_none())
        };
        let keys: SmallVec<[Key; 4]> = keys(program, &partial.pattern).collect();
        for key in keys.iter().copied().map(Some).chain([None]) {
            self.by_key
                .entry(key)
                .or_default()
                .retain(|(_, old)| !is_placeholder(old));
        }
        let rarest = keys
            .into_iter()
            .min_by_key(|&key| self.by_key[&Some(key)].len());
        self.by_key
            .entry(rarest)
            .or_default()
            .push((self.count, Rc::new(partial)));
        self.count += 1;
    }

    /// Those that may match `arguments`, in the order of declaration. An unknown argument may match any.
    pub fn candidates(&self, program: &Program, arguments: &Arguments) -> Vec<Rc<Partial>> {
        let is_open = flattened(arguments).any(
            |argument| matches!(*argument, TemplateArgument::Type(ty) if program.types.is_unknown(ty)),
        );
        let mut found: Vec<&Numbered> = if is_open {
            self.by_key.values().flatten().collect()
        } else {
            let keys = keys(program, arguments).map(Some).chain([None]);
            keys.filter_map(|key| self.by_key.get(&key))
                .flatten()
                .collect()
        };
        found.sort_unstable_by_key(|(place, _)| place);
        found
            .into_iter()
            .map(|(_, partial)| partial.clone())
            .collect()
    }
}

/// What a pattern demands, or all that arguments offer. Positions mean nothing after a pack expansion.
fn keys(program: &Program, arguments: &[TemplateArgument]) -> impl Iterator<Item = Key> {
    let keys_of = |(position, argument): (usize, &TemplateArgument)| match *argument {
        TemplateArgument::Type(ty) if !program.types.is_unknown(ty) => [
            (!program.types.is_dependent(ty)).then_some(Key::Type(position, ty)),
            class_template_of(program, ty).map(|template| Key::InstanceOf(position, template)),
        ],
        TemplateArgument::Integer { value, .. } => [Some(Key::Integer(position, value)), None],
        _ => [None, None],
    };
    flattened(arguments)
        .take_while(|argument| !matches!(argument, TemplateArgument::Expansion(_)))
        .enumerate()
        .flat_map(keys_of)
        .flatten()
}

fn class_template_of(program: &Program, ty: Type) -> Option<TemplateId> {
    match *program.types.kind(ty) {
        TypeKind::Class(class) => Some(program[class].instance.as_ref()?.template),
        TypeKind::Dependent(DependentType::Specialization {
            template: TemplateName::Known(template),
            ..
        }) if program[template].kind == TemplateKind::Class => Some(template),
        _ => None,
    }
}
