//! A feed's history, beside walking its rounds as clients usually do.

use super::{Figure, native_figures, number};
use crate::{build, error::Result, progress};

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    progress::step("Timing histories and the usual walks");
    let figures = native_figures("history")?;
    let round_trips = |name, kind: &str, limit| {
        Figure::count(name, "round trips", number(&figures[kind]["mostRoundTrips"]), limit)
    };
    let walk = figures["longMulticall"]["milliseconds"].as_u64().unwrap_or(0).max(1);
    let share = (100 * number(&figures["long"]["milliseconds"])).div_ceil(walk);
    Ok(vec![
        round_trips("24 hours of rounds", "short", 4),
        round_trips("10,000 rounds", "long", 4),
        round_trips("10,000 rounds across a phase change", "phases", 5),
        Figure::count("10,000 rounds", "% of the time of walking them by multicall", share, 50),
    ])
}
