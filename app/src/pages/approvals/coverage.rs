//! Which tokens and spenders the list stands for, and the way to add a token to them.

use std::error::Error;

use capo_browser_host::BrowserHost;
use capo_core::{
    chain::Rpc,
    swap::allowances::{Spender, Survey, Unread},
    text::count,
    token::{Found, Subject, Token},
};
use leptos::{ev, prelude::*};

use super::ledger::Ledger;
use crate::{
    task::Task,
    ui::{Account, BlockLink, Card, Fact, FieldError, Foreign, Icon, TextInput},
};

const FIELD: &str = "add-token";

#[component]
pub(super) fn AddTokenCard(ledger: Ledger) -> impl IntoView {
    let (typed, error) = (RwSignal::new(String::new()), RwSignal::new(None));
    let status = RwSignal::new(String::new());
    let lookup = Task::default();
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        let Some(rpc) = untrack(|| ledger.connection.rpc()) else { return };
        status.set("Looking it up…".into());
        lookup.start(async move {
            match async { look_up(&rpc?, &typed.get_untracked()).await }.await {
                Ok((chain_id, token)) => {
                    ledger.add(chain_id, &token);
                    typed.set(String::new());
                    status.set(format!("Added {}.", token.symbol));
                }
                Err(cause) => {
                    status.set(String::new());
                    error.set(Some(cause.to_string()));
                }
            }
        });
    };
    view! {
        <Card title="Add a token">
            <form class="add-token" on:submit=submit>
                <label class="hint" for=FIELD>"The address of a token that you approved elsewhere"</label>
                <TextInput id=FIELD value=typed error placeholder="0x…" />
                <button type="submit" class="button">"Add"</button>
            </form>
            <FieldError id=FIELD error />
            <div class="hint" role="status">
                {move || Some(status.get()).filter(|text| !text.is_empty()).map(|text| view! { <Foreign text /> })}
            </div>
        </Card>
    }
}

async fn look_up(rpc: &Rpc<BrowserHost>, typed: &str) -> Result<(u64, Token), Box<dyn Error>> {
    let subject = Subject::parse(typed, rpc.network())?;
    let chain = rpc.pin(None).await?;
    Ok((chain.id(), chain.settle(|reads| Found::look_up(reads, subject)).await??.token))
}

#[component]
pub(super) fn CoverageCard(ledger: Ledger) -> impl IntoView {
    move || {
        let (chain_id, Survey { block, tokens, spenders, unread, .. }) = ledger.survey.get()?.ok()?;
        let entry =
            |text, address| view! { <li><Foreign text /><br /><Account address chain_id /></li> }.into_any();
        let token = |Token { symbol, address, .. }| entry(symbol, address);
        let spender = |Spender { name, address, .. }| entry(name, address);
        let gap = |Unread { address, reason }| entry(reason, address);
        let groups = [
            group("token", "", tokens.into_iter().map(token).collect()),
            group("spender", "", spenders.into_iter().map(spender).collect()),
            group("token", " not read", unread.into_iter().map(gap).collect()),
        ];
        Some(view! {
            <Card title="What Capo looked at">
                <p class="hint">
                    "The tokens that Capo knows, and those that you swapped, approved or added in this browser, against "
                    "the contracts that Capo swaps through. Other tokens, other apps’ contracts and expired "
                    "allowances are not listed."
                </p>
                <div>{groups}</div>
                <dl class="ledger"><Fact label="Block"><BlockLink number=block.number chain_id /></Fact></dl>
                <button type="button" class="button" on:click=move |_| ledger.read_again()>
                    <Icon name="again" />"Read again"
                </button>
            </Card>
        })
    }
}

fn group(noun: &str, suffix: &str, entries: Vec<AnyView>) -> Option<AnyView> {
    let title = count(entries.len() as u64, noun) + suffix;
    (!entries.is_empty()).then(|| {
        view! {
            <details class="fold">
                <summary>{title}<Icon name="chevron" /></summary>
                <ul>{entries}</ul>
            </details>
        }
        .into_any()
    })
}
