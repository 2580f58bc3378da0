//! B20 tokens, on stand-ins that the proxy passes off as native ones.

use alloy::{
    primitives::{Address, B256, Bytes, U256, address, keccak256},
    sol,
    sol_types::SolCall,
};
use capo::host::NativeHost;
use capo_core::{
    chain::Rpc,
    network::{KnownToken, Network},
    safety::{
        ControllerKind,
        FindingKind::{self, BadPool, CannotSell, Freeze, Limit, Mint, Pause, Seize},
        Purpose, Report, Status, Verdict, Witness,
    },
};
use capo_devnet::{
    B20List, Chain, Devnet, Policy, Proxy, Venue,
    addresses::{B20_FACTORY, B20_POLICY_REGISTRY, DEAD, TOKEN_DEPLOYER, USDC, V2_ROUTER, WETH},
};

use crate::{
    replay::replay,
    support::{check, kinds, rpc, units, vet},
};

sol! {
    function transfer(address to, uint256 amount);
    function pause(uint8[] features);
    function grantRole(bytes32 role, address account);
    function renounceRole(bytes32 role, address account);
    function setRoleAdmin(bytes32 role, bytes32 adminRole);
    function renounceLastAdmin();
    function updateSupplyCap(uint256 cap);
    function renounceAdmin(uint64 id);
    function createCompositePolicy(address admin, uint8 kind, uint64[] children) returns (uint64);
}

const TOKEN: Address = address!("0xb2000000000000000000003e9d04a7c158b2f671");
const OFFICER: Address = Address::repeat_byte(0x51);
const CLERK: Address = Address::repeat_byte(0x52);
const SENDER: &str = "TRANSFER_SENDER_POLICY";
const RECEIVER: &str = "TRANSFER_RECEIVER_POLICY";
const INTERSECTION: u8 = 3;
const INVERTED: u64 = 1 << 63;

struct Scene {
    devnet: Devnet,
    /// Serves logs, so that roles can be listed.
    proxy: Proxy,
    pool: Address,
}

impl Scene {
    /// [`TOKEN`], with an admin and a pool.
    async fn on(venue: Venue) -> Self {
        let devnet = Devnet::start().await.unwrap();
        devnet.stop_heartbeat();
        let pool = devnet.chain().issue_b20(TOKEN, "Ferry Ticket", "FERRY", venue).await.unwrap();
        Self { proxy: devnet.proxy(Policy::public_node()).await, devnet, pool }
    }

    async fn new() -> Self {
        Self::on(Venue::UniswapV2).await
    }

    fn chain(&self) -> &Chain {
        self.devnet.chain()
    }

    async fn as_admin(&self, call: impl SolCall) {
        self.chain().write(TOKEN_DEPLOYER, TOKEN, call).await.unwrap();
    }

    async fn grant(&self, role: &str, account: Address) {
        self.chain().grant_b20_role(TOKEN, role, account).await.unwrap();
    }

    /// Gives `scope` a list that [`OFFICER`] administers.
    async fn police(&self, scope: &str, list: B20List, accounts: &[Address]) -> u64 {
        let id = self.chain().create_b20_list(OFFICER, list, accounts).await.unwrap();
        self.chain().set_b20_policy(TOKEN, scope, id).await.unwrap();
        id
    }

    async fn vet_renounced(&self) -> Report {
        self.as_admin(renounceLastAdminCall).await;
        self.vet(TOKEN).await
    }

    /// Also replays every witness, which must end differently without its power.
    async fn vet(&self, token: Address) -> Report {
        let report = vet(&rpc(&[self.proxy.url()]), token).await.unwrap();
        for finding in &report.findings {
            assert!(finding.controller.is_none() || finding.witness.is_some(), "{finding:?}");
            let Some(witness) = &finding.witness else { continue };
            assert_eq!(replay(self.chain(), report.block, witness).await, Ok(()), "{}", finding.summary);
            if finding.controller.is_some() {
                let steps = witness.steps.iter().filter(|step| step.purpose != Purpose::Power).cloned();
                let powerless = Witness { steps: steps.collect(), ..witness.clone() };
                assert!(replay(self.chain(), report.block, &powerless).await.is_err(), "{}", finding.summary);
            }
        }
        self.chain().rpc("evm_setAutomine", serde_json::json!([true])).await.unwrap();
        report
    }
}

