//! The whole mod with a real session: verifying the game, the pad's menu, the panic key and panics.

use std::time::{Duration, Instant};

use coop_client::{DataDir, HudMember, Standing};
use kh2_adapter::{Capability, Desktop, Function, MODULE_NAME, Places, Plugin, View};
use kh2_standin::{Command, Machine, Native, Options, Status};
use kh2_standin_openkh::{Manager, built_package, package};
use kh2coop_lab::StandIn;

use crate::stage::{CHAPEL, CROSS, GARDEN, HALL, START, STORY_AREA, door_to};

const CHORD: u16 = 0x6;
const DOWN: u16 = 0x40;
/// A guest who has followed no story is not taken back to their own.
const STAYS_BEHIND: &str = "turn_off = [\"story\"]";
const FRAME: Duration = Duration::from_micros(16_667);

#[derive(Default)]
struct Clipboard(String);

impl Desktop for Clipboard {
    fn copy(&mut self, text: &str) -> Result<(), String> {
        text.clone_into(&mut self.0);
        Ok(())
    }

    fn paste(&mut self) -> Result<String, String> {
        Ok(self.0.clone())
    }
}

struct Pc {
    plugin: Plugin,
    stand_in: StandIn,
    clipboard: Clipboard,
    view: View,
    /// The game time of a frame.
    step: Duration,
    folder: tempfile::TempDir,
}

impl Pc {
    fn start(settings: &str, file_name: &str, change: impl FnOnce(&StandIn)) -> Self {
        Self::with_mods(settings, file_name, change, |_| {})
    }

    /// `add` acts on a Mod Manager that has built our package.
    fn with_mods(settings: &str, file_name: &str, change: impl FnOnce(&StandIn), add: impl FnOnce(&Manager)) -> Self {
        Self::in_folder(
            tempfile::tempdir().unwrap(),
            StandIn::new(Options::default()),
            settings,
            file_name,
            change,
            add,
        )
    }

    /// At the title screen, with its save file on disk and behind the save guard.
    fn with_a_save_file(folder: tempfile::TempDir) -> Self {
        let (native, solo) = (Native::new(0, built_package()), folder.path().join("KHIIFM_WW.png"));
        let path = solo.clone();
        native.keep_save_at(move || path.clone());
        std::fs::remove_dir_all(folder.path().join("OpenKH")).ok();
        let stand_in = StandIn::on(native, Options { title: solo.exists(), ..Options::default() });
        let pc = Self::in_folder(folder, stand_in, "", MODULE_NAME, |_| {}, |_| {});
        let guard = pc.plugin.save_guard().clone();
        pc.stand_in.native.keep_save_at(move || guard.redirect(&solo).unwrap_or(solo.clone()));
        pc
    }

    fn in_folder(
        folder: tempfile::TempDir,
        stand_in: StandIn,
        settings: &str,
        file_name: &str,
        change: impl FnOnce(&StandIn),
        add: impl FnOnce(&Manager),
    ) -> Self {
        std::fs::write(folder.path().join("config.toml"), format!("[game]\nnetwork = \"local\"\n{settings}")).unwrap();
        change(&stand_in);
        let manager = Manager::set_up(&folder.path().join("OpenKH"), "us");
        manager.add("kh2coop", &package(b"a DLL"));
        manager.build().unwrap();
        add(&manager);
        let places = Places { documents: None, build: Some(manager.folder.join("mod/kh2")) };
        let mut plugin =
            Plugin::open(&stand_in.machine(), DataDir::open(folder.path()).unwrap(), file_name, "abc", places);
        stand_in.serve(plugin.kh2().clone());
        plugin.begin(&stand_in.machine());
        Self { plugin, stand_in, clipboard: Clipboard::default(), view: View::default(), step: FRAME, folder }
    }

    fn new(settings: &str) -> Self {
        let mut pc = Self::start(settings, MODULE_NAME, |_| {});
        until(&mut [&mut pc], |pcs| pcs[0].stand_in.game.status().settled);
        pc
    }

    fn frame(&mut self) {
        if let Some(view) = self.plugin.frame(&self.stand_in.machine(), &mut self.clipboard) {
            self.view = view;
        }
        self.stand_in.frame(self.step);
    }

