//! `/portfolio` and `/portfolio/:address`: what a wallet holds, and what selling it would bring.

mod book;
mod chart;
mod checks;
mod costs;
mod scope;
mod table;
mod totals;

use alloy::primitives::Address;
use capo_core::{
    advisor::portfolio::{Portfolio, Remarks},
    token::parse_wallet,
};
use leptos::{ev, prelude::*};
use leptos_router::hooks::{use_location, use_navigate};

use super::not_found::DeadEnd;
use crate::{
    download,
    links::PORTFOLIO,
    shell::Settings,
    ui::{Account, Card, FieldError, Foreign, Icon, Notice, Skeleton, TextInput, Tone, set_title},
    wallet::{Wallet, WalletButton},
};
use book::Book;
use checks::{Checks, ChecksLine};
use costs::{Costs, CostsLine};
use scope::{AddedCard, ScopeCard};
use table::HoldingsCard;
use totals::Totals;

const FIELD: &str = "other-wallet";

#[component]
pub(crate) fn PortfolioPage() -> impl IntoView {
    let (wallet, path) = (Wallet::current(), use_location().pathname);
    let owner = Memo::new(move |_| match path.read().split('/').nth(2).filter(|typed| !typed.is_empty()) {
        Some(typed) => parse_wallet(typed).map(Some),
        None => Ok(wallet.account()),
    });
    move || {
        let owner = match owner.get() {
            Ok(owner) => owner,
            Err(error) => {
                return view! { <DeadEnd title="This link names no wallet" reason=error.to_string() /> }
                    .into_any();
            }
        };
        set_title("Portfolio");
        let body = match owner {
            Some(owner) => view! { <Statement owner /> }.into_any(),
            None => view! {
                <div class="card invitation">
                    <p>"Connect a wallet, or give any address. Looking costs nothing and signs nothing."</p>
                    <button type="button" class="button primary" on:click=move |_| wallet.open_dialog()>
                        <Icon name="wallet" />"Connect a wallet"
                    </button>
                    <OtherWallet />
                </div>
            }
            .into_any(),
        };
        view! {
            <div class="container report portfolio">
                <div class="page-head">
                    <h1>"Portfolio"</h1>
                    <WalletButton />
                    <p>"What a wallet holds, and what selling it would really bring."</p>
                </div>
                {body}
            </div>
        }
        .into_any()
    }
}

#[component]
fn Statement(owner: Address) -> impl IntoView {
    let (book, settings) = (Book::open(owner), Settings::current());
    let (checks, costs) = (Checks::follow(book), Costs::follow(book));
    book.keep_read();
    let read_again = move |_| {
        checks.forget();
        book.read_again();
    };
    let export = move |_| book.portfolio().map_or((), |portfolio| save(&portfolio, checks, costs));
    let account = move || view! { <Account address=owner chain_id=book.chain_id.get().flatten().unwrap_or_default() /> };
    let status = move || match (book.is_reading.get(), book.portfolio()) {
        (true, _) => "Reading the wallet…".into(),
        (false, Some(portfolio)) => capo_core::text::count(portfolio.holdings.len() as u64, "holding"),
        (false, None) => String::new(),
    };
    let body = move || {
        match book.reading.get() {
        None => view! { <div class="pair"><Placeholder title="Verified value" /><Placeholder title="Unverified value" /></div> }.into_any(),
        Some(Ok(portfolio)) => view! {
            <Totals portfolio=portfolio.clone() />
            <HoldingsCard portfolio=portfolio.clone() verified=true checks costs />
            <HoldingsCard portfolio verified=false checks costs />
        }
        .into_any(),
        Some(Err(text)) => view! {
            <div class="card" role="alert">
                <Notice tone=Tone::Note>"What this wallet holds is unknown. " <Foreign text /></Notice>
                <div class="actions">
                    <button type="button" class="button" on:click=move |_| book.read_again()>"Try again"</button>
                    {settings.button()}
                </div>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <div class="toolbar">
            <p>{account}<span class="hint" role="status">{status}</span></p>
            <div class="actions">
                <button type="button" class="button" on:click=read_again><Icon name="again" />"Read again"</button>
                <button type="button" class="button" disabled=move || book.portfolio().is_none() on:click=export>
                    <Icon name="download" />"Export CSV"
                </button>
            </div>
        </div>
        {body}
        <ChecksLine checks />
        <CostsLine costs />
        <div class="pair">
            <div class="stack">
                <AddedCard book />
                <Card title="Another wallet"><OtherWallet /></Card>
            </div>
            <ScopeCard book />
        </div>
    }
    .into_any()
}

#[component]
fn Placeholder(title: &'static str) -> impl IntoView {
    view! { <Card title><p class="total"><Skeleton /></p><p><Skeleton /></p></Card> }
}

fn save(portfolio: &Portfolio, checks: Checks, costs: Costs) {
    let remarks = |holding: &_| Remarks {
        verdict: checks.verdict(holding),
        entry: costs.position(holding).entry(holding),
    };
    if let Ok(text) = portfolio.to_csv(remarks) {
        _ = download::save(
            &format!("capo-portfolio-{}-{}.csv", portfolio.wallet, portfolio.block.number),
            &text,
        );
    }
}

#[component]
fn OtherWallet() -> impl IntoView {
    let (typed, error, navigate) = (RwSignal::new(String::new()), RwSignal::new(None), use_navigate());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        match parse_wallet(&typed.get_untracked()) {
            Ok(address) => navigate(&format!("{PORTFOLIO}/{address}"), Default::default()),
            Err(cause) => error.set(Some(cause.to_string())),
        }
    };
    view! {
        <form class="add-token" on:submit=submit>
            <label class="hint" for=FIELD>"Any wallet’s address"</label>
            <TextInput id=FIELD value=typed error placeholder="0x…" />
            <button type="submit" class="button">"Look"</button>
        </form>
        <FieldError id=FIELD error />
    }
    .into_any()
}
