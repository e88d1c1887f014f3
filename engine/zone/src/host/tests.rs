use std::time::Duration;

use coop_wire::snapshot::{EnemyState, ZoneHead};
use coop_wire::{ActorId, ClaimNumber};

use super::*;
use crate::message::Tenure;
use crate::seam::{ClaimId, Hit};

const NOW: Time = Time(Duration::ZERO);
const OWNER: u8 = 0;
const MIRROR: u8 = 1;
const FIRST: Epoch = Epoch(0);

fn here(id: u8) -> Candidate {
    Candidate {
        id: id.into(),
        is_connected: true,
        load: Some(LoadId(1)),
        is_bound_here: true,
        is_first_choice: id == OWNER,
        ..Candidate::default()
    }
}

fn set(ids: &[u8]) -> ParticipantSet {
    ids.iter().map(|&id| id.into()).collect()
}

fn outputs(host: &mut ZoneHost) -> Vec<HostOutput> {
    std::iter::from_fn(|| host.poll_output()).collect()
}

fn zone() -> ZoneHost {
    let mut host = ZoneHost::new(InstanceId::default(), false);
    host.choose_owner(NOW, &[here(OWNER), here(MIRROR)]).unwrap();
    host.open();
    outputs(&mut host);
    host
}

/// The same zone under the next host.
fn successor() -> ZoneHost {
    ZoneHost::inherited(zone().status(), here(OWNER).game())
}

fn say(host: &mut ZoneHost, from: u8, message: ToHost) -> Vec<HostOutput> {
    host.handle_message(&here(from), message, set(&[OWNER, MIRROR])).unwrap();
    outputs(host)
}

fn offer(host: &mut ZoneHost, from: u8, offer: Offer) -> Vec<HostOutput> {
    host.handle_offer(NOW, from.into(), offer).unwrap();
    outputs(host)
}

fn enemy(id: u32) -> EnemyState {
    EnemyState { id: ActorId(id), ..EnemyState::default() }
}

fn death(id: u32) -> OwnerEvent {
    OwnerEvent::Died { enemy: enemy(id), bounty: Some(Bounty::default()) }
}

fn tick_with(id: u32) -> ZoneState {
    ZoneState { enemies: vec![enemy(id)], ..ZoneState::default() }
}

fn claim(attacker: u8) -> Claim {
    let id = ClaimId { attacker: attacker.into(), number: ClaimNumber { boot: BootId(0), count: 1 } };
    Claim { id, hit: Hit::new(ActorId(1), 5) }
}

fn going_on_with(events: Vec<(OwnerEvent, ParticipantSet)>) -> Offer {
    Offer { owns: Some(Tenure { epoch: FIRST, events: events.len() as u32 }), events, ..Offer::default() }
}

fn events_for_the_mirror(outputs: Vec<HostOutput>) -> Vec<OwnerEvent> {
    let is_for_the_mirror = |to| match to {
        Recipients::One(one) => one == MIRROR.into(),
        Recipients::Among(some) => some.contains(MIRROR.into()),
        _ => true,
    };
    let events = outputs.into_iter().filter_map(|output| match output {
        HostOutput::Send(to, ToParticipant::Event { event, .. }) if is_for_the_mirror(to) => Some(event),
        _ => None,
    });
    events.collect()
}

fn rewards(outputs: &[HostOutput]) -> usize {
    outputs.iter().filter(|output| matches!(output, HostOutput::Earned { .. })).count()
}

#[test]
fn only_the_owner_speaks_for_a_zone() {
    let mut host = zone();
    let chest = OwnerEvent::ChestOpened { chest: ActorId(0), bounty: Bounty::default() };
    let wound = OwnerEvent::HitPlayer { victim: OWNER.into(), damage: 1 };
    for event in [death(0), chest, wound, OwnerEvent::Despawned(ActorId(0)), OwnerEvent::Cleared] {
        assert_eq!(say(&mut host, MIRROR, ToHost::Event(FIRST, event)), []);
    }
    assert_eq!(say(&mut host, MIRROR, ToHost::Attributes(FIRST, Attributes::default().as_update())), []);
    host.handle_state(NOW, MIRROR.into(), &tick_with(1).into(), true);
    assert_eq!(host.state(), None);
}

#[test]
fn a_death_and_a_chest_pay_once() {
    let mut host = zone();
    let chest = OwnerEvent::ChestOpened { chest: ActorId(0), bounty: Bounty::default() };
    let paid =
        [death(0), death(0), chest, chest].map(|event| rewards(&say(&mut host, OWNER, ToHost::Event(FIRST, event))));
    assert_eq!(paid, [1, 0, 1, 0]);
}

#[test]
fn rewards_go_on_after_65_536_deaths() {
    let mut host = zone();
    for id in 0..65_536 {
        say(&mut host, OWNER, ToHost::Event(FIRST, OwnerEvent::Despawned(ActorId(id))));
    }
    assert_eq!(rewards(&say(&mut host, OWNER, ToHost::Event(FIRST, death(70_000)))), 1);
}

