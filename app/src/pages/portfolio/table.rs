//! One kind of holding, a row for each.

use std::sync::Arc;

use capo_core::{
    advisor::portfolio::{Entry, Holding, Portfolio},
    swap::{Sale, SaleStatus},
    text::{percent, signed_percent},
    token::{Asset, ETHER, Subject},
};
use leptos::prelude::*;

use super::{chart::weight, checks::Checks, costs::Costs};
use crate::{
    links::{self, SwapQuery},
    ui::{Card, Foreign, Icon, Tone},
};

const COLUMNS: [&str; 7] = ["Token", "Balance", "Value", "If sold", "Profit", "Check", "Sell"];

#[component]
pub(super) fn HoldingsCard(
    portfolio: Arc<Portfolio>,
    verified: bool,
    checks: Checks,
    costs: Costs,
) -> impl IntoView {
    let title = if verified { "Verified holdings" } else { "Unverified holdings" };
    let holdings = portfolio.holdings.iter().filter(|holding| holding.verified == verified);
    let rows: Vec<AnyView> = holdings.map(|holding| row(holding, checks, costs)).collect();
    let heading = |name: &'static str| view! { <th scope="col"><span class:visually-hidden=name == "Sell">{name}</span></th> };
    (!rows.is_empty()).then(|| {
        view! {
            <Card title>
                <table class="holdings">
                    <thead><tr>{COLUMNS.map(heading).into_iter().collect_view()}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </Card>
        }
        .into_any()
    })
}

fn row(holding: &Holding, checks: Checks, costs: Costs) -> AnyView {
    let Holding { token, price, value_usd, weight_bps, sale, .. } = holding;
    let (address, amount) = (token.address, holding.amount());
    let page = links::token_page(Subject::Address(address));
    // An unlisted token chose its own name, and a shortened address can be forged.
    let about = if token.known { token.name.clone() } else { address.to_string() };
    let each = price.as_ref().map(|price| format!("at {}", price.usd.dollars()));
    let balance = cell(1, None, amount.figure().brief(), each, Some(amount.exact()));
    let value = value_usd.map_or_else(|| "No price".into(), |usd| usd.dollars());
    let share = weight_bps.map(|bps| format!("weight {}", weight(bps)));
    let basis = price.as_ref().map(|price| price.basis.clone()).or_else(|| holding.unpriced.clone());

    let own = holding.clone();
    let entry = Memo::new(move |_| (costs.position(&own).entry(&own), costs.was_bought_here(address)));
    let (own, is_cash) = (holding.clone(), sale.status == SaleStatus::Cash);
    let profit = move || match entry.get() {
        (Some(entry), _) => profit(&own, entry),
        (None, true) if !is_cash => cell(4, None, "Unknown".into(), Some("no known cost".into()), None),
        _ => {
            view! { <td class="blank"><span class="visually-hidden">"No entry price"</span></td> }.into_any()
        }
    };
    let standing = Memo::new(move |_| checks.standing(address));
    let verdict = move || {
        let (tone, label) = standing.get();
        view! { <span class="badge" data-tone=tone.map(Tone::name)>{tone.map(|tone| view! { <Icon name=tone.name() /> })}{label}</span> }
    };
    // All of a wallet's ETH would leave none for gas.
    let query = SwapQuery {
        from: Some(Asset::from(address).to_string()),
        to: Some("USDC".into()),
        amount: (address != ETHER).then(|| amount.exact()),
        receive: None,
    };
    let sell = (!is_cash && sale.status != SaleStatus::NoRoute).then(|| {
        view! { <a class="button" href=query.page() aria-label=format!("Sell {}", token.symbol)>"Sell"</a> }
    });
    view! {
        <tr>
            <th scope="row"><a href=page><Foreign text=token.symbol.clone() /></a><small class:code=!token.known>{about}</small></th>
            {balance}
            {cell(2, None, value, share, basis)}
            {proceeds(sale)}
            {profit}
            <td class="verdict-cell">{verdict}</td>
            <td class="sell">{sell}</td>
        </tr>
    }
    .into_any()
}

fn proceeds(sale: &Sale) -> AnyView {
    let label = sale.status.label();
    let (figure, note) = match (sale.usd, sale.tax_bps) {
        (Some(usd), Some(tax @ 1..)) => (usd.dollars(), format!("{} lost to tax", percent(tax))),
        (Some(usd), _) => (usd.dollars(), label.to_lowercase()),
        (None, _) if sale.status == SaleStatus::Refused => (label.into(), "simulated".into()),
        (None, _) => (label.into(), "proceeds unknown".into()),
    };
    let tone = match sale.status {
        SaleStatus::Refused => Some(Tone::Bad),
        SaleStatus::Unfilled => Some(Tone::Caution),
        _ => None,
    };
    cell(3, tone, figure, Some(note), Some(sale.basis.clone()))
}

fn profit(holding: &Holding, Entry { price, covered, cost, profit, profit_bps }: Entry) -> AnyView {
    let part = (covered != holding.balance)
        .then(|| format!(" on {}", holding.token.amount(covered).figure().brief()));
    let note = format!("entry {}{}", price.dollars(), part.unwrap_or_default());
    let tone =
        profit.filter(|_| profit_bps != Some(0)).map(|it| if it.is_loss { Tone::Bad } else { Tone::Good });
    let figure =
        profit.zip(profit_bps).map(|(profit, bps)| format!("{} ({})", profit.dollars(), signed_percent(bps)));
    cell(
        4,
        tone,
        figure.unwrap_or_else(|| "Unknown".into()),
        Some(note),
        Some(format!("It cost {}.", cost.dollars())),
    )
}

/// A figure over a note. On a phone, the stylesheet puts the column's name above both.
fn cell(
    column: usize,
    tone: Option<Tone>,
    figure: String,
    note: Option<String>,
    title: Option<String>,
) -> AnyView {
    view! { <td data-label=COLUMNS[column] data-tone=tone.map(Tone::name) title=title>{figure}<small>{note}</small></td> }.into_any()
}
