//! Finds the best route in as few round trips as it can.
//!
//! | Round trip | Cold | Refresh |
//! |---|---|---|
//! | 1 | Pin a block, read the tokens, find pools | Pin a block, quote paths and shares |
//! | 2 | Quote paths, find the pools behind those | Run the finalists |
//! | 3 | Run the finalists, quote shares | |
//! | 4 | Run a split, if one promises more | |
//!
//! Searching reads whichever block is the latest. All that a quote states comes from running the finalists at the
//! pinned one.

use std::{cmp::Reverse, time::Duration};

use alloy::primitives::{Address, U256, keccak256};
use futures::{join, try_join};

use super::{
    Fees, Order, Quote, QuoteError,
    atlas::{Atlas, Explorer},
    candidate::Candidate,
    funds::balance,
    lanes::{self, Lane},
    ledger::{self, Ledger},
    present::Presenter,
    rehearsal::try_simulating,
    split::{Samples, Shortlist},
    survey::Survey,
    trial::{Means, Trial, Tried},
};
use crate::{
    chain::{Chain, ChainError, Host, Reads, Rpc},
    lean::{OrderBy, add_new},
    network::Network,
    price::Leads,
    token::{Asset, ETHER},
};

/// After this long, new pools are looked for.
const MEMORY: Duration = Duration::from_secs(300);
/// With the calls beside them, these fit the ten that Base's endpoint takes in a batch.
const FINALISTS: usize = 8;
const MAX_HEATS: usize = 3;
const MAX_EXPLORING_ROUNDS: usize = 12;
/// A route this thin is unlikely to be the token's real market.
const THIN_IMPACT_BPS: u32 = 5_000;

/// Keep one for as long as the pair stays the same: it remembers the pools, so that a refresh is quick.
#[derive(Clone, Debug, Default)]
pub struct Quoter {
    memory: Option<Memory>,
}

#[derive(Clone, Debug)]
struct Memory {
    pair: [Asset; 2],
    since: Duration,
    /// Whether the logs were searched for pools that no factory or launchpad names.
    widened: bool,
    atlas: Atlas,
    ledger: Option<Ledger>,
    fees: Fees,
    /// Of the last quote: its amount, and what was worth asking for it.
    amount: U256,
    contenders: Vec<Lane>,
    shortlist: Shortlist,
}

/// What the quoters said.
struct Sounding {
    survey: Survey,
    /// `None` if the shares of a split have yet to be quoted.
    samples: Option<Samples>,
    is_held: bool,
}

impl Quoter {
    pub async fn quote<H: Host>(&mut self, rpc: &Rpc<H>, order: &Order) -> Result<Quote, QuoteError> {
        let is_fresh =
            |memory: &Memory| memory.pair == [order.from, order.to] && rpc.now() < memory.since + MEMORY;
        let (chain, memory, sounding) = match self.memory.clone().filter(is_fresh) {
            Some(memory) => refresh(rpc, order, memory).await?,
            None => explore(rpc, order, Leads::default()).await?,
        };
        let memory = self.memory.insert(memory);
        let quote = decide(&chain, order, memory, sounding).await;

        let is_thin = match &quote {
            Ok(quote) => quote.price_impact_bps >= Some(THIN_IMPACT_BPS),
            Err(error) => {
                matches!(error, QuoteError::NoPool(_) | QuoteError::NoRoute { .. } | QuoteError::NoFill(_))
            }
        };
        if !is_thin || std::mem::replace(&mut memory.widened, true) {
            return quote;
        }
        let leads = hidden_leads(&chain, &memory.atlas).await;
        if leads.bases.is_empty() && leads.keys.is_empty() {
            return quote;
        }
        let (chain, wider, sounding) = explore(rpc, order, leads).await?;
        *memory = Memory { widened: true, ..wider };
        decide(&chain, order, memory, sounding).await
    }
}

async fn hidden_leads<H: Host>(chain: &Chain<'_, H>, atlas: &Atlas) -> Leads {
    let mut all = Leads::default();
    for token in [&atlas.token_in, &atlas.token_out].into_iter().filter(|token| !token.known) {
        let (leads, _) = Leads::from_logs(chain, token.address).await;
        all.bases.extend(leads.bases.into_iter().filter(|&base| chain.network().known(base).is_none()));
        all.keys.extend(
            leads.keys.into_iter().filter(|&key| !atlas.pools.iter().any(|hop| hop.tier.key() == Some(key))),
        );
    }
    all
}

