//! The hub's copy of the stored party: to the disk, to the members, and back from them.

use std::collections::{BTreeMap, BTreeSet};

use coop_ledger::{Change, Debt, Revision};
use coop_wire::{PlayerKey, Term};

use super::writes::{Confirmation, Writes};
use crate::context::{HubConfig, HubContext, LinkRole};
use crate::ids::LinkId;
use crate::message::{CHANGES_PER_MESSAGE, ToMember};
use crate::stored::{PartyChange, PartyEditor, StoredParty};

/// The most new changes that a hub takes from one member's copy, so that no member can fill the stored party.
/// The next hub takes the rest.
const MAX_NEWS_EACH: usize = 2048;

pub(crate) struct Storage {
    editor: PartyEditor,
    writes: Writes,
    /// The links that have been sent the whole party, and are sent each change to it.
    copied_to: BTreeSet<LinkId>,
    /// How many changes each member's copy has brought.
    news_taken: BTreeMap<PlayerKey, usize>,
}

impl Storage {
    /// Starts a new term of `party`.
    pub(crate) fn new(party: StoredParty, config: &HubConfig) -> Self {
        let last_term = party.term();
        let mut editor = PartyEditor::new(party, config.editor_seed());
        editor.outlast(last_term);
        Self { editor, writes: Writes::default(), copied_to: BTreeSet::new(), news_taken: BTreeMap::new() }
    }

    pub(crate) fn party(&self) -> &StoredParty {
        self.editor.party()
    }

    pub(crate) fn term(&self, config: &HubConfig) -> Term {
        Term::new(self.party().term(), config.key, config.boot)
    }

    /// What is changed reaches the disk and the members by [`Self::share_changes`].
    pub(crate) fn edit(&mut self) -> &mut PartyEditor {
        &mut self.editor
    }

    /// Asks for a write, even if the stored party is as it was.
    pub(crate) fn ask_for_write(&mut self) {
        self.writes.note_change();
    }

    /// Holds `confirmation` back until all that has changed so far is stored.
    pub(crate) fn confirm_later(&mut self, confirmation: Confirmation) {
        self.writes.confirm_later(confirmation);
    }

    /// False if there is nothing new to write.
    pub(crate) fn begin_write(&mut self, revision: Revision) -> bool {
        self.writes.begin(revision)
    }

    /// Returns what is now stored, or else what has failed for the first time.
    pub(crate) fn end_write(&mut self, revision: Revision, succeeded: bool) -> Vec<Confirmation> {
        if succeeded { self.writes.succeed(revision) } else { self.writes.fail(revision) }
    }

    pub(crate) fn is_write_urgent(&self) -> bool {
        self.writes.is_urgent()
    }

    pub(crate) fn awaits_ruling(&self) -> bool {
        self.writes.awaits_ruling()
    }

    pub(crate) fn awaits_run(&self) -> bool {
        self.writes.awaits_run()
    }

    pub(crate) fn give_up_run(&mut self) {
        self.writes.give_up_run();
    }

    /// Merges a part of a member's copy into this one, and returns the debts that were news.
    pub(crate) fn merge(&mut self, cx: &mut HubContext, sender: PlayerKey, changes: Vec<PartyChange>) -> Vec<Debt> {
        let mut new_debts = Vec::new();
        for change in changes {
            match change {
                PartyChange::Term(term) if term > self.party().term() => {
                    self.editor.outlast(term);
                    cx.record.term = self.term(&cx.config);
                }
                PartyChange::Debt(Change::Add { value: debt, .. }) => {
                    // A debt to a player who is here is settled in a moment, so it fills nothing.
                    let is_news = if cx.record.is_connected(debt.recipient) {
                        self.editor.take_from_member(&change)
                    } else {
                        self.take_within_quota(sender, &change)
                    };
                    if is_news {
                        new_debts.push(debt);
                    }
                }
                _ => _ = self.take_within_quota(sender, &change),
            }
        }
        self.editor.prune_players(|key| cx.record.has_place(key));
        new_debts
    }

    /// Passes the latest changes on to the disk, the record and the members' copies.
    pub(crate) fn share_changes(&mut self, cx: &mut HubContext) {
        let changes = self.editor.take_changes();
        if !changes.is_empty() {
            self.writes.note_change();
        }
        if !self.awaits_ruling() {
            cx.record.code = self.party().code(cx.record.id);
            cx.record.locked = self.party().is_locked();
        }
        for batch in changes.chunks(CHANGES_PER_MESSAGE) {
            cx.links.send_to_each(&ToMember::Changes(batch.to_vec()), |link, _| self.copied_to.contains(&link));
        }
    }

    /// Gives the whole stored party to each guest who has just sat down. A server's own copy is the only one that counts.
    pub(crate) fn send_copies(&mut self, cx: &mut HubContext) {
        if cx.record.dedicated {
            return;
        }
        self.copied_to.retain(|&link| cx.links.get(link).is_some());
        while let Some(link) = self.guest_without_copy(cx) {
            self.copied_to.insert(link);
            for batch in Vec::from_iter(self.party().changes()).chunks(CHANGES_PER_MESSAGE) {
                cx.links.send(link, &ToMember::Changes(batch.to_vec()));
            }
        }
    }

    fn guest_without_copy(&self, cx: &HubContext) -> Option<LinkId> {
        let guests =
            cx.links.iter().filter(|(_, link)| matches!(link.role, LinkRole::Player(_)) && link.key != cx.config.key);
        guests.map(|(id, _)| id).find(|id| !self.copied_to.contains(id))
    }

    /// False if nothing came of it.
    fn take_within_quota(&mut self, sender: PlayerKey, change: &PartyChange) -> bool {
        let taken = self.news_taken.entry(sender).or_default();
        let is_news = *taken < MAX_NEWS_EACH && self.editor.take_from_member(change);
        if is_news {
            *taken += 1;
        }
        is_news
    }
}
