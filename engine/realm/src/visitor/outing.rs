//! A visitor's end of an adventure that the players' games run: a party's member, whose hub is on the server.

use coop_party::seam::Loadout;
use coop_party::{Delivery, Event, Game, Member, MemberConfig, Route, Rules, Status};
use coop_wire::{BootId, Packet, PlayerKey, Time};

use super::context::Context;
use crate::message::{OUTING_SECRET, PartyRequest, ToNode, ToRealm};

pub(super) struct Outing {
    member: Box<Member>,
    has_asked_to_return: bool,
}

impl Outing {
    /// `count` is how many there have been in this visit, as each needs a boot of its own.
    pub(super) fn new(cx: &mut Context, alias: PlayerKey, loadout: Loadout, count: u32) -> Self {
        let config = MemberConfig {
            game: cx.config.game.clone(),
            key: alias,
            name: cx.config.name.clone(),
            secret: OUTING_SECRET,
            boot: BootId(cx.config.boot.0.wrapping_add(count)),
            loadout,
            rules: Rules::default(),
            spectates: false,
        };
        let mut outing = Self { member: Member::new(cx.now, config).into(), has_asked_to_return: false };
        outing.flush(cx);
        outing
    }

    pub(super) fn member(&self) -> &Member {
        &self.member
    }

    pub(super) fn member_mut(&mut self) -> &mut Member {
        &mut self.member
    }

    pub(super) fn handle_packet(&mut self, arrived: Time, packet: Packet) {
        self.member.handle_delivery(arrived, Delivery::Packet(Route::default(), packet));
    }

    pub(super) fn frame(&mut self, cx: &mut Context, game: &mut dyn Game) {
        self.member.frame(cx.now, game);
        self.flush(cx);
        if let Status::Ended(ending) = self.member.status()
            && !std::mem::replace(&mut self.has_asked_to_return, true)
        {
            cx.emit(Event::error(ending));
            cx.send(&ToNode::Request(ToRealm::Party(PartyRequest::Return)));
        }
    }

    fn flush(&mut self, cx: &mut Context) {
        while let Some(packet) = self.member.poll_transmit() {
            cx.send_in_zone(packet);
        }
        let events = std::iter::from_fn(|| self.member.poll_event());
        // The realm tells who is in the party.
        cx.events
            .extend(events.filter(|event| !matches!(event, Event::MemberJoined { .. } | Event::MemberLeft { .. })));
    }
}
