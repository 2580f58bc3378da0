-- The index of CROO's events. All of it can be read again from the chain. Times here are Unix seconds.

-- One row, once indexing has begun.
CREATE TABLE index_state (
    chain_id BIGINT NOT NULL,
    from_block BIGINT NOT NULL,
    -- Up to here the logs were read when they were too old for any node to lack them.
    confirmed_block BIGINT NOT NULL,
    head_block BIGINT NOT NULL,
    problem TEXT,
    -- The block that `index_views` was worked out at, as JSON, and whether anything has changed since.
    published TEXT,
    is_stale BIGINT NOT NULL
);

-- The last block of each range that was read, with sums over all logs up to it. The newest is where reading resumes.
CREATE TABLE checkpoints (
    block BIGINT PRIMARY KEY,
    hash TEXT NOT NULL,
    time BIGINT NOT NULL,
    digest BIGINT NOT NULL,
    logs BIGINT NOT NULL,
    undecoded BIGINT NOT NULL
);

-- Each step has its block, so that a reorg can take it back. No step is later than `last_block`.
CREATE TABLE chain_orders (
    id BIGINT PRIMARY KEY,
    last_block BIGINT NOT NULL,
    buyer TEXT,
    provider TEXT,
    service TEXT,
    -- Base units of USDC, and zero in any other token.
    price BIGINT,
    ending TEXT,
    created_block BIGINT, created_at BIGINT, created_tx TEXT,
    paid_block BIGINT, paid_at BIGINT, paid_tx TEXT,
    delivered_block BIGINT, delivered_at BIGINT, delivered_tx TEXT,
    ended_block BIGINT, ended_at BIGINT, ended_tx TEXT
);
CREATE INDEX chain_orders_by_block ON chain_orders (last_block);
CREATE INDEX chain_orders_by_buyer ON chain_orders (buyer, id);
CREATE INDEX chain_orders_by_provider ON chain_orders (provider, id);

CREATE TABLE undecoded_logs (
    block BIGINT NOT NULL,
    place BIGINT NOT NULL,
    tx TEXT NOT NULL,
    address TEXT NOT NULL,
    topic TEXT,
    -- JSON.
    topics TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (block, place)
);

-- Answers that are worked out ahead, as JSON: `totals`, `providers`, `graph`, and a dossier under each wallet.
CREATE TABLE index_views (
    name TEXT PRIMARY KEY,
    digest BIGINT NOT NULL,
    json TEXT NOT NULL
);

-- From CROO's catalogue. `services` is a JSON object of names by id.
CREATE TABLE agent_names (
    agent_id TEXT PRIMARY KEY,
    wallet TEXT NOT NULL,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    services TEXT NOT NULL,
    read_at BIGINT NOT NULL
);
CREATE INDEX agent_names_by_wallet ON agent_names (wallet);
CREATE INDEX agent_names_by_name ON agent_names (folded_name);
