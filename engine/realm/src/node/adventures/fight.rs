//! One instance that the server runs: who is in it, who is down, how it ends and what it pays.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use coop_party::seam::{Bounty, Claim, Location, Outcome, Puppet, Scaling};
use coop_party::{BARRIER_WAIT, LinkId, Reward, Seat, VICTORY_PAUSE, WIPE_GRACE};
use coop_wire::{BootId, ParticipantSet, PlayerKey, Time, WireError};
use coop_zone::{Damage, HostOutput, Recipients, Source};

use super::Turn;
use super::enemies::{Company, Enemies};
use crate::message::{Destination, FightStatus, FromFight, FromZone, ToVisitor, ToZone};
use crate::node::context::Context;
use crate::node::zone::{Start, Zone};
use crate::query::{AccountId, Entry};
use crate::reasons::Foul;
use crate::rules::ServerZone;

/// It is the size of one datagram.
const SNAPSHOT_BYTES: usize = coop_wire::MAX_DATAGRAM_BYTES;
/// Between two reminders to one player: of their fouls, or that they may get up.
const REMINDER_PAUSE: Duration = Duration::from_secs(1);
/// After a stall a claim can come before the positions that show it to be in reach.
const POSITION_WAIT: Duration = Duration::from_secs(1);
/// The server's idea of two bodies is a moment older than the helper's.
const REVIVE_LEEWAY: f32 = 2.0;

struct Fighter {
    link: LinkId,
    /// Once their game has loaded the zone.
    boot: Option<BootId>,
    /// Those that are not judged yet, each with when it came.
    claims: VecDeque<(Time, Claim)>,
    next_foul_notice: Time,
    /// Until then they count as standing, as they have been told to get up.
    raised_until: Time,
}

pub(super) struct Fight {
    zone: Zone,
    enemies: Enemies,
    fighters: BTreeMap<Seat, Fighter>,
    last_tick: Time,
    first_arrival: Option<Time>,
    all_down_since: Option<Time>,
    ended: Option<Time>,
    published: Option<FightStatus>,
}

/// The players.
impl Fight {
    pub(super) fn new(cx: &mut Context, location: Location, game: Box<dyn ServerZone>, dealt: Damage) -> Self {
        let zone = Zone::new(cx, location);
        Self {
            enemies: Enemies::new(cx.now, zone.instance(), game, dealt),
            zone,
            fighters: BTreeMap::new(),
            last_tick: cx.now,
            first_arrival: None,
            all_down_since: None,
            ended: None,
            published: None,
        }
    }

    pub(super) fn location(&self) -> Location {
        self.zone.location()
    }

    pub(super) fn damage(&self) -> Damage {
        self.enemies.damage().clone()
    }

    pub(super) fn is_won(&self) -> bool {
        self.enemies.status().outcome == Some(Outcome::Cleared)
    }

    pub(super) fn enter(&mut self, cx: &mut Context, seat: Seat, link: LinkId) {
        let start = self.enemies.game().admit(seat);
        self.zone.enter(cx, link, seat, Start::At(start), Destination::Fight);
        self.fighters.insert(
            seat,
            Fighter { link, boot: None, claims: VecDeque::new(), next_foul_notice: cx.now, raised_until: cx.now },
        );
        self.published = None;
        self.follow_character(cx, link);
    }

    pub(super) fn leave(&mut self, cx: &mut Context, link: LinkId) {
        self.fighters.retain(|_, fighter| fighter.link != link);
        self.zone.leave(cx, link);
    }

    pub(super) fn follow_character(&mut self, cx: &mut Context, link: LinkId) {
        if let Some((seat, player)) = self.zone.id_of(link).zip(cx.players.get(link)) {
            self.enemies.game().equip(seat, &player.character.profile);
            self.zone.follow_loadout(cx, link);
        }
    }

    pub(super) fn handle_datagram(&mut self, cx: &mut Context, link: LinkId, bytes: &[u8]) -> Result<(), WireError> {
        let game = self.enemies.game();
        self.zone.handle_datagram(cx, link, bytes, |from, to| game.way(from, to))
    }

