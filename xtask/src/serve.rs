//! `demo` and `serve`: the app on a local port until Ctrl-C.

use crate::{
    build::{self, Profile},
    error::{Error, Result},
    node, process, progress,
    servers::{Devnet, Worker, free_port},
};

/// Where wallets and command-line tools look for a local chain.
const USUAL_RPC_PORT: u16 = 8545;

pub(crate) fn demo(port: u16, profile: Profile) -> Result {
    free_port(port)?;
    build::site_and_worker(profile)?;
    build::devnet_and_cli()?;
    let rpc_port = free_port(USUAL_RPC_PORT).ok().filter(|usual| *usual != port);
    let devnet = Devnet::start_with(rpc_port.unwrap_or(0), &["--croo"])?;
    until_interrupted(port, Some(devnet))
}

pub(crate) fn base(port: u16, profile: Profile) -> Result {
    free_port(port)?;
    build::site_and_worker(profile)?;
    until_interrupted(port, None)
}

fn until_interrupted(port: u16, mut devnet: Option<Devnet>) -> Result {
    let mut worker = Worker::start(port, devnet.as_ref())?;
    let mut node = devnet.as_ref().map(|devnet| node::start(devnet, port)).transpose()?;
    let chain = if devnet.is_some() { "a local demo chain" } else { "Base" };
    progress::step(format!("Capo is running on {chain}. Ctrl-C stops it."));
    println!("{}", worker.url);

    let outcome = process::poll(|| {
        worker.process.ensure_running()?;
        devnet.iter_mut().try_for_each(|devnet| devnet.process.ensure_running())?;
        node.iter_mut().try_for_each(process::Process::ensure_running)?;
        Ok(None)
    });
    match outcome {
        Err(Error::Interrupted) => Ok(()),
        outcome => outcome,
    }
}
