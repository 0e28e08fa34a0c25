//! The page of `warpcc explain`: a compilation, recorded pass by pass.
//!
//! [`Timeline`] watches the optimiser and takes a snapshot whenever a function changes. [`Page`]
//! puts that beside the source and the PTX, as JSON inside one HTML file. The script in `web/src`
//! draws it, and `web/src/types.js` describes the same data from its side.

mod line_keys;
mod ptx_lines;
mod snapshot;
mod timeline;

pub use ptx_lines::ptx_places;
pub use timeline::Timeline;

use serde::Serialize;

/// A line of the source, as (index into `Page::files`, line).
pub type Place = (u32, u32);

const SCRIPT: [&str; 7] = [
    include_str!("../web/src/dom.js"),
    include_str!("../web/src/pane.js"),
    include_str!("../web/src/rows.js"),
    include_str!("../web/src/graph.js"),
    include_str!("../web/src/chart.js"),
    include_str!("../web/src/panels.js"),
    include_str!("../web/src/main.js"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub title: String,
    /// The target and the level, as in "sm_90, -O3".
    pub settings: String,
    pub files: Vec<SourceFile>,
    pub timeline: Timeline,
    /// The whole module before the first pass, and after the last.
    pub input_ir: String,
    pub optimized_ir: String,
    pub ptx: String,
    /// For each line of `ptx`.
    pub ptx_places: Vec<Option<Place>>,
    /// Empty without a launch.
    pub profile: Vec<LineProfile>,
    /// Empty without ptxas.
    pub figures: Vec<warpcc_report::Row>,
}

#[derive(Serialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

/// What the simulator counted on one source line.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LineProfile {
    pub place: Place,
    pub instructions: u64,
    pub divergent_branches: u64,
    pub sectors: u64,
    pub ideal_sectors: u64,
    pub bank_conflicts: u64,
}

impl Page {
    pub fn to_html(&self) -> String {
        // With no `<` in it, the data cannot end its element, whatever the source says.
        let data = serde_json::to_string(self)
            .expect("the page is plain data")
            .replace('<', "\\u003c");
        include_str!("../web/src/page.html")
            .replacen("/* style */", include_str!("../web/src/style.css"), 1)
            .replacen("/* script */", &SCRIPT.concat(), 1)
            .replacen("\"data\"</script>", &format!("{data}</script>"), 1)
    }
}
