//! The crowd's games: walkers who mirror the enemies, and the owner who runs those.

use std::sync::Arc;

use coop_party::seam::{Enemy, Health, Hit, Location, Role, Scaling, Vec3, ZoneEvent, ZoneOrders, ZoneReport};
use coop_wire::snapshot::ZoneState;
use coop_wire::{
    ActorId, BootId, Channel, InstanceId, LoadId, MAX_PARTICIPANTS, Packet, ParticipantId, ParticipantSet, Snapshot,
    TICK, Time,
};
use coop_zone::{
    Cadence, Circumstances, ClaimCounter, OwnAvatar, Puppets, ToHost, ToParticipant, ViewOutput, Viewer, ZoneStatus,
    ZoneView,
};
use fastrand::Rng;

use super::network::{FRAME, Network};
use super::walk::{Samples, Walk};

pub(super) const LOAD: LoadId = LoadId(1);
pub(super) const ENEMIES: usize = 12;
const ENEMY_HP: u32 = 1_000_000;
/// In centimetres.
const NEAR: f32 = 1000.0;
/// A walker hits an enemy in one of this many frames.
const FRAMES_PER_HIT: u32 = 600;
/// It measures in one of this many.
const FRAMES_PER_SAMPLE: u32 = 20;

/// A game's end of the zone.
struct ZoneEnd {
    id: ParticipantId,
    view: ZoneView,
    claims: ClaimCounter,
    report: ZoneReport,
    orders: ZoneOrders,
}

impl ZoneEnd {
    fn new(id: ParticipantId) -> Self {
        Self {
            id,
            view: ZoneView::new(InstanceId::default(), LOAD),
            claims: ClaimCounter::new(BootId(0)),
            report: ZoneReport::default().recycled(LOAD, Location::default()),
            orders: ZoneOrders::default(),
        }
    }

    fn circumstances(&self, now: Time, status: ZoneStatus) -> Circumstances {
        Circumstances {
            now,
            me: self.id,
            boot: BootId(0),
            status: Some(status),
            scaling: Scaling::default(),
            present: ParticipantSet::default(),
            capacity: MAX_PARTICIPANTS,
        }
    }

    fn handle_message(&mut self, now: Time, status: ZoneStatus, message: ToParticipant) {
        self.view.handle_message(self.circumstances(now, status), message).expect("the host is honest");
    }

    /// Turns the report into orders, and returns what to send to the host.
    fn frame(&mut self, now: Time, dt: std::time::Duration, status: ZoneStatus) -> Vec<ToHost> {
        self.view.frame(self.circumstances(now, status), dt, &mut self.claims, &self.report, &mut self.orders);
        self.report.events.clear();
        let outputs = std::iter::from_fn(|| self.view.poll_output());
        let messages = outputs.filter_map(|output| match output {
            ViewOutput::Send(message) => Some(message),
            ViewOutput::Desync(enemy, desync) => panic!("{:?} is out of step on {enemy:?}: {desync:?}", self.id),
            _ => None,
        });
        messages.collect()
    }
}

pub(super) struct BodilessOwner {
    end: ZoneEnd,
    /// One for each enemy.
    walks: Vec<Walk>,
}

impl BodilessOwner {
    pub(super) fn new(id: ParticipantId, rng: &mut Rng, end: Time) -> Self {
        Self { end: ZoneEnd::new(id), walks: (0..ENEMIES).map(|_| Walk::random(rng, end)).collect() }
    }

    pub(super) fn hp_lost(&self) -> u32 {
        self.end.report.enemies.iter().map(|enemy| ENEMY_HP - enemy.hp.now).sum()
    }

    /// Returns its messages and its state.
    pub(super) fn frame(
        &mut self,
        now: Time,
        status: ZoneStatus,
        mail: Vec<ToParticipant>,
    ) -> (Vec<ToHost>, Option<Arc<ZoneState>>) {
        for message in mail {
            self.end.handle_message(now, status, message);
        }
        if let Role::Owner { first_id } = self.end.orders.role {
            self.run_enemies(now, first_id);
        }
        let messages = self.end.frame(now, TICK, status);
        (messages, self.end.view.capture(now, &self.end.report))
    }

