//! A stack that no input within the limits can overflow.

use crate::{CompileError, Diagnostic};
use std::{cell::Cell, io};

/// Enough for the deepest nesting that the limits allow. Only what is used costs memory.
const STACK_BYTES: usize = 256 << 20;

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
///
/// # Panics
/// If there is no address space for the stack, which [`try_on_large_stack`] gives as an error.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    try_on_large_stack(|| Ok::<T, CompileError>(work())).unwrap_or_else(|error| panic!("{error}"))
}

/// [`on_large_stack`], for work that can fail.
pub fn try_on_large_stack<T, E: From<CompileError>>(
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    if IS_ON_LARGE_STACK.replace(true) {
        return work();
    }
    let _visit = Visit;
    switch_stack(work).map_err(|cause| {
        let megabytes = STACK_BYTES >> 20;
        let message =
            format!("cannot reserve {megabytes} MiB of address space for a stack: {cause}");
        CompileError::from(Diagnostic::error(message))
    })?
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
