//! A server with three players, whose honest packets are changed, replaced and repeated on their way, in both directions.

#![no_main]

#[path = "../../apps/server/tests/rig/herd.rs"]
mod herd;

use std::time::Duration;

use coop_party::*;
use herd::Herd;
use libfuzzer_sys::arbitrary::{self, Arbitrary};

const PASS: PartySecret = PartySecret([1; 12]);

#[derive(Arbitrary, Debug)]
enum Step {
    Wait(u16),
    Join {
        spectates: bool,
    },
    Drop(u8),
    Send {
        player: u8,
        to_hub: bool,
        reliable: bool,
        bytes: Vec<u8>,
    },
    /// Changes a byte of the packet that is this many from now.
    Spoil {
        packet: u8,
        at: u8,
        by: u8,
    },
}

struct Table {
    now: Time,
    server: PartyServer,
    players: Vec<(Member, Herd)>,
    spoil: Option<(u8, u8, u8)>,
}

impl Table {
    fn join(&mut self, spectates: bool) {
        let number = self.players.len() as u8; let game = Herd::new("a herd");
        let secret = self.players.first().and_then(|(first, _)| first.record()).map_or(PASS, |record| record.code);
        let key = PlayerKey([number % 5 + 1; 32]); let name = Name::new("Ash").unwrap(); let boot = BootId(number.into());
        let (loadout, rules) = Default::default();
        let config = MemberConfig { game: game.info(), key, name, secret, boot, loadout, rules, spectates };
        self.server.connect(self.now, LinkId(number.into()), key);
        self.players.push((Member::new(self.now, config), game));
    }

    fn carry(&mut self, player: usize, to_hub: bool, mut packet: Packet) {
        let (Packet::Message(bytes) | Packet::Datagram(bytes)) = &mut packet;
        match &mut self.spoil {
            Some((0, at, by)) => {
                let length = bytes.len().max(1);
                if let Some(byte) = bytes.get_mut(usize::from(*at) % length) {
                    *byte ^= *by;
                }
                self.spoil = None;
            }
            Some((packets_left, ..)) => *packets_left -= 1,
            None => {}
        }
        if to_hub {
            self.server.handle_packet(self.now, LinkId(player as u64), &packet);
        } else {
            self.players[player].0.handle_delivery(self.now, Delivery::Packet(Route(0), packet));
        }
    }

    fn frame(&mut self, milliseconds: u16) {
        self.now = self.now + Duration::from_millis(milliseconds.into());
        for player in 0..self.players.len() {
            let (member, game) = &mut self.players[player];
            member.frame(self.now, game);
            read_state(member, game, |_| None);
            while let Some(packet) = self.players[player].0.poll_transmit() {
                self.carry(player, true, packet);
            }
        }
        self.server.handle_timeout(self.now);
        while let Some(output) = self.server.poll_output() {
            if let ServerOutput::Send(link, packet) = output {
                self.carry(link.0 as usize, false, packet);
            }
        }
    }
}

libfuzzer_sys::fuzz_target!(|steps: Vec<Step>| {
    let config = PartyServerConfig { key: PlayerKey([0; 32]), pass: PASS, seed: PASS, max_parties: 4, welcome: None };
    let server = PartyServer::new(Time::default(), config, Vec::new(), Default::default());
    let mut table = Table { now: Time::default(), server, players: Vec::new(), spoil: None };
    for _ in 0..2 {
        table.join(false);
        table.frame(34);
        table.frame(34);
    }
    for step in steps.into_iter().take(24) {
        let count = table.players.len();
        match step {
            Step::Wait(milliseconds) => table.frame(milliseconds),
            Step::Join { spectates } => table.join(spectates),
            Step::Drop(player) => table.server.disconnect(table.now, LinkId(u64::from(player) % count as u64)),
            Step::Send { player, to_hub, reliable, bytes } => {
                let packet = if reliable { Packet::Message(bytes) } else { Packet::Datagram(bytes) };
                table.carry(usize::from(player) % count, to_hub, packet);
            }
            Step::Spoil { packet, at, by } => table.spoil = Some((packet % 16, at, by)),
        }
        table.frame(34);
    }
    table.server.parties();
});
