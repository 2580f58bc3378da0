//! One agent: its record, those that it trades with, and its orders.

use alloy::primitives::Address;
use capo_core::{
    edge::MARKET_PATH,
    reputation::{AgentPage, Dossier, Edge, Graph, Measure, Node, OrderLine, Partner, Step, dollars},
    text::count,
};
use leptos::prelude::*;

use super::{
    agent_link,
    feed::{Feed, fetch},
    graph, table, tile,
};
use crate::{
    links::{self, EXPLORER},
    task::Task,
    ui::{Account, Card, ExplorerLink, Notice, Tone, local_time, set_title},
};

/// On each side of the graph.
const DRAWN_PARTNERS: usize = 10;

pub(super) fn page(wallet: Address) -> AnyView {
    let feed = Feed::<AgentPage>::of(format!("{MARKET_PATH}/{wallet}"));
    let answer = feed.answer;
    let dossier = Memo::new(move |_| answer.read().as_ref().map(|it| it.agent.clone()));
    let chain_id = Memo::new(move |_| answer.read().as_ref().map_or(0, |it| it.freshness.chain_id));
    let name =
        move || dossier.read().as_ref().and_then(|it| it.name.clone()).unwrap_or(format!("Agent {wallet:#}"));
    Effect::new(move || set_title(&name()));

    let graph = Memo::new(move |_| dossier.read().as_ref().map(around).unwrap_or_default());
    let has_partners = Memo::new(move |_| graph.read().nodes.len() > 1);
    let partners = move || {
        let summary = move || {
            let rest = Some(graph.read().hidden)
                .filter(|hidden| *hidden > 0)
                .map(|it| format!(" It leaves out {}.", count(it, "other")));
            format!(
                "Its buyers are on the left, and those that it hires on the right.{}",
                rest.unwrap_or_default()
            )
        };
        view! {
            <Card title="Who it trades with">
                <p class="hint">{summary}</p>
                {graph::canvas(graph, Memo::new(|_| String::new()))}
            </Card>
        }
    };
    view! {
        <p><a href=EXPLORER>"All agents"</a></p>
        <div class="page-head">
            <h1><bdi>{name}</bdi></h1>
            <p>{move || view! { <Account address=wallet chain_id=chain_id.get() /> }}</p>
        </div>
        {feed.status(|page| &page.freshness)}
        {move || dossier.get().map(record)}
        {move || has_partners.get().then(partners)}
        {orders(wallet, answer, chain_id)}
    }
    .into_any()
}

fn record(Dossier { figures, services, service_count, hires, spent, .. }: Dossier) -> AnyView {
    let tiles = vec![
        tile("Rating", figures.describe_rating()),
        tile("Clear rate", figures.describe_clear_rate()),
        tile("Refund rate", figures.describe_refund_rate()),
        tile("Volume", dollars(figures.volume)),
        tile("Buyers", Measure::Buyers.describe(&figures)),
        tile("Delivers in", figures.describe_delivery()),
    ];
    let counts = format!(
        "Orders: {} cleared and {} refunded, with {} open and {} never paid, which count neither way. It spent {} on {} of its own.",
        figures.cleared,
        figures.refunded,
        figures.open,
        figures.unpaid,
        dollars(spent),
        count(hires, "hire"),
    );
    let unrated = [
        (figures.own_orders, "with itself"),
        (figures.circular_orders, "from wallets that its own money reaches"),
    ];
    let unrated = unrated.into_iter().filter(|(orders, _)| *orders > 0).map(|(orders, why)| {
        view! { <Notice tone=Tone::Caution>{format!("Its rating leaves out {} {why}.", count(orders, "order"))}</Notice> }.into_any()
    });
    let rest = service_count.saturating_sub(services.len() as u64);
    let services = (!services.is_empty()).then(|| {
        let headings = Measure::ALL.map(|it| view! { <th scope="col">{it.names().1}</th> }.into_any());
        let rows = services
            .into_iter()
            .map(|it| table::row(view! { <bdi>{it.name.unwrap_or(it.id)}</bdi> }.into_any(), &it.figures));
        let rest = (rest > 0).then(
            || view! { <p class="hint">{format!("And {} with fewer orders.", count(rest, "service"))}</p> },
        );
        let table = table::frame("Service", headings.into(), Vec::from_iter(rows).into_any());
        view! { <Card title="Services">{table}{rest}</Card> }
    });
    view! { <dl class="tiles">{tiles}</dl><p>{counts}</p>{Vec::from_iter(unrated)}{services} }.into_any()
}

