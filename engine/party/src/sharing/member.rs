//! A member's end: from the game's report to the hub at the allowed pace, and from the hub into the orders.

use coop_wire::{BootId, PerParticipant, Stamp, WireError};
use coop_zone::{AttributeUpdate, AttributeWriter, Attributes, SignalMessage, SignalReceiver, SignalSender, Signals};

use crate::context::MemberContext;
use crate::ids::{MAX_SEATS, Seat};
use crate::message::ToHub;
use crate::record::PartyRecord;
use crate::seam::{Orders, Report};

#[derive(Default)]
pub(crate) struct Sharing {
    sender: SignalSender,
    receiver: SignalReceiver,
    own_player: AttributeWriter,
    /// They are the party's while this player is the founder.
    own_party: AttributeWriter,
    was_founder: bool,
    /// The others', each with the `BootId` of the game that wrote them.
    players: PerParticipant<(BootId, Attributes)>,
    /// The founder's.
    party: Attributes,
}

impl Sharing {
    pub(crate) fn handle_signal(
        &mut self,
        cx: &MemberContext,
        from: Seat,
        boot: BootId,
        signal: SignalMessage,
    ) -> Result<(), WireError> {
        self.receiver.handle_signal(cx.now, checked(from)?, boot, signal);
        Ok(())
    }

    pub(crate) fn handle_acknowledgement(&mut self, number: u32) {
        self.sender.handle_acknowledgement(number);
    }

    pub(crate) fn handle_player_attributes(
        &mut self,
        of: Seat,
        boot: BootId,
        update: &AttributeUpdate,
    ) -> Result<(), WireError> {
        let (written_by, attributes) = self.players.get_mut(checked(of)?);
        if *written_by != boot {
            *written_by = boot;
            *attributes = Attributes::default();
        }
        attributes.follow(update);
        Ok(())
    }

    pub(crate) fn handle_party_attributes(&mut self, update: &AttributeUpdate) {
        self.party.follow(update);
    }

    pub(crate) fn handle_new_link(&mut self) {
        self.sender.handle_new_link();
        self.own_player.send_whole_again();
        self.own_party.send_whole_again();
    }

    /// Takes what the game has sent and set in this frame. A spectator's game shares nothing.
    pub(crate) fn take_report(&mut self, cx: &mut MemberContext, report: &mut Report) {
        if cx.config.spectates {
            report.signals = Signals::default();
            return;
        }
        let mut errors = Vec::new();
        self.sender.take(cx.now, &mut report.signals, |error| errors.push(error));
        errors.extend(report.player_writes.iter().filter_map(|write| self.own_player.write(write).err()));
        errors.extend(report.party_writes.iter().filter_map(|write| self.own_party.write(write).err()));
        for error in errors {
            cx.report_once(error);
        }
    }

    /// Sends what the pace allows. Call it only while there is a link.
    pub(crate) fn send(&mut self, cx: &mut MemberContext, record: &PartyRecord, is_congested: bool) {
        let is_founder = is_founder(cx, record);
        if is_founder && !self.was_founder {
            self.own_party.send_whole_again();
        }
        self.was_founder = is_founder;

        // Attributes go first, so that within their pace a signal arrives after the state in which it was sent.
        while let Some(update) = self.own_player.poll_update(cx.now) {
            cx.send(&ToHub::PlayerAttributes(update));
        }
        while is_founder && let Some(update) = self.own_party.poll_update(cx.now) {
            cx.send(&ToHub::PartyAttributes(update));
        }
        if is_congested {
            self.sender.drop_best_effort();
        }
        while let Some(signal) = self.sender.poll_message(cx.now) {
            cx.send(&ToHub::Signal(signal));
        }
    }

    /// Call it once all that can be sent in this frame has been. `shown` tells how far a sender's puppet has played.
    pub(crate) fn order(
        &mut self,
        cx: &MemberContext,
        record: &PartyRecord,
        shown: impl Fn(Seat) -> Option<Stamp>,
        orders: &mut Orders,
    ) {
        self.sender.drop_best_effort();
        self.receiver.deliver(cx.now, shown, &mut orders.signals);

        let nothing = Attributes::default();
        let party = if is_founder(cx, record) { self.own_party.table() } else { &self.party };
        let mut has_changed = copy_if_changed(party, &mut orders.party_attributes);
        for seat in Seat::first(MAX_SEATS) {
            let attributes = self.attributes_of(cx, record, seat).unwrap_or(&nothing);
            has_changed |= copy_if_changed(attributes, orders.player_attributes.get_mut(seat));
        }
        orders.attributes_version.boot = cx.config.boot;
        orders.attributes_version.changes += u64::from(has_changed);
    }

    fn attributes_of(&self, cx: &MemberContext, record: &PartyRecord, seat: Seat) -> Option<&Attributes> {
        if cx.is_me(seat) {
            return Some(self.own_player.table());
        }
        let (written_by, attributes) = self.players.find(seat)?;
        (record.member(seat)?.boot == *written_by).then_some(attributes)
    }
}

fn is_founder(cx: &MemberContext, record: &PartyRecord) -> bool {
    record.founder == cx.config.key && !cx.config.spectates
}

/// True if `to` was changed.
fn copy_if_changed(from: &Attributes, to: &mut Attributes) -> bool {
    let has_changed = !from.is_clone_of(to);
    if has_changed {
        *to = from.clone();
    }
    has_changed
}

fn checked(seat: Seat) -> Result<Seat, WireError> {
    if seat.index() < MAX_SEATS { Ok(seat) } else { Err(WireError::Malformed) }
}
