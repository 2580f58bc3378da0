//! A wallet of 200 tokens, beside a client that uses Multicall3.

use super::{Figure, native_figures, number};
use crate::{build, error::Result, progress};

const MOST_ROUND_TRIPS: u64 = 5;
/// One wave of requests on Base's public endpoint.
const MOST_CALLS: u64 = 60;

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    progress::step("Valuing 200 tokens");
    let capo = &native_figures("portfolio")?["capo"];
    Ok(vec![
        Figure::count("200 tokens", "calls", number(&capo["calls"]), MOST_CALLS),
        Figure::count(
            "200 tokens, at worst",
            "round trips",
            number(&capo["mostRoundTrips"]),
            MOST_ROUND_TRIPS,
        ),
    ])
}
