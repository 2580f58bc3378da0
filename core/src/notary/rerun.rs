//! Makes an attestation again from just the evidence and the listings that its file says it had.
//!
//! So one from a poorer endpoint still matches. Where this endpoint is the poorer, or other tokens, feeds or venues
//! are listed here, the file's own claim stands in and that part is unknown. Any difference that remains is a
//! mismatch.

use serde_json::Value;

use super::{
    Attestation, Fill, Oracle, Outcome, Part,
    attest::{Evidence, draft},
    file::File,
    sandwich, state,
};
use crate::{
    lean::OrderBy,
    network::{KnownToken, Network},
    token::Token,
};

/// The parts that are read from the chain: an id, a title and the fields.
pub(super) const PARTS: [(&str, &str, &[&str]); 7] = [
    ("transaction", "Transaction", &["chainId", "transaction"]),
    ("fills", "Fills", &["fills"]),
    ("pools", "Pools and tokens", &["pools", "tokens"]),
    ("rate", "Chainlink prices", &[]),
    ("sandwich", "Sandwich", &["sandwich", "scan"]),
    ("cost", "Cost", &["cost"]),
    ("verdict", "Verdict", &["verdict", "headline", "checks"]),
];

const UNSERVED: &str = "This endpoint does not serve all that it rests on. What it does serve agrees.";
const UNLISTED: &str =
    "It rests on other tokens, feeds or venues than are listed here, so it is only the file's word.";

pub(super) fn parts(network: &Network, file: &File, evidence: &Evidence) -> Vec<Part> {
    let mut rerun = Rerun { claims: &file.claims, fresh: &evidence.attestation, borrowed: Vec::new() };
    let mut expected =
        rerun.attestation(network, evidence).map(|expected| expected.to_json()).unwrap_or_default();
    let mut claimed = file.json.clone();
    let has_same_prices = take_oracles(&mut expected) == take_oracles(&mut claimed);
    let part = |(id, title, fields): (&'static str, &'static str, &[&str])| {
        let agrees =
            fields.iter().all(|field| expected[field] == claimed[field]) && (id != "rate" || has_same_prices);
        let (outcome, summary) = match (agrees, rerun.borrowed.iter().find(|(part, _)| *part == id)) {
            (false, _) if id == "verdict" => {
                (Outcome::Mismatch, "It does not follow from what the chain shows.")
            }
            (false, _) => (Outcome::Mismatch, "The chain shows otherwise."),
            _ if id == "verdict" && !rerun.borrowed.is_empty() => {
                (Outcome::Unknown, "It follows from the file's claims, but not all of those could be rerun.")
            }
            (true, Some(&(_, reason))) => (Outcome::Unknown, reason),
            (true, None) if !has_claims(id, &file.claims) => {
                (Outcome::Match, "The file makes no claim here.")
            }
            (true, None) => (Outcome::Match, "Recomputed from the chain."),
        };
        Part { id, title, outcome, summary: summary.into() }
    };
    PARTS.map(part).into()
}

struct Rerun<'a> {
    claims: &'a Attestation,
    /// What this endpoint and this configuration give.
    fresh: &'a Attestation,
    /// The parts in which a claim had to stand in for evidence, and why.
    borrowed: Vec<(&'static str, &'static str)>,
}

