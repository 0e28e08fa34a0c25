//! The partial specialisations of one template, indexed so that an instance need not try them all.

use super::{Partial, TemplateSyntax, flattened};
use crate::prelude::*;
use crate::program::Types;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An argument that matches nothing but its equal, and its position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Type(usize, Type),
    Integer(usize, i128),
}

#[derive(Default)]
pub(super) struct Partials {
    /// Each is filed, with its place in the order of declaration, under the first key of its pattern.
    by_key: FxHashMap<Option<Key>, SmallVec<[(usize, Rc<Partial>); 1]>>,
    count: usize,
}

impl Partials {
    /// It replaces an earlier declaration of the same pattern that has no body.
    pub fn add(&mut self, types: &Types, partial: Partial) {
        let key = keys(types, &partial.pattern).next();
        let alike = self.by_key.entry(key).or_default();
        alike.retain(|(_, old)| {
            old.pattern != partial.pattern
                || !matches!(&old.source.syntax, TemplateSyntax::Class(class) if class.body.is_none())
        });
        alike.push((self.count, Rc::new(partial)));
        self.count += 1;
    }

    /// Those that may match `arguments`, in the order of declaration. An unknown argument may match any.
    pub fn candidates(&self, types: &Types, arguments: &Arguments) -> Vec<Rc<Partial>> {
        let is_open = flattened(arguments).any(
            |argument| matches!(*argument, TemplateArgument::Type(ty) if types.is_unknown(ty)),
        );
        let mut found: Vec<&(usize, Rc<Partial>)> = if is_open {
            self.by_key.values().flatten().collect()
        } else {
            let keys = keys(types, arguments).map(Some).chain([None]);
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

/// Positions mean nothing after a pack expansion.
fn keys(types: &Types, arguments: &[TemplateArgument]) -> impl Iterator<Item = Key> {
    flattened(arguments)
        .take_while(|argument| !matches!(argument, TemplateArgument::Expansion(_)))
        .enumerate()
        .filter_map(|(position, argument)| match *argument {
            TemplateArgument::Type(ty) if !types.is_dependent(ty) && !types.is_unknown(ty) => {
                Some(Key::Type(position, ty))
            }
            TemplateArgument::Integer { value, .. } => Some(Key::Integer(position, value)),
            _ => None,
        })
}
