use arena_coop::ArenaRealm;
use coop_net::{Invite, Venue};
use coop_party::{ChatLine, Name, PartySecret, PlayerKey, Reward};
use coop_realm::{
    Account, Done, DuelId, Entry, LoginQuery, PartyId, Payment, Proof, Reply, RewardCount, RunId, Slot, ToRealm,
    parse_command,
};
use sqlx::Connection;
use tempfile::TempDir;

use super::*;
use crate::store::{self, PostgresUrl};

/// `cargo xtask postgres` sets it to a server's URL, and these tests then run there too.
const POSTGRES: &str = "KH2COOP_TEST_POSTGRES";

struct Realm {
    database: Database,
    folder: TempDir,
    node: NodeId,
    now: Moment,
}

impl Realm {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = match std::env::var(POSTGRES) {
            Ok(server) => new_database_on(&server).await,
            Err(_) => store::open(folder.path()).await.unwrap(),
        };
        let mut realm = Self::node(database, folder, 1).await;
        realm.execute("INSERT INTO realm VALUES (1, '', '000000000000000000000000', '', 0, 0)").await;
        realm
    }

    async fn node(mut database: Database, folder: TempDir, number: u8) -> Self {
        let node = NodeId(number.into());
        let own = Invite {
            venue: Venue::Realm,
            key: PlayerKey([number; 32]),
            secret: PartySecret([0; 12]),
            addresses: Vec::new(),
            relay: None,
            other_nodes: Vec::new(),
        };
        database.transaction(async |sql| nodes::register(sql, node, &own).await).await.unwrap();
        Self { database, folder, node, now: 1_800_000_000 }
    }

    /// Another connection to the same database.
    async fn connect(&self) -> Database {
        match self.database.postgres_url() {
            Some(url) => Database::open_postgres(url.clone()).await.unwrap(),
            None => store::open_beside_the_server(self.folder.path()).await.unwrap(),
        }
    }

    async fn second_node(&self) -> Self {
        Self::node(self.connect().await, tempfile::tempdir().unwrap(), 2).await
    }

    async fn execute(&mut self, statement: &'static str) {
        self.database.transaction(async |sql| query(statement).execute(sql).await).await.unwrap();
    }

    async fn try_log_in(&mut self, key: u8, name: &str, proof: Option<Proof>) -> Result<Account, Refusal> {
        match self.answer(login(key, name, proof)).await {
            Answer::LoggedIn(account) => Ok(account),
            Answer::Refused(refusal) => Err(refusal),
            other => panic!("{other:?}"),
        }
    }

    async fn answer(&mut self, asked: Query) -> Answer {
        self.try_answer(asked).await.expect("its lease lasts")
    }

    async fn try_answer(&mut self, asked: Query) -> Option<Answer> {
        Clerk { database: &mut self.database, game: &ArenaRealm, node: self.node }.answer_at(self.now, asked).await
    }

    async fn log_in(&mut self, key: u8, name: &str) -> Lease {
        self.try_log_in(key, name, None).await.unwrap().lease
    }

    async fn ask(&mut self, lease: Lease, line: &str) -> Answer {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let request = match parse_command(&word[1..], rest) {
            Some(Ok(ToRealm::Account(request))) => request,
            _ => AccountRequest::Act(ChatLine::shortened(line)),
        };
        let heard = Some(Heard { from: AccountId(2), lines: vec![ChatLine::shortened("rude")] });
        self.answer(Query::Request { lease, request, heard }).await
    }

    /// What the player reads.
    async fn run(&mut self, lease: Lease, line: &str) -> String {
        match self.ask(lease, line).await {
            Answer::Done(done) => done.reply.to_string(),
            Answer::Rejected(rejection) => rejection.to_string(),
            Answer::Refused(refusal) => refusal.to_string(),
            Answer::File(_, json) => String::from_utf8(json).unwrap(),
            other => panic!("{other:?}"),
        }
    }

    async fn proof(&mut self, lease: Lease, line: &str, as_typed: fn(&str) -> String) -> Option<Proof> {
        let typed = |secret: ChatLine| ChatLine::shortened(&as_typed(secret.as_str()));
        match self.ask(lease, line).await {
            Answer::Done(Done { reply: Reply::LinkCode(code, _), .. }) => Some(Proof::LinkCode(typed(code))),
            Answer::Done(Done { reply: Reply::RecoveryPhrase(words), .. }) => Some(Proof::RecoveryPhrase(typed(words))),
            other => panic!("{other:?}"),
        }
    }
}

