//! The line, its axes and the cursor, as SVG. Places are percentages, so it fits any box with no script.

use std::fmt::Write;

use capo_core::price::{
    Source,
    history::{Axis, History, Point, thin},
};
use leptos::{ev, html::Div, prelude::*};

use super::calendar;

/// The plot's width and height in its own units: hundredths of a percent.
const SIZE: u64 = 10_000;
/// About one for every two pixels.
const SLICES: u64 = 320;

pub(super) fn chart(history: &History, summary: String) -> AnyView {
    let (start, end) = (history.start(), history.end);
    let Some(axis) = Axis::around(&history.points).filter(|_| end > start) else {
        return view! { <p class="empty">"There is only one price, so nothing to draw."</p> }.into_any();
    };
    let across = move |time: u64| (time - start) * SIZE / (end - start);
    let place = |point: Point| (point, across(point.time), axis.depth(point.price, SIZE));
    let places: Vec<(Point, u64, u64)> = thin(&history.points, SLICES).into_iter().map(place).collect();
    let line = path(&places, history.source == Source::Chainlink);
    let area = format!("{line}V{SIZE}H0z");

    let rule = |&price| {
        let y = percent(axis.depth(price, SIZE));
        view! { <line x2="100%" y1=y.clone() y2=y /> }
    };
    let rules = axis.marks.iter().map(rule).collect_view();
    let levels = axis.marks.iter().map(|price| view! { <span>{price.dollars()}</span> }).collect_view();
    let times = calendar::marks(start, end)
        .into_iter()
        .filter(|&(time, _)| (SIZE / 14..SIZE - SIZE / 14).contains(&across(time)));
    let times =
        times.map(|(time, label)| view! { <text x=percent(across(time)) y="100%" dy="18">{label}</text> });
    let times = times.collect_view();

    let (last, places) = (places.len() - 1, StoredValue::new(places));
    let cursor = RwSignal::new(last);
    let chosen = move || places.read_value()[cursor.get().min(last)];
    let (x, y) = (move || percent(chosen().1), move || percent(chosen().2));
    let (price, time) =
        (move || chosen().0.price.dollars(), move || calendar::moment(chosen().0.time, end - start));
    let plot = NodeRef::<Div>::new();
    let follow = move |event: ev::PointerEvent| {
        let width = plot.get_untracked().map_or(1, |plot| plot.client_width().max(1));
        let pointer =
            u64::from(event.offset_x().max(0).unsigned_abs()) * SIZE / u64::from(width.unsigned_abs());
        let places = places.read_value();
        cursor.set((0..=last).min_by_key(|&index| places[index].1.abs_diff(pointer)).unwrap_or(last));
    };
    // A finger leaves at the end of every touch, and what it chose should stay.
    let leave = move |event: ev::PointerEvent| {
        if event.pointer_type() == "mouse" {
            cursor.set(last);
        }
    };
    view! {
        <p class="readout"><strong>{price}</strong>" "<span class="hint">{time}</span></p>
        <div class="chart">
            <div class="plot" node_ref=plot on:pointermove=follow on:pointerdown=follow on:pointerleave=leave>
                <svg role="img" aria-label=summary>
                    <svg viewBox=format!("0 0 {SIZE} {SIZE}") preserveAspectRatio="none">
                        <path class="area" d=area />
                        <path class="line" d=line />
                    </svg>
                    {rules}
                    {times}
                    <line class="cursor" x1=x x2=x y2="100%" />
                    <circle cx=x cy=y r="4" />
                </svg>
                // A slider brings the arrow keys, Home, End and a screen reader's voice.
                <input
                    type="range"
                    class="visually-hidden"
                    aria-label="Point in time"
                    aria-valuetext=move || format!("{}, {}", price(), time())
                    max=last.to_string()
                    prop:value=move || cursor.get().to_string()
                    on:input:target=move |event| cursor.set(event.target().value().parse().unwrap_or(last))
                />
            </div>
            <div class="levels" aria-hidden="true">{levels}</div>
        </div>
    }
    .into_any()
}

/// A feed's answer holds until the next, so its line has steps. What lies between a pool's samples is not known.
fn path(places: &[(Point, u64, u64)], has_steps: bool) -> String {
    let mut path = String::new();
    for (_, x, y) in places {
        _ = match (path.is_empty(), has_steps) {
            (true, _) => write!(path, "M{x} {y}"),
            (false, true) => write!(path, "H{x}V{y}"),
            (false, false) => write!(path, "L{x} {y}"),
        };
    }
    format!("{path}H{SIZE}")
}

fn percent(units: u64) -> String {
    format!("{}.{:02}%", units / 100, units % 100)
}
