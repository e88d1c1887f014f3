//! An editor's end: asking for the lease, and knowing whether this game has it.

use coop_client::{Audience, Orders, Report, Seat};

use super::shared::{EditError, Layout, Lease, Request, Ticket};

#[derive(Default)]
pub(super) struct Editor {
    /// Of the edit that is asked for or under way, or else of the next.
    ticket: Ticket,
    has_asked: bool,
    is_editing: bool,
    /// The last lease that the founder was told is of no use to this game.
    abandoned: Option<Ticket>,
    /// Each with the founder's seat.
    unsent: Vec<(Seat, Request)>,
}

impl Editor {
    pub(super) fn is_editing(&self) -> bool {
        self.is_editing
    }

    pub(super) fn report(&mut self, report: &mut Report) {
        for (founder, request) in self.unsent.drain(..) {
            report.send(Audience::Player(founder), &request);
        }
    }

    /// `/edit`, with what follows it. `draft` is the town on screen.
    pub(super) fn command(
        &mut self,
        founder: Option<Seat>,
        argument: &str,
        draft: impl FnOnce() -> Layout,
    ) -> Result<(), EditError> {
        let request = match argument.to_lowercase().as_str() {
            "" => Request::Begin(self.ticket),
            "save" => Request::HandIn(self.ticket, draft()),
            "cancel" => Request::Cancel(self.ticket),
            _ => return Err(EditError::UnknownEdit),
        };
        let founder = founder.ok_or(EditError::FounderAway)?;
        self.has_asked |= matches!(request, Request::Begin(_));
        self.unsent.push((founder, request));
        Ok(())
    }

    /// `founder` is `None` while they are away, and `lease` is then only the last that was heard of.
    pub(super) fn follow(&mut self, orders: &Orders, founder: Option<Seat>, lease: Option<Lease>) {
        let mine = lease.filter(|lease| founder.is_some() && lease.editor == orders.seat && !orders.spectates);
        let was_editing = self.is_editing;
        self.is_editing = self.has_asked && mine.is_some_and(|lease| lease.ticket == self.ticket);
        if was_editing && !self.is_editing {
            self.has_asked = false;
            self.ticket.0 += 1;
        }

        // The draft for it went when this game started again, or while the founder was away.
        let useless = mine.filter(|lease| !self.is_editing && !lease.is_being_stored).map(|lease| lease.ticket);
        if let (Some(founder), Some(ticket)) = (founder, useless)
            && self.abandoned != useless
        {
            self.unsent.push((founder, Request::Abandon(ticket)));
        }
        self.abandoned = useless;
    }
}
