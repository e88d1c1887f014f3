//! The founder's end: who may edit, the one lease, and taking a layout whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use arena_game::{Offer, Place, Profile};
use coop_client::{Audience, Orders, PartyMember, PlayerKey, Report, Revision, Seat, Vault};

use super::shared::{EditError, EndOfEdit, Layout, Lease, News, Request, Rights, Ticket};
use crate::convert;

const LEASE: Duration = Duration::from_secs(15 * 60);
/// For an accepted layout to reach the disk.
const STORE_WAIT: Duration = Duration::from_secs(10);
/// Each request may put a line on every screen. A player gets three a second, and may be this far ahead.
const PER_REQUEST: Duration = Duration::from_millis(333);
const REQUEST_BURST: Duration = Duration::from_secs(10);

/// The edit that is under way.
struct Edit {
    /// As they were when it began.
    editor: PartyMember,
    ticket: Ticket,
    ends: Duration,
    storing: Option<Storing>,
    /// A layout of it is in the profile, whether or not the disk has confirmed that.
    was_accepted: bool,
}

#[derive(Clone, Copy)]
struct Storing {
    revision: Revision,
    until: Duration,
}

#[derive(Default)]
pub(super) struct Founder {
    /// A permission lasts for as long as its player has a seat.
    allowed: BTreeSet<PlayerKey>,
    edit: Option<Edit>,
    rights: Rights,
    requests_used_until: BTreeMap<Seat, Duration>,
    unsent: Vec<(Audience, News)>,
    layouts_saved: u64,
}

impl Founder {
    pub(super) fn rights(&self) -> &Rights {
        &self.rights
    }

    pub(super) fn layouts_saved(&self) -> u64 {
        self.layouts_saved
    }

    pub(super) fn report(&mut self, report: &mut Report) {
        for (audience, news) in self.unsent.drain(..) {
            report.send(audience, &news);
        }
    }

    pub(super) fn set_allowed(&mut self, friend: &PartyMember, allowed: bool) -> Result<(), EditError> {
        if friend.founder {
            return Err(EditError::IsOwner);
        }
        if allowed {
            self.allowed.insert(friend.key);
            self.announce(News::Allowed(friend.name.clone()));
        } else {
            self.allowed.remove(&friend.key);
            self.announce(News::Denied(friend.name.clone()));
        }
        Ok(())
    }

    pub(super) fn obey(&mut self, orders: &Orders, vault: &mut Vault<Profile>) {
        self.allowed.retain(|&key| orders.members.iter().any(|member| member.key == key));
        self.settle_edit(orders, vault);
        for (seat, request) in orders.signals::<Request>() {
            if let Some(sender) = orders.member(seat)
                && self.is_within_rate(orders.time, seat)
                && let Err(error) = self.handle_request(orders, vault, sender, request)
            {
                self.refuse(seat, error);
            }
        }
        self.rights.allowed.clear();
        self.rights.allowed.extend(
            orders.members.iter().filter(|member| self.allowed.contains(&member.key)).map(|member| member.seat),
        );
        self.rights.lease = self.edit.as_ref().map(|edit| Lease {
            editor: edit.editor.seat,
            ticket: edit.ticket,
            is_being_stored: edit.storing.is_some(),
        });
    }

    fn handle_request(
        &mut self,
        orders: &Orders,
        vault: &mut Vault<Profile>,
        sender: &PartyMember,
        request: Request,
    ) -> Result<(), EditError> {
        match request {
            Request::Begin(ticket) => self.begin(orders, sender, ticket)?,
            Request::Cancel(ticket) => {
                self.open_edit_of(sender, ticket)?;
                self.end_edit(EndOfEdit::Cancelled);
            }
            Request::Abandon(ticket) => {
                if self.open_edit_of(sender, ticket).is_ok() {
                    self.end_edit(EndOfEdit::DroppedOut);
                }
            }
            Request::HandIn(ticket, Layout(bytes)) => {
                let edit = self.open_edit_of(sender, ticket)?;
                vault.edit().town.accept(Offer(&bytes)).map_err(EditError::IllegalLayout)?;
                edit.was_accepted = true;
                edit.storing = Some(Storing { revision: vault.revision(), until: orders.time + STORE_WAIT });
            }
        }
        Ok(())
    }

