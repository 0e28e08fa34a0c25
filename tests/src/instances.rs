//! Host code decides which kernel templates are instantiated. Each file of `tests/instances` must
//! give exactly the kernels that its `.entries` file lists, from us and from nvcc.

use crate::support::{checked_options, files_in, label, nvcc_ptx, trial, trial_with};
use libtest_mimic::Trial;
use std::fs;
use std::path::{Path, PathBuf};
use warpcc_toolkit::Program;

pub fn trials() -> Vec<Trial> {
    files_in("tests/instances", "cu")
        .into_iter()
        .flat_map(trials_of)
        .collect()
}

fn trials_of(case: PathBuf) -> [Trial; 2] {
    let (name, second) = (label(&case).replace('/', "::"), case.clone());
    [
        trial_with(format!("{name}::nvcc"), Program::Nvcc, move |nvcc| {
            assert_entries(&nvcc_ptx(nvcc, &second, &["--extended-lambda"]), &second);
        }),
        trial(name, move || {
            assert_entries(
                &warpcc::compile(&*case, &checked_options("sm_90"))
                    .unwrap()
                    .ptx,
                &case,
            );
        }),
    ]
}

fn assert_entries(ptx: &str, case: &Path) {
    let names = ptx
        .split(".entry ")
        .skip(1)
        .filter_map(|rest| rest.split('(').next());
    // nvcc adds an empty kernel of CUB's to any file that includes thrust.
    let mut entries: Vec<&str> = names.filter(|name| !name.starts_with("_ZN3cub")).collect();
    entries.sort_unstable();
    let expected = fs::read_to_string(case.with_extension("entries")).unwrap();
    assert_eq!(entries, Vec::from_iter(expected.lines()));
}
