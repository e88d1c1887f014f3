//! A new hub, and members who come back to one.

use super::*;
use crate::wire::Offer;

/// The next hub of [`party`], which both have greeted and neither has resumed with. The host owned the zone.
fn successor() -> (Hub, InstanceId) {
    let (last, instance) = party();
    let config = HubConfig { key: PlayerKey([1; 32]), ..last.config.clone() };
    let record = PartyRecord { host: PlayerKey([9; 32]), ..last.record };
    let mut hub = Hub::succeed(NOW, config, StoredParty::default(), Legacy { record, story: None, chests: Vec::new() });
    for link in [HOST, GUEST] {
        greet(&mut hub, link, link.0 as u8);
    }
    (hub, instance)
}

fn resume(offer: Offer) -> ToHub {
    ToHub::Resume(Presence { zones: vec![(offer.instance, LoadId(1))], ..Presence::default() }, vec![offer])
}

#[test]
fn a_second_greeting_gets_the_record_though_it_changes_nothing() {
    let (mut hub, _) = party();
    for link in [LinkId(2), LinkId(3)] {
        assert!(greet(&mut hub, link, 1).iter().any(|heard| matches!(heard, (to, ToMember::Record(_)) if *to == link)));
    }
}

#[test]
fn a_newcomer_does_not_take_the_lead_with_the_founders_empty_seat() {
    let (mut hub, _) = party();
    say(&mut hub, HOST, &ToHub::Leave);
    greet(&mut hub, LinkId(2), 2);
    assert_eq!(hub.record.leader().unwrap().key, PlayerKey([1; 32]));
}

#[test]
fn mirrors_get_only_the_state_of_an_owner_who_goes_on_even_if_a_rivals_looks_newer() {
    let (mut hub, instance) = successor();
    let state = |id, seconds| ZoneState {
        instance,
        at: Time(Duration::from_secs(seconds)).into(),
        enemies: vec![EnemyState { id: ActorId(id), ..EnemyState::default() }],
        ..ZoneState::default()
    };
    let mut relayed_after = |link, owns, state| {
        say(
            &mut hub,
            link,
            &resume(Offer {
                instance,
                owns,
                state: Some(wire::encode_zone(&state)),
                deeds: Vec::new(),
                score: Default::default(),
            }),
        );
        hub.zones[&instance].custody.to_relay().map(|state| state.enemies[0].id)
    };
    assert_eq!(relayed_after(GUEST, None, state(2, 9)), None);
    assert_eq!(relayed_after(HOST, Some((Epoch(0), 0)), state(1, 5)), Some(ActorId(1)));
}

#[test]
fn a_death_that_is_told_again_is_played_only_for_those_who_were_there() {
    for (seats, expected) in [(&[0_u8, 1][..], death(7)), (&[0], Deed::Despawned(ActorId(7)))] {
        let (mut hub, instance) = successor();
        say(
            &mut hub,
            GUEST,
            &resume(Offer { instance, owns: None, state: None, deeds: Vec::new(), score: Default::default() }),
        );
        let deeds = vec![(death(7), seats.iter().map(|&seat| Seat::try_from(seat).unwrap()).collect())];
        let heard = say(
            &mut hub,
            HOST,
            &resume(Offer { instance, owns: Some((Epoch(0), 1)), state: None, deeds, score: Default::default() }),
        );
        let told = heard.into_iter().filter_map(|heard| match heard {
            (GUEST, ToMember::Deed { deed, .. }) => Some(deed),
            _ => None,
        });
        assert_eq!(Vec::from_iter(told), [expected]);
    }
}

#[test]
fn so_is_one_that_a_returning_member_has_missed() {
    for (seats, expected) in [(&[0_u8, 1][..], "Died"), (&[0], "Despawned")] {
        let (mut hub, instance) = successor();
        let deeds = vec![(death(7), seats.iter().map(|&seat| Seat::try_from(seat).unwrap()).collect())];
        say(
            &mut hub,
            HOST,
            &resume(Offer { instance, owns: Some((Epoch(0), 1)), state: None, deeds, score: Default::default() }),
        );
        let enemies = vec![EnemyState { id: ActorId(7), ..EnemyState::default() }];
        let state = Some(wire::encode_zone(&ZoneState { instance, enemies, ..ZoneState::default() }));
        let heard = say(
            &mut hub,
            GUEST,
            &resume(Offer { instance, owns: None, state, deeds: Vec::new(), score: Default::default() }),
        );
        let is_told = |(to, message): &_| matches!(message, ToMember::Deed { deed, .. } if *to == GUEST && format!("{deed:?}").starts_with(expected));
        assert!(heard.iter().any(is_told), "{heard:?}");
    }
}

#[test]
fn an_owner_who_was_still_loading_does_not_share_an_epoch_with_one_under_another_hub() {
    let (mut last, instance) = party();
    last.record.members[0].presence = Presence::default();
    let record = PartyRecord { host: PlayerKey([9; 32]), ..last.record };
    let legacy = Legacy { record, story: None, chests: Vec::new() };
    let mut hub = Hub::succeed(NOW, last.config, StoredParty::default(), legacy);
    [HOST, GUEST].into_iter().for_each(|link| drop(greet(&mut hub, link, link.0 as u8)));
    let state = Some(wire::encode_zone(&ZoneState { instance, ..ZoneState::default() }));
    say(&mut hub, GUEST, &resume(Offer { instance, owns: None, state, deeds: Vec::new(), score: Default::default() }));
    let loaded = Presence { zones: vec![(instance, LoadId(1))], ..Presence::default() };
    let heard = say(&mut hub, HOST, &ToHub::Resume(loaded, Vec::new()));
    assert!(heard.iter().any(|heard| matches!(heard, (HOST, ToMember::Grant(it)) if it.epoch > Epoch(0))), "{heard:?}");
}
