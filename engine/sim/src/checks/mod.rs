//! The checkers.

mod diary;

use std::collections::BTreeSet;
use std::time::Duration;

use coop_core::{Event, InstanceId, Status, Time};
pub(crate) use diary::Diary;

use crate::SimGame;
use crate::player::Process;

/// What happens this soon after a game arrives, or this soon before it leaves, it may rightly miss.
const EDGE: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at {at:.3?}: {message}")]
pub struct Failure {
    pub at: Duration,
    pub message: String,
}

fn running<G>(players: &[Process<G>]) -> impl Iterator<Item = &Process<G>> + Clone {
    players.iter().filter(|player| player.next_frame.is_some() && *player.member.status() == Status::Seated)
}

/// What must never happen, however bad the network.
pub(crate) fn always<G>(players: &[Process<G>]) -> Result<(), String> {
    for (index, player) in running(players).enumerate() {
        let (name, diary) = (player.setup.name, &player.diary);
        if let Some(repeat) = &diary.repeat {
            return Err(format!("{name} {repeat}"));
        }
        let Some(instance) = diary.instance else {
            continue;
        };
        if let Some(enemy) = diary.seen.enemies.iter().find(|enemy| diary.deaths.contains_key(&(instance, enemy.id))) {
            return Err(format!("{name} shows enemy {} after its death", instance.label(enemy.id)));
        }
        let owns = |it: &&Process<G>| it.diary.seen.runs_enemies && it.diary.instance == Some(instance);
        if let Some(other) = running(players).skip(index + 1).find(owns).filter(|_| owns(&player)) {
            return Err(format!("{name} and {} both run one zone's enemies", other.setup.name));
        }
    }
    Ok(())
}

/// What must hold once nothing new has happened for a while. A party that resumed may have `old_debts`.
pub(crate) fn once_settled<G: SimGame>(players: &[Process<G>], old_debts: bool) -> Result<(), String> {
    for player in running(players) {
        let owner =
            running(players).find(|it| it.diary.seen.runs_enemies && it.diary.instance == player.diary.instance);
        if player.diary.instance.is_some() {
            let owner = owner.ok_or_else(|| format!("nobody runs the enemies where {} stands", player.setup.name))?;
            same_enemies(player, owner)?;
            every_claim_applied(player, owner)?;
        }
        every_death(player, players)?;
        every_reward_once(player, players, old_debts)?;
    }
    Ok(())
}

fn same_enemies<G>(player: &Process<G>, owner: &Process<G>) -> Result<(), String> {
    let enemies = |it: &Process<G>| -> BTreeSet<_> {
        it.diary.seen.enemies.iter().map(|enemy| (enemy.id.0, enemy.kind.clone(), enemy.hp.now, enemy.hp.max)).collect()
    };
    let (ours, theirs) = (enemies(player), enemies(owner));
    match ours == theirs {
        true => Ok(()),
        false => Err(format!("{} has the enemies {ours:?}, but the owner has {theirs:?}", player.setup.name)),
    }
}

fn every_claim_applied<G>(player: &Process<G>, owner: &Process<G>) -> Result<(), String> {
    let Some((instance, me)) = player.diary.instance.zip(player.member.me()) else {
        return Ok(());
    };
    let made = player.diary.claims_made.get(&instance).copied().unwrap_or(0);
    let applied = owner
        .diary
        .claims_applied
        .iter()
        .filter(|(zone, claim)| *zone == instance && claim.attacker == me.seat)
        .count();
    // An earlier player in the same seat can only add to what was applied.
    match applied >= made {
        true => Ok(()),
        false => Err(format!("{} landed {made} hits, but the owner applied {applied}", player.setup.name)),
    }
}

/// Whether a game was there at `at`. Just after its arrival, only what it had `shown` already counts.
fn witnessed(diary: &Diary, instance: InstanceId, at: Time, shown: bool) -> bool {
    let still_here = diary.instance == Some(instance);
    diary
        .stays
        .get(&instance)
        .is_some_and(|&(from, to)| (shown || at >= from + EDGE) && (still_here || at + EDGE <= to))
}

fn every_death<G>(player: &Process<G>, players: &[Process<G>]) -> Result<(), String> {
    let mut deaths = players.iter().flat_map(|other| &other.diary.deaths);
    let missed = deaths.find(|&(death, &at)| {
        witnessed(&player.diary, death.0, at, player.diary.shown.contains(death))
            && !player.diary.deaths.contains_key(death)
    });
    missed.map_or(Ok(()), |((instance, enemy), _)| {
        Err(format!("{} missed the death of enemy {}", player.setup.name, instance.label(*enemy)))
    })
}

fn every_reward_once<G: SimGame>(player: &Process<G>, players: &[Process<G>], old_debts: bool) -> Result<(), String> {
    let (name, diary) = (player.setup.name, &player.diary);
    let stored = (player.game.rewards_stored() - diary.rewards_at_start) as usize;
    let announced = player.events.iter().filter(|event| matches!(event, Event::Reward { .. })).count();
    let bounties = || players.iter().flat_map(|other| &other.diary.bounties);
    let earned = bounties().filter(|&&(instance, at)| witnessed(diary, instance, at, false)).count();
    let owed = diary.rewards_ordered.len();
    // A player who starts with rewards may be owed some again, which they must not take twice.
    let exact = diary.rewards_at_start == 0;
    if !old_debts && stored > bounties().count() {
        Err(format!("{name} stored {stored} rewards for {} kills and chests", bounties().count()))
    } else if stored > owed || (exact && stored < owed) {
        Err(format!("{name} was owed {owed} rewards but stored {stored}"))
    } else if stored < earned {
        Err(format!("{name} earned {earned} rewards but stored {stored}"))
    } else if stored != announced {
        Err(format!("{name} stored {stored} rewards but announced {announced}"))
    } else {
        Ok(())
    }
}
