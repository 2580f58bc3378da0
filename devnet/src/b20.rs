//! Issues and governs B20 tokens, on Solidity stand-ins for what Base's node runs natively.

use alloy::{
    primitives::{Address, U256, address, keccak256},
    sol,
    sol_types::SolValue,
};

use crate::{Chain, Result, Venue, addresses::*};

sol! {
    function grantRole(bytes32 role, address account);
    function updatePolicy(bytes32 scope, uint64 id);
    function createPolicyWithAccounts(address admin, uint8 kind, address[] accounts) returns (uint64);
}

pub(crate) const ISSUED: Address = address!("0xb2000000000000000000007a41c90be35d28f6c4");
const WHOLE: u128 = 10_u128.pow(18);

/// Who a policy admits: everyone but the accounts on it, or only those.
#[derive(Clone, Copy, Debug)]
pub enum B20List {
    Block,
    Allow,
}

/// `0xB2` and nine zero bytes.
pub(crate) fn has_prefix(address: Address) -> bool {
    address[..10] == ISSUED[..10]
}

pub(crate) async fn place(chain: &Chain) -> Result<()> {
    chain.deploy_at(B20_FACTORY, "B20Factory", GOVERNOR, &[]).await?;
    chain.deploy_at(B20_POLICY_REGISTRY, "PolicyRegistry", GOVERNOR, &[]).await?;
    chain.issue_b20(ISSUED, "Harbour Note", "HARBOUR", Venue::UniswapV2).await?;
    for role in ["MINT_ROLE", "PAUSE_ROLE", "BURN_BLOCKED_ROLE"] {
        chain.grant_b20_role(ISSUED, role, TOKEN_DEPLOYER).await?;
    }
    let blocklist = chain.create_b20_list(TOKEN_DEPLOYER, B20List::Block, &[]).await?;
    chain.set_b20_policy(ISSUED, "TRANSFER_SENDER_POLICY", blocklist).await
}

impl Chain {
    /// Issues a million tokens at a B20 address, with [`TOKEN_DEPLOYER`] as admin, and pools 600,000 of them
    /// with 100 WETH. Gives the pool.
    pub async fn issue_b20(&self, at: Address, name: &str, symbol: &str, venue: Venue) -> Result<Address> {
        let whole = |count: u128| U256::from(count * WHOLE);
        let arguments = (name, symbol, whole(1_000_000)).abi_encode_params();
        self.deploy_at(at, "B20Token", TOKEN_DEPLOYER, &arguments).await?;
        self.add_liquidity(venue, TOKEN_DEPLOYER, (at, whole(600_000)), (WETH, whole(100))).await
    }

    /// `role` is the standard's name for it, such as `MINT_ROLE`.
    pub async fn grant_b20_role(&self, token: Address, role: &str, account: Address) -> Result<()> {
        self.write(TOKEN_DEPLOYER, token, grantRoleCall { role: keccak256(role), account }).await.map(drop)
    }

    /// Gives the new policy's id.
    pub async fn create_b20_list(&self, admin: Address, list: B20List, accounts: &[Address]) -> Result<u64> {
        let create = createPolicyWithAccountsCall { admin, kind: list as u8, accounts: accounts.into() };
        let id = self.read(B20_POLICY_REGISTRY, create.clone()).await?;
        self.write(admin, B20_POLICY_REGISTRY, create).await?;
        Ok(id)
    }

    /// `scope` is the standard's name for it, such as `TRANSFER_SENDER_POLICY`.
    pub async fn set_b20_policy(&self, token: Address, scope: &str, id: u64) -> Result<()> {
        self.write(TOKEN_DEPLOYER, token, updatePolicyCall { scope: keccak256(scope), id }).await.map(drop)
    }
}
