use std::{cell::Cell, time::Duration};

use capo::host::NativeHost;
use capo_core::{
    chain::{Host, HttpReply, Rpc, TransportError},
    network::Network,
    swap::{Order, Quoter, prepare},
    token::ETHER,
};
use capo_devnet::{Fault, Lag, Overrides, Policy, Schedule, addresses::*};

use super::wallet::Wallet;
use crate::support::{Base, rpc, units};

/// Counts the longest chain of requests in which each waited for the one before.
struct Counting<'a> {
    host: NativeHost,
    round_trips: &'a Cell<u32>,
}

impl Host for Counting<'_> {
    async fn post(&self, url: &str, body: String) -> Result<HttpReply, TransportError> {
        let depth = self.round_trips.get() + 1;
        // Lets the requests that leave with this one leave first.
        tokio::task::yield_now().await;
        let reply = self.host.post(url, body).await;
        self.round_trips.set(self.round_trips.get().max(depth));
        reply
    }

    async fn sleep(&self, duration: Duration) {
        self.host.sleep(duration).await;
    }

    fn now(&self) -> Duration {
        self.host.now()
    }
}

#[tokio::test]
async fn a_quote_takes_four_round_trips_cold_and_two_on_refresh() {
    let base = Base::start().await;
    let (wallet, token) = (Wallet::with_ether(&base, 5).await, |key| base.devnet.token(key));
    base.devnet.stop_heartbeat();
    for simulate in [true, false] {
        let proxy = base.devnet.proxy(Policy { simulate, ..Policy::base_public() }).await;
        for (amount, from, to) in [
            ("1", ETHER, USDC),
            ("500000", USDC, ETHER),
            ("$50", CBBTC, DAI),
            ("1000", token("tax5"), token("honest-v4")),
            ("0.1", ETHER, token("clanker")),
            ("10", token("usdc-paired"), token("zora-creator")),
            ("1000", token("zora-post"), token("honest-v3")),
        ] {
            let round_trips = Cell::new(0);
            let network = Network { rpc_urls: vec![proxy.url().into()], ..Network::default() };
            let rpc =
                Rpc::new(Counting { host: NativeHost::new().unwrap(), round_trips: &round_trips }, &network)
                    .unwrap();
            let (mut quoter, order) = (Quoter::default(), wallet.order(amount, from, to));
            let cold = (quoter.quote(&rpc, &order).await, round_trips.take());
            let refreshed = (quoter.quote(&rpc, &order).await, round_trips.take());
            assert!(cold.1 <= 4 && refreshed.1 <= 2, "{} and {} for {order:?}", cold.1, refreshed.1);
            if from != CBBTC {
                assert!(cold.0.as_ref().unwrap().simulated);
            }
            assert_eq!(
                cold.0.map(|quote| (quote.amount_out, quote.route)),
                refreshed.0.map(|quote| (quote.amount_out, quote.route))
            );
        }
    }
}

#[tokio::test]
async fn a_refresh_follows_the_market_and_the_amount() {
    let base = Base::start().await;
    let (wallet, rpc, mut quoter) = (Wallet::with_ether(&base, 200).await, base.rpc(), Quoter::default());
    for amount in ["0.001", "60", "60", "0.5"] {
        let order = Order { slippage: "5".parse().unwrap(), ..wallet.order(amount, ETHER, USDC) };
        let quote = quoter.quote(&rpc, &order).await.unwrap();
        assert_eq!(quote.amount_out, wallet.ask(&order).await.unwrap().amount_out, "{amount}");
        wallet.fill(&quote).await;
    }
}

#[tokio::test]
async fn the_quote_is_exact_whatever_the_endpoint_lacks() {
    let base = Base::start().await;
    let (wallet, taxed) = (Wallet::with_ether(&base, 500).await, base.devnet.token("tax5"));
    wallet.fund(USDC, units(1_000_000, 6)).await;
    for (simulate, overrides) in [
        (true, Overrides::Refused),
        (false, Overrides::Honoured),
        (false, Overrides::Refused),
        (false, Overrides::Ignored),
    ] {
        let proxy = base
            .devnet
            .proxy(Policy { simulate, overrides, access_lists: false, ..Policy::base_public() })
            .await;
        for (amount, from, to) in [("0.5", ETHER, taxed), ("1000", taxed, ETHER), ("200000", USDC, ETHER)] {
            let rpc = rpc(&[proxy.url()]);
            let order = Order { slippage: "10".parse().unwrap(), ..wallet.order(amount, from, to) };
            let anyone =
                Quoter::default().quote(&rpc, &Order { trader: None, ..order.clone() }).await.unwrap();
            let quote = Quoter::default().quote(&rpc, &order).await.unwrap();
            assert!(
                quote.simulated && anyone.simulated && anyone.tax_bps == quote.tax_bps,
                "{overrides:?} {quote:#?}"
            );
            let offer = quote.offer.as_ref().unwrap();
            let executed = wallet.send_all(offer, &prepare(&rpc, offer).await.unwrap()).await.unwrap();
            assert_eq!(executed.received, quote.amount_out, "{simulate} {overrides:?}");
        }
    }
}

#[tokio::test]
async fn a_flaky_endpoint_gives_the_same_quote() {
    let base = Base::start().await;
    let wallet = Wallet::with_ether(&base, 5).await;
    let order = wallet.order("300000", USDC, ETHER);
    let expected = wallet.ask(&order).await.unwrap();
    let faults =
        [Fault::BadGateway, Fault::Garbage, Fault::Throttle, Fault::ShuffledBatch].into_iter().zip(1..);
    let faults = faults.map(|(fault, seed)| (fault, Schedule::Random { percent: 8, seed })).collect();
    let lag = Some(Lag { blocks: 1, when: Schedule::EveryNth(4) });
    let proxy = base.devnet.proxy(Policy { faults, lag, ..Policy::base_public() }).await;
    let quote = Quoter::default().quote(&rpc(&[proxy.url()]), &order).await.unwrap();
    assert_eq!((quote.amount_out, quote.route), (expected.amount_out, expected.route));
}
