//! A lookup's answer as text for a terminal. Names were cleaned when they were read.

use alloy::primitives::Address;
use capo_core::{
    reputation::{AgentPage, Dossier, Figures, Measure, OrderLine, Partner, Provider, Totals, dollars},
    text::count,
};
use jiff::Timestamp;

use crate::{
    cli::render::{BOLD, DIM, YELLOW, paint, provenance, row, titled},
    lookup::Answer,
};

pub(in crate::cli) fn render(answer: &Answer) -> String {
    let mut paragraphs = match answer {
        answer if answer.freshness().block.is_none() => Vec::new(),
        Answer::Ranking { totals, providers, .. } => ranking(totals, providers),
        Answer::Record(page) => record(page),
        Answer::Graph { wallet, name, buyers, buyer_count, providers, provider_count, .. } => vec![
            paint(BOLD, &who(*wallet, name)),
            partners("Hired by", buyers, *buyer_count),
            partners("Hires", providers, *provider_count),
        ],
    };
    let freshness = answer.freshness();
    paragraphs
        .extend(freshness.warnings.iter().map(|warning| format!("{} {warning}", paint(YELLOW, "Warning:"))));
    paragraphs.extend(freshness.block.map(|block| provenance(freshness.chain_id, block)));
    paragraphs.join("\n\n")
}

fn ranking(totals: &Totals, providers: &[Provider]) -> Vec<String> {
    let (orders, agents) = (count(totals.orders, "order"), count(totals.agents, "agent"));
    let rows = providers.iter().map(|it| (&it.figures, who(it.wallet, &it.name)));
    let unknown = totals.unknown_events.iter().map(|it| {
        format!(
            "  {}  {}, as in {}",
            it.topic.unwrap_or_default(),
            count(it.logs, "log"),
            it.example_transaction
        )
    });
    let paragraphs = [
        (totals.orders > 0 || totals.unknown_events.is_empty()).then(|| {
            paint(BOLD, &format!("{orders} among {agents}, with {} cleared.", dollars(totals.volume)))
        }),
        (!providers.is_empty()).then(|| table("Provider", rows)),
        (!totals.unknown_events.is_empty()).then(|| titled("Events that could not be decoded", unknown)),
    ];
    paragraphs.into_iter().flatten().collect()
}

/// Names come last, since their widths vary.
fn table<'a>(subject: &str, rows: impl Iterator<Item = (&'a Figures, String)>) -> String {
    let line =
        |cells: [String; 6], last: &str| String::from_iter(cells.map(|cell| format!("{cell:>11}  "))) + last;
    let heading = paint(DIM, &line(Measure::ALL.map(|it| it.names().1.into()), subject));
    let rows = rows.map(|(figures, name)| line(Measure::ALL.map(|it| it.describe(figures)), &name));
    Vec::from_iter([heading].into_iter().chain(rows)).join("\n")
}

fn record(AgentPage { agent, orders, older, .. }: &AgentPage) -> Vec<String> {
    let Dossier { wallet, name, figures, services, hires, spent, .. } = agent;
    let Figures { cleared, refunded, open, unpaid, own_orders, circular_orders, .. } = figures;
    let mut rows = vec![
        row(
            "Rating",
            &figures.rating.map_or("None, since no paid order has ended".into(), |it| format!("{it} of 100")),
        ),
        row(
            "Cleared",
            &format!("{cleared} ({}), for {}", figures.describe_clear_rate(), dollars(figures.volume)),
        ),
        row("Refunded", &format!("{refunded} ({})", figures.describe_refund_rate())),
        row("Others", &format!("{open} open and {unpaid} never paid, which do not count")),
        row("Buyers", &figures.buyers.to_string()),
        row("Delivery", &format!("{} at the median", figures.describe_delivery())),
        row("Hires", &format!("{}, for {}", count(*hires, "order"), dollars(*spent))),
    ];
    rows.extend((own_orders + circular_orders > 0).then(|| {
        row(
            "Not rated",
            &format!("{own_orders} with itself, and {circular_orders} from wallets that its money reaches"),
        )
    }));
    let services = (!services.is_empty()).then(|| {
        table("Service", services.iter().map(|it| (&it.figures, it.name.clone().unwrap_or(it.id.clone()))))
    });
    let more = older.map(|id| paint(DIM, &format!("  For older ones, add --before {id}")));
    let orders = (!orders.is_empty())
        .then(|| titled("Orders", orders.iter().map(|it| order(it, *wallet)).chain(more)));
    [Some(titled(&who(*wallet, name), rows.into_iter())), services, orders].into_iter().flatten().collect()
}

fn order(order: &OrderLine, wallet: Address) -> String {
    let (side, other) = match order.provider == wallet {
        true => ("sold to", who(order.buyer, &order.buyer_name)),
        false => ("bought from", who(order.provider, &order.provider_name)),
    };
    let last = order.steps.last().cloned().unwrap_or_default();
    let time = Timestamp::from_second(last.time.cast_signed()).unwrap_or_default().strftime("%F %R UTC");
    let (service, proof) =
        (order.service_name.as_ref().unwrap_or(&order.service), paint(DIM, &last.transaction.to_string()));
    format!(
        "  #{}  {service}, {}, {side} {other}\n      {} {time}  {proof}",
        order.id,
        dollars(order.price),
        last.name
    )
}

fn partners(title: &str, partners: &[Partner], all: u64) -> String {
    let line = |it: &Partner| {
        let ring = if it.is_circular { paint(YELLOW, ", in a ring with it") } else { String::new() };
        let proof = paint(DIM, &format!("latest in {}", it.latest_transaction));
        format!(
            "  {}\n      {} for {}{ring}  {proof}",
            who(it.wallet, &it.name),
            count(it.orders, "order"),
            dollars(it.volume)
        )
    };
    let rest = all.saturating_sub(partners.len() as u64);
    let lines = partners.iter().map(line).chain((rest > 0).then(|| format!("  And {rest} more")));
    titled(&format!("{title} {}", count(all, "agent")), lines)
}

/// The address is always there, since anyone can copy a name.
fn who(wallet: Address, name: &Option<String>) -> String {
    name.as_ref().map_or(wallet.to_string(), |name| format!("{wallet}  {name}"))
}
