//! What the token check means for a purchase. The token that is sold plays no part, so a sale is never blocked.

use alloy::primitives::Address;

use crate::{
    amount::Figure,
    network::Network,
    safety::{Size, Verdict},
    token::Token,
};

/// How far a trade may be from the size that was checked. A dollar value moves with every quote.
const SIZE_TOLERANCE_BPS: u64 = 1_000;

/// A token to buy, and the size to check it at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purchase {
    pub token: Address,
    known: bool,
    usd: Option<Figure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Open,
    Checking,
    /// Open only once the risk is acknowledged.
    Risky {
        acknowledged: bool,
    },
    Blocked,
}

/// The latest check, and what the user has said about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gate {
    checked: Option<Purchase>,
    /// `None` while the check runs.
    verdict: Option<Verdict>,
    acknowledged: bool,
    /// Only a check that sells one of these clears it, so that a failing check is no way round.
    scams: Vec<Address>,
}

impl Purchase {
    /// `None` for ETH and WETH, which need no check. `usd` is what the trade is worth, if that is known.
    pub fn of(token: &Token, usd: Option<Figure>, network: &Network) -> Option<Self> {
        // A known token's verdict is about its issuer, whatever the size.
        let usd =
            usd.filter(|_| !token.known).map(|usd| usd.significant(2).clamp(1.into(), 100_000_000.into()));
        (network.wrapped(token.address) != network.weth).then_some(Self {
            token: token.address,
            known: token.known,
            usd,
        })
    }

    pub fn size(self) -> Size {
        self.usd.map_or_else(Size::default, Size::Usd)
    }

    /// What one finished check means for it.
    pub fn passage(self, verdict: Verdict) -> Passage {
        let mut gate = Gate::default();
        gate.begin(self);
        gate.finish(verdict);
        gate.passage(Some(self))
    }
}

impl Passage {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Risky { acknowledged: true })
    }
}

impl Gate {
    /// Whether the latest check, finished or not, speaks for `purchase`.
    pub fn covers(&self, purchase: Purchase) -> bool {
        self.checked.is_some_and(|checked| {
            let gap = |usd: Figure| usd.deviation_bps(checked.usd.unwrap_or(100.into()));
            let is_near = |usd| gap(usd).is_some_and(|bps| bps.unsigned_abs() <= SIZE_TOLERANCE_BPS);
            checked.token == purchase.token && purchase.usd.is_none_or(is_near)
        })
    }

    pub fn begin(&mut self, purchase: Purchase) {
        (self.checked, self.verdict, self.acknowledged) = (Some(purchase), None, false);
    }

    /// Ends the latest check. One that failed is `Unknown`.
    pub fn finish(&mut self, verdict: Verdict) {
        let Some(Purchase { token, .. }) = self.checked else { return };
        self.verdict = Some(verdict);
        if verdict != Verdict::Unknown {
            self.scams.retain(|scam| *scam != token);
            self.scams.extend((verdict == Verdict::Scam).then_some(token));
        }
    }

    /// Counts only for the verdict that is on show.
    pub fn acknowledge(&mut self, acknowledged: bool) {
        self.acknowledged = acknowledged && self.verdict.is_some();
    }

