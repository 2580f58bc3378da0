//! An EIP-1193 provider, spoken to in JSON.

use alloy::primitives::{Address, U64};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{JSON, Promise, Reflect};

use super::WalletError;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub(super) type Provider;

    #[wasm_bindgen(method, catch, js_name = request)]
    fn call(this: &Provider, arguments: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = on)]
    fn subscribe(this: &Provider, event: &str, listener: &JsValue) -> Result<(), JsValue>;
}

impl Provider {
    pub(super) fn of(value: JsValue) -> Option<Self> {
        field(&value, "request").is_function().then(|| value.unchecked_into())
    }

    pub(super) async fn request<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<T, WalletError> {
        serde_json::from_value(self.exchange(method, params).await?)
            .map_err(|_| WalletError::Malformed(method))
    }

    pub(super) async fn account(&self) -> Result<Option<Address>, WalletError> {
        Ok(self.request::<Vec<Address>>("eth_accounts", json!([])).await?.first().copied())
    }

    pub(super) async fn chain_id(&self) -> Result<u64, WalletError> {
        Ok(self.request::<U64>("eth_chainId", json!([])).await?.to())
    }

    /// For the life of the app. A provider with no events is still asked where it stands before each prompt.
    pub(super) fn on(&self, event: &str, listener: impl Fn() + 'static) {
        _ = self.subscribe(event, &Closure::<dyn Fn()>::new(listener).into_js_value());
    }

    async fn exchange(&self, method: &str, params: Value) -> Result<Value, WalletError> {
        let arguments = JSON::parse(&json!({ "method": method, "params": params }).to_string())?;
        let reply = JsFuture::from(Promise::resolve(&self.call(&arguments)?)).await?;
        let text = JSON::stringify(&reply).ok().and_then(|text| text.as_string());
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
    }
}

/// `undefined` if `object` has no such field, or is no object.
pub(super) fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}
