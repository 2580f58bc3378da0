//! Scribe: an attestation as a short report in Markdown, from a fixed template. A model may word its opening.

mod escape;
mod sheet;

use alloy::primitives::B256;

use crate::{
    network::{BASE_CHAIN_ID, base::EXPLORER_URL, chain_name},
    notary::{Attestation, Fill},
    safety::Status,
};
use escape::escape;

/// Each claim cites the transaction or the block that shows it.
pub fn markdown(attestation: &Attestation) -> String {
    report(attestation, &escape(&attestation.headline))
}

/// The same, with `prose` from [`crate::model::word`] in place of the headline.
pub fn worded_markdown(attestation: &Attestation, prose: &str) -> String {
    report(attestation, &format!("{} *(Worded by a model.)*", escape(prose)))
}

fn report(attestation: &Attestation, lead: &str) -> String {
    let scribe = Scribe(attestation);
    let mut sections = vec![scribe.opening(lead)];
    sections.extend(attestation.fills.iter().enumerate().map(|(index, fill)| scribe.fill(index, fill)));
    sections.extend([scribe.checks(), scribe.cost(), scribe.record()]);
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

struct Scribe<'a>(&'a Attestation);

impl Scribe<'_> {
    fn opening(&self, lead: &str) -> String {
        let Attestation { verdict, chain_id, .. } = self.0;
        let (transaction, block, chain) = (self.own_transaction(), self.own_block(), chain_name(*chain_id));
        format!(
            "# Swap report: {}\n\n{lead}\n\nRead from {transaction}, in {block} of {chain}.",
            verdict.label()
        )
    }

    fn fill(&self, index: usize, fill: &Fill) -> String {
        let (attestation, source) = (self.0, self.own_transaction());
        let number =
            if attestation.fills.len() > 1 { format!(", fill {}", index + 1) } else { String::new() };
        let mut lines =
            vec![format!("## What moved{number}\n"), claim(&attestation.describe_fill(fill), &source)];
        let rate_source = match attestation.deviation_bps(fill) {
            Some(_) => format!("{source}, {}", self.own_block()),
            None => source.clone(),
        };
        lines.push(match attestation.describe_rate(fill) {
            Some(rate) => claim(&format!("Realised rate: {rate}."), &rate_source),
            None => "- The realised rate is unknown, for lack of an amount or of a token's decimals.".into(),
        });
        let hops = fill.route.iter().map(|hop| format!("Through {}.", attestation.describe_hop(hop)));
        let differences =
            fill.differences.iter().map(|difference| attestation.describe_difference(difference));
        let witnesses = format!("{}.", attestation.describe_witnesses(fill));
        lines.extend(hops.chain(differences).chain([witnesses]).map(|text| claim(&text, &source)));
        lines.join("\n")
    }

    fn checks(&self) -> String {
        let lines = self.0.checks.iter().map(|check| {
            let status = match check.status {
                Status::Pass => "pass",
                Status::Warn => "warning",
                Status::Fail => "fail",
                Status::Pending | Status::Unknown => "unknown",
            };
            let source = match (check.id.as_str(), &self.0.sandwich) {
                ("witnesses", _) => self.own_transaction(),
                ("sandwich", Some(sandwich)) => format!(
                    "{}, {}",
                    self.transaction("front-run", sandwich.front_run.transaction),
                    self.transaction("back-run", sandwich.back_run.transaction)
                ),
                _ => self.own_block(),
            };
            format!("\n- **{}: {status}.** {} ({source})", escape(&check.title), escape(&check.summary))
        });
        if self.0.checks.is_empty() {
            String::new()
        } else {
            format!("## Checks\n{}", lines.collect::<String>())
        }
    }

    fn cost(&self) -> String {
        format!("## Costs\n\n{}", claim(&self.0.describe_cost(), &self.own_transaction()))
    }

    fn record(&self) -> String {
        let Attestation { hash, signature, transaction, .. } = self.0;
        let signed = signature
            .as_ref()
            .map_or("unsigned".into(), |signature| format!("signed by `{}`", signature.signer));
        format!("Attestation `{hash}`, {signed}. To recompute it: `capo attest {}`", transaction.hash)
    }

    fn own_transaction(&self) -> String {
        self.transaction("transaction", self.0.transaction.hash)
    }

    fn transaction(&self, role: &str, hash: B256) -> String {
        self.link(&format!("{role} {hash:#}"), &format!("tx/{hash}"))
    }

    fn own_block(&self) -> String {
        let number = self.0.transaction.block_number;
        self.link(&format!("block {number}"), &format!("block/{number}"))
    }

    /// Base's explorer knows nothing of other chains. There a link names its subject as EIP-3091 does, with no
    /// host: Capo's own app opens `/tx/…`.
    fn link(&self, text: &str, path: &str) -> String {
        let host = if self.0.chain_id == BASE_CHAIN_ID { EXPLORER_URL } else { "" };
        format!("[{text}]({host}/{path})")
    }
}

fn claim(text: &str, source: &str) -> String {
    format!("- {} ({source})", escape(text))
}
