//! A kernel as it is launched, and the way back from its operations and threads to what the user wrote.

use warpcc_ptx::{Function, Instruction, Item, Module, Statement};
use warpcc_sim_decode::{Program, Site};

use crate::{Launch, Options, Place, ThreadId};

/// What stays the same throughout a launch.
pub struct Kernel<'a> {
    pub module: &'a Module,
    pub program: &'a Program,
    pub launch: &'a Launch,
    pub options: &'a Options,
}

/// The index in three dimensions of the `linear`th thread or block.
pub fn unflatten(linear: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = sizes.map(u64::from);
    [
        linear % width,
        linear / width % height,
        linear / width / height,
    ]
    .map(|index| index as u32)
}

impl<'a> Kernel<'a> {
    pub fn thread_id(&self, block: u64, thread: usize) -> ThreadId {
        ThreadId {
            thread: unflatten(thread as u64, self.launch.block),
            block: unflatten(block, self.launch.grid),
        }
    }

    /// The function that an operation is in, and its instruction unless it is an implied `ret`.
    pub fn origin(&self, pc: u32) -> (&'a Site, &'a Function, Option<&'a Instruction>) {
        let site = &self.program.sites[self.program.ops[pc as usize].site as usize];
        let Item::Function(function) = &self.module.items[site.function] else {
            unreachable!("only functions are decoded")
        };
        match function.body.get(site.statement) {
            Some(Statement::Instruction(instruction)) => (site, function, Some(instruction)),
            _ => (site, function, None),
        }
    }

    pub fn place(&self, pc: u32) -> Place {
        let (site, function, instruction) = self.origin(pc);
        let source = site.position.and_then(|position| {
            let file = self
                .module
                .files
                .iter()
                .find(|file| file.index == position.file)?;
            Some((file.path.clone(), position.line))
        });
        let mut text = String::new();
        if let Some(instruction) = instruction {
            function.write_instruction(&mut text, instruction);
        }
        let ptx_line = instruction.map_or(0, |instruction| instruction.line);
        Place {
            source,
            ptx_line,
            instruction: text.replace(" \t", " "),
        }
    }
}
