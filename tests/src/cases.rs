//! The known-answer cases, which `tests/cases/README.md` describes.

use crate::simulate::{Shape, answer, assert_answer};
use crate::support::{checked_options, files_in, label, nvcc_ptx, trial, trial_with};
use libtest_mimic::Trial;
use std::fs;
use std::path::{Path, PathBuf};
use warpcc::{OptLevel, Options, Severity};
use warpcc_toolkit::{Program, Tool};

pub fn trials() -> Vec<Trial> {
    files_in("tests/cases", "cu")
        .into_iter()
        .flat_map(trials_of)
        .collect()
}

fn trials_of(case: PathBuf) -> Vec<Trial> {
    let (name, text) = (
        format!("cases::{}", label(&case)),
        fs::read_to_string(&case).unwrap(),
    );
    let heading = text.lines().next().unwrap_or_default();
    if let Some(line) = heading.strip_prefix("// error: line ") {
        let line = line.parse().unwrap();
        return vec![trial(name, move || is_refused(&case, line))];
    }
    let shape = Shape::parse(heading)
        .unwrap_or_else(|| panic!("{name} starts with neither `// launch:` nor `// error:`"));
    let (second, third) = (case.clone(), case.clone());
    let with_nvcc = (!text.contains("\n// not for nvcc:")).then(|| {
        trial_with(format!("{name}::nvcc"), Program::Nvcc, move |nvcc| {
            nvcc_gives_the_answer(nvcc, &second, shape)
        })
    });
    let ours = [
        trial_with(format!("{name}::ptxas"), Program::Ptxas, move |ptxas| {
            ptxas_accepts(ptxas, &third)
        }),
        trial(name, move || every_level_gives_the_answer(&case, shape)),
    ];
    with_nvcc.into_iter().chain(ours).collect()
}

fn recorded(case: &Path) -> Vec<u32> {
    let text =
        fs::read_to_string(case.with_extension("out")).expect("the case has a recorded answer");
    text.split_whitespace()
        .map(|word| u32::from_str_radix(word, 16).unwrap())
        .collect()
}

fn our_ptx(case: &Path, level: OptLevel) -> String {
    let mut options = Options {
        level,
        line_info: true,
        ..checked_options("sm_90")
    };
    let text = fs::read_to_string(case).unwrap();
    let controls = text
        .lines()
        .filter_map(|line| line.strip_prefix("// flags:"));
    options
        .pass_controls
        .extend(controls.flat_map(str::split_whitespace).map(str::to_owned));
    warpcc::compile(case, &options).unwrap().ptx
}

fn every_level_gives_the_answer(case: &Path, shape: Shape) {
    for level in OptLevel::ALL {
        assert_answer(
            &our_ptx(case, level),
            shape,
            &recorded(case),
            &format!("-{level}"),
        );
    }
}

fn nvcc_gives_the_answer(nvcc: &Tool, case: &Path, shape: Shape) {
    let (ptx, record) = (
        nvcc_ptx(
            nvcc,
            case,
            &["--expt-relaxed-constexpr", "--extended-lambda"],
        ),
        case.with_extension("out"),
    );
    if std::env::var_os("WARPCC_RECORD").is_some() && !record.exists() {
        let words: Vec<String> = answer(&ptx, shape)
            .unwrap()
            .iter()
            .map(|word| format!("{word:08x}"))
            .collect();
        fs::write(
            record,
            words
                .chunks(8)
                .map(|line| line.join(" ") + "\n")
                .collect::<String>(),
        )
        .unwrap();
    }
    assert_answer(&ptx, shape, &recorded(case), "nvcc");
}

fn ptxas_accepts(ptxas: &Tool, case: &Path) {
    for level in [OptLevel::O0, OptLevel::O3] {
        let assembled = ptxas.assemble(
            &our_ptx(case, level),
            "our PTX",
            "sm_90".parse().unwrap(),
            &["-O0".to_owned()],
        );
        assert!(assembled.is_ok(), "-{level}: {}", assembled.unwrap_err());
    }
}

fn is_refused(case: &Path, line: u32) {
    let error = warpcc::compile(case, &checked_options("sm_90")).expect_err("the case compiled");
    let first = error
        .diagnostics
        .iter()
        .find(|diagnostic| diagnostic.severity == Severity::Error)
        .unwrap();
    assert_eq!(
        first.location.as_ref().map(|place| place.line),
        Some(line),
        "{error}"
    );
}
