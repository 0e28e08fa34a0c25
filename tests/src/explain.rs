//! The data in the page of `warpcc explain`. The page itself is tested in a browser, by `make test-page`.

use crate::support::{Folder, files_in, label, trial, trials};
use base64::prelude::{BASE64_STANDARD, Engine};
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
        .chain(trials![
            a_launched_template_is_profiled,
            the_diff_survives_renumbering
        ])
        .collect()
}

fn data_of(html: &str) -> Value {
    let rest = html.split_once("type=\"application/json\">").unwrap().1;
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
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
    let data = data_of(&run("explain --no-peers"));
    assert!(data["inputIr"] == run("--emit=llvm -passes=verify"));
    assert!(data["optimizedIr"] == run("--emit=llvm"));
    assert!(data["ptx"] == run("--emit=ptx"));
    assert!(data["timeline"][0]["steps"].as_array().unwrap().len() > 3);
}

fn a_launched_template_is_profiled() {
    let source = "// run: fill<int><<<1, 32>>>(i32[32])
        template <class T> __global__ void fill(T* x) { x[threadIdx.x] = 1; }";
    let ran = Folder::with(&[("k.cu", source)]).warpcc("explain --no-peers k.cu -o -");
    assert_eq!(data_of(&ran.succeeds())["profile"][0]["sectors"], 4);
}

/// `dce` leaves so many ids unused that the function is renumbered. `instcombine` then changes one line.
fn the_diff_survives_renumbering() {
    let dead: String = (0..600)
        .map(|index| format!("%dead{index} = add i32 %x, {index}\n"))
        .collect();
    let ir = format!(
        "define ptx_kernel void @k(ptr %p, i32 %x) {{\n{dead}%a = load i32, ptr %p\n%b = xor i32 %a, %x\n\
         %c = udiv i32 %b, 4\nstore i32 %b, ptr %p\nstore volatile i32 %c, ptr %p\nret void\n}}"
    );
    let ran = Folder::with(&[("k.ll", &ir)])
        .warpcc("explain --no-peers -passes=dce,instcombine k.ll -o -");
    let data = data_of(&ran.succeeds());
    let [before, after] = [1, 2].map(|step| -> Value {
        let packed = data["timeline"][0]["steps"][step]["snapshot"].as_str();
        let bytes = BASE64_STANDARD.decode(packed.unwrap()).unwrap();
        serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_zlib(&bytes).unwrap())
            .unwrap()
    });
    let is_new = |part: &str| {
        let holds_part = |line: &Value| line.as_str().unwrap().contains(part);
        let line = after["lines"]
            .as_array()
            .unwrap()
            .iter()
            .position(holds_part);
        !before["keys"]
            .as_array()
            .unwrap()
            .contains(&after["keys"][line.unwrap()])
    };
    assert_eq!(["load", "xor", "lshr"].map(is_new), [false, false, true]);
}
