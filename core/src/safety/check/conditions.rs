//! A token that sells now, for one buyer of one size, may not sell otherwise. These are the other ways.

use alloy::primitives::U256;

use super::{
    FindingKind::{self, BadPool, CannotSell, Limit, PoolFee, Rebase, Tax},
    Severity::{self, Caution, Note, Scam},
    Status, Witness,
    context::Context,
    describe::pool_name,
    exit::{DAY, Exit, MINUTE, MONTH, WAITS, first_where},
    fee_swap,
    section::{Section, Topic},
    trade::Refusal,
    trade_count,
    trial::{Position, RUINOUS_LOSS_BPS, RUINOUS_TAX_BPS},
};
use crate::{
    amount::{Figure, mul_div_down, portion_down, shortfall_bps},
    chain::Host,
    lean::OrderBy,
    price::Market,
    sim::{Persona, Sim, World},
    text::{duration, percent},
};

/// A difference in cost that rounding and price impact do not explain.
const NOTICEABLE_BPS: u32 = 200;
/// A hook's fee may follow volatility, by less than this.
const FEE_SWING_BPS: u32 = 1_000;
/// Purchases of these shares of the pool are tried: an ordinary large one, and a whale's.
const LARGE_BPS: [u32; 2] = [100, 1_000];
/// 15 ETH. More would cross too many ticks of a deep pool to be worth fetching.
const LARGEST_WEI: u64 = 15_000_000_000_000_000_000;
const OTHER_POOLS: usize = 2;
const YEAR: u64 = 365 * DAY;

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
        let fine = "It still sells after an hour, a day, a month and a year, and after many more trades.";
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
        let (tax, fee) = (exit.tax_bps().unwrap_or(0), exit.fee_bps().unwrap_or(0));
        let graded = |kind, is_ruinous| if is_ruinous { (CannotSell, Scam) } else { (kind, Caution) };
        let ((kind, severity), what) = if !exit.is_out() {
            ((CannotSell, Scam), format!("it cannot be {}", exit.stuck()))
        } else if tax >= usual.tax_bps().unwrap_or(0) + NOTICEABLE_BPS {
            (
                (Tax, graded(Tax, tax >= RUINOUS_TAX_BPS).1),
                format!("the token keeps {} of a sale", percent(tax)),
            )
        } else if fee >= usual.fee_bps().unwrap_or(0) + FEE_SWING_BPS {
            (graded(PoolFee, fee >= RUINOUS_LOSS_BPS), format!("its pool keeps {} of a sale", percent(fee)))
        } else if exit.shrunk_bps >= usual.shrunk_bps + NOTICEABLE_BPS {
            let gone = format!("{} of the buyer's balance is gone", percent(exit.shrunk_bps));
            (graded(Rebase, exit.shrunk_bps >= RUINOUS_TAX_BPS), gone)
        } else if let (Some(Refusal(why)), None) = (&exit.refusal, &usual.refusal) {
            ((Limit, Caution), format!("getting out takes {}: {why}", exit.effort()))
        } else {
            return None;
        };
        Some(Self { kind, severity, witness: exit.witness(), summary: format!("{when}, {what}.") })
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
        let after = |wait, exit: &Exit| {
            Observation::of_exit(&format!("After {}", duration(wait)), exit, &usual)
                .filter(|seen| seen.kind != Rebase)
        };
        // A year in which nobody trades can break an honest token too.
        let far_off = || after(YEAR, &exit_after(YEAR)).map(Observation::at_most_caution);
        return WAITS.into_iter().zip(&exits).find_map(|(wait, exit)| after(wait, exit)).or_else(far_off);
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
                format!("Balances shrink by themselves, by {} in {}.", percent(lost), duration(MONTH));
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
    sim.wait(MINUTE);
    let wallet = sim.persona(Persona::Bystander);
    let second = position.repeat(&mut sim, wallet, position.wei).ok()?;
    let first_leaves = position.exit(sim.clone());
    Observation::of_exit("Once a second buyer arrives", &first_leaves, &usual).or_else(|| {
        let second_leaves = second.leave(&mut sim);
        Observation::of_exit("For the second buyer", &second_leaves, &usual).or_else(|| {
            Observation::of_exit("Once another holder has sold", &position.exit(sim), &usual)
                .filter(|seen| seen.kind != Limit)
        })
    })
}

fn in_two_parts(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut sim = position.resume(sim);
    let usual = position.exit(sim.clone());
    let (mut rest, part) = (position.clone(), portion_down(position.purchase.received, 3_000));
    position.trader.sell(&mut sim, &position.market.pool, part).ok()?;
    rest.purchase.received -= part;
    Observation::of_exit("After a first, partial sale", &rest.exit(sim), &usual)
}

fn smart_wallet(sim: &Sim<'_>, position: &Position) -> Option<Observation> {
    let mut start = position.start(sim);
    let wallet = start.deploy_smart_wallet();
    // A token that refuses contracts at the door costs them nothing.
    let exit = position.repeat(&mut start, wallet, position.wei).ok()?.exit(start);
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
        let other = match position.repeat(&mut sim, position.trader.wallet, wei) {
            Ok(other) => other,
            Err(Refusal(why)) => {
                let summary = format!("A purchase of {size} fails: {why}.");
                return (wei > position.wei && position.refusal.is_none())
                    .then(|| Observation::new(Limit, Caution, summary));
            }
        };
        let (exit, tax) = (other.exit(sim), other.purchase.tax_bps);
        let seen =
            Observation::of_exit(&format!("After a purchase of {size}"), &exit, &usual).or_else(|| {
                let summary = format!("The token keeps {} of a purchase of {size}.", percent(tax));
                (tax >= position.purchase.tax_bps + NOTICEABLE_BPS)
                    .then(|| Observation::new(Tax, Caution, summary))
            })?;
        // A cap on each sale only slows a large holder down.
        let trapped = is_ordinary && (exit.sold_bps < 1_000 || exit.is_out());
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
