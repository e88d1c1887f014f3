//! The copies of the public zone, and who goes to which.

use coop_party::LinkId;
use coop_wire::ParticipantId;

use super::context::Context;
use super::zone::{Start, Zone};
use crate::message::Destination;

/// Strangers go to another copy from here on.
pub(super) const SIZE: usize = 200;
/// Friends of those who are in it still get in, up to this.
const SIZE_WITH_FRIENDS: usize = 240;
/// 8 kB a second is 266 bytes a tick. A packet's headers take 64 of those, and chat needs some.
const SNAPSHOT_BYTES: usize = 160;

struct Plaza {
    zone: Zone,
    /// Ids are given in turn, so that a newcomer is not shown where the last to leave stood.
    last_given: Option<ParticipantId>,
}

/// Why a player would rather be in one copy than in another. The greater counts for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    None,
    Friend,
    Party,
}

/// How well a copy suits a player. Each field counts for more than those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_their_party: bool,
    is_here: bool,
    tie: Tie,
    players: usize,
}

#[derive(Default)]
pub(super) struct Plazas(Vec<Plaza>);

impl Plazas {
    pub(super) fn zones(&self) -> impl Iterator<Item = &Zone> {
        self.0.iter().map(|plaza| &plaza.zone)
    }

    pub(super) fn zone_of(&mut self, link: LinkId) -> Option<&mut Zone> {
        self.0.iter_mut().map(|plaza| &mut plaza.zone).find(|zone| zone.id_of(link).is_some())
    }

    /// To their party's copy, or else a friend's, or else the fullest that has room, so that people meet. One who is in a
    /// copy already leaves it only for their party.
    pub(super) fn place(&mut self, cx: &mut Context, link: LinkId) {
        let choices = self.0.iter().enumerate().filter_map(|(index, Plaza { zone, .. })| {
            let tie = tie_to(cx, link, zone);
            let is_here = zone.id_of(link).is_some();
            let has_room = zone.len() < if tie == Tie::None { SIZE } else { SIZE_WITH_FRIENDS };
            let fit = Fit { has_their_party: tie == Tie::Party, is_here, tie, players: zone.len() };
            (is_here || has_room).then_some((fit, index))
        });
        let index = match choices.max() {
            Some((fit, _)) if fit.is_here => return,
            Some((_, index)) => index,
            None => {
                let location = cx.game.plaza();
                self.0.push(Plaza { zone: Zone::new(cx, location), last_given: None });
                self.0.len() - 1
            }
        };
        self.leave(cx, link);
        self.0[index].enter(cx, link);
    }

    pub(super) fn leave(&mut self, cx: &mut Context, link: LinkId) {
        if let Some(zone) = self.zone_of(link) {
            zone.leave(cx, link);
        }
    }

    pub(super) fn tick(&mut self, cx: &mut Context) {
        self.0.retain(|plaza| plaza.zone.len() > 0);
        for plaza in &mut self.0 {
            plaza.zone.send_snapshots(cx, SNAPSHOT_BYTES, |_| None);
        }
    }
}

impl Plaza {
    fn enter(&mut self, cx: &mut Context, link: LinkId) {
        let taken = self.zone.ids();
        let ids = ParticipantId::first(SIZE_WITH_FRIENDS);
        let mut in_turn = ids.clone().filter(|&id| Some(id) > self.last_given).chain(ids);
        let me = in_turn.find(|&id| !taken.contains(id)).expect("nobody is sent to a full plaza");
        self.last_given = Some(me);
        self.zone.enter(cx, link, me, Start::Anywhere, Destination::Plaza);
    }
}

fn tie_to(cx: &Context, link: LinkId, zone: &Zone) -> Tie {
    let me = cx.players.get(link).expect("only players are placed");
    let others = zone.links().filter(|&other| other != link).filter_map(|other| cx.players.get(other));
    let ties = others.map(|other| {
        if other.party == me.party {
            Tie::Party
        } else if me.friends.contains(&other.lease.account) {
            Tie::Friend
        } else {
            Tie::None
        }
    });
    ties.max().unwrap_or(Tie::None)
}
