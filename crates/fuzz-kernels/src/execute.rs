//! Runs a random kernel in the simulator, with every check on.

use fastrand::Rng;
use warpcc_sim::{Device, Launch, Options};

use crate::RandomKernel;

const BLOCKS: usize = 2;
const THREADS: usize = 64;
/// Far more steps than the generator's limits allow a kernel.
const STEP_LIMIT: u64 = 20_000_000;

/// The name and the length in words of each buffer, in the order of the kernel's parameters.
const BUFFERS: [(&str, usize); 6] = [
    ("in", 4096),
    ("out", BLOCKS * THREADS * 64),
    ("alias", BLOCKS * THREADS * 64),
    ("columns", BLOCKS * THREADS * 41),
    ("board", BLOCKS * THREADS),
    ("totals", 16),
];

/// What the buffers hold after a run.
#[derive(PartialEq, Eq)]
pub struct Answer(Vec<Vec<u8>>);

impl Answer {
    /// Says where this first differs from the right answer.
    pub fn difference(&self, right: &Self) -> Option<String> {
        let (buffer, (found, right)) = self
            .0
            .iter()
            .zip(&right.0)
            .enumerate()
            .find(|(_, (found, right))| found != right)?;
        let words = |bytes: &[u8]| {
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word))
                .collect::<Vec<_>>()
        };
        let (index, (found, right)) = words(found)
            .into_iter()
            .zip(words(right))
            .enumerate()
            .find(|(_, (found, right))| found != right)?;
        Some(format!(
            "wrong result: {}[{index}] is {found:#x}, not {right:#x}",
            BUFFERS[buffer].0
        ))
    }
}

/// The inputs that go with one kernel.
pub struct Inputs {
    buffers: Vec<Vec<u8>>,
    /// How many bytes into `out` the parameter `alias` points, unless it has its own buffer.
    overlap: Option<u64>,
    n: u32,
}

impl Inputs {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(!seed);
        // Small words make equality tests and ranges come out both ways.
        let mut word = || (random.u32(..) >> [0, 0, 24, 29][random.usize(..4)]).to_le_bytes();
        let pool: Vec<u8> = (0..1021).flat_map(|_| word()).collect();
        let buffers = BUFFERS
            .map(|(_, words)| pool.repeat(words / 1021 + 1)[..4 * words].to_vec())
            .into();
        Self {
            buffers,
            overlap: [None, Some(0), Some(16)][random.usize(..3)],
            n: random.u32(..10),
        }
    }
}

pub fn load(ptx: &str) -> Result<Device, String> {
    let module =
        warpcc_ptx_parser::parse(ptx).map_err(|error| format!("unreadable PTX: {error}"))?;
    Device::new(module).map_err(|error| error.to_string())
}

pub fn run(device: &mut Device, kernel: &RandomKernel, inputs: &Inputs) -> Result<Answer, String> {
    let addresses: Vec<_> = BUFFERS
        .iter()
        .zip(&inputs.buffers)
        .map(|((name, _), bytes)| device.allocate(name, bytes.clone()))
        .collect();
    let mut launch = Launch::new(kernel.name(), [BLOCKS as u32, 1, 1], [THREADS as u32, 1, 1]);
    launch.arguments = addresses
        .iter()
        .map(|address| address.to_le_bytes().into())
        .collect();
    if let Some(overlap) = inputs.overlap {
        launch.arguments[2] = (addresses[1] + overlap).to_le_bytes().into();
    }
    let options = Options {
        step_limit: STEP_LIMIT,
        ..Options::default()
    };
    device
        .launch(&launch.argument(inputs.n.to_le_bytes()), &options)
        .map_err(|error| format!("fault: {error}"))?;
    Ok(Answer(
        addresses
            .iter()
            .map(|&address| device.bytes(address).unwrap_or_default().to_vec())
            .collect(),
    ))
}
