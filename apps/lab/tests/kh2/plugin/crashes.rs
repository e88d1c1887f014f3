//! A crash inside each feature in turn. A copy of the record, taken as a feature reaches into the game, is what a
//! crash there would leave. Which feature that was, the test knows from the call stack.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use kh2_adapter::{Body, Choices};
use kh2coop_lab::kh2_tour::BUSY_ROOMS;
use kh2coop_lab::{SimKh2, kh2_chapter, kh2_tour};

use super::*;
use crate::stage::{HOST, Party, Simulated, Stage, THRONE, options};

/// Each capability that has code of its own, and where that is under `features`.
const HOMES: [(&str, &[&str]); 42] = [
    (
        "base",
        &["updates", "assumptions", "saves", "travel", "waiting", "friends", "loads", "controls", "avatar", "pings"],
    ),
    ("effect_pool", &["effect_pool"]),
    ("commands", &["commands"]),
    ("puppets", &["puppets"]),
    ("clones", &["clones", "member_swap"]),
    ("bodies", &["extra_spawn", "assumptions"]),
    ("hiding", &["hiding"]),
    ("roxas", &["roxas"]),
    ("riku", &["riku"]),
    ("private_hp", &["private_hp"]),
    ("attacks", &["attacks"]),
    ("menus", &["weapons"]),
    ("keyblades", &["keyblades"]),
    ("spells", &["spells"]),
    ("healing", &["healing"]),
    ("gauges", &["gauges"]),
    ("forms", &["forms"]),
    ("summons", &["summons"]),
    ("enemies", &["enemies::Sharing", "enemies::State", "enemies::mirror", "enemies::owner", "enemies::spawner"]),
    ("damage", &["hits::claims", "hits::wounds", "waiting"]),
    ("revive", &["revive", "waiting"]),
    ("warps", &["warps", "doors"]),
    ("bosses", &["enemies::bosses", "enemies::details", "enemies::revenge"]),
    ("missions", &["missions"]),
    ("whole_hits", &["hits::whole"]),
    ("strikes", &["hits::strikes"]),
    ("script_calls", &["calls"]),
    ("grabs", &["holds::grabs", "holds::grabbed", "holds::struggle"]),
    ("boss_aim", &["holds::aim"]),
    ("reactions", &["holds::offers", "holds::reactions"]),
    ("story", &["story", "progress"]),
    ("achievements", &["achievements"]),
    ("battle_level", &["battle_level"]),
    ("party_row", &["party_row"]),
    ("chests", &["chests"]),
    ("gifts", &["gifts"]),
    ("scenes", &["scenes"]),
    ("scene_starts", &["scene_starts"]),
    ("twins", &["twins"]),
    ("pause", &["pause"]),
    ("coop_load", &["coop_load"]),
    ("info_bar", &["info_bar"]),
];

struct Crash {
    record: Vec<u8>,
    stack: String,
}

/// By the word of the record that changes with the feature, only so that each is sampled once.
#[derive(Clone, Default)]
struct Crashes(Rc<RefCell<BTreeMap<u64, Crash>>>);

impl Crashes {
    fn watch(&self, stand_in: &StandIn, trail: &'static TrailWords) {
        let crashes = self.0.clone();
        let watcher = move || {
            let word = trail[1].load(Relaxed);
            if word != 0
                && !crashes.borrow().contains_key(&word)
                && let Some(stack) = running_features_frames()
            {
                crashes.borrow_mut().insert(word, Crash { record: bytes_of(trail), stack });
            }
        };
        assert!(stand_in.watcher.set(Box::new(watcher)).is_ok());
    }

    fn party(&self, bodies: [Body; 3]) -> Simulated {
        let [host, birch, cedar] = [0, 1, 2].map(|index| {
            let choices = Choices { body: bodies[usize::from(index)], ..Choices::default() };
            let game = SimKh2::with(options(index, 0), choices, &[]);
            let trail = blank_trail();
            game.kh2.keep_trail(trail);
            self.watch(&game.stand_in, trail);
            game
        });
        let (party, [birch, cedar]) = Party::of(host, [birch, cedar]);
        Simulated { party, players: [HOST, birch, cedar] }
    }

    fn of_every_feature() -> Vec<Crash> {
        let crashes = Self::default();
        kh2_tour::play(&mut crashes.party([Body::Sora; 3]), BUSY_ROOMS, None);
        kh2_chapter::play(&mut crashes.party([Body::Sora; 3]));
        let mut party = crashes.party([Body::Sora, Body::Roxas, Body::Riku]).party;
        party.play(HOST, Command::Open(1));
        party.tamper(HOST, |orders| orders.scene.iter_mut().for_each(|scene| scene.skip = true));
        party.order(HOST, door_to(THRONE));
        party.wait("the skip", 20_000, |party| party.status(HOST).cutscenes_skipped == 1);

        let mut pc = Pc::saved_solo();
        pc.host();
        pc.play(Command::Save);
        let mut pc = pc.restart();
        crashes.watch(&pc.stand_in, pc.trail);
        pc.load_coop_save();
        let mut pc = Pc::new("overlay = false");
        crashes.watch(&pc.stand_in, pc.trail);
        pc.play(Command::Idle);
        crashes.0.take().into_values().collect()
    }
}

/// The stack from here to where the innermost feature was entered. `None` if a tail call has taken that feature off it.
fn running_features_frames() -> Option<String> {
    let stack = Backtrace::force_capture().to_string();
    let frames = stack.split("features::wiring::").next()?;
    frames.contains("kh2_adapter::features::").then(|| frames.into())
}

fn bytes_of(trail: &TrailWords) -> Vec<u8> {
    trail.iter().flat_map(|word| word.load(Relaxed).to_ne_bytes()).collect()
}

