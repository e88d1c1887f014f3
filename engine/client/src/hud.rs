//! What a HUD shows of the party, for any game to draw.

use std::sync::Arc;
use std::time::Duration;

use coop_net::Node;
use coop_party::seam::{Avatar, LinkQuality, Loadout, Location, Price};
use coop_party::{
    Game, LOADING, MAX_SEATS, Member, MemberRecord, Outcome, Phase, Scaling, Seat, Share, Time, Travel, whereabouts,
};
use coop_realm::{Companion, Visitor, VisitorStatus};

use crate::{HudRealm, HudRecent};

/// Where this player stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// In no party.
    #[default]
    Solo,
    /// Waiting for an invite code.
    StartingToHost,
    /// In a party, with a code to give.
    #[non_exhaustive]
    Hosting {
        /// What friends paste.
        code: String,
    },
    /// Still solo, while the host is called.
    Joining,
    /// In a party, with none.
    Guest,
    /// Logged in to a realm.
    InRealm,
}

/// What to show of the party at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hud {
    /// Whether the player is in one.
    pub standing: Standing,
    /// Whether a run is on.
    pub phase: Phase,
    /// In the order of their seats, this player included.
    pub members: Vec<HudMember>,
    /// While the player is in one.
    pub realm: Option<HudRealm>,
    /// The run that waits for answers.
    pub proposal: Option<HudProposal>,
    /// A fallen ally is within reach.
    pub revive: Option<HudRevive>,
    /// How the fight in this zone ended, if it has.
    pub outcome: Option<Outcome>,
    /// The player waits for others to load.
    pub waiting: bool,
    /// How the party travels.
    pub travel: Travel,
    /// Whom the fight in this zone waits for.
    pub paused_by: Option<String>,
    /// The leader's cutscene holds this player.
    pub scene: Option<HudScene>,
    /// Only the founder can move the story on from here. `/call` asks them to come.
    pub at_trigger: bool,
    /// The link is lost, and the party is being looked for.
    pub reconnecting: bool,
    /// The last run crashed in a party, which `/rejoin` would look for.
    pub can_rejoin: bool,
    /// The parties and realms that the player has lately been in, the latest first.
    pub recent: Arc<[HudRecent]>,
    /// The player is [joining](Standing::Joining) one of those, and waits for somebody to open it.
    pub awaits_friends: bool,
    /// Hosting was refused, as the player's own party has gone on and cannot take them. `/host new` starts another.
    pub own_party_is_full: bool,
    /// The rules in force: those of the run if one is on, or else of this zone.
    pub scaling: Scaling,
    /// Those that the run has left, if it counts them.
    pub portals: Option<u8>,
    /// Who dealt what in the last fight that ended.
    pub shares: Vec<Share>,
    /// This player's process runs the hub, so they can end the party.
    pub hosts: bool,
    /// Nobody new gets in.
    pub locked: bool,
    /// How many are watching.
    pub spectators: u8,
    /// For a spectator: whom they watch.
    pub watching: Option<Seat>,
}

/// The leader's cutscene holds this player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudScene {
    /// The leader's name.
    pub by: String,
    /// False if this player only waits for its end.
    pub watching: bool,
    /// This player has asked to skip it.
    pub asked: bool,
    /// How many have asked.
    pub skips: usize,
    /// How many it takes.
    pub majority: usize,
}

/// One player of the party.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudMember {
    /// Their place in it.
    pub seat: Seat,
    /// No other member has one that looks like it.
    pub name: String,
    /// They are this player.
    pub is_me: bool,
    /// They take doors and decide proposals.
    pub leads: bool,
    /// The story is theirs.
    pub founder: bool,
    /// False while their seat is held.
    pub connected: bool,
    /// They are knocked out.
    pub down: bool,
    /// They take part in the run that is on.
    pub on_run: bool,
    /// The place where they stand, or "loading".
    pub zone: String,
    /// Where they should be.
    pub destination: Option<Location>,
    /// What they bring to a run.
    pub loadout: Loadout,
    /// The newest word on their body, wherever they are.
    pub avatar: Avatar,
    /// Their round trip to the hub.
    pub ping: Duration,
    /// A host has it for each guest, and a guest for themselves.
    pub link: Option<LinkQuality>,
    /// Their answer to the open proposal.
    pub answer: Option<bool>,
    /// What `zone` names, if that is known. A game allocates each name that it is asked for.
    place: Option<Location>,
}

