//! `demo` and `serve`: the app on a local port until Ctrl-C.

use crate::{
    build::{self, Profile},
    error::{Error, Result},
    node, process, progress,
    servers::{Devnet, Worker, free_port},
};

/// Where wallets and command-line tools look for a local chain.
const USUAL_RPC_PORT: u16 = 8545;
const USUAL_API_PORT: u16 = 8790;

pub(crate) fn demo(port: u16, profile: Profile) -> Result {
    free_port(port)?;
    build::site_and_worker(profile)?;
    build::devnet_and_cli()?;
    let rpc_port = free_port(USUAL_RPC_PORT).ok().filter(|usual| *usual != port);
    let devnet = Devnet::start_with(rpc_port.unwrap_or(0), &["--croo", "--bustle"])?;
    until_interrupted(port, Some(devnet))
}

pub(crate) fn base(port: u16, profile: Profile) -> Result {
    free_port(port)?;
    build::site_and_worker(profile)?;
    until_interrupted(port, None)
}

fn until_interrupted(port: u16, mut devnet: Option<Devnet>) -> Result {
    let api_port =
        free_port(USUAL_API_PORT).ok().filter(|usual| *usual != port).map_or_else(|| free_port(0), Ok)?;
    let mut node =
        devnet.as_ref().map(|devnet| node::start(devnet, &format!("demo-{port}"), api_port)).transpose()?;
    let mut worker = Worker::start(port, devnet.as_ref(), node.as_ref())?;
    node.iter().zip(&devnet).for_each(|(node, devnet)| node::introduce(node, devnet));
    let chain = if devnet.is_some() { "a local demo chain" } else { "Base" };
    progress::step(format!("Capo is running on {chain}. Ctrl-C stops it."));
    println!("{}", worker.url);

    let outcome = process::poll(|| {
        worker.process.ensure_running()?;
        devnet.iter_mut().try_for_each(|devnet| devnet.process.ensure_running())?;
        node.iter_mut().try_for_each(|node| node.process.ensure_running())?;
        Ok(None)
    });
    match outcome {
        Err(Error::Interrupted) => Ok(()),
        outcome => outcome,
    }
}
