//! Times on the chart, in the reader's time zone.

use capo_core::price::history::DAY;
use web_sys::js_sys::Date;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const HOUR: u64 = 3_600;
/// Between marks, in seconds.
const STEPS: [u64; 12] =
    [60, 120, 300, 900, 1_800, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY];
/// What fits a phone.
const MOST_MARKS: u64 = 5;

/// Round times from `start` to `end`, with their labels.
pub(super) fn marks(start: u64, end: u64) -> Vec<(u64, String)> {
    let step = STEPS.into_iter().find(|step| step * MOST_MARKS >= end - start).unwrap_or(7 * DAY);
    let latest = date(end);
    let since_midnight =
        u64::from(latest.get_hours() * 3_600 + latest.get_minutes() * 60 + latest.get_seconds());
    let times = std::iter::successors(end.checked_sub(since_midnight % step), |time| time.checked_sub(step));
    // Noon is still the same day after a change of the clocks.
    let label = |time| if step < DAY { clock(&date(time)) } else { day(&date(time + DAY / 2)) };
    times.take_while(|&time| time >= start).map(|time| (time, label(time))).collect()
}

/// `2 Jan, 17:05`, with seconds on a chart that spans under an hour.
pub(super) fn moment(time: u64, span: u64) -> String {
    let date = date(time);
    let seconds = if span < HOUR { format!(":{:02}", date.get_seconds()) } else { String::new() };
    format!("{}, {}{seconds}", day(&date), clock(&date))
}

fn date(time: u64) -> Date {
    Date::new(&(time.saturating_mul(1_000) as f64).into())
}

fn day(date: &Date) -> String {
    format!("{} {}", date.get_date(), MONTHS[date.get_month() as usize % MONTHS.len()])
}

fn clock(date: &Date) -> String {
    format!("{:02}:{:02}", date.get_hours(), date.get_minutes())
}
