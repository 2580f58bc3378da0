//! How long CROO takes.

use std::time::Duration;

use serde::Deserialize;

/// The waits of one order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    /// Until a scripted provider answers.
    pub accept: Duration,
    /// From the acceptance until the order can be paid.
    pub create: Duration,
    /// Of each later transaction. Only the sum of payment, delivery and evaluation was measured, so it is a third.
    pub step: Duration,
}

/// Orders take these in turn. The default has no waits.
#[derive(Clone, Debug, Default)]
pub struct Timings(Vec<Timing>);

#[derive(Deserialize)]
struct Record {
    accept_ms: Option<u64>,
    create_ms: Option<u64>,
    pay_to_completed_ms: Option<u64>,
}

impl Timings {
    /// The reported medians, `speed` times shorter.
    pub fn typical(speed: u32) -> Self {
        Self(vec![Timing::scaled(5_000, 31_000, 97_000, speed)])
    }

    /// The completed orders in a CSV of `accept_ms`, `create_ms` and `pay_to_completed_ms`, `speed` times shorter.
    pub fn replay(csv: &str, speed: u32) -> Result<Self, csv::Error> {
        let records: Vec<Record> =
            csv::Reader::from_reader(csv.as_bytes()).deserialize().collect::<Result<_, _>>()?;
        let timing =
            |it: Record| Some(Timing::scaled(it.accept_ms?, it.create_ms?, it.pay_to_completed_ms?, speed));
        Ok(Self(records.into_iter().filter_map(timing).collect()))
    }

    pub fn nth(&self, order: usize) -> Timing {
        order.checked_rem(self.0.len()).map(|index| self.0[index]).unwrap_or_default()
    }
}

impl Timing {
    fn scaled(accept: u64, create: u64, settle: u64, speed: u32) -> Self {
        let [accept, create, settle] = [accept, create, settle].map(|ms| Duration::from_millis(ms) / speed);
        Self { accept, create, step: settle / 3 }
    }
}
