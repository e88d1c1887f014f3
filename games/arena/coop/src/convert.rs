//! The arena's values as the engine carries them. All that comes back is checked.

use std::f32::consts::TAU;

use arena_game as game;
use arena_game::{
    Blow, Buttons, Character, Chest, Chests, Destination, EnemyKind, EnemyMotion, Gear, Hero, HeroId, HeroMotion, Item,
    ItemKind, MAX_TIER, Mark, Move, Orb, Place, Profile, Progress, Rarity, Spell, Story, Strike, ThingId, Volley,
};
use coop_client::{
    ActorId, AttackData, Avatar, Blob, Checkpoint, ChestId, Enemy, Health, Hit, Loadout, Location, Pose, Projectile,
    Seat, Vec3,
};

pub(crate) const GHOST: HeroId = HeroId(u8::MAX);
const ENRAGED: u16 = 1 << 8;

pub(crate) fn hero_id(seat: Seat) -> HeroId {
    HeroId(seat.index() as u8)
}

pub(crate) fn seat(id: HeroId) -> Option<Seat> {
    (id != GHOST).then(|| id.0.into())
}

pub(crate) fn location(to: Destination) -> Location {
    let place = to.place as u8;
    let tier = to.tier;
    let [a, b, c, d] = to.seed.to_le_bytes();
    let zone = if to.place == Place::Cavern { Blob::new([place, tier, a, b, c, d]) } else { Blob::new([place, tier]) };
    let mut location = Location::new(zone);
    location.entrance = to.from.map_or(0, |from| from as u8 + 1);
    location.boss = to.place.is_run() || to.place == Place::Sanctum;
    location
}

/// A cavern has no seed until the hub adds one.
pub(crate) fn proposal(place: Place, tier: u8) -> Location {
    let mut location = location(place.into());
    location.zone = Blob::new([place as u8, tier]);
    location
}

pub fn destination(location: Location) -> Option<Destination> {
    let &[place, tier @ 1..=MAX_TIER, ref seed @ ..] = location.zone.bytes() else {
        return None;
    };
    let known = |index: u8| Place::ALL.get(usize::from(index)).copied();
    // Only runs have tiers. A second meadow would not be the one at the end of the passage.
    let place = known(place).filter(|&place| tier == 1 || place.is_run())?;
    let seed = match seed.try_into() {
        Ok(seed) if place == Place::Cavern => u32::from_le_bytes(seed),
        _ => seed.is_empty().then_some(0)?,
    };
    Some(Destination { place, tier, seed, from: location.entrance.checked_sub(1).and_then(known) })
}

pub(crate) fn name_of(location: Location) -> Option<String> {
    destination(location).map(|to| to.place.name().into())
}

pub(crate) fn story_bytes(story: Story) -> [u8; 3] {
    [story.beacon_lit.into(), story.warden_met.into(), story.opened.0]
}

pub(crate) fn story(bytes: &[u8]) -> Story {
    let [beacon_lit, warden_met, opened] = bytes.first_chunk().copied().unwrap_or([0; 3]);
    Story { beacon_lit: beacon_lit != 0, warden_met: warden_met != 0, opened: Chests(opened) }
}

pub(crate) fn chest(id: ChestId) -> Option<Chest> {
    Chest::ALL.get(usize::from(id.0)).copied()
}

pub(crate) fn checkpoint(progress: Progress) -> Checkpoint {
    Blob::new([progress.wave, progress.chest_open.into(), progress.cleared.into()])
}

pub(crate) fn progress(checkpoint: Checkpoint) -> Option<Progress> {
    let &[wave, chest_open, cleared] = checkpoint.bytes() else {
        return checkpoint.bytes().is_empty().then(Progress::default);
    };
    Some(Progress { wave: wave.min(game::WAVES.max(game::ROUNDS)), chest_open: chest_open != 0, cleared: cleared != 0 })
}

/// The character that a player brings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kit {
    pub level: u8,
    pub gear: Gear,
}

pub(crate) fn loadout(profile: &Profile) -> Loadout {
    let gear = profile.gear();
    let mut ranks = ItemKind::all().map(|kind| gear.of(kind).map_or(0, |rarity| rarity as u8 + 1));
    Blob::new::<{ 1 + ItemKind::COUNT }>(std::array::from_fn(|index| {
        if index == 0 { profile.level() as u8 } else { ranks.next().unwrap_or(0) }
    }))
}

pub fn kit(loadout: Loadout) -> Kit {
    let (&level, ranks) = loadout.bytes().split_first().unwrap_or((&1, &[]));
    let item =
        |(kind, &rank): (_, &u8)| Some(Item { kind, rarity: *Rarity::ALL.get(usize::from(rank).checked_sub(1)?)? });
    Kit { level, gear: ItemKind::all().zip(ranks).filter_map(item).collect() }
}

/// Only a realm's referee needs the `strike`.
pub(crate) fn hit(enemy: ThingId, blow: Blow, strike: Option<Strike>) -> Hit {
    let direction = (blow.direction.rem_euclid(TAU) / TAU * 255.0) as u8;
    let heavy = blow.heavy.into();
    let mut hit = Hit::new(ActorId(enemy.0), blow.damage);
    hit.data = match strike {
        Some(Strike { kind, from, aim }) => {
            let kind = Move::all().take_while(|&other| other != kind).count() as u8;
            let [[a, b], [c, d], [e, f], [g, h]] =
                [from.x, from.z, aim.x, aim.z].map(|at| (at.round() as i16).to_le_bytes());
            AttackData::new([direction, heavy, kind, a, b, c, d, e, f, g, h])
        }
        None => AttackData::new([direction, heavy]),
    };
    hit
}

