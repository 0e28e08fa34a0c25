//! A stack that no input within the limits can overflow.

use crate::{CompileError, Diagnostic};

/// Runs `work` on such a stack, whatever thread calls.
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
    warpcc_threads::on_large_stack(work).map_err(|cause| {
        let megabytes = warpcc_threads::STACK_BYTES >> 20;
        let message =
            format!("cannot reserve {megabytes} MiB of address space for a stack: {cause}");
        CompileError::from(Diagnostic::error(message))
    })?
}
