//! The native front door of Capo: transport, configuration and the command line.

pub mod cli;
mod coingecko;
pub mod config;
pub mod desk;
mod environment;
pub mod host;
pub mod model;
