//! Who may edit the founder's town, and who is editing it. The layout travels with the story, and only the founder's
//! game can judge one.

use std::time::Duration;

use super::Hub;
use crate::seam::{Layout, MAX_STORY_BYTES};
use crate::wire::{ToMember, TownAct};
use crate::{ChatLine, Edit, MemberRecord, Seat, Time, WireError};

const LEASE: Duration = Duration::from_secs(15 * 60);
const VERDICT_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Lease {
    ends: Time,
    verdict_due: Time,
}

impl Hub {
    pub(super) fn act_on_town(&mut self, now: Time, seat: Seat, act: TownAct) -> Result<(), WireError> {
        let is_founder = self.founder().is_some_and(|founder| founder.seat == seat);
        let own = self.record.edit.filter(|edit| edit.by == seat);
        let refusal = match act {
            TownAct::HandIn(bytes) if bytes.len() > MAX_STORY_BYTES => return Err(WireError::Oversized),
            TownAct::Begin => self.begin_edit(now, seat).err(),
            TownAct::Allow(..) if !is_founder => Some("Only the town's owner says who may edit it.".into()),
            TownAct::Allow(friend, _) if friend == seat => Some("The town is yours to edit.".into()),
            TownAct::Allow(friend, allowed) => {
                self.allow(friend, allowed);
                None
            }
            TownAct::Judged { serial, flaw } => {
                self.pass_verdict(is_founder, serial, flaw);
                None
            }
            _ if own.is_none() => Some("You are not editing the town. Begin with /edit.".into()),
            _ if own.is_some_and(|edit| edit.handed_in.is_some()) => Some("Your layout is being checked.".into()),
            TownAct::Cancel => {
                self.end_edit("stopped editing");
                None
            }
            TownAct::HandIn(bytes) => {
                let (serial, founder) = (self.next_serial(), self.record.founder);
                self.record.edit = Some(Edit { by: seat, handed_in: Some(serial) });
                self.lease.verdict_due = now + VERDICT_WAIT;
                self.broadcast(&ToMember::Layout(Layout { serial, bytes }), |member| member.key == founder);
                None
            }
        };
        refusal.into_iter().for_each(|why| self.send(seat, &ToMember::Rejected(why)));
        Ok(())
    }

    /// A layout that has been handed in is judged, whatever becomes of its editor.
    pub(super) fn settle_edit(&mut self, now: Time) {
        let Some(Edit { by, handed_in }) = self.record.edit else {
            return;
        };
        if handed_in.is_some() {
            if now >= self.lease.verdict_due {
                self.reopen_edit(by, "The host's game has not confirmed your layout. Hand it in again.".into());
            }
            return;
        }
        match self.record.member(by).filter(|editor| editor.connected) {
            None => self.end_edit("dropped out while editing"),
            Some(_) if self.founder().is_none() => self.end_edit("cannot edit with the host away"),
            Some(editor) if !self.may_edit(editor) => self.end_edit("may no longer edit"),
            Some(editor) if !self.is_at_home(editor) => self.end_edit("walked away while editing"),
            Some(_) if now >= self.lease.ends => self.end_edit("ran out of time to edit"),
            Some(_) => {}
        }
    }

    pub(super) fn end_edit(&mut self, why: &str) {
        if let Some(edit) = self.record.edit.take() {
            self.announce(format!("{} {why}. The town is as it was.", self.name_of(edit.by)));
        }
    }

    fn begin_edit(&mut self, now: Time, seat: Seat) -> Result<(), String> {
        let founder = self.founder().ok_or("The town stands still while the host is away.")?;
        let member = self.record.member(seat).filter(|member| self.may_edit(member));
        let member = member.ok_or_else(|| format!("Ask {} to let you edit the town, with /allow.", founder.name))?;
        match self.record.editor() {
            Some(editor) if editor.seat == seat => return Err("You are editing already.".into()),
            Some(editor) => return Err(format!("{} is editing the town. It has one editor at a time.", editor.name)),
            None if self.record.edit.is_some() => {
                return Err("A layout is being checked. Try again in a moment.".into());
            }
            None if !self.is_at_home(member) => return Err("The town is edited from home. Go there first.".into()),
            None => {}
        }
        (self.record.edit, self.lease.ends) = (Some(Edit { by: seat, handed_in: None }), now + LEASE);
        self.announce(format!("{} is editing the town.", self.name_of(seat)));
        Ok(())
    }

    fn allow(&mut self, friend: Seat, allowed: bool) {
        if let Some(member) = self.record.member_mut(friend) {
            member.may_edit = allowed;
            self.announce(format!("{} may {}edit the town.", self.name_of(friend), if allowed { "" } else { "not " }));
        }
    }

    fn pass_verdict(&mut self, from_founder: bool, serial: u32, flaw: Option<ChatLine>) {
        match (self.record.edit.filter(|edit| from_founder && edit.handed_in == Some(serial)), flaw) {
            (None, _) => {}
            (Some(edit), Some(flaw)) => self.reopen_edit(edit.by, format!("That layout was turned down: {flaw}.")),
            (Some(edit), None) => {
                self.record.edit = None;
                self.announce(format!("{}'s layout of the town is saved.", self.name_of(edit.by)));
            }
        }
    }

    fn reopen_edit(&mut self, by: Seat, why: String) {
        self.record.edit = Some(Edit { by, handed_in: None });
        self.send(by, &ToMember::Rejected(why));
    }

    fn founder(&self) -> Option<&MemberRecord> {
        self.record.connected().find(|member| member.key == self.record.founder)
    }

    fn may_edit(&self, member: &MemberRecord) -> bool {
        member.may_edit || member.key == self.record.founder
    }

    fn is_at_home(&self, member: &MemberRecord) -> bool {
        self.is_bound_for(member, self.record.home)
    }
}