    pub(super) fn handle_message(&mut self, cx: &mut Context, link: LinkId, message: ToZone) -> Result<(), WireError> {
        let Some((seat, fighter)) = self.fighters.iter_mut().find(|(_, fighter)| fighter.link == link) else {
            return Ok(());
        };
        let seat = *seat;
        match (message, fighter.boot) {
            (ToZone::Signal(signal), _) => self.zone.relay_signal(cx, link, signal),
            (ToZone::Arrived(boot), _) => {
                fighter.boot = Some(boot);
                self.first_arrival.get_or_insert(cx.now);
            }
            (ToZone::Claim(claim), Some(_)) => fighter.claims.push_back((cx.now, claim)),
            (ToZone::Revive(fallen), Some(_)) => self.revive(cx, seat, fallen),
            _ => return Err(WireError::Malformed),
        }
        Ok(())
    }

    /// Each fighter's in the order in which they came.
    fn judge_claims(&mut self, cx: &mut Context) {
        for (&seat, fighter) in &mut self.fighters {
            while let Some((&(arrived, claim), boot)) = fighter.claims.front().zip(fighter.boot) {
                let verdict = match self.zone.body(seat) {
                    Some(_) => self.enemies.game().judge(cx.now.0, seat, claim.hit),
                    None => Err(Foul::OutOfReach),
                };
                if verdict == Err(Foul::OutOfReach) && cx.now - arrived < POSITION_WAIT {
                    break;
                }
                fighter.claims.pop_front();
                self.enemies.take_claim(seat, boot, claim, verdict.is_ok());
                if let Err(foul) = verdict
                    && cx.now >= fighter.next_foul_notice
                {
                    fighter.next_foul_notice = cx.now + REMINDER_PAUSE;
                    send(cx, [fighter.link], FromFight::Foul(foul));
                }
            }
        }
    }

    fn revive(&mut self, cx: &mut Context, helper: Seat, fallen: Seat) {
        let Some((helpers_body, fallen_body)) = self.zone.body(helper).zip(self.zone.body(fallen)) else {
            return;
        };
        let distance = helpers_body.pose.position.distance(fallen_body.pose.position);
        let is_lost = self.enemies.status().outcome == Some(Outcome::Wiped);
        if !helpers_body.flags.down && distance <= REVIVE_LEEWAY * cx.info.revive_range && !is_lost {
            self.raise(cx, fallen);
        }
    }

    fn raise(&mut self, cx: &mut Context, seat: Seat) {
        let is_down = self.zone.body(seat).is_some_and(|body| body.flags.down);
        if let Some(fighter) = self.fighters.get_mut(&seat).filter(|fighter| is_down && cx.now >= fighter.raised_until)
        {
            fighter.raised_until = cx.now + REMINDER_PAUSE;
            send(cx, [fighter.link], FromFight::GetUp);
        }
    }

    fn arrived(&self) -> ParticipantSet {
        self.fighters.iter().filter(|(_, fighter)| fighter.boot.is_some()).map(|(&seat, _)| seat).collect()
    }

    fn links_of(&self, seats: ParticipantSet) -> impl Iterator<Item = LinkId> {
        self.fighters.iter().filter(move |&(&seat, _)| seats.contains(seat)).map(|(_, fighter)| fighter.link)
    }
}

/// Each tick.
impl Fight {
    pub(super) fn tick(&mut self, cx: &mut Context) -> Turn {
        self.judge_claims(cx);
        let present = self.arrived();
        let has_waited = self.first_arrival.is_some_and(|first| cx.now - first >= BARRIER_WAIT);
        if !present.is_empty() && (present.len() == self.fighters.len() || has_waited) {
            self.enemies.open();
        }
        let bodies = Vec::from_iter(present.iter().filter_map(|seat| Some(Puppet::new(seat, self.zone.body(seat)?))));
        let scaling = Scaling::new(cx.info.growth, self.fighters.len());
        // A fight waits for those who have dropped out of it, if nobody else is there.
        let runs = self.enemies.status().open && !bodies.is_empty();
        let since_last = cx.now - std::mem::replace(&mut self.last_tick, cx.now);
        let dt = if runs { since_last } else { Duration::ZERO };
        let goes_onward = self.enemies.play(cx.now, dt, Company { bodies: &bodies, present, scaling });

        for output in self.enemies.take_output() {
            self.carry_out(cx, output, scaling);
        }
        let down = ParticipantSet::from_iter(bodies.iter().filter(|it| it.avatar.flags.down).map(|it| it.seat));
        self.judge_falls(cx, present, down);
        self.publish(cx, down);
        let state = self.enemies.state();
        self.zone.send_snapshots(cx, SNAPSHOT_BYTES, |seat| state.clone().filter(|_| present.contains(seat)));

        let shown_for = self.ended.map(|ended| cx.now - ended);
        match self.enemies.status().outcome {
            Some(Outcome::Wiped) if shown_for >= Some(cx.info.retry_after) => Turn::Lost,
            Some(Outcome::Cleared) if shown_for >= Some(VICTORY_PAUSE) => Turn::Over,
            None if goes_onward => Turn::Onward,
            _ => Turn::GoesOn,
        }
    }

