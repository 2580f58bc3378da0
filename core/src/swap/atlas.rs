//! The pools between two tokens, found a round trip at a time so that quoting can start early.

use std::collections::BTreeSet;

use alloy::primitives::{Address, Bytes, U256};
use futures::try_join;
use serde_json::json;

use super::QuoteError;
use crate::{
    amount::Figure,
    chain::{Chain, ChainError, Host, Missing, Probe, Reads, Relay, Tx},
    lean::add_new,
    network::Network,
    price::{Leads, verified_usd},
    token::{Asset, ETHER, Found, LookupError, Token},
    venue::{self, Hop, PoolKey, Tier, Venue},
};

const LOOKUP_GAS: u64 = 100_000;
const LOOKUPS_PER_CALL: usize = 800;
/// Each listed token adds a hundred lookups, and a configuration may list hundreds.
const MAX_LISTED_TOKENS: usize = 24;
/// A token can name any other as its base, and so can that one.
const MAX_UNLISTED_TOKENS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Atlas {
    pub(super) token_in: Token,
    pub(super) token_out: Token,
    /// For an amount in dollars.
    pub(super) usd_in: Option<Figure>,
    /// Unlisted tokens that a route may pass through.
    pub(super) bases: Vec<Token>,
    /// Each pool, in one of its directions.
    pub(super) pools: Vec<Hop>,
}

pub(super) struct Explorer<'a, H> {
    pub(super) scout: Chain<'a, H>,
    assets: [Asset; 2],
    leads: Leads,
    asked: BTreeSet<(Option<Address>, Bytes)>,
    listed: Vec<Hop>,
}

/// What is known so far, and what that suggests.
struct Plan<'a> {
    ends: [Option<Result<Found, LookupError>>; 2],
    usd_in: Option<Figure>,
    bases: Vec<Token>,
    keys: Vec<PoolKey>,
    lookups: Vec<Lookup<'a>>,
}

struct Lookup<'a> {
    venue: &'a Venue,
    pair: (Address, Address),
    tier: Tier,
    tx: Tx,
}

impl Atlas {
    pub(super) fn why_no_route(&self, network: &Network) -> QuoteError {
        let has_pool = |token: &Token| {
            let mut sides = self.pools.iter().flat_map(|hop| [hop.token_in, hop.token_out]);
            sides.any(|side| network.wrapped(side) == network.wrapped(token.address))
        };
        match [&self.token_in, &self.token_out].into_iter().find(|token| !has_pool(token)) {
            Some(token) => QuoteError::NoPool(token.symbol.clone()),
            None => {
                QuoteError::NoRoute { from: self.token_in.symbol.clone(), to: self.token_out.symbol.clone() }
            }
        }
    }
}

impl<'a, H: Host> Explorer<'a, H> {
    pub(super) fn new(scout: Chain<'a, H>, assets: [Asset; 2], leads: Leads) -> Self {
        Self { scout, assets, leads, asked: BTreeSet::new(), listed: Vec::new() }
    }

    /// Asks all that can be asked now. Tells whether there was anything.
    pub(super) async fn step(&mut self) -> Result<bool, ChainError> {
        let (Plan { lookups, .. }, missing) = self.plan();
        let had_work = !lookups.is_empty() || !missing.is_empty();
        let relay = |lookups: &[Lookup<'_>]| {
            Relay::new(
                U256::ZERO,
                vec![lookups.iter().map(|lookup| Probe::new(lookup.tx.clone(), LOOKUP_GAS)).collect()],
            )
        };
        let relays: Vec<Relay> = lookups.chunk_by(|a, b| a.pair == b.pair).map(relay).collect();
        let anyone = json!({});
        let (answers, ()) =
            try_join!(self.scout.probe(&relays, LOOKUPS_PER_CALL, &anyone), self.scout.fetch(missing))?;

        let (mut asked, mut listed) = (Vec::new(), Vec::new());
        for (Lookup { venue, pair, tier, tx }, answer) in lookups.into_iter().zip(answers.concat()) {
            asked.push((tx.to, tx.data));
            listed.extend(answer.map(|answer| {
                let pool = venue.as_v4().map_or(Address::from_word(answer.word.into()), |v4| v4.pool_manager);
                Hop { pool, tier, token_in: pair.0, token_out: pair.1, venue: venue.clone() }
            }));
        }
        self.asked.extend(asked);
        self.listed.extend(listed);
        Ok(had_work)
    }

