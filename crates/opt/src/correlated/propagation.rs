//! Correlated value propagation: simplifies each instruction by the ranges of its operands there.
//!
//! The ranges come from the branches on the way, from `__builtin_assume`, and from the hardware:
//! `threadIdx.x < blockDim.x <= 1024`, or less under `__launch_bounds__`. With them,
//!
//! - a value with one possibility is a constant, which settles compares, selects and branches;
//! - a switch loses the cases that cannot occur;
//! - a signed operation on what cannot be negative becomes unsigned: `threadIdx.x / 32` is then one
//!   shift, where the signed division needs three more instructions to round towards zero;
//! - a 64-bit division of small numbers becomes a 32-bit one. A GPU has neither as an instruction, and
//!   the wide routine is several times as long;
//! - arithmetic that cannot wrap is marked so, which lets later passes fold it into addresses.
//!
//! Each rewrite gives the same result for every value in the range, and a range holds every value that
//! can occur. LLVM's pass is CorrelatedValuePropagation.

use crate::scalar::dce::erase_if_dead;
use crate::{Changed, Context};
use smallvec::SmallVec;
use warpcc_analysis::{LazyValues, Point, Range};
use warpcc_ir::{
    BinaryOp, Block, Builder, CastOp, Flags, Function, Int, IntPredicate, Intrinsic, Op, Type,
    Value,
};

pub fn run(func: &mut Function, context: &mut Context) -> Changed {
    let dominators = context.analyses.dominators(func);
    let values = context.analyses.lazy_values(func, context.symbols);
    let mut pass = Propagation {
        context,
        values,
        released: Vec::new(),
        changed: Changed::Nothing,
    };
    // The graph has to stay as it is while ranges are asked for, so terminators are changed last.
    let mut terminators = Vec::new();
    for &block in dominators.reverse_post_order() {
        let mut next = func.first_inst(block);
        while let Some(inst) = next {
            next = func.next_inst(inst);
            pass.visit(func, inst);
        }
        terminators.extend(pass.possible_cases(func, block).map(|cases| (block, cases)));
    }
    for (block, cases) in terminators {
        pass.prune(func, block, &cases);
    }
    if pass.changed == Changed::ControlFlow {
        func.remove_unreachable_blocks();
    }
    erase_if_dead(func, pass.context.symbols, pass.released);
    pass.changed
}

struct Propagation<'pass, 'run> {
    context: &'pass mut Context<'run>,
    values: LazyValues<'run>,
    /// Values that have lost a use.
    released: Vec<Value>,
    changed: Changed,
}

impl Propagation<'_, '_> {
    /// Returns `None` if there was nothing to do.
    fn visit(&mut self, func: &mut Function, inst: Value) -> Option<()> {
        let op = func.op(inst);
        let is_computed = matches!(op, Op::Phi) || func.is_pure(inst, self.context.symbols);
        if !is_computed || !func.ty(inst).is_int() && !matches!(op, Op::Select) {
            return None;
        }
        if func.ty(inst).is_int()
            && let Some(constant) = self
                .values
                .range_of_result(func, inst)
                .and_then(Range::as_constant)
        {
            return self.fold(func, inst, constant);
        }
        match (op, func.operands(inst)) {
            (Op::Phi, _) => self.simplify_phi(func, inst),
            (Op::Select, &[condition, if_true, if_false]) => {
                let choice = self.range(func, condition, inst)?.as_constant()?;
                self.replace(
                    func,
                    inst,
                    if choice.is_one() { if_true } else { if_false },
                    "selects folded",
                )
            }
            (Op::ICmp(predicate), &[left, right]) => {
                self.simplify_compare(func, inst, predicate, [left, right])
            }
            (Op::Binary(_), _) if func.flags(inst).contains(Flags::NUW | Flags::NSW) => None,
            (Op::Binary(op), &[left, right]) => {
                let ranges = [
                    self.range(func, left, inst)?,
                    self.range(func, right, inst)?,
                ];
                self.simplify_binary(func, inst, op, ranges)
            }
            (Op::Cast(op), &[source]) if func.ty(source).is_int() => {
                self.simplify_cast(func, inst, op, source)
            }
            (Op::Intrinsic(intrinsic), &[first, second]) => {
                self.simplify_choice(func, inst, intrinsic, [first, second])
            }
            _ => None,
        }
    }

    fn range(&mut self, func: &Function, value: Value, user: Value) -> Option<Range> {
        self.values.range(func, value, Point::before(user))
    }

    fn fold(&mut self, func: &mut Function, inst: Value, constant: Int) -> Option<()> {
        self.context
            .log
            .done(func, inst, |log| match constant.width() {
                1 => format!("{} is always {}", log.quote(func, inst), constant.is_one()),
                _ => format!("{} is always {}", log.quote(func, inst), constant.signed()),
            });
        let event = if matches!(func.op(inst), Op::ICmp(_)) {
            "compares folded"
        } else {
            "values found constant"
        };
        let constant = func.make_int(constant);
        self.replace(func, inst, constant, event)
    }

