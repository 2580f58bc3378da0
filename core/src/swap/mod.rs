//! Swaps that the user signs: the best route, simulated from their address, and the transactions for it.

mod error;
mod order;
mod pending;
mod quote;

pub use error::{NotReady, QuoteError};
pub use order::{Order, Slippage, SlippageError};
pub use pending::{Outcome, Sent};
pub use quote::{
    Alternative, Cost, Fees, Leg, Offer, OracleCheck, Quote, RouteHop, Step, StepKind, Warning, WarningKind,
};
