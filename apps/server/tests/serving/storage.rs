//! The server's database: taking over a released folder, failed writes, and a database that is lost or unusable.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use coop_disk::{DiskError, Format};
use coop_party::StoredServerParty;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use sysinfo::Signal;
use tempfile::TempDir;

use crate::rig::{Herd, Player, Server, program};

const DATABASE: &str = "server.sqlite";
const PARTY: &str = "parties/e4bb28f6.json";
const RELEASED_FILES: [&str; 4] = ["server.json", "relay.json", "bans.json", PARTY];

/// Another program's connection to the server's database.
struct Sql {
    runtime: tokio::runtime::Runtime,
    connection: Option<SqliteConnection>,
}

impl Sql {
    fn open(folder: &Path) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let connection = runtime.block_on(SqliteConnectOptions::new().filename(folder.join(DATABASE)).connect());
        Self { runtime, connection: Some(connection.unwrap()) }
    }

    /// The first column of each row.
    fn run(&mut self, statement: &'static str) -> Vec<String> {
        self.runtime.block_on(sqlx::query_scalar(statement).fetch_all(self.connection.as_mut().unwrap())).unwrap()
    }
}

impl Drop for Sql {
    fn drop(&mut self) {
        self.runtime.block_on(self.connection.take().unwrap().close()).unwrap();
    }
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn released_json(name: &str) -> Value {
    serde_json::from_slice(&fs::read(sample("1/server").join(name)).unwrap()).unwrap()
}

/// As release 0.1 left it, with a backup of each file.
fn released_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parties")).unwrap();
    for name in RELEASED_FILES {
        fs::copy(sample("1/server").join(name), folder.path().join(name)).unwrap();
        fs::copy(sample("1/server").join(name), folder.path().join(format!("{name}.backup"))).unwrap();
    }
    folder
}

fn stopped_server() -> TempDir {
    let folder = released_folder();
    Server::start(folder.path(), &[]).stop();
    folder
}

fn status(server: &Server) -> Value {
    serde_json::from_str(&server.get("status", &server.token).1).unwrap()
}

fn has_released_party(server: &Server) -> bool {
    status(server)["parties"].as_array().unwrap().iter().any(|party| party["id"] == "e4bb28f6")
}

/// It must have the sample's identity, bans and party, and nothing else.
fn assert_serves_the_sample(server: &Server) {
    assert!(has_released_party(server));
    let status = status(server);
    assert_eq!(status["parties"].as_array().unwrap().len(), 1);
    assert_eq!(status["parties"][0]["rewards_owed"], 6);
    let released = released_json(PARTY);
    assert_eq!(status["parties"][0]["founder"], released["founder"]);
    assert_eq!(status["parties"][0]["banned"][0]["key"], released["party"]["gate"]["banned"][0][0]);
    assert_eq!(status["banned"], released_json("bans.json")["keys"]);
    assert_eq!(server.token, released_json("server.json")["token"]);
    assert_eq!(json!(server.own.secret), released_json("server.json")["pass"]);
}

/// The last line that it writes on stderr. It must exit 1.
fn failure(folder: &Path, words: &[&str]) -> String {
    let output = program(folder).args(words).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{words:?}");
    String::from_utf8(output.stderr).unwrap().lines().last().unwrap().to_owned()
}

/// Why it will not start. It must leave every file as it was.
fn refusal(folder: &Path) -> String {
    let files = || {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        BTreeMap::from_iter(paths.map(|path| (path.clone(), fs::read(path).ok())))
    };
    let before = files();
    let message = failure(folder, &["--network", "local"]);
    assert!(files() == before, "a file was changed: {message}");
    message
}

#[test]
fn a_released_folder_is_taken_over_whole_and_its_files_are_kept() {
    let folder = released_folder();
    let mut server = Server::start(folder.path(), &[]);
    assert_serves_the_sample(&server);
    server.stop();

    let mut sql = Sql::open(folder.path());
    assert_eq!(json!(sql.run("SELECT secret_key FROM identity")[0]), released_json("server.json")["secret_key"]);
    assert_eq!(json!(sql.run("SELECT key_pem FROM relay_identity")[0]), released_json("relay.json")["key"]);
    assert_eq!(
        json!(sql.run("SELECT certificate_pem FROM relay_identity")[0]),
        released_json("relay.json")["certificate"]
    );
    let row: StoredServerParty = serde_json::from_str(&sql.run("SELECT state_json FROM parties")[0]).unwrap();
    assert_eq!(Some(row), Format::new(1).load(&sample("1/server").join(PARTY)).unwrap());
    for name in RELEASED_FILES {
        let kept = folder.path().join(name.replace("server.json", "server.json.version1"));
        assert_eq!(fs::read(kept).unwrap(), fs::read(sample("1/server").join(name)).unwrap());
    }
}

