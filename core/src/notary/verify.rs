//! Checks a saved attestation: its hash, its signature, and each of its claims against the chain.
//!
//! The attestation is made again from just the evidence that the file says it had, so that one from a poorer
//! endpoint still matches. Where this endpoint is the poorer, the file's own claim stands in, and that part is
//! unknown. Any difference that remains is a mismatch.

use alloy::primitives::Address;
use serde_json::Value;

use super::{
    AttestError, Attestation, FileError, Fill, Oracle, Outcome, Part, Verification,
    attest::{Evidence, draft},
    canonical,
    file::File,
    sandwich, signing, state,
};
use crate::{
    chain::{Host, Rpc},
    lean::OrderBy,
    network::{Network, chain_name},
};

/// The parts that are read from the chain: an id, a title and the fields.
const PARTS: [(&str, &str, &[&str]); 7] = [
    ("transaction", "Transaction", &["chainId", "transaction"]),
    ("fills", "Fills", &["fills"]),
    ("pools", "Pools and tokens", &["pools", "tokens"]),
    ("rate", "Chainlink prices", &[]),
    ("sandwich", "Sandwich", &["sandwich", "scan"]),
    ("cost", "Cost", &["cost"]),
    ("verdict", "Verdict", &["verdict", "headline", "checks"]),
];

/// A file that was altered is an answer, and not an error.
pub async fn verify<H: Host>(rpc: &Rpc<H>, file: &[u8]) -> Result<Verification, FileError> {
    let file = File::read(file)?;
    let claims = &file.claims;
    let (signer, signature) = signature(&file);
    let mut parts: Vec<Part> = [content(&file)].into_iter().chain(signature).collect();
    let (id, title, _) = PARTS[0];
    let unread = |outcome, summary| Part { id, title, outcome, summary };
    let mut recomputed = None;
    match Evidence::gather(rpc, claims.transaction.hash).await {
        Ok(Evidence { attestation, .. }) if attestation.chain_id != claims.chain_id => {
            let (claimed, served) = (chain_name(claims.chain_id), chain_name(attestation.chain_id));
            parts.push(unread(
                Outcome::Unknown,
                format!("The attestation is of {claimed}, and the endpoint serves {served}."),
            ));
        }
        Ok(evidence) => {
            parts.extend(Rerun::default().parts(rpc.network(), &file, &evidence));
            recomputed = Some(evidence.attestation);
        }
        Err(error @ AttestError::Reverted { .. }) => parts.push(unread(Outcome::Mismatch, error.to_string())),
        Err(error) => parts.push(unread(Outcome::Unknown, error.to_string())),
    }
    let outcome = parts.iter().map(|part| part.outcome).max().unwrap_or(Outcome::Unknown);
    let headline = headline(outcome, signer, claims, recomputed.as_ref());
    Ok(Verification {
        outcome,
        headline,
        transaction: claims.transaction.hash,
        hash: claims.hash,
        signer,
        parts,
        recomputed,
    })
}

fn content(File { json, claims }: &File) -> Part {
    let (outcome, summary) = if canonical::hash(json) != claims.hash {
        (
            Outcome::Mismatch,
            "The content does not have the hash that it states, so it was changed. A shell that recodes text can do that too.",
        )
    } else if *json != claims.to_json() {
        (
            Outcome::Mismatch,
            "The file has a field that no attestation has, lacks one, or writes one as Capo does not.",
        )
    } else {
        (Outcome::Match, "The content has the hash that it states.")
    };
    Part { id: "hash", title: "Hash", outcome, summary: summary.into() }
}

fn signature(File { json, claims }: &File) -> (Option<Address>, Option<Part>) {
    let Some(signature) = &claims.signature else { return (None, None) };
    let signer = signing::recover(claims, canonical::hash(json), &signature.bytes)
        .filter(|&signer| signer == signature.signer);
    let is_a_party = signature.signer == claims.transaction.sender
        || claims.fills.iter().any(|fill| fill.trader == signature.signer);
    let (outcome, summary) = match signer {
        Some(signer) if is_a_party => {
            (Outcome::Match, format!("Signed by {signer}, who is a party to the transaction."))
        }
        Some(signer) => (Outcome::Match, format!("Signed by {signer}.")),
        None => (Outcome::Mismatch, format!("{} did not sign this content.", signature.signer)),
    };
    (signer, Some(Part { id: "signature", title: "Signature", outcome, summary }))
}

fn headline(
    outcome: Outcome,
    signer: Option<Address>,
    claims: &Attestation,
    now: Option<&Attestation>,
) -> String {
    let finding = match (outcome, now) {
        (Outcome::Mismatch, _) => {
            return "Do not trust this attestation: it was changed, or the chain contradicts it.".into();
        }
        (Outcome::Unknown, None) => "The file is intact, but nothing in it could be held against the chain.",
        (Outcome::Unknown, _) => {
            "The file is intact and nothing contradicts it, but this endpoint cannot rerun all of it."
        }
        (Outcome::Match, _) => "The file is intact, and the chain confirms all that it claims.",
    };
    let signed = signer.map_or("It is unsigned.".into(), |signer| format!("It was signed by {signer}."));
    let revised = now.filter(|now| outcome == Outcome::Match && now.verdict != claims.verdict).map(|now| {
        format!(
            " It was made with less evidence: with all that this endpoint serves, the verdict is \"{}\".",
            now.verdict.label()
        )
    });
    format!("{finding} {signed}{}", revised.unwrap_or_default())
}