async fn explore<'a, H: Host>(
    rpc: &'a Rpc<H>,
    order: &Order,
    leads: Leads,
) -> Result<(Chain<'a, H>, Memory, Sounding), QuoteError> {
    let (scout, pair) = (rpc.scout(), [order.from, order.to]);
    let mut explorer = Explorer::new(rpc.scout(), pair, leads);
    let (pinned, stepped, ()) = join!(Fees::at_latest(rpc), explorer.step(), try_simulating(&scout));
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
            Some((_, earlier)) => Shortlist::of(rpc.network(), &earlier.survey.singles),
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

async fn refresh<'a, H: Host>(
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
    if !is_same && memory.shortlist != Shortlist::of(network, &sounding.survey.singles) {
        sounding.samples = None;
    }
    sounding.survey.worth.gas_price = fees.gas_price();
    Ok((chain, Memory { fees, amount, ..memory }, sounding))
}

fn lanes_of(network: &Network, atlas: &Atlas) -> Vec<Lane> {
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

/// Runs the most promising routes, and presents the best.
async fn decide<H: Host>(
    chain: &Chain<'_, H>,
    order: &Order,
    memory: &mut Memory,
    sounding: Sounding,
) -> Result<Quote, QuoteError> {
    let (network, Sounding { survey, samples, is_held }) = (chain.network(), sounding);
    let Survey { mut singles, worth, contenders } = survey;
    (memory.contenders, memory.shortlist) = (contenders, Shortlist::of(network, &singles));
    let &mut Memory { ref atlas, ref shortlist, ledger, fees, amount, .. } = memory;
    if network.wrapped(atlas.token_in.address) == network.wrapped(atlas.token_out.address) {
        singles = vec![Candidate::default()];
    }

    let trader = order.trader.unwrap_or_else(|| Address::from_word(keccak256(chain.block().hash)));
    let credit = ledger::credit(chain, ledger, atlas.token_in.address, trader, amount);
    let means = if is_held { Means::Held } else { credit.await.map_or(Means::Lacking, Means::Credited) };
    let trial = Trial { chain, fees, atlas, amount, trader, means };
    let presenter = Presenter { trial: &trial, order, worth };
    let run = |routes| {
        trial.run(routes, |reads, route| drop((presenter.facts(reads), presenter.legs(reads, route))))
    };
    let prospect = |route: &Candidate| route.prospect(network, atlas.token_in.address, worth);
    let best_single = singles.first().map(prospect);
    let promising = |samples: Samples| {
        let mut splits = samples.splits(amount, worth);
        splits.retain(|split| Some(prospect(split)) > best_single);
        splits
    };

    let late_samples = async {
        if samples.is_some() { Ok(Samples::default()) } else { shortlist.sample(chain, fees, amount).await }
    };
    let early_splits = samples.clone().map(promising).unwrap_or_default();
    let (mut tried, late_samples) = try_join!(run(heat(network, early_splits, &mut singles)), late_samples)?;
    tried.extend(run(promising(late_samples)).await?);
    for _ in 1..MAX_HEATS {
        if tried.iter().all(|tried| tried.result.is_err()) {
            tried.extend(run(heat(network, Vec::new(), &mut singles)).await?);
        }
    }

    tried.order_by(|tried| Reverse(tried.result.as_ref().ok().map(|fill| fill.net(worth))));
    match &tried[..] {
        [Tried { route, result: Ok(fill) }, losers @ ..] => {
            Ok(chain.settle(|reads| presenter.quote(reads, route, fill, losers)).await?)
        }
        [Tried { result: Err(failure), .. }, ..] => Err(QuoteError::Fails(failure.clone())),
        [] if lanes_of(network, atlas).is_empty() => Err(atlas.why_no_route(network)),
        [] => Err(QuoteError::NoFill(atlas.token_in.amount(amount))),
    }
}

/// Adds the best of `singles` to `routes`. Each router's best goes first, since a token's tax, or a router's
/// gas, can upset the quoters' order.
fn heat(network: &Network, mut routes: Vec<Candidate>, singles: &mut Vec<Candidate>) -> Vec<Candidate> {
    let mut routers = Vec::new();
    let leaders =
        singles.extract_if(.., |single| add_new(&mut routers, &single.router(network).map(|it| it.router())));
    routes.extend(leaders.take(FINALISTS - routes.len()));
    routes.extend(singles.drain(..singles.len().min(FINALISTS - routes.len())));
    routes
}
