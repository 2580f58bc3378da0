//! The Advisor's tools that have no benchmark of their own.

use super::{Figure, native_figures, number};
use crate::{build, error::Result, progress};

/// The last two include a token check, which may take 25 by itself.
const ROUND_TRIPS: [(&str, u64); 4] = [("asset", 5), ("research", 10), ("safety", 25), ("advice", 25)];

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    progress::step("Timing the Advisor");
    let figures = native_figures("advisor")?;
    let worst = |(tool, limit): (&'static str, u64)| {
        Figure::count(tool, "round trips at worst", number(&figures[tool]["mostRoundTrips"]), limit)
    };
    Ok(ROUND_TRIPS.map(worst).into())
}
