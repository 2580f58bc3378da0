//! Swaps that the user signs: the best route, simulated from their address, and the transactions for it.

pub mod allowances;
mod approvals;
mod atlas;
mod candidate;
mod decision;
mod error;
mod fees;
mod fill;
mod funds;
mod gate;
mod impact;
mod ladder;
mod lanes;
mod ledger;
mod minimum;
mod order;
mod pending;
mod prepare;
mod present;
mod quote;
mod quoter;
mod quoters;
mod rehearsal;
mod search;
mod sellout;
pub mod signing;
mod spending;
mod split;
mod survey;
mod target;
mod trial;
mod warnings;

pub use error::{NotReady, QuoteError};
pub use funds::Funds;
pub use gate::{Gate, Passage, Purchase};
pub(crate) use ladder::{Ladder, Rung};
pub(crate) use order::units_of;
pub use order::{Order, Slippage, SlippageError};
pub use pending::{Outcome, Sent};
pub use prepare::prepare;
pub use quote::{
    Alternative, Cost, Fees, Leg, Offer, OracleCheck, Quote, RouteHop, Step, StepKind, Warning, WarningKind,
};
pub use quoter::Quoter;
pub(crate) use sellout::Sellout;
pub use sellout::{Sale, SaleStatus, Stop};
pub(crate) use spending::{Spender, Tariff};
pub use target::quote_to_receive;
pub(crate) use warnings::HIGH_IMPACT_BPS;
