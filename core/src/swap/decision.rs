//! Chooses which routes to run, and which of those wins.

use std::cmp::Reverse;

use alloy::primitives::{Address, keccak256};
use futures::try_join;

use super::{
    Order, Quote, QuoteError,
    candidate::Candidate,
    fill::Failure,
    ledger,
    present::Presenter,
    search::{Memory, Sounding, lanes_of},
    split::{Samples, Shortlist},
    survey::Survey,
    trial::{Means, Trial, Tried},
};
use crate::{
    chain::{Chain, Host},
    lean::{OrderBy, add_new},
    network::Network,
};

/// Their simulations fit the ten calls that Base's endpoint takes in a batch.
const FINALISTS: usize = 8;
/// How often further routes are run if all so far have failed.
const MAX_HEATS: usize = 3;

pub(super) async fn decide<H: Host>(
    chain: &Chain<'_, H>,
    order: &Order,
    memory: &mut Memory,
    sounding: Sounding,
) -> Result<Quote, QuoteError> {
    let (network, Sounding { survey, samples, is_held }) = (chain.network(), sounding);
    let Survey { mut singles, worth, contenders } = survey;
    (memory.contenders, memory.shortlist) =
        (contenders, Shortlist::of(network, memory.atlas.token_in.address, &singles));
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
        let mut splits = samples.splits(network, atlas.token_in.address, amount, worth);
        splits.retain(|split| Some(prospect(split)) > best_single);
        splits
    };

    let late_samples = async {
        if samples.is_some() { Ok(Samples::default()) } else { shortlist.sample(chain, fees, amount).await }
    };
    let early_splits = samples.clone().map(promising).unwrap_or_default();
    let (mut tried, late_samples) = try_join!(run(heat(network, early_splits, &mut singles)), late_samples)?;
    tried.extend(run(promising(late_samples)).await?);
    let guarded = tried.iter().filter_map(|tried| guarded(network, tried)).collect();
    tried.extend(run(guarded).await?);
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
        [Tried { result: Err(failure), .. }, ..] => Err(QuoteError::Fails(failure.to_string())),
        [] if lanes_of(network, atlas).is_empty() => Err(atlas.why_no_route(network)),
        [] => Err(QuoteError::NoFill(atlas.token_in.amount(amount))),
    }
}

/// A route that could not be simulated, through a router that can check the trader's balance.
fn guarded(network: &Network, tried: &Tried) -> Option<Candidate> {
    let route = Candidate { by_family: true, ..tried.route.clone() };
    let helps = matches!(tried.result, Err(Failure::Unguarded)) && route.router(network)?.checks_balance();
    helps.then_some(route)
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
