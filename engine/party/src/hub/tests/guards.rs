//! What a guest, a spectator or a flood cannot do.

use super::*;

use crate::{Ruling, Travel};

const THIRD: LinkId = LinkId(2);

fn chat(text: &str) -> ToHub {
    ToHub::Chat { count: 1, text: Text::new(text).unwrap(), only: None }
}

fn all_that_a_leader_can_say() -> [ToHub; 6] {
    let host = Seat::default();
    [
        ToHub::Moderate(Ruling::Kick(host)),
        ToHub::Moderate(Ruling::Lock(true)),
        ToHub::Moderate(Ruling::NewCode([7; 12])),
        ToHub::SetTravel(Travel::Free),
        ToHub::Resync,
        ToHub::Door(Door { to: place(9), way: Way::Asked, number: 0 }),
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
    let hello = hello(hub.cx.config.secret, &hub.cx.config.game);
    hub.connect(NOW, THIRD, PlayerKey([2; 32]));
    hub.handle_packet(NOW, THIRD, &Greeting::Hello(Hello { spectates: true, ..hello }).encode());
    heard(&mut hub);
    assert_eq!((hub.cx.record.members.len(), hub.cx.record.spectators), (2, 1));
    let more = [tell(instance, death(1)), claim(instance, 0), chat("hello"), ToHub::Treasure(crate::seam::ChestId(1))];
    for message in all_that_a_leader_can_say().into_iter().chain(more) {
        assert_eq!(say(&mut hub, THIRD, &message), [], "{message:?}");
    }
    assert!(
        say(&mut hub, HOST, &tell(instance, death(1)))
            .iter()
            .any(|heard| matches!(heard, (THIRD, ToMember::Zone(_, ToParticipant::Event { .. }))))
    );
}

#[test]
fn a_flood_shows_others_thirty_lines_and_ends_its_senders_link() {
    let (mut hub, _) = party();
    let heard: Vec<_> = (0..4000).flat_map(|_| say(&mut hub, GUEST, &chat("spam"))).collect();
    assert_eq!(heard.iter().filter(|heard| matches!(heard, (HOST, ToMember::Chat { .. }))).count(), 30);
    let goodbye = Goodbye::BadPacket(WireError::Flood);
    assert!(goodbye.to_string().contains("far more was sent") && !goodbye.to_string().contains("same kh2coop"));
    assert!(heard.contains(&(GUEST, ToMember::Goodbye(goodbye))));
    assert!(greet(&mut hub, THIRD, 1).iter().any(|heard| matches!(heard, (THIRD, ToMember::Goodbye(_)))));
    assert_eq!(Vec::from_iter(hub.cx.links.iter().map(|(link, _)| link)), [HOST]);
}

fn is_refused(hub: &mut Hub, link: u64, key: u8) -> bool {
    greet(hub, LinkId(link), key).iter().any(|heard| matches!(heard, (to, ToMember::Goodbye(_)) if to.0 == link))
}

#[test]
fn a_new_code_also_shuts_out_one_who_closed_their_game_and_a_lock_outlives_the_hub() {
    let (mut hub, _) = party();
    say(&mut hub, GUEST, &ToHub::Reachable(Default::default()));
    hub.disconnect(NOW, GUEST);
    hub.handle_timeout(NOW + Duration::from_secs(61));
    say(&mut hub, HOST, &ToHub::Moderate(Ruling::Lock(true)));
    let mut next = Hub::new(NOW, hub.cx.config.clone(), hub.stored().clone());
    next.admit_guests(NOW);
    assert!(is_refused(&mut next, 5, 7) && !is_refused(&mut next, 6, 1));

    say(&mut hub, HOST, &ToHub::Moderate(Ruling::NewCode([7; 12])));
    assert!(is_refused(&mut hub, 7, 1));
}

#[test]
fn too_many_mods_end_a_link() {
    let (mut hub, _) = party();
    hub.cx.config.game.mods = vec![crate::Mod { name: Text::new("a").unwrap(), hash: 1, below: Vec::new() }; 257];
    assert!(is_refused(&mut hub, 5, 7));
}
