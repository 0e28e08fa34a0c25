//! Where our own time goes: by phase, and within the optimiser, by pass.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use warpcc::opt::{Pipeline, Registry, optimize};
use warpcc::{Listing, Options, Source, Unit};

const RUNS: usize = 10;
const PASSES_SHOWN: usize = 15;

type Times = BTreeMap<&'static str, Duration>;

pub fn report(files: &[PathBuf]) -> anyhow::Result<()> {
    let controls = vec!["-time-passes".to_owned(), "-opt-threads=1".to_owned()];
    let options = Options {
        arch: "sm_90".parse()?,
        pass_controls: controls,
        ..Options::default()
    };
    let (mut phases, mut passes) = (Times::new(), Times::new());
    warpcc::on_large_stack(|| {
        for file in files
            .iter()
            .flat_map(|file| std::iter::repeat_n(file, RUNS))
        {
            // A file that does not compile has been named already.
            _ = measure(&file.into(), &options, &mut phases, &mut passes);
        }
    });
    let total = phases.values().sum();
    print_shares("phase", &phases, total);
    print_shares("pass", &passes, total);
    Ok(())
}

fn measure(
    source: &Source,
    options: &Options,
    phases: &mut Times,
    passes: &mut Times,
) -> anyhow::Result<()> {
    let preprocessing = timed(|| Unit::list(source, options, Listing::Preprocessed)).1;
    let (unit, reading) = timed(|| Unit::read(source, options));
    let (mut unit, registry) = (unit?, Registry::default());
    let optimizer = unit.optimizer_options(&registry)?;
    let pipeline = Pipeline::new(&registry, &optimizer)?;
    let (report, optimizing) = timed(|| optimize(&mut unit.module, &pipeline, &optimizer));
    let (tree, selecting) = timed(|| unit.ptx_tree());
    let printing = timed(|| tree.map(|tree| tree.to_text())).1;
    let times = [
        ("preprocess", preprocessing),
        (
            "parse, check and lower",
            reading.saturating_sub(preprocessing),
        ),
        ("optimise", optimizing),
        ("select instructions", selecting),
        ("print PTX", printing),
    ];
    times
        .into_iter()
        .for_each(|(phase, time)| *phases.entry(phase).or_default() += time);
    report
        .timings
        .into_iter()
        .for_each(|(pass, timing)| *passes.entry(pass).or_default() += timing.time);
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

fn print_shares(heading: &str, times: &Times, total: Duration) {
    let mut times: Vec<_> = times.iter().collect();
    times.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    println!("{heading:40} share of the time inside the process");
    for (name, time) in times.into_iter().take(PASSES_SHOWN) {
        println!("{name:40} {:5.1}%", 100.0 * time.div_duration_f64(total));
    }
    println!();
}
