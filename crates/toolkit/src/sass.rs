//! The little that we read of machine code. From sm_70 on, an instruction is 16 bytes, and its low
//! nine bits say which operation it is.

const NOP: u128 = 0x118;
const BRANCH: u128 = 0x147;
const LOAD_GLOBAL: u128 = 0x181;

fn instructions(code: &[u8]) -> impl Iterator<Item = u128> {
    code.as_chunks()
        .0
        .iter()
        .map(|&bytes| u128::from_le_bytes(bytes))
}

fn operation(instruction: u128) -> u128 {
    instruction & 0x1ff
}

/// The `NOP`s only pad a function's end.
pub fn instruction_count(code: &[u8]) -> u32 {
    instructions(code)
        .filter(|&instruction| operation(instruction) != NOP)
        .count() as u32
}

pub fn load_burst_bytes(code: &[u8]) -> u32 {
    let all: Vec<u128> = instructions(code).collect();
    let runs = all.split(|&instruction| operation(instruction) == BRANCH);
    runs.map(|run| {
        run.iter()
            .copied()
            .filter(|&instruction| operation(instruction) == LOAD_GLOBAL)
            .map(load_width)
            .sum()
    })
    .max()
    .unwrap_or(0)
}

/// Three bits give the type: unsigned and signed bytes, the same for halves, then 32, 64 and 128 bits.
fn load_width(load: u128) -> u32 {
    match (load >> 73) & 7 {
        0 | 1 => 1,
        2 | 3 => 2,
        4 => 4,
        5 => 8,
        _ => 16,
    }
}
