//! The crowd's walks in real parties of four, each with its hub where the crowd has its host.

use coop_party::seam::{GameInfo, Inspection, Location, Orders, Report, Vec3};
use coop_party::{
    BootId, Delivery, Game, Hub, HubConfig, HubOutput, LinkId, MAX_SEATS, Member, MemberConfig, Name, PartySecret,
    PlayerKey, Route, Rules, StoredParty, Time,
};
use coop_wire::ParticipantId;
use fastrand::Rng;

use super::network::{Happening, Network};
use super::participant::LOAD;
use super::walk::{Samples, Staleness, Walk};
use crate::Conditions;

const SECRET: PartySecret = PartySecret([1; 12]);

/// Of every friend, from `start` on. Each four of the walks make one party.
pub(super) fn staleness(walks: &[Walk], link: Conditions, mut rng: Rng, start: Time, end: Time) -> Staleness {
    let mut samples = Samples::default();
    for walks in walks.chunks_exact(MAX_SEATS) {
        play(walks, Network::new(MAX_SEATS, link, rng.fork()), start..end, &mut samples);
    }
    samples.summary()
}

fn play(walks: &[Walk], mut network: Network, measured: std::ops::Range<Time>, samples: &mut Samples) {
    let zero = Time::default();
    let config =
        HubConfig { game: info(), rules: Rules::default(), key: key(0), secret: SECRET, boot: BootId(0), seed: SECRET };
    let mut hub = Hub::new(zero, config, StoredParty::default());
    hub.admit_guests(zero);
    let mut players = Vec::new();
    for (index, walk) in walks.iter().enumerate() {
        hub.connect(zero, LinkId(index as u64), key(index));
        players
            .push((Member::new(zero, member_config(index)), Walker { walk, now: zero, load: LOAD, shown: Vec::new() }));
    }

    while let Some((now, happening)) = network.next_before(measured.end) {
        match happening {
            Happening::Tick => hub.handle_timeout(now),
            Happening::ToHost(from, packet) => hub.handle_packet(now, LinkId(from.index() as u64), &packet),
            Happening::ToParticipant(to, packet) => {
                players[to.index()].0.handle_delivery(now, Delivery::Packet(Route(0), packet))
            }
            Happening::Frame(id) => {
                let (member, game) = &mut players[id.index()];
                game.now = now;
                member.frame(now, game);
                while let Some(packet) = member.poll_transmit() {
                    network.send_up(now, id, packet);
                }
                if measured.contains(&now) {
                    for (other, walk) in walks.iter().enumerate().filter(|&(other, _)| other != id.index()) {
                        let shown = game.shown.iter().find(|&&(shown, _)| shown == key(other));
                        samples.push(walk.age_of(shown.map(|&(_, position)| position), now));
                    }
                }
            }
        }
        while let Some(output) = hub.poll_output() {
            if let HubOutput::Send(link, packet) = output {
                network.send_down(now, ParticipantId::from(link.0 as u8), packet);
            }
        }
    }
}

fn info() -> GameInfo {
    let mut info = GameInfo::new("Walk", "1");
    info.home = Some(Location::default());
    info
}

fn key(index: usize) -> PlayerKey {
    PlayerKey([index as u8; 32])
}

fn member_config(index: usize) -> MemberConfig {
    MemberConfig {
        game: info(),
        key: key(index),
        name: Name::shortened("Ash"),
        secret: SECRET,
        boot: BootId(index as u32),
        loadout: Default::default(),
        rules: Rules::default(),
        spectates: false,
    }
}

struct Walker<'a> {
    walk: &'a Walk,
    now: Time,
    load: coop_wire::LoadId,
    shown: Vec<(PlayerKey, Vec3)>,
}

impl Game for Walker<'_> {
    fn info(&self) -> GameInfo {
        info()
    }

    fn observe(&mut self, report: &mut Report) {
        report.safe = true;
        report.avatar = Some(self.walk.avatar(self.now));
        report.add_zone(self.load, Location::default());
    }

    fn obey(&mut self, orders: &Orders) {
        if orders.go_to.is_some() {
            self.load.0 += 1;
        }
        self.shown.clear();
        for puppet in &orders.puppets {
            self.shown.extend(orders.member(puppet.seat).map(|member| (member.key, puppet.avatar.pose.position)));
        }
    }

    fn name_of(&self, _: Location) -> Option<String> {
        Some("square".into())
    }

    fn inspect(&self) -> Inspection {
        Inspection::default()
    }
}