    fn run_enemies(&mut self, now: Time, first_id: ActorId) {
        let ZoneEnd { report, orders, .. } = &mut self.end;
        for (index, walk) in self.walks.iter().enumerate() {
            match report.enemies.get_mut(index) {
                Some(enemy) => enemy.pose = walk.pose(now),
                None => {
                    let id = ActorId(first_id.0 + index as u32);
                    report.enemies.push(Enemy::new(id, 0, walk.pose(now), Health { now: ENEMY_HP, max: ENEMY_HP }));
                }
            }
        }
        for claim in &orders.claims {
            let enemy = report.enemies.iter_mut().find(|enemy| enemy.id == claim.hit.enemy).expect("none dies");
            enemy.hp.now -= claim.hit.damage;
            report.events.push(ZoneEvent::Settled(claim.id));
        }
    }
}

pub(super) struct Walker {
    end: ZoneEnd,
    channel: Channel,
    cadence: Cadence,
    own_avatar: OwnAvatar,
    puppets: Puppets,
    /// Where each of the others is shown, by id.
    shown: Vec<Option<Vec3>>,
    hits_made: u32,
    rng: Rng,
}

impl Walker {
    pub(super) fn new(id: ParticipantId, rng: Rng) -> Self {
        Self {
            end: ZoneEnd::new(id),
            channel: Channel::default(),
            cadence: Cadence::new(Time::default()),
            own_avatar: OwnAvatar::default(),
            puppets: Puppets::default(),
            shown: Vec::new(),
            hits_made: 0,
            rng,
        }
    }

    pub(super) fn puppet_count(&self) -> usize {
        self.shown.iter().flatten().count()
    }

    pub(super) fn enemy_count(&self) -> usize {
        self.end.report.enemies.len()
    }

    pub(super) fn hits_made(&self) -> u32 {
        self.hits_made
    }

    pub(super) fn handle_packet(&mut self, now: Time, status: ZoneStatus, packet: &Packet) {
        match packet {
            Packet::Message(bytes) => {
                self.end.handle_message(now, status, coop_wire::decode(bytes).expect("the host is honest"))
            }
            Packet::Datagram(bytes) => self.handle_datagram(now, bytes),
        }
    }

    pub(super) fn frame(
        &mut self,
        now: Time,
        status: ZoneStatus,
        walks: &[Walk],
        may_hit: bool,
        network: &mut Network,
    ) {
        let me = self.end.id;
        if may_hit
            && self.rng.u32(..FRAMES_PER_HIT) == 0
            && let Some(enemy) = self.rng.choice(&self.end.report.enemies)
        {
            self.end.report.events.push(ZoneEvent::Hit { hit: Hit::new(enemy.id, 1), applied: false });
            self.hits_made += 1;
        }
        for message in self.end.frame(now, FRAME, status) {
            network.send_up(now, me, coop_wire::encode(&message));
        }
        self.end.report.enemies.clone_from(&self.end.orders.enemies);

        self.shown.clear();
        for other in ParticipantId::first(walks.len()) {
            self.shown.push(self.puppets.play(now, other, |_| true).map(|avatar| avatar.pose.position));
        }

        if self.cadence.is_due(now, FRAME) {
            let standing = (walks[me.index()].avatar(now), status.instance);
            let mut snapshot = Snapshot::default();
            snapshot.avatars.extend(self.own_avatar.sample(now, me, Some(standing)));
            self.channel.send(now, snapshot, &Viewer::default(), |packet| network.send_up(now, me, packet));
        }
    }

    /// Notes the age of each body that truly is near.
    pub(super) fn measure(&mut self, now: Time, walks: &[Walk], samples: &mut Samples) {
        if self.rng.u32(..FRAMES_PER_SAMPLE) != 0 {
            return;
        }
        let me = self.end.id.index();
        let here = walks[me].position(now);
        for (other, walk) in walks.iter().enumerate() {
            if other != me && walk.position(now).distance(here) <= NEAR {
                samples.push(walk.age_of(self.shown[other], now));
            }
        }
    }

    fn handle_datagram(&mut self, now: Time, bytes: &[u8]) {
        let snapshot = self.channel.receive(now, bytes).expect("the host is honest");
        if let Some(echo) = self.channel.take_echo() {
            self.cadence.note(echo);
        }
        if let Some(snapshot) = snapshot {
            self.puppets.handle_snapshot(now, &snapshot);
            for state in &snapshot.zones {
                self.end.view.handle_state(now, state);
            }
        }
    }
}
