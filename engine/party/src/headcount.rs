//! Asking how many are in a party or a realm, without joining it. Players, servers and a realm's nodes all answer.

use coop_wire::Packet;

use crate::ids::PartySecret;
use crate::message::{Greeting, ToMember};

/// The first message on a link. The answer ends the link.
pub fn question(code: PartySecret) -> Packet {
    Greeting::Headcount(code).encode()
}

/// The code that it asks about, if `bytes` are such a question.
pub fn read_question(bytes: &[u8]) -> Option<PartySecret> {
    match Greeting::decode(bytes) {
        Ok(Greeting::Headcount(code)) => Some(code),
        _ => None,
    }
}

pub fn answer(players: usize) -> Packet {
    coop_wire::encode(&ToMember::Headcount(players))
}

/// `None` if the one who was asked is not there, or will not say.
pub fn read_answer(bytes: &[u8]) -> Option<usize> {
    match coop_wire::decode(bytes) {
        Ok(ToMember::Headcount(players)) => Some(players),
        _ => None,
    }
}
