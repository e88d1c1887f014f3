//! What is owed and decided, from the hub's side: who is believed, and what waits for the disk.

use coop_ledger::{Debt, Revision, StartProof};

use super::*;
use crate::seam::{ChestId, Fee, Terms};
use crate::stored::{PartyChange, PartyEditor};
use crate::{ChatLine, PlaythroughId, Reward, Ruling};

const THIRD: LinkId = LinkId(2);
const HOST_KEY: PlayerKey = PlayerKey([0; 32]);
const GUEST_KEY: PlayerKey = PlayerKey([1; 32]);

/// Answers a write of all that has changed.
fn store(hub: &mut Hub, succeeds: bool) -> Vec<(LinkId, ToMember)> {
    hub.begin_write(Revision::default());
    hub.handle_stored(NOW, Revision::default(), succeeds);
    heard(hub)
}

/// The notices and errors in what was heard on `link`.
fn told(heard: &[(LinkId, ToMember)], link: LinkId) -> Vec<String> {
    let words = heard.iter().filter(|(to, _)| *to == link).filter_map(|(_, message)| match message {
        ToMember::Notice(words) => Some(words.to_string()),
        ToMember::Rejected(words) => Some(format!("error: {words}")),
        _ => None,
    });
    words.collect()
}

fn owed(heard: &[(LinkId, ToMember)], link: LinkId) -> Vec<Reward> {
    let batches = heard.iter().filter_map(|heard| match heard {
        (to, ToMember::Owed(rewards)) if *to == link => Some(rewards.clone()),
        _ => None,
    });
    batches.flatten().collect()
}

fn rule(hub: &mut Hub, ruling: Ruling) -> Vec<String> {
    let mut heard = say(hub, HOST, &ToHub::Moderate(ruling));
    heard.extend(store(hub, true));
    told(&heard, HOST)
}

/// What a member would send whose copy is the hub's, changed by `edit`.
fn copy(hub: &Hub, edit: impl FnOnce(&mut PartyEditor)) -> ToHub {
    let mut editor = PartyEditor::new(hub.stored().clone(), PartySecret([42; 12]));
    edit(&mut editor);
    ToHub::Changes(editor.take_changes())
}

/// The guest proposes a run with a price, and the host agrees.
fn ask_for_fee(hub: &mut Hub) -> Fee {
    let terms = Terms { price: Some(Blob::new([1])), ..Terms::default() };
    let loadout = Blob::default();
    say(hub, GUEST, &ToHub::Propose { location: place(5), terms, loadout });
    let proposal = hub.cx.record.proposal.unwrap().serial;
    say(hub, HOST, &ToHub::Answer { proposal, yes: true, loadout });
    hub.cx.record.proposal.unwrap().fee.unwrap()
}

fn tells_of_a_run(heard: &[(LinkId, ToMember)]) -> bool {
    heard.iter().any(|(_, message)| matches!(message, ToMember::Record(record) if record.run.is_some()))
}

#[test]
fn a_ban_is_announced_only_when_it_is_stored_and_a_failed_write_is_an_error() {
    let (mut hub, _) = party();
    let at_once = say(&mut hub, HOST, &ToHub::Moderate(Ruling::Ban(1.into())));
    assert_eq!(told(&at_once, HOST), [""; 0]);

    let failed = told(&store(&mut hub, false), HOST);
    assert!(failed.len() == 1 && failed[0].starts_with("error") && failed[0].contains("not stored"), "{failed:?}");
    assert_eq!(told(&store(&mut hub, false), HOST), [""; 0]);
    assert_eq!(told(&store(&mut hub, true), HOST), ["Ash 2 is banned."]);
}

#[test]
fn a_new_code_is_given_out_only_when_the_disk_has_answered() {
    let (mut hub, _) = party();
    say(&mut hub, HOST, &ToHub::Moderate(Ruling::NewCode([7; 12])));
    assert_eq!(hub.cx.record.code, hub.cx.record.id);
    store(&mut hub, true);
    assert_ne!(hub.cx.record.code, hub.cx.record.id);
}

#[test]
fn a_server_tells_of_a_run_with_a_price_only_once_that_is_stored() {
    for succeeds in [true, false] {
        let (mut hub, _) = party();
        hub.cx.record.dedicated = true;
        let id = ask_for_fee(&mut hub).id;
        assert!(!tells_of_a_run(&say(&mut hub, GUEST, &ToHub::Held { id, enough: true })));

        let heard = store(&mut hub, succeeds);
        assert_eq!((tells_of_a_run(&heard), hub.debt_count()), (succeeds, 0));
        assert_eq!(told(&heard, GUEST).concat().contains("could not store it"), !succeeds);
    }
}

