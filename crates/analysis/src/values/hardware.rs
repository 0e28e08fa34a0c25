//! What the hardware guarantees about its special registers.

use super::Range;
use warpcc_ir::{Axis, Declaration, SpecialRegister};

const MAX_THREADS_IN_BLOCK: u64 = 1024;
const MAX_THREADS_ALONG_Z: u64 = 64;
const MAX_BLOCKS_ALONG_X: u64 = (1 << 31) - 1;
const MAX_BLOCKS_ALONG_Y_AND_Z: u64 = (1 << 16) - 1;
const WARP_SIZE: u64 = 32;

/// The values that a special register can have in this function. `__launch_bounds__` limits the
/// product of the three sizes, so it bounds each of them, and fixes none.
pub fn register_range(register: SpecialRegister, function: &Declaration) -> Range {
    let bound = function
        .launch_bounds
        .max_threads
        .filter(|&bound| function.is_kernel && bound > 0);
    let max_threads = |axis| {
        let limit = if axis == Axis::Z {
            MAX_THREADS_ALONG_Z
        } else {
            MAX_THREADS_IN_BLOCK
        };
        bound.map_or(limit, |bound| limit.min(bound.into()))
    };
    let max_blocks = |axis| {
        if axis == Axis::X {
            MAX_BLOCKS_ALONG_X
        } else {
            MAX_BLOCKS_ALONG_Y_AND_Z
        }
    };
    let (least, greatest) = match register {
        SpecialRegister::ThreadIndex(axis) => (0, max_threads(axis) - 1),
        SpecialRegister::BlockSize(axis) => (1, max_threads(axis)),
        SpecialRegister::BlockIndex(axis) => (0, max_blocks(axis) - 1),
        SpecialRegister::GridSize(axis) => (1, max_blocks(axis)),
        SpecialRegister::WarpSize => (WARP_SIZE, WARP_SIZE),
        SpecialRegister::LaneIndex => (0, WARP_SIZE - 1),
        SpecialRegister::Clock | SpecialRegister::Clock64 => {
            return Range::full(register.ty().bits());
        }
    };
    Range::between(32, least.into(), greatest.into())
}
