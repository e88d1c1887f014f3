//! The shop and the bag.

use arena_game::{FUSED, Item, ItemKind, JEWELS_WORN, Place, Profile, Ware};
use eframe::egui::{self, Button, RichText, Ui};

use super::{Facts, Panels};
use crate::theme::{self, DIM, GOLD, GREEN, capitalised};

impl Panels {
    pub(super) fn shop(&mut self, ui: &mut Ui, profile: &Profile) {
        type Shelf = (&'static str, fn(&Ware) -> bool);
        let shelves: [Shelf; 3] = [
            ("Shards and common jewels", |ware| matches!(ware, Ware::Shard | Ware::Item(ItemKind::Jewel(_)))),
            ("Common gems", |ware| matches!(ware, Ware::Item(ItemKind::Gem(_)))),
            ("For your own town", |ware| matches!(ware, Ware::Thing(_))),
        ];
        ui.columns(shelves.len(), |columns| {
            for (ui, (heading, holds)) in columns.iter_mut().zip(shelves) {
                ui.spacing_mut().item_spacing.y = 5.0;
                ui.label(RichText::new(heading).color(DIM));
                for ware in Ware::all().filter(holds) {
                    let price = RichText::new(ware.price().to_string()).size(16.0).color(GOLD);
                    let button =
                        Button::new(RichText::new(capitalised(&ware.to_string())).size(16.0)).right_text(price);
                    let size = [ui.available_width(), 32.0];
                    self.command(ui, profile.coins >= ware.price(), size, button, || format!("/buy {ware}"));
                }
            }
        });
        ui.label(RichText::new("Jewels and gems go to your bag (I), and count on the next run.").small().color(DIM));
    }

    pub(super) fn bag(&mut self, ui: &mut Ui, facts: &Facts) {
        let profile = facts.profile;
        let rules = format!(
            "You can wear {JEWELS_WORN} jewels, and the best gem of each skill counts. {FUSED} alike fuse into a rarer one."
        );
        ui.label(RichText::new(rules).small().color(DIM));
        if profile.bag.is_empty() {
            ui.label("It is empty. Jewels and gems drop in realities, and the shop has common ones.");
        }
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            egui::Grid::new("bag").spacing([12.0, 5.0]).show(ui, |ui| {
                for (&item, &count) in &profile.bag {
                    self.bag_row(ui, item, count, facts);
                    ui.end_row();
                }
            });
        });
        let owing = if profile.shards_owing > 0 { format!(" Owing: {}.", profile.shards_owing) } else { String::new() };
        ui.label(RichText::new(format!("Shards found in all: {}.{owing}", profile.shards_found)).small().color(DIM));
    }

    fn bag_row(&mut self, ui: &mut Ui, item: Item, count: u32, facts: &Facts) {
        let worn = facts.profile.gear().of(item.kind);
        let home = matches!(facts.world.stage.destination.place, Place::Hideout | Place::Plaza);
        let small = |text: String| Button::new(RichText::new(text).size(15.0));
        ui.label(RichText::new(format!("{count} × {item}")).color(theme::of_rarity(item.rarity)));
        ui.label(RichText::new(format!("+{}% {}", item.rarity.percent(), item.kind.effect())).small().color(DIM));
        match item.kind {
            _ if worn == Some(item.rarity) => drop(ui.label(RichText::new("In use").color(GREEN))),
            ItemKind::Jewel(boon) if worn.is_none() => {
                self.command(ui, home, [70.0, 28.0], small("Wear".into()), || format!("/wear {}", boon.name()));
            }
            _ => drop(ui.label("")),
        }
        let fuses = home && count >= FUSED && item.rarity.next().is_some();
        self.command(ui, fuses, [70.0, 28.0], small("Fuse".into()), || format!("/fuse {item}"));
        self.command(ui, home, [110.0, 28.0], small(format!("Sell for {}", item.worth())), || format!("/sell {item}"));
    }
}
