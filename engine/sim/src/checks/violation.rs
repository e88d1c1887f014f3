//! All that the checkers can find wrong.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use coop_party::{ClaimId, Health, RewardId};

/// A player, as the scenario names them.
type Who = &'static str;
/// An enemy, with its zone.
type Label = String;
/// Each one's id, kind, HP and full HP.
pub(super) type Enemies = BTreeSet<(u32, String, u32, u32)>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Violation {
    // One owner for each zone.
    #[error("{0} and {1} both run one zone's enemies, and each was told to")]
    TwoOwnersAppointed(Who, Who),
    #[error("{0} and {1} both run one zone's enemies")]
    TwoOwners(Who, Who),
    #[error("nobody runs the enemies where {0} stands")]
    NoOwner(Who),
    #[error("{who} has the enemies {theirs:?}, but the owner has {owners:?}")]
    OtherEnemies { who: Who, theirs: Enemies, owners: Enemies },

    // Each hit counts once.
    #[error("{0} applied {1:?} twice")]
    ClaimAppliedTwice(Who, ClaimId),
    #[error("{who} landed {made} hits, but the owner applied {applied}")]
    ClaimsLost { who: Who, made: usize, applied: usize },
    #[error("enemy {enemy} has {hp:?} after hits of {dealt} in all")]
    WrongHp { enemy: Label, hp: Health, dealt: u64 },

    // Each enemy dies once, on every screen.
    #[error("enemy {enemy} died after hits of only {dealt}")]
    DiedTooSoon { enemy: Label, dealt: u64 },
    #[error("{0} saw enemy {1} die twice")]
    DiedTwice(Who, Label),
    #[error("{0} shows enemy {1} after its death")]
    ShownAfterDeath(Who, Label),
    #[error("{0} missed the death of enemy {1}")]
    DeathMissed(Who, Label),

    // Each reward is stored once.
    #[error("{who} stored {stored} rewards for {possible} kills and chests")]
    MoreRewardsThanSources { who: Who, stored: usize, possible: usize },
    #[error("{who} has {rewards} rewards for no kill, and {chests} chests were opened")]
    MoreRewardsThanChests { who: Who, rewards: usize, chests: usize },
    /// `counted` says how the other number came about, such as "was owed".
    #[error("{who} {counted} {expected} rewards but stored {stored}")]
    WrongRewardCount { who: Who, counted: &'static str, expected: usize, stored: usize },
    #[error("{0} was shown the death of enemy {1} and has no reward for it")]
    KillUnpaid(Who, Label),
    #[error("the party owed {0} a reward for enemy {1}, and has not paid it")]
    DebtUnpaid(Who, Label),
    #[error("{0} was owed reward {1} and has not stored it")]
    RewardNotStored(Who, RewardId),
    #[error("{who} was paid twice: {taken} rewards were taken where {new} were new")]
    PaidTwice { who: Who, taken: u64, new: u64 },
    #[error("{who} was not paid: {taken} rewards were taken where {new} were new")]
    NotPaid { who: Who, taken: u64, new: u64 },
    #[error("{who} has paid for {paid} runs, and should have for {expected:?}")]
    WrongFees { who: Who, paid: i64, expected: RangeInclusive<i64> },

    // After the faults there is one party.
    #[error("the founder is in no party")]
    FounderInNoParty,
    #[error("{0} is not in one party with {1}")]
    NotInOneParty(Who, Who),
    #[error("{0} is banned, and plays on in the party")]
    BannedPlaysOn(Who),
    #[error("a leader's request is still on its way")]
    RequestUnanswered,
    #[error("the party's links are not steady")]
    LinksUnsteady,

    /// What a game's own [audit](crate::Chaos::audit) has found.
    #[error("{0}")]
    OfTheGame(String),
}
