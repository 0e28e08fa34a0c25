//! Tests of each form of the report.

use crate::{Baseline, BaselineError, Figures, Report, Row};

fn row(file: &str, name: &str, ours: u32, theirs: u32) -> Row {
    let figures = |registers| {
        Some(Figures {
            registers,
            instructions: 10,
            compile_milliseconds: 1.0,
            ..Figures::default()
        })
    };
    Row {
        file: file.into(),
        kernel: name.into(),
        name: name.into(),
        arch: "sm_90".into(),
        warpcc: figures(ours),
        nvcc: figures(theirs),
        ..Row::default()
    }
}

fn report(rows: impl Into<Vec<Row>>) -> Report {
    Report { rows: rows.into() }
}

#[test]
fn means_are_geometric_and_skip_what_one_side_lacks() {
    let lonely = Row {
        nvcc: None,
        ..row("b.cu", "h", 99, 0)
    };
    let text = report([row("a.cu", "f", 8, 32), row("a.cu", "g", 16, 16), lonely]).text();
    assert!(
        text.contains("geometric mean of 2 kernels: registers 0.500"),
        "{text}"
    );
    assert!(text.contains("8 / 32") && text.contains("99 / -"), "{text}");
}

#[test]
fn each_architecture_has_columns_of_its_own() {
    let older = Row {
        arch: "sm_75".into(),
        ..row("a.cu", "f", 10, 12)
    };
    let text = report([older, row("a.cu", "f", 14, 16)]).text();
    assert!(
        text.contains("sm_75 registers") && text.contains("sm_90 registers"),
        "{text}"
    );
    assert!(
        text.lines()
            .any(|line| line.contains("10 / 12") && line.contains("14 / 16")),
        "{text}"
    );
}

#[test]
fn names_stay_text_in_every_form() {
    let report = report([row("=cmd|x.cu", "f<a, b>(int*)</text>", 8, 8)]);
    assert!(report.csv().contains("'=cmd|x.cu,\"f<a, b>(int*)</text>\""));
    assert!(
        report
            .markdown()
            .contains(r"=cmd\|x.cu | f\<a, b\>(int\*)\</text\>")
    );
    assert!(report.svg().contains("f&lt;a, b&gt;(int*)&lt;/text&gt;"));
}

#[test]
fn a_baseline_of_format_one_reports_only_growth() {
    let saved = r#"{"format_version": 1, "kernels": [
        {"file": "k/a.cu", "kernel": "f", "arch": "sm_90", "registers": 10, "spill_bytes": 0},
        {"file": "k/a.cu", "kernel": "g", "arch": "sm_90", "registers": 10, "spill_bytes": 0}]}"#;
    let baseline = Baseline::parse(saved).unwrap();
    let now = report([
        row("./k//a.cu", "f", 12, 0),
        row("k\\a.cu", "g", 9, 0),
        row("k/a.cu", "new", 200, 0),
    ]);
    assert_eq!(
        baseline.regressions(&now).unwrap(),
        ["./k//a.cu: `f` on sm_90: registers grew from 10 to 12"]
    );
    assert_eq!(Baseline::parse(&baseline.to_text()).unwrap(), baseline);
    assert!(matches!(
        baseline.regressions(&report([row("other.cu", "f", 1, 1)])),
        Err(BaselineError::NothingInCommon)
    ));
}

#[test]
fn a_later_format_is_refused_by_its_number() {
    assert!(matches!(
        Baseline::parse(r#"{"format_version": 2, "anything": []}"#),
        Err(BaselineError::UnknownVersion(2))
    ));
    assert!(matches!(
        Baseline::parse("[]"),
        Err(BaselineError::Malformed(_))
    ));
}