fn powers(report: &Report) -> Vec<(FindingKind, Address)> {
    let held = report.findings.iter();
    held.filter_map(|finding| Some((finding.kind, finding.controller.as_ref()?.address))).collect()
}

#[track_caller]
fn assert_reads(report: &Report, verdict: Verdict, words: &str) {
    assert!(report.verdict == verdict && report.headline.contains(words), "{report:#?}");
}

#[tokio::test]
async fn an_issuers_powers_are_proved_on_the_node_even_without_logs() {
    let scene = Scene::new().await;
    let token = scene.devnet.token("b20-issued");
    for (policy, status) in [(Policy::public_node(), Status::Warn), (Policy::base_public(), Status::Unknown)]
    {
        scene.proxy.set_policy(policy);
        scene.proxy.reset_stats();
        let report = scene.vet(token).await;
        assert_reads(&report, Verdict::Controlled, "It can be sold today");
        assert_eq!(powers(&report), [Pause, Freeze, Seize, Mint].map(|kind| (kind, TOKEN_DEPLOYER)));
        assert_eq!(report.findings[0].controller.as_ref().unwrap().kind, ControllerKind::Wallet);
        assert_eq!(check(&report, "powers").status, status);
        let stats = scene.proxy.stats();
        println!("{} round trips, {} calls", stats.round_trips, stats.calls);
        assert!(stats.round_trips <= 25 && stats.calls <= 100, "{stats:?}");
    }
}

#[tokio::test]
async fn it_sells_on_every_kind_of_pool_for_the_pools_fee_and_an_admin_can_take_every_role() {
    let v4 = Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 };
    for venue in [Venue::UniswapV2, Venue::UniswapV3 { fee: 3_000 }, v4, Venue::Aerodrome { stable: false }] {
        let scene = Scene::on(venue).await;
        scene.as_admin(updateSupplyCapCall { cap: units(1_000_000, 18) }).await;
        let report = scene.vet(TOKEN).await;
        assert_eq!([report.buy_tax_bps, report.sell_tax_bps, report.transfer_tax_bps], [Some(0); 3]);
        assert_eq!(powers(&report), [Pause, Freeze, Seize, Mint].map(|kind| (kind, TOKEN_DEPLOYER)));
        assert_eq!(check(&report, "liquidity").status, Status::Unknown, "{venue:?}");
        let trip = report.round_trip.unwrap();
        assert_eq!(trip.pool.fee_bps, 30);
        assert!(trip.loss_bps.abs_diff(60) <= 1, "{trip:?}");
    }
}

#[tokio::test]
async fn it_is_bought_with_native_ether_or_through_another_coin() {
    let v4 = Venue::UniswapV4 { fee: 3_000, tick_spacing: 60 };
    for (venue, base) in
        [(v4, (Address::ZERO, units(200, 18))), (Venue::UniswapV2, (USDC, units(600_000, 6)))]
    {
        let scene = Scene::new().await;
        scene.chain().add_liquidity(venue, TOKEN_DEPLOYER, (TOKEN, units(400_000, 18)), base).await.unwrap();
        let trip = scene.vet(TOKEN).await.round_trip.unwrap();
        assert!(trip.spent.token == base.0 && trip.loss_bps.abs_diff(60) <= 1, "{trip:?}");
    }
}

