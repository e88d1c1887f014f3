//! Three strangers in a real `kh2coop-server realm` that stands at an imported save's story. They use only their pads.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use kh2_standin::{Command, Options, Status};
use serde_json::Value;

use crate::party::{CROSS, DOWN, MENU, NAMES, agree};
use crate::pc::{Pc, save_after, wait};

const UP: u16 = 0x10;
const CIRCLE: u16 = 0x2000;
const GARDEN: [u16; 2] = [0x04, 0x1A];
/// It has a pack of enemies.
const AGRABAH: [u16; 2] = [0x07, 2];
const CHAPEL_SEEN: u16 = 0x1402;
const ROOMS_VISITED: usize = 0x22F8;

pub(crate) struct Realm {
    server: Child,
    pub(crate) code: String,
}

impl Realm {
    /// Its save has a flag and an item that the players' lack, and has been to one room of one world.
    pub(crate) fn start(folder: &Path) -> Self {
        let mut save = save_after(&[Command::Flag(CHAPEL_SEEN), Command::Open(1)]);
        for block in kh2_files::blocks_mut(&mut save) {
            block[ROOMS_VISITED + 8 * usize::from(AGRABAH[0])] |= 1 << AGRABAH[1];
            kh2_files::seal(block);
        }
        let path = folder.join("KHIIFM_WW.png");
        std::fs::write(&path, save).unwrap();
        let program = || {
            let mut command = std::process::Command::new(
                Path::new(env!("CARGO_BIN_EXE_kh2coop-lab")).with_file_name("kh2coop-server"),
            );
            command.args(["--json", "--data-dir"]).arg(folder.join("realm")).arg("realm");
            command
        };
        let imported = program().arg("import").arg(&path).output().unwrap();
        assert!(String::from_utf8_lossy(&imported.stdout).contains("Its open worlds: Agrabah."), "{imported:?}");

        let mut server =
            program().args(["--game", "kh2", "--network", "local"]).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.as_mut().unwrap()).lines();
        let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let code = events.find(|event| event["event"] == "realm").unwrap()["code"].as_str().unwrap().to_owned();
        Self { server, code }
    }
}

impl Drop for Realm {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

fn all_in(games: &[Status], room: [u16; 2]) -> bool {
    games.iter().all(|game| game.settled && game.location[..2] == room)
}

pub(crate) fn soras(game: &Status) -> usize {
    let object = game.player.as_ref().map(|player| player.object);
    game.others.iter().filter(|other| Some(other.object) == object && !other.hidden).count()
}

/// From the information bar.
fn link_code(game: &Status) -> Option<String> {
    let shown = game.messages.join(" ");
    let code =
        String::from_iter(shown.split_once("link code is")?.1.chars().filter(char::is_ascii_alphabetic).take(10));
    (code.len() == 10).then_some(code)
}

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask wine` runs it"]
fn strangers_meet_in_a_realm_play_its_world_and_one_goes_on_from_another_pc() {
    let folder = tempfile::tempdir().unwrap();
    let realm = Realm::start(folder.path());
    let settings = format!("overlay = false\njoin = \"{}\"", realm.code);
    let start = |(seed, name)| Pc::start(name, &Options { seed, ..Options::default() }, &settings);
    let mut pcs = Vec::from_iter((0..).zip(NAMES).map(start));
    pcs.iter_mut().for_each(|pc| pc.order(&Command::Truce(true)));
    wait(&mut pcs, "all in the Garden, each with two Soras", |_, games| {
        all_in(games, GARDEN) && games.iter().all(|game| soras(game) == 2)
    });

    for pc in &mut pcs {
        // The realm, Party, the queue, and its first world.
        pc.press(&[MENU, CROSS, DOWN, CROSS, CROSS, CROSS]);
    }
    wait(&mut pcs, "all in the seed's world and story, with none of its items", |_, games| {
        all_in(games, AGRABAH) && games.iter().all(|game| game.flags == [CHAPEL_SEEN] && game.items.is_empty())
    });
    for pc in &mut pcs {
        pc.order(&Command::Truce(false));
        pc.order(&Command::Fight);
    }
    wait(&mut pcs, "one fight, won by all", |_, games| {
        agree(games)
            && games.iter().all(|game| !game.deaths.is_empty() && game.enemies.is_empty() && game.experience > 0)
    });

    pcs[1].order(&Command::Open(1));
    pcs[1].order(&Command::Save);
    wait(&mut pcs, "Birch's save in the realm", |pcs, _| pcs[1].log().contains("The realm has your save"));
    let earned = pcs[1].status();
    // The realm, Account, and a link code.
    pcs[1].press(&[MENU, CROSS, UP, UP, CROSS, CROSS, CIRCLE]);
    wait(&mut pcs, "a link code", |_, games| link_code(&games[1]).is_some());
    let link = link_code(&pcs[1].status()).unwrap();
    assert!(pcs[1].kept_its_solo_save() && !pcs[1].log().contains(&link[..5]));
    pcs.remove(1).quit();

    let at_the_title = Options { title: true, ..Options::default() };
    pcs.push(Pc::start("Player", &at_the_title, &format!("{settings}\nlink = \"{link}\"")));
    wait(&mut pcs, "the realm's save on the new PC", |pcs, _| pcs[2].log().contains("from the realm is in slot 2"));
    pcs[2].order(&Command::Slot(2));
    pcs[2].order(&Command::Load);
    wait(&mut pcs, "Birch back with the party, with what they had", |_, games| {
        all_in(games, AGRABAH) && (games[2].experience, &games[2].items) == (earned.experience, &earned.items)
    });
    for pc in &pcs {
        let log = pc.log();
        assert!(pc.has_its_solo_file() && !log.contains("Out of step") && !log.contains("ERROR"), "{log}");
    }
}
