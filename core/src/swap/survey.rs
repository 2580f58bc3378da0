//! What every single path pays for the whole amount.

use std::cmp::Reverse;

use alloy::primitives::{Address, U256, uint};

use super::{
    Fees,
    atlas::Atlas,
    candidate::{Candidate, Strand, Worth},
    lanes::{self, Lane},
    quoters,
};
use crate::{
    amount::{mul_div_down, portion_down},
    chain::{Answer, Chain, ChainError, Host},
    lean::OrderBy,
    network::Network,
};

/// How many ways through a lane are kept at each stage.
const BEAM: usize = 12;
/// What is swapped, in thought, to learn the worth of gas: 0.001 ETH.
const YARDSTICK_WEI: U256 = uint!(1_000_000_000_000_000_U256);
/// A side lane that pays less of the best than this is not asked about the same amount again.
const CONTENDER_BPS: u32 = 9_500;

pub(super) struct Survey {
    /// Best first.
    pub(super) singles: Vec<Candidate>,
    pub(super) worth: Worth,
    /// The lanes that are worth a refresh.
    pub(super) contenders: Vec<Lane>,
}

impl Survey {
    pub(super) async fn take<H: Host>(
        chain: &Chain<'_, H>,
        fees: Fees,
        atlas: &Atlas,
        lanes: &[Lane],
        amount: U256,
    ) -> Result<Self, ChainError> {
        let network = chain.network();
        let (token_in, token_out) = (atlas.token_in.address, atlas.token_out.address);
        let is_ether = |token: Address| network.wrapped(token) == network.weth;
        let mut yardsticks = Vec::new();
        if !is_ether(token_in) && !is_ether(token_out) {
            yardsticks = lanes::between(network, &atlas.pools, network.weth, token_out);
            let shortest = yardsticks.iter().map(|lane| lane.stages.len()).min();
            yardsticks.retain(|lane| lane.is_main(network) || Some(lane.stages.len()) == shortest);
        }

        let sized = lanes
            .iter()
            .map(|lane| (amount, lane))
            .chain(yardsticks.iter().map(|lane| (YARDSTICK_WEI, lane)));
        let questions: Vec<_> =
            sized.map(|(amount, lane)| (amount, lane.stages.iter().map(Vec::as_slice).collect())).collect();
        let answers = quoters::ask(chain, fees, &questions).await?;
        let (answers, measured) = answers.split_at(lanes.len());

        let (wei, units) = match (is_ether(token_in), is_ether(token_out)) {
            (_, true) => (U256::ONE, U256::ONE),
            (true, _) => (amount, most(lanes, answers)),
            _ => (YARDSTICK_WEI, most(&yardsticks, measured)),
        };
        let worth = Worth { wei, units, gas_price: fees.gas_price() };
        let ways = lanes.iter().zip(answers).map(|(lane, answers)| ways(lane, answers, amount, worth));
        Ok(Self::rank(network, token_in, worth, lanes.iter().zip(ways).collect()))
    }

    fn rank(network: &Network, token_in: Address, worth: Worth, lanes: Vec<(&Lane, Vec<Strand>)>) -> Self {
        let best =
            lanes.iter().flat_map(|(_, ways)| ways).map(|way| way.amount_out).max().unwrap_or_default();
        let contends =
            |ways: &[Strand]| ways.iter().any(|way| way.amount_out >= portion_down(best, CONTENDER_BPS));
        let contenders = lanes.iter().filter(|(lane, ways)| lane.is_main(network) || contends(ways));
        let contenders = contenders.map(|&(lane, _)| lane.clone()).collect();

        let singles = lanes
            .into_iter()
            .flat_map(|(_, ways)| ways)
            .map(|way| Candidate { strands: vec![way], by_family: false });
        let mut singles: Vec<_> =
            singles.map(|single| (single.prospect(network, token_in, worth), single)).collect();
        singles.order_by(|&(prospect, _)| Reverse(prospect));
        Self { singles: singles.into_iter().map(|(_, single)| single).collect(), worth, contenders }
    }
}

/// The most that any of the lanes pays.
fn most(lanes: &[Lane], answers: &[Vec<Option<Answer>>]) -> U256 {
    lanes.iter().zip(answers).map(|(lane, answers)| output(lane, answers)).max().unwrap_or_default()
}

fn output(lane: &Lane, answers: &[Option<Answer>]) -> U256 {
    largest(&answers[answers.len() - lane.stages.last().map_or(0, Vec::len)..])
}

fn largest(answers: &[Option<Answer>]) -> U256 {
    answers.iter().flatten().map(|answer| answer.word).max().unwrap_or_default()
}

/// The best ways through a lane. Each stage was asked about the best output of the one before, so a way through
/// a lesser pool is an estimate, and a low one.
fn ways(lane: &Lane, answers: &[Option<Answer>], amount: U256, worth: Worth) -> Vec<Strand> {
    let (last, mut rest) = (output(lane, answers), answers);
    let (mut ways, mut asked) = (vec![Strand::start(amount)], amount);
    for hops in &lane.stages {
        let answers = rest.split_off(..hops.len()).unwrap_or_default();
        let onward = |way: &Strand| {
            let offers = hops.iter().zip(answers);
            offers.filter_map(|(hop, &answer)| way.through(hop, asked, answer?)).collect::<Vec<_>>()
        };
        ways = ways.iter().flat_map(onward).collect();
        asked = largest(answers);
        ways.order_by(|way| Reverse(worth.less_gas(mul_div_down(way.amount_out, last, asked), way.gas)));
        ways.truncate(BEAM);
    }
    ways
}