impl HudMember {
    fn of_companion(companion: &Companion, ping: Duration, game: &dyn Game) -> Self {
        /// No zone of a realm has so many players, so a seat from here on is of no puppet.
        const ELSEWHERE: usize = 250;
        Self {
            seat: companion.seat.unwrap_or(Seat::from((ELSEWHERE + companion.seat_in_party.index() % MAX_SEATS) as u8)),
            name: companion.name.clone(),
            is_me: companion.is_me,
            leads: companion.leads,
            founder: false,
            connected: companion.is_online,
            down: companion.avatar.flags.down,
            on_run: companion.on_run,
            zone: companion.zone(game),
            destination: companion.location,
            loadout: companion.loadout,
            avatar: companion.avatar,
            ping,
            link: None,
            answer: companion.answer,
            place: None,
        }
    }
}

/// A run that waits for answers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudProposal {
    /// The proposer's name.
    pub by: String,
    /// As [`Game::title_of`] gives it.
    pub title: String,
    /// Where it would go.
    pub location: Location,
    /// Until it is decided.
    pub time_left: Duration,
    /// The same, from 1 down to 0.
    pub share_left: f32,
    /// This player has yet to answer.
    pub unanswered: bool,
    /// What the proposer pays, if it starts.
    pub price: Option<Price>,
    /// For those who have said yes so far.
    pub scaling: Scaling,
}

/// A fallen ally is within reach.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudRevive {
    /// The ally's.
    pub name: String,
    /// From 0 to 1.
    pub progress: f32,
}

impl Hud {
    /// This player, unless they only watch.
    pub fn me(&self) -> Option<&HudMember> {
        self.members.iter().find(|member| member.is_me)
    }

    /// The other players whose links are up.
    pub fn friends(&self) -> impl Iterator<Item = &HudMember> {
        self.members.iter().filter(|member| member.connected && !member.is_me)
    }

    pub(crate) fn of_visitor(last: Self, now: Time, visitor: &Visitor, game: &dyn Game) -> Self {
        let standing = visitor.standing();
        let mut realm = HudRealm::of(&standing);
        let reconnecting = *visitor.status() != VisitorStatus::LoggedIn;
        if let Some(member) = visitor.member().filter(|member| member.me().is_some()) {
            realm.is_player_run = true;
            return Self {
                realm: Some(realm),
                reconnecting,
                ..last.refreshed(now, Standing::InRealm, member, |_| None, game)
            };
        }
        let members =
            Vec::from_iter(standing.party.iter().map(|it| HudMember::of_companion(it, standing.round_trip, game)));
        let proposal = standing.proposal.map(|it| HudProposal {
            by: it.by,
            title: it.title,
            location: it.location,
            time_left: it.time_left,
            share_left: it.time_left.div_duration_f32(coop_party::PROPOSAL_WAIT),
            unanswered: visitor.owes_answer(),
            price: it.price,
            scaling: it.scaling,
        });
        let revive = standing.revive.and_then(|prompt| {
            let ally = members.iter().find(|member| member.seat == prompt.seat)?;
            Some(HudRevive { name: ally.name.clone(), progress: prompt.progress })
        });
        Self {
            standing: Standing::InRealm,
            phase: standing.phase,
            members,
            realm: Some(realm),
            proposal,
            revive,
            outcome: standing.outcome,
            waiting: standing.is_held,
            reconnecting,
            scaling: standing.scaling,
            portals: standing.portals,
            shares: standing.shares,
            ..Self::default()
        }
    }

