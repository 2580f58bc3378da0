//! The index of CROO's events, beside Ponder.

use super::{Figure, native_figures, number};
use crate::{build, error::Result, progress, tools::NpmPackage};

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    NpmPackage::install("e2e/ponder")?;
    progress::step("Indexing beside Ponder, and then a million events");
    let figures = native_figures("index")?;
    let (small, large) = (&figures["small"], &figures["large"]);
    let thousandths = |name: &str, unit: &'static str, value: u64, limit: u64| Figure {
        value: value.into(),
        ..Figure::count(name, unit, 0, limit)
    };
    let ratio = |part: u64, whole: u64| 1_000 * part / whole.max(1);
    let ponder = figures["ponder"]["milliseconds"].as_u64().unwrap_or(0);
    Ok(vec![
        Figure::count("unlike Ponder's", "orders", number(&figures["differentOrders"]), 0),
        thousandths(
            "backfill",
            "% of Ponder's time",
            ratio(100 * number(&small["milliseconds"]), ponder),
            10,
        ),
        thousandths(
            "ten times the events",
            "times as long",
            ratio(number(&large["milliseconds"]), number(&small["milliseconds"])),
            12,
        ),
        thousandths("memory for a million events", "MB", number(&large["peakBytes"]).div_ceil(1_000), 200),
        thousandths("the slowest kind of query", "ms", number(&large["slowestQueryMicros"]), 10),
    ])
}