    fn replace(
        &mut self,
        func: &mut Function,
        inst: Value,
        simpler: Value,
        event: &'static str,
    ) -> Option<()> {
        // The instruction stays until the end, since the facts that were indexed may speak of it.
        func.replace_uses(inst, simpler);
        self.released.push(inst);
        self.record(event)
    }

    fn change_op(
        &mut self,
        func: &mut Function,
        inst: Value,
        op: Op,
        event: &'static str,
    ) -> Option<()> {
        func.set_op(inst, op);
        self.record(event)
    }

    fn promise(&mut self, func: &mut Function, inst: Value, flags: Flags) -> Option<()> {
        (!func.flags(inst).contains(flags)).then(|| func.add_flags(inst, flags))?;
        self.record("flags added")
    }

    fn record(&mut self, event: &'static str) -> Option<()> {
        self.context.log.count(event);
        self.changed |= Changed::Instructions;
        Some(())
    }

    /// `phi [0, on the edge where x == 0], [x, ...]` is just `x`.
    fn simplify_phi(&mut self, func: &mut Function, phi: Value) -> Option<()> {
        let block = func.parent(phi);
        let variable = func
            .operands(phi)
            .iter()
            .copied()
            .find(|&input| !func.is_constant(input))?;
        let dominators = self.context.analyses.dominators(func);
        if !func.ty(phi).is_int()
            || !warpcc_analysis::is_defined_above(func, &dominators, variable, block)
        {
            return None;
        }
        for (from, input) in func.phi_inputs(phi).filter(|input| input.1 != variable) {
            let constant = func.as_int(input)?;
            // A branch on the variable's own value shows that it is not poison there.
            let (condition, _) = warpcc_analysis::conditions::branch_condition(func, from, block)?;
            let is_tested = condition == variable
                || matches!(func.op(condition), Op::ICmp(_))
                    && func.operands(condition).contains(&variable);
            let on_edge = self
                .values
                .range(func, variable, Point::on_edge(func, from, block))?;
            (is_tested && on_edge.as_constant() == Some(constant)).then_some(())?;
        }
        self.replace(func, phi, variable, "phis simplified")
    }

    fn simplify_compare(
        &mut self,
        func: &mut Function,
        inst: Value,
        predicate: IntPredicate,
        operands: [Value; 2],
    ) -> Option<()> {
        let is_signless = predicate.is_signed()
            && self.range(func, operands[0], inst)?.is_non_negative()
            && self.range(func, operands[1], inst)?.is_non_negative();
        is_signless.then_some(())?;
        self.change_op(
            func,
            inst,
            Op::ICmp(predicate.unsigned()),
            "compares made unsigned",
        )
    }

    fn simplify_binary(
        &mut self,
        func: &mut Function,
        inst: Value,
        op: BinaryOp,
        [left, right]: [Range; 2],
    ) -> Option<()> {
        use BinaryOp::*;
        let first = func.operand(inst, 0);
        match op {
            Add | Sub | Mul | Shl => {
                let holds = |signed, flag| {
                    if !func.flags(inst).contains(flag) && left.never_wraps(op, right, signed) {
                        flag
                    } else {
                        Flags::NONE
                    }
                };
                let found = holds(false, Flags::NUW) | holds(true, Flags::NSW);
                self.promise(func, inst, found)
            }
            And => {
                let mask = right.as_constant()?.unsigned();
                (left.unsigned_bounds().1 >> mask.trailing_ones() == 0).then_some(())?;
                self.replace(func, inst, first, "masks removed")
            }
            AShr if left.is_non_negative() => {
                self.change_op(func, inst, Op::LSHR, "shifts made unsigned")
            }
            SDiv | SRem if left.is_non_negative() && right.is_non_negative() => {
                let (unsigned, event) = if op == SDiv {
                    (UDiv, "divisions made unsigned")
                } else {
                    (URem, "remainders made unsigned")
                };
                self.context.log.done(func, inst, |log| {
                    format!(
                        "{} is unsigned, because neither side can be negative",
                        log.quote(func, inst)
                    )
                });
                self.change_op(func, inst, Op::Binary(unsigned), event);
                self.simplify_binary(func, inst, unsigned, [left, right])
            }
            URem if left.compare(IntPredicate::Ult, right) == Some(true) => {
                self.replace(func, inst, first, "remainders removed")
            }
            UDiv | URem | SDiv | SRem => self.narrow_division(func, inst, op, [left, right]),
            _ => None,
        }
    }

