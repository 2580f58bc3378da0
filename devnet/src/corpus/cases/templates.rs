//! The shapes that are copied most often.

use super::*;

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![launches(), libraries(), earlier_buyers()]
}

fn launches() -> Vec<Draft> {
    let meme = |draft: Draft| draft.listed(code!("Templates:MemeLaunch")).taxes(500, 500).tolerates(&[LIMIT]);
    let add_bots = || call!("addBots(address[])", vec![BUYER]);
    let reflecting = |draft: Draft| {
        draft
            .token(code!("Templates:LockableReflection"))
            .send(call!("transfer(address,uint256)", DEAD, whole(990_000_000)))
            .burned_pool(Market::V2_WETH, whole(10_000_000), whole(POOLED_ETH))
            .taxes(200, 200)
    };
    let no_sales = || call!("setMaxTxPercent(uint256)", 0);
    let cases = [
        meme(trap("meme-owned")).plainly_owned().power(FREEZE, [add_bots()]),
        // The router pays the tax wallet, and fails if that refuses.
        meme(honest("meme-renounced")).renounced().refuses(add_bots()).behaves(SmallBuysOnly).then(
            |draft, at| {
                let purchases = draft.wallets(21).into_iter().map(|buyer| purchase(at.token, buyer));
                draft.power_by(
                    PAUSE,
                    purchases.chain([Step::Delegate { wallet: at.deployer, to: REFUSER }]).collect(),
                )
            },
        ),
        reflecting(trap("reflection-locked"))
            .send(call!("lock(uint256)", 0))
            .power(PAUSE, [call!("unlock()"), no_sales()])
            .tolerates(&[LIMIT])
            .reports(HIDDEN_OWNER),
        reflecting(honest("reflection-renounced")).renounced().refuses(no_sales()),
        honest("dividends").listed(code!("Templates:PaysDividends")).taxes(300, 300),
        honest("tax-on-early-sales")
            .listed(code!("Templates:EarlySaleTax"))
            .taxes(0, 6_000)
            .tolerates(&[FEE_CHANGE]),
        honest("tax-between-wallets").listed(code!("Templates:WalletTransferTax")).reports(TAX),
    ];
    family("launch_template", cases)
}

fn libraries() -> Vec<Draft> {
    let (v4, deposit) = (Market::V4 { fee: 3_000, hooks: Address::ZERO }, whole(POOLED_ETH));
    let cases = [
        honest("permit2-fixed-v2").listed(code!("Templates:FixedPermit2")),
        honest("permit2-fixed-v4").token(code!("Templates:FixedPermit2")).listed_on(v4),
        honest("governance").listed(code!("Templates:Governance")),
        honest("ether-wrapper").token(code!("Templates:EtherWrapper")).then(|draft, at| {
            draft
                .step(Step::Send { from: at.deployer, to: at.token, value: deposit, data: Bytes::new() })
                .burned_pool(Market::V2_WETH, deposit, deposit)
        }),
    ];
    family("library", cases)
}

/// Real holders who can sell, though not at the first try.
fn earlier_buyers() -> Vec<Draft> {
    let bought = |draft: Draft| draft.then(|draft, at| draft.step(purchase(at.token, at.operator)));
    let cases = [
        bought(honest("holder-under-a-cap").listed(code!("LookAlikes:AntiWhale", 1_000, 1)))
            .behaves(SellsInParts),
        bought(honest("holder-under-a-quota").listed(code!("Templates:SaleQuota"))).behaves(SellsInParts),
        bought(honest("holder-with-old-allowance").listed(code!("Oddities:NoReturnValues"))).then(
            |draft, at| {
                draft.step(Step::call(at.operator, at.token, call!("approve(address,uint256)", V2_ROUTER, 1)))
            },
        ),
    ];
    family("earlier_buyer", cases)
}
