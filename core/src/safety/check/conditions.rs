//! A token that sells now, for one buyer of one size, may not sell otherwise. These are the other ways.

use alloy::primitives::U256;

use super::{
    FindingKind::{self, BadPool, CannotSell, Limit, Rebase, Tax},
    Severity::{self, Caution, Note, Scam},
    Status, Witness,
    context::Context,
    describe::{pool_name, stuck},
    exit::{DAY, Exit, MINUTE, MONTH, WAITS, first_where},
    fee_swap,
    section::{Section, Topic},
    trade::{Refusal, Trader},
    trade_count,
    trial::{Position, RUINOUS_TAX_BPS},
};
use crate::{
    amount::{Figure, mul_div_down, portion_down, shortfall_bps},
    chain::Host,
    lean::OrderBy,
    price::Market,
    sim::{Persona, Sim, World},
    text::{count, duration, percent},
};

/// A difference in cost that rounding and price impact do not explain.
const NOTICEABLE_BPS: u32 = 200;
/// Purchases of these shares of the pool are tried: an ordinary large one, and a whale's.
const LARGE_BPS: [u32; 2] = [100, 1_000];
/// 15 ETH. More would cross too many ticks of a deep pool to be worth fetching.
const LARGEST_WEI: u64 = 15_000_000_000_000_000_000;
const OTHER_POOLS: usize = 2;

/// What one variation showed.
pub(super) struct Observation {
    pub(super) kind: FindingKind,
    severity: Severity,
    summary: String,
    witness: Option<Witness>,
}

type Variation<'a> = Box<dyn Fn(&Sim<'_>) -> Option<Observation> + 'a>;

impl<H: Host> Context<'_, H> {
    pub(super) async fn later(&self, position: &Position) -> Section {
        let variations: [Variation<'_>; 4] = [
            Box::new(|sim| waiting(sim, position)),
            Box::new(|sim| drift(sim, position)),
            Box::new(|sim| trade_count::closes(sim, position)),
            Box::new(|sim| after_fee_swap(sim, position)),
        ];
        let fine = "It still sells after an hour, a day and a month, and after many more trades.";
        self.vary(Topic::Later, &variations, fine).await
    }

    pub(super) async fn others(&self, position: &Position) -> Section {
        let mut variations: Vec<Variation<'_>> = vec![
            Box::new(|sim| second_buyer(sim, position)),
            Box::new(|sim| in_two_parts(sim, position)),
            Box::new(|sim| smart_wallet(sim, position)),
            Box::new(|sim| sizes(sim, position)),
        ];
        // The main trial has tried any deeper ones.
        let others = self.markets.iter().skip_while(|market| **market != position.market).skip(1);
        for market in others
            .filter(|market| market.funding.is_some() && market.is_meaningful() && !self.token.known)
            .take(OTHER_POOLS)
        {
            variations.push(Box::new(move |sim| other_pool(sim, position, market)));
        }
        let fine = "A second buyer, a smart wallet, a partial sale and other sizes all get out.";
        self.vary(Topic::Others, &variations, fine).await
    }

    async fn vary(&self, topic: Topic, variations: &[Variation<'_>], fine: &str) -> Section {
        let results =
            self.lab.settle_each(&World::default(), variations, |sim, variation| variation(&sim)).await;
        let gap = results.iter().find_map(|result| result.as_ref().err().cloned());
        let mut seen: Vec<Observation> = results.into_iter().flatten().flatten().collect();
        seen.order_by(|observation| std::cmp::Reverse(observation.severity));
        // One trap tends to show in several variations, and the first tells it best.
        seen.dedup_by(|next, first| next.severity == Scam && first.severity == Scam);
        let section = match (seen.first().filter(|first| first.severity > Note), gap) {
            (Some(first), _) if first.severity == Scam => Section::new(topic, Status::Fail, &first.summary),
            (_, Some(gap)) => Section::unknown(topic, &gap),
            (Some(first), None) => Section::new(topic, Status::Warn, &first.summary),
            (None, None) => Section::new(topic, Status::Pass, fine),
        };
        seen.into_iter().fold(section, |section, Observation { kind, severity, summary, witness }| {
            section.finding(kind, severity, &summary).proved(witness, None)
        })
    }
}

