//! Ends a program together with all that it has started: nvcc has children, and so has a wrapper script.
//!
//! The program runs in a process group of its own, which a terminal's signals do not reach. So the
//! group is led by a shell that waits on a pipe from us, and ends the group however we die.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Dropping it kills every process in it.
pub struct ProcessGroup {
    /// `None` on a system with no shell, and so with no scripts either.
    leader: Option<Child>,
}

impl ProcessGroup {
    /// A group for `command` to start in.
    pub fn around(command: &mut Command) -> ProcessGroup {
        let leader = Command::new("/bin/sh")
            .args(["-c", "read line; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .ok();
        if let Some(leader) = &leader {
            command.process_group(leader.id().cast_signed());
        }
        ProcessGroup { leader }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if let Some(leader) = &mut self.leader {
            // SAFETY: it touches no memory, and the id is ours until the leader has been waited for.
            unsafe { libc::killpg(leader.id().cast_signed(), libc::SIGKILL) };
            _ = leader.wait();
        }
    }
}
