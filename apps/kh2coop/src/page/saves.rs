//! The page's list of saves.

use arena_view::egui::{Button, RichText, ScrollArea, Sides, Ui};
use arena_view::{DIM, RED, scroll};
use kh2_setup::{ListedSave, SaveKind};

use super::work::Job;
use crate::setup::{NO_BACKUPS, contents};

#[derive(Default)]
pub(super) struct Saves {
    /// The player has been asked whether the co-op save is to replace the solo save.
    pub(super) asking: bool,
}

impl Saves {
    pub(super) fn show(&mut self, ui: &mut Ui, saves: &[ListedSave]) -> Option<Job> {
        let has_copy = saves.iter().any(|save| save.kind == SaveKind::Coop && save.ok && !save.other_account);
        let promote = Button::new("Make my co-op save my solo save");
        self.asking |= ui.add_enabled(has_copy && !self.asking, promote).clicked();
        let mut job = if self.asking { self.confirm(ui) } else { None };
        scroll(ScrollArea::vertical().id_salt("saves").auto_shrink(false), ui, |ui| {
            for save in saves {
                job = row(ui, save).or(job.take());
            }
            if saves.iter().all(|save| save.id.is_none()) {
                ui.label(RichText::new(NO_BACKUPS).small().color(DIM));
            }
        });
        job
    }

    fn confirm(&mut self, ui: &mut Ui) -> Option<Job> {
        ui.small("Every slot of your solo save will be replaced, even one saved after your last party. It is backed up first.");
        let (yes, no) = ui.horizontal(|ui| (ui.button("Replace it").clicked(), ui.button("Cancel").clicked())).inner;
        self.asking = !yes && !no;
        yes.then_some(Job::Promote)
    }
}

fn row(ui: &mut Ui, save: &ListedSave) -> Option<Job> {
    ui.separator();
    let describe = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(format!("{}, {}", save.kind, save.local_date));
            ui.label(RichText::new(contents(save)).small().color(if save.ok { DIM } else { RED }));
        })
    };
    let id = save.id.clone().filter(|_| save.ok && save.kind != SaveKind::Coop);
    let button = |ui: &mut Ui| id.filter(|_| ui.button("Restore").clicked());
    Sides::new().height(36.0).shrink_left().wrap().show(ui, describe, button).1.map(Job::Restore)
}
