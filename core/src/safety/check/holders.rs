//! The token's real holders: whether a few could empty the pool, and whether the rest can leave.

use alloy::primitives::{Address, U256};

use super::{
    FindingKind, Purpose, Severity, Status,
    context::Context,
    controller::identify,
    exit::DAY,
    history::History,
    proof::Proof,
    search::{distinct, is_dead},
    section::{Section, Topic},
    trade::{Refusal, Trader},
    trial::{Position, RUINOUS_LOSS_BPS, RUINOUS_TAX_BPS},
};
use crate::{
    amount::{portion_down, share_bps},
    chain::Host,
    lean::OrderBy,
    sim::{Sim, World},
    text::{count, grouped, percent},
    token::erc20,
};

/// Holders whose balance is read, and those of them who sell.
const CANDIDATES: usize = 16;
const SELLERS: usize = 10;

struct Dump {
    /// With their share of the supply.
    sellers: Vec<(Address, u32)>,
    drained_bps: u32,
    proof: Proof,
    /// The share of the supply that contracts hold, if that is enough to empty the pool.
    parked_bps: Option<u32>,
}

impl<H: Host> Context<'_, H> {
    pub(super) async fn holders(&self, position: &Position, history: &History) -> Section {
        let machinery = self.machinery();
        let likeliest = |accounts: Vec<Address>| {
            let holders = distinct(accounts)
                .into_iter()
                .filter(|holder| !is_dead(*holder) && !machinery.contains(holder));
            holders.take(CANDIDATES).collect::<Vec<_>>()
        };
        // A balance can be given without a log.
        let candidates = distinct(
            [
                likeliest(history.holders.clone()),
                likeliest(history.suspects.clone()),
                vec![self.token.address],
            ]
            .concat(),
        );
        let paid_by_pool = history.payments.iter().filter(|(_, from)| *from == position.market.pool.address);
        let buyers = likeliest(paid_by_pool.map(|&(to, _)| to).collect());
        let both =
            |sim: Sim<'_>| (dump(&sim, position, &candidates), earlier_buyers(&sim, position, &buyers));
        let (dump, (tried, stuck)) = match self.lab.settle(&World::default(), both).await {
            Ok(both) => both,
            Err(gap) => return Section::unknown(Topic::Holders, &gap),
        };
        let (wallets, drained) = (count(dump.sellers.len() as u64, "wallet"), percent(dump.drained_bps));
        let summary = match dump.sellers[..] {
            [] => "No wallet with a balance was found outside its pools.".to_owned(),
            _ => format!("By selling, {wallets} could take {drained} of what the pool holds."),
        };
        let mut section = Section::new(Topic::Holders, Status::Pass, &summary);
        for &(wallet, share) in &dump.sellers {
            section = section.fact_about("Holds", format!("{} of the supply", percent(share)), wallet);
        }
        if !history.complete {
            let reach = format!(
                "Only wallets that received it since block {}",
                grouped(&history.from_block.to_string())
            );
            section = section.fact("Looked at", reach);
        }
        if tried > 0 {
            section =
                section.fact("Recent buyers who can sell", format!("{} of {tried}", tried - stuck.len()));
        }
        if let Some((Refusal(why), proof)) = stuck.first() {
            // An honest token may have blocked a few bots.
            let severity = if 2 * stuck.len() > tried { Severity::Scam } else { Severity::Caution };
            let kind = if severity == Severity::Scam { FindingKind::CannotSell } else { FindingKind::Limit };
            let trapped = format!(
                "Of {} with a balance, {} cannot sell: {why}.",
                count(tried as u64, "recent buyer"),
                stuck.len()
            );
            section = section
                .finding(kind, severity, &trapped)
                .proved(proof.witness(&format!("A real holder tries to sell, and {why}.")), None);
            section.check.summary = format!("{trapped} {summary}");
        }
        if dump.drained_bps < RUINOUS_LOSS_BPS {
            let Some(parked) = dump.parked_bps.map(percent) else { return section };
            let summary = format!(
                "Contracts hold {parked} of the supply, several times what the pool has. Who can release it was not checked."
            );
            return section.finding(FindingKind::InsiderSupply, Severity::Caution, &summary);
        }
        let effect = format!("Their sales take {drained} of what the pool holds.");
        section
            .finding(FindingKind::InsiderSupply, Severity::Caution, &summary)
            .proved(dump.proof.witness(&effect), None)
    }
}

