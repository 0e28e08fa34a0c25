//! CUDA's qualifiers, alignment, and the other attributes that change what is generated.

use ast::AttributeKind;

use crate::prelude::*;

/// What `aligned` without an operand asks for.
const GREATEST_ALIGNMENT: u64 = 16;
const MAX_ALIGNMENT: i128 = 1 << 28;

/// The attributes of one declaration that need no evaluation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub is_host: bool,
    pub is_device: bool,
    pub is_global: bool,
    pub is_shared: bool,
    pub is_constant: bool,
    pub is_managed: bool,
    pub is_grid_constant: bool,
    pub is_noreturn: bool,
    pub is_packed: bool,
    /// `[[no_unique_address]]`.
    pub may_share_address: bool,
    pub inlining: Inlining,
    is_function: bool,
}

/// The attributes before and after a declared name.
pub(crate) fn attributes_of<'a>(
    specifiers: &'a ast::Specifiers,
    declarator: &'a ast::Declarator,
) -> impl Iterator<Item = &'a ast::Attribute> {
    specifiers.attributes.iter().chain(&declarator.attributes)
}

/// Whether the attributes of a class or an enumeration include `packed`.
pub(crate) fn says_packed(attributes: &[ast::Attribute]) -> bool {
    attributes
        .iter()
        .any(|it| matches!(it.kind, AttributeKind::Packed))
}

impl Attributes {
    pub fn of(specifiers: &ast::Specifiers, declarator: &ast::Declarator) -> Self {
        let mut all = Self {
            is_function: declarator.function().is_some(),
            ..Self::default()
        };
        for attribute in attributes_of(specifiers, declarator) {
            match attribute.kind {
                AttributeKind::Host => all.is_host = true,
                AttributeKind::Device => all.is_device = true,
                AttributeKind::Global => all.is_global = true,
                AttributeKind::Shared => all.is_shared = true,
                AttributeKind::Constant => all.is_constant = true,
                AttributeKind::Managed => all.is_managed = true,
                AttributeKind::GridConstant => all.is_grid_constant = true,
                AttributeKind::NoReturn => all.is_noreturn = true,
                AttributeKind::Packed => all.is_packed = true,
                AttributeKind::NoUniqueAddress => all.may_share_address = true,
                AttributeKind::AlwaysInline => all.inlining = Inlining::Always,
                AttributeKind::NoInline => all.inlining = Inlining::Never,
                _ => {}
            }
        }
        all
    }

    /// Where a function runs, if it says.
    pub fn space(self) -> Option<ExecutionSpace> {
        match (self.is_global, self.is_host, self.is_device) {
            (true, ..) => Some(ExecutionSpace::Kernel),
            (_, true, true) => Some(ExecutionSpace::HostDevice),
            (_, false, true) => Some(ExecutionSpace::Device),
            (_, true, false) => Some(ExecutionSpace::Host),
            (_, false, false) => None,
        }
    }

    /// Where a variable lives, if it says.
    pub fn storage(self) -> Option<Storage> {
        let choices = [
            (self.is_shared, Storage::Shared),
            (self.is_constant, Storage::Constant),
            (self.is_managed, Storage::Managed),
            (self.is_device, Storage::Device),
        ];
        choices
            .into_iter()
            .find_map(|(is_given, storage)| is_given.then_some(storage))
    }

    pub fn is_for_device(self) -> bool {
        self.is_global || self.storage().is_some()
    }

    /// Whether the declared thing is emitted whether or not anything uses it.
    pub fn defines_root(self) -> bool {
        self.is_global || (!self.is_function && self.storage().is_some())
    }
}

