//! What a member may not do, and handshakes that no honest member of this version sends.

mod guards;
mod lasting;
mod limits;
mod sharing;
mod succession;

use std::time::Duration;

use coop_wire::snapshot::{AvatarState, EnemyState, ZoneHead, ZoneState};
use coop_wire::{ActorId, Blob, BootId, Channel, ClaimNumber, Epoch, LoadId, Name, Snapshot, Text};
use coop_zone::{OwnerEvent, ToParticipant, Viewer};

use super::*;
use crate::message::{Door, Greeting, Hello, Way};
use crate::record::Rules;
use crate::seam::{GameInfo, Hit, Location, OwnStory};

const NOW: Time = Time(Duration::ZERO);
const HOST: LinkId = LinkId(0);
const GUEST: LinkId = LinkId(1);

fn place(number: u8) -> Location {
    Location::new(Blob::new([number]))
}

fn door(to: u8) -> ToHub {
    ToHub::Door(Door { to: place(to), way: Way::Asked, number: 1 })
}

fn tell(instance: InstanceId, event: OwnerEvent) -> ToHub {
    ToHub::Zone(instance, ToHost::Event(Epoch(0), event))
}

fn death(id: u32) -> OwnerEvent {
    OwnerEvent::Died { enemy: EnemyState { id: ActorId(id), ..EnemyState::default() }, bounty: Some(Blob::default()) }
}

fn claim(instance: InstanceId, seat: u8) -> ToHub {
    // Only the zone's own code can make a claim, so this one is read from its fields.
    let fields = (Seat::from(seat), ClaimNumber { boot: BootId(0), count: 1 }, Hit::new(ActorId(1), 5));
    ToHub::Zone(instance, ToHost::Claim(coop_wire::decode(coop_wire::encode(&fields).bytes()).unwrap()))
}

fn loaded(instance: InstanceId) -> Presence {
    Presence { zones: [(instance, LoadId(1))].into_iter().collect(), ..Presence::default() }
}

fn snapshot_of(instance: InstanceId) -> Snapshot {
    let zone = ZoneState { head: ZoneHead { instance, ..ZoneHead::default() }, ..ZoneState::default() };
    Snapshot { zones: [zone.into()].into_iter().collect(), ..Snapshot::default() }
}

fn send_state(hub: &mut Hub, link: LinkId, snapshot: Snapshot) {
    Channel::default().send(NOW, snapshot, &Viewer::default(), |packet| hub.handle_packet(NOW, link, &packet));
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
        let presence = loaded(hub.cx.record.zones[0].status.instance);
        say(&mut hub, link, &ToHub::Presence(presence));
    }
    let instance = hub.cx.record.zones[0].status.instance;
    (hub, instance)
}

fn greeting(hub: &Hub) -> Packet {
    Greeting::Hello(hello(hub.cx.config.secret, &hub.cx.config.game)).encode()
}

