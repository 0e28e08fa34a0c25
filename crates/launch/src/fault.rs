//! Shows a fault as a compiler shows an error.

use warpcc_sim::{Fault, FaultKind, Place};

use crate::{SourceLines, demangle_quoted};

/// A fault in the form of a diagnostic, with the lines that it mentions.
pub fn describe_fault(fault: &Fault, sources: &mut SourceLines) -> String {
    let (file, line) = sources.file_and_line(&fault.place);
    let mut text = format!(
        "{file}:{line}: error: {} {}\n",
        fault.thread,
        demangle_quoted(&fault.kind.to_string())
    );
    let related = match &fault.kind {
        FaultKind::Race { other_place, .. } | FaultKind::Barrier { other_place, .. } => {
            Some(other_place)
        }
        FaultKind::Unset { used_at, .. } => Some(used_at),
        _ => None,
    };
    let mut quote = |place: &Place| {
        let (file, line) = sources.file_and_line(place);
        text += &format!(
            "{:>4} | {}\n",
            sources.label(&file, line),
            sources.text(&file, line)
        );
        if place.source.is_some() {
            text += &format!("     |     {}\n", place.instruction);
        }
    };
    quote(&fault.place);
    related
        .into_iter()
        .filter(|&place| *place != fault.place)
        .for_each(quote);
    text
}