    fn says(&self, words: &str) -> bool {
        self.view.feed.iter().any(|line| line.contains(words))
    }

    fn press(&self, buttons: &[u16]) {
        buttons.iter().for_each(|&it| self.stand_in.game.command(Command::Press(it)));
    }

    fn play(&mut self, command: Command) -> Status {
        self.stand_in.game.command(command);
        (0..120).for_each(|_| self.frame());
        self.stand_in.game.status()
    }

    fn items(&self) -> Vec<&str> {
        self.view.menu.iter().flat_map(|menu| &menu.items).map(String::as_str).collect()
    }

    /// Quits, and starts the game again on the same disk.
    fn restart(self) -> Self {
        let Self { plugin, stand_in, folder, .. } = self;
        drop((plugin, stand_in));
        Self::with_a_save_file(folder)
    }

    /// The same, with the party's file as it was before any goodbye.
    fn crash(mut self) -> Self {
        let path = self.folder.path().join("party.json");
        let read = || std::fs::read_to_string(&path).unwrap_or_default();
        until(&mut [&mut self], |_| read().contains("\"current\": \""));
        let (party, Self { plugin, stand_in, folder, .. }) = (read(), self);
        drop((plugin, stand_in));
        std::fs::write(&path, party).unwrap();
        Self::with_a_save_file(folder)
    }

    fn beats_the_courtyard(&mut self) {
        until(&mut [self], |pcs| pcs[0].stand_in.game.status().settled);
        self.stand_in.game.command(Command::Warp([5, 6, 0, 1, 1, 0]));
        until(&mut [self], |pcs| pcs[0].stand_in.game.status().location[0] == 5);
        self.stand_in.game.command(Command::Fight);
        until(&mut [self], |pcs| pcs[0].stand_in.game.status().deaths.len() == 5);
    }
}

/// Runs frames as fast as they go.
fn until(pcs: &mut [&mut Pc], done: impl Fn(&[&mut Pc]) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !done(pcs) {
        assert!(
            Instant::now() < deadline,
            "{:?}",
            pcs.iter().map(|pc| (&pc.view, pc.stand_in.game.status())).collect::<Vec<_>>()
        );
        pcs.iter_mut().for_each(|pc| pc.frame());
        std::thread::yield_now();
    }
}

/// Two players with clones in the Garden, brought there by their pads alone.
fn in_the_garden(guests_settings: &str) -> (Pc, Pc) {
    let (mut host, mut guest) =
        (Pc::new("roster = \"trio\""), Pc::new(&format!("roster = \"trio\"\n{guests_settings}")));
    [&host, &guest].into_iter().for_each(|pc| pc.stand_in.game.command(Command::Truce(true)));
    host.press(&[CHORD, CROSS]);
    until(&mut [&mut host], |pcs| !pcs[0].clipboard.0.is_empty());
    assert_eq!(std::fs::read_to_string(host.folder.path().join("invite.txt")).unwrap().trim(), host.clipboard.0);
    guest.clipboard.0 = format!("`{}`\r\n", host.clipboard.0);
    guest.press(&[CHORD, DOWN, CROSS]);
    until(&mut [&mut host, &mut guest], |pcs| {
        pcs.iter().all(|pc| pc.view.hud.members.iter().filter(|it| it.zone != "loading").count() == 2)
    });
    host.press(&[CROSS, CROSS]);
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].view.hud.proposal.is_some());
    guest.plugin.pick("Go along");
    until(&mut [&mut host, &mut guest], |pcs| {
        pcs.iter()
            .map(|pc| pc.stand_in.game.status())
            .all(|it| it.settled && it.location[..2] == GARDEN && it.enemies.len() == 6)
    });
    (host, guest)
}

