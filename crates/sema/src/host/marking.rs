//! Finds, without parsing them, the host functions that can lead to a kernel template.
//!
//! A kernel template is *marked*, and so is each template whose tokens mention a marked name. A
//! function is worth checking if its body mentions one. Scopes are ignored, since a false match
//! only costs time.
//!
//! Some templates are used without being named: a constructor, an operator, a class behind a
//! typedef, a generic lambda in a variable. If one of those is marked, every later function is
//! checked.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use warpcc_preprocess::{Token, TokenKind};
use warpcc_source::Keyword;

use super::relevance::holds_any;
use crate::declare::FunctionSyntax;
use crate::prelude::*;

/// Names that follow one of these and `::` are not the user's.
pub(crate) const FOREIGN_NAMESPACES: &[&str] = &["std", "thrust", "cub", "boost"];

/// A marked name that is called, launched or given template arguments.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// Its position among the tokens of the file.
    pub position: usize,
    pub name: Symbol,
    pub span: Span,
    /// Whether `<` or `<<<` follows.
    pub has_angle: bool,
    /// Whether `.` or `->` comes before it.
    pub is_member: bool,
    /// Whether something like a type comes before it.
    pub may_be_declared: bool,
}

pub(super) struct Marks {
    pub templates: FxHashSet<TemplateId>,
    pub kernels: FxHashSet<Symbol>,
    pub classes: FxHashSet<Symbol>,
    pub members: FxHashSet<Symbol>,
    uses_by_position: Vec<Use>,
    uses_by_span: Vec<Use>,
    /// The position in the file of each mention of a marked name, in order.
    pub mentions: Vec<usize>,
    /// The position from which a marked template can be used without being named.
    hidden_from: Option<usize>,
}

impl Marks {
    /// Returns `None` if the file has no template of a kernel or of a device variable.
    pub fn find(sema: &Sema<'_>, file: &TokenRange) -> Option<Marks> {
        let is_users = |&id: &TemplateId| !sema.is_library_span(sema.program[id].span);
        let templates: Vec<TemplateId> = sema.program.templates.keys().filter(is_users).collect();
        let kernels: Vec<TemplateId> = templates
            .iter()
            .copied()
            .filter(|&id| sema.is_kernel(&Entity::Template(id)))
            .collect();
        let is_root = |&id: &TemplateId| sema.is_emitted_template(id);
        let roots: Vec<TemplateId> = templates.iter().copied().filter(is_root).collect();
        if roots.is_empty() {
            return None;
        }
        let marked = templates_leading_to(sema, &roots, &templates);
        let names_of = |ids: &[TemplateId]| -> FxHashSet<Symbol> {
            ids.iter().filter_map(|&id| identifier(sema, id)).collect()
        };
        let mut names = names_of(&marked);
        let is_class = |&id: &TemplateId| sema.program[id].kind == TemplateKind::Class;
        let classes: Vec<TemplateId> = marked.iter().copied().filter(is_class).collect();
        let class_tokens = classes.iter().flat_map(|&id| &sema.templates[id].tokens);
        let mut members: FxHashSet<Symbol> = class_tokens
            .flat_map(|tokens| functions_mentioning(tokens.tokens(), &names))
            .collect();
        let is_member = |&&id: &&TemplateId| matches!(sema.program[id].parent, Parent::Class(_));
        members.extend(
            marked
                .iter()
                .filter(is_member)
                .filter_map(|&id| identifier(sema, id)),
        );
        names.extend(&members);
        let is_mention = |(_, token): &(usize, &Token)| {
            token.kind == TokenKind::Identifier && names.contains(&token.symbol)
        };
        let mentions: Vec<usize> = file
            .tokens()
            .iter()
            .enumerate()
            .filter(is_mention)
            .map(|(position, _)| position)
            .collect();
        let uses_by_position: Vec<Use> = mentions
            .iter()
            .filter_map(|&position| use_at(sema, file.tokens(), position, &members))
            .collect();
        let mut uses_by_span = uses_by_position.clone();
        uses_by_span.sort_by_key(|it| it.span.start);
        let mut marks = Marks {
            templates: marked.iter().copied().collect(),
            uses_by_position,
            uses_by_span,
            kernels: names_of(&kernels),
            classes: names_of(&classes),
            members,
            mentions,
            hidden_from: None,
        };
        let is_nameless = |&&id: &&TemplateId| {
            identifier(sema, id).is_none() || sema.program[id].kind == TemplateKind::Class
        };
        let nameless = marked
            .iter()
            .filter(is_nameless)
            .flat_map(|&id| &sema.templates[id].tokens);
        marks.hidden_from = nameless
            .map(|tokens| tokens.indices().start)
            .chain(marks.first_stray_mention(sema, &marked))
            .min();
        Some(marks)
    }

