//! A quote, beside the time that a forked anvil takes to run the same route.

use super::{Figure, browser_figures, native_figures, number};
use crate::{build, error::Result, progress};

/// Twice as fast.
const SHARE_OF_FORK_PERCENT: u64 = 50;

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    progress::step("Timing quotes and the fork");
    let figures = native_figures("quote")?;
    let browser = browser_figures("quote", &[])?;
    let round_trips = |name, kind: &str, limit| {
        Figure::count(name, "round trips", number(&figures[kind]["mostRoundTrips"]), limit)
    };
    Ok(vec![
        Figure::share_of_fork("cold quote", &figures["cold"], &figures["fork"], SHARE_OF_FORK_PERCENT),
        Figure::share_of_fork("cold quote, Chromium", &browser, &figures["fork"], SHARE_OF_FORK_PERCENT),
        Figure::count("cold quote, Chromium, at worst", "round trips", number(&browser["mostRoundTrips"]), 4),
        round_trips("cold quote, at worst", "cold", 4),
        round_trips("refresh, at worst", "refresh", 2),
    ])
}
