//! The mod's features, each of which is on only if all that it rests on has been verified.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use strum::{EnumCount, EnumMessage, IntoStaticStr, VariantArray};

use crate::Function;
use crate::verify::Code;

/// Each has its title for players.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, EnumCount, VariantArray, IntoStaticStr, EnumMessage,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Capability {
    #[strum(message = "the basics")]
    Base,
    #[strum(message = "the save guard")]
    SaveGuard,
    #[strum(message = "the title screen")]
    TitleScreen,
    #[strum(message = "room for effects")]
    EffectPool,
    #[strum(message = "the command menu")]
    Commands,
    #[strum(message = "friends' movement")]
    Puppets,
    #[strum(message = "smooth movement")]
    Momentum,
    #[strum(message = "friends as Sora")]
    Clones,
    #[strum(message = "a body for a friend")]
    Bodies,
    #[strum(message = "a second friend's body")]
    SecondBody,
    #[strum(message = "hiding spare bodies")]
    Hiding,
    #[strum(message = "Roxas")]
    Roxas,
    #[strum(message = "Riku")]
    Riku,
    #[strum(message = "friends' own HP")]
    PrivateHp,
    #[strum(message = "friends' attacks")]
    Attacks,
    #[strum(message = "the main menu")]
    Menus,
    #[strum(message = "a friend's Keyblade")]
    Keyblades,
    #[strum(message = "a second friend's Keyblade")]
    SecondKeyblade,
    #[strum(message = "friends' spells")]
    Spells,
    #[strum(message = "healing friends")]
    Healing,
    #[strum(message = "the party gauges")]
    Gauges,
    #[strum(message = "Drive Forms")]
    Forms,
    #[strum(message = "Summons")]
    Summons,
    #[strum(message = "Limits")]
    Limits,
    #[strum(message = "shared enemies")]
    Enemies,
    #[strum(message = "damage")]
    Damage,
    #[strum(message = "reviving")]
    Revive,
    #[strum(message = "travel")]
    Warps,
    #[strum(message = "bosses")]
    Bosses,
    #[strum(message = "forced fights")]
    Missions,
    #[strum(message = "friends' hits")]
    WholeHits,
    #[strum(message = "guarding as a guest")]
    Strikes,
    #[strum(message = "enemies' effects")]
    ScriptCalls,
    #[strum(message = "grabs")]
    Grabs,
    #[strum(message = "bosses going for guests")]
    BossAim,
    #[strum(message = "reaction commands")]
    Reactions,
    #[strum(message = "the host's story")]
    Story,
    #[strum(message = "holding achievements back")]
    Achievements,
    #[strum(message = "the battle level")]
    BattleLevel,
    #[strum(message = "the host's companions")]
    PartyRow,
    #[strum(message = "chests")]
    Chests,
    #[strum(message = "the story's rewards")]
    Gifts,
    #[strum(message = "cutscenes")]
    Scenes,
    #[strum(message = "starting scenes together")]
    SceneStarts,
    #[strum(message = "a friend in cutscenes")]
    Twins,
    #[strum(message = "a second friend in cutscenes")]
    SecondTwin,
    #[strum(message = "the shared pause")]
    Pause,
    #[strum(message = "loading co-op saves")]
    CoopLoad,
    #[strum(message = "the overlay")]
    Overlay,
    #[strum(message = "the information bar")]
    InfoBar,
}

impl Capability {
    /// Each comes after those that it needs.
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.as_array().unwrap();

    /// As in the settings.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// In a player's words, for the middle of a sentence.
    pub fn title(self) -> &'static str {
        self.get_message().unwrap_or(self.name())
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
