//! Passes that make addresses cheaper. Much of a kernel's integer work is address arithmetic, and
//! each 64-bit address that is live takes two registers.

pub mod constant_offsets;
pub mod nary_reassociate;
pub mod straight_line;

use crate::{OptLevel, Pass, Run};
use warpcc_analysis::{Atom, Polynomial, Widening};
use warpcc_ir::{BinaryOp, Builder, Flags, Function, Op, Space, Type, Value};

pub(crate) const PASSES: &[Pass] = &[
    Pass::new(
        "separate-const-offset-from-gep",
        Run::Function(constant_offsets::run),
        "Splits constants out of addresses, so that neighbouring accesses share one register",
    )
    .from_level(OptLevel::O2),
    Pass::new(
        "slsr",
        Run::Function(straight_line::run),
        "Computes an address or a product from an earlier one that differs by a stride",
    )
    .also_called("straight-line-strength-reduction")
    .from_level(OptLevel::O3),
    Pass::new(
        "nary-reassociate",
        Run::Function(nary_reassociate::run),
        "Regroups a sum or a product to reuse a part that is already computed",
    )
    .from_level(OptLevel::O3),
];

/// Shared, constant and local memory are far smaller than 4 GB, so only 32 bits of an address count.
pub(crate) fn has_short_addresses(pointer: Type) -> bool {
    matches!(
        pointer.space(),
        Some(Space::Shared | Space::Constant | Space::Local)
    )
}

/// Whether `inst` is an access whose first operand is its address.
fn is_access(func: &Function, inst: Value) -> bool {
    matches!(
        func.op(inst),
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_)
    )
}

/// Computes a polynomial as an integer or a pointer of type `ty`. Nothing in it can overflow into poison.
pub(crate) fn materialize(builder: &mut Builder, polynomial: &Polynomial, ty: Type) -> Value {
    let Some(base) = polynomial.base(builder.func).filter(|_| ty.is_pointer()) else {
        return sum_of_terms(builder, polynomial, ty);
    };
    let offset = polynomial.minus(&Polynomial::of_atom(Atom {
        value: base,
        widening: Widening::None,
    }));
    let offset = materialize_offset(builder, &offset, ty);
    builder.ptr_add(base, offset, Flags::NONE)
}

/// The `i64` to add to a pointer of type `pointer`.
pub(crate) fn materialize_offset(
    builder: &mut Builder,
    offset: &Polynomial,
    pointer: Type,
) -> Value {
    let sum = sum_of_terms(
        builder,
        offset,
        if has_short_addresses(pointer) {
            Type::I32
        } else {
            Type::I64
        },
    );
    builder.resize(sum, Type::I64, true)
}

/// Terms with the same coefficient are added up first, and scaled once.
fn sum_of_terms(builder: &mut Builder, polynomial: &Polynomial, ty: Type) -> Value {
    let mut sums: Vec<(i64, Vec<Value>)> = Vec::new();
    for (monomial, coefficient) in &polynomial.terms {
        let factors = monomial
            .iter()
            .map(|atom| builder.resize(atom.value, ty, atom.widening != Widening::Zero))
            .collect();
        let product = combine(builder, BinaryOp::Mul, factors);
        // One instruction extends, scales and adds a lone 32-bit index, so that is best left apart.
        let is_index = matches!(&monomial[..], [atom] if builder.func.ty(atom.value) != ty);
        match sums
            .iter_mut()
            .find(|sum| sum.0 == *coefficient && !is_index)
        {
            Some(sum) => sum.1.extend(product),
            None => sums.push((*coefficient, product.into_iter().collect())),
        }
    }
    let mut parts = Vec::new();
    for (coefficient, terms) in sums {
        let scale = (coefficient != 1).then(|| builder.func.int(ty, coefficient.into()));
        let factors = combine(builder, BinaryOp::Add, terms)
            .into_iter()
            .chain(scale)
            .collect();
        parts.extend(combine(builder, BinaryOp::Mul, factors));
    }
    parts.extend(
        (polynomial.constant != 0).then(|| builder.func.int(ty, polynomial.constant.into())),
    );
    combine(builder, BinaryOp::Add, parts).unwrap_or_else(|| builder.func.zero(ty))
}

fn combine(builder: &mut Builder, op: BinaryOp, values: Vec<Value>) -> Option<Value> {
    values
        .into_iter()
        .reduce(|all, next| builder.binary(op, all, next, Flags::NONE))
}
