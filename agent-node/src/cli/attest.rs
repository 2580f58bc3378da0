//! `capo attest`

use std::path::PathBuf;

use alloy::primitives::Address;
use capo_core::{
    chain::Rpc,
    network::chain_name,
    notary::{self, Attestation, Fill, Verdict},
};
use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    failure::Failure,
    render::{BOLD, DIM, GREEN, RED, YELLOW, paint, row, status, titled},
};
use crate::{attestation::key, host::NativeHost};

pub(super) const ABOUT: &str = "Show what a transaction swapped, and whether that was fair";

#[derive(Debug, Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// A transaction's hash, or a link to it
    #[arg(value_name = "TX_HASH")]
    transaction: String,
    /// Print a report in Markdown
    #[arg(long)]
    #[serde(skip)]
    pub(super) markdown: bool,
    /// Sign with the private key in this file, in place of any in CAPO_NOTARY_KEY
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    key_file: Option<PathBuf>,
}

impl Arguments {
    pub(super) async fn answer(&self, rpc: &Rpc<NativeHost>) -> Result<Attestation, Failure> {
        let (hash, key) = (notary::parse_hash(&self.transaction)?, key(self.key_file.as_deref())?);
        let mut attestation = notary::attest(rpc, hash).await?;
        attestation.signature = key.and_then(|key| key.sign(&attestation));
        Ok(attestation)
    }
}

pub(super) fn render(attestation: &Attestation) -> String {
    let style = match attestation.verdict {
        Verdict::Pass => GREEN,
        Verdict::Inconclusive => YELLOW,
        Verdict::Fail => RED,
    };
    let verdict = paint(style, &attestation.verdict.label().to_uppercase());
    let mut paragraphs = vec![format!("{verdict}\n{}", attestation.headline)];
    paragraphs
        .extend(attestation.fills.iter().zip(1..).map(|(each, number)| fill(attestation, each, number)));
    if !attestation.checks.is_empty() {
        let checks = attestation.checks.iter();
        let lines = checks.map(|check| {
            format!("  {}  {}: {}", status(check.status), paint(BOLD, &check.title), check.summary)
        });
        paragraphs.push(titled("Checks", lines));
    }
    if let Some(sandwich) = &attestation.sandwich {
        let lines = [
            row("Attacker", &sandwich.attacker.to_string()),
            row("Front-run", &sandwich.front_run.transaction.to_string()),
            row("Back-run", &sandwich.back_run.transaction.to_string()),
        ];
        paragraphs.push(titled("Sandwich", lines.into_iter()));
    }
    paragraphs.extend([attestation.describe_cost(), record(attestation)]);
    paragraphs.join("\n\n")
}

fn fill(attestation: &Attestation, fill: &Fill, number: usize) -> String {
    let account = |label, account: Address| row(label, &account.to_string());
    let mut lines = vec![
        account("Trader", fill.trader),
        row("Paid", &attestation.describe_paid(fill)),
        row("Received", &attestation.describe_received(fill)),
    ];
    lines.extend(
        fill.recipient.filter(|&recipient| recipient != fill.trader).map(|other| account("Sent to", other)),
    );
    lines.extend(attestation.describe_rate(fill).map(|rate| row("Rate", &rate)));
    lines.extend(fill.route.iter().map(|hop| row("Through", &attestation.describe_hop(hop))));
    lines.extend(
        fill.differences
            .iter()
            .map(|difference| row("Difference", &attestation.describe_difference(difference))),
    );
    lines.push(row("Shown by", &attestation.describe_witnesses(fill)));
    let title = if attestation.fills.len() > 1 { format!("Fill {number}") } else { "Fill".into() };
    titled(&title, lines.into_iter())
}

fn record(Attestation { transaction, chain_id, hash, signature, .. }: &Attestation) -> String {
    let (block, chain) = (transaction.block_number, chain_name(*chain_id));
    let signed =
        signature.as_ref().map_or("unsigned".into(), |signature| format!("signed by {}", signature.signer));
    paint(
        DIM,
        &format!(
            "Transaction {}, in block {block} of {chain}\nAttestation {hash}, {signed}",
            transaction.hash
        ),
    )
}
