//! Whether one account can withdraw most of a pool: the way that most new tokens die.

mod custody;
mod deposits;
mod stake;

use alloy::primitives::{Address, U256, address};

pub(super) use deposits::Deposits;

use super::{
    Controller, FindingKind, Purpose, Severity, Status,
    context::Context,
    controller::{identify, owner_of},
    exit::MONTH,
    powers::Power,
    proxy,
    search::{Brief, Harm, Target, is_dead, search},
    section::{Section, Topic},
    trial::Position,
};
use crate::{
    amount::{BPS, share_bps},
    chain::{ChainError, Host},
    lean::OrderBy,
    price::Market,
    sim::{Gap, Sim, World},
    text::{count, duration, percent},
    token::erc20,
    venue::{Curve, Pool},
};
use custody::{Custody, pulled};
use stake::{Asset, Stake, balance, reserve};

const MOST_BPS: u32 = 5_000;
/// So few accounts may well be one person.
const FEW: usize = 5;
/// A lock that ends sooner than this protects nobody who buys today.
const SHORT_LOCK: u64 = MONTH + 3_600;
const BURN_ADDRESSES: [Address; 2] = [Address::ZERO, address!("0x000000000000000000000000000000000000dEaD")];

/// A stake, weighed.
struct Holding {
    stake: Stake,
    bps: u32,
    keeper: Keeper,
}

enum Keeper {
    Nobody,
    /// A wallet, a multisig, a timelock, or a contract whose code can be replaced. With its withdrawal.
    Free(Option<Box<Harm>>),
    /// Its code decides.
    Contract(Box<Custody>),
}

impl<H: Host> Context<'_, H> {
    pub(super) async fn liquidity(
        &self,
        market: &Market,
        position: Option<&Position>,
        deposits: &Result<Deposits, ChainError>,
        suspects: &[Address],
    ) -> Section {
        let known = deposits.clone().unwrap_or_default();
        // A launch pool holds nothing to take until someone has bought.
        let position = position.filter(|position| position.market == *market);
        let world = position.map_or_else(World::default, |position| position.world.clone());
        let depth = market
            .pool
            .depth()
            .saturating_add(position.map_or(U256::ZERO, |position| position.purchase.paid));
        let judged = async {
            let weighed = |mut sim: Sim<'_>| {
                sim.world.purpose = Purpose::Power;
                let holdings = weigh(&sim, &market.pool, depth, &known);
                (pulled_together(&sim, &market.pool, depth, &holdings), holdings)
            };
            let (together, holdings) = self.lab.settle(&world, weighed).await?;
            let suspects = [&known.accounts, suspects].concat();
            let section = self.fate(&holdings, together, &suspects, deposits.as_ref().err()).await?;
            Ok(holdings.iter().take(4).fold(section, describe))
        };
        let mut section = judged.await.unwrap_or_else(|gap: Gap| Section::unknown(Topic::Liquidity, &gap));
        if let Some(age) = known.age {
            section = section.fact(
                "Pool's age",
                format!("{}{}", if known.complete { "" } else { "over " }, duration(age)),
            );
        }
        section
    }

    async fn fate(
        &self,
        holdings: &[Holding],
        together: Option<Section>,
        suspects: &[Address],
        no_logs: Option<&ChainError>,
    ) -> Result<Section, Gap> {
        let largest = holdings.iter().find(|holding| !holding.is_burned());
        let pass = |summary: &str| Ok(Section::new(Topic::Liquidity, Status::Pass, summary));
        let harms = match largest {
            Some(Holding { keeper: Keeper::Free(Some(harm)), .. }) => vec![(**harm).clone()],
            Some(Holding { keeper: Keeper::Contract(custody), stake, bps }) if *bps > MOST_BPS => {
                let targets = vec![Target { address: stake.holder, delegates: Vec::new() }];
                let findings = search(
                    self.lab,
                    &**custody,
                    &Brief { targets, suspects: suspects.into(), machinery: self.machinery() },
                )
                .await?;
                if let Some(gap) = findings.gap.filter(|_| findings.harms.is_empty()) {
                    return Err(gap);
                }
                if findings.harms.is_empty() && !(findings.unclaimed.is_empty() && findings.sealed.is_empty())
                {
                    let why =
                        "The contract that holds the liquidity has a function for someone who was not found.";
                    return Ok(Section::unknown(Topic::Liquidity, &why));
                }
                findings.harms
            }
            _ => return Ok(together.unwrap_or_else(|| scattered(holdings, no_logs))),
        };
        let powers = self.identify_all(harms).await?;
        let soonest = powers.iter().min_by_key(|power| power.harm.proof.longest_wait_for_power());
        match soonest.map(|power| (power, power.harm.proof.longest_wait_for_power())) {
            Some((power, ..SHORT_LOCK)) => Ok(pullable(power)),
            Some((_, wait)) => pass(&format!(
                "The liquidity is locked for over a month, and free within {}.",
                duration(wait)
            )),
            None => pass(
                "The liquidity is locked in a contract, and no call was found that frees it within a year.",
            ),
        }
    }
}

