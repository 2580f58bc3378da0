//! The node of the demo and of the browser tests, on the devnet's CROO.

use std::{fs, io, path::PathBuf, process::Command};

use crate::{
    error::{IoContext, Result},
    files::{self, target},
    process::{CommandRun, Process},
    progress,
    servers::Devnet,
};

/// Public, and good only on the demo chain.
const SECRETS: [(&str, &str); 2] = [
    ("CAPO_NODE_SECRET", "the-secret-of-the-demo"),
    ("CAPO_NOTARY_KEY", "0x0101010101010101010101010101010101010101010101010101010101010101"),
];

pub(crate) struct Node {
    pub(crate) process: Process,
    /// It holds the config, the journal, and the variables as `env`.
    pub(crate) folder: PathBuf,
    api_port: u16,
}

impl Node {
    /// The Worker variables that point at it.
    pub(crate) fn worker_vars(&self) -> [String; 2] {
        [
            format!("--var=NODE_URL:http://127.0.0.1:{}", self.api_port),
            format!("--var=NODE_SECRET:{}", SECRETS[0].1),
        ]
    }
}

/// Tells how to use the demo's node from another terminal.
pub(crate) fn introduce(node: &Node, devnet: &Devnet) {
    progress::step(format!(
        "The node is running. To hire its Advisor, in another terminal:\n    cd {} && . ./env\n    \
         ../debug/capo hire {} 'is USDC safe?' --as trader\n    ../debug/capo orders",
        node.folder.strip_prefix(files::root()).unwrap_or(&node.folder).display(),
        devnet.description["croo"]["agents"][0]["services"]["advisor"].as_str().unwrap_or_default()
    ));
}

/// Starts `capo serve` with a new journal, in `target/NAME`.
pub(crate) fn start(devnet: &Devnet, name: &str, api_port: u16) -> Result<Node> {
    let (folder, description) = (target(name), &devnet.description);
    match fs::remove_dir_all(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        removed => removed.on("remove", &folder)?,
    }
    // A JSON string is also a TOML one.
    let mut config = format!(
        "rpc_urls = [{}, {}]\ncroo.url = {}\ncroo.patience = \"10s\"\napi.listen = \"127.0.0.1:{api_port}\"\n",
        description["rpcUrl"], description["logsUrl"], description["croo"]["url"]
    );
    config.extend(description["archiveUrl"].as_str().map(|url| format!("index.rpc_urls = [\"{url}\"]\n")));
    // The developer's own database and webhook are not the demo's.
    let unset = [("CAPO_DATABASE_URL", ""), ("CAPO_WEBHOOK_URL", "")];
    let mut variables =
        Vec::from_iter(SECRETS.into_iter().chain(unset).map(|(name, value)| (name.to_owned(), value)));
    let agents = &description["croo"]["agents"];
    for agent in agents.as_array().into_iter().flatten() {
        let [name, key] = ["name", "key"].map(|field| agent[field].as_str().unwrap_or_default());
        config += &format!("\n[agents.{name}]\nid = {}\n", agent["id"]);
        config.extend(
            agent["services"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, id)| format!("services.{key} = {id}\n")),
        );
        variables.push((format!("CROO_{}_KEY", name.to_uppercase()), key));
    }
    let exports = String::from_iter(variables.iter().map(|(name, value)| format!("export {name}={value}\n")));
    files::write(&folder.join("capo.toml"), config.as_bytes())?;
    files::write(&folder.join("env"), exports.as_bytes())?;

    let process = Command::new(target("debug/capo"))
        .args(["serve", "--log=warn"])
        .envs(variables)
        .current_dir(&folder)
        .start()?;
    Ok(Node { process, folder, api_port })
}
