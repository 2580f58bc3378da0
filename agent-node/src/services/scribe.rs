//! Cited reports of swaps.

use alloy::primitives::B256;
use capo_core::{
    notary::{self, Attestation, Outcome, Verification},
    report,
};
use croo::wire::{Requirements, SchemaField};
use serde_json::Value;

use super::{
    Listing, Service, Tools, Unserved, is_blank,
    notary::{Notary, TRANSACTION, TRANSACTION_HELP, gradable},
};

const ATTESTATION: &str = "attestation";

pub(super) struct Scribe;

pub(super) enum Subject {
    Transaction(B256),
    /// As JSON.
    Attestation(String),
}

impl Service for Scribe {
    type Request = Subject;

    fn listing() -> Listing {
        Listing::new(
            "Capo Scribe",
            "A report on a swap on Base that people can read, in which every claim cites its source on the chain.",
            vec![
                SchemaField::string(TRANSACTION, TRANSACTION_HELP),
                SchemaField::string(
                    ATTESTATION,
                    "Or an attestation from Capo's Notary, which is verified first",
                ),
            ],
            "A report in Markdown",
        )
    }

    fn read(requirements: Requirements, tools: &Tools) -> Result<Subject, Unserved> {
        if let Requirements::Fields(given) = &requirements {
            let has = |name: &str| given.get(name).filter(|value| !is_blank(value));
            match (has(ATTESTATION), has(TRANSACTION)) {
                (Some(_), Some(_)) => {
                    return Err(Unserved::never("Give `transaction` or `attestation`, and not both."));
                }
                (Some(Value::String(json)), _) => return Ok(Subject::Attestation(json.clone())),
                (Some(object), _) => return Ok(Subject::Attestation(object.to_string())),
                // The attestation itself, whose transaction is more than a hash.
                (None, Some(Value::Object(_))) => return Ok(Subject::Attestation(requirements.to_wire())),
                (None, _) => {}
            }
        }
        Notary::read(requirements, tools).map(Subject::Transaction)
    }

    async fn serve(subject: Subject, tools: &Tools) -> Result<String, Unserved> {
        let attestation = match subject {
            Subject::Transaction(hash) => notary::attest(tools.desk.rpc(), hash).await?,
            Subject::Attestation(json) => recomputed(&json, tools).await?,
        };
        Ok(report::markdown(&gradable(attestation, tools)?))
    }
}

/// What the chain says, and never the buyer's words. It keeps the signature only if that signs just this.
async fn recomputed(json: &str, tools: &Tools) -> Result<Attestation, Unserved> {
    let Verification { outcome, headline, hash, recomputed, .. } =
        notary::verify(tools.desk.rpc(), json.as_bytes()).await.map_err(Unserved::never)?;
    match recomputed {
        _ if outcome == Outcome::Mismatch => Err(Unserved::Never(headline)),
        None => Err(Unserved::NotNow(headline)),
        Some(attestation) => {
            let given = serde_json::from_str::<Attestation>(json).ok().filter(|_| hash == attestation.hash);
            Ok(Attestation { signature: given.and_then(|given| given.signature), ..attestation })
        }
    }
}