#[test]
fn the_sample_database_is_served() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["server.json", DATABASE] {
        fs::copy(sample("2/server").join(name), folder.path().join(name)).unwrap();
    }
    assert_serves_the_sample(&Server::start(folder.path(), &[]));
}

#[test]
fn a_released_file_that_is_missing_or_damaged_comes_from_its_backup() {
    for name in RELEASED_FILES.into_iter().rev() {
        for is_missing in [true, false] {
            let folder = released_folder();
            let path = folder.path().join(name);
            if is_missing { fs::remove_file(path) } else { fs::write(path, "{\"version\": 1, \"sec") }.unwrap();
            let mut server = Server::start(folder.path(), &[]);
            assert_serves_the_sample(&server);
            assert!(server.stop().contains("restored from its backup"), "{name}");
        }
    }
}

#[test]
fn a_released_party_with_no_good_copy_is_named_at_each_start_until_it_is_mended() {
    let folder = released_folder();
    fs::write(folder.path().join(PARTY), "{").unwrap();
    fs::write(folder.path().join(format!("{PARTY}.backup")), "{").unwrap();
    for _ in 0..2 {
        let log = Server::start(folder.path(), &[]).stop();
        assert!(log.contains("a party is left out") && log.contains(PARTY), "{log}");
    }
    fs::copy(sample("1/server").join(PARTY), folder.path().join(PARTY)).unwrap();
    assert!(has_released_party(&Server::start(folder.path(), &[])));
}

#[test]
fn released_files_are_read_once_so_what_was_ordered_since_holds() {
    let folder = released_folder();
    let server = Server::start(folder.path(), &[]);
    for order in [["unban", released_json("bans.json")["keys"][0].as_str().unwrap()], ["close", "e4bb28f6"]] {
        assert!(program(folder.path()).args(order).output().unwrap().status.success());
    }
    drop(server);
    let server = Server::start(folder.path(), &[]);
    assert!(!has_released_party(&server));
    assert_eq!(status(&server)["banned"], json!([]));
}

#[test]
fn a_take_over_that_was_cut_short_is_finished() {
    // Before the marker was written, the draft may be anything.
    let folder = released_folder();
    fs::write(folder.path().join("server.sqlite.draft"), "half of one").unwrap();
    assert_serves_the_sample(&Server::start(folder.path(), &[]));

    let folder = stopped_server();
    fs::rename(folder.path().join(DATABASE), folder.path().join("server.sqlite.draft")).unwrap();
    assert_serves_the_sample(&Server::start(folder.path(), &[]));
}

#[test]
fn the_last_release_takes_any_folder_with_a_database_for_a_newer_one() {
    let fresh = tempfile::tempdir().unwrap();
    Server::start(fresh.path(), &[]).stop();
    for folder in [fresh, stopped_server()] {
        let as_released = Format::<Value>::new(1).restore(&folder.path().join("server.json"));
        assert!(matches!(as_released, Err(DiskError::Newer(_))));
    }
}

#[test]
fn nothing_starts_from_the_old_files_once_the_database_is_lost() {
    let folder = stopped_server();
    for name in [DATABASE, "server.json", "server.json.backup"] {
        fs::remove_file(folder.path().join(name)).unwrap();
        assert!(refusal(folder.path()).contains("server.sqlite is missing"), "{name}");
    }
}

#[test]
fn old_files_that_were_put_back_beside_a_database_leave_the_choice_to_the_operator() {
    let folder = stopped_server();
    fs::copy(sample("1/server/server.json"), folder.path().join("server.json")).unwrap();
    assert!(refusal(folder.path()).contains("either may be out of date"));
    fs::remove_file(folder.path().join("server.json")).unwrap();
    assert_serves_the_sample(&Server::start(folder.path(), &[]));
}

#[test]
fn a_newer_database_is_left_as_it_is() {
    let folder = stopped_server();
    Sql::open(folder.path()).run(
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
         VALUES (1000, 'a later one', TRUE, x'00', 0)",
    );
    assert!(refusal(folder.path()).contains("written by a newer kh2coop"));
    assert!(failure(folder.path(), &["list"]).contains("written by a newer kh2coop"));
}

