//! The arena's values as the engine carries them. All that comes back is checked.

use std::f32::consts::TAU;

use arena_game as game;
use arena_game::{
    Blow, Buttons, Character, Chest, Chests, Destination, EnemyKind, EnemyMotion, Hero, HeroId, HeroMotion, MAX_TIER,
    Mark, Orb, Place, Prize, Progress, Story, ThingId,
};
use coop_client::{
    ActorId, AttackData, Avatar, Blob, Bounty, Checkpoint, ChestId, Enemy, Flags, Health, Hit, Location, Pose,
    Projectile, Seat,
};

const ENRAGED: u16 = 1 << 8;
const NO_TIER: u8 = 0;

pub(crate) fn hero_id(seat: Seat) -> HeroId {
    HeroId(seat.index() as u8)
}

pub(crate) fn seat(id: HeroId) -> Option<Seat> {
    Seat::try_from(id.0).ok()
}

pub(crate) fn location(to: Destination) -> Location {
    Location {
        zone: Blob::new([to.place as u8, to.tier]),
        entrance: to.from.map_or(0, |from| from as u8 + 1),
        boss: matches!(to.place, Place::Arena | Place::Sanctum),
    }
}

pub(crate) fn destination(location: Location) -> Option<Destination> {
    let &[place, tier @ 1..=MAX_TIER] = location.zone.bytes() else {
        return None;
    };
    let known = |index: u8| Place::ALL.get(usize::from(index)).copied();
    // Only the arena has tiers. A second meadow would not be the one at the end of the passage.
    let place = known(place).filter(|&place| tier == 1 || place == Place::Arena)?;
    Some(Destination { place, tier, from: location.entrance.checked_sub(1).and_then(known) })
}

pub(crate) fn story_bytes(story: Story) -> [u8; 3] {
    [story.beacon_lit.into(), story.warden_met.into(), story.opened.0]
}

pub(crate) fn story(bytes: &[u8]) -> Story {
    let [beacon_lit, warden_met, opened] = bytes.try_into().unwrap_or([0; 3]);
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
    Some(Progress { wave: wave.min(game::WAVES), chest_open: chest_open != 0, cleared: cleared != 0 })
}

pub(crate) fn bounty(prize: Prize, tier: u8) -> Bounty {
    match prize {
        Prize::Kill(kind) => Blob::new([tier, kind as u8]),
        Prize::Chest => Blob::new([tier]),
        Prize::Treasure(chest) => Blob::new([NO_TIER, chest as u8]),
    }
}

pub(crate) fn prize(bounty: Bounty) -> Option<(Prize, u8)> {
    match *bounty.bytes() {
        [tier @ 1..=MAX_TIER] => Some((Prize::Chest, tier)),
        [NO_TIER, id] => Some((Prize::Treasure(chest(ChestId(id.into()))?), 1)),
        [tier @ 1..=MAX_TIER, kind] => Some((Prize::Kill(enemy_kind(kind.into())?), tier)),
        _ => None,
    }
}

pub(crate) fn hit(enemy: ThingId, blow: Blow) -> Hit {
    let direction = (blow.direction.rem_euclid(TAU) / TAU * 255.0) as u8;
    Hit { enemy: ActorId(enemy.0), damage: blow.damage, data: AttackData::new([direction, blow.heavy.into()]) }
}

pub(crate) fn blow(hit: Hit) -> Blow {
    let [direction, heavy] = hit.data.bytes().try_into().unwrap_or([0; 2]);
    Blow { damage: hit.damage, direction: f32::from(direction) * TAU / 255.0, heavy: heavy != 0 }
}

pub(crate) fn enemy_kind(kind: u32) -> Option<EnemyKind> {
    EnemyKind::ALL.get(kind as usize).copied()
}

/// A target across the border from `place` is left out, as its id would name another enemy.
pub(crate) fn avatar(hero: &Hero, place: Place) -> Avatar {
    let Hero { position, facing, motion_time, velocity, aim, .. } = *hero;
    Avatar {
        character: hero.character as u16,
        pose: Pose { position, facing, motion: hero.motion as u16, motion_time, action: hero.action.into() },
        velocity,
        combo_step: hero.motion.combo_step(),
        hp: Health { now: hero.hp, max: hero.max_hp },
        mp: Health { now: hero.mp as u32, max: hero.max_mp as u32 },
        drive: Health::default(),
        target: hero.target.filter(|mark| mark.place == place).map(|mark| ActorId(mark.id.0)),
        flags: Flags {
            airborne: hero.is_airborne(),
            invulnerable: hero.invulnerable > 0.0,
            staggered: hero.motion == HeroMotion::Stagger,
            down: hero.is_down(),
        },
        buttons: hero.controls.held.0,
        aim,
    }
}

pub(crate) fn pose_hero(hero: &mut Hero, avatar: &Avatar, place: Place) {
    let Pose { position, facing, motion, motion_time, action } = avatar.pose;
    (hero.position, hero.facing, hero.motion_time, hero.action) = (position, facing, motion_time, action as u8);
    hero.position.y = position.y.max(0.0);
    hero.motion = HeroMotion::ALL.get(usize::from(motion)).copied().unwrap_or(HeroMotion::Idle);
    hero.character = Character::ALL.get(usize::from(avatar.character)).copied().unwrap_or_default();
    (hero.velocity, hero.aim, hero.controls.held) = (avatar.velocity, avatar.aim, Buttons(avatar.buttons));
    (hero.hp, hero.max_hp, hero.mp, hero.max_mp) =
        (avatar.hp.now, avatar.hp.max, avatar.mp.now as f32, avatar.mp.max as f32);
    hero.target = avatar.target.map(|id| Mark { place, id: ThingId(id.0) });
    hero.invulnerable = if avatar.flags.invulnerable { 0.1 } else { 0.0 };
}

pub(crate) fn enemy(enemy: &game::Enemy) -> Enemy {
    let game::Enemy { position, facing, motion_time, .. } = *enemy;
    let action = u16::from(enemy.swing) | if enemy.enraged { ENRAGED } else { 0 };
    Enemy {
        id: ActorId(enemy.id.0),
        kind: enemy.kind as u32,
        spawn_key: Blob::default(),
        pose: Pose { position, facing, motion: enemy.motion as u16, motion_time, action },
        hp: Health { now: enemy.hp, max: enemy.max_hp },
        target: enemy.target.and_then(seat),
    }
}

pub(crate) fn pose_enemy(enemy: &mut game::Enemy, told: &Enemy) {
    let Pose { position, facing, motion, motion_time, action } = told.pose;
    (enemy.position, enemy.facing, enemy.motion_time) = (position, facing, motion_time);
    enemy.motion = EnemyMotion::ALL.get(usize::from(motion)).copied().unwrap_or(EnemyMotion::Idle);
    // A new owner may start from a pose that is older than the roar.
    (enemy.swing, enemy.enraged) = (action as u8, enemy.enraged || action & ENRAGED != 0);
    (enemy.hp, enemy.max_hp, enemy.target) = (told.hp.now, told.hp.max, told.target.map(hero_id));
}

pub(crate) fn projectile(orb: &Orb) -> Projectile {
    Projectile {
        id: ActorId(orb.id.0),
        kind: 0,
        pose: Pose { position: orb.position, facing: orb.facing, ..Pose::default() },
    }
}
