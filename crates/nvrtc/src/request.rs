//! Reads NVRTC's options, most of which are nvcc's.

use warpcc::flags::Flags;

/// The options that only NVRTC has, and that change nothing here. Each is matched up to any `=`.
const IGNORED: &[&str] = &[
    "builtin-initializer-list",
    "builtin-move-forward",
    "device-float128",
    "device-int128",
    "fdevice-syntax-only",
    "modify-stack-limit",
    "version-ident",
    "dQ",
    "instantiate-templates-in-pch",
    "minimal",
    "no-cache",
    "no-source-include",
    "pch",
    "pch-messages",
    "pch-verbose",
    "extensible-whole-program",
    "ewp",
];

/// The same, for those whose value may also be the next word.
const IGNORED_WITH_VALUE: &[&str] = &[
    "brief-diagnostics",
    "brief-diag",
    "create-pch",
    "device-stack-protector",
    "fdevice-time-trace",
    "opt-info",
    "optimization-info",
    "pch-dir",
    "time",
    "use-pch",
];

pub struct Request {
    pub flags: Flags,
    pub ptxas_options: Vec<String>,
    /// Whether the architecture is `sm_N`, which has machine code, and not `compute_N`.
    pub names_real_gpu: bool,
}

impl Request {
    /// The error is a message for the log.
    pub fn read(options: &[String]) -> Result<Request, String> {
        let (mut ours, mut ptxas_options) = (Vec::new(), Vec::new());
        let mut names_real_gpu = false;
        let mut words = options
            .iter()
            .map(|word| word.trim())
            .filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let (flag, attached) = split(word);
            let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
            match flag.trim_start_matches('-') {
                _ if !flag.starts_with('-') => ours.push(word),
                name if IGNORED.contains(&name) => {}
                name if IGNORED_WITH_VALUE.contains(&name) => _ = value(),
                "dlink-time-opt" | "dlto" | "gen-opt-lto" | "optix-ir" => {
                    return Err(format!(
                        "unsupported: `{flag}`; warpcc makes only PTX and cubins"
                    ));
                }
                "Xptxas" | "ptxas-options" => {
                    let items = value().split([',', ' ']).filter(|item| !item.is_empty());
                    ptxas_options.extend(items.map(str::to_owned));
                }
                "arch" | "gpu-architecture" => {
                    let arch = value();
                    names_real_gpu = arch.starts_with("sm_");
                    ours.extend([flag, arch]);
                }
                "dc" | "device-c" => ours.push("-rdc=true"),
                "dw" | "device-w" => ours.push("-rdc=false"),
                _ if word[flag.len()..].starts_with('=') => ours.push(word),
                _ => ours.extend([flag].into_iter().chain(attached)),
            }
        }
        let mut flags = Flags::from_words(ours)?;
        // To nvcc a comma separates two macros, but not to NVRTC.
        for definition in &mut flags.define_macro {
            *definition = definition.replace(',', "\\,");
        }
        Ok(Request {
            flags,
            ptxas_options,
            names_real_gpu,
        })
    }
}

/// A flag, and the value that follows it after `=` or a space. `-Ifolder` and `-DNAME=BODY` stay whole.
fn split(word: &str) -> (&str, Option<&str>) {
    let is_joined = |flag: &str| {
        flag.len() > 2
            && ["-I", "-D", "-U"]
                .iter()
                .any(|short| flag.starts_with(short))
    };
    match word.split_once(['=', ' ']) {
        Some((flag, value)) if !is_joined(flag) => (flag, Some(value.trim())),
        _ => (word, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(options: &[&str]) -> Result<Request, String> {
        Request::read(&Vec::from_iter(options.iter().map(ToString::to_string)))
    }

    #[test]
    fn reads_options_as_nvrtc_clients_write_them() {
        let request = read(&[
            "--gpu-architecture=compute_80",
            "-I /a b",
            "-DX=a b",
            "--device-int128",
            "-Xptxas",
            "-O1 -v",
            "-Xptxas=-a,-b",
            "-dc",
            "--dopt",
            "on",
            "--pch-verbose false",
            "--std c++14",
            "-Ofc=max",
        ])
        .unwrap();
        let options = request.flags.options();
        assert_eq!(
            (options.arch.number(), options.relocatable, options.standard),
            (80, true, warpcc::Standard::Cpp14)
        );
        assert_eq!(options.include_dirs, [std::path::PathBuf::from("/a b")]);
        assert_eq!(
            options.macros,
            [warpcc::MacroOption::Define("X=a b".to_owned())]
        );
        assert_eq!(request.ptxas_options, ["-O1", "-v", "-a", "-b"]);
        assert!(read(&["--no-such-option"]).is_err());
    }

    #[test]
    fn only_the_architecture_decides_whether_there_is_a_cubin() {
        let is_real = |options| read(options).unwrap().names_real_gpu;
        assert!(is_real(&["-arch sm_90"]) && is_real(&["-arch", "sm_90"]));
        assert!(!is_real(&["-arch=compute_90", "-DGPU=sm_90"]));
    }
}
