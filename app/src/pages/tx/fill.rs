//! One card for each trader's swap: what left, what arrived, and the way between.

use alloy::primitives::{Address, U256};
use capo_core::{
    amount::Figure,
    notary::{Attestation, Difference, DifferenceKind, Fill, Hop, Oracle},
    text::{count, grouped, percent},
    token::{ETHER, Subject},
};
use leptos::prelude::*;

use crate::{
    links,
    ui::{Account, ExplorerLink, Fact, Foreign, Icon, Notice, Tone},
};

/// A longer route starts folded.
const SHORT_ROUTE: usize = 4;

pub(super) fn cards(attestation: &Attestation) -> AnyView {
    let total = attestation.fills.len();
    let title =
        |index| if total == 1 { "What moved".into() } else { format!("Fill {} of {total}", index + 1) };
    let cards =
        attestation.fills.iter().enumerate().map(|(index, fill)| card(attestation, fill, title(index)));
    cards.collect_view().into_any()
}

fn card(attestation: &Attestation, fill: &Fill, title: String) -> AnyView {
    let chain_id = attestation.chain_id;
    let paid = Side { token: fill.token_in, shown: fill.amount_in, seen: fill.seen_in };
    let received = Side { token: fill.token_out, shown: fill.amount_out, seen: fill.seen_out };
    let account = |address| view! { <Account address chain_id /> }.into_any();
    let words = |text| view! { <Foreign text /> }.into_any();
    let rate = attestation.describe_rate(fill);

    let headline = [
        ("Paid", paid.brief(attestation)),
        ("Received", received.brief(attestation)),
        ("Against Chainlink", score(attestation, fill)),
    ];
    let facts = [
        (
            "Rate",
            Some(words(
                rate.unwrap_or_else(|| "Unknown, for lack of an amount or of a token’s decimals".into()),
            )),
        ),
        ("Chainlink", prices(attestation, fill).map(words)),
        ("Witnesses", Some(words(attestation.describe_witnesses(fill)))),
        ("Trader", Some(account(fill.trader))),
        ("Sent to", fill.recipient.filter(|&recipient| recipient != fill.trader).map(account)),
        ("Token paid", paid.exact(attestation)),
        ("Token received", received.exact(attestation)),
        ("User operation", fill.operation.map(|hash| view! { <code>{hash.to_string()}</code> }.into_any())),
    ];
    let fact = |(label, value): (&str, AnyView)| view! { <Fact label>{value}</Fact> };
    let facts = facts.into_iter().filter_map(|(label, value)| Some(fact((label, value?)))).collect_view();
    let shared = fill.shared.then(|| {
        view! { <Notice tone=Tone::Note>"Other trades share this route, so the pools’ amounts are not this fill’s own."</Notice> }
    });
    let hops: Vec<_> = fill.route.iter().map(|each| hop(attestation, each)).collect();
    let differences: Vec<_> = fill.differences.iter().map(|each| difference(attestation, each)).collect();

    view! {
        <section class="card fill" aria-label=title.clone()>
            <h2>{title.clone()}</h2>
            <dl class="trip">{headline.map(fact)}</dl>
            <dl class="evidence">{facts}</dl>
            {shared}
            <div>
                {fold(format!("Route: {}", count(hops.len() as u64, "step")), hops)}
                {fold(format!("{} between the trader and the pools", count(differences.len() as u64, "difference")), differences)}
            </div>
        </section>
    }
    .into_any()
}

/// What left or what arrived.
struct Side {
    token: Address,
    shown: Option<U256>,
    seen: Option<U256>,
}

impl Side {
    fn brief(&self, attestation: &Attestation) -> AnyView {
        let (symbol, decimals) =
            (attestation.symbol(self.token), attestation.token(self.token).map(|token| token.decimals));
        let figure = |units| Figure::from_units(units, decimals.unwrap_or(0)).brief();
        let unit = if decimals.is_some() { symbol } else { format!("base units of {symbol}") };
        let (lead, detail) = match (self.shown, self.seen) {
            (Some(units), _) => (figure(units), unit),
            (None, Some(units)) => {
                (format!("About {}", figure(units)), format!("{unit}, as near as the logs show"))
            }
            (None, None) => {
                ("Not shown".into(), format!("{}, of which no log tells", attestation.symbol(self.token)))
            }
        };
        tile(lead, detail)
    }

