//! Answers the parser's question: is this name a type, a template or a value?

use warpcc_syntax::{NameKind, NameQuery, Names};

use super::Found;
use crate::prelude::*;

impl Names for Sema<'_> {
    fn classify(&mut self, query: NameQuery<'_>) -> NameKind {
        if !query.is_global && query.qualifiers.is_empty() && query.member_of.is_none() {
            let found = self.lookup(Name::Identifier(query.identifier), Want::Anything);
            return self.kind_of(&found);
        }
        // The parser may be trying a reading that it will drop, so this must leave no trace.
        let (uses, expansion) = (self.uses, self.cx.expansion.take());
        let found = self.unevaluated(|sema| sema.lookup_for_parser(query));
        (self.uses, self.cx.expansion) = (uses, expansion);
        found.map_or(NameKind::Unknown, |found| self.kind_of(&found))
    }

    fn spelling(&self, symbol: Symbol) -> &str {
        &self.session.names[symbol]
    }
}

impl Sema<'_> {
    fn lookup_for_parser(&mut self, query: NameQuery<'_>) -> Checked<Found> {
        let member_scope = query
            .member_of
            .and_then(|declarator| self.scope_for_declarator(declarator).ok());
        self.in_scope(member_scope.unwrap_or(self.cx.place.scope), |sema| {
            let qualifier = sema.resolve_qualifiers(query.is_global, query.qualifiers)?;
            let span = query.qualifiers.last().map_or(Span::NONE, |part| part.span);
            sema.lookup_after(
                qualifier,
                Name::Identifier(query.identifier),
                Want::Anything,
                span,
            )
        })
    }

    fn kind_of(&self, found: &Found) -> NameKind {
        let Some(first) = found.first() else {
            return NameKind::Unknown;
        };
        let template = found
            .entities
            .iter()
            .find(|entity| matches!(entity, Entity::Template(_)));
        match template.unwrap_or(first) {
            Entity::Namespace(_) => NameKind::Namespace,
            Entity::Tag(ty) if self.instance_of(*ty).is_some() => NameKind::TypeTemplate,
            Entity::Tag(_) | Entity::Typedef(_) => NameKind::Type,
            Entity::Template(id) => match self.program[*id].kind {
                TemplateKind::Class | TemplateKind::Alias => NameKind::TypeTemplate,
                TemplateKind::Variable | TemplateKind::Function { .. } => NameKind::ValueTemplate,
                TemplateKind::Concept => NameKind::Concept,
            },
            Entity::Argument(argument) => kind_of_argument(argument),
            Entity::EmptyPack(ParameterKind::Type) => NameKind::Type,
            Entity::EmptyPack(ParameterKind::Template { .. }) => NameKind::TypeTemplate,
            Entity::Failed(_) => NameKind::Unknown,
            _ => NameKind::Value,
        }
    }
}

fn kind_of_argument(argument: &TemplateArgument) -> NameKind {
    match argument {
        TemplateArgument::Type(Type::UNKNOWN) => NameKind::Unknown,
        TemplateArgument::Type(_) => NameKind::Type,
        TemplateArgument::Template(_) => NameKind::TypeTemplate,
        TemplateArgument::Pack(elements) => {
            elements.first().map_or(NameKind::Unknown, kind_of_argument)
        }
        TemplateArgument::Expansion(pattern) => kind_of_argument(pattern),
        _ => NameKind::Value,
    }
}
