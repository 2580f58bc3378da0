//! The key that signs an attestation, and the form in which one is handed over.

use std::{
    env, fs,
    io::{self, Read},
    path::Path,
};

use capo_core::notary::{Attestation, Key};

pub(crate) const KEY_VARIABLE: &str = "CAPO_NOTARY_KEY";
/// Far more than a key with white space around it.
const MAX_KEY_BYTES: u64 = 1_024;

/// None quotes a key or a path, since a key may have been given in a path's place.
#[derive(Debug, thiserror::Error)]
pub(crate) enum KeyError {
    #[error("Cannot read the key file: {}. --key-file takes the path of a file, and never a key.", .0.kind())]
    Read(#[from] io::Error),
    #[error("{0} does not hold a private key. It must be 64 hexadecimal digits, with or without 0x.")]
    Invalid(&'static str),
}

/// From `file`, or else from the environment.
pub(crate) fn key(file: Option<&Path>) -> Result<Option<Key>, KeyError> {
    let mut bytes = Vec::new();
    let source = match (file, env::var_os(KEY_VARIABLE).filter(|value| !value.is_empty())) {
        (Some(path), _) => {
            fs::File::open(path)?.take(MAX_KEY_BYTES).read_to_end(&mut bytes)?;
            "The key file"
        }
        (None, Some(value)) => {
            bytes = value.into_encoded_bytes();
            KEY_VARIABLE
        }
        (None, None) => return Ok(None),
    };
    Key::parse(&bytes).map(Some).ok_or(KeyError::Invalid(source))
}

/// In ASCII, since PowerShell recodes any other text that it redirects, and that would break the hash.
pub(crate) fn json(attestation: &Attestation) -> serde_json::Result<String> {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x80) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    Ok(serde_json::to_string_pretty(attestation)?.encode_utf16().map(escaped).collect())
}
