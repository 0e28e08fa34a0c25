//! The tokens that the preprocessor hands to the parser.

use warpcc_source::{Keyword, Span, Symbol};

/// One token. Those from a macro's body have the span of the macro's use; those from its
/// arguments keep their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub(crate) flags: u8,
    /// The spelling of an identifier, keyword or literal; empty for punctuation.
    pub symbol: Symbol,
    pub span: Span,
}

const _: () = assert!(size_of::<Token>() == 16);

/// The bits of [`Token::flags`].
pub(crate) mod flag {
    /// A `>` that is the first half of `>>` or `>>=`.
    pub const JOINED: u8 = 1;
    /// The first token of a line.
    pub const STARTS_LINE: u8 = 2;
    /// White space or a comment comes before the token.
    pub const AFTER_SPACE: u8 = 4;
    /// A macro's name that was met inside that macro's own expansion, and so never expands.
    pub const NEVER_EXPANDS: u8 = 8;
    pub const SPACING: u8 = STARTS_LINE | AFTER_SPACE;
}

impl Token {
    pub const fn new(kind: TokenKind, symbol: Symbol, span: Span) -> Self {
        Token {
            kind,
            flags: 0,
            symbol,
            span,
        }
    }

    /// Whether this `>` was written as one operator with the next token.
    ///
    /// The parser never sees `>>` or `>>=`. It gets `>` `>` and `>` `>=` with the first marked as
    /// joined, so that closing two template argument lists needs no splitting.
    pub const fn is_joined(self) -> bool {
        self.has(flag::JOINED)
    }

    pub fn is_keyword(self, keyword: Keyword) -> bool {
        self.kind == TokenKind::Keyword(keyword)
    }

    /// Whether this is an identifier or a keyword.
    #[inline]
    pub const fn is_word(self) -> bool {
        matches!(self.kind, TokenKind::Identifier | TokenKind::Keyword(_))
    }

    /// The token as it would be written.
    pub fn spelling(self, names: &warpcc_source::Interner) -> &str {
        self.kind
            .fixed_spelling()
            .filter(|_| self.symbol == Symbol::EMPTY)
            .unwrap_or(&names[self.symbol])
    }

    /// This token with the white space that stood before `other`.
    pub(crate) const fn spaced_like(mut self, other: Token) -> Token {
        self.flags = self.flags & !flag::SPACING | other.flags & flag::SPACING;
        self
    }

    pub(crate) const fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

macro_rules! token_kinds {
    ($($name:ident = $spelling:literal,)*) => {
        /// What a token is. Words such as `and` and `not` arrive as the operators they stand for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            Identifier,
            Keyword(Keyword),
            /// An integer or floating literal, suffix included; see [`crate::literal`].
            Number,
            /// A character literal, with its prefix and quotes.
            Character,
            /// One string literal, with its prefix and quotes. Neighbours are not yet joined.
            String,
            /// `#pragma unroll`. The tokens of its count, if any, follow, and then `PragmaEnd`.
            /// `#pragma nounroll` arrives as a count of 1. No other pragma reaches the parser.
            PragmaUnroll,
            PragmaEnd,
            /// A directive that only the printed output keeps; its symbol is the whole line.
            KeptDirective,
            /// A character that starts no token. The preprocessor has reported it.
            Stray,
            /// The last token of every token vector.
            EndOfFile,
            $(#[doc = concat!("`", $spelling, "`")] $name,)*
        }

        impl TokenKind {
            /// The spelling that every token of this kind has, if there is one.
            pub const fn fixed_spelling(self) -> Option<&'static str> {
                match self {
                    $(TokenKind::$name => Some($spelling),)*
                    TokenKind::Keyword(keyword) => Some(keyword.spelling()),
                    TokenKind::PragmaUnroll => Some("#pragma unroll"),
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    LeftParen = "(",
    RightParen = ")",
    LeftBracket = "[",
    RightBracket = "]",
    LeftBrace = "{",
    RightBrace = "}",
    Semicolon = ";",
    Comma = ",",
    Colon = ":",
    ColonColon = "::",
    Question = "?",
    Dot = ".",
    DotStar = ".*",
    Ellipsis = "...",
    Arrow = "->",
    ArrowStar = "->*",
    Plus = "+",
    PlusPlus = "++",
    PlusEqual = "+=",
    Minus = "-",
    MinusMinus = "--",
    MinusEqual = "-=",
    Star = "*",
    StarEqual = "*=",
    Slash = "/",
    SlashEqual = "/=",
    Percent = "%",
    PercentEqual = "%=",
    Amp = "&",
    AmpAmp = "&&",
    AmpEqual = "&=",
    Pipe = "|",
    PipePipe = "||",
    PipeEqual = "|=",
    Caret = "^",
    CaretEqual = "^=",
    Tilde = "~",
    Bang = "!",
    BangEqual = "!=",
    Equal = "=",
    EqualEqual = "==",
    Less = "<",
    LessEqual = "<=",
    LessLess = "<<",
    LessLessEqual = "<<=",
    LessLessLess = "<<<",
    Spaceship = "<=>",
    Greater = ">",
    GreaterEqual = ">=",
    GreaterGreater = ">>",
    GreaterGreaterEqual = ">>=",
    Hash = "#",
    HashHash = "##",
}
