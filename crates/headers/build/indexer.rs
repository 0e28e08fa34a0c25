//! Finds what each declaration of a header declares, by parsing it with the compiler's parser.

use std::collections::HashMap;

use warpcc_preprocess::{NoLibrary, Options, Standard, preprocess};
use warpcc_source::{Diagnostic, FileOrigin, Session, Symbol};
use warpcc_syntax::ast::{
    Decl, DeclKind, FunctionBody, InitDeclarator, Name, NamePartKind, Specifiers, TypeSpecifier,
};
use warpcc_syntax::index::{Item, ON_ENTRY};
use warpcc_syntax::{NameKind, NameQuery, Names, TokenRange};

use crate::header::Header;

pub struct Entry {
    pub name: String,
    pub namespace: u16,
    pub header: usize,
    pub item: Item,
}

pub struct Indexer {
    /// Each namespace's parent, its name, and whether it is inline.
    pub namespaces: Vec<(u16, String, bool)>,
    pub entries: Vec<Entry>,
    session: Session,
    /// What each name has been declared as so far. Scopes are ignored: the parser needs only
    /// enough to find the declared names.
    kinds: HashMap<Symbol, NameKind>,
    header: usize,
    /// The offset at which the header's text starts in `session`.
    header_start: u32,
}

impl Names for Indexer {
    fn classify(&mut self, query: NameQuery<'_>) -> NameKind {
        self.kinds
            .get(&query.identifier)
            .copied()
            .unwrap_or(NameKind::Unknown)
    }

    fn spelling(&self, symbol: Symbol) -> &str {
        &self.session.names[symbol]
    }
}

/// The statements of the function or function template that `declaration` defines, if it does.
fn function_body(declaration: &Decl) -> Option<&TokenRange> {
    match &declaration.kind {
        DeclKind::Template(template) => function_body(&template.declaration),
        DeclKind::Simple { declarators, .. } => match &declarators.last()?.body {
            Some(FunctionBody::Block { statements, .. }) => Some(statements),
            _ => None,
        },
        _ => None,
    }
}

impl Indexer {
    pub fn new() -> Self {
        Indexer {
            namespaces: vec![(0, String::new(), false)],
            entries: Vec::new(),
            session: Session::new(),
            kinds: HashMap::new(),
            header: 0,
            header_start: 0,
        }
    }

    pub fn add_header(&mut self, id: usize, header: &Header, problems: &mut String) {
        let file = self
            .session
            .sources
            .add(&header.name, header.text.clone(), FileOrigin::BuiltIn);
        let file = file.expect("a header is small");
        (self.header, self.header_start) = (id, self.session.sources.file(file).span().start);
        let options = Options {
            standard: Standard::Cpp20,
            ..Options::default()
        };
        let tokens = preprocess(&mut self.session, file, &options, &NoLibrary).tokens;
        self.add_declarations(TokenRange::new(tokens), 0, false);
        *problems += &self.session.render_diagnostics();
        self.session.diagnostics = Default::default();
    }

    fn add_declarations(&mut self, mut tokens: TokenRange, namespace: u16, has_c_linkage: bool) {
        while let Some(declaration) = tokens.next_declaration(self) {
            match declaration {
                Err(malformed) => self.session.diagnostics.report(malformed.diagnostic),
                Ok(Decl {
                    kind:
                        DeclKind::Namespace {
                            path,
                            is_inline,
                            body,
                        },
                    ..
                }) => {
                    let inner = path
                        .iter()
                        .enumerate()
                        .fold(namespace, |parent, (depth, name)| {
                            self.open_namespace(
                                parent,
                                name.symbol,
                                is_inline && depth + 1 == path.len(),
                            )
                        });
                    self.add_declarations(body, inner, has_c_linkage);
                }
                Ok(Decl {
                    kind:
                        DeclKind::Linkage {
                            is_c,
                            is_braced: true,
                            body,
                        },
                    ..
                }) => {
                    self.add_declarations(body, namespace, is_c);
                }
                Ok(declaration) => self.add_declaration(&declaration, namespace, has_c_linkage),
            }
        }
    }

    fn add_declaration(&mut self, declaration: &Decl, namespace: u16, has_c_linkage: bool) {
        let mut names = Vec::new();
        self.collect_names(declaration, false, &mut names);
        names.dedup();
        if names.is_empty()
            && !matches!(
                declaration.kind,
                DeclKind::Empty | DeclKind::StaticAssert { .. }
            )
        {
            let message = "no lookup could lead to this declaration";
            self.session
                .diagnostics
                .report(Diagnostic::error(declaration.span, message));
        }
        let text =
            declaration.span.start - self.header_start..declaration.span.end - self.header_start;
        let body_start = function_body(declaration)
            .map(|statements| statements.start_span().end - self.header_start);
        for name in names {
            let item = Item::Declaration {
                text: text.clone(),
                body_start,
                has_c_linkage,
            };
            self.entries.push(Entry {
                name,
                namespace,
                header: self.header,
                item,
            });
        }
    }

