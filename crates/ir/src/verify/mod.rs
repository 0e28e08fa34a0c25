//! Checks the invariants of the IR. A failure after a pass is a bug in that pass.

mod typing;

use crate::{
    Block, Contents, DominatorTree, Function, Module, Op, Symbol, Symbols, Use, Value, print,
};

/// A broken invariant, and the instruction or block that breaks it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in @{symbol}: {problem}: {place}")]
pub struct VerifyError {
    pub symbol: String,
    pub problem: &'static str,
    pub place: String,
}

type Check = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> Check {
    if holds { Ok(()) } else { Err(problem) }
}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for (_, global) in module.symbols.globals() {
        let Contents::Data(data) = &global.contents else {
            continue;
        };
        if let Some(stale) = data
            .relocations
            .iter()
            .find(|entry| module.symbols.is_removed(entry.target))
        {
            return Err(VerifyError {
                symbol: global.name.clone(),
                problem: "the initialiser refers to a removed symbol",
                place: module.symbols.name(stale.target).to_owned(),
            });
        }
    }
    module
        .definitions()
        .try_for_each(|func| verify_function(func, &module.symbols))
}

pub fn verify_function(func: &Function, symbols: &Symbols) -> Result<(), VerifyError> {
    let declaration = &symbols[func.id()];
    let error = |problem, place| VerifyError {
        symbol: declaration.name.clone(),
        problem,
        place,
    };
    let declared_types = declaration.signature.params.iter().map(|param| param.ty);
    if !func
        .params()
        .iter()
        .map(|&param| func.ty(param))
        .eq(declared_types)
    {
        return Err(error(
            "the parameters differ from the declared ones",
            "its signature".to_owned(),
        ));
    }
    if let Some((symbol, _)) = func
        .used_addresses()
        .find(|entry| symbols.is_removed(entry.0))
    {
        return Err(error(
            "a removed symbol is in use",
            symbols.name(symbol).to_owned(),
        ));
    }
    for block in func.blocks() {
        let label = || print::Names::new(func).block(block).to_owned();
        check_block(func, block).map_err(|problem| error(problem, label()))?;
    }
    let dominators = DominatorTree::new(func);
    for inst in func.all_insts() {
        check_position(func, inst)
            .and_then(|()| check_operands(func, symbols, &dominators, inst))
            .and_then(|()| typing::check(func, symbols, inst))
            .map_err(|problem| error(problem, print::Names::new(func).describe(func, inst)))?;
    }
    Ok(())
}

fn check_block(func: &Function, block: Block) -> Check {
    require(func.is_terminated(block), "the block has no terminator")?;
    require(
        block != func.entry() || func.predecessors(block).is_empty(),
        "the entry block is a jump target",
    )?;
    require(
        func.successors(block)
            .iter()
            .all(|&next| func.has_block(next)),
        "the block jumps to a removed one",
    )
}

fn check_position(func: &Function, inst: Value) -> Check {
    let block = func.parent(inst);
    match func.op(inst) {
        Op::Phi => {
            let follows_phis = func
                .previous_inst(inst)
                .is_none_or(|previous| func.op(previous) == Op::Phi);
            require(follows_phis, "a phi is not at the top of its block")?;
            let mut sources: Vec<Block> = func.phi_inputs(inst).map(|input| input.0).collect();
            let mut predecessors = func.predecessors(block).to_vec();
            sources.sort_unstable();
            predecessors.sort_unstable();
            require(
                sources == predecessors,
                "a phi's inputs do not match its block's predecessors",
            )
        }
        Op::Alloca { .. } => require(
            block == func.entry(),
            "an alloca is outside the entry block",
        ),
        op => require(
            !op.is_terminator() || func.next_inst(inst).is_none(),
            "a terminator is in mid-block",
        ),
    }
}

fn check_operands(
    func: &Function,
    symbols: &Symbols,
    dominators: &DominatorTree,
    user: Value,
) -> Check {
    if let Op::Call(callee) = func.op(user) {
        require(
            !symbols.is_removed(Symbol::Function(callee)),
            "the callee has been removed",
        )?;
    }
    for (index, &operand) in (0..).zip(func.operands(user)) {
        let exists = match func.op(operand) {
            Op::Param(position) => func.params().get(position as usize) == Some(&operand),
            Op::Constant(_) => true,
            _ => func.is_placed(operand),
        };
        require(exists, "an operand has been removed")?;
        let usage = Use { user, index };
        let is_reachable = dominators.is_reachable(func.block_of_use(usage));
        let is_available = !is_reachable || dominators.is_available_for(func, operand, usage);
        require(is_available, "a definition does not dominate its use")?;
    }
    Ok(())
}
