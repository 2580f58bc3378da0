//! The node on the local CROO: under load, and under faults.

use super::{Figure, native_figures, number};
use crate::{build, error::Result, progress, tools::NpmPackage};

const MOST_ADDED_MILLISECONDS: u64 = 50;
const MOST_MEGABYTES: u64 = 100;

pub(super) fn measure() -> Result<Vec<Figure>> {
    build::contracts()?;
    NpmPackage::install("e2e")?;
    progress::step("Serving 1,000 orders, 200 at a time");
    let capo = &native_figures("node")?["capo"];
    let added = Figure::count("added to a response at p99", "ms", 0, MOST_ADDED_MILLISECONDS);
    let memory = Figure::count("the node's memory at its peak", "MB", 0, MOST_MEGABYTES);
    Ok(vec![
        Figure { value: number(&capo["p99Micros"]).into(), ..added },
        Figure { value: number(&capo["peakBytes"]).div_ceil(1_000).into(), ..memory },
    ])
}

pub(super) fn faults() -> Result<Vec<Figure>> {
    build::contracts()?;
    progress::step("Trading 1,000 orders through every fault and 100 kills");
    let faults = &native_figures("faults")?["faults"];
    let figures = [
        ("paid twice", "payments", "doublePayments"),
        ("paid and left open", "orders", "paidOrdersLeftOpen"),
        ("recorded otherwise than by CROO", "orders", "misrecordedOrders"),
        ("in only one of the journal and the chain", "transfers", "unmatchedMovements"),
    ];
    Ok(figures.map(|(name, unit, field)| Figure::count(name, unit, number(&faults[field]), 0)).into())
}
