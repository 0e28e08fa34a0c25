//! Runs the kernel `test(const unsigned* in, unsigned* out)` in the simulator, with all its checks on.

use warpcc_sim::{Device, Launch, Observer, Options};

const WORDS: u32 = 4096;

/// The shape of a launch.
#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
}

impl Shape {
    /// Reads `// launch: grid=2 block=16,3 shared=128`.
    pub fn parse(line: &str) -> Option<Shape> {
        let fields = line.strip_prefix("// launch:")?;
        let numbers = |name: &str| {
            fields
                .split_whitespace()
                .find_map(|field| field.strip_prefix(name))
                .into_iter()
                .flat_map(|list| list.split(','))
                .map(|number| number.parse().unwrap())
        };
        let dimensions = |name| {
            let mut sizes = numbers(name);
            std::array::from_fn(|_| sizes.next().unwrap_or(1))
        };
        Some(Shape {
            grid: dimensions("grid="),
            block: dimensions("block="),
            shared_bytes: numbers("shared=").next().unwrap_or(0),
        })
    }
}

fn input_word(index: u32) -> u32 {
    let first = (index + 1).wrapping_mul(0x9E37_79B1);
    let second = (first ^ first >> 15).wrapping_mul(0x85EB_CA6B);
    second ^ second >> 13
}

/// The words of `out`, less its trailing zeros.
pub fn answer(ptx: &str, shape: Shape) -> Result<Vec<u32>, String> {
    observed_answer(ptx, shape, None)
}

/// The same, with each step shown to `observer`.
pub fn observed_answer(
    ptx: &str,
    shape: Shape,
    observer: Option<&mut dyn Observer>,
) -> Result<Vec<u32>, String> {
    let module = warpcc_ptx_parser::parse(ptx).map_err(|error| error.to_string())?;
    let mut device = Device::new(module).map_err(|error| error.to_string())?;
    let input = device.allocate(
        "in",
        (0..WORDS)
            .flat_map(|index| input_word(index).to_le_bytes())
            .collect(),
    );
    let output = device.allocate("out", vec![0; 4 * WORDS as usize]);
    let launch = Launch {
        shared_bytes: shape.shared_bytes,
        ..Launch::new("test", shape.grid, shape.block)
    };
    device
        .launch_observed(
            &launch
                .argument(input.to_le_bytes())
                .argument(output.to_le_bytes()),
            &Options::default(),
            observer,
        )
        .map_err(|error| error.to_string())?;
    let mut words: Vec<u32> = device
        .bytes(output)
        .unwrap()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u32::from_le_bytes(bytes))
        .collect();
    words.truncate(
        words
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1),
    );
    Ok(words)
}

#[track_caller]
pub fn assert_answer(ptx: &str, shape: Shape, expected: &[u32], from: &str) {
    let found = answer(ptx, shape).unwrap_or_else(|error| panic!("{from}: {error}"));
    let word = |words: &[u32], index: usize| words.get(index).copied().unwrap_or(0);
    if let Some(index) =
        (0..WORDS as usize).find(|&index| word(&found, index) != word(expected, index))
    {
        panic!(
            "{from}: out[{index}] is {:08x}, and should be {:08x}",
            word(&found, index),
            word(expected, index)
        );
    }
}
