//! The mod's features, each of which is on only if all that it rests on has been verified.

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::Function::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, EnumCount, VariantArray, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Capability {
    Base,
    SaveGuard,
    Commands,
    Puppets,
    Clones,
    PrivateHp,
    Enemies,
    Damage,
    Revive,
    Warps,
    Story,
    Achievements,
    Chests,
    Scenes,
    CoopLoad,
    Overlay,
    InfoBar,
}

impl Capability {
    /// Each comes after those that it needs.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    /// As in the settings.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn hooks(self) -> &'static [Function] {
        match self {
            Self::Base => &[ActorUpdate, RequestRoom, LoadDone, LoadDoneDirect, InputCollect],
            Self::Commands => &[CommandState, CommandRun, SummonRun, LimitState, LimitUsable],
            Self::Puppets => &[ChainMotion, FriendUpdate, FriendThink, ItemTrigger, CanHit, ApplyHit, AddStat],
            Self::Clones => &[
                ResolveMembers,
                SpawnRecord,
                PlayerMove,
                CommandMenuTick,
                CastRelease,
                PlayerRemoved,
                PlayerRemovedMethod,
            ],
            Self::Enemies => &[SpawnTask, GroupEmit, EnemyBrain, SetTarget, ChainMotion, AddStat],
            Self::Damage => &[ApplyHit, CanHit],
            Self::Revive => &[AddStat, ChainMotion, CanHit],
            Self::Warps => &[RoomReady],
            Self::Story => &[CommitLocation, SavePut, GroupFire],
            Self::Chests => &[ChestTake, SaveFlush],
            Self::SaveGuard | Self::PrivateHp | Self::Overlay | Self::InfoBar => &[],
            Self::Achievements | Self::Scenes | Self::CoopLoad => &[],
        }
    }

    pub fn calls(self) -> &'static [Function] {
        match self {
            Self::Commands => &[LimitRow],
            Self::Puppets => &[FindMotion, SetMotion],
            Self::Clones => &[ActorIsLive],
            Self::PrivateHp => &[StatusInit, StatusBuild, StatusRelease, PointerToHandle],
            Self::Enemies => &[
                SpawnRecordAt,
                SpawningBlocked,
                ObjectLoaded,
                FindMotion,
                SetMotion,
                HpBarLoss,
                HpBarGain,
                StartRemoval,
            ],
            Self::Damage => &[RecordAttacker],
            Self::Revive => &[SetInvulnerable, FindMotion, SetMotion],
            Self::InfoBar => &[InfoBar],
            Self::Scenes => &[CutsceneSkip],
            Self::CoopLoad => &[GameNew, SaveOpen],
            Self::Base | Self::SaveGuard | Self::Warps | Self::Overlay => &[],
            Self::Story | Self::Achievements | Self::Chests => &[],
        }
    }

    fn needs(self) -> &'static [Self] {
        match self {
            // These two leave the game's memory alone, and the overlay can say why the rest is off.
            Self::Base | Self::SaveGuard | Self::Overlay => &[],
            Self::Clones => &[Self::Commands, Self::Puppets],
            Self::PrivateHp => &[Self::Clones],
            Self::Damage => &[Self::Enemies],
            // A guest's way back to their own story is a warp.
            Self::Story => &[Self::Warps],
            Self::Chests => &[Self::Story],
            Self::CoopLoad => &[Self::Base, Self::SaveGuard],
            _ => &[Self::Base],
        }
    }
}

/// Which are off, and why. The default has all on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capabilities {
    off: BTreeMap<Capability, String>,
    /// The first that is off because the game is not exactly the one that the facts describe.
    pub(crate) altered: Option<Capability>,
    /// Their code is not known to be as published.
    pub(crate) unverified: Vec<Function>,
}

impl Capabilities {
    pub fn has(&self, capability: Capability) -> bool {
        !self.off.contains_key(&capability)
    }

    pub fn why_off(&self, capability: Capability) -> Option<&str> {
        self.off.get(&capability).map(String::as_str)
    }

    /// Turns it off, with all that need it. The first reason stands.
    pub fn turn_off(&mut self, capability: Capability, reason: &str) {
        self.off.entry(capability).or_insert_with(|| reason.into());
        for other in Capability::ALL {
            if let Some(needed) = other.needs().iter().find(|&&needed| !self.has(needed)) {
                self.off.entry(other).or_insert_with(|| format!("It needs {}, which is off.", needed.name()));
            }
        }
    }

    /// Why there can be no party, if so.
    pub fn obstacle(&self) -> Option<String> {
        let guard =
            || Some(format!("Without the save guard there is no party. {}", self.why_off(Capability::SaveGuard)?));
        self.why_off(Capability::Base)
            .map(|why| format!("Co-op is off, and solo play is untouched. {why}"))
            .or_else(guard)
    }
}
