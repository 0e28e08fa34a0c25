//! The list of all passes, to which a user of the library can add.

use crate::{Knob, Pass};
use std::fmt;

/// Each family lists its own passes.
const FAMILIES: &[&[Pass]] = &[
    crate::promote::PASSES,
    crate::combine::PASSES,
    crate::cfg::PASSES,
    crate::scalar::PASSES,
    crate::loops::PASSES,
    crate::addresses::PASSES,
    crate::numbering::PASSES,
    crate::correlated::PASSES,
    crate::memory::PASSES,
    crate::gpu::PASSES,
    crate::spaces::PASSES,
    crate::interprocedural::PASSES,
    crate::machine::PASSES,
    crate::inspect::PASSES,
];

/// The passes that pipelines and controls can name. The default holds the built-in ones.
#[derive(Clone, Debug)]
pub struct Registry {
    passes: Vec<Pass>,
}

impl Default for Registry {
    fn default() -> Registry {
        Registry {
            passes: FAMILIES.concat(),
        }
    }
}

impl Registry {
    /// Adds a pass. One that has the name of another takes its place, in the standard pipeline too.
    pub fn register(&mut self, pass: Pass) {
        match self.passes.iter_mut().find(|known| known.name == pass.name) {
            Some(known) => *known = pass,
            None => self.passes.push(pass),
        }
    }

    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    pub fn find(&self, name: &str) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.is_called(name))
    }

    pub fn find_knob(&self, name: &str) -> Option<&'static Knob> {
        self.passes
            .iter()
            .flat_map(|pass| pass.knobs)
            .find(|knob| knob.name == name)
    }
}

/// The table that `warpcc passes` prints.
impl fmt::Display for Registry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self
            .passes
            .iter()
            .map(|pass| pass.name.len())
            .max()
            .unwrap_or(0);
        for pass in &self.passes {
            let level = pass
                .lowest_level
                .map_or("off".to_owned(), |level| level.to_string());
            let (name, unit) = (pass.name, pass.run.unit());
            writeln!(
                out,
                "{name:width$}  {unit:9}  {level:3}  {}",
                pass.description
            )?;
            for Knob {
                name,
                default,
                description,
            } in pass.knobs
            {
                writeln!(
                    out,
                    "{:width$}  {:14}    -{name}={default}: {description}",
                    "", ""
                )?;
            }
        }
        Ok(())
    }
}
