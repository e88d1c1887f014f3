//! The mod's features, each of which is on only if all that it rests on has been verified.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use strum::{EnumCount, IntoStaticStr, VariantArray};

use crate::Function;
use crate::verify::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, EnumCount, VariantArray, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Capability {
    Base,
    SaveGuard,
    TitleScreen,
    EffectPool,
    Commands,
    Puppets,
    Momentum,
    Clones,
    Bodies,
    SecondBody,
    Hiding,
    Roxas,
    Riku,
    PrivateHp,
    Attacks,
    Menus,
    Keyblades,
    SecondKeyblade,
    Spells,
    Healing,
    Gauges,
    Forms,
    Summons,
    Limits,
    Enemies,
    Damage,
    Revive,
    Warps,
    Bosses,
    Missions,
    WholeHits,
    Strikes,
    ScriptCalls,
    Grabs,
    BossAim,
    Reactions,
    Story,
    Achievements,
    BattleLevel,
    PartyRow,
    Chests,
    Gifts,
    Scenes,
    SceneStarts,
    Twins,
    SecondTwin,
    Pause,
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

    /// Those of the game's that it hooks or calls.
    pub fn functions(self) -> Vec<Function> {
        crate::features::build(&mut Capabilities::default()).functions_of(self)
    }

    pub(crate) fn mask_of(capabilities: impl Iterator<Item = Self>) -> u64 {
        const { assert!(Self::COUNT <= u64::BITS as usize) };
        capabilities.fold(0, |mask, it| mask | 1 << it as u32)
    }

    pub(crate) fn all_in(mask: u64) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |&it| mask & 1 << it as u32 != 0)
    }

    pub(crate) fn needs(self) -> &'static [Self] {
        match self {
            // These two leave the game's memory alone, and the overlay can say why the rest is off.
            Self::Base | Self::SaveGuard | Self::Overlay => &[],
            Self::Clones => &[Self::Commands, Self::Puppets],
            Self::Bodies | Self::Hiding | Self::PrivateHp | Self::Menus => &[Self::Clones],
            // Each swing has a trail.
            Self::Attacks => &[Self::Clones, Self::EffectPool],
            Self::Forms | Self::Summons | Self::Limits => &[Self::Clones],
            Self::SecondBody | Self::Roxas => &[Self::Bodies],
            Self::Riku | Self::Healing | Self::Gauges => &[Self::Puppets],
            Self::Keyblades => &[Self::Menus],
            Self::SecondKeyblade => &[Self::Keyblades],
            // A spell's release spends MP from its caster's record.
            Self::Spells => &[Self::PrivateHp, Self::EffectPool],
            Self::SecondTwin => &[Self::Twins],
            Self::Damage => &[Self::Enemies],
            Self::Bosses | Self::WholeHits | Self::Strikes => &[Self::Damage],
            // A guest who has missed an ending is fetched by a warp.
            Self::Missions => &[Self::Enemies, Self::Warps],
            Self::ScriptCalls => &[Self::Bosses, Self::EffectPool],
            Self::Grabs => &[Self::Bosses, Self::Clones],
            Self::BossAim => &[Self::Grabs],
            Self::Reactions => &[Self::BossAim],
            Self::SceneStarts => &[Self::Story, Self::Scenes],
            // A guest's way back to their own story is a warp.
            Self::Story => &[Self::Warps],
            Self::BattleLevel | Self::PartyRow | Self::Chests | Self::Gifts => &[Self::Story],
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
    pub(crate) code: Code,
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
        if let Some(why) = self.why_off(Capability::Base) {
            return Some(format!("Co-op is off, and solo play is untouched. {why}"));
        }
        self.why_off(Capability::SaveGuard).map(|why| format!("Without the save guard there is no party. {why}"))
    }
}

/// Those that are on, for the hooks to ask many times a frame.
#[derive(Default)]
pub(crate) struct Switches(AtomicU64);

impl Switches {
    pub(crate) fn follow(&self, capabilities: &Capabilities) {
        let on = Capability::ALL.into_iter().filter(|&it| capabilities.has(it));
        self.0.store(Capability::mask_of(on), Ordering::Relaxed);
    }

    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.0.load(Ordering::Relaxed) & 1 << capability as u32 != 0
    }
}
