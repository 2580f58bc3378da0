//! A contract holds the liquidity. The goal of a search through its functions is to get that out.

use std::collections::BTreeSet;

use alloy::{
    primitives::{Address, U256},
    sol_types::SolCall,
};

use super::{
    super::{
        FindingKind, Severity,
        proof::Proof,
        search::{Goal, Harm, Judgement, Values, is_dead},
    },
    MOST_BPS, roughly,
    stake::{Asset, Stake, reserve},
};
use crate::{
    amount::share_bps,
    chain::{Slot, Tx},
    sim::{Persona, Receipt, Sim, World},
    token::erc20,
    venue::Pool,
};

/// Accounts that a release may have paid or approved.
const MAX_TAKERS: usize = 5;

#[derive(Clone)]
pub(super) struct Custody {
    pool: Pool,
    stake: Stake,
    depth: U256,
    world: World,
    values: Values,
    /// Empty: no call but the last one matters to the measurement.
    reads: BTreeSet<Slot>,
}

impl Custody {
    pub(super) fn new(sim: &Sim<'_>, pool: &Pool, stake: &Stake, depth: U256, ids: &[U256]) -> Self {
        let (asset, to) = (stake.assets[0], sim.persona(Persona::Stranger));
        let amount = asset.quantity(sim, pool, stake.holder).unwrap_or(depth);
        let payload = match asset {
            Asset::Shares => erc20::transferCall { to, amount }.abi_encode(),
            _ => erc20::transferFromCall { from: stake.holder, to, amount }.abi_encode(),
        };
        let values = Values {
            addresses: vec![asset.registry(pool), to, pool.token, pool.base],
            amounts: [&[amount], ids].concat(),
            ids: ids.len(),
            aliases: Vec::new(),
            payloads: vec![payload.into()],
        };
        Self {
            pool: pool.clone(),
            stake: stake.clone(),
            depth,
            world: sim.world.clone(),
            values,
            reads: BTreeSet::new(),
        }
    }

    /// `taker` collects whatever it has been given or allowed, and withdraws that.
    fn cash_out(&self, sim: &mut Sim<'_>, taker: Address) {
        for asset in &self.stake.assets {
            if let Some(amount) =
                asset.quantity(sim, &self.pool, self.stake.holder).filter(|amount| !amount.is_zero())
            {
                let take = erc20::transferFromCall { from: self.stake.holder, to: taker, amount };
                if let (_, Some(after)) = sim.attempt(taker, &Tx::call(asset.registry(&self.pool), &take)) {
                    *sim = after;
                }
            }
        }
        Stake { holder: taker, ..self.stake.clone() }.withdraw(sim, &self.pool);
    }
}

/// The harm done if the pool has lost most of `depth` between the two worlds.
pub(super) fn pulled(before: &Sim<'_>, after: &Sim<'_>, pool: &Pool, depth: U256) -> Option<Harm> {
    let bps = share_bps(reserve(before, pool).saturating_sub(reserve(after, pool)), depth);
    let share = roughly(bps);
    (bps > MOST_BPS).then(|| Harm {
        kind: FindingKind::LiquidityPull,
        severity: Severity::Controlled,
        size: bps.into(),
        ability: format!("withdraw {share} of the pool's liquidity"),
        effect: format!("The pool loses {share} of what sellers could have taken out."),
        proof: Proof::of(after, &[(pool.base, pool.address)]),
    })
}

impl Goal for Custody {
    fn world(&self) -> &World {
        &self.world
    }

    fn values(&self) -> &Values {
        &self.values
    }

    fn reads(&self) -> &BTreeSet<Slot> {
        &self.reads
    }

    fn restage(&self, sim: &Sim<'_>) -> Box<dyn Goal> {
        Box::new(Self { world: sim.world.clone(), ..self.clone() })
    }

    fn judge(&self, before: &Sim<'_>, after: &Sim<'_>, call: &Receipt) -> Judgement {
        let is_registry =
            |account| self.stake.assets.iter().any(|asset| asset.registry(&self.pool) == account);
        if !call.writes.iter().any(|&((account, _), _)| account == self.pool.address || is_registry(account))
        {
            return Judgement::default();
        }
        let caller = call.frames.first().map(|frame| frame.from);
        let owners = self.stake.assets.iter().filter_map(|asset| asset.holder(after));
        let takers = owners.chain(caller).chain(call.detail.keys.iter().copied()).filter(|&taker| {
            taker != self.stake.holder
                && !is_dead(taker)
                && (Some(taker) == caller || after.code(taker).is_empty())
        });
        let harm = pulled(before, after, &self.pool, self.depth).or_else(|| {
            takers.take(MAX_TAKERS).find_map(|taker| {
                let mut sim = after.clone();
                self.cash_out(&mut sim, taker);
                pulled(before, &sim, &self.pool, self.depth)
            })
        });
        Judgement { harms: harm.into_iter().collect(), moved_tokens: true, nibbled: false }
    }
}
