//! The token check, natively and in Chromium, beside the same trades on a forked anvil.

use serde_json::Value;

use super::{Figure, browser_figures, native_figures, number};
use crate::{build, error::Result, progress};

/// Three times as fast.
const SHARE_OF_FORK_PERCENT: u64 = 33;

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    progress::step("Timing the native check and the fork");
    let native = native_figures("vet")?;

    let browser = browser_figures("vet", &["--corpus"])?;

    let share =
        |name, sale: &Value| Figure::share_of_fork(name, sale, &native["fork"], SHARE_OF_FORK_PERCENT);
    let count = |name, unit, value: &Value, limit| Figure::count(name, unit, number(value), limit);
    Ok(vec![
        share("buy and sell, native", &native["sale"]),
        share("buy and sell, Chromium", &browser["sale"]),
        count("buy and sell", "round trips", &native["sale"]["roundTrips"], 9),
        count("whole check, native", "round trips", &native["whole"]["roundTrips"], 25),
        count("whole check, native", "calls", &native["whole"]["calls"], 100),
        count("whole check, Chromium", "round trips", &browser["whole"]["roundTrips"], 25),
        count("whole check, Chromium", "calls", &browser["whole"]["calls"], 100),
        count("page blocked", "ms", &browser["longestBlockMilliseconds"], 49),
        count("tab's own memory", "MB", &number(&browser["memoryBytes"]).div_ceil(1_000_000).into(), 199),
    ])
}
