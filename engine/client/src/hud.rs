//! What a HUD shows of the party, for any game to draw.

use std::time::Duration;

use coop_core::seam::{LinkQuality, Loadout, Location, Price};
use coop_core::{Game, Health, Member, Outcome, Phase, Scaling, Seat, Share, Time, Travel};
use coop_net::Node;

use crate::links::link_of;

/// Where this player stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    #[default]
    Solo,
    /// Waiting for an invite code.
    StartingToHost,
    Hosting {
        code: String,
    },
    /// Still solo, while the host is called.
    Joining,
    Guest,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hud {
    pub standing: Standing,
    pub phase: Phase,
    /// In the order of their seats, this player included.
    pub members: Vec<HudMember>,
    pub proposal: Option<HudProposal>,
    pub revive: Option<HudRevive>,
    /// How the fight in this zone ended, if it has.
    pub outcome: Option<Outcome>,
    /// The player waits for others to load.
    pub waiting: bool,
    pub travel: Travel,
    /// Whom the fight in this zone waits for.
    pub paused_by: Option<String>,
    pub scene: Option<HudScene>,
    /// Only the founder can move the story on from here. `/call` asks them to come.
    pub at_trigger: bool,
    /// The link is lost, and the party is being looked for.
    pub reconnecting: bool,
    /// The last run crashed in a party, which `/rejoin` would look for.
    pub can_rejoin: bool,
    /// The rules in force: those of the run if one is on, or else of this zone.
    pub scaling: Scaling,
    /// Those that the run has left, if it counts them.
    pub portals: Option<u8>,
    /// Who dealt what in the last fight that ended.
    pub shares: Vec<Share>,
    /// The map pings in this zone.
    pub pings: Vec<HudPing>,
    /// The founder's game is checking the editor's layout.
    pub layout_handed_in: bool,
    /// This player's process runs the hub, so they can end the party.
    pub hosts: bool,
    pub on_a_server: bool,
    /// Nobody new gets in.
    pub locked: bool,
    pub spectators: u8,
    /// For a spectator: whom they watch.
    pub watching: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudPing {
    pub seat: Seat,
    pub position: [f32; 3],
    pub age: Duration,
}

/// The leader's cutscene holds this player.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudScene {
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

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudMember {
    pub seat: Seat,
    pub name: String,
    pub is_me: bool,
    pub leads: bool,
    /// The story and the town are theirs.
    pub founder: bool,
    pub may_edit: bool,
    pub editing: bool,
    /// False while their seat is held.
    pub connected: bool,
    pub down: bool,
    pub on_run: bool,
    /// The place where they stand, or "loading".
    pub zone: String,
    /// Where they should be.
    pub destination: Option<Location>,
    pub loadout: Loadout,
    pub character: u16,
    pub hp: Health,
    pub mp: Health,
    pub drive: Health,
    /// Their round trip to the hub.
    pub ping: Duration,
    /// A host has it for each guest, and a guest for themselves.
    pub link: Option<LinkQuality>,
    /// Their answer to the open proposal.
    pub answer: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HudProposal {
    pub by: String,
    pub title: String,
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
    pub name: String,
    /// From 0 to 1.
    pub progress: f32,
}

impl Hud {
    pub(crate) fn read(now: Time, standing: Standing, member: &Member, node: &Node, game: &dyn Game) -> Self {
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
                may_edit: it.may_edit || it.key == record.founder,
                editing: record.edit.is_some_and(|edit| edit.by == it.seat),
                connected: it.connected,
                down: it.is_down(),
                on_run: it.on_run,
                zone: member.whereabouts(it, game),
                destination: record.location_of(it.destination),
                loadout: it.loadout,
                character: avatar.character,
                hp: avatar.hp,
                mp: avatar.mp,
                drive: avatar.drive,
                ping: member.ping(it.seat),
                link: link_of(it, member, node),
                answer: record.proposal.and_then(|proposal| proposal.answers[it.seat.index()]),
            }
        });
        Self {
            standing,
            phase: record.phase,
            members: members.collect(),
            proposal: record.proposal.map(|it| HudProposal {
                by: name(it.by),
                title: game.title_of(it.location).unwrap_or_default(),
                time_left: member.proposal_wait(now),
                share_left: member.proposal_wait(now).div_duration_f32(coop_core::PROPOSAL_WAIT),
                unanswered: member.owes_answer(),
                price: it.terms.price,
                scaling: Scaling::new(it.answers.iter().filter(|&&answer| answer == Some(true)).count(), record.rules),
            }),
            revive: member.revive_prompt().map(|it| HudRevive { name: name(it.seat), progress: it.progress }),
            outcome: member.instance().and_then(|instance| record.outcome_of(instance)),
            waiting: member.is_held(),
            travel: record.rules.travel,
            paused_by: member.paused_by(record).map(|owner| owner.name.to_string()),
            scene: record.scene.zip(member.watches_scene()).map(|(scene, watching)| HudScene {
                by: name(scene.by),
                watching,
                asked: scene.skips[me.seat.index()],
                skips: record.audience().filter(|it| scene.skips[it.seat.index()]).count(),
                majority: record.audience().count() / 2 + 1,
            }),
            at_trigger: member.is_at_trigger(),
            reconnecting: member.is_adrift(),
            can_rejoin: false,
            hosts: member.hosts(),
            on_a_server: record.dedicated,
            locked: record.locked,
            spectators: record.spectators,
            watching: member.watching(),
            scaling: member.scaling(),
            portals: record.portals(),
            shares: member.shares().to_vec(),
            pings: member
                .map_pings()
                .map(|it| HudPing { seat: it.seat, position: it.position.into(), age: now - it.at })
                .collect(),
            layout_handed_in: record.edit.is_some_and(|edit| edit.handed_in.is_some()),
        }
    }
}
