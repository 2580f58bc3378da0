//! The weights of one kind of holding, as a ring and as the list that says the same.

use capo_core::{advisor::portfolio::Slice, amount::BPS, text::percent};
use leptos::prelude::*;

use crate::ui::Foreign;

/// As many as the stylesheet has shades.
pub(super) const SLICES: usize = 6;
/// Parts the slices, so that none is told from its neighbour by shade alone.
const GAP_BPS: u32 = 50;

#[component]
pub(super) fn Allocation(label: &'static str, slices: Vec<Slice>) -> impl IntoView {
    let gap = if slices.len() > 1 { GAP_BPS } else { 0 };
    let (mut arcs, mut entries, mut start) = (Vec::new(), Vec::new(), 0);
    for Slice { name, weight_bps } in slices {
        let dashes = format!("0 {start} {} {BPS}", weight_bps.saturating_sub(gap).max(weight_bps.min(gap)));
        arcs.push(view! { <circle cx="50" cy="50" r="40" pathLength=BPS stroke-dasharray=dashes /> });
        entries.push(view! { <li><Foreign text=name /><span>{weight(weight_bps)}</span></li> });
        start += weight_bps;
    }
    (!arcs.is_empty()).then(|| {
        view! {
            <div class="allocation">
                <svg viewBox="0 0 100 100" aria-hidden="true">{arcs}</svg>
                <ol aria-label=label>{entries}</ol>
            </div>
        }
        .into_any()
    })
}

pub(super) fn weight(bps: u32) -> String {
    if bps == 0 { "<0.01%".into() } else { percent(bps) }
}
