//! Runs what the back end makes of a kernel `test(ptr)` in the simulator.

use libtest_mimic::Failed;
use warpcc_codegen::{Options, emit};
use warpcc_ir::Module;
use warpcc_sim::{Device, Launch};

/// What one block of `threads` leaves in a buffer that held `memory`.
pub fn run(module: &Module, arch: &str, threads: usize, memory: &[u8]) -> Result<Vec<u8>, Failed> {
    warpcc_ir::verify(module)?;
    let text = emit(
        module,
        &Options {
            arch: arch.parse()?,
            ..Options::default()
        },
    )?
    .to_text();
    let mut device = Device::new(warpcc_ptx_parser::parse(&text)?)?;
    let buffer = device.allocate("memory", memory.to_vec());
    let launch =
        Launch::new("test", [1, 1, 1], [threads as u32, 1, 1]).argument(buffer.to_le_bytes());
    device
        .launch(&launch, &warpcc_sim::Options::default())
        .map_err(|error| format!("{error}\n{text}"))?;
    Ok(device.bytes(buffer).ok_or("the buffer is gone")?.to_vec())
}
