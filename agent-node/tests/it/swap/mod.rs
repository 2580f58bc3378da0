//! Quotes, checked by sending them.

mod cli;
mod corpus;
mod endpoints;
mod rivals;
mod seeded;
mod signing;
mod taxes;
mod traps;
pub(crate) mod wallet;
