//! Declarations of every kind but templates, classes and enums.

use warpcc_preprocess::TokenKind;
use warpcc_source::{Keyword, sym};

use super::declarator::Form;
use super::{Parsed, Parser};
use crate::NameKind;
use crate::ast::{
    Access, Decl, DeclKind, Declarator, FunctionBody, Identifier, InitDeclarator, Initializer,
    MemberInitializer, Name, Specifiers, UsingName,
};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Namespace,
    Class,
    Block,
}

impl Parser<'_> {
    pub(crate) fn declaration(&mut self, place: Place) -> Parsed<Decl> {
        let start = self.position;
        let kind = self.nested(|parser| parser.declaration_kind(place))?;
        Ok(Decl {
            kind,
            span: self.span_from(start),
        })
    }

    fn declaration_kind(&mut self, place: Place) -> Parsed<DeclKind> {
        use Keyword as K;
        while self.eat_keyword(K::Extension) {}
        let keyword = match self.kind() {
            TokenKind::Keyword(keyword) => keyword,
            TokenKind::Semicolon => return self.terminated(DeclKind::Empty),
            TokenKind::PragmaUnroll => {
                self.position = self.past_pragma(self.position);
                return Ok(DeclKind::Empty);
            }
            _ => return self.simple_declaration(place),
        };
        let is_before = |next| self.peek(1) == TokenKind::Keyword(next);
        match keyword {
            K::Template => self.template(place),
            K::Extern if is_before(K::Template) => self.template(place),
            K::Extern if self.peek(1) == TokenKind::String => self.linkage(place),
            K::Namespace => self.namespace(),
            K::Inline if is_before(K::Namespace) => self.namespace(),
            K::Using => self.using(),
            K::Concept => self.concept(),
            K::StaticAssert => self.static_assert(),
            K::Asm => {
                self.bump();
                self.eat_keyword(K::Volatile);
                let text = self.in_parens(Self::string_text)?;
                self.terminated(DeclKind::Asm(text))
            }
            K::Public | K::Protected | K::Private if place == Place::Class => {
                let access = self.access().unwrap_or(Access::Public);
                self.expect(TokenKind::Colon)?;
                Ok(DeclKind::Access(access))
            }
            _ => self.simple_declaration(place),
        }
    }

    /// Takes the `;` that ends `construct`.
    pub(super) fn terminated<T>(&mut self, construct: T) -> Parsed<T> {
        self.expect(TokenKind::Semicolon)?;
        Ok(construct)
    }

    fn linkage(&mut self, place: Place) -> Parsed<DeclKind> {
        self.bump();
        let is_c = self.string_text()? == "C";
        let (is_braced, start) = (self.at(TokenKind::LeftBrace), self.position);
        let body = if is_braced {
            self.body()?
        } else {
            self.declaration(place)?;
            self.range.sibling(start..self.position)
        };
        Ok(DeclKind::Linkage {
            is_c,
            is_braced,
            body,
        })
    }

    fn namespace(&mut self) -> Parsed<DeclKind> {
        let mut is_inline = self.eat_keyword(Keyword::Inline);
        self.bump();
        self.attributes()?;
        let mut path = Vec::from_iter(self.optional_identifier());
        if let [name] = path[..]
            && self.eat(TokenKind::Equal)
        {
            let target = self.declared_name()?;
            return self.terminated(DeclKind::NamespaceAlias { name, target });
        }
        while self.eat(TokenKind::ColonColon) {
            is_inline = self.eat_keyword(Keyword::Inline);
            path.push(self.identifier()?);
        }
        self.attributes()?;
        Ok(DeclKind::Namespace {
            path,
            is_inline,
            body: self.body()?,
        })
    }

    fn using(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let is_alias = self.at(TokenKind::Identifier)
            && !matches!(self.peek(1), TokenKind::ColonColon | TokenKind::Less);
        let kind = if self.eat_keyword(Keyword::Namespace) {
            DeclKind::UsingNamespace(self.declared_name()?)
        } else if self.eat_keyword(Keyword::Enum) {
            DeclKind::UsingEnum(self.declared_name()?)
        } else if is_alias {
            let (name, attributes) = (self.identifier()?, self.attributes()?);
            self.expect(TokenKind::Equal)?;
            let mut ty = Box::new(self.type_name()?);
            ty.declarator.attributes.extend(attributes);
            DeclKind::Alias { name, ty }
        } else {
            DeclKind::Using(self.separated(|parser| {
                parser.eat_keyword(Keyword::Typename);
                let name = parser.declared_name()?;
                Ok(UsingName {
                    name,
                    is_expansion: parser.eat(TokenKind::Ellipsis),
                })
            })?)
        };
        self.terminated(kind)
    }

    fn static_assert(&mut self) -> Parsed<DeclKind> {
        self.bump();
        let kind = self.in_parens(|parser| {
            let condition = parser.assignment()?;
            let message = parser.after(TokenKind::Comma, Self::string_text)?;
            Ok(DeclKind::StaticAssert { condition, message })
        })?;
        self.terminated(kind)
    }

    fn simple_declaration(&mut self, place: Place) -> Parsed<DeclKind> {
        let specifiers = self.declaration_specifiers()?;
        if let Some((declarator, names)) = self.bindings()? {
            let Some(initializer) = self.initializer()? else {
                return self.expected("`=`");
            };
            let kind = DeclKind::StructuredBinding {
                specifiers,
                declarator: Box::new(declarator),
                names,
                initializer,
            };
            return self.terminated(kind);
        }
        let starts_name =
            self.at_name() || self.at(TokenKind::Tilde) || self.at_keyword(Keyword::Operator);
        if specifiers.ty.is_none() && !starts_name {
            return self.expected("a declaration");
        }
        let mut declarators: Vec<InitDeclarator> = Vec::new();
        // After a class, another type means that the `;` was forgotten.
        let mut has_more = !matches!(self.kind(), TokenKind::Semicolon | TokenKind::EndOfFile)
            && (starts_name || !matches!(self.kind(), TokenKind::Keyword(_)));
        while has_more {
            let declared = self.init_declarator(&specifiers, place);
            self.member_of = None;
            let declared = declared?;
            let is_definition = matches!(declared.body, Some(FunctionBody::Block { .. }));
            has_more = !is_definition && self.eat(TokenKind::Comma);
            if has_more {
                self.declare_declarator(&specifiers, &declared.declarator);
            }
            declarators.push(declared);
            if is_definition {
                return Ok(DeclKind::Simple {
                    specifiers,
                    declarators,
                });
            }
        }
        self.terminated(DeclKind::Simple {
            specifiers,
            declarators,
        })
    }

    /// The `& [a, b]` of a structured binding, if that is next.
    pub(super) fn bindings(&mut self) -> Parsed<Option<(Declarator, Vec<Identifier>)>> {
        let is_reference = matches!(self.kind(), TokenKind::Amp | TokenKind::AmpAmp);
        if self.peek(usize::from(is_reference)) != TokenKind::LeftBracket {
            return Ok(None);
        }
        let declarator = self.pointer_declarator()?;
        let names = self.in_squares(|parser| parser.separated(Self::identifier))?;
        for name in &names {
            self.declare(name.symbol, NameKind::Value);
        }
        Ok(Some((declarator, names)))
    }

    fn declare_declarator(&mut self, specifiers: &Specifiers, declarator: &Declarator) {
        if let Some(name) = declarator
            .name
            .as_ref()
            .and_then(|name| name.as_identifier())
        {
            let is_type = specifiers.modifiers.is_typedef;
            self.declare(
                name,
                if is_type {
                    NameKind::Type
                } else {
                    NameKind::Value
                },
            );
        }
    }

    pub(super) fn init_declarator(
        &mut self,
        specifiers: &Specifiers,
        place: Place,
    ) -> Parsed<InitDeclarator> {
        let is_padding = place == Place::Class && self.at(TokenKind::Colon);
        // A typedef has no initialiser, so its parentheses read as a member's do.
        let form = Form::Named(if specifiers.modifiers.is_typedef {
            Place::Class
        } else {
            place
        });
        let mut declarator = if is_padding {
            self.empty_declarator()
        } else {
            self.declarator(form)?
        };
        if place == Place::Block {
            self.declare_declarator(specifiers, &declarator);
        } else if std::mem::take(&mut self.is_templated)
            && let Some(name) = declarator.name.as_ref().and_then(Name::as_identifier)
            && declarator.function().is_none()
        {
            // A variable template is in scope in its own initialiser.
            self.declare(name, NameKind::ValueTemplate);
        }
        let is_final = self.eat_word(sym::FINAL);
        let is_override = self.eat_word(sym::OVERRIDE);
        let is_final = is_final || self.eat_word(sym::FINAL);
        let asm_label = self.after(TokenKind::Keyword(Keyword::Asm), |parser| {
            parser.in_parens(Self::string_text)
        })?;
        let constraint = self.requires_clause()?.map(Box::new);
        let (mut initializer, mut body, mut bit_width) = (None, None, None);
        if place == Place::Class && declarator.function().is_none() {
            bit_width = self
                .after(TokenKind::Colon, Self::conditional)?
                .map(Box::new);
        }
        self.attributes_into(&mut declarator.attributes)?;
        if declarator.function().is_some() {
            body = self.function_body()?;
        } else {
            initializer = self.initializer()?;
        }
        Ok(InitDeclarator {
            declarator,
            initializer,
            body,
            bit_width,
            asm_label,
            constraint,
            is_override,
            is_final,
        })
    }

    pub(super) fn initializer(&mut self) -> Parsed<Option<Initializer>> {
        let start = self.position;
        Ok(match self.kind() {
            TokenKind::LeftParen => Some(Initializer::Parens(
                self.arguments()?,
                self.span_from(start),
            )),
            TokenKind::LeftBrace => Some(Initializer::Braces(self.braced_list()?)),
            _ => self
                .after(TokenKind::Equal, Self::list_value)?
                .map(Initializer::Equals),
        })
    }

    fn function_body(&mut self) -> Parsed<Option<FunctionBody>> {
        if self.eat(TokenKind::Equal) {
            let body = match self.kind() {
                TokenKind::Keyword(Keyword::Default) => FunctionBody::Default,
                TokenKind::Keyword(Keyword::Delete) => FunctionBody::Delete,
                TokenKind::Number => FunctionBody::Pure,
                _ => return self.expected("`default`, `delete` or `0`"),
            };
            self.bump();
            return Ok(Some(body));
        }
        let start = self.position;
        let is_try = self.eat_keyword(Keyword::Try);
        let initializers = self.after(TokenKind::Colon, Self::skip_member_initializers)?;
        if !is_try && initializers.is_none() && !self.at(TokenKind::LeftBrace) {
            return Ok(None);
        }
        let mut statements = self.body()?;
        if is_try {
            self.handlers()?;
            if initializers.is_none() {
                statements = self.range.sibling(start..self.position);
            }
        }
        Ok(Some(FunctionBody::Block {
            initializers,
            statements,
        }))
    }

    pub(crate) fn member_initializers(&mut self) -> Parsed<Vec<MemberInitializer>> {
        self.separated(|parser| {
            let name = parser.declared_name()?;
            match parser.initializer()? {
                None | Some(Initializer::Equals(_)) => parser.expected("`(` or `{`"),
                Some(initializer) => Ok(MemberInitializer {
                    name,
                    initializer,
                    is_expansion: parser.eat(TokenKind::Ellipsis),
                }),
            }
        })
    }
}
