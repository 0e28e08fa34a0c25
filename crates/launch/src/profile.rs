//! Sums a launch's counts by source line, and shows them as a table or as JSON.

use std::collections::BTreeMap;

use comfy_table::{CellAlignment, Table, presets};
use serde_json::{Value, json};
use warpcc_sim::{Counts, Report};

use crate::SourceLines;
use crate::names::plain_name;

/// A line of source is cut to this many characters in the table.
const SOURCE_WIDTH: usize = 60;

/// What each line of a kernel did in one launch.
pub struct Profile {
    kernel: String,
    /// By file and line. PTX with no line information is its own source.
    pub lines: BTreeMap<(String, u32), Counts>,
}

impl Profile {
    pub fn new(kernel: &str, report: &Report, sources: &SourceLines) -> Self {
        let mut lines = BTreeMap::new();
        for (place, counts) in &report.profile {
            *lines.entry(sources.file_and_line(place)).or_default() += *counts;
        }
        Self {
            kernel: kernel.into(),
            lines,
        }
    }

    pub fn total(&self) -> Counts {
        let mut total = Counts::default();
        self.lines.values().for_each(|&counts| total += counts);
        total
    }

    pub fn json(&self) -> Value {
        let object = |counts: &Counts| {
            json!({
                "instructions": counts.warp_instructions,
                "thread_instructions": counts.thread_instructions,
                "divergent_branches": counts.divergent_branches,
                "global_sectors": counts.global_sectors,
                "ideal_sectors": counts.ideal_sectors,
                "shared_accesses": counts.shared_accesses,
                "bank_conflicts": counts.bank_conflicts,
            })
        };
        let lines = self.lines.iter().map(|((file, line), counts)| {
            let mut entry = object(counts);
            entry["file"] = json!(file);
            entry["line"] = json!(line);
            entry
        });
        json!({ "kernel": self.kernel, "lines": lines.collect::<Vec<_>>(), "total": object(&self.total()) })
    }

    pub fn table(&self, sources: &mut SourceLines) -> String {
        let row = |title: String, counts: &Counts, source: &str| {
            let blank_if = |is_blank: bool, count: u64| {
                if is_blank {
                    String::new()
                } else {
                    count.to_string()
                }
            };
            [
                title,
                counts.warp_instructions.to_string(),
                blank_if(counts.divergent_branches == 0, counts.divergent_branches),
                blank_if(counts.global_sectors == 0, counts.global_sectors),
                blank_if(counts.global_sectors == 0, counts.ideal_sectors),
                blank_if(counts.shared_accesses == 0, counts.shared_accesses),
                blank_if(counts.shared_accesses == 0, counts.bank_conflicts),
                source.chars().take(SOURCE_WIDTH).collect(),
            ]
        };
        let mut table = Table::new();
        table.load_preset(presets::NOTHING);
        table.set_header([
            "line",
            "instructions",
            "divergent",
            "sectors",
            "ideal",
            "shared",
            "conflicts",
            "",
        ]);
        for ((file, line), counts) in &self.lines {
            table.add_row(row(
                sources.label(file, *line),
                counts,
                sources.text(file, *line),
            ));
        }
        table.add_row(row("total".into(), &self.total(), ""));
        table
            .column_iter_mut()
            .take(7)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        format!("{}\n{}\n", plain_name(&self.kernel), table.trim_fmt())
    }
}