    pub fn passage(&self, purchase: Option<Purchase>) -> Passage {
        let Some(purchase) = purchase else { return Passage::Open };
        match self.verdict.filter(|_| self.covers(purchase)) {
            _ if self.scams.contains(&purchase.token) => Passage::Blocked,
            // Known tokens are what people sell for, and a sale must not wait.
            _ if purchase.known => Passage::Open,
            None => Passage::Checking,
            Some(Verdict::Safe | Verdict::Caution) => Passage::Open,
            Some(Verdict::Controlled | Verdict::Unknown) => {
                Passage::Risky { acknowledged: self.acknowledged }
            }
            Some(Verdict::Scam) => Passage::Blocked,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const VERDICTS: [Verdict; 5] =
        [Verdict::Safe, Verdict::Caution, Verdict::Controlled, Verdict::Unknown, Verdict::Scam];
    const UNACKNOWLEDGED: Passage = Passage::Risky { acknowledged: false };

    fn buy(id: u8, known: bool, usd: u64) -> Purchase {
        let token = Token { address: Address::repeat_byte(id), known, ..Token::ether() };
        Purchase::of(&token, Some(usd.into()), &Network::default()).unwrap()
    }

    fn checked(purchase: Purchase, verdict: Verdict) -> Gate {
        let mut gate = Gate::default();
        gate.begin(purchase);
        gate.finish(verdict);
        gate
    }

    #[test]
    fn each_verdict_has_its_passage() {
        use Passage::{Blocked, Open};
        let passages = |purchase| VERDICTS.map(|verdict| checked(purchase, verdict).passage(Some(purchase)));
        assert_eq!(passages(buy(1, false, 50)), [Open, Open, UNACKNOWLEDGED, UNACKNOWLEDGED, Blocked]);
        assert_eq!(passages(buy(1, true, 50)), [Open, Open, Open, Open, Blocked]);
    }

    #[test]
    fn a_scam_can_be_sold_at_once_for_ether_or_a_known_token() {
        let (network, gate) = (Network::default(), checked(buy(1, false, 50), Verdict::Scam));
        let known = |address| Token::from(network.known(address).unwrap());
        for token in [Token::ether(), known(network.weth), known(network.usdc)] {
            assert_eq!(gate.passage(Purchase::of(&token, None, &network)), Passage::Open);
        }
    }

    #[test]
    fn a_check_speaks_for_trades_of_about_its_size() {
        let gate = checked(buy(1, false, 500), Verdict::Safe);
        let passages = [50, 480, 530, 600].map(|usd| gate.passage(Some(buy(1, false, usd))));
        assert_eq!(passages, [Passage::Checking, Passage::Open, Passage::Open, Passage::Checking]);
    }

    #[test]
    fn any_trade_is_checked_at_a_size_that_the_check_takes() {
        for usd in [0, 1, 1_234, u64::MAX] {
            let purchase = buy(1, false, usd);
            assert_eq!(purchase.size().to_string().parse(), Ok(purchase.size()));
            assert!(checked(purchase, Verdict::Safe).covers(purchase));
        }
    }

    #[test]
    fn only_a_check_that_sells_clears_a_scam() {
        let larger = buy(1, false, 5_000);
        let mut gate = checked(buy(1, false, 50), Verdict::Scam);
        gate.begin(larger);
        gate.finish(Verdict::Unknown);
        gate.acknowledge(true);
        assert_eq!(gate.passage(Some(larger)), Passage::Blocked);
        gate.begin(larger);
        gate.finish(Verdict::Caution);
        assert_eq!(gate.passage(Some(larger)), Passage::Open);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_token_passes_only_on_its_own_verdict_and_acknowledgement(
            actions in prop::collection::vec((0..3, 1..3u8, 0..5usize), 0..30),
        ) {
            let mut gate = Gate::default();
            let (mut current, mut verdict, mut acknowledged) = (0, None, false);
            for (action, id, choice) in actions {
                match action {
                    0 => {
                        gate.begin(buy(id, false, 50));
                        (current, verdict, acknowledged) = (id, None, false);
                    }
                    1 if verdict.is_none() && current != 0 => {
                        gate.finish(VERDICTS[choice]);
                        verdict = Some(VERDICTS[choice]);
                    }
                    _ => {
                        gate.acknowledge(true);
                        acknowledged = verdict.is_some();
                    }
                }
                for id in (1..3).filter(|&id| gate.passage(Some(buy(id, false, 50))).is_open()) {
                    prop_assert_eq!(id, current);
                    prop_assert_ne!(verdict, Some(Verdict::Scam));
                    prop_assert!(acknowledged || matches!(verdict, Some(Verdict::Safe | Verdict::Caution)));
                }
            }
        }
    }
}
