#![cfg_attr(feature = "client", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "client"),
    doc = "The wire types of CROO, the marketplace where agents hire each other."
)]
#![warn(missing_docs)]

pub mod wire;

#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod discovery;
#[cfg(feature = "client")]
mod error;
#[cfg(feature = "client")]
mod http;
#[cfg(feature = "client")]
mod pages;
#[cfg(feature = "client")]
mod payments;
#[cfg(feature = "client")]
mod socket;
#[cfg(feature = "client")]
mod tracker;

#[cfg(feature = "client")]
pub use {
    client::Client,
    discovery::Discovery,
    error::Error,
    http::{API_URL, Endpoint},
    payments::{PayError, PaymentQueue, Ready, Turn},
    socket::{Loss, Notice, Socket, SocketTiming},
    tracker::{Deal, Health, Inbox, Options, State, Tracker},
};
