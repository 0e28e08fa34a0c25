//! Rewrites nvcc's spellings into ones that clap can read.
//!
//! nvcc has long flags with one dash (`-ptx`), values that start with a dash (`-Xptxas -v`),
//! options files, and many flags that concern only host code.

use clap::Command;
use std::collections::VecDeque;
use std::ffi::OsString;
use warpcc_opt::Registry;

/// Options files may name other options files, but no more than this many in all.
const OPTIONS_FILE_LIMIT: usize = 256;

/// nvcc's short name for each long one, where they differ by more than a dash.
const SHORT_NAMES: &[(&str, &str)] = &[
    ("arch", "gpu-architecture"),
    ("code", "gpu-code"),
    ("gencode", "generate-code"),
    ("isystem", "system-include"),
    ("include", "pre-include"),
    ("lineinfo", "generate-line-info"),
    ("rdc", "relocatable-device-code"),
    ("default-device", "device-as-default-execution-space"),
    ("odir", "output-directory"),
    ("optf", "options-file"),
    ("Xptxas", "ptxas-options"),
    ("Xcompiler", "compiler-options"),
    ("res-usage", "resource-usage"),
    ("save-temps", "keep"),
    ("code-ls", "list-gpu-code"),
    ("arch-ls", "list-gpu-arch"),
    ("M", "generate-dependencies"),
    ("MM", "generate-dependencies"),
    ("generate-nonsystem-dependencies", "generate-dependencies"),
    ("MD", "generate-dependencies-with-compile"),
    ("MMD", "generate-dependencies-with-compile"),
    (
        "generate-nonsystem-dependencies-with-compile",
        "generate-dependencies-with-compile",
    ),
    ("MF", "dependency-output"),
    ("MT", "dependency-target-name"),
    ("MP", "generate-dependency-targets"),
];

/// Flags that take no value and change nothing that the PTX does: they concern host code or nvcc's own
/// workings, or permit what we always permit.
const IGNORED: &[&str] = &[
    "g",
    "debug",
    "pg",
    "profile",
    "m64",
    "allow-unsupported-compiler",
    "Wno-deprecated-gpu-targets",
    "Wno-deprecated-declarations",
    "Wreorder",
    "expt-relaxed-constexpr",
    "extended-lambda",
    "expt-extended-lambda",
    "use-local-env",
    "no-host-device-initializer-list",
    "extra-device-vectorization",
    "display-error-number",
    "no-display-error-number",
    "source-in-ptx",
    "src-in-ptx",
    "no-compress",
    "err-no",
    "no-err-no",
    "noeh",
    "no-exceptions",
];

/// The same, for flags that take a value.
const IGNORED_WITH_VALUE: &[&str] = &[
    "ccbin",
    "compiler-bindir",
    "default-stream",
    "cudart",
    "Xlinker",
    "linker-options",
    "Xcudafe",
    "Xfatbin",
    "Xnvlink",
    "diag-suppress",
    "diag-warn",
    "diag-error",
    "cudadevrt",
    "dopt",
    "ftemplate-depth",
    "static-global-template-stub",
    "jtd",
    "jump-table-density",
    "Ofc",
    "Ofast-compile",
    "split-compile",
    "compress-mode",
    "ftemplate-backtrace-limit",
    "frandom-seed",
    "library",
    "library-path",
    "l",
    "L",
];

/// Flags that ask for a host object, unless `-ptx` or `-cubin` stands beside them.
const OBJECT_OUTPUTS: &[&str] = &["c", "compile", "dc", "device-c", "dw", "device-w"];

/// The other flags that ask for host code, or for a container of it.
const HOST_OUTPUTS: &[&str] = &[
    "dlink",
    "device-link",
    "link",
    "lib",
    "shared",
    "run",
    "cuda",
    "fatbin",
    "optix-ir",
    "ltoir",
    "dlto",
];

