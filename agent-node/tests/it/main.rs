//! Capo against the devnet, through the proxy that behaves like Base's public endpoint.

#![allow(clippy::unwrap_used)]

mod advisor;
mod allowances;
mod ask;
mod b20;
mod blocks;
mod cli;
mod corpus;
mod croo_client;
mod lookup;
mod node;
mod notary;
mod pending;
mod portfolio;
mod price;
mod real_tokens;
mod replay;
mod rpc;
mod support;
mod swap;
mod venues;
mod vet;
