//! `warpcc explain`: compiles a file while a timeline watches, and writes the page.

use crate::console::{self, Console};
use crate::{compare, launches, outputs};
use std::collections::BTreeMap;
use std::path::PathBuf;
use warpcc::flags::Flags;
use warpcc::opt::{Pipeline, Registry, optimize_observed};
use warpcc::{CompileError, Options, Source, Unit};
use warpcc_explain::{LineProfile, Page, SourceFile, Timeline, ptx_places};
use warpcc_launch::Script;
use warpcc_sim::Counts;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// A CUDA file, or IR in a .ll file
    file: PathBuf,
    /// Write the page here [default: STEM.html in the current folder]
    #[arg(short, long, value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// What to run for the profile, as for `warpcc run` [default: the file's `// run:` comments]
    #[arg(long, value_name = "KERNEL<<<GRID, BLOCK>>>(ARGUMENTS)")]
    launch: Vec<String>,
    /// Do not ask ptxas and nvcc for registers and occupancy
    #[arg(long)]
    no_peers: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> anyhow::Result<()> {
    console.hides_warnings = arguments.flags.disable_warnings;
    let source = outputs::open_source(&arguments.file)?.into_memory()?;
    let mut options = arguments.flags.options();
    let mut script = launches::script(&arguments.launch, &source);
    let mut read = vec![arguments.file.clone()];
    if let Ok(Some(script)) = &mut script {
        read.extend(script.files());
        launches::request_instances(script, &mut options);
    }
    let (mut page, unit) = warpcc::try_on_large_stack(|| record(&source, &options))?;
    console.show(&unit.diagnostics);
    match script.and_then(|script| profile(script, &unit, &page.files)) {
        Ok(lines) => page.profile = lines,
        Err(error) if arguments.launch.is_empty() => {
            console::say(format!("note: the page has no profile: {error:#}\n"))
        }
        Err(error) => return Err(error),
    }
    if !arguments.no_peers && source.path.is_file() {
        page.figures = compare::figures_if_available(&source.path, &options);
    }
    let output = arguments
        .output_file
        .clone()
        .unwrap_or_else(|| outputs::named_after(&arguments.file, None, "html"));
    read.extend(unit.dependencies);
    let inputs = outputs::Inputs::new(&arguments.flags, read);
    outputs::write(&output, page.to_html().as_bytes(), &inputs)
}

fn record(source: &Source, options: &Options) -> Result<(Page, Unit), CompileError> {
    let mut unit = Unit::read(source, options)?;
    let input_ir = unit.llvm_text();
    let file_texts = (0..)
        .zip(&unit.module.symbols.files)
        .map(|(index, name)| SourceFile {
            name: name.clone(),
            text: unit.source_text(index).unwrap_or_default().to_owned(),
        });
    let files: Vec<SourceFile> = file_texts.collect();

    let registry = Registry::default();
    let mut optimizer = unit.optimizer_options(&registry)?;
    optimizer.enable_all_remarks();
    optimizer.sources = unit.source_lines();
    let mut timeline = Timeline::new(&unit.module, warpcc::demangle);
    let pipeline = Pipeline::new(&registry, &optimizer)?;
    optimize_observed(&mut unit.module, &pipeline, &optimizer, &mut |event| {
        timeline.observe(event)
    });

    let (optimized_ir, ptx) = (unit.llvm_text(), unit.emit()?.ptx);
    unit.options.line_info = true;
    let ptx_places = ptx_places(&ptx, &unit.emit()?.ptx);
    let settings = format!("{}, -{}", options.arch, options.level);
    let page = Page {
        title: source.name(),
        settings,
        files,
        timeline,
        input_ir,
        optimized_ir,
        ptx,
        ptx_places,
        profile: Vec::new(),
        figures: Vec::new(),
    };
    Ok((page, unit))
}

/// What the simulator counts on each line, over all the launches.
fn profile(
    script: Option<Script>,
    unit: &Unit,
    files: &[SourceFile],
) -> anyhow::Result<Vec<LineProfile>> {
    let Some(mut script) = script else {
        return Ok(Vec::new());
    };
    let compiled = warpcc::try_on_large_stack(|| unit.emit())?;
    launches::name_instances(&mut script, compiled.lowered_names);
    let options = warpcc_sim::Options {
        profile: true,
        ..Default::default()
    };
    let reports = warpcc_launch::simulate(&compiled.ptx, &script, &options)?.reports;
    let mut lines: BTreeMap<_, Counts> = BTreeMap::new();
    for (place, counts) in reports.into_iter().flat_map(|(_, report)| report.profile) {
        if let Some((path, line)) = place.source
            && let Some(file) = files.iter().position(|file| file.name == path)
        {
            *lines.entry((file as u32, line)).or_default() += counts;
        }
    }
    let profile = lines.into_iter().map(|(place, counts)| LineProfile {
        place,
        instructions: counts.warp_instructions,
        divergent_branches: counts.divergent_branches,
        sectors: counts.global_sectors,
        ideal_sectors: counts.ideal_sectors,
        bank_conflicts: counts.bank_conflicts,
    });
    Ok(profile.collect())
}
