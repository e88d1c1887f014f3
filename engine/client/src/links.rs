//! The quality of each link, for the HUD and `/state`.

use coop_core::seam::{LinkQuality, State};
use coop_core::{Game, Member, MemberRecord};
use coop_net::Node;

/// A host knows each guest's link, and a guest their own.
pub(crate) fn link_of(player: &MemberRecord, member: &Member, node: &Node) -> Option<LinkQuality> {
    let peer = match (member.hosts(), member.me()?.seat == player.seat) {
        (true, false) => player.key,
        (false, true) => member.record()?.host,
        _ => return None,
    };
    let reading = node.reading(peer).filter(|_| player.connected)?;
    let ping_ms = member.ping(player.seat).as_millis() as u32;
    Some(LinkQuality { relayed: reading.relayed, ping_ms, loss_percent: reading.loss_percent })
}

pub(crate) fn state(member: &Member, node: &Node, game: &dyn Game) -> State {
    let mut state = member.state(game);
    let players = member.record().into_iter().flat_map(|record| &record.members).filter(|it| it.connected);
    state.members.iter_mut().zip(players).for_each(|(shown, player)| shown.link = link_of(player, member, node));
    state
}
