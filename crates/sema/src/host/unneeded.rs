//! Finds, from tokens alone, the host functions that need not even be declared.
//!
//! Headers of helpers define dozens. In a file without kernel templates no host code is read, so such
//! a function matters only if something else names it, if only to be told that it is the host's.
//!
//! The file is cut into pieces: each definition of a function that can be recognised for certain,
//! and whatever else lies before the next `;`. No cut falls between `template` and `__global__`.

use std::ops::Range;

use warpcc_preprocess::{Token, TokenKind};
use warpcc_source::{Interner, Keyword};

use crate::prelude::*;

/// What a range `for` and a structured binding call without naming it.
const IMPLIED_NAMES: [&str; 3] = ["begin", "end", "get"];

/// The tokens of each function that the checker has yet to pass over, last first.
#[derive(Default)]
pub(crate) struct Unneeded(Vec<Range<usize>>);

impl Unneeded {
    pub fn find(file: &TokenRange, names: &Interner) -> Self {
        let tokens = file.tokens();
        let mut is_named = vec![false; names.count()];
        for name in IMPLIED_NAMES.iter().filter_map(|name| names.lookup(name)) {
            is_named[name.index()] = true;
        }
        let mut host_functions = Vec::new();
        let mut start = 0;
        while start < tokens.len() {
            let Piece { end, body_start } = piece_at(file, start);
            let piece = &tokens[start..end];
            let head = body_start.map(|body_start| &tokens[start..body_start]);
            if may_be_emitted_template(head.unwrap_or(piece), head.is_some()) {
                return Unneeded::default();
            }
            match head.and_then(|head| name_of_host_function(head, piece)) {
                Some(name) => host_functions.push((name, start..end)),
                None => note_names(piece, &mut is_named),
            }
            start = end;
        }
        // A function that stays may name earlier ones.
        let mut unneeded = Vec::new();
        for (name, range) in host_functions.into_iter().rev() {
            match is_named[name.index()] {
                true => note_names(&tokens[range], &mut is_named),
                false => unneeded.push(range),
            }
        }
        Unneeded(unneeded)
    }

    /// If one of the functions is at the front of `tokens`, takes it off and returns true.
    pub fn pass_over(&mut self, tokens: &mut TokenRange) -> bool {
        let rest = tokens.indices();
        while let Some(function) = self.0.pop_if(|function| function.start <= rest.start) {
            if function.start == rest.start && function.end <= rest.end {
                tokens.advance(function.len());
                return true;
            }
        }
        false
    }
}

fn note_names(tokens: &[Token], is_named: &mut [bool]) {
    for token in tokens {
        is_named[token.symbol.index()] = true;
    }
}

struct Piece {
    end: usize,
    /// The position of the `{`, if the piece defines a function.
    body_start: Option<usize>,
}

/// The brace that opens or closes a namespace or an `extern "C"` ends a piece too.
fn piece_at(file: &TokenRange, start: usize) -> Piece {
    use TokenKind::{Equal, LeftBrace, LeftBracket, RightBrace, Semicolon};
    let tokens = file.tokens();
    let (mut position, mut may_be_function) = (start, true);
    while let Some(token) = tokens.get(position) {
        let head = &tokens[start..position];
        let end = file.closing_bracket(position).unwrap_or(position) + 1;
        match token.kind {
            LeftBrace if opens_namespace(head) => break,
            Semicolon | RightBrace => break,
            LeftBrace if may_be_function && ends_with_parameters(head) && end > position + 1 => {
                let body_start = Some(position);
                return Piece { end, body_start };
            }
            // After one of these, `) {` may be part of an expression.
            Equal | LeftBrace | LeftBracket => may_be_function = false,
            TokenKind::Keyword(Keyword::Requires | Keyword::Decltype | Keyword::Typeof) => {
                may_be_function = false;
            }
            _ => {}
        }
        position = end;
    }
    Piece {
        end: tokens.len().min(position + 1),
        body_start: None,
    }
}

fn opens_namespace(head: &[Token]) -> bool {
    match head {
        [first, second] if second.kind == TokenKind::String => first.is_keyword(Keyword::Extern),
        _ => (head.iter().take(2)).any(|token| token.is_keyword(Keyword::Namespace)),
    }
}

fn ends_with_parameters(head: &[Token]) -> bool {
    let last = head.iter().rfind(|token| !token.is_keyword(Keyword::Const));
    last.is_some_and(|token| token.kind == TokenKind::RightParen)
}

