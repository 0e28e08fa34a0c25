//! Compares output with the checks in a test's comments. They apply in order:
//!
//! - `; CHECK: text` finds the next line that holds `text`.
//! - `; CHECK-NEXT: text` must hold of the very next line, and `; CHECK-SAME: text` of the same one.
//! - `; CHECK-NOT: text` must not hold of any line between the matches around it.
//!
//! In `text`, `{{...}}` is a regular expression. Checks that stand inside a `define` see only the
//! IR or PTX of that function, after its heading. The others see all of the output.

use regex_lite::Regex;

struct Directive<'test> {
    line: usize,
    kind: &'test str,
    text: &'test str,
}

pub fn check(test: &str, output: &str) -> Result<(), String> {
    let mut groups: Vec<(Option<&str>, Vec<Directive>)> = vec![(None, Vec::new())];
    let mut group = 0;
    for (line, content) in (1..).zip(test.lines()) {
        if content.starts_with("define ") {
            groups.push((function_name(content), Vec::new()));
            group = groups.len() - 1;
        }
        if let Some((kind, text)) = content
            .split_once("; CHECK")
            .and_then(|(_, rest)| rest.split_once(':'))
        {
            groups[group].1.push(Directive {
                line,
                kind,
                text: text.trim(),
            });
        }
        if content.starts_with('}') {
            group = 0;
        }
    }
    groups.retain(|(_, directives)| !directives.is_empty());
    if groups.is_empty() {
        return Err("the file checks nothing".to_owned());
    }
    groups
        .iter()
        .try_for_each(|(function, directives)| match function {
            Some(name) => apply(directives, &function_lines(output, name)?),
            None => apply(directives, &output.lines().collect::<Vec<_>>()),
        })
}

fn function_name(heading: &str) -> Option<&str> {
    Some(heading.split_once('@')?.1.split_once('(')?.0)
}

fn function_lines<'output>(output: &'output str, name: &str) -> Result<Vec<&'output str>, String> {
    let is_ptx_heading = |line: &str| {
        line.starts_with('.') && line.contains(&format!(" {name}(")) && !line.ends_with(';')
    };
    let is_heading = |line: &&str| {
        line.starts_with("define ") && function_name(line) == Some(name) || is_ptx_heading(line)
    };
    let mut lines = output.lines().skip_while(|line| !is_heading(line));
    lines
        .next()
        .ok_or_else(|| format!("@{name} is not in the output"))?;
    Ok(lines.take_while(|&line| line != "}").collect())
}

fn apply(directives: &[Directive], lines: &[&str]) -> Result<(), String> {
    let mut next = 0;
    let mut forbidden: Vec<&Directive> = Vec::new();
    for directive in directives {
        let candidates = match directive.kind {
            "" => next..lines.len(),
            "-NEXT" => next..lines.len().min(next + 1),
            "-SAME" => next.saturating_sub(1)..next,
            "-NOT" => {
                forbidden.push(directive);
                continue;
            }
            _ => return Err(directive.failure("is not a kind of check")),
        };
        let pattern = directive.pattern()?;
        let found = candidates
            .into_iter()
            .find(|&index| pattern.is_match(lines[index]));
        let found = found.ok_or_else(|| directive.failure("was not found"))?;
        require_absent(
            &std::mem::take(&mut forbidden),
            &lines[next.min(found)..found],
        )?;
        next = found + 1;
    }
    require_absent(&forbidden, &lines[next..])
}

fn require_absent(directives: &[&Directive], lines: &[&str]) -> Result<(), String> {
    for directive in directives {
        let pattern = directive.pattern()?;
        if let Some(line) = lines.iter().find(|line| pattern.is_match(line)) {
            return Err(directive.failure(&format!("matches `{}`", line.trim())));
        }
    }
    Ok(())
}

impl Directive<'_> {
    fn pattern(&self) -> Result<Regex, String> {
        let mut pattern = String::new();
        for piece in self.text.split_inclusive("}}") {
            match piece
                .strip_suffix("}}")
                .and_then(|piece| piece.split_once("{{"))
            {
                Some((literal, regex)) => {
                    pattern += &format!("{}(?:{regex})", regex_lite::escape(literal))
                }
                None => pattern += &regex_lite::escape(piece),
            }
        }
        Regex::new(&pattern).map_err(|error| self.failure(&error.to_string()))
    }

    fn failure(&self, problem: &str) -> String {
        format!(
            "line {}: `CHECK{}: {}` {problem}",
            self.line, self.kind, self.text
        )
    }
}
