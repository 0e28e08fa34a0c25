//! `warpcc compare`: what each kernel costs when we compile it, and when nvcc does.

mod check;
mod measure;
mod peers;

use crate::console::{self, Console, Reported};
use crate::{interrupt, outputs};
use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use measure::{Measured, Measurer};
use std::path::{Path, PathBuf};
use warpcc::flags::Flags;
use warpcc::{Arch, Diagnostic, Options, Source};
use warpcc_report::{Baseline, Report, Row};
use warpcc_toolkit::Program;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// CUDA files, or folders to search for them
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// Add a column for clang
    #[arg(long)]
    clang: bool,
    /// Run each file's `// run:` launches from both compilers' PTX in the simulator, and compare the memory
    #[arg(long)]
    check: bool,
    /// The error that --check allows a float, both relative and absolute
    #[arg(long, default_value_t = 1e-4, requires = "check")]
    tolerance: f64,
    /// Print an array of objects
    #[arg(long, group = "form")]
    json: bool,
    /// Print comma-separated values
    #[arg(long, group = "form")]
    csv: bool,
    /// Print the table as Markdown
    #[arg(long, group = "form")]
    markdown: bool,
    /// Also draw the registers as a bar chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The block size for occupancy [default: the kernel's launch bound, or 256]
    #[arg(long, value_name = "THREADS", value_parser = clap::value_parser!(u32).range(1..=1024))]
    block_size: Option<u32>,
    /// Save our registers and spills
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
    /// Fail if a kernel's registers or spills have grown since this was saved
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> anyhow::Result<()> {
    let mut files = find_sources(&arguments.paths)?;
    let baseline = arguments
        .baseline
        .as_deref()
        .map(read_baseline)
        .transpose()?;
    let measurer = measurer_for(arguments)?;
    let mut report = Report::default();
    let mut has_failed = false;
    for measured in measure_all(&measurer, &files, &arguments.flags.architectures())? {
        report.rows.extend(measured.rows);
        files.extend(measured.files_read);
        has_failed |= !measured.failures.is_empty();
        for failure in &measured.failures {
            console.fail(failure);
        }
    }
    if let Some((baseline, path)) = baseline.zip(arguments.baseline.as_ref()) {
        let grown = baseline
            .regressions(&report)
            .with_context(|| format!("cannot use the baseline {}", path.display()))?;
        has_failed |= !grown.is_empty();
        console.show(&grown.into_iter().map(Diagnostic::error).collect::<Vec<_>>());
    }
    write_files(arguments, &report, files, has_failed)?;
    console::print(render(arguments, &report))?;
    Reported::unless(!has_failed)
}

fn measurer_for(arguments: &Arguments) -> anyhow::Result<Measurer> {
    let measurer = Measurer {
        ptxas: interrupt::find(Program::Ptxas)?,
        nvcc: interrupt::find(Program::Nvcc)
            .inspect_err(|missing| {
                console::say(format!(
                    "note: only warpcc's figures are shown: {missing}\n"
                ))
            })
            .ok(),
        clang: arguments
            .clang
            .then(|| interrupt::find(Program::Clang))
            .transpose()?,
        options: arguments.flags.options(),
        block_size: arguments.block_size,
        check: arguments.check.then_some(arguments.tolerance),
    };
    ensure!(
        !arguments.check || measurer.nvcc.is_some(),
        "--check needs nvcc"
    );
    Ok(measurer)
}

/// The rows of one file, from whichever peers are installed and can take it.
pub fn figures_if_available(file: &Path, options: &Options) -> Vec<Row> {
    let Ok(ptxas) = interrupt::find(Program::Ptxas) else {
        return Vec::new();
    };
    let measurer = Measurer {
        ptxas,
        nvcc: interrupt::find(Program::Nvcc).ok(),
        clang: None,
        options: options.clone(),
        block_size: None,
        check: None,
    };
    interrupt::deferred(|| measurer.measure(file, options.arch)).rows
}

/// The files as given, and every `.cu` file under each folder, in order of name.
fn find_sources(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walkdir::WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let path = entry?.into_path();
            files.extend(
                (path.extension().is_some_and(|extension| extension == "cu") && path.is_file())
                    .then_some(path),
            );
        }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    ensure!(!files.is_empty(), "there is no .cu file to compare");
    Ok(files)
}

fn read_baseline(path: &Path) -> anyhow::Result<Baseline> {
    Baseline::parse(&Source::from(path).text()?)
        .with_context(|| format!("cannot use the baseline {}", path.display()))
}

fn measure_all(
    measurer: &Measurer,
    files: &[PathBuf],
    architectures: &[Arch],
) -> anyhow::Result<Vec<Measured>> {
    let jobs: Vec<(&PathBuf, Arch)> = files
        .iter()
        .flat_map(|file| architectures.iter().map(move |&arch| (file, arch)))
        .collect();
    let progress = ProgressBar::new(jobs.len() as u64).with_style(ProgressStyle::with_template(
        "{bar:30} {pos}/{len} {wide_msg}",
    )?);
    let measure = |&(file, arch): &(&PathBuf, Arch)| {
        progress.set_message(file.display().to_string());
        let measured = (!interrupt::was_requested()).then(|| measurer.measure(file, arch));
        progress.inc(1);
        measured
    };
    let threads = warpcc_threads::count(jobs.len(), measurer.options.threads);
    let all = interrupt::deferred(|| warpcc_threads::map(&jobs, threads, measure));
    progress.finish_and_clear();
    Ok(all.into_iter().flatten().collect())
}

fn render(arguments: &Arguments, report: &Report) -> String {
    match arguments {
        Arguments { json: true, .. } => report.json(),
        Arguments { csv: true, .. } => report.csv(),
        _ if report.rows.is_empty() => "No kernel was measured.\n".to_owned(),
        Arguments { markdown: true, .. } => report.markdown(),
        _ => report.text(),
    }
}

fn write_files(
    arguments: &Arguments,
    report: &Report,
    sources: Vec<PathBuf>,
    has_failed: bool,
) -> anyhow::Result<()> {
    if let Some(path) = &arguments.svg {
        let read = sources.iter().chain(&arguments.baseline).cloned();
        let inputs = outputs::Inputs::new(&arguments.flags, read);
        outputs::write(path, report.svg().as_bytes(), &inputs)?;
    }
    // A baseline may replace the one that it has just been checked against.
    let inputs = outputs::Inputs::new(&arguments.flags, sources);
    match &arguments.save_baseline {
        // It would lack the kernels that failed, and so stop guarding them.
        Some(path) if has_failed => console::say(format!(
            "note: {} is not written, since this run has failures\n",
            path.display()
        )),
        Some(path) => outputs::write(path, Baseline::of(report).to_text().as_bytes(), &inputs)?,
        None => {}
    }
    Ok(())
}
