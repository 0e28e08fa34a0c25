//! The report as an SVG bar chart of registers.

use crate::{Compiler, Report, Row};

const WIDTH: usize = 860;
const LABEL_WIDTH: usize = 380;
const LONGEST_BAR: usize = 420;
const BAR_HEIGHT: usize = 13;
const GAP: usize = 9;
const TOP: usize = 56;
/// Longer labels are cut; the whole name is the tooltip.
const LABEL_CHARACTERS: usize = 50;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
fn colour(compiler: Compiler) -> &'static str {
    match compiler {
        Compiler::Warpcc => "#0072b2",
        Compiler::Nvcc => "#e69f00",
        Compiler::Clang => "#009e73",
    }
}

impl Report {
    pub fn svg(&self) -> String {
        let compilers = self.compilers();
        let pitch = compilers.len() * BAR_HEIGHT + GAP;
        let height = TOP + self.rows.len() * pitch;
        let all_figures = self.rows.iter().flat_map(|row| {
            compilers
                .iter()
                .filter_map(|&compiler| row.figures(compiler))
        });
        let most = all_figures
            .map(|figures| figures.registers as usize)
            .max()
            .unwrap_or(0)
            .max(1);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' font-size='12'>\n\
             <rect width='100%' height='100%' fill='white'/>\n\
             <text x='{LABEL_WIDTH}' y='20' font-size='15' font-weight='bold'>Registers for each thread (fewer is better)</text>\n"
        );
        for (index, &compiler) in compilers.iter().enumerate() {
            let x = LABEL_WIDTH + 90 * index;
            svg += &format!(
                "<rect x='{x}' y='31' width='11' height='11' fill='{}'/><text x='{}' y='41'>{}</text>\n",
                colour(compiler),
                x + 16,
                compiler.name()
            );
        }
        for (index, row) in self.rows.iter().enumerate() {
            svg += &bars(row, &compilers, TOP + index * pitch, most);
        }
        svg + "</svg>\n"
    }
}

fn bars(row: &Row, compilers: &[Compiler], top: usize, most: usize) -> String {
    let escape =
        |text: &str| html_escape::encode_text(&text.replace(char::is_control, " ")).into_owned();
    let short: String = row
        .name
        .rsplit_once('(')
        .map_or(row.name.as_str(), |parts| parts.0)
        .chars()
        .take(LABEL_CHARACTERS)
        .collect();
    let (title, label) = (
        escape(&format!("{}: {}", row.file, row.name)),
        escape(&format!("{short}, {}", row.arch)),
    );
    let middle = top + compilers.len() * BAR_HEIGHT / 2 + 4;
    let mut group = format!(
        "<g><title>{title}</title><text x='{}' y='{middle}' text-anchor='end'>{label}</text>",
        LABEL_WIDTH - 8
    );
    for (index, &compiler) in compilers.iter().enumerate() {
        let Some(registers) = row
            .figures(compiler)
            .map(|figures| figures.registers as usize)
        else {
            continue;
        };
        let (y, length) = (top + index * BAR_HEIGHT, registers * LONGEST_BAR / most);
        group += &format!(
            "<rect x='{LABEL_WIDTH}' y='{y}' width='{length}' height='{}' fill='{}'/>",
            BAR_HEIGHT - 1,
            colour(compiler)
        );
        group += &format!(
            "<text x='{}' y='{}'>{registers}</text>",
            LABEL_WIDTH + length + 4,
            y + BAR_HEIGHT - 3
        );
    }
    group + "</g>\n"
}