    fn begin(&mut self, orders: &Orders, editor: &PartyMember, ticket: Ticket) -> Result<(), EditError> {
        if !self.may_edit(editor) {
            let founder = orders.member(orders.seat).map(|me| me.name.clone());
            return Err(EditError::NotAllowed(founder.unwrap_or_default()));
        }
        match &self.edit {
            Some(edit) if edit.editor.key == editor.key => return Err(EditError::EditingAlready),
            Some(edit) => return Err(EditError::OtherEditor(edit.editor.name.clone())),
            None if !is_at_home(editor) => return Err(EditError::NotAtHome),
            None => {}
        }
        self.edit = Some(Edit {
            editor: editor.clone(),
            ticket,
            ends: orders.time + LEASE,
            storing: None,
            was_accepted: false,
        });
        self.announce(News::Began(editor.name.clone()));
        Ok(())
    }

    /// Their edit, if they can still change it.
    fn open_edit_of(&mut self, player: &PartyMember, ticket: Ticket) -> Result<&mut Edit, EditError> {
        let edit = self.edit.as_mut().filter(|edit| edit.editor.key == player.key && edit.ticket == ticket);
        match edit {
            None => Err(EditError::NotEditing),
            Some(edit) if edit.storing.is_some() => Err(EditError::BeingStored),
            Some(edit) => Ok(edit),
        }
    }

    fn settle_edit(&mut self, orders: &Orders, vault: &Vault<Profile>) {
        let Some(edit) = &mut self.edit else {
            return;
        };
        let seat = edit.editor.seat;
        // A layout that has been accepted is stored, whatever becomes of its editor.
        if let Some(storing) = edit.storing {
            if vault.is_stored(storing.revision) {
                let news = News::Saved(edit.editor.name.clone());
                self.edit = None;
                self.layouts_saved += 1;
                self.announce(news);
            } else if orders.time >= storing.until {
                edit.storing = None;
                self.refuse(seat, EditError::NotStored);
            }
            return;
        }
        let is_out_of_time = orders.time >= edit.ends;
        let end = match orders.member(seat).filter(|member| member.key == edit.editor.key) {
            None => EndOfEdit::Left,
            Some(editor) if !editor.connected => EndOfEdit::DroppedOut,
            Some(editor) if !self.may_edit(editor) => EndOfEdit::Denied,
            Some(editor) if !is_at_home(editor) => EndOfEdit::WalkedAway,
            Some(_) if is_out_of_time => EndOfEdit::OutOfTime,
            Some(_) => return,
        };
        self.end_edit(end);
    }

    fn end_edit(&mut self, end: EndOfEdit) {
        if let Some(edit) = self.edit.take() {
            let editor = edit.editor.name;
            self.announce(if edit.was_accepted { News::Unstored(editor) } else { News::Ended(editor, end) });
        }
    }

    fn may_edit(&self, player: &PartyMember) -> bool {
        player.founder || self.allowed.contains(&player.key)
    }

    fn is_within_rate(&mut self, now: Duration, seat: Seat) -> bool {
        let used_until = self.requests_used_until.entry(seat).or_default();
        let next = now.max(*used_until) + PER_REQUEST;
        let is_allowed = next - now <= REQUEST_BURST;
        if is_allowed {
            *used_until = next;
        }
        is_allowed
    }

    fn announce(&mut self, news: News) {
        self.unsent.push((Audience::Party, news));
    }

    fn refuse(&mut self, seat: Seat, error: EditError) {
        self.unsent.push((Audience::Player(seat), News::Refused(error)));
    }
}

fn is_at_home(player: &PartyMember) -> bool {
    player.destination.and_then(convert::destination).is_some_and(|destination| destination.place == Place::Hideout)
}
