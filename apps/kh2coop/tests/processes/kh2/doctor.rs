use std::fs;

use kh2_adapter::Function;
use kh2_setup::{Pc, Subject};
use kh2_standin_openkh::{built_package, extraction, package};

use super::deck::*;
use super::save_files::{container, save};

/// Exactly one check must fail: this one, with these words.
#[track_caller]
pub(super) fn assert_fails(deck: &Deck, arguments: &[&str], name: &str, words: &[&str]) {
    let failed: Vec<_> = deck.doctor(arguments).into_iter().filter(|(_, ok, _)| !ok).collect();
    assert!(failed.len() == 1 && failed[0].0 == name, "{failed:?}");
    assert_says(&failed[0].2, words);
}

#[track_caller]
pub(super) fn assert_passes(deck: &Deck, arguments: &[&str], name: &str, words: &[&str]) {
    let checks = deck.doctor(arguments);
    assert!(checks.iter().all(|(_, ok, _)| *ok), "{checks:?}");
    assert_says(&checks.iter().find(|check| check.0 == name).unwrap().2, words);
}

fn names(deck: &Deck) -> String {
    deck.doctor(&[]).into_iter().map(|(name, ..)| name).collect::<Vec<_>>().join(" ")
}

/// The stand-in with another timestamp, and one byte in its second section, which is made long enough for that.
fn another_build(rva: usize, byte: u8) -> Vec<u8> {
    let mut exe = STAND_IN.clone();
    let header = 0x170;
    let length = 0x19_8000;
    let start = exe.len();
    exe[0x48] ^= 1;
    exe[header + 16..header + 24].copy_from_slice(&[length as u32, start as u32].map(u32::to_le_bytes).concat());
    exe.resize(start + length, 0);
    exe[start + rva - 0x57_B000] = byte;
    exe
}

#[test]
fn a_ready_deck_passes_every_check_and_is_not_changed() {
    let deck = Deck::ready();
    let before = tree(&deck.home);
    assert_eq!(names(&deck), "game version hooks panacea proton manager installed enabled built clashes save network");
    let words =
        ["KH 1.5+2.5", "Steam Global 1.0.0.10", "SHA-256 is not the known", "no save yet", "not yet run in the retail"];
    assert_says(&deck.run(&["doctor", "--network", "local"]).unwrap(), &words);
    assert_passes(&deck, &["--game", text(&deck.game.join(EXE))], "proton", &["is told"]);
    assert!(tree(&deck.home) == before);
}

#[test]
fn steam_is_found_as_a_flatpak() {
    let deck = Deck::new();
    let flatpak = deck.home.join(".var/app/com.valvesoftware.Steam/.local/share");
    fs::create_dir_all(&flatpak).unwrap();
    fs::rename(&deck.steam, flatpak.join("Steam")).unwrap();
    assert_fails(&deck, &[], "installed", &["not installed", "Press Install"]);
}

#[test]
fn steams_own_record_wins_over_a_copy_left_in_an_old_library() {
    let deck = Deck::ready();
    write(deck.steam.join("steamapps/common/KINGDOM HEARTS -HD 1.5+2.5 ReMIX-").join(EXE), &*STAND_IN);
    assert_passes(&deck, &[], "game", &["SD карта"]);
    fs::remove_file(deck.game.join(EXE)).unwrap();
    assert_says(&deck.doctor(&[])[0].2, &["ReMIX-"]);
}

#[test]
fn a_survey_lists_single_matches_and_comments_out_the_rest() {
    let deck = Deck::ready();
    let mut exe = another_build(0x66_0E44, 0x6A);
    let offset = |function: Function| function.rva() as usize - 0x1000 + 0x400;
    let (moved, doubled) = (offset(Function::ActorUpdate), offset(Function::StartRemoval));
    exe.copy_within(moved..moved + 32, 0x410);
    exe[moved] ^= 1;
    exe.copy_within(doubled..doubled + 32, 0x440);
    exe[offset(Function::InfoBar)] ^= 1;
    write(deck.game.join(EXE), exe);
    let file = deck.home.join("survey.toml");
    assert_says(&deck.run(&["doctor", "--survey", text(&file)]).unwrap(), &["match in exactly one place"]);
    let survey = fs::read_to_string(&file).unwrap();
    let lines = [
        "\n[functions]\nActorUpdate = { at = 0x1010,",
        "\n# StartRemoval: 2 matches",
        "\n# InfoBar: ",
        "Epic 1.0.0.10",
    ];
    assert_says(&survey, &lines);
    assert_eq!(survey.split_once("[functions]\n").unwrap().1.lines().count(), Function::ALL.len());
    assert_says(&deck.run(&["doctor", "--survey", text(&file)]).unwrap_err(), &["a new file"]);
}

