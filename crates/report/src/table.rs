//! The report as a table for people: one row for each kernel, and a set of columns for each architecture.

use crate::{Compiler, Figures, Report, Row, geometric_mean};
use comfy_table::{CellAlignment, Table, presets};
use indexmap::{IndexMap, IndexSet};

type Column = (&'static str, fn(&Figures) -> String);

const COLUMNS: [Column; 8] = [
    ("registers", |figures| figures.registers.to_string()),
    ("spills", |figures| figures.spill_bytes.to_string()),
    ("stack", |figures| figures.stack_bytes.to_string()),
    ("shared", |figures| figures.shared_bytes.to_string()),
    ("SASS", |figures| figures.instructions.to_string()),
    ("occupancy", |figures| {
        figures
            .occupancy
            .map_or("-".to_owned(), |share| format!("{:.0}%", share * 100.0))
    }),
    ("limited by", |figures| {
        figures
            .occupancy_limited_by
            .clone()
            .unwrap_or("-".to_owned())
    }),
    ("compile ms", |figures| {
        format!("{:.1}", figures.compile_milliseconds)
    }),
];

/// The columns that name a kernel.
const LABEL_COLUMNS: usize = 2;

impl Report {
    pub fn text(&self) -> String {
        self.table(presets::NOTHING, |cell| cell.replace(char::is_control, " "))
    }

    pub fn markdown(&self) -> String {
        let escape = |character: char| match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => {
                format!("\\{character}")
            }
            _ if character.is_control() => " ".to_owned(),
            _ => character.to_string(),
        };
        self.table(presets::ASCII_MARKDOWN, |cell| {
            cell.chars().map(escape).collect()
        })
    }

    fn table(&self, preset: &str, escape: impl Fn(&str) -> String) -> String {
        let mut lines = self
            .cells()
            .into_iter()
            .map(|line| line.iter().map(|cell| escape(cell)).collect::<Vec<_>>());
        let mut table = Table::new();
        table
            .load_preset(preset)
            .set_header(lines.next().unwrap_or_default())
            .add_rows(lines);
        table
            .column_iter_mut()
            .skip(LABEL_COLUMNS)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        let paragraphs = std::iter::once(table.trim_fmt()).chain(self.summary());
        paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"
    }

    fn architectures(&self) -> IndexSet<&str> {
        self.rows.iter().map(|row| row.arch.as_str()).collect()
    }

    /// The heading, then a line for each kernel. A cell holds each compiler's figure.
    fn cells(&self) -> Vec<Vec<String>> {
        let (architectures, compilers) = (self.architectures(), self.compilers());
        let is_checked = self.rows.iter().any(|row| row.agrees.is_some());
        let mut heading = vec!["file".to_owned(), "kernel".to_owned()];
        for arch in &architectures {
            let prefix = if architectures.len() > 1 {
                format!("{arch} ")
            } else {
                String::new()
            };
            heading.extend(
                COLUMNS
                    .iter()
                    .map(|column| column.0)
                    .chain(is_checked.then_some("results"))
                    .map(|title| format!("{prefix}{title}")),
            );
        }
        let mut kernels: IndexMap<(&str, &str), Vec<&Row>> = IndexMap::new();
        self.rows.iter().for_each(|row| {
            kernels
                .entry((&row.file, &row.kernel))
                .or_default()
                .push(row)
        });
        let lines = kernels.values().map(|rows| {
            let mut line = vec![rows[0].file.clone(), rows[0].name.clone()];
            for &arch in &architectures {
                let row = rows.iter().find(|row| row.arch == arch);
                line.extend(
                    COLUMNS
                        .iter()
                        .map(|column| cell(row.copied(), &compilers, column.1)),
                );
                line.extend(is_checked.then(|| {
                    row.and_then(|row| row.agrees)
                        .map_or("-", |agrees| if agrees { "agree" } else { "DIFFER" })
                        .to_owned()
                }));
            }
            line
        });
        std::iter::once(heading).chain(lines).collect()
    }

    /// How to read the cells, then the geometric means.
    fn summary(&self) -> Vec<String> {
        let compilers = self.compilers();
        let names: Vec<&str> = compilers.iter().map(|compiler| compiler.name()).collect();
        let mut lines = vec![format!(
            "Each cell is {}. Spills, stack and shared memory are in bytes.",
            names.join(" / ")
        )];
        for arch in self.architectures() {
            lines.extend(
                compilers
                    .iter()
                    .filter(|&&peer| peer != Compiler::Warpcc)
                    .filter_map(|&peer| self.means(arch, peer)),
            );
        }
        lines
    }

    fn means(&self, arch: &str, peer: Compiler) -> Option<String> {
        let rows = self.rows.iter().filter(|row| row.arch == arch);
        let pairs: Vec<(&str, &Figures, &Figures)> = rows
            .filter_map(|row| Some((row.file.as_str(), row.warpcc.as_ref()?, row.figures(peer)?)))
            .collect();
        let ratio = |figure: fn(&Figures) -> u32| {
            geometric_mean(
                pairs
                    .iter()
                    .map(|pair| f64::from(figure(pair.1)) / f64::from(figure(pair.2))),
            )
        };
        let times: IndexMap<&str, f64> = pairs
            .iter()
            .map(|pair| {
                (
                    pair.0,
                    pair.1.compile_milliseconds / pair.2.compile_milliseconds,
                )
            })
            .collect();
        Some(format!(
            "{arch}, warpcc over {}, geometric mean of {} kernels: registers {:.3}, SASS instructions {:.3}, compile time {:.4}",
            peer.name(),
            pairs.len(),
            ratio(|figures| figures.registers)?,
            ratio(|figures| figures.instructions)?,
            geometric_mean(times.into_values())?,
        ))
    }
}

fn cell(row: Option<&Row>, compilers: &[Compiler], show: fn(&Figures) -> String) -> String {
    let figure = |&compiler: &Compiler| {
        row.and_then(|row| row.figures(compiler))
            .map_or("-".to_owned(), show)
    };
    compilers.iter().map(figure).collect::<Vec<_>>().join(" / ")
}
