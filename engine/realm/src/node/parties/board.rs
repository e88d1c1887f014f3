//! The parties that want players. Anyone may join one.

use coop_party::{LinkId, likenesses};
use coop_wire::{ChatLine, Name};

use super::roster::Roster;
use crate::mail::NodeId;
use crate::message::BoardEntry;
use crate::node::context::Context;
use crate::query::{AccountId, PartyId};
use crate::reasons::Rejection;

/// The newest.
const LISTED: usize = 20;

struct Post {
    party: PartyId,
    /// It is listed under their name, and so only while they lead.
    by: AccountId,
    text: ChatLine,
}

impl Post {
    fn entry(&self, roster: &Roster) -> Option<BoardEntry> {
        let players = roster.members(self.party).len() as u8;
        Some(BoardEntry { leader: roster.leader(self.party)?.name.clone(), players, text: self.text.clone() })
    }
}

/// The other node that lists a party of this leader.
pub(super) fn node_that_lists(cx: &Context, typed: &Name) -> Option<NodeId> {
    let [typed, _] = likenesses(typed.as_str());
    let is_theirs = |(entry, _): &(BoardEntry, _)| likenesses(entry.leader.as_str())[0] == typed;
    cx.peers.with_room_for(1).find(|peer| peer.bulletin.board.iter().any(is_theirs)).map(|peer| peer.id)
}

#[derive(Default)]
pub(super) struct Board(Vec<Post>);

impl Board {
    /// The text counts as a line that was said aloud, so it can be muted and reported.
    pub(super) fn post(&mut self, cx: &mut Context, link: LinkId, text: ChatLine) -> Result<(), Rejection> {
        cx.players.note_line(cx.now, link, None, &text)?;
        let player = cx.players.get(link).expect("only players post");
        self.take_down(player.party);
        self.0.push(Post { party: player.party, by: player.lease.account, text });
        Ok(())
    }

    pub(super) fn take_down(&mut self, party: PartyId) {
        self.0.retain(|post| post.party != party);
    }

    pub(super) fn take_down_post_of(&mut self, account: AccountId) {
        self.0.retain(|post| post.by != account);
    }

    pub(super) fn has(&self, party: PartyId) -> bool {
        self.0.iter().any(|post| post.party == party)
    }

    /// Those that `reader` could join.
    pub(super) fn list(&self, cx: &Context, roster: &Roster, reader: AccountId) -> Vec<BoardEntry> {
        let own = roster.find(reader).map(|(party, _)| party);
        let open =
            self.0.iter().rev().filter(|it| Some(it.party) != own && roster.has_room_for(cx, it.party, &[reader]));
        let distant = cx.peers.with_room_for(1).flat_map(|peer| &peer.bulletin.board);
        let distant = distant.filter(|(_, members)| members.iter().all(|&it| !cx.players.are_at_odds(reader, it)));
        open.filter_map(|post| post.entry(roster)).chain(distant.map(|(entry, _)| entry.clone())).take(LISTED).collect()
    }

    /// For the other nodes.
    pub(super) fn posts(&self, roster: &Roster) -> Vec<(BoardEntry, Vec<AccountId>)> {
        let members = |post: &Post| roster.members(post.party).iter().map(|member| member.account).collect();
        self.0.iter().rev().filter_map(|post| Some((post.entry(roster)?, members(post)))).take(LISTED).collect()
    }

    pub(super) fn party_led_by(&self, cx: &Context, typed: &Name) -> Result<PartyId, Rejection> {
        let leader = cx.players.account_named(typed);
        let post = self.0.iter().find(|post| Some(post.by) == leader);
        post.map(|post| post.party).ok_or_else(|| Rejection::NotOnTheBoard(typed.clone()))
    }

    /// A party that has filled up is taken off, or a stranger would get the next seat that comes free.
    pub(super) fn tidy(&mut self, cx: &Context, roster: &Roster) {
        self.0.retain(|post| {
            let still_leads = roster.leader(post.party).is_some_and(|leader| leader.account == post.by);
            still_leads && roster.members(post.party).len() < cx.info.seat_count()
        });
    }
}
