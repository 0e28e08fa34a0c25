//! Spreads work over threads, with the results in the order of the work.
//!
//! This is no pool. A compilation lasts milliseconds and most start no thread at all, so threads
//! start when there is work for them, the caller works too, and one that cannot start is done without.

mod stack;

pub use stack::{STACK_BYTES, on_large_stack};

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::{LazyLock, Mutex};
use std::thread;

/// What a thread may reserve for its stack and its heap, with room left for the work itself.
#[cfg(unix)]
const ADDRESS_SPACE_PER_THREAD: libc::rlim_t = 1 << 30;

/// How many threads to use for work that pays for `worthwhile`. With no `limit`, each processor may have one.
pub fn count(worthwhile: usize, limit: Option<NonZeroUsize>) -> usize {
    // Asking the system takes time, which a small file is not worth.
    if worthwhile <= 1 || limit == Some(NonZeroUsize::MIN) {
        return 1;
    }
    static PROCESSORS: LazyLock<Option<NonZeroUsize>> =
        LazyLock::new(|| thread::available_parallelism().ok());
    let limit = limit.or_else(|| *PROCESSORS);
    let wanted = worthwhile.min(limit.map_or(1, NonZeroUsize::get));
    wanted.min(room().unwrap_or(wanted)).max(1)
}

/// How many threads fit under `ulimit -v`. One more might start, but then leave no room to allocate.
#[cfg(unix)]
fn room() -> Option<usize> {
    let mut limit = libc::rlimit {
        rlim_cur: libc::RLIM_INFINITY,
        rlim_max: libc::RLIM_INFINITY,
    };
    // SAFETY: it writes only to `limit`, which a failure leaves as it is.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    usize::try_from(limit.rlim_cur / ADDRESS_SPACE_PER_THREAD).ok()
}

#[cfg(not(unix))]
fn room() -> Option<usize> {
    None
}

/// Something for a new thread to call, which takes it off the caller's processor. Linux may start it
/// there, and move it only when a short compilation is over.
#[cfg(target_os = "linux")]
fn processor_leaver() -> impl FnOnce() + Send {
    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: it takes no arguments.
    let current = || usize::try_from(unsafe { libc::sched_getcpu() }).ok();
    let busy = current().filter(|&processor| processor < 8 * SIZE);
    // SAFETY: each call touches only the set that it is given, which has room for `busy`.
    move || unsafe {
        let mut allowed: libc::cpu_set_t = std::mem::zeroed();
        if let Some(busy) = busy.filter(|&busy| current() == Some(busy))
            && libc::sched_getaffinity(0, SIZE, &mut allowed) == 0
        {
            let mut others = allowed;
            libc::CPU_CLR(busy, &mut others);
            libc::sched_setaffinity(0, SIZE, &others);
            libc::sched_setaffinity(0, SIZE, &allowed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn processor_leaver() -> impl FnOnce() + Send {
    || {}
}

/// Applies `work` to each item, on at most `threads` threads, which take the items in order.
pub fn map<Item, Output: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: Send>,
    threads: usize,
    work: impl Fn(Item) -> Output + Sync,
) -> Vec<Output> {
    if threads <= 1 {
        return items.into_iter().map(work).collect();
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let take_turns = || -> Vec<(usize, Output)> {
        std::iter::from_fn(|| queue.lock().ok()?.next())
            .map(|(index, item)| (index, work(item)))
            .collect()
    };
    let mut outputs = thread::scope(|scope| {
        let start = |_| {
            let leave = processor_leaver();
            let run = move || {
                leave();
                take_turns()
            };
            stack::spawn(scope, run).ok()
        };
        let others: Vec<_> = (1..threads).map_while(start).collect();
        let mut outputs = take_turns();
        for other in others {
            outputs.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        outputs
    });
    outputs.sort_unstable_by_key(|&(index, _)| index);
    outputs.into_iter().map(|(_, output)| output).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    #[test]
    fn threads_work_at_once_and_the_results_keep_their_order() {
        let all_three = Barrier::new(3);
        let squares = super::map(0..6, 3, |number| {
            all_three.wait();
            number * number
        });
        assert_eq!(squares, [0, 1, 4, 9, 16, 25]);
    }
}
