//! A game's own signals and attributes: who gets them, and what a bad one costs.

use coop_zone::seam::{Attribute, Audience, Signal};
use coop_zone::{AttributeUpdate, AttributeWriter, Attributes, SignalSender, Signals, Write};
use serde::{Deserialize, Serialize};

use super::*;

const THIRD: LinkId = LinkId(2);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flag(Vec<u8>);

impl Signal for Flag {
    const NAME: &'static str = "flag";
}

impl Attribute for Flag {
    const NAME: &'static str = "flag";
}

fn signal(audience: Audience, flag: Flag) -> ToHub {
    let mut signals = Signals::default();
    signals.send(audience, &flag);
    let mut sender = SignalSender::default();
    sender.take(NOW, &mut signals, |error| panic!("{error}"));
    ToHub::Signal(sender.poll_message(NOW).unwrap())
}

fn update(enemy: Option<u32>, flag: Flag) -> AttributeUpdate {
    let mut writer = AttributeWriter::default();
    writer.write(&Write::new(enemy.map(ActorId), &flag)).unwrap();
    writer.poll_update(NOW).unwrap()
}

fn flag_in(update: &AttributeUpdate) -> Option<Flag> {
    let mut attributes = Attributes::default();
    attributes.apply(update).unwrap();
    attributes.get(None)
}

/// The flags of the party, of players and of zones in what was heard on `link`.
fn flags(heard: &[(LinkId, ToMember)], link: LinkId) -> Vec<Flag> {
    let updates = heard.iter().filter(|(to, _)| *to == link).filter_map(|(_, message)| match message {
        ToMember::PartyAttributes(update)
        | ToMember::PlayerAttributes { update, .. }
        | ToMember::Zone(_, ToParticipant::Attributes(update)) => Some(update),
        _ => None,
    });
    updates.filter_map(flag_in).collect()
}

fn links(hub: &Hub) -> Vec<LinkId> {
    hub.cx.links.iter().map(|(link, _)| link).collect()
}

#[test]
fn a_signal_reaches_its_audience_and_nobody_else() {
    let (mut hub, _) = party();
    // This one has loaded nothing.
    greet(&mut hub, THIRD, 2);
    for (audience, expected) in [
        (Audience::Party, &[HOST, GUEST, THIRD][..]),
        (Audience::Zone, &[HOST, GUEST]),
        (Audience::Owner, &[HOST]),
        (Audience::Player(2.into()), &[THIRD]),
        (Audience::Player(200.into()), &[]),
    ] {
        let heard = say(&mut hub, GUEST, &signal(audience, Flag(vec![1])));
        assert_eq!(Vec::from_iter(heard.iter().map(|&(link, _)| link)), expected, "{audience:?}");
    }
}

#[test]
fn one_who_comes_later_gets_the_newest_of_each_attribute() {
    let (mut hub, instance) = party();
    for value in [0, 10] {
        say(&mut hub, GUEST, &ToHub::PlayerAttributes(update(None, Flag(vec![value + 1]))));
        say(&mut hub, HOST, &ToHub::PartyAttributes(update(None, Flag(vec![value + 2]))));
        say(&mut hub, HOST, &ToHub::Zone(instance, ToHost::Attributes(Epoch(0), update(None, Flag(vec![value + 3])))));
    }
    assert_eq!(flags(&greet(&mut hub, THIRD, 2), THIRD), [Flag(vec![11]), Flag(vec![12])]);
    assert_eq!(flags(&say(&mut hub, THIRD, &ToHub::Presence(loaded(instance))), THIRD), [Flag(vec![13])]);
}

#[test]
fn a_players_attributes_leave_with_them() {
    let (mut hub, _) = party();
    say(&mut hub, GUEST, &ToHub::PlayerAttributes(update(None, Flag(vec![1]))));
    say(&mut hub, GUEST, &ToHub::Leave);
    assert_eq!(flags(&greet(&mut hub, THIRD, 2), THIRD), []);
}

