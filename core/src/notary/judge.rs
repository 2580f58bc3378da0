//! The checks and the verdict. They follow from an attestation's facts alone, so a verifier can redo them.

use alloy::primitives::{Address, U256};

use super::{
    Attestation, Check, Difference, DifferenceKind, Fill, Oracle, Verdict, Witness, canonical,
    describe::against_chainlink,
};
use crate::{
    amount::share_bps,
    safety::Status,
    text::{count, percent},
    token::ETHER,
};

/// What pools' fees and price impact usually cost at most, beyond the feeds' own deviation.
const USUAL_COST_BPS: u32 = 100;
/// Beyond this, a rate fails.
const MAX_COST_BPS: u32 = 300;
/// Differences that the logs explain, but that are too large to pass in silence.
const LIMITS: [(&[DifferenceKind], u32); 3] = [
    (&[DifferenceKind::Fee, DifferenceKind::Kept, DifferenceKind::Untraded], 500),
    (&[DifferenceKind::Tax, DifferenceKind::TaxOrFee, DifferenceKind::Hook], 2_000),
    (&[DifferenceKind::Supplied], 10),
];

type Finding = (Status, String);

impl Attestation {
    /// Fills in all that is derived, the hash included.
    pub(super) fn conclude(&mut self) {
        self.cost.add_up();
        if let Some(mut sandwich) = self.sandwich.take() {
            sandwich.verified = self
                .standing(sandwich.pool, sandwich.pool_id)
                .is_some_and(|pool| pool.verified == Some(true));
            self.sandwich = Some(sandwich);
        }
        self.checks = self.checks();
        (self.verdict, self.headline) = self.verdict();
        self.hash = canonical::hash(&self.to_json());
    }

    fn checks(&self) -> Vec<Check> {
        let check = |id: &str, title: &str, (status, summary): Finding| Check {
            id: id.into(),
            title: title.into(),
            status,
            summary,
        };
        match self.worst(Self::witnesses).zip(self.worst(Self::fairness)) {
            Some((witnesses, rate)) => vec![
                check("witnesses", "Amounts", witnesses),
                check("pools", "Pools", self.provenance()),
                check("rate", "Rate", rate),
                check("sandwich", "Sandwich", self.neighbours()),
            ],
            None => Vec::new(),
        }
    }

    fn verdict(&self) -> (Verdict, String) {
        // Most tokens have no feed. That is a fact about them, and no gap in the evidence.
        let is_unscorable = |fill: &Fill| fill.oracle == Oracle::NoFeed;
        let is_fair =
            self.fills.iter().all(|fill| is_unscorable(fill) || self.fairness(fill).0 == Status::Pass);
        let counted = self.checks.iter().filter(|check| check.id != "rate" || !is_fair);
        let Some(worst) = counted.min_by_key(|check| rank(check.status)) else {
            return (
                Verdict::Inconclusive,
                "This transaction holds no swap, so there is no fill to check.".into(),
            );
        };
        let headline = match (worst.status, worst.id.as_str()) {
            (Status::Pass, _) if self.fills.iter().any(is_unscorable) => {
                "The pools' events confirm the amounts, and no sandwich was found. No Chainlink feed can score the rate."
            }
            (Status::Pass, _) => {
                "The pools' events confirm the amounts, the rate is fair by Chainlink, and no sandwich was found."
            }
            (Status::Fail, "sandwich") => "This swap shows the pattern of a sandwich.",
            (Status::Fail, "rate") => "The rate was far worse than Chainlink's.",
            (Status::Fail, _) => "The amounts differ in a way that the logs do not explain.",
            _ => &worst.summary,
        };
        let verdict = match worst.status {
            Status::Pass => Verdict::Pass,
            Status::Fail => Verdict::Fail,
            _ => Verdict::Inconclusive,
        };
        (verdict, headline.into())
    }