pub(crate) fn strike(hit: Hit) -> Option<Strike> {
    let &[_, _, kind, a, b, c, d, e, f, g, h] = hit.data.bytes() else {
        return None;
    };
    let [from_x, from_z, aim_x, aim_z] =
        [[a, b], [c, d], [e, f], [g, h]].map(|bytes| f32::from(i16::from_le_bytes(bytes)));
    Some(Strike {
        kind: Move::all().nth(kind.into())?,
        from: Vec3::new(from_x, 0.0, from_z),
        aim: Vec3::new(aim_x, 0.0, aim_z),
    })
}

pub(crate) fn blow(hit: Hit) -> Blow {
    let [direction, heavy] = hit.data.bytes().first_chunk().copied().unwrap_or([0; 2]);
    Blow { damage: hit.damage, direction: f32::from(direction) * TAU / 255.0, heavy: heavy != 0 }
}

pub(crate) fn enemy_kind(kind: u32) -> Option<EnemyKind> {
    EnemyKind::ALL.get(kind as usize).copied()
}

/// A target across the border from `place` is left out, as its id would name another enemy.
pub(crate) fn avatar(hero: &Hero, place: Place) -> Avatar {
    let Hero { position, facing, motion_time, velocity, aim, .. } = *hero;
    let action = u16::from_le_bytes([hero.action, hero.volley.count + Volley::COUNTS * hero.volley.spell as u8]);
    let pose = Pose::new(position, facing).playing(hero.motion as u16, motion_time, action);
    let mut avatar = Avatar::new(pose, Health { now: hero.hp, max: hero.max_hp });
    avatar.character = hero.character as u16;
    avatar.stance = hero.motion.combo_step();
    avatar.velocity = velocity;
    avatar.aim = aim;
    avatar.buttons = hero.controls.held.0;
    avatar.mp = Health { now: hero.mp as u32, max: hero.max_mp as u32 };
    avatar.target = hero.target.filter(|mark| mark.place == place).map(|mark| ActorId(mark.id.0));
    let flags = &mut avatar.flags;
    flags.airborne = hero.is_airborne();
    flags.invulnerable = hero.invulnerable > 0.0;
    flags.staggered = hero.motion == HeroMotion::Stagger;
    flags.down = hero.is_down();
    avatar
}

pub(crate) fn pose_hero(hero: &mut Hero, avatar: &Avatar, place: Place) {
    let Pose { position, facing, motion, motion_time, action, .. } = avatar.pose;
    hero.position = position;
    hero.facing = facing;
    hero.motion_time = motion_time;
    hero.action = action as u8;
    hero.position.y = position.y.max(0.0);
    let [_, volley] = action.to_le_bytes();
    let spell = Spell::ALL.get(usize::from(volley / Volley::COUNTS)).copied().unwrap_or(Spell::Fire);
    hero.volley = Volley { count: volley % Volley::COUNTS, spell };
    hero.motion = HeroMotion::ALL.get(usize::from(motion)).copied().unwrap_or(HeroMotion::Idle);
    hero.character = Character::ALL.get(usize::from(avatar.character)).copied().unwrap_or_default();
    hero.velocity = avatar.velocity;
    hero.aim = avatar.aim;
    hero.controls.held = Buttons(avatar.buttons);
    hero.hp = avatar.hp.now;
    hero.max_hp = avatar.hp.max;
    hero.mp = avatar.mp.now as f32;
    hero.max_mp = avatar.mp.max as f32;
    hero.target = avatar.target.map(|id| Mark { place, id: ThingId(id.0) });
    hero.invulnerable = if avatar.flags.invulnerable { 0.1 } else { 0.0 };
}

pub(crate) fn enemy(enemy: &game::Enemy) -> Enemy {
    let game::Enemy { position, facing, motion_time, .. } = *enemy;
    let action = u16::from(enemy.swing) | if enemy.enraged { ENRAGED } else { 0 };
    let pose = Pose::new(position, facing).playing(enemy.motion as u16, motion_time, action);
    let mut told =
        Enemy::new(ActorId(enemy.id.0), enemy.kind as u32, pose, Health { now: enemy.hp, max: enemy.max_hp });
    told.target = enemy.target.and_then(seat);
    told
}

pub(crate) fn pose_enemy(enemy: &mut game::Enemy, told: &Enemy) {
    let Pose { position, facing, motion, motion_time, action, .. } = told.pose;
    enemy.position = position;
    enemy.facing = facing;
    enemy.motion_time = motion_time;
    enemy.motion = EnemyMotion::ALL.get(usize::from(motion)).copied().unwrap_or(EnemyMotion::Idle);
    // A new owner may start from a pose that is older than the roar.
    enemy.swing = action as u8;
    enemy.enraged = enemy.enraged || action & ENRAGED != 0;
    enemy.hp = told.hp.now;
    enemy.max_hp = told.hp.max;
    enemy.target = told.target.map(hero_id);
}

pub(crate) fn projectile(orb: &Orb) -> Projectile {
    Projectile::new(ActorId(orb.id.0), 0, Pose::new(orb.position, orb.facing))
}