#[test]
fn a_payer_who_leaves_while_a_server_stores_their_run_is_not_billed() {
    let (mut hub, _) = party();
    hub.cx.record.dedicated = true;
    let id = ask_for_fee(&mut hub).id;
    say(&mut hub, GUEST, &ToHub::Held { id, enough: true });
    say(&mut hub, GUEST, &ToHub::Leave);
    store(&mut hub, true);
    assert_eq!(hub.debt_count(), 0);
}

#[test]
fn a_member_cannot_bill_for_a_run_that_did_not_start() {
    let (mut hub, _) = party();
    let fee = ask_for_fee(&mut hub);
    hub.handle_timeout(NOW + Duration::from_secs(5));
    greet(&mut hub, THIRD, 2);
    for proof in [None, Some(StartProof::new([0; 12]))] {
        let forged = copy(&hub, |copy| copy.owe(Debt { recipient: GUEST_KEY, reward: Reward::bill(fee, proof) }));
        assert_eq!(owed(&say(&mut hub, THIRD, &forged), GUEST), []);
    }
    assert_eq!(hub.debt_count(), 0);
}

#[test]
fn a_run_is_billed_when_its_payer_walks_out_and_not_when_they_never_arrived_or_are_lost() {
    for (has_arrived, walks_out, bills) in [(true, true, 1), (false, true, 0), (true, false, 0), (false, false, 0)] {
        let (mut hub, _) = party();
        let id = ask_for_fee(&mut hub).id;
        say(&mut hub, GUEST, &ToHub::Held { id, enough: true });
        if has_arrived {
            let run = hub.cx.record.members[1].destination;
            say(&mut hub, GUEST, &ToHub::Presence(loaded(run)));
        }
        say(&mut hub, HOST, &door(0));
        if walks_out {
            say(&mut hub, GUEST, &ToHub::Leave);
        } else {
            hub.disconnect(NOW, GUEST);
            hub.handle_timeout(NOW + Duration::from_secs(60));
        }
        assert_eq!((hub.cx.record.run, hub.debt_count()), (None, bills));
    }
}

#[test]
fn a_payer_whose_goodbye_crosses_the_start_is_billed_only_when_a_friend_has_played_the_run() {
    for (friend_arrives, bills) in [(true, 1), (false, 0)] {
        let (mut hub, _) = party();
        let id = ask_for_fee(&mut hub).id;
        say(&mut hub, GUEST, &ToHub::Held { id, enough: true });
        say(&mut hub, GUEST, &ToHub::Leave);
        if friend_arrives {
            let run = hub.cx.record.members[0].destination;
            say(&mut hub, HOST, &ToHub::Presence(loaded(run)));
        }
        assert_eq!((hub.cx.record.run.is_some(), hub.debt_count()), (true, 0));

        say(&mut hub, HOST, &door(0));
        assert_eq!((hub.cx.record.run, hub.debt_count()), (None, bills));
    }
}

#[test]
fn a_members_copy_cannot_settle_anothers_debt_or_ban_the_founder() {
    let (mut hub, instance) = party();
    let reward = owed(&say(&mut hub, HOST, &tell(instance, death(1))), HOST)[0];
    hub.prepare_to_stop(NOW);
    let forged = copy(&hub, |copy| {
        copy.settle(HOST_KEY, &[reward.id].into());
        copy.ban(HOST_KEY, Name::shortened("Ash"));
    });
    say(&mut hub, GUEST, &forged);
    assert_eq!(Vec::from_iter(hub.stored().debts().owed_to(HOST_KEY)), [reward]);
    assert!(!hub.stored().is_banned(HOST_KEY) && hub.cx.record.members.len() == 2);
}

#[test]
fn a_guest_who_pays_for_a_run_is_not_billed_when_the_host_ends_the_party() {
    let (mut hub, _) = party();
    let id = ask_for_fee(&mut hub).id;
    say(&mut hub, GUEST, &ToHub::Held { id, enough: true });
    hub.stop_hosting(NOW, true);
    assert_eq!(hub.debt_count(), 0);
}

#[test]
fn a_guest_who_is_silent_when_the_party_ends_is_still_looked_for() {
    let (mut hub, _) = party();
    hub.stop_hosting(NOW + Duration::from_secs(2), true);
    assert_eq!(Vec::from_iter(hub.absentees().iter().map(|contact| contact.key)), [GUEST_KEY]);
}

