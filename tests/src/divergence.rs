//! The simulator referees the divergence analysis: no value that is called uniform may differ
//! within its warp or its block.
//!
//! A probe after each such value shows the simulator the value, and a key that names the instruction
//! and the iteration of each loop around it. All threads that show one key must show one value.

use crate::branchy;
use crate::simulate::{Shape, observed_answer};
use crate::support::{checked_options, files_in, label, trial};
use libtest_mimic::Trial;
use std::collections::HashMap;
use warpcc::ir::{
    BinaryOp, Block, Builder, CastOp, Flags, Function, InlineAsm, Op, Symbols, Type, Uniformity,
    Value,
};
use warpcc::{Source, Unit};
use warpcc_analysis::{Analyses, Loops};
use warpcc_ptx::Opcode;
use warpcc_sim::Step;

pub fn trials() -> Vec<Trial> {
    let cases = ["tests/cases/opt", "tests/cases/cuda"]
        .into_iter()
        .flat_map(|folder| files_in(folder, "cu"));
    let of_case = |case: std::path::PathBuf| {
        let shape = Shape::parse(std::fs::read_to_string(&case).unwrap().lines().next()?)?;
        Some(trial(format!("divergence::{}", label(&case)), move || {
            _ = check(&case.as_path().into(), shape)
        }))
    };
    let of_seed = |seed| {
        trial(format!("divergence::random::{seed}"), move || {
            let text = branchy::kernel(seed);
            let agreements = check(&Source::new("random.cu", &text), branchy::SHAPE);
            assert!(
                agreements > 0 || text.contains("goto"),
                "nothing was found uniform"
            );
        })
    };
    cases
        .filter_map(of_case)
        .chain(branchy::seeds().map(of_seed))
        .collect()
}

/// Returns how often a thread agreed with another.
fn check(source: &Source, shape: Shape) -> usize {
    let pipelines = [
        "-passes=nvvm-reflect,always-inline,globaldce,sroa,infer-address-spaces",
        "-verify-each",
    ];
    pipelines
        .into_iter()
        .map(|control| referee(&probed_ptx(source, control), shape))
        .sum()
}

fn probed_ptx(source: &Source, control: &str) -> String {
    warpcc::on_large_stack(|| {
        let mut options = checked_options("sm_90");
        options.pass_controls.push(control.to_owned());
        let mut unit = Unit::read(source, &options).unwrap();
        unit.optimize().unwrap();
        let symbols = &unit.module.symbols;
        for func in unit
            .module
            .bodies
            .values_mut()
            .flatten()
            .filter(|func| symbols[func.id()].is_kernel)
        {
            add_probes(func, symbols);
        }
        warpcc::ir::verify(&unit.module).unwrap();
        unit.emit().unwrap().ptx
    })
}

/// The compiler emits no 64-bit `sad` of its own, so that marks a probe. The first copies the key,
/// whose low bit says whether the whole block must agree, and the second the value.
const PROBE: &str = "sad.u64 $0, $2, 0, 0; sad.u64 $1, $3, 0, 0;";

fn add_probes(func: &mut Function, symbols: &Symbols) {
    let mut analyses = Analyses::default();
    let (divergence, loops) = (analyses.divergence(func, symbols), analyses.loops(func));
    // A cycle with two entries has no iterations to count.
    if !loops.is_reducible() {
        return;
    }
    let is_scalar = |ty: Type| (ty.is_int() || ty.is_float()) && ty.bits() <= 64;
    let mut claims = Vec::new();
    for inst in func
        .all_insts()
        .filter(|&inst| divergence.of(inst) != Uniformity::Divergent)
    {
        match func.view(inst) {
            (Op::Branch | Op::Switch, &[condition, ..]) => claims.push((inst, condition)),
            _ if is_scalar(func.ty(inst)) => claims.push((inst, inst)),
            _ => {}
        }
    }
    let counters = count_iterations(func, &loops);
    let constraints = ["=&l", "=&l", "l", "l"].map(str::to_owned).to_vec();
    let probe = func.add_asm(InlineAsm::new(
        PROBE.to_owned(),
        constraints,
        vec![Type::I64; 2],
        true,
        false,
    ));
    for (inst, value) in claims {
        let block = func.parent(inst);
        let mut key = func.int(Type::I64, inst.as_u32().into());
        let mut builder = Builder::before_terminator(func, block);
        for id in loops.around(block) {
            let scaled = builder.binary_int(BinaryOp::Mul, key, 0x9E37_79B9_7F4A_7C15, Flags::NONE);
            key = builder.binary(
                BinaryOp::Add,
                scaled,
                counters[&loops.header(id)],
                Flags::NONE,
            );
        }
        let key = builder.binary_int(BinaryOp::Shl, key, 1, Flags::NONE);
        let key = builder.binary_int(
            BinaryOp::Or,
            key,
            (divergence.of(inst) == Uniformity::Block).into(),
            Flags::NONE,
        );
        let width = builder.func.ty(value).bits() as u8;
        let bits = builder.reinterpret(value, Type::Int(width));
        let bits = builder.cast(CastOp::ZExt, bits, Type::I64);
        builder.emit(Op::Asm(probe), Type::Tuple, &[key, bits], Flags::NONE);
    }
}

/// Gives each loop's header a phi that counts its iterations.
fn count_iterations(func: &mut Function, loops: &Loops) -> HashMap<Block, Value> {
    let count = |id| {
        let (header, zero) = (loops.header(id), func.int(Type::I64, 0));
        let counter = Builder::at_end(func, header).phi(header, Type::I64, &[]);
        let next = Builder::after(func, counter).binary_int(BinaryOp::Add, counter, 1, Flags::NONE);
        for from in func.predecessors(header).to_vec() {
            func.add_phi_input(
                counter,
                from,
                if loops.contains(id, from) { next } else { zero },
            );
        }
        (header, counter)
    };
    loops.innermost_first().map(count).collect()
}

fn referee(ptx: &str, shape: Shape) -> usize {
    let mut pending_keys = HashMap::new();
    let mut values = HashMap::new();
    let mut agreements = 0;
    let mut observer = |step: &Step<'_>| {
        if step.instruction.opcode != Opcode::Sad {
            return;
        }
        let (register, shown) = step.written()[0];
        let is_probe = step.function.register_type(register).bits() == 64;
        for lane in (0..32).filter(|lane| is_probe && step.enabled >> lane & 1 == 1) {
            let thread = (step.block, step.warp, lane);
            let Some(key) = pending_keys.remove(&thread) else {
                pending_keys.insert(thread, shown[lane]);
                continue;
            };
            let group = (step.block, (key & 1 == 0).then_some(step.warp), key);
            if let Some(other) = values.insert(group, shown[lane]) {
                assert_eq!(
                    shown[lane], other,
                    "a uniform value differs, at line {} of:\n{ptx}",
                    step.instruction.line
                );
                agreements += 1;
            }
        }
    };
    observed_answer(ptx, shape, Some(&mut observer)).unwrap();
    agreements
}
