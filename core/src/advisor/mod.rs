//! The Advisor: verified research, as eight tools that every front door derives from one list.

pub mod asset;
mod desk;
mod error;
mod sheet;
pub mod token_safety;
mod tools;

pub use desk::Desk;
pub use error::AdvisorError;
pub(crate) use error::argument;
pub use sheet::{Explain, Fact, Section, Sheet, Stance};
pub use tools::{Answer, Kind, Question};
