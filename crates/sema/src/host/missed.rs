//! Tells the user of each kernel that nvcc would emit and we do not. None may be lost in silence.

use warpcc_preprocess::{Token, TokenKind};

use super::marking::Marks;
use crate::prelude::*;

/// The parts of thrust that launch no kernel.
const HOST_ONLY_THRUST: &[&str] = &[
    "host",
    "host_vector",
    "raw_pointer_cast",
    "device_ptr",
    "device_pointer_cast",
    "complex",
    "pair",
    "tuple",
];

impl Sema<'_> {
    /// Reports the marked names in host code that the checker had to give up on.
    pub(super) fn report_missed_launches(&mut self, marks: &Marks) {
        let tokens = marks.file.tokens();
        let mut uses: Vec<Token> = marks
            .mentions
            .iter()
            .filter(|&&at| is_use(tokens, at))
            .map(|&at| tokens[at])
            .collect();
        uses.sort_by_key(|token| token.span.start);
        for (span, reason) in std::mem::take(&mut self.skipped) {
            let first = uses.get(uses.partition_point(|token| token.span.start < span.start));
            if let Some(token) = first.filter(|token| token.span.start < span.end) {
                self.report_missed(
                    token.symbol,
                    token.span,
                    &reason,
                    marks.kernels.contains(&token.symbol),
                );
            }
        }
        for (name, reason) in std::mem::take(&mut self.failed_host_calls) {
            if let Name::Identifier(name) = name
                && marks.names.contains(&name)
            {
                self.report_missed(name, reason.span, &reason, true);
            }
        }
    }

    /// It is an error if a kernel is surely lost, unless the user has taken charge of instances.
    fn report_missed(&mut self, name: Symbol, span: Span, reason: &Diagnostic, is_certain: bool) {
        let message = format!(
            "cannot work out which kernels this use of `{}` instantiates",
            self.show(name)
        );
        let is_error = is_certain && self.options.instantiate.is_empty();
        let diagnostic = if is_error {
            Diagnostic::error(span, message)
        } else {
            Diagnostic::warning(span, message)
        };
        let advice =
            "name each instance on the command line, as in `--instantiate 'kernel<float, 256>'`";
        self.report(
            &diagnostic
                .with_note(reason.span, reason.message.clone())
                .with_note(Span::NONE, advice),
        );
    }

    /// Host calls of thrust and cub make nvcc emit kernels from those libraries' own headers.
    pub(super) fn warn_of_library_kernels(&mut self, file: &TokenRange) {
        let names = &self.session.names;
        let (thrust, cub) = (names.lookup("thrust"), names.lookup("cub"));
        if thrust.is_none() && cub.is_none() {
            return;
        }
        let launches = |window: &&[Token]| {
            let (library, member) = (Some(window[0].symbol), &names[window[2].symbol]);
            window[1].kind == TokenKind::ColonColon
                && (library == thrust && !HOST_ONLY_THRUST.contains(&member)
                    || library == cub && member.starts_with("Device"))
        };
        if let Some(&[library, _, member]) = file.tokens().windows(3).find(launches) {
            let message = format!(
                "the kernels that {} launches for host code are not compiled",
                &names[library.symbol]
            );
            self.report(&Diagnostic::warning(library.span.to(member.span), message));
        }
    }
}

/// Whether the name at `position` is called, launched or given template arguments.
fn is_use(tokens: &[Token], position: usize) -> bool {
    use TokenKind::{LeftParen, Less, LessLess, LessLessLess};
    tokens
        .get(position + 1)
        .is_some_and(|next| matches!(next.kind, LeftParen | Less | LessLess | LessLessLess))
}
