//! `compare --check`: runs a file's launches from our PTX and from nvcc's, and compares the memory.

use super::{measure::Measured, peers};
use anyhow::{Context, bail};
use std::path::Path;
use warpcc::{Source, demangle};
use warpcc_launch::{Script, Tolerance, first_difference, simulate};

/// Says in the row of each kernel that the file launches whether the two agree, and notes what it reads.
pub fn check(
    file: &Path,
    [ours, theirs]: [&str; 2],
    tolerance: f64,
    measured: &mut Measured,
) -> anyhow::Result<()> {
    let Some(script) = Script::of_file(file, &Source::from(file).text()?)? else {
        return Ok(());
    };
    measured.files_read.extend(script.files());
    let options = warpcc_sim::Options::default();
    let theirs = simulate(theirs, &script, &options).context("with nvcc's PTX")?;
    let ours = simulate(ours, &script, &options).context("with warpcc's PTX")?;
    let difference = first_difference(
        &ours.buffers,
        &theirs.buffers,
        Tolerance {
            relative: tolerance,
            absolute: tolerance,
        },
    );
    let launched: Vec<_> = ours
        .reports
        .iter()
        .map(|(kernel, _)| demangle(&peers::without_file_marks(kernel)))
        .collect();
    for row in measured
        .rows
        .iter_mut()
        .filter(|row| launched.contains(&row.name))
    {
        row.agrees = Some(difference.is_none());
    }
    if let Some((buffer, mismatch)) = difference {
        bail!("`{buffer}` is not as nvcc's PTX leaves it: {mismatch}");
    }
    Ok(())
}
