//! Reads an attestation from a file, however an editor or a shell saved it.

use serde::Deserialize;
use serde_json::Value;

use super::{Attestation, FileError, VERSION};
use crate::text::printable;

/// The largest file that is read as an attestation.
pub const MAX_FILE_BYTES: usize = 4 << 20;

pub(super) struct File {
    /// As it stands, with any field that Capo does not know.
    pub json: Value,
    pub claims: Attestation,
}

impl File {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, FileError> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        let text = decode(bytes).ok_or(FileError::Encoding)?;
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'));
        if text.is_empty() {
            return Err(FileError::Empty);
        }
        let cause = |error: serde_json::Error| printable(&error.to_string(), 160);
        let json: Value = serde_json::from_str(text).map_err(|error| FileError::NotJson(cause(error)))?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version != u64::from(VERSION)) {
            return Err(FileError::Version(version));
        } else if json["error"].is_object() && json["version"].is_null() {
            return Err(FileError::NotAnAttestation("it holds the error of a command that failed".into()));
        } else if count_keys(text) != count_fields(&json) {
            // A person would read the first, and a program the last.
            return Err(FileError::NotAnAttestation("a field appears twice".into()));
        }
        let claims =
            Attestation::deserialize(&json).map_err(|error| FileError::NotAnAttestation(cause(error)))?;
        Ok(Self { json, claims })
    }
}

/// Windows PowerShell redirects output as UTF-16. JSON starts with ASCII, so a zero byte gives that away too.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => u16::from_be_bytes,
        _ => return String::from_utf8(bytes.to_vec()).ok(),
    };
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

/// The colons of valid JSON that are outside its strings.
fn count_keys(json: &str) -> usize {
    let (mut count, mut in_string, mut bytes) = (0, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b':' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

fn count_fields(json: &Value) -> usize {
    match json {
        Value::Object(fields) => fields.values().map(|value| 1 + count_fields(value)).sum(),
        Value::Array(items) => items.iter().map(count_fields).sum(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use alloy::primitives::address;

    use super::*;
    use crate::notary::{canonical, signing};

    /// People keep attestations. If this fails, raise the version and keep reading this one; never edit the file.
    #[test]
    fn an_attestation_of_version_1_opens_with_its_hash_signer_and_verdict() {
        let File { json, claims } = File::read(include_bytes!("version-1.json")).unwrap();
        assert_eq!((canonical::hash(&json), &claims.to_json()), (claims.hash, &json));

        let signer = signing::recover(&claims, claims.hash, &claims.signature.as_ref().unwrap().bytes);
        assert_eq!(signer, Some(address!("0x7E5F4552091A69125d5DfCb7b8C2659029395Bdf")));

        let mut again = claims.clone();
        again.conclude();
        assert_eq!(again, claims);
    }
}
