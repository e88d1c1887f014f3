//! How a run went.

use std::collections::BTreeMap;

use arena_game::{Destination, Place, ROUNDS};
use eframe::egui::{self, RichText, Ui};

use super::Facts;
use crate::theme::{self, DIM, GOLD, counted};

pub(super) struct Results {
    won: bool,
    run: Destination,
    round: u8,
    seconds: u32,
}

impl Results {
    /// `None` unless the fight that has just ended ends a run.
    pub(super) fn of(won: bool, Facts { world, party, takings, .. }: &Facts) -> Option<Self> {
        let run = world.stage.destination;
        let players = party.members.iter().filter(|it| it.on_run && it.connected).count();
        let is_lost = run.place == Place::Rift || party.portals.is_some_and(|left| usize::from(left) < players);
        (run.place.is_run() && (won || is_lost)).then_some(Self {
            won,
            run,
            round: world.stage.progress.wave,
            seconds: takings.seconds as u32,
        })
    }

    pub(super) fn heading(&self) -> &'static str {
        if self.won { "Cleared!" } else { "Defeated" }
    }

    pub(super) fn show(&self, ui: &mut Ui, Facts { party, takings, .. }: &Facts) {
        let run = match self.run.place {
            Place::Rift => format!("The rift, round {} of {ROUNDS}", self.round),
            Place::Arena => "The arena".into(),
            _ => "A reality".into(),
        };
        ui.label(format!("{run}, tier {}, in {}:{:02}", self.run.tier, self.seconds / 60, self.seconds % 60));
        ui.label(RichText::new("Damage dealt").small().color(DIM));
        let most = party.shares.iter().map(|share| share.damage).max().unwrap_or(0).max(1);
        for share in &party.shares {
            let text = format!("{} by {}", share.damage, share.name);
            let text = RichText::new(text).size(15.0);
            ui.add(egui::ProgressBar::new(share.damage as f32 / most as f32).desired_height(24.0).text(text));
        }
        let haul = &takings.haul;
        ui.label(RichText::new(format!("Yours, from {}", counted(takings.kills.into(), "kill"))).small().color(DIM));
        let coins = counted(haul.coins, "coin");
        let shards = counted(haul.shards, "shard");
        ui.label(RichText::new(format!("{} experience, {coins}, {shards}", haul.xp)).color(GOLD));
        let mut counts = BTreeMap::new();
        for &item in &haul.items {
            *counts.entry((std::cmp::Reverse(item.rarity), item)).or_insert(0) += 1;
        }
        egui::Grid::new("loot").spacing([24.0, 3.0]).show(ui, |ui| {
            for (index, ((_, item), count)) in counts.into_iter().enumerate() {
                ui.label(RichText::new(format!("{count} × {item}")).color(theme::of_rarity(item.rarity)));
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
    }
}
