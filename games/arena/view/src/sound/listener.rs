//! What there is to hear: it compares each frame's world with the last.

use arena_coop::Ping;
use arena_game::{Effect, EffectKind, Find, HeroId, Place, Rarity, Spell, ThingId, World};
use coop_client::Event;
use glam::Vec3;

use super::cue::Cue;
use super::music::Piece;

/// An enemy this near brings the music of a fight, in a place that has quiet parts.
const DANGER_RANGE: f32 = 1300.0;

/// What has been heard already.
#[derive(Default)]
pub(super) struct Listener {
    effects: Vec<Effect>,
    /// Each with its count of swings, or of blows.
    wind_ups: Vec<(ThingId, u8)>,
    blows: Vec<(HeroId, u8)>,
    pings: Vec<Ping>,
}

impl Listener {
    /// What has begun since the last call, and where.
    pub(super) fn listen(&mut self, world: &World, pings: &[Ping]) -> Vec<(Cue, Vec3)> {
        let mut heard = Vec::new();
        let effects = Vec::from_iter(world.stages().flat_map(|stage| stage.effects.iter().copied()));
        for effect in &effects {
            let is_same = |old: &Effect| old.kind == effect.kind && old.position == effect.position;
            if !self.effects.iter().any(|old| is_same(old) && old.age <= effect.age) {
                heard.extend(cue_of(effect.kind).map(|cue| (cue, effect.position)));
            }
        }
        self.effects = effects;

        let earlier = std::mem::take(&mut self.wind_ups);
        for enemy in world.stages().flat_map(|stage| &stage.enemies).filter(|enemy| enemy.threat().is_some()) {
            self.wind_ups.push((enemy.id, enemy.swing));
            if !earlier.contains(&(enemy.id, enemy.swing)) {
                heard.push((Cue::Warning, enemy.position));
            }
        }

        let earlier = std::mem::take(&mut self.blows);
        for hero in &world.heroes {
            let cue = match hero.motion.spell() {
                Some(Spell::Fire) => Cue::Fire,
                None if hero.motion.combo_step() > 0 => Cue::Swing,
                _ => continue,
            };
            self.blows.push((hero.id, hero.action));
            if !earlier.contains(&(hero.id, hero.action)) {
                heard.push((cue, hero.position));
            }
        }

        for ping in pings {
            if !self.pings.iter().any(|old| old.seat == ping.seat && old.age <= ping.age) {
                heard.push((Cue::Ping, ping.position));
            }
        }
        self.pings = pings.to_vec();
        heard
    }
}

fn cue_of(effect: EffectKind) -> Option<Cue> {
    Some(match effect {
        EffectKind::Damage { heavy: false, .. } => Cue::Hit,
        EffectKind::Damage { heavy: true, .. } => Cue::HeavyHit,
        EffectKind::Hurt(_) => Cue::Hurt,
        EffectKind::Blocked => Cue::Blocked,
        EffectKind::Death { .. } => Cue::Death,
        EffectKind::Burst => Cue::Fire,
        EffectKind::Thunder { .. } => Cue::Thunder,
        EffectKind::HealingWave { .. } => Cue::Heal,
        EffectKind::Frost { .. } => Cue::Frost,
        EffectKind::Lance { .. } => Cue::Lance,
        EffectKind::Impact { .. } => Cue::Meteor,
        EffectKind::Found(Find::Item(item)) if item.rarity > Rarity::Common => Cue::RareLoot,
        EffectKind::Found(Find::Shard) | EffectKind::Treasure => Cue::RareLoot,
        EffectKind::Found(_) => Cue::Loot,
        EffectKind::Healed(_) | EffectKind::Sigil(_) => return None,
    })
}

pub(super) fn cue_of_event(event: &Event) -> Option<Cue> {
    match event {
        Event::EncounterCleared { .. } => Some(Cue::Victory),
        Event::Wiped => Some(Cue::Defeat),
        Event::MemberJoined { .. } | Event::Chat { .. } | Event::Proposal { .. } | Event::Invited { .. } => {
            Some(Cue::Message)
        }
        _ => None,
    }
}

pub(super) fn piece_for(world: &World) -> Piece {
    let place = world.stage.destination.place;
    let enemies = || world.stages().flat_map(|stage| &stage.enemies);
    let is_on_a_run = (place.is_run() || place == Place::Ring) && !world.stage.progress.cleared;
    if enemies().any(|enemy| enemy.kind.is_boss()) {
        Piece::Boss
    } else if is_on_a_run || enemies().any(|enemy| enemy.gap_to(world.heroes[0].position) < DANGER_RANGE) {
        Piece::Fight
    } else {
        Piece::Hideout
    }
}