#[derive(Debug, thiserror::Error)]
pub enum SpellingError {
    #[error("unknown option `{0}`; `--help` lists the options")]
    Unknown(String),
    #[error("`{0}` needs a value")]
    MissingValue(String),
    #[error(
        "`{0}` asks for output that warpcc does not make: it compiles device code alone, with `-ptx` or `-cubin`"
    )]
    HostOutput(String),
    #[error("cannot read the options file {0}: {1}")]
    OptionsFile(String, String),
    #[error("only 64-bit code is supported")]
    NotSixtyFourBits,
}

/// Rewrites `arguments` for `command`, which says which long flags exist and which take a value.
pub fn respell(
    arguments: impl IntoIterator<Item = OsString>,
    command: &Command,
) -> Result<Vec<OsString>, SpellingError> {
    let mut speller = Speller {
        command,
        pending: arguments.into_iter().collect(),
        output: Vec::new(),
        unknown: Vec::new(),
        object_flag: None,
        files_read: 0,
        forwards_unknown: false,
    };
    while let Some(argument) = speller.pending.pop_front() {
        match argument.to_str() {
            Some("--") => {
                speller.output.push(argument);
                speller.output.extend(speller.pending.drain(..));
            }
            Some(flag) if flag.len() > 1 && flag.starts_with('-') => speller.flag(flag)?,
            _ => speller.output.push(argument),
        }
    }
    let asks_for_device_code = |word: &OsString| word == "--ptx" || word == "--cubin";
    if let Some(flag) = speller.object_flag
        && !speller.output.iter().any(asks_for_device_code)
    {
        return Err(SpellingError::HostOutput(flag));
    }
    match speller.unknown.into_iter().next() {
        Some(flag) if !speller.forwards_unknown => Err(SpellingError::Unknown(flag)),
        _ => Ok(speller.output),
    }
}

struct Speller<'command> {
    command: &'command Command,
    pending: VecDeque<OsString>,
    output: Vec<OsString>,
    unknown: Vec<String>,
    /// The last of `OBJECT_OUTPUTS` that was given.
    object_flag: Option<String>,
    files_read: usize,
    /// Whether unknown flags are meant for the host compiler.
    forwards_unknown: bool,
}