    /// It writes into this one's lists and texts, so that a frame in which none of them grows allocates nothing.
    pub(crate) fn refreshed(
        self,
        now: Time,
        standing: Standing,
        member: &Member,
        link: impl Fn(&MemberRecord) -> Option<LinkQuality>,
        game: &dyn Game,
    ) -> Self {
        let Some((record, me)) = member.record().zip(member.me()) else {
            return Self { standing, ..Self::default() };
        };
        let name = |seat, last: Option<String>| rewrite(last, record.member(seat).map_or("", |it| it.name.as_str()));
        let describe = |it: &MemberRecord, last: Option<HudMember>| {
            let avatar = member.avatar(it.seat).unwrap_or_default();
            let place = it.instance().and_then(|instance| record.location_of(instance));
            let (last_name, last_zone) = last.map(|last| (last.name, (last.place, last.zone))).unzip();
            let zone = match last_zone {
                last if place.is_none() => rewrite(last.map(|(_, zone)| zone), LOADING),
                Some((last_place, zone)) if last_place == place => zone,
                _ => whereabouts(record, it, game),
            };
            HudMember {
                seat: it.seat,
                name: name(it.seat, last_name),
                is_me: it.seat == me.seat && member.watching().is_none(),
                leads: record.leader().is_some_and(|leader| leader.seat == it.seat),
                founder: it.key == record.founder,
                connected: it.connected,
                down: it.is_down(),
                on_run: it.on_run,
                zone,
                destination: record.location_of(it.destination),
                loadout: it.loadout,
                avatar,
                ping: member.ping(it.seat),
                link: link(it),
                answer: record.proposal.and_then(|proposal| proposal.answer_of(it.seat)),
                place,
            }
        };
        let proposal = record.proposal.map(|it| {
            let (by, title) =
                self.proposal.filter(|last| last.location == it.location).map(|last| (last.by, last.title)).unzip();
            HudProposal {
                by: name(it.by, by),
                title: title.or_else(|| game.title_of(it.location)).unwrap_or_default(),
                location: it.location,
                time_left: member.proposal_wait(now),
                share_left: member.proposal_wait(now).div_duration_f32(coop_party::PROPOSAL_WAIT),
                unanswered: member.owes_answer(),
                price: it.terms.price,
                scaling: record.scaling_for(it.yes.len()),
            }
        });
        let revive = member
            .revive_prompt()
            .map(|it| HudRevive { name: name(it.seat, self.revive.map(|last| last.name)), progress: it.progress });
        Self {
            standing,
            phase: record.phase,
            members: rewrite_each(self.members, &record.members, describe),
            realm: None,
            proposal,
            revive,
            outcome: member.instance().and_then(|instance| record.outcome_of(instance)),
            waiting: member.is_held(),
            travel: record.rules.travel,
            paused_by: member.paused_by().map(|owner| name(owner.seat, self.paused_by)),
            scene: record.scene.zip(member.watches_scene()).map(|(scene, watching)| HudScene {
                by: name(scene.by, self.scene.map(|last| last.by)),
                watching,
                asked: scene.skips.contains(me.seat),
                skips: record.audience().filter(|it| scene.skips.contains(it.seat)).count(),
                majority: record.audience().count() / 2 + 1,
            }),
            at_trigger: member.is_at_trigger(),
            reconnecting: member.is_adrift(),
            can_rejoin: false,
            recent: Arc::default(),
            awaits_friends: false,
            own_party_is_full: false,
            hosts: member.hosts(),
            locked: record.locked,
            spectators: record.spectators,
            watching: member.watching(),
            scaling: member.scaling(),
            portals: record.portals(),
            shares: if self.shares == member.shares() { self.shares } else { member.shares().to_vec() },
        }
    }
}

/// `text`, in the memory of `last`.
pub(crate) fn rewrite(last: Option<String>, text: &str) -> String {
    let mut string = last.unwrap_or_default();
    text.clone_into(&mut string);
    string
}

/// An item for each of `sources`, in the memory of `last`. `make` is given the item that was in the same place.
fn rewrite_each<S, T>(mut last: Vec<T>, sources: &[S], make: impl Fn(&S, Option<T>) -> T) -> Vec<T> {
    last.truncate(sources.len());
    for (index, source) in sources.iter().enumerate() {
        let item = (index < last.len()).then(|| last.remove(index));
        last.insert(index, make(source, item));
    }
    last
}

/// A host knows each guest's link, and a guest their own.
pub(crate) fn link_of(player: &MemberRecord, member: &Member, node: &Node) -> Option<LinkQuality> {
    let peer = match (member.hosts(), member.me()?.seat == player.seat) {
        (true, false) => player.key,
        (false, true) => member.record()?.host,
        _ => return None,
    };
    let reading = node.reading(peer).filter(|_| player.connected)?;
    Some(LinkQuality::new(reading.relayed, member.ping(player.seat), reading.loss_percent))
}
