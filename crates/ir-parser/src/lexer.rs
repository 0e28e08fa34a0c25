//! The tokens of LLVM IR.
//!
//! LLVM has hundreds of attributes and flags. They are all `Word`s here, which keeps the grammar
//! small; in return, the end of a line outside brackets ends an instruction.

use crate::{Fault, syntax::Attribute};
use logos::{Lexer, Logos};

/// Deeper brackets than this are refused, since types and constants are converted recursively.
const NESTING_LIMIT: usize = 256;

#[derive(Logos, Clone, Debug, PartialEq)]
#[logos(skip r"[ \t\r\f\u{feff}]+|;[^\n]*")]
// What says nothing that we keep: headings, comdats, debug records and tail-call hints.
#[logos(skip r"(target [dt]|source_filename |#dbg_|\$)[^\n]*|(must|no)?tail ")]
pub enum Token<'text> {
    #[token("\n")]
    Newline,
    #[regex(r"[=,(){}\[\]<>!]", |lexer| lexer.slice().chars().next())]
    Punctuation(char),
    #[regex(r#"%([-a-zA-Z$._0-9]+|"[^"]*")"#, |lexer| &lexer.slice()[1..])]
    Local(&'text str),
    #[regex(r#"@([-a-zA-Z$._0-9]+|"[^"]*")"#, |lexer| &lexer.slice()[1..])]
    Global(&'text str),
    #[regex(r#"([-a-zA-Z._0-9][-a-zA-Z$._0-9]*|"[^"]*"):"#, |lexer| lexer.slice().trim_end_matches(':'))]
    Label(&'text str),
    #[regex(r"#[0-9]+", |lexer| lexer.slice()[1..].parse().ok())]
    AttributeGroup(u32),
    #[regex(r"![0-9]+", |lexer| lexer.slice()[1..].parse().ok())]
    MetadataNumber(u32),
    #[regex(r"![a-zA-Z_][-a-zA-Z$._0-9]*", with_arguments)]
    MetadataName(Attribute<'text>),
    #[regex(r"-?[0-9]+", |lexer| lexer.slice().parse().ok())]
    Integer(i128),
    #[regex(r"-?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[HR]?[0-9a-fA-F]+")]
    Float(&'text str),
    #[regex(r#""[^"]*""#)]
    String(&'text str),
    #[regex(r#"c"[^"]*""#, |lexer| &lexer.slice()[1..])]
    Bytes(&'text str),

    #[regex(r"i[0-9]+|void|half|bfloat|float|double|label|metadata", priority = 10)]
    SimpleType(&'text str),
    #[regex(r"true|false|null|undef|poison|zeroinitializer", priority = 10)]
    SimpleConstant(&'text str),
    #[regex(
        r"f?(add|sub|mul)|[usf](div|rem)|shl|[la]shr|and|or|xor|[if]cmp",
        priority = 10
    )]
    Binary(&'text str),
    #[regex(
        r"(fp)?trunc|[zs]ext|fpext|fpto[us]i|[us]itofp|ptrtoint|inttoptr|bitcast|addrspacecast",
        priority = 10
    )]
    Cast(&'text str),
    #[regex(
        r"alloca|load|store|atomicrmw|cmpxchg|fence|fneg|select|freeze|br|ret|unreachable",
        priority = 10
    )]
    #[regex(r"(extract|insert)(value|element)|shufflevector", priority = 10)]
    Opcode(&'text str),
    #[regex(
        r"define|declare|global|constant|type|attributes|ptr|addrspace|align|byval|to",
        priority = 10
    )]
    #[regex(r"call|asm|phi|switch|getelementptr|splat", priority = 10)]
    Keyword(&'text str),
    #[regex(r"[a-zA-Z_][a-zA-Z_0-9]*", with_arguments, priority = 1)]
    Word(Attribute<'text>),
}

/// Takes a word together with any parentheses that touch it, as in `memory(argmem: read)`.
fn with_arguments<'text>(lexer: &mut Lexer<'text, Token<'text>>) -> Option<Attribute<'text>> {
    let (name, rest) = (lexer.slice(), lexer.remainder());
    if !rest.starts_with('(') {
        return Some(Attribute::Word(name, ""));
    }
    let (mut depth, mut is_quoted) = (0, false);
    let end = rest.find(|character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    })?;
    lexer.bump(end + 1);
    Some(Attribute::Word(name, &rest[1..end]))
}

/// The tokens of `text`, with one `Newline` after each line that is not empty.
pub fn tokens(text: &str) -> impl Iterator<Item = Result<(usize, Token<'_>, usize), Fault>> {
    let mut open_brackets = Vec::new();
    let mut at_line_start = true;
    let end = (Ok(Token::Newline), text.len()..text.len());
    Token::lexer(text)
        .spanned()
        .chain([end])
        .filter_map(move |(token, span)| {
            let Ok(token) = token else {
                return Some(Err((span.start, format!("cannot read `{}`", &text[span]))));
            };
            match token {
                Token::Punctuation(bracket @ ('(' | '[' | '<' | '{')) => {
                    open_brackets.push(bracket)
                }
                Token::Punctuation(')' | ']' | '>' | '}') => _ = open_brackets.pop(),
                Token::Newline
                    if at_line_start || open_brackets.last().is_some_and(|&open| open != '{') =>
                {
                    return None;
                }
                _ => {}
            }
            if open_brackets.len() > NESTING_LIMIT {
                return Some(Err((
                    span.start,
                    format!("brackets nest deeper than the limit of {NESTING_LIMIT}"),
                )));
            }
            at_line_start = token == Token::Newline;
            Some(Ok((span.start, token, span.end)))
        })
}

/// The bytes of a name or a string: any quotes go, and `\41` is one byte.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut rest = text.trim_matches('"').as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    let digit = |byte: u8| char::from(byte).to_digit(16);
    while let [first, ref tail @ ..] = *rest {
        let (byte, after) = match (first, tail) {
            (b'\\', [b'\\', after @ ..]) => (b'\\', after),
            (b'\\', &[high, low, ref after @ ..])
                if let (Some(high), Some(low)) = (digit(high), digit(low)) =>
            {
                ((high * 16 + low) as u8, after)
            }
            _ => (first, tail),
        };
        bytes.push(byte);
        rest = after;
    }
    bytes
}

pub fn unescape_text(text: &str) -> String {
    String::from_utf8_lossy(&unescape(text)).into_owned()
}
