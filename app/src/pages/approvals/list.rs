//! The allowances, each beside the button that revokes it.

use capo_core::{
    swap::allowances::{Allowance, Survey},
    text::count,
};
use leptos::{html::Div, prelude::*};

use super::ledger::Ledger;
use crate::{
    shell::Settings,
    ui::{Account, Card, Fact, Foreign, Icon, Notice, Skeleton, Tone, local_time},
};

#[component]
pub(super) fn AllowancesCard(ledger: Ledger) -> impl IntoView {
    let settings = Settings::current();
    let status = NodeRef::<Div>::new();
    // A button that is pressed goes away, so the focus moves to what will say why.
    let focus_status = move || _ = status.get_untracked().map(|status| status.focus());
    let revoke = Callback::new(move |(chain_id, allowances)| {
        ledger.revoke(chain_id, allowances);
        focus_status();
    });
    let stop = move |_| {
        ledger.stop_waiting();
        focus_status();
    };
    let news = move || ledger.news.get().map(|(tone, text)| view! { <Notice tone><Foreign text /></Notice> });
    let body = move || {
        match ledger.survey.get() {
        None => view! { <p><Skeleton /><span class="visually-hidden">"Reading your allowances"</span></p> }.into_any(),
        Some(Ok((chain_id, survey))) => allowances(ledger, chain_id, survey, revoke),
        Some(Err(text)) => view! {
            <div class="stack" role="alert">
                <Notice tone=Tone::Note>"Your allowances are unknown. " <Foreign text /></Notice>
                <div class="actions">
                    <button type="button" class="button" on:click=move |_| ledger.read_again()>"Try again"</button>
                    {settings.button()}
                </div>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <Card title="Allowances">
            <div class="revoking" role="status" tabindex="-1" node_ref=status>{news}</div>
            <Show when=move || ledger.is_revoking()>
                <div class="actions">
                    <button type="button" class="button" on:click=stop>"Stop waiting"</button>
                </div>
            </Show>
            {body}
        </Card>
    }
}

type Revoke = Callback<(u64, Vec<Allowance>)>;

fn allowances(ledger: Ledger, chain_id: u64, survey: Survey, revoke: Revoke) -> AnyView {
    let Survey { allowances, tokens, unread, .. } = survey;
    let gaps = (!unread.is_empty()).then(|| {
        let text =
            format!("{} could not be read, so this list may be short.", count(unread.len() as u64, "token"));
        view! { <Notice tone=Tone::Unknown>{text}</Notice> }
    });
    if allowances.is_empty() {
        let text =
            format!("No allowances among the {} that Capo looked at.", count(tokens.len() as u64, "token"));
        return view! { {gaps}<p class="empty">{text}</p> }.into_any();
    }

    let revocable: Vec<_> = allowances.iter().filter(|allowance| !allowance.built_in).cloned().collect();
    let unlimited = match allowances.iter().filter(|allowance| allowance.unlimited).count() {
        0 => String::new(),
        some => format!(", {some} unlimited"),
    };
    let tally = count(allowances.len() as u64, "allowance") + &unlimited;
    let all = (revocable.len() > 1).then(|| {
        let label = format!("Revoke all {}", revocable.len());
        let press = move |_| revoke.run((chain_id, revocable.clone()));
        view! {
            <button type="button" class="button primary" disabled=move || ledger.is_revoking() on:click=press>{label}</button>
        }
    });
    let rows =
        allowances.into_iter().map(|allowance| row(ledger, chain_id, allowance, revoke)).collect_view();
    view! {
        {gaps}
        <div class="allowances-head"><p>{tally}</p>{all}</div>
        <ul class="allowances">{rows}</ul>
    }
    .into_any()
}

fn row(ledger: Ledger, chain_id: u64, allowance: Allowance, revoke: Revoke) -> AnyView {
    let Allowance { token, spender, units, unlimited, expires, built_in } = allowance.clone();
    let (address, symbol) = (token.address, token.symbol.clone());
    let amount = if unlimited {
        let tone = if built_in { Tone::Note } else { Tone::Caution }.name();
        view! { <span class="badge" data-tone=tone><Icon name=tone />"Unlimited"</span> }.into_any()
    } else {
        view! { <span>"Up to " {token.amount(units).figure().brief()}</span> }.into_any()
    };
    let name = spender.name;
    let action = if built_in {
        view! { <p class="hint">"The token grants this for every holder, so it cannot be revoked. Permit2 still needs your signature."</p> }
            .into_any()
    } else {
        let (label, press) =
            (format!("Revoke {symbol} for {name}"), move |_| revoke.run((chain_id, vec![allowance.clone()])));
        view! {
            <button type="button" class="button" aria-label=label disabled=move || ledger.is_revoking() on:click=press>
                "Revoke"
            </button>
        }
        .into_any()
    };
    view! {
        <li>
            <div class="allowance-name">
                <h3><Foreign text=symbol /></h3>
                {amount}
                {(!token.known).then(|| view! { <span class="badge">"Name not verified"</span> })}
            </div>
            <dl class="evidence">
                <Fact label="Spender">{name}<br /><Account address=spender.address chain_id /></Fact>
                <Fact label="Token"><Account address chain_id /></Fact>
                <Fact label="Expires">{expires.map_or_else(|| "Never".into(), local_time)}</Fact>
            </dl>
            {action}
        </li>
    }
    .into_any()
}