/// Whether `tokens` may declare a template of a kernel or of a device variable.
fn may_be_emitted_template(tokens: &[Token], is_function: bool) -> bool {
    use Keyword::{Attribute, Auto, Constant, Declspec, Device, Global, Managed, Template};
    let may_say_so = |pair: &[Token]| match pair[0].kind {
        TokenKind::Keyword(Global | Attribute | Declspec) => true,
        TokenKind::Keyword(Device | Constant | Managed) => !is_function,
        TokenKind::LeftBracket => pair[1].kind == TokenKind::LeftBracket,
        _ => false,
    };
    let is_generic = |token: &Token| matches!(token.kind, TokenKind::Keyword(Template | Auto));
    tokens.iter().any(is_generic) && tokens.windows(2).any(may_say_so)
}

/// The name of the function defined by `piece`, if it is only the host's and declares nothing else.
fn name_of_host_function(head: &[Token], piece: &[Token]) -> Option<Symbol> {
    use Keyword::{Constant, Global, Managed};
    let parameters = head.iter().position(|it| it.kind == TokenKind::LeftParen)?;
    let [.., before, name] = head[..parameters] else {
        return None;
    };
    let is_plain = |at: usize| match head[at].kind {
        // Anywhere but among a template's parameters, it may declare a class.
        TokenKind::Keyword(Keyword::Class) => {
            (1..parameters).contains(&at)
                && matches!(head[at - 1].kind, TokenKind::Less | TokenKind::Comma)
        }
        TokenKind::Keyword(keyword) => is_plain_keyword(keyword),
        _ => true,
    };
    // A misplaced brace has put it there, which is for the parser to report.
    let is_root = |it: &Token| matches!(it.kind, TokenKind::Keyword(Global | Constant | Managed));
    (name.kind == TokenKind::Identifier
        && before.kind != TokenKind::ColonColon
        && (0..head.len()).all(is_plain)
        && !piece.iter().any(is_root))
    .then_some(name.symbol)
}

fn is_plain_keyword(keyword: Keyword) -> bool {
    use Keyword::*;
    matches!(
        keyword,
        Bool | Char | Double | Float | Int | Long | Short | Signed | Unsigned | Void
    ) || matches!(
        keyword,
        Const | Extern | False | Host | Inline | Restrict | Static | Template | True | Typename
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpcc_preprocess::{Standard, tokenize};

    /// The text of each function that is passed over.
    fn unneeded(source: &str) -> Vec<&str> {
        let mut names = Interner::new();
        let file = TokenRange::new(tokenize(&mut names, source, 0, Standard::Cpp20));
        let text_of = |range: Range<usize>| {
            let [first, last] = [range.start, range.end - 1].map(|at| file.tokens()[at].span);
            &source[first.start as usize..last.end as usize]
        };
        let Unneeded(ranges) = Unneeded::find(&file, &names);
        ranges.into_iter().rev().map(text_of).collect()
    }

    #[test]
    fn a_function_stays_if_anything_that_stays_names_it() {
        let source = "int a() {} int b() { a(); } int c() {} \
            namespace n { template <class T> T d(T) { c(); } } \
            extern \"C\" { __global__ void k() { b(); } int main() { k<<<1, 1>>>(); } }";
        let expected = [
            "int c() {}",
            "template <class T> T d(T) { c(); }",
            "int main() { k<<<1, 1>>>(); }",
        ];
        assert_eq!(unneeded(source), expected);
    }

    #[test]
    fn only_plain_host_functions_are_passed_over() {
        for source in [
            "constexpr int f() {}",
            "__host__ __device__ int f() {}",
            "int f(__attribute__((device)) int) {}",
            "S operator+(S, S) {}",
            "int S::f() {}",
            "int* begin(S) {}",
            "void f(struct S*) {}",
            "void f(int, class S*) {}",
            "Function f = [](int) {};",
            "void f() { __global__ void k() {} }",
            "void f() {",
        ] {
            assert_eq!(unneeded(source), [""; 0], "{source}");
        }
    }

    #[test]
    fn none_is_passed_over_in_a_file_with_a_kernel_template() {
        for template in [
            "template <class T> __global__ void k(T) {}",
            "template <class T> void __attribute__((global)) k(T);",
            "template <int N = int{3}> __global__ void k() {}",
            "template <class T> If<decltype(T()){}> __global__ k() {}",
            "template <class T> requires requires(T t) { t; } __global__ void k(T) {}",
            "__global__ void k(auto x) {}",
            "template <class T> __device__ T variable(0);",
        ] {
            let source = format!("int f() {{}} namespace n {{ {template} }} int main() {{}}");
            assert_eq!(unneeded(&source), [""; 0], "{template}");
        }
    }
}