impl Sema<'_> {
    /// The greatest alignment that `attributes` ask for.
    pub(crate) fn requested_alignment<'a>(
        &mut self,
        attributes: impl Iterator<Item = &'a ast::Attribute>,
    ) -> Checked<Option<u64>> {
        let mut greatest = None;
        for attribute in attributes {
            let alignment = match &attribute.kind {
                AttributeKind::Aligned(None) => Some(GREATEST_ALIGNMENT),
                AttributeKind::Aligned(Some(pack)) if pack.is_expansion => {
                    let each = self.expand(attribute.span, |sema| sema.alignment(&pack.value))?;
                    each.into_iter().filter_map(|(it, _)| it).max()
                }
                AttributeKind::Aligned(Some(operand)) => self.alignment(&operand.value)?,
                AttributeKind::VectorSize(_) | AttributeKind::VectorLanes(_) => {
                    return unsupported(attribute.span, "GNU vector types");
                }
                _ => continue,
            };
            greatest = greatest.max(alignment);
        }
        Ok(greatest)
    }

    /// What `alignas(operand)` asks for. Zero asks for nothing.
    fn alignment(&mut self, operand: &ast::TypeOrExpr) -> Checked<Option<u64>> {
        let span = operand.span();
        match operand {
            ast::TypeOrExpr::Type(ty) => {
                let ty = self.resolve_type(ty)?;
                self.checked_align_of(ty, span).map(Some)
            }
            ast::TypeOrExpr::Expr(expr) => match self.constant_integer(expr)? {
                0 => Ok(None),
                value @ 1..=MAX_ALIGNMENT if value.count_ones() == 1 => Ok(Some(value as u64)),
                value => fail!(
                    span,
                    "an alignment must be a power of two up to {MAX_ALIGNMENT}, not {value}"
                ),
            },
        }
    }

    pub(crate) fn declared_alignment(
        &mut self,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Checked<Option<u64>> {
        let own = self.requested_alignment(attributes_of(specifiers, declarator))?;
        Ok(own.max(self.typedef_alignment(specifiers, declarator)))
    }

    /// The alignment that an object gets from the typedef that it is declared with.
    pub(crate) fn typedef_alignment(
        &mut self,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Option<u64> {
        let is_object = declarator
            .derivations
            .iter()
            .all(|it| matches!(it, ast::Derivation::Array(_)));
        let Some(ast::TypeSpecifier::Named(name)) = specifiers
            .ty
            .as_ref()
            .filter(|_| is_object && !self.typedef_alignments.is_empty())
        else {
            return None;
        };
        let key = (
            name.last.identifier()?,
            self.resolve_named_type(name, Want::Anything).ok()?,
        );
        self.typedef_alignments.get(&key).copied()
    }

    /// A typedef is just its type, so its alignment goes to a class that has no other name, or
    /// else to each object that is declared with it.
    pub(super) fn align_typedef(
        &mut self,
        name: Symbol,
        ty: Type,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Checked<()> {
        let Some(alignment) = self.declared_alignment(specifiers, declarator)? else {
            return Ok(());
        };
        match self.types().class(ty) {
            Some(class) if self.program[class].name.is_none() => {
                let requested = &mut self.program[class].requested_alignment;
                *requested = (*requested).max(Some(alignment));
            }
            _ if self.checked_align_of(ty, declarator.span)? <= alignment => {
                self.typedef_alignments.insert((name, ty), alignment);
            }
            _ => {
                return unsupported(
                    declarator.span,
                    "a typedef that lowers the alignment of its type",
                );
            }
        }
        Ok(())
    }

    /// Evaluates `__launch_bounds__` and its kin, and adds them to `launch`.
    pub(crate) fn read_launch_attributes(
        &mut self,
        syntax: &super::FunctionSyntax,
        launch: &mut LaunchAttributes,
    ) -> Checked<()> {
        for attribute in attributes_of(&syntax.specifiers, &syntax.init.declarator) {
            match &attribute.kind {
                AttributeKind::LaunchBounds(arguments) => {
                    [
                        launch.max_threads,
                        launch.min_blocks,
                        launch.max_cluster_blocks,
                    ] = self.launch_counts(arguments)?;
                }
                AttributeKind::MaxRegisters(count) => {
                    [launch.max_registers, ..] = self.launch_counts(std::slice::from_ref(count))?
                }
                AttributeKind::ClusterDims(arguments) if !arguments.is_empty() => {
                    launch.cluster_dimensions = Some(
                        self.launch_counts(arguments)?
                            .map(|count| count.unwrap_or(1)),
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Up to three counts. One that is missing or not positive sets no limit.
    fn launch_counts(&mut self, arguments: &[ast::Expr]) -> Checked<[Option<u32>; 3]> {
        let mut counts = [None; 3];
        if let Some(extra) = arguments.get(counts.len()) {
            fail!(extra.span, "this attribute takes at most three arguments");
        }
        for (count, argument) in counts.iter_mut().zip(arguments) {
            *count = u32::try_from(self.constant_integer(argument)?)
                .ok()
                .filter(|&count| count > 0);
        }
        Ok(counts)
    }
}
