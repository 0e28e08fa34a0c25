//! Branches, calls, barriers and the collectives of a warp.

use warpcc_ptx::{FunctionKind, Item, Opcode, Operand, Type};

use super::{Form, UNKNOWN};
use crate::decoder::{BAD_TARGET, Decoded, Decoder};
use crate::linker::Storage;
use crate::operands::BAD_OPERAND;
use crate::{Barrier, Call, Callee, Collective, Kind, Passed, Shuffle, Slot, Vote};

impl Decoder<'_, '_> {
    pub(super) fn branch(&mut self, form: &Form<'_>) -> Decoded {
        let uniform = form.has("uni");
        match form.operands {
            [Operand::Label(label)] => self.bare(Kind::Jump {
                target: self.jump_target(*label)?,
                uniform,
            }),
            [index, Operand::Label(table)] => {
                let labels = self.tables.get(table).ok_or(BAD_OPERAND)?;
                let targets = labels
                    .iter()
                    .map(|&label| self.jump_target(label))
                    .collect::<Decoded<_>>()?;
                let index = self.source(index, Type::U32)?;
                self.emit(Kind::JumpTable { targets, uniform }, &[], &[index]);
                Ok(())
            }
            _ => Err(BAD_TARGET.into()),
        }
    }

    pub(super) fn call(&mut self, form: &Form<'_>) -> Decoded {
        let (results, rest) = match form.operands {
            [Operand::List(results), rest @ ..] => (&results[..], rest),
            rest => (&[][..], rest),
        };
        let (target, arguments) = match rest {
            [target, Operand::List(arguments), ..] => (target, &arguments[..]),
            [target, ..] => (target, &[][..]),
            [] => return Err(BAD_OPERAND.into()),
        };
        let callee = match *target {
            Operand::Symbol(name, _) => self.callee(self.function.text(name))?,
            _ => self.any_callee(),
        };
        let pointer = self.source(target, Type::U64)?;
        let arguments = arguments
            .iter()
            .map(|argument| self.passed(argument, false))
            .collect::<Decoded<_>>()?;
        let results = results
            .iter()
            .map(|result| self.passed(result, true))
            .collect::<Decoded<_>>()?;
        self.emit(
            Kind::Call(Box::new(Call {
                callee,
                arguments,
                results,
            })),
            &[],
            &[pointer],
        );
        Ok(())
    }

    fn is_callable(&self, item: usize) -> bool {
        matches!(&self.linker.module.items[item], Item::Function(function)
            if function.kind == FunctionKind::Func && !function.is_declaration())
    }

    fn callee(&mut self, name: &str) -> Decoded<Callee> {
        if let Some(item) = self
            .linker
            .symbols
            .item(name)
            .filter(|&item| self.is_callable(item))
        {
            return Ok(Callee::Routine(self.linker.routine(item)));
        }
        match name {
            "vprintf" => Ok(Callee::Printf),
            "malloc" | "__cuda_syscall_aligned_malloc" => Ok(Callee::Malloc),
            "free" => Ok(Callee::Free),
            "__assertfail" => Ok(Callee::AssertFail),
            _ => Err(format!("`{name}` is not defined in this file")),
        }
    }

    /// A call through a pointer may reach any device function.
    fn any_callee(&mut self) -> Callee {
        for item in 0..self.linker.module.items.len() {
            if self.is_callable(item) {
                self.linker.routine(item);
            }
        }
        Callee::Pointer
    }

    fn passed(&mut self, operand: &Operand, is_result: bool) -> Decoded<Passed> {
        if let Operand::Symbol(name, _) = *operand
            && let Storage::Frame { offset, size } = self.storage(self.function.text(name))?
        {
            return Ok(Passed::Frame { offset, size });
        }
        if is_result {
            self.result(operand)
        } else {
            self.source(operand, Type::B64)
        }
        .map(Passed::Slot)
    }

    pub(super) fn barrier(&mut self, form: &Form<'_>) -> Decoded {
        if form.has("warp") {
            let members = self.source(form.operand(0)?, Type::B32)?;
            self.emit(Kind::Collective(Collective::Sync), &[], &[members, members]);
            return Ok(());
        }
        // Each block is a cluster of its own, so waiting for the cluster is waiting for the block.
        if form.has("cluster") && form.has("arrive") {
            return self.bare(Kind::Nothing);
        }
        let reduction =
            form.choose(&[("popc", Vote::Count), ("and", Vote::All), ("or", Vote::Any)]);
        let (result, operands, predicate) = match (reduction, form.operands) {
            (Some(_), [result, operands @ .., predicate]) => {
                (self.result(result)?, operands, Some(predicate))
            }
            (_, operands) => (Slot::SINK, operands, None),
        };
        let aligned = form.opcode == Opcode::Bar || form.has("aligned");
        let sources = [
            self.source_or(operands.first(), 0)?,
            self.source_or(operands.get(1), 0)?,
            self.source_or(predicate, 0)?,
        ];
        self.emit(
            Kind::Barrier(Barrier {
                waits: !form.has("arrive"),
                aligned,
                reduction,
            }),
            &[result],
            &sources,
        );
        Ok(())
    }

    pub(super) fn collective(&mut self, form: &Form<'_>) -> Decoded {
        let results = self.result_pair(form.operand(0)?)?;
        if form.opcode == Opcode::Activemask {
            self.emit(Kind::ActiveMask, &results[..1], &[]);
            return Ok(());
        }
        let (collective, count) = collective_of(form)?;
        let mut sources = self.sources(form, count + usize::from(form.has("sync")), Type::B32)?;
        // Before sm_70 these had no `.sync`, and took whichever lanes were active.
        if !form.has("sync") {
            let active = self.temporary();
            self.emit(Kind::ActiveMask, &[active], &[]);
            sources.push(active);
        }
        sources.rotate_right(1);
        if count == 0 {
            sources.push(sources[0]);
        }
        self.emit(Kind::Collective(collective), &results, &sources);
        Ok(())
    }
}

/// The collective, and how many operands it reads besides the mask.
fn collective_of(form: &Form<'_>) -> Decoded<(Collective, usize)> {
    let shuffles = [
        ("up", Shuffle::Up),
        ("down", Shuffle::Down),
        ("bfly", Shuffle::Butterfly),
        ("idx", Shuffle::Index),
    ];
    let votes = [
        ("all", Vote::All),
        ("any", Vote::Any),
        ("uni", Vote::Uniform),
        ("ballot", Vote::Ballot),
    ];
    form.allow_only(&[])?;
    Ok(match form.opcode {
        Opcode::Shfl => (Collective::Shuffle(form.require(&shuffles)?), 3),
        Opcode::Vote => (Collective::Vote(form.require(&votes)?), 1),
        Opcode::Match if form.has("any") => (Collective::MatchAny(form.ty(0)?), 1),
        Opcode::Match => (Collective::MatchAll(form.ty(0)?), 1),
        Opcode::Redux => (Collective::Reduce(form.combiner(form.ty(0)?)?), 1),
        Opcode::Elect => (Collective::Elect, 0),
        _ => return Err(UNKNOWN.into()),
    })
}