    /// The worst that `judge` says of any fill.
    fn worst(&self, judge: fn(&Self, &Fill) -> Finding) -> Option<Finding> {
        let findings =
            self.fills.iter().zip(1..).map(|(fill, number): (_, u32)| (judge(self, fill), number, fill));
        let ((status, summary), number, _) =
            findings.min_by_key(|((status, _), _, fill)| (rank(*status), fill.oracle == Oracle::NoFeed))?;
        Some((status, if self.fills.len() > 1 { format!("Fill {number}: {summary}") } else { summary }))
    }

    fn witnesses(&self, fill: &Fill) -> Finding {
        let of = |kind| fill.differences.iter().find(|difference| difference.kind == kind);
        let hook = |hop: &super::Hop| self.standing(hop.pool, hop.pool_id).and_then(|pool| pool.hook);
        let hooks: Vec<Option<Address>> =
            fill.route.iter().filter(|hop| hop.pool_id.is_some()).map(hook).collect();
        let taken = of(DifferenceKind::Hook).filter(|_| !hooks.iter().flatten().any(|hook| !hook.is_zero()));
        let told =
            |difference: &Difference, rest: &str| format!("{} {rest}", self.describe_difference(difference));
        let unknown = |reason: &str| (Status::Unknown, reason.to_owned());
        let is_disowned = |difference: &&Difference| {
            let pool = difference.account.and_then(|pool| self.standing(pool, None));
            difference.kind == DifferenceKind::Unlogged
                && pool.is_some_and(|pool| pool.verified == Some(false))
        };

        if let Some(difference) = of(DifferenceKind::Unexplained) {
            (Status::Fail, self.describe_difference(difference))
        } else if let Some(difference) = fill.differences.iter().find(is_disowned) {
            (
                Status::Fail,
                told(
                    difference,
                    "But no known factory vouches for the pool, so it may be the pool that lies.",
                ),
            )
        } else if let Some(difference) = taken.filter(|_| !hooks.contains(&None)) {
            (Status::Fail, told(difference, "But the pool has no hook."))
        } else if let Some((difference, limit)) = excessive(fill) {
            (
                Status::Warn,
                told(difference, &format!("Such differences come to more than {} here.", percent(limit))),
            )
        } else if let Some(difference) = of(DifferenceKind::Unlogged) {
            (Status::Warn, told(difference, "Its logs may not show all that moved."))
        } else if let Some(difference) = taken {
            (Status::Unknown, told(difference, "Whether the pool has a hook could not be read."))
        } else if !fill.witnesses.contains(&Witness::SwapEvents) {
            unknown(
                "Only Transfer logs show this fill: no pool's Swap event leads from the payment to the receipt.",
            )
        } else if fill.route.iter().any(|hop| !hop.has_event) {
            unknown("A part of the route has no Swap event that Capo reads, so only Transfer logs show it.")
        } else if fill.shared {
            unknown(
                "The fill was settled with others or in an auction, so the pools' amounts are not its own.",
            )
        } else if fill.amount_in.is_none() && fill.token_in == ETHER {
            unknown("The pools agree with the Transfer logs, but nothing shows how much ETH left the trader.")
        } else if fill.amount_in.zip(fill.amount_out).is_none() {
            unknown("The pools agree with the Transfer logs, but nothing shows how much reached the trader.")
        } else {
            let explained = match fill.differences.len() as u64 {
                0 => "agree to the unit".into(),
                number => format!("agree, with {} explained", count(number, "difference")),
            };
            (Status::Pass, format!("{} witnesses {explained}.", fill.witnesses.len()))
        }
    }

