//! Finds pools and asks their quoters, at whichever block is the latest, while a block is pinned.

use std::time::Duration;

use alloy::primitives::{Address, U256};
use futures::{join, try_join};

use super::{
    Fees, Order, QuoteError,
    atlas::{Atlas, Explorer},
    funds::balance,
    lanes::{self, Lane},
    ledger::Ledger,
    rehearsal::try_simulating,
    split::{Samples, Shortlist},
    survey::Survey,
};
use crate::{
    chain::{Chain, ChainError, Host, Reads, Rpc},
    network::Network,
    price::Leads,
    token::{Asset, ETHER},
};

pub(super) const MAX_EXPLORING_ROUNDS: usize = 12;

/// What a refresh need not ask again.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    pub(super) pair: [Asset; 2],
    pub(super) since: Duration,
    /// Whether the logs were searched for pools that no factory or launchpad names.
    pub(super) widened: bool,
    pub(super) atlas: Atlas,
    pub(super) ledger: Option<Ledger>,
    pub(super) fees: Fees,
    /// Of the last quote: its amount, and what was worth asking for it.
    pub(super) amount: U256,
    pub(super) contenders: Vec<Lane>,
    pub(super) shortlist: Shortlist,
}

/// What the quoters said.
pub(super) struct Sounding {
    pub(super) survey: Survey,
    /// `None` if the shares of a split have yet to be quoted.
    pub(super) samples: Option<Samples>,
    pub(super) is_held: bool,
}

pub(super) async fn explore<'a, H: Host>(
    rpc: &'a Rpc<H>,
    pinned: Option<&Chain<'a, H>>,
    order: &Order,
    leads: Leads,
) -> Result<(Chain<'a, H>, Memory, Sounding), QuoteError> {
    let (scout, pair) = (rpc.scout(), [order.from, order.to]);
    let mut explorer = Explorer::new(rpc.scout(), pair, leads);
    let (pinned, stepped, ()) = join!(Fees::pin(rpc, pinned), explorer.step(), try_simulating(&scout));
    let ((chain, fees), _) = (pinned?, stepped?);
    explorer.scout.set_clock(&chain);

    let (mut sounded, mut ledger) = (None::<(Vec<Lane>, Sounding)>, None);
    for _ in 0..MAX_EXPLORING_ROUNDS {
        let Some(atlas) = explorer.atlas()? else {
            explorer.step().await?;
            continue;
        };
        let (amount, lanes) = (order.units(rpc.network(), &atlas)?, lanes_of(rpc.network(), &atlas));
        let shortlist = match sounded.take() {
            Some((asked, sounding)) if asked == lanes => {
                if explorer.step().await? {
                    sounded = Some((asked, sounding));
                    continue;
                }
                let (since, contenders, shortlist) = (rpc.now(), Vec::new(), Shortlist::default());
                let ledger = ledger.flatten();
                let memory = Memory {
                    pair,
                    since,
                    widened: false,
                    atlas,
                    ledger,
                    fees,
                    amount,
                    contenders,
                    shortlist,
                };
                return Ok((chain, memory, sounding));
            }
            Some((_, earlier)) => {
                Shortlist::of(rpc.network(), atlas.token_in.address, &earlier.survey.singles)
            }
            None => Shortlist::default(),
        };
        let find_ledger = async {
            match (ledger, atlas.token_in.address) {
                (Some(found), _) => Ok(found),
                (None, ETHER) => Ok(None),
                (None, token) => Ledger::find(&chain, fees, token).await,
            }
        };
        let asking = Asking { fees, atlas: &atlas, amount, trader: order.trader };
        let (sounding, found, _) =
            try_join!(asking.sound(&scout, &lanes, &shortlist), find_ledger, explorer.step())?;
        (sounded, ledger) = (Some((lanes, sounding)), Some(found));
    }
    Err(ChainError::TooManyReads.into())
}

pub(super) async fn refresh<'a, H: Host>(
    rpc: &'a Rpc<H>,
    order: &Order,
    memory: Memory,
) -> Result<(Chain<'a, H>, Memory, Sounding), QuoteError> {
    let (scout, network) = (rpc.scout(), rpc.network());
    let amount = order.units(network, &memory.atlas)?;
    let is_same = amount == memory.amount && !memory.contenders.is_empty();
    let lanes = if is_same { memory.contenders.clone() } else { lanes_of(network, &memory.atlas) };
    let asking = Asking { fees: memory.fees, atlas: &memory.atlas, amount, trader: order.trader };
    let ((chain, fees), mut sounding) =
        try_join!(Fees::at_latest(rpc), asking.sound(&scout, &lanes, &memory.shortlist))?;
    if !is_same
        && memory.shortlist != Shortlist::of(network, memory.atlas.token_in.address, &sounding.survey.singles)
    {
        sounding.samples = None;
    }
    sounding.survey.worth.gas_price = fees.gas_price();
    Ok((chain, Memory { fees, amount, ..memory }, sounding))
}

pub(super) fn lanes_of(network: &Network, atlas: &Atlas) -> Vec<Lane> {
    lanes::between(network, &atlas.pools, atlas.token_in.address, atlas.token_out.address)
}

struct Asking<'a> {
    fees: Fees,
    atlas: &'a Atlas,
    amount: U256,
    trader: Option<Address>,
}

impl Asking<'_> {
    async fn sound<H: Host>(
        &self,
        scout: &Chain<'_, H>,
        lanes: &[Lane],
        shortlist: &Shortlist,
    ) -> Result<Sounding, ChainError> {
        let token = self.atlas.token_in.address;
        let is_held = |reads: &Reads<'_>| {
            token == ETHER
                || self.trader.and_then(|trader| balance(reads, token, trader)) >= Some(self.amount)
        };
        let (survey, samples, is_held) = try_join!(
            Survey::take(scout, self.fees, self.atlas, lanes, self.amount),
            shortlist.sample(scout, self.fees, self.amount),
            scout.settle(is_held),
        )?;
        Ok(Sounding { survey, samples: (!shortlist.is_empty()).then_some(samples), is_held })
    }
}
