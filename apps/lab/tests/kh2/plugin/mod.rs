//! The whole mod with a real session.

mod assumptions;
mod autosaves;
mod crashes;
mod failing_closed;
mod menu;
mod next_day;
mod panics;
mod playthroughs;
mod receipts;
mod saves;
mod self_test;
mod starting;
mod steam;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use coop_client::{DataDir, HudMember, Standing};
use kh2_adapter::{Capability, Desktop, Function, MODULE_NAME, MachineError, Places, Plugin, TrailWords, View};
use kh2_files::SaveStore;
use kh2_standin::{Command, Machine, Native, Options, Status};
use kh2_standin_openkh::{Manager, built_package, package};
use kh2coop_lab::StandIn;

use crate::stage::{CHAPEL, CROSS, GARDEN, HALL, START, STORY_AREA, door_to};

const CHORD: u16 = 0x6;
const DOWN: u16 = 0x40;
/// A guest who has followed no story is not taken back to their own.
const STAYS_BEHIND: &str = "turn_off = [\"story\"]";
/// The stand-in's executable then counts as the known one.
const TRUSTED: &str = "trusted_sha256 = \"abc\"";
const FRAME: Duration = Duration::from_micros(16_667);

#[derive(Default)]
struct Clipboard(String);

impl Desktop for Clipboard {
    fn copy(&mut self, text: &str) -> Result<(), MachineError> {
        text.clone_into(&mut self.0);
        Ok(())
    }

    fn paste(&mut self) -> Result<String, MachineError> {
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
    /// The mod's time, if it goes by the game's frames and not by the wall.
    clock: Option<Duration>,
    /// In the DLL these words are a file.
    trail: &'static TrailWords,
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
        Self::with_a_save_file_and(folder, Options::default(), "")
    }

    fn with_a_save_file_and(folder: tempfile::TempDir, options: Options, settings: &str) -> Self {
        let native = Native::new(0, built_package());
        let solo = folder.path().join("KHIIFM_WW.png");
        let path = solo.clone();
        native.keep_save_at(move || path.clone());
        std::fs::remove_dir_all(folder.path().join("OpenKH")).ok();
        let options = Options { title: solo.exists(), save_folder: folder.path().into(), ..options };
        let stand_in = StandIn::on(native, options);
        let pc = Self::in_folder(folder, stand_in, settings, MODULE_NAME, |_| {}, |_| {});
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
        let trail = blank_trail();
        plugin.keep_crash_record(&|_| Ok(trail));
        stand_in.serve(plugin.kh2().clone());
        plugin.begin(&stand_in.machine());
        Self {
            plugin,
            stand_in,
            clipboard: Clipboard::default(),
            view: View::default(),
            step: FRAME,
            clock: None,
            trail,
            folder,
        }
    }

    fn new(settings: &str) -> Self {
        let mut pc = Self::start(settings, MODULE_NAME, |_| {});
        until(&mut [&mut pc], |pcs| pcs[0].stand_in.game.status().settled);
        pc
    }

    fn frame(&mut self) {
        let machine = self.stand_in.machine();
        self.clock = self.clock.map(|now| now + self.step);
        let view = match self.clock {
            Some(now) => self.plugin.frame_at(now, &machine, &mut self.clipboard),
            None => self.plugin.frame(&machine, &mut self.clipboard),
        };
        if let Some(view) = view {
            self.view = view;
        }
        self.stand_in.frame(self.step);
    }

    fn says(&self, words: &str) -> bool {
        self.view.feed.iter().any(|line| line.contains(words))
    }

    fn press(&self, buttons: &[u16]) {
        for &it in buttons.iter() {
            self.stand_in.game.command(Command::Press(it));
        }
    }

    fn play(&mut self, command: Command) -> Status {
        self.stand_in.game.command(command);
        for _ in 0..120 {
            self.frame();
        }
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
        let party = read();
        let Self { plugin, stand_in, folder, .. } = self;
        drop((plugin, stand_in));
        std::fs::write(&path, party).unwrap();
        Self::with_a_save_file(folder)
    }

