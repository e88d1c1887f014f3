//! What a member may not do, and handshakes that no honest member of this version sends.

mod guards;
mod lasting;
mod limits;
mod succession;

use std::time::Duration;

use super::*;
use crate::ids::{ClaimNumber, Epoch};
use crate::record::Presence;
use crate::seam::{Claim, Hit, Location, OwnStory};
use crate::state::{EnemyState, Snapshot, ZoneState};
use crate::wire::{Deed, Greeting, Hello, Way};
use crate::{ActorId, Blob, ClaimId, LoadId, Name, Text};

const NOW: Time = Time(Duration::ZERO);
const HOST: LinkId = LinkId(0);
const GUEST: LinkId = LinkId(1);

fn place(number: u8) -> Location {
    Location { zone: Blob::new([number]), ..Location::default() }
}

fn deed(instance: InstanceId, deed: Deed) -> ToHub {
    ToHub::Deed { instance, epoch: Epoch(0), deed }
}

fn death(id: u32) -> Deed {
    Deed::Died { enemy: EnemyState { id: ActorId(id), ..EnemyState::default() }, bounty: Some(Blob::default()) }
}

fn claim(seat: u8, count: u32) -> Claim {
    let id = ClaimId { attacker: seat.try_into().unwrap(), number: ClaimNumber { boot: BootId(0), count } };
    Claim { id, hit: Hit { enemy: ActorId(1), damage: 5, data: Blob::default() } }
}

/// A host and a guest, both at home, with nothing left to read.
fn party() -> (Hub, InstanceId) {
    let game = GameInfo { home: Some(place(0)), retry_after: Duration::ZERO, ..GameInfo::new("test", "1") };
    let secret = PartySecret([1; 12]);
    let config = HubConfig {
        game,
        rules: Rules::default(),
        key: PlayerKey([0; 32]),
        secret,
        boot: BootId(0),
        seed: PartySecret([0; 12]),
    };
    let mut hub = Hub::new(NOW, config, StoredParty::default());
    hub.admit_guests(NOW);
    for link in [HOST, GUEST] {
        greet(&mut hub, link, link.0 as u8);
        let zones = vec![(hub.record.zones[0].instance, LoadId(1))];
        say(&mut hub, link, &ToHub::Presence(Presence { zones, ..Presence::default() }));
    }
    let instance = hub.record.zones[0].instance;
    (hub, instance)
}

fn greeting(hub: &Hub) -> Packet {
    Greeting::Hello(hello(hub.config.secret, &hub.config.game)).encode()
}

fn hello(secret: PartySecret, game: &GameInfo) -> Hello {
    Hello {
        secret,
        identity: game.identity(),
        name: Name::new("Ash").unwrap(),
        boot: BootId(0),
        loadout: Blob::default(),
        setting: Default::default(),
        spectates: false,
        resumes: false,
    }
}

fn greet(hub: &mut Hub, link: LinkId, key: u8) -> Vec<(LinkId, ToMember)> {
    hub.connect(NOW, link, PlayerKey([key; 32]));
    hub.handle_packet(NOW, link, &greeting(hub));
    heard(hub)
}

fn say(hub: &mut Hub, link: LinkId, message: &impl serde::Serialize) -> Vec<(LinkId, ToMember)> {
    hub.handle_packet(NOW, link, &wire::encode(message));
    heard(hub)
}

fn heard(hub: &mut Hub) -> Vec<(LinkId, ToMember)> {
    let message = |output| match output {
        HubOutput::Send(link, Packet::Message(bytes)) => Some((link, wire::decode(&bytes).unwrap())),
        _ => None,
    };
    std::iter::from_fn(|| hub.poll_output()).filter_map(message).collect()
}

#[test]
fn only_the_owner_speaks_for_a_zone_and_a_death_pays_once() {
    let (mut hub, instance) = party();
    let died = deed(instance, death(0));
    let chest = deed(instance, Deed::ChestOpened { chest: ActorId(0), bounty: Blob::default() });
    for forged in [
        &died,
        &chest,
        &deed(instance, Deed::Despawned(ActorId(0))),
        &deed(instance, Deed::Cleared),
        &deed(instance, Deed::HitPlayer { victim: Seat::default(), damage: 1 }),
        &ToHub::Door { location: place(9), serial: 0, way: Way::Loaded },
        &ToHub::Story(OwnStory { loads: 9, bytes: [1].into() }),
    ] {
        assert_eq!(say(&mut hub, GUEST, forged), []);
    }
    let owed = |heard: Vec<_>| heard.iter().filter(|(_, message)| matches!(message, ToMember::Owed(_))).count();
    assert_eq!([&died, &died, &chest, &chest].map(|message| owed(say(&mut hub, HOST, message))), [2, 0, 2, 0]);
}

