//! The native front door of Capo: the command line, the MCP server and the node on CROO.

mod attestation;
pub mod cli;
mod coingecko;
pub mod config;
pub mod desk;
mod environment;
mod field;
pub mod host;
pub mod index;
pub mod journal;
pub mod lookup;
pub mod model;
mod node;
pub mod services;
pub mod usdc;
