//! Progress goes to stderr, which leaves stdout to the result: a URL or a figure.

use std::{fmt::Display, sync::LazyLock, time::Instant};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Announces a step, with the time since the first one.
pub(crate) fn step(title: impl Display) {
    let seconds = STARTED.elapsed().as_secs();
    eprintln!("[{}:{:02}] {title}", seconds / 60, seconds % 60);
}
