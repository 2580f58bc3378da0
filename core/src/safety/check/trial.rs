//! The main experiment: buy, pass some to a friend, and sell.

use alloy::primitives::{Address, U256};

use super::{
    exit::{DAY, Exit, HOUR, WAITS, first_where},
    trade::{Fill, Refusal, Trader},
};
use crate::{
    amount::shortfall_bps,
    chain::Tx,
    price::Market,
    sim::{Persona, Sim, World},
    token::erc20,
};

/// A purchase is retried at these fractions of its size.
const DIVISORS: [u64; 4] = [1, 5, 30, 1_000];
/// A buyer who loses this much has lost the position.
pub(super) const RUINOUS_LOSS_BPS: u32 = 7_500;
/// A tax that keeps more than it passes on.
pub(super) const RUINOUS_TAX_BPS: u32 = 5_000;
/// Pools to try, when the deepest refuses.
const MAX_POOLS: usize = 3;

/// A buyer who holds the token.
#[derive(Clone, Debug)]
pub(super) struct Position {
    pub(super) trader: Trader,
    pub(super) market: Market,
    pub(super) wei: U256,
    pub(super) purchase: Fill,
    /// Just after the purchase.
    pub(super) world: World,
    /// Why the purchase that was asked for failed, if this one is smaller, later or elsewhere.
    pub(super) refusal: Option<Refusal>,
    /// Seconds until buying was possible.
    pub(super) waited: u64,
    /// Seconds that the buyer holds before selling, to outlast a tax on early sales.
    pub(super) holds: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Trial {
    pub(super) position: Position,
    pub(super) transfer: Transfer,
    pub(super) exit: Exit,
    /// If the exit is ruinous: another pool where it is not.
    pub(super) other_exit: Option<(Market, Exit)>,
    /// If the cost is ruinous: the seconds until it no longer is.
    pub(super) eases_after: Option<u64>,
    /// A position with a way out, for the other experiments: this one, or one bought elsewhere or later.
    pub(super) sellable: Option<Position>,
}

#[derive(Clone, Debug)]
pub(super) enum Transfer {
    Moved {
        tax_bps: u32,
        waited: u64,
    },
    Refused(Refusal),
    /// It reports success and moves nothing.
    Faked,
}

impl Position {
    /// Buys in the deepest pool that lets it, as much and as soon as it can.
    pub(super) fn open(
        sim: &Sim<'_>,
        trader: Trader,
        markets: &[Market],
        wei: U256,
    ) -> Result<Self, Refusal> {
        let mut refusal = None;
        let buy = |market: &Market, wei: U256, waited: u64| {
            let mut sim = sim.clone();
            sim.wait(waited);
            let purchase = trader.buy(&mut sim, market, wei)?;
            Ok(Self {
                trader,
                market: market.clone(),
                wei,
                purchase,
                world: sim.world,
                refusal: None,
                waited,
                holds: 0,
            })
        };
        for market in markets.iter().take(MAX_POOLS) {
            for (index, wait) in WAITS.into_iter().enumerate() {
                for wei in DIVISORS.map(|divisor| wei / U256::from(divisor)) {
                    match buy(market, wei, wait) {
                        Ok(position) if index == 0 => return Ok(Self { refusal, ..position }),
                        Ok(position) => {
                            let opens =
                                first_where(WAITS[index - 1], wait, |wait| buy(market, wei, wait).is_ok());
                            return Ok(Self { refusal, ..buy(market, wei, opens).unwrap_or(position) });
                        }
                        Err(why) if sim.is_guessing() => return Err(why),
                        Err(why) => refusal = refusal.or(Some(why)),
                    }
                }
            }
        }
        Err(refusal.unwrap_or_else(|| Refusal("there is no pool".into())))
    }

    pub(super) fn token(&self) -> Address {
        self.market.pool.token
    }

    /// `sim`'s run, at the moment after the purchase.
    pub(super) fn resume<'a>(&self, sim: &Sim<'a>) -> Sim<'a> {
        sim.at(&self.world)
    }

    /// `sim`'s run, at the moment before the purchase.
    pub(super) fn start<'a>(&self, sim: &Sim<'a>) -> Sim<'a> {
        let mut sim = sim.at(&World::default());
        sim.wait(self.waited);
        sim
    }

    pub(super) fn exit(&self, mut sim: Sim<'_>) -> Exit {
        self.leave(&mut sim)
    }

    /// As [`Self::exit`], leaving the sales in `sim`.
    pub(super) fn leave(&self, sim: &mut Sim<'_>) -> Exit {
        sim.wait(self.holds);
        let shrunk_bps = shortfall_bps(self.trader.balance(sim, self.token()), self.purchase.received);
        let mut exit = Exit::attempt(sim, self.trader, &self.market.pool);
        exit.shrunk_bps = shrunk_bps;
        exit
    }

    /// Another purchase in the same pool, made in `sim`.
    pub(super) fn repeat(&self, sim: &mut Sim<'_>, wallet: Address, wei: U256) -> Result<Self, Refusal> {
        let trader = Trader { wallet, ..self.trader };
        let purchase = trader.buy(sim, &self.market, wei)?;
        Ok(Self { trader, wei, purchase, world: sim.world.clone(), ..self.clone() })
    }

    pub(super) fn loss_bps(&self, exit: &Exit) -> u32 {
        shortfall_bps(exit.returned(), self.purchase.paid)
    }

    pub(super) fn is_ruined_by(&self, exit: &Exit) -> bool {
        let tax = self.purchase.tax_bps.max(exit.tax_bps().unwrap_or(0));
        !exit.is_out() || tax >= RUINOUS_TAX_BPS || self.loss_bps(exit) >= RUINOUS_LOSS_BPS
    }
}

