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

-- The rest are a realm's. Times are in seconds since 1970.

-- One row, once a realm has run.
CREATE TABLE realm (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    game TEXT NOT NULL,
    secret TEXT NOT NULL,
    -- As it was last printed.
    code TEXT NOT NULL,
    -- No number is given twice, even after a deletion.
    last_account BIGINT NOT NULL,
    last_report BIGINT NOT NULL
);

-- One row, in the folder of a node whose realm is in PostgreSQL. It has no password.
CREATE TABLE shared_database (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    url TEXT NOT NULL
);

-- Each row is one start's lease. A node's every transaction raises its pulse first, and is refused if the row has gone.
CREATE TABLE nodes (
    id BIGINT PRIMARY KEY,
    node_key TEXT NOT NULL,
    -- A code that leads to this node alone.
    code TEXT NOT NULL,
    pulse BIGINT NOT NULL,
    bulletin_json TEXT NOT NULL
);

CREATE TABLE mail (
    to_node BIGINT NOT NULL REFERENCES nodes ON DELETE CASCADE,
    from_node BIGINT NOT NULL,
    -- The sender's, which puts its letters in order.
    pulse BIGINT NOT NULL,
    letter_json TEXT NOT NULL
);
CREATE INDEX mail_by_node ON mail (to_node);

CREATE TABLE realm_parties (
    id BIGINT PRIMARY KEY,
    -- NULL once that node's lease has ended. For a while, the next member's login then brings the party to theirs.
    node BIGINT REFERENCES nodes ON DELETE SET NULL,
    orphaned BIGINT
);
CREATE INDEX parties_by_node ON realm_parties (node);

-- One row, once a KH2 save has been imported.
CREATE TABLE seed (
    id BIGINT PRIMARY KEY CHECK (id = 1),
    seed_json TEXT NOT NULL
);

-- Each makes one account.
CREATE TABLE invitations (
    code_hash TEXT PRIMARY KEY
);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    -- Two names look alike if either of these is the same.
    likeness_1 TEXT NOT NULL UNIQUE,
    likeness_2 TEXT NOT NULL UNIQUE,
    created BIGINT NOT NULL,
    -- It rises at each login, and only the newest may change anything.
    lease BIGINT NOT NULL,
    slot_in_play BIGINT NOT NULL,
    is_moderator BIGINT NOT NULL,
    -- How many it has had.
    rewards BIGINT NOT NULL,
    -- While it is online.
    node BIGINT REFERENCES nodes ON DELETE SET NULL,
    party BIGINT REFERENCES realm_parties ON DELETE SET NULL,
    -- The lowest has been in the party for longest.
    party_rank BIGINT,
    recovery_hash TEXT UNIQUE,
    link_hash TEXT UNIQUE,
    link_ends BIGINT
);
CREATE INDEX accounts_by_node ON accounts (node) WHERE node IS NOT NULL;
CREATE INDEX accounts_by_party ON accounts (party) WHERE party IS NOT NULL;

CREATE TABLE account_keys (
    player_key TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    last_lease BIGINT NOT NULL
);
CREATE INDEX keys_by_account ON account_keys (account);

CREATE TABLE characters (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    slot BIGINT NOT NULL,
    -- The game's own text.
    profile TEXT NOT NULL,
    -- For a game whose character is a save.
    save_base64 TEXT,
    PRIMARY KEY (account, slot)
);

-- Each is in its character, by the same transaction.
CREATE TABLE rewards (
    id TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    number BIGINT NOT NULL,
    -- For a player who missed the news of it.
    reward_json TEXT NOT NULL
);
CREATE INDEX rewards_by_account ON rewards (account, number);

-- The prices of runs, until they are settled. One is 'held' while its run is on. If its node's lease ends first, it is
-- 'returned'. The row stays, as that node's backlog may yet show that the run was played out.
CREATE TABLE fees (
    run BIGINT PRIMARY KEY,
    node BIGINT NOT NULL,
    account BIGINT NOT NULL,
    slot BIGINT NOT NULL,
    price TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'held',
    FOREIGN KEY (account, slot) REFERENCES characters ON DELETE CASCADE
);
CREATE INDEX fees_by_account ON fees (account);

-- Of those who have fought a rated duel. The first three are Glicko-2's, in millionths.
CREATE TABLE ratings (
    account BIGINT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    rating BIGINT NOT NULL,
    deviation BIGINT NOT NULL,
    volatility BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    losses BIGINT NOT NULL
);
CREATE INDEX ratings_by_rating ON ratings (rating);

-- Each is in its duelists' ratings, by the same transaction.
CREATE TABLE duels (
    id BIGINT PRIMARY KEY
);

CREATE TABLE contacts (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    other BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    list TEXT NOT NULL CHECK (list IN ('friends', 'blocked')),
    PRIMARY KEY (account, other)
);
CREATE INDEX contacts_by_other ON contacts (other);

-- Every act of a moderator. An account's newest mute and newest ban count, unless a pardon is newer.
CREATE TABLE rulings (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    number BIGINT NOT NULL,
    moderator_name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('mute', 'kick', 'ban', 'pardon')),
    reason TEXT NOT NULL,
    made BIGINT NOT NULL,
    -- NULL is for good.
    ends BIGINT,
    PRIMARY KEY (account, number)
);

CREATE TABLE reports (
    id BIGINT PRIMARY KEY,
    reporter BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    about BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    reason TEXT NOT NULL,
    -- What the reporter had last heard from the other, one to a line.
    heard TEXT NOT NULL,
    made BIGINT NOT NULL,
    -- NULL while it is open.
    closed_by_name TEXT
);
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX reports_by_about ON reports (about);
