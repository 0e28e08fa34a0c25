//! What the suites share: making tests, finding files and peers, and running the program.

use libtest_mimic::{Completion, Trial};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use warpcc::Options;
use warpcc_toolkit::{Program, Tool};

/// A kernel whose PTX holds the number `BY + 1001`.
pub const SCALE: &str = "#ifndef BY\n#define BY 2\n#endif\n__global__ void scale(int* x) { x[threadIdx.x] *= BY + 1001; }\n";

/// Makes a test of each function, named after it.
macro_rules! trials {
    ($($function:ident $(needs $peer:ident)?),* $(,)?) => {
        vec![$($crate::support::trials!(@one $function $($peer)?)),*]
    };
    (@one $function:ident) => {
        $crate::support::trial(concat!(module_path!(), "::", stringify!($function)), $function)
    };
    (@one $function:ident $peer:ident) => {
        $crate::support::trial_with(concat!(module_path!(), "::", stringify!($function)), warpcc_toolkit::Program::$peer, $function)
    };
}
pub(crate) use trials;

pub fn trial(name: impl AsRef<str>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.as_ref().trim_start_matches("whole::"), || {
        test();
        Ok(())
    })
}

/// A test that needs a peer.
pub fn trial_with(
    name: impl AsRef<str>,
    peer: Program,
    test: impl FnOnce(&Tool) + Send + 'static,
) -> Trial {
    Trial::ignorable_test(
        name.as_ref().trim_start_matches("whole::"),
        move || match find(peer) {
            Some(tool) => {
                test(&tool);
                Ok(Completion::Completed)
            }
            None if std::env::var_os("WARPCC_REQUIRE_PEERS").is_some() => {
                Err(format!("{} is not installed", peer.name()).into())
            }
            None => Ok(Completion::ignored_with(format!(
                "skipped: {} is not installed; see `make peers`",
                peer.name()
            ))),
        },
    )
}

/// Looks for each peer once.
pub fn find(peer: Program) -> Option<Tool> {
    static FOUND: std::sync::Mutex<Vec<(Program, Option<Tool>)>> =
        std::sync::Mutex::new(Vec::new());
    let mut found = FOUND.lock().unwrap();
    if !found.iter().any(|entry| entry.0 == peer) {
        found.push((peer, peer.find().ok()));
    }
    found.iter().find(|entry| entry.0 == peer)?.1.clone()
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files with this extension under a folder of the repository, in order of name.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(root().join(folder))
        .sort_by_file_name()
        .into_iter();
    let files: Vec<PathBuf> = entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension() == Some(extension.as_ref()))
        .collect();
    assert!(!files.is_empty(), "{folder} has no .{extension} file");
    files
}

/// `folder/stem`, for naming a test after its file.
pub fn label(path: &Path) -> String {
    let name = |part: Option<&OsStr>| part.unwrap().to_string_lossy().into_owned();
    format!(
        "{}/{}",
        name(path.parent().unwrap().file_name()),
        name(path.file_stem())
    )
}

/// Options for `arch` that verify the IR after every pass.
pub fn checked_options(arch: &str) -> Options {
    Options {
        arch: arch.parse().unwrap(),
        pass_controls: vec!["-verify-each".to_owned()],
        ..Options::default()
    }
}

pub fn nvcc_ptx(nvcc: &Tool, file: &Path, flags: &[&str]) -> String {
    let arguments = ["-ptx", "-arch=sm_90", "-w"]
        .iter()
        .chain(flags)
        .map(OsStr::new)
        .chain([file.as_os_str()]);
    String::from_utf8(
        nvcc.run_for_output(arguments)
            .unwrap_or_else(|error| panic!("{error}"))
            .0,
    )
    .unwrap()
}

/// The program that `make test` has built, beside the folder that holds this one.
pub fn program() -> PathBuf {
    let folder = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned();
    let program = folder.join(format!("warpcc{}", std::env::consts::EXE_SUFFIX));
    assert!(
        program.exists(),
        "{} is not built; run `make test`",
        program.display()
    );
    program
}

/// A temporary folder to run the program in.
pub struct Folder(tempfile::TempDir);

/// How a run ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    /// The standard output of a run that has to succeed.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) -> Ran {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        assert_holds(&self.stderr, message);
        self
    }
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a subfolder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(name))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }

    /// `program` in this folder, with the words of `line` as arguments.
    pub fn command(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split_whitespace())
            .current_dir(self.0.path());
        command
    }

    pub fn warpcc(&self, line: &str) -> Ran {
        self.warpcc_with(line, |command| command)
    }

    pub fn warpcc_with(
        &self,
        line: &str,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Ran {
        adjust(&mut self.command(&program(), line))
            .output()
            .unwrap()
            .into()
    }
}