fn plays_on_alone_with_its_guards(pc: &mut Pc) {
    until(&mut [pc], |pcs| pcs[0].view.hud.standing == Standing::Solo);
    for command in [Command::Pick(4), Command::ChangeKeyblade] {
        let end = pc.stand_in.game.status().frames + 120;
        pc.stand_in.game.command(command);
        until(&mut [pc], |pcs| pcs[0].stand_in.game.status().frames >= end);
    }
    pc.stand_in.game.command(Command::Truce(false));
    pc.stand_in.game.command(Command::Fight);
    until(&mut [pc], |pcs| pcs[0].stand_in.game.status().deaths.len() >= 2);
    let status = pc.stand_in.game.status();
    assert!(
        status.commands_run.is_empty()
            && status.keyblade_changes == 0
            && status.brain_ticks > 0
            && pc.plugin.save_guard().is_armed()
    );
}

#[test]
fn the_panic_key_leaves_at_once_and_the_guards_stay() {
    let (mut host, mut guest) = in_the_garden(STAYS_BEHIND);
    guest.plugin.panic_key();
    until(&mut [&mut host, &mut guest], |pcs| pcs[0].view.hud.members.len() == 1);
    plays_on_alone_with_its_guards(&mut guest);
}

#[test]
fn a_panic_in_a_hook_acts_as_the_panic_key() {
    let (mut host, mut guest) = in_the_garden(STAYS_BEHIND);
    guest.stand_in.planted_panic.set(Some(Function::FindMotion));
    host.press(&[0x2000]);
    host.stand_in.game.command(Command::Fight);
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].says("met a fault of its own"));
    plays_on_alone_with_its_guards(&mut guest);
}

#[test]
fn solo_play_is_hooked_but_never_written_to() {
    let mut pc = Pc::new("");
    let hooks = pc.stand_in.changes.get();
    pc.beats_the_courtyard();
    assert!(hooks > 20 && pc.stand_in.changes.get() == hooks && !pc.plugin.save_guard().is_armed());
}

#[test]
fn another_game_another_build_or_one_changed_byte_gets_no_write_and_a_reason() {
    let poke = |rva: u64, byte: u8| move |it: &StandIn| assert!(it.native.write(it.native.base() + rva, &[byte]));
    let epic = |it: &StandIn| {
        let mut header = [0; 4];
        assert!(it.native.read(it.native.base() + 0x3C, &mut header));
        poke(u64::from(u32::from_le_bytes(header)) + 8, 0)(it);
        poke(0x66_0E44, 0x6A)(it);
    };
    for (mut pc, expected) in [
        (
            Pc::start("host = true", "KINGDOM HEARTS FINAL MIX.exe", |_| {}),
            "another program, KINGDOM HEARTS FINAL MIX.exe",
        ),
        (Pc::start("host = true", MODULE_NAME, epic), "This is Epic 1.0.0.10 (timestamp 0x669e3800"),
        (
            Pc::start("host = true", MODULE_NAME, poke(0x3B_FD33, 0x90)),
            "solo play is untouched. The game's code at 0x3bfd30",
        ),
        (
            Pc::start("", MODULE_NAME, poke(0x3B_4460, 0x90)),
            "lacks its enemies capability. The game's code at 0x3b4460",
        ),
    ] {
        pc.frame();
        assert!(pc.says(expected), "{:?}", pc.view.feed);
        pc.beats_the_courtyard();
        assert_eq!((pc.stand_in.changes.get(), &pc.view.hud.standing), (0, &Standing::Solo));
    }
}

#[test]
fn a_changed_byte_turns_off_only_what_rests_on_it() {
    for function in Function::ALL.iter().filter(|it| !it.first_bytes().is_empty()) {
        let change = |it: &StandIn| assert!(it.native.write(it.native.base() + u64::from(function.rva()), &[0xCC]));
        let capabilities = Pc::start("trusted_sha256 = \"ABC\"", MODULE_NAME, change).plugin.kh2().capabilities();
        let users =
            Capability::ALL.into_iter().filter(|it| it.hooks().contains(function) || it.calls().contains(function));
        assert!(users.clone().count() > 0 && users.clone().all(|it| !capabilities.has(it)), "{function:?}");
        let unexplained = |it: Capability| {
            capabilities
                .why_off(it)
                .is_some_and(|why| !why.starts_with("It needs") && !users.clone().any(|user| user == it))
        };
        assert!(!Capability::ALL.into_iter().any(unexplained), "{function:?}");
    }
}

