//! The native front door of Capo: transport, configuration and the command line.

pub mod cli;
pub mod config;
pub mod desk;
pub mod host;
