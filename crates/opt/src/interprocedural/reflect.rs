//! Answers the program's questions about the target: `__nvvm_reflect("__CUDA_ARCH")` becomes 750.
//!
//! IR that is written once for all GPUs branches on such answers. The sides that are not taken may
//! hold instructions that this GPU lacks, so the branches are folded here, even at `-O0`.

use crate::{
    Changed, ModuleContext, cfg::known_target, combine::simplify::simplify, util::pointers,
};
use warpcc_ir::{
    Constant, Contents, FuncId, Function, Intrinsic, Module, Op, Symbol, Symbols, Type, Value,
};

pub fn run(module: &mut Module, context: &mut ModuleContext) -> Changed {
    let symbols = &module.symbols;
    let named = symbols
        .functions()
        .find(|(_, declaration)| declaration.name == "__nvvm_reflect")
        .map(|(id, _)| id);
    let mut changed = Changed::Nothing;
    for func in module.bodies.values_mut().flatten() {
        let questions: Vec<Value> = func
            .all_insts()
            .filter(|&inst| is_question(func, inst, named))
            .collect();
        for &call in &questions {
            let answer = match question(func, symbols, call) {
                Some(b"__CUDA_ARCH") => context.options.arch.cuda_arch(),
                Some(b"__CUDA_FTZ") => func.flushes_denormals.into(),
                _ => 0,
            };
            let answer = func.int(Type::I32, answer.into());
            replace_and_fold(func, call, answer);
            context.log.count("questions answered");
        }
        if !questions.is_empty() {
            func.remove_unreachable_blocks();
            changed = Changed::ControlFlow;
        }
    }
    changed
}

fn is_question(func: &Function, inst: Value, named: Option<FuncId>) -> bool {
    match func.view(inst) {
        (Op::Call(callee), [_]) => Some(callee) == named && func.ty(inst) == Type::I32,
        (op, _) => matches!(op, Op::Intrinsic(Intrinsic::Reflect)),
    }
}

fn question<'module>(
    func: &Function,
    symbols: &'module Symbols,
    call: Value,
) -> Option<&'module [u8]> {
    let (base, offset) = pointers::base_and_offset(func, func.operand(call, 0));
    let Constant::Address(Symbol::Global(id)) = func.constant(base)? else {
        return None;
    };
    let Contents::Data(data) = &symbols[id].contents else {
        return None;
    };
    data.bytes
        .get(usize::try_from(offset).ok()?..)?
        .split(|&byte| byte == 0)
        .next()
}

fn replace_and_fold(func: &mut Function, call: Value, answer: Value) {
    let mut worklist: Vec<Value> = func.users(call).collect();
    func.replace(call, answer);
    while let Some(inst) = worklist.pop() {
        let Some(block) = func.block_of(inst) else {
            continue;
        };
        if let (Op::Branch | Op::Switch, &[condition, ..]) = func.view(inst)
            && let Some(value) = func.as_int(condition)
        {
            func.set_jump(block, known_target(func, inst, value));
        } else if let Some(simpler) = simplify(func, inst) {
            worklist.extend(func.users(inst));
            func.replace(inst, simpler);
        }
    }
}
