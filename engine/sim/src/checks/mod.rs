//! The checkers.

mod diary;
mod survival;
mod violation;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use coop_party::{ActorId, Event, InstanceId, Status, Time};
pub(crate) use diary::Diary;
pub use violation::Violation;

use self::diary::{EnemyId, Repeat};
use self::violation::Enemies;
use crate::SimGame;
use crate::player::Process;

/// What happens this soon after a game arrives, or this soon before it leaves, it may rightly miss.
const EDGE: Duration = Duration::from_secs(2);

/// A game that has had no frame for longer has stalled.
const FRAME: Duration = Duration::from_millis(100);
/// Word of a new owner reaches the old one within this long, even if it is lost several times.
const LONGEST_RIVALRY: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at {at:.3?}: {message}")]
pub struct Failure {
    pub at: Duration,
    pub message: String,
}

fn running<G>(players: &[Process<G>]) -> impl Iterator<Item = &Process<G>> + Clone {
    players.iter().filter(|player| player.next_frame.is_some() && *player.member.status() == Status::Seated)
}

/// What must never happen, however bad the network. The player at `index` has just had a frame. A party that has been
/// `upheaved` may have been two for a time.
pub(crate) fn always<G>(players: &mut [Process<G>], index: usize, now: Time, upheaved: bool) -> Result<(), Violation> {
    let player = &players[index];
    let name = players[index].setup.name;
    let others = || running(players).filter(|other| other.id != player.id);
    if let Some(repeat) = player.diary.repeat.filter(|_| !upheaved) {
        return Err(match repeat {
            Repeat::Claim(claim) => Violation::ClaimAppliedTwice(name, claim),
            Repeat::Death((instance, enemy)) => Violation::DiedTwice(name, instance.label(enemy)),
        });
    }
    if let Some(other) = others().find(|other| !other.diary.ownerships.is_disjoint(&player.diary.ownerships)) {
        return Err(Violation::TwoOwnersAppointed(name, other.setup.name));
    }
    let Some(instance) = player.diary.instance else {
        return Ok(());
    };
    let is_dead = |id| player.diary.deaths.contains_key(&(instance, id));
    if let Some(enemy) = player.diary.seen.enemies.iter().find(|enemy| !upheaved && is_dead(enemy.id)) {
        return Err(Violation::ShownAfterDeath(name, instance.label(enemy.id)));
    }
    let host_of = |it: &Process<G>| it.member.record().map(|record| record.host);
    // An owner who is cut off cannot know that the hub has chosen another.
    let owns = |it: &Process<G>| {
        let in_touch =
            now - it.last_frame < FRAME && !it.cut_off && !it.member.is_adrift() && host_of(it) == host_of(player);
        in_touch && it.diary.seen.runs_enemies && it.diary.instance == Some(instance)
    };
    let rival = others().find(|other| owns(other) && owns(player)).map(|other| other.setup.name);
    let diary = &mut players[index].diary;
    diary.rivalry = if rival.is_some() { diary.rivalry + diary.last_step.min(FRAME) } else { Duration::ZERO };
    match rival.filter(|_| diary.rivalry > LONGEST_RIVALRY) {
        Some(rival) => Err(Violation::TwoOwners(name, rival)),
        None => Ok(()),
    }
}

/// Each enemy has lost exactly what the hits on it add up to, so none was lost and none counted twice. It holds only
/// while no enemy is rescaled.
pub(crate) fn every_hit_once<G>(players: &[Process<G>]) -> Result<(), Violation> {
    let dealt = |enemy: &EnemyId| players.iter().filter_map(|it| it.diary.damage.get(enemy)).sum::<u64>();
    for diary in running(players).map(|player| &player.diary) {
        for (id, hp) in diary.seen.enemies.iter().filter_map(|enemy| Some(((diary.instance?, enemy.id), enemy.hp))) {
            if dealt(&id) != u64::from(hp.max - hp.now) {
                return Err(Violation::WrongHp { enemy: id.0.label(id.1), hp, dealt: dealt(&id) });
            }
        }
        let too_soon = |id: &&EnemyId| diary.max_hp.get(id).is_some_and(|&max| dealt(id) < max.into());
        if let Some(id) = diary.deaths.keys().find(too_soon) {
            return Err(Violation::DiedTooSoon { enemy: id.0.label(id.1), dealt: dealt(id) });
        }
    }
    Ok(())
}

/// What must hold once nothing new has happened for a while. A party that resumed may have `old_debts`.
pub(crate) fn once_settled<G: SimGame>(
    players: &[Process<G>],
    old_debts: bool,
    upheaved: bool,
) -> Result<(), Violation> {
    for player in running(players).filter(|it| !it.setup.spectates) {
        if let Some(owner) = owner_for(player, players)? {
            same_enemies(player, owner)?;
            if !upheaved && !is_run_from_next_door(player, players) {
                every_claim_applied(player, owner, players)?;
            }
        }
        if upheaved {
            survival::one_party(player, running(players))?;
            survival::no_reward_lost_or_doubled(player, players)?;
        } else {
            every_death(player, players)?;
            every_reward_once(player, players, old_debts)?;
        }
    }
    Ok(())
}