    fn carry_out(&mut self, cx: &mut Context, output: HostOutput, scaling: Scaling) {
        match output {
            HostOutput::Send(to, message) => {
                let seats = match to {
                    Recipients::One(seat) => [seat].into_iter().collect(),
                    Recipients::Among(seats) => seats,
                    Recipients::Everyone | Recipients::Mirrors { .. } => self.arrived(),
                };
                send(cx, self.links_of(seats), FromFight::Host(message));
            }
            // The next try has the same enemies, and would pay for them again.
            HostOutput::Earned { .. } if self.enemies.status().outcome == Some(Outcome::Wiped) => {}
            HostOutput::Earned { source, bounty, earners } => self.pay(cx, earners, (source, bounty), scaling),
            HostOutput::Cleared => self.end(cx, Outcome::Cleared),
            HostOutput::HandedOver { .. } => {}
        }
    }

    fn pay(&self, cx: &mut Context, earners: ParticipantSet, (source, bounty): (Source, Bounty), scaling: Scaling) {
        for player in self.links_of(earners).filter_map(|link| cx.players.get(link)) {
            let account = player.lease.account;
            let mut reward = Reward::new(source.reward_id(self.zone.instance(), recipient(account)), bounty);
            reward.quantity = scaling.loot_quantity;
            reward.rarity = scaling.loot_rarity;
            cx.payroll.push(Entry::Reward(account, player.character.slot, reward));
        }
    }

    fn judge_falls(&mut self, cx: &mut Context, present: ParticipantSet, down: ParticipantSet) {
        if self.enemies.status().outcome == Some(Outcome::Wiped) {
            return;
        }
        if !self.enemies.is_fighting() || self.is_won() {
            for seat in down.iter() {
                self.raise(cx, seat);
            }
        }
        let is_rising = self.fighters.values().any(|fighter| cx.now < fighter.raised_until);
        if present.is_empty() || down != present || is_rising {
            self.all_down_since = None;
        } else if cx.now - *self.all_down_since.get_or_insert(cx.now) >= WIPE_GRACE {
            self.end(cx, Outcome::Wiped);
        }
    }

    fn end(&mut self, cx: &mut Context, outcome: Outcome) {
        if !self.enemies.end_fight(outcome) {
            return;
        }
        self.ended = Some(cx.now);
        let share = |(&seat, fighter): (&Seat, &Fighter)| {
            Some((cx.players.get(fighter.link)?.name.clone(), self.enemies.damage().get(seat)))
        };
        let shares = self.fighters.iter().filter_map(share).collect();
        send(cx, self.zone.links(), FromFight::Ended(outcome, shares));
    }

    fn publish(&mut self, cx: &mut Context, down: ParticipantSet) {
        let status = FightStatus { zone: self.enemies.status(), players: self.fighters.len() as u8, down };
        if self.published.replace(status) != Some(status) {
            send(cx, self.zone.links(), FromFight::Status(status));
        }
    }
}

fn send(cx: &mut Context, links: impl IntoIterator<Item = LinkId>, message: FromFight) {
    cx.links.send_to_all(links, &ToVisitor::Zone(FromZone::Fight(message)));
}

/// An account has several keys, so its rewards are named for its number.
fn recipient(account: AccountId) -> PlayerKey {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&account.0.to_le_bytes());
    PlayerKey(key)
}