impl Rerun<'_> {
    fn attestation(&mut self, network: &Network, evidence: &Evidence) -> Option<Attestation> {
        let (claims, fresh, Evidence { receipt, surroundings, .. }) = (self.claims, self.fresh, evidence);
        let listed = claims.tokens.iter().filter(|token| token.known).map(|token| {
            let Token { address, symbol, name, decimals, .. } = token.clone();
            KnownToken { address, symbol, name, decimals, dollar: false, feed: None }
        });
        let network = &Network { tokens: listed.collect(), ..network.clone() };
        let value = self.pick("fills", claims.transaction.value, fresh.transaction.value);
        let (mut again, readings) = draft(network, fresh.chain_id, receipt, value).ok()?;
        again.transaction.timestamp =
            self.pick("transaction", claims.transaction.timestamp, fresh.transaction.timestamp);
        self.cost(&mut again);
        self.tokens(&mut again);
        self.pools(&mut again);
        for (fill, claimed) in again.fills.iter_mut().zip(&claims.fills) {
            let key = |fill: &Fill| (fill.trader, fill.token_in, fill.token_out, fill.operation);
            let now = fresh.fills.iter().find(|now| key(now) == key(fill));
            fill.oracle = self.oracle(&claimed.oracle, now.map_or(&Oracle::Unread, |now| &now.oracle));
            fill.confirm_ether(self.pick(
                "fills",
                claimed.confirmed_ether(),
                now.and_then(Fill::confirmed_ether),
            ));
        }

        again.scan = claims.scan.clone();
        again.scan.blocks.order_by(|&block| block);
        again.scan.blocks.dedup();
        let around = surroundings.within(&claims.scan, receipt.block_number);
        again.sandwich = sandwich::find(network, receipt, &readings, &around);
        if !surroundings.covers(&claims.scan, receipt.block_number) {
            self.borrowed.push(("sandwich", UNSERVED));
            again.sandwich = claims.sandwich.clone().or(again.sandwich);
        }
        again.conclude();
        Some(again)
    }

    fn cost(&mut self, Attestation { cost, .. }: &mut Attestation) {
        let (claimed, fresh) = (&self.claims.cost, &self.fresh.cost);
        cost.gas_used = self.pick("cost", claimed.gas_used, fresh.gas_used);
        cost.execution = self.pick("cost", claimed.execution, fresh.execution);
        cost.l1_fee = self.pick("cost", claimed.l1_fee, fresh.l1_fee);
        let price = claimed.ether_usd.zip(claimed.ether_feed);
        (cost.ether_usd, cost.ether_feed) = match self.has_other_ether_feed() {
            true => self.trust("cost", price),
            false => self.pick("cost", price, fresh.ether_usd.zip(fresh.ether_feed)),
        }
        .unzip();
    }

    /// A listing chooses a token's name, but not its decimals.
    fn tokens(&mut self, again: &mut Attestation) {
        let is_listed = |token: Option<&Token>| token.is_some_and(|token| token.known);
        for address in state::named_tokens(&again.fills) {
            let (claimed, fresh) = (self.claims.token(address), self.fresh.token(address));
            let is_relisted = (is_listed(claimed) || is_listed(fresh)) && claimed != fresh;
            let token = match is_relisted {
                true => self.trust("pools", claimed),
                false => self.pick("pools", claimed, fresh),
            };
            if again.token(address).is_none() {
                again.tokens.extend(token.cloned());
            }
        }
        for token in &mut again.tokens {
            token.decimals = self.fresh.token(token.address).map_or(token.decimals, |fresh| fresh.decimals);
        }
    }

    fn pools(&mut self, again: &mut Attestation) {
        for (pool, claimed) in again.pools.iter_mut().zip(&self.claims.pools) {
            let now = self.fresh.standing(pool.pool, pool.pool_id);
            let [claim, read] = [Some(claimed), now]
                .map(|standing| standing.and_then(|standing| Some((standing.verified?, &standing.venue))));
            let maker = match claim.zip(read) {
                Some((claim, read)) if claim != read => self.trust("pools", Some(claim)),
                _ => self.pick("pools", claim, read),
            };
            if let Some((verified, venue)) = maker {
                (pool.verified, pool.venue) = (Some(verified), venue.clone());
            }
            pool.hook = self.pick("pools", claimed.hook, now.and_then(|now| now.hook));
        }
    }

    /// Only prices from the same feeds can contradict each other.
    fn oracle(&mut self, claimed: &Oracle, now: &Oracle) -> Oracle {
        match (claimed, now) {
            (Oracle::Unread, _) => {}
            (_, Oracle::Unread) => self.borrowed.push(("rate", UNSERVED)),
            (Oracle::Scored(then), Oracle::Scored(score))
                if (&then.feeds, then.feed_deviation_bps) == (&score.feeds, score.feed_deviation_bps)
                    && !self.has_other_ether_feed() =>
            {
                return now.clone();
            }
            _ if claimed == now => {}
            _ => self.borrowed.push(("rate", UNLISTED)),
        }
        claimed.clone()
    }

    /// Some feeds answer in ETH, so their dollars depend on this one.
    fn has_other_ether_feed(&self) -> bool {
        self.claims.cost.ether_feed.zip(self.fresh.cost.ether_feed).is_some_and(|(then, now)| then != now)
    }

    /// Nothing if the file claims nothing, else what the chain shows, else the claim.
    fn pick<T>(&mut self, part: &'static str, claimed: Option<T>, fresh: Option<T>) -> Option<T> {
        let claimed = claimed?;
        Some(fresh.unwrap_or_else(|| {
            self.borrowed.push((part, UNSERVED));
            claimed
        }))
    }

    /// A claim that rests on a listing which is not the one here.
    fn trust<T>(&mut self, part: &'static str, claimed: T) -> T {
        self.borrowed.push((part, UNLISTED));
        claimed
    }
}

fn has_claims(part: &str, claims: &Attestation) -> bool {
    match part {
        "rate" => claims.fills.iter().any(|fill| !matches!(fill.oracle, Oracle::Unread | Oracle::NoFeed)),
        "sandwich" => claims.describe_scan().is_some(),
        _ => true,
    }
}

fn take_oracles(attestation: &mut Value) -> Vec<Value> {
    let fills = attestation.get_mut("fills").and_then(Value::as_array_mut).into_iter().flatten();
    fills.filter_map(|fill| Some(fill.get_mut("oracle")?.take())).collect()
}
