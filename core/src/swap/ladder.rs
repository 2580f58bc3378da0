//! What two tokens' pools pay at several sizes, by the quoters' word and along single paths.

use alloy::primitives::{Address, U256};
use futures::try_join;

use super::{
    Fees, QuoteError,
    atlas::{Atlas, Explorer},
    candidate::Strand,
    impact, quoters,
    search::{MAX_EXPLORING_ROUNDS, lanes_of},
    survey::Survey,
};
use crate::{
    chain::{Chain, ChainError, Host},
    lean::join_all,
    price::Leads,
};

pub(crate) struct Ladder<'a, H> {
    chain: &'a Chain<'a, H>,
    fees: Fees,
    atlas: Atlas,
}

/// The best path for one size.
pub(crate) struct Rung {
    pub(crate) amount_out: U256,
    pub(crate) impact_bps: Option<u32>,
    /// Of its pools, in order.
    pub(crate) venues: Vec<String>,
}

impl<'a, H: Host> Ladder<'a, H> {
    pub(crate) async fn between(
        chain: &'a Chain<'a, H>,
        pair: [Address; 2],
        leads: Leads,
    ) -> Result<Self, QuoteError> {
        let mut explorer = Explorer::new(chain.clone(), pair.map(Into::into), leads);
        let exploring = async {
            for _ in 0..MAX_EXPLORING_ROUNDS {
                if !explorer.step().await? {
                    break;
                }
            }
            Ok(())
        };
        let ((_, fees), ()) = try_join!(Fees::pin(chain.rpc(), Some(chain)), exploring)?;
        Ok(Self { chain, fees, atlas: explorer.atlas()?.ok_or(ChainError::TooManyReads)? })
    }

    pub(crate) fn reversed(&self) -> Self {
        let (token_in, token_out) = (self.atlas.token_out.clone(), self.atlas.token_in.clone());
        Self { atlas: Atlas { token_in, token_out, ..self.atlas.clone() }, ..*self }
    }

    /// `None` for an amount that no path can take.
    pub(crate) async fn climb(&self, amounts: &[U256]) -> Result<Vec<Option<Rung>>, ChainError> {
        let Self { chain, fees, atlas } = self;
        let lanes = lanes_of(chain.network(), atlas);
        let mut bests = Vec::new();
        for survey in
            join_all(amounts.iter().map(|&amount| Survey::take(chain, *fees, atlas, &lanes, amount))).await
        {
            let strands = survey?.singles.into_iter().flat_map(|single| single.strands);
            bests.push(strands.max_by_key(|strand| strand.amount_out));
        }
        let sizes = |best: &Strand| [best.amount_in, impact::small_size(best)];
        let paths = bests.iter().flatten().flat_map(|best| sizes(best).map(|size| (size, &best.hops[..])));
        let followed = quoters::follow(chain, *fees, &paths.collect::<Vec<_>>()).await?;
        let mut pairs = followed.as_chunks::<2>().0.iter();
        let rung = |best: &Option<Strand>| {
            let pair = best.as_ref().and_then(|_| pairs.next())?;
            let whole = pair[0].as_ref()?;
            Some(Rung {
                amount_out: whole.amount_out,
                impact_bps: impact::bps(std::slice::from_ref(pair)),
                venues: whole
                    .hops
                    .chunk_by(|a, b| a.venue == b.venue)
                    .map(|hops| hops[0].venue.name().to_owned())
                    .collect(),
            })
        };
        Ok(bests.iter().map(rung).collect())
    }
}
