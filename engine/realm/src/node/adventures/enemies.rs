//! The server as a zone's owner: its game, its view of the zone and the zone's host, with nothing between them.

use std::sync::Arc;
use std::time::Duration;

use coop_party::MAX_SEATS;
use coop_party::seam::{Claim, GameEvent, Outcome, Puppet, Report, Scaling, ZoneOrders, ZoneReport};
use coop_wire::snapshot::ZoneState;
use coop_wire::{ActorId, BootId, InstanceId, LoadId, ParticipantId, ParticipantSet, Time};
use coop_zone::{
    Candidate, Circumstances, ClaimCounter, Damage, HostOutput, Recipients, ToHost, ViewOutput, ZoneHost, ZoneStatus,
    ZoneView,
};

use crate::rules::ServerZone;

const LOAD: LoadId = LoadId(1);
/// The server lands no hits, and takes over from nobody, so neither of these has to differ from another's.
const BOOT: BootId = BootId(0);

/// Who is in the fight at one tick.
#[derive(Clone, Copy)]
pub(super) struct Company<'a> {
    pub(super) bodies: &'a [Puppet],
    /// Those who earn by what dies.
    pub(super) present: ParticipantSet,
    pub(super) scaling: Scaling,
}

pub(super) struct Enemies {
    game: Box<dyn ServerZone>,
    view: ZoneView,
    host: ZoneHost,
    counter: ClaimCounter,
    report: Report,
    orders: ZoneOrders,
    /// From the host, for the players.
    output: Vec<HostOutput>,
}

impl Enemies {
    pub(super) fn new(now: Time, instance: InstanceId, game: Box<dyn ServerZone>, dealt: Damage) -> Self {
        let mut host = ZoneHost::new(instance, false);
        host.carry_damage_over(dealt);
        host.choose_owner(now, &[candidate(server(), BOOT)]).expect("a new zone can be granted");
        Self {
            game,
            view: ZoneView::new(instance, LOAD),
            host,
            counter: ClaimCounter::new(BOOT),
            report: Report::default(),
            orders: ZoneOrders::default(),
            output: Vec::new(),
        }
    }

    pub(super) fn game(&mut self) -> &mut dyn ServerZone {
        &mut *self.game
    }

    pub(super) fn status(&self) -> ZoneStatus {
        self.host.status()
    }

    pub(super) fn is_fighting(&self) -> bool {
        self.host.is_fighting()
    }

    pub(super) fn damage(&self) -> &Damage {
        self.host.damage()
    }

    pub(super) fn state(&self) -> Option<Arc<ZoneState>> {
        self.host.state()
    }

    pub(super) fn open(&mut self) {
        self.host.open();
    }

    /// False if it has ended before.
    pub(super) fn end_fight(&mut self, outcome: Outcome) -> bool {
        self.host.end_fight(outcome)
    }

    /// A foul is settled too, as a hit on nothing, so that its attacker stops showing its damage.
    pub(super) fn take_claim(&mut self, from: ParticipantId, boot: BootId, mut claim: Claim, is_fair: bool) {
        if !is_fair {
            claim.hit.enemy = ActorId::FIRST_STRAY;
            claim.hit.damage = 0;
        }
        let taken = self.host.handle_message(&candidate(from, boot), ToHost::Claim(claim), ParticipantSet::default());
        taken.expect("no claim is malformed");
    }

    /// Plays `dt`. True if the game wants its players to go on to the finale.
    pub(super) fn play(&mut self, now: Time, dt: Duration, company: Company) -> bool {
        let at = Circumstances {
            now,
            me: server(),
            boot: BOOT,
            status: Some(self.host.status()),
            scaling: company.scaling,
            present: company.present,
            capacity: MAX_SEATS + 1,
        };
        // The view is shown the last report again, so that this tick's orders have the claims that have come since.
        self.exchange(at);
        let nothing = ZoneReport::default();
        let last = self.report.zones.first().unwrap_or(&nothing);
        self.view.frame(at, dt, &mut self.counter, last, &mut self.orders);

        self.report.clear();
        self.game.play(now.0, dt, company.bodies, &self.orders, &mut self.report);
        let zone = self.report.zones.first_mut().expect("a server's game reports its zone");
        self.view.frame(at, dt, &mut self.counter, zone, &mut self.orders);
        zone.events.clear();
        let state = self.view.capture(now, zone);
        self.exchange(at);
        if let Some(state) = state {
            self.host.handle_state(now, server(), &state, true);
        }
        self.report.events.contains(&GameEvent::Onward)
    }

    pub(super) fn take_output(&mut self) -> Vec<HostOutput> {
        std::mem::take(&mut self.output)
    }

    fn exchange(&mut self, at: Circumstances) {
        while let Some(output) = self.view.poll_output() {
            if let ViewOutput::Send(message) = output {
                let taken = self.host.handle_message(&candidate(server(), BOOT), message, at.present);
                taken.expect("the server's own game keeps to the limits");
            }
        }
        while let Some(output) = self.host.poll_output() {
            match output {
                HostOutput::Send(Recipients::One(to), message) if to == server() => {
                    self.view.handle_message(at, message).expect("each claim's attacker has a seat");
                }
                output => self.output.push(output),
            }
        }
    }
}

/// It comes after every seat.
fn server() -> ParticipantId {
    ParticipantId::from(MAX_SEATS as u8)
}

fn candidate(id: ParticipantId, boot: BootId) -> Candidate {
    Candidate { id, boot, is_connected: true, load: Some(LOAD), is_bound_here: true, ..Candidate::default() }
}
