//! Past rounds of a feed, and the made-up month that each of the devnet's feeds starts with.

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const MILLION: i128 = 1_000_000;
const HISTORY_SECONDS: u64 = 32 * DAY;
/// How long ago the feeds changed their aggregators, and for how long the old ones went on.
const SWITCH_AGE: u64 = 3 * DAY;
const OVERLAP_SECONDS: u64 = 2 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub answer: i128,
    pub updated_at: u64,
}

impl Round {
    /// A round that reverts when it is read.
    pub const REVERTS: Self = Self { answer: 0, updated_at: u64::MAX };
}

/// How a price wanders. Feeds with the same seed move together.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    seed: u64,
    /// The longest wait for a round.
    heartbeat: u64,
    /// A move that causes a round before the heartbeat, in millionths. With none, every round is a heartbeat.
    deviation: i128,
    /// The most that a heartbeat's answer is off, in millionths. It does not carry over.
    noise: i128,
    /// What the price gains in each round, in millionths.
    drift: i128,
}

impl Walk {
    pub(crate) const ETHER: Self =
        Self { seed: 11, heartbeat: 20 * MINUTE, deviation: 1_700, noise: 0, drift: 0 };
    pub(crate) const BITCOIN: Self = Self { seed: 5, deviation: 1_300, ..Self::ETHER };
    pub(crate) const EURO: Self = Self { seed: 3, heartbeat: DAY, deviation: 2_500, ..Self::ETHER };
    pub(crate) const DOLLAR: Self = Self { seed: 4, heartbeat: DAY, deviation: 0, noise: 200, drift: 0 };
    pub(crate) const STAKED: Self = Self { noise: 20, drift: 80, ..Self::DOLLAR };

    /// Two phases of rounds, each oldest first, that lead up to `answer` at `now` and do not include it.
    pub(crate) fn phases(self, mut answer: i128, now: u64) -> Vec<Vec<Round>> {
        let mut state = self.seed;
        let mut below = |limit: u64| {
            // Knuth's linear congruential generator.
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % limit
        };
        let (mut rounds, mut age) = (Vec::new(), 0);
        while age < HISTORY_SECONDS {
            // Most moves come in quick succession.
            let haste = if self.deviation == 0 { 100 } else { 1 + below(100).pow(2) / 100 };
            age += self.heartbeat * haste / 100;
            let step = self.deviation * (50 + i128::from(below(100))) / 100;
            answer += answer * (if below(2) == 0 { step } else { -step } - self.drift) / MILLION;
            let noise = self.noise * (i128::from(below(201)) - 100) / 100;
            rounds.push(Round { answer: answer + answer * noise / MILLION, updated_at: now - age });
        }
        let older_than = |age: u64| rounds.partition_point(|round| round.updated_at > now - age);
        let phases = [&rounds[older_than(SWITCH_AGE - OVERLAP_SECONDS)..], &rounds[..older_than(SWITCH_AGE)]];
        phases.map(|phase| phase.iter().rev().copied().collect()).into()
    }
}
