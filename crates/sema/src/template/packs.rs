//! Parameter packs.
//!
//! `pattern...` is expanded by checking the pattern once for each element. The first pack that
//! the pattern mentions tells how many there are, so nothing has to search it for packs.

use crate::prelude::*;

/// How long packs may make a list of arguments.
const MAX_ARGUMENTS: usize = 1 << 16;

/// The state of the innermost expansion.
#[derive(Clone, Copy)]
pub(crate) struct Expansion {
    /// Which element each pack stands for.
    index: usize,
    /// The length of the packs met so far.
    length: Option<usize>,
    /// Whether this element is itself a pack that is not known yet.
    is_still_pack: bool,
}

/// The arguments in a list, with each pack replaced by its elements.
pub(crate) fn flattened(arguments: &[TemplateArgument]) -> impl Iterator<Item = &TemplateArgument> {
    arguments.iter().flat_map(|argument| match argument {
        TemplateArgument::Pack(elements) => elements.iter(),
        single => std::slice::from_ref(single).iter(),
    })
}

impl Sema<'_> {
    /// Runs `check` for each element of the packs that it mentions. Each result comes with
    /// whether, in a pattern, it still stands for a whole pack.
    pub(crate) fn expand<T>(
        &mut self,
        span: Span,
        mut check: impl FnMut(&mut Self) -> Checked<T>,
    ) -> Checked<Vec<(T, bool)>> {
        let outer = self.cx.expansion;
        let mut elements = Vec::new();
        let mut length = None;
        while length != Some(elements.len()) {
            self.cx.expansion = Some(Expansion {
                index: elements.len(),
                length,
                is_still_pack: false,
            });
            let element = check(self);
            let state = std::mem::replace(&mut self.cx.expansion, outer)
                .expect("the expansion is still open");
            length = state.length;
            self.check_pack_length(length.unwrap_or(0), span)?;
            match length {
                Some(0) => {}
                Some(_) => elements.push((element?, state.is_still_pack)),
                None => {
                    return element.and(Err(error!(
                        span,
                        "`...` follows something that names no parameter pack"
                    )));
                }
            }
        }
        Ok(elements)
    }

    pub(super) fn check_pack_length(&mut self, length: usize, span: Span) -> Checked<()> {
        if length > MAX_ARGUMENTS {
            return Err(self.give_up_here(error!(
                span,
                "this pack expands to more arguments than the limit of {MAX_ARGUMENTS}"
            )));
        }
        Ok(())
    }

    /// Which element a pack of `length` stands for here.
    pub(crate) fn pack_index(&mut self, length: usize, name: Name, span: Span) -> Checked<usize> {
        match self
            .cx
            .expansion
            .as_mut()
            .map(|it| (it.index, *it.length.get_or_insert(length)))
        {
            Some((index, expected)) if expected == length && length > 0 => Ok(index),
            Some(_) => fail!(
                span,
                "pack `{}` has {length} elements, unlike the others in its expansion",
                self.show(name)
            ),
            None => fail!(
                span,
                "pack `{}` must be expanded with `...`",
                self.show(name)
            ),
        }
    }

    /// What a parameter bound to `argument` stands for here.
    pub(crate) fn current_element(
        &mut self,
        argument: &TemplateArgument,
        name: Name,
        span: Span,
    ) -> Checked<TemplateArgument> {
        let TemplateArgument::Pack(elements) = argument else {
            return Ok(argument.clone());
        };
        let element = &elements[self.pack_index(elements.len(), name, span)?];
        match (element, &mut self.cx.expansion) {
            (TemplateArgument::Expansion(pattern), Some(expansion)) => {
                expansion.is_still_pack = true;
                Ok((**pattern).clone())
            }
            _ => Ok(element.clone()),
        }
    }

    /// `sizeof...(name)`.
    pub(crate) fn pack_length(&mut self, name: ast::Identifier) -> Checked<usize> {
        match self
            .lookup(Name::Identifier(name.symbol), Want::Anything)
            .first()
        {
            Some(Entity::Argument(TemplateArgument::Pack(elements))) => Ok(elements.len()),
            Some(Entity::Variables(elements)) => Ok(elements.len()),
            Some(Entity::EmptyPack(_)) => Ok(0),
            _ => fail!(
                name.span,
                "`{}` is not a parameter pack",
                self.show(name.symbol)
            ),
        }
    }

    /// `(left op ... op right)`.
    pub(crate) fn check_fold(
        &mut self,
        op: ast::Operator,
        left: Option<&ast::Expr>,
        right: Option<&ast::Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let expand = |sema: &mut Self, pattern: &ast::Expr| -> Checked<Vec<Expr>> {
            Ok(sema
                .expand(span, |sema| sema.check_expr(pattern))?
                .into_iter()
                .map(|(element, _)| element)
                .collect())
        };
        let (operands, is_right_fold) = match (left, right) {
            (Some(pattern), None) => (expand(self, pattern)?, true),
            (None, Some(pattern)) => (expand(self, pattern)?, false),
            (Some(left), Some(right)) => match expand(self, right) {
                Ok(elements) => ([vec![self.check_expr(left)?], elements].concat(), false),
                Err(error) => (
                    [
                        expand(self, left).map_err(|_| error)?,
                        vec![self.check_expr(right)?],
                    ]
                    .concat(),
                    true,
                ),
            },
            (None, None) => fail!(span, "a fold needs an operand"),
        };
        let mut operands = operands.into_iter();
        let Some(first) = (if is_right_fold {
            operands.next_back()
        } else {
            operands.next()
        }) else {
            return match op {
                ast::Operator::Binary(ast::BinaryOp::LogicalAnd) => {
                    Ok(Expr::integer(1, Type::BOOL, span))
                }
                ast::Operator::Binary(ast::BinaryOp::LogicalOr) => {
                    Ok(Expr::integer(0, Type::BOOL, span))
                }
                ast::Operator::Binary(ast::BinaryOp::Comma) => {
                    self.discard(Expr::integer(0, Type::INT, span))
                }
                _ => fail!(
                    span,
                    "a fold of `{}` over an empty pack has no value",
                    op.spelling()
                ),
            };
        };
        let mut combine = |left, right: Expr| match op {
            ast::Operator::Binary(op) => self.binary(op, left, right, span),
            ast::Operator::CompoundAssign(op) => {
                self.assignment(Some(op), left, right.into(), span)
            }
            _ => self.assignment(None, left, right.into(), span),
        };
        if is_right_fold {
            operands.try_rfold(first, |right, left| combine(left, right))
        } else {
            operands.try_fold(first, combine)
        }
    }
}
