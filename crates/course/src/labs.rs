//! The six labs: what each hands the student's pass, and what it counts afterwards.

use warpcc::ir::{Flags, Function, Op, Symbols, Value};
use warpcc_analysis::RegisterPressure;

/// The name of what is counted, and how to count it.
type Measure = (&'static str, fn(&Function, &Symbols) -> usize);

pub struct Lab {
    pub title: &'static str,
    /// The passes that run ahead of the student's, and those that tidy up after it.
    pub(crate) before: &'static str,
    pub(crate) after: &'static str,
    /// Each is `test(in, out)` for one block of 64 threads, and thread t writes only `out[t + 64·k]`.
    pub(crate) kernels: &'static [(&'static str, &'static str)],
    pub(crate) measure: Measure,
    /// The percentage by which the measure has to fall, over all the kernels.
    pub(crate) goal: usize,
}

macro_rules! kernels {
    ($($name:literal),*) => { &[$((concat!($name, ".cu"), include_str!(concat!("../kernels/", $name, ".cu")))),*] };
}

fn count(func: &Function, is_counted: impl Fn(Value) -> bool) -> usize {
    func.all_insts().filter(|&inst| is_counted(inst)).count()
}

const INSTRUCTIONS: Measure = ("IR instructions", |func, _| func.instruction_count());
const INTO_SSA: &str = "always-inline,globaldce,sroa";
const INTO_TIDY_SSA: &str = "always-inline,globaldce,sroa,infer-address-spaces,early-cse,dce";

pub const LABS: [Lab; 6] = [
    Lab {
        title: "SSA and dead code",
        before: INTO_SSA,
        after: "verify",
        kernels: kernels!["unused_values", "unused_counter", "unused_results"],
        measure: INSTRUCTIONS,
        goal: 25,
    },
    Lab {
        title: "dominators and value numbering",
        before: INTO_SSA,
        after: "dce",
        kernels: kernels![
            "repeated_arithmetic",
            "sibling_branches",
            "not_the_same_twice"
        ],
        measure: INSTRUCTIONS,
        goal: 25,
    },
    Lab {
        title: "ranges and correlated value propagation",
        before: INTO_SSA,
        after: "verify",
        kernels: kernels!["needless_checks", "needed_checks"],
        measure: ("comparisons", |func, _| {
            count(func, |inst| matches!(func.op(inst), Op::ICmp(_)))
        }),
        goal: 45,
    },
    Lab {
        title: "divergence",
        before: "always-inline,globaldce,sroa,infer-address-spaces,loop-simplify,lcssa",
        after: "verify",
        kernels: kernels!["uniform_branches", "divergent_join", "divergent_exit"],
        measure: ("branches not marked uniform", |func, _| {
            count(func, |inst| {
                func.op(inst) == Op::Branch && !func.flags(inst).contains(Flags::UNIFORM)
            })
        }),
        goal: 35,
    },
    Lab {
        title: "barriers and address spaces",
        before: "always-inline,globaldce,sroa,infer-address-spaces",
        after: "dce",
        kernels: kernels![
            "repeated_loads",
            "aliased_pointers",
            "neighbour_exchange",
            "separate_spaces"
        ],
        measure: ("loads", |func, _| {
            count(func, |inst| matches!(func.op(inst), Op::Load(_)))
        }),
        goal: 40,
    },
    Lab {
        title: "registers and occupancy",
        before: INTO_TIDY_SSA,
        after: "verify",
        kernels: kernels!["eager_values", "cannot_wait"],
        measure: ("registers live at the peak", |func, symbols| {
            RegisterPressure::new(func, symbols).peak() as usize
        }),
        goal: 30,
    },
];
