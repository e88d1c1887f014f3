//! The hub's end: sending what is owed, and storing it if it stays owed.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_ledger::{Debt, PlaythroughId, Reward, RewardId};
use coop_wire::{PlayerKey, Time};

use super::Earner;
use crate::context::HubContext;
use crate::ids::{Seat, Seats};
use crate::message::ToMember;
use crate::reasons::Notice;
use crate::storage::Storage;

pub const REWARDS_PER_MESSAGE: usize = 256;
/// Nearly every debt is settled sooner, and never enters the stored party. Members remember the deaths behind them for
/// far longer, and tell the next hub.
const FRESH_FOR: Duration = Duration::from_millis(500);

/// The debts of the last moment, each with when it was made. The oldest is first.
#[derive(Default)]
pub(crate) struct FreshDebts(Vec<(Time, Debt)>);

impl FreshDebts {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Each of `earners` is owed a reward of their own, held seats too.
    pub(crate) fn owe(&mut self, cx: &mut HubContext, earners: Seats, reward_for: impl Fn(Earner) -> Reward) {
        for seat in earners.iter() {
            let Some(member) = cx.record.member(seat) else {
                continue;
            };
            let reward = reward_for(Earner { key: member.key, playthrough: member.playthrough });
            let debt = Debt { recipient: member.key, reward };
            self.0.push((cx.now, debt));
            send_rewards(cx, debt.recipient, &[reward]);
        }
    }

    /// For a player who has just sat down.
    pub(crate) fn send_all_owed(&self, cx: &mut HubContext, storage: &Storage, player: PlayerKey) {
        let mut owed = Vec::from_iter(storage.party().debts().owed_to(player));
        owed.extend(self.0.iter().filter(|(_, debt)| debt.recipient == player).map(|(_, debt)| debt.reward));
        send_rewards(cx, player, &owed);
    }

    /// `player` has these on disk.
    pub(crate) fn settle(&mut self, storage: &mut Storage, player: PlayerKey, stored: Vec<RewardId>) {
        let stored = BTreeSet::from_iter(stored);
        self.0.retain(|(_, debt)| debt.recipient != player || !stored.contains(&debt.reward.id));
        storage.edit().settle(player, &stored);
    }

    /// Enters in the stored party those that have waited too long, and those whose player has gone.
    pub(crate) fn store_late(&mut self, cx: &HubContext, storage: &mut Storage) {
        let is_late =
            |(since, debt): &mut (Time, Debt)| cx.now - *since >= FRESH_FOR || !cx.record.is_connected(debt.recipient);
        for (_, debt) in self.0.extract_if(.., is_late) {
            storage.edit().owe(debt);
        }
    }

    pub(crate) fn store_all(&mut self, storage: &mut Storage) {
        for (_, debt) in self.0.drain(..) {
            storage.edit().owe(debt);
        }
    }
}

/// Sends each to its recipient, if they are here.
pub(crate) fn send_debts(cx: &mut HubContext, debts: &[Debt]) {
    let mut by_recipient = BTreeMap::<_, Vec<_>>::new();
    for debt in debts {
        by_recipient.entry(debt.recipient).or_default().push(debt.reward);
    }
    for (recipient, rewards) in by_recipient {
        send_rewards(cx, recipient, &rewards);
    }
}

/// What a player earns from now on belongs to this playthrough. Returns what the party should hear of that.
pub(crate) fn note_playthrough(cx: &mut HubContext, seat: Seat, playthrough: PlaythroughId) -> Option<Notice> {
    let member = cx.member_mut(seat);
    let last = member.playthrough.replace(playthrough)?;
    (last != playthrough).then(|| Notice::AnotherPlaythrough(member.name.clone()))
}

fn send_rewards(cx: &mut HubContext, recipient: PlayerKey, rewards: &[Reward]) {
    for batch in rewards.chunks(REWARDS_PER_MESSAGE) {
        cx.send_to_players(&ToMember::Owed(batch.to_vec()), |member| member.key == recipient);
    }
}
