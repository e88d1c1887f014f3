//! What the soak's players do, and what is done to them.

use std::path::Path;
use std::time::{Duration, Instant};

use super::memory::{Memory, resident_mb};
use super::probe::Probe;
use crate::namespaces::party::{NAMES, Party, States, agree, all_in, enemies};
use crate::process::Process;

const LOOK_PAUSE: Duration = Duration::from_millis(200);
/// For a fight, a load or a reunion. Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(240);
/// The last repair, a reload, begins after 2.5 s.
const TRUCE_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(super) struct Tally {
    /// For each cut, from its end until all agreed.
    pub(super) reunions: Vec<Duration>,
    pub(super) successions: usize,
    /// For each truce among enemies, until all agreed.
    pub(super) truces: Vec<Duration>,
    /// The desync events after which all three have agreed.
    pub(super) repaired: usize,
}

pub(super) struct Evening {
    pub(super) party: Party,
    pub(super) start: Instant,
    pub(super) tally: Tally,
    pub(super) memory: Memory,
    pub(super) probe: Probe,
}

impl Evening {
    pub(super) fn new(party: Party) -> Self {
        let (tally, memory, probe) = Default::default();
        Self { party, start: Instant::now(), tally, memory, probe }
    }

    /// A run in the arena and a walk outdoors. A link is cut in one of them; the rounds take turns at where and whose.
    pub(super) fn play_round(&mut self, round: usize) {
        let cut_in_arena = round % 3 != 2;
        let cut_host = round.is_multiple_of(2);
        self.lead("/propose arena", "arena");
        self.party_is("fighting", |states| states.iter().all(|state| !enemies(state).is_empty()));
        self.probe.measure(&self.party.pcs);
        self.play_for(Duration::from_secs(round as u64 % 5 * 2));
        self.truce();
        if cut_in_arena {
            self.cut(round, cut_host);
        }
        self.come_home();

        for (stop, zone) in ["meadow", "ruins", "summit"].into_iter().cycle().skip(round).take(2).enumerate() {
            self.lead(&format!("/go {zone}"), zone);
            self.play_for(Duration::from_secs(6));
            self.truce();
            if stop == 0 && !cut_in_arena {
                self.cut(round, cut_host);
            }
        }
        self.lead("/go hideout", "hideout");
        self.come_home();
        self.note(&format!("round {round} is over; MB {:.1?}", self.party.players.each_ref().map(resident_mb)));
    }

    /// With no blows in flight, every game must come to show the same.
    pub(super) fn truce(&mut self) {
        self.party.all_type("/bot off");
        let start = Instant::now();
        let states = self.watch("in agreement", TRUCE_PATIENCE, agree);
        self.tally.truces.extend((!enemies(&states[0]).is_empty()).then(|| start.elapsed()));
        self.party.all_type("/bot on");
    }

    pub(super) fn desyncs(&self) -> Vec<String> {
        self.party.players.iter().flat_map(|player| player.all("desync", "message")).collect()
    }

    /// The leader types `line`, which takes everyone to `zone`.
    fn lead(&mut self, line: &str, zone: &str) {
        let states = self.party.states();
        let leader = NAMES.iter().position(|&name| states[0]["leader"] == name).unwrap();
        self.party.players[leader].type_line(line);
        self.party_is(&format!("in the {zone}"), |states| states.iter().all(|state| all_in(zone, state)));
    }

    fn come_home(&mut self) {
        self.party_is("home", |states| states.iter().all(|it| all_in("hideout", it) && it["phase"] == "hideout"));
    }

    fn cut(&mut self, round: usize, cut_host: bool) {
        let host = self.host();
        let victim = if cut_host { host } else { (host + 1 + round / 2 % 2) % 3 };
        let length = Duration::from_secs([10, 13, 15, 11, 14][round % 5]);
        self.note(&format!("{} hosts; {} is cut off for {length:?}", NAMES[host], NAMES[victim]));
        self.party.lan.cut(&self.party.ports[victim]);
        self.play_for(length);
        let headcounts = |states: &States| states.each_ref().map(|state| state["members"].as_array().unwrap().len());
        let apart = [0, 1, 2].map(|player| if player == victim { 1 } else { 2 });
        self.watch("split in two", TRUCE_PATIENCE, |states| headcounts(states) == apart);

        self.party.lan.mend(&self.party.ports[victim]);
        let mended = Instant::now();
        self.party_is("one again", |states| headcounts(states) == [3; 3]);
        self.truce();
        self.tally.reunions.push(mended.elapsed());
        self.note(&format!("all agree {:.1?} after the link came back", mended.elapsed()));
        self.tally.successions += usize::from(cut_host && self.host() != host);
    }

    /// Whose process has the hub. Only a report says so, as the founder leads again once back.
    fn host(&mut self) -> usize {
        let ask = |player: &mut Process| {
            player.state_when(|_| true);
            player.type_line("/report");
            let report = coop_disk::read_report(Path::new(player.wait("report")["path"].as_str().unwrap())).unwrap();
            let host = report.players.iter().find(|it| it.hosts)?;
            NAMES.iter().position(|&name| name == host.name)
        };
        self.party.players.iter_mut().find_map(ask).expect("one of them hosts")
    }

    fn play_for(&mut self, length: Duration) {
        let start = Instant::now();
        self.party_is("playing", |_| start.elapsed() >= length);
    }

    fn party_is(&mut self, what: &str, holds: impl Fn(&States) -> bool) {
        self.watch(what, PATIENCE, holds);
    }

    /// Looks at the games until `holds`, and keeps the books meanwhile.
    fn watch(&mut self, what: &str, patience: Duration, holds: impl Fn(&States) -> bool) -> States {
        let deadline = Instant::now() + patience;
        loop {
            let desyncs = self.desyncs().len();
            let states = self.party.states();
            self.memory.sample(self.start.elapsed(), &self.party.players);
            if desyncs > self.tally.repaired && agree(&states) {
                self.note(&format!("all agree in the {} after {desyncs} desync events so far", states[0]["zone"]));
                self.tally.repaired = desyncs;
            }
            if holds(&states) {
                return states;
            }
            assert!(Instant::now() < deadline, "the party is not {what}:\n{}", self.describe(&states));
            std::thread::sleep(LOOK_PAUSE);
        }
    }

    fn describe(&self, states: &States) -> String {
        let lines = self.party.players.iter().zip(states).flat_map(|(player, state)| {
            let notable = player.seen.iter().filter(|it| it["event"] != "reward" && it["event"] != "enemy_died");
            [state].into_iter().chain(notable.rev().take(15))
        });
        lines.map(|line| format!("{line}\n")).collect()
    }

    fn note(&self, text: &str) {
        let seconds = self.start.elapsed().as_secs();
        println!("{:2}:{:02} {text}", seconds / 60, seconds % 60);
    }
}
