//! What a member knows, for a HUD and for `/state`.

use std::time::Duration;

use super::{Member, RevivePrompt, Starvation};
use crate::overview::{State, StateEnemy, StateMember};
use crate::proposal::PROPOSAL_WAIT;
use crate::seam::{Avatar, LinkQuality, Loadout};
use crate::{Game, InstanceId, MemberRecord, PartyRecord, Scaling, Seat, Share, Time};

impl Member {
    /// The party, once this member is seated.
    pub fn record(&self) -> Option<&PartyRecord> {
        self.record.as_deref()
    }

    /// The instance in which the player stands.
    pub fn instance(&self) -> Option<InstanceId> {
        self.zones.first()?.instance
    }

    /// The newest word on a player's avatar, wherever they are.
    pub fn avatar(&self, seat: Seat) -> Option<Avatar> {
        if self.is_own(seat) {
            self.report.avatar
        } else {
            self.puppets[seat.index()].newest().map(|state| state.unpack())
        }
    }

    /// What the game last said that the player brings.
    pub fn loadout(&self) -> Loadout {
        self.report.loadout
    }

    /// A player's round trip to the hub.
    pub fn ping(&self, seat: Seat) -> Duration {
        Duration::from_millis(self.round_trips[seat.index()].into())
    }

    /// Of the puppets, since this member began.
    pub fn starvation(&self) -> Starvation {
        self.starvation
    }

    /// How much longer the open proposal waits for answers.
    pub fn proposal_wait(&self, now: Time) -> Duration {
        PROPOSAL_WAIT.saturating_sub(now - self.ballot.arrived)
    }

    /// Whether there is a proposal that this player has not answered.
    pub fn owes_answer(&self) -> bool {
        let open =
            self.record().and_then(|record| record.proposal).filter(|it| Some(it.serial) != self.ballot.answered);
        open.is_some_and(|it| !self.config.spectates && it.answers[self.seat.index()].is_none())
    }

    /// The rules in force: those of the run if one is on, or else of the player's zone.
    pub fn scaling(&self) -> Scaling {
        let of = |record: &PartyRecord| {
            let member = record.members.iter().find(|member| member.on_run).or(self.me())?;
            Some(record.scaling(member.destination))
        };
        self.record().and_then(of).unwrap_or_default()
    }

    /// Who dealt what in the last fight that ended.
    pub fn shares(&self) -> &[Share] {
        &self.shares
    }

    pub fn revive_prompt(&self) -> Option<RevivePrompt> {
        self.revival.prompt()
    }

    /// Whether the player waits at a load barrier.
    pub fn is_held(&self) -> bool {
        self.orders.hold
    }

    /// Whom the fight in the player's zone waits for.
    pub fn paused_by<'a>(&self, record: &'a PartyRecord) -> Option<&'a MemberRecord> {
        record.owner_of(self.orders.zones.first().filter(|zone| zone.paused)?.instance?)
    }

    /// Whether the leader's cutscene holds this player, and if so whether their game is showing it.
    pub fn watches_scene(&self) -> Option<bool> {
        self.orders.scene.map(|_| self.report.scene.is_some())
    }

    /// Whether the player stands where only the founder can move the story on.
    pub fn is_at_trigger(&self) -> bool {
        self.report.at_trigger
    }

    /// How many entries each of its tables holds, to show that none grows.
    pub fn table_sizes(&self) -> [usize; 4] {
        let in_zones = self.zones.iter().map(|zone| zone.mirror.table_size()).sum();
        [self.zones.len(), in_zones, self.record().map_or(0, |record| record.zones.len()), self.orders.rewards.len()]
    }

    /// The name of the place where `member` stands, or "loading".
    pub fn whereabouts(&self, member: &MemberRecord, game: &dyn Game) -> String {
        let location = member.presence.zones.first().and_then(|&(instance, _)| self.record()?.location_of(instance));
        location.and_then(|location| game.name_of(location)).unwrap_or_else(|| LOADING.into())
    }

    /// What `game` shows. Only for players whom it does not show does the network's word stand in. Only the
    /// transport knows the links.
    pub fn state(&self, game: &dyn Game, link_of: impl Fn(&MemberRecord) -> Option<LinkQuality>) -> State {
        let seen = game.inspect();
        let zone = seen.zone.unwrap_or_else(|| LOADING.into());
        let describe = |member: &MemberRecord| {
            let shown = seen.players.iter().find(|player| player.seat == member.seat);
            let heard = self.avatar(member.seat).unwrap_or_default();
            let (hp, position) = shown.map_or((heard.hp, heard.pose.position), |it| (it.hp, it.position));
            let with_me = member.seat == self.seat || self.instance().is_some_and(|here| member.stands_in(here));
            let zone = if shown.is_some() && with_me { zone.clone() } else { self.whereabouts(member, game) };
            StateMember {
                name: member.name.to_string(),
                zone,
                hp: hp.now,
                max_hp: hp.max,
                position: position.to_array(),
                link: link_of(member),
            }
        };
        let instance = self.instance().unwrap_or_default();
        let enemies = seen.enemies.into_iter().map(|enemy| StateEnemy {
            id: instance.label(enemy.id),
            kind: enemy.kind,
            boss: enemy.boss,
            hp: enemy.hp.now,
            max_hp: enemy.hp.max,
            position: enemy.position.to_array(),
        });
        State {
            name: self.me().filter(|me| self.is_own(me.seat)).map_or(&self.config.name, |me| &me.name).to_string(),
            phase: self.record().map(|record| record.phase).unwrap_or_default(),
            leader: self.record().filter(|it| it.open).and_then(PartyRecord::leader).map(|it| it.name.to_string()),
            travel: self.record().map(|record| record.rules.travel).unwrap_or_default(),
            owner: self.record().and_then(|record| record.owner_of(instance)).map(|it| it.name.to_string()),
            scaling: self.scaling(),
            portals: self.record().and_then(PartyRecord::portals),
            editor: self.record().and_then(PartyRecord::editor).map(|it| it.name.to_string()),
            layout: seen.layout,
            members: self.record().into_iter().flat_map(PartyRecord::connected).map(describe).collect(),
            enemies: enemies.collect(),
            profile: seen.profile,
            zone,
        }
    }
}

const LOADING: &str = "loading";
