//! The Advisor: verified research, as eight tools that every front door derives from one list.

pub mod advice;
mod advisory;
pub mod asset;
mod desk;
mod error;
pub mod lending;
pub mod portfolio;
pub mod research;
mod sheet;
pub mod token_safety;
mod tools;
pub mod trade_safety;
pub mod volatility;

pub use advisory::{Advisory, Author};
pub use desk::Desk;
pub use error::AdvisorError;
pub(crate) use error::argument;
pub use sheet::{Explain, Fact, Section, Sheet, Stance};
pub use tools::{Answer, Kind, Question};