impl Holding {
    fn is_burned(&self) -> bool {
        matches!(self.keeper, Keeper::Nobody)
    }
}

/// What the largest free holders can do between them, if that is to withdraw most of the pool.
fn pulled_together(sim: &Sim<'_>, pool: &Pool, depth: U256, holdings: &[Holding]) -> Option<Section> {
    let mut after = sim.clone();
    let free = holdings.iter().filter(|holding| matches!(holding.keeper, Keeper::Free(None))).take(FEW);
    let (accounts, harm) = free.zip(1..).find_map(|(holding, accounts)| {
        holding.stake.withdraw(&mut after, pool);
        Some((accounts, pulled(sim, &after, pool, depth)?))
    })?;
    let summary = format!("Between them, {} can {}.", count(accounts, "account"), harm.ability);
    let section = Section::new(Topic::Liquidity, Status::Warn, &summary);
    Some(
        section
            .finding(FindingKind::LiquidityPull, Severity::Caution, &summary)
            .proved(harm.proof.witness(&harm.effect), None),
    )
}

/// The answer when no withdrawal of most of the pool was shown.
fn scattered(holdings: &[Holding], no_logs: Option<&ChainError>) -> Section {
    let total = |holdings: &[&Holding]| holdings.iter().map(|holding| holding.bps).sum::<u32>();
    let (burned, held): (Vec<&Holding>, Vec<&Holding>) =
        holdings.iter().partition(|holding| holding.is_burned());
    let unseen = BPS.saturating_sub(total(&burned) + total(&held));
    let largest = |count: usize| total(&held[..count.min(held.len())]);
    let (status, summary) = if total(&burned) > MOST_BPS {
        (
            Status::Pass,
            format!("Nobody can empty the pool: {} of its liquidity is burned.", roughly(total(&burned))),
        )
    } else if largest(FEW) > MOST_BPS {
        (
            Status::Unknown,
            "A few accounts hold most of the liquidity, and it is not known if they can withdraw it.".into(),
        )
    } else if largest(1) + unseen > MOST_BPS {
        let too_old =
            "They are older than the logs that can be read, or hold it in a way that Capo cannot follow.";
        let why = no_logs.map_or_else(|| too_old.into(), ChainError::to_string);
        (Status::Unknown, format!("The liquidity's main holders were not found. {why}"))
    } else {
        (Status::Pass, "No one account holds most of the liquidity.".into())
    };
    Section::new(Topic::Liquidity, status, &summary)
}

/// What a pool keeps for ever when it is created is not worth two decimals.
fn roughly(bps: u32) -> String {
    if bps >= 9_950 { "all".into() } else { percent(bps / 100 * 100) }
}

fn pullable(power: &Power) -> Section {
    let section =
        Section::new(Topic::Liquidity, Status::Warn, "One account can withdraw most of the liquidity.");
    power.add_to(section, power.harm.severity)
}

fn describe(section: Section, holding: &Holding) -> Section {
    let label = match holding.keeper {
        Keeper::Nobody => "Burned",
        Keeper::Free(_) => "Free",
        Keeper::Contract(_) => "In a contract",
    };
    section.fact_about(label, percent(holding.bps), holding.stake.holder)
}

