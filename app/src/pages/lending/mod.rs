//! `/yield`: what idle USDC would earn in each lending market.

mod market;

use alloy::primitives::{Address, U256};
use capo_browser_host::BrowserHost;
use capo_core::{
    advisor::lending::{Basis, Comparison, parse_amount},
    chain::{ChainError, Rpc},
    links::{AMOUNT, yield_page},
};
use leptos::{ev, prelude::*};
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};

use crate::{
    connection::Connection,
    task::Task,
    ui::{
        BlockLink, Card, Command, Fact, FieldError, Notice, Panel, Statement, TextInput, Tone, local_time,
        set_title, standing,
    },
    wallet::{Wallet, WalletButton},
};

const FIELD: &str = "yield-amount";

#[derive(Clone)]
enum Outcome {
    Reading,
    NoAmount,
    Failed(String),
    Compared(Box<Comparison>),
}

#[component]
pub(crate) fn YieldPage() -> impl IntoView {
    set_title("Yield");
    let (wallet, connection, query) = (Wallet::current(), Connection::current(), use_location().query);
    let asked = Memo::new(move |_| query.read().get(AMOUNT).filter(|text| !text.trim().is_empty()));
    let (typed, error) = (RwSignal::new(String::new()), RwSignal::new(None));
    Effect::new(move || typed.set(asked.get().unwrap_or_default()));

    let (outcome, again, task) = (RwSignal::new(Outcome::Reading), Trigger::new(), Task::default());
    Effect::new(move || {
        again.track();
        let (amount, account, rpc) =
            (asked.get().as_deref().map(parse_amount).transpose(), wallet.account(), connection.rpc());
        error.set(amount.as_ref().err().map(ToString::to_string));
        outcome.set(if amount.is_ok() { Outcome::Reading } else { Outcome::NoAmount });
        task.start(async move {
            let (Ok(amount), Some(rpc)) = (amount, rpc) else { return };
            let compared = async { compare(&rpc?, amount, account).await.map_err(|error| error.to_string()) };
            outcome.set(compared.await.map_or_else(Outcome::Failed, Outcome::Compared));
        });
    });

    let navigate = use_navigate();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let amount = Some(typed.get_untracked().trim().to_owned()).filter(|text| !text.is_empty());
        if amount == asked.get_untracked() {
            connection.reconnect();
            again.notify();
        } else {
            navigate(&yield_page(amount), NavigateOptions { scroll: false, ..Default::default() });
        }
    };
    let hint = move || match &*outcome.read() {
        Outcome::Compared(it) if let Some(idle) = &it.idle => {
            format!("Your wallet holds {idle}. Leave this empty to compare all of it.")
        }
        _ => "Or connect a wallet, to see its idle USDC and what it has supplied.".into(),
    };
    let details = move || match &*outcome.read() {
        Outcome::Compared(comparison) => Some(details(comparison)),
        _ => None,
    };
    view! {
        <div class="container report">
            <div class="page-head">
                <h1>"Yield"</h1>
                <WalletButton />
                <p>"What idle USDC would earn in Aave V3 and Compound III, after gas. Looking signs nothing."</p>
            </div>
            <form class="card" on:submit=submit>
                <div class="size-form">
                    <label for=FIELD>"USDC to lend"</label>
                    <TextInput id=FIELD value=typed error placeholder="Amount" />
                    <button type="submit" class="button primary">"Compare"</button>
                </div>
                <FieldError id=FIELD error />
                <p class="hint">{hint}</p>
            </form>
            <Panel label="Verdict" statement=Memo::new(move |_| statement(&outcome.read())) />
            {details}
        </div>
    }
}

async fn compare(
    rpc: &Rpc<BrowserHost>,
    amount: Option<U256>,
    wallet: Option<Address>,
) -> Result<Box<Comparison>, ChainError> {
    Comparison::of(&rpc.pin(None).await?, amount, wallet).await.map(Box::new)
}

fn statement(outcome: &Outcome) -> Statement {
    let (tone, title, sentence) = match outcome {
        Outcome::Reading => {
            (Tone::Busy, "Comparing", "Reading the rates, and simulating a deposit in each market.".into())
        }
        Outcome::NoAmount => (Tone::Note, "No amount", "Correct the amount, or leave it empty.".into()),
        Outcome::Failed(cause) => (Tone::Note, "The markets could not be read", cause.clone()),
        Outcome::Compared(it) => (standing(it.stance().status).0, it.stance().label, it.summary()),
    };
    Statement { tone, title, sentence }
}

fn details(comparison: &Comparison) -> AnyView {
    let Comparison { amount, basis, wallet, markets, skipped, best, warnings, chain_id, block, .. } =
        comparison.clone();
    let markets = markets.into_iter().map(|it| market::card(best.as_ref() == Some(&it.name), it, chain_id));
    let cards: Vec<_> = markets.chain(skipped.into_iter().map(market::skipped)).collect();
    let notes =
        warnings.into_iter().map(|text| view! { <Notice tone=Tone::Note>{text}</Notice> }).collect_view();
    let stated = if basis == Basis::Stated { format!(" {}", amount.exact()) } else { String::new() };
    let parts = [format!("capo yield{stated}")]
        .into_iter()
        .chain(wallet.map(|it| format!(" --wallet {it}")))
        .collect();
    view! {
        <div class="markets">
            {cards}
            <Card title="Before you lend">{notes}</Card>
            <Card title="Check it yourself">
                <Command gives="this comparison at the latest block" parts />
                <dl class="ledger">
                    <Fact label="Block"><BlockLink number=block.number chain_id /></Fact>
                    <Fact label="Time">{local_time(block.timestamp)}</Fact>
                </dl>
            </Card>
        </div>
    }
    .into_any()
}