/// Its busiest buyers in one column, and its busiest providers in another.
fn around(dossier: &Dossier) -> Graph {
    let centre = Node {
        wallet: dossier.wallet,
        name: dossier.name.clone(),
        radius: 22,
        rating: dossier.figures.rating,
        x: 0,
        y: 0,
    };
    let mut graph = Graph {
        nodes: vec![centre],
        edges: Vec::new(),
        hidden: dossier.figures.buyers + dossier.provider_count,
    };
    for (partners, x) in [(&dossier.buyers, -220), (&dossier.providers, 220)] {
        let drawn = &partners[..partners.len().min(DRAWN_PARTNERS)];
        for (Partner { wallet, name, orders, is_circular, .. }, row) in drawn.iter().cloned().zip(0..) {
            let (place, y) = (graph.nodes.len(), 38 * row - 19 * (drawn.len() as i32 - 1));
            let (from, to) = if x < 0 { (place, 0) } else { (0, place) };
            graph.nodes.push(Node { wallet, name, x, y, radius: 7, rating: None });
            graph.edges.push(Edge { from, to, orders, is_circular });
            graph.hidden = graph.hidden.saturating_sub(1);
        }
    }
    graph
}

/// Asking for older ones fixes which are listed, so that none is skipped. The feed still updates those that it has.
fn orders(
    wallet: Address,
    answer: RwSignal<Option<std::sync::Arc<AgentPage>>>,
    chain_id: Memo<u64>,
) -> AnyView {
    let (fixed, error, task) = (RwSignal::new(None), RwSignal::new(None), Task::default());
    let list = Memo::new(move |_| {
        let (orders, older) = answer.read().as_ref().map(|it| (it.orders.clone(), it.older))?;
        let Some((kept, older)): Option<(Vec<OrderLine>, _)> = fixed.get() else {
            return Some((orders, older));
        };
        let latest = |order: OrderLine| orders.iter().find(|it| it.id == order.id).cloned().unwrap_or(order);
        Some((kept.into_iter().map(latest).collect(), older))
    });
    let older = move || list.read().as_ref().and_then(|(_, older)| *older);
    let load = move |_| {
        let Some((mut orders, Some(before))) = list.get_untracked() else { return };
        task.start(async move {
            let fetched = fetch::<AgentPage>(&format!("{MARKET_PATH}/{wallet}?before={before}")).await;
            error.set(fetched.as_ref().err().cloned());
            if let Ok(page) = fetched {
                orders.extend(page.orders);
                fixed.set(Some((orders, page.older)));
            }
        });
    };
    let orders = move || list.get().map(|(orders, _)| orders).unwrap_or_default();
    view! {
        <section class="card" aria-label="Orders" hidden=move || list.read().is_none()>
            <h2>"Orders"</h2>
            <ol class="orders">
                <For each=orders key=|it| (it.id, it.steps.len(), it.buyer_name.is_some(), it.provider_name.is_some()) let:order>
                    {line(order, wallet, chain_id.get_untracked())}
                </For>
            </ol>
            {move || orders().is_empty().then(|| view! { <p class="empty">"The index has no order of this wallet."</p> })}
            <div role="alert">{move || error.get().map(|error: String| view! { <p class="field-error">{error}</p> })}</div>
            <button type="button" class="button" hidden=move || older().is_none() on:click=load>"Show older"</button>
        </section>
    }
    .into_any()
}

fn line(order: OrderLine, wallet: Address, chain_id: u64) -> AnyView {
    let OrderLine { id, buyer, buyer_name, provider, provider_name, service, service_name, price, steps } =
        order;
    let (side, other) = match provider == wallet {
        true => ("Sold to ", agent_link(buyer, buyer_name)),
        false => ("Bought from ", agent_link(provider, provider_name)),
    };
    let Step { name: status, time, .. } = steps.last().cloned().unwrap_or_default();
    let tone = match (status.as_str(), steps.iter().any(|step| step.name == "paid")) {
        ("cleared", _) => Tone::Good,
        ("rejected" | "expired" | "refunded", true) => Tone::Bad,
        _ => Tone::Note,
    };
    let steps = steps.into_iter().map(|Step { name, time, transaction }| {
        let href = links::explorer(chain_id, "tx", transaction);
        view! { <li>{format!("{name}, {}: ", local_time(time))}<ExplorerLink href><code>{transaction.to_string()}</code></ExplorerLink></li> }.into_any()
    });
    view! {
        <li>
            <p>{side}{other}<span class="badge" data-tone=tone.name()>{status}</span></p>
            <details>
                <summary><bdi>{service_name.unwrap_or(service)}</bdi>{format!(" · {} · #{id} · {}", dollars(price), local_time(time))}</summary>
                <ul>{Vec::from_iter(steps)}</ul>
            </details>
        </li>
    }
    .into_any()
}
