//! An adventure in a game that the server cannot run. It is a party like any other, whose hub is here.

use coop_party::seam::Location;
use coop_party::{HubConfig, HubOutput, LinkId, PartySecret, Rules, SeededParty, VICTORY_PAUSE};
use coop_wire::{BootId, Packet, PlayerKey, Time, WireError};

use super::Turn;
use crate::message::{Destination, OUTING_SECRET};
use crate::node::context::Context;

pub(super) struct Outing {
    party: SeededParty,
    /// It is one fight, and ends when that is won. A world has no end.
    is_encounter: bool,
    won: Option<Time>,
}

impl Outing {
    pub(super) fn new(cx: &mut Context, location: Location) -> Self {
        let mut game = cx.info.clone();
        game.home = Some(location);
        let config = HubConfig {
            game,
            rules: Rules::default(),
            key: cx.config.key,
            secret: OUTING_SECRET,
            boot: BootId(cx.rng.u32(..)),
            seed: PartySecret(std::array::from_fn(|_| cx.rng.u8(..))),
        };
        Self { party: SeededParty::new(cx.now, config, cx.seed.clone()), is_encounter: location.boss, won: None }
    }

    pub(super) fn enter(&mut self, cx: &mut Context, link: LinkId) {
        let alias = PlayerKey(std::array::from_fn(|_| cx.rng.u8(..)));
        let name = cx.players.get(link).expect("only players enter").name.clone();
        cx.links.send_to(link, Destination::Outing(alias));
        self.party.connect(cx.now, link, alias, name);
    }

    pub(super) fn leave(&mut self, cx: &mut Context, link: LinkId) {
        self.party.remove(cx.now, link);
        self.flush(cx, Some(link));
    }

    pub(super) fn handle_packet(&mut self, cx: &mut Context, link: LinkId, packet: &Packet) -> Result<(), WireError> {
        self.party.handle_packet(cx.now, link, packet)?;
        self.flush(cx, None);
        Ok(())
    }

    pub(super) fn tick(&mut self, cx: &mut Context) -> Turn {
        self.party.handle_timeout(cx.now);
        self.flush(cx, None);
        if self.is_encounter && self.party.has_won_at_home() {
            self.won.get_or_insert(cx.now);
        }
        if self.won.is_some_and(|won| cx.now - won >= VICTORY_PAUSE) { Turn::Over } else { Turn::GoesOn }
    }

    /// A member whom the hub has put out hears why, and asks to return by itself. One who has `left` needs no goodbye.
    fn flush(&mut self, cx: &mut Context, left: Option<LinkId>) {
        while let Some(output) = self.party.poll_output() {
            if let HubOutput::Send(link, packet) = output
                && Some(link) != left
            {
                cx.links.send_in_zone(link, packet);
            }
        }
    }
}
