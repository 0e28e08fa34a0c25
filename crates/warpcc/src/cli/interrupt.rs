//! Ctrl-C ends the program at once, except while it has temporary files: then it tidies up first.

#[cfg(unix)]
use signal_hook::consts::SIGXFSZ;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use warpcc_toolkit::{Program, Tool, ToolError};

/// What shells report for a program that Ctrl-C ended.
pub const EXIT_STATUS: i32 = 130;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// True while no thread has anything to tidy, which lets a signal take its default course.
static IS_TIDY: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_tidy = Arc::new(AtomicBool::new(true));
    #[cfg(unix)]
    {
        // With a handler, going past `ulimit -f` is an ordinary error in writing.
        _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    }
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal still ends the program, which is all that can be done then.
        _ = signal_hook::flag::register_conditional_default(signal, is_tidy.clone());
        _ = signal_hook::flag::register(signal, REQUESTED.clone());
    }
    is_tidy
});

static UNTIDY_THREADS: Mutex<usize> = Mutex::new(0);

pub fn was_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Runs `work`, which makes temporary files and removes them, to its end.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let count = |change: isize| {
        let mut threads = UNTIDY_THREADS
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *threads = threads.saturating_add_signed(change);
        IS_TIDY.store(*threads == 0, Ordering::SeqCst);
        if *threads == 0 && was_requested() {
            std::process::exit(EXIT_STATUS);
        }
    };
    count(1);
    let result = work();
    count(-1);
    result
}

/// Finds a peer, and has Ctrl-C stop it. Run it inside [`deferred`].
pub fn find(program: Program) -> Result<Tool, ToolError> {
    Ok(Tool {
        cancel: REQUESTED.clone(),
        ..deferred(|| program.find())?
    })
}
