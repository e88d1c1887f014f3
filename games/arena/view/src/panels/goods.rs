//! The shop and the bag.

use arena_game::{FUSED, Item, ItemKind, JEWELS_WORN, Place, Ware};
use eframe::egui::{self, Button, Response, RichText, Ui};

use super::{Facts, Panels, explain};
use crate::input::Action;
use crate::theme::{self, DIM, GOLD, capitalised};
use crate::widgets;

impl Panels {
    pub(super) fn shop(&mut self, ui: &mut Ui, facts: &Facts) {
        let profile = facts.profile;
        let mut remark = None;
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
                    let price = RichText::new(ware.price().to_string())
                        .size(16.0)
                        .color(if profile.coins >= ware.price() { GOLD } else { theme::RED });
                    let button =
                        Button::new(RichText::new(capitalised(&ware.to_string())).size(16.0)).right_text(price);
                    let size = [ui.available_width(), 32.0];
                    // One that is too dear can still be pointed at, and says so when it is pressed.
                    let response = self.command(ui, true, size, button, || format!("/buy {ware}"));
                    if is_pointed_at(&response, facts) {
                        remark = Some(explain::ware(ware, profile));
                    }
                }
            }
        });
        let bag = facts.prompts.of(Action::Bag);
        show_remark(ui, remark, format!("Jewels and gems go to your bag ({bag}), and count on the next run."));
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
        let mut remark = None;
        widgets::scrolled(ui, (theme::room(ui) - 230.0).min(400.0), |ui| {
            egui::Grid::new("bag").spacing([12.0, 5.0]).show(ui, |ui| {
                for (&item, &count) in &profile.bag {
                    remark = self.bag_row(ui, item, count, facts).or(remark.take());
                    ui.end_row();
                }
            });
        });
        let owing = if profile.shards_owing > 0 { format!(" Owing: {}.", profile.shards_owing) } else { String::new() };
        show_remark(ui, remark, format!("Shards found in all: {}.{owing}", profile.shards_found));
    }

    /// Returns what the button would change that the player points at.
    fn bag_row(&mut self, ui: &mut Ui, item: Item, count: u32, facts: &Facts) -> Option<String> {
        let mut remark = None;
        let worn = facts.profile.gear().of(item.kind);
        let home = matches!(facts.world.stage.destination.place, Place::Hideout | Place::Plaza);
        let small = |text: String| Button::new(RichText::new(text).size(15.0));
        ui.label(RichText::new(format!("{count} × {item}")).color(theme::of_rarity(item.rarity)));
        ui.label(RichText::new(format!("+{}% {}", item.rarity.percent(), item.kind.effect())).small().color(DIM));
        match item.kind {
            _ if worn == Some(item.rarity) => drop(ui.label(RichText::new("In use").color(theme::good(ui)))),
            ItemKind::Jewel(boon) if worn.is_none() => {
                let wear =
                    self.command(ui, home, [70.0, 28.0], small("Wear".into()), || format!("/wear {}", boon.name()));
                remark = is_pointed_at(&wear, facts).then(|| explain::wearing(boon, facts.profile));
            }
            _ => drop(ui.label("")),
        }
        let fuses = home && count >= FUSED && item.rarity.next().is_some();
        let fuse = self.command(ui, fuses, [70.0, 28.0], small("Fuse".into()), || format!("/fuse {item}"));
        let sell = self
            .command(ui, home, [110.0, 28.0], small(format!("Sell for {}", item.worth())), || format!("/sell {item}"));
        remark
            .or_else(|| is_pointed_at(&fuse, facts).then(|| explain::fusing(item, facts.profile)))
            .or_else(|| is_pointed_at(&sell, facts).then(|| explain::selling(item, facts.profile)))
    }
}

fn is_pointed_at(button: &Response, facts: &Facts) -> bool {
    button.has_focus() || (button.hovered() && !facts.prompts.uses_pad)
}

/// It always takes the same room, so that no button moves under the pointer.
fn show_remark(ui: &mut Ui, remark: Option<String>, otherwise: String) {
    ui.scope(|ui| {
        ui.set_min_height(40.0);
        ui.label(
            remark.map_or_else(|| RichText::new(otherwise).small().color(DIM), |text| RichText::new(text).size(15.0)),
        );
    });
}
