//! What must hold after crashes and partitions, when a game may rightly have missed a death or a hit.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Violation;
use crate::SimGame;
use crate::party::key;
use crate::player::Process;

/// A process that is killed sooner after a death may take the last word of it along, if its hub is killed too.
const SAFE_AFTER: Duration = Duration::from_secs(12);

pub(super) fn one_party<'a, G: 'a>(
    player: &Process<G>,
    all: impl Iterator<Item = &'a Process<G>>,
) -> Result<(), Violation> {
    let name = player.setup.name;
    let record = player.member.record();
    for other in all {
        let seated = |record: &coop_party::PartyRecord| {
            record.members.iter().any(|it| it.connected && it.key == key(other.setup.key))
        };
        let same_hub = record.map(|it| it.host) == other.member.record().map(|it| it.host);
        if player.member.is_adrift() || !same_hub || !record.is_some_and(seated) {
            return Err(Violation::NotInOneParty(name, other.setup.name));
        }
    }
    Ok(())
}

/// Each kill that a hub has told any of a player's processes of is on their disk, and so is each reward that reached one.
pub(super) fn no_reward_lost_or_doubled<G: SimGame>(
    player: &Process<G>,
    players: &[Process<G>],
) -> Result<(), Violation> {
    let name = player.setup.name;
    let receipts = BTreeSet::from_iter(player.game.receipts());
    let stored = player.game.rewards_stored() as usize;
    if stored != receipts.len() {
        return Err(Violation::WrongRewardCount {
            who: name,
            counted: "has the ids of",
            expected: receipts.len(),
            stored,
        });
    }
    for life in players.iter().filter(|it| it.setup.key == player.setup.key) {
        let is_safe = |at| life.next_frame.is_some() || life.last_frame - at >= SAFE_AFTER;
        let told = life
            .diary
            .deaths_told
            .iter()
            .filter(|&(enemy, &at)| is_safe(at) && life.diary.bounties.contains_key(&(*enemy, false)));
        let mut kills = told.map(|(&(instance, enemy), _)| (instance, enemy));
        if let Some((instance, enemy)) = kills.find(|&(instance, enemy)| {
            !receipts.contains(&coop_party::kill_reward_id(instance, enemy, key(player.setup.key)))
        }) {
            return Err(Violation::KillUnpaid(name, instance.label(enemy)));
        }
    }
    match player.diary.rewards_ordered.iter().find(|id| !receipts.contains(id)) {
        Some(&id) => Err(Violation::RewardNotStored(name, id)),
        None => Ok(()),
    }
}
