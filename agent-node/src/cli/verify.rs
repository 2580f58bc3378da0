//! `capo verify`

use std::{
    fs,
    io::{self, Read},
    path::PathBuf,
};

use capo_core::{
    chain::Rpc,
    notary::{self, MAX_FILE_BYTES, Outcome, Verification},
};
use clap::Args;

use super::{
    failure::Failure,
    render::{BOLD, DIM, GREEN, RED, YELLOW, paint, titled},
};
use crate::host::NativeHost;

#[derive(Debug, Args)]
pub(super) struct Arguments {
    /// The saved output of `capo attest --json`, or - to read it from standard input
    file: PathBuf,
}

impl Arguments {
    pub(super) async fn answer(&self, rpc: &Rpc<NativeHost>) -> Result<Verification, Failure> {
        let bytes = self.read().map_err(|source| Failure::Unreadable { path: self.file.clone(), source })?;
        Ok(notary::verify(rpc, &bytes).await?)
    }

    /// One byte past the limit is enough to be refused.
    fn read(&self) -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> = if self.file.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(fs::File::open(&self.file)?)
        };
        let mut bytes = Vec::new();
        source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub(super) fn render(verification: &Verification) -> String {
    let style = |outcome| match outcome {
        Outcome::Match => GREEN,
        Outcome::Unknown => YELLOW,
        Outcome::Mismatch => RED,
    };
    let Verification { outcome, headline, transaction, hash, parts, recomputed, .. } = verification;
    let parts = parts.iter().map(|part| {
        let label = format!("{:8}", part.outcome.label().to_lowercase());
        format!("  {}  {}: {}", paint(style(part.outcome), &label), paint(BOLD, part.title), part.summary)
    });
    let mut paragraphs = vec![
        format!("{}\n{headline}", paint(style(*outcome), &outcome.label().to_uppercase())),
        titled("Parts", parts),
    ];
    paragraphs.extend(recomputed.as_ref().map(|now| {
        let fills = now.fills.iter().map(|fill| now.describe_fill(fill));
        let lines = fills.chain([format!("{}: {}", now.verdict.label(), now.headline)]);
        titled("What this endpoint shows", lines.map(|line| format!("  {line}")))
    }));
    paragraphs.push(paint(DIM, &format!("Transaction {transaction}\nAttestation {hash}")));
    paragraphs.join("\n\n")
}