fn hello(secret: PartySecret, game: &GameInfo) -> Hello {
    Hello {
        secret,
        identity: game.identity(),
        name: Name::new("Ash").unwrap(),
        boot: BootId(0),
        loadout: Blob::default(),
        settings: Default::default(),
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
    hub.handle_packet(NOW, link, &coop_wire::encode(message));
    heard(hub)
}

fn heard(hub: &mut Hub) -> Vec<(LinkId, ToMember)> {
    let message = |output| match output {
        HubOutput::Send(link, Packet::Message(bytes)) => Some((link, coop_wire::decode(&bytes).unwrap())),
        _ => None,
    };
    std::iter::from_fn(|| hub.poll_output()).filter_map(message).collect()
}

#[test]
fn a_guest_speaks_for_neither_the_zone_nor_the_story() {
    let (mut hub, instance) = party();
    let chest = OwnerEvent::ChestOpened { chest: ActorId(0), bounty: Blob::default() };
    for forged in [
        tell(instance, death(0)),
        tell(instance, chest),
        tell(instance, OwnerEvent::Cleared),
        ToHub::Door(Door { to: place(9), way: Way::Loaded, number: 0 }),
        ToHub::Story(OwnStory { loads: 9, bytes: [1].into() }),
    ] {
        assert_eq!(say(&mut hub, GUEST, &forged), []);
    }
}

#[test]
fn a_death_and_a_chest_pay_each_player_once() {
    let (mut hub, instance) = party();
    for event in [death(0), OwnerEvent::ChestOpened { chest: ActorId(0), bounty: Blob::default() }] {
        for expected in [2, 0] {
            let heard = say(&mut hub, HOST, &tell(instance, event));
            let owed = heard.iter().filter(|(_, message)| matches!(message, ToMember::Owed(_)));
            assert_eq!(owed.count(), expected);
        }
    }
}

#[test]
fn a_guest_moves_no_other_avatar_and_no_enemy() {
    let (mut hub, instance) = party();
    let mut forged = snapshot_of(instance);
    forged.avatars = Seat::first(4).map(|participant| AvatarState { participant, ..AvatarState::default() }).collect();
    send_state(&mut hub, GUEST, forged);
    assert!(hub.zones.state(instance).is_none());

    hub.handle_timeout(NOW);
    let mut hosts_end = Channel::default();
    let mut moved = Vec::new();
    while let Some(output) = hub.poll_output() {
        if let HubOutput::Send(HOST, Packet::Datagram(bytes)) = output {
            let snapshot = hosts_end.receive(NOW, &bytes).unwrap().unwrap();
            moved.extend(snapshot.avatars.iter().map(|avatar| avatar.participant.index()));
        }
    }
    assert_eq!(moved, [1]);
}

#[test]
fn a_claim_in_another_name_goes_nowhere() {
    let (mut hub, instance) = party();
    let mut claim_as = |seat| {
        let heard = say(&mut hub, GUEST, &claim(instance, seat));
        heard.iter().filter(|(_, message)| matches!(message, ToMember::Zone(_, ToParticipant::Claim(_)))).count()
    };
    assert_eq!([claim_as(0), claim_as(1), claim_as(1)], [0, 1, 0]);
}

#[test]
fn another_protocol_is_explained_to_both_sides() {
    let (mut hub, _) = party();
    hub.connect(NOW, LinkId(2), PlayerKey([2; 32]));
    let heard = say(&mut hub, LinkId(2), &(9_u16, "whatever follows"));
    let [(HOST, ToMember::Notice(notice)), (LinkId(2), ToMember::Incompatible(goodbye))] = &heard[..] else {
        panic!("{heard:?}")
    };
    assert!(goodbye.contains("The host should update") && notice.to_string().ends_with(goodbye));
}

#[test]
fn a_link_that_never_greets_is_closed() {
    let (mut hub, _) = party();
    hub.connect(NOW, LinkId(2), PlayerKey([2; 32]));
    hub.handle_timeout(NOW + Duration::from_secs(5));
    assert!(matches!(heard(&mut hub)[..], [(LinkId(2), ToMember::Goodbye(_))]));
    assert_eq!(hub.cx.links.len(), 2);
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let names: Vec<_> = party().0.cx.record.members.iter().map(|member| member.name.to_string()).collect();
    assert_eq!(names, ["Ash", "Ash 2"]);
}

#[test]
fn a_message_about_a_zone_that_has_unloaded_is_ignored() {
    let (mut hub, old) = party();
    say(&mut hub, HOST, &door(1));
    for link in [HOST, GUEST] {
        say(&mut hub, link, &ToHub::Presence(Presence::default()));
    }
    let sizes = hub.table_sizes();
    for late in [tell(old, death(1)), tell(old, OwnerEvent::Cleared), claim(old, 0)] {
        assert_eq!(say(&mut hub, HOST, &late), []);
    }
    send_state(&mut hub, HOST, snapshot_of(old));
    assert_eq!((heard(&mut hub), hub.table_sizes()), (Vec::new(), sizes));
}

#[test]
fn the_story_of_an_older_save_still_wins() {
    let (mut hub, _) = party();
    let versions = [(5, 1), (5, 2), (6, 0)].map(|(loads, flags)| {
        let heard = say(&mut hub, HOST, &ToHub::Story(OwnStory { loads, bytes: [flags].into() }));
        let version = heard.iter().find_map(|heard| match heard {
            (GUEST, ToMember::Story(story)) if *story.bytes == [flags] => Some(story.version),
            _ => None,
        });
        version.unwrap()
    });
    assert!(versions[0] < versions[1] && versions[1] < versions[2]);
}
