//! The Mirror, the riftstone and the workbench.

use arena_coop::Editing;
use arena_game::{MAX_TIER, PORTALS, ROUNDS};
use coop_client::{Hud, Phase};
use eframe::egui::{Button, RichText, Ui};

use super::{Facts, Panels};
use crate::theme::{DIM, GOLD, RED, counted};
use crate::threat;

impl Panels {
    /// Proposes a reality, or else the rift.
    pub(super) fn gateway(&mut self, ui: &mut Ui, reality: bool, facts: &Facts) {
        let party = facts.party;
        let wide = [ui.available_width(), 40.0];
        ui.label(if reality { format!(
                "An Altered Reality: a cavern that nobody has seen, and a boss in its lair. Jewels and gems drop there, \
                 rarer at higher tiers. The party shares {PORTALS} portals to go back in."
            ) } else { format!(
                "The Survival Rift: {ROUNDS} rounds, each harder than the last. Your skills cast themselves, and each \
                 round brings one more. It ends when everyone is down. Clearing it pays a shard."
            ) });
        if party.phase == Phase::Run {
            let left =
                party.portals.map(|left| format!(" ({} left)", counted(left.into(), "portal"))).unwrap_or_default();
            let button = Button::new(format!("Join the run that is on{left}"));
            self.command(ui, party.portals != Some(0), wide, button, || "/yes".into());
            return;
        }
        ui.horizontal(|ui| {
            self.tier = (self.tier - u8::from(ui.add_sized([60.0, 40.0], Button::new("−")).clicked())).max(1);
            let tier = RichText::new(format!("Tier {}", self.tier)).size(24.0).color(GOLD);
            ui.add_sized([wide[0] - 136.0, 40.0], eframe::egui::Label::new(tier));
            self.tier = (self.tier + u8::from(ui.add_sized([60.0, 40.0], Button::new("+")).clicked())).min(MAX_TIER);
        });
        let tier = self.tier;
        advise_level(ui, tier, facts.profile.level());
        let alone = party.members.len() < 2;
        let (mode, cost) = if reality { ("reality", ", for a shard") } else { ("rift", "") };
        let button = Button::new(format!("{}{cost}", if alone { "Open it" } else { "Propose it" }));
        let affordable = !reality || facts.profile.shards > 0;
        self.command(ui, affordable && party.proposal.is_none(), wide, button, || format!("/propose {mode} {tier}"));
        if reality {
            let note = if affordable {
                "You pay only if it starts."
            } else {
                "You have no shard. The rift and the shop have them."
            };
            ui.label(RichText::new(note).small().color(DIM));
        }
    }

    pub(super) fn workbench(&mut self, ui: &mut Ui, party: &Hud, town: &Editing) {
        let wide = [ui.available_width(), 40.0];
        let Some(me) = party.me() else {
            return;
        };
        let owner = party.members.iter().find(|member| member.founder && member.connected);
        let obstacle = match (owner, party.members.iter().find(|member| town.editor() == Some(member.seat))) {
            (None, _) => Some("Nobody can edit the town while the host is away.".into()),
            (_, Some(editor)) => Some(format!("{} is editing. The town has one editor at a time.", editor.name)),
            (Some(owner), None) => (!town.may_edit(me.seat))
                .then(|| format!("This is {}'s town. Ask them to let you edit it.", owner.name)),
        };
        ui.label(obstacle.clone().unwrap_or("Move the stations, and lay tiles, walls and decorations.".into()));
        self.command(ui, obstacle.is_none(), wide, Button::new("Edit the town"), || "/edit".into());
        for friend in party.members.iter().filter(|member| me.founder && !member.is_me) {
            let may_edit = town.may_edit(friend.seat);
            let (word, state) = if may_edit { ("deny", "may edit") } else { ("allow", "may not edit") };
            let button = Button::new(&friend.name).right_text(state).selected(may_edit).truncate();
            self.command(ui, true, wide, button, || format!("/{word} @{}", friend.name));
        }
    }
}

pub(crate) fn advise_level(ui: &mut Ui, tier: u8, level: u32) {
    let (advice, is_met) = threat::level_advice(tier, level);
    ui.label(RichText::new(advice).small().color(if is_met { DIM } else { RED }));
}
