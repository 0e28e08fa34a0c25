//! Random kernels that are mostly control flow, over a few variables and a few words of memory.
//!
//! They are made for the analyses and for value numbering: with so few names and constants, tests
//! repeat, expressions recur and addresses collide. Some variables start uniform and some divergent.
//! Each thread keeps to its own memory, and every loop and backward `goto` is bounded.

use crate::simulate::Shape;
use fastrand::Rng;

/// Two warps in each of two blocks.
pub const SHAPE: Shape = Shape {
    grid: [2, 1, 1],
    block: [64, 1, 1],
    shared_bytes: 0,
};

const PROLOGUE: &str = r#"extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    __shared__ unsigned tile[64][4];
    unsigned t = threadIdx.x, own[4] = {}, fuel = 0, i0 = 0, i1 = 0, i2 = 0, i3 = 0;
    unsigned *mine = out + (blockIdx.x * 64 + t) * 8, *row = tile[t], *p = mine;
    unsigned a = in[0] & 7, b = blockIdx.x, c = 0, d = 0, e = in[t] & 7, f = __ballot_sync(~0u, in[t] & 1) & 7;
    row[0] = row[1] = row[2] = row[3] = 0;
"#;

const EPILOGUE: &str = "
    mine[4] = a * 31 + b; mine[5] = c * 31 + d; mine[6] = e * 31 + f;
    for (int i = 0; i < 4; i++) mine[7] = mine[7] * 31 + row[i] * 7 + own[i];
}
";

const MAX_DEPTH: u32 = 4;

pub fn kernel(seed: u64) -> String {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        has_label: false,
        jumps: seed.is_multiple_of(3),
        expressions: Vec::new(),
    };
    let body: String = (0..5).map(|_| writer.statement(0, false)).collect();
    let label = if writer.has_label { "" } else { "again:;" };
    format!("{PROLOGUE}{body}{label}{EPILOGUE}")
}

struct Writer {
    random: Rng,
    has_label: bool,
    jumps: bool,
    /// Those written so far, to be written again.
    expressions: Vec<String>,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn variable(&mut self) -> &'static str {
        self.pick(&["a", "a", "b", "c", "c", "d", "d", "e", "f"])
    }

    fn place(&mut self) -> String {
        let array = self.pick(&["mine", "mine", "row", "own", "p"]);
        match self.random.u32(..5) {
            0 => format!("{array}[{} & 3]", self.variable()),
            1 => format!("{array}[(i0 & 1) + {}]", self.random.u32(..2)),
            _ => format!("{array}[{}]", self.random.u32(..2)),
        }
    }

    fn operand(&mut self) -> String {
        match self.random.u32(..12) {
            0..3 => self.pick(&["0u", "1u", "1u", "2u", "5u", "~0u"]).to_owned(),
            3 => self.pick(&["i0", "i1", "t", "blockDim.x"]).to_owned(),
            4 => self.place(),
            _ => self.variable().to_owned(),
        }
    }

    fn expression(&mut self) -> String {
        let (left, right) = (self.operand(), self.operand());
        let text = match self.random.u32(..12) {
            0..4 if !self.expressions.is_empty() => {
                return self.expressions[self.random.usize(..self.expressions.len())].clone();
            }
            0..6 => return left,
            6 => format!("(unsigned)((int){left} {} 3)", self.pick(&["/", "%", ">>"])),
            7 => format!("{}({left}, {right})", self.pick(&["min", "max"])),
            _ => format!(
                "({left} {} {right})",
                self.pick(&["+", "+", "-", "*", "&", "|", "^"])
            ),
        };
        self.expressions.push(text.clone());
        text
    }

    fn condition(&mut self) -> String {
        let (left, right) = (self.expression(), self.operand());
        match self.random.u32(..8) {
            0 => format!(
                "({} {} {})",
                self.condition(),
                self.pick(&["&&", "||"]),
                self.condition()
            ),
            1 => format!("({left} & 1)"),
            2 => format!("((int){left} < (int){right})"),
            _ => format!("({left} {} {right})", self.pick(&["==", "!=", "<", ">="])),
        }
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let statements: String = (0..self.random.u32(1..4))
            .map(|_| self.statement(depth + 1, in_loop))
            .collect();
        format!("{{\n{statements}}}\n")
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let simplest = if depth == 0 { 7 } else { 0 };
        match self
            .random
            .u32(simplest..if depth < MAX_DEPTH { 20 } else { 13 })
        {
            0..6 => format!("{} = {};\n", self.variable(), self.expression()),
            6..9 => format!(
                "{} {} {};\n",
                self.place(),
                self.pick(&["=", "=", "+="]),
                self.expression()
            ),
            9 => format!("p = {};\n", self.pick(&["mine", "row", "own"])),
            10 | 11 if in_loop => format!(
                "if {} {};\n",
                self.condition(),
                self.pick(&["break", "break", "continue", "continue", "return"])
            ),
            12 if self.jumps && !std::mem::replace(&mut self.has_label, true) => {
                "again:;\n".to_owned()
            }
            12 if self.jumps => format!("if ({} && fuel++ < 2) goto again;\n", self.condition()),
            10..13 => "c++; d++;\n".to_owned(),
            13 | 14 => format!("if {} {}", self.condition(), self.block(depth, in_loop)),
            15 | 16 => format!(
                "if {} {}else {}",
                self.condition(),
                self.block(depth, in_loop),
                self.block(depth, in_loop)
            ),
            17 => {
                let [zero, one, other] = std::array::from_fn(|_| self.block(depth, in_loop));
                format!(
                    "switch ({} & 3) {{\ncase 0: {zero}case 1: {one}break;\ndefault: {other}}}\n",
                    self.expression()
                )
            }
            _ => format!(
                "for (i{depth} = 0; i{depth} <= ({} & 3); i{depth}++) {}",
                self.expression(),
                self.block(depth, true)
            ),
        }
    }
}

/// The seeds to try. `WARPCC_SEEDS=FIRST..END` picks others, for a longer run.
pub fn seeds() -> std::ops::Range<u64> {
    let chosen = std::env::var("WARPCC_SEEDS").unwrap_or_else(|_| "0..30".to_owned());
    let (first, end) = chosen.split_once("..").expect("WARPCC_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}