    /// The token's address in full and the amount to the unit, since a symbol can be copied and a figure is rounded.
    fn exact(&self, attestation: &Attestation) -> Option<AnyView> {
        let (address, chain_id) = (self.token, attestation.chain_id);
        let units = self.shown.map(|units| grouped(&units.to_string()));
        if address == ETHER {
            return Some(format!("ETH: {} wei", units?).into_any());
        }
        let units = units.map(|units| format!("{units} base units · "));
        let check = links::token_page(Subject::Address(address));
        Some(view! { <Account address chain_id /><br /><span class="hint">{units}<a href=check>"Check this token"</a></span> }.into_any())
    }
}

fn tile(lead: String, detail: String) -> AnyView {
    view! { <strong>{lead}</strong>" "<span><Foreign text=detail /></span> }.into_any()
}

fn score(attestation: &Attestation, fill: &Fill) -> AnyView {
    let reason = match (attestation.deviation_bps(fill), &fill.oracle) {
        (Some(0), _) => return tile("Level".into(), "at that block".into()),
        (Some(bps), _) => {
            let distance = percent(bps.unsigned_abs().try_into().unwrap_or(u32::MAX));
            return tile(distance, format!("{}, at that block", if bps > 0 { "better" } else { "worse" }));
        }
        (None, Oracle::Scored(_)) => "an amount is not shown",
        (None, Oracle::NoFeed) => "a token has no feed",
        (None, Oracle::Untrusted) => "a feed could not be trusted",
        (None, Oracle::Unread) => "that block’s state is not served",
    };
    tile("Not scored".into(), reason.into())
}

fn prices(attestation: &Attestation, fill: &Fill) -> Option<String> {
    let Oracle::Scored(score) = &fill.oracle else { return None };
    let price = |token, usd: Figure| format!("{} was {}", attestation.symbol(token), usd.dollars());
    Some(format!("{} and {}", price(fill.token_in, score.usd_in), price(fill.token_out, score.usd_out)))
}

fn hop(attestation: &Attestation, hop: &Hop) -> AnyView {
    let (tone, standing) = match attestation.standing(hop.pool, hop.pool_id).and_then(|pool| pool.verified) {
        Some(true) => (Tone::Good, "Known factory"),
        Some(false) => (Tone::Caution, "Unverified"),
        None => (Tone::Unknown, "Unverified"),
    };
    let badge =
        view! { <span class="badge" data-tone=tone.name()><Icon name=tone.name() />{standing}</span> };
    let href = links::explorer(attestation.chain_id, "address", hop.pool);
    let id = hop.pool_id.map_or_else(|| hop.pool.to_string(), |id| id.to_string());
    let text = attestation.describe_hop(hop);
    view! {
        <li class="route-item">
            <p><Foreign text /><br /><ExplorerLink href><code>{id}</code></ExplorerLink></p>
            {badge}
        </li>
    }
    .into_any()
}

fn difference(attestation: &Attestation, difference: &Difference) -> AnyView {
    let (tone, standing) = match difference.kind {
        DifferenceKind::Unexplained => (Tone::Bad, "Unexplained"),
        DifferenceKind::Unlogged => (Tone::Note, "Unlogged"),
        _ => (Tone::Note, "Explained"),
    };
    let text = attestation.describe_difference(difference);
    view! {
        <li class="route-item">
            <p><Foreign text /></p>
            <span class="badge" data-tone=tone.name()><Icon name=tone.name() />{standing}</span>
        </li>
    }
    .into_any()
}

fn fold(title: String, items: Vec<AnyView>) -> Option<AnyView> {
    let open = items.len() <= SHORT_ROUTE;
    (!items.is_empty()).then(|| {
        view! { <details class="fold" open=open><summary>{title}<Icon name="chevron" /></summary><ol>{items}</ol></details> }
            .into_any()
    })
}
