//! Reads the headings of functions.

use super::{Outcome, Tables};
use crate::lexer::unescape_text;
use crate::syntax::{Attribute, Attributes, Function, Operand, Type};
use warpcc_ir::{
    Convergence, Declaration, Effects, Extension, Inlining, LaunchBounds, Linkage, Param, Shape,
    Signature, Spaces,
};

impl<'tree> Tables<'tree> {
    pub fn declaration(&self, function: &Function<'tree>) -> Outcome<Declaration> {
        let attributes = self.expand_groups(&function.attributes);
        let inlining = attributes.keyword(|word| match word {
            "alwaysinline" if attributes.has("warpcc-library") => Some(Inlining::Library),
            "alwaysinline" => Some(Inlining::Always),
            "noinline" => Some(Inlining::Never),
            _ => None,
        });
        Ok(Declaration {
            name: unescape_text(function.name),
            signature: self.signature(&function.result, &attributes, &function.params)?,
            is_kernel: attributes.has("ptx_kernel"),
            linkage: linkage(&attributes),
            inlining: inlining.unwrap_or(Inlining::Default),
            launch_bounds: launch_bounds(&attributes),
            effects: effects(&attributes),
            holds_barrier: false,
        })
    }

    /// Replaces each `#0` by the attributes that it stands for.
    pub fn expand_groups(&self, attributes: &[Attribute<'tree>]) -> Vec<Attribute<'tree>> {
        let expand = |attribute: &Attribute<'tree>| match attribute {
            Attribute::Group(number) => self
                .attribute_groups
                .get(number)
                .copied()
                .unwrap_or_default()
                .to_vec(),
            other => vec![other.clone()],
        };
        attributes.iter().flat_map(expand).collect()
    }

    pub fn signature(
        &self,
        result: &Type<'tree>,
        attributes: &[Attribute<'tree>],
        params: &[Operand<'tree>],
    ) -> Outcome<Signature> {
        Ok(Signature {
            params: params
                .iter()
                .map(|param| self.param(param))
                .collect::<Outcome<_>>()?,
            results: self.scalar_types(result)?,
            result_extension: extension(attributes),
        })
    }

    fn param(&self, param: &Operand<'tree>) -> Outcome<Param> {
        let attributes = &param.attributes;
        let mut by_value = None;
        for attribute in attributes {
            if let Attribute::ByValue(ty) = attribute {
                let shape = self.layout(ty)?.shape;
                by_value = Some(Shape {
                    align: attributes.align().unwrap_or(shape.align),
                    ..shape
                });
            }
        }
        Ok(Param {
            ty: self.scalar_type(&param.ty)?,
            by_value,
            extension: extension(attributes),
            no_alias: attributes.has("noalias"),
            read_only: attributes.has("readonly") || attributes.has("readnone"),
            no_capture: attributes.has("nocapture")
                || attributes.argument("captures") == Some("none"),
        })
    }
}

pub fn linkage(attributes: &[Attribute<'_>]) -> Linkage {
    let linkage = attributes.keyword(|word| match word {
        "internal" | "private" | "available_externally" => Some(Linkage::Internal),
        "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common" => Some(Linkage::Weak),
        _ => None,
    });
    linkage.unwrap_or(Linkage::External)
}

fn extension(attributes: &[Attribute<'_>]) -> Extension {
    let extension = attributes.keyword(|word| match word {
        "zeroext" => Some(Extension::Zero),
        "signext" => Some(Extension::Sign),
        _ => None,
    });
    extension.unwrap_or_default()
}

fn launch_bounds(attributes: &[Attribute<'_>]) -> LaunchBounds {
    let dimensions = |name| {
        let mut sizes = attributes
            .argument(name)?
            .split(',')
            .map(|size| size.parse().unwrap_or(1));
        Some(std::array::from_fn::<u32, 3, _>(|_| {
            sizes.next().unwrap_or(1)
        }))
    };
    let product =
        |name| dimensions(name).map(|sizes| sizes.into_iter().fold(1, u32::saturating_mul));
    LaunchBounds {
        max_threads: product("nvvm.maxntid"),
        min_blocks: product("nvvm.minctasm"),
        max_registers: product("nvvm.maxnreg"),
        cluster_size: dimensions("nvvm.cluster_dim"),
    }
}

fn effects(attributes: &[Attribute<'_>]) -> Effects {
    let on_memory = match attributes.argument("memory") {
        Some("none") => Effects::NONE,
        Some("read" | "argmem: read") => Effects {
            reads: Spaces::all(),
            ..Effects::NONE
        },
        _ => Effects {
            synchronizes: !attributes.has("nosync"),
            ..Effects::UNKNOWN
        },
    };
    Effects {
        may_not_return: !attributes.has("willreturn"),
        convergence: if attributes.has("convergent") {
            Convergence::Block
        } else {
            Convergence::None
        },
        ..on_memory
    }
}
