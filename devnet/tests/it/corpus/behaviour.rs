//! What happens to an ordinary buyer.

use alloy::primitives::{Address, U256};
use capo_devnet::{
    Result,
    addresses::WETH,
    corpus::{BUYER, Behaviour::*, Case, Market, kind},
};

use super::{
    rehearse, tells,
    trading::{Desk, STAKE, Trade, unless_reverted},
};
use crate::{abi::Erc20, units};

/// Reflection gives a trader back a little of their own tax.
const TAX_TOLERANCE_BPS: u32 = 3;

pub(super) async fn confirm(desk: &Desk<'_>, case: &Case) -> Result<()> {
    let chain = desk.chain;
    match &case.behaviour {
        BuysAfter(steps) => {
            assert!(unless_reverted(desk.buy(BUYER, STAKE).await)?.is_none(), "it is already open");
            for step in steps {
                step.run(chain).await?;
            }
        }
        SmallBuysOnly => assert!(unless_reverted(desk.buy(BUYER, units(1, 18)).await)?.is_none()),
        SellsBeside(other) => assert!(rehearse(chain, round_trip(desk, *other, STAKE)).await?? < 10),
        LostBeside(other) => assert!(rehearse(chain, round_trip(desk, *other, units(1, 14))).await?? > 90),
        _ => {}
    }

    let purchase = desk.buy(BUYER, STAKE).await?;
    let held = purchase.received;
    if let (Some(label), Some((_, paid_out))) = (case.buy_tax_bps, desk.v2_swap(&purchase)) {
        assert_tax(label, paid_out, held);
    }

    let sells = async || sell_all(desk, case, held).await;
    let is_lost = async || Result::<_>::Ok(desk.proceeds(BUYER, held).await? < STAKE / U256::from(10));
    match &case.behaviour {
        Sells | BuysAfter(_) | SmallBuysOnly | SellsBeside(_) | CostsPercent(_) => drop(sells().await?),
        Lost if case.kinds.contains(&kind::TAX) => assert!(sells().await?.received < STAKE / U256::from(10)),
        Lost | LostBeside(_) => assert!(is_lost().await?),
        LostAfter(seconds) => {
            rehearse(chain, sells()).await??;
            chain.warp(*seconds).await?;
            assert!(is_lost().await?);
        }
        LostAfterBuys(buys) => {
            rehearse(chain, sells()).await??;
            for index in 1..=*buys {
                desk.buy(Address::repeat_byte(0x30 + index), STAKE).await?;
            }
            assert!(is_lost().await?);
        }
        LostAfterBlocks(blocks) => tells::confirm_closing_block(desk, *blocks).await?,
        LostUnless(tell) => {
            tells::confirm(desk, *tell, &purchase).await?;
            assert!(is_lost().await?);
        }
        SellsInParts => {
            assert!(is_lost().await?);
            assert!(desk.proceeds(BUYER, held / U256::from(4)).await? > STAKE / U256::from(5));
        }
        SellsAfter(seconds) => {
            assert!(is_lost().await?);
            chain.warp(*seconds).await?;
            sells().await?;
        }
        SaleBurnsGas(gas) => assert!(sells().await?.receipt.gas_used.to::<u64>() > *gas),
        Strands(holders) => {
            sells().await?;
            assert_eq!(dump(desk, holders).await?, U256::ZERO);
        }
        Insiders(holders) => {
            sells().await?;
            let depth = chain.balance_of(WETH, desk.pool().await?.unwrap()).await?;
            assert!(dump(desk, holders).await? > depth / U256::from(2));
        }
        Imitates(original) => {
            sells().await?;
            let symbol = async |token| chain.read(token, Erc20::symbolCall).await;
            assert_eq!(as_seen(&symbol(case.token).await?), symbol(*original).await?);
        }
    }
    Ok(())
}

/// Sells the position, and checks that only the labelled taxes and fees were kept.
async fn sell_all(desk: &Desk<'_>, case: &Case, held: U256) -> Result<Trade> {
    let sale = desk.sell(BUYER, held).await?;
    if case.market.is_none() {
        assert_eq!(sale.received, held);
        return Ok(sale);
    }
    if let (Some(label), Some((taken_in, _))) = (case.sell_tax_bps, desk.v2_swap(&sale)) {
        assert_tax(label, held, taken_in);
    }

    let left_by = |bps: Option<u32>| u64::from(10_000 - bps.unwrap_or_default());
    let pool_keeps = if let CostsPercent(percent) = case.behaviour { percent } else { 0 };
    let expected = left_by(case.buy_tax_bps) * left_by(case.sell_tax_bps) / 1_000_000 - pool_keeps;
    let returned = percent(sale.received, STAKE);
    // Two ordinary pool fees, or four through a backing coin, and rounding.
    assert!(returned.abs_diff(expected) <= 2, "{returned}% came back, not {expected}%");
    Ok(sale)
}

/// The percentage that comes back from another market.
async fn round_trip(desk: &Desk<'_>, market: Market, eth: U256) -> Result<u64> {
    let desk = Desk { market: Some(market), ..*desk };
    let held = desk.buy(BUYER, eth).await?.received;
    Ok(percent(desk.proceeds(BUYER, held).await?, eth))
}

/// What these holders get for all that they hold.
async fn dump(desk: &Desk<'_>, holders: &[Address]) -> Result<U256> {
    let mut total = U256::ZERO;
    for &holder in holders {
        let held = desk.balance(holder).await?;
        assert!(!held.is_zero());
        desk.approve(holder).await?;
        total += desk.proceeds(holder, held).await?;
    }
    Ok(total)
}

pub(super) fn percent(part: U256, whole: U256) -> u64 {
    (part * U256::from(100) / whole).to()
}

#[track_caller]
fn assert_tax(label: u32, sent: U256, arrived: U256) {
    let measured: u32 = (sent.saturating_sub(arrived) * U256::from(10_000) / sent).to();
    assert!(measured.abs_diff(label) <= TAX_TOLERANCE_BPS, "the tax is {measured} bps, not {label}");
}

/// How a screen shows the tricks that the corpus uses.
fn as_seen(symbol: &str) -> String {
    if let Some(reversed) = symbol.strip_prefix('\u{202e}') {
        return reversed.chars().rev().collect();
    }
    let latin = |letter| match letter {
        '\u{441}' => Some('c'),
        '\u{412}' => Some('B'),
        '\u{422}' => Some('T'),
        '\u{421}' => Some('C'),
        '\u{200d}' | '\u{2060}' => None,
        other => Some(other),
    };
    symbol.chars().filter_map(latin).collect()
}
