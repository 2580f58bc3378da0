//! What each answer in a dossier means for the position, and what follows from them all.

use super::{
    Action,
    Bearing::{self, AgainstBuying, AgainstOwning, AgainstSelling, Context},
    Reason,
    dossier::Dossier,
};
use crate::{
    advisor::{
        Explain, Kind,
        trade_safety::{Signal, Soundness},
        volatility::Volatility,
    },
    amount::{BPS, Figure},
    price::Source,
    safety::{Status, Verdict},
    text::percent,
};

/// More of a wallet than should ride on a price that only a pool vouches for.
const CONCENTRATION_BPS: u32 = 5_000;

fn reason(topic: &'static str, tool: Kind, bearing: Bearing, summary: String) -> Reason {
    Reason { topic, bearing, summary, source: tool.name() }
}

pub(super) fn of(dossier: &Dossier) -> Vec<Reason> {
    let depth = reason("Depth", Kind::Research, Context, dossier.research.describe_depth());
    let sale = dossier.sale.as_ref().filter(|sale| sale.trade.as_ref() == dossier.working_sale());
    let sale = sale.map(|it| trade("Selling", it, AgainstSelling));
    let purchase = dossier.purchase.as_ref().map(|it| trade("Buying", it, AgainstBuying));
    let found =
        [check(dossier), disguise(dossier), Some(price(dossier)), concentration(dossier), purchase, sale];
    let lending =
        dossier.lending.as_ref().map(|it| reason("Yield", Kind::Yield, Context, it.sheet().summary));
    let context = [profit(dossier), lending, Some(depth), Some(volatility(dossier))];
    let is_moot = |reason: &Reason| reason.bearing == AgainstBuying && dossier.spend_usd.is_none();
    let weigh =
        |reason: Reason| if is_moot(&reason) { Reason { bearing: Context, ..reason } } else { reason };
    found.into_iter().chain(context).flatten().map(weigh).collect()
}

pub(super) fn decide(dossier: &Dossier, reasons: &[Reason]) -> (Action, &'static str) {
    let any = |bearing| reasons.iter().any(|reason| reason.bearing == bearing);
    let can_sell = dossier.sale.as_ref().map(|_| dossier.working_sale().is_some());
    match (any(AgainstOwning), can_sell) {
        (_, Some(false)) => (Action::Hold, "No sale of all of it works now, so there is little choice."),
        (true, Some(true)) if any(AgainstSelling) => {
            (Action::Sell, "There is reason to sell, though selling all of it now would cost you.")
        }
        (true, Some(true)) => (Action::Sell, "There is reason to sell."),
        (false, _) if dossier.spend_usd.is_none() => {
            (Action::Hold, "Nothing that Capo checked is a reason to sell.")
        }
        (false, _) if !any(AgainstBuying) => (Action::Buy, "Nothing that Capo checked stands against it."),
        _ => (Action::Hold, "There is reason not to buy."),
    }
}

/// A gap in the check is no reason to sell, and never a reason to buy.
fn check(dossier: &Dossier) -> Option<Reason> {
    let (bearing, summary) = match dossier.check.as_ref()? {
        Ok(report) => {
            let bearing = match report.verdict {
                Verdict::Safe => Context,
                Verdict::Caution | Verdict::Unknown => AgainstBuying,
                Verdict::Controlled | Verdict::Scam => AgainstOwning,
            };
            (bearing, report.in_brief())
        }
        Err(error) => (AgainstBuying, format!("The token check could not run. {error}")),
    };
    Some(reason("Token", Kind::TokenSafety, bearing, summary))
}

fn disguise(dossier: &Dossier) -> Option<Reason> {
    Some(reason("Name", Kind::Asset, AgainstOwning, dossier.research.profile.describe_disguise()?))
}

fn price(dossier: &Dossier) -> Reason {
    let profile = &dossier.research.profile;
    let bearing = match &profile.price {
        Some(price) if dossier.is_dollar && price.source != Source::Stablecoin && price.usd < Figure::ONE => {
            AgainstOwning
        }
        Some(price) if price.warnings.is_empty() || !price.verified => Context,
        _ => AgainstBuying,
    };
    let warnings = profile.price.iter().flat_map(|price| price.warnings.clone());
    reason(
        "Price",
        Kind::Asset,
        bearing,
        [profile.describe_price()].into_iter().chain(warnings).collect::<Vec<_>>().join(" "),
    )
}

/// Of the position as it would be after any purchase, against the wallet's other verified value.
fn concentration(dossier: &Dossier) -> Option<Reason> {
    let portfolio = dossier.portfolio.as_ref()?;
    let others =
        portfolio.holdings.iter().filter(|it| it.verified && it.token.address != dossier.token.address);
    let others: Figure = others.filter_map(|holding| holding.value_usd).sum();
    let is_verified = dossier.research.profile.price.as_ref().is_some_and(|price| price.verified);
    let now = if is_verified { dossier.value_usd() } else { dossier.proceeds_usd() }.unwrap_or_default();
    let spend = dossier.spend_usd.unwrap_or_default();
    // A purchase is paid from the rest, as far as that goes.
    let [before, after] = [(now, now + others), (now + spend, now + others.max(spend))]
        .map(|(part, whole)| part.share_bps(whole).unwrap_or_default().min(BPS));
    let bearing = match is_verified {
        false if before >= CONCENTRATION_BPS => AgainstOwning,
        false if after >= CONCENTRATION_BPS => AgainstBuying,
        _ => Context,
    };
    let later = dossier.spend_usd.map(|_| format!(", and would be {}", percent(after))).unwrap_or_default();
    let excess =
        if bearing == Context { "" } else { " That is too much for a price that no oracle verifies." };
    let summary = format!(
        "It is {} of the wallet{later}, counting only listed tokens besides.{excess}",
        percent(before)
    );
    Some(reason("Weight", Kind::Portfolio, bearing, summary))
}

fn trade(topic: &'static str, soundness: &Soundness, if_unsound: Bearing) -> Reason {
    let outcome = soundness.trade.as_ref().map(|trade| format!("{} gives {}.", trade.paid, trade.received));
    let sentences =
        outcome.into_iter().chain([Status::Fail, Status::Warn].map(|status| soundness.told(status)));
    let summary = sentences.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
    reason(topic, Kind::Safety, if soundness.verdict == Signal::Go { Context } else { if_unsound }, summary)
}

/// What was paid does not change what is best now.
fn profit(dossier: &Dossier) -> Option<Reason> {
    let (profit, entry) = (dossier.profit_usd()?, dossier.entry_usd?.dollars());
    let result = if profit.is_loss { "loss" } else { "profit" };
    let summary =
        format!("Against an entry at {entry}, a sale makes a {result} of {}.", profit.size.dollars());
    Some(reason("Entry", Kind::Safety, Context, summary))
}

fn volatility(dossier: &Dossier) -> Reason {
    let summary = match &dossier.volatility {
        Ok(Volatility { unknown: Some(why), .. }) => why.clone(),
        Ok(volatility) if volatility.verified => volatility.summary(),
        Ok(volatility) => format!("{} These are one pool's prices, and unverified.", volatility.summary()),
        Err(error) => format!("Volatility is unknown. {error}"),
    };
    reason("Volatility", Kind::Volatility, Context, summary)
}
