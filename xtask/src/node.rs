//! The demo's node, on the devnet's CROO.

use std::{fs, io, process::Command};

use crate::{
    error::{IoContext, Result},
    files::{self, target},
    process::{CommandRun, Process},
    progress,
    servers::{Devnet, free_port},
};

const USUAL_API_PORT: u16 = 8790;
/// Public, and good only on the demo chain.
const SECRETS: [(&str, &str); 2] = [
    ("CAPO_NODE_SECRET", "the-secret-of-the-demo"),
    ("CAPO_NOTARY_KEY", "0x0101010101010101010101010101010101010101010101010101010101010101"),
];

/// Starts `capo serve` with a new journal, and leaves its config and variables for other commands to use.
pub(crate) fn start(devnet: &Devnet, app_port: u16) -> Result<Process> {
    let (name, description) = (format!("demo-{app_port}"), &devnet.description);
    let folder = target(&name);
    match fs::remove_dir_all(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        removed => removed.on("remove", &folder)?,
    }
    let api_port = free_port(USUAL_API_PORT).ok().filter(|usual| *usual != app_port).unwrap_or(0);
    // A JSON string is also a TOML one.
    let mut config = format!(
        "rpc_urls = [{}, {}]\ncroo.url = {}\ncroo.patience = \"10s\"\napi.listen = \"127.0.0.1:{api_port}\"\n",
        description["rpcUrl"], description["logsUrl"], description["croo"]["url"]
    );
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

    progress::step(format!(
        "Starting the node. To hire its Advisor, in another terminal:\n    cd target/{name} && . ./env\n    \
         ../debug/capo hire {} 'is USDC safe?' --as trader\n    ../debug/capo orders",
        agents[0]["services"]["advisor"].as_str().unwrap_or_default()
    ));
    Command::new(target("debug/capo"))
        .args(["serve", "--log=warn"])
        .envs(variables)
        .current_dir(folder)
        .start()
}
