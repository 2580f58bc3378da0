//! Child processes that never outlive the command.
//!
//! Each child leads a process group, so stopping it also stops what it started (workerd, anvil,
//! rustc). A signal only sets a flag: the wait in progress then returns [`Error::Interrupted`], and
//! every [`Process`] is dropped on the way out.

use std::{
    io::{self, BufRead, BufReader},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::error::{Error, IoContext, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long a group has to wind down before it is killed.
const GRACE: Duration = Duration::from_secs(3);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn catch_signals() -> Result {
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED)).doing("catch signals")?;
    }
    Ok(())
}

/// Calls `check` until it gives a value or fails, or a signal arrives.
pub(crate) fn poll<T>(mut check: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    loop {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        if let Some(value) = check()? {
            return Ok(value);
        }
        thread::sleep(POLL_INTERVAL);
    }
}

pub(crate) trait CommandRun {
    fn start(&mut self) -> Result<Process>;

    /// Runs to the end, and fails unless the command succeeds.
    fn run(&mut self) -> Result {
        self.start()?.finish()
    }

    /// As [`run`](Self::run), giving the lines of standard output.
    fn read_lines(&mut self) -> Result<Vec<String>>;
}

impl CommandRun for Command {
    fn start(&mut self) -> Result<Process> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default().display().to_string();
        let child = self.stdin(Stdio::null()).process_group(0).spawn().doing(format!("start `{program}`"))?;
        Ok(Process { program, child })
    }

    fn read_lines(&mut self) -> Result<Vec<String>> {
        let mut process = self.stdout(Stdio::piped()).start()?;
        let lines = process.lines();
        process.finish()?;
        Ok(lines.iter().collect())
    }
}

/// A running child. Dropping it stops its whole group.
pub(crate) struct Process {
    program: String,
    child: Child,
}

impl Process {
    /// The lines of a piped standard output, as they come.
    pub(crate) fn lines(&mut self) -> Receiver<String> {
        let (sender, receiver) = mpsc::channel();
        if let Some(stdout) = self.child.stdout.take() {
            thread::spawn(move || {
                for line in BufReader::new(stdout).lines().map_while(io::Result::ok) {
                    // Read on when nobody listens, or the child would find its pipe broken.
                    let _ = sender.send(line);
                }
            });
        }
        receiver
    }

    /// Waits for `ready` to give a value, failing if the process stops or `patience` runs out first.
    pub(crate) fn wait_until<T>(
        &mut self,
        patience: Duration,
        mut ready: impl FnMut() -> Option<T>,
    ) -> Result<T> {
        let deadline = Instant::now() + patience;
        poll(|| {
            self.ensure_running()?;
            match ready() {
                None if Instant::now() > deadline => {
                    Err(Error::NotReady { program: self.program.clone(), waited: patience })
                }
                value => Ok(value),
            }
        })
    }

    pub(crate) fn ensure_running(&mut self) -> Result {
        match self.exit_status()? {
            Some(status) => Err(Error::Stopped { program: self.program.clone(), status }),
            None => Ok(()),
        }
    }

    fn finish(mut self) -> Result {
        let status = poll(|| self.exit_status())?;
        if status.success() { Ok(()) } else { Err(Error::Failed { program: self.program.clone(), status }) }
    }

    fn exit_status(&mut self) -> Result<Option<ExitStatus>> {
        self.child.try_wait().doing(format!("wait for `{}`", self.program))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.child);
        for signal in [Signal::INT, Signal::KILL] {
            // This fails only when the group is already empty.
            let _ = kill_process_group(group, signal);
            let deadline = Instant::now() + GRACE;
            while Instant::now() < deadline {
                // The leader counts as a member until it is reaped.
                let _ = self.child.try_wait();
                if test_kill_process_group(group).is_err() {
                    return;
                }
                thread::sleep(POLL_INTERVAL);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::RecvTimeoutError;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(10);

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]).stdout(Stdio::piped());
        command
    }

    #[test]
    fn dropping_stops_a_grandchild_that_ignores_the_interrupt() {
        let mut process = shell("trap '' INT; sleep 60 & echo started; wait").start().unwrap();
        let lines = process.lines();
        process.wait_until(PATIENCE, || lines.try_recv().ok()).unwrap();

        drop(process);

        // The pipe closes only once `sleep`, which inherited it, is gone too.
        assert_eq!(lines.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    }

    #[test]
    fn a_failure_names_the_program_and_its_status() {
        let message = shell("exit 3").run().unwrap_err().to_string();
        assert!(message.starts_with("`sh` failed (exit status: 3)"), "{message}");
    }

    #[test]
    fn a_server_that_exits_is_not_waited_for() {
        let outcome = shell("exit 0").start().unwrap().wait_until(PATIENCE, || None::<()>);
        assert!(matches!(outcome, Err(Error::Stopped { .. })), "{outcome:?}");
    }

    #[test]
    fn a_server_that_hangs_is_given_up_on() {
        let outcome = shell("exec sleep 60").start().unwrap().wait_until(Duration::ZERO, || None::<()>);
        assert!(matches!(outcome, Err(Error::NotReady { .. })), "{outcome:?}");
    }
}
