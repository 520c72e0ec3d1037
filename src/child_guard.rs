//! Child processes that cannot outlive this one, even if it is killed.

use std::io;
use std::process::{Child, Command};

/// A child. Dropping this ends it, and everything that it has started.
pub(crate) struct GuardedChild {
    pub child: Child,
    /// A shell that leads the child's process group, and kills the group when its input closes.
    #[cfg(unix)]
    guard: Child,
    /// The system kills a job's processes when its last handle closes.
    #[cfg(windows)]
    _job: win32job::Job,
}

impl GuardedChild {
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut guard = Command::new("/bin/sh")
            .args(["-c", "read line; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let child =
            command.process_group(guard.id() as i32).spawn().inspect_err(|_| _ = guard.wait())?;
        Ok(Self { child, guard })
    }

    #[cfg(windows)]
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;

        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let guarded = Self { child: command.spawn()?, _job: job };
        guarded._job.assign_process(guarded.child.as_raw_handle() as isize)?;
        Ok(guarded)
    }

    #[cfg(not(any(unix, windows)))]
    pub fn spawn(_: &mut Command) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Drop for GuardedChild {
    fn drop(&mut self) {
        // These fail only for a process that has ended already. Waiting closes the guard's input.
        #[cfg(unix)]
        let _ = self.guard.wait();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
