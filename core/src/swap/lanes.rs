//! The ways from one token to another that a single router can take.

use alloy::primitives::Address;

use crate::{
    lean::{OrderBy, add_new},
    network::Network,
    venue::{Hop, Venue},
};

/// From a token through WETH, USDC and ZORA to a creator's coin, and on to one of their posts.
const MAX_HOPS: usize = 5;
const MAX_LANES_PER_ROUTER: usize = 48;

/// A sequence of tokens, with the pools that join each to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Lane {
    pub(super) stages: Vec<Vec<Hop>>,
}

impl Lane {
    /// Whether it passes through nothing but WETH and USDC.
    pub(super) fn is_main(&self, network: &Network) -> bool {
        self.stages.iter().skip(1).flatten().all(|hop| network.is_hub(hop.token_in))
    }
}

/// Every way of up to three hops that leaves WETH and USDC at most once. A longer one leaves them only to approach
/// an unlisted end, such as a coin that is backed by another.
pub(super) fn between(network: &Network, pools: &[Hop], from: Address, to: Address) -> Vec<Lane> {
    let (from, to) = (network.wrapped(from), network.wrapped(to));
    let is_aside = |token: &&Address| !network.is_hub(**token);
    let is_sensible = |tokens: &Vec<Address>| {
        let between = &tokens[1..tokens.len() - 1];
        let aside = between.iter().filter(is_aside).count();
        let leaving =
            if network.known(from).is_some() { 0 } else { between.iter().take_while(is_aside).count() };
        let arriving =
            if network.known(to).is_some() { 0 } else { between.iter().rev().take_while(is_aside).count() };
        (between.len() <= 2 && aside <= 1) || aside <= leaving + arriving
    };

    let mut lanes = Vec::new();
    for family in &network.venues {
        let graph = Graph::of(network, pools, family);
        let mut ways = Vec::new();
        graph.walk(&mut vec![from], to, &mut ways);
        ways.retain(is_sensible);
        ways.order_by(Vec::len);
        lanes.extend(ways.iter().take(MAX_LANES_PER_ROUTER).map(|tokens| graph.lane(tokens)));
    }
    lanes
}

/// The pools of one family of venues, in both directions, with ETH and WETH as one token.
struct Graph {
    hops: Vec<((Address, Address), Hop)>,
    edges: Vec<(Address, Address)>,
}

impl Graph {
    fn of(network: &Network, pools: &[Hop], family: &Venue) -> Self {
        let mut graph = Self { hops: Vec::new(), edges: Vec::new() };
        let usable = pools.iter().filter(|hop| hop.venue.family(network) == family && hop.has_quoter());
        for hop in usable.flat_map(|hop| [hop.clone(), hop.reversed()]) {
            let edge = (network.wrapped(hop.token_in), network.wrapped(hop.token_out));
            add_new(&mut graph.edges, &edge);
            graph.hops.push((edge, hop));
        }
        graph
    }

    fn walk(&self, way: &mut Vec<Address>, goal: Address, ways: &mut Vec<Vec<Address>>) {
        for &(from, to) in &self.edges {
            if way.last() == Some(&from) && !way.contains(&to) {
                way.push(to);
                if to == goal {
                    ways.push(way.clone());
                } else if way.len() <= MAX_HOPS {
                    self.walk(way, goal, ways);
                }
                way.pop();
            }
        }
    }

    fn lane(&self, tokens: &[Address]) -> Lane {
        let stage = |pair: &[Address]| {
            let joining = self.hops.iter().filter(|(edge, _)| *edge == (pair[0], pair[1]));
            joining.map(|(_, hop)| hop.clone()).collect()
        };
        Lane { stages: tokens.windows(2).map(stage).collect() }
    }
}
