//! The user's wallet: finding it, connecting to it, and sending through it.
//!
//! Only pages that load on demand may use this module, or it joins the first load.

mod button;
mod demo;
mod discovery;
mod error;
pub(crate) mod history;
mod network;
mod phone;
mod provider;
mod signer;

use alloy::primitives::Address;
use leptos::{prelude::*, task::spawn_local};
use serde_json::json;

pub(crate) use button::WalletButton;
pub(crate) use error::WalletError;
pub(crate) use signer::{Progress, Request, Signer, follow};

use crate::{connection::Connection, storage};
use discovery::Offered;

/// One for the whole app, so that a connection outlives the page that made it.
#[derive(Clone, Copy)]
pub(crate) struct Wallet {
    offered: RwSignal<Vec<Offered>, LocalStorage>,
    /// It has no account while it is locked.
    chosen: RwSignal<Option<Offered>, LocalStorage>,
    account: RwSignal<Option<Address>>,
    chain_id: RwSignal<Option<u64>>,
    dialog_open: RwSignal<bool>,
    connection: Connection,
}

impl Wallet {
    /// The first call starts to look for wallets, and reconnects the last one without a prompt.
    pub(crate) fn current() -> Self {
        thread_local! {
            static SHARED: (Owner, Wallet) = {
                let (owner, connection) = (Owner::default(), Connection::current());
                let wallet = owner.with(|| untrack(|| Wallet::start(connection)));
                (owner, wallet)
            };
        }
        SHARED.with(|(_, wallet)| *wallet)
    }

    pub(crate) fn account(self) -> Option<Address> {
        self.account.get()
    }

    /// The chain that the wallet is on, which need not be the one that the app reads.
    pub(crate) fn chain_id(self) -> Option<u64> {
        self.chain_id.get()
    }

    /// Opens the dialog of the page's [`WalletButton`].
    pub(crate) fn open_dialog(self) {
        discovery::look_again(self);
        self.dialog_open.set(true);
    }

    /// Sends as `account` on `chain_id`, or not at all.
    pub(crate) fn signer(self, account: Address, chain_id: u64) -> Result<Signer, WalletError> {
        let chosen = self.chosen.get_untracked().ok_or(WalletError::Unauthorised)?;
        Ok(Signer { provider: chosen.provider, account, chain_id })
    }

    fn start(connection: Connection) -> Self {
        let wallet = Self {
            offered: RwSignal::new_local(Vec::new()),
            chosen: RwSignal::new_local(None),
            account: RwSignal::new(None),
            chain_id: RwSignal::new(None),
            dialog_open: RwSignal::new(false),
            connection,
        };
        discovery::listen(wallet);
        demo::offer_on_demo_chain(wallet);
        wallet
    }

    fn add(self, offered: Offered) {
        for event in ["accountsChanged", "chainChanged", "connect", "disconnect"] {
            let id = offered.id.clone();
            offered.provider.on(event, move || {
                if self.is_chosen(&id) {
                    spawn_local(self.refresh());
                }
            });
        }
        let was_last = storage::WALLET.get().as_ref() == Some(&offered.id);
        self.offered.write().push(offered.clone());
        if was_last && self.chosen.read_untracked().is_none() {
            self.chosen.set(Some(offered));
            spawn_local(self.refresh());
        }
    }

    async fn connect(self, offered: Offered) -> Result<(), WalletError> {
        offered.provider.request::<Vec<Address>>("eth_requestAccounts", json!([])).await?;
        // Without storage, the user connects again after a reload.
        _ = storage::WALLET.set(Some(&offered.id));
        self.chosen.set(Some(offered));
        self.refresh().await;
        self.account.get_untracked().map(drop).ok_or(WalletError::Unauthorised)
    }

    fn disconnect(self) {
        _ = storage::WALLET.set(None);
        if let Some(Offered { provider, .. }) = self.chosen.get_untracked() {
            // Not every wallet has this method. Those without it keep their own record of the site.
            let permissions = json!([{ "eth_accounts": {} }]);
            spawn_local(
                async move { _ = provider.request::<()>("wallet_revokePermissions", permissions).await },
            );
        }
        self.forget();
    }

    fn forget(self) {
        self.chosen.set(None);
        self.show(None, None);
    }

    /// Wallets differ in what their events carry, so an event only prompts these questions.
    async fn refresh(self) {
        let Some(Offered { id, provider, .. }) = self.chosen.get_untracked() else { return };
        let (account, chain_id) = futures::join!(provider.account(), provider.chain_id());
        if self.is_chosen(&id) {
            self.show(account.ok().flatten(), chain_id.ok());
        }
    }

    fn show(self, account: Option<Address>, chain_id: Option<u64>) {
        self.account.maybe_update(|shown| std::mem::replace(shown, account) != account);
        self.chain_id.maybe_update(|shown| std::mem::replace(shown, chain_id) != chain_id);
    }

    fn is_chosen(self, id: &str) -> bool {
        self.chosen.read_untracked().as_ref().is_some_and(|chosen| chosen.id == id)
    }
}
