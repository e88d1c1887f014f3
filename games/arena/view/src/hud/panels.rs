//! The parts of the HUD that are always there.

use arena_game::{Place, Profile};
use coop_client::{HudMember, Scaling, Standing, Travel};
use eframe::egui::{Align2, Pos2, Rect, Stroke, StrokeKind, vec2};

use super::{Overlay, icons};
use crate::input::Action;
use crate::theme::{self, BLUE, DIM, GLASS, GOLD, INK, PAPER, RED, capitalised, counted};
use crate::threat;

const CARD_WIDTH: f32 = 240.0;

impl Overlay<'_> {
    pub(super) fn party_panel(&self, level: u32) {
        // A duel's scoreboard can take most of the top.
        let is_in_a_duel = self.world.stage.destination.place == Place::Ring;
        let mut corner = self.screen.left_top() + vec2(16.0, if is_in_a_duel { 112.0 } else { 16.0 });
        for member in &self.party.members {
            corner.y = self.member_card(corner, member).bottom() + 6.0;
        }
        let tier = self.world.stage.destination.tier;
        let is_unusual = self.party.scaling != Scaling::default() || tier > 1;
        let rules = is_unusual.then(|| threat::describe(self.party.scaling, tier, level)).into_iter();
        let portals = self.party.portals.map(|left| format!("{} left", counted(left.into(), "portal")));
        let watchers = (self.party.spectators > 0).then(|| counted(self.party.spectators.into(), "spectator"));
        self.text(
            corner + vec2(4.0, 0.0),
            Align2::LEFT_TOP,
            &Vec::from_iter(rules.chain(portals).chain(watchers)).join("\n"),
            14.0,
            PAPER,
        );
    }

    fn member_card(&self, corner: Pos2, member: &HudMember) -> Rect {
        let card = Rect::from_min_size(corner, vec2(CARD_WIDTH, if member.link.is_some() { 74.0 } else { 60.0 }));
        let colour = theme::of_seat(member.seat);
        self.painter.rect_filled(card, 9, GLASS);
        if member.is_me {
            self.painter.rect_stroke(card, 9, Stroke::new(1.5, colour), StrokeKind::Inside);
        }
        let solo = matches!(self.party.standing, Standing::Solo | Standing::Joining);
        let crowned = member.leads && !solo;
        if crowned {
            self.icon(icons::CROWN, corner + vec2(18.0, 15.0), 13.0, colour);
        }
        let (status, tint) = if !member.connected {
            ("away".into(), RED)
        } else if self.town.editor() == Some(member.seat) {
            ("editing".into(), GOLD)
        } else if member.down {
            ("down".into(), RED)
        } else if member.zone != self.world.stage.destination.place.name() {
            (member.zone.clone(), GOLD)
        } else if solo {
            (String::new(), DIM)
        } else if self.party.travel == Travel::Free {
            (member.zone.clone(), DIM)
        } else if member.link.is_some() {
            (String::new(), DIM)
        } else {
            (format!("{} ms", member.ping.as_millis()), DIM)
        };
        let indent = if crowned { 29.0 } else { 11.0 };
        let name = self.fitted(&member.name, 16.0, CARD_WIDTH - indent - self.width_of(&status, 13.0) - 18.0);
        self.text(corner + vec2(indent, 6.0), Align2::LEFT_TOP, &name, 16.0, colour);
        self.text(card.right_top() + vec2(-11.0, 8.0), Align2::RIGHT_TOP, &status, 13.0, tint);
        let health = Rect::from_min_size(corner + vec2(12.0, 29.0), vec2(CARD_WIDTH - 62.0, 11.0));
        self.bar(health, member.avatar.hp.share(), if member.avatar.hp.share() < 0.3 { RED } else { self.good() });
        self.bar(
            Rect::from_min_size(corner + vec2(12.0, 45.0), vec2(health.width(), 6.0)),
            member.avatar.mp.share(),
            BLUE,
        );
        self.text(
            corner + vec2(CARD_WIDTH - 11.0, 39.0),
            Align2::RIGHT_CENTER,
            &member.avatar.hp.now.to_string(),
            17.0,
            PAPER,
        );
        if let Some(link) = member.link {
            let tint = if link.loss_percent >= 5 { GOLD } else { DIM };
            self.text(corner + vec2(12.0, 55.0), Align2::LEFT_TOP, &capitalised(&link.to_string()), 12.0, tint);
        }
        card
    }

    pub(super) fn profile_panel(&self, profile: &Profile) {
        let card = Align2::RIGHT_TOP.anchor_size(self.screen.right_top() + vec2(-16.0, 16.0), vec2(190.0, 66.0));
        let level = profile.level();
        let from = Profile::xp_for(level);
        let to = Profile::xp_for(level + 1);
        self.painter.rect_filled(card, 9, GLASS);
        self.text(card.left_top() + vec2(11.0, 6.0), Align2::LEFT_TOP, &format!("Level {level}"), 16.0, PAPER);
        self.text(
            card.left_bottom() + vec2(11.0, -6.0),
            Align2::LEFT_BOTTOM,
            &counted(profile.coins, "coin"),
            14.0,
            GOLD,
        );
        self.text(
            card.right_bottom() + vec2(-11.0, -6.0),
            Align2::RIGHT_BOTTOM,
            &counted(profile.shards, "shard"),
            14.0,
            BLUE,
        );
        self.bar(
            Rect::from_min_size(card.left_top() + vec2(12.0, 31.0), vec2(166.0, 6.0)),
            (profile.xp - from) as f32 / (to - from) as f32,
            GOLD,
        );
    }

    pub(super) fn spells(&self) {
        let hero = &self.world.heroes[0];
        let skills = self.world.stage.skills();
        let unbidden = self.world.stage.destination.place == Place::Rift;
        for (index, &spell) in skills.iter().enumerate() {
            let name = &capitalised(spell.name());
            let colour = theme::of_spell(spell);
            let slot = Rect::from_center_size(
                self.screen.right_bottom() + vec2(20.0 - 72.0 * (skills.len() - index) as f32, -52.0),
                vec2(66.0, 72.0),
            );
            let wait = hero.cooldowns[index];
            let colour = if hero.can_cast(spell) { colour } else { DIM.lerp_to_gamma(INK, 0.4) };
            self.painter.rect_filled(slot, 9, GLASS);
            self.icon(icons::of(spell), slot.center() - vec2(0.0, 7.0), 32.0, colour);
            if wait > 0.0 {
                self.painter.rect_filled(
                    slot.with_min_y(slot.bottom() - slot.height() * wait / spell.cooldown()),
                    9,
                    INK.gamma_multiply(0.8),
                );
                self.text(slot.center() - vec2(0.0, 7.0), Align2::CENTER_CENTER, &format!("{wait:.1}"), 20.0, PAPER);
            }
            self.painter.rect_stroke(slot, 9, Stroke::new(1.5, colour), StrokeKind::Inside);
            self.text(
                slot.left_top() + vec2(7.0, 4.0),
                Align2::LEFT_TOP,
                &if unbidden {
                    "auto".into()
                } else {
                    self.fitted(&self.prompts.of(Action::casting(spell)), 13.0, 44.0)
                },
                13.0,
                PAPER,
            );
            if let Some(rarity) = hero.gear.of(arena_game::ItemKind::Gem(spell)) {
                self.painter.circle(
                    slot.right_top() + vec2(-11.0, 11.0),
                    5.0,
                    theme::of_rarity(rarity),
                    Stroke::new(1.0, INK),
                );
            }
            let label = if hero.mp < spell.cost() && !unbidden { "No MP" } else { name };
            self.text(slot.center_bottom() - vec2(0.0, 5.0), Align2::CENTER_BOTTOM, label, 13.0, PAPER);
        }
    }
}
