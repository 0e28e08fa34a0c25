//! A stack that no input within the limits can overflow. A thread has at most one.

use std::{cell::Cell, io, thread};

/// Enough for the deepest nesting that the limits allow. Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 256 << 20;

thread_local! {
    static IS_ON_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Marks the thread as being on a large stack, until it is dropped.
struct Visit;

impl Drop for Visit {
    fn drop(&mut self) {
        IS_ON_LARGE_STACK.set(false);
    }
}

/// Runs `work` on such a stack, whatever thread calls. Switching costs far less than starting a thread.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    if IS_ON_LARGE_STACK.replace(true) {
        return Ok(work());
    }
    let _visit = Visit;
    switch_stack(work)
}

/// Starts a thread whose own stack is a large one.
pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<thread::ScopedJoinHandle<'scope, T>> {
    let builder = thread::Builder::new().stack_size(STACK_BYTES);
    builder.spawn_scoped(scope, || {
        IS_ON_LARGE_STACK.set(true);
        work()
    })
}

/// stacker would first read the process's whole memory map, to learn where the old stack ends.
#[cfg(unix)]
fn switch_stack<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    let stack = corosensei::stack::DefaultStack::new(STACK_BYTES)?;
    Ok(corosensei::on_stack(stack, work))
}

#[cfg(not(unix))]
fn switch_stack<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    Ok(stacker::grow(STACK_BYTES, work))
}

#[cfg(test)]
mod tests {
    fn stack_address() -> usize {
        let local = 0;
        std::ptr::from_ref(std::hint::black_box(&local)).addr()
    }

    #[test]
    fn a_worker_stays_on_its_own_stack() {
        let distance = || stack_address().abs_diff(super::on_large_stack(stack_address).unwrap());
        let in_worker = std::thread::scope(|scope| super::spawn(scope, distance).unwrap().join());
        assert!(in_worker.unwrap() < 4096);
        assert!(distance() > 4096);
    }
}