    fn provenance(&self) -> Finding {
        let with = |verified| {
            self.pools
                .iter()
                .find(|pool| pool.verified == verified)
                .map(|pool| self.pool_name(pool.pool, pool.pool_id))
        };
        match (with(Some(false)), with(None), self.pools.len() as u64) {
            (Some(pool), ..) => (
                Status::Warn,
                format!("No factory that Capo knows vouches for {pool}, so its events could be false."),
            ),
            (_, Some(pool), _) => {
                (Status::Unknown, format!("Base's factories could not be asked at this block about {pool}."))
            }
            (.., 0) => (Status::Unknown, "No pool recorded this swap.".into()),
            (.., 1) => (Status::Pass, "The pool belongs to a known venue.".into()),
            (.., number) => (Status::Pass, format!("All {} belong to known venues.", count(number, "pool"))),
        }
    }

    fn fairness(&self, fill: &Fill) -> Finding {
        let reason = match (&fill.oracle, self.deviation_bps(fill)) {
            (Oracle::Scored(score), Some(bps)) => {
                // One base unit can be much of a tiny amount.
                let rounding = share_bps(U256::ONE, fill.amount_out.or(fill.seen_out).unwrap_or_default());
                let allowed =
                    |cost: u32| score.feed_deviation_bps.saturating_add(rounding).saturating_add(cost);
                let is_within = |cost| bps >= -i64::from(allowed(cost));
                let status = match () {
                    () if is_within(USUAL_COST_BPS) => Status::Pass,
                    // With no exchange to show for it, the payment and the receipt may be two separate things.
                    () if is_within(MAX_COST_BPS) || fill.route.is_empty() => Status::Warn,
                    () => Status::Fail,
                };
                let (rate, usual) = (against_chainlink(bps), percent(allowed(USUAL_COST_BPS)));
                return (
                    status,
                    format!(
                        "The rate was {rate} as of that block. Usual fees and the feeds' own deviation allow {usual} worse."
                    ),
                );
            }
            (Oracle::Scored(_), None) => {
                "The rate cannot be scored, since the chain does not show both amounts."
            }
            (Oracle::NoFeed, _) => {
                "The rate cannot be scored, since Chainlink has no feed for one of the tokens."
            }
            (Oracle::Untrusted, _) => {
                "The rate cannot be scored: at that block a feed was stale or invalid, or the sequencer had been down."
            }
            (Oracle::Unread, _) => {
                "The rate cannot be scored: Chainlink could not be read as of that block, and today's price is no measure."
            }
        };
        (Status::Unknown, reason.into())
    }

    fn neighbours(&self) -> Finding {
        let is_whole = self.scan.blocks.contains(&self.transaction.block_number);
        match (&self.sandwich, self.describe_scan()) {
            (Some(sandwich), _) => (Status::Fail, self.describe_sandwich(sandwich)),
            (None, _) if self.pools.is_empty() => {
                (Status::Unknown, "There is no pool in which to look for a sandwich.".into())
            }
            (None, Some(scan)) if is_whole => (Status::Pass, format!("No sandwich was found in {scan}.")),
            (None, Some(scan)) => (
                Status::Unknown,
                format!(
                    "No sandwich was found in {scan}, but not all of the swap's own block could be read."
                ),
            ),
            (None, None) => (
                Status::Unknown,
                "The transactions around the swap could not be read, so a sandwich cannot be ruled out."
                    .into(),
            ),
        }
    }
}

/// The largest of a kind of differences that together pass their limit, and that limit.
fn excessive(fill: &Fill) -> Option<(&Difference, u32)> {
    LIMITS.into_iter().find_map(|(kinds, limit)| {
        let differences = || fill.differences.iter().filter(|difference| kinds.contains(&difference.kind));
        let total =
            differences().fold(0, |total: u32, difference| total.saturating_add(difference.share_bps));
        differences()
            .max_by_key(|difference| difference.share_bps)
            .filter(|_| total > limit)
            .map(|largest| (largest, limit))
    })
}

/// The worst comes first.
fn rank(status: Status) -> u8 {
    match status {
        Status::Fail => 0,
        Status::Warn => 1,
        Status::Unknown | Status::Pending => 2,
        Status::Pass => 3,
    }
}
