//! B20 tokens, which run inside Base's node and in no other EVM.
//!
//! They have no code to search. Every one follows the same standard, so its views tell who governs it, and the
//! node itself runs the trades and the uses of each power.

mod describe;
mod issuer;
mod powers;
mod rules;
mod script;
mod standard;
mod trade;

use alloy::primitives::U256;
use futures::{future::OptionFuture, join};

use super::{
    FindingKind, Severity, Status,
    context::Context,
    draft::Draft,
    history::History,
    liquidity::Deposits,
    section::{Section, Topic},
};
use crate::chain::Host;
use rules::Rules;
use trade::{Outing, Untested};

impl<H: Host> Context<'_, H> {
    pub(super) async fn examine_b20(&self, draft: &Draft<'_>, wei: U256) {
        let unchecked = &Topic::ALL[3..];
        let rules = match self.chain.settle(|reads| Rules::read(reads, self.token.address)).await {
            Ok(Ok(rules)) => rules,
            Ok(Err(unread)) => return draft.skip(unchecked, &format!("No sale was simulated: {unread}.")),
            Err(error) => return draft.skip(unchecked, &Untested::Chain(error).to_string()),
        };
        let code = "It is a B20 token: Base's node runs it by a standard that its issuer cannot change.";
        draft.add([
            Section::new(Topic::Code, Status::Pass, code),
            Section::unknown(Topic::Holders, &"Sales by a B20 token's present holders are not simulated."),
        ]);

        let deepest = self.markets.first();
        let deposits = OptionFuture::from(deepest.map(|market| Deposits::read(self.chain, &market.pool)));
        let (outing, history, deposits) =
            join!(self.trade_b20(draft, &rules, wei), History::read(self.chain, rules.token), deposits);
        draft.set_lacks_logs(history.is_err());
        let powers = async { draft.add([self.b20_powers(&rules, outing.as_ref(), &history).await]) };
        // The local EVM can tell that liquidity is burned. A withdrawal reaches the token, and is a gap.
        let liquidity = async {
            let suspects = history.as_ref().map_or(&[][..], |history| &history.suspects);
            draft.add([match deepest.zip(deposits.as_ref()) {
                Some((market, deposits)) => self.liquidity(market, None, deposits, suspects).await,
                None => Section::unknown(Topic::Liquidity, &"There is no pool."),
            }]);
        };
        join!(powers, liquidity);
    }

    async fn trade_b20(&self, draft: &Draft<'_>, rules: &Rules, wei: U256) -> Option<Outing> {
        let outing = self.outing(rules, wei).await;
        match &outing {
            Ok(outing) => {
                let trial = &outing.trial;
                self.report_figures(draft, trial);
                draft.add([trial.buying(self.token), trial.sending(), outing.selling(self.token)]);
            }
            Err(untested) => {
                draft.skip(&[Topic::Buy, Topic::Transfer], &untested.to_string());
                draft.add([self.untested_sale(rules, untested).await]);
            }
        }
        match outing.as_ref().ok().filter(|outing| !outing.is_ruinous()) {
            Some(outing) => draft.add([outing.selling_later(), outing.others()]),
            None => draft.skip(&[Topic::Later, Topic::Others], "There was no sale to compare with."),
        }
        outing.ok()
    }

    /// Where the node would not simulate, the views can still warn of a trap.
    async fn untested_sale(&self, rules: &Rules, untested: &Untested) -> Section {
        let section = Section::unknown(Topic::Sell, untested);
        let (Untested::Chain(_), Some(market)) = (untested, self.markets.first()) else { return section };
        let Ok(Some(why)) = self.sale_obstacle(rules, &market.pool).await else { return section };
        section.finding(FindingKind::Limit, Severity::Caution, &format!("Its rules forbid a sale: {why}."))
    }
}
