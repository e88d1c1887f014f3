//! The hub's copy of the stored party: to the disk, to the members, and back from them.

use std::collections::BTreeMap;

use coop_ledger::{Change, Revision};

use super::writes::Confirmation;
use super::{Hub, HubOutput};
use crate::stored::PartyChange;
use crate::wire::{self, CHANGES_PER_MESSAGE, ToMember};
use crate::{Contact, PlayerKey, StoredParty, Term, Time};

/// One hub takes no more news from one member's copy, so that none can fill the party. The next hub takes the rest.
const MAX_NEWS_EACH: usize = 2048;

impl Hub {
    pub fn stored(&self) -> &StoredParty {
        self.party.party()
    }

    /// True if [`Self::stored`] has changed since this was last called. Write it as `revision`, and answer with
    /// [`Self::handle_stored`].
    pub(crate) fn begin_write(&mut self, revision: Revision) -> bool {
        self.writes.begin(revision)
    }

    /// Whether a player is waiting for the next write.
    pub(crate) fn is_write_urgent(&self) -> bool {
        self.writes.is_urgent()
    }

    /// A write has ended. Whoever made it tries again after a failure.
    pub(crate) fn handle_stored(&mut self, now: Time, revision: Revision, succeeded: bool) {
        let answered = if succeeded { self.writes.succeed(revision) } else { self.writes.fail(revision) };
        if answered.is_empty() {
            return;
        }
        for confirmation in answered {
            match (confirmation, succeeded) {
                (Confirmation::Ruling { news, .. }, true) => self.announce(news),
                (Confirmation::Ruling { leader, news }, false) => {
                    let error = format!(
                        "{news} But that was not stored, as the host's disk is full or cannot be written. \
                         It holds for now, and is tried again."
                    );
                    self.broadcast(&ToMember::Rejected(error), |member| member.key == leader);
                }
                (Confirmation::Run, true) => {}
                (Confirmation::Run, false) => self.cancel_unstored_run(now),
            }
        }
        self.remove_banned(now);
        self.settle(now);
    }

    /// The hub is about to stop. All that it knows is to be in the next write.
    pub(crate) fn prepare_to_stop(&mut self, now: Time) {
        self.keep_all_debts();
        self.settle(now);
    }

    /// This process's player is walking out on purpose. A run that they pay for has been played.
    pub(crate) fn bill_own_run(&mut self) {
        if self.record.payment_by(self.config.key).is_some() {
            self.bill_run();
        }
    }

    /// Those of the party who are not linked to this hub, and may have another.
    pub(crate) fn absentees(&self) -> Vec<Contact> {
        let mut contacts = self.stored().contacts();
        contacts.retain(|contact| self.record.connected().all(|member| member.key != contact.key));
        contacts
    }

    /// Merges a member's copy into this one. A server's own is the only one that counts.
    pub(super) fn take_member_copy(&mut self, now: Time, sender: PlayerKey, changes: Vec<PartyChange>) {
        if self.record.dedicated {
            return;
        }
        let code = self.stored().code(self.record.id);
        let mut rewards = BTreeMap::<_, Vec<_>>::new();
        for change in changes {
            if let PartyChange::Term(term) = change
                && term > self.stored().term()
            {
                self.party.outlast(term);
                self.record.term = Term::new(self.stored().term(), self.config.key, self.config.boot);
                continue;
            }
            let debt = match change {
                PartyChange::Debt(Change::Add { value, .. }) => Some(value),
                _ => None,
            };
            // A debt to a player who is here is settled in a moment, so it fills nothing.
            let is_payable = debt.is_some_and(|debt| self.record.connected().any(|it| it.key == debt.recipient));
            let taken = self.news_taken.entry(sender).or_default();
            let may_take = is_payable || *taken < MAX_NEWS_EACH;
            if !may_take || !self.party.take_from_member(&change) {
                continue;
            }
            if !is_payable {
                *taken += 1;
            }
            if let Some(debt) = debt {
                rewards.entry(debt.recipient).or_default().push(debt.reward);
            }
        }
        self.party.prune_players(|key| self.record.has_place(key));
        for (recipient, rewards) in rewards {
            self.send_rewards(recipient, &rewards);
        }

        // That copy may say that one who is here has left, or is banned.
        self.remove_banned(now);
        for member in self.record.connected() {
            self.party.admit(member.key, &member.name, None);
        }
        if self.stored().code(self.record.id) != code {
            self.drop_spectators_of_old_code(now);
        }
    }

    /// Passes the latest changes on to the disk, the record and the members' copies.
    pub(super) fn share_changes(&mut self) {
        let changes = self.party.take_changes();
        if !changes.is_empty() {
            self.writes.note_change();
        }
        if !self.writes.awaits_ruling() {
            self.record.code = self.stored().code(self.record.id);
            self.record.locked = self.stored().is_locked();
        }
        for batch in changes.chunks(CHANGES_PER_MESSAGE) {
            let packet = wire::encode(&ToMember::Changes(batch.to_vec()));
            let keepers = self.links.iter().filter(|(_, link)| link.has_copy);
            self.output.extend(keepers.map(|(&id, _)| HubOutput::Send(id, packet.clone())));
        }
    }

    /// Gives the whole stored party to each member who has just sat down.
    pub(super) fn send_copies(&mut self) {
        if self.record.dedicated {
            return;
        }
        for (&id, link) in &mut self.links {
            if link.has_copy || link.seat.is_none() || link.key == self.config.key {
                continue;
            }
            link.has_copy = true;
            for batch in Vec::from_iter(self.party.party().changes()).chunks(CHANGES_PER_MESSAGE) {
                self.output.push_back(HubOutput::Send(id, wire::encode(&ToMember::Changes(batch.to_vec()))));
            }
        }
    }
}
