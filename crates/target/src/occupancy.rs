//! Occupancy: how many blocks of a kernel fit on one multiprocessor at once, and what limits them.

use crate::Arch;
use std::fmt;

/// What one block of a kernel needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub threads: u32,
    /// For each thread.
    pub registers: u32,
    pub shared_bytes: u32,
    pub barriers: u32,
}

/// The resource that runs out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limiter {
    Warps,
    Blocks,
    Registers,
    SharedMemory,
    Barriers,
}

impl fmt::Display for Limiter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Limiter::Warps => "warps",
            Limiter::Blocks => "blocks",
            Limiter::Registers => "registers",
            Limiter::SharedMemory => "shared memory",
            Limiter::Barriers => "barriers",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupancy {
    pub blocks: u32,
    /// Resident warps over the most that the multiprocessor can hold.
    pub fraction: f64,
    pub limiter: Limiter,
}

/// What a multiprocessor has.
struct Multiprocessor {
    warps: u32,
    blocks: u32,
    shared_kilobytes: u32,
    /// Shared memory is handed out in multiples of this many bytes.
    shared_unit: u32,
    /// The bytes that the driver adds to each block's.
    shared_reserved: u32,
    /// `None` where barriers never limit.
    barrier_slots: Option<u32>,
}

/// A multiprocessor has four register files, each of this many registers.
const REGISTERS_PER_QUARTER: u32 = 16384;

impl Arch {
    fn multiprocessor(self) -> Option<Multiprocessor> {
        let (warps, blocks, shared_kilobytes, barrier_slots) = match self.number() {
            75 => (32, 16, 64, None),
            80 => (64, 32, 164, None),
            86 => (48, 16, 100, None),
            87 => (48, 16, 164, None),
            89 => (48, 24, 100, None),
            90 | 100 | 103 => (64, 32, 228, Some(64)),
            110 => (48, 24, 228, Some(24)),
            120 | 121 => (48, 24, 100, Some(24)),
            _ => return None,
        };
        let (shared_unit, shared_reserved) = if self.number() < 80 {
            (256, 0)
        } else {
            (128, 1024)
        };
        Some(Multiprocessor {
            warps,
            blocks,
            shared_kilobytes,
            shared_unit,
            shared_reserved,
            barrier_slots,
        })
    }

    /// `None` for an architecture whose resources are not in our table.
    pub fn occupancy(self, usage: Usage) -> Option<Occupancy> {
        let machine = self.multiprocessor()?;
        let warps = usage.threads.div_ceil(32).max(1);
        let registers_per_warp = 32 * usage.registers.max(1).next_multiple_of(8);
        let shared =
            (usage.shared_bytes + machine.shared_reserved).next_multiple_of(machine.shared_unit);
        let limits = [
            (Some(machine.warps / warps), Limiter::Warps),
            (Some(machine.blocks), Limiter::Blocks),
            (
                Some(4 * (REGISTERS_PER_QUARTER / registers_per_warp) / warps),
                Limiter::Registers,
            ),
            (
                (machine.shared_kilobytes * 1024).checked_div(shared),
                Limiter::SharedMemory,
            ),
            (
                machine
                    .barrier_slots
                    .and_then(|slots| slots.checked_div(usage.barriers)),
                Limiter::Barriers,
            ),
        ];
        let applicable = limits
            .into_iter()
            .filter_map(|(blocks, limiter)| Some((blocks?, limiter)));
        let (blocks, limiter) = applicable.min_by_key(|limit| limit.0)?;
        Some(Occupancy {
            blocks,
            fraction: f64::from(blocks * warps) / f64::from(machine.warps),
            limiter,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_occupancy_calculator() {
        for (arch, registers, threads, shared_bytes, blocks, limiter) in [
            ("sm_75", 48, 256, 0, 4, Limiter::Warps),
            ("sm_75", 65, 256, 0, 3, Limiter::Registers),
            ("sm_75", 32, 32, 0, 16, Limiter::Blocks),
            ("sm_80", 33, 256, 0, 6, Limiter::Registers),
            ("sm_80", 48, 64, 0, 20, Limiter::Registers),
            ("sm_80", 32, 256, 32768, 4, Limiter::SharedMemory),
            ("sm_86", 41, 256, 0, 5, Limiter::Registers),
            ("sm_90", 65, 1024, 0, 0, Limiter::Registers),
        ] {
            let usage = Usage {
                threads,
                registers,
                shared_bytes,
                barriers: 1,
            };
            let found = arch.parse::<Arch>().unwrap().occupancy(usage).unwrap();
            assert_eq!(
                (found.blocks, found.limiter),
                (blocks, limiter),
                "{arch} {usage:?}"
            );
        }
    }

    #[test]
    fn forty_eight_registers_fill_an_sm_75() {
        let usage = Usage {
            threads: 256,
            registers: 48,
            ..Usage::default()
        };
        assert_eq!(Arch::default().occupancy(usage).unwrap().fraction, 1.0);
    }
}
