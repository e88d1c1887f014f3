//! Duels: who may begin one, the queue for them, and those that are on. Nothing but a rating is at stake.

mod duel;
mod round;

use coop_party::LinkId;
use coop_wire::Name;

use self::duel::Duel;
pub(super) use self::duel::Exit;
use super::context::Context;
use super::parties::Parties;
use crate::mail::{Named, PeerRow};
use crate::message::{DuelNews, DuelRequest, Errand, Footing, Reply, ToVisitor};
use crate::query::AccountId;
use crate::reasons::{Refusal, Rejection};

/// The duelists'. Spectators have those after them.
const SEATS: [u8; 2] = [0, 1];
/// So many fit in one message.
const LISTED: usize = 20;

#[derive(Default)]
pub(super) struct Duels {
    duels: Vec<Duel>,
    /// The one who has waited for longest comes first.
    queue: Vec<AccountId>,
}

impl Duels {
    pub(super) fn all(&self) -> impl Iterator<Item = &Duel> {
        self.duels.iter()
    }

    /// The one that they fight or watch.
    pub(super) fn duel_for(&mut self, account: AccountId) -> Option<&mut Duel> {
        self.duels.iter_mut().find(|duel| duel.accounts().any(|other| other == account))
    }

    pub(super) fn has_anyone_waiting(&self) -> bool {
        !self.queue.is_empty()
    }

    /// False if they were not in it.
    pub(super) fn leave_queue(&mut self, cx: &mut Context, account: AccountId) -> bool {
        let was_waiting = self.queue.extract_if(.., |waiting| *waiting == account).count() > 0;
        if was_waiting {
            cx.tell(account, &ToVisitor::Duel(DuelNews::Queued(false)));
        }
        was_waiting
    }

    pub(super) fn handle_request(
        &mut self,
        cx: &mut Context,
        parties: &mut Parties,
        link: LinkId,
        request: DuelRequest,
    ) -> Result<(), Rejection> {
        let account = cx.players.get(link).expect("only players ask").lease.account;
        cx.players.note_request(cx.now, account)?;
        cx.game.ring().ok_or(Rejection::NoDuels)?;
        match request {
            DuelRequest::List => {
                let pairings = self.duels.iter().take(LISTED).map(Duel::pairing).collect();
                cx.links.send(link, &ToVisitor::Reply(Reply::Duels(pairings)));
                Ok(())
            }
            _ if !is_free(cx, parties, account) => Err(Rejection::YouAreNotFree),
            DuelRequest::Challenge(name, footing) => {
                let opponent = cx.players.online_named(&name).ok().filter(|&other| is_free(cx, parties, other));
                parties.challenge(cx, account, opponent.ok_or(Rejection::NotFree(name))?, footing)
            }
            DuelRequest::Queue => {
                self.queue.retain(|&waiting| waiting != account);
                self.queue.push(account);
                cx.links.send(link, &ToVisitor::Duel(DuelNews::Queued(true)));
                Ok(())
            }
            DuelRequest::Spectate(name) => self.spectate(cx, account, &name),
        }
    }

    /// `guest` has said yes, and either may have gone elsewhere since the challenge.
    pub(super) fn accept(
        &mut self,
        cx: &mut Context,
        parties: &Parties,
        challenger: Named,
        guest: AccountId,
        footing: Footing,
    ) -> Result<(), Rejection> {
        if !is_free(cx, parties, guest) {
            return Err(Rejection::YouAreNotFree);
        }
        if !is_free(cx, parties, challenger.id) || cx.players.are_at_odds(challenger.id, guest) {
            return Err(Rejection::NotFree(challenger.name));
        }
        self.begin(cx, [challenger.id, guest], footing);
        Ok(())
    }

    pub(super) fn tick(&mut self, cx: &mut Context, parties: &Parties) {
        self.duels.retain_mut(|duel| duel.tick(cx));
        let busy = Vec::from_iter(self.queue.iter().copied().filter(|&account| !is_free(cx, parties, account)));
        for account in busy {
            self.leave_queue(cx, account);
        }
        while let Some(pair) = self.next_pair(cx) {
            self.begin(cx, pair, Footing::Even);
        }
        self.look_on_other_nodes(cx, parties);
    }

    fn next_pair(&self, cx: &Context) -> Option<[AccountId; 2]> {
        self.queue.iter().enumerate().find_map(|(index, &first)| {
            let &second = self.queue[index + 1..].iter().find(|&&other| !cx.players.are_at_odds(first, other))?;
            Some([first, second])
        })
    }

    /// One who is in no party goes to where another waits. Only a node with a lower id counts, so that two do not change
    /// places.
    fn look_on_other_nodes(&mut self, cx: &mut Context, parties: &Parties) {
        let has_company = |peer: &&PeerRow| peer.id < cx.config.id() && peer.bulletin.wants_a_duelist;
        let Some(contact) = cx.peers.with_room_for(1).find(has_company).map(|peer| peer.contact.clone()) else {
            return;
        };
        for account in self.queue.extract_if(.., |account| parties.accounts_with(*account).len() == 1) {
            cx.sent_away.push((account, Refusal::Elsewhere(contact.clone(), Errand::QueueForDuel)));
        }
    }

    fn begin(&mut self, cx: &mut Context, duelists: [AccountId; 2], footing: Footing) {
        for account in duelists {
            self.leave_queue(cx, account);
        }
        self.duels.push(Duel::new(cx, duelists, footing));
    }

    fn spectate(&mut self, cx: &mut Context, account: AccountId, name: &Name) -> Result<(), Rejection> {
        let duelist = cx.players.online_named(name)?;
        let duel = self.duel_for(duelist).and_then(|duel| Some((duel.seat_of(duelist)?, duel)));
        let (seat, duel) = duel.ok_or_else(|| Rejection::NotDuelling(name.clone()))?;
        duel.admit_spectator(cx, account, seat)
    }
}

/// They are in a plaza, and nothing is about to take them out of it.
fn is_free(cx: &Context, parties: &Parties, account: AccountId) -> bool {
    let is_in_a_plaza = cx.players.of(account).is_some_and(|player| !player.is_at_a_duel);
    is_in_a_plaza && !parties.may_take_away(account) && !cx.is_draining
}