#[test]
fn the_launchers_report_has_the_hash_the_checks_and_the_logs_and_no_account() {
    let deck = Deck::ready();
    save(&deck.solo(ME), 10, 2);
    write(deck.data().join("logs/kh2coop.log"), format!("saved for {ME}"));
    let path = kh2_setup::make_report(&deck.pc()).unwrap();
    let mut zip = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
    let [summary, log] =
        ["summary.txt", "kh2coop.log"].map(|it| std::io::read_to_string(zip.by_name(it).unwrap()).unwrap());
    assert_says(&summary, &["Steam Global 1.0.0.10", "The executable allows", "ok Built"]);
    assert!(summary.lines().any(|line| line.strip_prefix("SHA-256: ").is_some_and(|hash| hash.len() == 64)));
    assert_eq!(log, "saved for (account)\n");
}

#[test]
fn no_game() {
    let deck = Deck::ready();
    fs::remove_file(deck.game.join(EXE)).unwrap();
    assert_fails(&deck, &[], "game", &["was not found", "from Steam", "--game"]);
    assert_eq!(names(&deck), "game network");
    assert!(kh2_setup::for_window(&deck.doctor(&[])[0].2).ends_with("give its folder with Browse."));
    assert_fails(&deck, &["--game", text(&deck.solo(ME))], "game", &[EXE, "Browse local files"]);
}

#[test]
fn an_epic_build_is_found_through_its_manifest_and_named() {
    let deck = Deck::ready();
    let folder = deck.home.join("Epic Games/KH_1.5_2.5");
    write(folder.join(EXE), another_build(0x66_0E44, 0x6A));
    let manifests = deck.home.join(r"ProgramData/Epic/EpicGamesLauncher/Data/Manifests");
    write(manifests.join("A.item"), "{ cut off");
    write(manifests.join("B.item"), serde_json::json!({ "InstallLocation": folder }).to_string());
    assert_passes(&deck, &[], "game", &["from Steam"]);

    fs::remove_file(deck.game.join(EXE)).unwrap();
    let documents = deck.home.join("Документы");
    write(deck.home.join(".config/user-dirs.dirs"), "XDG_DOCUMENTS_DIR=\"$HOME/Документы\"\n");
    save(&documents.join(format!("KINGDOM HEARTS HD 1.5+2.5 ReMIX/Epic Games Store/{EPIC_ID}/KHIIFM.png")), 12, 1);
    let checks = deck.doctor(&[]);
    assert_says(&checks[0].2, &["from Epic"]);
    assert_eq!((&*checks[1].0, checks[1].1, &*checks[2].0), ("version", false, "panacea"));
    assert_says(&checks[1].2, &["This is Epic 1.0.0.10", "The Epic version of the game is not supported yet"]);
    assert_says(
        &checks.iter().find(|it| it.0 == "save").unwrap().2,
        &["Epic Games Store/(account)/KHIIFM.png", "level 12"],
    );
}

#[test]
fn an_unknown_build_a_japanese_one_and_a_cut_off_file() {
    let deck = Deck::ready();
    for (exe, words) in [
        (another_build(0x66_0E44, 0), ["an unknown build (timestamp 0x669e384b", "newer kh2coop"]),
        (
            another_build(0x66_0EF4, 0x6A),
            ["another Steam 1.0.0.10", "Japanese edition of the game, which is not supported yet"],
        ),
        (STAND_IN[..9000].into(), ["cut off", "Verify integrity"]),
        (Vec::new(), ["cut off", "Verify integrity"]),
    ] {
        write(deck.game.join(EXE), exe);
        assert_fails(&deck, &[], "version", &words);
    }
}

#[test]
fn a_changed_first_byte() {
    let deck = Deck::ready();
    for function in [Function::ActorUpdate, Function::InfoBar] {
        let mut exe = STAND_IN.clone();
        exe[function.rva() as usize - 0x1000 + 0x400] ^= 1;
        write(deck.game.join(EXE), exe);
        assert_fails(&deck, &[], "hooks", &[&format!("{function:?}"), "Verify integrity"]);
    }
}