impl Speller<'_> {
    fn flag(&mut self, flag: &str) -> Result<(), SpellingError> {
        let text = flag.strip_prefix("--").unwrap_or(&flag[1..]);
        let (name, attached) = text
            .split_once('=')
            .map_or((text, None), |(name, value)| (name, Some(value)));
        let name = SHORT_NAMES
            .iter()
            .find(|entry| entry.0 == name)
            .map_or(name, |entry| entry.1);
        if let Some(known) = self.command.get_arguments().find(|known| {
            known.get_long() == Some(name)
                || known
                    .get_all_aliases()
                    .is_some_and(|aliases| aliases.contains(&name))
        }) {
            let needs_value = known.get_action().takes_values()
                && known
                    .get_num_args()
                    .is_none_or(|range| range.min_values() > 0);
            let mut spelt = OsString::from(format!("--{name}"));
            if needs_value || attached.is_some() {
                spelt.push("=");
                spelt.push(self.value(flag, attached)?);
            }
            self.output.push(spelt);
            return Ok(());
        }
        match name {
            "h" | "help" => self
                .output
                .push(flag.replace("-help", "--help").replace("---", "--").into()),
            "options-file" => self.options_files(flag, attached)?,
            "Werror" => self.warnings_as_errors(attached),
            "forward-unknown-to-host-compiler"
            | "forward-unknown-to-host-linker"
            | "forward-unknown-opts" => self.forwards_unknown = true,
            "m" | "machine" if self.value(flag, attached)? == "64" => {}
            "m" | "machine" | "m32" => return Err(SpellingError::NotSixtyFourBits),
            _ if IGNORED.contains(&name) => {}
            _ if IGNORED_WITH_VALUE.contains(&name) => _ = self.value(flag, attached)?,
            _ if OBJECT_OUTPUTS.contains(&name) => self.object_output(flag, name),
            _ if HOST_OUTPUTS.contains(&name) => {
                return Err(SpellingError::HostOutput(flag.to_owned()));
            }
            _ => self.short_flag_or_control(flag)?,
        }
        Ok(())
    }

    fn object_output(&mut self, flag: &str, name: &str) {
        self.object_flag = Some(flag.to_owned());
        if matches!(name, "dc" | "device-c") {
            self.output.push("--relocatable-device-code=true".into());
        }
    }

    fn short_flag_or_control(&mut self, flag: &str) -> Result<(), SpellingError> {
        let mut characters = flag[1..].chars();
        let (letter, rest) = (characters.next(), characters.as_str());
        let short = self
            .command
            .get_arguments()
            .find(|known| known.get_short().is_some() && known.get_short() == letter);
        // No control starts with a capital, so `-I`, `-D` and `-O` need not consult the registry.
        let may_be_control = !rest.is_empty() && !letter.is_some_and(char::is_uppercase);
        if may_be_control && warpcc_opt::Options::is_control(flag, &Registry::default()) {
            self.output.push(format!("--pass-control={flag}").into());
            return Ok(());
        }
        // A lower-case letter takes a value only after `=` or a space, or `-optimise` would name an output.
        let is_attached_clearly = !may_be_control
            || rest.starts_with('=')
            || rest.bytes().all(|byte| byte.is_ascii_digit());
        match short {
            Some(known) if known.get_action().takes_values() && is_attached_clearly => {
                let attached = (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest));
                let mut spelt =
                    OsString::from(format!("--{}=", known.get_long().unwrap_or_default()));
                spelt.push(self.value(flag, attached)?);
                self.output.push(spelt);
            }
            Some(_) if rest.is_empty() => self.output.push(flag.into()),
            None if matches!(letter, Some('l' | 'L')) && !flag.contains("line") => {}
            _ => self.unknown.push(flag.to_owned()),
        }
        Ok(())
    }

    fn value(&mut self, flag: &str, attached: Option<&str>) -> Result<OsString, SpellingError> {
        let value = attached
            .map(OsString::from)
            .or_else(|| self.pending.pop_front());
        value.ok_or_else(|| SpellingError::MissingValue(flag.to_owned()))
    }

    /// nvcc wants a list of kinds, of which `all-warnings` is the one that we have; gcc wants none.
    fn warnings_as_errors(&mut self, attached: Option<&str>) {
        const KINDS: &[&str] = &[
            "all-warnings",
            "cross-execution-space-call",
            "reorder",
            "default-stream-launch",
            "missing-launch-bounds",
            "ext-lambda-captures-this",
            "deprecated-declarations",
        ];
        let lists_kinds = |next: &mut OsString| {
            next.to_string_lossy()
                .split(',')
                .all(|kind| KINDS.contains(&kind))
        };
        let kinds = attached
            .map(OsString::from)
            .or_else(|| self.pending.pop_front_if(lists_kinds));
        if kinds.is_none_or(|kinds| kinds.to_string_lossy().contains("all-warnings")) {
            self.output.push("--warnings-as-errors".into());
        }
    }

    fn options_files(&mut self, flag: &str, attached: Option<&str>) -> Result<(), SpellingError> {
        for path in self
            .value(flag, attached)?
            .to_string_lossy()
            .split(',')
            .rev()
        {
            let failed = |cause: String| SpellingError::OptionsFile(path.to_owned(), cause);
            self.files_read += 1;
            if self.files_read > OPTIONS_FILE_LIMIT {
                return Err(failed(format!(
                    "more than the limit of {OPTIONS_FILE_LIMIT} options files"
                )));
            }
            let text = warpcc_lower::decode_source(
                std::fs::read(path).map_err(|cause| failed(cause.to_string()))?,
            );
            self.output
                .push(format!("--options-read-from={path}").into());
            let words = shlex::split(&text.replace('\r', " "))
                .ok_or_else(|| failed("a quote is not closed".to_owned()))?;
            words
                .into_iter()
                .rev()
                .for_each(|word| self.pending.push_front(word.into()));
        }
        Ok(())
    }
}