/// Everyone found to hold a part of the pool, largest first.
fn weigh(sim: &Sim<'_>, pool: &Pool, depth: U256, deposits: &Deposits) -> Vec<Holding> {
    let mut stakes = stakes(sim, pool, deposits);
    let worth = |stake: &Stake| match stake.assets[..] {
        [Asset::Shares] => balance(sim, pool.address, stake.holder),
        // Whoever holds it, withdrawing shows what it is worth.
        _ => {
            let mut after = sim.clone();
            stake.withdraw(&mut after, pool);
            reserve(sim, pool).saturating_sub(reserve(&after, pool))
        }
    };
    let mut worths: Vec<U256> = stakes.iter().map(worth).collect();
    let found = worths.iter().fold(U256::ZERO, |sum, worth| sum.saturating_add(*worth));
    let whole = match pool.curve {
        Curve::Concentrated { .. } => depth.max(found),
        _ => sim.view(pool.address, pool.address, &erc20::totalSupplyCall {}).unwrap_or(found),
    };
    // What only its owner's code can withdraw has no other measure than what the rest leaves over.
    let opaque = |stake: &Stake| pool.key().is_some() && matches!(stake.assets[0], Asset::Range { .. });
    if let Some(index) = stakes.iter().position(opaque).filter(|_| deposits.complete) {
        worths[index] = whole.saturating_sub(found);
    }
    let mut weighed: Vec<(Stake, u32)> =
        stakes.drain(..).zip(worths).map(|(stake, worth)| (stake, share_bps(worth, whole))).collect();
    weighed.order_by(|&(_, bps)| std::cmp::Reverse(bps));
    let holding = |(stake, bps): (Stake, u32)| {
        Some(Holding { keeper: keeper(sim, pool, &stake, depth, deposits)?, stake, bps })
    };
    weighed.into_iter().filter(|&(_, bps)| bps > 0).filter_map(holding).collect()
}

fn stakes(sim: &Sim<'_>, pool: &Pool, deposits: &Deposits) -> Vec<Stake> {
    let held = deposits.positions.iter().filter_map(|&asset| Some((asset.holder(sim)?, asset)));
    // These need no logs, and settle most cases.
    let usual = BURN_ADDRESSES.into_iter().chain(owner_of(sim, pool.token)).chain([pool.token, pool.address]);
    let has_shares = !matches!(pool.curve, Curve::Concentrated { .. });
    let shares = usual
        .chain(deposits.shareholders.iter().copied())
        .filter(|_| has_shares)
        .map(|holder| (holder, Asset::Shares));
    let mut stakes: Vec<Stake> = Vec::new();
    for (holder, asset) in held.chain(shares) {
        match stakes.iter_mut().find(|stake| stake.holder == holder) {
            Some(stake) if stake.assets.contains(&asset) => {}
            Some(stake) => stake.assets.push(asset),
            None => stakes.push(Stake { holder, assets: vec![asset] }),
        }
    }
    stakes
}

/// `None` if that cannot be told.
fn keeper(sim: &Sim<'_>, pool: &Pool, stake: &Stake, depth: U256, deposits: &Deposits) -> Option<Keeper> {
    let free = || {
        let mut after = sim.clone();
        stake.withdraw(&mut after, pool);
        Keeper::Free(pulled(sim, &after, pool, depth).map(Box::new))
    };
    let who = (!is_dead(stake.holder)).then(|| identify(sim, stake.holder)).flatten();
    if stake.holder == pool.address
        || who.as_ref().is_some_and(Controller::acts_freely)
        || (who.is_some() && proxy::hops(sim, stake.holder).iter().any(|hop| hop.kind.is_replaceable()))
    {
        return Some(free());
    }
    // A position manager that is not the venue's own could name any holder, and keep the power itself.
    let vouched = |asset: &Asset| !matches!(asset, Asset::Nft { manager, .. } if Some(*manager) != pool.venue.position_manager());
    stake.assets.iter().all(vouched).then(|| match who {
        Some(_) => Keeper::Contract(Box::new(Custody::new(sim, pool, stake, depth, &deposits.numbers))),
        None => Keeper::Nobody,
    })
}
