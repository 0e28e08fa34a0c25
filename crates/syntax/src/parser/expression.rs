//! Operators, by precedence climbing, and the lists that expressions stand in.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::name::NameContext;
use super::{Greater, Parsed, Parser};
use crate::ast::{
    BinaryOp, CastKind, Derivation, Designator, Expr, ExprKind, New, Operator, TypeName,
    TypeOrExpr, UnaryOp,
};

/// The most operators in one `a + b + c ...` or `a.b.c ...`, whose tree is as deep as it is long.
const MAX_CHAIN: usize = 1 << 16;

pub(super) fn binary_operator(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        TokenKind::DotStar => BinaryOp::DotStar,
        TokenKind::ArrowStar => BinaryOp::ArrowStar,
        TokenKind::Star => BinaryOp::Multiply,
        TokenKind::Slash => BinaryOp::Divide,
        TokenKind::Percent => BinaryOp::Remainder,
        TokenKind::Plus => BinaryOp::Add,
        TokenKind::Minus => BinaryOp::Subtract,
        TokenKind::LessLess => BinaryOp::ShiftLeft,
        TokenKind::Spaceship => BinaryOp::ThreeWay,
        TokenKind::Less => BinaryOp::Less,
        TokenKind::Greater => BinaryOp::Greater,
        TokenKind::LessEqual => BinaryOp::LessEqual,
        TokenKind::GreaterEqual => BinaryOp::GreaterEqual,
        TokenKind::EqualEqual => BinaryOp::Equal,
        TokenKind::BangEqual => BinaryOp::NotEqual,
        TokenKind::Amp => BinaryOp::BitAnd,
        TokenKind::Caret => BinaryOp::BitXor,
        TokenKind::Pipe => BinaryOp::BitOr,
        TokenKind::AmpAmp => BinaryOp::LogicalAnd,
        TokenKind::PipePipe => BinaryOp::LogicalOr,
        TokenKind::Comma => BinaryOp::Comma,
        _ => return None,
    })
}

pub(super) fn compound_assignment(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        TokenKind::StarEqual => BinaryOp::Multiply,
        TokenKind::SlashEqual => BinaryOp::Divide,
        TokenKind::PercentEqual => BinaryOp::Remainder,
        TokenKind::PlusEqual => BinaryOp::Add,
        TokenKind::MinusEqual => BinaryOp::Subtract,
        TokenKind::LessLessEqual => BinaryOp::ShiftLeft,
        TokenKind::AmpEqual => BinaryOp::BitAnd,
        TokenKind::CaretEqual => BinaryOp::BitXor,
        TokenKind::PipeEqual => BinaryOp::BitOr,
        _ => return None,
    })
}

/// A higher level binds more tightly. Assignment and `?:` lie between the comma and `||`.
fn precedence(op: BinaryOp) -> u8 {
    match op {
        BinaryOp::Comma => 0,
        BinaryOp::LogicalOr => 1,
        BinaryOp::LogicalAnd => 2,
        BinaryOp::BitOr => 3,
        BinaryOp::BitXor => 4,
        BinaryOp::BitAnd => 5,
        BinaryOp::Equal | BinaryOp::NotEqual => 6,
        BinaryOp::Less | BinaryOp::Greater | BinaryOp::LessEqual | BinaryOp::GreaterEqual => 7,
        BinaryOp::ThreeWay => 8,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => 9,
        BinaryOp::Add | BinaryOp::Subtract => 10,
        BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder => 11,
        BinaryOp::DotStar | BinaryOp::ArrowStar => 12,
    }
}

