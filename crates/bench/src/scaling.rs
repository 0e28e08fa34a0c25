//! Whether time and memory grow in step with the input.

use crate::{axes::AXES, process};
use std::path::Path;

const SCALES: [usize; 3] = [1, 10, 100];

pub fn report(warpcc: &Path, filter: &str) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("generated.cu");
    println!(
        "{:26} {:>6} {:>10} {:>19} {:>19}",
        "axis", "usual", "ms at 100x", "time 10/1, 100/10", "memory 10/1, 100/10"
    );
    for axis in AXES.iter().filter(|axis| axis.name.contains(filter)) {
        let mut costs = Vec::new();
        for scale in SCALES {
            std::fs::write(&file, (axis.generate)(axis.usual_size * scale))?;
            costs.push(process::compile(
                warpcc,
                &["--threads=1".to_owned()],
                &file,
                if scale == 100 { 3 } else { 9 },
            )?);
        }
        let growth = |figure: fn(&process::Cost) -> f64| {
            format!(
                "{:9.1} {:9.1}",
                figure(&costs[1]) / figure(&costs[0]),
                figure(&costs[2]) / figure(&costs[1])
            )
        };
        println!(
            "{:26} {:6} {:10.1} {} {}",
            axis.name,
            axis.usual_size,
            costs[2].seconds * 1e3,
            growth(|cost| cost.seconds),
            growth(|cost| cost.bytes)
        );
    }
    Ok(())
}
