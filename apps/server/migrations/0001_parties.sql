-- Only SQL that both SQLite and PostgreSQL accept. Keys and secrets are in hexadecimal.
-- Once a migration has been released it never changes: add another.

-- One row.
CREATE TABLE identity (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    secret_key TEXT NOT NULL,
    -- The secret of the code that opens parties.
    pass TEXT NOT NULL,
    token TEXT NOT NULL,
    port BIGINT NOT NULL,
    admin_address TEXT NOT NULL
);

-- One row, once a relay has run.
CREATE TABLE relay_identity (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    certificate_pem TEXT NOT NULL,
    key_pem TEXT NOT NULL,
    port BIGINT NOT NULL
);

-- The operator's. A party's own bans are in its state.
CREATE TABLE bans (
    player_key TEXT PRIMARY KEY
);

CREATE TABLE parties (
    id TEXT PRIMARY KEY,
    state_json TEXT NOT NULL
);

-- Parties of release 0.1 that were damaged when their folder was taken over. Each start tries them again.
CREATE TABLE unread_party_files (
    name TEXT PRIMARY KEY
);
