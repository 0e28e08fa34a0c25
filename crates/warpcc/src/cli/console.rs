//! Everything that the program says: results on standard output, and diagnostics on standard error.

use anyhow::Context;
use clap::builder::styling::AnsiColor;
use std::io::{self, Write};
use warpcc::{CompileError, Diagnostic, Severity};

pub const SUCCESS: i32 = 0;
const FAILURE: i32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DiagnosticFormat {
    #[default]
    Text,
    /// One object on each line.
    Json,
}

/// How diagnostics are shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Console {
    pub format: DiagnosticFormat,
    pub hides_warnings: bool,
}

/// A failure whose reasons the user has been shown already.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
pub struct Reported;

impl Reported {
    pub fn unless(has_succeeded: bool) -> anyhow::Result<()> {
        anyhow::ensure!(has_succeeded, Reported);
        Ok(())
    }
}

impl Console {
    pub fn show(&self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match self.format {
                _ if self.hides_warnings && diagnostic.severity == Severity::Warning => {}
                DiagnosticFormat::Text => say(diagnostic.render(highlight)),
                DiagnosticFormat::Json => say(format!("{}\n", serde_json::json!(diagnostic))),
            }
        }
    }

    /// Shows why a command failed, and gives its exit status.
    pub fn fail(&self, error: &anyhow::Error) -> i32 {
        if let Some(usage) = error.downcast_ref::<clap::Error>() {
            if !usage.use_stderr() {
                return check_printed(usage.print())
                    .map_or_else(|error| self.fail(&error), |()| SUCCESS);
            }
            if self.format == DiagnosticFormat::Json {
                let text = usage.to_string();
                let message = text.split("\n\n").next().unwrap_or_default();
                self.show(&[Diagnostic::error(message.trim_start_matches("error: "))]);
            } else {
                _ = usage.print();
            }
        } else if let Some(failure) = error.downcast_ref::<CompileError>() {
            self.show(&failure.diagnostics);
        } else if !error.is::<Reported>() {
            self.show(&[Diagnostic::error(format!("{error:#}"))]);
        }
        FAILURE
    }
}

fn highlight(level: &str) -> String {
    let colour = match level {
        "error" => AnsiColor::Red,
        "warning" => AnsiColor::Yellow,
        _ => AnsiColor::Cyan,
    };
    let style = colour.on_default().bold();
    format!("{style}{level}{style:#}")
}

/// Writes a result to standard output.
pub fn print(contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut output = io::stdout().lock();
    let written = output.write_all(contents.as_ref());
    check_printed(written.and_then(|()| output.flush()))
}

/// Judges the result of writing to standard output.
pub fn check_printed(result: io::Result<()>) -> anyhow::Result<()> {
    match result {
        // The reader, such as `head`, has seen all that it wants. The exit status is still to be earned.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Writes to standard error, in colour only on a terminal and without `NO_COLOR`.
pub fn say(text: impl AsRef<str>) {
    if !text.as_ref().is_empty() {
        // If standard error is closed, there is nowhere left to say so.
        _ = anstream::stderr().write_all(text.as_ref().as_bytes());
    }
}

/// No input should cause a panic, so one is a bug of ours. The pass manager adds the pass and the function.
pub fn report_panics_as_our_bugs() {
    let standard = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        standard(panic);
        say(format!(
            "This is a bug in warpcc {}. Please report it to its maintainers, with this message, \
             the command line, and the output of the same command with -E.\n",
            env!("CARGO_PKG_VERSION")
        ));
    }));
}