impl Observation {
    pub(super) fn new(kind: FindingKind, severity: Severity, summary: String) -> Self {
        Self { kind, severity, summary, witness: None }
    }

    /// What is wrong with `exit`, compared with the `usual` one. `when` begins the sentence.
    pub(super) fn of_exit(when: &str, exit: &Exit, usual: &Exit) -> Option<Self> {
        let tax = exit.tax_bps().unwrap_or(0);
        let (kind, severity, what) = if !exit.is_out() {
            (CannotSell, Scam, format!("it is {}", stuck(exit)))
        } else if tax >= usual.tax_bps().unwrap_or(0) + NOTICEABLE_BPS {
            let severity = if tax >= RUINOUS_TAX_BPS { Scam } else { Caution };
            (Tax, severity, format!("the token keeps {} of a sale", percent(tax)))
        } else if let (Some(Refusal(why)), None) = (&exit.refusal, &usual.refusal) {
            let waiting =
                if exit.waited > 0 { format!(" and up to {}", duration(exit.waited)) } else { String::new() };
            (
                Limit,
                Caution,
                format!("getting out takes {}{waiting}: {why}", count(exit.sales.len() as u64, "sale")),
            )
        } else {
            return None;
        };
        let summary = format!("{when}, {what}.").replace("it is not sold", "it cannot be sold");
        Some(Self { kind, severity, witness: exit.witness(), summary })
    }

    /// A trap for some buyers that is no trap for an ordinary one.
    fn at_most_caution(self) -> Self {
        let kind = if self.kind == CannotSell { Limit } else { self.kind };
        Self { kind, severity: self.severity.min(Caution), ..self }
    }
}

fn waiting(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let exit_after = |seconds| {
        let mut sim = position.resume(sim);
        sim.wait(seconds);
        position.exit(sim)
    };
    let usual = exit_after(0);
    let lost = |exit: &Exit| shortfall_bps(exit.returned(), usual.returned());
    let is_ruinous = |exit: &Exit| position.is_ruined_by(exit) || lost(exit) >= RUINOUS_TAX_BPS;
    let exits = WAITS.map(exit_after);
    let Some(index) = (1..WAITS.len()).find(|&index| is_ruinous(&exits[index])) else {
        let mut later = WAITS.iter().zip(&exits);
        return later.find_map(|(&wait, exit)| {
            Observation::of_exit(&format!("After {}", duration(wait)), exit, &usual)
        });
    };
    let deadline = first_where(WAITS[index - 1], WAITS[index], |wait| is_ruinous(&exit_after(wait)));
    let (when, exit) = (format!("In about {}", duration(position.world.elapsed() + deadline)), &exits[index]);
    Observation::of_exit(&when, exit, &usual).filter(|seen| seen.severity == Scam).or_else(|| {
        let summary = format!("{when}, a holder who waits has lost half of the position.");
        Some(Observation { witness: exit.witness(), ..Observation::new(CannotSell, Scam, summary) })
    })
}

fn drift(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut sim = position.resume(sim);
    let now = position.trader.balance(&sim, position.token());
    sim.wait(MONTH);
    let later = position.trader.balance(&sim, position.token());
    match (shortfall_bps(later, now), shortfall_bps(now, later)) {
        (0, 0) => None,
        (0, _) => Some(Observation::new(Rebase, Note, "Balances grow by themselves.".into())),
        (lost, _) => {
            let summary =
                format!("Balances shrink by themselves, by {} in {}.", percent(lost), duration(30 * DAY));
            Some(Observation::new(Rebase, Caution, summary))
        }
    }
}

fn after_fee_swap(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let holding = position.resume(sim);
    let primed = fee_swap::prime(&holding, position)?;
    let when = "Once the token has fees of its own to sell";
    Observation::of_exit(when, &position.exit(primed), &position.exit(holding))
        .filter(|seen| seen.kind != Limit)
}

