//! What the grader found, and how it tells the student.

use std::fmt;

#[derive(Debug)]
pub enum Verdict {
    /// `source` is what is left of the kernel once the lines that do not matter are gone.
    Wrong {
        kernel: String,
        source: String,
        problem: String,
    },
    /// `measure` has to fall by `goal` percent.
    Right {
        savings: Vec<Saving>,
        measure: &'static str,
        goal: usize,
    },
}

/// One kernel's figures, without the pass and with it.
#[derive(Debug)]
pub struct Saving {
    pub kernel: String,
    pub measured: [usize; 2],
    pub executed: [u64; 2],
}

impl Verdict {
    pub fn passes(&self) -> bool {
        matches!(self, Verdict::Right { savings, goal, .. } if percent_saved(savings) >= *goal)
    }
}

fn percent_saved(savings: &[Saving]) -> usize {
    let [before, after] = [0, 1].map(|side| {
        savings
            .iter()
            .map(|saving| saving.measured[side])
            .sum::<usize>()
    });
    100 * before.saturating_sub(after) / before.max(1)
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Verdict::Wrong {
                kernel,
                source,
                problem,
            } => {
                writeln!(
                    out,
                    "WRONG: after your pass, {problem}\n\nThis much of {kernel} shows it, with 64 threads:\n"
                )?;
                (1..)
                    .zip(source.lines())
                    .try_for_each(|(number, line)| writeln!(out, "{number:4} | {line}"))
            }
            Verdict::Right {
                savings,
                measure,
                goal,
            } => {
                writeln!(
                    out,
                    "Every kernel gives the right result.\n\n{:26} {measure:>28} {:>22}",
                    "", "instructions run"
                )?;
                for Saving {
                    kernel,
                    measured,
                    executed,
                } in savings
                {
                    let [measured, executed] = [
                        format!("{} → {}", measured[0], measured[1]),
                        format!("{} → {}", executed[0], executed[1]),
                    ];
                    writeln!(out, "{kernel:26} {measured:>28} {executed:>22}")?;
                }
                let word = if self.passes() { "PASSED" } else { "NOT YET" };
                write!(
                    out,
                    "\n{word}: {}% fewer {measure}; the goal is {goal}%.",
                    percent_saved(savings)
                )
            }
        }
    }
}
