//! Reading a player's mods.

use std::fs;

use kh2_files::{Mods, installed_tiers};
use kh2_standin_openkh::{Files, Manager, package};
use tempfile::TempDir;

struct Player {
    manager: Manager,
    _folder: TempDir,
}

impl Player {
    /// The last of `others` ends up at the top of the list.
    fn with(region: &str, others: &[(&str, Files)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let manager = Manager::set_up(&folder.path().join("Мои моды 1.5+2.5"), region);
        manager.add("kh2coop", &package(region.as_bytes()));
        for (name, files) in others.iter() {
            manager.add(name, files);
        }
        Self { manager, _folder: folder }
    }

    fn mods(&self) -> Mods {
        Mods::around(&self.manager.folder.join("mod/kh2"))
    }

    fn set(&self) -> Vec<(String, u64, Vec<u64>)> {
        self.mods().set().into_iter().map(|it| (it.name().to_string(), it.hash, it.below)).collect()
    }
}

fn one_file(title: &str, output: &str, source: &str, contents: impl Into<Vec<u8>>) -> Files {
    let yml = format!("title: {title}\nassets:\n- {{name: {output}, method: copy, source: [{{name: {source}}}]}}\n");
    [("mod.yml".into(), yml.into()), (source.to_lowercase().replace('\\', "/"), contents.into())].into()
}

fn script(title: &str, text: &str) -> Files {
    one_file(title, "scripts/hard.lua", "hard.lua", text)
}

#[test]
fn honest_players_match_across_languages_folder_names_line_ends_and_looks() {
    let english = Player::with("us", &[("author/hard", script("Hard", "a = 1\nb = 2\n"))]);
    let utf16: Vec<_> = "\u{feff}a = 1\r\nb = 2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let french = Player::with(
        "fr",
        &[
            ("hard (1)", one_file("Hard", "Scripts\\Hard.lua", "Lua\\HARD.lua", utf16)),
            ("words", one_file("Words", "msg/fr/sys.bar", "sys.bar", "bonjour")),
            ("looks", one_file("Looks", "remastered/obj/P_EX100.mdlx/-0.dds", "a.dds", "red")),
        ],
    );
    assert_eq!(english.set().iter().map(|(name, ..)| name.as_str()).collect::<Vec<_>>(), ["Hard", "KH2 Co-op"]);
    assert_eq!(english.set(), french.set());
}

#[test]
fn a_changed_rule_or_encounter_changes_the_hash() {
    let [one, two] = ["a = 1", "a = 2"].map(|text| Player::with("us", &[("hard", script("Hard", text))]));
    assert!(one.set()[0] != two.set()[0] && one.set()[1] == two.set()[1]);
    fs::write(two.manager.folder.join("mods/kh2/kh2coop/hb38/btl.script"), "Program 43").unwrap();
    assert_ne!(one.set()[1], two.set()[1]);
}

#[test]
fn only_mods_that_change_the_same_thing_are_ordered() {
    let set = Player::with("us", &[("a", script("Low", "1")), ("b", script("High", "2"))]).set();
    assert_eq!(set.iter().map(|(.., below)| below.clone()).collect::<Vec<_>>(), [vec![], vec![set[0].1], vec![]]);
}

#[test]
fn a_build_that_is_not_that_of_the_list_is_stale() {
    let player = Player::with("us", &[]);
    let manager = &player.manager;
    let stale = || player.mods().stale().unwrap_or_default();
    assert!(stale().starts_with("KH2 Co-op is enabled") && installed_tiers(&player.mods().build()).is_empty());
    manager.build().unwrap();
    assert_eq!((stale(), installed_tiers(&player.mods().build())), (String::new(), vec![1, 2, 3, 4]));
    for version in ["a = 1", "a = 2"] {
        manager.add("hard", &script("Hard", version));
        assert!(stale().starts_with("Hard is enabled"));
        manager.build().unwrap();
        assert_eq!(stale(), "");
    }
    fs::write(manager.folder.join("mods-KH2.txt"), "gone\r\nkh2coop").unwrap();
    assert!(stale().contains("scripts/hard.lua, which no enabled mod makes"));
}

#[test]
fn without_the_list_the_build_shows_which_mods_are_on() {
    let player = Player::with("us", &[("author/hard", script("Hard", "1"))]);
    player.manager.build().unwrap();
    let set = player.set();
    player.manager.add("off", &one_file("Off", "00battle.bin", "a.bin", "1"));
    fs::remove_file(player.manager.folder.join("mods-KH2.txt")).unwrap();
    assert_eq!(player.set(), set);
}

#[test]
fn a_program_or_entry_with_one_of_our_numbers_clashes() {
    let yml = "title: Hub\nassets:\n- name: ard\\us\\HB26.ard\n  method: binarc\n  source:\n\
               \x20 - {name: btl, type: AreaDataScript, method: areadatascript, source: [{name: a.txt}]}\n\
               \x20 - {name: b_c2, type: AreaDataSpawn, method: spawnpoint, source: [{name: b.yml}]}\n";
    let hub =
        [("mod.yml".into(), yml.into()), ("a.txt".into(), "Program 2\r\nProgram 0x29\r\n# Program 40".into())].into();
    let clashes = |player: &Player, extraction: &str| -> Vec<_> {
        let found = player.mods().clashes(&player.manager.folder.join(extraction));
        found.into_iter().map(|it| format!("{}: {}", it.with.unwrap_or_default(), it.what)).collect()
    };
    assert_eq!(
        clashes(&Player::with("us", &[("hub", hub)]), "data/kh2"),
        ["Hub: battle program 41 in ard/hb26.ard", "Hub: spawn entry b_c2 in ard/hb26.ard"]
    );
    let player = Player::with("us", &[]);
    player.manager.build().unwrap();
    assert!(clashes(&player, "data/kh2").is_empty());
    assert!(clashes(&player, "mod/kh2").contains(&": battle program 43 in ard/hb38.ard".into()));
}

#[test]
fn a_plugins_personal_settings_do_not_count_but_the_plugin_does() {
    for (output, counts) in [("dll/reFined.cfg", false), ("dll/reFined.dll", true)] {
        let [one, two] = ["a", "b"].map(|text| Player::with("us", &[("x", one_file("Re:Fined", output, "a", text))]));
        assert_eq!(one.set() != two.set(), counts, "{output}");
    }
    let player = Player::with("us", &[]);
    player.manager.build().unwrap();
    fs::write(player.manager.build_folder.join("dll/reFined.cfg"), "written while playing").unwrap();
    assert_eq!(player.mods().stale(), None);
}