#[test]
fn functions_without_first_bytes_need_a_known_hash() {
    let off = |settings| {
        Capability::ALL
            .into_iter()
            .filter(|&it| !Pc::new(settings).plugin.kh2().capabilities().has(it))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (off("trusted_sha256 = \"abd\""), off("trusted_sha256 = \"abc\"")),
        (vec![Capability::PrivateHp], Vec::new())
    );
}

#[test]
fn without_the_overlay_the_information_bar_speaks_and_the_settings_host() {
    let mut pc = Pc::new("overlay = false\nhost = true\nrooster = 1");
    until(&mut [&mut pc], |pcs| {
        pcs[0].clipboard.0.starts_with("kh2coop-") && pcs[0].says("\"game.rooster\" is no setting")
    });
    pc.press(&[CHORD]);
    until(&mut [&mut pc], |pcs| pcs[0].stand_in.game.status().messages.contains(&"Coop menu Propose a fight".into()));
}

#[test]
fn a_mistake_in_the_settings_is_shown_and_starts_nothing() {
    let mut pc = Pc::new("host = true\nroster = \"quartet\"");
    pc.plugin.type_line("/host".into());
    pc.frame();
    assert!(pc.says("config.toml, line 4") && !pc.plugin.save_guard().is_armed(), "{:?}", pc.view.feed);
}

#[test]
fn the_menus_presses_do_not_reach_the_game() {
    let mut pc = Pc::new("");
    let swings_after = |pc: &mut Pc, buttons: &[u16]| {
        pc.press(buttons);
        let motions = (0..180).map(|_| {
            pc.frame();
            pc.stand_in.game.status().player.unwrap().motion
        });
        motions.max().unwrap() >= 151
    };
    assert!(!swings_after(&mut pc, &[CHORD, DOWN, DOWN, CROSS]));
    assert_eq!(pc.view.menu.as_ref().map(|menu| menu.page), Some(kh2_adapter::Page::Capabilities));
    assert!(swings_after(&mut pc, &[CHORD, CROSS]), "with the menu shut, Cross attacks");
}

#[test]
fn a_guest_with_another_mod_is_told_which_and_so_is_the_host() {
    let yml = "title: Hard mode\nassets: [{name: scripts/hard.lua, method: copy, source: [{name: mod.yml}]}]";
    let mut host = Pc::new("host = true");
    let mut guest =
        Pc::with_mods("", MODULE_NAME, |_| {}, |it| it.add("hard", &[("mod.yml".into(), yml.into())].into()));
    until(&mut [&mut host, &mut guest], |pcs| {
        !pcs[0].clipboard.0.is_empty() && pcs[1].says("Build again in the Mod Manager")
    });
    assert!(!host.says("Build again"));
    guest.plugin.type_line(format!("/join {}", host.clipboard.0));
    until(&mut [&mut host, &mut guest], |pcs| pcs.iter().all(|pc| pc.says("The guest should remove Hard mode.")));
}

#[test]
fn a_fight_that_is_not_in_the_build_is_never_asked_of_the_game() {
    let mut pc = Pc::with_mods(
        "host = true",
        MODULE_NAME,
        |_| {},
        |it| {
            std::fs::copy(it.folder.join("data/kh2/ard/us/hb38.ard"), it.folder.join("mod/kh2/ard/us/hb38.ard"))
                .unwrap();
        },
    );
    until(&mut [&mut pc], |pcs| pcs[0].view.manifest.is_some());
    pc.plugin.type_line("/propose arena 4".into());
    until(&mut [&mut pc], |pcs| pcs[0].says("Last stand in Oblivion cannot start"));
}

#[test]
fn both_players_have_the_same_manifest() {
    let (host, guest) = in_the_garden("");
    let manifest = host.view.manifest.unwrap();
    assert_eq!((manifest.world, manifest.room, manifest.programs), (4, 26, [0, 40, 0]));
    assert_eq!(manifest.story, kh2_files::story_hash(&[0; 0x260])[..6]);
    let kits: Vec<_> = manifest.roster.iter().map(|(_, kit)| (kit.roster, kit.level, kit.weapon)).collect();
    assert_eq!(kits, [(kh2_adapter::Roster::Trio, 20, 41); 2]);
    assert_eq!(guest.view.manifest, Some(manifest));
}

