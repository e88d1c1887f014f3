//! Settings and stored files, as the program treats them.

use std::fs;

use crate::process::{Process, kh2coop};

#[test]
fn any_path_works_and_gets_no_stray_folder() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("Даша Иванова").join("HD 1.5+2.5 v1.0.");
    let folder = folder.with_added_extension("10");
    let (mut host, _) = Process::host(&folder, &[]);
    host.type_line("/name Даша");
    host.state_when(|state| state["name"] == "Даша");
    host.quit();
    assert_eq!(
        (fs::read_dir(root.path()).unwrap().count(), fs::read_dir(folder.parent().unwrap()).unwrap().count()),
        (1, 1)
    );
    assert!(fs::read_to_string(folder.join("logs").join("kh2coop.log")).unwrap().contains("You are in the party"));
    assert!(folder.join("identity.json.backup").is_file());
    Process::host(&folder, &[]).0.state_when(|state| state["name"] == "Даша");
    assert!(fs::read_to_string(folder.join("logs").join("previous.log")).unwrap().contains("You are in the party"));
}

#[test]
fn notepads_config_applies_and_a_broken_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("config.toml");
    let text = "\u{feff}name = \"Ash\"\r\n[rules]\r\nenemy_health_percent = 300\r\n";
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let (mut host, _) = Process::host(folder.path(), &[]);
    host.type_line("/go meadow");
    let state = host.state_when(|state| state["enemies"][0].is_object());
    assert_eq!((&state["name"], &state["enemies"][0]["max_hp"]), (&"Ash".into(), &84.into()));
    host.quit();

    fs::write(&path, "name = \"Ash\"\n[rules\n").unwrap();
    assert!(Process::start(folder.path(), &["host"]).failure().contains("config.toml, line 2"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "name = \"Ash\"\n[rules\n");
}

#[test]
fn a_cut_off_profile_is_kept_and_its_backup_is_one_command_away() {
    let folder = tempfile::tempdir().unwrap();
    let (mut host, _) = Process::host(folder.path(), &["--bot"]);
    host.type_line("/propose arena");
    host.wait("reward");
    // Killed, perhaps in the middle of the next write.
    drop(host);
    let (mut host, _) = Process::host(folder.path(), &[]);
    let xp = host.state_when(|state| state["profile"]["xp"].as_u64() >= Some(5))["profile"]["xp"].as_u64();
    host.quit();

    let path = folder.path().join("profile.json");
    let cut = fs::read(&path).unwrap()[..60].to_vec();
    fs::write(&path, &cut).unwrap();
    let message = Process::start(folder.path(), &["host"]).failure();
    assert!(
        message.contains("profile.json is damaged (it is cut off)") && message.contains("kh2coop repair"),
        "{message}"
    );
    assert_eq!(fs::read(&path).unwrap(), cut);

    assert!(kh2coop().args(["repair", "--data-dir"]).arg(folder.path()).output().unwrap().status.success());
    assert_eq!(fs::read(folder.path().join("profile.json.damaged1")).unwrap(), cut);
    assert!(Process::host(folder.path(), &[]).0.state_when(|_| true)["profile"]["xp"].as_u64() >= xp);
}

#[test]
fn inspecting_prints_json_or_one_reason_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("мой mod.yml");
    let text = "title: A\rassets: [{name: a}]\r";
    fs::write(&path, text).unwrap();
    let inspect = |kind| kh2coop().args([kind, "inspect", "--json"]).arg(&path).output().unwrap();
    let found: serde_json::Value = serde_json::from_slice(&inspect("mods").stdout).unwrap();
    assert_eq!((&found["title"], &found["assets"]), (&"A".into(), &1.into()));
    let refused = inspect("save");
    assert!(
        refused.status.code() == Some(1)
            && String::from_utf8(refused.stderr).unwrap().starts_with("мой mod.yml cannot be read: it is no")
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
#[cfg(unix)]
fn files_that_are_symbolic_links_stay_links_and_their_targets_are_written() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("data");
    let target = |name: &str| root.path().join(name.replace('/', " "));
    let names = ["config.toml", "identity.json", "party.json", "logs/kh2coop.log"];
    fs::create_dir_all(folder.join("logs")).unwrap();
    fs::write(target("config.toml"), "name = \"Ash\"\n").unwrap();
    fs::write(target("logs/kh2coop.log"), "the run before").unwrap();
    for name in names {
        std::os::unix::fs::symlink(target(name), folder.join(name)).unwrap();
    }

    let (mut host, _) = Process::host(&folder, &[]);
    host.type_line("/name Axel");
    host.quit();
    for name in names {
        assert!(folder.join(name).is_symlink() && target(name).is_file(), "{name}");
    }
    assert_eq!(fs::read_to_string(target("config.toml")).unwrap(), "name = \"Axel\"\n");
    assert!(fs::read_to_string(target("logs/kh2coop.log")).unwrap().contains("You are in the party"));
    assert_eq!(fs::read_to_string(folder.join("logs/previous.log")).unwrap(), "the run before");
}