/// The parts in which a claim had to stand in for evidence.
#[derive(Default)]
struct Rerun {
    borrowed: Vec<&'static str>,
}

impl Rerun {
    fn parts(mut self, network: &Network, file: &File, evidence: &Evidence) -> Vec<Part> {
        let mut expected = self
            .attestation(network, &file.claims, evidence)
            .map(|expected| expected.to_json())
            .unwrap_or_default();
        let mut claimed = file.json.clone();
        let has_same_prices = take_oracles(&mut expected) == take_oracles(&mut claimed);
        let part = |(id, title, fields): (&'static str, &'static str, &[&str])| {
            let agrees = fields.iter().all(|field| expected[field] == claimed[field])
                && (id != "rate" || has_same_prices);
            let (outcome, summary) = match (agrees, self.borrowed.contains(&id)) {
                (false, _) if id == "verdict" => {
                    (Outcome::Mismatch, "It does not follow from what the chain shows.")
                }
                (false, _) => (Outcome::Mismatch, "The chain shows otherwise."),
                _ if id == "verdict" && !self.borrowed.is_empty() => (
                    Outcome::Unknown,
                    "It follows from the file's claims, but not all of those could be rerun.",
                ),
                (true, true) => (
                    Outcome::Unknown,
                    "This endpoint does not serve all that it rests on. What it does serve agrees.",
                ),
                (true, false) if !has_claims(id, &file.claims) => {
                    (Outcome::Match, "The file makes no claim here.")
                }
                (true, false) => (Outcome::Match, "Recomputed from the chain."),
            };
            Part { id, title, outcome, summary: summary.into() }
        };
        PARTS.map(part).into()
    }

    fn attestation(
        &mut self,
        network: &Network,
        claims: &Attestation,
        evidence: &Evidence,
    ) -> Option<Attestation> {
        let Evidence { receipt, surroundings, attestation: fresh } = evidence;
        let value = self.pick("fills", claims.transaction.value, fresh.transaction.value);
        let (mut again, readings) = draft(network, fresh.chain_id, receipt, value).ok()?;
        again.transaction.timestamp =
            self.pick("transaction", claims.transaction.timestamp, fresh.transaction.timestamp);

        again.cost.gas_used = self.pick("cost", claims.cost.gas_used, fresh.cost.gas_used);
        again.cost.execution = self.pick("cost", claims.cost.execution, fresh.cost.execution);
        again.cost.l1_fee = self.pick("cost", claims.cost.l1_fee, fresh.cost.l1_fee);
        again.cost.ether_usd = self.pick("cost", claims.cost.ether_usd, fresh.cost.ether_usd);

        for token in state::named_tokens(&again.fills) {
            if again.token(token).is_none() {
                again.tokens.extend(self.pick("pools", claims.token(token), fresh.token(token)).cloned());
            }
        }
        for (pool, claimed) in again.pools.iter_mut().zip(&claims.pools) {
            let now = fresh.standing(pool.pool, pool.pool_id);
            if let Some(read) = self.pick(
                "pools",
                claimed.verified.and(Some(claimed)),
                now.filter(|now| now.verified.is_some()),
            ) {
                (pool.verified, pool.venue) = (read.verified, read.venue.clone());
            }
            pool.hook = self.pick("pools", claimed.hook, now.and_then(|now| now.hook));
        }
        for (fill, claimed) in again.fills.iter_mut().zip(&claims.fills) {
            let key = |fill: &Fill| (fill.trader, fill.token_in, fill.token_out, fill.operation);
            let now = fresh.fills.iter().find(|now| key(now) == key(fill));
            let read = |fill: &Fill| Some(fill.oracle.clone()).filter(|oracle| *oracle != Oracle::Unread);
            if fill.oracle == Oracle::Unread {
                fill.oracle = self.pick("rate", read(claimed), now.and_then(read)).unwrap_or(Oracle::Unread);
            }
            fill.confirm_ether(self.pick(
                "fills",
                claimed.confirmed_ether(),
                now.and_then(Fill::confirmed_ether),
            ));
        }

        again.scan = claims.scan.clone();
        again.scan.blocks.order_by(|&block| block);
        again.scan.blocks.dedup();
        again.sandwich = sandwich::find(
            network,
            receipt,
            &readings,
            &surroundings.within(&claims.scan, receipt.block_number),
        );
        if !surroundings.covers(&claims.scan, receipt.block_number) {
            self.borrowed.push("sandwich");
            again.sandwich = claims.sandwich.clone().or(again.sandwich);
        }
        again.conclude();
        Some(again)
    }

    /// Nothing if the file claims nothing, else what the chain shows, else the claim.
    fn pick<T>(&mut self, part: &'static str, claimed: Option<T>, fresh: Option<T>) -> Option<T> {
        let claimed = claimed?;
        Some(fresh.unwrap_or_else(|| {
            self.borrowed.push(part);
            claimed
        }))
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