async fn new_database_on(server: &str) -> Database {
    let name = format!("test_{:x}", u64::from_le_bytes(coop_disk::random()));
    let mut first = sqlx::PgConnection::connect(server).await.unwrap();
    query(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut first).await.unwrap();
    let mut url = url::Url::parse(server).unwrap();
    url.set_path(&name);
    Database::open_postgres(PostgresUrl::new(url.as_str(), None).unwrap()).await.unwrap()
}

fn login(key: u8, name: &str, proof: Option<Proof>) -> Query {
    Query::LogIn(LoginQuery {
        key: PlayerKey([key; 32]),
        name: Name::shortened(name),
        proof,
        as_newcomer: None,
        rewards_heard: None,
        leaves_party: false,
        may_go_to: Vec::new(),
    })
}

fn start_a_reality(run: i64, payer: Lease) -> Query {
    let price = ArenaRealm.offer("reality", 1).unwrap().terms.price.unwrap();
    Query::StartRun(Some(Payment { run: RunId(run), payer, price }))
}

const GIVE_A_SHARD: &str = r#"UPDATE characters SET profile = REPLACE(profile, '"shards":0', '"shards":1')"#;

#[tokio::test]
async fn one_key_on_two_nodes_at_once_spends_a_shard_once_in_1000_tries() {
    let mut one = Realm::new().await;
    let mut two = one.second_node().await;
    one.log_in(1, "Ash").await;
    // On SQLite the two cannot overlap, and each try costs five writes to the disk.
    let tries = if one.database.postgres_url().is_some() { 1000 } else { 20 };
    let spend = async |node: &mut Realm, run: i64| {
        let lease = node.log_in(1, "Ash").await;
        matches!(node.answer(start_a_reality(run, lease)).await, Answer::Started(_))
    };
    for round in 0..tries {
        one.execute(GIVE_A_SHARD).await;
        let (here, there) = tokio::join!(spend(&mut one, 2 * round), spend(&mut two, 2 * round + 1));
        assert!(here != there, "try {round}: {here} and {there}");
    }
    let held = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM fees");
    assert_eq!(one.database.run(async |sql| held.fetch_one(sql).await).await.unwrap(), tries);
}