/// How many of them hold enough to try a sale like the buyer's, and those whose sale fails.
fn earlier_buyers(sim: &Sim<'_>, position: &Position, buyers: &[Address]) -> (usize, Vec<(Refusal, Proof)>) {
    let (pool, ordinary) = (&position.market.pool, position.purchase.received);
    let mut sim = position.start(sim);
    // A cooldown is no trap.
    sim.wait(DAY + position.holds);
    // A token that has closed for everyone by then is another check's finding.
    let mut control = sim.clone();
    let control = position
        .repeat(&mut control, position.trader.wallet, position.wei)
        .map(|new| (new.exit(control), new));
    let Some((exit, new)) = control.ok().filter(|(exit, new)| !new.is_ruined_by(exit)) else {
        return (0, Vec::new());
    };
    // Nor is a limit on each sale, so they offer half of what a new buyer could sell at once.
    let part_bps = exit.sales.first().map_or(0, |sale| share_bps(sale.paid, new.purchase.received)) / 2;
    let holders = buyers
        .iter()
        .filter(|&&wallet| sim.code(wallet).is_empty())
        .map(|&wallet| Trader { wallet, ..position.trader });
    let amounts = holders
        .map(|holder| (holder, portion_down(holder.balance(&sim, pool.token).min(ordinary), part_bps)));
    let sellers: Vec<(Trader, U256)> =
        amounts.filter(|&(_, amount)| amount > ordinary / U256::from(1_000)).collect();
    let stuck = sellers.iter().filter_map(|&(holder, amount)| {
        let refusal = match holder.sell(&mut sim.clone(), pool, amount) {
            Ok(sale) if sale.tax_bps < RUINOUS_TAX_BPS => return None,
            Ok(sale) => Refusal(format!("the token keeps {} of the sale", percent(sale.tax_bps))),
            Err(refusal) => refusal,
        };
        Some((refusal, Proof::of_sale(&sim, holder, pool, amount)))
    });
    (sellers.len(), stuck.collect())
}

fn dump(sim: &Sim<'_>, position: &Position, candidates: &[Address]) -> Dump {
    let (token, pool) = (position.token(), &position.market.pool);
    let mut sim = position.resume(sim);
    sim.world.purpose = Purpose::Power;
    let supply = sim.view(position.trader.wallet, token, &erc20::totalSupplyCall {}).unwrap_or_default();
    let balance = |wallet| Trader { wallet, ..position.trader }.balance(&sim, token);
    let (mut holders, mut parked) = (Vec::new(), U256::ZERO);
    for (wallet, held) in
        candidates.iter().map(|&wallet| (wallet, balance(wallet))).filter(|(_, held)| !held.is_zero())
    {
        match identify(&sim, wallet) {
            Some(who) if who.acts_freely() && wallet != token => {
                holders.push((Trader { wallet, ..position.trader }, held))
            }
            None if wallet != token => {}
            // Such as a vesting schedule, which may have no way to sell.
            _ => parked = parked.saturating_add(held),
        }
    }
    let is_ruinous = share_bps(parked, parked.saturating_add(balance(pool.address))) >= RUINOUS_LOSS_BPS;
    holders.order_by(|&(_, held)| std::cmp::Reverse(held));
    holders.truncate(SELLERS);

    let depth = pool.depth().saturating_add(position.purchase.paid);
    let (mut sellers, mut taken) = (Vec::new(), U256::ZERO);
    for (holder, held) in holders {
        sellers.push((holder.wallet, share_bps(held, supply)));
        // More than this could overflow a pool's reserves.
        let held = held.min(supply.max(position.purchase.received).saturating_mul(U256::from(10)));
        let sale = [10_000, 5_000, 1_000]
            .into_iter()
            .find_map(|bps| holder.sell(&mut sim, pool, portion_down(held, bps)).ok());
        taken = taken.saturating_add(sale.map_or(U256::ZERO, |fill| fill.received));
        if share_bps(taken, depth) >= RUINOUS_LOSS_BPS {
            break;
        }
    }
    Dump {
        sellers,
        drained_bps: share_bps(taken, depth),
        proof: Proof::of(&sim, &[(pool.base, pool.address)]),
        parked_bps: is_ruinous.then(|| share_bps(parked, supply)),
    }
}
