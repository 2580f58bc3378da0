//! Checks a saved attestation: its hash, its signature, and each of its claims against the chain.

use alloy::primitives::Address;

use super::{
    AttestError, Attestation, FileError, Outcome, Part, Verdict, Verification,
    attest::Evidence,
    canonical,
    file::File,
    rerun::{self, PARTS},
    signing,
};
use crate::{
    chain::{Host, Rpc},
    network::chain_name,
};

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
            parts.extend(rerun::parts(rpc.network(), &file, &evidence));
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
            "The file is intact and nothing contradicts it, but not all of it can be rerun here."
        }
        (Outcome::Match, _) => "The file is intact, and the chain confirms all that it claims.",
    };
    let signed = signer.map_or("It is unsigned.".into(), |signer| format!("It was signed by {signer}."));
    let revised = match now.map(|now| now.verdict).filter(|&verdict| verdict != claims.verdict) {
        Some(verdict) if outcome == Outcome::Match => format!(
            " It was made with less evidence: with all that this endpoint serves, the verdict is \"{}\".",
            verdict.label()
        ),
        Some(Verdict::Fail) => " But what can be rerun gives the verdict \"Fail\".".into(),
        _ => String::new(),
    };
    format!("{finding} {signed}{revised}")
}
