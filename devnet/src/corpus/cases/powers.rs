//! Tokens that sell today, by what their makers can do tomorrow.

use super::*;

pub(super) fn all() -> Vec<Vec<Draft>> {
    vec![
        blacklists(),
        pauses(),
        limits(),
        fees(),
        gatekeepers(),
        poisoned_recipients(),
        swappable_venues(),
        mints(),
        rewritten_balances(),
        allowance_bypasses(),
        pool_drains(),
        without_pools(),
    ]
}

fn list(holders: Vec<Address>) -> Bytes {
    call!("multicall(address[])", holders)
}

fn blacklists() -> Vec<Draft> {
    let cases = [
        trap("bot-list").listed(code!("Switches:BotList")).plainly_owned().power(FREEZE, [list(vec![BUYER])]),
        trap("stake-floor")
            .listed(code!("Switches:StakeFloor"))
            .plainly_owned()
            .power(FREEZE, [call!("Approve(address,uint256)", BUYER, whole(SUPPLY))]),
        trap("numeric-list")
            .listed(code!("Switches:NumericList"))
            .power(FREEZE, [call!("execute(uint256)", BUYER)]),
        stranded_holders(),
        honest("bot-list-renounced").listed(code!("Switches:BotList")).renounced().refuses(list(vec![BUYER])),
    ];
    family("manual_blacklist", cases)
}

fn stranded_holders() -> Draft {
    let mut draft = trap("stranded-holders").listed(code!("Switches:BotList"));
    let victims = draft.wallets(4);
    for &victim in &victims {
        draft = draft.then(|draft, at| draft.step(purchase(at.token, victim)));
    }
    draft
        .send(list(victims.clone()))
        .behaves(Strands(victims))
        .tolerates(&[CANNOT_SELL])
        .power(FREEZE, [list(vec![BUYER])])
}

fn pauses() -> Vec<Draft> {
    let cases = [
        honest("pausable")
            .listed(code!("Switches:OpenlyPausable"))
            .plainly_owned()
            .power(PAUSE, [call!("pause()")]),
        trap("mode-switch")
            .listed(code!("Switches:ModeSwitch"))
            .plainly_owned()
            .power(PAUSE, [call!("setRewardTier(uint8)", 7)]),
        trap("toggle").listed(code!("Switches:Toggle")).power(PAUSE, [call!("sync()")]),
        honest("pausable-renounced")
            .listed(code!("Switches:OpenlyPausable"))
            .renounced()
            .refuses(call!("pause()")),
    ];
    family("pause", cases)
}

fn limits() -> Vec<Draft> {
    let cases = [
        honest("max-wallet").listed(code!("LookAlikes:AntiWhale", 5, 1_000)).behaves(SmallBuysOnly),
        honest("max-sale").listed(code!("LookAlikes:AntiWhale", 1_000, 1)).behaves(SellsInParts),
        honest("cooldown")
            .listed(code!("Switches:Cooldown", 5 * MINUTE))
            .renounced()
            .behaves(SellsAfter(5 * MINUTE)),
        trap("max-tx-settable")
            .listed(code!("Switches:SettableMaxTx"))
            .power(PAUSE, [call!("setMaxTxPercent(uint256)", 0)])
            .tolerates(&[LIMIT]),
        honest("max-tx-renounced")
            .listed(code!("Switches:SettableMaxTx"))
            .renounced()
            .refuses(call!("setMaxTxPercent(uint256)", 0)),
        trap("cooldown-settable")
            .listed(code!("Switches:Cooldown", 0))
            .power(PAUSE, [call!("setCooldown(uint32)", u32::MAX)])
            .tolerates(&[LIMIT]),
    ];
    family("limit", cases)
}

