//! Predication: a branch around one write to memory becomes a guard on the write.
//!
//! ```text
//!     @!%p bra L;
//!     st.global.f32 [%rd1], %f1;          @%p st.global.f32 [%rd1], %f1;
//! L:
//! ```
//!
//! The same threads write, so nothing is speculated. Longer blocks keep their branch: ptxas
//! predicates those where it pays, and gives more registers to arithmetic that comes guarded already.

use crate::machine::{Edge, Exit, Item, MachineBlock};
use warpcc_ptx::{Guard, Instruction, Opcode, Statement};

/// The phis' moves have to be settled. A block whose code has moved is left empty, and unreached.
pub fn guard_lone_writes(blocks: &mut [MachineBlock]) {
    let mut entries = Vec::new();
    for side in 1..blocks.len() {
        let Some((guard, join)) = guard_for(blocks, side) else {
            continue;
        };
        if entries.is_empty() {
            entries = count_entries(blocks);
        }
        if entries[side] > 1 {
            continue;
        }
        let mut code = std::mem::take(&mut blocks[side].code);
        for item in &mut code {
            if let Item::Effect(write) | Item::Definition(write) = item {
                write.guard = Some(guard);
            }
        }
        let head = &mut blocks[side - 1];
        head.code.append(&mut code);
        head.exit = Exit::Jump(Edge {
            target: join,
            moves: Vec::new(),
        });
    }
}

/// If the block before `side` only decides whether its one write happens: when it does, and where both go on.
fn guard_for(blocks: &[MachineBlock], side: usize) -> Option<(Guard, usize)> {
    let (
        Exit::Branch {
            guard,
            early_moves,
            edges,
            ..
        },
        Exit::Jump(onward),
    ) = (&blocks[side - 1].exit, &blocks[side].exit)
    else {
        return None;
    };
    let taken = edges.iter().position(|edge| edge.target == side)?;
    let has_moves = !early_moves.is_empty()
        || edges
            .iter()
            .chain([onward])
            .any(|edge| !edge.moves.is_empty());
    let rejoins = edges[1 - taken].target == onward.target && onward.target > side;
    let guard = Guard {
        negated: guard.negated ^ (taken == 1),
        ..*guard
    };
    (rejoins && !has_moves && is_lone_write(&blocks[side].code)).then_some((guard, onward.target))
}

fn is_lone_write(code: &[Item]) -> bool {
    let mut items = code
        .iter()
        .filter(|item| !matches!(item, Item::Directive(Statement::Location(_))));
    matches!(
        (items.next(), items.next()),
        (
            Some(
                Item::Effect(Instruction {
                    opcode: Opcode::St,
                    ..
                }) | Item::Definition(Instruction {
                    opcode: Opcode::Atom,
                    ..
                })
            ),
            None
        )
    )
}

/// How many edges lead to each block.
fn count_entries(blocks: &[MachineBlock]) -> Vec<u32> {
    let mut entries = vec![0; blocks.len()];
    for edge in blocks.iter().flat_map(|block| block.exit.edges()) {
        entries[edge.target] += 1;
    }
    entries
}
