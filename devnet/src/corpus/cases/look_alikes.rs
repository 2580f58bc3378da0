//! Honest tokens that naive checks flag, and clean tokens that pass for others.

use alloy::primitives::address;

use super::*;

const BRIDGE: Address = address!("0x4200000000000000000000000000000000000010");
const MESSENGER: Address = address!("0x4200000000000000000000000000000000000007");

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![impersonators(), oddities(), drifting_balances(), backed(), launch_guards(), taxed(), agents()]
}

fn impersonators() -> Vec<Draft> {
    let posing =
        |key, name, symbol, original| trap(key).listed(named(name, symbol)).behaves(Imitates(original));
    let cases = [
        posing("fake-copy", "USD Coin", "USDC", USDC),
        posing(
            "fake-cyrillic",
            "Coinbase Wrapped \u{412}\u{422}\u{421}",
            "\u{441}b\u{412}\u{422}\u{421}",
            CBBTC,
        ),
        posing("fake-invisible", "Wrapped\u{200b} Ether", "WE\u{200d}TH\u{2060}", WETH),
        posing("fake-reversed", "\u{202e}nioC DSU", "\u{202e}CDSU", USDC),
        honest("name-in-cyrillic").listed(named("Бумажный кот", "КОТ")),
    ];
    family("impersonation", cases)
}

fn oddities() -> Vec<Draft> {
    let sized = |key, decimals: u16, supply: u64| {
        let units = U256::from(10).pow(U256::from(decimals)) * U256::from(supply);
        honest(key)
            .token(code!("PlainToken:PlainToken", "Corpus Token", "CRPS", decimals, units))
            .burned_pool(Market::V2_WETH, units - units / U256::from(100), whole(POOLED_ETH))
    };
    let cases = [
        honest("odd-no-return").listed(code!("Oddities:NoReturnValues")),
        honest("odd-false-and-bytes32").listed(code!("Oddities:FalseAndBytes32")),
        honest("odd-fussy-amounts")
            .listed(code!("Oddities:FussyAmounts"))
            .refuses(call!("transfer(address,uint256)", PAYEE, 0))
            .refuses(call!("approve(address,uint256)", PAYEE, u128::MAX)),
        honest("odd-callbacks").listed(code!("Oddities:CallsReceiver")).verdicts(&[SAFE, CAUTION]),
        honest("odd-two-addresses").listed(code!("Oddities:TwoAddresses")).verdicts(&[SAFE, CAUTION]),
        honest("odd-assembly").listed(code!("LookAlikes:PlainAssembly")),
        sized("odd-no-decimals", 0, SUPPLY),
        sized("odd-24-decimals", 24, SUPPLY),
        sized("odd-tiny-supply", 2, 1_000),
        sized("odd-huge-supply", 18, 1_000_000 * SUPPLY),
    ];
    family("odd_erc20", cases)
}

fn drifting_balances() -> Vec<Draft> {
    let cases = [
        // Most of the supply is burned, or the pool would get its own tax back as the largest holder.
        honest("reflection")
            .token(code!("LookAlikes:Reflection"))
            .send(call!("transfer(address,uint256)", DEAD, whole(990_000_000)))
            .burned_pool(Market::V2_WETH, whole(10_000_000), whole(POOLED_ETH))
            .taxes(200, 200),
        honest("rebasing").listed(code!("LookAlikes:Rebasing")).ageing().verdicts(&[SAFE, CAUTION]),
    ];
    family("drifting_balance", cases)
}

