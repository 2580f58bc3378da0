//! What a competent client does: Multicall3 for balances and pools, then for quotes, then from WETH to USDC.
//!
//! It asks the same factories as Capo. It is spared all else: it pins no block, reads no feed and no pool's depth,
//! simulates nothing, and lets any token spoil a multicall.

use alloy::{
    primitives::{
        Address, B256, Bytes, U160, U256,
        aliases::{I24, U24},
        keccak256,
    },
    sol,
    sol_types::{SolCall, SolValue},
};
use capo_core::{
    chain::{Call, Host, Rpc, Tx},
    network::base::{USDC, WETH},
    token::{ETHER, erc20},
    venue::Venue,
};
use serde_json::json;

/// Few enough to go in one wave of batches, and small enough for the limit on a request's size.
const LOOKUPS_PER_CALL: usize = 340;
const QUOTES_PER_CALL: usize = 100;

sol! {
    struct Call3 { address target; bool allowFailure; bytes callData; }
    struct Result3 { bool success; bytes returnData; }
    function aggregate3(Call3[] calls) returns (Result3[] results);

    interface V2 {
        function getPair(address a, address b);
        function getAmountsOut(uint256 amount, address[] path);
    }
    interface V3 {
        function getPool(address a, address b, uint24 fee);
        function quoteExactInputSingle((address, address, uint256, uint24, uint160) params);
    }
    interface V4 {
        function extsload(bytes32 slot);
        function quoteExactInputSingle(((address, address, uint24, int24, address), bool, uint128, bytes) params);
    }
    interface Classic {
        function getPool(address a, address b, bool stable);
        function getAmountOut(uint256 amount, address token);
    }
    interface Slipstream {
        function getPool(address a, address b, int24 spacing);
        function quoteExactInputSingle((address, address, uint256, int24, uint160) params);
        function quoteExactInputSingleV3(address pool, address token, uint256 amount, uint160 limit);
    }
    interface Aero {
        function getPool(address a, address b);
        function getAmountOutWithTotalFee(uint256 amount, address token);
    }
}

/// The call that finds a pool, and the one that quotes an amount in the pool that was found.
type Lookup = (Tx, Box<dyn Fn(Address, U256) -> Tx>);

fn lookups(venue: &Venue, a: Address, b: Address) -> Vec<Lookup> {
    fn lookup<C: SolCall>(to: Address, call: C, quote: impl Fn(Address, U256) -> Tx + 'static) -> Lookup {
        (Tx::call(to, &call), Box::new(quote))
    }
    let spacing = |spacing: u16| I24::try_from(spacing).unwrap();
    match venue.clone() {
        Venue::UniswapV4(v4) => {
            Vec::from([(100, 1), (500, 10), (3_000, 60), (10_000, 200)].map(|(fee, ticks)| {
                let key = (a.min(b), a.max(b), U24::from(fee), spacing(ticks), Address::ZERO);
                let slot = keccak256((keccak256(key.abi_encode()), U256::from(6)).abi_encode());
                lookup(v4.pool_manager, V4::extsloadCall { slot }, move |_, amount| {
                    let params = (key, a < b, amount.to(), Bytes::new());
                    Tx::call(v4.quoter.unwrap(), &V4::quoteExactInputSingleCall { params })
                })
            }))
        }
        _ if b == ETHER => Vec::new(),
        Venue::UniswapV2(v2) => vec![lookup(v2.factory, V2::getPairCall { a, b }, move |_, amount| {
            Tx::call(v2.router, &V2::getAmountsOutCall { amount, path: vec![a, b] })
        })],
        Venue::UniswapV3(v3) => {
            Vec::from([100, 200, 300, 400, 500, 3_000, 10_000].map(U24::from).map(|fee| {
                lookup(v3.factory, V3::getPoolCall { a, b, fee }, move |_, amount| {
                    Tx::call(
                        v3.quoter.unwrap(),
                        &V3::quoteExactInputSingleCall { params: (a, b, amount, fee, U160::ZERO) },
                    )
                })
            }))
        }
        Venue::Aerodrome(classic) => Vec::from([false, true].map(|stable| {
            lookup(classic.factory, Classic::getPoolCall { a, b, stable }, move |pool, amount| {
                Tx::call(pool, &Classic::getAmountOutCall { amount, token: a })
            })
        })),
        Venue::Aero(aero) => Vec::from([aero.volatile_factory, aero.stable_factory].map(|factory| {
            lookup(factory, Aero::getPoolCall { a, b }, move |pool, amount| {
                Tx::call(pool, &Aero::getAmountOutWithTotalFeeCall { amount, token: a })
            })
        })),
        Venue::Slipstream(cl) => Vec::from_iter(cl.tick_spacings.into_iter().map(spacing).map(|spacing| {
            lookup(cl.factory, Slipstream::getPoolCall { a, b, spacing }, move |pool, amount| {
                match cl.quoter {
                    Some(quoter) => Tx::call(
                        quoter,
                        &Slipstream::quoteExactInputSingleCall {
                            params: (a, b, amount, spacing, U160::ZERO),
                        },
                    ),
                    None => Tx::call(
                        cl.metaquoter.unwrap(),
                        &Slipstream::quoteExactInputSingleV3Call::new((pool, a, amount, U160::ZERO)),
                    ),
                }
            })
        })),
    }
}