#[test]
fn a_guest_moves_no_other_avatar_and_no_enemy() {
    let (mut hub, instance) = party();
    let zone = ZoneState { instance, ..ZoneState::default() };
    let forged =
        Snapshot { avatars: [Some(AvatarState::default()); MAX_SEATS], zones: [zone.into()].into_iter().collect() };
    Channel::default().send(NOW, forged, &[None; MAX_SEATS], |packet| hub.handle_packet(NOW, GUEST, &packet));
    assert_eq!(hub.avatars.map(|avatar| avatar.is_some()), [false, true, false, false]);
    assert!(hub.zones[&instance].custody.latest.is_none());
}

#[test]
fn a_claim_in_another_name_goes_nowhere() {
    let (mut hub, instance) = party();
    let mut claim_as = |seat| {
        let heard = say(&mut hub, GUEST, &ToHub::Claim { instance, claim: claim(seat, 1) });
        heard.iter().filter(|(_, message)| matches!(message, ToMember::Claim { .. })).count()
    };
    assert_eq!([claim_as(0), claim_as(1), claim_as(1)], [0, 1, 0]);
}

#[test]
fn another_protocol_is_explained_to_both_sides() {
    let (mut hub, _) = party();
    hub.connect(NOW, LinkId(2), PlayerKey([2; 32]));
    let heard = say(&mut hub, LinkId(2), &(9_u16, "whatever follows"));
    let [(HOST, ToMember::Notice(notice)), (LinkId(2), ToMember::Goodbye(goodbye))] = &heard[..] else {
        panic!("{heard:?}")
    };
    assert!(goodbye.contains("The host should update") && notice.ends_with(goodbye));
}

#[test]
fn a_link_that_never_greets_is_closed() {
    let (mut hub, _) = party();
    hub.connect(NOW, LinkId(2), PlayerKey([2; 32]));
    hub.handle_timeout(NOW + Duration::from_secs(5));
    assert!(matches!(heard(&mut hub)[..], [(LinkId(2), ToMember::Goodbye(_))]));
    assert_eq!(hub.links.len(), 2);
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let names: Vec<_> = party().0.record.members.iter().map(|member| member.name.to_string()).collect();
    assert_eq!(names, ["Ash", "Ash 2"]);
}

#[test]
fn a_message_about_a_zone_that_has_unloaded_is_ignored() {
    let (mut hub, old) = party();
    say(&mut hub, HOST, &ToHub::Door { location: place(1), serial: 1, way: Way::Asked });
    [HOST, GUEST].into_iter().for_each(|link| drop(say(&mut hub, link, &ToHub::Presence(Presence::default()))));
    let sizes = hub.table_sizes();
    for late in [deed(old, death(1)), deed(old, Deed::Cleared), ToHub::Claim { instance: old, claim: claim(0, 1) }] {
        assert_eq!(say(&mut hub, HOST, &late), []);
    }
    let late = Snapshot {
        zones: [ZoneState { instance: old, ..ZoneState::default() }.into()].into_iter().collect(),
        ..Snapshot::default()
    };
    Channel::default().send(NOW, late, &[None; MAX_SEATS], |packet| hub.handle_packet(NOW, HOST, &packet));
    assert_eq!((heard(&mut hub), hub.table_sizes()), (Vec::new(), sizes));
}

#[test]
fn the_next_owner_starts_from_a_tick_whose_deaths_have_arrived_with_every_claim_since() {
    let (mut hub, instance) = party();
    let mut channel = Channel::default();
    let alive = ZoneState {
        instance,
        enemies: vec![EnemyState { id: ActorId(1), ..EnemyState::default() }],
        ..ZoneState::default()
    };
    let mut dead = ZoneState { deeds: 1, enemies: Vec::new(), ..alive.clone() };
    dead.settled[1] = claim(1, 1).id.number;
    say(&mut hub, GUEST, &ToHub::Claim { instance, claim: claim(1, 1) });
    for state in [alive.clone(), dead] {
        let snapshot = Snapshot { zones: [state.into()].into_iter().collect(), ..Snapshot::default() };
        channel.send(NOW, snapshot, &[None; MAX_SEATS], |packet| hub.handle_packet(NOW, HOST, &packet));
    }
    hub.disconnect(NOW, HOST);
    let Some((GUEST, ToMember::Grant(grant))) = heard(&mut hub).into_iter().next() else { panic!() };
    assert_eq!((wire::decode_zone(&grant.state.unwrap()), grant.claims), (Ok(alive), vec![claim(1, 1)]));
}

#[test]
fn the_story_of_an_older_save_still_wins() {
    let (mut hub, _) = party();
    let versions = [(5, 1), (5, 2), (6, 0)].map(|(loads, flags)| {
        match &say(&mut hub, HOST, &ToHub::Story(OwnStory { loads, bytes: [flags].into() }))[0] {
            (GUEST, ToMember::Story(story)) if *story.bytes == [flags] => story.version,
            other => panic!("{other:?}"),
        }
    });
    assert!(versions[0] < versions[1] && versions[1] < versions[2]);
}
