//! This player's copies of the parties that they have been in, and their way to the disk.

use coop_ledger::{Change, Revision, WriteError};
use coop_wire::PlayerKey;

use super::output::{Outbox, PeerOutput};
use crate::hub::Hub;
use crate::ids::PartySecret;
use crate::message::{CHANGES_PER_MESSAGE, ToHub};
use crate::stored::{Contact, Parties, PartyChange, PartyEditor, StoredParty};

pub(super) struct Copies {
    parties: Parties,
    /// The party that the player hosts. Its copy is never forgotten.
    own: PartySecret,
    /// Of the last write that was asked for.
    revision: Revision,
    /// The player has been told that writes fail.
    is_failing: bool,
}

impl Copies {
    pub(super) fn new(parties: Parties, own: PartySecret) -> Self {
        Self { parties, own, revision: Revision::default(), is_failing: false }
    }

    pub(super) fn parties(&self) -> &Parties {
        &self.parties
    }

    pub(super) fn own_party(&self) -> PartySecret {
        self.own
    }

    /// An empty one if there is none.
    pub(super) fn copy_of(&self, id: PartySecret) -> StoredParty {
        self.parties.get(id).cloned().unwrap_or_default()
    }

    /// Whether another's `bans` shut `me` out of the party of `code`. One that this copy knows to be lifted does not.
    pub(super) fn is_banned_by(&self, code: PartySecret, me: PlayerKey, bans: &[PartyChange]) -> bool {
        let Some((id, copy)) = self.parties.find(code) else {
            return false;
        };
        let mut merged = copy.clone();
        for ban in bans {
            merged.apply(ban);
        }
        id != self.own && merged.is_banned(me)
    }

    /// Makes `id` the player's own party. It starts with the bans and the debts of the last.
    pub(super) fn found_party(&mut self, id: PartySecret, seed: PartySecret) {
        let last = self.copy_of(self.own);
        self.own = id;
        self.edit_own_party(seed, |party| {
            for (key, name) in last.bans() {
                party.ban(key, name.clone());
            }
            for &debt in last.debts().iter() {
                party.owe(debt);
            }
        });
    }

    /// Only just before a hub is started on it, as a running hub has its own copy. `seed` must never be used again.
    pub(super) fn edit_own_party(&mut self, seed: PartySecret, edit: impl FnOnce(&mut PartyEditor)) {
        let copy = self.parties.edit(self.own, self.own);
        let mut editor = PartyEditor::new(std::mem::take(copy), seed);
        edit(&mut editor);
        *copy = editor.into_party();
    }

    /// The messages that give a hub this player's copy, which may have what no other has.
    pub(super) fn offer(&mut self, id: PartySecret) -> Vec<ToHub> {
        let copy = self.parties.edit(id, self.own);
        copy.forget_converted();
        // A hub takes only a debt's own recipient's word that it is paid.
        let is_wanted = |change: &PartyChange| !matches!(change, PartyChange::Debt(Change::Remove { .. }));
        let changes = Vec::from_iter(copy.changes().filter(is_wanted));
        changes.chunks(CHANGES_PER_MESSAGE).map(|batch| ToHub::Changes(batch.to_vec())).collect()
    }

    /// Takes a hub's changes.
    pub(super) fn merge(&mut self, outbox: &mut Outbox, id: PartySecret, changes: &[PartyChange]) {
        let copy = self.parties.edit(id, self.own);
        let mut is_changed = false;
        for change in changes {
            is_changed |= copy.apply_from_hub(change);
        }
        if is_changed {
            self.store(outbox);
        }
    }

    /// Stores the copy of this process's own hub, if that has changed.
    pub(super) fn follow_hub(&mut self, outbox: &mut Outbox, hub: &mut Hub) {
        if !hub.begin_write(self.revision.next()) {
            return;
        }
        let record = hub.record();
        *self.parties.edit(record.id, self.own) = hub.stored().clone();
        // Solo play after a crash must not make the player forget the party that they were in.
        if record.open {
            let has_company = hub.stored().contacts().iter().any(|contact| contact.key != record.host);
            self.parties.current = has_company.then_some(record.id);
        }
        self.store(outbox);
    }

    pub(super) fn note_server(&mut self, id: PartySecret, server: Contact) {
        self.parties.set_server(id, self.own, server);
    }

    /// The party that the player could rejoin after a crash.
    pub(super) fn set_current(&mut self, outbox: &mut Outbox, id: Option<PartySecret>) {
        self.parties.current = id;
        self.store(outbox);
    }

    /// Returns the error if the player is to be told of it, which is once for failures in a row.
    pub(super) fn handle_stored(&mut self, result: Result<(), WriteError>) -> Option<WriteError> {
        let was_failing = self.is_failing;
        self.is_failing = result.is_err();
        result.err().filter(|_| !was_failing)
    }

    fn store(&mut self, outbox: &mut Outbox) {
        self.revision = self.revision.next();
        outbox.push(PeerOutput::Store(self.revision, self.parties.clone()));
    }
}
