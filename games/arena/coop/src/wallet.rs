//! All that a run puts into the profile or takes out of it, alone or with friends.

use arena_game::{Destination, Haul, Luck, PORTALS, Place, REALITY_SHARDS};
use coop_client::{GameEvent, Orders, Price, Terms, Transfer};

use crate::bounty::Award;
use crate::{Arena, convert};

/// What this player has had of the last run, or of the one that is on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Takings {
    pub haul: Haul,
    pub kills: u32,
    pub seconds: f32,
}

impl Arena {
    pub(crate) fn terms_of(&self, run: Destination) -> Result<Terms, String> {
        let mut terms = Terms::default();
        terms.ends_at_wipe = run.place == Place::Rift;
        if run.place == Place::Cavern {
            if self.profile().shards < REALITY_SHARDS.into() {
                return Err(
                    "A reality costs a shard, and you have none. Clear the rift for one, or buy one in the shop."
                        .into(),
                );
            }
            terms.price = Some(Price::new([REALITY_SHARDS]));
            terms.seeded = true;
            terms.finale = Some(convert::location(run.lair()));
            terms.portals = Some(PORTALS);
        }
        Ok(terms)
    }

    pub(crate) fn collect_rewards(&mut self, orders: &Orders) {
        for reward in &orders.rewards {
            self.vault.collect(reward, |profile| {
                let Some(Award { prize, tier, spot }) = Award::read(reward) else {
                    return;
                };
                let haul = prize.roll(tier, reward.seed(), Luck { quantity: reward.quantity, rarity: reward.rarity });
                if profile.collect(prize, &haul) {
                    self.world.scatter(&haul, spot.unwrap_or(self.world.heroes[0].position));
                    // Outside a run nothing would ever empty them.
                    if self.world.stage.destination.place.is_run() {
                        self.takings.haul.add(&haul);
                        self.takings.kills += u32::from(spot.is_some());
                    }
                }
            });
        }
    }

    pub(crate) fn pay_fees(&mut self, orders: &Orders) {
        self.vault.tend_fees(orders, |profile, transfer, price| {
            let shards = price.bytes().first().map_or(0, |&shards| shards.min(REALITY_SHARDS).into());
            let mut tell = |news: &str| self.news.push(GameEvent::Notice(news.into()));
            match transfer {
                Transfer::Hold if profile.shards < shards => return false,
                Transfer::Hold => profile.pay_shards(shards),
                Transfer::Release => {
                    profile.add_shards(shards);
                    tell("You have your shard back, as no reality is known to have opened.");
                }
                Transfer::Charge => {
                    profile.pay_shards(shards);
                    tell("You pay a shard for the reality that opened as you dropped out.");
                }
                _ => return false,
            }
            true
        });
    }
}
