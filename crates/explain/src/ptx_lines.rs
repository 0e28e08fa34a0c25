//! Finds the source line of each line of PTX.

use crate::Place;

/// `annotated` is the same PTX as `plain`, with a `.loc` ahead of each run of instructions.
pub fn ptx_places(plain: &str, annotated: &str) -> Vec<Option<Place>> {
    let mut place = None;
    let mut instructions = annotated.lines().filter_map(|line| {
        if let Some(fields) = line.trim_start().strip_prefix(".loc\t") {
            let mut numbers = fields
                .split_whitespace()
                .map(|field| field.parse::<u32>().ok());
            place = numbers
                .next()
                .flatten()
                .and_then(|file| Some((file.checked_sub(1)?, numbers.next()??)));
        }
        place = place.filter(|_| line != "}");
        is_instruction(line).then_some(place)
    });
    plain
        .lines()
        .map(|line| {
            is_instruction(line)
                .then(|| instructions.next())
                .flatten()
                .flatten()
        })
        .collect()
}

fn is_instruction(line: &str) -> bool {
    line.starts_with('\t')
        && line
            .trim_start()
            .starts_with(|first: char| first == '@' || first.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_instruction_takes_the_location_ahead_of_it() {
        let plain = "{\n\t.reg .b32 %r<2>;\n\tmov.u32 %r1, 1;\nL1:\n\t@%p1 bra L1;\n\tret;\n}";
        let annotated = "{\n\t.reg .b32 %r<2>;\n\t.loc\t1 4 2\n\tmov.u32 %r1, 1;\nL1:\n\t.loc\t2 9 1\n\t@%p1 bra L1;\n\tret;\n}";
        assert_eq!(
            super::ptx_places(plain, annotated),
            [
                None,
                None,
                Some((0, 4)),
                None,
                Some((1, 9)),
                Some((1, 9)),
                None
            ]
        );
    }
}
