//! The report as CSV: one record for each kernel and architecture.

use crate::{Figures, Report};

type Field = (&'static str, fn(&Figures) -> String);

const FIELDS: [Field; 8] = [
    ("registers", |figures| figures.registers.to_string()),
    ("spill_bytes", |figures| figures.spill_bytes.to_string()),
    ("stack_bytes", |figures| figures.stack_bytes.to_string()),
    ("shared_bytes", |figures| figures.shared_bytes.to_string()),
    ("instructions", |figures| figures.instructions.to_string()),
    ("occupancy", |figures| {
        figures
            .occupancy
            .map(|share| share.to_string())
            .unwrap_or_default()
    }),
    ("occupancy_limited_by", |figures| {
        figures.occupancy_limited_by.clone().unwrap_or_default()
    }),
    ("compile_milliseconds", |figures| {
        format!("{:.3}", figures.compile_milliseconds)
    }),
];

impl Report {
    pub fn csv(&self) -> String {
        let compilers = self.compilers();
        let columns = || {
            compilers
                .iter()
                .flat_map(|&compiler| FIELDS.map(|field| (compiler, field)))
        };
        let heading = ["file", "kernel", "name", "arch", "block_size", "agrees"]
            .map(str::to_owned)
            .into_iter();
        let heading: Vec<String> = heading
            .chain(columns().map(|(compiler, field)| format!("{}_{}", compiler.name(), field.0)))
            .collect();
        let records = self.rows.iter().map(|row| {
            let labels = [&row.file, &row.kernel, &row.name, &row.arch].map(|text| as_text(text));
            let facts = [
                row.block_size.to_string(),
                row.agrees
                    .map(|agrees| agrees.to_string())
                    .unwrap_or_default(),
            ];
            let figures = columns()
                .map(|(compiler, field)| row.figures(compiler).map(field.1).unwrap_or_default());
            labels.into_iter().chain(facts).chain(figures).collect()
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in std::iter::once(heading).chain(records) {
            writer
                .write_record(record)
                .expect("every record has the heading's length");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any bytes")).into_owned()
    }
}

/// A spreadsheet would run a file name such as `=1+1.cu` as a formula.
fn as_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
