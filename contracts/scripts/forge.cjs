#!/usr/bin/env node
// Runs forge's own binary. The launcher that npm installs exits 0 even when forge fails.
const { spawnSync } = require("node:child_process");

const arch = process.arch === "x64" ? "amd64" : process.arch;
const forge = require.resolve(`@foundry-rs/forge-${process.platform}-${arch}/bin/forge`);
process.exit(spawnSync(forge, process.argv.slice(2), { stdio: "inherit" }).status ?? 1);
