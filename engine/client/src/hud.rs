//! What a HUD shows of the party, for any game to draw.

use std::time::Duration;

use coop_net::Node;
use coop_party::seam::{Avatar, LinkQuality, Loadout, Location, Price};
use coop_party::{Game, Member, MemberRecord, Outcome, Phase, Scaling, Seat, Share, Time, Travel, whereabouts};
use coop_realm::{Neighbour, Visitor, VisitorStatus};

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
    /// In a realm's plaza.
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
    /// In a realm: the others in this copy of the plaza.
    pub nearby: Vec<HudNeighbour>,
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
}

/// Another player in a realm's plaza.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudNeighbour {
    /// That of their [`Puppet`](crate::Puppet). In a plaza, seats go far beyond [`MAX_SEATS`](crate::MAX_SEATS).
    pub seat: Seat,
    /// No other account has one that looks like it.
    pub name: String,
}

/// A run that waits for answers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudProposal {
    /// The proposer's name.
    pub by: String,
    /// As [`Game::title_of`] gives it.
    pub title: String,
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

    /// `None` before the first login.
    pub(crate) fn of_visitor(visitor: &Visitor, game: &dyn Game) -> Option<Self> {
        let (seat, location, avatar) = visitor.me()?;
        let me = HudMember {
            seat,
            name: visitor.name().into(),
            is_me: true,
            leads: false,
            founder: false,
            connected: true,
            down: false,
            on_run: false,
            zone: game.name_of(location).unwrap_or_default(),
            destination: Some(location),
            loadout: Loadout::default(),
            avatar,
            ping: visitor.round_trip(),
            link: None,
            answer: None,
        };
        let nearby = visitor.neighbours().into_iter().map(|Neighbour { seat, name }| HudNeighbour { seat, name });
        Some(Self {
            standing: Standing::InRealm,
            members: vec![me],
            nearby: nearby.collect(),
            reconnecting: *visitor.status() != VisitorStatus::LoggedIn,
            ..Self::default()
        })
    }

    pub(crate) fn read(
        now: Time,
        standing: Standing,
        member: &Member,
        link: impl Fn(&MemberRecord) -> Option<LinkQuality>,
        game: &dyn Game,
    ) -> Self {
        let Some((record, me)) = member.record().zip(member.me()) else {
            return Self { standing, ..Self::default() };
        };
        let name = |seat| record.member(seat).map(|it| it.name.to_string()).unwrap_or_default();
        let members = record.members.iter().map(|it| {
            let avatar = member.avatar(it.seat).unwrap_or_default();
            HudMember {
                seat: it.seat,
                name: it.name.to_string(),
                is_me: it.seat == me.seat && member.watching().is_none(),
                leads: record.leader().is_some_and(|leader| leader.seat == it.seat),
                founder: it.key == record.founder,
                connected: it.connected,
                down: it.is_down(),
                on_run: it.on_run,
                zone: whereabouts(record, it, game),
                destination: record.location_of(it.destination),
                loadout: it.loadout,
                avatar,
                ping: member.ping(it.seat),
                link: link(it),
                answer: record.proposal.and_then(|proposal| proposal.answer_of(it.seat)),
            }
        });
        Self {
            standing,
            phase: record.phase,
            members: members.collect(),
            nearby: Vec::new(),
            proposal: record.proposal.map(|it| HudProposal {
                by: name(it.by),
                title: game.title_of(it.location).unwrap_or_default(),
                time_left: member.proposal_wait(now),
                share_left: member.proposal_wait(now).div_duration_f32(coop_party::PROPOSAL_WAIT),
                unanswered: member.owes_answer(),
                price: it.terms.price,
                scaling: record.scaling_for(it.yes.len()),
            }),
            revive: member.revive_prompt().map(|it| HudRevive { name: name(it.seat), progress: it.progress }),
            outcome: member.instance().and_then(|instance| record.outcome_of(instance)),
            waiting: member.is_held(),
            travel: record.rules.travel,
            paused_by: member.paused_by().map(|owner| owner.name.to_string()),
            scene: record.scene.zip(member.watches_scene()).map(|(scene, watching)| HudScene {
                by: name(scene.by),
                watching,
                asked: scene.skips.contains(me.seat),
                skips: record.audience().filter(|it| scene.skips.contains(it.seat)).count(),
                majority: record.audience().count() / 2 + 1,
            }),
            at_trigger: member.is_at_trigger(),
            reconnecting: member.is_adrift(),
            can_rejoin: false,
            own_party_is_full: false,
            hosts: member.hosts(),
            locked: record.locked,
            spectators: record.spectators,
            watching: member.watching(),
            scaling: member.scaling(),
            portals: record.portals(),
            shares: member.shares().to_vec(),
        }
    }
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
