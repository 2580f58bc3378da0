//! The graph of the busiest agents, laid out once here so that no browser has to.

use std::{cmp::Reverse, collections::HashMap};

use alloy::primitives::Address;
use capo_core::reputation::{Dossier, Edge, Graph, Market, Node};
use fjadra::{Collide, Link, ManyBody, PositionX, PositionY, SimulationBuilder};

/// As many as a person can read. The rest are counted.
const MAX_NODES: usize = 120;
/// Of each agent's, so that the busiest pairs show and not a thicket.
const EDGES_PER_NODE: usize = 2;

pub(super) struct Agent {
    /// That were paid, either way.
    orders: u64,
    node: Node,
}

impl Agent {
    pub(super) fn of(Dossier { wallet, name, figures, hires, .. }: &Dossier) -> Self {
        let node = Node { wallet: *wallet, name: name.clone(), rating: figures.rating, ..Node::default() };
        Self { orders: figures.cleared + figures.refunded + figures.open + hires, node }
    }
}

/// A node keeps its place from `previous` as far as it can, so that a live graph does not jump.
pub(super) fn busiest(market: &Market<'_>, mut agents: Vec<Agent>, previous: &Graph) -> Graph {
    let all = agents.len();
    agents.sort_by_key(|agent| Reverse(agent.orders));
    agents.truncate(MAX_NODES);
    let most = agents.first().map_or(1, |agent| agent.orders.max(1));
    let sized = |Agent { orders, node }| Node {
        radius: 5 + i32::try_from((400 * orders / most).isqrt()).unwrap_or(0),
        ..node
    };
    let mut nodes = Vec::from_iter(agents.into_iter().map(sized));
    let edges = edges(market, &nodes);
    arrange(&mut nodes, &edges, previous);
    Graph { hidden: (all - nodes.len()) as u64, nodes, edges }
}

fn edges(market: &Market<'_>, nodes: &[Node]) -> Vec<Edge> {
    let places: HashMap<Address, usize> = nodes.iter().map(|node| node.wallet).zip(0..).collect();
    let mut edges = Vec::new();
    for (from, node) in nodes.iter().enumerate() {
        let edge = |it: capo_core::reputation::Partner| {
            Some(Edge { from, to: *places.get(&it.wallet)?, orders: it.orders, is_circular: it.is_circular })
        };
        edges.extend(market.providers_of(node.wallet).into_iter().filter_map(edge));
    }
    edges.sort_by_key(|edge| Reverse(edge.orders));
    let mut drawn = vec![0; nodes.len()];
    edges.retain(|edge| {
        let is_wanted = drawn[edge.from].min(drawn[edge.to]) < EDGES_PER_NODE;
        [edge.from, edge.to].into_iter().for_each(|end| drawn[end] += usize::from(is_wanted));
        is_wanted
    });
    edges
}

fn arrange(nodes: &mut [Node], edges: &[Edge], previous: &Graph) {
    let known =
        HashMap::<Address, [i32; 2]>::from_iter(previous.nodes.iter().map(|it| (it.wallet, [it.x, it.y])));
    let start = |node: &Node| match known.get(&node.wallet) {
        Some(&[x, y]) => fjadra::Node::default().position(x.into(), y.into()),
        None => fjadra::Node::default(),
    };
    let heat = match nodes.iter().filter(|node| !known.contains_key(&node.wallet)).count() {
        0 => 0.01,
        new if 4 * new < nodes.len() => 0.15,
        _ => 1.0,
    };
    let room = Vec::from_iter(nodes.iter().map(|node| f64::from(node.radius + 12)));
    let mut simulation = SimulationBuilder::default()
        .with_alpha(heat)
        .build(nodes.iter().map(start))
        .add_force("link", Link::new(edges.iter().map(|edge| (edge.from, edge.to))).distance(70.0))
        .add_force("charge", ManyBody::new().strength(-160.0))
        .add_force("room", Collide::new().radius(move |place| room[place]))
        .add_force("x", PositionX::new().strength(0.04))
        .add_force("y", PositionY::new().strength(0.12));
    simulation.step();
    for (node, [x, y]) in nodes.iter_mut().zip(simulation.positions()) {
        (node.x, node.y) = (x.round() as i32, y.round() as i32);
    }
}