#[test]
fn no_panacea() {
    let deck = Deck::ready();
    fs::rename(deck.game.join("version.dll"), deck.game.join("dbghelp.dll")).unwrap();
    assert_fails(&deck, &[], "panacea", &["no version.dll", "setup wizard", "renaming"]);
    let on_windows = kh2_setup::doctor(&Pc { proton: false, ..deck.pc() });
    assert!(on_windows.iter().any(|check| check.name == Subject::Panacea && check.ok));
    assert!(on_windows.iter().all(|check| check.name != Subject::Proton));

    fs::remove_file(deck.game.join("panacea_settings.txt")).unwrap();
    write(deck.game.join("version.dll"), "another mod's");
    assert_fails(&deck, &[], "panacea", &["no panacea_settings.txt", "setup wizard"]);
    assert_eq!(names(&deck), "game version hooks panacea proton save network");
}

#[test]
fn settings_that_panacea_would_misread_are_pointed_out_and_still_lead_to_the_mod_manager() {
    let deck = Deck::ready();
    let line = format!("mod_path=Z:{}\\mod", text(&deck.manager.folder).replace('/', "\\"));
    let settings = deck.game.join("panacea_settings.txt");
    for good in [format!("{line}\\"), format!("\u{feff}debug_log=1\nmod_path=old\n{line}\n")] {
        write(&settings, good);
        assert_passes(&deck, &[], "manager", &["Мои моды"]);
    }
    let utf16 = format!("\u{feff}{line}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bad in [format!("\u{feff}{line}").into_bytes(), line.replace('=', " = ").into(), utf16] {
        write(&settings, bad);
        assert_fails(&deck, &[], "panacea", &["cannot read mod_path", "setup wizard"]);
    }
}

