//! Splits PTX into tokens. A token's location is its line.

use logos::Logos;
use warpcc_ptx::{Linkage, Space};

use crate::ParseError;
use crate::integer::Integer;

/// Deeper brackets are refused, because operands and initialisers are walked recursively.
const NESTING_LIMIT: u32 = 256;

#[derive(Clone, Copy, Debug, Logos, PartialEq)]
#[logos(skip r"[ \t\r\n\f]+")]
#[logos(skip r"//[^\n]*")]
#[logos(skip r"/\*[^*]*\*+([^/*][^*]*\*+)*/")]
pub enum Token<'a> {
    /// A name or a mnemonic, with whatever dotted words follow it: `ld.global.f32`, `%tid.x`.
    #[regex(r"[A-Za-z_$%][A-Za-z0-9_$]*(\.[A-Za-z0-9_]+(::[A-Za-z0-9_]+)*)*")]
    Word(&'a str),
    /// A dotted word that stands alone, without its dot.
    #[regex(r"\.[A-Za-z_][A-Za-z0-9_]*", |lexer| &lexer.slice()[1..])]
    Dotted(&'a str),
    #[regex(r"([0-9]+|0[xX][0-9A-Fa-f]+|0[bB][01]+)U?", |lexer| integer(lexer.slice()))]
    Int(Integer),
    #[regex(r"0[fF][0-9A-Fa-f]+", |lexer| u32::from_str_radix(&lexer.slice()[2..], 16).ok())]
    F32(u32),
    #[regex(r"0[dD][0-9A-Fa-f]+", |lexer| u64::from_str_radix(&lexer.slice()[2..], 16).ok())]
    F64(u64),
    /// A float in decimal, which is also how a version is written.
    #[regex(r"[0-9]+\.[0-9]*([eE][+-]?[0-9]+)?")]
    #[regex(r"[0-9]+[eE][+-]?[0-9]+")]
    Decimal(&'a str),
    /// A string, without its quotes.
    #[regex(r#""([^"\\\n]|\\.)*""#, |lexer| &lexer.slice()[1..lexer.slice().len() - 1])]
    Text(&'a str),
    #[regex(r"[-+*/&|^~!@<>=,;:?(){}\[\]]", |lexer| lexer.slice().chars().next())]
    Mark(char),
    /// An operator of two characters.
    #[regex(r"<<|>>|[<>=!]=|&&|\|\|")]
    Marks(&'a str),
    /// A dotted word that the grammar knows by name.
    Keyword(&'a str),
    Linkage(Linkage),
    Space(Space),
    /// A whole `.section` of debug information.
    Section(&'a str),
}

fn integer(text: &str) -> Option<Integer> {
    let (radix, digits) = match text.trim_end_matches('U') {
        text if text.starts_with("0x") || text.starts_with("0X") => (16, &text[2..]),
        text if text.starts_with("0b") || text.starts_with("0B") => (2, &text[2..]),
        text if text.starts_with('0') => (8, text),
        text => (10, text),
    };
    let bits = u64::from_str_radix(digits, radix).ok()?.cast_signed();
    let is_unsigned = bits < 0 || text.ends_with('U');
    Some(Integer { bits, is_unsigned })
}

pub struct Lexer<'a> {
    tokens: logos::Lexer<'a, Token<'a>>,
    line: u32,
    /// The newlines before this byte have been counted.
    counted: usize,
    depth: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            tokens: Token::lexer(text),
            line: 1,
            counted: 0,
            depth: 0,
        }
    }

    fn refine(&mut self, token: Token<'a>) -> Result<Token<'a>, String> {
        match token {
            Token::Word("%") => return Ok(Token::Mark('%')),
            Token::Dotted("section") => return self.section(),
            Token::Dotted(word) => return Ok(classify(word)),
            Token::Mark('(' | '[' | '{') => self.depth += 1,
            Token::Mark(')' | ']' | '}') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.depth > NESTING_LIMIT {
            return Err(format!(
                "brackets nest deeper than the limit of {NESTING_LIMIT}"
            ));
        }
        Ok(token)
    }

    fn section(&mut self) -> Result<Token<'a>, String> {
        let length = self
            .tokens
            .remainder()
            .find('}')
            .ok_or("this section is never closed")?;
        self.tokens.bump(length + 1);
        Ok(Token::Section(self.tokens.slice()))
    }
}

fn classify(word: &str) -> Token<'_> {
    match word {
        "version" | "target" | "address_size" | "file" | "loc" | "entry" | "func" | "alias"
        | "pragma" | "align" | "attribute" | "callprototype" | "branchtargets" | "calltargets" => {
            Token::Keyword(word)
        }
        _ => Linkage::from_text(word)
            .map(Token::Linkage)
            .or_else(|| Space::from_text(word).map(Token::Space))
            .unwrap_or(Token::Dotted(word)),
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Result<(u32, Token<'a>, u32), ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        let token = self.tokens.next()?;
        let start = self.tokens.span().start;
        self.line += self.tokens.source()[self.counted..start]
            .matches('\n')
            .count() as u32;
        self.counted = start;
        let token = match token {
            Ok(token) => self.refine(token),
            Err(()) => Err(format!("cannot read `{}`", self.tokens.slice())),
        };
        let line = self.line;
        Some(
            token
                .map(|token| (line, token, line))
                .map_err(|message| ParseError::new(line, message)),
        )
    }
}
