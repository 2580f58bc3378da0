//! `/approvals`: what the connected wallet has let the routers take, and taking it back.

mod coverage;
mod ledger;
mod list;

use alloy::primitives::Address;
use leptos::prelude::*;

use crate::{
    ui::{Icon, set_title},
    wallet::{Wallet, WalletButton},
};
use coverage::{AddTokenCard, CoverageCard};
use ledger::Ledger;
use list::AllowancesCard;

#[component]
pub(crate) fn ApprovalsPage() -> impl IntoView {
    set_title("Approvals");
    let wallet = Wallet::current();
    // Another account gets a ledger of its own, which ends whatever was under way for the last.
    let body = move || {
        match wallet.account() {
        Some(account) => view! { <Approvals account /> }.into_any(),
        None => view! {
            <div class="card invitation">
                <p>"Connect a wallet to see what it has approved. Looking costs nothing and signs nothing."</p>
                <button type="button" class="button primary" on:click=move |_| wallet.open_dialog()>
                    <Icon name="wallet" />"Connect a wallet"
                </button>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <div class="container report">
            <div class="page-head">
                <h1>"Approvals"</h1>
                <WalletButton />
                <p>"An allowance lets a contract take your tokens without asking again. Revoke any that you no longer need."</p>
            </div>
            {body}
        </div>
    }
}

#[component]
fn Approvals(account: Address) -> impl IntoView {
    let ledger = Ledger::open(account);
    view! {
        <div class="columns">
            <div><AllowancesCard ledger /></div>
            <div class="stack">
                <AddTokenCard ledger />
                <CoverageCard ledger />
            </div>
        </div>
    }
}