#[test]
fn the_panic_key_takes_a_guest_back_to_their_own_story() {
    let (_host, mut guest) = in_the_garden("");
    guest.plugin.panic_key();
    until(&mut [&mut guest], |pcs| pcs[0].says("back in your own story"));
    assert_eq!(guest.stand_in.game.status().location[..2], START);
}

#[test]
fn the_menu_frees_travel_goes_to_a_friend_calls_and_skips_and_the_bar_names_who_is_waited_for() {
    let (mut host, mut guest) = (Pc::new("host = true"), Pc::new("overlay = false"));
    until(&mut [&mut host], |pcs| !pcs[0].clipboard.0.is_empty());
    guest.plugin.type_line(format!("/join {}", host.clipboard.0));
    let pcs = &mut [&mut host, &mut guest];
    let is_in =
        |pc: &Pc, room: [u16; 2]| pc.stand_in.game.status().settled && pc.stand_in.game.status().location[..2] == room;
    let friend = "Go to ".to_owned() + &pcs[0].view.hud.members[0].name;
    until(pcs, |pcs| pcs.iter().all(|pc| pc.view.hud.members.iter().filter(|it| it.zone != "loading").count() == 2));
    pick(pcs, 0, &["Travel", "Travel freely (experimental)"]);
    until(pcs, |pcs| pcs[1].says("Free travel is experimental"));
    [CHAPEL, HALL].into_iter().zip(&*pcs).for_each(|(room, pc)| pc.stand_in.game.command(door_to(room)));
    until(pcs, |pcs| {
        pcs[1].view.hud.members.iter().map(|it| &it.zone).eq(["Beast's Castle room 5", "Beast's Castle room 1"])
    });

    pick(pcs, 1, &["Travel", &friend]);
    until(pcs, |pcs| is_in(pcs[1], CHAPEL));
    pcs[1].stand_in.game.command(STORY_AREA);
    until(pcs, |pcs| pcs[1].view.hud.at_trigger);
    pick(pcs, 1, &["Call the leader"]);
    until(pcs, |pcs| pcs[0].says("calls you"));
    pcs[0].stand_in.game.command(STORY_AREA);
    until(pcs, |pcs| pcs[0].stand_in.game.status().in_cutscene);
    // Frames cost no time here, so the cutscene gets none either.
    pcs[0].step = Duration::ZERO;
    until(pcs, |pcs| pcs[1].stand_in.game.status().messages.iter().any(|it| it.starts_with("Waiting for")));
    [0, 1].into_iter().for_each(|index| pick(pcs, index, &["Ask to skip the scene"]));
    until(pcs, |pcs| pcs[0].view.hud.scene.as_ref().is_some_and(|it| it.skips == 2));
    pcs[0].step = FRAME;
    until(pcs, |pcs| pcs[0].stand_in.game.status().cutscenes_skipped == 1);
}

/// Until each has `count` players in view, all of whom have loaded.
fn together(pcs: &mut [&mut Pc], count: usize) {
    let is_in = |it: &&HudMember| it.connected && it.zone != "loading";
    until(pcs, |pcs| pcs.iter().all(|pc| pc.view.hud.members.iter().filter(is_in).count() == count));
}

fn pick(pcs: &mut [&mut Pc], index: usize, labels: &[&str]) {
    pcs[index].plugin.toggle_menu();
    for label in labels {
        until(pcs, |pcs| pcs[index].items().contains(label));
        pcs[index].plugin.pick(label);
    }
    until(pcs, |pcs| pcs[index].view.menu.is_none());
}

fn invite(host: &mut Pc, guest: &mut Pc) {
    until(&mut [host], |pcs| !pcs[0].clipboard.0.is_empty());
    guest.plugin.type_line(format!("/join {}", host.clipboard.0));
    together(&mut [host, guest], 2);
}

