//! Reads the commonest command lines without clap, which takes an eighth of a small file's time just
//! to build its table of flags. Any other line, and any mistake, is left to clap.

use crate::compile::Arguments;
use std::ffi::OsString;
use warpcc::flags::{parse_level, parse_standard};

pub fn read(words: &[OsString]) -> Option<Arguments> {
    let mut arguments = Arguments::default();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match word.to_str()? {
            "-ptx" | "--ptx" => arguments.ptx = true,
            "-o" => arguments.output_file = Some(value(words.next()?.to_str()?)?.into()),
            "-w" => arguments.flags.disable_warnings = true,
            "--use_fast_math" => arguments.flags.use_fast_math = true,
            flag if flag.starts_with('-') => read_flag_with_value(flag, &mut arguments)?,
            file => arguments.files.push(value(file)?.into()),
        }
    }
    Some(arguments)
}

fn read_flag_with_value(flag: &str, arguments: &mut Arguments) -> Option<()> {
    let flags = &mut arguments.flags;
    match (flag.split_at_checked(2)?, flag.split_once('=')) {
        (("-I", folder), _) => flags.include_path.push(value(folder)?.into()),
        (("-D", definition), _) => flags.define_macro.push(value(definition)?.into()),
        (("-O", level), _) => flags.optimize = Some(parse_level(level).ok()?),
        (_, Some(("-arch", name))) => flags.gpu_architecture.push(name.parse().ok()?),
        (_, Some(("-std", name))) => flags.std = Some(parse_standard(name).ok()?),
        _ => return None,
    }
    Some(())
}

/// A value that stands for itself.
fn value(text: &str) -> Option<&str> {
    (!text.is_empty() && !text.starts_with('=')).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "a.cu -ptx --ptx -w --use_fast_math -Ia,b -DN=1 -O0 -O3 -arch=sm_90 \
                         -arch=compute_80 -std=c++14 -std=c++20";
    const OTHERS: &str =
        "- -- -o  -I -I=a -D=N -O -O9 -Ofc -arch=sm_1 -arch=sm_80,sm_90 -std=c -E -é =";

    fn read_by_both(line: &[&str]) -> [Option<String>; 2] {
        let words: Vec<OsString> = line.iter().map(OsString::from).collect();
        let by_clap = crate::parse_any_flags(words.clone()).map(|cli| cli.compile);
        [read(&words), by_clap.ok()].map(|found| found.map(|arguments| format!("{arguments:?}")))
    }

    #[test]
    fn a_line_is_read_as_clap_reads_it_or_not_at_all() {
        let words = || PLAIN.split(' ').chain(OTHERS.split(' '));
        for line in words().flat_map(|first| words().map(move |second| [first, second])) {
            let [plainly, by_clap] = read_by_both(&line);
            assert!(plainly.is_none() || plainly == by_clap, "{line:?}");
        }
    }

    #[test]
    fn the_usual_flags_are_read() {
        let line: Vec<&str> = PLAIN.split(' ').chain(["-o", "a.ptx", "b.cu"]).collect();
        let [plainly, by_clap] = read_by_both(&line);
        assert!(plainly.is_some());
        assert_eq!(plainly, by_clap);
    }
}