#[tokio::test]
async fn a_node_whose_lease_has_ended_stores_nothing_and_its_prices_and_parties_pass_on() {
    let mut frozen = Realm::new().await;
    let mut other = frozen.second_node().await;
    let ash = frozen.log_in(1, "Ash").await;
    frozen.execute(GIVE_A_SHARD).await;
    frozen.answer(start_a_reality(1, ash)).await;
    frozen.answer(Query::Record(vec![Entry::JoinedParty(ash.account, PartyId(7))])).await;
    assert!(matches!(other.answer(login(1, "Ash", None)).await, Answer::Elsewhere(NodeId(1))));

    let Answer::Peers { peers, .. } = other.answer(Query::Beat(Default::default())).await else { panic!() };
    let last = peers[0].pulse;
    other.answer(Query::Reap(frozen.node, Pulse(last.0 - 1))).await;
    assert!(matches!(other.answer(login(1, "Ash", None)).await, Answer::Elsewhere(_)), "it had shown life since");
    other.answer(Query::Reap(frozen.node, last)).await;

    assert!(frozen.try_answer(Query::Record(vec![Entry::FeeSpent(RunId(1))])).await.is_none());
    let account = other.try_log_in(1, "Ash", None).await.unwrap();
    assert!(account.character.profile.contains(r#""shards":1,"#));
    assert_eq!(account.party.unwrap().id, PartyId(7));
}

/// Ash's only shard pays for run 1, whose node then dies. Returns the node that has given the shard back.
async fn after_a_paid_runs_node_has_died() -> Realm {
    let mut dead = Realm::new().await;
    let mut heir = dead.second_node().await;
    let ash = dead.log_in(1, "Ash").await;
    dead.execute(GIVE_A_SHARD).await;
    dead.answer(start_a_reality(1, ash)).await;
    let Answer::Peers { peers, .. } = heir.answer(Query::Beat(Default::default())).await else { panic!() };
    heir.answer(Query::Reap(dead.node, peers[0].pulse)).await;
    // SQLite's file is in the first node's folder.
    Realm { folder: dead.folder, ..heir }
}

async fn shards_at_ashs_next_login(realm: &mut Realm) -> u64 {
    let profile = realm.try_log_in(1, "Ash", None).await.unwrap().character.profile;
    serde_json::from_str::<serde_json::Value>(&profile).unwrap()["shards"].as_u64().unwrap()
}

fn backlog_with_the_win() -> Query {
    Query::Record(Vec::from_iter([Entry::FeeSpent(RunId(1))].into_iter().filter(Entry::outlives_its_node)))
}

#[tokio::test]
async fn a_run_that_a_dead_nodes_backlog_shows_was_won_costs_its_price_once() {
    let mut realm = after_a_paid_runs_node_has_died().await;
    assert_eq!(shards_at_ashs_next_login(&mut realm).await, 1);
    let Answer::Recorded(changed) = realm.answer(backlog_with_the_win()).await else { panic!() };
    assert!(changed[0].character.profile.contains(r#""shards":0,"#));

    realm.execute(GIVE_A_SHARD).await;
    realm.answer(backlog_with_the_win()).await;
    assert_eq!(shards_at_ashs_next_login(&mut realm).await, 1);
}

#[tokio::test]
async fn a_price_that_came_back_by_mistake_and_was_spent_again_is_owed() {
    let mut realm = after_a_paid_runs_node_has_died().await;
    let ash = realm.log_in(1, "Ash").await;
    assert!(matches!(realm.answer(start_a_reality(2, ash)).await, Answer::Started(_)));
    realm.answer(backlog_with_the_win()).await;
    let profile = realm.try_log_in(1, "Ash", None).await.unwrap().character.profile;
    assert!(profile.contains(r#""shards":0,"#) && profile.contains(r#""shards_owing":1,"#), "{profile}");
}

#[tokio::test]
async fn a_duel_moves_both_ratings_once_and_a_deleted_account_leaves_the_ladder() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let birch = realm.log_in(2, "Birch").await;
    assert_eq!(realm.run(ash, "/ladder").await, "The ladder: none.");
    let duel = |id| Entry::Duel { id: DuelId(id), duelists: [birch.account, ash.account], winner: Some(birch.account) };
    for _ in 0..2 {
        realm.answer(Query::Record(vec![duel(1)])).await;
    }
    // Glicko-2 moves two new players by 162.
    let expected = "The ladder: Birch 1662 (won 1, lost 0); Ash 1338 (won 0, lost 1). You: Ash 1338 (won 0, lost 1).";
    assert_eq!(realm.run(ash, "/ladder").await, expected);
    realm.answer(Query::Record(vec![duel(2)])).await;
    realm.run(birch, "/deleteaccount Birch").await;
    assert!(matches!(realm.answer(Query::Record(vec![duel(3)])).await, Answer::Recorded(_)));
    let ladder = realm.run(ash, "/ladder").await;
    assert!(
        ladder.starts_with("The ladder: Ash 12") && ladder.contains("lost 2") && !ladder.contains("Birch"),
        "{ladder}"
    );
}

#[tokio::test]
async fn names_that_look_alike_are_one_name_and_all_stay_text() {
    let mut realm = Realm::new().await;
    realm.log_in(1, "Big Ilsa").await;
    for name in ["big ilsa", "BigIlsa", "Big Ils\u{430}", "Big\u{200b} Ilsa", "Big llsa"] {
        let refusal = realm.try_log_in(2, name, None).await.err();
        assert_eq!(refusal, Some(Refusal::NameTaken(Name::shortened(name))), "{name}");
    }
    let odd = "'; DROP TABLE accounts--";
    let lease = realm.log_in(2, odd).await;
    assert_eq!(
        realm.run(lease, &format!("/inspect {odd}")).await,
        format!("{odd} plays Ember, level 1, with no gear.")
    );
    assert_eq!(realm.try_log_in(1, "Other", None).await.unwrap().name.as_str(), "Big Ilsa");
}

#[tokio::test]
async fn a_link_code_works_once_and_for_ten_minutes() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    realm.log_in(9, "Birch").await;
    let stale = realm.proof(ash, "/link", str::to_owned).await;
    realm.now += 600;
    assert_eq!(realm.try_log_in(2, "Player", stale).await.err(), Some(Refusal::WrongLinkCode));

    let code = realm.proof(ash, "/link", |code| code.to_lowercase().replace('-', " ")).await;
    realm.now += 599;
    assert_eq!(
        realm.try_log_in(9, "Birch", code.clone()).await.err(),
        Some(Refusal::KeyInUse(Name::shortened("Birch")))
    );
    for _ in 0..2 {
        assert_eq!(realm.try_log_in(2, "Player", code.clone()).await.unwrap().lease.account, ash.account);
    }
    assert_eq!(realm.try_log_in(3, "Player", code).await.err(), Some(Refusal::WrongLinkCode));
    assert_eq!(realm.run(ash, "/character new wren").await, Refusal::TakenOver.to_string());
    assert_eq!(realm.log_in(1, "Ash").await.account, ash.account);
}

#[tokio::test]
async fn a_recovery_phrase_gets_the_account_back_and_shuts_out_the_lost_pc() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let replaced = realm.proof(ash, "/recovery", str::to_owned).await;
    let phrase =
        realm.proof(ash, "/recovery", |words| format!("1. {}.", words.to_uppercase().replace(' ', ", "))).await;
    assert_eq!(realm.try_log_in(2, "Player", replaced).await.err(), Some(Refusal::WrongRecoveryPhrase));
    assert_eq!(realm.try_log_in(2, "Player", phrase).await.unwrap().lease.account, ash.account);
    assert_eq!(realm.try_log_in(1, "Ash", None).await.err(), Some(Refusal::NameTaken(Name::shortened("Ash"))));
}

#[tokio::test]
async fn an_account_has_up_to_eight_characters_and_always_one_in_play() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let two = "Your characters: 1. Ember, level 1; 2. Wren, level 1 (in play).";
    assert_eq!(realm.run(ash, "/character new Wren").await, two);
    assert_eq!(realm.run(ash, "/character new dragon").await, "The kinds of character are: Ember, Bramble, Wren.");
    assert_eq!(realm.run(ash, "/character delete 2").await, Rejection::CharacterInPlay.to_string());
    assert_eq!(realm.run(ash, "/character pick 3").await, "You have no character 3. See /characters.");
    assert_eq!(realm.run(ash, "/character delete 1").await, "Your characters: 2. Wren, level 1 (in play).");
    for _ in 0..7 {
        assert!(realm.run(ash, "/character new bramble").await.starts_with("Your characters"));
    }
    assert_eq!(realm.run(ash, "/character new bramble").await, Rejection::TooManyCharacters.to_string());
}

#[tokio::test]
async fn a_purchase_is_paid_for_once_and_never_while_the_database_is_locked() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    realm.execute(r#"UPDATE characters SET profile = REPLACE(profile, '"coins":0', '"coins":70')"#).await;

    let mut other = realm.connect().await;
    if other.postgres_url().is_some() {
        other.run(async |sql| query("SET idle_in_transaction_session_timeout = 0").execute(sql).await).await.unwrap();
    }
    let while_locked = other.transaction(async |sql| {
        query("UPDATE accounts SET lease = lease").execute(sql).await?;
        Ok(realm.run(ash, "/buy shard").await)
    });
    let while_locked = while_locked.await.unwrap();
    assert_eq!(while_locked, Rejection::DatabaseAway.to_string());

    assert_eq!(realm.run(ash, "/buy shard").await, "Bought: shard.");
    assert_eq!(realm.run(ash, "/buy shard").await, "That costs 50 coins, and you have 20.");
    let profile = realm.try_log_in(1, "Ash", None).await.unwrap().character.profile;
    assert!(profile.contains(r#""shards":1,"#) && profile.contains(r#""coins":20,"#), "{profile}");
}

#[tokio::test]
async fn a_reward_counts_once_and_a_held_fee_comes_back_once() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    realm.execute(GIVE_A_SHARD).await;
    let start = |run| start_a_reality(run, ash);
    assert!(matches!(realm.answer(start(1)).await, Answer::Started(Some(_))));
    assert!(matches!(realm.answer(start(2)).await, Answer::Rejected(Rejection::ByTheGame(_))));

    let id = serde_json::from_value("0123456789abcdef0123456789abcdef".into()).unwrap();
    let reward = Entry::Reward(ash.account, Slot(1), Reward::new(id, Default::default()));
    for _ in 0..2 {
        realm.answer(Query::Record(vec![reward, Entry::FeeReturned(RunId(1))])).await;
    }
    let account = realm.try_log_in(1, "Ash", None).await.unwrap();
    assert_eq!(account.rewards, RewardCount(1));
    assert!(account.character.profile.contains(r#""shards":1,"#), "{}", account.character.profile);
}

#[tokio::test]
async fn friendship_takes_both_and_a_block_ends_it() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let birch = realm.log_in(2, "Birch").await;
    assert_eq!(realm.run(ash, "/friend birch").await, "Birch is your friend once they add you too.");
    assert_eq!(realm.run(birch, "/friend Ash").await, "You and Ash are friends.");
    realm.run(birch, "/block Ash").await;
    assert_eq!(realm.run(birch, "/blocked").await, "You have blocked: Ash.");
    assert_eq!(realm.run(ash, "/friends").await, "Your friends: Birch (has not added you).");
    assert_eq!(realm.try_log_in(2, "Birch", None).await.unwrap().contacts.blocked, [ash.account].into());
}

#[tokio::test]
async fn only_a_moderator_rules_and_a_ban_ends_when_it_says() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let birch = realm.log_in(2, "Birch").await;
    let cedar = realm.log_in(3, "Cedar").await;
    realm.run(cedar, "/report Birch insults").await;
    for line in ["/ban Birch 1d x", "/mute Birch 1d x", "/kick Birch x", "/pardon Birch", "/reports", "/close 1"] {
        assert_eq!(realm.run(ash, line).await, Rejection::NotAModerator.to_string(), "{line}");
    }
    realm.execute("UPDATE accounts SET is_moderator = 1 WHERE name = 'Ash'").await;
    assert_eq!(realm.run(ash, "/reports").await, r#"Open reports: 1. Cedar about Birch: "insults", after "rude"."#);
    realm.run(ash, "/close 1").await;
    assert_eq!(realm.run(ash, "/reports").await, "Open reports: none.");
    // What Birch has said is not put in another's mouth.
    realm.run(birch, "/report Cedar spam").await;
    assert_eq!(realm.run(ash, "/reports").await, r#"Open reports: 2. Birch about Cedar: "spam"."#);

    realm.run(ash, "/mute Birch forever insults").await;
    assert_eq!(realm.run(birch, "/deleteaccount Birch").await, Rejection::DeletionWhileSanctioned.to_string());
    realm.run(ash, "/ban Birch 3h more insults").await;
    realm.now += 3600;
    let refusal = realm.try_log_in(2, "Birch", None).await.unwrap_err();
    assert_eq!(refusal.to_string(), "You are banned for 2 hours. The reason: more insults");
    realm.now += 2 * 3600;
    assert!(realm.try_log_in(2, "Birch", None).await.unwrap().mute.is_some());
    realm.run(ash, "/pardon Birch").await;
    assert!(realm.try_log_in(2, "Birch", None).await.unwrap().mute.is_none());
}

#[tokio::test]
async fn a_request_that_was_on_its_way_at_a_ban_is_refused() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let birch = realm.log_in(2, "Birch").await;
    realm.execute("UPDATE accounts SET is_moderator = 1 WHERE name = 'Ash'").await;
    realm.run(ash, "/ban Birch forever insults").await;
    assert!(matches!(realm.ask(birch, "/deleteaccount Birch").await, Answer::Refused(Refusal::Sanctioned(_))));
    assert!(realm.try_log_in(2, "Birch", None).await.is_err());
}

#[tokio::test]
async fn an_export_has_the_account_and_a_deletion_leaves_nothing_of_it() {
    let mut realm = Realm::new().await;
    let ash = realm.log_in(1, "Ash").await;
    let birch = realm.log_in(2, "Birch").await;
    realm.run(ash, "/friend Birch").await;
    realm.run(birch, "/friend Ash").await;
    realm.run(birch, "/report Ash insults").await;
    let export: serde_json::Value = serde_json::from_str(&realm.run(ash, "/export").await).unwrap();
    assert_eq!((&export["name"], &export["friends"][0]), (&"Ash".into(), &"Birch".into()));
    assert!(!export.to_string().contains("insults"));

    assert_eq!(realm.run(ash, "/deleteaccount Birch").await, Rejection::NotYourName.to_string());
    assert_eq!(realm.run(ash, "/deleteaccount Ash").await, Rejection::DeletionWhileSanctioned.to_string());
    realm.execute("UPDATE accounts SET is_moderator = 1 WHERE name = 'Birch'").await;
    realm.run(birch, "/close 1").await;
    assert_eq!(realm.run(ash, "/deleteaccount Ash").await, Refusal::AccountDeleted.to_string());
    assert_eq!(realm.run(birch, "/friends").await, "Your friends: none.");
    let rows = "SELECT (SELECT COUNT(*) FROM characters) + (SELECT COUNT(*) FROM account_keys) + (SELECT COUNT(*) FROM reports)";
    let left: i64 =
        realm.database.transaction(async |sql| sqlx::query_scalar(rows).fetch_one(sql).await).await.unwrap();
    assert_eq!(left, 2, "Birch's character and key");
    assert_ne!(realm.log_in(1, "Ash").await.account, ash.account);
}
