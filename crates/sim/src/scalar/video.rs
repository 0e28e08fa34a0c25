//! The video instructions, which work on the bytes or halves of a word.

use warpcc_sim_decode::{Video, VideoOp};

use super::holds;
use super::integer::{range, value_of};
use crate::registers::ones;

pub fn evaluate(video: &Video, a: u64, b: u64, c: u64) -> u64 {
    let [targets, a_fields, b_fields] = video.selectors;
    let [result_signed, a_signed, b_signed] = video.signed;
    // With several fields, each selector picks from both words.
    let both = b << 32 | a & ones(32);
    let (a, b) = if video.fields > 1 {
        (both, both)
    } else {
        (a, b)
    };
    let mut result = c;
    for &target in &targets.indices[..targets.count.into()] {
        let field = if video.fields > 1 {
            usize::from(target % 4)
        } else {
            0
        };
        let x = value_of(
            a >> (a_fields.indices[field] * a_fields.bits),
            a_fields.bits.into(),
            a_signed,
        );
        let y = value_of(
            b >> (b_fields.indices[field] * b_fields.bits),
            b_fields.bits.into(),
            b_signed,
        );
        let (least, greatest) = range(targets.bits.into(), result_signed);
        let value = if video.saturate {
            apply(video.op, x, y).clamp(least, greatest)
        } else {
            apply(video.op, x, y)
        };
        result = match video.accumulate {
            Some(op) => apply(op, value, value_of(result, 32, result_signed)) as u64,
            None => {
                let (mask, shift) = (ones(targets.bits.into()), target * targets.bits);
                result & !(mask << shift) | (value as u64 & mask) << shift
            }
        };
    }
    result
}

fn apply(op: VideoOp, x: i128, y: i128) -> i128 {
    match op {
        VideoOp::Add => x + y,
        VideoOp::Sub => x - y,
        VideoOp::Average => (x + y + i128::from(x + y >= 0)) >> 1,
        VideoOp::AbsoluteDifference => (x - y).abs(),
        VideoOp::Min => x.min(y),
        VideoOp::Max => x.max(y),
        VideoOp::Set(test) => holds(test, Some(x.cmp(&y))).into(),
    }
}