fn prefix_operator(kind: TokenKind) -> Option<UnaryOp> {
    Some(match kind {
        TokenKind::Plus => UnaryOp::Plus,
        TokenKind::Minus => UnaryOp::Minus,
        TokenKind::Bang => UnaryOp::Not,
        TokenKind::Tilde => UnaryOp::Complement,
        TokenKind::Star => UnaryOp::Dereference,
        TokenKind::Amp => UnaryOp::AddressOf,
        TokenKind::PlusPlus => UnaryOp::PreIncrement,
        TokenKind::MinusMinus => UnaryOp::PreDecrement,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expr(&self, kind: ExprKind, start: usize) -> Expr {
        Expr {
            kind,
            span: self.span_from(start),
        }
    }

    fn lengthen_chain(&self, length: &mut usize) -> Parsed<()> {
        *length += 1;
        if *length > MAX_CHAIN {
            let message = format!("this chain is longer than the limit of {MAX_CHAIN} operators");
            return Err(self.error(self.token().span, message));
        }
        Ok(())
    }

    pub(crate) fn expression(&mut self) -> Parsed<Expr> {
        let (start, mut length) = (self.position, 0);
        let mut left = self.assignment()?;
        while let Some((Operator::Binary(op @ BinaryOp::Comma), _)) = self.infix_operator() {
            self.lengthen_chain(&mut length)?;
            self.bump();
            let right = self.assignment()?;
            left = self.expr(ExprKind::Binary(op, Box::new(left), Box::new(right)), start);
        }
        Ok(left)
    }

    /// The operator here, unless it ends the expression or belongs to a fold.
    fn infix_operator(&self) -> Option<(Operator, usize)> {
        let ends_list = self.at(TokenKind::Greater)
            && match self.greater {
                Greater::IsOperator => false,
                Greater::ClosesTemplate => true,
                Greater::MayCloseLaunch => self.at_launch_end(),
            };
        let (operator, length) = self.operator_ahead().filter(|_| !ends_list)?;
        (self.peek(length) != TokenKind::Ellipsis).then_some((operator, length))
    }

    fn at_launch_end(&self) -> bool {
        (0..3).all(|ahead| self.peek(ahead) == TokenKind::Greater)
    }

    pub(super) fn assignment(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let left = self.conditional()?;
        let (op, length) = match self.infix_operator() {
            Some((Operator::Assign, length)) => (None, length),
            Some((Operator::CompoundAssign(op), length)) => (Some(op), length),
            _ => return Ok(left),
        };
        self.position += length;
        let right = self.nested(Self::list_value)?;
        Ok(self.expr(ExprKind::Assign(op, Box::new(left), Box::new(right)), start))
    }

    pub(super) fn conditional(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let condition = self.binary(precedence(BinaryOp::LogicalOr))?;
        if !self.eat(TokenKind::Question) {
            return Ok(condition);
        }
        self.nested(|parser| {
            let has_middle = !parser.at(TokenKind::Colon);
            let middle =
                |parser: &mut Self| parser.with_greater(Greater::IsOperator, Self::expression);
            let then = has_middle
                .then(|| middle(parser))
                .transpose()?
                .map(Box::new);
            parser.expect(TokenKind::Colon)?;
            let (condition, otherwise) = (Box::new(condition), Box::new(parser.assignment()?));
            Ok(parser.expr(
                ExprKind::Conditional {
                    condition,
                    then,
                    otherwise,
                },
                start,
            ))
        })
    }

    /// Operands joined by operators of precedence `lowest` or higher.
    fn binary(&mut self, lowest: u8) -> Parsed<Expr> {
        let (start, mut length) = (self.position, 0);
        let mut left = self.unary()?;
        while let Some((Operator::Binary(op), tokens)) = self.infix_operator()
            && precedence(op) >= lowest
        {
            self.lengthen_chain(&mut length)?;
            self.position += tokens;
            let right = self.binary(precedence(op) + 1)?;
            left = self.expr(ExprKind::Binary(op, Box::new(left), Box::new(right)), start);
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let start = parser.position;
            match parser.prefixed()? {
                Some(kind) => Ok(parser.expr(kind, start)),
                None => parser
                    .primary()
                    .and_then(|operand| parser.postfix(operand, start)),
            }
        })
    }

    /// An expression that starts with an operator or a cast, if one is here.
    fn prefixed(&mut self) -> Parsed<Option<ExprKind>> {
        while self.eat_keyword(Keyword::Extension) {}
        if let Some(op) = prefix_operator(self.kind()) {
            self.bump();
            return Ok(Some(ExprKind::Unary(op, Box::new(self.unary()?))));
        }
        let is_global = self.at(TokenKind::ColonColon);
        let keyword = match self.peek(usize::from(is_global)) {
            TokenKind::LeftParen if !is_global => return self.cast(),
            TokenKind::Keyword(keyword @ (Keyword::New | Keyword::Delete)) => keyword,
            TokenKind::Keyword(keyword @ (Keyword::Sizeof | Keyword::Alignof | Keyword::Throw)) => {
                keyword
            }
            _ => return Ok(None),
        };
        self.position += 1 + usize::from(is_global);
        Ok(Some(match keyword {
            Keyword::New => ExprKind::New(Box::new(self.new_expression(is_global)?)),
            Keyword::Delete => {
                let is_array =
                    self.peek(1) == TokenKind::RightBracket && self.eat(TokenKind::LeftBracket);
                self.position += usize::from(is_array);
                ExprKind::Delete {
                    is_global,
                    is_array,
                    operand: Box::new(self.unary()?),
                }
            }
            Keyword::Throw => {
                let has_operand =
                    !matches!(self.kind(), TokenKind::Semicolon | TokenKind::RightParen);
                ExprKind::Throw(
                    has_operand
                        .then(|| self.assignment())
                        .transpose()?
                        .map(Box::new),
                )
            }
            Keyword::Alignof => ExprKind::Alignof(self.size_operand()?),
            _ if self.eat(TokenKind::Ellipsis) => {
                ExprKind::SizeofPack(self.in_parens(Self::identifier)?)
            }
            _ => ExprKind::Sizeof(self.size_operand()?),
        }))
    }

    /// `(T)`, if that is here. `(T())` makes a value: nothing is cast to a function type.
    fn parenthesised_type(&mut self) -> Option<TypeName> {
        if !self.at(TokenKind::LeftParen) || !self.at_cast() {
            return None;
        }
        let read = |parser: &mut Self| match parser.in_parens(Self::type_name)? {
            ty if ty.declarator.function().is_some() => parser.expected("a value"),
            ty => Ok(ty),
        };
        self.attempt(read).ok()
    }

    fn cast(&mut self) -> Parsed<Option<ExprKind>> {
        let start = self.position;
        let Some(ty) = self.parenthesised_type().map(Box::new) else {
            return Ok(None);
        };
        if self.at(TokenKind::LeftBrace) {
            let literal = self.construction(ty, start)?;
            return Ok(Some(self.postfix(literal, start)?.kind));
        }
        Ok(Some(ExprKind::Cast(
            CastKind::CStyle,
            ty,
            Box::new(self.unary()?),
        )))
    }

    fn size_operand(&mut self) -> Parsed<TypeOrExpr> {
        Ok(match self.parenthesised_type() {
            Some(ty) => TypeOrExpr::Type(Box::new(ty)),
            None => TypeOrExpr::Expr(Box::new(self.unary()?)),
        })
    }

    fn new_expression(&mut self, is_global: bool) -> Parsed<New> {
        let (mut placement, mut ty) = (Vec::new(), self.parenthesised_type());
        if ty.is_none() && self.at(TokenKind::LeftParen) {
            placement = self.arguments()?;
            ty = self.parenthesised_type();
        }
        let mut ty = ty.map_or_else(|| self.type_with_pointers(), Ok)?;
        let mut bounds = Vec::new();
        while self.at(TokenKind::LeftBracket) {
            bounds.push(self.in_squares(Self::expression)?);
        }
        let mut bounds = bounds.into_iter();
        let count = bounds.next();
        let element_bounds = bounds
            .rev()
            .map(|bound| Derivation::Array(Some(Box::new(bound))));
        ty.declarator.derivations.extend(element_bounds);
        let initializer = if self.at(TokenKind::Equal) {
            None
        } else {
            self.initializer()?
        };
        Ok(New {
            is_global,
            placement,
            ty,
            count,
            initializer,
        })
    }

    fn postfix(&mut self, mut operand: Expr, start: usize) -> Parsed<Expr> {
        let mut length = 0;
        loop {
            let kind = match self.kind() {
                TokenKind::LeftParen => ExprKind::Call {
                    callee: Box::new(operand),
                    arguments: self.arguments()?,
                },
                TokenKind::LeftBracket => ExprKind::Index(
                    Box::new(operand),
                    Box::new(self.in_squares(Self::expression_or_list)?),
                ),
                TokenKind::Dot | TokenKind::Arrow => {
                    let is_arrow = self.bump().kind == TokenKind::Arrow;
                    let name = Box::new(self.name(NameContext::Member)?.name);
                    ExprKind::Member {
                        object: Box::new(operand),
                        is_arrow,
                        name,
                    }
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    let is_increment = self.bump().kind == TokenKind::PlusPlus;
                    let op = if is_increment {
                        UnaryOp::PostIncrement
                    } else {
                        UnaryOp::PostDecrement
                    };
                    ExprKind::Unary(op, Box::new(operand))
                }
                TokenKind::LessLessLess => self.launch(operand, 1)?,
                // Some formatters write `<< <`, and nvcc takes it.
                TokenKind::LessLess if self.peek(1) == TokenKind::Less => {
                    self.launch(operand, 2)?
                }
                _ => return Ok(operand),
            };
            self.lengthen_chain(&mut length)?;
            operand = self.expr(kind, start);
        }
    }

    fn launch(&mut self, kernel: Expr, opening_tokens: usize) -> Parsed<ExprKind> {
        self.position += opening_tokens;
        let configuration = self.with_greater(Greater::MayCloseLaunch, |parser| {
            parser.separated(Self::list_value)
        })?;
        if !self.at_launch_end() {
            return self.expected("`>>>`");
        }
        self.position += 3;
        Ok(ExprKind::Launch {
            kernel: Box::new(kernel),
            configuration,
            arguments: self.arguments()?,
        })
    }

    /// `(a, b...)`.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.in_parens(|parser| parser.list(TokenKind::RightParen, Self::list_element))
    }

    /// The elements of `{a, .b = 1, c...}`.
    pub(super) fn braced_elements(&mut self) -> Parsed<Vec<Expr>> {
        self.nested(|parser| {
            parser.in_braces(|parser| parser.list(TokenKind::RightBrace, Self::braced_element))
        })
    }

    pub(super) fn braced_list(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let elements = self.braced_elements()?;
        Ok(self.expr(ExprKind::InitList(elements), start))
    }

    /// An expression without a comma, or a braced list.
    pub(super) fn list_value(&mut self) -> Parsed<Expr> {
        if self.at(TokenKind::LeftBrace) {
            self.braced_list()
        } else {
            self.assignment()
        }
    }

    pub(super) fn expression_or_list(&mut self) -> Parsed<Expr> {
        if self.at(TokenKind::LeftBrace) {
            self.braced_list()
        } else {
            self.expression()
        }
    }

    fn list_element(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let value = self.list_value()?;
        if self.eat(TokenKind::Ellipsis) {
            return Ok(self.expr(ExprKind::PackExpansion(Box::new(value)), start));
        }
        Ok(value)
    }

    fn braced_element(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let is_designated = self.at(TokenKind::Dot)
            || (self.at(TokenKind::LeftBracket)
                && self
                    .past_brackets(start)
                    .is_some_and(|end| self.kind_at(end) == TokenKind::Equal));
        if !is_designated {
            return self.list_element();
        }
        let designators = self.designators(Vec::new())?;
        self.eat(TokenKind::Equal);
        let value = Box::new(self.list_value()?);
        Ok(self.expr(ExprKind::Designated(designators, value), start))
    }

    /// Adds each `.field` and `[index]` that follows to `path`.
    pub(super) fn designators(&mut self, mut path: Vec<Designator>) -> Parsed<Vec<Designator>> {
        loop {
            if self.eat(TokenKind::Dot) {
                path.push(Designator::Field(self.identifier()?));
            } else if self.at(TokenKind::LeftBracket) {
                path.push(Designator::Index(self.in_squares(Self::expression)?));
            } else {
                return Ok(path);
            }
        }
    }
}