#[test]
fn rejoining_arms_the_guard_and_turns_to_the_last_save() {
    let (mut host, mut guest) = (Pc::new("host = true"), Pc::with_a_save_file(tempfile::tempdir().unwrap()));
    guest.play(Command::Idle);
    guest.play(Command::Save);
    let solo = std::fs::read(guest.folder.path().join("KHIIFM_WW.png")).unwrap();
    guest.plugin.type_line("/rejoin".into());
    until(&mut [&mut guest], |pcs| pcs[0].says("No party was interrupted"));
    assert!(!guest.plugin.save_guard().is_armed());
    invite(&mut host, &mut guest);
    guest.play(Command::Open(1));
    guest.play(Command::Save);

    guest = guest.crash();
    pick(&mut [&mut host, &mut guest], 1, &["Rejoin your party"]);
    until(&mut [&mut host, &mut guest], |pcs| pcs[1].view.hud.standing == Standing::Guest);
    assert!(guest.plugin.save_guard().is_armed() && guest.says("Load now lists your co-op saves"));
    assert_eq!(guest.play(Command::Load).items, [1]);
    together(&mut [&mut host, &mut guest], 2);
    assert_eq!(guest.play(Command::Save).saves, 1);
    assert!(std::fs::read(guest.folder.path().join("KHIIFM_WW.png")).unwrap() == solo);
}

#[test]
fn the_menu_resyncs_reports_hands_over_and_ends_and_an_heirs_clipboard_is_left_alone() {
    let (mut host, mut guest) = (Pc::new("host = true"), Pc::new(""));
    guest.clipboard.0 = "a shopping list".into();
    invite(&mut host, &mut guest);
    let pcs = &mut [&mut host, &mut guest];
    let loads = pcs[1].stand_in.game.status().loads;
    pick(pcs, 0, &["Resync everyone"]);
    until(pcs, |pcs| pcs[1].stand_in.game.status().loads > loads);
    pick(pcs, 1, &["Write a report of a problem"]);
    until(pcs, |pcs| pcs[1].says(".zip"));

    pick(pcs, 0, &["Hand the party over and leave"]);
    until(pcs, |pcs| matches!(pcs[1].view.hud.standing, Standing::Hosting { .. }) && pcs[1].says("The link is back"));
    let code = std::fs::read_to_string(pcs[1].folder.path().join("invite.txt")).unwrap();
    assert_eq!(pcs[1].clipboard.0, "a shopping list");
    pcs[0].plugin.type_line(format!("/join {code}"));
    together(pcs, 2);
    pick(pcs, 1, &["End the party for everyone"]);
    until(pcs, |pcs| pcs.iter().all(|pc| pc.view.hud.standing == Standing::Solo));
}

#[test]
fn the_title_screen_loads_the_solo_save_unless_the_menu_turns_to_the_co_op_copy() {
    let mut pc = Pc::with_a_save_file(tempfile::tempdir().unwrap());
    pc.play(Command::Idle);
    pc.play(Command::Save);
    let solo = std::fs::read(pc.folder.path().join("KHIIFM_WW.png")).unwrap();
    pc.plugin.type_line("/host".into());
    until(&mut [&mut pc], |pcs| !pcs[0].clipboard.0.is_empty());
    pc.play(Command::Open(1));
    pc.play(Command::Save);

    for (chest, items) in [(2, vec![1]), (200, vec![1, 2])] {
        pc = pc.restart();
        pc.plugin.toggle_menu();
        pc.play(Command::Press(CROSS));
        until(&mut [&mut pc], |pcs| pcs[0].says("Load now lists your co-op saves"));
        assert_eq!(pc.play(Command::Load).items, items);
        pc.play(Command::Open(chest));
        assert_eq!(pc.play(Command::Save).saves, 1);
    }
    pc = pc.restart();
    let loaded = pc.play(Command::Load);
    assert!(loaded.settled && loaded.items.is_empty() && !pc.plugin.save_guard().is_armed());
    pc.plugin.toggle_menu();
    pc.frame();
    assert_eq!(pc.items()[0], "Host a party");
    assert!(std::fs::read(pc.folder.path().join("KHIIFM_WW.png")).unwrap() == solo);
}
