//! The exact arithmetic, refereed by the host's.

use warpcc_sim_decode::Rounding;

use super::exact::Exact;
use super::format::Format;

/// Finite doubles of every size, many of them near one another or with few bits.
fn doubles() -> impl Iterator<Item = [f64; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut next = move || {
        let exponent = if random.bool() {
            random.u64(..2047)
        } else {
            random.u64(1020..1026)
        };
        let fraction = random.u64(..1 << 52) >> random.u32(..52) << random.u32(..52);
        f64::from_bits(random.u64(..2) << 63 | exponent << 52 | fraction & ((1 << 52) - 1))
    };
    (0..200_000).map(move |_| [next(), next(), next()])
}

#[test]
fn rounding_to_nearest_matches_the_host() {
    for [a, b, c] in doubles() {
        let [x, y, z] = [a, b, c].map(Exact::of);
        let check = |exact, on_host: f64| {
            assert_eq!(
                Format::F64.round(exact, Rounding::NearestEven),
                on_host.to_bits(),
                "{a:e} {b:e} {c:e}"
            )
        };
        check(x.plus(y, false), a + b);
        check(x.times(y), a * b);
        check(x.times(y).plus(z, false), a.mul_add(b, c));
        check(Exact::of(a.abs()).square_root(), a.abs().sqrt());
        if b != 0.0 {
            check(x.over(y), a / b);
        }
        assert_eq!(
            Format::F32.round(x, Rounding::NearestEven),
            (a as f32).to_bits().into()
        );
    }
}

#[test]
fn directed_rounding_gives_the_two_neighbours() {
    for [value, ..] in doubles() {
        let round = |rounding| f32::from_bits(Format::F32.round(Exact::of(value), rounding) as u32);
        let (down, up) = (round(Rounding::Down), round(Rounding::Up));
        assert!(f64::from(down) <= value && value <= f64::from(up));
        assert_eq!(
            up,
            if f64::from(down) == value {
                down
            } else {
                down.next_up()
            }
        );
        assert_eq!(
            round(Rounding::TowardZero),
            if value < 0.0 { up } else { down }
        );
    }
}

#[test]
fn every_16_bit_value_survives_a_round_trip() {
    for format in [Format::F16, Format::BF16] {
        for bits in 0..1 << 16 {
            let value = format.decode(bits);
            assert_eq!(
                format.encode(value),
                if value.is_nan() { 0x7FFF } else { bits }
            );
        }
    }
    assert_eq!(
        [0x3C00, 0x7BFF, 0x0001].map(|bits| Format::F16.decode(bits)),
        [1.0, 65504.0, 2f64.powi(-24)]
    );
}