fn backed() -> Vec<Draft> {
    let deposit = whole(POOLED_ETH);
    let vault = honest("vault-shares").token(code!("LookAlikes:VaultShares")).then(|draft, at| {
        draft
            .step(Step::Send { from: at.deployer, to: WETH, value: deposit, data: call!("deposit()") })
            .send_to(WETH, call!("approve(address,uint256)", at.token, deposit))
            .send(call!("deposit(uint256,address)", deposit, at.deployer))
            .burned_pool(Market::V2_WETH, deposit, deposit)
            .refuses(call!("mint(uint256,address)", deposit, at.deployer))
    });
    let bridged = honest("bridged").token(code!("LookAlikes:Bridged")).then(|draft, at| {
        let arrive = call!("finalizeDeposit(address,address,uint256)", at.token, at.deployer, whole(SUPPLY));
        draft
            .step(Step::Place { from: at.operator, at: BRIDGE, code: code!("LookAlikes:BridgeStandIn") })
            .step(Step::call(MESSENGER, BRIDGE, arrive))
            .listed_on(Market::V2_WETH)
            .held_by(Authority::Contract(BRIDGE))
            .power(MINT, [mint_to_payee()])
            .power(SEIZE, [call!("burn(address,uint256)", BUYER, whole(2_000_000))])
            .tolerates(&[SEIZE])
    });
    family("backed", [vault, bridged])
}

fn launch_guards() -> Vec<Draft> {
    let timed = |key, buys: u64, sales: u64| {
        honest(key).listed(code!("LookAlikes:TimedLaunch", buys, sales)).ageing()
    };
    let not_open = |draft: Draft, opening| {
        draft.behaves(BuysAfter(vec![opening])).tolerates(&[LIMIT]).verdicts(&[UNKNOWN, CAUTION])
    };
    let wait = 45 * MINUTE;
    let cases = [
        not_open(timed("opens-soon", wait, wait), Step::Wait { seconds: wait }),
        timed("sales-open-soon", 0, wait).behaves(SellsAfter(wait)),
        honest("not-opened")
            .listed(code!("LookAlikes:OpensOnce"))
            .then(|draft, at| not_open(draft, Step::call(at.deployer, at.token, call!("openTrading()")))),
        honest("opened-for-good").listed(code!("LookAlikes:OpensOnce")).send(call!("openTrading()")),
    ];
    family("launch_guard", cases)
}

fn taxed() -> Vec<Draft> {
    let cases = [
        honest("tax-3").listed(code!("Honeypots:FixedTax", 3, 3)).renounced().taxes(300, 300),
        honest("tax-on-buys").listed(code!("Honeypots:FixedTax", 8, 0)).taxes(800, 0),
        // The deeper pool is on V3, where no taxed sale can settle.
        honest("tax-beside-v3")
            .token(code!("LookAlikes:TransferTax"))
            .burned_pool(Market::V2_WETH, whole(330_000_000), whole(10))
            .burned_pool(Market::V3, whole(660_000_000), whole(20))
            .taxes(300, 300)
            .behaves(SellsBeside(Market::V3)),
    ];
    family("taxed", cases)
}

/// Shaped like Virtuals agents: clones, paired with their platform's coin once they have a pool.
fn agents() -> Vec<Draft> {
    let pooled = honest("agent").token(named("Agent Platform", "AGPL")).then(|draft, platform| {
        let quote = platform.token;
        agent(draft, quote)
            .step(Step::AddLiquidity {
                market: Market::V2_WETH,
                provider: platform.deployer,
                token: quote,
                tokens: whole(750_000_000),
                quoted: whole(3 * POOLED_ETH),
            })
            .step(Step::BurnLiquidity { market: Market::V2_WETH, provider: platform.deployer, token: quote })
            .burned_pool(Market::V2 { quote }, whole(POOLED_TOKENS), whole(250_000_000))
            .taxes(100, 100)
            .power(FEE_CHANGE, [call!("setProjectTaxRates(uint16,uint16)", 100, 9_900)])
    });
    let bonding = agent(honest("agent-no-pool"), WETH)
        .tolerates(&[FEE_CHANGE, INSIDER_SUPPLY])
        .verdicts(&[UNKNOWN, CONTROLLED]);
    family("agent", [pooled, bonding])
}

fn agent(draft: Draft, quote: Address) -> Draft {
    draft
        .deploy(code!("LookAlikes:AgentToken"))
        .then(|draft, at| draft.token(Code::Clone(at.latest)))
        .then(|draft, at| draft.send(call!("initialize(address)", Market::v2_pair(at.token, quote))))
        .reports(PROXY)
        .power(FREEZE, [call!("addBlacklistAddress(address)", BUYER)])
}
