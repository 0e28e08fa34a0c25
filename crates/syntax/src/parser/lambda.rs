//! Lambdas, up to their bodies.

use warpcc_preprocess::TokenKind;
use warpcc_source::Keyword;

use super::declarator::Doubt;
use super::{Parsed, Parser};
use crate::NameKind;
use crate::ast::{Capture, CaptureMode, Lambda, Signature};

impl Parser<'_> {
    pub(super) fn lambda(&mut self) -> Parsed<Lambda> {
        let (default_capture, captures) = self.in_squares(|parser| {
            let default = parser.default_capture();
            Ok((
                default,
                parser.list(TokenKind::RightBracket, Self::capture)?,
            ))
        })?;
        let mut template_parameters = Vec::new();
        if self.at(TokenKind::Less) {
            template_parameters = self.template_parameters()?;
        }
        let mut attributes = self.attributes()?;
        let has_parameters = self.at(TokenKind::LeftParen);
        let mut signature = if has_parameters {
            self.parameters(Doubt::None)?
        } else {
            Signature::default()
        };
        let (mut is_mutable, mut is_consteval) = (false, false);
        loop {
            self.attributes_into(&mut attributes)?;
            if self.eat_keyword(Keyword::Mutable) {
                is_mutable = true;
            } else if self.eat_keyword(Keyword::Consteval) {
                is_consteval = true;
            } else if !self.eat_keyword(Keyword::Constexpr) {
                break;
            }
        }
        self.signature_tail(&mut signature, &mut attributes)?;
        let body = self.body()?;
        Ok(Lambda {
            default_capture,
            captures,
            template_parameters,
            signature,
            is_mutable,
            is_consteval,
            attributes,
            body,
        })
    }

    fn default_capture(&mut self) -> Option<CaptureMode> {
        let mode = match (self.kind(), self.peek(1)) {
            (TokenKind::Equal, _) => CaptureMode::Copy,
            (TokenKind::Amp, TokenKind::Comma | TokenKind::RightBracket) => CaptureMode::Reference,
            _ => return None,
        };
        self.bump();
        self.eat(TokenKind::Comma);
        Some(mode)
    }

    fn capture(&mut self) -> Parsed<Capture> {
        let start = self.position;
        let (mut name, mut initializer, mut is_pack) = (None, None, false);
        let mode = if self.eat(TokenKind::Star) {
            self.expect(TokenKind::Keyword(Keyword::This))?;
            CaptureMode::Copy
        } else if self.eat_keyword(Keyword::This) {
            CaptureMode::Reference
        } else {
            let is_reference = self.eat(TokenKind::Amp);
            is_pack = self.eat(TokenKind::Ellipsis);
            let symbol = self.identifier()?.symbol;
            is_pack |= self.eat(TokenKind::Ellipsis);
            (name, initializer) = (Some(symbol), self.initializer()?);
            if initializer.is_some() {
                self.declare(symbol, NameKind::Value);
            }
            if is_reference {
                CaptureMode::Reference
            } else {
                CaptureMode::Copy
            }
        };
        Ok(Capture {
            name,
            mode,
            initializer,
            is_pack,
            span: self.span_from(start),
        })
    }
}
