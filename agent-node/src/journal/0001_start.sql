-- Runs unchanged on SQLite and PostgreSQL. Once released it is never edited: a change is a new file.
-- Sums are base units of USDC, times are Unix milliseconds, and a flag is 0 or 1.

-- A wish to buy one delivery, from the first of `services` that will sell it.
CREATE TABLE hires (
    id TEXT PRIMARY KEY,
    run TEXT NOT NULL,
    agent TEXT NOT NULL,
    services TEXT NOT NULL,
    requirements TEXT NOT NULL,
    max_price BIGINT,
    deadline BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    note TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX hires_by_outcome ON hires (outcome);
CREATE INDEX hires_by_run ON hires (run);

-- One negotiation and its order: a purchase if it has a hire, and otherwise a sale.
CREATE TABLE deals (
    id TEXT PRIMARY KEY,
    hire TEXT REFERENCES hires (id),
    agent TEXT NOT NULL,
    wallet TEXT NOT NULL,
    service_id TEXT NOT NULL,
    service TEXT NOT NULL,
    counterparty TEXT NOT NULL,
    negotiation_id TEXT,
    order_id TEXT,
    chain_order_id TEXT,
    stage TEXT NOT NULL,
    is_open BIGINT NOT NULL,
    price BIGINT NOT NULL,
    escrow BIGINT NOT NULL,
    gas BIGINT NOT NULL,
    sends BIGINT NOT NULL,
    delivery TEXT,
    note TEXT NOT NULL,
    may_retry BIGINT NOT NULL,
    needs_person BIGINT NOT NULL,
    is_dismissed BIGINT NOT NULL DEFAULT 0,
    due_at BIGINT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX one_payment_for_a_hire ON deals (hire) WHERE sends > 0;
CREATE INDEX deals_by_hire ON deals (hire);
CREATE INDEX deals_by_chain_order ON deals (wallet, chain_order_id);
CREATE INDEX deals_by_age ON deals (created_at);
CREATE INDEX recent_deals ON deals (updated_at);
CREATE INDEX open_deals ON deals (is_open);
CREATE INDEX troubled_deals ON deals (needs_person);

-- Updating its one row makes those who reserve money take turns.
CREATE TABLE guard (turns BIGINT NOT NULL);
INSERT INTO guard VALUES (0);

CREATE TABLE wallets (
    agent TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    opening_block BIGINT,
    opening_balance BIGINT,
    balance BIGINT,
    unexplained BIGINT
);

-- Transactions that may have moved a wallet's USDC. `read_at` is when to ask for the receipt, and null once it is booked.
CREATE TABLE transactions (
    hash TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL,
    read_at BIGINT
);
CREATE INDEX unbooked_transactions ON transactions (read_at);

-- USDC that entered (above zero) or left a wallet. `place` is that of its log in the receipt.
CREATE TABLE movements (
    hash TEXT NOT NULL,
    place BIGINT NOT NULL,
    wallet TEXT NOT NULL,
    block BIGINT NOT NULL,
    kind TEXT NOT NULL,
    amount BIGINT NOT NULL,
    chain_order_id TEXT,
    PRIMARY KEY (hash, place, wallet)
);
CREATE INDEX movements_by_order ON movements (wallet, chain_order_id);
