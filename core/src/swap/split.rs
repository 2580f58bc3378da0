//! Shares an amount among paths that one router can take together.

use alloy::primitives::{Address, I256, U256};

use super::{
    Fees,
    candidate::{Candidate, Strand, Worth},
    quoters,
};
use crate::{
    amount::mul_div_down,
    chain::{Chain, ChainError, Host},
    network::Network,
    venue::{Hop, Venue},
};

/// A share is a whole number of twentieths.
const PARTS: usize = 20;
/// The most that each of a router's paths is tried with, from its best path on.
const MAX_SHARES: [usize; 5] = [19, 14, 10, 8, 6];
const MAX_ROUTERS: usize = 2;

/// For the most promising routers, their best paths that share no pool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Shortlist(Vec<Vec<Vec<Hop>>>);

/// For each router and each of its paths, what one part pays, then two, and so on.
#[derive(Clone, Default)]
pub(super) struct Samples(Vec<Vec<Vec<Option<Strand>>>>);

impl Shortlist {
    /// `singles` are best first.
    pub(super) fn of(network: &Network, token_in: Address, singles: &[Candidate]) -> Self {
        let mut routers: Vec<(&Venue, Vec<Vec<Hop>>)> = Vec::new();
        for strand in singles.iter().flat_map(|single| &single.strands) {
            let family = strand.hops[0].venue.family(network);
            match routers.iter_mut().find(|(router, _)| *router == family) {
                Some((_, paths))
                    if paths.len() < MAX_SHARES.len()
                        && !paths.iter().any(|path| strand.shares_a_pool(path)) =>
                {
                    paths.push(strand.hops.clone());
                }
                None if family.splits(token_in) => routers.push((family, vec![strand.hops.clone()])),
                _ => {}
            }
        }
        let splittable = routers.into_iter().map(|(_, paths)| paths).filter(|paths| paths.len() > 1);
        Self(splittable.take(MAX_ROUTERS).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) async fn sample<H: Host>(
        &self,
        chain: &Chain<'_, H>,
        fees: Fees,
        amount: U256,
    ) -> Result<Samples, ChainError> {
        let mut questions = Vec::new();
        for (path, most) in self.0.iter().flat_map(|paths| paths.iter().zip(MAX_SHARES)) {
            let share = |parts| mul_div_down(amount, U256::from(parts), U256::from(PARTS));
            questions.extend((1..=most).map(|parts| (share(parts), &path[..])));
        }
        let mut strands = quoters::follow(chain, fees, &questions).await?.into_iter();
        let router = |paths: &Vec<_>| {
            MAX_SHARES[..paths.len()].iter().map(|&most| strands.by_ref().take(most).collect()).collect()
        };
        Ok(Samples(self.0.iter().map(router).collect()))
    }
}

impl Samples {
    /// Each router's best split of `amount`.
    pub(super) fn splits(
        &self,
        network: &Network,
        token_in: Address,
        amount: U256,
        worth: Worth,
    ) -> Vec<Candidate> {
        let value = |strand: &Option<Strand>| strand.as_ref().map(|it| worth.less_gas(it.amount_out, it.gas));
        let split = |paths: &Vec<Vec<Option<Strand>>>| {
            let shares =
                allot(&paths.iter().map(|samples| samples.iter().map(value).collect()).collect::<Vec<_>>())?;
            let chosen = paths
                .iter()
                .zip(shares)
                .filter_map(|(samples, parts)| samples[parts.checked_sub(1)?].clone());
            let mut strands: Vec<Strand> = chosen.collect();
            let rounded_off = strands.iter().fold(amount, |rest, strand| rest - strand.amount_in);
            strands[0].amount_in += rounded_off;
            let mut split = Candidate { strands, by_family: false };
            split.by_family = !split.router(network)?.splits(token_in);
            Some(split)
        };
        self.0.iter().filter_map(split).collect()
    }
}

/// How many of the [`PARTS`] each path should take, where `values[path][n - 1]` is what `n` are worth on it.
fn allot(values: &[Vec<Option<I256>>]) -> Option<Vec<usize>> {
    // For each number of parts, the best that the paths so far can do with it.
    let mut best: Vec<Option<(I256, Vec<usize>)>> = vec![None; PARTS + 1];
    best[0] = Some((I256::ZERO, Vec::new()));
    for path in values {
        let best_with = |total: usize| {
            let options = (0..=total.min(path.len())).filter_map(|parts| {
                let value = if parts == 0 { I256::ZERO } else { path[parts - 1]? };
                let (before, shares) = best[total - parts].as_ref()?;
                Some((before.saturating_add(value), parts, shares))
            });
            let (value, parts, shares) = options.max_by_key(|&(value, ..)| value)?;
            Some((value, [shares, &[parts][..]].concat()))
        };
        best = (0..=PARTS).map(best_with).collect();
    }
    Some(best.pop()??.1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn any_path() -> impl Strategy<Value = Vec<Option<I256>>> {
        let value = proptest::option::weighted(0.8, (-50..1_000i32).prop_map(I256::unchecked_from));
        proptest::collection::vec(value, 0..PARTS)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_other_allotment_is_worth_more(paths in [any_path(), any_path(), any_path()]) {
            let worth = |shares: &[usize]| -> Option<I256> {
                let value = |(path, &parts): (&Vec<Option<I256>>, &usize)| if parts == 0 { Some(I256::ZERO) } else { *path.get(parts - 1)? };
                paths.iter().zip(shares).map(value).sum()
            };
            let every = (0..=PARTS).flat_map(|a| (0..=PARTS - a).map(move |b| [a, b, PARTS - a - b]));
            let chosen = allot(&paths);
            prop_assert!(chosen.iter().all(|shares| shares.iter().sum::<usize>() == PARTS));
            prop_assert_eq!(chosen.and_then(|shares| worth(&shares)), every.filter_map(|shares| worth(&shares)).max());
        }
    }
}
