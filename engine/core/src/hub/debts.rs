//! Rewards and bills on their way into the ledger, to their players, and to the members who keep a copy.

use super::{Hub, HubOutput};
use crate::charter::Debt;
use crate::ids::Seats;
use crate::wire::{self, ToMember};
use crate::{PlayerKey, Reward, Seat, Term, Time, UnixTime};

const REWARDS_PER_MESSAGE: usize = 256;

impl Hub {
    /// Each recipient earns their own, held seats too.
    pub(super) fn reward(&mut self, now: Time, to: Seats, reward_for: impl Fn(PlayerKey) -> Reward) {
        let recipients = self.record.members.iter().filter(|member| to.has(member.seat));
        for recipient in Vec::from_iter(recipients.map(|member| member.key)) {
            let reward = reward_for(recipient);
            if self.ledger.owe(Some(now), Debt { recipient, reward }) {
                self.send_owed(recipient, |owed| owed.id == reward.id);
            }
        }
    }

    pub(super) fn send_bill(&mut self, now: Time) {
        if let Some((_, payer)) = self.unsent_bill.take_if(|&mut (due, _)| now >= due || self.record.run.is_none()) {
            self.send_owed(payer, |reward| reward.bill);
        }
    }

    pub(super) fn send_owed(&mut self, key: PlayerKey, which: impl Fn(&Reward) -> bool) {
        for batch in Vec::from_iter(self.ledger.owed_to(key).filter(which)).chunks(REWARDS_PER_MESSAGE) {
            self.broadcast(&ToMember::Owed(batch.to_vec()), |member| member.key == key);
        }
    }

    /// Unites a member's copy of the debts with this hub's. One that was settled meanwhile is turned down by its receipt.
    pub(super) fn take_debts(&mut self, now: Time, seat: Seat, term: u32, debts: Vec<Debt>) {
        // Only one who may have run a hub of this party is believed, and only on arriving. A server needs no reminding.
        let link = self.links.values().find(|link| link.seat == Some(seat));
        let (last, believed) =
            (debts.is_empty(), link.is_some_and(|it| it.returns && !it.keeps_a_copy) && !self.record.dedicated);
        let (mut new, today) = (debts, self.date(now));
        new.iter_mut().for_each(|debt| debt.reward.earned = debt.reward.earned.min(today));
        // A false bill costs its payer at most a fee that they had offered, as a vault pays only for what it has held.
        new.retain(|it| believed && self.ledger.owe(None, it.clone()));
        self.ledger.expire(self.date(now));
        for key in Vec::from_iter(self.record.connected().map(|member| member.key)) {
            self.send_owed(key, |reward| new.iter().any(|debt| debt.reward.id == reward.id));
        }
        if term > self.ledger.term() && !self.record.dedicated {
            self.ledger.outlast(term);
            self.record.term = Term::new(self.ledger.term(), self.config.key, self.config.boot);
        }
        // Only now can the member's copy be replaced with nothing lost.
        if last {
            self.links.values_mut().filter(|link| link.seat == Some(seat)).for_each(|link| link.keeps_a_copy = true);
            self.send(seat, &ToMember::Charter(self.ledger.copy()));
        }
    }

    pub(super) fn share_charter(&mut self, now: Option<Time>) {
        if self.ledger.take_copy_changed(now) {
            let packet = wire::encode(&ToMember::Charter(self.ledger.copy()));
            let keepers = self.links.iter().filter(|(_, link)| link.keeps_a_copy);
            self.output.extend(keepers.map(|(&id, _)| HubOutput::Send(id, packet.clone())));
        }
    }

    pub(super) fn date(&self, now: Time) -> UnixTime {
        UnixTime(self.config.date.0 + now.0.as_secs())
    }
}
