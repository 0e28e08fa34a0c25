//! Finds, from tokens alone, which outer names the body of a generic lambda may use.
//!
//! One name too many would make the closure larger than the host's, and one too few is an error.
//! So a name is left out only where it is plainly declared anew, or plainly not evaluated.

use warpcc_preprocess::{Token, TokenKind};
use warpcc_source::{Keyword, Symbol};

/// A name that the body declares, and where.
struct Shadow {
    name: Symbol,
    braces: usize,
    /// In the header of a statement or a lambda, so that it ends with what follows that.
    is_in_header: bool,
}

/// The identifiers and the `this`es of `body` that may refer to its surroundings.
pub(super) fn outer_mentions(body: &[Token]) -> Vec<Token> {
    use TokenKind::{Arrow, Dot, LeftBrace, LeftParen, RightBrace, RightParen, Semicolon};
    let (mut mentions, mut shadows) = (Vec::new(), Vec::<Shadow>::new());
    let (mut braces, mut parens) = (0_usize, 0_usize);
    // The depth of parentheses outside the `sizeof` or `decltype` that is being passed over.
    let mut unevaluated = None;
    for (position, &token) in body.iter().enumerate() {
        let previous = body[..position].last().map(|it| it.kind);
        match token.kind {
            LeftBrace => braces += 1,
            RightBrace => {
                braces = braces.saturating_sub(1);
                shadows.retain(|it| it.braces + usize::from(it.is_in_header) <= braces);
            }
            LeftParen => {
                if let Some(TokenKind::Keyword(Keyword::Sizeof | Keyword::Decltype)) = previous {
                    unevaluated = unevaluated.or(Some(parens));
                }
                parens += 1;
            }
            RightParen => {
                parens = parens.saturating_sub(1);
                unevaluated.take_if(|outside| *outside == parens);
            }
            Semicolon if parens == 0 => shadows.retain(|it| !it.is_in_header || it.braces < braces),
            _ if unevaluated.is_some() || matches!(previous, Some(Dot | Arrow)) => {}
            TokenKind::Identifier if ends_with_type(&body[..position]) => shadows.push(Shadow {
                name: token.symbol,
                braces,
                is_in_header: parens > 0,
            }),
            TokenKind::Identifier if shadows.iter().any(|it| it.name == token.symbol) => {}
            TokenKind::Identifier | TokenKind::Keyword(Keyword::This) => mentions.push(token),
            _ => {}
        }
    }
    mentions
}

/// Whether `tokens` surely end with a type, such as `float*`.
fn ends_with_type(tokens: &[Token]) -> bool {
    use Keyword::{Auto, Bool, Char, Double, Float, Int, Long, Short, Unsigned};
    let is_declarator = |it: &&Token| matches!(it.kind, TokenKind::Star | TokenKind::Amp);
    match tokens.iter().rev().find(|it| !is_declarator(it)) {
        Some(Token {
            kind: TokenKind::Keyword(keyword),
            ..
        }) => {
            matches!(
                keyword,
                Auto | Bool | Char | Double | Float | Int | Long | Short | Unsigned
            )
        }
        // No expression has two names in a row.
        _ => tokens
            .last()
            .is_some_and(|it| it.kind == TokenKind::Identifier),
    }
}