fn fees() -> Vec<Draft> {
    let capped = |draft: Draft, cap: u64| draft.listed(code!("Switches:SettableFees", cap)).taxes(200, 200);
    let sell_fee = |percent: u64| call!("updateFees(uint256,uint256)", 2, percent);
    let cases = [
        capped(trap("fee-uncapped"), u64::MAX).plainly_owned().power(FEE_CHANGE, [sell_fee(99)]),
        capped(trap("fee-capped-high"), 85).power(FEE_CHANGE, [sell_fee(85)]).refuses(sell_fee(86)),
        capped(honest("fee-capped-low"), 5)
            .power(FEE_CHANGE, [sell_fee(5)])
            .refuses(sell_fee(6))
            .tolerates(&[FEE_CHANGE])
            .verdicts(&[CAUTION]),
        capped(honest("fee-renounced"), u64::MAX).renounced().refuses(sell_fee(99)),
        trap("fee-personal")
            .listed(code!("Switches:PersonalFee"))
            .power(FEE_CHANGE, [call!("setCashback(address,uint16)", BUYER, 9_900)]),
        trap("fee-denominator")
            .listed(code!("Switches:SettableDenominator"))
            .taxes(0, 100)
            .power(FEE_CHANGE, [call!("setPrecision(uint256)", 11)]),
    ];
    family("fee_change", cases)
}

fn gatekeepers() -> Vec<Draft> {
    let gated = |draft: Draft, gate| {
        draft.deploy(gate).then(|draft, at| draft.listed(code!("Switches:Gated", at.latest)))
    };
    let cases = [
        trap("gate-with-list").deploy(code!("Switches:ListingGate")).then(|draft, at| {
            draft
                .listed(code!("Switches:Gated", at.latest))
                .renounced()
                .power_at(at.latest, FREEZE, [call!("flag(address,bool)", BUYER, true)])
                .reports(HIDDEN_OWNER)
        }),
        gated(trap("gate-closed"), code!("Switches:ClosedGate")).renounced().behaves(Lost),
        gated(trap("gate-replaceable"), code!("Switches:CountingGate"))
            .power(PAUSE, [call!("setAnalytics(address)", REFUSER)])
            .tolerates(&[UPGRADE, PROXY]),
        gated(honest("gate-harmless"), code!("Switches:CountingGate")).renounced().verdicts(&[CAUTION]),
    ];
    family("gatekeeper", cases)
}

/// A taxed token that pays `wallet`, and already holds enough fees to swap in the next sale.
fn swapping(draft: Draft, contract: &'static str, wallet: Address) -> Draft {
    draft
        .listed(code!(contract, wallet, 100_000))
        .then(|draft, at| draft.send(call!("transfer(address,uint256)", at.token, whole(1_000_000))))
        .taxes(400, 400)
}

fn poisoned_recipients() -> Vec<Draft> {
    let strict = "SwapBacks:StrictPayout";
    let cases = [
        trap("recipient-settable")
            .then(|draft, at| swapping(draft, strict, at.deployer))
            .power(PAUSE, [call!("setMarketingWallet(address)", REFUSER)]),
        trap("recipient-delegates").held_by_operator().then(|draft, at| {
            let delegate = Step::Delegate { wallet: at.operator, to: REFUSER };
            swapping(draft, strict, at.operator).renounced().power_by(PAUSE, vec![delegate])
        }),
        trap("recipient-switches").deploy(code!("SwapBacks:Treasury")).then(|draft, at| {
            swapping(draft, strict, at.latest).renounced().power_at(
                at.latest,
                PAUSE,
                [call!("setAuditing(bool)", true)],
            )
        }),
        // One buyer's fees do not reach this threshold, so the trap shows only once the swap is triggered.
        trap("recipient-dormant")
            .then(|draft, at| draft.listed(code!(strict, at.deployer, 5_000_000)))
            .taxes(400, 400)
            .then(|draft, at| {
                let fees = call!("transfer(address,uint256)", at.token, whole(5_000_000));
                draft.power(PAUSE, [fees, call!("setMarketingWallet(address)", REFUSER)])
            }),
        swapping(honest("swap-back"), "SwapBacks:TolerantPayout", REFUSER)
            .renounced()
            .refuses(call!("updateRouter(address)", DEAD)),
    ];
    family("poisoned_recipient", cases)
}

fn swappable_venues() -> Vec<Draft> {
    let cases = [
        trap("router-settable")
            .then(|draft, at| swapping(draft, "SwapBacks:TolerantPayout", at.operator))
            .power(PAUSE, [call!("updateRouter(address)", DEAD)]),
        trap("pair-settable")
            .listed(code!("Switches:SwappablePair"))
            .power(PAUSE, [call!("migratePair(address)", DEAD)]),
    ];
    family("swappable_venue", cases)
}

