//! Statements. Their bodies are measured and set aside, not parsed.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::declarator::Form;
use super::{Parsed, Parser, Place};
use crate::TokenRange;
use crate::ast::{
    Asm, AsmOperand, Condition, Decl, DeclKind, If, Initializer, Loop, LoopKind, RangeVariable,
    Stmt, StmtKind, Switch, TryBlock, Unroll,
};

impl Parser<'_> {
    pub(crate) fn statement(&mut self) -> Parsed<Stmt> {
        let is_whole_range = self.range.is_one_statement;
        let (mut unroll, mut attributes) = (None, Vec::new());
        loop {
            if self.eat(TokenKind::PragmaUnroll) {
                let has_count = !self.at(TokenKind::PragmaEnd);
                unroll = Some(if has_count {
                    Unroll::Count(self.conditional()?)
                } else {
                    Unroll::Full
                });
                self.position = self.past_pragma(self.position);
            } else if self.at_standard_attribute() {
                match self.attempt(Self::attributes) {
                    Ok(known) => attributes.extend(known),
                    Err(_) => _ = self.skip_brackets()?,
                }
            } else if !self.eat_keyword(Keyword::Extension) {
                break;
            }
        }
        let start = self.position;
        let mut kind = match self.kind() {
            TokenKind::Keyword(keyword) => {
                self.keyword_statement(keyword, unroll, is_whole_range)?
            }
            TokenKind::LeftBrace => StmtKind::Block(self.body()?),
            // A pragma was the last thing in the block.
            TokenKind::EndOfFile => StmtKind::Empty,
            TokenKind::Identifier if self.peek(1) == TokenKind::Colon => {
                let label = self.identifier()?;
                self.bump();
                StmtKind::Label(label)
            }
            _ => self.simple_statement()?.kind,
        };
        if let StmtKind::Declaration(declaration) = &mut kind
            && let DeclKind::Simple { specifiers, .. } = &mut declaration.kind
        {
            specifiers.attributes.append(&mut attributes);
        }
        Ok(Stmt {
            kind,
            span: self.span_from(start),
        })
    }

    fn keyword_statement(
        &mut self,
        keyword: Keyword,
        unroll: Option<Unroll>,
        is_whole_range: bool,
    ) -> Parsed<StmtKind> {
        use Keyword as K;
        self.bump();
        match keyword {
            K::If => Ok(StmtKind::If(Box::new(self.if_statement(is_whole_range)?))),
            K::Switch => {
                let (init, condition) = self.in_parens(Self::init_and_condition)?;
                Ok(StmtKind::Switch(Box::new(Switch {
                    init,
                    condition,
                    body: self.substatement()?,
                })))
            }
            K::For | K::While | K::Do => {
                let (kind, body) = self.loop_statement(keyword)?;
                Ok(StmtKind::Loop(Box::new(Loop { kind, body, unroll })))
            }
            K::Case => {
                let first = Box::new(self.conditional()?);
                let last = self
                    .after(TokenKind::Ellipsis, Self::conditional)?
                    .map(Box::new);
                self.expect(TokenKind::Colon)
                    .map(|()| StmtKind::Case { first, last })
            }
            K::Default => self.expect(TokenKind::Colon).map(|()| StmtKind::Default),
            K::Break => self.terminated(StmtKind::Break),
            K::Continue => self.terminated(StmtKind::Continue),
            K::Goto => {
                let label = self.identifier()?;
                self.terminated(StmtKind::Goto(label))
            }
            K::Return => {
                let has_value = !self.at(TokenKind::Semicolon);
                let value = has_value.then(|| self.expression_or_list()).transpose()?;
                self.terminated(StmtKind::Return(value))
            }
            K::Asm => {
                let asm = self.asm()?;
                self.terminated(StmtKind::Asm(Box::new(asm)))
            }
            K::Try => Ok(StmtKind::Try(TryBlock {
                body: self.body()?,
                handlers: self.handlers()?,
            })),
            _ => {
                self.position -= 1;
                Ok(self.simple_statement()?.kind)
            }
        }
    }

    /// A declaration, an expression or nothing, and its `;`.
    fn simple_statement(&mut self) -> Parsed<Stmt> {
        let start = self.position;
        let as_declaration = |parser: &mut Self| {
            Ok(StmtKind::Declaration(Box::new(
                parser.declaration(Place::Block)?,
            )))
        };
        let as_expression = |parser: &mut Self| {
            let expr = parser.expression()?;
            parser.terminated(StmtKind::Expr(expr))
        };
        let kind = match self.kind() {
            TokenKind::Semicolon => self.terminated(StmtKind::Empty)?,
            TokenKind::Keyword(Keyword::Using | Keyword::Namespace | Keyword::StaticAssert) => {
                as_declaration(self)?
            }
            // `__attribute__((fallthrough));`
            TokenKind::Keyword(Keyword::Attribute)
                if self
                    .past_brackets(start + 1)
                    .is_some_and(|end| self.kind_at(end) == TokenKind::Semicolon) =>
            {
                self.attributes()?;
                self.terminated(StmtKind::Empty)?
            }
            _ if self.at_declaration() => self.either(as_declaration, as_expression)?,
            _ => as_expression(self)?,
        };
        Ok(Stmt {
            kind,
            span: self.span_from(start),
        })
    }

    fn if_statement(&mut self, is_whole_range: bool) -> Parsed<If> {
        let is_constexpr = self.eat_keyword(Keyword::Constexpr);
        let (init, condition) = self.in_parens(Self::init_and_condition)?;
        let then = self.substatement()?;
        let otherwise = self.after(TokenKind::Keyword(Keyword::Else), |parser| {
            if is_whole_range && parser.at_keyword(Keyword::If) {
                Ok(parser.take_statement_until(parser.tokens.len()))
            } else {
                parser.substatement()
            }
        })?;
        Ok(If {
            is_constexpr,
            init,
            condition,
            then,
            otherwise,
        })
    }

    /// The body of a branch or loop.
    fn substatement(&mut self) -> Parsed<TokenRange> {
        match self.kind() {
            TokenKind::LeftBrace => self.body(),
            TokenKind::EndOfFile => self.expected("a statement"),
            _ => {
                // Each level of `if (a) if (b) ...` measures all those inside it.
                self.allow_depth(self.count_statement_heads(self.position))?;
                Ok(self.take_statement_until(self.past_statement(self.position)))
            }
        }
    }

    fn take_statement_until(&mut self, end: usize) -> TokenRange {
        let mut statement = self.range.sibling(self.position..end);
        statement.is_one_statement = true;
        self.position = end;
        statement
    }

    fn init_and_condition(&mut self) -> Parsed<(Option<Stmt>, Condition)> {
        let init = (self.count_in_parens(TokenKind::Semicolon, self.position) > 0)
            .then(|| self.simple_statement())
            .transpose()?;
        Ok((init, self.condition()?))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        let as_expression = |parser: &mut Self| Ok(Condition::Expr(parser.expression()?));
        if !self.at_declaration() {
            return as_expression(self);
        }
        let as_declaration = |parser: &mut Self| {
            let start = parser.position;
            let specifiers = parser.type_specifiers()?;
            let declared = parser.init_declarator(&specifiers, Place::Block)?;
            if matches!(declared.initializer, None | Some(Initializer::Parens(..))) {
                return parser.expected("`=`");
            }
            let kind = DeclKind::Simple {
                specifiers,
                declarators: vec![declared],
            };
            Ok(Condition::Declaration(Box::new(Decl {
                kind,
                span: parser.span_from(start),
            })))
        };
        self.either(as_declaration, as_expression)
    }

    fn loop_statement(&mut self, keyword: Keyword) -> Parsed<(LoopKind, TokenRange)> {
        let kind = match keyword {
            Keyword::For => self.in_parens(Self::for_head)?,
            Keyword::While => LoopKind::While(self.in_parens(Self::condition)?),
            _ => {
                let body = self.substatement()?;
                self.expect(TokenKind::Keyword(Keyword::While))?;
                let condition = self.in_parens(Self::expression)?;
                return self.terminated((LoopKind::DoWhile(condition), body));
            }
        };
        Ok((kind, self.substatement()?))
    }

    fn for_head(&mut self) -> Parsed<LoopKind> {
        let semicolons = self.count_in_parens(TokenKind::Semicolon, self.position);
        let init = (semicolons > 0)
            .then(|| self.simple_statement())
            .transpose()?;
        let as_counted = |parser: &mut Self| {
            let has_condition = !parser.at(TokenKind::Semicolon);
            let condition = has_condition.then(|| parser.condition()).transpose()?;
            parser.expect(TokenKind::Semicolon)?;
            let has_step = !parser.at(TokenKind::RightParen);
            let step = has_step.then(|| parser.expression()).transpose()?;
            Ok(LoopKind::For {
                init: None,
                condition,
                step,
            })
        };
        let mut kind = if semicolons > 1 {
            as_counted(self)?
        } else {
            self.either(Self::range_for_head, as_counted)?
        };
        if let LoopKind::For { init: slot, .. } | LoopKind::RangeFor { init: slot, .. } = &mut kind
        {
            *slot = init.filter(|init| !matches!(init.kind, StmtKind::Empty));
        }
        Ok(kind)
    }

    fn range_for_head(&mut self) -> Parsed<LoopKind> {
        let specifiers = self.type_specifiers()?;
        let (declarator, bindings) = match self.bindings()? {
            Some((declarator, names)) => (declarator, Some(names)),
            None => (self.declarator(Form::Named(Place::Block))?, None),
        };
        self.expect(TokenKind::Colon)?;
        let variable = Box::new(RangeVariable {
            specifiers,
            declarator,
            bindings,
        });
        Ok(LoopKind::RangeFor {
            init: None,
            variable,
            range: self.expression_or_list()?,
        })
    }

    /// The bodies of the `catch` clauses after a `try` block.
    pub(super) fn handlers(&mut self) -> Parsed<Vec<TokenRange>> {
        let mut handlers = Vec::new();
        while self.eat_keyword(Keyword::Catch) {
            self.skip_brackets()?;
            handlers.push(self.body()?);
        }
        Ok(handlers)
    }

    /// What follows `asm`.
    fn asm(&mut self) -> Parsed<Asm> {
        self.eat_keyword(Keyword::Inline);
        let is_volatile = self.eat_keyword(Keyword::Volatile);
        self.eat_keyword(Keyword::Inline);
        self.in_parens(|parser| {
            let text = parser.string_text()?;
            let (outputs, inputs, clobbers) = (Vec::new(), Vec::new(), Vec::new());
            let is_basic = parser.at(TokenKind::RightParen);
            let mut asm = Asm {
                is_volatile,
                text,
                is_basic,
                outputs,
                inputs,
                clobbers,
            };
            let mut section = 0;
            while section < 3 {
                match parser.kind() {
                    TokenKind::Colon => section += 1,
                    TokenKind::ColonColon => section += 2,
                    _ => break,
                }
                parser.bump();
                if matches!(parser.kind(), TokenKind::String | TokenKind::LeftBracket) {
                    match section {
                        1 => asm.outputs = parser.asm_operands()?,
                        2 => asm.inputs = parser.asm_operands()?,
                        _ => asm.clobbers = parser.separated(Self::string_text)?,
                    }
                }
            }
            Ok(asm)
        })
    }

    /// nvcc does not insist on the commas between operands.
    fn asm_operands(&mut self) -> Parsed<Vec<AsmOperand>> {
        let mut operands = vec![self.asm_operand()?];
        while self.eat(TokenKind::Comma) || self.at(TokenKind::String) {
            operands.push(self.asm_operand()?);
        }
        Ok(operands)
    }

    fn asm_operand(&mut self) -> Parsed<AsmOperand> {
        let is_named = self.at(TokenKind::LeftBracket);
        let name = is_named
            .then(|| self.in_squares(Self::identifier))
            .transpose()?;
        let constraint = self.string_text()?;
        Ok(AsmOperand {
            name,
            constraint,
            value: self.in_parens(Self::expression)?,
        })
    }
}
