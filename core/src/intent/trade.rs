//! Trades as they were understood, and in words.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeStruct};

use crate::{
    amount::{Figure, Share},
    links::SwapQuery,
    network::Network,
    safety::Size,
    text::{count, duration, percent},
    token::Asset,
};

/// A token that a sentence names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coin {
    pub asset: Asset,
    /// Only if it is listed, and no other listed token shares it.
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Swap {
    pub from: Coin,
    pub to: Coin,
    pub amount: Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Sum {
    /// Whole tokens of `from`.
    Pay(Figure),
    /// What the payment is worth.
    Dollars(Figure),
    /// Of the wallet's balance of `from`.
    #[serde(rename = "shareBps")]
    Share(Share),
    /// Whole tokens of `to`.
    Receive(Figure),
}

/// A swap that waits for a price, or repeats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Order {
    pub strategy: Strategy,
    pub swap: Swap,
    pub trigger: Trigger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Strategy {
    Stop,
    TakeProfit,
    LimitBuy,
    TrailingStop,
    Dca,
    /// A purchase on a rise, a trade on a third token's price, or one at a price with no direction.
    Conditional,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "when", rename_all = "camelCase")]
pub enum Trigger {
    Below { token: Coin, usd: Figure },
    Above { token: Coin, usd: Figure },
    Reaches { token: Coin, usd: Figure },
    Falls { token: Coin, bps: u32 },
    Rises { token: Coin, bps: u32 },
    Trails { token: Coin, bps: u32 },
    Every { seconds: u64, weekday: Option<String>, times: Option<u64> },
}

impl Coin {
    pub(super) fn new(asset: Asset, network: &Network) -> Self {
        let listed = asset.address().and_then(|address| network.known(address));
        let symbol = listed.map_or("ETH", |known| &known.symbol);
        Self { asset, symbol: (Asset::parse(symbol, network) == Ok(asset)).then(|| symbol.to_owned()) }
    }

    pub(super) fn usdc(network: &Network) -> Self {
        Self::new(network.usdc.into(), network)
    }

    pub(super) fn is_dollar(&self, network: &Network) -> bool {
        self.asset.address().is_some_and(|address| network.is_dollar(address))
    }
}

/// Its symbol or its address, either of which [`Asset::parse`] reads back.
impl fmt::Display for Coin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.symbol.as_ref().map_or_else(|| self.asset.to_string(), String::clone).fmt(f)
    }
}

impl Serialize for Coin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let address = self.asset.address().map_or_else(|| self.asset.to_string(), |it| it.to_string());
        let mut fields = serializer.serialize_struct("Coin", 2)?;
        fields.serialize_field("symbol", &self.symbol)?;
        fields.serialize_field("address", &address)?;
        fields.end()
    }
}

impl Sum {
    /// The payment as [`crate::amount::Quantity`] reads it, if it is known without a wallet or a quote.
    pub fn payment(self) -> Option<String> {
        match self {
            Self::Pay(tokens) => Some(tokens.to_string()),
            Self::Dollars(usd) => Some(Size::Usd(usd).to_string()),
            Self::Share(_) | Self::Receive(_) => None,
        }
    }
}

impl Swap {
    /// The path of the app's form, filled in.
    pub fn page(&self) -> String {
        let (amount, receive) = match self.amount {
            Sum::Share(share) => (Some(share.to_string()), None),
            Sum::Receive(tokens) => (None, Some(tokens.to_string())),
            sum => (sum.payment(), None),
        };
        let [from, to] = [&self.from, &self.to].map(|coin| Some(coin.asset.to_string()));
        SwapQuery { from, to, amount, receive }.page()
    }
}

/// `Swap 50% of your ETH for USDC`
impl fmt::Display for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to, amount } = self;
        match *amount {
            Sum::Pay(tokens) => write!(f, "Swap {tokens} {from} for {to}"),
            Sum::Dollars(usd) => write!(f, "Swap {} of {from} for {to}", Size::Usd(usd)),
            Sum::Share(Share::ALL) => write!(f, "Swap all your {from} for {to}"),
            Sum::Share(share) => write!(f, "Swap {share} of your {from} for {to}"),
            Sum::Receive(tokens) => write!(f, "Buy {tokens} {to} with {from}"),
        }
    }
}

impl Strategy {
    pub fn label(self) -> &'static str {
        match self {
            Self::Stop => "Stop",
            Self::TakeProfit => "Take-profit",
            Self::LimitBuy => "Limit buy",
            Self::TrailingStop => "Trailing stop",
            Self::Dca => "Recurring swap",
            Self::Conditional => "Conditional swap",
        }
    }
}

/// To follow a swap: `if ETH is at or below $2000`.
impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Below { token, usd } => write!(f, "if {token} is at or below {}", Size::Usd(*usd)),
            Self::Above { token, usd } => write!(f, "if {token} is at or above {}", Size::Usd(*usd)),
            Self::Reaches { token, usd } => write!(f, "when {token} reaches {}", Size::Usd(*usd)),
            Self::Falls { token, bps } => write!(f, "if {token} falls by {}", percent(*bps)),
            Self::Rises { token, bps } => write!(f, "if {token} rises by {}", percent(*bps)),
            Self::Trails { token, bps } => write!(f, "if {token} falls by {} from its peak", percent(*bps)),
            Self::Every { seconds, weekday, times } => {
                let period = weekday.clone().unwrap_or_else(|| period(*seconds));
                write!(f, "every {}", period.strip_prefix("1 ").unwrap_or(&period))?;
                times.map_or(Ok(()), |times| write!(f, ", {}", count(times, "time")))
            }
        }
    }
}

/// Exact, where [`duration`] would round 36 hours to 2 days.
fn period(seconds: u64) -> String {
    let unit = [(86_400, "day"), (3_600, "hour"), (60, "minute")]
        .into_iter()
        .find(|it| seconds.is_multiple_of(it.0));
    unit.map_or_else(|| duration(seconds), |(size, name)| count(seconds / size, name))
}

impl Order {
    pub const NOT_RUN: &str = "Capo does not run conditional or recurring orders yet. Nothing was set up, and nothing will be traded.";
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.swap, self.trigger)
    }
}