fn second_buyer(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut sim = position.resume(sim);
    let usual = position.exit(sim.clone());
    let second = Trader { wallet: sim.persona(Persona::Bystander), ..position.trader };
    sim.wait(MINUTE);
    second.buy(&mut sim, &position.market, position.wei).ok()?;
    let first_leaves = position.exit(sim.clone());
    Observation::of_exit("Once a second buyer arrives", &first_leaves, &usual).or_else(|| {
        let second_leaves = Exit::attempt(&mut sim, second, &position.market.pool);
        Observation::of_exit("For the second buyer", &second_leaves, &usual).or_else(|| {
            Observation::of_exit("Once another holder has sold", &position.exit(sim), &usual)
                .filter(|seen| seen.kind != Limit)
        })
    })
}

fn in_two_parts(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut sim = position.resume(sim);
    let usual = position.exit(sim.clone());
    let held = position.trader.balance(&sim, position.token());
    position.trader.sell(&mut sim, &position.market.pool, portion_down(held, 3_000)).ok()?;
    Observation::of_exit("After a first, partial sale", &position.exit(sim), &usual)
}

fn smart_wallet(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut start = position.start(sim);
    let trader = Trader { wallet: start.deploy_smart_wallet(), ..position.trader };
    // A token that refuses contracts at the door costs them nothing.
    trader.buy(&mut start, &position.market, position.wei).ok()?;
    let exit = Exit::attempt(&mut start, trader, &position.market.pool);
    let usual = position.exit(position.resume(sim));
    Observation::of_exit("From a smart wallet", &exit, &usual).map(Observation::at_most_caution)
}

fn sizes(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let (market, usual) = (&position.market, position.exit(position.resume(sim)));
    let share =
        |bps| mul_div_down(position.wei, portion_down(market.pool.depth(), bps), position.purchase.paid);
    let [large, whale] = LARGE_BPS.map(|bps| share(bps).min(U256::from(LARGEST_WEI)));
    let small = position.wei / U256::from(10);
    let sizes = [(small, false), (large, true), (whale, false)];
    let try_size = |(wei, is_ordinary): (U256, bool)| {
        let worth = market.base_value(mul_div_down(position.purchase.paid, wei, position.wei));
        let size = worth.map_or_else(
            || format!("{} ETH", Figure::from_units(wei, 18).brief()),
            |usd| usd.significant(2).dollars(),
        );
        let mut sim = position.start(sim);
        if let Err(Refusal(why)) = position.trader.buy(&mut sim, market, wei) {
            let summary = format!("A purchase of {size} fails: {why}.");
            return (wei > position.wei && position.refusal.is_none())
                .then(|| Observation::new(Limit, Caution, summary));
        }
        let exit = position.exit(sim);
        let seen = Observation::of_exit(&format!("After a purchase of {size}"), &exit, &usual)?;
        // A cap on each sale only slows a large holder down.
        let trapped = is_ordinary && (exit.sold_bps < 1_000 || seen.kind == Tax);
        Some(if trapped { seen } else { seen.at_most_caution() })
    };
    let distinct = sizes.into_iter().filter(|&(wei, _)| wei == small || wei > position.wei);
    distinct.filter_map(try_size).min_by_key(|seen| std::cmp::Reverse(seen.severity))
}

/// A wallet or an aggregator may pick a pool other than the deepest.
fn other_pool(sim: &Sim<'_>, position: &Position, market: &Market) -> Option<Observation> {
    let mut sim = position.start(sim);
    let purchase = position.trader.buy(&mut sim, market, position.wei).ok()?;
    let there = Position { market: market.clone(), purchase, ..position.clone() };
    let (exit, usual) = (there.exit(sim.clone()), position.exit(position.resume(&sim)));
    let place = format!("In its {}", pool_name(market));
    if !exit.is_out() {
        return Observation::of_exit(&place, &exit, &usual).map(|seen| Observation {
            kind: BadPool,
            severity: Caution,
            ..seen
        });
    }
    let loss = there.loss_bps(&exit);
    let summary = format!("{place}, buying and selling straight back loses {}.", percent(loss));
    (loss > position.loss_bps(&usual) + 3 * NOTICEABLE_BPS)
        .then(|| Observation::new(BadPool, Caution, summary))
}
