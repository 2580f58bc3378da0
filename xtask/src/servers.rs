//! The devnet and the Worker, running on loopback until they are dropped.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    process::{Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    error::{Error, IoContext, Result},
    files::{root, target},
    node::Node,
    process::{CommandRun, Process},
    progress, tools,
};

/// Long enough for a first start, which deploys every contract, on a busy machine.
const DEVNET_PATIENCE: Duration = Duration::from_secs(300);
const WORKER_PATIENCE: Duration = Duration::from_secs(90);

/// Gives `port` if nothing listens there. For 0 it gives any free port.
pub(crate) fn free_port(port: u16) -> Result<u16> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| listener.local_addr()) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(Error::PortTaken(port)),
        outcome => Ok(outcome.doing(format!("listen on port {port}"))?.port()),
    }
}

pub(crate) struct Devnet {
    pub(crate) process: Process,
    /// The line that it prints when ready: its URLs, tokens and examples.
    pub(crate) description: Value,
}

impl Devnet {
    pub(crate) fn start(port: u16) -> Result<Self> {
        Self::start_with(port, &[])
    }

    pub(crate) fn start_with(port: u16, options: &[&str]) -> Result<Self> {
        let mut process = Command::new(target("debug/capo-devnet"))
            .args(["--port", &port.to_string()])
            .args(options)
            .current_dir(root())
            .stdout(Stdio::piped())
            .start()?;
        let lines = process.lines();
        let line = process.wait_until(DEVNET_PATIENCE, || lines.try_recv().ok())?;
        let description = serde_json::from_str(&line).map_err(|_| Error::UnexpectedOutput {
            program: "capo-devnet",
            output: line,
            expected: "JSON",
        })?;
        Ok(Self { process, description })
    }

    /// The Worker variables that point the app at this chain.
    fn worker_vars(&self) -> [String; 3] {
        let rpc_urls = json!([self.description["rpcUrl"], self.description["logsUrl"]]);
        [
            format!("--var=RPC_URLS:{rpc_urls}"),
            format!("--var=EXAMPLES:{}", self.description["examples"]),
            format!("--var=DEMO_NODE_URL:{}", self.description["anvilUrl"].as_str().unwrap_or_default()),
        ]
    }
}

pub(crate) struct Worker {
    pub(crate) process: Process,
    pub(crate) url: String,
}

impl Worker {
    /// Serves the built site for `devnet`, or for Base without one.
    pub(crate) fn start(port: u16, devnet: Option<&Devnet>, node: Option<&Node>) -> Result<Self> {
        progress::step("Starting the Worker");
        // Checked again after the build, or another server there could pass for this one.
        let port = free_port(port)?;
        let mut process = tools::wrangler()?
            .args(["dev", "--local", "--ip=127.0.0.1", "--port", &port.to_string(), "--inspector-port=0"])
            .args(["--show-interactive-dev-session=false", "--log-level=warn", "--persist-to"])
            .arg(target(format!("wrangler/state-{port}")))
            .args(devnet.into_iter().flat_map(Devnet::worker_vars))
            .args(node.into_iter().flat_map(Node::worker_vars))
            .start()?;
        process.wait_until(WORKER_PATIENCE, || serves_config(port).unwrap_or(false).then_some(()))?;
        Ok(Self { process, url: format!("http://127.0.0.1:{port}") })
    }
}

fn serves_config(port: u16) -> io::Result<bool> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_read_timeout(Some(Duration::from_secs(1)))?;
    stream.write_all(b"HEAD /api/config HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")?;
    let mut status_line = String::new();
    BufReader::new(stream).read_line(&mut status_line)?;
    Ok(status_line.starts_with("HTTP/1.1 200"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_port_is_named() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let port = listener.local_addr().unwrap().port();
        assert!(matches!(free_port(port), Err(Error::PortTaken(taken)) if taken == port));
    }
}
