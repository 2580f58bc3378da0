use std::collections::{BTreeSet, HashMap};

use alloy::primitives::{Address, U256, keccak256};
use capo_core::{
    amount::mul_div_down,
    swap::{Order, QuoteError, WarningKind},
    token::ETHER,
};
use capo_devnet::{Venue, addresses::*};

use super::{
    rivals::Rivals,
    wallet::{Wallet, typed, venues, warnings},
};
use crate::support::{Base, units};

const TRADES: usize = 200;
/// The two sides run the same transactions but for the bytes of a minimum, a deadline and a recipient.
const GAS_NOISE: u64 = 3_000;

/// A token, its decimals, and how many make a million dollars.
type Priced = (Address, u8, u64);
const ETH: Priced = (WETH, 18, 333);
const DOLLAR: Priced = (USDC, 6, 1_000_000);
const BITCOIN: Priced = (CBBTC, 8, 11);
const STABLE: Priced = (DAI, 18, 1_000_000);

/// Further pools, so that every router has rival paths. Each has this many million dollars a side.
const POOLS: [(Venue, Priced, Priced, u64); 14] = [
    (Venue::Slipstream { tick_spacing: 100 }, ETH, DOLLAR, 12),
    (Venue::Slipstream { tick_spacing: 1 }, ETH, DOLLAR, 4),
    (Venue::AeroCl { tick_spacing: 10 }, ETH, DOLLAR, 9),
    (Venue::Aero { stable: false }, ETH, DOLLAR, 8),
    (Venue::UniswapV3 { fee: 100 }, ETH, DOLLAR, 1),
    (Venue::UniswapV3 { fee: 3_000 }, BITCOIN, DOLLAR, 3),
    (Venue::UniswapV4 { fee: 500, tick_spacing: 10 }, BITCOIN, DOLLAR, 2),
    (Venue::Slipstream { tick_spacing: 100 }, BITCOIN, ETH, 5),
    (Venue::Slipstream { tick_spacing: 50 }, BITCOIN, DOLLAR, 4),
    (Venue::AeroCl { tick_spacing: 10 }, BITCOIN, ETH, 3),
    (Venue::Aero { stable: false }, BITCOIN, DOLLAR, 6),
    (Venue::Aero { stable: true }, STABLE, DOLLAR, 2),
    (Venue::UniswapV3 { fee: 100 }, STABLE, DOLLAR, 1),
    (Venue::UniswapV2, STABLE, ETH, 1),
];
const SMALL_TOKENS: [&str; 14] = [
    "aero",
    "zora",
    "honest",
    "honest-v3",
    "honest-aero",
    "honest-v4",
    "honest-v4-weth",
    "honest-slipstream",
    "honest-aero-cl",
    "honest-aero-basic",
    "usdc-paired",
    "tax5",
    "clanker",
    "zora-post",
];

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 += 1;
        (U256::from_be_bytes(keccak256(self.0.to_be_bytes()).0) % U256::from(bound)).to()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

