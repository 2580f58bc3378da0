//! EIP-712 signatures of attestations.

use alloy::{
    primitives::{Address, B256},
    sol,
    sol_types::{SolStruct, eip712_domain},
};
use k256::ecdsa::{self, RecoveryId, SigningKey, VerifyingKey};

use super::Signature;

sol! {
    struct Attestation { bytes32 transactionHash; bytes32 contentHash; }
}

/// A notary's private key. It cannot be printed, and is wiped when dropped.
pub struct Key(SigningKey);

impl Key {
    /// From 64 hexadecimal digits, with or without `0x`.
    pub fn parse(saved: &[u8]) -> Option<Self> {
        let text = &super::file::decode(saved)?;
        SigningKey::from_slice(crate::token::unwrapped(text).parse::<B256>().ok()?.as_slice()).ok().map(Self)
    }

    pub fn address(&self) -> Address {
        address_of(self.0.verifying_key())
    }

    /// `None` only if the arithmetic degenerates, which is as likely as guessing the key.
    pub fn sign(&self, attestation: &super::Attestation) -> Option<Signature> {
        let (signature, id) =
            self.0.sign_prehash_recoverable(digest(attestation, attestation.hash).as_slice()).ok()?;
        let bytes = [&signature.to_bytes()[..], &[27 + id.to_byte()]].concat().into();
        Some(Signature { signer: self.address(), bytes })
    }
}

/// Who signed `content`, if anyone can have. Of the two forms of a signature, only that with the low `s` counts.
pub(super) fn recover(attestation: &super::Attestation, content: B256, bytes: &[u8]) -> Option<Address> {
    let (&v, rs) = bytes.split_last().filter(|(v, _)| matches!(v, 27 | 28))?;
    let (signature, id) = (ecdsa::Signature::from_slice(rs).ok()?, RecoveryId::from_byte(v - 27)?);
    let key = VerifyingKey::recover_from_prehash(digest(attestation, content).as_slice(), &signature, id);
    key.ok().as_ref().map(address_of)
}

fn digest(attestation: &super::Attestation, content: B256) -> B256 {
    let domain = eip712_domain! { name: "Capo Notary", version: "1", chain_id: attestation.chain_id, };
    Attestation { transactionHash: attestation.transaction.hash, contentHash: content }
        .eip712_signing_hash(&domain)
}

fn address_of(key: &VerifyingKey) -> Address {
    Address::from_raw_public_key(&key.to_encoded_point(false).as_bytes()[1..])
}
