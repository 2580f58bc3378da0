use std::{
    io,
    path::{Path, PathBuf},
    process::ExitStatus,
    time::Duration,
};

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

/// Each message is the one line that a failed command ends with.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("`{program}` is not on PATH: {fix}")]
    Missing { program: String, fix: &'static str },
    #[error("Node.js {found} is too old: install {major}.{minor} or newer")]
    OldNode { found: String, major: u32, minor: u32 },
    #[error("CAPO_CHROMIUM names {0}, which is not a file: correct or unset it")]
    BadChromiumSetting(PathBuf),
    #[error("Cargo.lock does not list {0}: restore the file from git")]
    NotLocked(&'static str),
    #[error("port {0} is taken: stop what listens there, or choose another with --port")]
    PortTaken(u16),
    #[error("`{program}` failed ({status}): see its output above")]
    Failed { program: String, status: ExitStatus },
    #[error("`{program}` stopped by itself ({status}): see its output above")]
    Stopped { program: String, status: ExitStatus },
    #[error("`{program}` was not ready after {} s: see its output above", waited.as_secs())]
    NotReady { program: String, waited: Duration },
    #[error("`{program}` printed {output:?} where {expected} was expected")]
    UnexpectedOutput { program: &'static str, output: String, expected: &'static str },
    #[error("missed its target: {0}")]
    MissedTarget(String),
    #[error("could not {action}: {source}")]
    Io { action: String, source: io::Error },
}

/// Says what was being done when an I/O call failed.
pub(crate) trait IoContext<T>: Sized {
    fn doing(self, action: impl Into<String>) -> Result<T>;

    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.doing(format!("{verb} {}", path.display()))
    }
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: impl Into<String>) -> Result<T> {
        self.map_err(|source| Error::Io { action: action.into(), source })
    }
}