    fn narrow_division(
        &mut self,
        func: &mut Function,
        inst: Value,
        op: BinaryOp,
        [left, right]: [Range; 2],
    ) -> Option<()> {
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        // The least `int` divided by -1 fits in 64 bits, and not in 32.
        let may_overflow = signed && left.contains(Int::new(64, i32::MIN.into()));
        let is_shift = !signed
            && right
                .as_constant()
                .is_some_and(|divisor| divisor.exact_log2().is_some());
        if func.ty(inst) != Type::I64
            || !left.fits(32, signed)
            || !right.fits(32, signed)
            || may_overflow
            || is_shift
        {
            return None;
        }
        self.context.log.done(func, inst, |log| {
            format!(
                "{} is done in 32 bits, because both sides fit",
                log.quote(func, inst)
            )
        });
        let (operands, flags) = (
            [func.operand(inst, 0), func.operand(inst, 1)],
            func.flags(inst),
        );
        let mut builder = Builder::before(func, inst);
        let [dividend, divisor] =
            operands.map(|operand| builder.cast(CastOp::Trunc, operand, Type::I32));
        let narrow = builder.binary(op, dividend, divisor, flags);
        let wide = builder.resize(narrow, Type::I64, signed);
        self.replace(func, inst, wide, "divisions narrowed")
    }

    fn simplify_cast(
        &mut self,
        func: &mut Function,
        inst: Value,
        op: CastOp,
        source: Value,
    ) -> Option<()> {
        if !matches!(op, CastOp::SExt | CastOp::ZExt)
            || !self.range(func, source, inst)?.is_non_negative()
        {
            return None;
        }
        if op == CastOp::SExt {
            self.change_op(func, inst, Op::ZEXT, "extensions made unsigned");
        }
        self.promise(func, inst, Flags::NNEG)
    }

    /// A minimum, a maximum or an absolute value whose outcome is certain.
    fn simplify_choice(
        &mut self,
        func: &mut Function,
        inst: Value,
        intrinsic: Intrinsic,
        [first, second]: [Value; 2],
    ) -> Option<()> {
        let first_wins = match intrinsic {
            Intrinsic::SMin => IntPredicate::Sle,
            Intrinsic::SMax => IntPredicate::Sge,
            Intrinsic::UMin => IntPredicate::Ule,
            Intrinsic::UMax => IntPredicate::Uge,
            Intrinsic::Abs if self.range(func, first, inst)?.is_non_negative() => {
                return self.replace(func, inst, first, "absolute values removed");
            }
            _ => return None,
        };
        let mut wins = |pair: &[Value; 2]| {
            self.values
                .compare(func, first_wins, *pair, Point::before(inst))
                == Some(true)
        };
        let [winner, _] = [[first, second], [second, first]]
            .into_iter()
            .find(|pair| wins(pair))?;
        self.replace(func, inst, winner, "minima and maxima folded")
    }

    /// The indices of the targets that a block's terminator can still take, if those are not all.
    fn possible_cases(&mut self, func: &Function, block: Block) -> Option<SmallVec<[usize; 2]>> {
        let terminator = func.terminator(block);
        let (op @ (Op::Branch | Op::Switch), operands) = func.view(terminator) else {
            return None;
        };
        let range = self
            .range(func, operands[0], terminator)
            .filter(|range| !range.is_empty())?;
        if matches!(op, Op::Branch) {
            return Some(SmallVec::from_slice(&[usize::from(
                range.as_constant()?.is_zero(),
            )]));
        }
        let is_possible = |&index: &usize| {
            func.as_int(operands[index])
                .is_some_and(|case| range.contains(case))
        };
        let mut cases: SmallVec<[usize; 2]> = (1..operands.len()).filter(is_possible).collect();
        if range.count() > cases.len() as u128 {
            cases.insert(0, 0);
        }
        (cases.len() < operands.len()).then_some(cases)
    }

    /// Keeps only these targets. The first becomes the default.
    fn prune(&mut self, func: &mut Function, block: Block, cases: &[usize]) {
        let terminator = func.terminator(block);
        let kept = std::iter::once(&0).chain(&cases[1..]);
        let operands: Vec<Value> = kept.map(|&index| func.operand(terminator, index)).collect();
        let targets: Vec<Block> = cases
            .iter()
            .map(|&index| func.targets(terminator)[index])
            .collect();
        match func.op(terminator) {
            Op::Switch => self.context.log.add(
                "switch cases removed",
                func.targets(terminator).len() - cases.len(),
            ),
            _ => self.context.log.count("branches folded"),
        }
        self.released.push(operands[0]);
        match targets[..] {
            [only] => func.set_jump(block, only),
            _ => _ = func.set_terminator(block, Op::Switch, &operands, &targets),
        }
        self.changed = Changed::ControlFlow;
    }
}