#[test]
fn the_partys_attributes_outlive_its_hub() {
    let (mut last, _) = party();
    say(&mut last, HOST, &ToHub::PartyAttributes(update(None, Flag(vec![1]))));
    let config = HubConfig { key: PlayerKey([1; 32]), ..last.cx.config.clone() };
    let mut hub = Hub::succeed(NOW, config, last.stored().clone(), last.live_state());
    assert_eq!(flags(&greet(&mut hub, THIRD, 2), THIRD), [Flag(vec![1])]);
}

#[test]
fn a_new_hub_holds_signals_until_the_party_is_back() {
    let (last, instance) = party();
    let mut state = last.live_state();
    state.record.host = PlayerKey([9; 32]);
    let mut hub = Hub::succeed(NOW, last.cx.config.clone(), last.stored().clone(), state);
    let resume = ToHub::Resume(loaded(instance), Default::default());
    greet(&mut hub, HOST, 0);
    say(&mut hub, HOST, &resume);
    say(&mut hub, HOST, &signal(Audience::Zone, Flag(vec![1])));

    greet(&mut hub, GUEST, 1);
    let heard = say(&mut hub, GUEST, &resume);
    assert!(heard.iter().any(|heard| matches!(heard, (GUEST, ToMember::Signal { .. }))));
}

#[test]
fn a_guest_writes_no_attribute_of_the_party_or_of_the_zone() {
    let (mut hub, instance) = party();
    let forged = update(None, Flag(vec![1]));
    assert_eq!(say(&mut hub, GUEST, &ToHub::PartyAttributes(forged.clone())), []);
    assert_eq!(say(&mut hub, GUEST, &ToHub::Zone(instance, ToHost::Attributes(Epoch(0), forged))), []);

    let mut heard = greet(&mut hub, THIRD, 2);
    heard.extend(say(&mut hub, THIRD, &ToHub::Presence(loaded(instance))));
    assert_eq!(flags(&heard, THIRD), []);
}

#[test]
fn a_flood_of_signals_ends_only_its_senders_link() {
    let (mut hub, _) = party();
    let heard = Vec::from_iter((0..2000).flat_map(|_| say(&mut hub, GUEST, &signal(Audience::Owner, Flag(vec![1])))));
    let passed_on = heard.iter().filter(|heard| matches!(heard, (HOST, ToMember::Signal { .. })));
    // Fifteen seconds' worth, at 60 a second.
    assert_eq!(passed_on.count(), 900);
    assert!(heard.contains(&(GUEST, ToMember::Goodbye(Goodbye::BadPacket(WireError::Flood)))));
    assert_eq!(links(&hub), [HOST]);
}

#[test]
fn a_signal_that_is_too_large_ends_only_its_senders_link() {
    let (mut hub, _) = party();
    let Packet::Message(mut bytes) = coop_wire::encode(&signal(Audience::Party, Flag(vec![7; 4000]))) else {
        unreachable!();
    };
    // The value comes last: its length in two bytes, and then its 4,002 bytes.
    bytes.truncate(bytes.len() - 4004);
    bytes.extend(postcard::to_extend(&vec![7_u8; 4097], Vec::new()).unwrap());
    hub.handle_packet(NOW, GUEST, &Packet::Message(bytes));

    let heard = heard(&mut hub);
    assert!(!heard.iter().any(|(_, message)| matches!(message, ToMember::Signal { .. })));
    assert_eq!(links(&hub), [HOST]);
}

#[test]
fn more_attributes_than_fit_end_only_their_writers_link() {
    let (mut hub, _) = party();
    for enemy in 0..5 {
        assert_eq!(links(&hub), [HOST, GUEST]);
        say(&mut hub, GUEST, &ToHub::PlayerAttributes(update(Some(enemy), Flag(vec![7; 4000]))));
    }
    assert_eq!(links(&hub), [HOST]);
}