#[test]
fn a_claim_reaches_the_owner_once_and_never_in_another_name() {
    let mut host = zone();
    let passed_on = [OWNER, MIRROR, MIRROR].map(|attacker| {
        let outputs = say(&mut host, MIRROR, ToHost::Claim(claim(attacker)));
        outputs.iter().filter(|output| matches!(output, HostOutput::Send(_, ToParticipant::Claim(_)))).count()
    });
    assert_eq!(passed_on, [0, 1, 0]);
}

#[test]
fn an_owner_who_comes_to_a_new_host_gets_no_claim_ahead_of_an_earlier_one() {
    let mut host = successor();
    let early = say(&mut host, MIRROR, ToHost::Claim(claim(MIRROR)));
    let to_owner = HostOutput::Send(Recipients::One(OWNER.into()), ToParticipant::Claim(claim(MIRROR)));
    assert!(!early.contains(&to_owner));
    assert!(offer(&mut host, OWNER, going_on_with(Vec::new())).contains(&to_owner));
}

#[test]
fn the_next_owner_starts_from_a_tick_whose_deaths_have_arrived_with_every_claim_since() {
    let mut host = zone();
    say(&mut host, MIRROR, ToHost::Claim(claim(MIRROR)));
    let mut dead = ZoneState { head: ZoneHead { events: 1, ..ZoneHead::default() }, ..ZoneState::default() };
    dead.settled.set(MIRROR.into(), claim(MIRROR).id.number);
    for tick in [tick_with(1), dead] {
        host.handle_state(NOW, OWNER.into(), &tick.into(), true);
    }

    host.choose_owner(NOW, &[here(MIRROR)]).unwrap();

    let Some(HostOutput::Send(_, ToParticipant::Grant(grant))) = outputs(&mut host).pop() else { panic!() };
    assert_eq!(coop_wire::decode_zone(&grant.state.unwrap()), Ok(tick_with(1)));
    assert_eq!(grant.claims, [claim(MIRROR)]);
}

#[test]
fn mirrors_get_only_the_state_of_an_owner_who_goes_on_even_if_a_rivals_looks_newer() {
    let mut host = successor();
    let state = |id, at| Some(coop_wire::encode_zone(&ZoneState { at: coop_wire::Stamp(at), ..tick_with(id) }));
    offer(&mut host, MIRROR, Offer { state: state(2, 9000), ..Offer::default() });
    assert_eq!(host.state(), None);
    offer(&mut host, OWNER, Offer { state: state(1, 5000), ..going_on_with(Vec::new()) });
    assert_eq!(host.state().unwrap().enemies, [enemy(1)]);
}

#[test]
fn an_enemy_that_died_on_the_other_side_of_a_split_is_shown_for_as_long_as_the_owner_has_it() {
    let mut host = successor();
    offer(&mut host, MIRROR, Offer { events: vec![(death(7), set(&[MIRROR]))], ..Offer::default() });
    offer(&mut host, OWNER, going_on_with(Vec::new()));

    host.handle_state(NOW, OWNER.into(), &tick_with(7).into(), true);

    assert_eq!(host.state().unwrap().enemies, [enemy(7)]);
    assert_eq!(rewards(&say(&mut host, OWNER, ToHost::Event(FIRST, death(7)))), 1);
}

#[test]
fn a_tick_that_a_death_has_overtaken_brings_no_enemy_back() {
    let mut host = zone();
    say(&mut host, OWNER, ToHost::Event(FIRST, death(7)));
    host.handle_state(NOW, OWNER.into(), &tick_with(7).into(), true);
    assert_eq!(host.state().unwrap().enemies, []);
}

#[test]
fn a_death_that_is_told_again_is_played_only_for_those_who_were_there() {
    for (witnesses, expected) in [(set(&[OWNER, MIRROR]), death(7)), (set(&[OWNER]), OwnerEvent::Despawned(ActorId(7)))]
    {
        let outputs = offer(&mut successor(), OWNER, going_on_with(vec![(death(7), witnesses)]));
        assert_eq!(events_for_the_mirror(outputs), [expected]);
    }
}

#[test]
fn so_is_one_that_a_returning_mirror_has_missed() {
    for (witnesses, expected) in [(set(&[OWNER, MIRROR]), death(7)), (set(&[OWNER]), OwnerEvent::Despawned(ActorId(7)))]
    {
        let mut host = successor();
        offer(&mut host, OWNER, going_on_with(vec![(death(7), witnesses)]));
        let state = Some(coop_wire::encode_zone(&tick_with(7)));
        assert_eq!(events_for_the_mirror(offer(&mut host, MIRROR, Offer { state, ..Offer::default() })), [expected]);
    }
}

#[test]
fn an_owner_who_was_still_loading_does_not_share_an_epoch_with_one_under_another_host() {
    let mut host = ZoneHost::inherited(zone().status(), None);
    host.choose_owner(NOW, &[here(OWNER), here(MIRROR)]).unwrap();
    assert_eq!((host.status().owner, host.status().epoch), (Some(OWNER.into()), Epoch(1)));
}

#[test]
fn an_offer_with_too_many_events_is_refused_before_any_is_looked_at() {
    let mut host = successor();
    let events = (0..200).map(|id| (death(id), set(&[OWNER]))).collect();
    assert_eq!(host.handle_offer(NOW, OWNER.into(), going_on_with(events)), Err(WireError::Oversized));
    assert_eq!(outputs(&mut host), []);
}
