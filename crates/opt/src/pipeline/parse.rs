//! Reads the text of a pipeline, leaving out the passes that the options switch off.

use super::{Step, standard::STANDARD};
use crate::{ControlError, OptLevel, Options, Registry, Run, inspect};

/// Groups nest no deeper than this.
const NESTING_LIMIT: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Parser<'input> {
    pub(super) registry: &'input Registry,
    pub(super) options: &'input Options,
    /// In the standard pipeline, the level that chooses among its passes.
    pub(super) level: Option<OptLevel>,
}

fn malformed(problem: impl Into<String>) -> ControlError {
    ControlError::BadPipeline(problem.into())
}

/// Splits text into `name`, `group(` and `)`.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |byte: u8| byte.is_ascii_whitespace() || byte == b',';
    std::iter::from_fn(move || {
        text = &text[text.bytes().position(|byte| !is_separator(byte))?..];
        while text.starts_with('#') {
            text = text.split_once('\n')?.1;
            text = &text[text.bytes().position(|byte| !is_separator(byte))?..];
        }
        let ends_name = |byte| is_separator(byte) || matches!(byte, b'(' | b')' | b'#');
        let end = text.bytes().position(ends_name).unwrap_or(text.len());
        let takes_bracket = end == 0 || text[end..].starts_with('(');
        let word;
        (word, text) = text.split_at(end + usize::from(takes_bracket));
        Some(word)
    })
}

impl Parser<'_> {
    pub(super) fn standard(self, level: OptLevel) -> Result<Vec<Step>, ControlError> {
        Parser {
            level: Some(level),
            ..self
        }
        .parse(STANDARD)
    }

    pub(super) fn parse(self, text: &str) -> Result<Vec<Step>, ControlError> {
        self.sequence(&mut words(text), 0)
    }

    /// The steps up to the end of the text or, inside a group, up to its `)`.
    fn sequence<'text>(
        self,
        words: &mut impl Iterator<Item = &'text str>,
        depth: usize,
    ) -> Result<Vec<Step>, ControlError> {
        if depth > NESTING_LIMIT {
            return Err(malformed(format!(
                "groups nest more than {NESTING_LIMIT} deep"
            )));
        }
        let mut steps = Vec::new();
        let mut previous_runs = true;
        loop {
            let count = steps.len();
            match words.next() {
                None if depth == 0 => return Ok(steps),
                Some(")") if depth > 0 => return Ok(steps),
                None | Some(")") => return Err(malformed("the parentheses do not match")),
                Some("if-changed(") => {
                    let inner = self.sequence(words, depth + 1)?;
                    if !inner.iter().all(Step::is_local) {
                        return Err(malformed(
                            "`if-changed` holds only function and loop passes",
                        ));
                    }
                    steps.extend(previous_runs.then_some(Step::IfChanged(inner)));
                }
                Some("bottom-up(") => steps.push(bottom_up(self.sequence(words, depth + 1)?)?),
                Some(word) => self.add_word(word, &mut steps)?,
            }
            previous_runs = steps.len() > count;
        }
    }

    fn add_word(self, word: &str, steps: &mut Vec<Step>) -> Result<(), ControlError> {
        match word.strip_suffix('>').and_then(|word| word.split_once('<')) {
            Some(("print", analysis)) => steps.push(inspect::print_step(analysis)?),
            Some(("default", level)) => {
                let level = OptLevel::from_name(level);
                let level = level.ok_or_else(|| malformed("the levels are O0, O1, O2 and O3"))?;
                steps.extend(self.standard(level)?);
            }
            _ => self.add_pass(word, steps)?,
        }
        Ok(())
    }

    fn add_pass(self, word: &str, steps: &mut Vec<Step>) -> Result<(), ControlError> {
        let name = word.strip_suffix('?').unwrap_or(word);
        let pass = self.registry.find(name);
        let pass = *pass.ok_or_else(|| ControlError::UnknownPass(name.to_owned()))?;
        let in_level = |level| pass.lowest_level.is_some_and(|lowest| lowest <= level);
        let switch = self.options.switch(pass.name);
        if switch.unwrap_or(self.level.is_none_or(in_level)) {
            let may_guess = name.len() < word.len() && matches!(pass.run, Run::Function(_));
            steps.push(if may_guess {
                Step::IfPromising(pass)
            } else {
                Step::Pass(pass)
            });
        }
        Ok(())
    }
}

fn bottom_up(steps: Vec<Step>) -> Result<Step, ControlError> {
    let is_component =
        |step: &Step| matches!(step, Step::Pass(pass) if matches!(pass.run, Run::Component(_)));
    if steps
        .iter()
        .all(|step| step.is_local() || is_component(step))
    {
        Ok(Step::BottomUp(steps))
    } else {
        Err(malformed(
            "`bottom-up` holds only component, function and loop passes",
        ))
    }
}
