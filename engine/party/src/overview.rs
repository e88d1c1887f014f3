//! A member's and its game's view of the party, in names, for a HUD and for `/state`.

use crate::ids::Seat;
use crate::member::Member;
use crate::record::{MemberRecord, PartyRecord};
use crate::seam::{Game, Inspection, LinkQuality, Phase, Scaling, Travel};
use crate::state::{State, StateEnemy, StateInRealm, StateMember, StateNeighbour};

const LOADING: &str = "loading";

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
    let enemies = seen.enemies.into_iter().map(|enemy| StateEnemy {
        id: instance.label(enemy.id),
        kind: enemy.kind,
        boss: enemy.boss,
        hp: enemy.hp.now,
        max_hp: enemy.hp.max,
        position: enemy.position.to_array(),
    });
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
        enemies: enemies.collect(),
        profile: seen.profile,
        realm: None,
    }
}

/// The same in a realm's plaza, given the seat and the name of this player and of each other.
pub fn read_realm_state((seat, name): (Seat, &str), others: &[(Seat, String)], game: &dyn Game) -> State {
    let seen = game.inspect();
    let zone = seen.zone.unwrap_or_else(|| LOADING.into());
    let shown = |seat: Seat| seen.players.iter().find(|shown| shown.seat == seat);
    let me = shown(seat).map(|me| StateMember {
        name: name.into(),
        zone: zone.clone(),
        hp: me.hp.now,
        max_hp: me.hp.max,
        position: me.position.to_array(),
        link: None,
    });
    let neighbour = |(seat, name): &(Seat, String)| {
        Some(StateNeighbour { name: name.clone(), position: shown(*seat)?.position.into() })
    };
    State {
        name: name.into(),
        phase: Phase::default(),
        leader: None,
        travel: Travel::default(),
        owner: None,
        scaling: Scaling::default(),
        portals: None,
        editor: None,
        layout: seen.layout,
        members: me.into_iter().collect(),
        enemies: Vec::new(),
        realm: Some(StateInRealm { nearby: others.iter().filter_map(neighbour).collect(), server_run: true }),
        profile: seen.profile,
        zone,
    }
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
