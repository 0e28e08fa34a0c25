//! The data in the page of `warpcc explain`. The page itself is tested in a browser, by `make test-page`.

use crate::support::{Folder, files_in, label, trial};
use libtest_mimic::Trial;
use serde_json::Value;
use std::path::Path;

pub fn trials() -> Vec<Trial> {
    let trial_of = |kernel: std::path::PathBuf| {
        trial(format!("explain::{}", label(&kernel)), move || {
            first_and_last_stages_are_those_of_emit(&kernel)
        })
    };
    files_in("kernels", "cu")
        .into_iter()
        .map(trial_of)
        .collect()
}

fn first_and_last_stages_are_those_of_emit(kernel: &Path) {
    let folder = Folder::with(&[]);
    let run = |line: &str| {
        folder
            .warpcc_with(&format!("{line} -arch=sm_90 -o -"), |command| {
                command.arg(kernel)
            })
            .succeeds()
    };
    let html = run("explain --no-peers");
    let json = html
        .split_once("type=\"application/json\">")
        .unwrap()
        .1
        .split_once("</script>")
        .unwrap()
        .0;
    let data: Value = serde_json::from_str(json).unwrap();
    assert!(data["inputIr"] == run("--emit=llvm -passes=verify"));
    assert!(data["optimizedIr"] == run("--emit=llvm"));
    assert!(data["ptx"] == run("--emit=ptx"));
    assert!(data["timeline"][0]["steps"].as_array().unwrap().len() > 3);
}
