//! Rewards and bills on their way to their players.
//!
//! A player whose game is shown a kill rewards themselves. The hub owes it to them as well, in case that game never
//! stores it, and to everyone whose seat is held.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use coop_ledger::Debt;

use super::Hub;
use crate::ids::Seats;
use crate::reward::Earner;
use crate::wire::ToMember;
use crate::{PlayerKey, PlaythroughId, Reward, RewardId, Seat, Time};

const REWARDS_PER_MESSAGE: usize = 256;
/// Nearly every debt is settled sooner, and never enters the stored party. Members remember the deeds behind them for
/// far longer, and tell the next hub.
const FRESH_FOR: Duration = Duration::from_millis(500);

/// The debts of the last moment to players who are connected, the oldest first.
#[derive(Default)]
pub(super) struct FreshDebts(VecDeque<(Time, Debt)>);

impl FreshDebts {
    fn owed_to(&self, key: PlayerKey) -> impl Iterator<Item = Reward> {
        self.0.iter().filter(move |(_, debt)| debt.recipient == key).map(|(_, debt)| debt.reward)
    }

    /// Takes out those that `which` picks, by their time and their contents.
    fn take(&mut self, which: impl Fn(Time, &Debt) -> bool) -> Vec<Debt> {
        let mut taken = Vec::new();
        self.0.retain(|(since, debt)| {
            let goes = which(*since, debt);
            if goes {
                taken.push(*debt);
            }
            !goes
        });
        taken
    }
}

impl Hub {
    /// How many rewards and bills no player has said are stored.
    pub fn debt_count(&self) -> usize {
        self.fresh_debts.0.len() + self.stored().debts().iter().len()
    }

    /// Each recipient earns their own, held seats too.
    pub(super) fn reward(&mut self, now: Time, to: Seats, reward_for: impl Fn(Earner) -> Reward) {
        let recipients = self.record.members.iter().filter(|member| to.has(member.seat));
        for earner in Vec::from_iter(recipients.map(|member| member.earner())) {
            let reward = reward_for(earner);
            self.fresh_debts.0.push_back((now, Debt { recipient: earner.key, reward }));
            self.send_rewards(earner.key, &[reward]);
        }
    }

    /// The run has been played, so its fee is due. The bill goes out ahead of the record that no longer asks for the hold.
    pub(super) fn bill_run(&mut self) {
        // Nobody has heard of a run that a server has yet to store.
        if self.writes.awaits_run() {
            self.waive_fee();
        }
        if let Some(payment) = self.record.run.as_mut().and_then(|run| run.payment.take()) {
            let bill = payment.bill();
            self.party.owe(bill);
            self.send_rewards(bill.recipient, &[bill.reward]);
        }
    }

    /// The run that is on costs nothing, and its payer gets back what they hold for it.
    pub(super) fn waive_fee(&mut self) {
        if let Some(run) = &mut self.record.run {
            run.payment = None;
        }
    }

    /// One who is put out of the party does not pay for the run that they miss.
    pub(crate) fn waive_fee_of(&mut self, player: PlayerKey) {
        if self.record.payment_by(player).is_some() {
            self.waive_fee();
        }
    }

    pub(super) fn send_all_owed(&mut self, key: PlayerKey) {
        let owed = Vec::from_iter(self.stored().debts().owed_to(key).chain(self.fresh_debts.owed_to(key)));
        self.send_rewards(key, &owed);
    }

    pub(super) fn send_rewards(&mut self, key: PlayerKey, rewards: &[Reward]) {
        for batch in rewards.chunks(REWARDS_PER_MESSAGE) {
            self.broadcast(&ToMember::Owed(batch.to_vec()), |member| member.key == key);
        }
    }

    pub(super) fn settle_debts(&mut self, key: PlayerKey, stored: Vec<RewardId>) {
        let stored = BTreeSet::from_iter(stored);
        self.fresh_debts.take(|_, debt| debt.recipient == key && stored.contains(&debt.reward.id));
        self.party.settle(key, &stored);
    }

    /// Enters in the stored party those that have waited too long, and those whose player has gone.
    pub(super) fn keep_late_debts(&mut self, now: Time) {
        let record = &self.record;
        let is_away = |key| record.connected().all(|member| member.key != key);
        for debt in self.fresh_debts.take(|since, debt| now - since >= FRESH_FOR || is_away(debt.recipient)) {
            self.party.owe(debt);
        }
    }

    pub(super) fn keep_all_debts(&mut self) {
        for debt in self.fresh_debts.take(|_, _| true) {
            self.party.owe(debt);
        }
    }

    /// What a player earns from now on belongs to this playthrough.
    pub(super) fn note_playthrough(&mut self, now: Time, seat: Seat, playthrough: PlaythroughId) {
        let Some(member) = self.record.member_mut(seat) else {
            return;
        };
        let is_another = member.playthrough.replace(playthrough).is_some_and(|last| last != playthrough);
        if is_another && self.allowances.entry(member.key).or_default().may_show_line(now) {
            let news =
                format!("{} has loaded another playthrough. What the last one earned waits for it.", member.name);
            self.announce(news);
        }
    }
}
