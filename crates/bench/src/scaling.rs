//! Whether time and memory grow in step with the input.

use crate::{
    axes::{AXES, Axis},
    process,
};
use std::path::Path;

const SCALES: [usize; 3] = [1, 10, 100];
const ROUNDS: usize = 7;

pub fn report(warpcc: &Path, filter: &str) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    println!(
        "{:26} {:>6} {:>10} {:>19} {:>19}",
        "axis", "usual", "ms at 100x", "time 10/1, 100/10", "memory 10/1, 100/10"
    );
    for axis in AXES.iter().filter(|axis| axis.name.contains(filter)) {
        let costs = measure(warpcc, axis, scratch.path())?;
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

/// The median round of each scale. The scales take turns, so that a slow spell of the machine falls on all.
fn measure(warpcc: &Path, axis: &Axis, folder: &Path) -> anyhow::Result<[process::Cost; 3]> {
    let files = SCALES.map(|scale| folder.join(format!("{scale}.cu")));
    for (file, scale) in files.iter().zip(SCALES) {
        std::fs::write(file, (axis.generate)(axis.usual_size * scale))?;
    }
    let mut rounds = SCALES.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (file, costs) in files.iter().zip(&mut rounds) {
            costs.push(process::compile(
                warpcc,
                &["--threads=1".to_owned()],
                file,
                1,
            )?);
        }
    }
    Ok(rounds.map(|mut costs| {
        costs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        costs.swap_remove(ROUNDS / 2)
    }))
}