#[tokio::test]
async fn a_token_that_nobody_governs_has_no_powers_and_states_its_gaps() {
    let scene = Scene::new().await;
    let amount = scene.chain().balance_of(scene.pool, TOKEN_DEPLOYER).await.unwrap();
    scene.chain().write(TOKEN_DEPLOYER, scene.pool, transferCall { to: DEAD, amount }).await.unwrap();
    let report = scene.vet_renounced().await;
    assert_reads(&report, Verdict::Caution, "It can be sold today. Not checked: its holders.");
    assert_eq!(kinds(&report), []);

    scene.proxy.set_policy(Policy::base_public());
    assert_reads(&scene.vet(TOKEN).await, Verdict::Caution, "Not checked: who can stop a sale");
}

#[tokio::test]
async fn roles_and_policies_outlive_a_renounced_admin() {
    let scene = Scene::new().await;
    scene.grant("MINT_ROLE", CLERK).await;
    scene.grant("SEIZE_ROLE", CLERK).await;
    scene.police("SEIZE_EXEMPT_POLICY", B20List::Block, &[]).await;
    scene.police(RECEIVER, B20List::Block, &[]).await;
    let report = scene.vet_renounced().await;
    assert_eq!(powers(&report), [(Pause, OFFICER), (Seize, OFFICER), (Mint, CLERK)]);
    assert!(report.findings[1].summary.contains("together with 0x5252"), "{}", report.findings[1].summary);
}

#[tokio::test]
async fn a_role_that_cannot_be_used_today_is_a_gap() {
    let scene = Scene::new().await;
    scene.grant("MINT_ROLE", CLERK).await;
    scene.as_admin(updateSupplyCapCall { cap: units(1_000_000, 18) }).await;
    let report = scene.vet_renounced().await;
    assert_reads(&report, Verdict::Caution, "Not checked: who can stop a sale");
    assert_eq!(powers(&report), []);
}

#[tokio::test]
async fn a_role_that_grants_roles_behind_a_burned_admin_is_a_gap() {
    let scene = Scene::new().await;
    scene.grant("DEPUTY", CLERK).await;
    scene.as_admin(setRoleAdminCall { role: keccak256("PAUSE_ROLE"), adminRole: keccak256("DEPUTY") }).await;
    scene.as_admin(grantRoleCall { role: B256::ZERO, account: DEAD }).await;
    scene.as_admin(renounceRoleCall { role: B256::ZERO, account: TOKEN_DEPLOYER }).await;
    assert_reads(&scene.vet(TOKEN).await, Verdict::Caution, "Not checked: who can stop a sale");
}

#[tokio::test]
async fn a_combined_policy_is_followed_to_whoever_can_still_change_it() {
    for admin_of_whole in [false, true] {
        let scene = Scene::new().await;
        let chain = scene.chain();
        let open = chain.create_b20_list(OFFICER, B20List::Block, &[]).await.unwrap();
        let sanctioned = chain.create_b20_list(OFFICER, B20List::Allow, &[]).await.unwrap();
        let children = vec![open, sanctioned | INVERTED];
        let create = createCompositePolicyCall { admin: CLERK, kind: INTERSECTION, children };
        let whole = chain.read(B20_POLICY_REGISTRY, create.clone()).await.unwrap();
        chain.write(CLERK, B20_POLICY_REGISTRY, create).await.unwrap();
        chain.set_b20_policy(TOKEN, SENDER, whole).await.unwrap();
        let (left, gone) =
            if admin_of_whole { (CLERK, (OFFICER, sanctioned)) } else { (OFFICER, (CLERK, whole)) };
        for (admin, id) in [(OFFICER, open), gone] {
            chain.write(admin, B20_POLICY_REGISTRY, renounceAdminCall { id }).await.unwrap();
        }
        assert_eq!(powers(&scene.vet_renounced().await), [(Freeze, left)]);
    }
}

