//! Ranges and known bits against brute force, on every 4-bit input.

use warpcc_analysis::conditions::implied_comparison;
use warpcc_analysis::{KnownBits, Range};
use warpcc_ir::fold::{self, int_binary, int_compare};
use warpcc_ir::{BinaryOp, CastOp, Constant, Flags, Int, IntPredicate, Intrinsic, Op};

const WIDTH: u32 = 4;

/// A set of 4-bit integers, with a bit for each.
type Set = u16;

fn int(value: usize) -> Int {
    Int::new(WIDTH, value as i128)
}

fn members(set: Set) -> impl Iterator<Item = usize> + Clone {
    (0..16).filter(move |member| set >> member & 1 == 1)
}

fn set_of(is_member: impl Fn(Int) -> bool) -> Set {
    (0..16)
        .map(|value| Set::from(is_member(int(value))) << value)
        .sum()
}

fn all_ranges() -> Vec<(Range, Set)> {
    let arcs = (0..16)
        .flat_map(|start| (0..15).map(move |length| Range::between(WIDTH, start, start + length)));
    let ranges = arcs.chain([Range::empty(WIDTH), Range::full(WIDTH)]);
    ranges
        .map(|range| (range, set_of(|value| range.contains(value))))
        .collect()
}

fn allows(bits: KnownBits, value: Int) -> bool {
    value.unsigned() & bits.zeros == 0 && !value.unsigned() & bits.ones == 0
}

fn all_known_bits() -> Vec<(KnownBits, Set)> {
    let masks = (0..16).flat_map(|zeros| {
        (0..16).map(move |ones| KnownBits {
            zeros,
            ones,
            width: WIDTH,
        })
    });
    let consistent = masks.filter(|bits| bits.zeros & bits.ones == 0);
    consistent
        .map(|bits| (bits, set_of(|value| allows(bits, value))))
        .collect()
}

/// Calls `check` on each pair of abstract values, with all that `op` gives on their members.
fn for_all_pairs<T: Copy>(
    values: &[(T, Set)],
    op: impl Fn(Int, Int) -> Option<Int>,
    check: impl Fn(T, T, Set),
) {
    let result = |x, y| op(int(x), int(y)).map_or(0, |result| 1 << result.unsigned());
    for &(right, right_set) in values {
        let rows: Vec<Set> = (0..16)
            .map(|x| members(right_set).fold(0, |set, y| set | result(x, y)))
            .collect();
        for &(left, left_set) in values {
            check(
                left,
                right,
                members(left_set).fold(0, |set, x| set | rows[x]),
            );
        }
    }
}

/// `None` where the operation is undefined, or breaks a promise.
fn evaluate(op: BinaryOp, flags: Flags, left: Int, right: Int) -> Option<Int> {
    let result = int_binary(op, left, right)?;
    let is_exact = |read: fn(Int) -> i128| {
        read(result)
            == match op {
                BinaryOp::Add => read(left) + read(right),
                BinaryOp::Sub => read(left) - read(right),
                BinaryOp::Mul => read(left) * read(right),
                _ => read(left) << right.unsigned(),
            }
    };
    let breaks = |flag, read| flags.contains(flag) && !is_exact(read);
    (!breaks(Flags::NSW, Int::signed) && !breaks(Flags::NUW, |int| int.unsigned() as i128))
        .then_some(result)
}

const WRAPPING: [BinaryOp; 4] = [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Shl];

fn all_operations() -> impl Iterator<Item = (BinaryOp, Flags)> {
    let plain = BinaryOp::ALL
        .iter()
        .filter(|op| !op.is_float())
        .map(|&op| (op, Flags::NONE));
    plain.chain(
        WRAPPING
            .into_iter()
            .flat_map(|op| [Flags::NSW, Flags::NUW, Flags::NO_WRAP].map(|flags| (op, flags))),
    )
}

fn assert_holds_all(range: Range, results: Set, what: impl Fn() -> String) {
    assert!(
        members(results).all(|result| range.contains(int(result))),
        "{} = {range} misses some of {results:016b}",
        what()
    );
}

#[test]
fn range_arithmetic_holds_every_result() {
    let ranges = all_ranges();
    for (op, flags) in all_operations() {
        for_all_pairs(
            &ranges,
            |x, y| evaluate(op, flags, x, y),
            |left, right, results| {
                assert_holds_all(left.binary(op, right, flags), results, || {
                    format!("{left} {op} {flags:?} {right}")
                });
            },
        );
    }
}

#[test]
fn range_intrinsics_hold_every_result() {
    use Intrinsic::*;
    let ranges = all_ranges();
    for intrinsic in [
        SMin,
        SMax,
        UMin,
        UMax,
        Abs,
        MulHigh { signed: false },
        CountOnes,
        LeadingZeros,
        TrailingZeros,
    ] {
        let evaluate = |x: Int, y: Int| {
            let operands = [x, y].map(|operand| (operand.ty(), Constant::Int(operand)));
            match fold::fold(Op::Intrinsic(intrinsic), x.ty(), &operands, false) {
                Some(Constant::Int(result)) => Some(result),
                other => panic!("{intrinsic:?} folds to {other:?}"),
            }
        };
        for_all_pairs(&ranges, evaluate, |left, right, results| {
            let range = left
                .intrinsic(intrinsic, right)
                .expect("the intrinsic is known");
            assert_holds_all(range, results, || format!("{intrinsic:?}({left}, {right})"));
        });
    }
}