    fn open_namespace(&mut self, parent: u16, symbol: Symbol, is_inline: bool) -> u16 {
        let name = self.session.names[symbol].to_owned();
        let known = self
            .namespaces
            .iter()
            .position(|old| old.0 == parent && old.1 == name);
        let id = known.unwrap_or(self.namespaces.len()) as u16;
        if known.is_none() {
            self.namespaces.push((parent, name.clone(), is_inline));
        }
        let name = if self.namespaces[usize::from(id)].2 {
            ON_ENTRY.to_owned()
        } else {
            name
        };
        let mut in_header = self
            .entries
            .iter()
            .rev()
            .take_while(|entry| entry.header == self.header);
        if !in_header.any(|entry| matches!(entry.item, Item::Namespace(old) if old == id)) {
            self.entries.push(Entry {
                name,
                namespace: parent,
                header: self.header,
                item: Item::Namespace(id),
            });
        }
        id
    }

    /// Collects the names whose lookup must load `declaration`.
    fn collect_names(&mut self, declaration: &Decl, is_template: bool, names: &mut Vec<String>) {
        let type_kind = if is_template {
            NameKind::TypeTemplate
        } else {
            NameKind::Type
        };
        match &declaration.kind {
            DeclKind::Simple {
                specifiers,
                declarators,
            } => {
                self.collect_tag_names(specifiers, declarators.is_empty(), type_kind, names);
                let kind = match (specifiers.modifiers.is_typedef, is_template) {
                    (true, _) => NameKind::Type,
                    (_, true) => NameKind::ValueTemplate,
                    _ => NameKind::Unknown,
                };
                for InitDeclarator { declarator, .. } in declarators {
                    names.extend(
                        declarator
                            .name
                            .as_ref()
                            .and_then(|name| self.key(name, kind)),
                    );
                }
            }
            DeclKind::Alias { name, .. } => names.push(self.learn(name.symbol, type_kind)),
            DeclKind::Concept { name, .. } => {
                names.push(self.learn(name.symbol, NameKind::Concept))
            }
            DeclKind::NamespaceAlias { name, .. } => {
                names.push(self.learn(name.symbol, NameKind::Unknown))
            }
            DeclKind::Using(used) => {
                names.extend(
                    used.iter()
                        .filter_map(|it| self.part_key(&it.name.last.kind, NameKind::Unknown)),
                );
            }
            DeclKind::UsingNamespace(_) => names.push(ON_ENTRY.to_owned()),
            DeclKind::Template(template) => self.collect_names(&template.declaration, true, names),
            DeclKind::Linkage { body, .. } => {
                if let Some(Ok(inner)) = body.clone().next_declaration(self) {
                    self.collect_names(&inner, is_template, names);
                }
            }
            _ => {}
        }
    }

    fn collect_tag_names(
        &mut self,
        specifiers: &Specifiers,
        stands_alone: bool,
        kind: NameKind,
        names: &mut Vec<String>,
    ) {
        let (name, is_definition) = match &specifiers.ty {
            Some(TypeSpecifier::Class(class)) => (&class.name, class.body.is_some()),
            Some(TypeSpecifier::Enum(it)) => {
                let enumerators = it.enumerators.iter().flatten().filter(|_| !it.is_scoped);
                names.extend(
                    enumerators
                        .map(|enumerator| self.learn(enumerator.name.symbol, NameKind::Unknown)),
                );
                (&it.name, it.enumerators.is_some())
            }
            _ => return,
        };
        let Some(name) = name else { return };
        // `typedef struct Stream* stream_t;` declares `Stream` only if nothing else has.
        let is_new = name
            .as_identifier()
            .is_some_and(|symbol| !self.kinds.contains_key(&symbol));
        if is_definition || stands_alone || is_new {
            names.extend(self.key(name, kind));
        }
    }

    /// A member that is defined outside its class is loaded with the class.
    fn key(&mut self, name: &Name, kind: NameKind) -> Option<String> {
        match name.qualifiers.first() {
            Some(class) => self.part_key(&class.kind, NameKind::Unknown),
            None => self.part_key(&name.last.kind, kind),
        }
    }

    fn part_key(&mut self, part: &NamePartKind, kind: NameKind) -> Option<String> {
        match *part {
            NamePartKind::Identifier(symbol) => Some(self.learn(symbol, kind)),
            NamePartKind::Operator(operator) => Some(operator.spelling().to_owned()),
            _ => None,
        }
    }

    fn learn(&mut self, symbol: Symbol, kind: NameKind) -> String {
        if kind != NameKind::Unknown {
            self.kinds.entry(symbol).or_insert(kind);
        }
        self.session.names[symbol].to_owned()
    }
}