#[tokio::test]
async fn a_policy_that_lets_buyers_in_and_not_out_is_a_scam() {
    for (scope, list, words) in [
        (SENDER, B20List::Allow, "its sender policy rejects an ordinary buyer"),
        (RECEIVER, B20List::Block, "its receiver policy rejects the pool"),
        ("TRANSFER_EXECUTOR_POLICY", B20List::Allow, "its executor policy rejects the router"),
    ] {
        let scene = Scene::new().await;
        scene.police(scope, list, &[scene.pool]).await;
        let report = scene.vet_renounced().await;
        assert_reads(&report, Verdict::Scam, words);
        assert_eq!((report.findings[0].kind, report.findings[0].witness.is_some()), (CannotSell, true));
        assert_eq!(report.round_trip.unwrap().returned.units, U256::ZERO);

        scene.proxy.set_policy(Policy { simulate: false, ..Policy::public_node() });
        let report = scene.vet(TOKEN).await;
        assert_reads(&report, Verdict::Unknown, "No sale was simulated");
        assert!(kinds(&report) == [Limit] && report.headline.contains(words), "{}", report.headline);
    }
}

#[tokio::test]
async fn a_policy_against_one_pool_leaves_another_to_sell_in() {
    let scene = Scene::new().await;
    let (tokens, ether) = ((TOKEN, units(120_000, 18)), (WETH, units(20, 18)));
    let venue = Venue::Aerodrome { stable: false };
    let other = scene.chain().add_liquidity(venue, TOKEN_DEPLOYER, tokens, ether).await.unwrap();
    let id = scene.police(RECEIVER, B20List::Block, &[scene.pool]).await;
    scene.chain().write(OFFICER, B20_POLICY_REGISTRY, renounceAdminCall { id }).await.unwrap();
    let report = scene.vet_renounced().await;
    assert_eq!((report.verdict, kinds(&report)), (Verdict::Caution, vec![BadPool]));
    assert_eq!(report.round_trip.unwrap().pool.address, other);
}

#[tokio::test]
async fn a_paused_token_is_unknown_and_still_shows_its_powers() {
    let scene = Scene::new().await;
    scene.grant("PAUSE_ROLE", TOKEN_DEPLOYER).await;
    scene.as_admin(pauseCall { features: vec![0] }).await;
    let report = scene.vet(TOKEN).await;
    assert_reads(&report, Verdict::Unknown, "its transfers are paused");
    assert_eq!(powers(&report), [(Seize, TOKEN_DEPLOYER), (Mint, TOKEN_DEPLOYER)]);
}

#[tokio::test]
async fn what_the_node_cannot_run_or_vouch_for_is_unknown() {
    let scene = Scene::new().await;
    let prefix_only = scene.devnet.token("b20");
    assert_reads(&scene.vet(prefix_only).await, Verdict::Unknown, "the B20 factory does not confirm it");

    scene.chain().set_code(V2_ROUTER, Bytes::new()).await.unwrap();
    assert_reads(&scene.vet(TOKEN).await, Verdict::Unknown, "a swap fails on the node");

    scene.chain().set_code(B20_FACTORY, Bytes::new()).await.unwrap();
    assert_reads(&scene.vet(prefix_only).await, Verdict::Unknown, "the RPC endpoint does not run it");
}

#[tokio::test]
async fn a_token_whose_only_route_passes_through_a_b20_is_unknown() {
    let scene = Scene::new().await;
    let coin = scene.devnet.token("no-pool");
    let (coins, tokens) = ((coin, units(10_000, 18)), (TOKEN, units(100_000, 18)));
    let pair = scene.chain().add_liquidity(Venue::UniswapV2, TOKEN_DEPLOYER, coins, tokens).await.unwrap();
    let mut network = Network { rpc_urls: vec![scene.proxy.url().into()], ..Network::default() };
    let (symbol, name) = ("FERRY".into(), "Ferry Ticket".into());
    network.tokens.push(KnownToken { address: TOKEN, symbol, name, decimals: 18, dollar: false, feed: None });
    let report = vet(&Rpc::new(NativeHost::new().unwrap(), &network).unwrap(), pair).await.unwrap();
    assert_eq!(report.token.address, coin);
    assert_reads(&report, Verdict::Unknown, "a B20 contract");
}
