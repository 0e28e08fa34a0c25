//! Ctrl-C and its kin end the program at once, except while it has temporary files: then it tidies up first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};
use warpcc_toolkit::{Program, Tool, ToolError};

#[cfg(unix)]
const SIGNALS: &[c_int] = &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[libc::SIGINT, libc::SIGTERM];

static WAS_REQUESTED: AtomicBool = AtomicBool::new(false);
static LATEST_SIGNAL: AtomicI32 = AtomicI32::new(0);
/// How many calls of [`deferred`] are under way.
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

pub fn was_requested() -> bool {
    WAS_REQUESTED.load(SeqCst)
}

/// Runs `work`, which makes temporary files and removes them, to its end.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    static HANDLERS: std::sync::Once = std::sync::Once::new();
    HANDLERS.call_once(install_handlers);
    DEFERRALS.fetch_add(1, SeqCst);
    let result = work();
    if DEFERRALS.fetch_sub(1, SeqCst) == 1 && was_requested() {
        end_by(LATEST_SIGNAL.load(SeqCst));
    }
    result
}

/// Finds a peer, and has Ctrl-C stop it. Run it inside [`deferred`].
pub fn find(program: Program) -> Result<Tool, ToolError> {
    deferred(|| program.find_cancellable(&WAS_REQUESTED))
}

fn install_handlers() {
    let handler = on_signal as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: the handler uses only atomics, `signal` and `raise`, all of which a handler may.
    unsafe {
        for &signal in SIGNALS {
            // `nohup`, and a shell that runs us in the background, want a signal ignored.
            if libc::signal(signal, handler) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
        // Going past `ulimit -f` is then an ordinary error in writing.
        #[cfg(unix)]
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

extern "C" fn on_signal(signal: c_int) {
    LATEST_SIGNAL.store(signal, SeqCst);
    WAS_REQUESTED.store(true, SeqCst);
    if DEFERRALS.load(SeqCst) == 0 {
        end_by(signal);
    }
}

/// A shell stops its script only if the signal itself ends the program, whatever the exit status.
fn end_by(signal: c_int) {
    // SAFETY: the default action runs none of our code.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
