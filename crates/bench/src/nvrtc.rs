//! NVIDIA's NVRTC, loaded once, so that it is timed warm: with no process to start.

use anyhow::ensure;
use libloading::Library;
use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::time::Instant;

type Program = *mut c_void;
type Strings = *const *const c_char;

pub struct Nvrtc {
    library: Library,
    /// It finds the file of built-in functions only if that is loaded already.
    _builtins: Library,
    options: Vec<CString>,
}

impl Nvrtc {
    pub fn load(toolkit: &Path) -> anyhow::Result<Nvrtc> {
        // SAFETY: these are NVIDIA's libraries, whose initialisers are harmless.
        let load = |name| unsafe { Library::new(toolkit.join("lib").join(name)) };
        let includes = ["include", "include/cccl"]
            .map(|folder| format!("-I{}", toolkit.join(folder).display()));
        let options = includes
            .into_iter()
            .chain(["-arch=compute_90".to_owned()])
            .map(CString::new);
        Ok(Nvrtc {
            _builtins: load("libnvrtc-builtins.so.13.0")?,
            library: load("libnvrtc.so.13")?,
            options: options.collect::<Result<_, _>>()?,
        })
    }

    /// The seconds that one compilation takes.
    pub fn time(&self, file: &Path) -> anyhow::Result<f64> {
        let source = CString::new(std::fs::read(file)?)?;
        let options: Vec<*const c_char> =
            self.options.iter().map(|option| option.as_ptr()).collect();
        let (mut program, none) = (std::ptr::null_mut(), std::ptr::null());
        // SAFETY: the types are those that NVRTC documents, and every pointer outlives the calls.
        let (status, elapsed) = unsafe {
            let create = self.library.get::<extern "C" fn(
                *mut Program,
                *const c_char,
                *const c_char,
                c_int,
                Strings,
                Strings,
            ) -> c_int>(b"nvrtcCreateProgram")?;
            let compile = self
                .library
                .get::<extern "C" fn(Program, c_int, Strings) -> c_int>(b"nvrtcCompileProgram")?;
            let destroy = self
                .library
                .get::<extern "C" fn(*mut Program) -> c_int>(b"nvrtcDestroyProgram")?;
            let started = Instant::now();
            create(
                &mut program,
                source.as_ptr(),
                c"kernel.cu".as_ptr(),
                0,
                none,
                none,
            );
            let status = compile(program, options.len() as c_int, options.as_ptr());
            destroy(&mut program);
            (status, started.elapsed())
        };
        ensure!(status == 0, "NVRTC cannot compile {}", file.display());
        Ok(elapsed.as_secs_f64())
    }
}
