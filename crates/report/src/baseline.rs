//! Baselines: saved registers and spills, against which a later run is checked.
//!
//! Users keep these files in their repositories, so every format that has been released stays readable.

use crate::Report;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    format_version: u64,
    kernels: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    file: String,
    kernel: String,
    arch: String,
    registers: u32,
    spill_bytes: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("it is not a baseline: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error(
        "it has format version {0}, and this warpcc reads version {FORMAT_VERSION}; a later warpcc may read it"
    )]
    UnknownVersion(u64),
    #[error(
        "it has none of these kernels; compare the same paths, from the same folder, with the same -arch"
    )]
    NothingInCommon,
}

impl Baseline {
    /// warpcc's figures in `report`.
    pub fn of(report: &Report) -> Baseline {
        let entries = report.rows.iter().filter_map(|row| {
            let figures = row.warpcc.as_ref()?;
            Some(Entry {
                file: portable_path(&row.file),
                kernel: row.kernel.clone(),
                arch: row.arch.clone(),
                registers: figures.registers,
                spill_bytes: figures.spill_bytes,
            })
        });
        Baseline {
            format_version: FORMAT_VERSION,
            kernels: entries.collect(),
        }
    }

    pub fn parse(text: &str) -> Result<Baseline, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        match serde_json::from_str::<Versioned>(text)?.format_version {
            FORMAT_VERSION => Ok(serde_json::from_str(text)?),
            other => Err(BaselineError::UnknownVersion(other)),
        }
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a baseline is plain data") + "\n"
    }

    /// A sentence for each figure that has grown. A kernel that is new has nothing to grow from.
    pub fn regressions(&self, report: &Report) -> Result<Vec<String>, BaselineError> {
        let saved: HashMap<_, &Entry> = self
            .kernels
            .iter()
            .map(|entry| ((entry.file.clone(), &entry.kernel, &entry.arch), entry))
            .collect();
        let pairs = report.rows.iter().filter_map(|row| {
            Some((
                row,
                row.warpcc.as_ref()?,
                *saved.get(&(portable_path(&row.file), &row.kernel, &row.arch))?,
            ))
        });
        let pairs: Vec<_> = pairs.collect();
        if pairs.is_empty() && !self.kernels.is_empty() {
            return Err(BaselineError::NothingInCommon);
        }
        let sentences = pairs.into_iter().flat_map(|(row, now, before)| {
            let figures = [
                ("registers", before.registers, now.registers),
                ("spilt bytes", before.spill_bytes, now.spill_bytes),
            ];
            let grown = figures.into_iter().filter(|figure| figure.2 > figure.1);
            grown.map(move |(what, from, to)| {
                format!(
                    "{}: `{}` on {}: {what} grew from {from} to {to}",
                    row.file, row.name, row.arch
                )
            })
        });
        Ok(sentences.collect())
    }
}

/// The same on every system, however the folder was written.
fn portable_path(path: &str) -> String {
    path.split(['/', '\\'])
        .enumerate()
        .filter(|&(index, part)| part != "." && (index == 0 || !part.is_empty()))
        .map(|part| part.1)
        .collect::<Vec<_>>()
        .join("/")
}
