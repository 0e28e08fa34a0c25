//! What a pass is: a plain function, with a name and a description.

use crate::{Changed, Context, ModuleContext, OptLevel};
use warpcc_ir::{Block, FuncId, Function, Module};

pub type ModulePass = fn(&mut Module, &mut ModuleContext) -> Changed;

/// Runs on each set of functions that call one another, callees first. It may read any body, and
/// change the bodies and declarations of the members.
pub type ComponentPass = fn(&mut Module, &[FuncId], &mut ModuleContext) -> Changed;

/// May run on several functions at once, so it changes nothing but the body that it is given.
pub type FunctionPass = fn(&mut Function, &mut Context) -> Changed;

/// Runs on each loop, innermost first, in simplified LCSSA form. A loop is named by its header.
pub type LoopPass = fn(&mut Function, Block, &mut Context) -> Changed;

/// Guesses, at a small part of a pass's cost, whether it would find what the passes before it did not.
pub type QuickLook = fn(&Function, &mut Context) -> bool;

/// A pass's entry point, and so the unit that it works on.
#[derive(Clone, Copy, Debug)]
pub enum Run {
    Module(ModulePass),
    Component(ComponentPass),
    Function(FunctionPass),
    Loop(LoopPass),
}

impl Run {
    pub fn unit(self) -> &'static str {
        match self {
            Run::Module(_) => "module",
            Run::Component(_) => "component",
            Run::Function(_) => "function",
            Run::Loop(_) => "loop",
        }
    }
}

/// An entry of the [`Registry`](crate::Registry).
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub name: &'static str,
    /// A short name that the controls accept too.
    pub alias: Option<&'static str>,
    /// One sentence on what it does.
    pub description: &'static str,
    pub run: Run,
    /// The standard pipeline runs it from this level; with `None`, only under `-enable-NAME`.
    pub lowest_level: Option<OptLevel>,
    pub knobs: &'static [Knob],
    /// A second run straight after the first would find nothing, so the manager may skip it.
    pub is_idempotent: bool,
    /// Has a say in whether it runs where a pipeline says `NAME?`.
    pub quick_look: Option<QuickLook>,
}

impl Pass {
    /// A pass that the standard pipeline runs from `-O1`, once it has a place there.
    pub const fn new(name: &'static str, run: Run, description: &'static str) -> Pass {
        Pass {
            name,
            alias: None,
            description,
            run,
            lowest_level: Some(OptLevel::O1),
            knobs: &[],
            is_idempotent: false,
            quick_look: None,
        }
    }

    pub const fn from_level(mut self, level: OptLevel) -> Pass {
        self.lowest_level = Some(level);
        self
    }

    pub const fn off_by_default(mut self) -> Pass {
        self.lowest_level = None;
        self
    }

    pub const fn also_called(mut self, alias: &'static str) -> Pass {
        self.alias = Some(alias);
        self
    }

    pub const fn with_knobs(mut self, knobs: &'static [Knob]) -> Pass {
        self.knobs = knobs;
        self
    }

    pub const fn idempotent(mut self) -> Pass {
        self.is_idempotent = true;
        self
    }

    pub const fn with_quick_look(mut self, look: QuickLook) -> Pass {
        self.quick_look = Some(look);
        self
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.alias == Some(name)
    }

    /// Whether the output cannot be generated without it, so that bisection leaves it in.
    pub fn is_required(&self) -> bool {
        self.lowest_level == Some(OptLevel::O0)
    }
}

/// A number that tunes a pass, set with `-NAME=N`. A switch is a knob that is 0 or 1, and can also
/// be written `-NAME`, `-NAME=true` or `-NAME=false`.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    pub name: &'static str,
    pub default: u64,
    pub description: &'static str,
}