/// How many debts the hub has after a guest's copy has brought 3,000 for `recipient`.
fn debts_taken_for(recipient: PlayerKey) -> usize {
    let (mut hub, _) = party();
    let mut copy = PartyEditor::new(StoredParty::default(), PartySecret([42; 12]));
    for number in 0..3000_u16 {
        let reward = Reward::new(crate::RewardId::new(&number.to_string(), recipient), Blob::default());
        copy.owe(Debt { recipient, reward });
    }
    for batch in copy.take_changes().chunks(crate::message::CHANGES_PER_MESSAGE) {
        say(&mut hub, GUEST, &ToHub::Changes(batch.to_vec()));
    }
    hub.debt_count()
}

#[test]
fn one_members_copy_cannot_fill_the_party() {
    assert_eq!(debts_taken_for(PlayerKey([9; 32])), 2048);
}

#[test]
fn a_player_who_is_connected_gets_all_that_a_members_copy_owes_them() {
    assert_eq!(debts_taken_for(GUEST_KEY), 3000);
}

#[test]
fn a_server_believes_no_members_copy() {
    for dedicated in [false, true] {
        let (mut hub, _) = party();
        hub.cx.record.dedicated = dedicated;
        let locked = copy(&hub, |copy| copy.set_locked(true));
        say(&mut hub, GUEST, &locked);
        say(&mut hub, GUEST, &ToHub::Changes(vec![PartyChange::Term(50)]));
        assert_eq!((hub.cx.record.locked, hub.cx.record.term.counter > 50), (!dedicated, !dedicated));
    }
}

#[test]
fn a_guest_who_names_every_chest_costs_nobody_a_reward_or_a_chest() {
    let (mut hub, instance) = party();
    let kill = owed(&say(&mut hub, HOST, &tell(instance, death(1))), HOST)[0];
    for chest in 0..4096 {
        let now = NOW + Duration::from_millis(10) * chest.into();
        hub.handle_packet(now, GUEST, &coop_wire::encode(&ToHub::Treasure(ChestId(chest))));
    }
    heard(&mut hub);

    let real = owed(&say(&mut hub, HOST, &ToHub::Treasure(ChestId(5000))), HOST);
    assert_eq!(real[0].chest, Some(ChestId(5000)));
    assert!(hub.stored().debts().owed_to(HOST_KEY).any(|reward| reward == kill));
}

#[test]
fn a_reward_belongs_to_the_playthrough_that_earned_it_and_the_party_hears_of_another() {
    let (mut hub, _) = party();
    assert_eq!(told(&say(&mut hub, GUEST, &ToHub::Playthrough(PlaythroughId(1))), HOST), [""; 0]);
    hub.disconnect(NOW, GUEST);
    say(&mut hub, HOST, &ToHub::Treasure(ChestId(3)));

    assert_eq!(owed(&greet(&mut hub, THIRD, 1), THIRD)[0].playthrough, Some(PlaythroughId(1)));
    let news = told(&say(&mut hub, THIRD, &ToHub::Playthrough(PlaythroughId(2))), HOST);
    assert!(news.concat().contains("Ash 2 has loaded another playthrough"));
}

#[test]
fn a_name_that_two_banned_players_had_lifts_neither_ban_and_their_digits_lift_one() {
    let (mut hub, _) = party();
    let seat = 1.into();
    rule(&mut hub, Ruling::Ban(seat));
    greet(&mut hub, THIRD, 2);
    rule(&mut hub, Ruling::Ban(seat));

    let refusal = rule(&mut hub, Ruling::Unban(ChatLine::shortened("Ash 2"))).concat();
    assert!(refusal.contains("fits Ash 2 (01010101) and Ash 2 (02020202)"), "{refusal}");
    rule(&mut hub, Ruling::Unban(ChatLine::shortened("02020202")));
    assert_eq!(Vec::from_iter(hub.stored().bans().into_keys()), [GUEST_KEY]);
}

#[test]
fn a_player_who_has_just_left_can_be_banned() {
    let (mut hub, _) = party();
    say(&mut hub, GUEST, &ToHub::Leave);
    assert_eq!(rule(&mut hub, Ruling::BanAbsent(ChatLine::shortened("ash 2"))), ["Ash 2 is banned."]);
    assert!(hub.stored().is_banned(GUEST_KEY));
}
