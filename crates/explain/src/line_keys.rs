//! Tells the lines of a function apart from one snapshot to the next, which is how the page finds its diff.
//!
//! The text cannot serve, since one new value changes the numbers of all that follow. A line's key
//! comes from the ids in it, and is carried over when the pass manager changes those.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use warpcc_ir::print::{self, Line};
use warpcc_ir::{Function, Symbols};

#[derive(Default)]
pub struct LineKeys {
    /// How often the function has been renumbered, after which an id stands for something else.
    renumberings: u32,
    /// The key that each line had before the latest renumbering, by its hash since.
    carried: FxHashMap<u32, u32>,
}

impl LineKeys {
    pub fn of(&self, func: &Function, lines: &[Line]) -> Vec<u32> {
        let key = |hash| self.carried.get(&hash).copied().unwrap_or(hash);
        self.hashes(func, lines).map(key).collect()
    }

    /// Call this with a function that is about to be renumbered.
    pub fn carry_over(&mut self, func: &Function, symbols: &Symbols) {
        let keys = self.of(func, &print::function_lines(func, symbols));
        let mut renumbered = func.clone();
        renumbered.compact();
        self.renumberings += 1;
        let lines = print::function_lines(&renumbered, symbols);
        self.carried = self.hashes(&renumbered, &lines).zip(keys).collect();
    }

    fn hashes(&self, func: &Function, lines: &[Line]) -> impl Iterator<Item = u32> {
        let hash = |(index, line): (usize, &Line)| match line.inst {
            Some(inst) => FxBuildHasher.hash_one((
                self.renumberings,
                inst,
                func.parent(inst),
                func.view(inst),
                func.ty(inst),
                func.flags(inst),
                func.targets(inst),
            )),
            // A label, and the blank line ahead of it, belong to the block that follows.
            None => {
                let next = lines[index..].iter().find_map(|next| next.inst);
                let block = next.map(|inst| func.parent(inst));
                FxBuildHasher.hash_one((line.text.is_empty(), index == 0, block))
            }
        };
        let hashes = lines.iter().enumerate().map(hash);
        hashes.map(|hash| (hash >> 32 ^ hash) as u32)
    }
}
