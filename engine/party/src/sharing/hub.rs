//! The hub's end: passing signals to their audience, and keeping attributes for those who come later.

use std::collections::BTreeMap;

use coop_wire::{BootId, WireError};
use coop_zone::seam::Audience;
use coop_zone::{AttributeUpdate, Attributes, SignalMessage};

use crate::context::{HubContext, LinkRole};
use crate::ids::{LinkId, Seat};
use crate::message::ToMember;
use crate::record::{MemberRecord, PartyRecord};

#[derive(Default)]
pub(crate) struct SharingRelay {
    /// Each with the `BootId` of the game that wrote them.
    players: BTreeMap<Seat, (BootId, Attributes)>,
    party: Attributes,
    /// Signals wait here while a new hub waits for the party, or else only the first to come would get them.
    unrelayed: Vec<(LinkId, SignalMessage)>,
    /// By link, the last reliable signal since the last tick.
    unacknowledged: BTreeMap<LinkId, u32>,
}

impl SharingRelay {
    /// Goes on from the party's attributes under the last hub. Each player sends their own again.
    pub(crate) fn inherited(party: Attributes) -> Self {
        Self { party, ..Self::default() }
    }

    pub(crate) fn party_attributes(&self) -> Attributes {
        self.party.clone()
    }

    pub(crate) fn welcome(&self, cx: &mut HubContext, link: LinkId) {
        for (&of, (boot, attributes)) in &self.players {
            cx.links.send(link, &ToMember::PlayerAttributes { of, boot: *boot, update: attributes.as_update() });
        }
        if !self.party.is_empty() {
            cx.links.send(link, &ToMember::PartyAttributes(self.party.as_update()));
        }
    }

    pub(crate) fn handle_signal(&mut self, link: LinkId, signal: SignalMessage) {
        self.unrelayed.push((link, signal));
    }

    pub(crate) fn relay_signals(&mut self, cx: &mut HubContext) {
        for (link, signal) in std::mem::take(&mut self.unrelayed) {
            // A sender who has lost that link sends it again on the next.
            if let Some(LinkRole::Player(from)) = cx.links.get(link).map(|link| link.role) {
                self.relay_signal(cx, link, from, signal);
            }
        }
    }

    fn relay_signal(&mut self, cx: &mut HubContext, link: LinkId, from: Seat, signal: SignalMessage) {
        let is_reliable = signal.is_reliable();
        if is_reliable {
            self.unacknowledged.insert(link, signal.number);
        }
        let audience = signal.audience;
        let sender = cx.record.member(from).expect("it has a link");
        let message = ToMember::Signal { from, boot: sender.boot, signal };
        cx.links.send_to_each(&message, |_, link| {
            let has_room = is_reliable || !link.channel.is_congested();
            has_room && is_in_audience(&cx.record, link.role, sender, audience)
        });
    }

    pub(crate) fn handle_player_attributes(
        &mut self,
        cx: &mut HubContext,
        of: Seat,
        update: AttributeUpdate,
    ) -> Result<(), WireError> {
        let boot = cx.member(of).boot;
        let (_, attributes) = self.players.entry(of).or_insert((boot, Attributes::default()));
        attributes.apply(&update)?;
        cx.send_to_all_but(of, &ToMember::PlayerAttributes { of, boot, update });
        Ok(())
    }

    /// An update from anyone but the founder is ignored. It is no error, because the sender may have been the founder a
    /// moment ago.
    pub(crate) fn handle_party_attributes(
        &mut self,
        cx: &mut HubContext,
        from: Seat,
        update: AttributeUpdate,
    ) -> Result<(), WireError> {
        if cx.member(from).key == cx.record.founder {
            self.party.apply(&update)?;
            cx.send_to_all_but(from, &ToMember::PartyAttributes(update));
        }
        Ok(())
    }

    /// A player's attributes go when their seat is freed, or their game starts again.
    pub(crate) fn follow_record(&mut self, record: &PartyRecord) {
        self.players.retain(|&seat, (boot, _)| record.member(seat).is_some_and(|member| member.boot == *boot));
    }

    /// Call it once a tick, so that a burst of signals gets one answer.
    pub(crate) fn acknowledge(&mut self, cx: &mut HubContext) {
        for (link, number) in std::mem::take(&mut self.unacknowledged) {
            if cx.links.get(link).is_some() {
                cx.links.send(link, &ToMember::SignalsTaken(number));
            }
        }
    }
}

/// A spectator gets the watched player's `Party` and `Zone` signals, and no `Owner` or `Player` signals.
fn is_in_audience(record: &PartyRecord, role: LinkRole, sender: &MemberRecord, audience: Audience) -> bool {
    let (seat, is_player) = match role {
        LinkRole::Caller { .. } => return false,
        LinkRole::Player(seat) => (seat, true),
        LinkRole::Spectator { watches } => (watches, false),
    };
    match audience {
        Audience::Party => true,
        Audience::Zone => {
            let receiver = record.member(seat);
            sender.instance().zip(receiver).is_some_and(|(instance, receiver)| receiver.has_loaded(instance))
        }
        Audience::Owner => {
            let owner = sender.instance().and_then(|instance| record.owner_of(instance));
            is_player && owner.is_some_and(|owner| owner.seat == seat)
        }
        Audience::Player(receiver) => is_player && seat == receiver,
        _ => false,
    }
}
