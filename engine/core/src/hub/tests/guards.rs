//! What a guest, a spectator or a flood cannot do.

use super::*;
use crate::charter::Debt;
use crate::wire::TownAct;
use crate::{Reward, Ruling, Scaling, Travel};

const THIRD: LinkId = LinkId(2);

fn all_that_a_leader_can_say() -> [ToHub; 7] {
    let host = Seat::default();
    [
        ToHub::Moderate(Ruling::Kick(host)),
        ToHub::Moderate(Ruling::Lock(true)),
        ToHub::Moderate(Ruling::NewCode([7; 12])),
        ToHub::SetTravel(Travel::Free),
        ToHub::Resync,
        ToHub::Door { location: place(9), serial: 0, way: Way::Asked },
        ToHub::Town(TownAct::Allow(Seat::try_from(1).unwrap(), true)),
    ]
}

#[test]
fn a_guest_cannot_act_as_leader() {
    let (mut hub, _) = party();
    for message in all_that_a_leader_can_say() {
        assert!(matches!(say(&mut hub, GUEST, &message)[..], [(GUEST, ToMember::Rejected(_))]), "{message:?}");
    }
}

#[test]
fn a_spectator_takes_no_seat_and_changes_nothing() {
    let (mut hub, instance) = party();
    let hello = hello(hub.config.secret, &hub.config.game);
    hub.connect(NOW, THIRD, PlayerKey([2; 32]));
    hub.handle_packet(NOW, THIRD, &Greeting::Hello(Hello { spectates: true, ..hello }).encode());
    heard(&mut hub);
    assert_eq!((hub.record.members.len(), hub.record.spectators), (2, 1));
    let more = [
        deed(instance, death(1)),
        ToHub::Claim { instance, claim: claim(0, 1) },
        ToHub::Chat(Text::new("hello").unwrap()),
        ToHub::Treasure(crate::seam::ChestId(1)),
    ];
    for message in all_that_a_leader_can_say().into_iter().chain(more) {
        assert_eq!(say(&mut hub, THIRD, &message), [], "{message:?}");
    }
    assert!(
        say(&mut hub, HOST, &deed(instance, death(1)))
            .iter()
            .any(|heard| matches!(heard, (THIRD, ToMember::Deed { .. })))
    );
}

#[test]
fn a_made_up_debt_is_believed_neither_of_a_newcomer_nor_during_play_nor_on_a_server() {
    let offer = |hub: &mut Hub, link| {
        let recipient = PlayerKey([1; 32]);
        let reward = Reward::new("made up", recipient, Blob::default(), Scaling::default(), UnixTime(0));
        say(hub, link, &ToHub::Debts { term: 0, debts: vec![Debt { recipient, reward }] });
        hub.ledger.len()
    };
    for dedicated in [false, true] {
        let (mut hub, _) = party();
        hub.record.dedicated = dedicated;
        assert_eq!(offer(&mut hub, GUEST), 0);
        greet(&mut hub, THIRD, 1);
        say(&mut hub, THIRD, &ToHub::Debts { term: 0, debts: Vec::new() });
        assert_eq!(offer(&mut hub, THIRD), 0);
        greet(&mut hub, LinkId(3), 1);
        assert_eq!(offer(&mut hub, LinkId(3)), usize::from(!dedicated), "one who returns may have run a hub");
    }
}

#[test]
fn a_flood_shows_others_thirty_lines_and_ends_its_senders_link() {
    let (mut hub, _) = party();
    let heard: Vec<_> =
        (0..4000).flat_map(|_| say(&mut hub, GUEST, &ToHub::Chat(Text::new("spam").unwrap()))).collect();
    assert_eq!(heard.iter().filter(|heard| matches!(heard, (HOST, ToMember::Chat { .. }))).count(), 30);
    assert!(
        heard.iter().any(|heard| matches!(heard, (GUEST, ToMember::Goodbye(why)) if why.contains("far more was sent")))
    );
    assert!(greet(&mut hub, THIRD, 1).iter().any(|heard| matches!(heard, (THIRD, ToMember::Goodbye(_)))));
    assert_eq!(Vec::from_iter(hub.links.keys()), [&HOST]);
}

fn is_refused(hub: &mut Hub, link: u64, key: u8) -> bool {
    greet(hub, LinkId(link), key)
        .iter()
        .any(|heard| matches!(heard, (to, ToMember::Refused(_) | ToMember::Goodbye(_)) if to.0 == link))
}

#[test]
fn a_new_code_also_shuts_out_one_who_closed_their_game_and_a_lock_outlives_the_hub() {
    let (mut hub, _) = party();
    say(&mut hub, GUEST, &ToHub::Reachable(Default::default()));
    hub.disconnect(NOW, GUEST);
    hub.handle_timeout(NOW + Duration::from_secs(61));
    say(&mut hub, HOST, &ToHub::Moderate(Ruling::Lock(true)));
    let mut next = Hub::new(NOW, hub.config.clone(), hub.ledger.stored().clone());
    next.admit_guests(NOW, true);
    assert!(is_refused(&mut next, 5, 7) && !is_refused(&mut next, 6, 1));

    say(&mut hub, HOST, &ToHub::Moderate(Ruling::NewCode([7; 12])));
    assert!(is_refused(&mut hub, 7, 1));
}

#[test]
fn too_many_deeds_or_mods_end_a_link_before_any_is_looked_at() {
    let (mut hub, instance) = party();
    let deeds = (0..200).map(|id| (death(id), Seat::all().collect())).collect();
    let offer = wire::Offer { instance, owns: Some((Epoch(0), 0)), state: None, deeds };
    say(&mut hub, HOST, &ToHub::Resume(Presence::default(), vec![offer]));
    assert_eq!((hub.ledger.len(), hub.links.contains_key(&HOST)), (0, false));

    hub.config.game.mods = vec![crate::Mod { name: Text::new("a").unwrap(), hash: 1, below: Vec::new() }; 257];
    assert!(is_refused(&mut hub, 5, 7));
}

#[test]
fn a_server_bills_for_a_run_only_once_it_has_had_time_to_store_it() {
    let (mut hub, _) = party();
    hub.record.dedicated = true;
    let (terms, loadout) = (crate::seam::Terms { price: Some(Blob::new([1])), ..Default::default() }, Blob::default());
    say(&mut hub, GUEST, &ToHub::Propose { location: place(5), terms, loadout });
    let proposal = hub.record.proposal.unwrap().serial;
    say(&mut hub, HOST, &ToHub::Answer { proposal, yes: true, loadout });
    let id = hub.record.proposal.unwrap().fee.unwrap().id;
    let bills = |heard: Vec<_>| heard.iter().filter(|heard| matches!(heard, (GUEST, ToMember::Owed(_)))).count();
    assert_eq!((bills(say(&mut hub, GUEST, &ToHub::Held { id, enough: true })), hub.record.phase), (0, Phase::Run));
    hub.handle_timeout(NOW + Duration::from_secs(3));
    assert_eq!(bills(heard(&mut hub)), 1);
}
