//! What to do next: the objective, the introduction, and the station within reach.

use arena_game::{Lesson, Place, ROUNDS, Thing, WAVES};
use eframe::egui::{Align2, Color32, Rect, vec2};

use super::Overlay;
use crate::input::Action;
use crate::theme::{DIM, GOLD, PAPER, RED, capitalised, counted};

impl Overlay<'_> {
    pub(super) fn objective(&self) {
        let stage = &self.world.stage;
        let top = self.screen.center_top() + vec2(0.0, 14.0);
        let place = stage.destination.place;
        let tier = stage.destination.tier;
        let wave = stage.progress.wave.max(1);
        if let Some(boss) = stage.enemies.iter().find(|enemy| enemy.kind.is_boss()) {
            self.text(
                top,
                Align2::CENTER_TOP,
                if boss.enraged { "The Warden, enraged" } else { "The Warden" },
                20.0,
                PAPER,
            );
            let bar = Rect::from_center_size(top + vec2(0.0, 38.0), vec2(390.0, 14.0));
            let colour = if boss.enraged { Color32::from_rgb(0xff, 0x8a, 0x3c) } else { RED };
            return self.bar(bar, boss.hp as f32 / boss.max_hp as f32, colour);
        }
        let host = self.party.members.iter().find(|member| member.founder && !member.is_me);
        let title = match (place, host) {
            (Place::Arena, _) => format!("Tier {tier}, wave {wave} of {WAVES}"),
            (Place::Rift, _) => format!("Tier {tier}, round {wave} of {ROUNDS}"),
            (Place::Cavern, _) => format!("Tier {tier}, {} left", counted(stage.enemies.len() as u64, "monster")),
            (Place::Hideout, Some(host)) => format!("{}'s hideout", self.fitted(&host.name, 22.0, 260.0)),
            (Place::Plaza, _) if let Some(realm) = &self.party.realm => {
                format!("Plaza, {}", counted(realm.nearby.len() as u64 + 1, "player"))
            }
            _ => capitalised(place.name()),
        };
        self.text(top, Align2::CENTER_TOP, &title, 22.0, PAPER);
        let story = self.world.story;
        let is_queued =
            self.party.realm.as_ref().is_some_and(|realm| realm.queued_for.is_some() || realm.waits_for_a_duel);
        let hint = match place {
            Place::Hideout | Place::Plaza if self.party.members.iter().any(|it| it.on_run) => {
                "A run is on. Join it from the menu"
            }
            Place::Hideout => "Runs begin at the Arena gate, the riftstone and the Mirror",
            Place::Plaza if is_queued => "You are in the queue",
            Place::Plaza => "Parties, duels and friends are in the menu",
            Place::Rift => "Your skills cast themselves",
            Place::Cavern if stage.open_gate().is_some() => "The gate to the lair is open, and takes everyone",
            Place::Cavern => "Find the gate, and beat its keepers",
            Place::Meadow if !story.beacon_lit => "Cross the bridge to the ruins",
            Place::Ruins if !story.beacon_lit && self.world.follows_story => "Only the host can light the beacon",
            Place::Ruins if !story.beacon_lit => "Light the beacon",
            Place::Summit if !story.beacon_lit => "The beacon in the ruins opens the sealed door",
            Place::Meadow | Place::Ruins | Place::Summit if !story.warden_met => "The door on the summit is open",
            _ => "",
        };
        self.text(top + vec2(0.0, 30.0), Align2::CENTER_TOP, hint, 16.0, GOLD);
        if matches!(place, Place::Hideout | Place::Plaza) && self.party.watching.is_none() {
            self.reminder();
        }
    }

    pub(super) fn lesson(&self, lesson: Lesson) {
        let key = |action| self.prompts.of(action);
        let camera = if self.prompts.uses_pad { "The right stick" } else { "The mouse" };
        let (title, how) = match lesson {
            Lesson::Run => ("Run", format!("{}. {camera} turns the camera", self.prompts.of_walking())),
            Lesson::Jump => ("Jump", format!("Press {}", key(Action::Jump))),
            Lesson::Combo => ("Land a combo", format!("Press {} three times, quickly", key(Action::Attack))),
            Lesson::Dodge => ("Dodge", format!("Press {}. Nothing hits you while you roll", key(Action::Dodge))),
            Lesson::Cast => ("Cast a skill", format!("Press {} or {}", key(Action::Fire), key(Action::Thunder))),
            Lesson::Station => ("Walk up to a station", "The shop, the Mirror, the riftstone or the workbench".into()),
        };
        let step = format!(
            "Step {} of {}. You can skip it in the menu ({})",
            lesson as usize + 1,
            Lesson::ALL.len(),
            self.prompts.of_menu()
        );
        self.banner(title, GOLD, &[(how, PAPER), (step, DIM)]);
    }

    pub(super) fn station_prompt(&self) {
        let purpose = match self.world.station_in_reach() {
            Some(Thing::Shop) => "shop",
            Some(Thing::Mirror) => "open a reality",
            Some(Thing::Riftstone) => "open the rift",
            Some(_) => "edit the town",
            None => return,
        };
        let label = format!("{} to {purpose}", self.prompts.of(Action::Use));
        self.text(self.screen.center() + vec2(0.0, 190.0), Align2::CENTER_BOTTOM, &label, 22.0, GOLD);
    }

    /// Above the skills, where nothing else needs the player.
    fn reminder(&self) {
        let [attack, bag, ping, chat] =
            [Action::Attack, Action::Bag, Action::Ping, Action::Chat].map(|it| self.prompts.of(it));
        let help = format!(
            "{attack} attack  ·  {bag} bag  ·  {ping} ping  ·  {chat} chat  ·  {} menu",
            self.prompts.of_menu()
        );
        self.text(self.screen.right_bottom() - vec2(20.0, 96.0), Align2::RIGHT_BOTTOM, &help, 15.0, PAPER);
    }
}
