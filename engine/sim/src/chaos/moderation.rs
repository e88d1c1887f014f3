//! What leaders decide.

use coop_party::{ChatLine, MemberRecord, PlayerKey, Request, Ruling};

use super::{ChaosGame, Evening};
use crate::PlayerId;
use crate::account::{Decision, Verdict};
use crate::party::key;

impl<G: ChaosGame> Evening<'_, G> {
    /// Every side of a split has a leader, and each may decide something.
    pub(super) fn rule_at_random(&mut self) {
        for leader in self.sim.players() {
            if let Some(hub) = self.hub_led_by(leader).filter(|_| self.rng.u8(..4) > 0) {
                self.choose_ruling(leader, hub);
            }
        }
    }

    /// The hub whose party this player leads, if they are free to ask it for something.
    pub(super) fn hub_led_by(&self, id: PlayerId) -> Option<PlayerKey> {
        let hub = self.sim.touch(id)?.hub;
        let leads = self.sim.member(id).record()?.leader()?.key == self.sim.key_of(id);
        (leads && !self.account.awaits_answer(hub)).then_some(hub)
    }

    fn choose_ruling(&mut self, leader: PlayerId, hub: PlayerKey) {
        let members = self.sim.member(leader).record().into_iter().flat_map(|record| &record.members);
        let removable = |member: &&MemberRecord| member.key != key(0) && member.key != self.sim.key_of(leader);
        let victim = self.rng.choice(Vec::from_iter(members.filter(removable).map(|it| (it.key, it.seat))));
        let mut keys = self.people.iter().map(|person| person.key);
        let banned = keys.find(|&key| self.account.verdict(hub, Decision::Ban(key)) != Verdict::No);
        match (self.rng.u8(..12), victim, banned) {
            (0..4, _, Some(banned)) => self.unban(leader, banned),
            (0..6, Some((victim, seat)), _) if self.rng.u8(..4) > 0 => {
                self.ask(leader, Decision::Ban(victim), Ruling::Ban(seat));
            }
            (0..6, Some((victim, seat)), _) => {
                self.sim.narrate(|| format!("{} kicks {seat:?}", self.sim.name_of(leader)));
                self.account.note_removal(victim);
                self.sim.request(leader, Request::Moderate(Ruling::Kick(seat)));
            }
            (6..8, ..) => self.ask(leader, Decision::Lock, Ruling::Lock(true)),
            (8, ..) => self.unlock(leader),
            _ => {
                let random = std::array::from_fn(|_| self.rng.u8(..));
                self.ask(leader, Decision::NewCode, Ruling::NewCode(random));
            }
        }
    }

    pub(super) fn unban(&mut self, leader: PlayerId, player: PlayerKey) {
        let person = self.people.iter().find(|person| person.key == player).expect("only players are banned");
        let name = ChatLine::new(self.sim.name_of(person.process)).expect("a scenario's names are valid");
        self.ask(leader, Decision::Unban(player), Ruling::Unban(name));
    }

    pub(super) fn unlock(&mut self, leader: PlayerId) {
        self.ask(leader, Decision::Unlock, Ruling::Lock(false));
    }

    fn ask(&mut self, leader: PlayerId, decision: Decision, ruling: Ruling) {
        self.sim.narrate(|| format!("{} asks for {ruling:?}", self.sim.name_of(leader)));
        self.account.note_request(&self.sim, leader, decision);
        self.sim.request(leader, Request::Moderate(ruling));
    }
}