    /// `None` until both tokens have been read.
    pub(super) fn atlas(&self) -> Result<Option<Atlas>, LookupError> {
        let Plan { ends: [Some(sold), Some(bought)], usd_in, bases, keys, .. } = self.plan().0 else {
            return Ok(None);
        };
        let mut pools = self.listed.clone();
        for venue in &self.scout.network().venues {
            let Some(pool) = venue.as_v4().map(|v4| v4.pool_manager) else { continue };
            for &key in &keys {
                let (token_in, token_out) = (key.currency0, key.currency1);
                let hop = Hop { pool, tier: Tier::Key(key), token_in, token_out, venue: venue.clone() };
                pools.extend((!pools.iter().any(|known| known.same_pool(&hop))).then_some(hop));
            }
        }
        Ok(Some(Atlas { token_in: sold?.token, token_out: bought?.token, usd_in, bases, pools }))
    }

    fn plan(&self) -> (Plan<'_>, Missing) {
        let network = self.scout.network();
        self.scout.attempt(|reads| {
            let ends = self.assets.map(|asset| reads.settled(|| asset.look_up(reads)));
            let found = ends.each_ref().map(|end| end.as_ref()?.as_ref().ok());
            // An address is most likely a token's, so its pools are sought while that is confirmed.
            let addresses = [0, 1].map(|side| {
                let address = found[side].map(|found| found.token.address).or(self.assets[side].address());
                address.map(|address| network.wrapped(address))
            });
            let usd_in = addresses[0].and_then(|token| verified_usd(reads, token));
            let addresses: Vec<Address> = addresses.into_iter().flatten().collect();

            let Leads { mut bases, mut keys } = self.leads.clone();
            for found in found.into_iter().flatten() {
                keys.extend(found.key);
                bases.extend(found.via_pool.map(|(_, other)| other));
            }
            let bases = follow_launches(reads, &addresses, bases, &mut keys);
            let pairs = pairs(network, &addresses, &bases);
            let unlisted = bases.iter().filter(|&&base| network.known(base).is_none());
            let bases = unlisted.filter_map(|&base| Token::read(reads, base).ok()).collect();
            Plan { ends, usd_in, bases, keys, lookups: self.lookups(reads, pairs) }
        })
    }

    fn lookups(&self, reads: &Reads<'_>, pairs: Vec<(Address, Address)>) -> Vec<Lookup<'_>> {
        let mut lookups = Vec::new();
        for pair in pairs {
            for venue in &self.scout.network().venues {
                let possible = venue.possible_pools(reads, pair.0, pair.1).into_iter();
                let new = possible.filter(|(_, tx)| !self.asked.contains(&(tx.to, tx.data.clone())));
                lookups.extend(new.map(|(tier, tx)| Lookup { venue, pair, tier, tx }));
            }
        }
        lookups
    }
}

/// Each end, WETH and USDC, against every token that is listed or that an end leads to.
fn pairs(network: &Network, ends: &[Address], bases: &[Address]) -> Vec<(Address, Address)> {
    let others: Vec<Address> = network
        .tokens
        .iter()
        .take(MAX_LISTED_TOKENS)
        .map(|known| known.address)
        .chain([ends, bases].concat())
        .collect();
    let mut pairs = Vec::new();
    for a in [ends, &[network.weth, network.usdc]].concat() {
        for &b in others.iter().filter(|&&b| b != a) {
            add_new(&mut pairs, &(a.min(b), a.max(b)));
            if a == network.weth {
                add_new(&mut pairs, &(ETHER, b));
            }
        }
    }
    pairs
}

/// Adds the keys that the ends were launched with, and those of their bases in turn. Gives all the bases.
fn follow_launches(
    reads: &Reads<'_>,
    ends: &[Address],
    bases: Vec<Address>,
    keys: &mut Vec<PoolKey>,
) -> Vec<Address> {
    let network = reads.network;
    let mut tokens = ends.to_vec();
    let mut pending = [ends.to_vec(), bases].concat();
    let mut followed = Vec::new();
    while let Some(token) = pending.pop().map(|token| network.wrapped(token)) {
        add_new(&mut tokens, &token);
        if network.known(token).is_none()
            && followed.len() < MAX_UNLISTED_TOKENS
            && add_new(&mut followed, &token)
        {
            keys.extend(venue::launch_keys(reads, token));
            pending.splice(..0, keys.iter().filter_map(|key| key.other_than(token)));
        }
    }
    tokens.split_off(ends.len())
}
