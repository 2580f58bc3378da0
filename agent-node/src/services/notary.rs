//! Signed attestations of swaps.

use alloy::primitives::B256;
use capo_core::{
    intent::{self, Intent, Mode, Reading},
    notary::{self, AttestError, Attestation, HashError, Key},
};
use croo::wire::{Requirements, SchemaField};
use serde_json::Value;

use super::{Listing, Service, Tools, Unserved, is_blank};
use crate::attestation;

pub(super) const TRANSACTION: &str = "transaction";
pub(super) const TRANSACTION_HELP: &str = "The hash of a transaction on Base, or a link to it";

pub(super) struct Notary;

impl Service for Notary {
    type Request = B256;

    fn listing() -> Listing {
        Listing::new(
            "Capo Notary",
            "Was this swap on Base fair? A signed attestation of what was paid and received, the price against \
             Chainlink, and any sandwich. Anyone can recompute it from the chain.",
            vec![SchemaField::string(TRANSACTION, TRANSACTION_HELP).required()],
            "A signed attestation in JSON, which `capo verify` checks",
        )
    }

    fn read(requirements: Requirements, tools: &Tools) -> Result<B256, Unserved> {
        let words = match requirements {
            Requirements::Words(words) => words,
            Requirements::Fields(mut given) => {
                given.retain(|_, value| !is_blank(value));
                match (given.remove(TRANSACTION), given.is_empty()) {
                    (Some(Value::String(words)), true) => words,
                    _ => {
                        return Err(Unserved::never(format!(
                            "Give only `{TRANSACTION}`. {}",
                            HashError::Empty
                        )));
                    }
                }
            }
        };
        notary::parse_hash(&words).or_else(|error| {
            match intent::read(&words, Mode::AnalyzeOnly, tools.desk.rpc().network()) {
                Ok(Reading { intent: Intent::Attest { hash }, .. }) => Ok(hash),
                _ if words.contains(char::is_whitespace) => Err(Unserved::never(HashError::Empty)),
                _ => Err(Unserved::never(error)),
            }
        })
    }

    async fn serve(hash: B256, tools: &Tools) -> Result<String, Unserved> {
        let mut attestation = gradable(notary::attest(tools.desk.rpc(), hash).await?, tools)?;
        let signature = tools.notary_key.as_ref().and_then(|key| key.sign(&attestation));
        attestation.signature =
            Some(signature.ok_or_else(|| Unserved::never("The Notary has no key to sign with."))?);
        attestation::json(&attestation).map_err(Unserved::never)
    }
}

/// The agent that moves money never grades the move.
pub(super) fn gradable(attestation: Attestation, tools: &Tools) -> Result<Attestation, Unserved> {
    let signer = tools.notary_key.as_ref().map(Key::address);
    let traders = attestation.fills.iter().flat_map(|fill| [Some(fill.trader), fill.recipient]).flatten();
    let mut parties = traders.chain([attestation.transaction.sender]);
    if attestation.fills.is_empty() {
        Err(Unserved::never("This transaction holds no swap, so there is nothing to attest."))
    } else if parties.any(|party| tools.own_wallets.borrow().contains(&party) || signer == Some(party)) {
        Err(Unserved::never(
            "This swap is by this operator's own agent, and nobody may grade their own swap.",
        ))
    } else {
        drop(parties);
        Ok(attestation)
    }
}

impl From<AttestError> for Unserved {
    fn from(error: AttestError) -> Self {
        match error {
            AttestError::Chain(error) => error.into(),
            AttestError::Reverted { .. } | AttestError::TooLarge => Self::never(error),
            AttestError::Pending | AttestError::Unknown | AttestError::NoReceipt { .. } => {
                Self::NotNow(error.to_string())
            }
        }
    }
}
