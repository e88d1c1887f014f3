//! A member's and its game's view of the party, in names, for a HUD and for `/state`.

use coop_wire::InstanceId;

use crate::ids::Seat;
use crate::member::Member;
use crate::record::{MemberRecord, PartyRecord};
use crate::seam::{Game, Inspection, LinkQuality, Phase, Scaling, SeenEnemy, Travel};
use crate::state::{State, StateEnemy, StateInRealm, StateMember, StateNeighbour};

pub const LOADING: &str = "loading";

/// The name of the place where `player` stands, or "loading".
pub fn whereabouts(record: &PartyRecord, player: &MemberRecord, game: &dyn Game) -> String {
    let location = player.instance().and_then(|instance| record.location_of(instance));
    location.and_then(|location| game.name_of(location)).unwrap_or_else(|| LOADING.into())
}

/// Builds the answer to `/state` from what `game` shows. A player whom it does not show is described from their last
/// snapshot. `link_of` gives each link's quality, which only the transport knows.
pub fn read_state(member: &Member, game: &dyn Game, link_of: impl Fn(&MemberRecord) -> Option<LinkQuality>) -> State {
    let seen = game.inspect();
    let record = member.record();
    let instance = member.instance().unwrap_or_default();
    let name = |player: &MemberRecord| player.name.to_string();

    let mut members = Vec::new();
    if let Some(record) = record {
        members.extend(record.connected().map(|player| describe(member, record, player, game, &seen, link_of(player))));
    }
    State {
        name: member.name().into(),
        phase: record.map(|record| record.phase).unwrap_or_default(),
        zone: seen.zone.unwrap_or_else(|| LOADING.into()),
        leader: record.filter(|record| record.open).and_then(PartyRecord::leader).map(name),
        travel: record.map(|record| record.rules.travel).unwrap_or_default(),
        owner: record.and_then(|record| record.owner_of(instance)).map(name),
        scaling: member.scaling(),
        portals: record.and_then(PartyRecord::portals),
        editor: record.and_then(|record| record.member(seen.editor?)).map(name),
        layout: seen.layout,
        members,
        enemies: describe_enemies(instance, seen.enemies),
        profile: seen.profile,
        realm: None,
    }
}

/// What a visitor knows of where they are in a realm.
pub struct RealmOverview {
    pub name: String,
    pub phase: Phase,
    pub leader: Option<String>,
    pub instance: InstanceId,
    pub scaling: Scaling,
    pub portals: Option<u8>,
    pub members: Vec<RealmPlayer>,
    /// The others in the zone, each with the seat in which the game may show them.
    pub others: Vec<(Seat, String)>,
}

/// One of a realm's party.
pub struct RealmPlayer {
    pub name: String,
    pub zone: String,
    /// In the game, if they are in the same zone.
    pub seat: Option<Seat>,
}

/// As [`read_state`], in a zone that a realm's server owns.
pub fn read_realm_state(overview: RealmOverview, game: &dyn Game) -> State {
    let seen = game.inspect();
    let zone = seen.zone.unwrap_or_else(|| LOADING.into());
    let shown = |seat: Seat| seen.players.iter().find(|shown| shown.seat == seat);
    let member = |player: RealmPlayer| {
        let body = player.seat.and_then(shown);
        let hp = body.map(|body| body.hp).unwrap_or_default();
        let zone = match (body, player.seat) {
            (Some(_), _) => zone.clone(),
            (None, Some(_)) => LOADING.into(),
            (None, None) => player.zone,
        };
        let position = body.map(|body| body.position.into()).unwrap_or_default();
        StateMember { name: player.name, zone, hp: hp.now, max_hp: hp.max, position, link: None }
    };
    let neighbour = |(seat, name)| Some(StateNeighbour { name, position: shown(seat)?.position.into() });
    let nearby = overview.others.into_iter().filter_map(neighbour).collect();
    State {
        name: overview.name,
        phase: overview.phase,
        leader: overview.leader,
        travel: Travel::default(),
        owner: None,
        scaling: overview.scaling,
        portals: overview.portals,
        editor: None,
        layout: seen.layout,
        members: overview.members.into_iter().map(member).collect(),
        enemies: describe_enemies(overview.instance, seen.enemies),
        realm: Some(StateInRealm { nearby, server_run: true }),
        profile: seen.profile,
        zone,
    }
}

fn describe_enemies(instance: InstanceId, seen: Vec<SeenEnemy>) -> Vec<StateEnemy> {
    let describe = |enemy: SeenEnemy| StateEnemy {
        id: instance.label(enemy.id),
        kind: enemy.kind,
        boss: enemy.boss,
        hp: enemy.hp.now,
        max_hp: enemy.hp.max,
        position: enemy.position.to_array(),
    };
    seen.into_iter().map(describe).collect()
}

fn describe(
    member: &Member,
    record: &PartyRecord,
    player: &MemberRecord,
    game: &dyn Game,
    seen: &Inspection,
    link: Option<LinkQuality>,
) -> StateMember {
    let shown = seen.players.iter().find(|shown| shown.seat == player.seat);
    let heard = member.avatar(player.seat).unwrap_or_default();
    let hp = shown.map_or(heard.hp, |shown| shown.hp);
    let position = shown.map_or(heard.pose.position, |shown| shown.position);

    let is_me = member.me().is_some_and(|me| me.seat == player.seat);
    let is_with_me = is_me || member.instance().is_some_and(|here| player.stands_in(here));
    let zone = if shown.is_some() && is_with_me {
        seen.zone.as_deref().unwrap_or(LOADING).into()
    } else {
        whereabouts(record, player, game)
    };
    StateMember { name: player.name.to_string(), zone, hp: hp.now, max_hp: hp.max, position: position.to_array(), link }
}