    pub fn uses_within(&self, span: Span) -> &[Use] {
        let first_from = |offset| {
            self.uses_by_span
                .partition_point(|it| it.span.start < offset)
        };
        &self.uses_by_span[first_from(span.start)..first_from(span.end.max(span.start))]
    }

    /// The uses among `tokens` that lie in none of the `excused` ranges, which are in order.
    pub fn uses_among(&self, tokens: Range<usize>, excused: &[Range<usize>]) -> Vec<Use> {
        let first_from = |position| {
            self.uses_by_position
                .partition_point(|it| it.position < position)
        };
        let inner = excused
            .iter()
            .filter(|it| tokens.start <= it.start && it.end <= tokens.end);
        let (mut uses, mut start) = (Vec::new(), tokens.start);
        for gap in inner.chain([&(tokens.end..tokens.end)]) {
            uses.extend(
                &self.uses_by_position[first_from(start)..first_from(gap.start.max(start))],
            );
            start = start.max(gap.end);
        }
        uses
    }

    /// Whether a marked template may be used by something that does not name it.
    pub fn has_hidden_uses(&self) -> bool {
        self.hidden_from.is_some()
    }

    /// Whether a class may lead to a kernel template.
    pub fn has_unnamed_or_member(&self) -> bool {
        self.has_hidden_uses() || !self.members.is_empty()
    }

    /// Whether the function defined by `syntax` has to be checked.
    pub fn concern(&self, syntax: &FunctionSyntax) -> bool {
        bodies(syntax).map(TokenRange::indices).any(|range| {
            self.hidden_from.is_some_and(|start| start < range.end)
                || holds_any(range, &self.mentions)
        })
    }

    /// The first mention that is in no template and no ordinary body: in a typedef, the
    /// initialiser of a global or a default argument. A function that returns `auto` may pass a
    /// generic lambda on, so its body is not ordinary.
    fn first_stray_mention(&self, sema: &Sema<'_>, marked: &[TemplateId]) -> Option<usize> {
        let returns_type = |&&id: &&FunctionId| sema.program.signature(id).result != Type::AUTO;
        let functions = sema
            .defined_functions
            .iter()
            .filter(returns_type)
            .filter_map(|&id| sema.functions[id].definition.as_ref());
        let templates = marked.iter().flat_map(|&id| &sema.templates[id].tokens);
        let mut covered: Vec<_> = functions
            .flat_map(|it| bodies(&it.syntax))
            .chain(templates)
            .map(TokenRange::indices)
            .collect();
        covered.sort_by_key(|range| range.start);
        let (mut ranges, mut covered_until) = (covered.into_iter().peekable(), 0);
        self.mentions.iter().copied().find(|&position| {
            while let Some(range) = ranges.next_if(|range| range.start <= position) {
                covered_until = covered_until.max(range.end);
            }
            position >= covered_until
        })
    }
}