fn start_with(record: &[u8]) -> Pc {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("logs")).unwrap();
    std::fs::write(folder.path().join("logs/running.bin"), record).unwrap();
    let mut pc = Pc::in_folder(folder, StandIn::new(Options::default()), TRUSTED, MODULE_NAME, |_| {}, |_| {});
    until(&mut [&mut pc], |pcs| pcs[0].stand_in.game.status().settled);
    pc
}

fn blamed(pc: &Pc) -> Option<&str> {
    let words = "The game last crashed in this part of co-op: ";
    let title = pc.view.feed.iter().find_map(|line| line.strip_prefix(words)?.split('.').next())?;
    Capability::ALL.into_iter().find(|capability| capability.title() == title).map(Capability::name)
}

fn answer(pc: &mut Pc, label: &str) {
    assert!(pc.items().contains(&label), "{:?}", pc.items());
    pc.plugin.pick(label);
    pc.frame();
}

#[test]
fn a_crash_inside_each_feature_is_named_at_the_next_start_and_the_party_plays_without_it() {
    let mut host = Pc::new(&format!("host = true\n{TRUSTED}"));
    let mut unnamed = BTreeMap::from(HOMES);
    for Crash { record, stack } in Crashes::of_every_feature() {
        let mut guest = start_with(&record);
        let name = blamed(&guest).expect(&stack).to_owned();
        let homes = unnamed.remove(name.as_str()).unwrap();
        assert!(homes.iter().any(|home| stack.contains(&format!("features::{home}::"))), "{name}:\n{stack}");
        let text = std::fs::read_to_string(guest.folder.path().join("logs/last-crash.txt")).unwrap();
        assert!(text.starts_with(&format!("Running: {name}\n")), "{text}");
        if name == "base" {
            assert!(guest.says("Co-op is off") && !guest.items().contains(&"Go on without it"));
            continue;
        }
        answer(&mut guest, "Go on without it");
        let capability = Capability::ALL.into_iter().find(|it| it.name() == name).unwrap();
        assert!(!guest.view.capabilities.has(capability));

        invite(&mut host, &mut guest);
        let pcs = &mut [&mut host, &mut guest];
        if !["coop_load", "info_bar"].contains(&name.as_str()) {
            until(pcs, |pcs| pcs[0].says(&format!("plays without this part of co-op: {}.", capability.title())));
        }
        pcs[1].stand_in.game.command(Command::WalkTo([300.0, 0.0]));
        let has_walked = |it: &HudMember| !it.is_me && it.avatar.pose.position.x > 250.0;
        until(pcs, |pcs| pcs[0].view.hud.members.iter().any(has_walked));
        pcs[1].plugin.type_line("/leave".into());
        until(pcs, |pcs| pcs[0].view.hud.members.len() == 1);
    }
    assert_eq!(Vec::from_iter(unnamed.into_keys()), [""; 0]);
}

/// A crash inside `warps`, after a door.
fn a_record() -> Vec<u8> {
    let mut pc = Pc::new(TRUSTED);
    pc.host();
    pc.play(door_to(HALL));
    let crashes = Crashes::default();
    crashes.watch(&pc.stand_in, pc.trail);
    pc.play(Command::Door(0));
    let mut all = crashes.0.take().into_values();
    all.find(|crash| blamed(&start_with(&crash.record)) == Some("warps")).unwrap().record
}

#[test]
fn a_part_stays_off_only_if_the_player_says_so_and_until_they_say_otherwise() {
    let record = a_record();
    let has_warps = |pc: &Pc| pc.view.capabilities.has(Capability::Warps);
    let mut pc = start_with(&record);
    answer(&mut pc, "Try it again at the next start");
    assert!(!has_warps(&pc) && has_warps(&start_with(&bytes_of(pc.trail))));

    let mut pc = start_with(&record);
    answer(&mut pc, "Go on without it");
    let next = start_with(&bytes_of(pc.trail));
    let mut third = start_with(&bytes_of(next.trail));
    assert!(!has_warps(&third) && blamed(&third).is_none() && third.view.menu.is_none());
    pick(&mut [&mut third], 0, &["Capabilities", "Try what crashed again at the next start"]);
    assert!(has_warps(&start_with(&bytes_of(third.trail))));
}

#[test]
fn a_damaged_record_is_ignored() {
    let record = a_record();
    let with = |word: usize| {
        let mut record = record.clone();
        record[8 * word..][..8].fill(0xFF);
        record
    };
    for damaged in [Vec::new(), record[..50].into(), record.repeat(2), with(0), with(1), with(2), with(4)] {
        let pc = start_with(&damaged);
        assert_eq!((blamed(&pc), &pc.view.menu), (None, &None));
        assert!(pc.view.capabilities.has(Capability::Warps) && pc.says("Co-op is ready"));
    }
}

#[test]
fn the_report_has_the_crash_the_hash_and_the_capabilities_and_no_code() {
    let mut pc = start_with(&a_record());
    pc.host();
    answer(&mut pc, "Write a report of a problem");
    until(&mut [&mut pc], |pcs| pcs[0].says(".zip"));
    let path = std::fs::read_dir(pc.folder.path().join("reports")).unwrap().next().unwrap().unwrap().path();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let mut text = String::new();
    for index in 0..zip.len() {
        zip.by_index(index).unwrap().read_to_string(&mut text).unwrap();
    }
    let request = format!("world {}, room {}, door 0", HALL[0], HALL[1]);
    for part in ["SHA-256 abc", "warps: It was running", "enemies: on", "Running: warps", "Function(", &request] {
        assert!(text.contains(part), "{part} is not in:\n{text}");
    }
    assert!(!text.contains(&pc.clipboard.0));
}
