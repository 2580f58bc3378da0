//! Every rule of Capo, written once for the browser, the Worker and the native node.
//!
//! Nothing here knows a runtime: callers bring a [`chain::Host`] for HTTP and time.

pub mod advisor;
pub mod amount;
pub mod chain;
pub mod edge;
pub mod intent;
mod lean;
pub mod links;
pub mod model;
pub mod network;
pub mod notary;
pub mod price;
pub mod report;
pub mod reputation;
pub mod safety;
pub mod search;
#[cfg(feature = "simulate")]
mod sim;
pub mod swap;
pub mod text;
pub mod token;
pub mod venue;

#[cfg(test)]
mod testing;