/// `kernels`, and those of `templates` that mention one of them, directly or through others.
fn templates_leading_to(
    sema: &Sema<'_>,
    kernels: &[TemplateId],
    templates: &[TemplateId],
) -> Vec<TemplateId> {
    let mut mentioned_by: FxHashMap<Symbol, Vec<TemplateId>> = templates
        .iter()
        .filter_map(|&id| Some((identifier(sema, id)?, Vec::new())))
        .collect();
    for &id in templates {
        for token in sema.templates[id]
            .tokens
            .iter()
            .flat_map(TokenRange::tokens)
        {
            if let Some(users) = mentioned_by
                .get_mut(&token.symbol)
                .filter(|users| users.last() != Some(&id))
            {
                users.push(id);
            }
        }
    }
    let (mut marked, mut seen) = (
        kernels.to_vec(),
        kernels.iter().copied().collect::<FxHashSet<_>>(),
    );
    let mut next = 0;
    while let Some(&id) = marked.get(next) {
        let users = identifier(sema, id).and_then(|name| mentioned_by.remove(&name));
        marked.extend(
            users
                .into_iter()
                .flatten()
                .filter(|&user| seen.insert(user)),
        );
        next += 1;
    }
    marked
}

/// The use that the marked name at `position` seems to be.
fn use_at(
    sema: &Sema<'_>,
    tokens: &[Token],
    position: usize,
    members: &FxHashSet<Symbol>,
) -> Option<Use> {
    use TokenKind::{Arrow, ColonColon, Dot, LeftParen, Less, LessLess, LessLessLess};
    let Token {
        symbol: name, span, ..
    } = tokens[position];
    let before = &tokens[..position];
    let is_member = matches!(before.last()?.kind, Dot | Arrow);
    let is_ours = match before {
        _ if is_member => members.contains(&name),
        [.., qualifier, colons] if colons.kind == ColonColon => {
            !FOREIGN_NAMESPACES.contains(&&sema.session.names[qualifier.symbol])
        }
        _ => true,
    };
    let next = tokens.get(position + 1)?.kind;
    let has_angle = matches!(next, Less | LessLess | LessLessLess);
    (is_ours && (has_angle || next == LeftParen)).then_some(Use {
        position,
        name,
        span,
        has_angle,
        is_member,
        may_be_declared: ends_like_type(before),
    })
}

/// Whether a name that follows `tokens` seems to be declared there.
pub(super) fn ends_like_type(tokens: &[Token]) -> bool {
    use TokenKind::{Amp, AmpAmp, Ellipsis, Greater, Identifier, Star};
    let is_declarator = |it: &&Token| matches!(it.kind, Star | Amp | AmpAmp | Ellipsis);
    let last = tokens.iter().rev().find(|it| !is_declarator(it));
    last.is_some_and(|token| match token.kind {
        TokenKind::Keyword(keyword) => {
            !matches!(keyword, Keyword::Return | Keyword::Else | Keyword::Do)
        }
        kind => matches!(kind, Identifier | Greater),
    })
}

/// The member functions among `tokens` whose bodies mention one of `names`.
fn functions_mentioning(tokens: &[Token], names: &FxHashSet<Symbol>) -> Vec<Symbol> {
    let mut found = Vec::new();
    let (mut function, mut open_braces) = (None, 0_usize);
    for pair in tokens.windows(2) {
        match (pair[0].kind, function) {
            (TokenKind::Identifier, None) if pair[1].kind == TokenKind::LeftParen => {
                function = Some(pair[0].symbol)
            }
            (TokenKind::Identifier, Some(function))
                if open_braces > 0 && names.contains(&pair[0].symbol) =>
            {
                found.push(function)
            }
            (TokenKind::LeftBrace, Some(_)) => open_braces += 1,
            (TokenKind::RightBrace, _) if open_braces > 1 => open_braces -= 1,
            (TokenKind::RightBrace, _) => (function, open_braces) = (None, 0),
            (TokenKind::Semicolon, _) if open_braces == 0 => function = None,
            _ => {}
        }
    }
    found
}

fn identifier(sema: &Sema<'_>, template: TemplateId) -> Option<Symbol> {
    match sema.program[template].name {
        Name::Identifier(name) => Some(name),
        _ => None,
    }
}

/// A function's statements, and a constructor's initialisers.
fn bodies(syntax: &FunctionSyntax) -> impl Iterator<Item = &TokenRange> {
    let parts = match &syntax.init.body {
        Some(ast::FunctionBody::Block {
            initializers,
            statements,
        }) => [initializers.as_ref(), Some(statements)],
        _ => [None, None],
    };
    parts.into_iter().flatten()
}
