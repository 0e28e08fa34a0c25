//! Follows one thread or one warp through the source, line by line.

use std::io::Write;
use std::str::FromStr;

use warpcc_ptx::Type;
use warpcc_sim::{Observer, Step};

use crate::{Element, Number, SourceLines};

/// Whom to follow: `thread=37` or `warp=1`, and optionally `,block=2`. Indices are flat, x first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    block: u64,
    warp: usize,
    /// `None` to follow the whole warp.
    lane: Option<usize>,
}

impl FromStr for Subject {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut subject = Self {
            lane: Some(0),
            ..Self::default()
        };
        for part in text.split(',') {
            let (key, index) = part.split_once('=').unwrap_or(("thread", part));
            match (key.trim(), index.trim().parse::<usize>()) {
                ("thread", Ok(thread)) => {
                    (subject.warp, subject.lane) = (thread / 32, Some(thread % 32))
                }
                ("warp", Ok(warp)) => (subject.warp, subject.lane) = (warp, None),
                ("block", Ok(block)) => subject.block = block as u64,
                _ => return Err(format!("`{part}` is none of thread=N, warp=N and block=N")),
            }
        }
        Ok(subject)
    }
}

/// Writes each line that its subject comes to: for a warp with the lanes that are active, and
/// for a thread with the instructions that it runs and their results.
pub struct Tracer<'a> {
    subject: Subject,
    sources: SourceLines,
    output: &'a mut dyn Write,
    /// The line and the lanes that were shown last.
    shown: Option<((String, u32), u32)>,
}

impl<'a> Tracer<'a> {
    pub fn new(subject: Subject, sources: SourceLines, output: &'a mut dyn Write) -> Self {
        Self {
            subject,
            sources,
            output,
            shown: None,
        }
    }

    /// Whether the subject has run anything, which it has not if the launch has no such thread.
    pub fn has_shown_anything(&self) -> bool {
        self.shown.is_some()
    }

    fn show(&mut self, step: &Step<'_>, lanes: u32) -> std::io::Result<()> {
        let place = step.place();
        let now = (self.sources.file_and_line(&place), lanes);
        if self.shown.as_ref() != Some(&now) {
            let (file, line) = &now.0;
            let mask = (0..32)
                .map(|lane| if lanes >> lane & 1 == 1 { '#' } else { '.' })
                .chain([' ']);
            let mask: String = mask.filter(|_| self.subject.lane.is_none()).collect();
            let label = self.sources.label(file, *line);
            writeln!(
                self.output,
                "{mask}{label:>4} | {}",
                self.sources.text(file, *line)
            )?;
            self.shown = Some(now);
        }
        let Some(lane) = self.subject.lane else {
            return Ok(());
        };
        let written = step
            .written()
            .into_iter()
            .filter(|_| step.enabled >> lane & 1 == 1);
        let values: Vec<_> = written
            .map(|(register, values)| {
                show_value(step.function.register_type(register), values[lane])
            })
            .collect();
        let outcome = if step.enabled >> lane & 1 == 1 {
            values.join(", ")
        } else {
            "(not taken)".into()
        };
        writeln!(
            self.output,
            "{}",
            format!("     |     {:<48} {outcome}", place.instruction).trim_end()
        )
    }
}

fn show_value(ty: Type, bits: u64) -> String {
    match ty {
        Type::Pred => (bits != 0).to_string(),
        Type::F32 => Element::F32.show(Number::Float(f32::from_bits(bits as u32).into())),
        Type::F64 => Element::F64.show(Number::Float(f64::from_bits(bits))),
        _ if ty.bits() == 64 => format!("{bits:#x}"),
        _ => (bits as i32).to_string(),
    }
}

impl Observer for Tracer<'_> {
    fn step(&mut self, step: &Step<'_>) {
        let lanes = step.active & self.subject.lane.map_or(u32::MAX, |lane| 1 << lane);
        if (step.block, step.warp) == (self.subject.block, self.subject.warp) && lanes != 0 {
            // A reader that has stopped listening is no reason to stop the kernel.
            _ = self.show(step, lanes);
        }
    }
}