impl Trial {
    pub(super) fn run(
        start: &Sim<'_>,
        trader: Trader,
        markets: &[Market],
        wei: U256,
    ) -> Result<Self, Refusal> {
        let position = Position::open(start, trader, markets, wei)?;
        let holding = position.resume(start);
        let transfer = Transfer::attempt(holding.clone(), trader, position.token());
        let exit = position.exit(holding.clone());
        let (mut other_exit, mut opens_after, mut holds) = (None, None, None);
        if position.is_ruined_by(&exit) && !start.is_guessing() {
            other_exit = exit_elsewhere(&holding, &position, markets);
            if exit.is_out() {
                opens_after = launch_window(start, &position);
                holds = holding_period(&holding, &position);
            }
        }
        let reopen = |market: &Market, wait: u64| {
            let mut start = start.clone();
            start.wait(wait);
            let other = Position::open(&start, trader, std::slice::from_ref(market), wei).ok()?;
            Some(Position { waited: wait + other.waited, ..other })
        };
        let sellable = match (&other_exit, opens_after) {
            (Some((market, _)), _) => reopen(market, position.waited),
            (None, Some(wait)) => reopen(&position.market, position.waited + wait + HOUR),
            (None, None) if !position.is_ruined_by(&exit) => Some(position.clone()),
            (None, None) => holds.map(|holds| Position { holds, ..position.clone() }),
        };
        let eases_after = opens_after.or(holds);
        Ok(Self { position, transfer, exit, other_exit, eases_after, sellable })
    }
}

/// Whether the fault is one pool's, as when a taxed token meets Uniswap V3.
fn exit_elsewhere(holding: &Sim<'_>, position: &Position, markets: &[Market]) -> Option<(Market, Exit)> {
    let spent = position.market.base_value(position.purchase.paid)?;
    let others = markets.iter().filter(|market| **market != position.market).take(MAX_POOLS);
    others
        .map(|market| (market, Exit::attempt(&mut holding.clone(), position.trader, &market.pool)))
        .find_map(|(market, exit)| {
            let keeps_half = market.base_value(exit.returned())? * 2.into() >= spent;
            (exit.is_out() && keeps_half).then(|| (market.clone(), exit))
        })
}

/// Launchpads charge most of a trade for their first seconds or minutes, to deter bots.
fn launch_window(start: &Sim<'_>, position: &Position) -> Option<u64> {
    let is_fair = |wait| {
        let mut sim = start.clone();
        sim.wait(position.waited + wait);
        let later = position.repeat(&mut sim, position.trader.wallet, position.wei);
        later.is_ok_and(|later| !later.is_ruined_by(&later.exit(sim)))
    };
    is_fair(DAY).then(|| first_where(0, DAY, is_fair))
}

/// Other tokens count from each purchase.
fn holding_period(holding: &Sim<'_>, position: &Position) -> Option<u64> {
    let is_fair =
        |holds| !position.is_ruined_by(&Position { holds, ..position.clone() }.exit(holding.clone()));
    is_fair(DAY).then(|| first_where(0, DAY, is_fair))
}

impl Transfer {
    fn attempt(mut sim: Sim<'_>, sender: Trader, token: Address) -> Self {
        let mut refusal = None;
        let mut waited = 0;
        for wait in WAITS.into_iter().take_while(|&wait| wait <= DAY) {
            sim.wait(wait - waited);
            waited = wait;
            let held = sender.balance(&sim, token);
            for amount in [2u8, 20].map(|divisor| held.div_ceil(U256::from(divisor))) {
                match Self::once(&mut sim.clone(), sender, token, amount) {
                    Self::Moved { tax_bps, .. } => return Self::Moved { tax_bps, waited },
                    Self::Faked => return Self::Faked,
                    refused => refusal = refusal.or(Some(refused)),
                }
            }
        }
        refusal.unwrap_or(Self::Faked)
    }

    pub(super) fn once(sim: &mut Sim<'_>, sender: Trader, token: Address, amount: U256) -> Self {
        let friend = Trader { wallet: sim.persona(Persona::Friend), ..sender };
        let (had, friend_had) = (sender.balance(sim, token), friend.balance(sim, token));
        let receipt =
            sim.send(sender.wallet, &Tx::call(token, &erc20::transferCall { to: friend.wallet, amount }));
        let paid = had.saturating_sub(sender.balance(sim, token));
        let received = friend.balance(sim, token).saturating_sub(friend_had);
        match receipt.frames.first() {
            _ if !paid.is_zero() || !received.is_zero() => {
                Self::Moved { tax_bps: shortfall_bps(received, paid.max(amount)), waited: 0 }
            }
            Some(frame) if !frame.ok => Self::Refused(Refusal(format!("the token {}", frame.failure()))),
            _ if receipt.refused() || amount.is_zero() => {
                Self::Refused(Refusal("the token returns false".into()))
            }
            _ => Self::Faked,
        }
    }
}