    fn solo_file(&self) -> PathBuf {
        self.folder.path().join("KHIIFM_WW.png")
    }

    fn coop_file(&self) -> PathBuf {
        SaveStore::new(self.folder.path()).copy_of(&self.solo_file())
    }

    /// Whether the autosave that the mod makes in a party is on disk.
    fn has_autosave(&self) -> bool {
        let entries = std::fs::read_dir(self.folder.path().join("saves")).unwrap();
        let mut names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.any(|name| name.starts_with("autosave-") && name.ends_with(".json"))
    }

    /// In the first room, with one solo save.
    fn saved_solo() -> Self {
        let mut pc = Self::with_a_save_file(tempfile::tempdir().unwrap());
        pc.play(Command::Idle);
        pc.play(Command::Save);
        pc
    }

    fn host(&mut self) {
        self.plugin.type_line("/host".into());
        until(&mut [self], |pcs| !pcs[0].clipboard.0.is_empty());
    }

    /// From the title screen.
    fn load_coop_save(&mut self) -> Status {
        pick(&mut [self], 0, &["Load from the co-op saves"]);
        until(&mut [self], |pcs| pcs[0].says("Load now lists your co-op saves"));
        self.play(Command::Load)
    }

    fn beats_the_courtyard(&mut self) {
        until(&mut [self], |pcs| pcs[0].stand_in.game.status().settled);
        self.stand_in.game.command(Command::Warp([5, 6, 0, 1, 1, 0]));
        until(&mut [self], |pcs| pcs[0].stand_in.game.status().location[0] == 5);
        self.stand_in.game.command(Command::Fight);
        until(&mut [self], |pcs| pcs[0].stand_in.game.status().deaths.len() == 5);
    }
}

fn blank_trail() -> &'static TrailWords {
    Box::leak(Box::new(std::array::from_fn(|_| 0.into())))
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
        for pc in pcs.iter_mut() {
            pc.frame();
        }
        std::thread::yield_now();
    }
}

/// Two players with clones in the Garden, brought there by their pads alone.
fn in_the_garden(guests_settings: &str) -> (Pc, Pc) {
    let mut host = Pc::new("roster = \"trio\"");
    let mut guest = Pc::new(&format!("roster = \"trio\"\n{guests_settings}"));
    for pc in [&host, &guest] {
        pc.stand_in.game.command(Command::Truce(true));
    }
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

fn save_in_company(host: &mut Pc, guest: &mut Pc) {
    write_a_save(host, guest);
    play_on(&mut [host, guest]);
}

/// The party may be holding the guest, so they try until it works. The mod has had no frame since.
fn write_a_save(host: &mut Pc, guest: &mut Pc) {
    let before = guest.stand_in.game.status().saves;
    until(&mut [host, guest], |pcs| {
        let status = pcs[1].stand_in.game.status();
        if status.frames % 120 == 0 {
            pcs[1].stand_in.game.command(Command::Save);
        }
        status.saves > before
    });
}

/// Enough frames for a press or a load to run its course.
fn play_on(pcs: &mut [&mut Pc]) {
    let end = pcs[0].stand_in.game.status().frames + 120;
    until(pcs, |pcs| pcs[0].stand_in.game.status().frames >= end);
}

/// The guest crashes, comes back to the party and loads their last save.
fn crash_and_return(host: &mut Pc, guest: Pc) -> Pc {
    let mut guest = guest.crash();
    pick(&mut [host, &mut guest], 1, &["Rejoin your party"]);
    until(&mut [host, &mut guest], |pcs| pcs[1].view.hud.standing == Standing::Guest);
    guest.stand_in.game.command(Command::Load);
    together(&mut [host, &mut guest], 2);
    guest
}
