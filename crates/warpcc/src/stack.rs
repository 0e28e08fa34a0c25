//! A stack that no input within the limits can overflow.

use std::cell::Cell;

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
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    if IS_ON_LARGE_STACK.replace(true) {
        return work();
    }
    let _visit = Visit;
    switch_stack(work)
}

/// stacker would first read the process's whole memory map, to learn where the old stack ends.
#[cfg(unix)]
fn switch_stack<T>(work: impl FnOnce() -> T) -> T {
    let stack = corosensei::stack::DefaultStack::new(STACK_BYTES);
    corosensei::on_stack(stack.expect("there is address space for a stack"), work)
}

#[cfg(not(unix))]
fn switch_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}
