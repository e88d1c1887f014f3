//! From the world to a report.

use arena_game::tier::tier_for;
use arena_game::{HeroMotion, Place, Touch};
use coop_client::{ChestId, GameEvent, Report};

use crate::{Arena, convert, scene};

impl Arena {
    pub(crate) fn report(&mut self, report: &mut Report) {
        // A bot takes no doors, and leaves the story to people.
        for touch in std::mem::take(&mut self.world.touches) {
            if !self.has_bot() || touch == Touch::Onward {
                self.answer(touch, report);
            }
        }
        self.stay.as_mut().map_or(&mut self.vault, |stay| &mut stay.own_vault).report(report);
        report.events.append(&mut self.news);
        report.loadout = convert::loadout(self.profile());
        report.story = Some(self.own_story());
        if self.world.loading().is_some() {
            return;
        }
        report.scene = self.world.scene.map(|_| scene::id());
        report.safe = report.scene.is_none() && !self.is_paused();
        report.at_trigger = self.world.is_at_trigger() && !self.story_moved_on;
        report.avatar = Some(convert::avatar(self.hero(), self.world.stage.destination.place))
            .filter(|_| self.hero().id != convert::GHOST);
        report.reviving = self.hero().motion == HeroMotion::Help && !self.world.frozen;
        self.loaded.retain(|&load, _| self.world.stages().any(|stage| stage.load == load));
        for stage in self.world.stages_mut() {
            let loaded = self.loaded.entry(stage.load).or_default();
            loaded.is_refereed = self.stay.is_some();
            loaded.report(stage, report);
        }
    }

    fn answer(&mut self, touch: Touch, report: &mut Report) {
        match touch {
            // The lunges of a combo and a dodge would carry a newcomer through it.
            Touch::Door(to) if to.place == Place::Arena && self.lesson().is_some() => {
                report.events.push(GameEvent::Notice("The arena opens once the introduction is over.".into()));
            }
            Touch::Door(to) if to.place == Place::Arena => {
                // The arena's gate keeps up with the hero who walks into it.
                let tier = tier_for(self.profile().level());
                report.events.push(GameEvent::Propose(convert::proposal(to.place, tier)));
            }
            Touch::Gate | Touch::Onward => report.events.push(GameEvent::Onward),
            Touch::Door(to) => {
                self.door = Some(to);
                report.events.push(GameEvent::Door(convert::location(to)));
            }
            Touch::Chest(chest) => report.events.push(GameEvent::Treasure(ChestId(chest as u16))),
            Touch::Beacon => {
                self.vault.edit().journal.light_beacon();
                report.events.push(GameEvent::Notice("The beacon burns. On the summit, a seal breaks.".into()));
            }
        }
    }
}
