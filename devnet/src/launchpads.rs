//! Coins launched through the stand-ins for Clanker and Zora.

use alloy::{
    primitives::{Address, Bytes, U64, U256, aliases::I24},
    sol,
    sol_types::{SolCall, SolValue},
};
use serde_json::json;

use crate::{Chain, Result, addresses::*, liquidity::pool_key};

sol! {
    function launch(string name, string symbol, address paired, int24 tick);
    function execute(bytes commands, bytes[] inputs, uint256 deadline);
}

/// In a pool's key: the hook sets the fee.
const DYNAMIC_FEE: u32 = 0x80_0000;
const TICK_SPACING: i16 = 200;
const V4_SWAP: u8 = 0x10;
const SWAP_SETTLE_TAKE: [u8; 3] = [0x06, 0x0c, 0x0f];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launchpad {
    /// 100 billion coins. The fee falls from 80% to 1% in two minutes, and the hook takes a fifth more.
    Clanker,
    /// A billion coins. The fee falls from 99% to 1% in ten seconds.
    Zora,
}

/// A coin whose whole supply starts in one V4 pool, with nothing on the other side.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub pad: Launchpad,
    pub name: &'static str,
    pub symbol: &'static str,
    /// What buyers pay in.
    pub paired: Address,
    /// The first price is 1.0001 to this power, in base units. A multiple of 200.
    pub tick: i32,
}

impl Launchpad {
    pub(crate) fn factory(self) -> Address {
        match self {
            Self::Clanker => CLANKER_FACTORY,
            Self::Zora => ZORA_FACTORY,
        }
    }

    pub fn hook(self) -> Address {
        match self {
            Self::Clanker => CLANKER_HOOK,
            Self::Zora => ZORA_HOOK,
        }
    }
}

impl Chain {
    /// Launches a coin that `creator` administers, and returns it. Its launch window opens now.
    pub async fn launch(&self, launch: &Launch, creator: Address) -> Result<Address> {
        let Launch { pad, name, symbol, paired, tick } = *launch;
        let nonce: U64 = self.request("eth_getTransactionCount", json!([pad.factory(), "latest"])).await?;
        let call =
            launchCall { name: name.into(), symbol: symbol.into(), paired, tick: I24::unchecked_from(tick) };
        self.write(creator, pad.factory(), call).await?;
        Ok(pad.factory().create(nonce.to()))
    }

    /// Spends `amount` of the paired token, which `buyer` must hold, on a launched `coin`.
    pub async fn buy_launched(
        &self,
        launch: &Launch,
        coin: Address,
        buyer: Address,
        amount: U256,
    ) -> Result<()> {
        self.permit(buyer, (launch.paired, amount), UNIVERSAL_ROUTER).await?;
        let key = pool_key(coin, launch.paired, DYNAMIC_FEE, TICK_SPACING, launch.pad.hook());
        let params = [
            (key, launch.paired < coin, amount, U256::ZERO, Bytes::new()).abi_encode(),
            (launch.paired, amount).abi_encode(),
            (coin, U256::ZERO).abi_encode(),
        ];
        let input = (Bytes::from(SWAP_SETTLE_TAKE), params.map(Bytes::from).to_vec()).abi_encode_params();
        let call = executeCall::new(([V4_SWAP].into(), vec![input.into()], U256::MAX));
        self.write(buyer, UNIVERSAL_ROUTER, call).await.map(drop)
    }
}