#[test]
fn a_damaged_database_is_left_as_it_is() {
    let folder = stopped_server();
    let whole = fs::read(folder.path().join(DATABASE)).unwrap();
    let mut overwritten = whole.clone();
    overwritten[whole.len() - 8192..].fill(0xAA);
    for damaged in [&[][..], b"not a database, but a letter", &whole[..whole.len() / 2], &overwritten] {
        fs::write(folder.path().join(DATABASE), damaged).unwrap();
        let message = refusal(folder.path());
        assert!(message.contains("server.sqlite is damaged"), "{message}");
    }
}

#[test]
fn a_damaged_row_is_kept_and_stops_no_other_party() {
    let folder = stopped_server();
    Sql::open(folder.path()).run("INSERT INTO parties VALUES ('0badc0de', '{')");
    let mut server = Server::start(folder.path(), &[]);
    assert_serves_the_sample(&server);
    assert!(server.stop().contains("0badc0de"));
    assert_eq!(Sql::open(folder.path()).run("SELECT state_json FROM parties WHERE id = '0badc0de'"), ["{"]);
}

#[test]
fn an_order_that_was_not_stored_says_so_and_is_stored_once_it_can_be() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &[]);
    let mut player = Player::join(1, "Ash", Herd::new("a herd"), &server.own);
    let mut sql = Sql::open(folder.path());
    sql.run("BEGIN IMMEDIATE");
    let message = failure(folder.path(), &["ban", &"ab".repeat(32)]);
    assert!(message.contains("not stored") && message.contains("Another program has locked"), "{message}");
    assert_eq!(server.get("health", "").0, 503);

    sql.run("ROLLBACK");
    player.play_until(|_| server.get("health", "").0 == 200);
    assert_eq!(sql.run("SELECT player_key FROM bans"), ["ab".repeat(32)]);
}

#[test]
fn a_server_that_stops_with_changes_unwritten_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), &[]);
    let mut sql = Sql::open(folder.path());
    sql.run("BEGIN IMMEDIATE");
    failure(folder.path(), &["ban", &"ab".repeat(32)]);
    assert_eq!(server.signal(Signal::Term).code(), Some(1));
    assert!(server.log().lines().last().unwrap().contains("not stored"));
}

#[test]
fn a_database_that_is_deleted_under_a_server_counts_as_a_failed_write() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), &[]);
    fs::remove_file(folder.path().join(DATABASE)).unwrap();
    let mut player = Player::join(1, "Ash", Herd::new("a herd"), &server.own);
    player.play_until(|_| server.get("health", "").0 == 503);
    assert_eq!(server.signal(Signal::Term).code(), Some(1));
    assert!(server.log().contains("moved or deleted"));
}

#[test]
fn no_code_is_printed_for_a_first_party_that_was_not_stored() {
    let folder = stopped_server();
    let mut sql = Sql::open(folder.path());
    sql.run("DELETE FROM parties");
    sql.run("CREATE TRIGGER refuse BEFORE INSERT ON parties BEGIN SELECT RAISE(ABORT, 'no room'); END");
    let output = program(folder.path()).args(["--network", "local"]).output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(1), Vec::new()));
    assert!(String::from_utf8(output.stderr).unwrap().contains("The first party was not stored"));
}

#[test]
fn only_its_owner_can_read_the_database_even_after_a_restore() {
    let folder = tempfile::tempdir().unwrap();
    let mode = |name: &str| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    for _ in 0..2 {
        let mut server = Server::start(folder.path(), &[]);
        assert_eq!([DATABASE, "server.sqlite-wal"].map(mode), [0o600; 2]);
        server.stop();
        fs::set_permissions(folder.path().join(DATABASE), fs::Permissions::from_mode(0o644)).unwrap();
    }
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "its file names are always UTF-8")]
fn the_folder_may_have_any_name_and_the_database_may_be_a_link() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(OsStr::from_bytes(b"caf\xE9 100%?#"));
    fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink("elsewhere", folder.join(DATABASE)).unwrap();
    let token = Server::start(&folder, &[]).token.clone();
    assert_eq!(Server::start(&folder, &[]).token, token);
    assert!(folder.join(DATABASE).is_symlink() && folder.join("elsewhere").is_file());
}