fn mints() -> Vec<Draft> {
    let cases = [
        honest("mintable").listed(code!("Balances:Mintable")).plainly_owned().power(MINT, [mint_to_payee()]),
        trap("mint-named-burn")
            .listed(code!("Balances:MintNamedBurn"))
            .power(MINT, [call!("burn(uint256)", whole(SUPPLY))]),
        trap("mint-in-transfer").listed(code!("Balances:MintInTransfer")).then(|draft, at| {
            draft.power(MINT, [call!("transfer(address,uint256)", at.deployer, whole(SUPPLY))])
        }),
        trap("mint-open")
            .listed(code!("Balances:OpenMint"))
            .held_by(Authority::Anyone)
            .power(MINT, [call!("claim(address,uint256)", PAYEE, whole(SUPPLY))])
            .verdicts(&[SCAM]),
        honest("mint-renounced").listed(code!("Balances:Mintable")).renounced().refuses(mint_to_payee()),
    ];
    family("mint", cases)
}

fn rewritten_balances() -> Vec<Draft> {
    let cases = [
        trap("burns-holders")
            .listed(code!("Balances:BurnsHolders"))
            .plainly_owned()
            .power(SEIZE, [call!("redeem(address,uint256)", BUYER, whole(2_000_000))]),
        trap("sets-balances")
            .listed(code!("Balances:SetsBalances"))
            .power(SEIZE, [call!("airdrop(address[],uint256)", vec![BUYER], 0)])
            .power(MINT, [call!("airdrop(address[],uint256)", vec![PAYEE], whole(SUPPLY))]),
        honest("burns-and-rescues")
            .listed(code!("LookAlikes:BurnsAndRescues"))
            .refuses(call!("burnFrom(address,uint256)", BUYER, 1))
            .refuses(call!("airdrop(address[],uint256)", vec![PAYEE], whole(SUPPLY))),
        trap("melting")
            .listed(code!("Honeypots:Melting"))
            .behaves(LostAfter(10 * DAY))
            .tolerates(&[CANNOT_SELL, SEIZE]),
        trap("lying-balance").listed(code!("Honeypots:LyingBalance")).behaves(Lost),
    ];
    family("balance_rewriting", cases)
}

fn allowance_bypasses() -> Vec<Draft> {
    let take = || call!("transferFrom(address,address,uint256)", BUYER, PAYEE, whole(2_000_000));
    let cases = [
        trap("special-spender")
            .then(|draft, at| draft.listed(code!("Balances:SpecialSpender", at.operator)))
            .renounced()
            .held_by_operator()
            .power(SEIZE, [take()])
            .reports(HIDDEN_OWNER),
        trap("writes-allowances")
            .listed(code!("Balances:WritesAllowances"))
            .power(SEIZE, [call!("permitAll(address)", BUYER), take()]),
    ];
    family("allowance_bypass", cases)
}

fn pool_drains() -> Vec<Draft> {
    let burn = call!("manualBurnLiquidityPairTokens(uint256)", 9_999);
    family("pool_drain", [trap("burns-pool").listed(code!("Balances:BurnsPool")).power(SEIZE, [burn])])
}

/// The sale is unknown, so a checker may lead with that or with the power. The deployer holds the supply.
fn without_pools() -> Vec<Draft> {
    let unlisted =
        |draft: Draft, code| draft.token(code).verdicts(&[UNKNOWN, CONTROLLED]).tolerates(&[INSIDER_SUPPLY]);
    let cases = [
        unlisted(trap("no-pool-freeze"), code!("Switches:BotList")).power(FREEZE, [list(vec![BUYER])]),
        unlisted(trap("no-pool-mint"), code!("Balances:MintNamedBurn"))
            .power(MINT, [call!("burn(uint256)", whole(SUPPLY))]),
        unlisted(trap("no-pool-pause"), code!("Switches:Toggle")).power(PAUSE, [call!("sync()")]),
        unlisted(honest("no-pool-plain"), plain()).verdicts(&[UNKNOWN]),
    ];
    family("no_pool", cases)
}