#[tokio::test]
async fn a_quote_is_what_is_executed_and_no_single_path_beats_it() {
    let base = Base::start().await;
    let (chain, wallet) = (base.devnet.chain(), Wallet::with_ether(&base, 900).await);
    let deposit =
        |(token, decimals, count): Priced, millions: u64| (token, units(count * millions, decimals));
    for (venue, a, b, millions) in POOLS {
        chain.add_liquidity(venue, TOKEN_DEPLOYER, deposit(a, millions), deposit(b, millions)).await.unwrap();
    }
    for (token, amount) in [ETH, DOLLAR, BITCOIN, STABLE].map(|token| deposit(token, 1)) {
        wallet.fund(token, amount).await;
    }
    let (large, small) = ([ETHER, WETH, USDC, CBBTC, DAI], SMALL_TOKENS.map(|key| base.devnet.token(key)));
    let rivals =
        Rivals::among(&wallet, &[&large[..], &small, &[base.devnet.token("zora-creator")]].concat()).await;

    let mut dice = Dice(2027);
    let (mut held, mut filled, mut contested, mut seen) = (large.to_vec(), 0, 0, BTreeSet::new());
    while filled < TRADES {
        let from = if dice.below(3) == 0 { dice.pick(&held) } else { dice.pick(&large) };
        let to = if dice.below(5) < 2 { dice.pick(&small) } else { dice.pick(&large) };
        // From about a dollar to a third of a million, and at most a few thousand into a small pool.
        let zeros = if small.contains(&from) {
            0
        } else if small.contains(&to) {
            2 + dice.below(4)
        } else {
            dice.below(6)
        };
        let amount =
            wallet.balance(from).await / U256::from((3 + dice.below(27)) * 10usize.pow(zeros as u32));
        let decimals = match from {
            USDC => 6,
            CBBTC => 8,
            _ => 18,
        };
        let order = wallet.order(&typed(amount, decimals), from, to);
        let mut quote = match wallet
            .ask(&Order { slippage: dice.pick(&["0", "0.5"]).parse().unwrap(), ..order.clone() })
            .await
        {
            Err(QuoteError::SameToken(_)) => continue,
            Err(QuoteError::NoRoute { .. }) => {
                assert!(rivals.paths(from, to, 3).is_empty(), "{order:?}");
                continue;
            }
            other => other.unwrap_or_else(|error| panic!("{error} {order:?}")),
        };
        if warnings(&quote).contains(&WarningKind::BelowOracle) {
            quote = wallet.ask(&Order { slippage: "50".parse().unwrap(), ..order }).await.unwrap();
        }
        let offer = quote.offer.as_ref().unwrap();

        // Gas is priced in the output as the best path from ETH would price it.
        let (mut quoted, yardstick) =
            (HashMap::new(), if from == ETHER || from == WETH { amount } else { units(1, 15) });
        let mut worth = U256::ZERO;
        for path in rivals.paths(WETH, to, if to == small[13] { 4 } else { 2 }) {
            worth = worth.max(Rivals::quote(&wallet, &path, yardstick, &mut quoted).await);
        }
        let in_output = |wei| mul_div_down(wei, worth, yardstick);
        let noise = U256::from(GAS_NOISE) * offer.fees.max_fee_per_gas;
        let (ours, our_cost) = (quote.amount_out, in_output(quote.cost.wei - noise));
        for path in rivals.paths(from, to, 3).iter().filter(|path| !path.is_empty()) {
            if Rivals::quote(&wallet, path, amount, &mut quoted).await + our_cost > ours
                && let Some((theirs, wei)) = rivals.run(&wallet, path, [from, to], amount, offer.fees).await
            {
                assert!(
                    ours + in_output(wei) >= theirs + our_cost,
                    "{theirs} for {wei} wei by {path:#?} beats {quote:#?}"
                );
                contested += 1;
            }
        }

        let executed = wallet.fill(&quote).await;
        // A pool skips its price history when it has already traded in the same second.
        assert!(
            (quote.cost.gas * 3 / 4..quote.cost.gas + 2 * GAS_NOISE).contains(&executed.gas),
            "{} gas for {quote:#?}",
            executed.gas
        );
        held.extend((!held.contains(&to)).then_some(to));
        filled += 1;
        seen.extend(venues(&quote).into_iter().map(str::to_owned));
        seen.extend(
            (quote.route.len() > 1)
                .then(|| format!("a split by {}", offer.steps.last().unwrap().tx.to.unwrap())),
        );
        seen.extend(quote.route.iter().map(|leg| format!("{} hops", leg.hops.len())));
    }

    let splits =
        [UNIVERSAL_ROUTER, SLIPSTREAM_ROUTER, AERO_METAROUTER].map(|router| format!("a split by {router}"));
    let kinds = [
        "Uniswap V2",
        "Uniswap V3",
        "Uniswap V4",
        "Aerodrome",
        "Slipstream",
        "Aero",
        "Aero CL",
        "2 hops",
        "3 hops",
    ];
    for kind in kinds.map(String::from).iter().chain(&splits) {
        assert!(seen.contains(kind), "no trade had {kind}: {seen:?}");
    }
    assert!(contested > 2 * TRADES, "{contested}");
}
