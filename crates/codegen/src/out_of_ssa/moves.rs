//! Turns moves that happen at the same time into moves that happen one after another.
//!
//! A move can go once no other move still has to read its destination. If none can go, the rest
//! form cycles, and each is broken by saving one register in a temporary.

use crate::machine::Move;
use rustc_hash::FxHashMap;
use warpcc_ptx::{Function, Instruction, Opcode, Operand, Register};

pub fn write_in_sequence(mut moves: Vec<Move>, output: &mut Function) {
    moves.retain(|step| step.source() != Some(step.to));
    let mut readers: FxHashMap<Register, usize> = FxHashMap::default();
    for source in moves.iter().filter_map(Move::source) {
        *readers.entry(source).or_default() += 1;
    }
    let mut pending: FxHashMap<Register, &Move> =
        moves.iter().map(|step| (step.to, step)).collect();

    for step in &moves {
        // Each move that goes may free the one that writes its source.
        let mut next = Some(step.to);
        while let Some(to) = next.filter(|to| readers.get(to).is_none_or(|&count| count == 0))
            && let Some(step) = pending.remove(&to)
        {
            write(output, to, step.from.clone());
            next = step.source();
            if let Some(source) = next {
                readers.entry(source).and_modify(|count| *count -= 1);
            }
        }
    }

    for start in moves.iter().map(|step| step.to) {
        if !pending.contains_key(&start) {
            continue;
        }
        let saved = output.new_register(output.register_type(start));
        write(output, saved, start.into());
        let mut to = start;
        while let Some(from) = pending.remove(&to).and_then(Move::source) {
            write(output, to, if from == start { saved } else { from }.into());
            to = from;
        }
    }
}

fn write(output: &mut Function, to: Register, from: Operand) {
    output.push(
        Instruction::new(Opcode::Mov)
            .with(output.register_type(to))
            .arg(to)
            .arg(from),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpcc_ptx::{FunctionKind, Type};

    #[test]
    fn every_assignment_among_four_registers_happens_as_if_at_once() {
        for choice in 0..4usize.pow(4) {
            let mut function = Function::new(FunctionKind::Func, "f");
            let registers = [(); 4].map(|()| function.new_register(Type::B32));
            let source_of = |index: usize| registers[choice >> (2 * index) & 3];
            let moves = (0..4).map(|index| Move {
                to: registers[index],
                from: source_of(index).into(),
            });
            write_in_sequence(moves.collect(), &mut function);

            let mut holds: FxHashMap<Register, Register> = registers
                .iter()
                .map(|&register| (register, register))
                .collect();
            for instruction in function.instructions() {
                let [Operand::Register(to), Operand::Register(from)] = instruction.operands[..]
                else {
                    panic!("{instruction:?} is not a move between registers");
                };
                holds.insert(to, holds[&from]);
            }
            for (index, register) in registers.iter().enumerate() {
                assert_eq!(holds[register], source_of(index), "assignment {choice:#b}");
            }
        }
    }
}