#[test]
fn what_never_wraps_keeps_the_promise() {
    let ranges = all_ranges();
    for (op, (signed, flags)) in WRAPPING
        .into_iter()
        .flat_map(|op| [(op, (true, Flags::NSW)), (op, (false, Flags::NUW))])
    {
        let wraps = |x, y| (int_binary(op, x, y) != evaluate(op, flags, x, y)).then_some(int(1));
        for_all_pairs(&ranges, wraps, |left, right, wrapped| {
            assert!(
                wrapped == 0 || !left.never_wraps(op, right, signed),
                "{left} {op} {right} can break {flags:?}"
            );
        });
    }
}

#[test]
fn range_comparisons_are_exact() {
    let ranges = all_ranges();
    for &predicate in IntPredicate::ALL {
        for_all_pairs(
            &ranges,
            |x, y| Some(int_compare(predicate, x, y).into()),
            |left, right, outcomes| {
                let expected = match outcomes {
                    0b01 => Some(false),
                    0b10 => Some(true),
                    0b11 => None,
                    _ => return,
                };
                assert_eq!(
                    left.compare(predicate, right),
                    expected,
                    "{left} {predicate} {right}"
                );
            },
        );
        for &(range, set) in &ranges {
            let expected = set_of(|x| members(set).any(|y| int_compare(predicate, x, int(y))));
            assert_eq!(
                set_of(|x| range.allowed_by(predicate).contains(x)),
                expected,
                "{predicate} {range}"
            );
        }
    }
}

#[test]
fn unions_and_intersections_are_the_shortest_that_hold_all() {
    let ranges = all_ranges();
    // The shortest arc leaves out the longest run of absent integers.
    let shortest = |set: Set| {
        16 - (0..16)
            .map(|turn| set.rotate_left(turn).leading_zeros())
            .max()
            .unwrap_or(0)
    };
    for &(left, left_set) in &ranges {
        assert_eq!(set_of(|x| left.complement().contains(x)), !left_set);
        for &(right, right_set) in &ranges {
            assert_eq!(
                left.contains_range(right),
                right_set & !left_set == 0,
                "{right} in {left}"
            );
            for (range, set) in [
                (left.union(right), left_set | right_set),
                (left.intersection(right), left_set & right_set),
            ] {
                assert_holds_all(range, set, || format!("{left} with {right}"));
                assert_eq!(
                    range.count(),
                    shortest(set).into(),
                    "{left} with {right} is {range}"
                );
            }
        }
    }
}

#[test]
fn conversions_hold_every_result() {
    let convert = |op, width, value: Int| {
        if op == CastOp::SExt {
            value.resize_signed(width)
        } else {
            value.resize_unsigned(width)
        }
    };
    for (op, width) in [(CastOp::Trunc, 2), (CastOp::ZExt, 7), (CastOp::SExt, 7)] {
        for (range, set) in all_ranges() {
            assert!(
                members(set).all(|x| range.cast(op, width).contains(convert(op, width, int(x)))),
                "{op} {range}"
            );
            assert!(
                members(set).all(|x| allows(KnownBits::of_range(range), int(x))),
                "bits of {range}"
            );
        }
        for (bits, set) in all_known_bits() {
            assert!(
                members(set).all(|x| allows(bits.cast(op, width), convert(op, width, int(x)))),
                "{op} {bits}"
            );
            assert_holds_all(bits.range(), set, || format!("range of {bits}"));
        }
    }
}

#[test]
fn known_bits_allow_every_result() {
    let all = all_known_bits();
    for (op, flags) in all_operations() {
        for_all_pairs(
            &all,
            |x, y| evaluate(op, flags, x, y),
            |left, right, results| {
                let bits = left.binary(op, right, flags);
                assert!(
                    members(results).all(|result| allows(bits, int(result))),
                    "{left} {op} {flags:?} {right} = {bits}"
                );
            },
        );
    }
}

#[test]
fn one_comparison_implies_another_only_if_it_always_does() {
    let pairs = (0..16).flat_map(|x| (0..16).map(move |y| (int(x), int(y))));
    for (&known, &asked) in IntPredicate::ALL
        .iter()
        .flat_map(|known| IntPredicate::ALL.iter().map(move |asked| (known, asked)))
    {
        let mut answers = pairs
            .clone()
            .filter(|&(x, y)| int_compare(known, x, y))
            .map(|(x, y)| int_compare(asked, x, y));
        let expected = answers
            .next()
            .filter(|&first| answers.all(|answer| answer == first));
        assert_eq!(
            implied_comparison(known, asked),
            expected,
            "{known} then {asked}"
        );
    }
}

#[test]
fn the_widest_ranges_do_not_overflow() {
    let edges = [i128::from(i64::MIN), -1, 0, 1, i64::MAX.into()];
    let ranges: Vec<Range> = edges
        .iter()
        .flat_map(|&start| {
            [0, 1, 1 << 63, 1 << 64].map(|length| Range::between(64, start, start + length))
        })
        .collect();
    let samples = |range: Range| {
        edges
            .map(|edge| Int::new(64, edge))
            .into_iter()
            .filter(move |&value| range.contains(value))
    };
    for (op, &left) in BinaryOp::ALL
        .iter()
        .flat_map(|&op| ranges.iter().map(move |left| (op, left)))
    {
        for &right in &ranges {
            let mut results = samples(left)
                .flat_map(|x| samples(right).filter_map(move |y| int_binary(op, x, y)));
            assert!(
                results.all(|result| left.binary(op, right, Flags::NONE).contains(result)),
                "{left} {op} {right}"
            );
        }
    }
}
