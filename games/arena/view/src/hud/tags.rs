//! Labels that follow things in the scene: names, health, the lock-on mark and damage numbers.

use arena_game::{BEACON, Class, Effect, EffectKind, Find, Hero, Place};
use coop_client::HudRealm;
use eframe::egui::{Align2, Pos2, Rect, Stroke, Vec2, vec2};
use glam::Vec3;

use super::Overlay;
use crate::theme::{self, BLUE, GOLD, INK, PAPER, RED, capitalised};

/// In a plaza. The names of a whole crowd would hide it.
const NAME_RANGE: f32 = 1200.0;
const NAME_WIDTH: f32 = 200.0;
/// Above this, a door's or a station's name would run into the objective.
const HIGHEST_SIGN: f32 = 88.0;

impl Overlay<'_> {
    pub(super) fn tags(&self) {
        let place = |point: Vec3, height: f32| self.project(point + Vec3::Y * height);
        let party_panel = Rect::from_min_size(Pos2::ZERO, vec2(300.0, 70.0 + 80.0 * self.party.members.len() as f32));
        let is_clear = |at: &Pos2| at.y > HIGHEST_SIGN && !party_panel.contains(*at);
        let place_sign = |point: Vec3, height: f32| place(point, height).filter(is_clear);
        let world = self.world;
        let me = &self.world.heroes[0];
        let here = world.stage.destination.place;
        let doors = here.doors().map(|door| match door.to {
            to if world.story.seals(to) => (door.position, "Sealed".into(), RED),
            to => (door.position, capitalised(to.name()), if to == Place::Arena { GOLD } else { PAPER }),
        });
        let beacon =
            (here == Place::Ruins && !world.story.beacon_lit).then(|| (BEACON.position, "Beacon".into(), GOLD));
        let gate = world.stage.open_gate().map(|gate| (gate, "Lair".into(), GOLD));
        let in_town =
            world.town().placed().filter(|(thing, _)| here == Place::Hideout && thing.class() == Class::Station);
        let stations = in_town.map(|(thing, cell)| (thing, world.town().centre(cell))).chain(here.stations());
        for (thing, at) in stations.filter_map(|(thing, position)| Some((thing, place_sign(position, 320.0)?))) {
            self.text(at, Align2::CENTER_BOTTOM, &capitalised(thing.name()), 17.0, PAPER);
        }
        for (point, label, colour) in doors.chain(beacon).chain(gate) {
            if let Some(at) = place_sign(point, 400.0) {
                self.text(at, Align2::CENTER_BOTTOM, &label, 20.0, colour);
            }
        }
        let enemies = world.stages().flat_map(|stage| &stage.enemies);
        for enemy in enemies.filter(|enemy| !enemy.kind.is_boss() && enemy.hp < enemy.max_hp) {
            if let Some(at) = place(enemy.position, enemy.kind.height() + 35.0) {
                self.bar(
                    Rect::from_center_size(at, vec2(enemy.kind.radius() * 1.1, 5.0)),
                    enemy.hp as f32 / enemy.max_hp as f32,
                    RED,
                );
            }
        }
        for hero in &self.world.heroes[1..] {
            let member = self.party.members.iter().find(|member| member.seat.index() == usize::from(hero.id.0));
            if let Some((member, at)) = member.zip(place(hero.position, if hero.is_down() { 90.0 } else { 215.0 })) {
                let name = self.fitted(&member.name, 16.0, NAME_WIDTH);
                let label = if hero.is_down() { format!("{name} needs help") } else { name };
                self.text(at, Align2::CENTER_BOTTOM, &label, 16.0, theme::of_seat(member.seat));
            }
        }
        if let Some(realm) = &self.party.realm {
            self.crowd(realm);
        }
        if let Some(at) = me
            .target
            .and_then(|mark| self.world.enemy(mark))
            .and_then(|enemy| place(enemy.position, enemy.kind.height() * 0.55))
        {
            self.lock_mark(at);
        }
        let effects = world.stages().flat_map(|stage| &stage.effects);
        for (effect, at) in effects.filter_map(|effect| Some((effect, place(effect.position, 0.0)?))) {
            self.number(effect, at);
        }
    }

    /// The names of strangers who are near, and everyone's emotes.
    fn crowd(&self, realm: &HudRealm) {
        let (me, others) = self.world.heroes.split_first().expect("the player has a hero");
        let emote = |hero: &Hero, emote: Option<&str>| {
            if let Some((emote, at)) = emote.zip(self.project(hero.position + Vec3::Y * 215.0)) {
                self.text(at - vec2(0.0, 20.0), Align2::CENTER_BOTTOM, &format!("* {emote} *"), 19.0, GOLD);
            }
        };
        emote(me, realm.own_emote);
        // Where two names would overlap, the nearer is shown.
        let mut taken = Vec::<Rect>::new();
        for neighbour in &realm.nearby {
            let Some(hero) =
                neighbour.seat.and_then(|seat| others.iter().find(|it| usize::from(it.id.0) == seat.index()))
            else {
                continue;
            };
            emote(hero, neighbour.emote);
            let is_mate = self.party.members.iter().any(|member| member.name == neighbour.name);
            let is_near = hero.position.distance(me.position) < NAME_RANGE;
            if let Some(at) = self.project(hero.position + Vec3::Y * 215.0).filter(|_| is_near && !is_mate) {
                let name = self.fitted(&neighbour.name, 15.0, NAME_WIDTH);
                let room = Align2::CENTER_BOTTOM.anchor_size(at, vec2(self.width_of(&name, 15.0), 17.0));
                if taken.iter().all(|other| !other.intersects(room)) {
                    taken.push(room);
                    self.text(at, Align2::CENTER_BOTTOM, &name, 15.0, PAPER);
                }
            }
        }
    }

    fn lock_mark(&self, at: Pos2) {
        for stroke in [Stroke::new(5.0, INK), Stroke::new(2.5, GOLD)] {
            self.painter.circle_stroke(at, 15.0, stroke);
            for quarter in 0..4_u8 {
                let out = Vec2::angled(self.world.time * 1.5 + f32::from(quarter) * std::f32::consts::FRAC_PI_2);
                self.painter.line_segment([at + out * 10.0, at + out * 23.0], stroke);
            }
        }
    }

    fn number(&self, effect: &Effect, at: Pos2) {
        let (text, size, colour) = match effect.kind {
            EffectKind::Damage { amount, heavy: true } => (amount.to_string(), 32.0, GOLD),
            EffectKind::Damage { amount, heavy: false } => (amount.to_string(), 24.0, PAPER),
            EffectKind::Hurt(amount) => (format!("−{amount}"), 24.0, RED),
            EffectKind::Healed(amount) => (format!("+{amount}"), 24.0, self.good()),
            EffectKind::Blocked => ("Blocked".into(), 18.0, BLUE),
            EffectKind::Found(Find::Shard) => ("Shard".into(), 20.0, BLUE),
            EffectKind::Found(Find::Item(item)) => {
                (capitalised(&item.to_string()), 20.0, theme::of_rarity(item.rarity))
            }
            _ => return,
        };
        // Each drifts its own way, so that a combo's numbers do not pile up.
        let life = effect.age / Effect::LIFETIME;
        let side = (effect.position.x * 7.3 + effect.position.z * 3.1 + size).sin();
        let drift = vec2(side * 55.0, -75.0) * life.sqrt();
        self.text(at + drift, Align2::CENTER_CENTER, &text, size, colour.gamma_multiply((3.0 - 3.0 * life).min(1.0)));
    }
}