pub(crate) fn same_enemies_everywhere<G>(players: &[Process<G>]) -> Result<(), Violation> {
    for player in running(players) {
        if let Some(owner) = owner_for(player, players)? {
            same_enemies(player, owner)?;
        }
    }
    Ok(())
}

/// The game that a player's must agree with. There is none during a load.
fn owner_for<'a, G>(player: &Process<G>, players: &'a [Process<G>]) -> Result<Option<&'a Process<G>>, Violation> {
    if player.diary.instance.is_none() {
        return Ok(None);
    }
    let here = || running(players).filter(|it| it.diary.instance == player.diary.instance);
    // A game shows the checkers only the zone that it stands in, so those here are then compared with each other.
    let neighbour = || here().next().filter(|_| is_run_from_next_door(player, players));
    match here().find(|it| it.diary.seen.runs_enemies).or_else(neighbour) {
        Some(owner) => Ok(Some(owner)),
        None => Err(Violation::NoOwner(player.setup.name)),
    }
}

fn is_run_from_next_door<G>(player: &Process<G>, players: &[Process<G>]) -> bool {
    running(players).any(|it| it.diary.owns_beside.is_some() && it.diary.owns_beside == player.diary.instance)
}

fn same_enemies<G>(player: &Process<G>, owner: &Process<G>) -> Result<(), Violation> {
    let enemies = |it: &Process<G>| -> Enemies {
        it.diary.seen.enemies.iter().map(|enemy| (enemy.id.0, enemy.kind.clone(), enemy.hp.now, enemy.hp.max)).collect()
    };
    let theirs = enemies(player);
    let owners = enemies(owner);
    if theirs == owners { Ok(()) } else { Err(Violation::OtherEnemies { who: player.setup.name, theirs, owners }) }
}

/// The engine settles some claims itself at a hand-over, so this is only for a zone that has had one owner.
fn every_claim_applied<G>(player: &Process<G>, owner: &Process<G>, players: &[Process<G>]) -> Result<(), Violation> {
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
    let owners = players.iter().flat_map(|it| &it.diary.ownerships).filter(|(zone, _)| *zone == instance).count();
    if applied >= made || owners > 1 {
        Ok(())
    } else {
        Err(Violation::ClaimsLost { who: player.setup.name, made, applied })
    }
}

/// Whether a game was there at `at`. Just after its arrival, only an enemy that it had shown already counts.
fn witnessed(diary: &Diary, instance: InstanceId, at: Time, enemy: Option<ActorId>) -> bool {
    diary.stays.values().filter(|stay| stay.instance == instance).any(|stay| {
        let shown = enemy.is_some_and(|enemy| stay.shown.contains(&enemy));
        (shown || at >= stay.from + EDGE) && stay.to.is_none_or(|to| at + EDGE + diary.longest_frame <= to)
    })
}

/// When each thing first happened, in any game.
fn earliest<G, K: Copy + Ord>(players: &[Process<G>], of: impl Fn(&Diary) -> &BTreeMap<K, Time>) -> BTreeMap<K, Time> {
    let mut all = BTreeMap::new();
    for (&key, &at) in players.iter().flat_map(|player| of(&player.diary)) {
        all.entry(key).and_modify(|first: &mut Time| *first = at.min(*first)).or_insert(at);
    }
    all
}

fn every_death<G>(player: &Process<G>, players: &[Process<G>]) -> Result<(), Violation> {
    let missed = earliest(players, |diary| &diary.deaths).into_iter().find(|&(death, at)| {
        witnessed(&player.diary, death.0, at, Some(death.1)) && !player.diary.deaths.contains_key(&death)
    });
    missed
        .map_or(Ok(()), |((instance, enemy), _)| Err(Violation::DeathMissed(player.setup.name, instance.label(enemy))))
}

fn every_reward_once<G: SimGame>(
    player: &Process<G>,
    players: &[Process<G>],
    old_debts: bool,
) -> Result<(), Violation> {
    let who = player.setup.name;
    let diary = &player.diary;
    let stored = (player.game.rewards_stored() - diary.rewards_at_start) as usize;
    let announced = player.events.iter().filter(|event| matches!(event, Event::Reward { .. })).count();
    let bounties = earliest(players, |diary| &diary.bounties);
    let earned = bounties.iter().filter(|&(&((instance, _), _), &at)| witnessed(diary, instance, at, None)).count();
    let possible = bounties.len() + players.iter().flat_map(|it| &it.diary.treasures).collect::<BTreeSet<_>>().len();
    let owed = diary.rewards_ordered.len();
    // A player who starts with rewards may be owed some again, which they must not take twice.
    let exact = diary.rewards_at_start == 0;
    let wrong_count = |counted, expected| Err(Violation::WrongRewardCount { who, counted, expected, stored });
    if !old_debts && stored > possible {
        Err(Violation::MoreRewardsThanSources { who, stored, possible })
    } else if stored > owed || (exact && stored < owed) {
        wrong_count("was owed", owed)
    } else if stored < earned {
        wrong_count("earned", earned)
    } else if stored != announced {
        wrong_count("announced", announced)
    } else {
        Ok(())
    }
}
