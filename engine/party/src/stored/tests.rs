//! Any two copies, met in any order and any number of times, give the same result and lose no decision.

use std::collections::BTreeSet;

use coop_ledger::{Bounty, Fee, Reward, RewardId, StartProof};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ID: PartySecret = PartySecret([0; 12]);
const COPIES: usize = 3;
const PLAYERS: u8 = 3;

/// Something that is so of a party, and can be decided and undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Member(u8),
    Banned(u8),
    Locked,
    /// By the step that made it.
    Code(u8),
    Owed(u8),
    Billed(u8),
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Decide(usize, Fact),
    Undo(usize, Fact),
    Meet { from: usize, to: usize },
}

/// What a copy has heard of: each decision by the number of its step, and which of those were undone.
#[derive(Clone, Default)]
struct Knowledge {
    decided: BTreeSet<(usize, Fact)>,
    undone: BTreeSet<usize>,
}

impl Knowledge {
    fn undo(&mut self, which: impl Fn(Fact) -> bool) {
        self.undone.extend(self.decided.iter().filter(|&&(_, fact)| which(fact)).map(|&(step, _)| step));
    }

    fn facts(&self) -> BTreeSet<Fact> {
        self.decided.iter().filter(|(step, _)| !self.undone.contains(step)).map(|&(_, fact)| fact).collect()
    }
}

fn key(player: u8) -> PlayerKey {
    PlayerKey([player; 32])
}

fn name() -> Name {
    Name::shortened("Ash")
}

fn debt(fact: Fact) -> Debt {
    let reward = match fact {
        Fact::Billed(run) => {
            let proof = StartProof::new([run; 12]);
            Reward::bill(Fee::new(proof.fee_id(key(0)), Bounty::new([1])), Some(proof))
        }
        _ => Reward::new(RewardId::new(&format!("{fact:?}"), key(0)), Bounty::default()),
    };
    Debt { recipient: key(0), reward }
}

fn step() -> impl Strategy<Value = Step> {
    let fact = prop_oneof![
        (0..PLAYERS).prop_map(Fact::Member),
        (0..PLAYERS).prop_map(Fact::Banned),
        Just(Fact::Locked),
        Just(Fact::Code(0)),
        (0..3_u8).prop_map(Fact::Owed),
        (0..2_u8).prop_map(Fact::Billed),
    ];
    prop_oneof![
        3 => (0..COPIES, fact.clone()).prop_map(|(copy, fact)| Step::Decide(copy, fact)),
        2 => (0..COPIES, fact).prop_map(|(copy, fact)| Step::Undo(copy, fact)),
        2 => (0..COPIES, 0..COPIES).prop_map(|(from, to)| Step::Meet { from, to }),
    ]
}

fn merged(copies: &[&StoredParty]) -> StoredParty {
    let mut all = StoredParty::default();
    for change in copies.iter().flat_map(|copy| copy.changes()) {
        all.apply(&change);
    }
    all
}

fn decide(editor: &mut PartyEditor, knowledge: &mut Knowledge, number: usize, mut fact: Fact) {
    let is_so = knowledge.facts().contains(&fact);
    match fact {
        // Seating a member, or owing what is owed, decides nothing new.
        Fact::Member(_) | Fact::Owed(_) | Fact::Billed(_) if is_so => return,
        Fact::Member(player) => editor.admit(key(player), &name(), None),
        Fact::Banned(player) => {
            editor.ban(key(player), name());
            knowledge.undo(|other| other == Fact::Member(player));
        }
        Fact::Locked => {
            editor.set_locked(true);
            knowledge.undo(|other| other == Fact::Locked);
        }
        Fact::Code(_) => {
            fact = Fact::Code(number as u8);
            editor.replace_code(PartySecret([number as u8; 12]), |_| true);
            knowledge.undo(|other| matches!(other, Fact::Code(_)));
        }
        Fact::Owed(_) | Fact::Billed(_) => editor.owe(debt(fact)),
    }
    knowledge.decided.insert((number, fact));
}

fn undo(editor: &mut PartyEditor, knowledge: &mut Knowledge, fact: Fact) {
    match fact {
        Fact::Member(player) => editor.dismiss(key(player)),
        Fact::Banned(player) => editor.unban(key(player)),
        Fact::Locked => editor.set_locked(false),
        Fact::Code(_) => return,
        Fact::Owed(_) | Fact::Billed(_) => {
            editor.settle(key(0), &BTreeSet::from([debt(fact).reward.id]));
        }
    }
    knowledge.undo(|other| other == fact);
}

fn facts_in(party: &StoredParty) -> BTreeSet<Fact> {
    let members = (0..PLAYERS).filter(|&it| party.membership(key(it)) == Membership::Current).map(Fact::Member);
    let bans = (0..PLAYERS).filter(|&it| party.is_banned(key(it))).map(Fact::Banned);
    let lock = party.is_locked().then_some(Fact::Locked);
    let codes = party.new_codes().map(|code| Fact::Code(code.0[0]));
    let debts = (0..3).flat_map(|number| [Fact::Owed(number), Fact::Billed(number)]);
    let debts = debts.filter(|&fact| party.debts.iter().any(|owed| *owed == debt(fact)));
    members.chain(bans).chain(lock).chain(codes).chain(debts).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1024, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn copies_merge_in_any_order_and_lose_no_decision(steps in prop::collection::vec(step(), 0..60)) {
        let mut copies: [StoredParty; COPIES] = Default::default();
        let mut knowledge: [Knowledge; COPIES] = Default::default();
        for (number, step) in (1..).zip(steps) {
            match step {
                Step::Meet { from, to } => {
                    copies[to] = merged(&[&copies[to], &copies[from]]);
                    let heard = knowledge[from].clone();
                    knowledge[to].decided.extend(heard.decided);
                    knowledge[to].undone.extend(heard.undone);
                }
                Step::Decide(copy, fact) | Step::Undo(copy, fact) => {
                    let mut editor = PartyEditor::new(copies[copy].clone(), PartySecret([number as u8; 12]));
                    match step {
                        Step::Decide(..) => decide(&mut editor, &mut knowledge[copy], number, fact),
                        _ => undo(&mut editor, &mut knowledge[copy], fact),
                    }
                    // What it sends to the others must be all that it did.
                    for change in editor.take_changes() {
                        copies[copy].apply(&change);
                    }
                    prop_assert_eq!(&copies[copy], editor.party());
                }
            }
        }

        let [a, b, c] = &copies;
        let all = merged(&[a, b, c]);
        prop_assert_eq!(&merged(&[c, b, a]), &all);
        prop_assert_eq!(&merged(&[b, &merged(&[c, a]), b, a, &all]), &all);

        let everything = Knowledge {
            decided: knowledge.iter().flat_map(|it| it.decided.clone()).collect(),
            undone: knowledge.iter().flat_map(|it| it.undone.clone()).collect(),
        };
        prop_assert_eq!(facts_in(&all), everything.facts());
    }
}

#[test]
fn a_party_that_owes_or_has_decided_something_never_makes_room() {
    let mut editor = PartyEditor::new(StoredParty::default(), ID);
    editor.owe(debt(Fact::Owed(0)));
    let mut parties = Parties::default();
    *parties.edit(PartySecret([1; 12]), ID) = editor.into_party();
    for number in 2..30 {
        parties.edit(PartySecret([number; 12]), ID);
    }
    assert!(parties.get(PartySecret([1; 12])).is_some());
    assert!(parties.get(PartySecret([2; 12])).is_none());
}
