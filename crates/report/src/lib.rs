//! What `warpcc compare` found, and every form that it is shown in. Nothing here runs a compiler.
//!
//! A [`Report`] is a list of [`Row`]s, and each module adds one form of it.

mod baseline;
mod chart;
mod spreadsheet;
mod table;

pub use baseline::{Baseline, BaselineError};

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compiler {
    Warpcc,
    Nvcc,
    Clang,
}

impl Compiler {
    pub const ALL: [Compiler; 3] = [Compiler::Warpcc, Compiler::Nvcc, Compiler::Clang];

    pub fn name(self) -> &'static str {
        match self {
            Compiler::Warpcc => "warpcc",
            Compiler::Nvcc => "nvcc",
            Compiler::Clang => "clang",
        }
    }
}

/// What ptxas made of one compiler's PTX for one kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    pub registers: u32,
    pub spill_bytes: u32,
    pub stack_bytes: u32,
    pub shared_bytes: u32,
    pub instructions: u32,
    /// From 0 to 1; `None` for a GPU whose resources are not known.
    pub occupancy: Option<f64>,
    pub occupancy_limited_by: Option<String>,
    /// From source to PTX, for the whole file.
    pub compile_milliseconds: f64,
}

/// One kernel on one architecture. A compiler that is absent, or that lacks the kernel, has `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    pub file: String,
    /// Mangled.
    pub kernel: String,
    /// Demangled.
    pub name: String,
    pub arch: String,
    /// The threads in a block that occupancy is worked out for.
    pub block_size: u32,
    pub warpcc: Option<Figures>,
    pub nvcc: Option<Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clang: Option<Figures>,
    /// Whether the two gave the same results in the simulator, if that was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agrees: Option<bool>,
}

impl Row {
    pub fn figures(&self, compiler: Compiler) -> Option<&Figures> {
        match compiler {
            Compiler::Warpcc => self.warpcc.as_ref(),
            Compiler::Nvcc => self.nvcc.as_ref(),
            Compiler::Clang => self.clang.as_ref(),
        }
    }

    pub fn figures_mut(&mut self, compiler: Compiler) -> &mut Option<Figures> {
        match compiler {
            Compiler::Warpcc => &mut self.warpcc,
            Compiler::Nvcc => &mut self.nvcc,
            Compiler::Clang => &mut self.clang,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub rows: Vec<Row>,
}

impl Report {
    /// Those that have figures for at least one kernel.
    pub fn compilers(&self) -> Vec<Compiler> {
        let has_figures =
            |&compiler: &Compiler| self.rows.iter().any(|row| row.figures(compiler).is_some());
        Compiler::ALL.into_iter().filter(has_figures).collect()
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(&self.rows).expect("rows are plain data") + "\n"
    }
}

/// `None` if there is no ratio to take the mean of.
pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<f64> = ratios
        .into_iter()
        .map(f64::ln)
        .filter(|logarithm| logarithm.is_finite())
        .collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

#[cfg(test)]
mod tests;
