//! Rules for the instructions that choose: selects, phis, branches and `freeze`.

use super::{
    Combiner,
    patterns::{
        as_bool, comparison, complemented, has, is_free_choice, is_zero, logical, negated, unary,
    },
    simplify::{implied_by, is_never_poison},
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpcc_ir::{
    BinaryOp, Builder, CastOp, Flags, IntPredicate, Intrinsic, Op, Position, Type, Use, Value, fold,
};

/// The most phis and selects that are retyped together.
const WEB_LIMIT: usize = 32;

impl Combiner<'_> {
    pub(super) fn select(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Value> {
        if self.ty() == Type::I1
            && let Some(result) = self.select_of_conditions(condition, if_true, if_false)
        {
            return Some(result);
        }
        // c ? unset : x  =>  freeze x
        for (arm, other) in [(if_true, if_false), (if_false, if_true)] {
            if is_free_choice(self.func, arm, self.inst) {
                return self.turn_into(Op::Freeze, &[other], Flags::NONE);
            }
        }
        // !c ? x : y  =>  c ? y : x. An `&&` or an `||` keeps its shape.
        if let Some(opposite) =
            complemented(self.func, condition).filter(|_| logical(self.func, self.inst).is_none())
        {
            return self.turn_into(Op::Select, &[opposite, if_false, if_true], Flags::NONE);
        }
        // c ? (c ? x : y) : z  =>  c ? x : z
        for (index, arm, truth) in [(1, if_true, true), (2, if_false, false)] {
            if let (Op::Select, &[inner, x, y]) = self.func.view(arm)
                && let Some(answer) = implied_by(self.func, condition, truth, inner)
            {
                return self.set_operand(index, if answer { x } else { y });
            }
        }
        self.select_of_integers(condition, if_true, if_false)
            .or_else(|| self.factor_arms(condition, if_true, if_false))
    }

    fn select_of_conditions(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Value> {
        if let Some((op, first, second)) = logical(self.func, self.inst) {
            if is_never_poison(self.func, second) {
                return self.turn_into(op, &[first, second], Flags::NONE);
            }
            return self.join_comparisons(
                if op == Op::AND {
                    BinaryOp::And
                } else {
                    BinaryOp::Or
                },
                first,
                second,
            );
        }
        // c ? false : x  =>  !c && x, and c ? x : true  =>  !c || x
        as_bool(self.func, if_true).or(as_bool(self.func, if_false))?;
        let opposite = self.not(condition);
        self.turn_into(Op::Select, &[opposite, if_false, if_true], Flags::NONE)
    }

    /// `c ? 1 : 0`, minimum, maximum and absolute value. Floats have none of these: NaNs and the two
    /// zeros make `x < y ? x : y` differ from `fmin`.
    fn select_of_integers(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Value> {
        use IntPredicate::*;
        let func = &*self.func;
        if self.ty().bits() < 8 || !self.ty().is_int() {
            return None;
        }
        if is_zero(func, if_false) && func.as_int(if_true) == Some(self.int(1)) {
            return self.turn_into(Op::ZEXT, &[condition], Flags::NONE);
        }
        let (predicate, x, y) = comparison(func, condition)?;
        let (predicate, other) = if x == if_true {
            (predicate, if_false)
        } else {
            (predicate.inverse(), if_true)
        };
        if x != if_true && x != if_false {
            return None;
        }
        // `x > 4` is `x >= 5`, so the arm may be the bound's neighbour.
        let is_bound = |bound: Value| {
            let step = if matches!(predicate, Sgt | Ugt | Sle | Ule) {
                1
            } else {
                -1
            };
            bound == y
                || func
                    .as_int(y)
                    .zip(func.as_int(bound))
                    .is_some_and(|(y, bound)| {
                        let neighbour = y.wrapping_add(y.with_value(step));
                        bound == neighbour
                            && fold::int_compare(predicate, neighbour, y)
                                != fold::int_compare(predicate, y, y)
                    })
        };
        let extremum = match predicate {
            Sgt | Sge
                if negated(func, other) == Some(x)
                    && func.as_int(y).is_some_and(|y| {
                        y.is_zero() || y.signed() == if predicate == Sgt { -1 } else { 1 }
                    }) =>
            {
                let least_is_poison = self.func.bool(has(self.func, other, Flags::NSW));
                return self.turn_into(
                    Op::Intrinsic(Intrinsic::Abs),
                    &[x, least_is_poison],
                    Flags::NONE,
                );
            }
            _ if !is_bound(other) => return None,
            Slt | Sle => Intrinsic::SMin,
            Sgt | Sge => Intrinsic::SMax,
            Ult | Ule => Intrinsic::UMin,
            Ugt | Uge => Intrinsic::UMax,
            Eq | Ne => return None,
        };
        self.turn_into(Op::Intrinsic(extremum), &[x, other], Flags::NONE)
    }

    /// `c ? x + y : x + z  =>  x + (c ? y : z)`, and likewise for a conversion.
    fn factor_arms(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let ((op, ones), (same, others)) = (self.func.view(if_true), self.func.view(if_false));
        let is_cheap = matches!(op, Op::Binary(op) if !op.is_division())
            || matches!(op, Op::Cast(_) | Op::FNeg | Op::PtrAdd);
        if op != same || !is_cheap || !self.is_private(if_true) || !self.is_private(if_false) {
            return None;
        }
        let mut differing = (0..ones.len()).filter(|&index| ones[index] != others[index]);
        let index = differing.next().filter(|_| differing.next().is_none())?;
        let (one, other, mut operands) = (
            ones[index],
            others[index],
            SmallVec::<[Value; 2]>::from_slice(ones),
        );
        // Constant offsets into variables stay, for `sroa` to see, and pointers keep their spaces apart.
        let is_field = op == Op::PtrAdd
            && (index == 0 || self.func.is_constant(one) && self.func.is_constant(other));
        if self.func.ty(one) != self.func.ty(other) || is_field {
            return None;
        }
        operands[index] = self.emit(
            Op::Select,
            self.func.ty(one),
            &[condition, one, other],
            Flags::NONE,
        );
        self.turn_into(
            op,
            &operands,
            self.func.flags(if_true) & self.func.flags(if_false),
        )
    }

    /// `(c ? A : B) op C  =>  c ? (A op C) : (B op C)`, when both sides fold. `(int)c` is `c ? 1 : 0`.
    pub(super) fn fold_into_select(&mut self) -> Option<Value> {
        let (op, operands) = self.func.view(self.inst);
        let index = operands
            .iter()
            .position(|&operand| !self.func.is_constant(operand))?;
        let choice = operands[index];
        let (condition, arms) = match self.func.view(choice) {
            (Op::Select, &[condition, one, other])
                if self.is_private(choice) || self.ty() == Type::I1 =>
            {
                (condition, [one, other])
            }
            (Op::ZEXT, &[condition])
                if self.func.ty(condition) == Type::I1
                    && matches!(op, Op::ICmp(_) | Op::Cast(CastOp::SiToFp | CastOp::UiToFp)) =>
            {
                (
                    condition,
                    [1, 0].map(|value| self.func.int(self.func.ty(choice), value)),
                )
            }
            _ => return None,
        };
        let mut operands: SmallVec<[Value; 2]> = self.func.operands(self.inst).into();
        let [if_true, if_false] = arms.map(|arm| {
            operands[index] = arm;
            fold::fold_values(self.func, op, self.ty(), &operands)
                .map(|constant| self.func.make_constant(self.ty(), constant))
        });
        self.turn_into(Op::Select, &[condition, if_true?, if_false?], Flags::NONE)
    }

    pub(super) fn branch(&mut self, condition: Value) -> Option<Value> {
        let opposite = complemented(self.func, condition)?;
        self.func.swap_branch_targets(self.func.parent(self.inst));
        self.set_operand(0, opposite)
    }

    /// Arithmetic on an unset value may take it for zero, which folds best: a bit-field that is stored
    /// into a fresh struct needs no mask. For a phi or a store, no value at all is cheaper still.
    pub(super) fn freeze(&mut self, value: Value) -> Option<Value> {
        let computes = |user| {
            matches!(
                self.func.op(user),
                Op::Binary(_) | Op::ICmp(_) | Op::Cast(_)
            )
        };
        (self.func.is_poison(value) && self.func.users(self.inst).any(computes))
            .then(|| self.func.zero(self.ty()))
    }

    /// A `bool` variable is a byte in memory, and so becomes phis of extended conditions, which would
    /// take up registers where predicates will do. Phis of reinterpreted values are alike.
    pub(super) fn phi(&mut self) -> Option<Value> {
        let (web, cast, narrow) = self.converted_web()?;
        let mut twins: FxHashMap<Value, Value> = FxHashMap::default();
        for &member in &web {
            let twin = self.func.create(self.func.op(member), narrow, &[]);
            self.func.set_location(twin, self.func.location(member));
            self.func.inherit_name(twin, member);
            self.func.place(twin, Position::Before(member));
            twins.insert(member, twin);
        }
        for &member in &web {
            self.connect_twin(member, &twins, cast, narrow);
        }
        for &member in &web {
            let (twin, ty) = (twins[&member], self.ty());
            let wide = Builder::after(self.func, twin).emit(cast, ty, &[twin], Flags::NONE);
            twins.insert(member, wide);
        }
        for &member in &web[1..] {
            self.func
                .users(member)
                .for_each(|user| self.worklist.push(user));
            self.func.replace_uses(member, twins[&member]);
            self.erase(member);
        }
        Some(twins[&self.inst])
    }

    /// The phis and selects that feed this phi, if all that enters them has had one conversion from
    /// one type, or is a constant that could have.
    fn converted_web(&self) -> Option<(Vec<Value>, Op, Type)> {
        let func = &*self.func;
        let (mut web, mut conversion, mut greatest) = (vec![self.inst], None, 0);
        let mut next = 0;
        while let Some(&member) = web.get(next) {
            for &input in &func.operands(member)[usize::from(func.op(member) == Op::Select)..] {
                match func.view(input) {
                    (Op::Phi | Op::Select, _) if web.contains(&input) => {}
                    (Op::Phi | Op::Select, _) if web.len() < WEB_LIMIT => web.push(input),
                    // These two cancel first, or phis that feed each other would trade types for ever.
                    (Op::BITCAST, &[source]) if func.op(source) == Op::BITCAST => return None,
                    (op @ (Op::ZEXT | Op::BITCAST), &[source])
                        if conversion.is_none_or(|known| known == (op, func.ty(source))) =>
                    {
                        conversion = Some((op, func.ty(source)));
                    }
                    _ if is_free_choice(func, input, member) => {}
                    _ => greatest = greatest.max(fold::to_bits(func.constant(input)?)?),
                }
            }
            next += 1;
        }
        match conversion.or((self.ty() == Type::I8).then_some((Op::ZEXT, Type::I1)))? {
            (Op::ZEXT, Type::I1) if greatest <= 1 && self.ty() == Type::I8 => {
                Some((web, Op::ZEXT, Type::I1))
            }
            (Op::BITCAST, narrow) if greatest == 0 || !narrow.is_vector() => {
                Some((web, Op::BITCAST, narrow))
            }
            _ => None,
        }
    }

    fn connect_twin(
        &mut self,
        member: Value,
        twins: &FxHashMap<Value, Value>,
        cast: Op,
        narrow: Type,
    ) {
        let is_select = self.func.op(member) == Op::Select;
        let mut inputs = self.func.operands(member).to_vec();
        for input in &mut inputs[usize::from(is_select)..] {
            let bits = self
                .func
                .constant(*input)
                .and_then(fold::to_bits)
                .unwrap_or(0);
            let existing = twins
                .get(input)
                .copied()
                .or_else(|| unary(self.func, *input, cast));
            *input = existing.unwrap_or_else(|| match fold::from_bits(narrow, bits) {
                Some(constant) => self.func.make_constant(narrow, constant),
                None => self.func.zero(narrow),
            });
        }
        if is_select {
            return self.func.rewrite(twins[&member], Op::Select, &inputs);
        }
        for (index, input) in inputs.into_iter().enumerate() {
            let predecessor = self.func.block_of_use(Use {
                user: member,
                index: index as u32,
            });
            self.func.add_phi_input(twins[&member], predecessor, input);
        }
    }
}