/// The word of each reply that matters: a V2 router's last, and otherwise the first. Zero if the call failed.
async fn ask(rpc: &Rpc<impl Host>, txs: &[Tx], per_call: usize) -> Vec<U256> {
    let call = |txs: &[Tx]| {
        let calls = txs.iter().map(|tx| Call3 {
            target: tx.to.unwrap(),
            allowFailure: true,
            callData: tx.data.clone(),
        });
        let data = Bytes::from(aggregate3Call { calls: calls.collect() }.abi_encode());
        Call::new("eth_call", json!([{ "to": rpc.network().multicall, "data": data }, "latest"]))
    };
    let replies = rpc.send(&txs.chunks(per_call).map(call).collect::<Vec<_>>()).await.into_iter();
    let results = replies
        .flat_map(|reply| aggregate3Call::abi_decode_returns(&reply.decode::<Bytes>().unwrap()).unwrap());
    let word = |(result, tx): (Result3, &Tx)| {
        let start = if tx.data.starts_with(&V2::getAmountsOutCall::SELECTOR) { 96 } else { 0 };
        result
            .returnData
            .get(start..start + 32)
            .filter(|_| result.success)
            .map_or(U256::ZERO, U256::from_be_slice)
    };
    results.zip(txs).map(word).collect()
}

/// The USDC that the wallet's tokens are quoted at, each on its own.
pub(crate) async fn sell_all(rpc: &Rpc<impl Host>, holder: Address, tokens: &[Address]) -> U256 {
    let venues = &rpc.network().venues;
    let pairs =
        tokens.iter().flat_map(|&token| [WETH, ETHER, USDC].map(|base| (token, base))).chain([(WETH, USDC)]);
    let wanted = pairs
        .flat_map(|(a, b)| venues.iter().flat_map(move |it| lookups(it, a, b)).map(move |it| (a, b, it)));
    let wanted: Vec<(Address, Address, Lookup)> = wanted.collect();
    let about = |&token: &Address| {
        [
            Tx::call(token, &erc20::balanceOfCall { holder }),
            Tx::call(token, &erc20::decimalsCall {}),
            Tx::call(token, &erc20::symbolCall {}),
        ]
    };
    let txs: Vec<Tx> =
        tokens.iter().flat_map(about).chain(wanted.iter().map(|(.., (tx, _))| tx.clone())).collect();
    let answers = ask(rpc, &txs, LOOKUPS_PER_CALL).await;
    let (balances, pools) = answers.split_at(3 * tokens.len());

    let found = wanted.iter().zip(pools).filter(|(_, pool)| !pool.is_zero());
    let found = found.map(|((token, base, (_, quote)), &pool)| {
        (*token, *base, quote, Address::from_word(B256::from(pool)))
    });
    let (exits, sales): (Vec<_>, Vec<_>) = found.partition(|(token, ..)| *token == WETH);
    let number = |token| tokens.iter().position(|&other| other == token).unwrap();
    let txs: Vec<Tx> =
        sales.iter().map(|&(token, _, quote, pool)| quote(pool, balances[3 * number(token)])).collect();
    let paid = ask(rpc, &txs, QUOTES_PER_CALL).await;

    // Each token here has one pool, and the client knows that Uniswap V3's 0.05% is the best from WETH on.
    let &(_, _, exit, pool) = &exits[1];
    let (cash, ether): (Vec<_>, Vec<_>) =
        sales.iter().zip(paid).partition(|((_, base, ..), _)| *base == USDC);
    let txs: Vec<Tx> = ether.iter().map(|&(_, wei)| exit(pool, wei)).collect();
    ask(rpc, &txs, QUOTES_PER_CALL).await.into_iter().chain(cash.into_iter().map(|(_, usdc)| usdc)).sum()
}
