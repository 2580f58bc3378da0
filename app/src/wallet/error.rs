//! What a wallet's error codes mean.

use capo_core::text::printable;
use wasm_bindgen::JsValue;

use super::provider::field;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum WalletError {
    #[error("You declined the request in your wallet.")]
    Refused,
    #[error("The wallet is locked, or not connected to this site. Connect it again.")]
    Unauthorised,
    #[error("The wallet does not support this request. Do it in the wallet itself, or use another.")]
    Unsupported,
    #[error("The wallet has lost its connection to the network. Open it, then try again.")]
    Disconnected,
    #[error("The wallet does not know this network. Add it in the wallet, then try again.")]
    UnknownChain,
    #[error("The wallet already has a request open. Answer that one first.")]
    Busy,
    #[error("The wallet cannot send these transactions as one. Send them one by one.")]
    NoBatch,
    #[error("The wallet is now on another account. Switch back, or start again.")]
    OtherAccount,
    #[error("The wallet is on another network. Switch it, then try again.")]
    OtherChain,
    #[error("The wallet's reply to {0} could not be read. Look at its activity before you try again.")]
    Malformed(&'static str),
    #[error("The wallet reported an error: \"{0}\". Look at its activity before you try again.")]
    Other(String),
}

impl WalletError {
    /// The codes of EIP-1193, EIP-1474 and EIP-5792, and two that are only customary.
    fn of_code(code: &JsValue) -> Option<Self> {
        Some(match code.as_f64()? as i64 {
            4001 => Self::Refused,
            4100 => Self::Unauthorised,
            4200 | -32601 | -32602 | -32004 => Self::Unsupported,
            4900 | 4901 => Self::Disconnected,
            4902 => Self::UnknownChain,
            -32002 => Self::Busy,
            5700 | 5710 | 5740 | 5750 | 5760 => Self::NoBatch,
            _ => return None,
        })
    }
}

impl From<JsValue> for WalletError {
    fn from(error: JsValue) -> Self {
        // Phone wallets wrap the real error in an internal one.
        let wrapped = field(&field(&error, "data"), "originalError");
        [&error, &wrapped].into_iter().find_map(|error| Self::of_code(&field(error, "code"))).unwrap_or_else(
            || {
                let message = field(&error, "message").as_string().or_else(|| error.as_string());
                Self::Other(printable(message.as_deref().unwrap_or("no reason given"), 160))
            },
        )
    }
}
