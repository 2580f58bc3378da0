//! Moves the wallet to the chain that the app reads.

use alloy::primitives::U64;
use capo_core::{
    network::{BASE_CHAIN_ID, DEMO_CHAIN_ID, base},
    token::Token,
};
use leptos::prelude::*;
use serde_json::{Value, json};

use super::{Wallet, WalletError};

impl Wallet {
    /// Asks the wallet to switch, and to add the network first if it must.
    pub(crate) async fn switch_to(self, chain_id: u64) -> Result<(), WalletError> {
        let provider = self.chosen.get_untracked().ok_or(WalletError::Unauthorised)?.provider;
        let switch = || {
            provider
                .request::<Value>("wallet_switchEthereumChain", json!([{ "chainId": U64::from(chain_id) }]))
        };
        match (switch().await, self.description_of(chain_id)) {
            // Some wallets have no code for a chain that they do not know.
            (Err(WalletError::UnknownChain | WalletError::Other(_)), Some(description)) => {
                provider.request::<Value>("wallet_addEthereumChain", json!([description])).await?;
                // Most switch as they add, and some do not.
                if provider.chain_id().await? != chain_id {
                    switch().await?;
                }
            }
            (switched, _) => drop(switched?),
        }
        self.refresh().await;
        if self.chain_id.get_untracked() == Some(chain_id) { Ok(()) } else { Err(WalletError::OtherChain) }
    }

    /// With public endpoints only: a URL from the settings may hold a key.
    fn description_of(self, chain_id: u64) -> Option<Value> {
        let Token { name, symbol, decimals, .. } = Token::ether();
        let mut description = json!({
            "chainId": U64::from(chain_id),
            "nativeCurrency": { "name": name, "symbol": symbol, "decimals": decimals },
        });
        if chain_id == BASE_CHAIN_ID {
            description["chainName"] = json!("Base");
            description["rpcUrls"] = json!(base::RPC_URLS);
            description["blockExplorerUrls"] = json!([base::EXPLORER_URL]);
        } else {
            let config = self.connection.config.get_untracked()?.ok()?;
            let is_this_demo = chain_id == DEMO_CHAIN_ID && config.demo_node_url.is_some();
            description["chainName"] = json!("Capo demo chain");
            description["rpcUrls"] = json!(is_this_demo.then_some(config.rpc_urls)?);
        }
        Some(description)
    }
}
