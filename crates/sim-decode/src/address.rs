//! The simulated address space.
//!
//! Every buffer and variable has a region of its own, far from the next, so an access that runs
//! off its end is caught. The upper bits of an address number the region. A generic address
//! also carries its state space in its top byte, so a missing `cvta` is caught too.

use warpcc_ptx::Space;

/// The region of a global, constant or parameter address is `address >> GLOBAL_SHIFT`.
pub const GLOBAL_SHIFT: u32 = 32;
/// The same for shared memory, whose addresses must fit in 32 bits.
pub const SHARED_SHIFT: u32 = 20;
/// The local address of the first byte of each thread's stack.
pub const STACK_BASE: u64 = 0x0100_0000;

/// The region that holds the kernel's parameters. Region 0 is empty, for null pointers.
pub const PARAMETER_REGION: usize = 1;
/// The region in which cooperative groups keep the barrier of the grid.
pub const GRID_WORKSPACE_REGION: usize = 2;
/// The module's variables follow, in order, and then what is allocated later.
pub const FIRST_VARIABLE_REGION: usize = 3;
/// The shared region that the driver reserves in each block, and its size.
pub const RESERVED_SHARED_REGION: usize = 1;
pub const RESERVED_SHARED_SIZE: u64 = 1024;
/// The shared region that every `extern` array names. The static variables follow.
pub const DYNAMIC_SHARED_REGION: usize = 2;

const WINDOW_SHIFT: u32 = 56;
const WINDOWS: [Space; 5] = [
    Space::Global,
    Space::Shared,
    Space::Local,
    Space::Const,
    Space::Param,
];
const FUNCTION_WINDOW: u64 = (WINDOWS.len() as u64) << WINDOW_SHIFT;

/// What turns an address in `space` into a generic one, when added to it.
pub fn window(space: Space) -> u64 {
    (WINDOWS
        .iter()
        .position(|&window| window == space)
        .unwrap_or(0) as u64)
        << WINDOW_SHIFT
}

/// The state space that a generic address points into, and the address within that space.
#[inline]
pub fn from_generic(address: u64) -> (Space, u64) {
    match WINDOWS.get((address >> WINDOW_SHIFT) as usize) {
        Some(&space) => (space, address & ((1 << WINDOW_SHIFT) - 1)),
        None => (Space::Global, address),
    }
}

/// The address of the first byte of a global, constant or parameter region.
pub fn of_region(region: usize) -> u64 {
    (region as u64) << GLOBAL_SHIFT
}

/// What a pointer to the function at this index of the module's items holds.
pub fn of_function(item: usize) -> u64 {
    FUNCTION_WINDOW + ((item as u64) << 4)
}