#[test]
fn no_proton_override() {
    let deck = Deck::ready();
    deck.set_launch_options("39735049", kh2_setup::LAUNCH_OPTIONS);
    for options in ["", "WINEDLLOVERRIDES=\"version=n,b\"", "WINEDLLOVERRIDES=dinput8=n,b %command% version=n"] {
        deck.set_launch_options(MY_SHORT_ID, options);
        assert_fails(&deck, &[], "proton", &["Launch Options", r#"WINEDLLOVERRIDES="version,dinput8=n,b" %command%"#]);
    }
    let registry = |key| {
        format!("WINE REGISTRY Version 2\n\n[Software\\\\Wine\\\\{key}] 17\n#time=1\n\"version\"=\"native,builtin\"\n")
    };
    write(deck.prefix.join("user.reg"), registry(r"AppDefaults\\other.exe\\DllOverrides"));
    assert_fails(&deck, &[], "proton", &[]);
    write(deck.prefix.join("user.reg"), registry("DllOverrides"));
    assert_passes(&deck, &[], "proton", &["is told"]);
}

#[test]
fn the_game_folder_is_not_taken_for_the_mod_manager() {
    let deck = Deck::ready();
    write(deck.game.join("panacea_settings.txt"), "mod_path=./mod\r\n");
    assert_fails(&deck, &[], "manager", &["was not found", "--manager"]);
    assert_says(&deck.install().unwrap_err(), &["--manager"]);
    assert_fails(&deck, &["--manager", text(&deck.manager.folder)], "manager", &["builds them in", "setup wizard"]);
    assert_fails(&deck, &["--manager", text(&deck.home)], "manager", &["is not the OpenKH Mod Manager's folder"]);
    write(deck.game.join("mods-KH2.txt"), "");
    assert_fails(&deck, &[], "installed", &[]);
}

#[test]
fn a_mod_manager_that_keeps_its_mods_elsewhere_must_be_given_once() {
    let deck = Deck::ready();
    let store = &deck.manager.folder;
    let program = deck.home.join("OpenKH");
    let settings = "modCollectionPath: D:\\Мои моды 1.5+2.5\r\ngameDataPath: 'D:\\Мои моды 1.5+2.5\\data'\r\n";
    write(program.join("mods-manager.yml"), settings);
    fs::remove_file(store.join("mods-manager.yml")).unwrap();
    fs::rename(store.join("mods-KH2.txt"), program.join("mods-KH2.txt")).unwrap();
    assert_fails(&deck, &[], "manager", &["--manager"]);
    deck.run(&["install", "--package", text(&deck.package), "--manager", text(&program)]).unwrap();
    assert_passes(&deck, &[], "clashes", &[]);
    deck.run(&["uninstall", "--manager", text(&program)]).unwrap();
    assert!(!store.join("mods").exists() && !program.join("mods-KH2.txt").exists());
}

#[test]
fn the_mod_is_not_enabled_or_is_enabled_twice() {
    let deck = Deck::ready();
    deck.manager.add("kh2coop (1)", &package(b"a DLL"));
    assert_fails(&deck, &[], "enabled", &["2 copies"]);
    write(deck.manager.folder.join("mods-KH2.txt"), "");
    assert_fails(&deck, &[], "enabled", &["not enabled", "Tick it"]);
    write(deck.manager.folder.join("mods-KH2.txt"), b"kh2coop\r\ncaf\xE9");
    assert_fails(&deck, &[], "manager", &["line 2", "UTF-8"]);
}

#[test]
fn the_mod_is_not_built_or_the_build_is_stale() {
    let deck = Deck::new();
    deck.install().unwrap();
    assert_fails(&deck, &[], "built", &["not built yet", "Build Only", "from Steam"]);
    deck.manager.build().unwrap();
    write(deck.manager.folder.join("mod/kh2/ard/us/hb38.ard"), &extraction("us")["ard/us/hb38.ard"]);
    assert_fails(&deck, &[], "built", &["lacks some of the co-op encounters"]);
    deck.manager.build().unwrap();
    deck.manager.add("hard", &other_mod("Hard"));
    assert_fails(&deck, &[], "built", &["out of date: Hard", "Build Only"]);
    deck.manager.build().unwrap();
    write(&deck.package, zip(&package(b"b DLL")));
    deck.install().unwrap();
    assert_fails(&deck, &[], "built", &["out of date: KH2 Co-op"]);
    for name in ["mod", "data"] {
        fs::remove_dir_all(deck.manager.folder.join(name)).unwrap();
    }
    assert_fails(&deck, &[], "built", &["extract Kingdom Hearts II"]);
}

#[test]
fn a_clash_with_another_mod_or_with_the_game() {
    let deck = Deck::ready();
    let yml = "title: Rival\nassets:\n- {name: ard/us/hb26.ard, method: binarc, source: [{name: btl, type: areadatascript, \
               method: areadatascript, source: [{name: btl.script}]}]}";
    deck.manager.add("rival", &[("mod.yml".into(), yml.into()), ("btl.script".into(), "Program 0x29\n".into())].into());
    assert_fails(&deck, &[], "clashes", &["Rival", "battle program 41", "Untick it"]);
    write(deck.manager.folder.join("mods-KH2.txt"), "kh2coop");
    write(deck.manager.folder.join("data/kh2/ard/us/hb38.ard"), &built_package()["ard/us/hb38.ard"]);
    assert_fails(&deck, &[], "clashes", &["The game itself", "battle program 43", "uninstall"]);
}

#[test]
fn the_save_is_the_signed_in_accounts_newest_wherever_documents_is() {
    let deck = Deck::ready();
    save(&deck.solo(SIBLING), 99, 9);
    assert_passes(&deck, &[], "save", &["no save yet"]);
    save(&deck.solo(ME), 10, 2);
    let refined = deck.documents().join(format!("Kingdom Hearts/Save Data/{MY_SHORT_ID}/KHIIFM.png"));
    save(&refined, 20, 1);
    assert_passes(&deck, &[], "save", &["Steam/(account)/KHIIFM_WW.png (level 10, Garden of Assemblage)"]);
    save(&refined, 20, 3);
    assert_passes(&deck, &[], "save", &["Save Data/(account)/KHIIFM.png (level 20"]);

    fs::rename(deck.documents(), deck.home.join("Диск/Док")).unwrap();
    let key = r"[Software\\Microsoft\\Windows\\CurrentVersion\\Explorer\\User Shell Folders] 17";
    write(deck.prefix.join("user.reg"), format!("{key}\n{}\n", r#""Personal"=str(2):"D:\\\x414\x43e\x43a""#));
    assert_passes(&deck, &[], "save", &["Диск/Док/Kingdom Hearts", "level 20"]);
}

#[test]
fn a_cut_off_save_and_a_broken_config_are_named() {
    let deck = Deck::ready();
    write(deck.solo(ME), &container(1)[..5000]);
    assert_fails(&deck, &[], "save", &["cut off", "kh2coop save list"]);
    save(&deck.solo(ME), 1, 1);
    write(deck.data().join("config.toml"), "[game]\nroster = \"quartet\"\n");
    assert_fails(&deck, &[], "config", &["line 2", "Correct it"]);
    deck.set_launch_options(MY_SHORT_ID, &format!(r#"KH2COOP_DATA_DIR='D:\Кооп' {}"#, kh2_setup::LAUNCH_OPTIONS));
    write(deck.home.join("Диск/Кооп/config.toml"), "nmae = \"Ash\"\n");
    assert_passes(&deck, &[], "config", &["\"nmae\" is no setting"]);
}
